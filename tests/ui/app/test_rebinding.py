import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel

from sim.vehicles.kinds import KINDS
from ui.app.commands.keymap import Keymap
from ui.app.commands.keys_dialog import KeysDialog
from ui.app.settings import Settings, settings_path, write_json
from ui.app.window import all_commands
from ui.live.key_layout import KeyLayout
from ui.startup.features import FEATURES

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def stored_keymap():
    return Keymap(Settings.load(), all_commands(FEATURES), KeyLayout())


def open_dialog(user):
    user.context.actions["rebind"].trigger()
    return user.window.findChildren(KeysDialog)[-1]


def press(user, dialog, name, *key):
    (button,) = (
        made for (entry, place), made in dialog.buttons.items() if (entry.name, place) == (name, 0)
    )
    user.bot.mouseClick(button, LEFT)
    user.bot.keyClick(button, *key)
    return button.text()


def close(user, dialog):
    dialog.accept()
    user.activate()


@pytest.mark.slow
def test_new_keys_work_at_once_are_shown_and_are_remembered(start):
    user = start()
    dialog = open_dialog(user)
    assert press(user, dialog, "go", Key.Key_I) == "I"
    assert press(user, dialog, "pause", Key.Key_J, CTRL) == "Ctrl+J"
    close(user, dialog)
    assert {("I", "Throttle"), ("Ctrl+J", "Pause")} <= set(user.context.viewport.hint)
    user.hold(Key.Key_W)
    user.tap(Key.Key_P)
    user.let_run(0.1)
    assert user["throttle"] == 0
    user.tap(Key.Key_J, CTRL)
    assert user.context.controller.paused
    user.tap(Key.Key_F1)
    texts = [each.text() for each in user.window.findChildren(QDialog)[-1].findChildren(QLabel)]
    assert "I or Up" in texts and "Ctrl+J" in texts
    user.leave()

    user = start()
    user.hold(Key.Key_I)
    user.until(lambda: user["throttle"] == 1)
    assert stored_keymap().bindings(KINDS["dirt-bike"])[0].keys == ("W", "Up")


@pytest.mark.slow
def test_a_clash_is_explained_and_changes_nothing_until_the_key_is_taken(user):
    dialog = open_dialog(user)
    assert press(user, dialog, "go", Key.Key_I, CTRL) == "W"
    assert "one key alone" in dialog.message.text()
    assert press(user, dialog, "go", Key.Key_Escape) == "W" and dialog.isVisible()
    assert press(user, dialog, "mute", Key.Key_1) == "M"
    assert "“Become the car” on the lab" in dialog.message.text()
    assert press(user, dialog, "handbrake", Key.Key_P) == "Space"
    assert "P already works “Pause”" in dialog.message.text()
    assert Settings.load().keys == {}
    user.bot.mouseClick(dialog.take, LEFT)
    assert dialog.message.text() == "“Pause” now has no key."
    close(user, dialog)
    user.hold(Key.Key_P)
    user.until(lambda: user["handbrake"] == 1)
    dialog = open_dialog(user)
    user.bot.mouseClick(dialog.defaults, LEFT)
    close(user, dialog)
    user.tap(Key.Key_P)
    assert user.context.controller.paused


def test_damaged_keys_take_their_defaults_and_no_key_does_two_things():
    car = {"go": ["Ctrl+W"], "stop": 3, "left": [None], "right": ["what"], "handbrake": ["p"]}
    stored = {"car": car | {"gone": ["U"]}, "lab": [], "window": {"mute": ["A, B"], "step": [""]}}
    write_json(settings_path(), {"format": 1, "keys": stored})
    keys = stored_keymap().keys(KINDS["car"])
    changed = {entry.name: now for entry, now in keys.items() if now != entry.defaults}
    assert changed == {"handbrake": ("P",), "pause": ()}


def test_no_declared_key_clashes():
    for kind in KINDS.values():
        keys = [key for entry in stored_keymap().entries(kind) for key in entry.defaults]
        assert len(keys) == len(set(keys)), kind.name
