import json

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QMessageBox

import workbench as wb
from presets.tyres.files import FOLDER
from tests.tyre_rig import RIG
from ui.app.files.recovery import read_recovery_file
from ui.features.tyres.feature import Tyres
from ui.features.tyres.fit_report import FitReport

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    for sort in (QDragEnterEvent, QDropEvent):
        event = sort(QPointF(700, 300), Qt.DropAction.CopyAction, data, LEFT, Qt.NoModifier)
        QApplication.sendEvent(user.window, event)


def lab_of(user):
    tyres = user.feature(Tyres)
    user.until(lambda: tyres.in_lab and all(v.chart for v in tyres.lab.small.values()), 120)
    return tyres.lab


def painted(user, widget, colour):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return user.count(
        np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3] * 1.0, colour
    )


@pytest.mark.slow
def test_drop_a_file_see_its_curves_and_drive_on_it(user, tmp_path):
    window, path = user.window, tmp_path / "supplier.tir"
    path.write_text((FOLDER / "slick.tir").read_text().replace("RBX1", "$"))
    before = window.context.viewport.size()
    drop(user, path)
    lab = lab_of(user)
    assert lab.tyre.name == "supplier" and "friction ellipse" in lab.notices.text()
    assert painted(user, lab.plot, "#f0883e") > 300
    assert painted(user, lab.readout.patch, window.context.themes.current.patch_force) > 20

    user.bot.mouseClick(lab.drive_button, LEFT)
    user.until(lambda: (dock := window.feature(Tyres).dock) and dock.plot.chart)
    user.hold(Qt.Key.Key_W)
    user.step_until(lambda: user["speed"] > 6)
    user.hold(Qt.Key.Key_A)
    user.step_for(1.5)
    assert window.context.viewport.size() == before and user["fr.grip"] > 1.4 * user["fr.fz"]
    plot = window.feature(Tyres).dock.plot
    series = {each.name: each for each in plot.chart.series}
    curve, now = series["FR"], series["FR now"]
    assert now.y[0] > 500 and len(series["FR trail"].x) > 3
    assert np.interp(now.x[0], curve.x, curve.y) == pytest.approx(now.y[0], rel=0.2)
    assert painted(user, plot, window.context.themes.current.wheel(3)) > 30
    user.tap(Qt.Key.Key_Z, CONTROL)
    assert window.context.setups.vehicle == wb.load_vehicle("coupe")


@pytest.mark.slow
def test_a_dragged_handle_changes_the_running_car_and_undoes_in_one(user):
    user.tap(Qt.Key.Key_T, CONTROL)
    lab = lab_of(user)
    user.until(lambda: lab.plot.scale)
    x, y = lab.plot.handles["peak"]
    user.bot.mousePress(lab.plot, LEFT, pos=lab.plot.scale.pixel(x, y).toPoint())
    for higher in (1.1, 1.3):
        user.bot.mouseMove(lab.plot, lab.plot.scale.pixel(x, higher * y).toPoint())
        user.until(lambda goal=higher * y: lab.plot.handles["peak"][1] > 0.99 * goal)
    user.bot.mouseRelease(lab.plot, LEFT)
    user.until(lambda: user["fl.grip"] == pytest.approx(1.3 * user["fl.fz"], rel=0.01))
    user.tap(Qt.Key.Key_Z, CONTROL)
    assert not user.context.setups.active.unsaved


