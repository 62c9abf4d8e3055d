"""The moments of a run that are worth finding again."""

from enum import Enum

import numpy as np
from numpy.typing import NDArray

from sim.core.records import Floats
from workbench.recording.signals import spans_where
from workbench.runs.run import Run

Ticks = NDArray[np.intp]
_APART = 0.4  # s; a lock-up that flickers, or the edits of one drag, make one event
_SHORTEST_FLIGHT = 0.1  # s


class RunEvent(Enum):
    SHIFT = "Shift"
    LOCKUP = "Lock-up"
    LANDING = "Landing"
    EDIT = "Edit"
    RESET = "Reset"


def _firsts(ticks: Ticks, apart: float) -> Ticks:
    """Those that follow a quiet spell."""
    return ticks[np.diff(ticks, prepend=-np.inf) > apart]


def _without(ticks: Ticks, others: Ticks) -> Ticks:
    return np.setdiff1d(ticks, others) if len(others) else ticks


def _landings(airborne: Floats, shortest: float) -> Ticks:
    flights = spans_where(airborne > 0)
    ends = [end for first, end in flights if end - first >= shortest and end < len(airborne)]
    return np.array(ends, np.intp)


def lap_ticks(run: Run) -> Ticks:
    """The first sample after each crossing of the line that begins or ends a whole lap."""
    ends = [end - 1e-6 for span in run.lap_spans for end in (span.start, span.end)]
    return np.unique(np.searchsorted(run.part("time"), ends))


def events_of(run: Run) -> dict[RunEvent, Ticks]:
    """The first sample after each event."""
    rate, edits = run.rate or 1.0, [edit for edit in run.edits if edit.tick >= 0]
    resets, changes = (
        np.array([edit.tick + 1 for edit in edits if (edit.start is None) == changed], np.intp)
        for changed in (False, True)
    )
    gear, lockup, airborne = (
        run.part(name) if name in run else np.zeros(1)
        for name in ("gear", "flag.lockup", "flag.airborne")
    )
    return {
        RunEvent.SHIFT: _without(np.flatnonzero(abs(np.diff(gear)) > 0) + 1, resets),
        RunEvent.LOCKUP: _firsts(np.flatnonzero(lockup), _APART * rate),
        RunEvent.LANDING: _without(_landings(airborne, _SHORTEST_FLIGHT * rate), resets),
        RunEvent.EDIT: _firsts(changes, _APART * rate),
        RunEvent.RESET: resets,
    }
