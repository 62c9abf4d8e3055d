"""Keeps a drive going for the present vehicle and map: compiling, pausing and resetting."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from presets.library import Map, Vehicle, check_suits, load_map
from sim.kind import Hands
from sim.records import Floats
from ui.live.background import in_background
from ui.live.drive import Drive, Frame
from ui.live.gamepad import Gamepad
from ui.live.keyboard import Keyboard
from workbench.simulation import start_machine


class Controller(QObject):
    restarted = Signal()
    switched = Signal()  # paused, speed or autopilot
    failed = Signal(str)
    could_not_start = Signal(str)

    def __init__(
        self, vehicle: Vehicle, map: Map, keyboard: Keyboard, prepare: Callable[[Map], None]
    ) -> None:
        """`prepare` compiles whatever else the first frame needs."""
        super().__init__(keyboard.parent())
        self.vehicle, self.map = vehicle, map
        # Where a new drive copies which channels after every tick.
        self.taps: Callable[[Vehicle], tuple[Floats, Sequence[str]]] = lambda _: (np.zeros(0), ())
        self.drive: Drive | None = None
        self.gamepad = Gamepad(self)
        self.paused, self.speed, self.autopilot = False, 1.0, False
        self.pointer: tuple[float, float] | None = None
        self._start_from: Mapping[str, float] = {}
        self._keyboard, self._prepare = keyboard, prepare
        self._last_maps: dict[str, Map | str] = {}  # by kind of vehicle
        self._compiled: set[str] = set()
        self._work: Future[None] | None = None
        self._pilot = vehicle.kind.presentation.pilot()
        self._past_ticks = self._past_late_ticks = 0
        self._closed = self._reported = False
        keyboard.changed.connect(self._keys_changed)

    @property
    def compiling(self) -> bool:
        return self._work is not None and not self._work.done()

    def tick_counts(self) -> tuple[int, int]:
        """All ticks and late ticks, across resets."""
        if self.drive is None:
            return self._past_ticks, self._past_late_ticks
        pace = self.drive.thread.pace
        return self._past_ticks + int(pace.ticks), self._past_late_ticks + int(pace.late_ticks)

    def poll(self) -> Frame | None:
        """Call once a frame. None until there is something to show."""
        if self.drive is None and not self.compiling and not self._closed:
            self._start()
        if self.drive is None:
            return None
        if self.drive.failure and not self._reported:
            self._reported = True
            self.set_paused(True)
            self.failed.emit(f"Paused, because {self.drive.failure}. Press R to reset.")
        frame = self.drive.frame()
        self._steer(frame)
        return frame

    def _start(self) -> None:
        if self._work is not None and (error := self._work.exception()):
            self._closed = True
            traceback.print_exception(error)
            self.could_not_start.emit(f"the simulation could not start: {str(error)[:200]}")
        elif self.vehicle.kind_name in self._compiled:
            self.drive = Drive(self.vehicle, self.map, self._start_from, *self.taps(self.vehicle))
            self._pilot, self._reported = self.vehicle.kind.presentation.pilot(), False
            self.restarted.emit()
            self._apply()
        else:
            self._work = in_background(partial(self._compile, self.vehicle, self.map))

    def _compile(self, vehicle: Vehicle, map: Map) -> None:
        first = not self._compiled
        start_machine(vehicle, map)
        if first:
            self._prepare(map)
        self._compiled.add(vehicle.kind_name)

    def _steer(self, frame: Frame) -> None:
        keys, pressed = self._keyboard.held, self._keyboard.take_pressed()
        amounts, pushed = self.gamepad.take_actions(self.vehicle.kind.presentation.bindings)
        if pushed and self.autopilot:
            self.set_autopilot(False)
        analogue = {action: amount for action, amount in amounts.items() if action not in keys}
        hands = Hands(keys | amounts.keys(), pressed | pushed, self.pointer, analogue)
        inputs = self._pilot.inputs(hands, frame.row, self.vehicle.values)
        if self.drive is not None:
            self.drive.set_inputs({"autopilot": 1.0} if self.autopilot else inputs)

    def _keys_changed(self) -> None:
        if self.autopilot and self._keyboard.held:
            self.set_autopilot(False)
        if self.drive is not None:
            self._steer(self.drive.frame())

    def _apply(self) -> None:
        if self.drive is not None:
            self._steer(self.drive.frame())
            self.drive.set_speed(0.0 if self.paused else self.speed)
        self.switched.emit()

    def set_paused(self, paused: bool) -> None:
        self.paused = paused or bool(self.drive and self.drive.failure)
        self._apply()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._apply()

    def set_autopilot(self, on: bool) -> None:
        self.autopilot, self._pilot = on, self.vehicle.kind.presentation.pilot()
        self._apply()

    def step_once(self) -> None:
        self.set_paused(True)
        if self.drive is not None:
            self.drive.step_once()

    def set_vehicle(self, vehicle: Vehicle) -> None:
        """One of the same kind takes over in motion."""
        self._last_maps[self.vehicle.kind_name] = self.map
        same_kind, self.vehicle = vehicle.kind is self.vehicle.kind, vehicle
        if not same_kind:
            keep = self.map.suits(vehicle) and not self.map.shipped
            home = self._last_maps.get(vehicle.kind_name, vehicle.kind.presentation.home_map)
            self.set_map(self.map if keep else load_map(home))
        elif self.drive is not None:
            self.drive.edit(vehicle)

    def set_map(self, map: Map) -> None:
        """Raises `InputError` if it does not suit the vehicle."""
        check_suits(map, self.vehicle)
        self.map = map
        self.reset(from_spawn=True)

    def reset(self, from_spawn: bool = False) -> None:
        self._start_from = {}
        if self.drive is not None:
            if not from_spawn:
                self._start_from = self.vehicle.kind.presentation.resume(self.drive.frame().row)
            self.paused &= not self.drive.failure
            self._end_drive()
        self.poll()

    def _end_drive(self) -> None:
        if self.drive is not None:
            self.drive.close()
            self._past_ticks, self._past_late_ticks = self.tick_counts()
            self.drive = None

    def close(self) -> None:
        self._closed = True
        self._end_drive()
        self.gamepad.close()
