"""The planned line as the driver meets it: a run-up, one lap or many, and a run-off."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from sim.core.records import Floats
from sim.world.tracks.track import Track
from workbench.laps.driver.records import Course
from workbench.laps.line.corridor import locate
from workbench.laps.planning import Planned
from workbench.laps.speed_profile import Path

_RUN_UP = 3.0, 10.0  # s before the line; a flying lap starts at the straightest place between
_RUN_OFF = 8.0  # s of line after the finish, to brake for
_ROLL_OUT = 0.03  # m


class Laps(NamedTuple):
    path: Path
    course: Course
    first: slice  # the samples of the first lap
    in_plan: NDArray[np.int64]  # the plan's sample for each


def lay_out(planned: Planned, times: Floats, count: int) -> Laps:
    """`times` are the plan's. A stage has one lap, and nothing before or after it."""
    line, last, index = planned.line, len(times) - 1, np.arange(len(times))
    before = 0
    if planned.track.closed:
        after = min(int(np.searchsorted(times, _RUN_OFF)), last)
        if planned.entry is None:
            ahead = times[-1] - times
            allowed = (ahead >= min(_RUN_UP[0], times[-1] / 2)) & (ahead <= _RUN_UP[1])
            turning = gaussian_filter1d(np.abs(line.curvature) * planned.profile.speed**2, 8.0)
            before = last - int(np.where(allowed, turning, math.inf).argmin())
        index = np.arange(-before, count * last + 1 + after)
    laps, index = np.divmod(index, last if planned.track.closed else last + 1)
    at = locate(planned.track, line.places, line.station)
    distance = line.distance[index] + laps * line.distance[-1]
    path = Path(distance, line.curvature[index], planned.path.surface[index], np.ones(len(index)))
    course = Course(
        *(line.places.real[index], line.places.imag[index], line.heading[index]),
        *((at.left - at.offset)[index], (at.right + at.offset)[index], *np.zeros((2, len(index)))),
    )
    return Laps(path, course, slice(before, before + last + 1), index)


def behind_the_line(track: Track, place: complex) -> complex:
    """The clock starts as the vehicle crosses it. The line is square to the first metre."""
    ahead = -1j * (3 * track.leftward[0] + track.leftward[1]) / 4
    return complex(place - ahead * (((place - track.middle[0]) / ahead).real + _ROLL_OUT))
