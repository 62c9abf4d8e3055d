import csv
import itertools
import subprocess
import sys
import textwrap

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

import workbench as wb
from tests.paths import ROOT
from workbench.charts.chart import Style
from workbench.studies.cases import SweepJob
from workbench.studies.running import run_cases

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def press(user, panel, name):
    user.bot.mouseClick(panel.buttons[name], LEFT)
    user.until(lambda: panel.idle, 180)


def vary(editor, key, low, high, steps):
    editor.choose(key)
    for field, typed in ((editor.low, low), (editor.high, high), (editor.steps, steps)):
        field.show_text(str(typed))


@pytest.mark.slow
def test_a_manoeuvre_is_measured_compared_watched_and_reported(user, tmp_path):
    window = user.window
    user.tap(Qt.Key.Key_M, CONTROL)
    user.until(lambda: window.context.layout.docks.seen("Manoeuvres"))
    panel = window.context.layout.docks.contents("Manoeuvres")
    panel.chooser.choose("slalom")
    user.bot.keyClicks(panel.chooser.fields["speed"], "50,5")
    press(user, panel, "run")
    assert panel.result.metrics == wb.manoeuvre("coupe", "slalom", speed="50.5 km/h").metrics
    assert user.count(user.pixels(panel.views[0]), window.context.themes.current.curves[0]) > 200

    window.context.setups.edit({"chassis.mass": 1500})
    assert "has changed" in panel.message.text()
    press(user, panel, "watch")
    assert panel.result.vehicle["chassis.mass"] == 1500
    assert "Before" in [each.text() for each in panel.findChildren(QLabel)]
    assert window.context.runs.playing and len(window.context.runs.recording().map["cones"]) == 8

    user.answer(tmp_path / "slalom.html")
    press(user, panel, "report")
    assert "Mean speed" in (tmp_path / "slalom.html").read_text(encoding="utf-8")

    panel.chooser.fields["speed"].setText("fast")
    press(user, panel, "run")
    assert "speed: 'fast' is not a number" in panel.message.text()
    window.context.setups.open(wb.load_vehicle("dirt-bike"))
    assert panel.chooser.manoeuvre.name == "acceleration"


@pytest.mark.slow
def test_later_runs_are_shown_and_reported_beside_the_pinned_one(user, tmp_path):
    window = user.window
    panel = window.context.layout.docks.show("Manoeuvres")
    panel.chooser.choose("braking")
    press(user, panel, "pin")
    pinned = panel.result
    user.let_paint(3)
    assert (
        window.context.layout.docks.seen("Manoeuvres")
        and window.context.runs.reference is pinned.run
    )
    for mass in (1500, 1700, 1700):
        window.context.setups.edit({"chassis.mass": mass})
        press(user, panel, "run")
    words = "\n".join(each.text() for each in panel.findChildren(QLabel))
    assert f"chassis.mass: {pinned.vehicle['chassis.mass']:g} kg → 1700 kg" in words
    assert "Pinned" in words and "ABS acted" in words
    earlier = panel.views[0].chart.series[0]
    assert earlier.style is Style.DASHED and earlier.y is pinned.charts[0].series[0].y

    user.answer(tmp_path / "stop.html")
    press(user, panel, "report")
    distance = pinned.metrics["distance_100_0"]
    assert f"<td>{distance:.2f} m</td>" in (tmp_path / "stop.html").read_text(encoding="utf-8")
    window.context.runs.unpin()
    assert any("1500 kg → 1700 kg" in each.text() for each in panel.findChildren(QLabel))


def test_no_number_in_a_ranking_is_cut_short(user):
    panel = user.context.layout.docks.show("Sweep")
    changes = [1e-3, -2.26e-7, 1.23e-12]
    row = {"key": "suspension.front.toe", "value": 0, "step": 1e-5, "error": None, "notices": []}
    table, ranking = panel.ranks, [row | {"change": each} for each in changes]
    table.show_ranking(SweepJob.of("coupe", "skidpad", {}), "understeer_gradient", ranking)
    panel.tabs.setCurrentWidget(table)
    user.let_paint(3)
    for line, column in itertools.product(range(3), (1, 2)):
        needed = table.sizeHintForIndex(table.lines.index(line, column)).width()
        assert table.columnWidth(column) >= needed
    assert table.header().length() <= table.viewport().width()


