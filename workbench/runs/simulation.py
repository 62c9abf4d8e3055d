"""Running a vehicle: all at once from a script, or tick by tick from a user's own loop."""

import copy
import math
import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self

import numpy as np

from presets.maps.map import Map, load_map
from presets.schema.checking import check_number
from presets.text.files import PathLike
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError, unknown
from sim.core.parameters import number
from sim.core.tick_buffers import idle_inputs
from workbench.recording.edits import Edit
from workbench.recording.forces import Force, forces_of
from workbench.recording.stepping import (
    MOST_TICKS,
    RATE,
    check_divergence,
    check_rate,
    record,
    start_simulator,
)
from workbench.runs.control.controller import ControllerLike, as_controller
from workbench.runs.control.loop import ControlLoop
from workbench.runs.input_history import Checkpoint, InputHistory
from workbench.runs.run import Run, as_run
from workbench.runs.script import (
    check_constant,
    check_gear,
    check_together,
    read_script,
    sample_script,
)

_DURATION = number(10, "s", -math.inf, math.inf, "Length of a run")


def ticks_of(duration: float | str, rate: float) -> int:
    try:
        seconds = check_number(_DURATION, duration)
    except InputError as error:
        fault = str(error).partition("; allowed")[0]
    else:
        if 0 <= seconds * rate <= MOST_TICKS + 0.5:
            return round(seconds * rate)
        fault = "too long" if seconds > 0 else f"{seconds:g} is out of range"
    longest = math.floor(MOST_TICKS / rate)
    raise InputError(f"duration: {fault}; allowed at {rate:g} Hz: 0 to {longest} s")


def simulate(
    vehicle: Vehicle | PathLike,
    map: Map | PathLike = "flat",
    duration: float | str = 10.0,
    start: Mapping[str, Any] | None = None,
    rate: float | str = RATE,
    inputs: Mapping[str, Any] | PathLike | None = None,
    progress: Callable[[float], None] | None = None,
    *,
    controller: ControllerLike | None = None,
    controller_rate: float | str | None = None,
) -> Run:
    """Record every channel for `duration` seconds. `inputs` may also be the path of a CSV file.
    `progress` is called now and then with the share that is done.
    A `controller` is called with the channels at every tick, or at `controller_rate`, and overrules
    the inputs that it returns."""
    vehicle, map, rate = load_vehicle(vehicle), load_map(map), check_rate(rate)
    ticks, users = ticks_of(duration, rate), as_controller(controller, controller_rate)
    notices = map.notices
    if isinstance(inputs, str | os.PathLike):
        inputs = read_script(inputs)
        notices += inputs.notices
    sampled = sample_script(inputs, ticks, rate)
    if inputs and "gear" in inputs:
        check_gear(vehicle, sampled["gear"])
    simulator = start_simulator(vehicle, map, start)
    edits = [Edit(-1, start=simulator.start)]
    loop = users and ControlLoop(users, vehicle, rate, copied=False)
    applied = sampled[:1].repeat(ticks + 1) if loop else sampled
    advance = partial(loop.advance, sampled) if loop else None
    run = as_run(
        record(simulator, vehicle, map, rate, applied, ticks, edits, progress, advance=advance)
    )
    run.notices += (*notices, *(loop.record.notices() if loop else ()))
    return run


class Simulation:
    """A vehicle that moves one tick at each `step`. A copy of it is a branch, which shares its
    past and goes on by itself."""

    def __init__(
        self,
        vehicle: Vehicle | PathLike,
        map: Map | PathLike = "flat",
        start: Mapping[str, Any] | None = None,
        rate: float | str = RATE,
    ) -> None:
        self._vehicle, self.map, self.rate = load_vehicle(vehicle), load_map(map), check_rate(rate)
        self._idle = idle_inputs(1)
        self._begin(start)
        self._start = dict(start or {})

    def _begin(self, start: Mapping[str, Any] | None) -> None:
        self._simulator = start_simulator(self._vehicle, self.map, start)
        self._buffers = self._simulator.new_buffers(self.rate, 1, 1, idle_inputs(1))
        self._distance = 0.0
        self._history = InputHistory(self._checkpoint())
        self._run: Run | None = None

    def _checkpoint(self) -> Checkpoint:
        row = {name: self[name] for name in self.channels}
        return Checkpoint(self.tick, self._simulator.snapshot(), self._vehicle, row)

    def reset(self, start: Mapping[str, Any] | None = None) -> None:
        """Begin a new run from the first start, or from this one. The vehicle keeps its edits."""
        self._begin(self._start if start is None else start)

    @property
    def run(self) -> Run:
        """Every tick since the start or the last reset. Later steps do not change it."""
        if self._run is None:
            self._run = self._history.run(self.map, self.rate)
        return self._run

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_run": None}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """It shares what never changes, which would be slow to build again."""
        for each in (self._vehicle, self.map, self._simulator.model, self._simulator.ground):
            memo.setdefault(id(each), each)
        branch = memo[id(self)] = object.__new__(type(self))
        vars(branch).update(copy.deepcopy(self.__getstate__(), memo))
        return branch

    def __copy__(self) -> Self:
        """Also one that steps on by itself."""
        return copy.deepcopy(self)

    @property
    def vehicle(self) -> Vehicle:
        return self._vehicle

    @property
    def tick(self) -> int:
        return int(self._buffers.head["tick"][0])

    @property
    def channels(self) -> list[str]:
        return [*self._vehicle.kind.channels, "distance"]

    def step(self, **inputs: float | None) -> None:
        """Advance one tick. An input that is not given is released, not held."""
        check_together(inputs)
        checked = {name: check_constant(name, value) for name, value in inputs.items()}
        self._buffers.inputs[0] = self._idle[0]
        for name, value in checked.items():
            self._buffers.inputs[name] = value
        if "gear" in checked:
            check_gear(self._vehicle, self._buffers.inputs["gear"])
        speed = self["speed"]
        self._simulator.advance(self._buffers, self.tick + 1)
        check_divergence(self._buffers)
        self._distance += (self["speed"] + speed) / (2 * self.rate)
        self._run = None
        self._history.add_tick(self._buffers.inputs)
        if self._history.wants_checkpoint:
            self._history.add_checkpoint(self._checkpoint())

    def edit(self, changes: Mapping[str, Any]) -> None:
        """Change parameters in motion, as the Parameters dock does."""
        before, self._vehicle = self._vehicle, self._vehicle.with_values(changes)
        self._simulator.edit(self._vehicle.model)
        self._history.add_edit(before, self._vehicle)

    def __getitem__(self, name: str) -> float:
        channels = self._vehicle.kind.channels
        if name == "distance":
            return self._distance
        if name not in channels:
            raise unknown("channel", name, self.channels)
        return float(self._buffers.numbers[0, channels[name].column])

    def forces(self) -> list[Force]:
        """The ledger of the last tick."""
        centre = np.array([self[axis] for axis in "xyz"])
        return forces_of(self._vehicle.kind.slots, self._buffers.ledgers[0], centre)
