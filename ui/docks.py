"""The docks' places: the default arrangement, and the one that the user left."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QVBoxLayout, QWidget

from ui.feature import Dock
from ui.settings import Settings

_LAYOUT_VERSION = 1
_TITLE_BAR = 40  # pixels, at most
_Area = Qt.DockWidgetArea


class _Deferred(QWidget):
    """Builds a dock's contents when they are first painted: a tab behind another never is."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self._contents: QWidget | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    def contents(self) -> QWidget:
        if self._contents is None:
            self._contents = self._build()
            self._column.addWidget(self._contents)
        return self._contents

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self._contents is None:
            QTimer.singleShot(0, self, self.contents)


class Docks:
    def __init__(self, window: QMainWindow, declared: Sequence[Dock]) -> None:
        self._window, self._declared = window, declared
        self._panels = {each.name: _Deferred(each.build) for each in declared}
        self.by_name = {name: QDockWidget(name, window) for name in self._panels}
        for name, dock in self.by_name.items():
            dock.setObjectName(name)
            dock.setWidget(self._panels[name])
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)

    def contents(self, name: str) -> QWidget:
        """Built now, if they were not."""
        return self._panels[name].contents()

    def show(self, name: str) -> QWidget:
        """Bring a dock to the front, and give its contents."""
        contents = self.contents(name)
        self.by_name[name].show()
        self.by_name[name].raise_()
        return contents

    def seen(self, name: str) -> bool:
        return not self._panels[name].visibleRegion().isEmpty()

    def _send_home(self, declared: Dock) -> QDockWidget:
        """Returns the first dock of that area."""
        dock = self.by_name[declared.name]
        first = self.by_name[next(d.name for d in self._declared if d.area == declared.area)]
        dock.setFloating(False)
        self._window.addDockWidget(declared.area, dock)
        if dock is not first:
            self._window.tabifyDockWidget(first, dock)
        dock.setVisible(declared.shown)
        return first

    def reset(self) -> None:
        window, docks = self._window, self.by_name
        for first in [self._send_home(each) for each in self._declared]:
            first.raise_()
        sides = [docks["Parameters"], docks["Forces"]]
        widths = [round(share * window.width()) for share in (0.215, 0.225)]
        window.resizeDocks(sides, widths, Qt.Orientation.Horizontal)
        window.resizeDocks(
            [docks["Plots"]], [round(0.225 * window.height())], Qt.Orientation.Vertical
        )

    def restore(self, settings: Settings) -> None:
        window = self._window
        if not window.restoreGeometry(
            QByteArray.fromBase64(settings.geometry.encode(errors="replace"))
        ):
            room = window.screen().availableSize()
            real = QGuiApplication.platformName() != "offscreen"  # whose pretend screen is tiny
            if real and (
                window.height() + _TITLE_BAR > room.height() or window.width() > room.width()
            ):
                window.resize(room.boundedTo(window.size()))
                window.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset()
        layout = QByteArray.fromBase64(settings.layout.encode(errors="replace"))
        window.restoreState(layout, _LAYOUT_VERSION)
        for each in self._declared:
            if not layout.contains(each.name.encode("utf-16-be")):  # stored before it existed
                self._send_home(each).raise_()

    def store(self, settings: Settings) -> None:
        settings.geometry = self._window.saveGeometry().toBase64().toStdString()
        settings.layout = self._window.saveState(_LAYOUT_VERSION).toBase64().toStdString()
