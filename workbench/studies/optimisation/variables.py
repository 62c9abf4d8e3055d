"""What an optimisation varies, and the case at each point of the unit cube."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from presets.schema.checking import check
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, about, quoted, unknown
from sim.core.parameters import Choice, Number, Series, Switch, Value
from sim.core.records import Floats
from workbench.studies.job import Case
from workbench.studies.parameters import value_in_use

MOST_RANGES, MOST_COMBINATIONS = 30, 32
_FIGURES = 6  # of a range's width, to which values are rounded, as they end up in a preset


class Range(NamedTuple):
    """A share of 0 is its low end. One that spans a factor of ten or more is shared out by
    ratio, as rates and ratios act."""

    key: str
    item: int | None  # its place, if the parameter is a list
    low: float
    high: float
    whole: bool
    own: float  # as the vehicle has it

    @property
    def name(self) -> str:
        return self.key if self.item is None else f"{self.key}, item {self.item + 1},"

    def of(self, case: Case) -> float:
        return case[self.key] if self.item is None else case[self.key][self.item]

    @property
    def _by_ratio(self) -> bool:
        return 0 < 10 * self.low <= self.high and not self.whole

    def share(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self._by_ratio:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        if share == self.share(self.own) and self.low <= self.own <= self.high and not self.whole:
            return self.own  # exactly, as it has not moved
        if self._by_ratio:
            value, width = self.low * (self.high / self.low) ** share, 10 * self.low
        else:
            value, width = self.low + share * (self.high - self.low), self.high - self.low
        if self.whole:
            return round(value)
        rounded = round(float(value), _FIGURES - math.ceil(math.log10(width)))
        return min(max(rounded, self.low), self.high)


def _ranges(vehicle: Vehicle, key: str, low: Value, high: Value) -> list[Range]:
    """One for a number. A list has one for each item whose two ends differ."""
    parameter, own = vehicle.parameters[key], vehicle[key]
    if isinstance(parameter, Number):
        ranges = [Range(key, None, low, high, parameter.whole, value_in_use(vehicle, key))]
    elif len(low) != len(high):
        raise InputError("its two ends must be lists of the same length")
    else:
        ranges = [
            Range(key, item, *ends, False, own[item] if item < len(own) else sum(ends) / 2)
            for item, ends in enumerate(zip(low, high, strict=True))
            if ends[0] != ends[1]
        ]
    if not ranges or any(each.high - each.low < 1e-9 * (abs(each.low) or 1) for each in ranges):
        raise InputError("its low end must be below its high end")
    return ranges


class Variables:
    def __init__(self, vehicle: Vehicle, vary: Mapping[str, Any]) -> None:
        self.keys, self.ranges = list(vary), list[Range]()
        self._choices: dict[str, list[Value]] = {}
        self._low_ends: Case = {}
        for key, given in vary.items():
            if key not in vehicle:
                raise unknown("parameter", key, vehicle.parameters)
            with about(key):
                self._add(vehicle, key, given)
        if not vary:
            raise InputError("vary: name at least one parameter, with its range")
        if len(self.ranges) > MOST_RANGES:
            raise InputError(f"vary: too many ranges; allowed: up to {MOST_RANGES}")
        if math.prod(map(len, self._choices.values())) > MOST_COMBINATIONS:
            raise InputError(f"vary: too many combinations; allowed: up to {MOST_COMBINATIONS}")

    def _add(self, vehicle: Vehicle, key: str, given: Any) -> None:
        parameter = vehicle.parameters[key]
        is_range = isinstance(parameter, Number | Series)
        if key in vehicle.overruled:
            raise InputError("a file overrules it, so varying it would change nothing")
        if not is_range and not isinstance(parameter, Choice | Switch):
            raise InputError("only a number, a list of numbers, a choice or a switch can be varied")
        listed = isinstance(given, Iterable) and not isinstance(given, str)
        items = list(itertools.islice(given, MOST_COMBINATIONS + 1)) if listed else []
        if not items or (is_range and len(items) != 2):
            form = "(low, high)" if is_range else "a list of values"
            raise InputError(f"expected {form}, not {quoted(given)}")
        values = [check(parameter, item) for item in items]
        if is_range:
            self.ranges += _ranges(vehicle, key, *values)
            self._low_ends[key] = values[0]
        else:
            self._choices[key] = list(dict.fromkeys(values))

    @property
    def combinations(self) -> list[Case]:
        """Of the choices and switches. Each has a search of its own."""
        products = itertools.product(*self._choices.values())
        return [dict(zip(self._choices, each, strict=True)) for each in products]

    @property
    def start(self) -> Floats:
        """The vehicle as it is, brought within the ranges."""
        return np.array([each.share(each.own) for each in self.ranges])

    def case(self, point: Floats) -> Case:
        case = dict(self._low_ends)
        for each, share in zip(self.ranges, point, strict=True):
            value, at, items = each.value(share), each.item, case[each.key]
            case[each.key] = value if at is None else (*items[:at], value, *items[at + 1 :])
        return case

    def snapped(self, points: Floats) -> Floats:
        """With each whole number at its nearest."""
        points = points.copy()
        for axis, each in enumerate(self.ranges):
            if each.whole:
                steps = each.high - each.low
                points[..., axis] = np.round(points[..., axis] * steps) / steps
        return points
