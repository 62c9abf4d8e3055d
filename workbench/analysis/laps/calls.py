"""The analysis of laps, for scripts."""

import numbers

from presets.text.files import PathLike
from sim.core.errors import InputError, about, quoted
from workbench.analysis.laps.comparison import LapComparison, compare_traces
from workbench.analysis.laps.corners import Corner
from workbench.analysis.laps.drivable import whole_laps
from workbench.analysis.laps.trace import LapTrace
from workbench.analysis.laps.track import SECTORS, SectorTimes, Track
from workbench.recording.laps import whole_span
from workbench.runs.run import Run, load_run

_MOST_SECTORS = 100


def _loaded(run: Run | PathLike) -> Run:
    return run if isinstance(run, Run) else load_run(run)


def _best_trace(run: Run) -> LapTrace:
    quickest = min(whole_laps(run), key=lambda span: span.duration, default=whole_span(run))
    return LapTrace(run, quickest)


def compare_laps(lap: Run | PathLike, reference: Run | PathLike) -> LapComparison:
    """The time that a lap has gained on another, along the track. Of a run with several laps the
    quickest is taken, and a run with none is taken whole."""
    with about("reference"):
        other = _best_trace(_loaded(reference))
    return compare_traces(_best_trace(_loaded(lap)), other)


def sector_times(run: Run | PathLike, sectors: int = SECTORS) -> SectorTimes:
    """Each lap's time in each of some sectors of equal length, and the ideal lap."""
    if not isinstance(sectors, numbers.Integral) or not 1 <= sectors <= _MOST_SECTORS:
        raise InputError(f"sectors: {quoted(sectors)}; allowed: 1 to {_MOST_SECTORS}")
    if not (spans := whole_laps(run := _loaded(run))):
        return SectorTimes((), ())
    track = Track(_best_trace(run))
    times = (track.sector_times(LapTrace(run, span), sectors) for span in spans)
    return SectorTimes(tuple(span.duration for span in spans), tuple(times))


def corner_speeds(lap: Run | PathLike) -> list[Corner]:
    """The entry, least and exit speed in each corner. The lap is chosen as by `compare_laps`."""
    track = Track(trace := _best_trace(_loaded(lap)))
    if track.line is None:
        raise InputError("this run has no position, yaw_rate or ay, so its corners are not known")
    return track.corners(trace, track.along(trace))
