import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from ui.app.commands.command import Command, in_menu_order
from ui.app.commands.findable import Findable
from ui.app.feature import Feature
from ui.app.files.router import FileType
from ui.app.layout.docks import RIGHT, Dock
from ui.features.search.dialog import SearchDialog
from ui.startup.features import FEATURES


class Notes(Feature):
    COMMANDS = {"notes": Command("Run", "Notes", ("Ctrl+9",), after="rewind")}

    def handlers(self):
        return {"notes": lambda: self.context.layout.docks.show("Notes")}

    def docks(self):
        return [Dock("Notes", RIGHT, QLabel)]

    def file_types(self):
        return [FileType((".notes",), self.open)]

    def open(self, path):
        self.context.layout.docks.contents("Notes").setText(path.read_text())


@pytest.mark.slow
def test_a_new_feature_needs_only_its_line_in_the_list(start, tmp_path):
    user = start(features=(*FEATURES, Notes))
    (tmp_path / "a.notes").write_text("More wing")
    user.context.files.open(tmp_path / "a.notes")
    user.tap("9", Qt.KeyboardModifier.ControlModifier)
    user.until(lambda: user.context.layout.docks.seen("Notes"))
    assert user.context.layout.docks.contents("Notes").text() == "More wing"
    assert user.context.actions.menus["Run"].actions()[1].text() == "Notes"


@pytest.mark.slow
def test_every_feature_handles_exactly_the_commands_that_it_declares(user):
    for feature_type in FEATURES:
        assert user.feature(feature_type).handlers().keys() == feature_type.COMMANDS.keys()


def test_two_features_cannot_declare_one_command():
    with pytest.raises(ValueError, match="notes"):
        in_menu_order([Notes.COMMANDS, Notes.COMMANDS])


@pytest.mark.parametrize("lab", ["tyre_lab", "suspension_lab"])
def test_a_labs_command_brings_it_back_from_under_the_start_page(user, lab):
    for command in (lab, "start_page", lab):
        user.context.actions[command].trigger()
    assert user.context.layout.lab and user.context.layout.overlay is None


def test_a_click_that_also_activates_a_found_command_chooses_it_once(qtbot):
    qtbot.addWidget(parent := QWidget())
    dialog, accepted = SearchDialog(parent, [Findable("Command", "Mute", "", "", print)]), []
    dialog.accepted.connect(lambda: accepted.append(dialog.chosen.title))
    for signal in (dialog.list.itemClicked, dialog.list.itemActivated):  # as on KDE
        signal.emit(dialog.list.topLevelItem(0), 0)
    assert accepted == ["Mute"]