@pytest.mark.slow
def test_fit_and_export_and_a_refused_file(user, samples, tmp_path):
    (tmp_path / "cut.tir").write_text((FOLDER / "road.tir").read_text()[:3000])
    messages = user.answer(QMessageBox.StandardButton.Ok)
    drop(user, tmp_path / "cut.tir")
    user.until(lambda: messages)
    assert "cut.tir" in messages[0] and not user.feature(Tyres).in_lab

    user.context.actions["tyre_lab"].trigger()
    lab = lab_of(user)
    drop(user, samples / "tyre-points.csv")
    user.until(lab.residuals.isVisible)
    for suffix in ("tir", "csv", "png", "svg"):
        user.answer(tmp_path / f"out.{suffix}")
        user.bot.mouseClick(lab.buttons[suffix], LEFT)
    assert wb.load_tyre(tmp_path / "out.tir")["friction"] == pytest.approx(1.2, rel=1e-3)
    assert "curve,slip_angle [rad],fy [N]" in (tmp_path / "out.csv").read_text()
    assert QImage(str(tmp_path / "out.png")).width() > 1000
    assert "<polyline" in (tmp_path / "out.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_lab_fits_the_full_formula_to_a_dropped_rig_file(user, tmp_path):
    points = RIG["measure"](wb.load_tyre("slick"), 30, (0.5, 1), (0, 0.07), (1,), ())
    path = RIG["write_sae"](tmp_path / "run.dat", points)
    drop(user, path)
    lab = lab_of(user)
    user.until(lab.condition.isVisible, 120)
    assert lab.tyre.model == "Magic Formula 6.1" and "120 points settled" in lab.model.text()
    assert lab.plot.chart.caption == "190 kPa, camber 0.0°" and lab.condition.count() == 3
    user.bot.keyClick(lab.condition, Qt.Key.Key_Down)
    user.until(lambda: lab.plot.chart.caption == "190 kPa, camber 4.0°")
    lab.family.activated.emit(0)
    user.until(lambda: lab.plot.chart.caption == "fit to run on asphalt")
    user.bot.mouseClick(lab.buttons["report"], LEFT)
    report = lab.findChild(FitReport)
    [row] = report.table.findItems("PPY1", Qt.MatchFlag.MatchExactly)
    assert "only one pressure" in row.text(2) and "SAE" in report.notices.toPlainText()
    report.close()

    lab.fit(path.rename(tmp_path / "other.dat"))
    lab.fitter.begin()  # now, so that Cancel comes before the result
    user.bot.mouseClick(lab.fitter.cancel_button, LEFT)
    user.until(lambda: not user.context.jobs.busy)
    user.let_run(0.1)
    assert lab.tyre.name == "fit to run" and not lab.fitter.bar.isVisible()

    messages = user.answer(QMessageBox.StandardButton.Ok)
    path.write_text("SA,FY\n1,2\n3,4\n")
    drop(user, path)
    user.until(lambda: messages)
    assert "no 'fz' column" in messages[0]


@pytest.mark.slow
def test_the_lab_saves_pac2002_and_says_how_near_it_is(user, tmp_path):
    drop(user, FOLDER / "sport.tir")
    lab = lab_of(user)
    user.answer(tmp_path / "out.tir")
    user.bot.mouseClick(lab.buttons["pac2002"], LEFT)
    assert wb.load_tyre(tmp_path / "out.tir").model == "Magic Formula 5.2"
    assert lab.conversion.isVisible() and "Largest differences" in lab.conversion.text()


@pytest.mark.slow
def test_the_status_bar_says_when_a_tyre_is_beyond_its_file(user, tmp_path):
    (tmp_path / "a.tir").write_text((FOLDER / "road.tir").read_text().replace("= 11400", "= 2000"))
    user.context.setups.edit({"tyres.rear.file": tmp_path / "a.tir"})
    user.until(lambda: user.feature(Tyres).warning.text().startswith("RL, RR: outside"))


def test_edits_are_recovered_though_their_tyre_file_has_gone(samples, tmp_path):
    stored = json.loads((samples / "recovery-1.json").read_text())
    stored["setups"][0]["values"] |= {"tyres.rear.file": "gone.tir", "chassis.mass": 1111}
    (tmp_path / "left.json").write_text(json.dumps(stored))
    assert read_recovery_file(tmp_path / "left.json").setups[0].vehicle["chassis.mass"] == 1111


@pytest.mark.slow
def test_the_bike_has_handles_only_where_it_has_a_force(start):
    user = start("dirt-bike")
    user.tap(Qt.Key.Key_T, CONTROL)
    lab = lab_of(user)
    user.bot.mouseClick(lab.compact_button, LEFT)
    user.until(lambda: lab.tyre["law"] == "compact")
    assert not lab.plot.handles
    user.bot.mouseClick(lab.small["fx"], LEFT)
    user.until(lambda: len(lab.plot.handles) == 3)
