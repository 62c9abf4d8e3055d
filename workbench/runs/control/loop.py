"""One run of a controller: calling it at its rate, and holding its outputs between the calls.

A call after sample k sees that sample, and sets the inputs from tick k + 1 on.
"""

import math
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from sim.core.records import Floats, Records, as_numbers
from sim.core.tick_buffers import TickBuffers
from sim.vehicles.simulator import Simulator
from workbench.recording.stepping import places_and_units
from workbench.runs.control.controller import UserController
from workbench.runs.control.faults import FAULTS, described, returning_line
from workbench.runs.control.now import Now, driver_request
from workbench.runs.control.outputs import Outputs, Overrules
from workbench.runs.script import declared_input

_NOTICEABLE = 0.5  # s of calls, before a controller is called slow


@dataclass
class ControlRecord:
    """How a controller behaved. It holds none of the user's objects."""

    name: str
    period: float  # s
    calls: int = 0
    seconds: float = 0.0  # spent in the calls after the first, which may load or compile things
    clipped: dict[str, float] = field(default_factory=dict)  # when each input first was

    def slowness(self, speed: float = 1.0) -> str:
        """Empty if it can keep up with this multiple of real time."""
        mean = self.seconds / max(self.calls - 1, 1)
        if self.seconds < _NOTICEABLE or mean * speed < self.period:
            return ""
        return (
            f"The controller {self.name} is too slow for real time: a call takes "
            f"{1e3 * mean:.1f} ms, and one is due every {1e3 * self.period:.1f} ms."
        )

    def clipping(self) -> dict[str, str]:
        """A notice for each input that it took past its range."""
        notices = {}
        for name, time in self.clipped.copy().items():  # another thread may be adding to it
            limits = declared_input(name)
            notices[name] = (
                f"The controller's {name} was cut to between {limits.low:g} and {limits.high:g}, "
                f"first at {time:.2f} s."
            )
        return notices

    def notices(self) -> list[str]:
        return [each for each in (*self.clipping().values(), self.slowness()) if each]


class ControlLoop:
    def __init__(
        self,
        controller: UserController,
        vehicle: Vehicle,
        tick_rate: float,
        first_tick: int = 0,
        copied: bool = True,
    ) -> None:
        """Unless it is `copied`, a function or an object goes on from the state that it is in."""
        self._function, rate = controller.start(copied)
        if (rate := rate or tick_rate) > tick_rate:
            raise InputError(
                f"{controller.name}: a rate of {rate:g} Hz is more than the simulation's "
                f"{tick_rate:g} Hz"
            )
        self.record = ControlRecord(controller.name, 1 / rate)
        self.overrules: Overrules = []
        self.next_tick = self._first_tick = self._last_call = first_tick
        self._tick_rate, self._ticks_apart, self._count = tick_rate, tick_rate / rate, 0
        self._columns = places_and_units(vehicle.kind)[0]
        self._distance, self._speed = 0.0, self._columns["speed"]
        self.set_vehicle(vehicle)

    def set_vehicle(self, vehicle: Vehicle) -> None:
        self._vehicle, self._outputs = vehicle, Outputs(vehicle, self.record.clipped)

    def call(self, simulator: Simulator, rows: Floats, asked: Floats) -> None:
        """Call it for the sample `next_tick` of this ring, with the driver's inputs for the tick
        after. Raises `InputError`, with the user's file and line."""
        tick, size, record = self.next_tick, len(rows), self.record
        for each in range(self._last_call, tick):
            both = rows.item((each + 1) % size, self._speed) + rows.item(each % size, self._speed)
            self._distance += both / (2 * self._tick_rate)
        self._count += 1
        self._last_call = tick
        self.next_tick = self._first_tick + math.ceil(self._count * self._ticks_apart - 1e-6)
        time, dt = tick / self._tick_rate, (self.next_tick - tick) / self._tick_rate
        row, request = rows[tick % size].copy(), driver_request(simulator, asked)
        now = Now(self._vehicle, self._columns, row, request, self._distance, dt)
        started = perf_counter()
        try:
            returned = self._function(now)
        except FAULTS as error:
            raise InputError(f"{described(error, record.name)} (at {time:.3f} s)") from error
        if record.calls:
            record.seconds += perf_counter() - started
        record.calls += 1
        try:
            self.overrules = self._outputs.overrules(returned, time)
        except InputError as error:
            place = returning_line(self._function, now, record.name)
            raise InputError(f"{place}: {error} (at {time:.3f} s)") from None

    def advance(
        self, asked: Records, simulator: Simulator, buffers: TickBuffers, last_tick: int
    ) -> None:
        """As `Simulator.advance`, in buffers that hold the whole run. Their inputs become those
        that are `asked` for, as the controller leaves them."""
        rows, applied, head = buffers.numbers, as_numbers(buffers.inputs), buffers.head
        driver = np.broadcast_to(as_numbers(asked), applied.shape)
        tick, diverged = int(head["tick"][0]), head["diverged"]
        applied[tick + 1 : last_tick + 1] = driver[tick + 1 : last_tick + 1]
        while tick < last_tick and not diverged.item():
            if tick == self.next_tick:
                self.call(simulator, rows, driver[tick + 1])
            end = min(self.next_tick, last_tick)
            held = end if end == tick + 1 else slice(tick + 1, end + 1)  # an index is quicker
            for column, value in self.overrules:
                applied[held, column] = value
            simulator.advance(buffers, end)
            tick = end
