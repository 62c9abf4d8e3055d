"""Clears the window for a lab, a lesson or a presentation, and restores it after them."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QToolBar, QWidget

from ui.app.layout.docks import Docks
from ui.app.layout.navigation import Navigation
from ui.app.layout.pages import Pages
from ui.app.themes import ThemeSwitcher
from ui.live.controller import Controller

_COLUMN_SHARE = 0.33  # of the window's width
_NARROWEST, _WIDEST = 330, 400  # pixels; the widest grows with the theme's scale


class FocusMode(NamedTuple):
    """Only a few docks show, in one column, as in a lesson."""

    workspace: str  # that it counts as
    docks: tuple[str, ...]
    driving: bool  # whether the tool bar and the timeline are of use


class WindowLayout(QObject):
    """From the top: an overlay such as the start page, a lab, a focus mode, a presentation, and
    the user's own docks."""

    changed = Signal()
    resized = Signal()
    restore_requested = Signal()  # whoever began a focus mode or a presentation should end it
    escape_pressed = Signal()  # while presenting, and nothing else used it

    def __init__(
        self,
        window: QMainWindow,
        viewport: QWidget,
        tool_bar: QToolBar,
        controller: Controller,
        themes: ThemeSwitcher,
    ) -> None:
        super().__init__(window)
        self._window, self._tool_bar = window, tool_bar
        self._controller, self._themes = controller, themes
        self.docks, self.pages = Docks(window), Pages(viewport)
        self.overlay: QWidget | None = None
        self.navigation = Navigation(window, lambda: self.overlay)
        self.lab = ""  # the name of the one that is open
        self.focus_mode: FocusMode | None = None
        self.presenting = False
        self._timelines: list[QToolBar] = []
        self._page_under_lab = viewport
        self._windowed_state = Qt.WindowState.WindowNoState
        window.setCentralWidget(self.pages)
        window.installEventFilter(self)
        controller.playback_changed.connect(self._show_timelines)

    @property
    def size(self) -> QSize:
        return self._window.size()

    def add_timeline(self, bar: QToolBar) -> None:
        self._window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, bar)
        self._timelines.append(bar)

    def toggle_actions(self) -> list[QAction]:
        docks = [dock.toggleViewAction() for dock in self.docks.by_name.values()]
        return docks + [bar.toggleViewAction() for bar in self._timelines]

    def show_overlay(self, overlay: QWidget) -> None:
        """Over all between the menu bar and the status bar."""
        self.overlay = overlay
        overlay.setParent(self._window)
        self._fit_overlay()
        overlay.show()
        overlay.raise_()
        overlay.setFocus()
        self.changed.emit()

    def hide_overlay(self) -> None:
        if self.overlay is not None:
            self.overlay.hide()
            self.overlay = None
            self.pages.setFocus()
            self.changed.emit()

    def open_lab(self, name: str, page: QWidget) -> None:
        """A page with the whole window to itself."""
        self.hide_overlay()
        if name != self.lab:
            if not self.lab:
                self._page_under_lab = self.pages.currentWidget() or self._page_under_lab
            self.lab = name
            self._apply()  # first, as there is no room for the docks beside it
            self.pages.show_page(page)
            self.changed.emit()

    def shows_lab(self, name: str) -> bool:
        """Whether it is open, with no overlay over it."""
        return self.lab == name and self.overlay is None

    def close_lab(self, then_show: QWidget | None = None) -> None:
        """By default it goes back to the page that the lab replaced."""
        if self.lab:
            self.lab = ""
            self.pages.show_page(then_show or self._page_under_lab)
            self._apply()
            self.changed.emit()

    def reveal_docks(self) -> None:
        self.hide_overlay()
        self.close_lab()

    def reveal_dock(self, name: str) -> None:
        self.reveal_docks()
        self.docks.show(name)

    def set_focus_mode(self, mode: FocusMode | None) -> None:
        self.focus_mode = mode
        self._apply()
        self.changed.emit()

    def set_presenting(self, presenting: bool) -> None:
        """Without the docks and the status bar."""
        self.presenting = presenting
        self._window.statusBar().setVisible(not presenting)
        self._apply()
        self.changed.emit()

    def set_full_screen(self, full: bool) -> None:
        if full:
            self._windowed_state = self._window.windowState()
        state = Qt.WindowState.WindowFullScreen if full else self._windowed_state
        self._window.setWindowState(state)
        self._apply()

    def restore(self) -> None:
        """Back to the user's own docks."""
        self.close_lab()
        self.restore_requested.emit()

    @property
    def _mode(self) -> FocusMode | None:
        if self.lab or (self.presenting and self.focus_mode is None):
            return FocusMode(self.lab, (), driving=True)
        return self.focus_mode

    def _apply(self) -> None:
        if (mode := self._mode) is None:
            self.docks.restore_layout()
            self._tool_bar.show()
            return
        self.docks.show_only(mode.docks)
        self._tool_bar.setVisible(mode.driving and not (self.presenting and mode.docks))
        self._show_timelines()
        self._fit_column()
        QTimer.singleShot(0, self, self._fit_column)  # once the docks' contents are laid out

    def _show_timelines(self) -> None:
        """A presentation has them only while a run is being examined."""
        if (mode := self._mode) is not None:
            wanted = not self.presenting or self._controller.playback is not None
            for bar in self._timelines:
                bar.setVisible(mode.driving and wanted)

    def _fit_column(self) -> None:
        window, mode = self._window, self._mode
        if mode and mode.docks and (dock := self.docks.by_name[mode.docks[0]]).isVisible():
            width = min(_COLUMN_SHARE * window.width(), _WIDEST * self._themes.current.scale)
            window.resizeDocks([dock], [round(max(width, _NARROWEST))], Qt.Orientation.Horizontal)
            window.resizeDocks([dock], [dock.minimumHeight()], Qt.Orientation.Vertical)

    def _fit_overlay(self) -> None:
        if self.overlay is not None:
            window, status = self._window, self._window.statusBar()
            top = window.menuBar().sizeHint().height()
            foot = status.sizeHint().height() if status.isVisibleTo(window) else 0
            self.overlay.setGeometry(window.rect().adjusted(0, top, 0, -foot))

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Resize:
            self._fit_overlay()
            QTimer.singleShot(0, self, self._fit_column)
            QTimer.singleShot(0, self, self.resized.emit)
        pressed = self.presenting and kind == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.escape_pressed.emit()
            return True
        return False
