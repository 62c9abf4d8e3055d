"""The `distance` channel. No step records it: it is worked out from a run's other channels."""

from collections.abc import Mapping

import numpy as np

from sim.core.channels import Channel
from sim.core.records import Floats
from workbench.recording.signals import integral

DISTANCE = Channel(
    "m", "Distance travelled along the path, from the start of the run or lap", "m", "distance"
)
UNDER_WAY = 0.05  # m; a run is not under way until it has gone this far


def travelled(time: Floats, speed: Floats) -> Floats:
    """s = ∫|v| dt, by trapezoids. A gap in the speed is bridged."""
    return integral(time, np.abs(speed))


def travelled_by_ticks(columns: Mapping[str, Floats], rate: float, start: float) -> Floats:
    """The same sum for a simulated run. Begun again at any tick, it gives the same bits."""
    speed = columns["speed"]
    return np.cumsum(np.append(start, (speed[1:] + speed[:-1]) / (2 * rate)))


def path_length(x: Floats, y: Floats) -> Floats:
    """Along straight lines between the points that are known."""
    known, steps = np.flatnonzero(np.isfinite(x + y)), np.zeros(len(x))
    steps[known[1:]] = np.hypot(np.diff(x[known]), np.diff(y[known]))
    return np.cumsum(steps)


def tells_distance(units: Mapping[str, str]) -> bool:
    return units.get("speed") == "m/s" or units.get("x") == units.get("y") == "m"


def distance_from(columns: Mapping[str, Floats], units: Mapping[str, str]) -> Floats:
    """From the speed, which a reset or a jump of the position does not disturb, if there is one."""
    if units.get("speed") == "m/s":
        return travelled(columns["time"], columns["speed"])
    return path_length(columns["x"], columns["y"])
