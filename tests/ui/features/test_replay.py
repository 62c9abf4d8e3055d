"""Rewinding and comparing, in the real window."""

import json
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox

import workbench as wb
from ui.app.settings import Settings
from ui.features.driving.feature import Driving
from ui.features.forces.feature import Forces
from ui.features.plots.feature import Plots
from ui.features.plots.graph import Graph
from ui.features.replay.feature import Replay
from ui.live.playback import frame_of
from ui.widgets.theme import DARK
from workbench.runs.events import RunEvent

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def drive(user, seconds, **inputs):
    """The live drive, without waiting for the clock. It is left paused."""
    user.context.controller.set_paused(True)
    user.drive.set_inputs(inputs)
    with user.drive.thread.halted():
        user.drive.thread.advance(user.drive.tick + round(240 * seconds))
    user.let_paint(2)


def act(user, name):
    user.context.actions[name].trigger()


def number(cell):
    return float(cell.replace("−", "-"))


@pytest.mark.slow
def test_the_timeline_scrubs_everything_together_and_one_can_take_over(user, qtbot):
    window, runs = user.window, user.context.runs
    drive(user, 3, throttle=1)
    window.context.setups.edit({"chassis.mass": 1600})
    drive(user, 3, throttle=1, steer=0.2)
    user.let_paint(14)
    run, scrubber = runs.recording(), window.feature(Replay).timeline.scrubber
    qtbot.mouseClick(scrubber, Qt.LeftButton, pos=QPoint(round(scrubber.x_of(400)), 16))
    user.let_paint(4)
    tick, frame = runs.tick, window.context.viewport.prepared.frame
    assert abs(tick - 400) < 3 and frame.row == run.row(tick)
    assert (
        frame.vehicle["chassis.mass"] == 1240
        and window.context.setups.vehicle["chassis.mass"] == 1600
    )
    assert number(window.feature(Forces).panel.balance.lines[1][1][1]) == pytest.approx(
        1400 * run["ax"][tick], abs=1
    )
    assert [plot.graph.lines[0] for plot in window.feature(Plots).panel.plots] == [tick / 240] * 4
    assert len(scrubber.marks[RunEvent.EDIT]) == 1 and len(scrubber.marks[RunEvent.SHIFT]) > 0
    user.tap(Key.Key_Comma)
    assert runs.tick == tick - 1
    user.tap(Key.Key_Period, CONTROL)
    assert runs.tick == min(t for ticks in scrubber.marks.values() for t in ticks if t >= tick)

    runs.seek(300)
    user.tap(Key.Key_P)
    user.until(lambda: runs.tick > 330)
    assert user.drive.tick == len(run) - 1  # driving waits meanwhile
    runs.seek(500)
    user.tap(Key.Key_J)
    user.let_run(0.3)
    new = runs.recording()
    assert runs.review is None and user.drive.vehicle["chassis.mass"] == 1600
    assert np.array_equal(new["speed"][:501], run["speed"][:501]) and new["throttle"][502] == 0
    assert np.array_equal(new.cut(200, -1).what_if({})["fl.fz"], new["fl.fz"][200:])
    qtbot.keyClick(window.feature(Replay).timeline.runs, Key.Key_Down)
    assert np.array_equal(runs.recording()["speed"], run["speed"])
    user.tap(Key.Key_End)
    user.let_run(0.1)
    assert runs.recording()["throttle"][502] == 0


@pytest.mark.slow
def test_the_recording_goes_through_a_reset_and_can_undo_a_divergence(user):
    window, runs = user.window, user.context.runs
    drive(user, 2, throttle=1)
    before = len(runs.recording())
    window.context.controller.reset(start={"speed": "72 km/h"})
    drive(user, 2)
    assert runs.recording()["speed"][before] == pytest.approx(20)
    user.drive.thread.simulator.state["velocity"]["z"] = np.nan
    drive(user, 0.1)
    assert "diverged" in window.context.viewport.notice
    user.tap(Key.Key_Backspace)
    user.tap(Key.Key_J)
    assert not window.context.controller.paused
    user.step_for(0.2)
    assert not window.context.viewport.notice and 15 < user["speed"] < 20


