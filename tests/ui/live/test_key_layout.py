"""Keyboards other than the US one. The layouts and the key presses are the X server's own."""

import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

import workbench as wb
from sim.vehicles.kinds import KINDS
from ui.app.commands.keymap import Keymap
from ui.app.settings import Settings
from ui.app.window import all_commands
from ui.live.key_layout import KeyLayout, ask_the_system, place_of
from ui.startup.features import FEATURES

X_CODES = {"Q": 24, "W": 25, "P": 33, "A": 38, "S": 39, "D": 40}
DRIVING = {"W": "go", "S": "stop", "A": "left", "D": "right"}
FRENCH = {"Q": "a", "W": "z", "A": "q", "Z": "w", "M": ",", ";": "m", ",": ";", "[": "^"}
CAR = KINDS["car"]


@pytest.fixture
def switch_to(qapp, need):
    """Only on the display that xvfb-run made for these tests, never on a person's own."""
    tools = shutil.which("setxkbmap") and shutil.which("xdotool")
    private = "xvfb-run" in os.environ.get("XAUTHORITY", "") and qapp.platformName() == "xcb"
    need(tools and private, "xvfb-run, setxkbmap and xdotool")

    def switch_to(layout):
        subprocess.run(["xdotool", "key", "shift"], check=True)  # its keyboard becomes the core one
        subprocess.run(["setxkbmap", layout], check=True)

    yield switch_to
    switch_to("us")


def press(verb, place):
    subprocess.run(["xdotool", verb, str(X_CODES[place])], check=True)


@pytest.mark.slow
@pytest.mark.parametrize(("layout", "labels"), [("fr", "ZSQD"), ("ru", "ЦЫФВ"), ("gr", "ςΣΑΔ")])
@pytest.mark.slow
def test_the_same_four_places_drive_and_show_the_users_letters(user, switch_to, layout, labels):
    switch_to(layout)
    controller, keymap = user.context.controller, user.context.actions.keymap
    for place, action in DRIVING.items():
        press("keydown", place)
        user.until(lambda: controller.keyboard.held)
        assert controller.keyboard.held == {action}
        press("keyup", place)
        user.until(lambda: not controller.keyboard.held)
    assert "".join(key for key, _ in keymap.hint(wb.load_vehicle("coupe"))[:4]) == labels
    press("key", "P")
    user.until(lambda: controller.paused)
    press("key", "Q")
    user.until(lambda: user.context.setups.index == 1)

    before_any_key = KeyLayout()
    before_any_key.set_labels(ask_the_system())
    assert "".join(map(before_any_key.label, DRIVING)) == labels


def keymap_with(labels, settings=None):
    layout = KeyLayout()
    layout.set_labels(labels)
    return Keymap(settings or Settings(), all_commands(FEATURES), layout)


def test_a_key_that_was_chosen_and_stored_by_its_letter_is_still_that_letter():
    keymap = keymap_with(FRENCH, Settings(keys={"car": {"go": ["W"]}}))
    assert (
        keymap.bindings(CAR)[0].keys == ("Z",)
        and keymap.hint(wb.load_vehicle("coupe"))[0][0] == "W"
    )


@pytest.mark.parametrize(("labels", "stored"), [(FRENCH, "W"), ({"Z": "я"}, "Z")])
def test_a_chosen_key_is_stored_by_a_latin_letter_and_comes_back(labels, stored):
    keymap = keymap_with(labels)
    keymap.assign(CAR, keymap.entries(CAR)[0], 0, "Z")
    assert Settings.load().keys["car"]["go"][0] == stored
    assert keymap_with(labels, Settings.load()).bindings(CAR)[0].keys[0] == "Z"


@pytest.mark.parametrize("labels", [FRENCH, {"Y": "z", "Z": "y", "[": "ü", "]": "+", "/": "-"}])
def test_no_two_commands_share_a_shortcut(labels):
    keymap = keymap_with(labels)
    keys = keymap.command_keys(CAR)
    shortcuts = [key.toString() for each in keys.values() for key in keymap.shortcuts(each)]
    assert len(shortcuts) == len(set(shortcuts)) and {"[", "-", "Ctrl+Z"} <= set(shortcuts)


@pytest.mark.parametrize(
    ("platform", "scan_code", "virtual_key", "place"),
    [
        ("windows", 0x11, 0x5A, "W"),
        ("windows", 0x148, 0x26, ""),
        ("wayland", 38, 0, "A"),
        ("cocoa", 0, 0x0D, "W"),
        ("cocoa", 0, 0x00, "A"),
        ("cocoa", 0, 0x23, "P"),
        ("cocoa", 0, 0x2F, "."),
        ("offscreen", 25, 0, ""),
    ],
)
def test_each_platforms_codes_name_the_place(platform, scan_code, virtual_key, place):
    plain = Qt.KeyboardModifier.NoModifier
    event = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Z, plain, scan_code, virtual_key, 0x100)
    assert place_of(event, platform) == place


def test_macos_keeps_its_own_key_for_hiding(monkeypatch):
    keymap = keymap_with({})
    monkeypatch.setattr(sys, "platform", "darwin")
    assert keymap.command_keys(CAR)["start_page"] == ("Ctrl+Shift+H",)
