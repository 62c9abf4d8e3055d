from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

import workbench as wb
from ui.features.manoeuvres import sweep_panel
from ui.features.manoeuvres.gain_view import gain_chart
from workbench.analysis.laps.corners import Corner
from workbench.studies.lap_gains import LapGain
from workbench.studies.optimisation.optimiser import Optimiser
from workbench.studies.ranking import perturbed_cases

LEFT = Qt.MouseButton.LeftButton
DISTANCE = "braking.distance_100_0"


@pytest.fixture
def panel(user):
    user.context.actions["optimise"].trigger()
    user.until(lambda: user.context.layout.docks.seen("Optimise"))
    return user.context.layout.docks.contents("Optimise")


def press(user, panel, name):
    user.bot.mouseClick(panel.buttons[name], LEFT)
    user.until(lambda: panel.idle, 180)


def vary(editor, key, low, high):
    editor.choose(key)
    editor.low.show_text(str(low))
    editor.high.show_text(str(high))


@pytest.mark.slow
def test_the_best_is_shown_and_loads_as_one_edit_with_its_ties(user, panel):
    form, setups = panel.form, user.context.setups
    form.goals[0].choose(DISTANCE, "target")
    user.bot.keyClicks(form.goals[0].field, "55,5")
    form.choosers["braking"].fields["surface"].setCurrentText("wet")
    vary(form.ranges[0], "tyres.front.friction", 0.6, 1.3)
    user.bot.mouseClick(form.buttons["tie"], LEFT)
    user.bot.keyClicks(form.ties[0].box, "tyres.rear.friction")
    user.bot.keyClicks(form.ties[0].formula, "tyres.front.friction + 0.1")
    press(user, panel, "optimise")
    assert panel.view.table.topLevelItem(0).text(2) in ("55.49 m", "55.50 m", "55.51 m")
    assert user.count(user.pixels(panel.view.chart), panel.theme.curves[0]) > 50
    press(user, panel, "load")
    stop = wb.manoeuvre(setups.vehicle, "braking", surface="wet").metrics["distance_100_0"]
    assert (
        stop == panel.best.metrics[DISTANCE]
        and len(setups.vehicle.differences(setups.active.saved)) == 2
    )
    setups.undo()
    assert setups.vehicle == setups.active.saved

    form.add_goal().choose("braking.peak_pitch", "at most")
    form.goals[1].field.show_text("0.1")
    press(user, panel, "optimise")
    assert "wanted at most 0.100°, but the nearest is" in panel.message.text()


@pytest.mark.slow
def test_cancel_keeps_the_best_so_far(user, panel, monkeypatch):
    def until_cancelled(optimiser, **options):
        """It waits in its second round."""
        return run(
            optimiser, progress=lambda _: optimiser.rows and panel.cancelled.wait(60), **options
        )

    run = Optimiser.run
    monkeypatch.setattr(Optimiser, "run", until_cancelled)
    for key in ("chassis.mass", "gearbox.shift_time", "clutch.launch_point"):
        panel.form.add_range().choose(key)
    user.bot.mouseClick(panel.buttons["optimise"], LEFT)
    user.until(lambda: panel.view.table.topLevelItemCount(), 180)
    press(user, panel, "cancel")
    assert not panel.best.finished and "stopped early" in panel.message.text()
    press(user, panel, "load")
    assert user.context.setups.vehicle == panel.best.vehicle


@pytest.mark.slow
def test_what_is_wrong_with_the_form_is_said(user, panel):
    def refusal():
        press(user, panel, "optimise")
        return panel.message.text()

    form = panel.form
    form.add_goal().choose(DISTANCE, "at most")
    assert "type the value" in refusal()
    form.goals[1].choose(DISTANCE, "maximise")
    assert "Choose one metric" in refusal()
    form.goals[1].parent().findChildren(QToolButton)[-1].click()
    form.add_range().choose("gearbox.final_drive")
    assert "gearbox.final_drive is chosen twice" in refusal()
    form.goals[0].box.setEditText("grip")
    assert "No metric is called 'grip'" in refusal() and panel.best is None


