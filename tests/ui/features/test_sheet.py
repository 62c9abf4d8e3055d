import math

import pytest
from PySide6.QtCore import QPoint, Qt

import workbench as wb
from ui.features.sheet.dock import AERO, ENVELOPE, GEARS, YAW_MOMENT
from ui.features.sheet.envelope_page import path_accelerations

COMPILING = 240  # s


def line_of(dock, name):
    return next((line for line in dock.figures.table.lines if line.name == name), None)


@pytest.mark.slow
def test_the_figures_follow_an_edit_beside_the_saved_ones_and_show_their_formula(start, qtbot):
    user = start()
    dock = user.context.layout.docks.show("Sheet")
    user.until(lambda: dock.shown, COMPILING)
    assert line_of(dock, "front_ride_frequency").numbers == ("1.830",)

    user.context.setups.edit({"suspension.front.spring_rate": "60 N/mm"})
    user.until(lambda: line_of(dock, "front_wheel_rate").numbers == ("60.00", "49.00"))
    assert dock.figures.table.lines[0].numbers == ("Now", "Saved")
    table = dock.figures.table
    at = QPoint(20, table.place_of("front_ride_rate"))
    qtbot.mouseClick(table, Qt.MouseButton.LeftButton, pos=at)
    assert "60000 · 250000 / (60000 + 250000)" in dock.figures.formula.toPlainText()
    qtbot.keyClick(table, Qt.Key.Key_Down)
    assert "Ride rate, rear" in dock.figures.formula.toPlainText()

    user.context.setups.swap()
    user.until(lambda: dock.figures.table.lines[0].numbers == ("B", "A"))
    assert line_of(dock, "front_wheel_rate").numbers == ("49.00", "60.00")
    dock.compared.setCurrentIndex(dock.compared.findData("street-bike"))
    user.until(lambda: line_of(dock, "trail"))
    assert line_of(dock, "trail").numbers == ("", "105.0")


@pytest.mark.slow
def test_the_dot_moves_in_the_envelope_and_every_page_and_the_report_are_made(start, tmp_path):
    user = start()
    dock = user.context.layout.docks.show("Sheet")
    dock.tabs.setCurrentIndex(ENVELOPE)
    user.until(lambda: dock.shown, COMPILING)
    user.hold(Qt.Key.Key_W)
    user.step_until(lambda: user["speed"] > 6)
    user.until(lambda: "now, at 22 km/h" in dock.envelope.readout.text())
    lateral, forward = dock.envelope.rings.trail[-1]
    assert abs(lateral) < 0.1 and forward == pytest.approx(wb.envelope().traction(6), rel=0.15)
    user.release(Qt.Key.Key_W)

    dock.conditions.editors["surface"].propose(lambda: "snow", None)
    user.until(lambda: dock.envelope.envelopes[0].surface == "snow")
    dock.tabs.setCurrentIndex(YAW_MOMENT)
    user.until(lambda: "With no yaw moment" in dock.moments.readout.text())
    dock.tabs.setCurrentIndex(GEARS)
    user.until(lambda: dock.shown and dock.gears.views[0].chart)
    dock.save_report(tmp_path / "sheet.html")
    user.until((tmp_path / "sheet.html").exists)
    assert (tmp_path / "sheet.html").read_text(encoding="utf-8").count("<svg") == 5


def test_a_vehicle_with_no_sheet_says_so(start):
    user = start("brick", "arena")
    dock = user.context.layout.docks.show("Sheet")
    user.until(lambda: "only a vehicle with suspension" in dock.message.text())


def test_the_dot_of_a_leaning_bike_is_its_level_acceleration():
    run = wb.simulate(
        "street-bike", duration=6, start={"speed": 20}, inputs={"steer": 0.8, "hold_speed": 20}
    )
    row = {name: run[name][-1] for name in run.channels}
    turn_rate = (run["yaw"][-1] - run["yaw"][-25]) / (run["time"][-1] - run["time"][-25])
    assert abs(row["roll"]) > math.radians(20)
    assert path_accelerations(row)[0] == pytest.approx(row["speed"] * turn_rate, rel=0.02)


@pytest.mark.slow
def test_the_sweep_dock_sweeps_a_figure(start):
    user = start()
    panel = user.context.layout.docks.show("Sweep")
    panel.chooser.choose("sheet")
    panel.metric_box.setCurrentIndex(panel.metric_box.findData("total_mass"))
    panel.sweep()
    user.until(lambda: panel.result, COMPILING)
    assert panel.view.metric_name == "total_mass" and len(panel.result.rows) > 2
    assert all(row["total_mass"] == row["chassis.mass"] + 160 for row in panel.result.rows)


@pytest.mark.slow
def test_the_dot_on_the_aero_map_sinks_with_speed(start):
    user = start("gt", "flat")
    dock = user.context.layout.docks.show("Sheet")
    dock.tabs.setCurrentIndex(AERO)
    user.until(lambda: "front 95 mm, rear 95 mm" in dock.aero.readout.text(), COMPILING)
    downforce = user.pixels(dock.aero.view)
    dock.aero.quantities.setCurrentIndex(2)
    assert (user.pixels(dock.aero.view) != downforce).any(axis=-1).mean() > 0.3
    user.hold(Qt.Key.Key_W)
    user.until(lambda: dock.aero.view.trail[-1][1] < 0.09)
    user.release(Qt.Key.Key_W)
    user.context.setups.edit({"aero.map": ""})
    user.until(lambda: "has no aero map" in dock.message.text())
