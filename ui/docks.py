"""The docks' places: the default arrangement, and the one that the user left."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from ui.settings import Settings

_LAYOUT_VERSION = 1
_TITLE_BAR = 40  # pixels, at most
_Area = Qt.DockWidgetArea
_HOMES = {
    "Parameters": _Area.LeftDockWidgetArea,
    "Presets": _Area.LeftDockWidgetArea,
    "Forces": _Area.RightDockWidgetArea,
    "Tyres": _Area.RightDockWidgetArea,
    "Plots": _Area.BottomDockWidgetArea,
}


class Docks:
    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        self._window = window
        self.by_name = {name: QDockWidget(name, window) for name in panels}
        for name, dock in self.by_name.items():
            dock.setObjectName(name)
            dock.setWidget(panels[name])
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)

    def reset(self) -> None:
        window, docks = self._window, self.by_name
        for name, dock in docks.items():
            dock.setFloating(False)
            window.addDockWidget(_HOMES[name], dock)
            dock.show()
        window.tabifyDockWidget(docks["Parameters"], docks["Presets"])
        docks["Parameters"].raise_()
        self._put_tyres_behind_forces()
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
        if not layout.contains("Tyres".encode("utf-16-be")):  # stored before that dock existed
            self._put_tyres_behind_forces()

    def _put_tyres_behind_forces(self) -> None:
        self._window.tabifyDockWidget(self.by_name["Forces"], self.by_name["Tyres"])
        self.by_name["Forces"].raise_()

    def store(self, settings: Settings) -> None:
        settings.geometry = self._window.saveGeometry().toBase64().toStdString()
        settings.layout = self._window.saveState(_LAYOUT_VERSION).toBase64().toStdString()
