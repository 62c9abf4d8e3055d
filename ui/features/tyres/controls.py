"""The lab's choosers and the rig's sliders."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt

from presets.schema.checking import check
from presets.tyres.files import TYRES
from presets.tyres.tyre import Tyre, load_tyre
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import about
from sim.core.parameters import Value, choice, number
from sim.parts.tyres.tyre import LAWS
from sim.world.surfaces import SURFACE_NAMES
from ui.widgets.controls import ComboBox
from ui.widgets.editors.parameter_form import FormRow, ParameterForm
from ui.widgets.editors.parameter_text import in_words
from ui.widgets.item_lists import set_items
from workbench.tyres.curves import MOST_PRESSURE, REACH, Rig

_RATIO, _ANGLE = REACH["slip_ratio"], REACH["slip_angle"]
_LEAST_LOAD, _MOST_LOAD = 100, 100e3  # N
_SETTINGS = {
    "load": number(4000, "N", _LEAST_LOAD, _MOST_LOAD, "Presses the tyre on the belt", "kN"),
    "slip_ratio": number(0, "", -_RATIO, _RATIO, "Positive drives, negative brakes", "%"),
    "slip_angle": number(0, "rad", -_ANGLE, _ANGLE, "From the wheel's heading to its path"),
    "camber": number(0, "rad", -_ANGLE, _ANGLE, "Positive leans right; only .tir tyres feel it"),
    "pressure": number(
        220e3, "Pa", 50e3, MOST_PRESSURE, "Only a .tir tyre with NOMPRES feels it", "kPa"
    ),
    "surface": choice("asphalt", SURFACE_NAMES, "What the belt is made of"),
}


class TyreChooser(ComboBox):
    """The vehicle's tyres, those opened or fitted here, the shipped ones and the plain laws."""

    def __init__(self, optional: bool) -> None:
        super().__init__()
        self._optional = optional
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(24)

    def list_tyres(self, vehicle: Vehicle, opened: dict[str, Tyre]) -> None:
        listed = {"": "nothing"} if self._optional else {}
        listed |= {f"axle:{axle}": f"{vehicle.name}, {axle}" for axle in vehicle.axles}
        listed |= {f"opened:{key}": tyre.name for key, tyre in opened.items()}
        listed |= {f"named:{name}": name for name in TYRES.shipped_names()}
        listed |= {f"named:{law}": f"{law} law" for law in LAWS}
        chosen = self.currentData()
        if set_items(self, listed):
            self.choose(chosen)

    def choose(self, key: str) -> None:
        self.setCurrentIndex(max(self.findData(key), 0))

    @property
    def axle(self) -> str:
        origin, _, name = str(self.currentData()).partition(":")
        return name if origin == "axle" else ""

    def tyre(self, vehicle: Vehicle, opened: dict[str, Tyre]) -> Tyre | None:
        origin, _, name = self.currentData().partition(":")
        if origin == "opened":
            return opened[name]
        if origin == "axle":
            return vehicle.tyre(name)
        return load_tyre(name) if origin == "named" else None


class RigControls(ParameterForm):
    def __init__(self) -> None:
        super().__init__(self._edit, self._value)
        self.rig, self._own_pressure = Rig(4000.0, slip_angle=math.radians(-4)), 0.0
        self.set_rows(
            {key: FormRow(each, in_words(key), each.help) for key, each in _SETTINGS.items()}
        )

    def _edit(self, key: str, read: Callable[[], Value], _gesture: object) -> None:
        with about(in_words(key)):
            self.rig = replace(self.rig, **{key: check(_SETTINGS[key], read())})
        self.show_values()

    def _value(self, key: str) -> Value:
        if key == "pressure":
            return self.rig.pressure or self._own_pressure
        return getattr(self.rig, key)

    def reset_for(self, tyre: Tyre) -> None:
        self.rig = replace(
            self.rig, load=min(max(tyre.nominal_load, _LEAST_LOAD), _MOST_LOAD), pressure=0.0
        )
        self._own_pressure = tyre.pressure
        self.editors["pressure"].setEnabled(bool(tyre.pressure))
        self.show_values()
