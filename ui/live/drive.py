"""One live run, from a reset to the next: its thread, its recent history and its newest frame."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from presets.maps.map import Map
from presets.vehicles.vehicle import Vehicle
from sim.core.channels import Channel, Row
from sim.core.inputs import INPUTS
from sim.core.parameters import Number
from sim.core.records import Floats, as_numbers, copy_of
from sim.core.tick_buffers import TickBuffers, idle_inputs
from sim.drawing.mesh import placement
from sim.vehicles.simulator import Simulator
from ui.live.thread import SimThread
from ui.live.user_control import LiveControl
from workbench.recording.stepping import RATE, divergence_message, start_simulator
from workbench.runs.control.controller import UserController
from workbench.runs.control.outputs import Overrules
from workbench.runs.recorder import Recorder
from workbench.runs.run import Run

HISTORY = 60  # s of channels in the ring, from which the recorder copies
_LEDGERS = 2 * RATE
_MARGIN = RATE // 2  # ticks that the thread may write while a ring is being read


@dataclass(frozen=True)
class Frame:
    """One instant, copied, so that everything drawn from it agrees."""

    tick: int
    vehicle: Vehicle
    row: Row
    ledger: Floats  # [slot, (arm, force, moment), xyz]
    acceleration: Floats | None  # world axes, from the change of velocity over the tick
    props: Floats  # [prop, (x, y, z, then its quaternion)]
    has_forces: bool = True  # a planned lap and a log have none
    # The rows of the two ticks before, the later first, if there are any; and the tick rate.
    earlier: Callable[[], tuple[list[Row], float]] = lambda: ([], RATE)

    @cached_property
    def centre(self) -> Floats:
        """Not to be changed."""
        return centre_of(self.row)


def centre_of(row: Row) -> Floats:
    return np.array([row["x"], row["y"], row["z"]])


def body_axes(row: Row) -> Floats:
    return placement((0, 0, 0), row["roll"], row["pitch"], row["yaw"])[:3, :3]


def world_velocity(row: Row) -> Floats:
    return body_axes(row) @ (row["vx"], row["vy"], row["vz"])


def _named(channels: Mapping[str, Channel], row: Floats) -> dict[str, float]:
    numbers = row.tolist()
    return {name: numbers[channel.column] for name, channel in channels.items()}


class ResumePoint(NamedTuple):
    """An instant of a run, to drive on from."""

    simulator: Simulator
    frame: Frame


class Drive:
    """It starts paused."""

    def __init__(
        self,
        vehicle: Vehicle,
        map: Map,
        start: Mapping[str, float] | ResumePoint,
        recorder: Recorder | None = None,
    ) -> None:
        """A `recorder` carries on a recording of the same kind of vehicle on the same map."""
        self.vehicle, self.map = vehicle, map
        resumed = start if isinstance(start, ResumePoint) else None
        self._simulator = (
            start.simulator
            if isinstance(start, ResumePoint)
            else start_simulator(vehicle, map, start)
        )
        self._channels = vehicle.kind.channels
        rows = HISTORY * RATE + _MARGIN
        buffers = self._simulator.new_buffers(RATE, rows, _LEDGERS, idle_inputs(rows))
        self.buffers = self._simulator.with_props(buffers, _MARGIN)
        self.buffers.head["live"] = True
        if resumed is not None:
            self._resume(resumed.frame)
        self._first_tick = self.tick
        self.recorder = recorder or Recorder(vehicle, map, RATE)
        self.recorder.follow(self._simulator, vehicle, self.buffers, afresh=resumed is None)
        self._idle, self._writing = idle_inputs(1), threading.Lock()
        self._inputs: Mapping[str, float] = {}
        self._nudge: Mapping[str, float] = {}
        self._asked: Floats = as_numbers(self._idle)[0]  # by the driver and a nudge together
        self._overrules: Overrules = []
        self.control: LiveControl | None = None
        self._edited: tuple[int, TickBuffers] | None = None
        self._unedited = -1, self._simulator, vehicle  # before the first edit at that tick
        self.thread = SimThread(self._simulator, self.buffers)
        self._record()
        self.thread.start()

    def _resume(self, frame: Frame) -> None:
        buffers = self.buffers
        buffers.head["tick"] = frame.tick
        for name, channel in self._channels.items():
            buffers.numbers[frame.tick % len(buffers.numbers), channel.column] = frame.row[name]
        as_numbers(buffers.ledgers[frame.tick % len(buffers.ledgers)])[:] = frame.ledger.reshape(
            -1, 9
        )

    @property
    def tick(self) -> int:
        return int(self.buffers.head["tick"][0])

    @property
    def failure(self) -> str:
        return divergence_message(self.buffers) if self.buffers.head["diverged"][0] else ""

    def set_speed(self, speed: float) -> None:
        """1 is real time and 0 pauses."""
        self.thread.set_period(speed and 1 / (RATE * speed))

    def set_inputs(self, inputs: Mapping[str, float]) -> None:
        self._inputs = inputs
        self._write_controls()

    def nudge(self, inputs: Mapping[str, float], ticks: int) -> None:
        """Add to the driver's inputs for exactly so many ticks, in place of any other nudge."""
        with self.thread.halted():
            self._set_nudge(inputs)
            self.thread.tick_callback = self.tick + ticks, lambda: self._set_nudge({})

    def _set_nudge(self, inputs: Mapping[str, float]) -> None:
        self._nudge = inputs
        self._write_controls()

    def _write_controls(self) -> None:
        with self._writing:  # the simulation's thread ends a nudge
            controls = self._idle.copy()
            for name, value in self._inputs.items():
                controls[name] = value
            for name, value in self._nudge.items():
                limits = INPUTS[name]
                assert isinstance(limits, Number)
                total = np.nan_to_num(controls[name]) + value
                controls[name] = np.clip(total, limits.low, limits.high)
            self._asked = as_numbers(controls)[0]
            self._overrule()

    def _overrule(self) -> None:
        controls = self._asked.copy()
        for column, value in self._overrules:
            controls[column] = value
        as_numbers(self.buffers.controls)[0] = controls

    def set_controller(self, controller: UserController | None) -> None:
        """It starts afresh at the next tick, in place of any other."""
        with self.thread.halted():
            if self.control:
                self.control.close()
            self.control = LiveControl(controller, self.vehicle, self.tick) if controller else None
            self._overrules = []
            self._write_controls()
            self.thread.set_control(self._call_controller if controller else None)

    def _call_controller(self) -> int:
        control = self.control
        assert control is not None
        if not control.failure:
            control.call(self._simulator, self.buffers.numbers, self._asked)
        with self._writing:
            self._overrules = control.loop.overrules if control.loop else []
            self._overrule()
        return control.next_tick

    def step_once(self) -> None:
        with self.thread.halted():
            self.thread.advance(self.tick + 1)

    def edit(self, vehicle: Vehicle) -> None:
        """Edits with no tick between them count as one, so an undo leaves no trace."""
        with self.thread.halted():
            if not self.failure:
                simulator, tick = self._simulator, self._record()
                if self._unedited[0] != tick:
                    self._unedited = tick, simulator.snapshot(), self.vehicle
                _, before, unedited = self._unedited
                simulator.model, simulator.state = before.model, copy_of(before.state)
                if vehicle != unedited:
                    simulator.edit(vehicle.model)
                self.recorder.edit(vehicle, simulator)
                self._edited = tick, simulator.evaluate(self.buffers.controls)
            self.vehicle = vehicle
            if self.control:
                self.control.set_vehicle(vehicle)

    def _record(self) -> int:
        """The thread waits rather than write over ticks that are not recorded yet."""
        tick = self.recorder.catch_up()
        self.thread.allow(tick + HISTORY * RATE)
        return tick

    def recording(self) -> Run:
        """Up to the newest tick."""
        self._record()
        return self.recorder.run()

    def close(self) -> None:
        self.thread.finish()
        self.recorder.close()
        if self.control:
            self.control.close()

    def _row(self, buffers: TickBuffers, tick: int) -> dict[str, float]:
        return _named(self._channels, buffers.numbers[tick % len(buffers.numbers)])

    def frame(self) -> Frame:
        tick, buffers = self._record(), self.buffers
        if self._edited and self._edited[0] == tick:  # no tick has run since the edit
            buffers = self._edited[1]
        row = self._row(buffers, tick) | {"time": tick / RATE}
        ledger = as_numbers(buffers.ledgers[tick % len(buffers.ledgers)]).reshape(-1, 3, 3).copy()
        acceleration = None
        if buffers is self.buffers and tick > self._first_tick:
            acceleration = (
                world_velocity(row) - world_velocity(self._row(buffers, tick - 1))
            ) * RATE
        props = as_numbers(self.buffers.props[tick % len(self.buffers.props)]).copy()
        ticks = (
            (tick - 1, tick - 2) if buffers is self.buffers and tick > self._first_tick + 1 else ()
        )
        before = buffers.numbers[[each % len(buffers.numbers) for each in ticks]]
        channels = self._channels  # a dock's last frame must not keep the whole drive in memory

        def earlier() -> tuple[list[Row], float]:
            return [_named(channels, numbers) for numbers in before], RATE

        return Frame(tick, self.vehicle, row, ledger, acceleration, props, True, earlier)
