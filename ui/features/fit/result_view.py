"""A fit's values, sensor corrections and errors, and its notices."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPlainTextEdit, QTreeWidgetItem

from presets.text.unit_system import in_shown_units
from presets.vehicles.vehicle import Vehicle
from ui.widgets.accessibility import named
from ui.widgets.controls import Panel
from ui.widgets.named_list import NamedList
from ui.widgets.theme import Theme, font
from workbench.studies.fitting.result import VehicleFit
from workbench.studies.fitting.tables import (
    error_tables,
    parameter_axis,
    parameter_rows,
    sensor_rows,
    value_words,
)
from workbench.studies.parameters import value_in_use


class ResultView(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.table = NamedList("Result of the fit", ["", "Before", "After"])
        self.notices = named(QPlainTextEdit(readOnly=True), "Notices")
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        self.notices.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.notices.setMinimumHeight(40)
        self.notices.hide()
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.addWidget(self.table, 4)
        self.column.addWidget(self.notices, 1)

    def _add(self, cells: Sequence[str], tip: str = "", colour: str = "") -> QTreeWidgetItem:
        item = self.table.add(cells, tip)
        for column in range(len(cells) if colour else 0):
            item.setForeground(column, QColor(colour))
        return item

    def _heading(self, title: str, theme: Theme) -> None:
        item = self._add([title], colour=theme.dim)
        item.setFont(0, font(self.fontInfo().pixelSize(), bold=True))
        item.setFirstColumnSpanned(True)

    def show_so_far(self, vehicle: Vehicle, values: Mapping[str, float]) -> None:
        self.table.clear()
        self.notices.hide()
        for key, value in values.items():
            axis = parameter_axis(vehicle, key)
            self._add([key, *(value_words(axis, v) for v in (value_in_use(vehicle, key), value))])

    def show_fit(self, fit: VehicleFit, theme: Theme) -> None:
        self.table.clear()
        for name, fitted, was, remark in parameter_rows(fit):
            tip = f"{name}\n{fit.unsettled.get(name, remark)}".strip()
            cells = [name, was.partition(" ")[0], fitted + " ?" * (name in fit.unsettled)]
            self._add(cells, tip, theme.warning if remark else "")
        if sensors := list(sensor_rows(fit)):
            self._heading("Sensor corrections", theme)
        for name, fitted, _, _ in sensors:
            self._add([name, "", fitted])
        for title, rows in error_tables(fit).items():
            self._heading(title, theme)
            for channel, after, before, uncorrected in rows:
                tip = f"{uncorrected} with no sensor corrections\n" * bool(sensors)
                self._add([channel, before, after], f"{tip}Click to plot it")
        self.notices.setPlainText("\n".join(f"•  {in_shown_units(each)}" for each in fit.notices))
        self.notices.setVisible(bool(fit.notices))
