"""Matches a log's columns to channels and units, with a preview."""

from collections.abc import Mapping
from enum import Enum, auto

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from presets.maps.map import Map, check_suits
from presets.text.wording import counted
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from ui.features.analysis.card import StudyView
from ui.features.analysis.import_table import MatchTable
from ui.widgets import dialogs
from ui.widgets.controls import ComboBox, button, label, say, tooltip
from ui.widgets.theme import Theme
from workbench.analysis.charts import trace_of
from workbench.analysis.laps.drivable import best_lap, track_from_log, whole_laps
from workbench.analysis.segment import RunSegment
from workbench.charts.labels import clock
from workbench.files.logs.choosing import checked_rate
from workbench.files.logs.columns import Log
from workbench.runs.log_inputs import LoggedInputs, log_inputs
from workbench.runs.logs import log_for, run_of
from workbench.runs.run import Run

_SHOWN_METADATA = 6


class Use(Enum):
    SHOW = auto()
    PIN = auto()
    SIMULATE = auto()  # with `inputs`
    DRIVE = auto()  # on `track`


class ImportDialog(QDialog):
    """Once accepted, `run` is the log, and `use` says what is to be done with it."""

    def __init__(
        self,
        parent: QWidget,
        log: Log,
        vehicle: Vehicle,
        theme: Theme,
        recalled: Mapping[str, str | None] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {log.path.name}")
        self.resize(980, 660)
        self._log, self._vehicle = log, vehicle
        self._recalled, self.use = dict(recalled or {}), Use.PIN
        self.track: Map | None = None
        self.run: Run | None = None
        self.inputs: LoggedInputs | None = None
        self.table, self.preview = MatchTable(log, vehicle.kind, self._recalled), StudyView(theme)
        self.notes, self.status = QPlainTextEdit(readOnly=True), label(wrap=True)
        self.notes.setPlaceholderText("Nothing was skipped or assumed.")
        self.notes.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.rate = QLineEdit(placeholderText="as logged")
        self.rate.setFixedWidth(80)
        self.follow = QCheckBox("Follow its speed")
        self.follow.setToolTip(tooltip("A driver works the pedals to hold the logged speed"))
        self.guess_button = button("Guess Again", self.table.guess_again)
        self.guess_button.setToolTip(tooltip("Forget your own matches for this logger"))
        self.show_button = button("Show It", lambda: self._accept_for(Use.SHOW))
        self.show_button.setToolTip(tooltip("Play the log and plot its channels"))
        self.pin_button = button("Pin as Reference", lambda: self._accept_for(Use.PIN))
        self.simulate_button = button("Simulate Its Inputs", lambda: self._accept_for(Use.SIMULATE))
        self.drive_button = button("Drive Its Track", lambda: self._accept_for(Use.DRIVE))
        self.drive_button.setToolTip(tooltip("Make a track of this lap, and race the log on it"))
        self.save_button = button("Save Track…", self._save_track)
        self.lap = ComboBox()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._lay_out()
        self._soon.timeout.connect(self._update)
        self.table.edited.connect(self._soon.start)
        self.table.currentCellChanged.connect(self._show_preview)
        self.rate.editingFinished.connect(self._soon.start)
        self.follow.toggled.connect(self._soon.start)
        self._update()

    def _lay_out(self) -> None:
        facts = [f"{key}: {value}" for key, value in self._log.metadata.items()]
        facts[:0] = filter(None, [self._log.logger])
        column, below, buttons = QVBoxLayout(self), QHBoxLayout(), QHBoxLayout()
        if facts:
            about = label(
                "   ·   ".join(each[:50] for each in facts[:_SHOWN_METADATA]), "dim", True
            )
            about.setToolTip(tooltip("\n".join(facts[:40])))
            column.addWidget(about)
        column.addWidget(self.table, 3)
        below.addWidget(self.preview, 3)
        below.addWidget(self.notes, 2)
        column.addLayout(below, 2)
        cancel, reading = button("Cancel", self.reject), QHBoxLayout()
        reading.addWidget(self.status, 1)
        for widget in (label("Rate"), self.rate, label("Hz", "dim"), self.guess_button):
            reading.addWidget(widget)
        for group in (
            (self.lap, self.drive_button, self.save_button),
            (self.simulate_button, self.follow),
        ):
            for control in group:
                buttons.addWidget(control)
            buttons.addSpacing(14)
        buttons.addStretch()
        for widget in (self.pin_button, self.show_button, cancel):
            buttons.addWidget(widget)
        column.addLayout(reading)
        column.addLayout(buttons)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter commits a field

    def _update(self) -> None:
        self._soon.stop()
        self.run, self.inputs, notices = None, None, list(self._log.notices)
        try:
            rate = checked_rate(self.rate.text().strip() or None)
            run = run_of(self._log, self.table.checked_matches(rate), rate)
        except InputError as error:
            say(self.status, str(error).removeprefix(f"{self._log.path}: "), "warning")
        else:
            self.run = run = log_for(run, self._vehicle)
            notices, laps = list(run.notices), self._list_laps(run)
            words = f"{run.part('time')[-1]:g} s in {len(run):,} samples"
            words += f", with {counted(laps, 'lap')}. " if laps else ". "
            try:
                self.inputs = log_inputs(run, self._vehicle, self.follow.isChecked())
            except InputError as error:
                words += f"It cannot be simulated: {error}."
            else:
                notices += self.inputs.notices
                names = ", ".join(name for name in self.inputs["inputs"] if name != "time")
                words += f"As inputs it gives {self._vehicle.name}: {names}."
            say(self.status, words)
        if self._recalled and self._recalled.items() <= self.table.chosen.items():
            notices.insert(0, "your matches from the last log with these columns are used")
        self.notes.setPlainText("\n".join(f"•  {each}" for each in notices))
        self._enable_buttons()
        self._show_preview()

    def _list_laps(self, run: Run) -> int:
        """Returns how many there are."""
        chosen, laps, best = self.lap.currentData(), whole_laps(run), best_lap(run)
        self.lap.clear()
        for lap in laps:
            self.lap.addItem(f"Lap {lap.number}  {clock(lap.duration, 3)}", lap.number)
        if chosen is None or self.lap.findData(chosen) < 0:
            chosen = best and best.number
        self.lap.setCurrentIndex(max(self.lap.findData(chosen), 0))
        return len(laps)

    def _enable_buttons(self) -> None:
        has = set(self.run or ())
        has_path = {"x", "y"} <= has or ("speed" in has and bool(has & {"yaw_rate", "ay"}))
        self.show_button.setEnabled(self.run is not None and len(self.run) > 1)
        self.pin_button.setEnabled(self.run is not None)
        self.simulate_button.setEnabled(self.inputs is not None)
        self.drive_button.setEnabled(has_path)
        self.save_button.setEnabled(has_path)
        self.lap.setVisible(has_path and self.lap.count() > 1)
        self.guess_button.setEnabled(bool(self.table.chosen))

    def _show_preview(self) -> None:
        column = self._log.columns[max(self.table.currentRow(), 0)]
        match = self.table.matches.get(column.name)
        name = match.channel if match else column.name
        shown = self.run is not None and name in self.run
        study = trace_of(RunSegment(self.run), name) if self.run and shown else None
        if study is not None:
            study.caption = f"from {column.heading}" * (column.heading != name)
        self.preview.show_study(study, "No preview")

    def _take_typed(self) -> None:
        if self._soon.isActive() or self.focusWidget() in (self.rate, *self.table.scales.values()):
            self._update()

    def _make_track(self, run: Run) -> Map:
        return track_from_log(run, self.lap.currentData(), name=self._log.path.stem)

    def _save_track(self) -> None:
        self._take_typed()
        if self.run is None:
            return
        try:
            track = self._make_track(self.run)
            start = self._log.path.parent / track.path
            if path := dialogs.choose_file(self, "Save Track", start, "toml", True):
                track.save(path)
                say(self.status, f"The track is saved as {path.name}.")
        except InputError as error:
            say(self.status, f"No track is saved: {error}", "warning")

    def _accept_for(self, use: Use) -> None:
        self._take_typed()
        if self.run is None or (use is Use.SIMULATE and self.inputs is None):
            return
        if use is Use.DRIVE:
            try:
                self.track = self._make_track(self.run)
                check_suits(self.track, self._vehicle)
            except InputError as error:
                say(self.status, f"It gives no track: {error}", "warning")
                return
        self.use = use
        self.accept()
