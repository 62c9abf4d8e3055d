"""The samples of a run: whole columns, or blocks that runs share with the live recording."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.core.records import Floats, Records, as_numbers


class BlockArray(NamedTuple):
    """Arrays of one length that read as a single long one, indexed by tick."""

    blocks: Sequence[Records]
    base: int  # the tick of the first item

    def part(self, first: int, end: int, column: int | None = None) -> Records:
        size = len(self.blocks[0])
        first, end = first - self.base, min(end - self.base, size * len(self.blocks))
        parts = [
            self.blocks[index][max(first - index * size, 0) : end - index * size]
            for index in range(first // size, max(end - 1, first) // size + 1)
        ]
        if column is None and parts[0].dtype.names:  # NumPy would join them field by field
            return np.concatenate([as_numbers(each) for each in parts]).view(parts[0].dtype)[:, 0]
        return np.concatenate(parts if column is None else [each[:, column] for each in parts])

    def cut(self, first: int, end: int) -> "BlockArray":
        """Without the blocks that these ticks do not need, so that their memory can go."""
        size = len(self.blocks[0])
        low, high = (first - self.base) // size, (end - 1 - self.base) // size
        return BlockArray(self.blocks[low : high + 1], self.base + low * size)


class Columns(Mapping[str, Floats]):
    def __init__(self, columns: Mapping[str, Any]) -> None:
        """A subclass that holds its samples in another way gives only the names."""
        self._columns = columns

    def __getitem__(self, name: str) -> Floats:
        return self.part(name, 0, self.count)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    @property
    def count(self) -> int:
        return len(self._columns["time"])

    @property
    def rate(self) -> float | None:
        """Of a table that is read at even steps."""
        return None

    def part(self, name: str, first: int, end: int) -> Floats:
        """Not to be written to."""
        part: Floats = self._columns[name][first:end]
        return part

    def row(self, tick: int) -> dict[str, float]:
        return {name: float(column[tick]) for name, column in self._columns.items()}

    def cut(self, first: int, end: int, rate: float | None) -> "Columns":
        """Its time starts at zero."""
        columns = {name: self.part(name, first, end) for name in self}
        time = columns["time"]
        columns["time"] = np.arange(len(time)) / rate if rate else time - time[0]
        return Columns(columns)


class TableColumns(Columns):
    """The columns of one table, by name. Each view is made only when it is asked for."""

    def __init__(self, places: Mapping[str, int], table: Floats) -> None:
        super().__init__(places)
        self._places, self._table = places, table

    @property
    def count(self) -> int:
        return len(self._table)

    def part(self, name: str, first: int, end: int) -> Floats:
        return self._table[first:end, self._places[name]]

    def row(self, tick: int) -> dict[str, float]:
        numbers = self._table[tick].tolist()
        return {name: numbers[place] for name, place in self._places.items()}


class SharedColumns(Columns):
    """Some ticks of a table held in blocks. Making one copies nothing, however long it is."""

    def __init__(
        self, places: Mapping[str, int], table: BlockArray, ticks: range, rate: float
    ) -> None:
        super().__init__(places)
        self._places, self._ticks, self._rate = places, ticks, rate
        self._table = table.cut(ticks.start, ticks.stop)

    @property
    def count(self) -> int:
        return len(self._ticks)

    def part(self, name: str, first: int, end: int) -> Floats:
        ticks = self._ticks[first:end]
        if name == "time" or not ticks:
            return np.arange(first, first + len(ticks)) / self._rate
        return self._table.part(ticks.start, ticks.stop, self._places[name])

    def row(self, tick: int) -> dict[str, float]:
        numbers = self._table.part(self._ticks[tick], self._ticks[tick] + 1)[0].tolist()
        row = {name: numbers[place] for name, place in self._places.items()}
        return row | {"time": tick / self._rate}

    def cut(self, first: int, end: int, rate: float | None) -> "Columns":
        return SharedColumns(self._places, self._table, self._ticks[first:end], self._rate)


class ExtendedColumns(Columns):
    """Some columns and one more. Given as a function, it is worked out when first read."""

    def __init__(self, base: Columns, name: str, values: Floats | Callable[[], Floats]) -> None:
        super().__init__(base)
        self._base, self._name, self._values = base, name, values

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._base, self._name]))

    def __len__(self) -> int:
        return len(self._base) + (self._name not in self._base)

    def __contains__(self, name: object) -> bool:
        return name in self._base or name == self._name

    @property
    def count(self) -> int:
        return self._base.count

    @property
    def rate(self) -> float | None:
        return self._base.rate

    def part(self, name: str, first: int, end: int) -> Floats:
        if name != self._name:
            return self._base.part(name, first, end)
        if callable(values := self._values):
            self._values = values = values()
        return values[first:end]

    def row(self, tick: int) -> dict[str, float]:
        return self._base.row(tick) | {self._name: float(self.part(self._name, tick, tick + 1)[0])}

    def cut(self, first: int, end: int, rate: float | None) -> Columns:
        values = self.part(self._name, first, end).copy()
        return ExtendedColumns(self._base.cut(first, end, rate), self._name, values)
