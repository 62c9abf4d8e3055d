"""Editing, saving and loading in the real window."""

import json
import shutil

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QMessageBox

import workbench as wb
from ui.app.files.recovery import recovery_folder
from ui.app.tuning.setups import Setup, Setups
from ui.features.parameters.feature import Parameters
from ui.features.presets.feature import Presets
from ui.widgets.dialogs import Button

Key, CONTROL, SPRING = Qt.Key, Qt.ControlModifier, "suspension.front.spring_rate"


def enter(user, key, text):
    field = user.feature(Parameters).panel.row(key).editor.field
    field.setFocus()
    field.selectAll()
    user.bot.keyClicks(field, text)
    user.tap(Key.Key_Return)


@pytest.mark.slow
def test_every_parameter_has_an_editor_that_shows_it_unchanged(user):
    for key in user.drive.vehicle:
        assert user.feature(Parameters).panel.row(key).mark.text() == ""
    assert not user.window.isWindowModified()


@pytest.mark.slow
def test_a_spring_changes_while_driving_and_undoes(user):
    user.hold(Key.Key_W)
    user.until(lambda: user["speed"] > 1)
    drive = user.drive
    enter(user, SPRING, "80,5")
    assert user.drive is drive and user["speed"] > 1
    assert drive.thread.simulator.model[0].parameters.suspension[0].spring_rate == 80500
    assert user.feature(Parameters).panel.row(SPRING).mark.text() and user.window.isWindowModified()
    assert len(user.context.setups.active.undo) == 1  # not 8, then 80, on the way
    user.tap(Key.Key_Z, CONTROL)
    assert drive.vehicle[SPRING] == 49000 and not user.window.isWindowModified()
    user.tap(Key.Key_Y, CONTROL)
    assert drive.vehicle[SPRING] == 80500


@pytest.mark.slow
def test_one_drag_is_one_undo_and_the_wheel_changes_nothing(user, qtbot):
    slider = user.feature(Parameters).panel.row("chassis.mass").editor.slider
    user.let_paint()
    spot = QPointF(5, 5)
    QApplication.sendEvent(
        slider,
        QWheelEvent(
            spot,
            spot,
            QPoint(),
            QPoint(0, 120),
            Qt.NoButton,
            Qt.NoModifier,
            Qt.NoScrollPhase,
            False,
        ),
    )
    assert user.drive.vehicle["chassis.mass"] == 1240
    handle = QPoint(
        round(5 + (slider.width() - 11) * slider.value() / slider.maximum()), slider.height() // 2
    )
    qtbot.mousePress(slider, Qt.LeftButton, pos=handle)
    for step in (3, 6, 9):
        qtbot.mouseMove(slider, handle + QPoint(step, 0))
    qtbot.mouseRelease(slider, Qt.LeftButton, pos=handle + QPoint(9, 0))
    assert user.drive.vehicle["chassis.mass"] > 1300
    assert len(user.context.setups.active.undo) == 1


@pytest.mark.parametrize(
    ("text", "reason"), [("9999", "out of range"), ("5 kg", "wrong unit"), ("1,500", "ambiguous")]
)
def test_a_refused_value_says_why_and_changes_nothing(user, text, reason):
    enter(user, SPRING, text)
    assert (
        SPRING in user.feature(Parameters).panel.help.text()
        and reason in user.feature(Parameters).panel.help.text()
    )
    assert user.drive.vehicle[SPRING] == 49000
    assert user.feature(Parameters).panel.row(SPRING).editor.field.text() == "49"


def test_gear_ratios_are_edited_as_a_list(user):
    enter(user, "gearbox.ratios", "3,5; 2; 1")
    assert user.drive.vehicle["gearbox.ratios"] == (3.5, 2, 1)


def test_searching_shows_only_the_matches(user):
    rows = [
        user.feature(Parameters).panel.row(key)
        for key in ("chassis.mass", "suspension.rear.anti_roll_bar")
    ]
    user.feature(Parameters).panel.search.setText("roll bar")
    assert [row.isVisible() for row in rows] == [False, True]


