"""Running a vehicle: all at once from a script, or tick by tick under a user's own controller."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from presets.checking import about, check_all, check_number, with_defaults
from presets.files import PathLike
from presets.library import Map, Vehicle, check_suits, load_map, load_vehicle
from sim.errors import InputError, SimulationError, unknown
from sim.inputs import START
from sim.machine import Machine
from sim.parameters import number
from sim.records import Floats, Records
from sim.tape import Tape, idle_inputs
from workbench.edits import Edit
from workbench.forces import Force, forces_of
from workbench.replay import STRETCH, Player, Replay
from workbench.run import Run
from workbench.script import check_constant, check_together, sample_script

RATE = 240  # Hz
MOST_TICKS = 2_000_000  # about 2 GB of channels
_RATE = number(RATE, "Hz", 10, 20e3, "Ticks a second")
_DURATION = number(10, "s", 0, 1e6, "Length of a run")


def start_machine(vehicle: Vehicle, map: Map, start: Mapping[str, Any] | None = None) -> Machine:
    check_suits(map, vehicle)
    with about("start"):
        how = with_defaults(START, check_all(START, {} if start is None else start))
    return Machine(vehicle.kind, vehicle.model, map.ground, how)


def check_rate(rate: float | str) -> float:
    with about("rate"):
        return check_number(_RATE, rate)


def _check_gear(vehicle: Vehicle, gears: Floats) -> None:
    if (ratios := vehicle.values.get("gearbox.ratios")) and (gears > len(ratios)).any():
        raise InputError(f"gear: {vehicle.name} has only {len(ratios)} forward gears")


def divergence_message(tape: Tape) -> str:
    time = (tape.head["tick"][0] + 1) / tape.head["rate"][0]
    return f"the simulation diverged at {time:.3f} s: a speed or an energy ran away"


def _check_divergence(tape: Tape) -> None:
    if tape.head["diverged"][0]:
        raise SimulationError(divergence_message(tape))


def simulate(
    vehicle: Vehicle | PathLike,
    map: Map | PathLike = "flat",
    duration: float | str = 10.0,
    start: Mapping[str, Any] | None = None,
    rate: float | str = RATE,
    inputs: Mapping[str, Any] | PathLike | None = None,
    progress: Callable[[float], None] | None = None,
) -> Run:
    """Record every channel for `duration` seconds. `inputs` may also be the path of a CSV file.
    `progress` is called now and then with the share that is done."""
    vehicle, map, rate = load_vehicle(vehicle), load_map(map), check_rate(rate)
    with about("duration"):
        ticks = round(check_number(_DURATION, duration) * rate)
        if ticks > MOST_TICKS:
            raise InputError(f"too long; allowed at {rate:g} Hz: up to {MOST_TICKS / rate:.0f} s")
    sampled = sample_script(inputs, ticks, rate)
    _check_gear(vehicle, sampled["gear"])
    machine = start_machine(vehicle, map, start)
    edits = [Edit(-1, start=machine.start)]
    return record(machine, vehicle, map, rate, sampled, ticks, edits, progress)


def record(
    machine: Machine,
    vehicle: Vehicle,
    map: Map,
    rate: float,
    inputs: Records,
    ticks: int,
    edits: list[Edit],
    progress: Callable[[float], None] | None = None,
    opening: Mapping[str, float] | None = None,
) -> Run:
    """Drive a machine on from where it is. `opening` is the first sample, if that is known."""
    replay, channels = Replay(rate, inputs), vehicle.kind.channels
    replay.edits, tape = edits, machine.new_tape(rate, ticks + 1, 1, inputs, cleared=False)
    player = Player(machine, tape, (edit for edit in edits if edit.tick >= 0))
    for done in range(0, max(ticks, 1), STRETCH):
        replay.snapshots.append(player.machine.snapshot())
        player.advance(min(done + STRETCH, ticks))
        _check_divergence(tape)
        if progress:
            progress(min((done + STRETCH) / max(ticks, 1), 1.0))
    columns = {name: tape.numbers[:, each.column] for name, each in channels.items()}
    if opening is not None:
        for name in columns.keys() & opening.keys():
            columns[name][0] = opening[name]
    return Run(columns, {name: each.unit for name, each in channels.items()}, replay, vehicle, map)


class Simulation:
    """A vehicle that moves one tick at each `step`. It keeps only the present."""

    def __init__(
        self,
        vehicle: Vehicle | PathLike,
        map: Map | PathLike = "flat",
        start: Mapping[str, Any] | None = None,
        rate: float | str = RATE,
    ) -> None:
        self._vehicle, self.map, self.rate = load_vehicle(vehicle), load_map(map), check_rate(rate)
        self._machine = start_machine(self._vehicle, self.map, start)
        self._idle = idle_inputs(1)
        self._tape = self._machine.new_tape(self.rate, 1, 1, idle_inputs(1))

    @property
    def vehicle(self) -> Vehicle:
        return self._vehicle

    @property
    def tick(self) -> int:
        return int(self._tape.head["tick"][0])

    @property
    def channels(self) -> list[str]:
        return list(self._vehicle.kind.channels)

    def step(self, **inputs: float | None) -> None:
        """Advance one tick. An input that is not given is released, not held."""
        check_together(inputs)
        checked = {name: check_constant(name, value) for name, value in inputs.items()}
        self._tape.inputs[0] = self._idle[0]
        for name, value in checked.items():
            self._tape.inputs[name] = value
        if "gear" in checked:
            _check_gear(self._vehicle, self._tape.inputs["gear"])
        self._machine.advance(self._tape, self.tick + 1)
        _check_divergence(self._tape)

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Change parameters in motion, as the Parameters dock does."""
        self._vehicle = self._vehicle.with_values(changes)
        self._machine.edit(self._vehicle.model)

    def __getitem__(self, name: str) -> float:
        channels = self._vehicle.kind.channels
        if name not in channels:
            raise unknown("channel", name, channels)
        return float(self._tape.numbers[0, channels[name].column])

    def forces(self) -> list[Force]:
        """The ledger of the last tick."""
        centre = np.array([self[axis] for axis in "xyz"])
        return forces_of(self._vehicle.kind.slots, self._tape.ledgers[0], centre)
