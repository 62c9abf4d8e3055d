"""The dialog that exports engine loops."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QHBoxLayout, QLineEdit

from presets.text.wording import counted
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from sim.sound.layout import describe
from ui.app.context import Context
from ui.widgets import dialogs
from ui.widgets.controls import ComboBox, button, label, say
from ui.widgets.editors.parameter_text import list_items
from workbench.sound.loops import export_loops, usual_speeds

_CLOSE_TIMEOUT = 5.0  # s that closing the window waits for an export


class LoopsDialog(QDialog):
    def __init__(self, context: Context, vehicle: Vehicle, speeds: list[int]) -> None:
        super().__init__(context.viewport)
        self.setWindowTitle("Export Engine Loops")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(520)
        self._jobs, self._vehicle = context.jobs, vehicle
        self._job: Future[list[Path]] | None = None
        self.speeds = QLineEdit("; ".join(map(str, speeds)))
        self.loads, self.duration = QLineEdit("0 %; 100 %"), QLineEdit("2 s")
        self.sample_rate = ComboBox()
        self.sample_rate.addItems(["48000", "44100"])
        self.folder = QLineEdit(str(context.files.folder / "loops"))
        self.message = label("One seamless WAV file for each speed at each load.", "dim", True)
        self.export = button("Export", self._start)
        self.export.setDefault(True)

        place, buttons, form = QHBoxLayout(), QHBoxLayout(), QFormLayout(self)
        place.addWidget(self.folder, 1)
        place.addWidget(button("Choose…", self._choose_folder))
        buttons.addStretch()
        buttons.addWidget(button("Close", self.close))
        buttons.addWidget(self.export)
        form.setContentsMargins(18, 16, 18, 14)
        form.addRow(label(f"{vehicle.name} · {describe(vehicle.values)}", "heading"))
        form.addRow("Speeds [rpm]", self.speeds)
        form.addRow("Loads", self.loads)
        form.addRow("Length", self.duration)
        form.addRow("Sample rate [Hz]", self.sample_rate)
        form.addRow("Folder", place)
        form.addRow(self.message)
        form.addRow(buttons)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder", self.folder.text()):
            self.folder.setText(folder)

    def _start(self) -> None:
        lists = list_items(self.speeds.text()), list_items(self.loads.text())
        form = self.duration.text(), self.sample_rate.currentText()
        work = partial(export_loops, self._vehicle, self.folder.text().strip(), *lists, *form)
        self._job = self._jobs.submit("loops", work, self._written, self._failed, _CLOSE_TIMEOUT)
        self.export.setEnabled(False)
        say(self.message, "Writing…", "dim")

    def _written(self, paths: list[Path]) -> None:
        self.export.setEnabled(True)
        say(self.message, f"Wrote {counted(len(paths), 'file')} in {paths[0].parent}", "")

    def _failed(self, error: Exception) -> None:
        self.export.setEnabled(True)
        say(self.message, str(error), "warning")

    def done(self, result: int) -> None:
        """The export goes on without the dialog."""
        if self._job is not None:
            self._jobs.abandon(self._job)
        super().done(result)


def ask_to_export(context: Context) -> None:
    vehicle = context.setups.vehicle
    try:
        LoopsDialog(context, vehicle, usual_speeds(vehicle)).show()
    except InputError as error:
        dialogs.show_error(context.viewport, "Cannot export loops", error)
