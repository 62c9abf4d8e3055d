import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import workbench as wb
from ui.app.settings import Settings
from ui.app.tuning.setups import Setup
from ui.app.window import Window
from ui.startup.features import FEATURES

COMPILING = 180_000  # ms


class User:
    """Works a real window with real events, and looks at what it painted."""

    def __init__(self, qtbot, vehicle, map, features):
        self.bot = qtbot
        vehicle, settings = wb.load_vehicle(vehicle), Settings.load()
        settings.muted = True
        self.window = Window(Setup(vehicle, vehicle), wb.load_map(map), settings, features)
        self.context, self.feature = self.window.context, self.window.feature
        self.context.controller.set_paused(True)  # so that a slow start gives no longer a recording
        self.window.show()
        qtbot.waitUntil(lambda: self.context.viewport.frames_painted > 0, timeout=COMPILING)
        self.activate()
        self._advance(24)
        self.context.controller.set_paused(False)

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    @property
    def drive(self):
        return self.context.controller.drive

    def __getitem__(self, channel):
        return self.drive.frame().row[channel]

    @property
    def focus(self):
        return QApplication.focusWidget() or self.window

    def _keys_go_to(self):
        """No window manager gives the keys back after a dialog."""
        active = QApplication.activeWindow()
        if not (active and active.isVisible()) and not QApplication.activeModalWidget():
            self.activate()
        return self.focus

    def hold(self, key):
        self.bot.keyPress(self._keys_go_to(), key)

    def release(self, key):
        self.bot.keyRelease(self.focus, key)

    def tap(self, key, *modifier):
        self.bot.keyClick(self._keys_go_to(), key, *modifier)

    def until(self, condition, seconds=20):
        self.bot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def let_run(self, seconds):
        """Of simulated time, so that a slow machine changes nothing."""
        end = self["time"] + seconds
        self.until(lambda: self["time"] >= end, 20 + seconds)

    def _advance(self, ticks):
        with self.drive.thread.halted():
            self.drive.thread.advance(self.drive.tick + ticks)

    def step_until(self, condition, seconds=20):
        """Pauses, and drives on a frame at a time with the keys that are held. A live drive would
        pass the instant by as much as the machine is slow."""
        self.context.controller.set_paused(True)
        end = self["time"] + seconds
        while not condition():
            assert self["time"] < end
            self._advance(4)
            self.let_paint(1)

    def step_for(self, seconds):
        end = self["time"] + seconds
        self.step_until(lambda: self["time"] >= end, seconds + 1)

    def let_paint(self, frames=18):
        """By default, long enough for every dock to have had its turn."""
        end = self.context.viewport.frames_painted + frames
        self.until(lambda: self.context.viewport.frames_painted >= end)

    def pixels(self, widget):
        self.let_paint()
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        flat = np.frombuffer(image.constBits(), np.uint8)
        return flat.reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def count(self, pixels, colour, within=24):
        return int((np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=-1) <= within).sum())

    def answer(self, *answers):
        """Answer the next dialogs in turn: a path for a file dialog, a button for a message.
        Returns a list that collects the messages' texts."""
        answers, texts, timer = list(answers), [], QTimer(self.window)

        def look():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QMessageBox):
                texts.append(dialog.text())
                dialog.button(answers.pop(0)).click()
            elif isinstance(dialog, QFileDialog):
                dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
                dialog.focusWidget().setText(str(answers.pop(0)))
                dialog.accept()
            if not answers:
                timer.stop()

        timer.timeout.connect(look)
        timer.start(20)
        return texts

    def leave(self):
        self.window.ask_on_close = False
        self.window.close()


@pytest.fixture
def start(qtbot):
    """Opens windows, and fails a test that leaves a thread or a timer running."""
    users, threads = [], set(threading.enumerate())

    def start(vehicle="coupe", map="flat", features=FEATURES):
        users.append(User(qtbot, vehicle, map, features))
        return users[-1]

    yield start
    for user in users:
        thread = user.drive and user.drive.thread
        user.leave()
        assert not (thread and thread.isRunning())
        assert not [
            timer
            for timer in user.window.findChildren(QTimer)
            if timer.parent() is user.window and timer.isActive()
        ]
        jobs = user.context.jobs  # closing need not wait for one, but it must end
        qtbot.waitUntil(lambda jobs=jobs: not jobs.busy, timeout=COMPILING)
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [each for each in set(threading.enumerate()) - threads if "Dummy" not in each.name]


@pytest.fixture
def user(start):
    return start()
