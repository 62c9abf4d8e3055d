"""Offers to rescale the inertias once the mass or the size has been edited."""

from collections.abc import Mapping

from PySide6.QtWidgets import QHBoxLayout, QWidget

from sim.core.errors import InputError
from sim.core.parameters import Value, Values
from ui.app.tuning.setups import Setups
from ui.widgets.controls import button, label, set_tooltip
from workbench.estimation.inertias import inertia_keys, rescaled_inertias

_WORTH_ASKING = 0.02  # change of an inertia
_AFTER_EDIT = "Rescale the inertias to the new mass or size?"
_AFTER_REFUSAL = "That value fits if the inertias are rescaled."


class InertiaOffer(QWidget):
    def __init__(self, setups: Setups) -> None:
        super().__init__()
        self._setups = setups
        self._changes: dict[str, Value] = {}
        self._declined: Values | None = None  # the values that the inertias were last kept for
        self.text = label(wrap=True)
        self.rescale, self.keep = button("Rescale", self._rescale), button("Leave", self._keep)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 2, 4, 0)
        row.setSpacing(4)
        row.addWidget(self.text, 1)
        row.addWidget(self.rescale)
        row.addWidget(self.keep)
        self.hide()
        setups.changed.connect(self.offer)

    def _as_last_matched(self) -> Values:
        """The values when the inertias were last set or kept."""
        setup = self._setups.active
        keys, values = inertia_keys(setup.vehicle.kind), setup.vehicle.values
        for earlier in reversed(setup.undo):
            if values == self._declined or any(earlier[key] != values[key] for key in keys):
                break
            values = earlier
        return values

    def offer(self, refused: Mapping[str, Value] | None = None) -> None:
        """`refused` is an edit that was not made, perhaps only for want of other inertias."""
        vehicle, refused = self._setups.vehicle, refused or {}
        inertias = rescaled_inertias(
            vehicle.kind, self._as_last_matched(), {**vehicle.values, **refused}
        )
        wanted = any(
            abs(new - vehicle[key]) > _WORTH_ASKING * abs(vehicle[key])
            for key, new in inertias.items()
        )
        self._changes = {**refused, **inertias}
        if refused and not (wanted and self._possible()):
            self.offer()
            return
        self.text.setText(_AFTER_REFUSAL if refused else _AFTER_EDIT)
        listed = (f"{key}: {vehicle[key]:g} → {new:g} kg·m²" for key, new in inertias.items())
        set_tooltip(self, "\n".join(listed))
        self.setVisible(wanted)

    def _possible(self) -> bool:
        try:
            self._setups.vehicle.with_values(self._changes)
        except InputError:
            return False
        return True

    def _rescale(self) -> None:
        try:
            self._setups.edit(self._changes)
        except InputError as error:
            self.text.setText(str(error).removeprefix(f"{self._setups.vehicle.title}: "))

    def _keep(self) -> None:
        self._declined = self._setups.vehicle.values
        self.offer()
