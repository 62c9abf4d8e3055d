"""One interface to every tyre law. A file, where there is one, overrules the chosen law."""

from sim.core.vectors import clamp
from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere, in_lanes, where
from sim.parts.tyres.brush import brush_forces
from sim.parts.tyres.carcass import (
    carcass_stiffness,
    effective_radius,
    is_beyond_range,
    rolling_loss,
)
from sim.parts.tyres.condition import Condition, starting_condition
from sim.parts.tyres.full_formula import full_forces, pressure_change
from sim.parts.tyres.linear import linear_forces, linear_stiffness
from sim.parts.tyres.magic_formula import peak_slip_ratio, steady_forces
from sim.parts.tyres.tyre import BRUSH, CLAMPED, COMPACT, Contact, SteadyForces, Tyre
from sim.world.surfaces import Footing, Surface

_MOST_CAMBER = 0.5  # rad, past which thrust grows no more
_LEAST_SLIP = 1e-12
_NO_FORCES = SteadyForces(*[0.0] * len(SteadyForces._fields))


@kernel
def _with_camber_thrust(steady: SteadyForces, share: float) -> SteadyForces:
    """`share` of the side force comes from camber. It needs no slip, and has no trail."""
    fx, fy, trail, peak_x, peak_y, past_peak = steady[:6]
    offsets = 0.0, share * fy, trail * share * fy
    return in_lanes(SteadyForces(fx, fy, trail, peak_x, peak_y, past_peak, *offsets), fy)


@kernel
def _chosen_law(tyre: Tyre, footing: Footing, contact: Contact) -> SteadyForces:
    """Camber thrust enters as the slip angle that would give the same force, so it draws on the
    same grip."""
    load, along, across, shift = contact.load, contact.slip_ratio, contact.tan_slip_angle, 0.0
    if anywhere(tyre.camber_stiffness > 0.0):
        camber = clamp(contact.camber, -_MOST_CAMBER, _MOST_CAMBER)
        shift = camber * tyre.camber_stiffness / tyre.cornering_stiffness
        across = where(abs(across + shift) > _LEAST_SLIP, across + shift, _LEAST_SLIP)
    steady = in_lanes(_NO_FORCES, load)
    if anywhere(tyre.law == COMPACT):
        steady = steady_forces(tyre, footing, load, along, across)
    if anywhere(tyre.law == BRUSH):
        steady = where(tyre.law == BRUSH, brush_forces(tyre, footing, load, along, across), steady)
    if anywhere(shift != 0.0):
        steady = _with_camber_thrust(steady, shift / across)
    if anywhere(tyre.law >= CLAMPED):
        steady = where(tyre.law >= CLAMPED, linear_forces(tyre, footing, contact), steady)
    return steady


@kernel
def conditioned_forces(
    tyre: Tyre, surface: Surface, contact: Contact, condition: Condition
) -> SteadyForces:
    grip, stiffness = surface.grip * condition.grip, surface.stiffness * condition.stiffness
    footing = Footing(grip, stiffness, surface.fall_off, surface.rolling)
    steady = in_lanes(_NO_FORCES, contact.load)
    if anywhere(tyre.file.version):
        steady = full_forces(tyre.file, condition.pressure, footing, contact)
    if anywhere(not tyre.file.version):
        steady = where(tyre.file.version, steady, _chosen_law(tyre, footing, contact))
    return steady


@kernel
def law_forces(tyre: Tyre, surface: Surface, contact: Contact) -> SteadyForces:
    """Of the tyre as it starts."""
    return conditioned_forces(tyre, surface, contact, starting_condition(tyre))


@kernel
def tread_stiffness(tyre: Tyre, load: float, speed: float, resting: float) -> tuple[float, float]:
    """N/m along and across: slip stiffness over relaxation length. `resting` is 1 at a standstill,
    where a damper law has no stiffness to speak of, and 0 at speed."""
    along = tyre.slip_stiffness * tyre.nominal_load
    across = tyre.cornering_stiffness * tyre.nominal_load
    if anywhere(tyre.law >= CLAMPED):
        rolling = linear_stiffness(tyre, speed) * (1.0 - resting)
        damper = rolling + along * resting, rolling + across * resting
        along, across = where(tyre.law >= CLAMPED, damper, (along, across))
    stiffness = along / tyre.relaxation_x, across / tyre.relaxation_y
    if anywhere(tyre.file.version):
        stated = carcass_stiffness(tyre.file, pressure_change(tyre.file, tyre.pressure), load)
        stiffness = where(tyre.file.version, stated, stiffness)
    return stiffness


@kernel
def rolling_radius(tyre: Tyre, load: float, speed: float) -> float:
    """Ground speed over spin, for a wheel that does not slip."""
    if anywhere(tyre.file.version):
        radius = effective_radius(tyre.file, pressure_change(tyre.file, tyre.pressure), load, speed)
        return where(tyre.file.version, radius, tyre.radius)
    return tyre.radius


@kernel
def conditioned_rolling(
    tyre: Tyre, surface: Surface, contact: Contact, fx: float, condition: Condition
) -> float:
    """N·m against the spin."""
    factor = surface.rolling * condition.rolling
    moment = tyre.rolling_resistance * factor * contact.load * tyre.radius
    if anywhere(tyre.file.version):
        loss = rolling_loss(tyre.file, pressure_change(tyre.file, condition.pressure), contact, fx)
        moment = where(tyre.file.version, loss * factor, moment)
    return moment


@kernel
def rolling_moment(tyre: Tyre, surface: Surface, contact: Contact, fx: float) -> float:
    """Of the tyre as it starts."""
    return conditioned_rolling(tyre, surface, contact, fx, starting_condition(tyre))


@kernel
def is_out_of_range(tyre: Tyre, contact: Contact, condition: Condition) -> bool:
    has_file = tyre.file.version != 0
    return anywhere(has_file) and has_file & is_beyond_range(tyre.file, condition.pressure, contact)


def slip_at_peak(tyre: Tyre) -> float:
    """The slip ratio of the most traction at the nominal load, on asphalt. For a damper law it
    depends on the speed, and is given as 0."""
    if tyre.law == BRUSH:
        return 3.0 * tyre.friction * tyre.traction_ratio / tyre.slip_stiffness
    return peak_slip_ratio(tyre) if tyre.law == COMPACT else 0.0