def test_one_key_swaps_two_setups_without_stopping(user):
    enter(user, SPRING, "90")
    drive = user.drive
    user.tap(Key.Key_Q)
    assert user.drive is drive and drive.vehicle[SPRING] == 49000
    user.tap(Key.Key_Q)
    assert drive.vehicle[SPRING] == 90000


@pytest.mark.slow
def test_save_asks_for_a_name_once_then_the_preset_opens_again(start, tmp_path):
    user, path = start(), tmp_path / "<b>stiff & low.toml"
    enter(user, SPRING, "90")
    differences = user.feature(Presets).panel.differences
    assert [differences.rows[SPRING].text(i) for i in range(3)] == [
        "Spring rate",
        "49 N/mm",
        "90 N/mm",
    ]
    user.answer(path)
    user.tap(Key.Key_S, CONTROL)
    assert wb.load_vehicle(path)[SPRING] == 90000 and not user.window.isWindowModified()
    assert user.feature(Presets).panel.name.text() == "<b>stiff & low"
    assert user.feature(Presets).panel.name.textFormat() == Qt.PlainText
    user.activate()
    enter(user, "chassis.mass", "1300")
    user.tap(Key.Key_S, CONTROL)
    user.leave()

    user = start()
    browser = user.feature(Presets).panel.browser
    browser.relist()
    browser.itemActivated.emit(browser.findItems("<b>stiff & low", Qt.MatchRecursive)[0], 0)
    assert (user.drive.vehicle[SPRING], user.drive.vehicle["chassis.mass"]) == (90000, 1300)


def test_a_bad_file_is_explained_and_the_vehicle_stays(user, tmp_path):
    (tmp_path / "bad.toml").write_text("chassis.mas = 1")
    enter(user, SPRING, "90")
    messages = user.answer(tmp_path / "bad.toml", Button.Ok)
    user.tap(Key.Key_O, CONTROL)
    assert "bad.toml: unknown key 'chassis.mas'" in messages[0]
    assert user.drive.vehicle[SPRING] == 90000


def test_closing_asks_about_unsaved_edits_and_a_failed_save_keeps_the_window(user, coupe):
    enter(user, SPRING, "90")
    user.answer(Button.Cancel)
    assert not user.window.close()
    messages = user.answer(Button.Save, coupe.path, Button.Ok)
    assert not user.window.close()
    assert "never overwritten" in messages[1]
    user.answer(Button.Discard)
    assert user.window.close()
    assert not list(recovery_folder().glob("*.json"))


def test_driving_keys_alone_are_no_reason_to_ask_unless_the_file_is_ones_own(coupe, tmp_path):
    for vehicle, edit, asks in (
        (coupe, {}, False),
        (coupe, {"chassis.mass": 1300}, True),
        (coupe.save(tmp_path / "own.toml"), {}, True),
    ):
        setups = Setups(Setup(vehicle, vehicle))
        setups.cycle("drivetrain.layout")
        setups.edit(edit)
        setups.cycle("assists.traction_control")
        assert setups.active.unsaved and setups.active.holds_work == asks


@pytest.mark.parametrize(("name", "after"), [("coupe", "rwd"), ("electric", "hub-motors")])
def test_a_driving_key_passes_over_what_the_vehicle_cannot_take(name, after):
    car = wb.load_vehicle(name).with_values({"drivetrain.layout": "fwd"})
    setups = Setups(Setup(car, car))
    setups.cycle("drivetrain.layout")
    assert setups.vehicle["drivetrain.layout"] == after


def test_saving_another_kind_over_the_other_setups_file_leaves_it_whole(coupe, tmp_path):
    car = coupe.with_values({"chassis.mass": 1500}).save(path := tmp_path / "both.toml")
    bike = wb.load_vehicle("street-bike")
    setups = Setups(first := Setup(car, car))
    setups.restore([first, Setup(bike, bike)], 1)
    setups.save(setups.active, path)
    assert first.saved.kind is car.kind and first.holds_work and first.vehicle == car
    setups.save(first, tmp_path / "car.toml")
    assert wb.load_vehicle(tmp_path / "car.toml") == car


