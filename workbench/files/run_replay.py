"""The replay of a run that was read from a file.

Forces and props are read, never computed, so they are what was recorded whatever has changed
since. Only taking over and asking what if use the stored states.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from presets.maps.map import Map
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from sim.core.ledger import Entry, ForceSlot
from sim.core.records import Floats, Records, as_numbers, dtype_of
from sim.vehicles.simulator import Simulator
from workbench.files.run_archive.container import Archive, damaged
from workbench.files.run_archive.states import StateLayout, restore
from workbench.recording.edits import Edit, edited, with_patches
from workbench.recording.recording import LARGEST
from workbench.recording.replay import SNAPSHOT_INTERVAL, Replay
from workbench.recording.stepping import start_simulator


class Stored(NamedTuple):
    archive: Archive
    samples: int
    slots: Sequence[ForceSlot]
    moved: list[list[int]]  # for each interval, the props that are not where the map has them
    layout: StateLayout | None  # None if there are no states
    vehicle: Vehicle
    map: Map
    edits: list[Edit]


def check_sane(numbers: Floats, what: str) -> Floats:
    if not (np.abs(numbers) < LARGEST).all():
        raise damaged(f"{what} holds what is not a recorded number")
    return numbers


class StoredReplay(Replay):
    def __init__(self, rate: float, inputs: Records, stored: Stored) -> None:
        super().__init__(rate, inputs)
        self._stored, self.edits = stored, stored.edits
        self._unpacked: tuple[int, Floats, Floats] | None = None

    @property
    def slots(self) -> Sequence[ForceSlot]:
        return self._stored.slots

    def unpack(self, interval: int) -> tuple[Floats, Floats]:
        """The forces [number, tick] and the props that have moved [prop, number, tick]."""
        stored, unpacked = self._stored, self._unpacked
        if unpacked is None or unpacked[0] != interval:
            ticks = min(SNAPSHOT_INTERVAL, stored.samples - interval * SNAPSHOT_INTERVAL)
            forces, props = (
                check_sane(stored.archive.numbers(name, *shape, ticks), name)
                for name, shape in (
                    (f"forces/{interval}", (9 * len(stored.slots),)),
                    (f"props/{interval}", (len(stored.moved[interval]), 7)),
                )
            )
            self._unpacked = unpacked = interval, forces, props
        return unpacked[1:]

    def ledger(self, tick: int) -> Records:
        interval, place = divmod(self.first + tick, SNAPSHOT_INTERVAL)
        return self.unpack(interval)[0][:, place].astype(float).view(dtype_of(Entry))

    def props(self, tick: int) -> Floats:
        interval, place = divmod(self.first + tick, SNAPSHOT_INTERVAL)
        poses = as_numbers(self._stored.map.ground.props["pose"].copy())
        poses[self._stored.moved[interval]] = self.unpack(interval)[1][..., place]
        return poses

    def _vehicle_at(self, interval: int) -> Vehicle:
        tick, stored = self.base + interval * SNAPSHOT_INTERVAL, self._stored
        return edited(stored.vehicle, (edit for edit in stored.edits if edit.tick < tick))

    def _edits_of(self, interval: int) -> list[Edit]:
        return with_patches(self._vehicle_at(interval), super()._edits_of(interval))

    def _snapshot(self, interval: int) -> Simulator:
        stored, vehicle = self._stored, self._vehicle_at(interval)
        if stored.layout is None:
            raise InputError(
                "this run holds no state that this version can read, "
                "so it can be viewed and compared but not simulated further"
            )
        name = f"states/{self.base // SNAPSHOT_INTERVAL + interval}.bin"
        data = stored.archive.read(name, 8 * stored.layout.words)
        simulator = start_simulator(vehicle, stored.map)
        restore(simulator, stored.layout, data, len(vehicle.values.get("gearbox.ratios", ())))
        return simulator
