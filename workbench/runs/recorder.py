"""Keeps the last ten minutes of a live drive.

It copies from the drive's ring buffers and never blocks its thread. The snapshots come from a
second simulator, which follows a moment behind on the same inputs.
"""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from presets.maps.map import Map
from presets.vehicles.vehicle import Vehicle
from sim.core.records import Floats, Records
from sim.core.tick_buffers import TickBuffers, idle_inputs, new_buffers
from sim.vehicles.simulator import Simulator
from workbench.recording.columns import BlockArray, SharedColumns
from workbench.recording.edits import Edit, edit_between, edited
from workbench.recording.replay import SNAPSHOT_INTERVAL, Replay
from workbench.recording.stepping import places_and_units
from workbench.runs.run import Run

MOST_SECONDS = 600  # s
_FOLLOWER_STRIDE = SNAPSHOT_INTERVAL // 16  # ticks; so that no frame waits for a whole interval


class Block(NamedTuple):
    """`SNAPSHOT_INTERVAL` ticks. Those that are written never change, so runs can share them."""

    snapshot: Simulator  # at its first tick
    vehicle: Vehicle
    numbers: Floats  # [tick, column]
    inputs: Records


class Recorder:
    def __init__(self, vehicle: Vehicle, map: Map, rate: float) -> None:
        self.vehicle, self.map, self.rate = vehicle, map, rate
        self.lineage = object()  # its branches have the same, as their ticks mean the same
        self.blocks: list[Block] = []
        self.base, self.last = 0, -1  # the ticks of the oldest and the newest sample
        self._edits: list[Edit] = []
        self._columns, self._units = places_and_units(vehicle.kind)
        self._first_vehicle = vehicle  # at the first sample of `run`
        self._unedited = vehicle  # before any edit at the newest sample
        self._following, self._copied = False, -1  # the last tick copied from the buffers

    def follow(
        self, simulator: Simulator, vehicle: Vehicle, buffers: TickBuffers, afresh: bool
    ) -> None:
        """Record from these buffers. Unless it starts afresh, it goes on from the last sample."""
        self._buffers, self._follower, self._following = buffers, simulator.snapshot(), True
        self._follower_buffers = new_buffers(
            simulator.kind.row, len(simulator.kind.slots), self.rate, 1, 1, buffers.inputs
        )
        self._follower_buffers.head["tick"] = self._copied = int(buffers.head["tick"][0])
        if vehicle != self.vehicle:
            self._edits.append(edit_between(self.last, self.vehicle, vehicle))
        self.vehicle = vehicle
        if afresh:
            self._edits.append(Edit(self.last, start=simulator.start))
        if afresh or not self.blocks:
            self._copied -= 1
            self.catch_up()

    def catch_up(self) -> int:
        """Returns the tick of the buffers that it has reached."""
        if not self._following:
            return self._copied
        buffers, newest = self._buffers, int(self._buffers.head["tick"][0])
        while self._copied < newest:
            place = (self.last + 1) % SNAPSHOT_INTERVAL
            self._unedited = self.vehicle
            if place == 0:
                self._open_block()
            count = min(newest - self._copied, SNAPSHOT_INTERVAL - place)
            ticks = np.arange(self._copied + 1, self._copied + 1 + count)
            block = self.blocks[-1]
            block.numbers[place : place + count] = buffers.numbers[ticks % len(buffers.numbers)]
            block.inputs[place : place + count] = buffers.inputs[ticks % len(buffers.inputs)]
            self._copied, self.last = self._copied + count, self.last + count
        if newest - self._follower_buffers.head["tick"][0] >= _FOLLOWER_STRIDE:
            self._follower.advance(self._follower_buffers, newest)
        return newest

    def _open_block(self) -> None:
        self._follower.advance(self._follower_buffers, self._copied + 1)
        numbers = np.zeros((SNAPSHOT_INTERVAL, self._buffers.numbers.shape[1]), order="F")
        self.blocks.append(
            Block(self._follower.snapshot(), self.vehicle, numbers, idle_inputs(SNAPSHOT_INTERVAL))
        )
        if len(self.blocks) > self.most_blocks:
            self.drop_oldest()

    @property
    def most_blocks(self) -> int:
        """The first and the last are not whole."""
        return int(MOST_SECONDS * self.rate / SNAPSHOT_INTERVAL) + 2

    def drop_oldest(self) -> None:
        del self.blocks[0]
        self.base += SNAPSHOT_INTERVAL
        self._edits = [edit for edit in self._edits if edit.tick >= self.base]
        if self.blocks:
            at_once = [edit for edit in self._edits if edit.tick == self.base]
            self._first_vehicle = edited(self.blocks[0].vehicle, at_once)

    def edit(self, vehicle: Vehicle, simulator: Simulator) -> None:
        """`simulator` has just been edited, after `catch_up`. This takes the place of any other
        edit since the newest sample."""
        if self._edits and self._edits[-1].tick == self.last and self._edits[-1].start is None:
            self._edits.pop()
        if vehicle != self._unedited:
            self._edits.append(edit_between(self.last, self._unedited, vehicle))
        self.vehicle, self._follower = vehicle, simulator.snapshot()
        self._follower_buffers.head["tick"] = self._copied

    def run(self) -> Run:
        """All that is recorded. It shares the recording's memory, and never changes."""
        blocks = self.blocks
        replay = Replay(self.rate, BlockArray([block.inputs for block in blocks], self.base))
        replay.snapshots, replay.edits = [block.snapshot for block in blocks], list(self._edits)
        # The ledger of the oldest sample goes with the block before it.
        replay.base, replay.first = self.base, min(self.base + bool(self.base), self.last)
        table = BlockArray([block.numbers for block in blocks], self.base)
        columns = SharedColumns(self._columns, table, range(replay.first, self.last + 1), self.rate)
        return Run(columns, self._units, replay, self._first_vehicle, self.map)

    def branch(self, tick: int, vehicle: Vehicle) -> "Recorder":
        """The recording as it was at `tick`, when it had that vehicle. This one stays whole."""
        branch, count = copy.copy(self), (tick - self.base) // SNAPSHOT_INTERVAL
        last = self.blocks[count]
        last = last._replace(numbers=last.numbers.copy("F"), inputs=last.inputs.copy())
        branch.blocks, branch.last = [*self.blocks[:count], last], tick
        branch._edits = [edit for edit in self._edits if edit.tick < tick]
        branch.vehicle = branch._unedited = vehicle
        return branch

    def close(self) -> None:
        """Let go of the drive's buffers."""
        self.catch_up()
        self._following = False
        del self._buffers, self._follower_buffers


def trim_recordings(earlier: Sequence[Recorder], present: Recorder) -> list[Recorder]:
    """Earlier recordings, oldest first, give way until all together hold ten minutes."""
    remaining = list(earlier)
    while remaining:
        held = {id(block.numbers) for each in (*remaining, present) for block in each.blocks}
        if len(held) <= present.most_blocks:
            break
        remaining[0].drop_oldest()
        remaining = [each for each in remaining if each.blocks]
    return remaining
