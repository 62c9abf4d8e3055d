"""The parts of a log that can be replayed: all but its gaps, stops and spins."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.records import Floats
from workbench.recording.signals import spans_where

MOVING = 2.0  # m/s
_SPUN = 0.6  # rad of sideslip
_SPIN_MISMATCH = 12.0  # m/s² between speed times yaw rate and `ay`, where there is no sideslip
_SHORTEST = 1.0  # s


class Stretch(NamedTuple):
    first: int  # sample
    end: int
    after: str  # "a gap", "a stop" or "a spin"; empty if the log begins with it


def _spinning(signals: Mapping[str, Floats], speed: Floats) -> NDArray[np.bool_]:
    if "sideslip" in signals:
        return np.abs(signals["sideslip"]) > _SPUN
    if "yaw_rate" in signals and "ay" in signals:
        return np.abs(speed * signals["yaw_rate"] - signals["ay"]) > _SPIN_MISMATCH
    return np.zeros(len(speed), bool)


def find_stretches(
    time: Floats, speed: Floats, steering: Floats, signals: Mapping[str, Floats]
) -> list[Stretch]:
    """`signals` are the filtered channels by which to tell a spin."""
    breaks = {
        "a spin": _spinning(signals, speed),
        "a stop": speed < MOVING,
        "a gap": ~np.isfinite(speed + steering),
    }
    usable = ~np.any(list(breaks.values()), axis=0)
    stretches: list[Stretch] = []
    for first, end in spans_where(usable):
        if time[end - 1] - time[first] >= _SHORTEST:
            between = slice(stretches[-1].end if stretches else 0, first)
            after = next((name for name, where in breaks.items() if where[between].any()), "")
            stretches.append(Stretch(first, end, after))
    return stretches
