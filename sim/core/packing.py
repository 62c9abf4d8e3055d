"""Writing checked values into the record that kernels read."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from sim.core.parameters import (
    MOST_CURVE_POINTS,
    Choice,
    Curve,
    File,
    Number,
    Paint,
    Parameter,
    Series,
    Values,
    overruled,
)
from sim.core.records import Floats, Record, Records, allocate


class _Plan:
    """The parameters by sort, as all those of one sort are written together."""

    def __init__(self, parameters: Mapping[str, Parameter]) -> None:
        self.parameters = parameters  # kept, so that no other takes its id
        self.reals: list[str] = []
        self.wholes: list[str] = []
        self.choices: list[tuple[str, tuple[str, ...]]] = []
        self.files: list[tuple[str, int]] = []
        self.tables: list[tuple[str, int]] = []
        for key, each in parameters.items():
            if isinstance(each, Paint):  # which kernels do not see
                continue
            if type(each) is Number and not each.whole:
                self.reals.append(key)
            elif isinstance(each, Choice):
                self.choices.append((key, each.options))
            elif isinstance(each, File):
                self.files.append((key, each.position))
            elif isinstance(each, Series | Curve):
                self.tables.append((key, each.position))
            else:
                self.wholes.append(key)
        counted = [*self.wholes, *dict(self.choices), *dict(self.tables)]
        self.real_places, self.whole_places = (
            np.array([parameters[key].position for key in keys], int)
            for keys in (self.reals, counted)
        )


_PLANS: dict[int, _Plan] = {}


@functools.lru_cache(256)
def _table_numbers(items: tuple[Any, ...]) -> Floats:
    """A series, or a curve's x and then its y, as they follow the count in their record."""
    if not (items and isinstance(items[0], tuple)):
        return np.array(items, float)
    x, y = np.transpose(items)
    return np.concatenate([x, np.zeros(MOST_CURVE_POINTS - len(x)), y])


def pack(layout: type[Record], parameters: Mapping[str, Parameter], values: Values) -> Records:
    """A record that holds checked values. Its layout may go on after the parameters."""
    plan = _PLANS.get(id(parameters)) or _PLANS.setdefault(id(parameters), _Plan(parameters))
    record = allocate(layout)
    floats, integers = record.view(np.float64), record.view(np.int64)
    if files := [(values[key], at) for key, at in plan.files if values[key]]:
        values = {**values, **overruled(values)}
    floats[plan.real_places] = list(map(values.__getitem__, plan.reals))
    integers[plan.whole_places] = [
        *map(values.__getitem__, plan.wholes),
        *[options.index(values[key]) for key, options in plan.choices],
        *[len(values[key]) for key, _ in plan.tables],
    ]
    for file, at in files:
        contents = file.record.view(np.int64)
        integers[at : at + len(contents)] = contents
    for key, at in plan.tables:
        numbers = _table_numbers(values[key])
        floats[at + 1 : at + 1 + len(numbers)] = numbers
    return record
