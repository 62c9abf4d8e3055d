"""CSV tables of tyre test points: conditions, and perhaps the forces measured under them."""

import math

import numpy as np

from presets.text.files import PathLike, as_path
from presets.text.tables import Table, read_table
from sim.core.errors import InputError, about

CONDITIONS = {"fz": "N", "slip_ratio": "", "slip_angle": "rad", "camber": "rad"}
RESULTS = {"fx": "N", "fy": "N", "mz": "N*m"}
MOST_BYTES = 10_000_000
OTHER_NAMES = {
    "fz": "load vertical_load normal_load",
    "slip_ratio": "kappa κ sr sl slipratio longitudinal_slip",
    "slip_angle": "alpha α sa slipangle",
    "camber": "gamma γ ia incl inclin inclination inclination_angle camber_angle",
    "fx": "longitudinal_force",
    "fy": "lateral_force side_force",
    "mz": "aligning_moment aligning_torque",
}
_ALIASES = {other: name for name, others in OTHER_NAMES.items() for other in others.split()}


def read_points(path: PathLike) -> Table:
    """All four conditions, zero where the file has none, and those results that it has."""
    path = as_path(path)
    table = read_table(path, MOST_BYTES, CONDITIONS | RESULTS, "fz", _ALIASES)
    with about(path):
        if "slip_ratio" not in table and "slip_angle" not in table:
            raise InputError("there is neither a 'slip_ratio' nor a 'slip_angle' column")
        for name, low, high, advice in (
            ("fz", 0, 1e7, "load is positive in ISO axes; a fit of the mf61 model takes SAE too"),
            ("slip_angle", -math.pi / 2, math.pi / 2, "for degrees, head it slip_angle [deg]"),
            ("camber", -1.2, 1.2, "for degrees, head it camber [deg]"),
            ("slip_ratio", -5, 5, "for per cent, head it slip_ratio [%]"),
            *((name, -1e7, 1e7, "check its unit") for name in RESULTS),
        ):
            if name in table:
                allowed = f"allowed: {low:.4g} to {high:.4g}; {advice}"
                table.check_range(name, low, high, "", allowed)
    for name in CONDITIONS:
        table.setdefault(name, np.zeros(len(table.lines)))
    return table
