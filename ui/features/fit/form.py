"""What to fit: the logs, the parameters and the conditions."""

import itertools
from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QPushButton, QTreeWidgetItem

from presets.text.wording import capitalised
from presets.vehicles.vehicle import Vehicle
from sim.world.surfaces import SURFACE_NAMES
from ui.widgets.accessibility import named
from ui.widgets.controls import Panel, button, tooltip
from ui.widgets.editors.search_box import search_box
from ui.widgets.item_lists import narrow_combo_box
from ui.widgets.named_list import NamedList, is_ticked, tick
from workbench.runs.run import Run
from workbench.studies.comparison.overlays import error_words
from workbench.studies.fitting.laps import NamedLog, laps_of
from workbench.studies.fitting.suggestions import Suggestion, candidates
from workbench.studies.fitting.tables import parameter_axis
from workbench.studies.parameters import smooth_parameters


class FitForm(Panel):
    logs_changed = Signal()

    def __init__(self, adding: Sequence[QPushButton], suggest: QPushButton) -> None:
        super().__init__()
        self.logs: dict[str, Run] = {}
        self._vehicle: Vehicle | None = None
        self._suggestions: Sequence[Suggestion] = ()
        self.log_list = NamedList("Logs", ["Log or lap", "Use"])
        self.parameters = NamedList("Parameters to vary", ["Parameter to vary", "Expect"])
        self.other = named(search_box("Add another parameter"), "Another parameter")
        self.remove = button("Remove", self._remove_log)
        self.sensors = QCheckBox("Correct the sensors")
        self.surface = named(narrow_combo_box(), "Surface")
        self.sensors.setChecked(True)
        self.sensors.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sensors.setToolTip(
            tooltip("Also fit each offset, scale and delay that the logs show clearly")
        )
        self.surface.addItems(list(SURFACE_NAMES))
        self.surface.setCurrentText("asphalt")
        self.surface.setToolTip(tooltip("The surface that the logs were driven on"))
        self.log_list.headerItem().setToolTip(0, tooltip("Untick one to keep it out of the fit"))
        self.column.setContentsMargins(0, 6, 0, 0)
        self.column.addWidget(self.log_list, 2)
        self.column.addLayout(logs := QHBoxLayout())
        for each in (*adding, self.remove):
            logs.addWidget(each)
        self.column.addWidget(self.parameters, 5)
        for wide, other in ((self.other, suggest), (self.sensors, self.surface)):
            self.column.addLayout(row := QHBoxLayout())
            row.addWidget(wide, 2)
            row.addWidget(other, 1)
        self.log_list.itemChanged.connect(self._log_ticked)
        self.other.textActivated.connect(self.vary)

    def add_log(self, name: str, log: Run) -> None:
        """One row for each of its laps."""
        names = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        laps = next(
            laps
            for laps in (laps_of(each, log) for each in names)
            if not any(title in self.logs for title, _ in laps)
        )
        self.logs |= dict(laps)
        with QSignalBlocker(self.log_list):
            for title, lap in laps:
                seconds = lap.part("time")[-1] - lap.part("time")[0]
                tick(self.log_list.add([title, "fit"], f"{title}, {seconds:.1f} s"))
        self.logs_changed.emit()

    def _log_ticked(self, item: QTreeWidgetItem, column: int) -> None:
        if column == 0:
            item.setText(1, "fit" if is_ticked(item) else "keep out")

    def _remove_log(self) -> None:
        """The chosen one, or else the last."""
        if rows := self.log_list.selectedItems() or list(self.log_list.rows())[-1:]:
            del self.logs[rows[0].text(0)]
            self.log_list.takeTopLevelItem(self.log_list.indexOfTopLevelItem(rows[0]))
            self.logs_changed.emit()

    def split_logs(self) -> tuple[list[NamedLog], list[NamedLog]]:
        """To fit, and to keep out."""
        ticked = {row.text(0) for row in self.log_list.rows() if is_ticked(row)}
        logs = self.logs.items()
        return [e for e in logs if e[0] in ticked], [e for e in logs if e[0] not in ticked]

    def offer_for(self, vehicle: Vehicle) -> None:
        """What was ticked stays so, if this vehicle has it."""
        before, self._vehicle, offered = self._vehicle, vehicle, smooth_parameters(vehicle)
        if before is not None and smooth_parameters(before).keys() == offered.keys():
            return
        varied = self.varied
        self._suggestions = ()
        self.parameters.clear()
        for each in candidates(vehicle, ()):
            tick(self._row(each.name), False)
        self.other.clear()
        self.other.addItems(list(offered))
        self.other.setCurrentIndex(-1)
        for key in varied:
            self.vary(key)

    def _row(self, key: str) -> QTreeWidgetItem:
        assert self._vehicle is not None
        found = (row for row in self.parameters.rows() if row.text(0) == key)
        row = next(found, None) or self.parameters.add([key, ""])
        row.setToolTip(0, tooltip(f"{key}\n{self._vehicle.parameters[key].help}"))
        return row

    def vary(self, key: str) -> None:
        if self.other.findText(key) >= 0:
            tick(row := self._row(key))
            self.parameters.scrollToItem(row)
            self.other.setCurrentIndex(-1)

    @property
    def listed(self) -> list[str]:
        return [row.text(0) for row in self.parameters.rows()]

    @property
    def varied(self) -> list[str]:
        return [row.text(0) for row in self.parameters.rows() if is_ticked(row)]

    def show_suggestions(self, suggestions: Sequence[Suggestion]) -> None:
        self._suggestions = [each for each in suggestions if each.key in self.listed]
        for each in self._suggestions:
            tick(self._row(each.key), not each.reason)
        self.show_units()

    def show_units(self) -> None:
        rows = {key: self._row(key) for key in self.listed}
        for key, uncertainty, reason in self._suggestions:
            assert self._vehicle is not None
            row, axis = rows[key], parameter_axis(self._vehicle, key)
            row.setText(1, "not settled" if reason else f"± {error_words(axis, uncertainty)}")
            row.setToolTip(1, tooltip(capitalised(reason) or "The uncertainty to expect"))
