"""A log's laps as the `lap.*` channels, from the logger's times, start line or count."""

import itertools

import numpy as np

from sim.core.records import Floats
from workbench.files.logs.columns import Column, LapMark, Log
from workbench.files.logs.position import Fixes
from workbench.files.logs.resampling import usual_step
from workbench.recording.laps import LINE_REACH, LapSpan, line_crossings

_AT_AN_END = 1.0  # s; a mark this near the log's end may be only where the logging stopped
_ON_THE_LINE = 5.0  # m
_SHORTEST = 3.0  # s; a count that changes sooner again is no lap


def _place_at(fixes: Fixes, time: float) -> complex:
    x, y = (np.interp(time, fixes.time, part) for part in (fixes.place.real, fixes.place.imag))
    return complex(x, y)


def _between(times: list[float]) -> list[LapSpan]:
    ends = [each for each in itertools.pairwise(times) if each[1] - each[0] > 0]
    return [LapSpan(number, *each) for number, each in enumerate(ends, 1)]


def _from_lap_times(marks: list[LapMark], start: float, fixes: Fixes) -> list[LapSpan]:
    """A first lap that starts with the log is the out lap, unless it starts on the line."""
    ends = [(mark.time - (mark.lap_time or 0), mark.time) for mark in marks]
    out = ends[0][0] < start + _AT_AN_END
    if out and len(fixes.time):
        out = abs(_place_at(fixes, ends[0][0]) - _place_at(fixes, ends[0][1])) > _ON_THE_LINE
    return [LapSpan(number, *each) for number, each in enumerate(ends, not out)]


def _from_beacons(marks: list[LapMark], start: float, end: float, fixes: Fixes) -> list[LapSpan]:
    times = sorted({mark.time for mark in marks if start <= mark.time < end + _AT_AN_END})
    if not times:
        return []
    line = _place_at(fixes, times[0]) if len(fixes.time) else None
    ends_on_it = line is not None and abs(_place_at(fixes, times[-1]) - line) <= LINE_REACH
    if times[-1] > end - _AT_AN_END and not ends_on_it:
        times.pop()
    starts_on_it = line is not None and abs(fixes.place[0] - line) < _ON_THE_LINE
    if starts_on_it and times[0] > start + _SHORTEST and np.ptp(fixes.place.real) > LINE_REACH:
        times.insert(0, start)
    return _between(times)


def _from_gate(gate: list[tuple[float, float]], fixes: Fixes) -> list[LapSpan]:
    """Two points may be the line's ends, or its middle and a point before it."""
    if not gate or len(fixes.time) < 10:
        return []
    first, last = (fixes.place_of(*gate[end]) for end in (0, -1))
    nearest = int(np.abs(fixes.place[:-1] - first).argmin())
    ahead = fixes.place[min(nearest + 5, len(fixes.place) - 1)] - fixes.place[nearest]
    relative = (last - first) * np.conj(ahead)
    line = (first + last) / 2 if abs(relative.imag) > abs(relative.real) else first
    return _between(line_crossings(fixes.time, fixes.place, line))


def _from_count(counter: Column) -> list[LapSpan]:
    assert counter.time is not None
    time, count = (each[np.isfinite(counter.samples)] for each in (counter.time, counter.samples))
    times = time[1:][np.diff(count) >= 1]
    return [] if (np.diff(times) < _SHORTEST).any() else _between(times.tolist())


def logged_laps(log: Log, counter: Column | None, fixes: Fixes, time: Floats) -> list[LapSpan]:
    """On the file's clock, by the most exact source that gives any."""
    start, end = float(time[0]), float(time[-1])
    if log.lap_marks and log.lap_marks[0].lap_time:
        laps = _from_lap_times(log.lap_marks, start, fixes)
    else:
        laps = _from_beacons(log.lap_marks, start, end, fixes)
    laps = laps or _from_gate(log.gate, fixes) or (_from_count(counter) if counter else [])
    late = end + 2 * usual_step(time)  # the last row may come just before the line
    return [lap for lap in laps if start - 1e-6 <= lap.start and lap.end <= late]


def lap_channels(laps: list[LapSpan], time: Floats) -> dict[str, Floats]:
    """As a simulation records them. An out lap sets `lap.last` and is not counted."""
    count, clock, last, best = np.zeros((4, len(time)))
    quickest = np.inf
    for lap in laps:
        first, after = np.searchsorted(time, (lap.start, lap.end - 1e-9)).clip(max=len(time) - 1)
        clock[first:after] = (time[first:after] - lap.start) * bool(lap.number)
        clock[after:], last[after:] = time[after:] - lap.end, lap.duration
        if lap.number:
            count[after:], best[after:] = lap.number, (quickest := min(quickest, lap.duration))
    return {"lap.count": count, "lap.time": clock, "lap.last": last, "lap.best": best}