@pytest.mark.slow
def test_a_sweep_takes_a_tie_and_loads_it(user):
    panel = user.context.layout.docks.show("Sweep")
    panel.chooser.choose("braking")
    vary(panel.ranges[0], "aero.lift_area", -2, -1)
    panel.tie.box.setEditText("aero.drag_area")
    panel.tie.formula.setText("-aero.lift_area / 2")
    press(user, panel, "sweep")
    panel.load(0)
    assert user.context.setups.vehicle["aero.drag_area"] == 1


@pytest.mark.slow
def test_a_ranking_of_the_lap_is_drawn_on_the_map(start, monkeypatch):
    keys = ["body.friction", "chassis.mass", "engine.torque_scale"]
    monkeypatch.setattr(sweep_panel, "perturbed_cases", partial(perturbed_cases, keys=keys))
    user = start("coupe", "circuit")
    panel = user.context.layout.docks.show("Sweep")
    panel.chooser.choose("planned-lap")
    press(user, panel, "rank")
    assert panel.gains.box.count() == 2
    line = [row["key"] for row in panel.ranking].index("chassis.mass")
    place = panel.ranks.visualRect(panel.ranks.lines.index(line, 0)).center()
    user.bot.mouseClick(panel.ranks.viewport(), LEFT, pos=place)
    user.until(lambda: panel.gains.map.chart and "−62 kg" in panel.gains.map.chart.findings[0], 180)
    assert user.count(user.pixels(panel.gains.map), panel.theme.gain, within=60) > 50


@pytest.mark.slow
def test_the_map_shows_where_the_best_set_up_gains_its_time(user, panel):
    panel.form.goals[0].choose("planned-lap.lap_time", "minimise")
    vary(panel.form.ranges[0], "engine.torque_scale", 1, 1.2)
    assert not panel.tabs.isTabVisible(panel.tabs.indexOf(panel.gains))
    press(user, panel, "optimise")
    user.until(lambda: panel.gains.chart, 60)
    before, after = (
        wb.manoeuvre(each, "planned-lap").metrics["lap_time"]
        for each in ("coupe", panel.best.vehicle)
    )
    assert f"gains {before - after:.3f} s a lap" in panel.gains.chart.findings[0]
    panel.tabs.setCurrentWidget(panel.gains)
    assert user.count(user.pixels(panel.gains), panel.theme.gain, within=60) > 50


def test_the_map_names_the_corners_that_gain_and_lose_most():
    along = np.linspace(0, 300, 3001)
    rate = np.select([along < 100, along < 200], [1e-3, -2e-3], 3e-3)
    corners = [Corner(n, 1, 0, 100 * n - 50, *[0] * 5) for n in (1, 2, 3)]
    assert gain_chart("It", LapGain(0.2, along, along, along, rate, corners)).findings == [
        "It gains 0.200 s a lap",
        "Most gained near corners 3 (0.300 s) and 1 (0.100 s)",
        "Most lost near corner 2 (0.200 s)",
    ]


def test_a_range_starts_at_round_figures(user, panel):
    user.context.setups.edit({"brakes.bias": 0.725})
    panel.form.ranges[0].choose("brakes.bias")
    assert panel.form.ranges[0].span() == [0.51, 0.94]


def test_the_form_follows_the_kind_of_vehicle(user, panel):
    form, setups = panel.form, user.context.setups
    user.until(lambda: "sheet.static_margin" in form.metrics, 180)
    form.add_goal().choose("sheet.static_margin", "at least")
    form.add_tie().box.setEditText("brakes.bias")
    setups.open(wb.load_vehicle("brick"))
    user.until(lambda: "sheet.static_margin" not in form.metrics)
    press(user, panel, "optimise")
    assert not form.goals[0].name and not form.ties[0].key and "Choose" in panel.message.text()
    setups.open(wb.load_vehicle("coupe"))
    user.until(lambda: "sheet.static_margin" in form.metrics)
    form.goals[0].choose("sheet.front_wheel_rate", "target")
    form.goals[0].field.show_text("40")
    form.ranges[0].choose("suspension.front.spring_rate")
    press(user, panel, "optimise")
    assert panel.best.values == {"suspension.front.spring_rate": pytest.approx(40e3, rel=0.005)}
    setups.open(wb.load_vehicle("brick"))
    press(user, panel, "load")
    assert "is of coupe" in panel.message.text()
