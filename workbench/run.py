"""A recording: every channel at every tick."""

import csv
import numbers
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

import numpy as np

from presets.files import PathLike, as_path, replacing
from presets.tables import read_table
from sim.errors import InputError, quoted, unknown
from sim.kinds import KINDS
from sim.records import Floats
from workbench.forces import Force, forces_of
from workbench.replay import Replay

MOST_BYTES = 500_000_000
_FORMULA_STARTS = ("=", "+", "-", "@")  # a spreadsheet would run a heading that starts so


class Run:
    def __init__(
        self, columns: Mapping[str, Floats], units: Mapping[str, str], replay: Replay | None = None
    ) -> None:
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
        with replacing(check_suffix(path)) as stream:
            self.write_csv(stream)

    def write_csv(self, stream: IO[str]) -> None:
        """Numbers are written in full, so they read back to the same bits."""
        csv.writer(stream, lineterminator="\n").writerow(
            "'" * name.startswith(_FORMULA_STARTS) + f"{name} [{self._units[name] or '-'}]"
            for name in self._columns
        )
        for start in range(0, len(self), 1000):
            block = np.column_stack([each[start : start + 1000] for each in self._columns.values()])
            stream.writelines(",".join(map(repr, row)) + "\n" for row in block.tolist())


def check_suffix(path: PathLike) -> Path:
    path = as_path(path)
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: unknown kind of run file {path.suffix!r}; allowed: .csv")
    return path


def load_run(path: PathLike) -> Run:
    """Read a saved run. Known channels in other units are converted."""
    units = {name: each.unit for kind in KINDS.values() for name, each in kind.channels.items()}
    table = read_table(check_suffix(path), MOST_BYTES, units, others=True)
    return Run(table.columns, table.units)
