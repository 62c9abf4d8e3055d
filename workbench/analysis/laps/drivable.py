"""A track to drive on, made from a logged lap."""

import itertools
import numbers
from pathlib import Path

import numpy as np

from presets.maps.map import Map
from presets.maps.tracks.line import Line, map_values
from presets.schema.checking import check
from presets.schema.preset import Origin
from presets.text.files import PathLike, as_path
from sim.core.errors import InputError, about, quoted
from sim.world.map_parameters import MAP_PARAMETERS
from workbench.analysis.laps.trace import LapTrace
from workbench.recording.laps import LINE_REACH, LapSpan, whole_span
from workbench.runs.logs import log_or_run
from workbench.runs.run import Run

_USUAL_LENGTH = 0.05  # a lap that differs from the others by more took a short cut or the pits


def whole_laps(run: Run) -> list[LapSpan]:
    return [span for span in run.lap_spans if span.number]


def best_lap(run: Run) -> LapSpan | None:
    """The quickest of those that have the usual length."""
    if not (laps := whole_laps(run)) or "distance" not in run:
        return None
    time, distance = run.part("time"), run.part("distance")
    lengths = np.diff(np.interp([(lap.start, lap.end) for lap in laps], time, distance))[:, 0]
    usual = np.quantile(lengths, 0.5, method="higher")
    odd = np.abs(lengths - usual) > _USUAL_LENGTH * abs(usual)
    return min(itertools.compress(laps, ~odd), key=lambda lap: lap.duration)


def _chosen_lap(run: Run, lap: int | None) -> LapSpan | None:
    if lap is None:
        return best_lap(run)
    laps = {span.number: span for span in whole_laps(run)}
    if not isinstance(lap, numbers.Integral) or lap not in laps:
        allowed = f"allowed: {min(laps)} to {max(laps)}" if laps else "it has no whole lap"
        raise InputError(f"lap: {quoted(lap)} is not in the log; {allowed}")
    return laps[lap]


def _line_of(run: Run, span: LapSpan | None) -> Line:
    trace = LapTrace(run, span or whole_span(run))
    if trace.line is None:
        raise InputError("a track needs latitude and longitude, x and y, or speed and yaw_rate")
    line = Line(np.array(trace.line.place), measured=True)
    if not np.ptp(line.places.real) + np.ptp(line.places.imag) > 1.0:
        raise InputError("its position never changes, so it gives no track")
    if not trace.has_position:
        line.notices.append(
            "it has no position, so the track is reckoned from its speed and its rate of turn, "
            "which gives only a rough shape"
        )
    elif np.isnan(trace.values("x")).any():
        line.notices.append("gaps in its position are crossed by straight lines")
    if span is not None:
        line.notices.append(f"it follows the line driven on lap {span.number}")
        gap = line.places[-1] - line.places[0]
        if abs(gap) < 2 * LINE_REACH:  # the lap ends beside its start; that is shared out round it
            line.places -= gap * trace.distance / trace.length
            line.closed = True
    return line


def track_from_log(
    log: Run | PathLike, lap: int | None = None, width: float | str | None = None, name: str = ""
) -> Map:
    """A map whose track follows a lap of a log, from its start line and in the log's own x and y.
    The quickest lap is taken unless `lap` gives a number, and the whole log if it has none."""
    with about("width"):
        metres = None if width is None else check(MAP_PARAMETERS["track.width"], width)
    if not isinstance(log, Run):
        log, name = log_or_run(log), name or as_path(log).stem
    file = Path(f"{Path(str(name)).name or 'log'}.toml")  # what it would be saved as
    with about(file.stem):
        line = _line_of(log, _chosen_lap(log, lap))
        if metres is not None:
            line.widths = np.full((len(line.places), 2), metres / 2)
        values, notices = map_values(line)
        told = tuple(f"{file.name}: {each}" for each in notices)
        return Map("map", values, Origin(file, notices=told))
