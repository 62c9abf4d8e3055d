"""The tyre as a damper on the slip velocity: F = -kT·v, clamped to µ·Fz or not."""

import math

from sim.jit.decorators import kernel
from sim.jit.lanes import where
from sim.parts.tyres.tyre import CLAMPED, Contact, SteadyForces, Tyre, centred
from sim.world.surfaces import Footing

_STIFFENS_BELOW = 1.0  # m/s; kT grows as 1/speed under this, or a parked vehicle would creep


@kernel
def linear_stiffness(tyre: Tyre, speed: float) -> float:
    """Newtons for a unit of slip."""
    return tyre.slip_damping * max(speed, _STIFFENS_BELOW)


@kernel
def linear_forces(tyre: Tyre, surface: Footing, contact: Contact) -> SteadyForces:
    peak = tyre.friction * surface.grip * contact.load
    stiffness = linear_stiffness(tyre, contact.speed) * surface.stiffness
    fx, fy = stiffness * contact.slip_ratio, -stiffness * contact.tan_slip_angle
    kept = where(tyre.law == CLAMPED, peak / max(math.sqrt(fx * fx + fy * fy), peak), 1.0)
    return centred(fx * kept, fy * kept, 0.0, peak, peak, 1.0 - kept)