@pytest.mark.slow
def test_rewinding_after_a_reset_hides_later_skid_marks_and_taking_over_keeps_the_rest(user):
    window = user.window
    drive(user, 1)
    window.context.controller.reset(start={"speed": 20})
    for _ in range(10):
        drive(user, 0.1, handbrake=1.0)
    marks = window.context.viewport._environment.ground.marks
    laid = len(marks.shown)
    window.context.runs.seek(len(window.context.runs.recording()) - 120)
    earlier = len(marks.shown)
    assert 0.3 * laid < earlier < 0.7 * laid
    window.feature(Replay).transport.take_over()
    window.context.controller.set_paused(True)
    user.let_paint(2)
    assert earlier <= len(marks.shown) < 0.8 * laid


@pytest.mark.slow
def test_the_cursors_measure_and_choose_the_stretch(user, qtbot):
    window, runs = user.window, user.context.runs
    window.feature(Plots).panel.show_layout([["speed"], ["rpm"]])
    drive(user, 6, throttle=1)
    user.tap(Key.Key_H)
    user.let_paint()
    graph = window.feature(Plots).panel.plots[0].graph

    def place(time):
        return QPoint(round(graph.x_of(time)), 40)

    qtbot.mousePress(graph.viewport(), Qt.LeftButton, pos=place(graph.lines[1]))
    qtbot.mouseMove(graph.viewport(), place(1))
    qtbot.mouseRelease(graph.viewport(), Qt.LeftButton, pos=place(1))
    assert user.count(user.pixels(graph), DARK.highlight) > 60
    a, b = runs.cursors
    speed = runs.recording()["speed"][a : b + 1] * 3.6
    expected = [speed[0], speed[-1], speed[-1] - speed[0], speed.min(), speed.max(), speed.mean()]
    name, cells = window.feature(Plots).panel.table.body.lines[0]
    assert abs(a - 240) < 6 and name == "speed [km/h]"
    assert list(map(number, cells)) == pytest.approx(expected, abs=0.051)
    assert (
        np.array_equal(runs.selection()["speed"] * 3.6, speed) and runs.selection()["time"][0] == 0
    )
    user.tap(Key.Key_End)
    assert window.feature(Plots).panel.table is None and not graph.lines and runs.cursors is None


@pytest.mark.slow
def test_a_pinned_run_is_a_ghost_and_a_trace_by_time_or_by_distance(user):
    window, runs = user.window, user.context.runs
    window.feature(Plots).panel.show_layout([["x"]])
    window.context.controller.set_paused(True)
    user.tap(Key.Key_R)
    drive(user, 3, throttle=1)
    user.tap(Key.Key_P, CONTROL)
    window.context.setups.edit({"chassis.mass": 2000})
    user.tap(Key.Key_R)
    drive(user, 2.5, throttle=0.6)
    with_ghost, plot = user.pixels(window.context.viewport), window.feature(Plots).panel.plots[0]
    ((ghost, picture, _),) = window.context.viewport.prepared.ghosts
    assert ghost.row == runs.reference.row(600) and ghost.row["x"] > user["x"] + 3
    assert plot.reference_curves[0].getData()[1][-1] == pytest.approx(ghost.row["x"])
    dock = window.context.layout.docks.contents("Reference")
    listed = [dock.differences.rows["chassis.mass"].text(column) for column in range(3)]
    assert listed == ["Mass", "1240 kg", "2000 kg"]
    user.bot.keyClick(dock.alignment, Key.Key_Down)
    user.let_paint()
    assert window.context.viewport.prepared.ghosts[0].ghost.row["x"] == pytest.approx(
        user["x"], abs=0.05
    )
    assert plot.reference_curves[0].getData()[1][-1] == pytest.approx(user["x"], abs=0.02)
    dock.unpin.click()
    middle, without = picture.place.center().toPoint(), user.pixels(window.context.viewport)
    spot = np.s_[middle.y() - 8 : middle.y() + 8, middle.x() - 8 : middle.x() + 8]
    assert np.abs(with_ghost[spot] - without[spot]).mean() > 8 and not plot.reference_curves