@pytest.mark.slow
def test_unsaved_edits_come_back_after_a_crash_but_not_from_a_living_window(start):
    first = start()
    enter(first, SPRING, "90")
    first.until(lambda: list(recovery_folder().glob("*.json")))
    second = start()
    assert not second.context.files.presets.recoverable()
    first.leave()  # without the question, as a crash would
    second.context.files.presets.offer_recovery(any_vehicle=True)
    assert second.drive.vehicle[SPRING] == 90000 and second.window.isWindowModified()


def test_the_sample_of_recovery_format_1_comes_back_though_its_file_has_gone(user, samples):
    recovery_folder().mkdir(parents=True)
    (recovery_folder() / "damaged.json").write_text(json.dumps({"format": 1, "setups": [7]}))
    shutil.copy(samples / "recovery-1.json", recovery_folder())
    user.context.files.presets.offer_recovery(any_vehicle=True)
    assert [setup.vehicle["chassis.mass"] for setup in user.context.setups.all] == [1300, 1400]
    assert user.drive.vehicle.name == "gone"


def test_saving_takes_a_number_still_being_typed_and_keeps_an_editors_changes(start, tmp_path):
    (path := tmp_path / "mine.toml").write_text('format = 1\nbase = "coupe"\n')
    user = start(path)
    path.write_text(path.read_text() + "aero.drag_area = 0.9\n")
    field = user.feature(Parameters).panel.row("chassis.mass").editor.field
    field.setFocus()
    field.selectAll()
    user.bot.keyClicks(field, "1300")
    user.tap(Key.Key_S, CONTROL)
    saved = wb.load_vehicle(path)
    assert (saved["chassis.mass"], saved["aero.drag_area"]) == (1300, 0.9)
    assert saved == user.drive.vehicle and "aero.drag_area" in user.context.viewport.notice


def test_a_name_with_a_dot_still_gets_its_suffix(user, tmp_path):
    user.answer(tmp_path / "stiff v1.2")
    user.tap(Key.Key_S, CONTROL)
    assert (tmp_path / "stiff v1.2.toml").exists()


def test_enter_in_a_floating_dock_hands_the_keys_back(user):
    dock = user.context.layout.docks.by_name["Parameters"]
    dock.setFloating(True)
    dock.activateWindow()
    user.until(lambda: QApplication.activeWindow() is dock)
    enter(user, SPRING, "90")
    user.until(lambda: QApplication.focusWidget() is user.context.viewport)


def test_saving_both_setups_on_closing_keeps_both(start, coupe, tmp_path):
    user = start(coupe.save(tmp_path / "mine.toml"))
    user.context.setups.edit({"chassis.mass": 1000})
    user.tap(Qt.Key.Key_Q)
    user.context.setups.edit({"chassis.mass": 1300})
    save = QMessageBox.StandardButton.Save
    user.answer(save, save, tmp_path / "second.toml")
    assert user.window.close()
    masses = [wb.load_vehicle(tmp_path / name)["chassis.mass"] for name in ("mine", "second")]
    assert masses == [1000, 1300]


def test_an_unedited_setup_b_does_not_outlive_its_vehicle(user):
    user.tap(Qt.Key.Key_Q)
    user.context.files.presets.open("rally")
    user.tap(Qt.Key.Key_Q)
    assert user.context.setups.vehicle.name == "rally"


@pytest.mark.slow
def test_recovered_edits_keep_a_tyre_whose_file_has_gone(start, tmp_path):
    first = start()
    wb.load_tyre("slick").save(tmp_path / "my.tir")
    first.context.setups.edit({"tyres.front.file": tmp_path / "my.tir"})
    edited = first.context.setups.vehicle
    first.leave()
    (tmp_path / "my.tir").unlink()
    user = start()
    user.context.files.presets.offer_recovery(any_vehicle=True)
    assert user.context.setups.vehicle == edited
