"""Finding one's own presets, reading their differences, and reloading what an editor saved."""

import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItemIterator

import workbench as wb
from ui.app.tuning.setups import Setup, Setups
from ui.features.presets.feature import Presets
from ui.features.replay.feature import Replay
from ui.features.workspaces.feature import Workspaces

SPRING = "suspension.front.spring_rate"


def preset(path, *lines, base="coupe"):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["format = 1", f'base = "{base}"', *lines, ""]))
    return path


def items(tree):
    return [each.value() for each in QTreeWidgetItemIterator(tree)]


def shown(tree):
    return [item.text(0) for item in items(tree) if not item.isHidden()]


@pytest.mark.slow
def test_own_folders_come_first_with_pictures_and_can_be_searched(start, tmp_path):
    mine = preset(tmp_path / "garage" / "mine.toml", 'description = "A soft saloon"')
    preset(tmp_path / "garage" / "bikes" / "red.toml", base="sport-bike")
    preset(tmp_path / "garage" / "a-map.toml", base="flat")
    (tmp_path / "garage" / "pyproject.toml").write_text("[project]\nname = 'x'")
    user = start(mine)
    user.window.resize(1280, 720)
    user.let_paint(3)
    user.context.layout.docks.show("Presets")
    panel = user.feature(Presets).panel
    user.until(lambda: shown(panel.browser) and not panel.browser.lacks_a_picture())
    assert shown(panel.browser)[:5] == ["garage", "mine", "garage / bikes", "red", "Shipped"]
    assert not user.context.files.presets.library.last_picture(str(mine)).isNull()
    panel.search.setText("garage sedan")
    assert shown(panel.browser) == ["garage", "mine"]

    user.tap("h", Qt.ControlModifier)
    page = user.feature(Workspaces).page
    user.let_paint(3)
    assert not page.horizontalScrollBar().maximum() and not page.verticalScrollBar().maximum()
    page.search.setText("motorbike garage")
    (found,) = [card for card in page.gallery.cards.values() if card.isVisible()]
    found.click()
    assert user.context.setups.vehicle.name == "red"


@pytest.mark.slow
def test_a_folder_outlasts_the_recent_files_until_it_is_taken_off_the_list(user, tmp_path):
    presets = user.context.files.presets
    presets.open(preset(tmp_path / "old" / "first.toml"))
    for count in range(9):
        presets.open(preset(tmp_path / "new" / f"{count}.toml"))
    assert [group.title for group in presets.library.groups()] == ["new", "old", "Shipped"]
    presets.library.set_listed(tmp_path / "new", False)
    assert [group.title for group in presets.library.groups()] == ["old", "Shipped"]


@pytest.mark.slow
def test_a_recent_preset_stays_listed_when_it_breaks(user, tmp_path):
    presets = user.context.files.presets
    presets.open(path := preset(tmp_path / "garage" / "mine.toml"))
    preset(path, "chassis.mass = = 1")
    assert [each.name for each in presets.library.groups()[0].presets] == ["mine"]
    assert presets.library.picture(str(path), 1.0).isNull()


@pytest.mark.slow
def test_no_value_of_the_differences_is_cut(user):
    user.window.resize(1280, 720)
    user.let_paint(3)
    user.context.layout.docks.show("Presets")
    curve = [(rpm, 1.2345 * torque) for rpm, torque in user.drive.vehicle["engine.torque_curve"]]
    edits = {"suspension.rear.rebound_damping": 12345.678, "chassis.mass": 1240.02}
    user.context.setups.edit({**edits, "engine.torque_curve": curve, "gearbox.ratios": [3.42, 2]})
    table = user.feature(Presets).panel.differences
    table.expandAll()
    user.let_paint(3)
    assert table.rows["chassis.mass"].text(2) == "1240.02 kg"
    assert table.rows["gearbox.ratios"].child(0).text(2) == "2"
    for column in (1, 2):
        widest = max(table.fontMetrics().horizontalAdvance(i.text(column)) for i in items(table))
        assert table.columnWidth(column) > widest
    assert table.header().length() <= table.viewport().width()


@pytest.mark.slow
def test_a_preset_reloads_under_unsaved_edits_and_a_broken_one_changes_nothing(start, tmp_path):
    base = preset(tmp_path / "base.toml")
    user = start(path := preset(tmp_path / "mine.toml", base="base.toml"))
    setups, drive, viewport = user.context.setups, user.drive, user.context.viewport
    setups.edit({SPRING: 90e3})
    edited = preset(
        tmp_path / "temporary", "chassis.mass = 1300", f"{SPRING} = 6e4", base=base.name
    )
    os.replace(edited, path)  # as many editors save
    user.until(lambda: drive.vehicle["chassis.mass"] == 1300)
    assert user.drive is drive and drive.vehicle[SPRING] == 90e3 and SPRING in viewport.notice
    assert setups.active.saved[SPRING] == 60e3 and setups.active.unsaved

    preset(base, "aero.drag_area = oops")
    user.until(lambda: "Not reloaded" in viewport.notice)
    preset(base, "aero.drag_area = 0.9")
    user.until(lambda: drive.vehicle["aero.drag_area"] == 0.9)
    setups.undo()
    assert drive.vehicle["aero.drag_area"] == 0.68 and drive.vehicle[SPRING] == 90e3


@pytest.mark.parametrize(
    ("lines", "base"), [(["engine.idle = 3000"], "coupe"), ([], "street-bike")]
)
def test_a_file_that_cannot_go_with_the_unsaved_edits_is_not_taken(tmp_path, lines, base):
    vehicle = wb.load_vehicle(path := preset(tmp_path / "mine.toml"))
    setups = Setups(Setup(vehicle, vehicle))
    setups.edit({"engine.redline": 5000})
    with pytest.raises(wb.InputError, match="unsaved edits"):
        setups.reload(setups.active, wb.load_vehicle(preset(path, *lines, base=base)))
    assert setups.vehicle == vehicle.with_values({"engine.redline": 5000})


@pytest.mark.slow
def test_a_map_reloads(start, tmp_path):
    user = start(map=(path := preset(tmp_path / "yard.toml", base="flat")))
    preset(path, "spawn.x = 40", base="flat")
    user.until(lambda: user["x"] == pytest.approx(40, abs=0.1))


def test_a_recent_file_that_cannot_be_looked_at_is_passed_over(user, tmp_path):
    """A name that is too long fails as a folder without permission does, and for root too."""
    context, lost = user.context, tmp_path / ("x" * 300)
    context.settings.remember(lost / "mine.toml")
    context.settings.section("bench")["folder"] = str(lost)
    user.feature(Workspaces).show_start_page()
    assert user.feature(Workspaces).on_start_page
    assert context.files.folder.is_dir() and user.feature(Replay).files._folder.is_dir()
