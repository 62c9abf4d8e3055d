"""Checks a value against its parameter's declaration."""

import math
import numbers
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from presets.schema.faults import Faults, check_each
from presets.text.documents import flatten
from presets.text.tables.splitting import STATES
from presets.text.units import parse_quantity, spelled
from sim.core.errors import InputError, quoted, unknown
from sim.core.parameters import (
    MOST_CURVE_POINTS,
    Choice,
    Curve,
    File,
    Items,
    Loaded,
    Number,
    Paint,
    Parameter,
    Points,
    Series,
    Switch,
    Text,
    Value,
)
from sim.core.records import Floats

_HEADER_KEYS = "base", "format", "kind", "description"


@dataclass(frozen=True, kw_only=True)
class ReadableFile(File):
    """A file parameter with its reader, which the package of that sort of file supplies."""

    locate: Callable[[object, Path], str]  # a shipped name, or a full path from that folder
    read: Callable[[object], Loaded | str]


def check_all(
    parameters: Mapping[str, Parameter], given: Any, what: str = "key"
) -> dict[str, Value]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected a table of {what}s and values, not {quoted(given)}")
    checked, faults = {}, Faults()
    for key, raw in flatten(given).items():
        if key in parameters:
            with faults.caught(key):
                checked[key] = check(parameters[key], raw)
        else:
            with faults.caught():
                table, _, last = key.rpartition(".")
                if table and last in _HEADER_KEYS:
                    raise InputError(f"{key}: {last} belongs at the top, before any [table]")
                raise unknown(what, key, parameters)
    faults.raise_any()
    return checked


def with_defaults(
    parameters: Mapping[str, Parameter], values: Mapping[str, Value]
) -> dict[str, Value]:
    if list(values) == list(parameters):
        return dict(values)
    return {key: values.get(key, parameter.default) for key, parameter in parameters.items()}


def check(parameter: Parameter, raw: Any) -> Value:
    if isinstance(parameter, Number):
        return check_number(parameter, raw)
    if isinstance(parameter, Switch):
        if (word := str(raw).strip().lower()) not in (*STATES, "0", "1"):
            raise InputError(f"{quoted(raw)} is not allowed; allowed: true, false")
        return bool(STATES.get(word, word == "1"))
    if isinstance(parameter, Paint):
        return _paint(parameter, raw)
    if isinstance(parameter, Choice):
        if (word := str(raw).strip().lower()) not in parameter.options:
            raise unknown("choice", raw, parameter.options)
        return word
    if isinstance(parameter, ReadableFile):
        return parameter.read(raw)
    if isinstance(parameter, Text):
        if not isinstance(raw, str) or len(raw) > parameter.longest:
            raise InputError(f"expected text of at most {parameter.longest} characters")
        return raw
    if isinstance(parameter, Series):
        return tuple(
            check_number(parameter.item, item)
            for item in _list(raw, parameter.fewest, parameter.most)
        )
    if isinstance(parameter, Curve):
        return _curve(parameter, raw)
    if isinstance(parameter, Points):
        rows = _list(raw, 0, parameter.most)
        return _rows(rows, parameter.columns, parameter.required, parameter.repeats_last)
    assert isinstance(parameter, Items)
    return check_each("item", _list(raw, 0, parameter.most), partial(_item, parameter))


def _paint(parameter: Paint, raw: Any) -> str:
    word = str(raw).strip().lower()
    if word not in parameter.options and not re.fullmatch("#[0-9a-f]{6}", word):
        raise unknown("colour", raw, (*parameter.options, "#rrggbb"))
    return word


def allowed_range(parameter: Number) -> str:
    low, high = (
        spelled(end, parameter.unit, parameter.unit) for end in (parameter.low, parameter.high)
    )
    if parameter.shown_in == parameter.unit:
        return f"{low} to {high}"
    ends = [
        spelled(end, parameter.unit, parameter.shown_in) for end in (parameter.low, parameter.high)
    ]
    return f"{low} to {high} ({ends[0]} to {ends[1]})"


def check_number(parameter: Number, raw: Any) -> float:
    if isinstance(raw, np.ndarray) and raw.ndim == 0:
        raw = raw.item()
    if isinstance(raw, str):
        value = parse_quantity(raw, parameter.unit)
    elif isinstance(raw, numbers.Real) and not isinstance(raw, bool):
        value = math.inf if isinstance(raw, int) and abs(raw) > 1e300 else float(raw)
    else:
        raise InputError(f"{quoted(raw)} is not a number; allowed: {allowed_range(parameter)}")
    if not parameter.low <= value <= parameter.high:
        fault = "is not a number" if math.isnan(value) else "is out of range"
        shown = quoted(raw) if isinstance(raw, str) else f"{value:.12g}"
        raise InputError(f"{shown} {fault}; allowed: {allowed_range(parameter)}")
    if parameter.whole and not value.is_integer():
        raise InputError(f"{value:g} is not a whole number")
    return int(value) if parameter.whole else value


def as_floats(name: str, raw: ArrayLike) -> Floats:
    """An argument that may be one number or an array of them."""
    try:
        return np.asarray(raw, np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name}: expected numbers, not {quoted(raw)}") from None


def _list(raw: Any, fewest: int, most: int) -> list[Any]:
    if not isinstance(raw, list | tuple) and not (isinstance(raw, np.ndarray) and raw.ndim > 0):
        raise InputError(f"expected a list in [brackets], not {quoted(raw)}")
    if not fewest <= len(raw) <= most:
        allowed = fewest if fewest == most else f"{fewest} to {most}"
        raise InputError(f"the list has {len(raw)} items; allowed: {allowed}")
    return list(raw)


def _rows(
    rows: list[Any], columns: tuple[Number, ...], required: int, repeats_last: bool = False
) -> tuple[Any, ...]:
    def check_row(row: Any) -> tuple[float, ...]:
        given = _list(row, required, len(columns))
        given += [given[-1] if repeats_last else each.default for each in columns[len(given) :]]
        return tuple(map(check_number, columns, given))

    return check_each("point", rows, check_row)


def _curve(parameter: Curve, raw: Any) -> tuple[Any, ...]:
    axis = parameter.x
    points = _rows(_list(raw, 2, MOST_CURVE_POINTS), (axis, parameter.y), 2)
    for count, (before, after) in enumerate(pairwise(points), 2):
        if after[0] <= before[0]:
            here, there = (spelled(x, axis.unit, axis.shown_in) for x, _ in (after, before))
            raise InputError(
                "each point must lie to the right of the one before it, "
                f"but point {count} is at {here}, after {there}"
            )
    return points


def _item(parameter: Items, raw: Any) -> Mapping[str, Value]:
    return with_defaults(parameter.fields, check_all(parameter.fields, raw))
