"""A recording: every channel at every tick."""

import csv
import numbers
from collections.abc import Iterator, Mapping
from typing import IO

import numpy as np

from presets.files import PathLike
from presets.library import Map, Vehicle
from sim.errors import InputError, quoted, unknown
from sim.records import Floats
from workbench.files import READ, check_suffix, format_of
from workbench.forces import Force, forces_of
from workbench.replay import Replay

_FORMULA_STARTS = ("=", "+", "-", "@")  # a spreadsheet would run a heading that starts so


class Run:
    def __init__(
        self,
        columns: Mapping[str, Floats],
        units: Mapping[str, str],
        replay: Replay | None = None,
        vehicle: Vehicle | None = None,
        map: Map | None = None,
    ) -> None:
        self.vehicle, self.map = vehicle, map  # a bare table has neither
        self._columns, self._units, self._replay = columns, units, replay

    @property
    def channels(self) -> list[str]:
        return list(self._columns)

    def __getitem__(self, name: str) -> Floats:
        """A copy of a channel, one sample a tick from t = 0."""
        return self._columns[self._known(name)].copy()

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns["time"])

    def __repr__(self) -> str:
        return f"<Run of {self._columns['time'][-1]:g} s, {len(self._columns)} channels>"

    def _known(self, name: str) -> str:
        if not isinstance(name, str) or name not in self._columns:
            raise unknown("channel", name, self._columns)
        return name

    def unit(self, name: str) -> str:
        return self._units[self._known(name)]

    def forces(self, tick: int) -> list[Force]:
        """The ledger of the tick that ends at sample `tick`. Negative counts from the end."""
        if self._replay is None:
            raise InputError("a run read from CSV has channels only, and no force ledger")
        if not isinstance(tick, numbers.Integral) or not -len(self) <= tick < len(self):
            raise InputError(
                f"tick: {quoted(tick)} is not in the run; allowed: 0 to {len(self) - 1}"
            )
        centre = np.array([self._columns[axis][tick] for axis in "xyz"])
        slots = self._replay.snapshots[0].kind.slots
        return forces_of(slots, self._replay.ledger(int(tick) % len(self)), centre)

    def save(self, path: PathLike) -> None:
        """Write atomically, in the format that the suffix names."""
        path = check_suffix(path)
        format_of(path).write(self, path)

    def write_csv(self, stream: IO[str]) -> None:
        """Numbers are written in full, so they read back to the same bits."""
        csv.writer(stream, lineterminator="\n").writerow(
            "'" * name.startswith(_FORMULA_STARTS) + f"{name} [{self._units[name] or '-'}]"
            for name in self._columns
        )
        for start in range(0, len(self), 1000):
            block = np.column_stack([each[start : start + 1000] for each in self._columns.values()])
            stream.writelines(",".join(map(repr, row)) + "\n" for row in block.tolist())


def load_run(path: PathLike) -> Run:
    """Read a saved run, in the format that the suffix names."""
    path = check_suffix(path, READ)
    return format_of(path).read(path)
