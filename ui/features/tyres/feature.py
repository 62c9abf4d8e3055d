"""The tyre lab and the Tyres dock. Neither is imported or built until it is seen."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from presets.tyres.tyre import load_tyre
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from ui.app.commands.command import Command
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.files.router import FileType
from ui.app.layout.docks import RIGHT, Dock
from ui.live.drive import Frame
from ui.widgets import dialogs
from ui.widgets.controls import label
from ui.widgets.theme import Theme

if TYPE_CHECKING:
    from ui.features.tyres.dock import TyreDock
    from ui.features.tyres.lab import TyreLab

DOCK, LAB = "Tyres", "Tyre lab"
_WARNING_STAYS = 2.0  # s
_CLOSE_TIMEOUT = 3.0  # s that closing waits for the rig to load


class Tyres(Feature):
    COMMANDS = {
        "open_tyre": Command("File", "Open Tyre…"),
        "tyre_lab": Command("View", "Tyre Lab", ("Ctrl+T",), True, "Tyre lab", after="overlay"),
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.warning = label(tone="warning")
        self.lab: TyreLab | None = None
        self.dock: TyreDock | None = None
        self._compilation: Future[object] | None = None
        self._noticed: Vehicle | None = None
        self._notices: list[str] = []
        self._warning_ends = 0.0
        context.status.add_indicator(self.warning)
        context.refresh.every(2, self._refresh_lab)
        context.refresh.every(15, self._tell_notices)

    def docks(self) -> Sequence[Dock]:
        return [Dock(DOCK, RIGHT, self._build_dock)]

    def _build_dock(self) -> "TyreDock":
        from ui.features.tyres.dock import TyreDock

        context = self.context
        self.dock = TyreDock(context.setups, context.themes.current)
        context.refresh.at_one_instant(
            self.dock.show_frame,
            lambda: context.layout.docks.seen(DOCK) and self._rig_is_ready(),
        )
        return self.dock

    def file_types(self) -> Sequence[FileType]:
        """In the lab, a table is taken for measured points. A .dat file is always a rig's."""
        tables = FileType((".csv", ".txt"), self.open, lambda _: self.in_lab)
        return FileType((".tir", ".dat"), self.open), tables

    def handlers(self) -> Handlers:
        return {
            "open_tyre": self._ask_for_tyre,
            "tyre_lab": lambda: self.context.layout.close_lab() if self.in_lab else self.show_lab(),
        }

    def update_actions(self) -> None:
        self.context.actions["tyre_lab"].setChecked(self.in_lab)

    def _rig_is_ready(self) -> bool:
        if self._compilation is None:
            self._compilation = self.context.jobs.start(
                "tyre rig", lambda: load_tyre("compact").forces(1.0), _CLOSE_TIMEOUT
            )
        return self._compilation.done()

    @property
    def in_lab(self) -> bool:
        return self.context.layout.shows_lab(LAB)

    def show_lab(self) -> "TyreLab":
        context = self.context
        if self.lab is None:
            from ui.features.tyres.lab import TyreLab

            self.lab = TyreLab(
                context.setups, context.themes.current, context.files.folder, context.jobs
            )
            self.lab.mounted.connect(self._drive)
        context.layout.open_lab(LAB, self.lab)
        return self.lab

    def _drive(self) -> None:
        self.context.layout.close_lab(then_show=self.context.viewport)
        self.context.layout.docks.show(DOCK)

    def _ask_for_tyre(self) -> None:
        folder = self.context.files.folder
        if path := dialogs.choose_file(
            self.context.viewport, "Open Tyre", folder, "tir", saving=False
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        try:
            if path.suffix.lower() in (".csv", ".txt", ".dat"):
                self.show_lab().fit(path)
            else:
                load_tyre(path)  # refuse a bad file before the lab opens
                self.show_lab().open_tyre(path)
                self.context.settings.remember_file(path)
        except InputError as error:
            dialogs.show_error(self.context.viewport, "Cannot open the tyre", error)

    def close(self) -> None:
        if self.lab is not None:
            self.lab.fitter.cancel()

    def set_theme(self, theme: Theme) -> None:
        for part in (self.lab, self.dock):
            if part is not None:
                part.set_theme(theme)

    def _refresh_lab(self) -> None:
        if self.lab is not None and self.in_lab and self._rig_is_ready():
            self.lab.show_frame(self.context.refresh.frame)

    def show_frame(self, frame: Frame | None) -> None:
        if frame is None:
            return
        wheels = frame.vehicle.kind.wheels
        if beyond := [each.upper() for each in wheels if frame.row.get(f"{each}.out_of_range")]:
            self._warning_ends = time.monotonic() + _WARNING_STAYS
            self.warning.setText(f"{', '.join(beyond)}: outside the tyre file's stated ranges")
        elif self.warning.text() and time.monotonic() >= self._warning_ends:
            self.warning.clear()

    def _tell_notices(self) -> None:
        if (frame := self.context.refresh.frame) is None or frame.vehicle is self._noticed:
            return
        before, self._notices, self._noticed = self._notices, frame.vehicle.notices, frame.vehicle
        if new := [each for each in self._notices if each not in before]:
            first, *others = new
            lab = "suspension" if others and others[0].startswith("suspension.") else "tyre"
            more = f" ({len(others)} more in the {lab} lab)" if others else ""
            self.context.viewport.tell(first + more)
