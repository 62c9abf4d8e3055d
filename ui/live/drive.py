"""One live run, from a reset to the next: its thread, its recent history and its newest frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from presets.library import Map, Vehicle
from sim.drawing.mesh import placement
from sim.kind import Row
from sim.records import Floats, as_numbers
from sim.tape import Tape, idle_inputs
from ui.live.thread import SimThread
from workbench.simulation import RATE, divergence_message, start_machine

HISTORY = 60  # s of channels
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

    @property
    def centre(self) -> Floats:
        return np.array([self.row["x"], self.row["y"], self.row["z"]])


def body_axes(row: Row) -> Floats:
    return placement((0, 0, 0), row["roll"], row["pitch"], row["yaw"])[:3, :3]


def world_velocity(row: Row) -> Floats:
    return body_axes(row) @ (row["vx"], row["vy"], row["vz"])


class Drive:
    """It starts paused."""

    def __init__(
        self,
        vehicle: Vehicle,
        map: Map,
        start: Mapping[str, float],
        feed: Floats,
        fed: Sequence[str],
    ) -> None:
        """The thread copies the channels named in `fed` to `feed` after every tick."""
        self.vehicle, self.map = vehicle, map
        self._machine = start_machine(vehicle, map, start)
        self._channels = vehicle.kind.channels
        rows = HISTORY * RATE + _MARGIN
        taps = np.array([self._channels[name].column for name in fed], np.int64)
        tape = self._machine.new_tape(RATE, rows, _LEDGERS, idle_inputs(rows))
        props = np.tile(map.ground.props["pose"], (_MARGIN, 1))
        self.tape = tape._replace(taps=taps, feed=feed, props=props)
        self.tape.head["live"] = True
        self._idle = idle_inputs(1)
        self._edited: tuple[int, Tape] | None = None
        self.thread = SimThread(self._machine, self.tape)
        self.thread.start()

    @property
    def tick(self) -> int:
        return int(self.tape.head["tick"][0])

    @property
    def failure(self) -> str:
        return divergence_message(self.tape) if self.tape.head["diverged"][0] else ""

    def set_speed(self, speed: float) -> None:
        """1 is real time and 0 pauses."""
        self.thread.set_period(speed and 1 / (RATE * speed))

    def set_inputs(self, inputs: Mapping[str, float]) -> None:
        controls = self._idle.copy()
        for name, value in inputs.items():
            controls[name] = value
        as_numbers(self.tape.controls)[:] = as_numbers(controls)

    def step_once(self) -> None:
        with self.thread.halted():
            self._machine.advance(self.tape, self.tick + 1)

    def edit(self, vehicle: Vehicle) -> None:
        with self.thread.halted():
            self.vehicle = vehicle
            if not self.failure:
                self._machine.edit(vehicle.model)
                self._edited = self.tick, self._machine.look(self.tape.controls)

    def close(self) -> None:
        self.thread.finish()

    def _row(self, tape: Tape, tick: int) -> dict[str, float]:
        numbers = tape.numbers[tick % len(tape.numbers)].tolist()
        return {name: numbers[channel.column] for name, channel in self._channels.items()}

    def frame(self) -> Frame:
        tick, tape = self.tick, self.tape
        if self._edited and self._edited[0] == tick:  # no tick has run since the edit
            tape = self._edited[1]
        row = self._row(tape, tick) | {"time": tick / RATE}
        ledger = as_numbers(tape.ledgers[tick % len(tape.ledgers)]).reshape(-1, 3, 3).copy()
        acceleration = None
        if tape is self.tape and tick > 0:
            acceleration = (world_velocity(row) - world_velocity(self._row(tape, tick - 1))) * RATE
        props = as_numbers(self.tape.props[tick % len(self.tape.props)]).copy()
        return Frame(tick, self.vehicle, row, ledger, acceleration, props)

    def history(self, names: Sequence[str], last_tick: int, count: int) -> Floats:
        """[channel, tick] for up to `count` ticks that end with `last_tick`."""
        ticks = np.arange(max(last_tick + 1 - min(count, HISTORY * RATE), 0), last_tick + 1)
        columns = np.array([self._channels[name].column for name in names], np.int64)
        return self.tape.numbers[ticks % len(self.tape.numbers), columns[:, None]]
