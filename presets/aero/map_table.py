"""An aero map as a table: drag and lift areas at pairs of ride heights and, optionally, yaws."""

import math
from typing import NamedTuple

import numpy as np

from presets.text.tables import Table, table_in
from sim.core.errors import InputError
from sim.core.records import Floats
from sim.parts.aero.aero_map import MOST_NODES, MOST_POINTS

MOST_BYTES = 1_000_000
_PLACES = {"front_ride_height": "m", "rear_ride_height": "m", "yaw": "rad"}
_AREAS = [
    "drag_area",
    *(f"{axle}_{force}_area" for force in ("lift", "downforce") for axle in ("front", "rear")),
]
COLUMNS = _PLACES | dict.fromkeys(_AREAS, "m^2")
_AXLE_NAMES = {
    "#_ride_height": "#_height #_rh ride_height_# height_# rh_# h_# @rh h@",
    "#_lift_area": "#_lift lift_# lift_area_# cla_# #_cla cl@a cla@",
    "#_downforce_area": "#_downforce downforce_# downforce_area_#",
}
_ALIASES = dict.fromkeys(("drag", "cda", "cxa", "scx"), "drag_area") | {"yaw_angle": "yaw"}
_ALIASES |= {
    other.replace("#", axle).replace("@", axle[0]): name.replace("#", axle)
    for name, others in _AXLE_NAMES.items()
    for other in others.split()
    for axle in ("front", "rear")
}
# The lowest and highest of each unit, and what to try if a value lies outside them.
_RANGES = {
    "m": (-0.1, 2.0, "if it is in mm, head it {} [mm]"),
    "rad": (-math.pi / 2, math.pi / 2, "if it is in degrees, head it {} [deg]"),
    "m^2": (-15.0, 15.0, "it must be an area: the force over ½·ρ·v²"),
}
_DECIMALS = 9  # places that agree to this many are one
_NOTABLE_LIFT = 0.5  # m²; a car with more has probably been given downforce as lift


class AeroGrid(NamedTuple):
    front: Floats  # m, rising
    rear: Floats
    yaw: Floats  # rad
    areas: Floats  # m² by front, rear and yaw: drag, front lift and rear lift


def _check_ranges(table: Table) -> None:
    for name, values in table.items():
        low, high, advice = _RANGES[COLUMNS[name]]
        if name == "drag_area" and (values < 0).any():
            low, advice = 0.0, "drag is positive"
        table.check_range(name, low, high, COLUMNS[name], advice.format(name))


def _column(table: Table, name: str) -> Floats:
    """Downforce may stand in for lift."""
    opposite = name.replace("lift", "downforce")
    if name != opposite and opposite in table:
        if name in table:
            raise InputError(f"it has both {name} and {opposite}; keep one")
        return 0.0 - table[opposite]
    if name not in table:
        raise InputError(f"it has no column {name!r}")
    return table[name]


def _fill_gaps(nodes: list[Floats], areas: Floats) -> None:
    """On straight lines between the points around each gap, or else from the nearest point."""
    from scipy.interpolate import griddata
    from scipy.spatial import QhullError

    shares = [(each - each[0]) / np.ptp(each) for each in nodes if len(each) > 1]
    places = np.stack(np.meshgrid(*shares, indexing="ij"), axis=-1).reshape(-1, len(shares))
    rows = areas.reshape(-1, 3)
    known = ~np.isnan(rows[:, 0])
    for method in ("linear", "nearest"):
        gaps = np.isnan(rows[:, 0])
        try:
            rows[gaps] = griddata(places[known], rows[known], places[gaps], method)
        except QhullError:  # the points lie in one line or plane
            continue


def read_aero_grid(text: str) -> tuple[AeroGrid, list[str]]:
    """With what was assumed."""
    table = table_in(text, COLUMNS, "front_ride_height", _ALIASES)
    notices = list(table.remarks)
    _check_ranges(table)
    table.setdefault("yaw", np.zeros(len(table.lines)))
    nodes, indices = [], []
    for name in _PLACES:
        values, index = np.unique(_column(table, name).round(_DECIMALS), return_inverse=True)
        if len(values) > MOST_NODES:
            raise InputError(f"{name}: {len(values)} different values; allowed: up to {MOST_NODES}")
        nodes.append(values)
        indices.append(index)
    shape = tuple(map(len, nodes))
    if (count := math.prod(shape)) > MOST_POINTS:
        raise InputError(f"its grid has {count:,} points; allowed: up to {MOST_POINTS:,}")
    given = np.column_stack([_column(table, name) for name in _AREAS[:3]])
    areas = np.full((*shape, 3), np.nan)
    areas[tuple(indices)] = given
    for row in np.flatnonzero((areas[tuple(indices)] != given).any(axis=1))[:1]:
        raise InputError(f"line {table.lines[row]}: a later line has other areas at the same place")
    if gaps := int(np.isnan(areas[..., 0]).sum()):
        _fill_gaps(nodes, areas)
        notices.append(f"{gaps} of its grid's {count} points are missing, and are interpolated")
    if np.median(given[:, 1] + given[:, 2]) > _NOTABLE_LIFT:
        notices.append(
            "it lifts the car; if its numbers are downforce, head them front_downforce_area and "
            "rear_downforce_area"
        )
    return AeroGrid(nodes[0], nodes[1], nodes[2], areas), notices
