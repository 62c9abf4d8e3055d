"""What a fit may change: the vehicle's parameters, and the sensors' corrections.

Each is handled as a number of steps from where it starts. A step is a change that matters, such as
20% of a stiffness, so that one tolerance serves them all.
"""

import fnmatch
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from presets.schema.checking import check
from presets.schema.ranges import useful_range
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, about, quoted
from sim.core.records import Floats
from workbench.studies.comparison.sensors import EXACT, Sensor
from workbench.studies.parameters import smooth_parameter, smooth_parameters, value_in_use

MOST_PARAMETERS = 30
_RATIO_STEP = 0.2  # of the logarithm
_STEPS_IN_RANGE = 10  # of the useful range, for a parameter that may be zero
_WIDEST_RATIO = 4.0  # each way, unless a range is given
_OFFSET_STEP = 0.05  # of the signal's RMS
_SCALE_STEP, _DELAY_STEP, _LONGEST_DELAY = 0.05, 0.02, 1.0  # a share, s and s


class Unknown(NamedTuple):
    name: str  # a parameter's key, or a correction such as `ay.offset`
    start: float
    low: float
    high: float
    step: float
    by_ratio: bool = False
    channel: str = ""  # of a correction

    @property
    def field(self) -> str:
        return self.name.rpartition(".")[2]

    def value(self, steps: float) -> float:
        change = steps * self.step
        value = self.start * math.exp(change) if self.by_ratio else self.start + change
        return float(min(max(value, self.low), self.high))

    def steps(self, value: float) -> float:
        return (math.log(value / self.start) if self.by_ratio else value - self.start) / self.step

    def step_at(self, steps: float) -> float:
        """In its own unit."""
        return self.step * self.value(steps) if self.by_ratio else self.step


def parameter_unknown(vehicle: Vehicle, key: str, ends: Any = None) -> Unknown:
    if isinstance(key, str) and key in vehicle.overruled:
        raise InputError(f"{key}: a file overrules it, so varying it would change nothing")
    parameter, start = smooth_parameter(vehicle, key, "can be fitted"), value_in_use(vehicle, key)
    low, high = parameter.low, parameter.high
    if by_ratio := low > 0:
        step, low, high = (
            _RATIO_STEP,
            max(low, start / _WIDEST_RATIO),
            min(high, start * _WIDEST_RATIO),
        )
    else:
        least, most = useful_range(parameter, start)
        step = (most - least) / _STEPS_IN_RANGE
    if ends is not None:
        with about(key):
            if isinstance(ends, str) or not isinstance(ends, Iterable) or len(pair := [*ends]) != 2:
                raise InputError(f"expected (low, high), not {quoted(ends)}")
            low, high = (
                usual if end is None else check(parameter, end)
                for end, usual in zip(pair, (low, high), strict=True)
            )
            if high - low < 1e-6 * (abs(low) or step):
                raise InputError("its low end must be below its high end")
    return Unknown(key, min(max(start, low), high), low, high, step, by_ratio)


def _keys_matching(vehicle: Vehicle, given: Any) -> list[Any]:
    """A `*` stands for any text, as in `tyres.*.friction`."""
    if not isinstance(given, str) or "*" not in given:
        return [given]
    if keys := fnmatch.filter(smooth_parameters(vehicle), given):
        return keys
    if overruled := fnmatch.filter(vehicle.overruled, given):
        return overruled  # each is refused with its reason
    raise InputError(f"vary: no number that can be fitted matches {quoted(given)}")


def parameter_unknowns(vehicle: Vehicle, vary: Any) -> list[Unknown]:
    """`vary` lists keys, or gives each its (low, high) or None."""
    if not isinstance(vary, Iterable):
        raise InputError(f"vary: expected a list of keys, not {quoted(vary)}")
    found = {}
    for given in [vary] if isinstance(vary, str) else vary:
        for key in _keys_matching(vehicle, given):
            ends = vary[given] if isinstance(vary, Mapping) else None
            found[key] = parameter_unknown(vehicle, key, ends)
        if len(found) > MOST_PARAMETERS:
            raise InputError(f"vary: too many parameters; allowed: up to {MOST_PARAMETERS}")
    return list(found.values())


def sensor_unknowns(channel: str, size: float) -> list[Unknown]:
    """`size` is the RMS of its signal."""
    return [
        Unknown(f"{channel}.offset", 0.0, -math.inf, math.inf, _OFFSET_STEP * size, False, channel),
        Unknown(f"{channel}.scale", 1.0, 0.5, 2.0, _SCALE_STEP, False, channel),
        Unknown(
            f"{channel}.delay", 0.0, -_LONGEST_DELAY, _LONGEST_DELAY, _DELAY_STEP, False, channel
        ),
    ]


def settings_at(
    unknowns: Sequence[Unknown], point: Floats
) -> tuple[dict[str, float], dict[str, Sensor]]:
    """The vehicle's values, and the sensors that are not exact."""
    values, sensors = {}, dict[str, Sensor]()
    for each, steps in zip(unknowns, point.tolist(), strict=True):
        if not each.channel:
            values[each.name] = each.value(steps)
        elif steps:
            sensor = sensors.get(each.channel, EXACT)
            sensors[each.channel] = sensor._replace(**{each.field: each.value(steps)})
    return values, sensors
