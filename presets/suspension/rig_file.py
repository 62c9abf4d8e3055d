"""A kinematics rig's measurements of a left corner, as a table."""

import numpy as np

from presets.text.tables import table_in
from presets.text.units import spelled
from sim.core.errors import InputError
from sim.parts.suspension.linkage.rig_curves import RigCurves

MOST_BYTES = 2_000_000
_ANGLES = "camber", "inclination", "toe", "caster", "kingpin"
_LENGTHS = "wheel_dx wheel_dy patch_dx patch_dy patch_dz damper_length scrub trail"
COLUMNS = dict.fromkeys(("travel", "rack", *_LENGTHS.split()), "m") | dict.fromkeys(_ANGLES, "rad")
_OTHER_NAMES = {
    "travel": "wheel_travel bump jounce wheel_dz wc_dz vertical_travel",
    "rack": "rack_travel rack_displacement",
    "toe": "toe_in toe_angle",
    "camber": "camber_angle",
    "caster": "castor caster_angle",
    "kingpin": "kpi kingpin_inclination",
    "scrub": "scrub_radius",
    "trail": "caster_trail mechanical_trail",
    "wheel_dx": "wc_dx wheel_centre_dx wheel_center_dx",
    "wheel_dy": "wc_dy wheel_centre_dy wheel_center_dy",
    "damper_length": "damper spring_length shock_length",
}
_ALIASES = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
_LARGEST = {"m": 2.0, "rad": 1.3}
_LARGEST_UNSTEERED = 0.35  # rad of camber or toe; more means that they are in degrees
_SHOWN_IN = {"m": "mm", "rad": "deg"}
_NOTABLE_MISFIT = {"m": 1e-4, "rad": 2e-4}


def names_rig_columns(text: str) -> bool:
    """A log may have a wheel's travel and camber too, but it also has the time."""
    try:
        table = table_in(text, COLUMNS | {"time": "s"}, "travel", _ALIASES, may_be_empty=True)
    except InputError:
        return False
    return "time" not in table and len(table) > 1


def read_rig_curves(text: str) -> tuple[RigCurves, list[str]]:
    """With what was assumed."""
    table = table_in(text, COLUMNS, "travel", _ALIASES, may_be_empty=True)
    rack = table.get("rack", np.zeros(len(table.lines)))
    for name in table:
        unit, largest = COLUMNS[name], _LARGEST[COLUMNS[name]]
        if name in ("camber", "inclination", "toe") and not rack.any():
            largest = _LARGEST_UNSTEERED
        advice = f"if it is in {_SHOWN_IN[unit]}, head it {name} [{_SHOWN_IN[unit]}]"
        table.check_range(name, -largest, largest, unit, advice)
    if not (columns := {name: table[name] for name in table if name not in ("travel", "rack")}):
        raise InputError("it has no curve against travel, such as camber or toe")
    curves = RigCurves(table["travel"], rack, columns)
    notices = list(table.remarks)
    for name, surface in curves.surfaces.items():
        if surface.misfit > _NOTABLE_MISFIT[unit := COLUMNS[name]]:
            misfit = spelled(surface.misfit, unit, _SHOWN_IN[unit], 2)
            notices.append(f"{name} is smoothed, and its rows lie {misfit} (RMS) from the curve")
    if rack.any() and not curves.steers:
        notices.append(
            "steering is not taken from it: that needs toe, with the rack moved each way"
        )
    return curves, notices
