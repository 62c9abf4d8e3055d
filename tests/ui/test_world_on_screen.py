"""Maps, props, walls and the lap clock, in the window."""

import numpy as np
from PySide6.QtCore import Qt

import workbench as wb
from ui.viewport.laps import clock


def test_b_cycles_the_cars_maps(start):
    user, seen = start(map="flat"), []
    for _ in range(7):
        user.tap(Qt.Key.Key_B)
        user.let_paint(2)
        seen.append(user.drive.map.name)
    assert seen == ["playground", "suspension", "jumps", "skidpad", "circuit", "bowl", "playground"]


def test_a_crate_is_drawn_where_it_was_pushed_and_r_puts_it_back(start):
    user = start(map=wb.load_map("flat").with_values({"crates": [{"x": 3.2}]}))
    viewport = user.window.viewport
    viewport.overlay = False

    def drawn_at():
        pixels, staged = user.pixels(viewport), viewport.staged
        place = staged.frame.props[0, :3]
        x, y = staged.shots[0].camera.project(place).astype(int)
        red, green, blue = pixels[y - 8 : y + 8, x - 8 : x + 8].mean(axis=(0, 1))
        assert red > green > blue and red > blue + 40
        return place

    home = drawn_at()
    user.hold(Qt.Key.Key_W)
    user.until(lambda: user["x"] > 3)
    user.release(Qt.Key.Key_W)
    user.tap(Qt.Key.Key_P)
    assert drawn_at()[0] > home[0] + 1 and user["knocked"] == 1
    user.tap(Qt.Key.Key_R)
    assert np.array_equal(drawn_at(), home)


def test_the_clock_rounds_up_into_the_next_minute():
    assert [clock(time) for time in (0, 59.996, 78.773)] == ["–", "1:00.00", "1:18.77"]
