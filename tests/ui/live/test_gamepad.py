import subprocess
import sys

import pytest
from PySide6.QtCore import Qt

from sim.vehicles.kinds import KINDS
from ui.app.window import all_commands
from ui.live.gamepad import CONTROLS
from ui.startup.features import FEATURES

STICK, LEFT_TRIGGER, RIGHT_TRIGGER = 0, 4, 5
A, Y, START = 0, 3, 6


class Pad:
    """SDL's virtual joystick."""

    def __init__(self, user):
        user.until(lambda: user.context.controller.gamepad.sdl)
        self.user, self.sdl = user, user.context.controller.gamepad.sdl
        sort = self.sdl.SDL_JOYSTICK_TYPE_GAMECONTROLLER
        self.index = self.sdl.SDL_JoystickAttachVirtual(sort, 6, 15, 0)
        self.stick = self.sdl.SDL_JoystickOpen(self.index)
        self.move(LEFT_TRIGGER, 0)
        self.move(RIGHT_TRIGGER, 0)
        user.until(lambda: "Gamepad" in user.context.viewport.notice)

    def move(self, axis, share):
        travel = share if axis == STICK else 2 * share - 1
        self.sdl.SDL_JoystickSetVirtualAxis(self.stick, axis, round(32767 * travel))

    def button(self, number, down):
        self.sdl.SDL_JoystickSetVirtualButton(self.stick, number, down)
        self.user.let_paint(3)

    def unplug(self):
        self.sdl.SDL_JoystickClose(self.stick)
        self.sdl.SDL_JoystickDetachVirtual(self.index)


def reaches(user, channel, value):
    user.until(lambda: user[channel] == pytest.approx(value, abs=0.002))


@pytest.mark.slow
def test_a_pad_plugged_in_drives_the_car_by_degrees_until_it_is_pulled_out(user):
    pad = Pad(user)
    pad.move(STICK, 0.1)
    pad.move(RIGHT_TRIGGER, 0.03)
    user.let_paint()
    assert user["steer"] == user["throttle"] == 0
    user.tap(Qt.Key.Key_O)
    pad.move(RIGHT_TRIGGER, 0.515)
    pad.move(STICK, -0.55)
    reaches(user, "throttle", 0.5)
    reaches(user, "steer", 0.5)
    assert not user.context.controller.autopilot
    user.hold(Qt.Key.Key_W)
    reaches(user, "throttle", 1)
    user.release(Qt.Key.Key_W)
    pad.button(A, True)
    reaches(user, "handbrake", 1)
    pad.unplug()
    user.until(lambda: user.context.viewport.notice == "Gamepad unplugged")
    for channel in ("throttle", "steer", "handbrake"):
        reaches(user, channel, 0)


@pytest.mark.slow
def test_a_fresh_pull_at_rest_reverses_and_buttons_work_commands(user):
    pad = Pad(user)
    pad.move(LEFT_TRIGGER, 1)
    user.until(lambda: user["vx"] < -0.3)
    pad.button(Y, True)
    pad.button(START, True)
    assert user.context.controller.paused and user.context.settings.camera == "chase"


@pytest.mark.parametrize(
    ("vehicle", "map", "channel", "value"),
    [("dirt-bike", "whoops", "lean", 0.5), ("retro-car", "arena", "steer", -0.5)],
)
@pytest.mark.slow
def test_the_other_kinds_take_the_pad_too(start, vehicle, map, channel, value):
    user = start(vehicle, map)
    pad = Pad(user)
    pad.move(STICK, 0.55)
    pad.move(RIGHT_TRIGGER, 0.515)
    reaches(user, channel, value)
    reaches(user, "throttle", 0.5)
    user.until(lambda: user["speed"] > 0.3)


@pytest.mark.slow
def test_without_the_library_the_keys_still_drive(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "sdl2", None)
    user = start()
    user.hold(Qt.Key.Key_W)
    user.until(lambda: user["speed"] > 0.5)
    assert user.context.controller.gamepad.sdl is None


@pytest.mark.slow
def test_sdl_is_not_imported_with_the_window():
    code = "import sys, ui.app.window; sys.exit('sdl2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_each_declared_control_exists_and_does_one_thing(kind):
    declared = (*kind.presentation.bindings, *all_commands(FEATURES).values())
    used = [each.gamepad for each in declared if each.gamepad]
    assert set(used) <= set(CONTROLS) and len(set(used)) == len(used)
