"""The table of hardpoints, and the dialog that reads them from the clipboard."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from presets.suspension.point_table import OUR_AXES, PointTable, read_points
from presets.text.unit_system import displayed, shown
from presets.text.wording import capitalised
from sim.core.errors import InputError
from sim.parts.suspension.hardpoints import AXES, POINTS
from sim.parts.suspension.linkage.layout import Point
from ui.widgets.accessibility import named
from ui.widgets.controls import ComboBox, label, say
from workbench.charts.labels import fixed

_COLUMN, _INCH_COLUMN = 56, 64  # pixels, in ordinary type
_MOST_SHOWN = 600_000  # characters, which is more than a table of points may have
_AXES_IN_USE = {
    "": "Tell from the points' names",
    OUR_AXES: "x forwards, y left, z up (ISO 8855)",
    "forward right down": "x forwards, y right, z down (SAE J670)",
    "back right up": "x back, y right, z up",
    "forward right up": "x forwards, y right, z up",
    "forward up right": "x forwards, y up, z right",
    "left up forward": "x left, y up, z forwards",
    "right up back": "x right, y up, z back",
    "right forward up": "x right, y forwards, z up",
}


def coordinate_text(metres: float) -> str:
    number, unit = shown(metres, "m", "mm")
    return fixed(number, 1 if unit == "mm" else 3)


class PointsGrid(QTableWidget):
    """In millimetres, or inches."""

    typed = Signal(str, int, str)  # the point, the axis and the text
    chosen = Signal(str)
    copied = Signal()
    pasted = Signal()

    def __init__(self) -> None:
        super().__init__(0, 1 + len(AXES))
        self.names: list[str] = []
        self._name_columns()
        self.verticalHeader().hide()
        self.setAccessibleName("Hardpoints")
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setMinimumSectionSize(12)
        self.set_growth(1.0)
        self.itemChanged.connect(
            lambda item: self.typed.emit(self.names[item.row()], item.column() - 1, item.text())
        )
        self.currentCellChanged.connect(self._went_to)

    def _name_columns(self) -> None:
        self.setHorizontalHeaderLabels([f"Point, {displayed('m', 'mm')}", *AXES])

    def _went_to(self, row: int) -> None:
        if row >= 0:
            self.chosen.emit(self.names[row])

    def set_growth(self, growth: float) -> None:
        self.verticalHeader().setDefaultSectionSize(round(19 * growth))
        width = _COLUMN if displayed("m", "mm") == "mm" else _INCH_COLUMN
        for axis in range(len(AXES)):
            self.setColumnWidth(1 + axis, round(width * growth))

    def _list(self, names: list[str]) -> None:
        self.names = names
        self.clearContents()
        self.setRowCount(len(names))
        for row, name in enumerate(names):
            self.setItem(row, 0, title := QTableWidgetItem(name))
            title.setFlags(title.flags() & ~Qt.ItemFlag.ItemIsEditable)
            title.setToolTip(POINTS[name].capitalize())
            for axis in range(len(AXES)):
                self.setItem(row, 1 + axis, item := QTableWidgetItem())
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def show_points(
        self, points: Mapping[str, Point], before: Mapping[str, Point], changed: str = ""
    ) -> None:
        """A number that differs from `before` has the colour `changed`."""
        self._name_columns()
        self.blockSignals(True)
        if list(points) != self.names:
            self._list(list(points))
        for row, (name, place) in enumerate(points.items()):
            for axis, (now, was) in enumerate(zip(place, before[name], strict=True)):
                if item := self.item(row, 1 + axis):
                    item.setText(coordinate_text(now))
                    colour = None if now == was else QColor(changed)
                    item.setData(Qt.ItemDataRole.ForegroundRole, colour)
        self.blockSignals(False)

    def choose(self, name: str) -> None:
        if name in self.names and self.currentRow() != self.names.index(name):
            self.setCurrentCell(self.names.index(name), 0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if plain and event.text() and event.text() in "0123456789-+.,":
                event.accept()  # the start of a number, not a key of the window
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.pasted.emit()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copied.emit()
        else:
            super().keyPressEvent(event)


class PasteDialog(QDialog):
    """Shows how the text is understood before anything changes."""

    def __init__(self, parent: QWidget, order: Sequence[str]) -> None:
        """Rows that have no name take those of `order`."""
        super().__init__(parent)
        self.setWindowTitle("Paste Hardpoints")
        self._order = order
        self.table: PointTable | None = None
        self.text = QPlainTextEdit(QApplication.clipboard().text()[:_MOST_SHOWN])
        self.text.setPlaceholderText("Paste a row for each point: its name, then x, y and z.")
        named(self.text, "Rows of points").setTabChangesFocus(True)
        self.text.setTabStopDistance(2 * _COLUMN)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.unit, self.axes, self.preview = ComboBox(), ComboBox(), PointsGrid()
        self.unit.addItem("Tell from the table", "")
        for unit in ("mm", "cm", "m", "in"):
            self.unit.addItem(unit, unit)
        for axes, words in _AXES_IN_USE.items():
            self.axes.addItem(words, axes)
        self.preview.setEditTriggers(PointsGrid.EditTrigger.NoEditTriggers)
        self.message = label(wrap=True)
        buttons = QDialogButtonBox.StandardButton
        box = QDialogButtonBox(buttons.Ok | buttons.Cancel)
        self._ok = box.button(buttons.Ok)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        form, column = QFormLayout(), QVBoxLayout(self)
        form.addRow("Unit", self.unit)
        form.addRow("Axes", self.axes)
        column.addWidget(self.text, 2)
        column.addLayout(form)
        column.addWidget(label("As a left corner, with x forwards, y left and z up", "heading"))
        column.addWidget(self.preview, 3)
        column.addWidget(self.message)
        column.addWidget(box)
        for signal in (
            self.text.textChanged,
            *(b.currentIndexChanged for b in (self.unit, self.axes)),
        ):
            signal.connect(self._read)
        self.resize(460, 620)
        self._read()

    def _read(self) -> None:
        try:
            unit, axes = self.unit.currentData(), self.axes.currentData()
            self.table = read_points(self.text.toPlainText(), unit, axes, self._order)
            points, said = self.table.points, self.table.notices
        except InputError as error:
            self.table, points, said = None, {}, [str(error)]
        self.preview.show_points(points, points)
        say(self.message, sentences(said), "dim" if self.table else "warning")
        self._ok.setEnabled(self.table is not None)


def sentences(notices: Sequence[str]) -> str:
    """A name keeps its case."""
    starts = ((n, n.partition(" ")[0].isalpha()) for n in notices)
    return " ".join(f"{capitalised(n) if is_word else n}." for n, is_word in starts)
