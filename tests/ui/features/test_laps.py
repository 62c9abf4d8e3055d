import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

import workbench as wb
from tests.laps import along_path, logged_laps, stadium
from ui.features.laps.feature import LIST, PLOTS, TRACK, Laps
from ui.features.laps.list_dock import REFERENCE_COLUMN
from ui.features.plots.feature import Plots
from ui.features.replay.feature import Replay
from ui.widgets.theme import DARK

LEFT = Qt.MouseButton.LeftButton


def analysing(user):
    user.context.actions["workspace_2"].trigger()
    user.until(lambda: len(user.feature(Laps).panels) == 3)
    return user.feature(Laps).model, *map(user.feature(Laps).panels.get, (LIST, PLOTS, TRACK))


def rows(table):
    items = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [[item.text(column) for column in range(table.columnCount())] for item in items]


def click_cell(user, table, row, column):
    place = table.visualRect(table.model().index(row, column)).center()
    user.bot.mouseClick(table.viewport(), LEFT, pos=place)
    user.let_paint()


def plotted(plots):
    return {curve.name: curve for lane in plots.view.stack.lanes for curve in lane.curves}


def plan(vehicle, radius, speed):
    return along_path(stadium(radius), speed, vehicle=wb.load_vehicle(vehicle), map=wb.load_map())


def show_log(user):
    user.context.runs.pin(logged_laps([20, 25, 22]), "outing.csv", announce=False)
    user.context.runs.swap()
    user.context.runs.unpin()
    user.let_paint()


