"""When each lap of a run began and ended."""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.records import Floats
from workbench.recording.distance import path_length
from workbench.recording.recording import Recording

_SLACK = 1e-6  # s
LINE_REACH = 20.0  # m to either side of a line that is placed on a logged path
_SHORTEST_LAP = 100.0  # m


class LapSpan(NamedTuple):
    """On the run's own clock. A lap begins and ends between two samples."""

    number: int  # from 1; 0 for a stretch that is no whole lap
    start: float
    end: float
    at_own_line: bool = False  # the run has no lap markers, so a line was placed on its path

    @property
    def duration(self) -> float:
        return self.end - self.start

    def ticks(self, time: Floats) -> tuple[int, int]:
        """The last sample before it, and the first after it."""
        first = int(np.searchsorted(time, self.start + _SLACK)) - 1
        return max(first, 0), min(int(np.searchsorted(time, self.end - _SLACK)), len(time) - 1)


def _ending_at(run: Recording, ticks: list[int]) -> list[tuple[float, float]]:
    """`lap.time` and `lap.last` place the ends between the samples."""
    time, laps, before = run.part("time"), [], None
    for tick in ticks:
        clock, last = (
            float(np.nan_to_num(run.part(name, tick, tick + 1)[0])) if name in run else 0.0
            for name in ("lap.time", "lap.last")
        )
        if last > 0 and clock >= last - _SLACK:  # the lap's clock has not started again
            clock -= last
        end = float(time[tick] - (clock if abs(clock) <= 2 * (time[tick] - time[tick - 1]) else 0))
        start, before = end - last if last > 0 else before, end
        if start is not None and time[0] - _SLACK <= start < end:
            laps.append((max(start, float(time[0])), end))
    return laps


def _counted(run: Recording) -> list[LapSpan]:
    """From the lap counter. A logger's out lap sets `lap.last`, and is not counted."""
    count = run.part("lap.count")
    ends = _ending_at(run, (np.flatnonzero(np.diff(count) > 0) + 1).tolist())
    laps = [LapSpan(number, *each) for number, each in enumerate(ends, 1)]
    if run.vehicle is None and "lap.last" in run:
        timed = np.flatnonzero((np.diff(run.part("lap.last")) > 0) & (count[1:] == 0)) + 1
        laps[:0] = [LapSpan(0, *each) for each in _ending_at(run, timed[:1].tolist())]
    return laps


def line_crossings(time: Floats, place: NDArray[Any], line: complex) -> list[float]:
    """The times at which a path crosses a line through a point, the way that it goes when it comes
    nearest. Places are x + iy."""
    along, at = path_length(place.real, place.imag), int(np.abs(place - line).argmin())
    ahead = place[min(int(np.searchsorted(along, along[at] + 5)), len(place) - 1)] - place[at]
    if not ahead:
        return []
    local = (place - line) * np.conj(ahead) / abs(ahead)
    past, times, gone = local.real, [], -np.inf
    for tick in np.flatnonzero((past[:-1] <= 0) & (past[1:] > 0)).tolist():
        share = past[tick] / (past[tick] - past[tick + 1])
        aside = (1 - share) * local[tick].imag + share * local[tick + 1].imag
        if abs(aside) < LINE_REACH and along[tick] - gone > _SHORTEST_LAP:
            times.append(float(time[tick] + share * (time[tick + 1] - time[tick])))
            gone = along[tick]
    return times


def _by_position(run: Recording) -> list[tuple[float, float]]:
    """The line is where the log begins, if that is on the move and loses no lap. Otherwise it is
    at the fastest point, which is sure to be on the track and not in the pits."""
    known = np.isfinite(run.part("x") + run.part("y"))
    time, x, y = (run.part(name)[known] for name in ("time", "x", "y"))
    if len(time) < 10:
        return []
    along = path_length(x, y)
    speed = np.interp(time + 1, time, along) - along  # over a second, as positions are noisy
    lines = [0] * bool(speed[0] > speed.max() / 5) + [int(speed.argmax())]
    times = max((line_crossings(time, x + 1j * y, complex(x[at], y[at])) for at in lines), key=len)
    return list(itertools.pairwise(times))


def lap_spans(run: Recording) -> list[LapSpan]:
    """The whole laps in order, after the out lap if a logger timed that."""
    if "lap.count" in run:
        return _counted(run)
    if run.vehicle is None and run.has("x", "m") and run.has("y", "m"):
        return [LapSpan(n, *ends, at_own_line=True) for n, ends in enumerate(_by_position(run), 1)]
    return []


def whole_span(run: Recording) -> LapSpan:
    """All of a run, as a stretch that is no lap."""
    time = run.part("time")
    return LapSpan(0, float(time[0]), float(time[-1]))


def unfinished_span(run: Recording, laps: list[LapSpan]) -> LapSpan | None:
    """What follows the last lap, the last crossing of the line and the last reset."""
    time = run.part("time")
    starts = [time[0], *(lap.end for lap in laps)]
    resets = [edit.tick + 1 for edit in run.edits if edit.start is not None]
    starts += [time[tick] for tick in resets if tick < len(time)]
    if "lap.time" in run and run.map is not None and len(run) > 1:
        before, clock = run.part("lap.time", -2).tolist()
        if clock != before:  # it is held before the start, and after a stage
            starts.append(time[-1] - clock)
    return LapSpan(0, float(max(starts)), float(time[-1])) if max(starts) < time[-1] else None
