"""Writing, changing and deleting maths channels."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from presets.text.unit_system import shown
from sim.core.errors import InputError
from ui.app.channels.catalogue import ChannelCatalogue
from ui.widgets.controls import button, label, say
from workbench.charts.labels import number
from workbench.runs.run import Run

_TYPING_PAUSE = 250  # ms
_HELP = (
    "Use any channels with + − * / ^ and < >, and abs, sqrt, sin, cos, tan, atan, hypot, larger, "
    "smaller, lowpass(x, Hz), derivative(x) and integral(x). Formulas are worked out in SI "
    "units, whatever units are shown, so speed > 20 means metres a second. A number with a unit "
    "goes in quotes, as in ax * '1200 kg' or speed > '45 mph'. End with a unit to convert the "
    "result, as in ay in g."
)


def _extent(run: Run, name: str, formula: str) -> str:
    """In the unit that a plot shows."""
    from workbench.formulas.maths_channels import channel_of

    if not len(known := run[name][np.isfinite(run[name])]):
        return "It has no value anywhere in this run."
    made = channel_of(formula, {each: run.unit(each) for each in run})
    (low, unit), (high, _) = (
        shown(v, made.unit, made.shown_in) for v in (known.min(), known.max())
    )
    return f"From {number(low, '.5g')} to {number(high, '.5g')} {unit}".strip()


class MathsDialog(QDialog):
    added = Signal(str)  # the name of a new one

    def __init__(self, catalogue: ChannelCatalogue, parent: QWidget) -> None:
        super().__init__(parent)
        self._catalogue = catalogue
        self.setWindowTitle("Maths Channels")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(660, 360)
        self.list = QTreeWidget()
        self.list.setHeaderLabels(["Maths channel", "Formula"])
        self.list.setRootIsDecorated(False)
        self.list.setColumnWidth(0, 165)
        self.name = QLineEdit(placeholderText="Name, such as front_load")
        self.formula = QLineEdit(placeholderText="Formula, such as lowpass(fl.fz + fr.fz, 5)")
        self.name.setFixedWidth(165)
        self.outcome = label(wrap=True, verbatim=True)
        self.outcome.setMinimumHeight(2 * self.fontMetrics().height())
        self.save_button, self.delete_button = (
            button("", self._save),
            button("Delete", self._delete),
        )
        self._lay_out()
        self._typed = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._typed.timeout.connect(self._check)
        for field in (self.name, self.formula):
            field.textChanged.connect(self._changed)
        self.list.itemClicked.connect(self._edit)
        self._list()
        self.name.setFocus()

    def _lay_out(self) -> None:
        fields, buttons, column = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for widget in (self.name, label("="), self.formula):
            fields.addWidget(widget)
        buttons.addStretch()
        for each in (self.delete_button, button("Close", self.accept), self.save_button):
            each.setAutoDefault(False)
            buttons.addWidget(each)
        self.save_button.setDefault(True)
        column.addWidget(self.list, 1)
        column.addLayout(fields)
        column.addWidget(self.outcome)
        column.addWidget(label(_HELP, "dim", wrap=True))
        column.addLayout(buttons)

    @property
    def _named(self) -> str:
        return self.name.text().strip()

    def _list(self) -> None:
        self.list.clear()
        for name, formula in self._catalogue.formulas.items():
            QTreeWidgetItem(self.list, [name, formula])
        self._changed()

    def _edit(self, item: QTreeWidgetItem) -> None:
        self.name.setText(item.text(0))
        self.formula.setText(item.text(1))

    def _changed(self) -> None:
        exists = self._named in self._catalogue.formulas
        self.save_button.setText("Change" if exists else "Add and Plot")
        self.save_button.setEnabled(bool(self._named and self.formula.text().strip()))
        self.delete_button.setEnabled(exists)
        self._typed.start()

    def _check(self) -> bool:
        """Says what the formula gives, or what is wrong with it."""
        name, words, right = self._named or "formula", "", False
        if self.formula.text().strip():
            try:
                run, right = self._catalogue.try_formula(name, self.formula.text()), True
                words = _extent(run, name, self.formula.text())
            except InputError as error:
                words = str(error)
        say(self.outcome, words, "" if right else "warning")
        return right

    def _save(self) -> None:
        if self._check():
            name, new = self._named, self._named not in self._catalogue.formulas
            self._catalogue.store({name: self.formula.text().strip()})
            self._list()
            if new:
                self.added.emit(name)

    def _delete(self) -> None:
        """Its text stays in the fields, so it can be added again."""
        self._catalogue.store({self._named: None})
        self._list()
