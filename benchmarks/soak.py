"""Drives, clicks and changes vehicles and maps at random in the real window, and watches for
exceptions, growing memory and stuck keys.

Run with `python benchmarks/soak.py [MINUTES [SEED]]` on a display. Dialogs are cancelled, so it
writes no file, and it keeps its settings in a folder of its own.
"""

import faulthandler
import gc
import os
import random
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QMessageBox,
    QSlider,
    QTabBar,
    QWidget,
)

import workbench as wb
from presets.lesson import shipped_lessons
from ui.launch import Lifetime, Options
from ui.settings import Settings
from ui.setups import Setup
from ui.window import Window

_DRIVING = [getattr(Qt.Key, f"Key_{name}") for name in ("W", "W", "W", "A", "D", "S", "Space")]
_BETWEEN = 120  # ms between two acts
_LEFT = Qt.MouseButton.LeftButton


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


class Monkey:
    def __init__(self, window: Window, seed: int) -> None:
        self.window, self.chance = window, random.Random(seed)
        self.held: set[Qt.Key] = set()
        self.acts, self.faults = 0, Counter[str]()
        self._weights = {
            self.drive: 40,
            self.click: 22,
            self.command: 14,
            self.choose: 5,
            self.drag: 10,
            self.let_go: 5,
            self.show_dock: 2,
            self.change_vehicle: 1,
            self.change_map: 1,
            self.open_lesson: 0.3,
            self.resize: 0.5,
        }
        self._answering = QTimer(window, interval=150)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

    def act(self) -> None:
        self.acts += 1
        self.chance.choices(list(self._weights), list(self._weights.values()))[0]()

    def _answer(self) -> None:
        if popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, QDialog) and dialog.isVisible():
                discard = QMessageBox.StandardButton.Discard
                chosen = isinstance(dialog, QMessageBox) and dialog.button(discard)
                chosen.click() if chosen else dialog.reject()
                self.window.activateWindow()

    def _any(self, *sorts: type[QWidget]) -> QWidget | None:
        found = [each for sort in sorts for each in self.window.findChildren(sort)]
        found = [each for each in found if each.isEnabled() and not each.visibleRegion().isEmpty()]
        return self.chance.choice(found) if found else None

    def _within(self, widget: QWidget) -> QPoint:
        return QPoint(*(self.chance.randrange(max(side, 1)) for side in widget.size().toTuple()))

    def _key(self, key: Qt.Key, down: bool) -> None:
        (self.held.add if down else self.held.discard)(key)
        (QTest.keyPress if down else QTest.keyRelease)(
            self.window.focusWidget() or self.window, key
        )

    def drive(self) -> None:
        key = self.chance.choice(_DRIVING)
        self._key(key, key not in self.held)

    def let_go(self) -> None:
        for key in list(self.held):
            self._key(key, False)
        if stuck := self.window.keyboard.held:
            self.faults[f"stuck: {sorted(stuck)}"] += 1

    def click(self) -> None:
        if widget := self._any(QAbstractButton, QTabBar):
            QTest.mouseClick(widget, _LEFT, pos=self._within(widget))

    def command(self) -> None:
        actions = [each for each in self.window.actions() if each.isEnabled() and each.isVisible()]
        if (action := self.chance.choice(actions)) is not self.window.menus.actions["quit"]:
            action.trigger()

    def choose(self) -> None:
        if isinstance(box := self._any(QComboBox), QComboBox):
            QTest.keyClick(box, self.chance.choice((Qt.Key.Key_Down, Qt.Key.Key_Up)))

    def drag(self) -> None:
        """A slider, or whatever lies at some point of the window."""
        anything = self.window.childAt(self._within(self.window))
        if widget := self.chance.choice((self._any(QSlider), anything)):
            QTest.mousePress(widget, _LEFT, pos=self._within(widget))
            QTest.mouseMove(widget, end := self._within(widget))
            QTest.mouseRelease(widget, _LEFT, pos=end)

    def show_dock(self) -> None:
        self.chance.choice(list(self.window.docks.by_name.values())).toggleViewAction().trigger()

    def change_vehicle(self) -> None:
        self.window.filing.open(self.chance.choice(wb.Vehicle.names()))

    def change_map(self) -> None:
        self.window.open_map(self.chance.choice(wb.Map.names()))

    def open_lesson(self) -> None:
        self.window.lessons.open_lesson(self.chance.choice(list(shipped_lessons())))

    def resize(self) -> None:
        self.window.resize(self.chance.randint(1280, 1600), self.chance.randint(720, 900))


def main(minutes: str = "30", seed: str = "1") -> int:
    faulthandler.enable()
    gc.disable()  # as the program does; `Lifetime` collects
    application, coupe = QApplication([]), wb.load_vehicle("coupe")
    window = Window(Setup(coupe, coupe), wb.load_map("playground"), Settings())
    lifetime, monkey = Lifetime(window, Options()), Monkey(window, int(seed))

    def note(*raised: object) -> None:
        text = "".join(traceback.format_exception(*raised))
        place = "".join(text.splitlines(keepends=True)[-4:])
        if place not in monkey.faults:
            print(f"at act {monkey.acts}: {text}", flush=True)
        monkey.faults[place] += 1

    sys.excepthook = note
    threading.excepthook = lambda raised: note(*raised[:3])
    began, reports = time.monotonic(), iter(range(1, 1000))
    due = next(reports)

    def turn() -> None:
        nonlocal due
        try:
            monkey.act()
        finally:
            timer.start()
        if time.monotonic() - began > due * float(minutes) * 6:
            application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            print(
                f"{due * float(minutes) / 10:4.1f} min, {monkey.acts} acts: "
                f"{resident_megabytes():.0f} MB, {len(application.allWidgets())} widgets, "
                f"{threading.active_count()} threads",
                flush=True,
            )
            if (due := next(reports)) > 10:
                timer.stop()
                lifetime.quit()

    timer = QTimer(singleShot=True, interval=_BETWEEN)
    timer.timeout.connect(turn)
    window.viewport.first_painted.connect(timer.start)
    window.show()
    application.exec()
    print(f"faults: {dict(monkey.faults) or 0}", flush=True)
    if window.busy:
        os._exit(bool(monkey.faults))
    return bool(monkey.faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = folder
        sys.exit(main(*sys.argv[1:]))
