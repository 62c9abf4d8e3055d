"""One metric, and what is wanted of it."""

from PySide6.QtCore import QSignalBlocker, Signal

from presets.text.unit_system import in_shown_units
from presets.text.units import pretty
from sim.core.errors import InputError, about, quoted
from ui.features.manoeuvres.chooser import NumberField
from ui.features.manoeuvres.study_row import StudyRow
from ui.widgets.controls import label, set_tooltip
from ui.widgets.editors.parameter_text import in_words
from ui.widgets.item_lists import narrow_combo_box, set_items
from workbench.driving.metric import Metric
from workbench.studies.optimisation.goals import MAXIMISE, MINIMISE, TARGET, metric_value

AT_LEAST, AT_MOST = "at least", "at most"
_SENSES = {
    MINIMISE: "Minimise",
    MAXIMISE: "Maximise",
    TARGET: "Target",
    AT_LEAST: "At least",
    AT_MOST: "At most",
}


def full_title(name: str, metric: Metric) -> str:
    return f"{in_words(name.partition('.')[0].replace('-', ' '))} · {in_shown_units(metric.title)}"


class GoalEditor(StudyRow):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Goal", "Type to find a metric")
        self._metrics: dict[str, Metric] = {}
        self._metric: Metric | None = None  # whose unit the field has
        self.senses = narrow_combo_box()
        self.field, self._unit = NumberField(), label("", "dim")
        self.senses.setAccessibleName("Aim")
        self.field.setAccessibleName("Value")
        set_items(self.senses, _SENSES)
        self.senses.setFixedWidth(96)
        self.line.addWidget(self.senses)
        self.line.addWidget(self.field, 10)
        self.line.addWidget(self._unit)
        self.line.addStretch()
        self.box.editTextChanged.connect(self._chosen)
        self.senses.currentIndexChanged.connect(self._chosen)

    @property
    def name(self) -> str:
        """Empty until a metric is chosen."""
        return self.box.itemData(self.box.findText(self.box.currentText())) or ""

    @property
    def key(self) -> str:
        """A title, so it keeps its capitals."""
        return self.box.currentText().strip()

    @property
    def sense(self) -> str:
        return self.senses.currentData()

    def offer(self, metrics: dict[str, Metric]) -> None:
        name, self._metrics = self.name, metrics
        with QSignalBlocker(self.box):  # or the field would take each passing metric's unit
            differ = set_items(self.box, {k: full_title(k, each) for k, each in metrics.items()})
        if differ:
            self.choose(name, self.sense)

    def choose(self, name: str, sense: str) -> None:
        self.box.setCurrentIndex(self.box.findData(name))
        self.senses.setCurrentIndex(self.senses.findData(sense))
        self._chosen()

    def _chosen(self) -> None:
        metric, has_value = self._metrics.get(self.name), self.sense not in (MINIMISE, MAXIMISE)
        self.field.setVisible(has_value)
        if metric and metric != self._metric:
            self._metric = metric
            self.field.quantity.set_unit(metric.unit, metric.shown_in or metric.unit)
        self._unit.setText(pretty(metric.axis("").unit_on_show) if metric and has_value else "")
        set_tooltip(self.box, f"{self.name}\n{metric.help}".strip() if metric else "")
        self.changed.emit()

    def show_units(self) -> None:
        self.offer(self._metrics)
        self._chosen()

    def value(self) -> float:
        """In SI; zero if it needs none. Raises `InputError`."""
        if not self.name:
            raise InputError(f"No metric is called {quoted(self.key)}; choose one from the list.")
        if self.sense in (MINIMISE, MAXIMISE):
            return 0.0
        with about(self.key):
            if not self.field.text().strip():
                raise InputError("type the value that you want")
            return metric_value(self._metrics[self.name], self.field.quantity.text(), friendly=True)