@pytest.mark.slow
def test_two_planned_laps_are_compared_and_every_view_moves_the_playhead(user, tmp_path):
    model, _, plots, track = analysing(user)
    runs, inside, outside = user.context.runs, plan("coupe", 46, 20), plan("coupe", 54, 20)
    runs.pin(outside, "outside", announce=False)
    runs.show_run(inside, "inside")
    pixels = user.pixels(plots.view)
    assert plotted(plots)["Time gained"].values[-1] == pytest.approx(2 * np.pi * 8 / 20, abs=1e-3)
    assert min(user.count(pixels, each, 50) for each in (DARK.gain, DARK.accent)) > 300
    assert (
        plots.width() * plots.height()
        > 2.5 * user.context.viewport.width() * user.context.viewport.height()
    )
    assert [row[:3] for row in rows(track.corners)] == [
        [f"{n} left", "72 (+0)", "72 (+0)"] for n in (1, 2)
    ]

    user.bot.mouseClick(plots.view, LEFT, pos=QPoint(round(plots.view.scale.pixel(100.0)), 60))
    user.let_paint()
    assert user.context.refresh.frame.row["x"] == pytest.approx(100, abs=1)
    assert track.map.markers[-1][:2] == pytest.approx((100, -46), abs=1)
    user.bot.mouseClick(track.map, LEFT, pos=track.map.pixel_of(0, 46).toPoint())
    assert model.time == pytest.approx(inside["time"][-1] / 2, abs=0.1)

    at = QPointF(plots.view.scale.pixel(300.0), 60)
    turn = QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(
        plots.view, QWheelEvent(at, at, *turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    assert plots.view.scale.value(at.x()) == pytest.approx(300) and np.ptp(plots.view.span) < 400

    assert not user.context.actions["take_over"].isEnabled()
    for dock in ("Plots", "Forces", "Tyres", "Sound", "Energy", "Analysis", "Reference", "What if"):
        user.context.layout.docks.show(dock)
        user.let_paint(10)
    for command in ("pause", "cursors", "pin", "next_mark", "what_if"):
        user.context.actions[command].trigger()
        user.let_paint(5)
    user.feature(Laps).export(tmp_path / "lap.svg")
    assert "speed" in (tmp_path / "lap.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_logs_laps_are_listed_marked_and_chosen_between(user):
    model, laps, plots, _ = analysing(user)
    show_log(user)
    listed = rows(laps.table)
    assert [row[0] for row in listed] == ["Lap 1", "Lap 2", "Lap 3", "Ideal"]
    assert [row[1][:6] for row in listed] == ["0:45.7", "0:36.5", "0:41.5", "0:36.5"]
    assert [row[-1] for row in listed] == ["○", "●", "○", ""]
    assert [lap.number for lap in user.feature(Replay).timeline.scrubber.laps] == [1, 2, 3]
    click_cell(user, laps.table, 2, 0)
    click_cell(user, laps.table, 0, REFERENCE_COLUMN)
    assert (model.view.lap.name, model.view.other.name) == ("Lap 3", "Lap 1")
    speed = plotted(plots)["speed"]
    assert (np.median(speed.values), np.median(speed.reference)) == pytest.approx((79.2, 72))


@pytest.mark.slow
def test_a_maths_channel_is_typed_plotted_everywhere_and_kept_with_its_layout(start):
    user = start()
    _, _, plots, track = analysing(user)
    show_log(user)
    plots.edit_maths()
    dialog = plots.maths
    user.bot.keyClicks(dialog.name, "twice")
    user.bot.keyClicks(dialog.formula, "speed + twice")
    user.until(lambda: "its own result" in dialog.outcome.text())
    dialog.formula.setText("2 * speed in km/h")
    user.bot.keyClick(dialog.formula, Qt.Key.Key_Return)
    dialog.accept()
    assert np.median(plotted(plots)["twice"].values) == pytest.approx(144)
    assert track.colouring.findText("twice") > 0
    (timed := user.feature(Plots).panel).set_shown("twice")
    user.context.layout.docks.show("Plots")
    user.until(lambda: (drawn := timed.plots[-1].curves[0].yData) is not None and len(drawn))
    assert timed.plots[-1].curves[0].yData[0] == pytest.approx(144)
    user.context.layout.docks.show(PLOTS)
    plots.choice.save_as("Mine")
    user.context.channels.store({"twice": None})
    assert "twice" not in plotted(plots)
    user.leave()

    plots = analysing(user := start())[2]
    plots.layouts.choices.aboutToShow.emit()
    next(each for each in plots.layouts.choices.actions() if each.text() == "Mine").trigger()
    assert user.context.channels.formulas == {"twice": "2 * speed in km/h"}
    assert ["twice"] in plots.choice.plots


@pytest.mark.slow
def test_driving_is_plotted_as_it_goes_beside_a_channel_that_only_the_log_has(start):
    user = start("coupe", "circuit")
    _, _, plots, track = analysing(user)
    time = np.arange(0, 60.0)
    columns = {"time": time, "speed": 0 * time + 10, "<b>Oil": time}
    user.context.runs.pin(wb.Run(columns, {"time": "s", "speed": "m/s", "<b>Oil": "bar"}), "log")
    plots.set_shown("<b>Oil")
    (timed := user.feature(Plots).panel).set_shown("<b>Oil")
    assert "&lt;b&gt;Oil" in timed.plots[-1].title.text()
    user.context.controller.set_autopilot(True)
    user.until(lambda: plots.view.stack and plots.view.stack.distance[-1] > 5 and track.map.chart)
    oil = plotted(plots)["<b>Oil"]
    assert oil.values is None
    assert oil.reference == pytest.approx(plots.view.stack.distance / 10, abs=0.01)


@pytest.mark.slow
def test_a_layout_stored_without_the_lap_docks_still_opens_and_gains_them(start, monkeypatch):
    from ui.app.layout.docks import DockPlan
    from ui.features.workspaces.feature import PLANS
    from ui.startup.features import FEATURES

    with monkeypatch.context() as older:
        older.setitem(PLANS, "Analyse", DockPlan(("What if",), ("Analysis", "Energy"), ("Plots",)))
        first = start(features=[each for each in FEATURES if each is not Laps])
        first.context.actions["workspace_2"].trigger()
        first.context.layout.docks.by_name["Energy"].close()
        first.leave()
    user = start()
    user.context.actions["workspace_2"].trigger()
    user.let_paint(3)
    docks = user.context.layout.docks
    assert docks.by_name["Energy"].isHidden() and docks.seen("What if")
    for name in (LIST, PLOTS, TRACK):
        assert not docks.by_name[name].isHidden()
        docks.show(name)
        user.until(lambda name=name: docks.seen(name))