@pytest.mark.slow
def test_a_logger_table_is_a_reference_for_the_channels_that_it_has(user):
    window = user.window
    window.feature(Plots).panel.show_layout([["speed"], ["rpm"]])
    window.context.controller.set_paused(True)
    user.tap(Key.Key_R)
    drive(user, 3, throttle=1)
    columns = {"time": np.array([5, 5.3, 6.9, 7]), "speed": np.array([0, 3, 19, 20.0])}
    window.context.runs.show_run(wb.Run(columns, {"time": "s", "speed": "m/s"}), "<b>log</b>")
    user.let_paint()
    (times, speed), (_, rpm) = (
        plot.reference_curves[0].getData() for plot in window.feature(Plots).panel.plots
    )
    assert np.nanmax(speed) == pytest.approx(72, abs=1) and len(rpm) == 0
    assert times[np.isfinite(speed)].max() == pytest.approx(-1, abs=0.06)  # 2 s after the reset
    dock = window.context.layout.docks.contents("Reference")
    assert window.context.runs.review is None and not window.context.viewport.prepared.ghosts
    assert dock.title.textFormat() == Qt.TextFormat.PlainText and "its speed." in dock.note.text()
    columns = {"time": np.array([0.0, 4]), "x": np.array([0.0, 8]), "y": np.array([1.0, 1])}
    window.context.runs.pin(wb.Run(columns, {"time": "s", "x": "m", "y": "m"}), "GPS")
    user.let_paint(2)
    assert window.context.viewport.prepared.ghosts[0].ghost.centre == pytest.approx(
        [2 * user["time"], 1, 0]
    )


@pytest.mark.slow
def test_another_kind_of_run_is_shown_with_its_map_and_ghosts_of_any_kind(user):
    window, runs = user.window, user.context.runs
    how = {"duration": 2, "inputs": {"throttle": 0.5}}
    others = {
        name: wb.simulate(name, start={"y": y}, **how) for name, y in (("coupe", 4), ("ship", -4))
    }
    runs.show_run(run := wb.simulate("brick", "arena", **how), "Brick", True, others)
    user.until(lambda: runs.tick > 20)
    runs.seek(240)
    prepared = window.context.viewport.prepared  # with no wait for a frame
    assert prepared.frame.row == run.row(240) and window.feature(Plots).panel.plots[0].names == [
        "speed"
    ]
    assert {g.ghost.label: g.ghost.row for g in prepared.ghosts} == {
        n: r.row(240) for n, r in others.items()
    }
    runs.show_run(wb.simulate("dirt-bike", "whoops", **how), "Bike")
    for dock in ("Tyres", "Analysis", "Energy"):
        window.context.layout.docks.show(dock)
        user.let_paint(3)
    act(user, "light")
    assert window.feature(Plots).panel.choice.kind.name == "dirt-bike"
    vehicle, map = window.feature(Driving).choosers.vehicle, window.feature(Driving).choosers.map
    assert [(each.currentText(), each.placeholderText()) for each in (vehicle, map)] == [
        ("", "dirt-bike"),
        ("", "whoops"),
    ]
    map.activated.emit(map.findText("flat"))
    user.let_run(0.1)
    assert (vehicle.currentText(), map.currentText()) == ("coupe", "flat")
    assert (
        window.context.viewport.prepared.frame.vehicle.name == "coupe"
        and window.feature(Plots).panel.choice.kind.name == "car"
    )


@pytest.mark.slow
def test_a_run_is_saved_opened_and_driven_on(start, tmp_path):
    user = start("rally", "playground")
    window, runs = user.window, user.context.runs
    drive(user, 2, throttle=1)
    run = runs.recording()
    user.answer(tmp_path / "lap 1.2")
    act(user, "save_run")
    user.until(lambda: "Saved" in window.context.viewport.notice)
    window.context.files.presets.open("coupe")
    window.context.files.open_map("flat")
    (tmp_path / "bad.run").write_bytes((tmp_path / "lap 1.2.run").read_bytes()[:-9])
    texts = user.answer(tmp_path / "bad.run", QMessageBox.StandardButton.Ok)
    act(user, "open_run")
    user.until(lambda: texts)
    assert "damaged" in texts[0] and runs.review is None
    user.answer(tmp_path / "lap 1.2.run")
    act(user, "open_run")
    user.until(lambda: runs.review)
    runs.seek(400)
    assert window.context.viewport.prepared.frame.row == run.row(400)
    user.activate()  # no window manager does it after the dialogs
    user.tap(Key.Key_J)
    user.until(lambda: runs.review is None and user.drive.map.name == "playground")
    assert (
        window.context.setups.vehicle.name == "rally" and not window.context.setups.active.unsaved
    )
    assert runs.recording()["speed"][0] == run["speed"][400]


