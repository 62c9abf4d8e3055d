"""A recording: every channel at every tick."""

import copy
import csv
import numbers
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import IO, Self

import numpy as np

from presets.maps.map import Map
from presets.text.cells import heading
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, quoted, unknown
from sim.core.records import Floats
from workbench.recording.columns import Columns, ExtendedColumns
from workbench.recording.distance import DISTANCE, distance_from, tells_distance, travelled_by_ticks
from workbench.recording.edits import Edit, edited
from workbench.recording.even_columns import EvenColumns
from workbench.recording.forces import Force, forces_of
from workbench.recording.replay import Replay

LARGEST = 1e15  # no recorded number comes near it
_MOST_VEHICLES = 64


class Recording:
    """All of a run but what needs the file formats or the simulation, which `Run` adds."""

    def __init__(
        self,
        columns: Mapping[str, Floats],
        units: Mapping[str, str],
        replay: Replay | None = None,
        vehicle: Vehicle | None = None,
        map: Map | None = None,
        start_distance: float = 0.0,
    ) -> None:
        self.vehicle, self.map = vehicle, map  # as at the first sample; a bare table has neither
        self.replay = replay
        self.notices: tuple[str, ...] = ()  # what had to be assumed or left out in reading it
        self.metadata: dict[str, str] = {}  # what a logger's file states above its table
        self._columns = columns if isinstance(columns, Columns) else Columns(columns)
        self._units = units
        stated = {
            name: units.get(name, "") for name in ("speed", "x", "y") if name in self._columns
        }
        if DISTANCE.name not in self._columns and tells_distance(stated):
            distance = partial(distance_from, self._columns, stated)
            if replay is not None and "speed" in stated:
                distance = partial(travelled_by_ticks, self._columns, replay.rate, start_distance)
            self._columns = ExtendedColumns(self._columns, DISTANCE.name, distance)
            self._units = {**units, DISTANCE.name: DISTANCE.unit}
        self._edited: dict[int, Vehicle] = {}  # after so many edits; building one is slow

    @property
    def channels(self) -> list[str]:
        return list(self._columns)

    @property
    def rate(self) -> float | None:
        """Ticks a second. None for a bare table, whose samples may come at any times."""
        return self._columns.rate if self.replay is None else self.replay.rate

    def __getitem__(self, name: str) -> Floats:
        """A copy of a channel, one sample a tick from t = 0."""
        return self.part(name).copy()

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return self._columns.count

    def __repr__(self) -> str:
        return f"<Run of {self.row(-1)['time']:g} s, {len(self._columns)} channels>"

    def _known(self, name: str) -> str:
        if not isinstance(name, str) or name not in self._columns:
            raise unknown("channel", name, self._columns)
        return name

    def _tick(self, tick: int) -> int:
        if not isinstance(tick, numbers.Integral) or not -len(self) <= tick < len(self):
            raise InputError(
                f"tick: {quoted(tick)} is not in the run; allowed: 0 to {len(self) - 1}"
            )
        return int(tick) % len(self)

    def unit(self, name: str) -> str:
        return self._units[self._known(name)]

    def has(self, name: str, unit: str) -> bool:
        """Whether it has this channel, in this unit."""
        return name in self._columns and self._units[name] == unit

    def part(self, name: str, first: int = 0, end: int | None = None) -> Floats:
        """A slice of a channel, read-only, without the cost of copying all of it."""
        first, end, _ = slice(first, end).indices(len(self))
        part = self._columns.part(self._known(name), first, end).view()
        part.flags.writeable = False
        return part

    def row(self, tick: int) -> dict[str, float]:
        """Every channel at one sample. Negative counts from the end."""
        return self._columns.row(self._tick(tick))

    def forces(self, tick: int) -> list[Force]:
        """The ledger of the tick that ends at sample `tick`. Negative counts from the end."""
        if self.replay is None:
            raise InputError(
                "a table of channels, such as a run read from CSV, has no force ledger"
            )
        tick = self._tick(tick)
        centre = np.concatenate([self._columns.part(axis, tick, tick + 1) for axis in "xyz"])
        return forces_of(self.replay.slots, self.replay.ledger(tick), centre)

    @cached_property
    def edits(self) -> list[Edit]:
        """The edits and resets on the way, each after the sample that its `tick` names."""
        if self.replay is None:
            return []
        edits = self.replay.edits_between(-1, len(self) - 1)
        return [edit for edit in edits if edit.tick >= 0 or edit.start is not None]

    def vehicle_at(self, tick: int) -> Vehicle:
        """As it had been edited by that sample."""
        if self.vehicle is None:
            raise InputError("a table of channels has no vehicle")
        if (tick := self._tick(tick)) == 0:
            return self.vehicle
        count = bisect_left(self.edits, tick, key=lambda edit: edit.tick)
        if (vehicle := self._edited.get(count)) is None:
            if len(self._edited) >= _MOST_VEHICLES:
                self._edited = {}
            self._edited[count] = vehicle = edited(self.vehicle, self.edits[:count])
        return vehicle

    def cut(self, first: int, last: int) -> "Recording":
        """The samples from `first` to `last`, both included, as a run that starts at t = 0."""
        first, last = self._tick(first), self._tick(last)
        if last < first:
            raise InputError(f"tick: the last, {last}, comes before the first, {first}")
        columns, vehicle = self._columns.cut(first, last + 1, self.rate), self.vehicle
        if (replay := self.replay) is not None:
            vehicle = vehicle and edited(vehicle, replay.edits_between(0, first))
            replay = replay.cut(first, last + 1)
        part = Recording(columns, self._units, replay, vehicle, self.map)
        part.notices, part.metadata = self.notices, dict(self.metadata)
        return part

    def _with_columns(self, columns: Columns, units: Mapping[str, str]) -> Self:
        other = copy.copy(self)
        other._columns, other._units = columns, units
        return other

    def _with_column(self, name: str, values: Floats, unit: str) -> Self:
        columns = ExtendedColumns(self._columns, name, values)
        return self._with_columns(columns, {**self._units, name: unit})

    def _with_distance_from_zero(self) -> Self:
        if not self.has(DISTANCE.name, DISTANCE.unit):
            return self
        if self.replay is not None and "speed" in self:
            distance = travelled_by_ticks(self._columns, self.replay.rate, 0.0)
        else:
            distance = self.part(DISTANCE.name) - np.nan_to_num(self.part(DISTANCE.name)[0])
        return self._with_column(DISTANCE.name, distance, DISTANCE.unit)

    def _at_even_steps(self, rate: float) -> Self:
        return self._with_columns(EvenColumns(self._columns, rate), self._units)

    def write_csv(self, stream: IO[str]) -> None:
        """Numbers are written in full, so they read back to the same bits."""
        csv.writer(stream, lineterminator="\n").writerow(
            heading(name, self._units[name]) for name in self._columns
        )
        for start in range(0, len(self), 1000):
            block = np.column_stack([self.part(name, start, start + 1000) for name in self])
            stream.writelines(",".join(map(repr, row)) + "\n" for row in block.tolist())