@pytest.mark.slow
def test_a_click_on_a_curve_or_a_map_loads_that_set_up_and_undo_takes_it_back(user, tmp_path):
    window = user.window
    panel = window.context.layout.docks.show("Sweep")
    panel.chooser.choose("braking")
    vary(panel.ranges[0], "brakes.torque", 0, 8000, 3)
    press(user, panel, "sweep")
    user.pixels(panel.view)
    assert "1 failed" in panel.message.text()
    assert "still doing" in panel.cases.lines.index(0, 2).data()
    assert panel.cases.lines.index(2, 1).data().endswith("*") and "notices" in panel.message.text()
    assert "ABS acted" in panel.cases.lines.index(2, 2).data()
    user.bot.mouseClick(panel.view, LEFT, pos=panel.view.places[1].center().toPoint())
    assert window.context.setups.vehicle["brakes.torque"] == 4000 and panel.view.chosen == 1

    panel.ranges[1].choose("assists.abs")
    press(user, panel, "sweep")
    pixels = user.pixels(panel.view)
    assert user.count(pixels, "#fde725") > 2000 and user.count(pixels, "#440154") > 2000
    user.bot.mouseClick(panel.view, LEFT, pos=panel.view.places[4].center().toPoint())
    vehicle = window.context.setups.vehicle
    assert (vehicle["brakes.torque"], vehicle["assists.abs"]) == (8000, False)
    user.tap(Qt.Key.Key_Z, CONTROL)
    vehicle = window.context.setups.vehicle
    assert (vehicle["brakes.torque"], vehicle["assists.abs"]) == (4000, True)

    user.answer(tmp_path / "sweep.csv")
    press(user, panel, "export")
    rows = list(csv.DictReader((tmp_path / "sweep.csv").read_text().splitlines()))
    assert float(rows[4]["distance_100_0 [m]"]) == panel.result.rows[4]["distance_100_0"]

    vary(panel.ranges[0], "brakes.torque", 0, "1e9", 3)
    press(user, panel, "sweep")
    assert "out of range" in panel.message.text() and len(panel.result.rows) == 6


@pytest.mark.slow
def test_a_ranking_can_be_cancelled_and_keeps_what_it_had(user, monkeypatch):
    def until_cancelled(job, cases, executor, report, cancel, pool):
        def hold(share):
            report(share)
            if share * len(cases) > 4:
                cancel.wait(60)

        return run_cases(job, cases, executor, hold, cancel, pool)

    monkeypatch.setattr("ui.features.manoeuvres.sweep_panel.run_cases", until_cancelled)
    panel = user.context.layout.docks.show("Sweep")
    panel.chooser.choose("braking")
    user.bot.mouseClick(panel.buttons["rank"], LEFT)
    user.until(lambda: panel.bar.value() > 3, 120)
    press(user, panel, "cancel")
    assert "cancelled" in panel.message.text() and panel.tabs.currentWidget() is panel.ranks
    assert panel.ranking[0]["change"] != 0 and panel.ranking[-1]["error"] == "cancelled"
    first = panel.ranks.visualRect(panel.ranks.lines.index(0, 0)).center()
    user.bot.mouseClick(panel.ranks.viewport(), LEFT, pos=first)
    assert panel.ranges[0].key == panel.ranking[0]["key"]


CLOSING = """
    import sys, types
    from PySide6.QtCore import QTimer
    from ui.cli import main
    from ui.features.manoeuvres.feature import Manoeuvres
    from workbench.studies import worker

    started, popen = [], worker.subprocess.Popen
    worker.subprocess = types.SimpleNamespace(**vars(worker.subprocess))
    worker.subprocess.Popen = lambda *a, **k: started.append(popen(*a, **k)) or started[-1]

    def start(feature):
        panel, timer = feature.context.layout.docks.show("Sweep"), QTimer(feature, interval=50)
        panel.ranges[0].steps.show_text("400")
        panel.sweep()
        close = feature.context.actions["quit"].trigger
        timer.timeout.connect(lambda: started and panel.bar.value() and close())
        timer.start()

    Manoeuvres.start = lambda self: self.context.viewport.first_painted.connect(lambda: start(self))
    sys.argv = ["workbench", "open", "--map", "flat", "--mute"]
    try:
        main()
    finally:
        print("ended" if started and all(each.poll() is not None for each in started) else "left")
"""


@pytest.mark.usefixtures("qapp")
@pytest.mark.slow
def test_closing_the_window_during_a_sweep_exits_cleanly_and_ends_its_workers():
    program = [sys.executable, "-c", textwrap.dedent(CLOSING)]
    ended = subprocess.run(program, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert (ended.returncode, ended.stdout.strip()) == (0, "ended")
    assert "Traceback" not in ended.stderr
