"""The compact Magic Formula (after Pacejka), with load sensitivity and combined slip.

Each slip is first divided by the slip at which the initial slope would reach the peak force. The
length ρ of that pair goes through one curve, so both directions draw on one budget:

    F = D · sin(C · atan(x - E·(x - atan x))),  x = ρ / C
"""

import math
from typing import NamedTuple

from sim.compiling import kernel
from sim.ground.surfaces import Surface
from sim.parameters import number
from sim.records import Record


class Tyre(Record):
    radius: float = number(0.33, "m", 0.2, 0.6, "Unloaded radius, also used for rolling", "mm")
    width: float = number(0.235, "m", 0.1, 0.5, "Across the tread", "mm")
    crown_radius: float = number(
        0.3, "m", 0, 0.6, "Rounding of the tread; moves the patch as the wheel leans", "mm"
    )
    spin_inertia: float = number(1.35, "kg*m^2", 0.2, 20, "Of wheel, tyre and brake disc")
    vertical_stiffness: float = number(250e3, "N/m", 50e3, 2e6, "The tyre as a spring", "N/mm")
    vertical_damping: float = number(300, "N*s/m", 0, 3000, "The tyre as a damper")
    friction: float = number(1.0, "", 0.1, 2.5, "Peak side force over load, at the nominal load")
    traction_ratio: float = number(1.05, "", 0.5, 1.5, "Peak friction along over that across")
    nominal_load: float = number(3400, "N", 500, 50e3, "The load these figures are for", "kN")
    load_sensitivity: float = number(
        0.12, "", 0, 0.4, "Share of friction lost when the load doubles"
    )
    slip_stiffness: float = number(18, "", 4, 60, "Slope of Fx against slip ratio, over load")
    cornering_stiffness: float = number(
        17, "1/rad", 4, 60, "Slope of Fy against slip angle, over load"
    )
    stiffness_sensitivity: float = number(
        0.3, "", 0, 0.8, "Stiffness over load is divided by 1 plus this when the load doubles"
    )
    shape_x: float = number(1.45, "", 1.05, 1.8, "C along the wheel; more loses more in a slide")
    shape_y: float = number(1.35, "", 1.05, 1.8, "C across the wheel; more loses more in a slide")
    curvature_x: float = number(-0.6, "", -3, 0.9, "E along the wheel; less sharpens the peak")
    curvature_y: float = number(-0.7, "", -3, 0.9, "E across the wheel; less sharpens the peak")
    pneumatic_trail: float = number(
        0.03, "m", 0, 0.1, "How far behind the patch centre a small side force acts", "mm"
    )
    relaxation_x: float = number(
        0.12, "m", 0.001, 1, "Distance rolled for Fx to reach 63% of a step", "mm"
    )
    relaxation_y: float = number(
        0.3, "m", 0.001, 1.5, "Distance rolled for Fy to reach 63% of a step", "mm"
    )
    rolling_resistance: float = number(0.012, "", 0, 0.1, "Resisting force over load, on asphalt")


class SteadyForces(NamedTuple):
    fx: float
    fy: float
    trail: float  # m; mz = -trail·fy
    peak_x: float
    peak_y: float
    past_peak: float  # share of the slip that lies beyond the peak of the curve


@kernel
def steady_forces(
    tyre: Tyre, surface: Surface, load: float, slip_ratio: float, tan_slip_angle: float
) -> SteadyForces:
    overload = load / tyre.nominal_load - 1.0
    friction = tyre.friction * surface.grip * max(1.0 - tyre.load_sensitivity * overload, 0.4)
    peak_y = friction * load
    peak_x = peak_y * tyre.traction_ratio
    scale = surface.stiffness / ((1.0 + tyre.stiffness_sensitivity * overload) * friction)
    along, across = slip_ratio / tyre.traction_ratio, -tan_slip_angle
    x, y = along * tyre.slip_stiffness * scale, across * tyre.cornering_stiffness * scale
    rho_squared = x * x + y * y
    if rho_squared == 0.0:
        return SteadyForces(0.0, 0.0, tyre.pneumatic_trail, peak_x, peak_y, 0.0)

    rho, lateral = math.sqrt(rho_squared), y * y / rho_squared
    shape = tyre.shape_x + lateral * (tyre.shape_y - tyre.shape_x)
    shape = 1.0 + (shape - 1.0) * surface.fall_off
    curvature = tyre.curvature_x + lateral * (tyre.curvature_y - tyre.curvature_x)
    stretched = rho / shape
    angle = shape * math.atan(stretched - curvature * (stretched - math.atan(stretched)))

    # A gripping patch pulls by its stiffnesses; a sliding one pulls straight against the slide.
    sliding = rho_squared / (rho_squared + 25.0)
    stiffness = tyre.slip_stiffness + sliding * (tyre.cornering_stiffness - tyre.slip_stiffness)
    x, y = along * stiffness, across * tyre.cornering_stiffness
    used = math.sin(angle) / math.sqrt(x * x + y * y)

    trail = tyre.pneumatic_trail * max(1.0 - rho / 3.0, 0.0)  # a brush slides wholly at ρ = 3
    past_peak = max(angle - 0.5 * math.pi, 0.0) / (0.5 * math.pi * (shape - 1.0))
    return SteadyForces(peak_x * used * x, peak_y * used * y, trail, peak_x, peak_y, past_peak)


def peak_slip_ratio(tyre: Tyre) -> float:
    """Where traction peaks at the nominal load, on asphalt: C·atan(x - E·(x - atan x)) = π/2."""
    shape, curvature = float(tyre.shape_x), float(tyre.curvature_x)
    x = target = math.tan(0.5 * math.pi / shape)
    for _ in range(8):
        slope = 1.0 - curvature * x * x / (1.0 + x * x)
        x -= (x - curvature * (x - math.atan(x)) - target) / slope
    return x * shape * tyre.friction * tyre.traction_ratio / tyre.slip_stiffness
