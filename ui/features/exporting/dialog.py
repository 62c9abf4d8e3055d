"""Asks what to export, and shows the progress. The vehicle can be driven meanwhile."""

import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QProgressBar,
    QRadioButton,
    QVBoxLayout,
)

from presets.maps.map import maps_that_suit
from presets.text.wording import capitalised
from sim.core.errors import InputError
from ui.app.context import Context
from ui.widgets import dialogs
from ui.widgets.controls import ComboBox, button, label, say
from workbench.exporting.exporter import export_with_captions, remark_on, size_of
from workbench.exporting.formats import FORMATS
from workbench.exporting.native.zig import zig_folder
from workbench.exporting.request import SYSTEMS
from workbench.recording.stepping import RATE

_TITLE = "Export Vehicle"
_SYSTEM_TITLES = {"linux": "Linux", "windows": "Windows", "macos": "macOS"}
_CLOSE_TIMEOUT = 3.0  # s that closing the window waits for the linker to be stopped


class ExportDialog(QDialog):
    _progressed = Signal(float, str)

    def __init__(self, context: Context) -> None:
        super().__init__(context.viewport)
        self.setWindowTitle(_TITLE)
        self._context, self._folder = context, context.files.folder
        self._cancelled: threading.Event | None = None  # while an export is under way
        self._saved: Path | None = None
        self.heading, self.formats = label(tone="heading"), QButtonGroup(self)
        self.map, self.both = ComboBox(), QCheckBox("Both A and B, to compare")
        self.map.setAccessibleName("Map")
        self.systems = {name: QCheckBox(_SYSTEM_TITLES[name]) for name in SYSTEMS}
        self.bar, self.message = QProgressBar(textVisible=False), label(wrap=True)
        self.bar.setAccessibleName("Progress")
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.show_saved = button("Show Folder", self._show_saved)
        self.leave, self.export = button("Close", self._leave), button("Export…", self._choose_file)
        self.export.setDefault(True)
        self._options = QFormLayout()
        self._lay_out()
        self._progressed.connect(self._show_progress)
        self.formats.idClicked.connect(lambda _id: self._choose_format())
        for box in self.systems.values():
            box.setChecked(True)
        context.setups.changed.connect(self._follow_window)
        context.controller.map_changed.connect(self._follow_window)

    def _lay_out(self) -> None:
        choices, options = QGridLayout(), self._options
        systems, buttons = QHBoxLayout(), QHBoxLayout()
        for row, (suffix, each) in enumerate(FORMATS.items()):
            choice = QRadioButton(f"{each.title} ({suffix})")
            choice.setChecked(row == 0)
            self.formats.addButton(choice, row)
            choices.addWidget(choice, row, 0)
            choices.addWidget(label(each.purpose, "dim"), row, 1)
        choices.setHorizontalSpacing(18)
        for box in self.systems.values():
            systems.addWidget(box)
        systems.addStretch()
        options.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        options.addRow("Map", self.map)
        options.addRow("Set-ups", self.both)
        options.addRow("Systems", systems)
        self.map.setMinimumWidth(220)
        self.bar.setFixedHeight(6)
        room = self.bar.sizePolicy()
        room.setRetainSizeWhenHidden(True)
        self.bar.setSizePolicy(room)
        self.message.setMinimumHeight(3 * self.message.fontMetrics().lineSpacing())
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        buttons.addWidget(self.show_saved)
        buttons.addStretch()
        buttons.addWidget(self.leave)
        buttons.addWidget(self.export)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 16, 18, 14)
        column.setSpacing(10)
        column.addWidget(self.heading)
        column.addLayout(choices)
        column.addSpacing(4)
        column.addLayout(options)
        column.addStretch()
        column.addWidget(self.bar)
        column.addWidget(self.message)
        column.addLayout(buttons)
        options.setRowVisible(self.both, False)  # it is never shown together with the systems
        self.setMinimumSize(self.sizeHint())

    @property
    def suffix(self) -> str:
        return list(FORMATS)[self.formats.checkedId()]

    def present(self) -> None:
        self.show()
        self._follow_window()
        self._choose_format()
        self.raise_()
        self.activateWindow()

    def _follow_window(self) -> None:
        if not self.isVisible():
            return
        vehicle, present = self._context.setups.vehicle, self._context.controller.map
        self.heading.setText(vehicle.name)
        shipped = [each.name for each in maps_that_suit(vehicle)]
        listed = [f"{present.name} (on show)", *shipped]
        if listed != [self.map.itemText(index) for index in range(self.map.count())]:
            self.map.clear()
            self.map.addItems(listed)
        self._enable()

    def _choose_format(self) -> None:
        if self._cancelled is not None:
            return
        self._saved = None
        say(self.message, "", "")
        self._enable()
        if FORMATS[self.suffix].is_linked:
            try:
                zig_folder()
            except InputError as error:
                say(self.message, capitalised(str(error)), "warning")

    def _enable(self) -> None:
        chosen, is_idle = FORMATS[self.suffix], self._cancelled is None
        has_both = chosen.holds_several and len(self._context.setups.all) > 1
        for row, is_shown in enumerate((chosen.is_linked, has_both, chosen.has_binaries)):
            self._options.setRowVisible(row, is_shown)
        boxes = *self.formats.buttons(), *self.systems.values(), self.both
        for control in (*boxes, self.map, self.export):
            control.setEnabled(is_idle)
        self.leave.setText("Close" if is_idle else "Cancel")
        self.bar.setVisible(not is_idle)
        self.show_saved.setVisible(self._saved is not None)

    def _choose_file(self) -> None:
        systems = [name for name, box in self.systems.items() if box.isChecked()]
        if FORMATS[self.suffix].has_binaries and not systems:
            say(self.message, "Choose at least one system.", "warning")
            return
        suggested = self._folder / f"{self._context.setups.vehicle.name}{self.suffix}"
        if path := dialogs.choose_file(self, _TITLE, suggested, self.suffix[1:], saving=True):
            self._folder = path.parent
            self._start(path, systems or list(SYSTEMS))

    def _start(self, path: Path, systems: list[str]) -> None:
        setups, controller = self._context.setups, self._context.controller
        takes_both = not self.both.isHidden() and self.both.isChecked()
        vehicles = [each.vehicle for each in (setups.all if takes_both else [setups.active])]
        map = self.map.currentText() if self.map.currentIndex() else controller.map
        self._cancelled, self._saved = (cancelled := threading.Event()), None

        def progress(share: float, caption: str) -> None:
            if cancelled.is_set():
                raise InputError("The export was cancelled, and nothing was saved.")
            with suppress(RuntimeError):  # the window has gone
                self._progressed.emit(share, caption)

        work = partial(export_with_captions, vehicles, path, map, None, RATE, systems, progress)
        written = partial(self._written, systems)
        self._context.jobs.submit("export", work, written, self._failed, _CLOSE_TIMEOUT)
        self._enable()
        self._show_progress(0.0, "Starting")

    def _show_progress(self, share: float, caption: str) -> None:
        if self._cancelled is not None and not self._cancelled.is_set():
            self.bar.setValue(round(100 * share))
            say(self.message, f"{caption}…", "dim")

    def _written(self, systems: list[str], path: Path) -> None:
        self._saved, saved = path, f"Saved {path.name}, {size_of(path)}"
        self._end(f"{saved}. {remark_on(path, systems)}", "")
        if not self.isVisible():
            self._context.viewport.tell(saved)

    def _failed(self, error: Exception) -> None:
        was_asked_for = self._cancelled is not None and self._cancelled.is_set()
        self._end(str(error), "dim" if was_asked_for else "warning")
        if not was_asked_for:
            self.show()

    def _end(self, words: str, tone: str) -> None:
        self._cancelled = None
        self._enable()
        say(self.message, words, tone)

    def cancel(self) -> None:
        if self._cancelled is not None:
            self._cancelled.set()
            say(self.message, "Stopping…", "dim")

    def _leave(self) -> None:
        """Closing the dialog in another way lets the export go on."""
        if self._cancelled is None:
            self.close()
        self.cancel()

    def _show_saved(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._folder))
