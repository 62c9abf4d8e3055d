"""One parameter of a sweep, and the values that it takes."""

from PySide6.QtCore import Signal

from presets.schema.checking import check_number
from presets.schema.ranges import useful_range
from presets.text.unit_system import displayed
from presets.text.units import in_unit, parse_quantity, pretty
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import about, unknown
from sim.core.parameters import Choice, Number, Switch, Value, whole_number
from ui.features.manoeuvres.chooser import NumberField
from ui.features.manoeuvres.study_row import StudyRow
from ui.widgets.controls import label, set_tooltip
from ui.widgets.editors.search_box import offer_parameters
from workbench.studies.parameters import value_in_use
from workbench.studies.table import evenly

_STEPS = whole_number(9, 2, 400, "")
_SPREAD = 0.3  # of the value, each way; or a third of this share of the useful range, from zero


def _round_figure(parameter: Number, value: float) -> float:
    """To two figures of the unit that is shown."""
    unit = displayed(parameter.unit, parameter.shown_in)
    return parse_quantity(f"{in_unit(value, parameter.unit, unit):.2g}", parameter.unit, unit)


class RangeEditor(StudyRow):
    changed = Signal()

    def __init__(self, title: str, prompt: str, stepped: bool = True) -> None:
        super().__init__(title, prompt)
        self._vehicle: Vehicle | None = None
        self._ranged, self._stepped = "", stepped
        self.low, self.high, self.steps = NumberField(), NumberField(), NumberField()
        self.low.setAccessibleName("From")
        self.high.setAccessibleName("To")
        self.steps.setAccessibleName("Steps")
        self.steps.show_text(str(_STEPS.default))
        self._unit = label("", "dim")
        parts = (self.low, label("to", "dim"), self.high, self._unit)
        for each in (*parts, self.steps, label("steps", "dim")) if stepped else parts:
            self.line.addWidget(each)
        self.steps.setFixedWidth(40)
        self.details.hide()
        self.box.editTextChanged.connect(self._key_changed)

    def offer_for(self, vehicle: Vehicle) -> None:
        before, self._vehicle = self._vehicle, vehicle
        if before is None or before.kind is not vehicle.kind:
            key = self.key
            offer_parameters(self.box, vehicle, Number | Choice | Switch)
            self.choose(key if key in vehicle else "")

    def choose(self, key: str) -> None:
        self._ranged = ""
        self.box.setCurrentIndex(self.box.findText(key))
        self._key_changed()

    def _key_changed(self) -> None:
        assert self._vehicle is not None
        parameter = self._vehicle.parameters.get(self.key)
        self.details.setVisible(isinstance(parameter, Number))
        set_tooltip(self.box, parameter.help if parameter else "")
        if isinstance(parameter, Number) and self.key != self._ranged:
            self._ranged, value = self.key, value_in_use(self._vehicle, self.key)
            low, high = useful_range(parameter, value)
            spread = _SPREAD * (abs(value) or (high - low) / 3)
            low, high = value - spread, value + spread
            if not self._stepped:  # a sweep's middle step is the present value
                low, high = (_round_figure(parameter, end) for end in (low, high))
            self.low.show_number(parameter, max(low, parameter.low))
            self.high.show_number(parameter, min(high, parameter.high))
        self.show_units()
        self.changed.emit()

    def show_units(self) -> None:
        if self._vehicle and isinstance(each := self._vehicle.parameters.get(self.key), Number):
            unit = pretty(displayed(each.unit, each.shown_in))
            joint = " in" if unit == pretty(each.shown_in) else ","  # "lb in" would be a unit
            self._unit.setText((unit + joint * self._stepped).strip())

    def span(self) -> list[Value]:
        """A number's two ends, or all the values of a switch or a choice. Raises `InputError`."""
        assert self._vehicle is not None
        parameter = self._vehicle.parameters.get(self.key)
        if isinstance(parameter, Choice):
            return list(parameter.options)
        if isinstance(parameter, Switch):
            return [False, True]
        if not isinstance(parameter, Number):
            raise unknown("parameter", self.key, map(self.box.itemText, range(self.box.count())))
        with about(self.key):
            ends = [check_number(parameter, end.quantity.value()) for end in (self.low, self.high)]
        return sorted(ends)

    def values(self) -> list[Value]:
        """Raises `InputError`."""
        assert self._vehicle is not None
        ends = self.span()
        if not isinstance(parameter := self._vehicle.parameters[self.key], Number):
            return ends
        with about("steps"):
            count = int(check_number(_STEPS, self.steps.text()))
        return evenly(parameter, min(ends), max(ends), count)
