"""What a fitted tyre has where the data say nothing."""

import numpy as np

from presets.tyres.tyre import Tyre, load_tyre
from sim.parts.tyres.coefficients import NAMES
from sim.parts.tyres.conversion import full_coefficients, within_range
from workbench.tyres.full_fit.levels import levels_of
from workbench.tyres.full_fit.points import Points
from workbench.tyres.full_fit.solver import Coefficients, forces_at
from workbench.tyres.full_fit.unknowns import ELLIPSES, LAGS, UNKNOWNS

USUAL_PRESSURE = 220e3  # Pa
# The shipped tyre lends its response to camber and pressure, and its carcass.
_LENDER = "sport"
_LENT = (
    "PDX3 PDY3 PKY3 PKY6 PKY7 PVY3 QDZ8 QEZ1 QBZ9 PPX1 PPX2 PPX3 PPX4 PPY1 PPY2 PPY3 PPY4 PPY5 "
    "PPZ1 BREFF DREFF FREFF"
)
_UNBOUNDED = {"FZMAX": 1e9, "CAMMIN": -2.0, "CAMMAX": 2.0, "PRESMIN": 1.0, "PRESMAX": 1e9}
_SIMILAR_LOAD = 2.0  # factor within which the starting tyre is taken to be of the same size
_DEFLECTION = 0.05  # of the radius, at the nominal load


def _middle_level(name: str, points: Points) -> float:
    levels = levels_of(name, points[name]).values
    return float(f"{levels[len(levels) // 2]:.3g}")


def _is_similar(start: Tyre, load: float) -> bool:
    return 1 / _SIMILAR_LOAD < load / start.nominal_load < _SIMILAR_LOAD


def has_usable_coefficients(start: Tyre, points: Points) -> bool:
    """Whether its own coefficients can stand beside fitted ones."""
    f = start.formula
    usable = f is not None and f.version == 61 and min(f.pdx1, f.pdy1, f.pky2, f.nompres) > 0
    return bool(usable) and _is_similar(start, _middle_level("fz", points))


def _measured_spring(points: Points) -> dict[str, float]:
    """From the loaded radius, R = R₀ - Fz/Cz, where the tyre is upright and runs straightest."""
    known = np.isfinite(points.get("loaded_radius", np.full(len(points["fz"]), np.nan)))
    if not known.any():
        return {}
    for name in ("camber", "slip_angle"):
        known &= abs(points[name]) <= np.quantile(abs(points[name][known]), 0.3) + 0.005
    load, radius = points["fz"][known], points["loaded_radius"][known]
    if len(levels_of("fz", load).values) > 1 and (line := np.polyfit(load, radius, 1))[0] < 0:
        return {"radius": float(line[1]), "vertical_stiffness": float(-1 / line[0])}
    return {"radius": float(np.median(radius)) / (1 - _DEFLECTION)}


def _size(start: Tyre, points: Points, load: float, notices: list[str]) -> dict[str, float]:
    """Measured, or else the starting tyre's, or else usual for the load. A value that was set on
    the plain compact law is meant for this tyre, whatever its load."""
    plain, measured = load_tyre("compact"), _measured_spring(points)
    keys = ("radius", "width", "vertical_stiffness", "relaxation_x", "relaxation_y")
    if _is_similar(start, load):
        given = {key: start[key] for key in keys}
    elif start.nominal_load == plain.nominal_load:
        given = {key: start[key] for key in keys if start[key] != plain[key]}
    else:
        given = {}
    # The power law passes through 0.21 m at 0.7 kN, 0.31 m at 4 kN and 0.48 m at 30 kN.
    radius = (given | measured).get("radius", max(0.31 * (load / 4000) ** 0.22, 0.2))
    usual = (radius, 0.7 * radius, load / (_DEFLECTION * radius), 0.4 * radius, radius)
    size = dict(zip(keys, usual, strict=True)) | given | measured
    size = {key: within_range(key, value) for key, value in size.items()}
    sources = dict.fromkeys(keys, "usual for the load")
    sources |= dict.fromkeys(given, "from the starting tyre")
    sources |= dict.fromkeys(measured, "from the loaded radius")
    notices.append(
        f"The radius is {size['radius'] * 1e3:.0f} mm ({sources['radius']}), and the vertical "
        f"stiffness {size['vertical_stiffness'] / 1e3:.0f} N/mm ({sources['vertical_stiffness']}). "
        "The width, relaxation lengths and rolling resistance are not fitted."
    )
    return size


