"""Plain data with named fields, declared as classes and stored as NumPy records.

A `Record` class is never instantiated. It gives kernels their type annotations and NumPy its
layout. Every field is eight bytes wide, so a record also reads as a flat row of numbers.
"""

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from typing import Annotated, Any, TypeAlias, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Records: TypeAlias = NDArray[Any]


class Record:
    """Base of every layout. Fields are numbers, records or `Annotated[list[...], count]`."""


Layout = TypeVar("Layout", bound=type[Record])
Item = TypeVar("Item", bound=Record)


def with_numbers(declared: Mapping[str, Any]) -> Callable[[Layout], Layout]:
    """Appends fields whose names have a dot in them. A kernel reads one as `record["a.b"]`."""

    def append(layout: Layout) -> Layout:
        layout.__annotations__ = {**layout.__annotations__, **dict.fromkeys(declared, float)}
        for name, declaration in declared.items():
            setattr(layout, name, declaration)
        return layout

    return append


@dataclass(frozen=True)
class Each:
    """Names the items of a list field: `wheels[0].fx` in a kernel is `fl.fx` to a user."""

    names: tuple[str, ...]
    keep_prefix: bool = True


class _Item(np.void):  # type: ignore[misc]
    """One record, with its fields as attributes. `np.record` is three times as slow."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except (IndexError, ValueError):
            raise AttributeError(name) from None

    __setattr__ = np.void.__setitem__


def _fields(layout: type) -> dict[str, Any]:
    return get_type_hints(layout, include_extras=True)


@functools.cache
def dtype_of(annotation: Any) -> np.dtype[Any]:
    if annotation is float:
        return np.dtype(np.float64)
    if annotation in (int, bool):
        return np.dtype(np.int64)
    if get_origin(annotation) is Annotated:
        container, size = get_args(annotation)
        count = len(size.names) if isinstance(size, Each) else size
        return np.dtype((dtype_of(get_args(container)[0]), (count,)))
    fields = _fields(annotation)
    if hidden := [name for name in fields if hasattr(np.void, name)]:
        raise TypeError(f"{annotation.__name__}: NumPy's own attributes would hide {hidden}")
    for name in fields:  # read several times as fast as through `__getattr__`
        setattr(_Item, name, property(itemgetter(name)))
    members = [(name, dtype_of(member)) for name, member in fields.items()]
    return np.dtype((_Item, np.dtype(members, align=True)))


def allocate(layout: type, count: int = 1, cleared: bool = True) -> Records:
    """Records, zeroed if `cleared`. Entry points take such an array and work on its items."""
    dtype = dtype_of(layout)  # given it, NumPy would go through every field, looking for objects
    numbers = (np.zeros if cleared else np.empty)(count * dtype.itemsize // 8)
    return np.ndarray(count, dtype, numbers)


def copy_of(records: Records) -> Records:
    """NumPy's own copy goes field by field, which takes fifty times as long."""
    return np.ndarray(records.shape, records.dtype, records.view(np.float64).copy())


@functools.cache
def _structure_of(layout: type) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype_of(layout))


def numbers_in(field: Any) -> Floats:
    """The memory of a list field, as one flat row."""
    return np.frombuffer(field)


def quick_view(layout: type[Item], records: Records) -> Item:
    """The first record, with fields that Python reads and writes five times as fast. They are
    Python's own numbers, so dividing by zero raises."""
    return cast(Item, _structure_of(cast(type, layout)).from_buffer(records.view(np.float64)))


def as_numbers(records: Records) -> Floats:
    """The same memory as a table, one row a record."""
    return np.ndarray((len(records), records.itemsize // 8), np.float64, records)


def declarations(layout: type, prefix: str = "", start: int = 0) -> Iterator[tuple[str, int, Any]]:
    """Dotted name, position in the flat row, and declaration of each field that has one."""
    offsets: Any = dtype_of(layout).fields or {}
    for name, annotation in _fields(layout).items():
        position = start + offsets[name][1] // 8
        if hasattr(layout, name):
            yield prefix + name, position, getattr(layout, name)
        elif get_origin(annotation) is Annotated:
            container, each = get_args(annotation)
            if isinstance(each, Each):
                item = get_args(container)[0]
                stem = f"{prefix}{name}." if each.keep_prefix else prefix
                for index, label in enumerate(each.names):
                    offset = position + index * dtype_of(item).itemsize // 8
                    yield from declarations(item, f"{stem}{label}.", offset)
        elif issubclass(annotation, Record):
            yield from declarations(annotation, f"{prefix}{name}.", position)
