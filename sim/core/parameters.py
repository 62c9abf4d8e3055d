"""One declaration for each parameter: unit, range, default and help.

Validation, the Parameters dock, `--set` and the reference page all derive from these.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeAlias

from sim.core.records import Record, Records, declarations
from sim.jit.decorators import kernel

Value: TypeAlias = Any  # a number, bool or str, or a tuple of numbers, rows or tables
Values: TypeAlias = Mapping[str, Value]
MOST_SERIES_ITEMS, MOST_CURVE_POINTS = 32, 200


@dataclass(frozen=True, kw_only=True)
class Parameter:
    default: Value
    help: str
    key: str = ""
    position: int = 0  # in the record, read as a flat row


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    unit: str
    low: float
    high: float
    shown_in: str
    whole: bool = False


@dataclass(frozen=True, kw_only=True)
class Switch(Parameter):
    pass


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Paint(Choice):
    """A colour by name, or as "#rrggbb". Kernels do not see it."""


@dataclass(frozen=True, kw_only=True)
class Series(Parameter):
    item: Number
    most: int
    fewest: int = 1


@dataclass(frozen=True, kw_only=True)
class Curve(Parameter):
    x: Number
    y: Number


@dataclass(frozen=True, kw_only=True)
class Text(Parameter):
    longest: int


@dataclass(frozen=True, kw_only=True)
class Points(Parameter):
    """Rows of numbers. Columns past the `required` ones may be left out."""

    columns: tuple[Number, ...]
    required: int
    most: int
    repeats_last: bool = False  # a column left out takes the one before it, and not its default


@dataclass(frozen=True, kw_only=True)
class Items(Parameter):
    """A list of tables that share their keys."""

    fields: Mapping[str, Parameter]
    most: int


@dataclass(frozen=True, kw_only=True)
class File(Parameter):
    """A tyre, a suspension or an aero map. Its value is a `Loaded`, or empty."""


class Loaded(str):
    """A file's name that carries the file's contents, so that they cannot change under a run."""

    text: str
    record: Records

    def replaces(self, siblings: Values) -> Values:
        """The values of its own group that the file overrules. `siblings` has that group's values
        by their short names, and all others by their keys."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Loaded) and self.text != other.text:
            return False
        return str(self) == str(other) and isinstance(other, str)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


_PLAIN_TYPES = frozenset((float, int, bool, str, tuple))


def loaded_keys(values: Values) -> list[str]:
    if _PLAIN_TYPES.issuperset(map(type, values.values())):
        return []  # sooner than by asking of each value
    return [key for key, value in values.items() if isinstance(value, Loaded)]


def overruled(values: Values) -> dict[str, Value]:
    """What the files among these values put in place of others."""
    replaced: dict[str, Value] = {}
    for key in loaded_keys(values):
        stem = key[: key.rfind(".") + 1]
        siblings = {k.removeprefix(stem): v for k, v in values.items()}
        replaced |= {stem + name: new for name, new in values[key].replaces(siblings).items()}
    return replaced


class SeriesRecord(Record):
    count: int
    values: Annotated[list[float], MOST_SERIES_ITEMS]


class CurveRecord(Record):
    count: int
    x: Annotated[list[float], MOST_CURVE_POINTS]
    y: Annotated[list[float], MOST_CURVE_POINTS]


# These return Any so that a field can be annotated with the type that kernels see.


def number(
    default: float, unit: str, low: float, high: float, help: str, shown_in: str = ""
) -> Any:
    shown = shown_in or ("deg" if unit == "rad" else unit)
    return Number(default=float(default), unit=unit, low=low, high=high, help=help, shown_in=shown)


def whole_number(default: int, low: int, high: int, help: str) -> Any:
    return Number(default=default, unit="", low=low, high=high, help=help, shown_in="", whole=True)


def switch(default: bool, help: str) -> Any:
    return Switch(default=default, help=help)


def choice(default: str, options: tuple[str, ...], help: str) -> Any:
    """Kernels see the index of the chosen option."""
    return Choice(default=default, options=options, help=help)


def paint(default: str, options: tuple[str, ...], help: str) -> Any:
    return Paint(default=default, options=options, help=help)


def series(default: tuple[float, ...], item: Number, most: int, help: str) -> Any:
    return Series(default=default, item=item, most=most, help=help)


def curve(default: tuple[tuple[float, float], ...], x: Number, y: Number, help: str) -> Any:
    return Curve(default=tuple((float(a), float(b)) for a, b in default), x=x, y=y, help=help)


def file(help: str) -> Any:
    """Kernels see the record that the file fills, or zeros."""
    return File(default="", help=help)


def parameters_of(layout: type[Record]) -> dict[str, Parameter]:
    return {
        key: replace(declared, key=key, position=position)
        for key, position, declared in declarations(layout)
    }


def adapted(
    parameters: Mapping[str, Parameter], changes: Mapping[str, Any]
) -> dict[str, Parameter]:
    """Shared parts, as one kind has them. A change is a default, or a dict of declared fields."""
    result = dict(parameters)
    for key, change in changes.items():
        fields = change if isinstance(change, dict) else {"default": change}
        result[key] = replace(result[key], **fields)
    return result


def values_of(table: CurveRecord) -> list[float]:
    """The y of each point, without the record's unused places."""
    return table.y[: table.count]


@kernel
def look_up(table: CurveRecord, x: float) -> float:
    """Straight lines between the points, level beyond the ends."""
    if x <= table.x[0]:
        return table.y[0]
    low, high = 0, table.count - 1
    if not x < table.x[high]:
        return table.y[high]
    while high - low > 1:  # bisection
        middle = (low + high) >> 1
        if x < table.x[middle]:
            high = middle
        else:
            low = middle
    share = (x - table.x[low]) / (table.x[high] - table.x[low])
    return table.y[low] + share * (table.y[high] - table.y[low])
