"""A user who drives, clicks, types, saves and opens at random, in the real program."""

import faulthandler
import gc
import os
import random
import re
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QSlider,
    QTabBar,
    QWidget,
)

import workbench as wb
from presets.lessons.lesson import shipped_lessons
from ui.app.tuning.setups import Setup
from ui.app.window import Window
from ui.features.lessons.feature import Lessons
from ui.startup import launch

_DRIVING = [getattr(Qt.Key, f"Key_{name}") for name in ("W", "W", "W", "A", "D", "S", "Space")]
_TYPED = ("0", "1", "1,5", "-3", "12", "400", "1e9", "nan", "30 km/h", "mass", "<b>", "")
_BETWEEN = 120  # ms between two acts
_LEFT = Qt.MouseButton.LeftButton


class Monkey:
    def __init__(self, window: Window, seed: int, folder: Path) -> None:
        """It opens and saves files only in `folder`."""
        self.window, self.chance, self._folder = window, random.Random(seed), folder
        os.chdir(folder)
        window.context.settings.remember_file(
            folder / "a.toml"
        )  # which is where dialogs then start
        self.held: set[Qt.Key] = set()
        self.acts, self.faults = 0, Counter[str]()
        self._weights = {
            self.drive: 40,
            self.click: 22,
            self.command: 14,
            self.choose: 5,
            self.drag: 10,
            self.let_go: 5,
            self.type: 3,
            self.show_dock: 2,
            self.change_vehicle: 1,
            self.change_map: 1,
            self.open_lesson: 0.3,
            self.resize: 0.5,
        }
        self._answering = QTimer(window, interval=150)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

        self.turns = QTimer(window, singleShot=True, interval=_BETWEEN)
        self.turns.timeout.connect(self._act)
        sys.excepthook = self._note
        threading.excepthook = lambda raised: self._note(*raised[:3])

    def _note(self, *raised: object) -> None:
        lines = traceback.format_exception(*raised)
        if (place := "".join(lines[-2:])) not in self.faults:
            print(f"at act {self.acts}:", *lines, sep="\n", file=sys.stderr, flush=True)
        self.faults[place] += 1

    def _act(self) -> None:
        """The next waits for this one, which may be in a dialog."""
        self.acts += 1
        try:
            self.chance.choices(list(self._weights), list(self._weights.values()))[0]()
        finally:
            self.turns.start()

    def _answer(self) -> None:
        if popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, QDialog) and dialog.isVisible():
                QTimer.singleShot(0, dialog, lambda dialog=dialog: self._close(dialog))

    def _close(self, dialog: QDialog) -> None:
        buttons = [each for each in dialog.findChildren(QPushButton) if each.isVisible()]
        if isinstance(dialog, QFileDialog):
            self._choose_file(dialog)
        elif dialog.inherits("QPrintDialog"):  # there may be a real printer
            dialog.reject()
        elif buttons and (isinstance(dialog, QMessageBox) or self.chance.random() < 0.7):
            self.chance.choice(buttons).click()
        else:
            dialog.reject()
        self.window.activateWindow()

    def _choose_file(self, dialog: QFileDialog) -> None:
        """Mostly one of the sort that it asks for."""
        suffixes = re.findall(r"\*(\.\w+)", dialog.selectedNameFilter())
        paths = sorted(self._folder.glob("*.*"))
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            paths = [self._folder]
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            paths = [self._folder / f"{name}{suffix}" for name in "ab" for suffix in suffixes]
        elif self.chance.random() < 0.8:
            paths = [path for path in paths if path.suffix in suffixes]
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        if field is not None and paths and self.chance.random() < 0.6:
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            field.setText(str(self.chance.choice(paths)))
            dialog.accept()
        if dialog.isVisible():
            dialog.reject()

    def _any(self, *sorts: type[QWidget]) -> QWidget | None:
        found = [each for sort in sorts for each in self.window.findChildren(sort)]
        found = [each for each in found if each.isEnabled() and not each.visibleRegion().isEmpty()]
        found = [each for each in found if not isinstance(each.window(), QFileDialog)]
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
        assert not self.window.context.controller.keyboard.held, "a key is stuck"

    def click(self) -> None:
        if widget := self._any(QAbstractButton, QTabBar):
            QTest.mouseClick(widget, _LEFT, pos=self._within(widget))

    def command(self) -> None:
        actions = [each for each in self.window.actions() if each.isEnabled() and each.isVisible()]
        if (action := self.chance.choice(actions)) is not self.window.context.actions["quit"]:
            action.trigger()

    def choose(self) -> None:
        if isinstance(box := self._any(QComboBox), QComboBox):
            QTest.keyClick(box, self.chance.choice((Qt.Key.Key_Down, Qt.Key.Key_Up)))

    def type(self) -> None:
        if field := self._any(QLineEdit):
            self.let_go()
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, self.chance.choice(_TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def drag(self) -> None:
        """A slider, or whatever lies at some point of the window."""
        anything = self.window.childAt(self._within(self.window))
        if widget := self.chance.choice((self._any(QSlider), anything)):
            QTest.mousePress(widget, _LEFT, pos=self._within(widget))
            QTest.mouseMove(widget, end := self._within(widget))
            QTest.mouseRelease(widget, _LEFT, pos=end)

    def show_dock(self) -> None:
        self.chance.choice(
            list(self.window.context.layout.docks.by_name.values())
        ).toggleViewAction().trigger()

    def change_vehicle(self) -> None:
        self.window.context.files.presets.open(self.chance.choice(wb.Vehicle.names()))

    def change_map(self) -> None:
        self.window.context.files.open_map(self.chance.choice(wb.Map.names()))

    def open_lesson(self) -> None:
        self.window.feature(Lessons).open_lesson(self.chance.choice(list(shipped_lessons())))

    def resize(self) -> None:
        self.window.resize(self.chance.randint(1280, 1600), self.chance.randint(720, 900))


def open_with(begin: Callable[[Window, launch.Lifetime], None]) -> None:
    """Run the program as `workbench` does, and call `begin` as soon as its window exists."""

    class Watched(launch.Lifetime):
        def __init__(self, window: Window, options: launch.Options) -> None:
            super().__init__(window, options)
            begin(window, self)

    faulthandler.enable()
    gc.disable()
    coupe = wb.load_vehicle("coupe")
    with mock.patch.object(launch, "Lifetime", Watched):
        launch.open_window(Setup(coupe, coupe), wb.load_map("playground"), launch.Options())
