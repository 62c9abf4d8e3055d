"""The suspension lab and the Suspension dock. Neither is imported or built until it is seen."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from presets.suspension.files import is_suspension_file
from presets.suspension.suspension import load_suspension
from sim.core.errors import InputError
from ui.app.commands.command import Command
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.files.router import FileType
from ui.app.layout.docks import RIGHT, Dock
from ui.widgets import dialogs
from ui.widgets.theme import Theme

if TYPE_CHECKING:
    from ui.features.suspension.dock import SuspensionDock
    from ui.features.suspension.lab import SuspensionLab

DOCK, LAB = "Suspension", "Suspension lab"


class Suspensions(Feature):
    COMMANDS = {
        "open_suspension": Command("File", "Open Suspension…", after="open_tyre"),
        "suspension_lab": Command(
            "View", "Suspension Lab", ("Ctrl+U",), True, LAB, after="tyre_lab"
        ),
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.lab: SuspensionLab | None = None
        self.dock: SuspensionDock | None = None
        context.refresh.every(1, self._refresh_lab)

    def start(self) -> None:
        self.context.status.add_tab(self.context.actions["suspension_lab"])

    def docks(self) -> Sequence[Dock]:
        return [Dock(DOCK, RIGHT, self._build_dock)]

    def _build_dock(self) -> "SuspensionDock":
        from ui.features.suspension.dock import SuspensionDock

        context = self.context
        self.dock = SuspensionDock(context.themes.current)
        context.refresh.at_one_instant(
            self.dock.show_frame, lambda: context.layout.docks.seen(DOCK)
        )
        return self.dock

    def file_types(self) -> Sequence[FileType]:
        return (FileType((".toml", ".csv"), self.open, is_suspension_file),)

    def handlers(self) -> Handlers:
        layout = self.context.layout
        return {
            "open_suspension": lambda: self.show_lab().ask_for_file(),
            "suspension_lab": lambda: layout.close_lab() if self.in_lab else self.show_lab(),
        }

    def update_actions(self) -> None:
        self.context.actions["suspension_lab"].setChecked(self.in_lab)

    @property
    def in_lab(self) -> bool:
        return self.context.layout.shows_lab(LAB)

    def show_lab(self) -> "SuspensionLab":
        context = self.context
        if self.lab is None:
            from ui.features.suspension.lab import SuspensionLab

            self.lab = SuspensionLab(context.setups, context.themes.current, context.files.folder)
        context.layout.open_lab(LAB, self.lab)
        return self.lab

    def open(self, path: Path) -> None:
        try:
            corner = load_suspension(path)
        except InputError as error:
            dialogs.show_error(self.context.viewport, "Cannot open the suspension", error)
            return
        self.show_lab().show_corner(corner)
        self.context.settings.remember_file(path)

    def set_theme(self, theme: Theme) -> None:
        for part in (self.lab, self.dock):
            if part is not None:
                part.set_theme(theme)

    def _refresh_lab(self) -> None:
        if self.lab is not None and self.in_lab:
            self.lab.show_frame(self.context.refresh.frame)

    def may_close(self) -> bool:
        return self.lab is None or self.lab.may_drop_spare()
