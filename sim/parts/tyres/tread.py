"""A tyre's state, and the two things that every kind does with it, however it steps the tread:
ask the tyre law for its steady forces, and book the energy that the tyre turns into heat."""

import math

from sim.core.energy import Losses
from sim.core.records import Record
from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere, summed, where
from sim.parts.tyres.condition import Condition, Warming, condition_of
from sim.parts.tyres.laws import conditioned_forces, conditioned_rolling, is_out_of_range
from sim.parts.tyres.tyre import Contact, SteadyForces, Tyre
from sim.world.surfaces import Surface

_SLOWEST = 1e-6  # m/s; stands in for zero in slip = v / |vx|. A parked car creeps by under 1 µm/s
_LEAST_SLIP = 1e-9  # keeps v / F defined at zero slip
_LEAST_LOAD = 1e-9  # N


class TreadDirection(Record):
    """Along the wheel, or across it."""

    force: float  # N
    slip_velocity: float  # m/s, in the direction of the force that it causes
    peak: float  # N
    # The spring of relaxation.py.
    stretch: float  # m
    stiffness: float  # k
    damping: float  # d
    offset: float  # this step's force is offset + slope·v
    slope: float


class Tread(Record):
    along: TreadDirection
    across: TreadDirection
    camber: float  # rad
    side: float  # 1 left, -1 right, 0 on the centre line
    radius: float  # m; slip velocity = spin·radius - speed
    rolling: float  # N·m of rolling resistance
    speed: float  # m/s
    past_peak: float
    surface_grip: float
    out_of_range: bool
    slip_heat: float  # J since the tyre was last warmed
    flexing_heat: float  # likewise, from the carcass's damping and from rolling resistance
    warming: Warming
    # Those of relaxation.py.
    trail: float  # m
    twist: float  # N·m
    uncapped: bool
    bulge: float  # how far a file's own combined forces lie outside the friction ellipse


@kernel
def _off_zero(slip: float) -> float:
    return where(abs(slip) > _LEAST_SLIP, slip, _LEAST_SLIP)


@kernel
def clear_grip(tread: Tread, loaded: bool) -> None:
    """Unless it is loaded."""
    grip = tread.along.peak, tread.across.peak, tread.past_peak, tread.rolling
    grip = where(loaded, grip, (0.0, 0.0, 0.0, 0.0))
    tread.along.peak, tread.across.peak, tread.past_peak, tread.rolling = grip
    tread.out_of_range &= loaded


@kernel
def begin_rolling(tread: Tread, surface: Surface, load: float, speed: float, radius: float) -> bool:
    """False if it carries no load, and so has no grip."""
    tread.speed, tread.radius, tread.surface_grip = speed, radius, surface.grip
    loaded = load > _LEAST_LOAD
    if not anywhere(loaded):
        clear_grip(tread, loaded)
    return loaded


@kernel
def rolling_speed(tread: Tread) -> float:
    """What slip is measured against."""
    return max(abs(tread.speed), _SLOWEST)


@kernel
def _condition(tread: Tread, tyre: Tyre) -> Condition:
    warming = tread.warming
    return condition_of(tyre, warming.tread, warming.carcass, warming.gas, warming.wear)


@kernel
def evaluate_law(
    tread: Tread, tyre: Tyre, surface: Surface, load: float, camber: float, camber_slip: float
) -> tuple[Contact, SteadyForces]:
    """At the slip velocities now held. `camber_slip` is added to the tangent of the slip angle, to
    give camber thrust under a law that has none."""
    speed = rolling_speed(tread)
    slip_x = _off_zero(tread.along.slip_velocity / speed)
    slip_y = _off_zero(tread.across.slip_velocity / speed - camber_slip)
    contact = Contact(load, slip_x, -slip_y, camber, speed, tread.side)
    condition = _condition(tread, tyre)
    steady = conditioned_forces(tyre, surface, contact, condition)
    tread.along.peak, tread.across.peak = steady.peak_x, steady.peak_y
    tread.past_peak, tread.out_of_range = (
        steady.past_peak,
        is_out_of_range(tyre, contact, condition),
    )
    return contact, steady


@kernel
def set_rolling(tread: Tread, tyre: Tyre, surface: Surface, contact: Contact, fx: float) -> None:
    tread.rolling = conditioned_rolling(tyre, surface, contact, fx, _condition(tread, tyre))


@kernel
def grip_used(tread: Tread, fx: float, fy: float) -> float:
    gripping = tread.along.peak != 0.0
    if not anywhere(gripping):
        return 0.0
    x, y = fx / tread.along.peak, fy / tread.across.peak
    used = max(math.sqrt(x**2 + y**2) / (1.0 + tread.bulge), max(abs(x), abs(y)))
    return where(gripping, used, 0.0)


@kernel
def add_tyre_heat(tread: Tread, loss: Losses, heat: float) -> None:
    """From slip."""
    tread.slip_heat += heat
    loss.tyres += summed(heat)


@kernel
def add_damping_heat(tread: Tread, loss: Losses, heat: float) -> None:
    tread.flexing_heat += heat
    loss.tyres += summed(heat)


@kernel
def add_rolling_heat(tread: Tread, loss: Losses, heat: float) -> None:
    tread.flexing_heat += heat
    loss.rolling += summed(heat)