def default_coefficients(
    start: Tyre, points: Points, notices: list[str]
) -> tuple[Coefficients, tuple[float, float]]:
    """They have no ranges yet, so that no point is clamped. Also the relaxation lengths."""
    load = _middle_level("fz", points)
    size = _size(start, points, load, notices)
    brief = {**start.without_file().values, **size, "nominal_load": load}
    brief["pneumatic_trail"] = (
        max(start["pneumatic_trail"] / start["radius"], 0.03) * size["radius"]
    )
    lender = load_tyre(_LENDER).formula
    values = full_coefficients(brief) | {"RVY4": 10.0, "RVY5": 1.9, "RVY6": 10.0}
    values |= {name: float(lender[name.lower()]) for name in _LENT.split()}
    values["PKY6"] = -start["camber_stiffness"] or values["PKY6"]
    values["PKY2"], values["NOMPRES"] = min(values["PKY2"], 2.5), _middle_level("pressure", points)
    if has_usable_coefficients(start, points):
        own = {name: float(start.formula[name.lower()]) for name in NAMES}
        springs = {name: values[name] for name in ("UNLOADED_RADIUS", "VERTICAL_STIFFNESS")}
        values = own | springs | {"LCZ": 1.0, "LMUV": 0.0}
        values |= dict.fromkeys(("LCX", "LCY", "LGAX", "LGAY", "LGAZ", "LIP"), 1.0)
    values["INFLPRES"] = _middle_level("pressure", points)
    if "speed" in points and (speed := float(np.nanmedian(points["speed"]))) > values["VXLOW"]:
        values["LONGVL"] = float(f"{speed:.3g}")
    values |= _UNBOUNDED | dict.fromkeys((*LAGS.values(), *ELLIPSES.values()), 0.0)
    for name, unknown in UNKNOWNS.items():
        values[name] = min(max(values[name], unknown.low), unknown.high)
    return values, (size["relaxation_x"], size["relaxation_y"])


def stiffnesses(values: Coefficients, load: float = 0.0) -> tuple[float, float]:
    """The slopes of Fx and -Fy at no slip, over the load, which by default is the nominal one."""
    load, step = load or values["FNOMIN"] * values["LFZO"], 1e-4
    points = straight_ahead(values, np.full(4, load))
    points["slip_ratio"][:2] = points["slip_angle"][2:] = -step, step
    forces = forces_at(values, points)
    along, across = np.ptp(forces["fx"][:2]), np.ptp(forces["fy"][2:])
    return float(along / (2 * step * load)), float(across / (2 * step * load))


def straight_ahead(values: Coefficients, loads: np.ndarray) -> Points:
    """Points at these loads and the tyre's own pressure, with no slip or camber."""
    names = ("camber", *LAGS, *(f"{slip}_rate" for slip in LAGS))
    points = {name: np.zeros(len(loads)) for name in names}
    return points | {"fz": loads, "pressure": np.full(len(loads), values["INFLPRES"])}


def in_proportion(defaults: Coefficients, fitted: Coefficients, forces: list[str]) -> Coefficients:
    """New defaults for what the pure `forces` leave open: a direction that was not measured gets
    the other's grip and stiffness in the usual ratio, and combined slip and trail follow both."""
    along, across = (a / b for a, b in zip(stiffnesses(fitted), stiffnesses(defaults), strict=True))
    grip_x, grip_y = (fitted[name] / defaults[name] for name in ("PDX1", "PDY1"))
    new: Coefficients = {}
    if "fx" not in forces:
        along, grip_x = across, grip_y
        new |= {"PDX1": defaults["PDX1"] * grip_y, "PKX1": defaults["PKX1"] * across}
        new["PDX2"] = new["PDX1"] * fitted["PDY2"] / fitted["PDY1"]
    if "fy" not in forces:
        across, grip_y = along, grip_x
        new |= {"PDY1": defaults["PDY1"] * grip_x, "PKY1": defaults["PKY1"] * along}
        new["PDY2"] = new["PDY1"] * fitted["PDX2"] / fitted["PDX1"]
    new |= {name: defaults[name] * across / grip_y for name in ("RBX1", "RBY2", "QBZ1")}
    new |= {name: defaults[name] * along / grip_x for name in ("RBX2", "RBY1")}
    return {name: min(max(v, UNKNOWNS[name].low), UNKNOWNS[name].high) for name, v in new.items()}
