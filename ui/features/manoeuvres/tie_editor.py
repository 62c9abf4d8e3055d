"""A parameter that follows others, and its formula."""

from PySide6.QtWidgets import QLineEdit

from presets.text.unit_system import shown_text
from presets.text.units import pretty
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from sim.core.parameters import Number
from ui.features.manoeuvres.study_row import StudyRow
from ui.widgets.controls import label, tooltip
from ui.widgets.editors.search_box import offer_parameters
from ui.widgets.focus import give_up_focus
from workbench.studies.ties import read_ties, tied_values

_HELP = "Arithmetic on parameters in SI units, such as 0.6 + 0.1 * aero.lift_area^2"


class TieEditor(StudyRow):
    def __init__(self, prompt: str) -> None:
        super().__init__("Tie", prompt)
        self._vehicle: Vehicle | None = None
        self.formula, self.outcome = QLineEdit(), label("", "dim", wrap=True, verbatim=True)
        self.box.setToolTip(tooltip("A parameter that follows others, as drag follows downforce"))
        self.formula.setPlaceholderText("A formula, such as 0.5 * chassis.mass")
        self.formula.setToolTip(tooltip(_HELP))
        self.formula.returnPressed.connect(lambda: give_up_focus(self.formula))
        self.line.addWidget(label("=", "dim"))
        self.line.addWidget(self.formula)
        self.grid.addWidget(self.outcome, 2, 1)
        self.box.editTextChanged.connect(self.show_units)
        self.formula.textChanged.connect(self.show_units)
        self.show_units()

    def offer_for(self, vehicle: Vehicle) -> None:
        before, self._vehicle = self._vehicle, vehicle
        if before is None or before.kind is not vehicle.kind:
            key = self.key
            offer_parameters(self.box, vehicle, Number)
            self.box.setCurrentIndex(self.box.findText(key))
        self.show_units()

    def show_units(self) -> None:
        """A formula is in SI units in either system, and what it gives is in the units shown."""
        parameter = self._vehicle.parameters.get(self.key) if self._vehicle else None
        self.details.setVisible(bool(self.key))
        self.outcome.setVisible(isinstance(parameter, Number))
        if isinstance(parameter, Number):
            unit = f", to give {pretty(parameter.unit)}" * bool(parameter.unit)
            words = f"Worked in SI units{unit}. Put a number with a unit in 'quotes'."
            self.outcome.setText(words + self._present_value(parameter))

    def _present_value(self, parameter: Number) -> str:
        """Nothing while the formula is unfinished. Starting the study reports a fault."""
        assert self._vehicle is not None
        try:
            ties = read_ties(self._vehicle, self.tied())
            value = tied_values(ties, self._vehicle, {})[self.key]
        except InputError:
            return ""
        return f" It now gives {shown_text(value, parameter.unit, parameter.shown_in, 4)}."

    def tied(self) -> dict[str, str]:
        return {self.key: self.formula.text()} if self.key else {}
