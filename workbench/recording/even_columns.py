"""A table's columns read at even steps of time, so that it can be played like a simulated run."""

import math

import numpy as np

from sim.core.records import Floats
from workbench.recording.columns import Columns

_STATES = ("gear", "autopilot", "contact", "surface", "count", "lap.last", "lap.best")


def is_state(name: str) -> bool:
    """Whether a channel moves in steps, between which no value has a meaning."""
    return name.startswith("flag.") or name.endswith(_STATES)


class EvenColumns(Columns):
    """Nothing is copied: each part is interpolated as it is read."""

    def __init__(self, table: Columns, rate: float) -> None:
        super().__init__(table)
        self._table, self._rate = table, rate
        self._time = table["time"] - table["time"][0]

    @property
    def count(self) -> int:
        return math.ceil(self._time[-1] * self._rate - 1e-6) + 1

    @property
    def rate(self) -> float:
        return self._rate

    def part(self, name: str, first: int, end: int) -> Floats:
        times = np.arange(first, min(end, self.count)) / self._rate
        if name == "time" or not len(times):
            return times
        low, high = np.searchsorted(self._time, times[[0, -1]] + 1e-8).tolist()
        time, values = self._time[low - 1 : high + 1], self._table.part(name, low - 1, high + 1)
        if not is_state(name) and name != "lap.time":
            return np.interp(times, time, values)
        held = np.searchsorted(time, times + 1e-8) - 1
        if name == "lap.time":  # it runs on from its last sample, unless it is yet to start
            running = (values > 0) | (np.diff(values, append=math.inf) > 0)
            return values[held] + running[held] * (times - time[held])
        return values[held]

    def row(self, tick: int) -> dict[str, float]:
        return {name: float(self.part(name, tick, tick + 1)[0]) for name in self}

    def cut(self, first: int, end: int, rate: float | None) -> Columns:
        whole = Columns({name: self.part(name, first, end) for name in self})
        return EvenColumns(whole.cut(0, end - first, self._rate), self._rate)
