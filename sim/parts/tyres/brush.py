"""The brush model: elastic bristles under a parabolic pressure, with one friction coefficient.

Bristles stick from the leading edge until their shear meets the friction limit, and slide from
there on. With ρ as in the compact formula, z = ρ/3 is the share of the patch that slides:

    F = µ·Fz·(1 - (1 - z)³),    trail = (a/3)·(1 - z)³ / (1 - z + z²/3)

where a is half the patch's length.
"""

import math

from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere
from sim.parts.tyres.magic_formula import grip_and_scale
from sim.parts.tyres.tyre import SteadyForces, Tyre, centred
from sim.world.surfaces import Footing


@kernel
def brush_forces(
    tyre: Tyre, surface: Footing, load: float, slip_ratio: float, tan_slip_angle: float
) -> SteadyForces:
    friction, scale = grip_and_scale(tyre, surface, load)
    peak_y = friction * load
    peak_x = peak_y * tyre.traction_ratio
    along, y = slip_ratio / tyre.traction_ratio, -tan_slip_angle * tyre.cornering_stiffness
    x = along * tyre.slip_stiffness
    rho = scale * math.sqrt(x * x + y * y)
    if not anywhere(rho != 0.0):
        return centred(0.0, 0.0, tyre.pneumatic_trail, peak_x, peak_y, 0.0)

    z = min(rho / 3.0, 1.0)
    x += z * z * (along * tyre.cornering_stiffness - x)  # sliding pulls straight against the slide
    rise, stuck = 1.0 - z + z * z / 3.0, 1.0 - z
    used = 3.0 * z * rise / math.sqrt(x * x + y * y)
    trail = tyre.pneumatic_trail * stuck * stuck * stuck / rise
    past_peak = max(1.0 - 3.0 / rho, 0.0)
    return centred(peak_x * used * x, peak_y * used * y, trail, peak_x, peak_y, past_peak)
