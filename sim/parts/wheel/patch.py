"""Where a tyre meets the ground, and the load that it carries there."""

import math

from sim.core.energy import Losses
from sim.core.ledger import Entry, apply
from sim.core.records import Record
from sim.core.vectors import Vec, Vector, clamp, cross, dot, get, put, unit
from sim.jit.decorators import kernel
from sim.parts.tyres.outline import carcass_damping
from sim.parts.tyres.tread import Tread, add_damping_heat
from sim.parts.tyres.tyre import Tyre
from sim.parts.wheel.discs import Disc
from sim.world.contact import GroundContact


class Patch(Record):
    """A tyre's contact as last computed, in world axes."""

    hub: Vector  # from the centre of mass
    axle: Vector
    point: Vector  # from the centre of mass
    heading: Vector
    across: Vector
    normal: Vector
    surface: int
    load: float  # N
    speed: float  # m/s over the ground, along its heading
    side_speed: float
    tread: Tread
    disc: Disc  # of its wheel's brake


@kernel
def patch_point(contact: GroundContact, centre: Vec) -> Vec:
    """From the centre of mass. In the air it is the bottom of the tyre."""
    point = contact.point - centre
    return point - contact.normal * min(contact.depth, 0.0)


@kernel
def place_patch(
    patch: Patch, hub: Vec, axle: Vec, point: Vec, normal: Vec, heading: Vec, velocity: Vec
) -> None:
    across = cross(normal, heading)
    put(patch.hub, hub)
    put(patch.axle, axle)
    put(patch.point, point)
    put(patch.heading, heading)
    put(patch.across, across)
    put(patch.normal, normal)
    patch.speed, patch.side_speed = dot(velocity, heading), dot(velocity, across)
    patch.tread.across.slip_velocity = -patch.side_speed


@kernel
def damped_load(
    tread: Tread, elastic: float, damping: float, closing: float, loss: Losses, h: float
) -> float:
    """N = max(0, k·deflection + c·v), since the ground cannot pull."""
    load = max(elastic + damping * closing, 0.0)
    add_damping_heat(tread, loss, h * (load - elastic) * closing)
    return load


@kernel
def elastic_load(tyre: Tyre, contact: GroundContact) -> float:
    return tyre.vertical_stiffness * max(contact.depth, 0.0) * contact.leverage


@kernel
def apply_tyre_load(
    patch: Patch,
    tyre: Tyre,
    contact: GroundContact,
    hub: Vec,
    axle: Vec,
    point: Vec,
    velocity: Vec,
    rotation: Vec,
    entry: Entry,
    loss: Losses,
    h: float,
) -> None:
    """Place the patch of a wheel that moves in three dimensions, and write its load in `entry`.
    `velocity` is that of `point`, and `rotation` that of the body which it belongs to."""
    normal = contact.normal
    closing = -dot(velocity, normal) - dot(rotation, contact.twist)
    elastic, damping = elastic_load(tyre, contact), carcass_damping(tyre, max(contact.depth, 0.0))
    load = damped_load(patch.tread, elastic, damping, closing, loss, h)
    apply(entry, point, normal * load, contact.twist * load)
    place_patch(patch, hub, axle, point, normal, unit(cross(axle, normal)), velocity)
    patch.load, patch.surface = load, contact.surface


@kernel
def camber_of(patch: Patch) -> float:
    """From the ground's normal; positive to the right."""
    return math.asin(clamp(dot(get(patch.axle), get(patch.normal)), -1.0, 1.0))


@kernel
def mean_load(patch: Patch, entry: Entry) -> float:
    """Over a tick, from the load's entry in that tick's ledger."""
    return max(dot(get(entry.force), get(patch.normal)), 0.0)


@kernel
def slips_past(patch: Patch, slip_ratio: float, slip_speed: float) -> bool:
    """Whether it slips along the wheel by more than both."""
    return abs(patch.tread.along.slip_velocity) > max(slip_ratio * abs(patch.speed), slip_speed)


@kernel
def time_on_one_axle(before: float, front: bool, rear: bool, dt: float) -> float:
    """A tick later, given which axles touch the ground."""
    return (before + dt) * (front != rear)
