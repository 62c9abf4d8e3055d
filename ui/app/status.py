"""The status bar: measured rates, the state of the sound, and the version."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QToolButton, QWidget

from ui.live.controller import Controller
from ui.live.meter import Counts, Meter
from ui.viewport.widget import Viewport
from ui.widgets.controls import label, say
from workbench.version import __version__


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller, viewport: Viewport) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self._controller, self._viewport = controller, viewport
        self.audio_counts: Callable[[], tuple[int, int]] = lambda: (0, 0)  # frames and underruns
        self._meter = Meter(self.counts())
        self.rate, self.frames, self.sound = (label(tone="dim") for _ in range(3))
        self.sound.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for widget, width in ((self.rate, 140), (self.frames, 64)):
            widget.setMinimumWidth(width)
            self.addPermanentWidget(widget)
        self.addPermanentWidget(self.sound, 1)
        self.version = label(f"Vehicle Workbench {__version__}", "dim")
        self.addPermanentWidget(self.version)
        self._tabs, self._before_version = 0, 3

    def add_tab(self, action: QAction) -> None:
        """At the left, after any others."""
        tab = QToolButton()
        tab.setDefaultAction(action)
        tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.insertPermanentWidget(self._tabs, tab)
        self._tabs += 1
        self._before_version += 1

    def add_indicator(self, widget: QWidget) -> None:
        """At the right, before the version."""
        self.insertPermanentWidget(self._before_version, widget)
        self._before_version += 1

    def counts(self) -> Counts:
        frames = self._viewport.frames_painted
        return Counts(*self._controller.tick_counts(), frames, *self.audio_counts())

    def refresh(self) -> None:
        if self._meter.seconds > 0.9:
            counts = self.counts()
            measured, self._meter = self._meter.read(counts), Meter(counts)
            self.rate.setText(f"Simulation {measured['sim_rate']:.0f} Hz")
            self.frames.setText(f"{measured['fps']:.0f} fps")

    def show_sound(self, text: str, warning: bool) -> None:
        say(self.sound, text, "warning" if warning else "dim")
