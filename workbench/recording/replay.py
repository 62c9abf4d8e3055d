"""Gives back the ledger, the props and the state at any tick of a run, by stepping again from the
snapshot before it.

A ledger is three times the size of a row of channels, so a run keeps snapshots instead.
"""

import copy
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeAlias

import numpy as np

from sim.core.ledger import ForceSlot
from sim.core.records import Floats, Records, as_numbers
from sim.core.tick_buffers import TickBuffers
from sim.vehicles.simulator import Simulator
from workbench.recording.columns import BlockArray
from workbench.recording.edits import Edit

SNAPSHOT_INTERVAL = 960  # ticks between snapshots
_STRIDE = 32  # ticks stepped on at a time, at least
_LEDGERS = 128  # the newest are kept; more would not stay in the processor's cache
Advance: TypeAlias = Callable[[Simulator, TickBuffers, int], None]  # as `Simulator.advance`


class ReplayStepper:
    """Steps a simulator through its inputs, and makes the edits as their ticks pass."""

    def __init__(
        self,
        simulator: Simulator,
        buffers: TickBuffers,
        edits: Iterable[Edit],
        advance: Advance | None = None,
    ) -> None:
        self.simulator, self.buffers, self._edits = simulator, buffers, deque(edits)
        self._advance = advance or Simulator.advance

    @property
    def tick(self) -> int:
        return int(self.buffers.head["tick"][0])

    def advance(self, last_tick: int) -> None:
        buffers = self.buffers
        while self._edits and self._edits[0].tick < last_tick:
            edit, simulator = self._edits.popleft(), self.simulator
            self._advance(simulator, buffers, edit.tick)
            if buffers.head["diverged"][0]:
                return
            if edit.start is None:
                simulator.edit(edit.patched(simulator.model))
            else:
                self.simulator = Simulator(
                    simulator.kind, simulator.model, simulator.ground, edit.start
                )
                self.simulator.write_tick(buffers, edit.tick + 1)
        self._advance(self.simulator, buffers, last_tick)


class Replay:
    """Its methods count ticks from the run's first sample. What it holds is counted from the start
    of the recording, of which the run may be a part."""

    def __init__(self, rate: float, inputs: Records | BlockArray) -> None:
        self.rate, self.inputs = rate, inputs
        self.snapshots: list[Simulator] = []  # each before the edits of its tick
        self.edits: list[Edit] = []
        self.first = 0  # the tick of the run's first sample
        self.base = 0  # the tick of the first snapshot
        self._ending: ReplayStepper | None = None
        self._replayed: tuple[int, ReplayStepper] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A copy shares no stepper, as it may go to another thread."""
        return vars(self) | {"_replayed": None, "_ending": None}

    def keep_ending(self, stepper: ReplayStepper) -> None:
        """It made the last sample, whose forces then need no replay."""
        self._ending = stepper

    @property
    def slots(self) -> Sequence[ForceSlot]:
        return self.snapshots[0].kind.slots

    def _place(self, tick: int) -> int:
        return bisect_left(self.edits, tick, key=lambda edit: edit.tick)

    def edits_between(self, first: int, end: int) -> list[Edit]:
        edits = self.edits[self._place(self.first + first) : self._place(self.first + end)]
        return [edit._replace(tick=edit.tick - self.first) for edit in edits]

    def last_start(self, tick: int) -> int | None:
        """The newest sample up to this one at which the vehicle started afresh."""
        edits = self.edits[self._place(self.first - 1) : self._place(self.first + tick)]
        return next((e.tick + 1 - self.first for e in reversed(edits) if e.start is not None), None)

    def inputs_between(self, first: int, end: int) -> Records:
        """Only one record, if they are constant."""
        first, end = self.first + first, self.first + end
        if isinstance(self.inputs, BlockArray):
            return self.inputs.part(first, end)
        return self.inputs if len(self.inputs) == 1 else self.inputs[first:end]

    def _interval_of(self, tick: int) -> tuple[int, int]:
        """Which snapshot interval a tick is in, and how many ticks after its snapshot."""
        since = self.first + tick - self.base
        interval = max(since - 1, 0) // SNAPSHOT_INTERVAL
        return interval, since - interval * SNAPSHOT_INTERVAL

    def _snapshot(self, interval: int) -> Simulator:
        return self.snapshots[interval].snapshot()

    def _edits_of(self, interval: int) -> list[Edit]:
        first = self.base + interval * SNAPSHOT_INTERVAL
        edits = self.edits[self._place(first) : self._place(first + SNAPSHOT_INTERVAL)]
        return [edit._replace(tick=edit.tick - first) for edit in edits]

    def _stepper(self, interval: int, ledgers: int) -> ReplayStepper:
        first, simulator = (
            self.base + interval * SNAPSHOT_INTERVAL - self.first,
            self._snapshot(interval),
        )
        inputs = self.inputs_between(first, first + SNAPSHOT_INTERVAL + 1)
        buffers = simulator.with_props(
            simulator.new_buffers(self.rate, 1, ledgers, inputs), ledgers
        )
        return ReplayStepper(simulator, buffers, self._edits_of(interval))

    def _stepped_to(self, tick: int) -> tuple[TickBuffers, int]:
        if (ending := self._ending) is not None and ending.tick == self.first + tick:
            return ending.simulator.with_props(ending.buffers, 1), 0
        (interval, place), replayed = self._interval_of(tick), self._replayed
        if replayed is None or replayed[0] != interval or place <= replayed[1].tick - _LEDGERS:
            self._replayed = replayed = interval, self._stepper(interval, _LEDGERS)
        if place > (stepper := replayed[1]).tick:
            stepper.advance(min(max(place, stepper.tick + _STRIDE), SNAPSHOT_INTERVAL))
        return stepper.buffers, place % _LEDGERS

    def ledger(self, tick: int) -> Records:
        buffers, place = self._stepped_to(tick)
        return buffers.ledgers[place]

    def props(self, tick: int) -> Floats:
        """[prop, (x, y, z, then its quaternion)]"""
        buffers, place = self._stepped_to(tick)
        return np.array(as_numbers(buffers.props[place]))

    def simulator_at(self, tick: int) -> Simulator:
        """One that can drive on from this sample."""
        interval, place = self._interval_of(tick)
        stepper = self._stepper(interval, 1)
        stepper.advance(place)
        return stepper.simulator

    def cut(self, first: int, end: int) -> Self:
        """It shares nothing that changes, so it may go to another thread."""
        part = copy.copy(self)
        low, high = self._interval_of(first)[0], self._interval_of(end - 1)[0]
        part.first, part.base = self.first + first, self.base + low * SNAPSHOT_INTERVAL
        part.snapshots = self.snapshots[low : high + 1]
        part.edits = self.edits[self._place(part.base - 1) : self._place(self.first + end - 1)]
        if isinstance(self.inputs, BlockArray):
            part.inputs = self.inputs.cut(part.base, self.first + end)
        return part
