"""A wheel's spin. Drive, wheelspin and lock-up are this one equation:

    J·dΩ/dt = drive + brake + rolling - r·Σ F(spin·r - speed)

The sum is over the wheel's patches. The functions up to `advance_along` solve it implicitly, on the
straight lines of `linearise_tread`, with the driveline's solver between the first two.
"""

from collections.abc import Sequence

from sim.core.energy import Losses
from sim.core.ledger import Entry, apply
from sim.core.vectors import ZERO, Vec, cross, dot, get
from sim.jit.decorators import kernel
from sim.jit.lanes import summed
from sim.parts.powertrain.driveline import Shaft
from sim.parts.tyres.relaxation import advance_tread, cap_to_grip, force_of
from sim.parts.tyres.tread import add_rolling_heat, add_tyre_heat
from sim.parts.wheel.patch import Patch

MOST_SOLVES = 5  # each but the last fixes the force of at least one more of four treads


@kernel
def set_up_shaft(
    shaft: Shaft,
    patches: Sequence[Patch],
    spin: float,
    inertia: float,
    brake_limit: float,
    acceleration: Vec,
    angular_acceleration: Vec,
    pitch_acceleration: float,
    h: float,
) -> None:
    """The accelerations are the chassis's, the first two in world axes. They carry each patch's
    speed to the end of the step, where the spin is solved. The spin is relative to the chassis."""
    torque, stiffness = -inertia * pitch_acceleration, inertia / h
    shaft.friction_limit = brake_limit
    for i in range(len(patches)):
        patch, tread = patches[i], patches[i].tread
        gain = acceleration + cross(angular_acceleration, get(patch.point))
        speed = patch.speed + 0.5 * h * dot(gain, get(patch.heading))
        tread.along.slip_velocity = spin * tread.radius - speed
        torque -= tread.radius * force_of(tread.along)
        stiffness += tread.radius * tread.radius * tread.along.slope
        shaft.friction_limit += tread.rolling
    shaft.compliance = 1.0 / stiffness
    shaft.free_spin = spin + shaft.compliance * torque


@kernel
def stays_within_grip(shaft: Shaft, patches: Sequence[Patch], spin: float) -> bool:
    """After the solve. If not, that tread's force is now fixed, and another solve is needed."""
    within = True
    for i in range(len(patches)):
        tread = patches[i].tread
        tread.along.slip_velocity += (shaft.spin - spin) * tread.radius
        within &= not cap_to_grip(tread)
    return within


@kernel
def advance_along(patch: Patch, mean_spin: float, loss: Losses, h: float) -> Vec:
    """Step the tread along the wheel, and return its force."""
    tread, along = patch.tread, patch.tread.along
    add_tyre_heat(tread, loss, advance_tread(along, h))
    mean_slip = mean_spin * tread.radius - patch.speed
    add_tyre_heat(tread, loss, h * along.force * (mean_slip - along.slip_velocity))
    return get(patch.heading) * along.force


@kernel
def apply_brake_and_rolling(
    shaft: Shaft,
    patch: Patch,
    rolling_limit: float,
    spin: float,
    spin_in_space: float,
    brake_entry: Entry,
    rolling_entry: Entry,
    loss: Losses,
    h: float,
) -> None:
    """They share the solved friction as they share its limit. The brake works against the spin
    relative to its carrier, and rolling resistance against the spin in space."""
    rolling = shaft.friction * rolling_limit / max(shaft.friction_limit, 1e-12)
    braking, axle = shaft.friction - rolling, get(patch.axle)
    apply(rolling_entry, get(patch.point), ZERO, axle * rolling)
    apply(brake_entry, get(patch.hub), ZERO, axle * braking)
    add_rolling_heat(patch.tread, loss, -h * rolling * spin_in_space)
    loss.brakes -= summed(h * braking * spin)
    patch.disc.heat -= h * braking * spin