def test_a_run_can_be_saved_in_every_format_that_is_written(user, tmp_path, monkeypatch):
    saved = []
    monkeypatch.setattr(user.feature(Replay).files, "save", lambda _run, path: saved.append(path))
    user.answer(tmp_path / "lap.wav")
    act(user, "save_run")
    assert saved == [tmp_path / "lap.wav"]


def test_a_chosen_force_is_let_go_when_a_run_of_another_kind_is_shown(user):
    panel = user.feature(Forces).panel
    panel.show_frame(user.drive.frame())
    panel.choose_line(max(range(len(panel.lines)), key=lambda line: panel.lines[line].slot))
    assert user.context.viewport.selected > 0
    panel.show_frame(frame_of(wb.simulate("brick", "arena", 0.1), 1))
    assert user.context.viewport.selected == panel.ledger.selected == -1


@pytest.mark.slow
def test_plot_layouts_are_saved_by_name(user):
    plots = user.feature(Plots).panel
    plots.show_layout([["speed"], ["fl.fz", "fr.fz"]])

    def choose(text):
        plots.layouts.choices.aboutToShow.emit()
        next(each for each in plots.layouts.choices.actions() if each.text() == text).trigger()

    choose("Save These Plots As…")
    dialog = plots.layouts.findChild(QInputDialog)
    dialog.setTextValue(" Ride & roll ")
    dialog.accept()
    choose("Defaults")
    assert len(plots.plots) == 4
    choose("Ride && roll")
    stored = Settings.load().section("plot_layouts")["car"]
    assert (
        [plot.names for plot in plots.plots]
        == stored["Ride & roll"]
        == [["speed"], ["fl.fz", "fr.fz"]]
    )
    plots.choice.delete("Ride & roll")
    assert Settings.load().section("plot_layouts")["car"] == {}


@pytest.mark.slow
def test_the_command_line_opens_a_run_and_refuses_a_damaged_one(samples, tmp_path):
    line = [sys.executable, "-m", "workbench", "open", "--mute", "--quit-after", "2"]
    stats = tmp_path / "stats.json"
    subprocess.run([*line, samples / "run-1.run", "--stats", stats], check=True, timeout=300)
    measured = json.loads(stats.read_text())
    assert measured["fps"] > 0 and measured["sim_rate"] == 0  # the run is shown, and nothing driven
    (tmp_path / "bad.run").write_text("PK")
    done = subprocess.run(
        [*line, tmp_path / "bad.run"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2 and "not a run file" in done.stderr


@pytest.mark.slow
def test_every_plot_repaints_by_itself_whatever_its_scale(user, monkeypatch):
    """Grabbing a widget paints it, so a look at its pixels would not show a frozen plot."""
    painted = set()
    monkeypatch.setattr(Graph, "drawForeground", lambda graph, *_: painted.add(graph))
    user.feature(Plots).panel.show_layout([["fl.slip_ratio"], ["fl.travel"], ["rpm"]])
    user.let_paint()
    painted.clear()
    user.until(lambda: painted == {plot.graph for plot in user.feature(Plots).panel.plots})


def test_a_plots_axes_are_kept_while_they_stand_still_and_look_the_same(user, monkeypatch):
    user.context.controller.set_paused(True)
    user.context.layout.docks.show("Plots")
    user.let_paint()
    graph, painted, paint = user.feature(Plots).panel.plots[0].graph, [], Graph._paint_background
    monkeypatch.setattr(Graph, "_paint_background", lambda *given: painted.append(paint(*given)))
    graph.show_references(())
    afresh, *kept = (graph.grab().toImage() for _ in range(4))
    assert len(painted) == 2 and all(each == afresh for each in kept)


def test_taking_over_another_run_asks_before_it_replaces_an_edit(user, coupe):
    user.context.setups.edit({"chassis.mass": 1333})
    user.context.runs.show_run(wb.simulate(coupe, duration=1), "earlier")
    asked = user.answer(QMessageBox.StandardButton.Cancel)
    user.tap(Qt.Key.Key_J)
    user.until(lambda: asked)
    assert user.context.setups.vehicle["chassis.mass"] == 1333 and user.context.runs.review


@pytest.mark.slow
def test_a_run_of_one_sample_can_be_shown(user, coupe):
    user.context.runs.show_run(wb.simulate(coupe, duration=0), "an instant")
    user.let_paint()
    assert len(user.feature(Plots).panel.plots[0].curves[0].getData()[0]) == 1
