"""What the window paints, and what it remembers."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from sim.vehicles.kind import View
from ui.app.settings import Settings, settings_path
from ui.features.forces.feature import Forces
from ui.features.plots.feature import Plots
from ui.features.plots.plot import decimated
from ui.widgets.theme import DARK, LIGHT

Key = Qt.Key


def around(user, pixels, view, point, reach):
    x, y = user.context.viewport.prepared.layout.cameras[view].project(point).round().astype(int)
    return pixels[y - reach : y + reach + 1, x - reach : x + reach + 1]


@pytest.mark.slow
def test_the_car_is_drawn_where_it_is_in_all_three_views(user):
    user.tap(Key.Key_F)
    pixels = user.pixels(user.context.viewport)
    for view, on_the_paint, beside_it in (
        (View.TOP, (1.4, 0, 0.8), (2.5, 0, 0.8)),
        (View.SIDE, (0, -0.9, 0.6), (1.6, 0, 1.2)),
        (View.REAR, (-2.1, 0, 0.72), (-2.1, 1.15, 0.6)),
    ):
        assert around(user, pixels, view, on_the_paint, 1).mean() > 130
        assert around(user, pixels, view, beside_it, 1).mean() < 70


@pytest.mark.slow
def test_f_toggles_red_green_and_blue_arrows(user):
    user.hold(Key.Key_W)
    user.step_until(lambda: user["ax"] > 4)

    def counts():
        pixels = user.pixels(user.context.viewport)
        near = around(user, pixels, View.TOP, user.drive.frame().centre, 70)
        return [
            user.count(near, colour, 40)
            for colour in (DARK.patch_force, DARK.suspension, DARK.moment_arm)
        ]

    patch, suspension, arms = counts()
    assert min(patch, suspension) > 40
    assert arms > 30  # they span the track, of 53 pixels, less the centre's mark and the arrows
    user.tap(Key.Key_F)
    assert max(counts()) < 10


@pytest.mark.slow
def test_a_sliding_tyre_leaves_a_mark_and_reset_clears_it(user):
    def dark_pixels():
        pixels = user.pixels(user.context.viewport)
        return (around(user, pixels, View.TOP, (0.5, 0.8, 0), 3).sum(axis=-1) < 118).sum()

    user.context.viewport.camera_layout.zoom = -3
    user.tap(Key.Key_T)
    user.hold(Key.Key_W)
    user.step_until(lambda: user["x"] > 5)
    assert dark_pixels() >= 7
    user.tap(Key.Key_R)
    assert len(user.context.viewport._environment.ground.marks.shown) == 0


@pytest.mark.slow
def test_selecting_a_ledger_line_highlights_its_arrow(user, qtbot):
    assert user.count(user.pixels(user.context.viewport), DARK.highlight) == 0
    ledger = user.feature(Forces).panel.ledger
    assert [name.strip() for name, _ in ledger.lines[:5]] == [
        *("▸ Whole vehicle", "Weight", "▸ Front left wheel", "Load", "Spring")
    ]
    qtbot.mouseClick(ledger, Qt.LeftButton, pos=QPoint(30, 3 * 19 + 5))
    assert float(ledger.lines[3][1][2]) == pytest.approx(1400 * 9.81 / 4, abs=1)
    qtbot.mouseClick(ledger, Qt.LeftButton, pos=QPoint(30, 5))
    assert ledger.lines[2][0] == "Air drag" and ledger.lines[ledger.selected][0] == "Load"
    pixels = user.pixels(user.context.viewport)
    assert user.count(around(user, pixels, View.SIDE, (1.31, 0.8, 0.25), 4), DARK.highlight) > 20


@pytest.mark.slow
def test_the_forces_dock_shows_circles_and_newtons_law(user):
    user.hold(Key.Key_W)
    user.until(lambda: user["ax"] > 4)
    user.tap(Key.Key_P)
    pixels = user.pixels(user.feature(Forces).panel.circles)
    assert all(user.count(pixels, DARK.wheel(index)) > 50 for index in range(4))
    _, (_, forces), (_, measured) = user.feature(Forces).panel.balance.lines
    assert float(forces[1]) == pytest.approx(float(measured[1]), abs=1)
    assert float(forces[1]) == pytest.approx(1400 * user["ax"], abs=1)


@pytest.mark.slow
def test_the_plots_draw_each_wheel_in_its_colour_and_take_any_channel(user, qtbot):
    panel = user.feature(Plots).panel
    user.hold(Key.Key_W)
    user.hold(Key.Key_A)
    user.let_run(2)
    travel = user.pixels(panel.plots[2].graph)
    assert all(user.count(travel, DARK.wheel(index)) > 15 for index in range(4))
    qtbot.mouseClick(panel.add_button, Qt.LeftButton)
    qtbot.keyClicks(panel.picker.search, "yaw rate")
    qtbot.keyClick(panel.picker.search, Key.Key_Return)
    assert panel.plots[-1].names == ["yaw_rate"]
    assert user.count(user.pixels(panel.plots[-1].graph), DARK.curves[0]) > 30
    panel.span.setCurrentIndex(0)
    assert {tuple(plot.view.viewRange()[0]) for plot in panel.plots} == {(-2, 0)}


def test_thinning_a_trace_keeps_every_spike():
    values = np.zeros((1, 2400))
    values[0, [700, 1501]] = 5, -3
    times, kept = decimated(np.arange(2400.0), values, 9999, 12)
    assert (kept.max(), kept.min()) == (5, -3) and len(times) == kept.shape[1] < 420
    assert times[kept.argmax()] == pytest.approx(700, abs=12)


@pytest.mark.slow
def test_docks_theme_and_the_hint_are_remembered_and_the_layout_resets(start):
    user = start()
    assert user.context.viewport.hint
    user.tap(Key.Key_W)
    user.tap(Key.Key_L, Qt.ControlModifier)
    docks = user.context.layout.docks.by_name
    user.window.addDockWidget(Qt.TopDockWidgetArea, docks["Plots"])
    docks["Forces"].setFloating(True)
    user.leave()

    user = start()
    window, docks = user.window, user.context.layout.docks.by_name
    assert window.dockWidgetArea(docks["Plots"]) == Qt.TopDockWidgetArea
    assert docks["Forces"].isFloating() and not window.context.viewport.hint
    assert user.pixels(window).mean() > 180
    window.context.actions["reset_layout"].trigger()
    assert window.dockWidgetArea(docks["Plots"]) == Qt.BottomDockWidgetArea
    assert not docks["Forces"].isFloating()


@pytest.mark.slow
def test_it_fits_1280_by_720(user):
    user.window.resize(1280, 720)
    user.let_paint()
    assert user.window.size().toTuple() == (1280, 720)
    main = user.context.viewport.prepared.views[0].camera.rect
    assert main.width() * main.height() >= 0.45 * 1280 * 720
    docks = user.context.layout.docks
    assert not any(docks.by_name[name].isHidden() for name in ("Parameters", "Forces", "Plots"))
    user.window.resize(1600, 900)
    user.until(lambda: docks.seen("Parameters") and docks.seen("Plots"))


@pytest.mark.slow
def test_the_key_hint_fits_the_vehicle_and_fades_and_pads_wait_for_a_touch(start):
    user = start("brick", "arena")
    viewport = user.context.viewport
    assert (
        viewport.hint[0] == ("Drag", "Pull it") and "Throttle" not in dict(viewport.hint).values()
    )
    user.tap(Key.Key_2)
    assert viewport.hint[0] == ("W", "Thrust")
    viewport.fade_hint()
    assert viewport.hint and not viewport.touch.pads
    QTest.touchEvent(viewport, QTest.createTouchDevice()).press(
        0, QPoint(9, 200), viewport
    ).commit()
    user.until(lambda: viewport.touch.pads and not viewport.hint)


@pytest.mark.slow
def test_the_docks_show_one_instant_while_driving(user):
    layout = user.context.layout
    diagram = layout.docks.contents("Free body").diagram
    user.window.addDockWidget(Qt.LeftDockWidgetArea, layout.docks.by_name["Free body"])
    layout.docks.show("Forces")
    user.hold(Key.Key_W)
    user.until(lambda: diagram.shown and user["speed"] > 1)
    panel = user.feature(Forces).panel
    for _ in range(8):
        user.let_paint(3)
        assert diagram.shown[0] is panel._frame is panel.circles._frame


def test_the_sample_of_settings_format_1_opens_whole(start, samples):
    settings_path().parent.mkdir(parents=True)
    shutil.copy(samples / "settings-1.json", settings_path())
    window = start().window
    assert (
        window.context.themes.current is LIGHT
        and window.context.viewport.camera_layout.zoom == 2
        and not window.context.viewport.overlay
    )
    assert [plot.names for plot in window.feature(Plots).panel.plots] == [
        ["speed"],
        ["fl.fz", "fr.fz"],
    ]
    assert (
        window.dockWidgetArea(window.context.layout.docks.by_name["Plots"]) == Qt.TopDockWidgetArea
    )


@pytest.mark.parametrize(
    "text", ["", "[1", '{"format": 1, "zoom": "far", "plots": {"car": [7]}, "recent": [1]}']
)
def test_damaged_settings_give_the_defaults(text):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(text)
    settings = Settings.load()
    assert (settings.zoom, settings.recent, settings.plots.get("car", [])) == (0, [], [])


@pytest.mark.slow
def test_a_new_theme_reaches_the_force_table_of_a_paused_car(user):
    user.tap(Qt.Key.Key_P)
    user.let_paint()
    user.tap(Qt.Key.Key_L, Qt.KeyboardModifier.ControlModifier)
    assert (
        user.count(
            user.pixels(user.feature(Forces).panel.balance), user.context.themes.current.text
        )
        > 100
    )
