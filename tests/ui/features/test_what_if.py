"""Asking what if, in the real window."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMessageBox

import workbench as wb
from tests.ui.features.test_replay import drive, number
from ui.features.plots.feature import Plots
from ui.features.replay.feature import Replay
from ui.features.what_if.feature import WhatIf
from ui.widgets.theme import PROJECTOR

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.mark.slow
def test_what_if_follows_the_slider_and_never_holds_up_the_driving(user):
    window, runs = user.window, user.context.runs
    window.feature(Plots).panel.show_layout([["speed"]])
    drive(user, 4, throttle=1, steer=0.05)
    original = runs.recording()
    user.tap(Key.Key_R, CONTROL)
    dock = window.feature(WhatIf).dock
    user.until(lambda: dock.study)
    assert np.array_equal(runs.recording()["ay"], original["ay"])
    slider = dock.parameters.row("chassis.mass").editor.slider
    for notch in range(360, 380):
        slider.setValue(notch)
    user.until(lambda: dock.outcome.run.vehicle == dock.setups.vehicle)
    user.let_paint()
    mass = dock.setups.vehicle["chassis.mass"]
    expected = original.what_if({"chassis.mass": mass})
    end, before = 3.6 * expected["speed"][-1], 3.6 * original["speed"][-1]
    assert end < before - 5 and window.context.setups.vehicle["chassis.mass"] == 1240
    plot = window.feature(Plots).panel.plots[0]
    assert plot.curves[0].getData()[1].max() == pytest.approx(end, abs=0.2)
    assert plot.reference_curves[0].getData()[1].max() == pytest.approx(before, abs=0.2)
    graph, references = plot.graph, plot.reference_curves
    x, y = (each[len(each) * 4 // 5] for each in references[0].getData())
    spot = graph.mapFromScene(graph.box.mapViewToScene(QPointF(x, y)))
    near = np.s_[spot.y() - 2 : spot.y() + 3, spot.x() - 6 : spot.x() + 7]
    dashed = user.pixels(graph)[near]
    graph.show_references(())
    assert np.abs(dashed - user.pixels(graph)[near]).max() > 50
    assert window.context.viewport.path[-1, 0] == pytest.approx(expected["x"][-1], abs=0.01)
    cells = dict(dock.view.lines)["Speed at the end, km/h"]
    assert list(map(number, cells)) == pytest.approx([before, end, end - before], abs=0.06)

    gate, simulate = threading.Event(), dock.study.simulate
    dock.study = dock.study._replace(simulate=lambda vehicle: gate.wait(30) and simulate(vehicle))
    runs.end_review()
    slider.setValue(100)
    user.let_run(0.3)
    assert dock.job.pending
    gate.set()
    user.until(lambda: dock.outcome.run.vehicle["chassis.mass"] < 1240)
    assert runs.review is None
    dock.keep.click()
    assert user.drive.vehicle["chassis.mass"] == dock.setups.vehicle["chassis.mass"]

    dock.setups.edit({"chassis.com_height": 0.6})
    dock.use_manoeuvre("braking")
    user.until(lambda: dock.study)
    assert dock.setups.vehicle.differences(user.drive.vehicle) == ["chassis.com_height"]
    dock.parameters.row("assists.abs").editor.box.click()
    user.until(lambda: not dock.outcome.run.vehicle["assists.abs"])
    assert dock.outcome.figures == wb.manoeuvre(dock.setups.vehicle, "braking").metrics
    assert dock.outcome.figures != dock.study.before.figures


@pytest.mark.slow
def test_undo_saving_and_closing_look_after_a_what_ifs_changes(user, tmp_path, monkeypatch):
    window = user.window
    window.context.setups.edit({"chassis.track": 1.7})
    user.let_run(0.5)
    window.feature(WhatIf).ask()
    dock = window.feature(WhatIf).dock
    user.until(lambda: dock.study)
    for mass in (1300, 1400):
        dock.setups.edit({"chassis.mass": mass})
    user.let_paint(2)
    user.tap(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (
        dock.unkept == {"chassis.mass": 1300}
        and window.context.setups.vehicle["chassis.track"] == 1.7
    )
    told = []
    monkeypatch.setattr(window.context.viewport, "tell", lambda text, **_: told.append(text))
    user.answer(tmp_path / "wide.toml")
    assert window.context.files.presets.save()
    assert "Saved wide without the change to chassis.mass in What if" in told[-1]
    asked = user.answer(QMessageBox.StandardButton.Save, QMessageBox.StandardButton.Cancel)
    assert not window.close()
    assert (
        "chassis.mass in What if" in asked[0]
        and window.context.setups.vehicle["chassis.mass"] == 1300
    )


@pytest.mark.slow
def test_a_saved_preset_outlasts_a_take_over_and_a_stale_what_if_is_cleared(user, tmp_path):
    window = user.window
    window.context.setups.edit({"chassis.mass": 1500})
    run = wb.simulate(window.context.setups.vehicle, duration=0.5)
    window.context.setups.save(window.context.setups.active, tmp_path / "mine.toml")
    window.context.runs.show_run(run, "Before it was saved")
    window.feature(WhatIf).ask()
    user.until(lambda: window.feature(WhatIf).dock.study)
    window.feature(Replay).transport.take_over()
    user.until(lambda: window.context.runs.review is None)
    assert window.context.setups.vehicle.name == "mine" and not window.context.setups.active.unsaved
    window.context.files.presets.open("hatchback")
    dock = window.feature(WhatIf).dock
    assert dock.study is None and dock.setups.vehicle.name == "hatchback"


def test_the_offer_of_new_inertias_does_not_move_the_slider_being_dragged(user):
    user.window.resize(1280, 720)
    drive(user, 1, throttle=1)
    user.feature(WhatIf).ask()
    dock = user.feature(WhatIf).dock
    user.until(lambda: dock.study)
    user.let_paint(3)
    slider = dock.parameters.row("chassis.mass").editor.slider
    before = slider.mapTo(dock, QPoint())
    slider.setValue(slider.value() + 75)
    user.let_paint(3)
    assert dock.parameters.inertia_offer.isVisible() and slider.mapTo(dock, QPoint()) == before
    dock.revert.click()


@pytest.mark.slow
def test_the_status_has_room_for_two_lines_on_a_projector(user):
    user.window.feature(WhatIf).ask()
    status = user.window.feature(WhatIf).dock.status
    user.context.themes.switch_to(PROJECTOR)
    user.let_paint(1)
    assert status.height() >= 2 * status.fontMetrics().height() > 32
