"""The dirt bike and the motion lab, in the same window as the car."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from sim.vehicles.kind import View
from ui.features.driving.feature import Driving
from ui.features.parameters.feature import Parameters
from ui.features.plots.feature import Plots
from ui.widgets.theme import DARK, SECTION_COLOURS

Key = Qt.Key


def on_screen(user, point):
    return user.context.viewport.prepared.views[0].camera.point(point).toPoint()


def pad(user, action):
    user.context.viewport.show_pads = True
    user.let_paint(2)
    pads = user.context.viewport.touch.pads
    return (
        next(area for binding, area in pads.items() if binding.action == action).center().toPoint()
    )


@pytest.mark.slow
def test_the_bike_rides_sprays_dirt_crashes_and_restarts_from_its_checkpoint(start):
    user = start("dirt-bike", "whoops")
    user.context.files.open_map(user.context.controller.map.with_values({"checkpoints": [1.5]}))
    view = user.context.viewport
    user.hold(Key.Key_Up)
    user.step_until(lambda: user["checkpoint"] == 1)
    pixels, ground = user.pixels(view), on_screen(user, (user["x"], 0, 0))
    assert list(view.prepared.layout.cameras) == [View.SIDE]
    assert user.count(pixels[ground.y() + 25 : ground.y() + 40], DARK.earth, 12) > 5000
    assert user.count(pixels[: ground.y() - 3], SECTION_COLOURS["dirt"], 4) > 20
    assert user.count(pixels[: ground.y()], DARK.wheel(1), 60) > 20
    user.tap(Key.Key_P)
    user.tap(Key.Key_T)
    user.hold(Key.Key_Left)
    user.until(lambda: "Crashed: the rider hit the ground" in view.notice)
    user.context.controller.keyboard.release_all()
    user.tap(Key.Key_R)
    assert user["x"] == pytest.approx(1.5, abs=0.01) and not user["flag.crashed"]
    user.tap(Key.Key_R, Qt.ShiftModifier)
    assert user["x"] == pytest.approx(0, abs=0.01)


@pytest.mark.slow
def test_opening_another_kind_brings_its_map_keys_plots_and_parameters(user):
    window = user.window
    user.tap(Key.Key_G)
    assert user.drive.vehicle["drivetrain.layout"] == "awd"
    window.feature(Driving).choosers.vehicle.chosen.emit("retro-car")
    user.until(lambda: user.drive is not None, 120)
    user.activate()
    user.tap(Key.Key_G)
    user.tap(Key.Key_B)
    assert (user.drive.vehicle["world.gravity"], user.drive.vehicle["world.barriers"]) == (
        True,
        False,
    )
    assert window.context.controller.map.name == "arena" and window.feature(Plots).panel.plots[
        0
    ].names == ["speed"]
    assert window.feature(Parameters).panel.row("ship.thrust").editor.field.text() == "16"
    user.let_paint()
    assert "deliberately not physical" in window.context.viewport.prepared.readout.note


@pytest.mark.slow
def test_dragging_a_corner_of_the_brick_spins_it_and_number_keys_keep_the_motion(start, qtbot):
    user = start("brick", "arena")
    view = user.context.viewport
    qtbot.mousePress(view, Qt.LeftButton, pos=on_screen(user, (5, 5, 0)))
    user.let_run(0.1)
    qtbot.mouseRelease(view, Qt.LeftButton)
    user.let_paint(2)
    assert user["speed"] == 0  # that missed it
    corner = on_screen(user, (1.8, 0.8, 0))
    qtbot.mousePress(view, Qt.LeftButton, pos=corner)
    user.let_paint(2)
    qtbot.mouseMove(view, corner + QPoint(0, -20))
    user.step_until(lambda: user["yaw_rate"] > 0.2 and user["y"] > 0)
    qtbot.mouseRelease(view, Qt.LeftButton)
    user.let_paint()
    before = [user[name] for name in ("x", "y", "yaw", "speed", "yaw_rate")]
    for key, mode in ((Key.Key_1, "car"), (Key.Key_2, "ship"), (Key.Key_3, "brick")):
        user.tap(key)
        user.let_paint(2)
        assert user.drive.vehicle["chassis.mode"] == mode
        assert [user[name] for name in ("x", "y", "yaw", "speed", "yaw_rate")] == pytest.approx(
            before
        )


def test_on_screen_controls_work_by_mouse_and_by_two_fingers(user, qtbot):
    view = user.context.viewport
    qtbot.mousePress(view, Qt.LeftButton, pos=pad(user, "go"))
    user.until(lambda: user["throttle"] == 1)
    qtbot.mouseRelease(view, Qt.LeftButton)
    user.until(lambda: user["throttle"] == 0)
    screen, go, left = QTest.createTouchDevice(), pad(user, "go"), pad(user, "left")
    QTest.touchEvent(view, screen).press(0, go, view).press(1, left, view).commit()
    user.until(lambda: user["throttle"] == 1 and user["steer"] == 1)
    QTest.touchEvent(view, screen).release(0, go, view).release(1, left, view).commit()
    user.until(lambda: user["throttle"] == 0 and user["steer"] == 0)


@pytest.mark.slow
def test_z_holds_the_camera_still_and_x_zooms_out_with_speed(user):
    def camera():
        user.let_paint(2)
        return user.context.viewport.prepared.views[0].camera

    origin, scale = camera().point((0, 0, 0)), camera().scale
    user.tap(Key.Key_Z)
    user.tap(Key.Key_X)
    user.hold(Key.Key_W)
    user.step_until(lambda: user["x"] > 1)
    assert camera().point((0, 0, 0)) == origin
    user.tap(Key.Key_P)
    user.until(lambda: user["x"] > 14)
    assert camera().point((0, 0, 0)).x() < origin.x() - 50 and camera().scale == scale
    user.tap(Key.Key_X)
    user.until(lambda: camera().scale < 0.8 * scale)
