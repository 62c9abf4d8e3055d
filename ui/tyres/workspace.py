"""Joins the tyre lab and its dock to the window. Neither is imported or built until it is seen."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Signal
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QWidget

from presets.tyre import load_tyre
from sim.errors import InputError
from ui import dialogs
from ui.filing import Filing
from ui.live.drive import Frame
from ui.panels.widgets import Panel, label
from ui.setups import Setups
from ui.theme import Theme

if TYPE_CHECKING:
    from ui.tyres.dock import TyreDock
    from ui.tyres.lab import Lab
    from ui.window import Window

_WARNING_STAYS = 120  # frames


class TyreWorkspace(QObject):
    switched = Signal()
    told = Signal(str)

    def __init__(
        self, window: "Window", viewport: QWidget, setups: Setups, filing: Filing, theme: Theme
    ) -> None:
        super().__init__(window)
        self._window, self._setups, self._filing, self._theme = window, setups, filing, theme
        self.pages, self.panel, self.warning = QStackedWidget(), Panel(), label(tone="warning")
        self._viewport = viewport
        self.pages.addWidget(viewport)
        self.pages.setFocusProxy(viewport)
        self.panel.column.setContentsMargins(0, 0, 0, 0)
        self.lab: Lab | None = None
        self.dock: TyreDock | None = None
        self._compiler = threading.Thread(target=self._compile, name="tyre rig", daemon=True)
        self._driving_layout: QByteArray | None = None
        self._notices: list[str] = []
        self._warned_at = 0

    @staticmethod
    def _compile() -> None:
        load_tyre("compact").forces(1.0)

    def _is_ready(self) -> bool:
        if self._compiler.ident is None:
            self._compiler.start()
        return not self._compiler.is_alive()

    @property
    def in_lab(self) -> bool:
        return self._driving_layout is not None

    def show_lab(self) -> "Lab":
        if self.lab is None:
            from ui.tyres.lab import Lab

            self.lab = Lab(self._setups, self._theme, self._filing.folder)
            self.lab.mounted.connect(self._drive)
        if not self.in_lab:
            self._driving_layout = self._window.saveState()
            for dock in self._window.findChildren(QDockWidget):
                dock.hide()
            self.pages.addWidget(self.lab)
            self._turn_to(self.lab)
        return self.lab

    def leave_lab(self) -> None:
        if self._driving_layout is not None and self.lab is not None:
            layout, self._driving_layout = self._driving_layout, None
            self.pages.removeWidget(self.lab)  # or its size would bind the viewport's
            self._turn_to(self._viewport)
            self._window.restoreState(layout)

    def toggle_lab(self) -> None:
        self.leave_lab() if self.in_lab else self.show_lab()

    def _turn_to(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self.pages.setFocusProxy(page)
        page.setFocus()
        self.switched.emit()

    def _drive(self) -> None:
        self.leave_lab()
        self._window.docks.show("Tyres")

    def ask_for_tyre(self) -> None:
        folder = self._filing.folder
        if path := dialogs.choose_file(self._window, "Open Tyre", folder, "tir", saving=False):
            self.open(path)

    def open(self, path: Path) -> None:
        try:
            if path.suffix.lower() == ".csv":
                self.show_lab().fit(path)
            else:
                load_tyre(path)  # refuse a bad file before leaving the road
                self.show_lab().open_tyre(path)
                self._window.settings.remember_file(path)
        except InputError as error:
            dialogs.show_error(self._window, "Cannot open the tyre", error)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        if self.lab is not None:
            self.lab.set_theme(theme)
        if self.dock is not None:
            self.dock.plot.theme = self.dock.second.theme = theme

    def show_frame(self, frame: Frame | None, count: int) -> None:
        if self.in_lab and self.lab is not None and count % 2 == 0 and self._is_ready():
            self.lab.show_frame(frame)
        if frame is None:
            return
        if count % 3 == 1 and not self.panel.visibleRegion().isEmpty():
            if self.dock is None:
                from ui.tyres.dock import TyreDock

                self.dock = TyreDock(self._setups, self._theme)
                self.panel.column.addWidget(self.dock)
            if self._is_ready():
                self.dock.show_frame(frame)
        self._warn(frame, count)

    def _warn(self, frame: Frame, count: int) -> None:
        wheels = frame.vehicle.kind.wheels
        if beyond := [each.upper() for each in wheels if frame.row.get(f"{each}.out_of_range")]:
            self._warned_at = count
            self.warning.setText(f"{', '.join(beyond)}: outside the tyre file's stated ranges")
        elif count == self._warned_at + _WARNING_STAYS:
            self.warning.clear()
        if count % 15 == 0 and (notices := frame.vehicle.notices) != self._notices:
            self._notices = notices
            if notices:
                more = f" ({len(notices) - 1} more in the tyre lab)" * (len(notices) > 1)
                self.told.emit(notices[0] + more)

    def close(self, wait: bool) -> None:
        self.leave_lab()
        if wait and self._compiler.is_alive():  # LLVM would crash at exit
            self._compiler.join()
