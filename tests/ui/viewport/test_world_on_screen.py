"""Maps, props, walls and the lap timer, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

import workbench as wb
from sim.drawing.mesh import placement
from ui.viewport.hud.lap_timer import lap_time
from ui.viewport.world.obstacles import pose_matrix


@pytest.mark.slow
def test_b_cycles_the_cars_maps(start):
    user, seen = start(map="flat"), []
    for _ in range(8):
        user.tap(Qt.Key.Key_B)
        user.let_paint(2)
        seen.append(user.drive.map.name)
    assert seen == [
        "playground",
        "suspension",
        "jumps",
        "skidpad",
        "circuit",
        "autocross",
        "bowl",
        "playground",
    ]


@pytest.mark.slow
def test_a_crate_is_drawn_where_it_was_pushed_and_r_puts_it_back(start):
    user = start(map=wb.load_map("flat").with_values({"crates": [{"x": 3.2}]}))
    viewport = user.context.viewport
    viewport.overlay = False

    def drawn_at():
        pixels, prepared = user.pixels(viewport), viewport.prepared
        place = prepared.frame.props[0, :3]
        x, y = prepared.views[0].camera.project(place).astype(int)
        red, green, blue = pixels[y - 8 : y + 8, x - 8 : x + 8].mean(axis=(0, 1))
        assert red > green > blue and red > blue + 40
        return place

    home = drawn_at()
    user.hold(Qt.Key.Key_W)
    user.step_until(lambda: user["x"] > 3)
    user.release(Qt.Key.Key_W)
    assert drawn_at()[0] > home[0] + 1 and user["knocked"] == 1
    user.tap(Qt.Key.Key_R)
    assert np.array_equal(drawn_at(), home)


def test_a_prop_is_turned_as_its_quaternion_says():
    pose = np.array([1, 2, 3, np.cos(0.35), 0, 0, np.sin(0.35)])
    assert pose_matrix(pose) == pytest.approx(placement((1, 2, 3), 0, 0, 0.7), abs=1e-6)


def test_the_lap_time_rounds_up_into_the_next_minute():
    assert [lap_time(time) for time in (0, 59.996, 78.773)] == ["–", "1:00.00", "1:18.77"]
