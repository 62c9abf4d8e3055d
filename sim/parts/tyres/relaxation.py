"""The tread as a spring between the rim and the slipping patch, stepped implicitly.

In each direction the slip velocity v is shared by the spring's stretch u and the patch:

    F = k·u + d·u̇,    v = u̇ + m·F,    m = v / F_steady

The mobility m makes the steady force exactly the tyre law's. Rolling, F lags it by the relaxation
length. At rest m vanishes and the spring holds the vehicle, so nothing creeps. Since m ≥ 0 the
tread can only lose energy. Over a step h, with g = k·h + d, backward Euler gives

    F = (k·u + g·v) / (1 + g·m)

which is a straight line in v, and lets the wheel's spin be solved implicitly. A law that has
a force F₀ at no slip, from camber or ply steer, uses F - F₀ wherever F meets m.
"""

import math

from sim.core.vectors import flush
from sim.jit.decorators import kernel, stored_kernel
from sim.jit.lanes import anywhere, where
from sim.parts.tyres.laws import rolling_radius, tread_stiffness
from sim.parts.tyres.tread import (
    Tread,
    TreadDirection,
    begin_rolling,
    clear_grip,
    evaluate_law,
    grip_used,
    set_rolling,
)
from sim.parts.tyres.tyre import LINEAR, Tyre
from sim.world.surfaces import Surface

_DAMPING_TIME = 0.05  # s; d/k at rest, which about critically damps a car rocking on its treads
_DAMPED_BELOW = 3.0  # m/s; by this speed slip does the damping, and d has faded out


@kernel
def _set_stiffness(direction: TreadDirection, stiffness: float) -> None:
    """The spring keeps its energy when load or speed changes its rate."""
    if anywhere(stiffness != direction.stiffness):
        direction.stretch *= math.sqrt(direction.stiffness / stiffness)
        direction.stiffness = stiffness


@kernel
def _linearise(
    direction: TreadDirection,
    slip: float,
    steady: float,
    offset: float,
    fade: float,
    compliance: float,
    h: float,
) -> None:
    """The law gives the force `steady` at the slip velocity `slip`, and `offset` at none.
    `compliance` is the speed that the vehicle gains in a step for each newton of extra force."""
    direction.damping = direction.stiffness * _DAMPING_TIME * fade
    g, gained = direction.stiffness * h + direction.damping, steady - offset
    scale = 1.0 / (gained * (1.0 + g * compliance) + g * slip)  # m = slip / gained, multiplied out
    pull = direction.stiffness * direction.stretch + g * compliance * direction.force
    direction.offset = (pull * gained + g * slip * offset) * scale
    direction.slope = g * gained * scale


@kernel
def _linearise_both(
    tread: Tread, tyre: Tyre, surface: Surface, load: float, compliance: float, h: float
) -> None:
    along, across = tread.along, tread.across
    contact, steady = evaluate_law(tread, tyre, surface, load, tread.camber, 0.0)
    speed, fade = contact.speed, max(1.0 - contact.speed / _DAMPED_BELOW, 0.0)
    stiffness_x, stiffness_y = tread_stiffness(tyre, load, speed, fade)
    _set_stiffness(along, stiffness_x)
    _set_stiffness(across, stiffness_y)
    slip_x, slip_y = speed * contact.slip_ratio, speed * -contact.tan_slip_angle
    _linearise(along, slip_x, steady.fx, steady.offset_x, fade, compliance, h)
    _linearise(across, slip_y, steady.fy, steady.offset_y, fade, compliance, h)
    tread.trail, tread.twist = steady.trail * (1.0 - fade), steady.twist * (1.0 - fade)
    set_rolling(tread, tyre, surface, contact, along.force)
    tread.uncapped, tread.bulge = tyre.law == LINEAR, 0.0
    if anywhere(tyre.file.version):
        bulge = max(grip_used(tread, steady.fx, steady.fy) - 1.0, 0.0)
        tread.bulge = where(tyre.file.version, bulge, 0.0)


@stored_kernel
def linearise_tread(
    tread: Tread,
    tyre: Tyre,
    surface: Surface,
    load: float,
    speed: float,
    compliance: float,
    h: float,
) -> None:
    """Turn the tyre law into this step's straight lines, from the slip velocities now held."""
    loaded = begin_rolling(tread, surface, load, speed, rolling_radius(tyre, load, speed))
    if anywhere(loaded):  # one in the air beside them is given a load, and then cleared
        _linearise_both(tread, tyre, surface, where(loaded, load, tyre.nominal_load), compliance, h)
    if anywhere(not loaded):
        clear_grip(tread, loaded)
        for each in (tread.along, tread.across):
            each.offset, each.slope = where(loaded, (each.offset, each.slope), (0.0, 0.0))
        tread.trail, tread.twist = where(loaded, (tread.trail, tread.twist), (0.0, 0.0))


@kernel
def aligning_moment(tread: Tread) -> float:
    """About the ground's normal. In reverse the trail lies ahead of the patch's centre."""
    moment = tread.twist - tread.trail * tread.across.force
    return where(tread.speed >= 0.0, moment, -moment)


@kernel
def force_of(direction: TreadDirection) -> float:
    return direction.offset + direction.slope * direction.slip_velocity


@kernel
def cap_to_grip(tread: Tread) -> bool:
    """If the lines overshoot the friction ellipse, fix both forces on it, and say so."""
    fx, fy = force_of(tread.along), force_of(tread.across)
    along, across = tread.along.peak, tread.across.peak
    if (fx * across) ** 2 + (fy * along) ** 2 <= (along * across) ** 2:  # inside, with no division
        return False
    used = grip_used(tread, fx, fy)
    if used <= 1.0 + 1e-12 or tread.uncapped:
        return False
    tread.along.offset, tread.along.slope = fx / used, 0.0
    tread.across.offset, tread.across.slope = fy / used, 0.0
    return True


@kernel
def stored_energy(direction: TreadDirection) -> float:
    return 0.5 * direction.stiffness * direction.stretch**2


@kernel
def advance_tread(direction: TreadDirection, h: float) -> float:
    """Take the step. Returns the heat: the force's work on the slip, less what the spring kept."""
    before = stored_energy(direction)
    direction.force = force_of(direction)
    gripping, pull = (
        direction.peak != 0.0,
        direction.force - direction.stiffness * direction.stretch,
    )
    change = h * pull / where(gripping, direction.stiffness * h + direction.damping, 1.0)
    direction.stretch = where(gripping, flush(direction.stretch + change), 0.0)
    return h * direction.force * direction.slip_velocity - (stored_energy(direction) - before)
