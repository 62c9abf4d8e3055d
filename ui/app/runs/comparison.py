"""Lines a reference up with the run on show, for the plots and for its ghost."""

import math

import numpy as np

from sim.core.records import Floats
from ui.live.playback import row_of, vehicle_of
from ui.live.table_rows import TableRows
from ui.viewport.overlays.ghosts import Ghost
from workbench.recording.laps import LapSpan
from workbench.recording.stepping import RATE
from workbench.runs.reference import Reference
from workbench.runs.run import Run

_DASH = 0.7  # m, along a ghost's path
_MOST_POINTS = 6000


def path_of(run: Run) -> Floats:
    """[point, xyz] about a dash apart, with a row of NaN where a reset breaks it."""
    x, y = run.part("x"), run.part("y")
    z = run.part("z") if "z" in run else np.zeros(len(x))
    along = np.append(0.0, np.cumsum(np.nan_to_num(np.hypot(np.diff(x), np.diff(y)))))
    dash = max(_DASH, along[-1] / _MOST_POINTS)
    ticks = np.unique(np.searchsorted(along, np.append(np.arange(0, along[-1], dash), along[-1])))
    resets = [edit.tick + 1 for edit in run.edits if edit.start is not None and edit.tick >= 0]
    points = np.column_stack([x[ticks], y[ticks], z[ticks]])
    return np.insert(points, np.searchsorted(ticks, resets), np.nan, axis=0) if resets else points


class Comparison:
    def __init__(self, run: Run, title: str) -> None:
        self.reference, self.by_distance = Reference(run, title), False
        self.by_lap = False  # its best lap starts whenever the run on show crosses the line
        self.restarts = True  # at each reset of the run on show
        self._origin: tuple[object, int] | None = None  # a recording, and a tick of it
        self._placed = all(self.reference.has(axis, "m") for axis in "xy")
        self._path = path_of(run) if self._placed else None
        self._table = None
        if run.replay is None and run.vehicle is not None and run.map is not None:
            self._table = TableRows(run.evenly_sampled(), run.vehicle, run.map)

    def start_at(self, run: Run, lineage: object, tick: int) -> None:
        """Until the next reset of that recording, the reference starts at this tick."""
        self.by_lap = False
        self._origin = lineage, (run.replay.first if run.replay else 0) + tick

    def _attempt(self, run: Run, lineage: object, tick: int) -> tuple[int, int]:
        """The ticks at which the vehicle last started, and at which the reference starts."""
        start = run.replay.last_start(tick) if run.replay and self.restarts else None
        if self._origin is not None and self._origin[0] is lineage:
            origin = self._origin[1] - (run.replay.first if run.replay else 0)
            if start is None or origin >= start:
                return start or 0, origin
        return start or 0, start or 0

    def _raced_lap(self, run: Run) -> LapSpan | None:
        on_its_track = self.by_lap and "lap.time" in run and run.map == self.reference.run.map
        return self.reference.best_lap if on_its_track else None

    def times(self, run: Run, lineage: object, first: int, end: int) -> Floats:
        """The reference's times for these ticks. It starts again at each reset."""
        if lap := self._raced_lap(run):
            clock = run.part("lap.time", first, end)
            return np.where((clock > 0.0) & (clock <= lap.duration), lap.start + clock, np.nan)
        parts = [np.zeros(0)]
        while end > first:
            start, zero = self._attempt(run, lineage, end - 1)
            start = max(start, first)
            parts.append(self.reference.times_for(run, zero, start, end, self.by_distance))
            end = start
        return np.concatenate(parts[::-1])

    def ghost(self, run: Run, lineage: object, tick: int) -> Ghost | None:
        """It waits at its ends. A run on another map has no place in the view."""
        reference, other = self.reference, self.reference.run
        if not self._placed or (other.map is not None and other.map != run.map):
            return None
        time = float(self.times(run, lineage, tick, tick + 1)[0])
        if math.isnan(time) and (lap := self._raced_lap(run)):
            time = lap.end if run.part("lap.time", tick, tick + 1)[0] > 0.0 else lap.start
        at = reference.tick_at(time)
        if at is None:
            waiting = tick < self._attempt(run, lineage, tick)[1]
            at = 0 if waiting else len(other) - 1
            time = float(reference.time[at])
        if self._table is not None:
            row = self._table.row(round(time * RATE))
            return Ghost(reference.title, row, other.vehicle, self._path)
        if other.vehicle is not None and other.replay is not None:
            return Ghost(reference.title, row_of(other, at), vehicle_of(other, at), self._path)
        axes = [axis for axis in "xyz" if reference.has(axis, "m")]  # its samples may be far apart
        row = {"z": 0.0} | {a: float(reference.sample(a, np.array([time]))[0]) for a in axes}
        known = all(math.isfinite(row[axis]) for axis in "xyz")
        return Ghost(reference.title, row, None, self._path) if known else None
