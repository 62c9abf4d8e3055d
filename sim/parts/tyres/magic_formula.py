"""The compact Magic Formula (after Pacejka), with load sensitivity and combined slip.

Each slip is first divided by the slip at which the initial slope would reach the peak force. The
length ρ of that pair goes through one curve, so both directions share the same grip:

    F = D · sin(C · atan(x - E·(x - atan x))),  x = ρ / C
"""

import functools
import math

from sim.core.trigonometry import arctan, sine
from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere
from sim.parts.tyres.tyre import SteadyForces, Tyre, centred
from sim.world.surfaces import Footing

_HALF_SLIDING = 5.0  # ρ at which the force has turned halfway to the slide's own direction
_LEAST_FRICTION = 0.4  # share that is left under any load


@kernel
def grip_and_scale(tyre: Tyre, surface: Footing, load: float) -> tuple[float, float]:
    """Peak side friction at this load, and what turns stiffness times slip into ρ."""
    overload = load / tyre.nominal_load - 1.0
    kept = max(1.0 - tyre.load_sensitivity * overload, _LEAST_FRICTION)
    friction = tyre.friction * surface.grip * kept
    return friction, surface.stiffness / ((1.0 + tyre.stiffness_sensitivity * overload) * friction)


@kernel
def steady_forces(
    tyre: Tyre, surface: Footing, load: float, slip_ratio: float, tan_slip_angle: float
) -> SteadyForces:
    friction, scale = grip_and_scale(tyre, surface, load)
    peak_y = friction * load
    peak_x = peak_y * tyre.traction_ratio
    along, across = slip_ratio * (1.0 / tyre.traction_ratio), -tan_slip_angle
    x, y = along * tyre.slip_stiffness, across * tyre.cornering_stiffness
    square = x * x + y * y
    if not anywhere(square != 0.0):  # lanes come from a step, whose slips are never quite zero
        return centred(0.0, 0.0, tyre.pneumatic_trail, peak_x, peak_y, 0.0)

    rho, lateral = math.sqrt(square) * scale, y * y / square
    shape = tyre.shape_x + lateral * (tyre.shape_y - tyre.shape_x)
    shape = 1.0 + (shape - 1.0) * surface.fall_off
    curvature = tyre.curvature_x + lateral * (tyre.curvature_y - tyre.curvature_x)
    stretched = rho / shape
    angle = shape * arctan(stretched - curvature * (stretched - arctan(stretched)))

    # A gripping patch pulls by its stiffnesses; a sliding one pulls straight against the slide.
    sliding = rho * rho / (rho * rho + _HALF_SLIDING**2)
    stiffness = tyre.slip_stiffness + sliding * (tyre.cornering_stiffness - tyre.slip_stiffness)
    x = along * stiffness
    size, used = 1.0 / math.sqrt(x * x + y * y), sine(angle)
    fx, fy = peak_x * x * size * used, peak_y * y * size * used

    trail = tyre.pneumatic_trail * max(1.0 - rho / 3.0, 0.0)  # a brush slides wholly at ρ = 3
    past_peak = max(angle - 0.5 * math.pi, 0.0) / (0.5 * math.pi * (shape - 1.0))
    return centred(fx, fy, trail, peak_x, peak_y, past_peak)


@functools.lru_cache(64)
def _peak_argument(shape: float, curvature: float) -> float:
    """The x at which C·atan(x - E·(x - atan x)) = π/2."""
    x = target = math.tan(0.5 * math.pi / shape)
    for _ in range(8):
        slope = 1.0 - curvature * x * x / (1.0 + x * x)
        x -= (x - curvature * (x - math.atan(x)) - target) / slope
    return x


def peak_slip_ratio(tyre: Tyre) -> float:
    """Where traction peaks at the nominal load, on asphalt."""
    shape = float(tyre.shape_x)
    x = _peak_argument(shape, float(tyre.curvature_x))
    return x * shape * tyre.friction * tyre.traction_ratio / tyre.slip_stiffness
