"""Clears the window for a lesson or a presentation, and puts it back as it was."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QToolBar

from ui.feature import LEFT
from ui.theme import DARK, PROJECTOR, THEMES

if TYPE_CHECKING:
    from ui.window import Window

DOCK = "Lesson"
CIRCLES = "Circles"  # a lesson's panel that is part of that dock
_SLIDE = 720  # pixels; type grows on a screen that is taller
_SHARE, _NARROWEST = 0.33, 330  # of the window's width, and pixels


class Arrangement:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._layout: QByteArray | None = None
        self._state = Qt.WindowState.WindowNoState
        self.presenting, self._driving, self._fitted = False, False, 0

    def set_presenting(self, presenting: bool) -> None:
        window, self.presenting = self._window, presenting
        larger = max(window.screen().size().height() / _SLIDE, 1) ** 0.8
        large = replace(PROJECTOR, scale=PROJECTOR.scale * larger)
        window.set_theme(large if presenting else THEMES.get(window.settings.theme, DARK))
        window.statusBar().setVisible(not presenting)
        if presenting:
            self._state = window.windowState()
        window.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._state)

    def show_only(self, docks: tuple[str, ...], driving: bool) -> None:
        """The tool bars are for driving."""
        window = self._window
        if self._layout is None:
            self._layout = window.saveState()
        for name, dock in window.docks.by_name.items():
            dock.setVisible(name in docks)
        for bar in window.findChildren(QToolBar):
            if bar.parent() is window:
                bar.setVisible(driving and not self.presenting)
        self._driving = driving
        self.show_timeline()
        self._show_tools(driving and not (self.presenting and docks))
        for name in docks:  # in one column, which leaves the view as wide as can be
            dock = window.docks.by_name[name]
            dock.setFloating(False)
            window.addDockWidget(LEFT, dock, Qt.Orientation.Vertical)
            window.docks.show(name)
        self._fit()
        QTimer.singleShot(0, window, self._fit)  # once the docks' contents have been laid out

    def show_timeline(self) -> None:
        """A presentation has it while a run is being examined."""
        if self.presenting:
            examining = self._driving and self._window.controller.playback is not None
            self._window.bench.timeline.setVisible(examining)

    def follow_size(self) -> None:
        if self._window.width() != self._fitted:
            self._fit()

    def _fit(self) -> None:
        window, self._fitted = self._window, self._window.width()
        if self._layout is not None and (dock := window.docks.by_name[DOCK]).isVisible():
            most = 400 * window.theme.scale
            width = round(max(min(_SHARE * window.width(), most), _NARROWEST))
            window.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
            window.resizeDocks([dock], [dock.minimumHeight()], Qt.Orientation.Vertical)

    def _show_tools(self, shown: bool) -> None:
        if (tools := self._window.menuBar().cornerWidget()) is not None:
            tools.setVisible(shown)

    def restore(self) -> None:
        if self._layout is not None:
            layout, self._layout = self._layout, None
            for dock in self._window.findChildren(QDockWidget):
                dock.hide()
            self._window.restoreState(layout)
            self._show_tools(True)
