"""File ▸ New Vehicle, in the real window."""

import pytest
from PySide6.QtCore import Qt

import workbench as wb
from ui.features.new_vehicle.feature import NewVehicle
from ui.widgets.dialogs import Button


def fill_in(user, folder, vehicle_class, **figures):
    user.context.actions["new_vehicle"].trigger()
    dialog = user.feature(NewVehicle).dialog
    dialog.folder = folder
    dialog.classes.setCurrentIndex(dialog.classes.findData(vehicle_class))
    for name, text in figures.items():
        field = dialog.name if name == "name" else dialog.form.fields[name]
        field.selectAll()
        user.bot.keyClicks(field, text)
    return dialog


@pytest.mark.slow
def test_a_kart_is_typed_in_saved_and_driven(start, tmp_path):
    user = start(map="playground")
    figures = {"mass": "145", "wheelbase": "1040", "power": "28 hp", "tyre": "10x4.5-5"}
    dialog = fill_in(user, tmp_path, "kart", name="club", com_height="255", **figures)
    user.until(lambda: dialog.form.fields["length"].placeholderText() == "1832")
    assert "Inertias" in dialog.report.toPlainText() and not dialog.picture.pixmap().isNull()
    assert dialog.width() <= 1100 and dialog.height() <= 640
    user.bot.keyClick(dialog.form.fields["tyre"], Qt.Key.Key_Return)
    assert dialog.isVisible()
    dialog.drive.click()
    kart = user.drive.vehicle
    assert not dialog.isVisible() and kart == wb.load_vehicle(tmp_path / "club.toml")
    assert kart.total_mass == pytest.approx(145) and kart["tyres.front.radius"] == 0.127
    assert kart["chassis.com_height"] == pytest.approx(0.255)
    user.activate()
    user.hold(Qt.Key.Key_W)
    user.until(lambda: user["speed"] > 3)
    assert user.drive.map.name == "autocross"
    assert not any(fill_in(user, tmp_path, "pickup").form.typed().values())


@pytest.mark.slow
def test_faults_show_together_and_what_was_typed_stays(user, tmp_path):
    (tmp_path / "taken.toml").write_text("mine")
    typed = {
        "mass": "2.3",
        "tyre": "<b>big",
        "power": "400",
        "torque": "200",
        "power_speed": "4000",
    }
    dialog = fill_in(user, tmp_path, "pickup", name="taken", **typed)
    dialog.drive.click()
    report = dialog.report.toPlainText()
    for words in ("already in this folder", "40 kg to", "'<b>big' is not a tyre", "up to 83.78 kW"):
        assert words in report
    assert dialog.isVisible() and (tmp_path / "taken.toml").read_text() == "mine"
    dialog.reject()
    assert fill_in(user, tmp_path, "street-bike").form.typed().items() >= typed.items()
    assert not any(dialog.form.fields[name].isEnabled() for name in ("track", "com_height"))


@pytest.mark.slow
def test_unsaved_edits_are_asked_about_first(user, tmp_path):
    user.context.setups.edit({"chassis.mass": 1300})
    dialog = fill_in(user, tmp_path, "suv")
    user.answer(Button.Cancel)
    dialog.drive.click()
    assert dialog.isVisible() and not list(tmp_path.glob("*.toml"))
    assert user.drive.vehicle["chassis.mass"] == 1300
