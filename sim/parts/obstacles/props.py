"""Cones and crates: rigid bodies that sleep until something comes near.

Their corners meet the ground, the walls and the vehicle's hull; they meet each other as balls.
Each contact takes one impulse a sub-step. The vehicle gets the opposite, as a force.
"""

import math
from typing import Annotated

from sim.core.ledger import Entry, add_force
from sim.core.motion import Motion, velocity_at
from sim.core.records import Record, Records
from sim.core.vectors import (
    GRAVITY,
    UP,
    ZERO,
    Vec,
    axes_of,
    cross,
    dot,
    get,
    length,
    put,
    to_body,
    to_world,
    turn,
)
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.obstacles.hull import Hull, hull_penetration
from sim.parts.obstacles.walls import wall_penetration
from sim.world.contact import point_penetration
from sim.world.fixtures import MOST_PROPS, Prop
from sim.world.terrain import Ground

_FRICTION = 0.6
_RESTITUTION, _BOUNCE_ABOVE = 0.3, 1.0  # share of the closing speed beyond this many m/s
_CONTACT_TIME = 1e-3  # s; an impulse is spread over at least this, so its force is finite
_SLOP, _PUSH_RATE, _MOST_PUSH = 1e-3, 20.0, 0.5  # m, 1/s and m/s, to undo an overlap
_SLEEP_SPEED, _SLEEP_DELAY = 0.05, 0.4  # slower than this many m/s for this many seconds, it sleeps


class Props(Record):
    count: int
    knocked: int
    clear: float  # m that the vehicle may travel before any prop must be checked
    bodies: Annotated[list[Prop], MOST_PROPS]


def place_props(props: Records, ground: Ground) -> None:
    if len(ground.props):
        props["count"] = len(ground.props)
        props["bodies"][0, : len(ground.props)] = ground.props


@kernel
def wake_props(props: Props, hull: Hull, motion: Motion, travel: float, sweep: float) -> bool:
    """Whether any is awake, given how far the vehicle's centre and its hull may move this tick."""
    props.clear -= travel
    if props.clear > 0.0:
        return False
    clear, any_awake = math.inf, False
    for i in range(props.count):
        prop = props.bodies[i]
        place = get(prop.pose.position)
        gap = length(place - motion.centre) - hull.reach - prop.reach - travel
        if gap < 0.0 and hull_penetration(hull, motion, place, prop.reach + sweep, 2.0)[0] > 0.0:
            prop.awake = _SLEEP_DELAY
        clear, any_awake = min(clear, gap), any_awake or prop.awake > 0.0
    props.clear = 0.0 if any_awake else clear
    return any_awake


@kernel
def _apply_impulse(
    prop: Prop, arm: Vec, depth: float, normal: Vec, other: Vec, share: float
) -> Vec:
    """Apply and return `share` of the impulse that stops a point closing on a thing that moves
    at `other`. Along a direction d the point has the mobility 1/m + |arm × d|²/I."""
    velocity = get(prop.velocity) + cross(get(prop.rotation), arm) - other
    closing = -dot(velocity, normal)
    push = min(_PUSH_RATE * max(depth - _SLOP, 0.0), _MOST_PUSH)
    change = closing + max(_RESTITUTION * (closing - _BOUNCE_ABOVE), push)
    if change <= 0.0:
        return ZERO
    lever, slide = cross(arm, normal), velocity + normal * closing
    load = change / (1.0 / prop.mass + dot(lever, lever) / prop.inertia)
    most = 1.0 / (1.0 / prop.mass + dot(arm, arm) / prop.inertia)  # never reverses the slide
    drag = min(_FRICTION * load / max(length(slide), 1e-12), most)
    impulse = (normal * load - slide * drag) * share
    put(prop.velocity, get(prop.velocity) + impulse * (1.0 / prop.mass))
    put(prop.rotation, get(prop.rotation) + cross(arm, impulse) * (1.0 / prop.inertia))
    return impulse


@rare_kernel
def move_props(
    props: Props, hull: Hull, ground: Ground, motion: Motion, entry: Entry, h: float
) -> None:
    """One sub-step of those that are awake. Their forces on the vehicle go in `entry`."""
    share = min(h / _CONTACT_TIME, 1.0)
    for i in range(props.count):
        prop = props.bodies[i]
        if prop.awake <= 0.0:
            continue
        place, axes = get(prop.pose.position), axes_of(prop.pose.orientation)
        speed = length(get(prop.velocity)) + length(get(prop.rotation)) * prop.girth
        kept = 1.0 / (1.0 + prop.drag * speed * h)
        put(prop.velocity, get(prop.velocity) * kept - UP * (GRAVITY * h))
        put(prop.rotation, get(prop.rotation) * kept)
        for contact in range(3 * prop.count):  # every corner with the hull, the walls, the ground
            arm, other = to_world(axes, get(prop.corners[contact % prop.count])), ZERO
            point = place + arm
            if contact < prop.count:
                depth, normal = hull_penetration(hull, motion, point, 0.0, 2.0)
                other = velocity_at(motion, point - motion.centre)
            elif contact < 2 * prop.count:
                depth, normal = wall_penetration(ground, place, point)
            else:
                depth, normal = point_penetration(ground, point)
            if depth > 0.0:
                impulse = _apply_impulse(prop, arm, depth, normal, other, share)
                if contact < prop.count:
                    add_force(entry, point - motion.centre, impulse * (-1.0 / h))
        for j in range(props.count):
            near = props.bodies[j]
            apart = place - get(near.pose.position)
            if 0.0 < dot(apart, apart) < (prop.girth + near.girth) ** 2:
                distance, part = length(apart), share * near.mass / (near.mass + prop.mass)
                depth, normal = prop.girth + near.girth - distance, apart * (1.0 / distance)
                impulse = _apply_impulse(prop, ZERO, depth, normal, get(near.velocity), part)
                put(near.velocity, get(near.velocity) - impulse * (1.0 / near.mass))
                if length(get(near.velocity)) > _SLEEP_SPEED:
                    near.awake = _SLEEP_DELAY
        velocity, rotation = get(prop.velocity), get(prop.rotation)
        put(prop.pose.position, place + velocity * h)
        turn(prop.pose.orientation, to_body(axes, rotation) * h)
        speed = length(velocity) + length(rotation) * prop.reach
        prop.awake = _SLEEP_DELAY if speed > _SLEEP_SPEED else prop.awake - h
        if speed > 10 * _SLEEP_SPEED and not prop.knocked:
            prop.knocked = True
            props.knocked += 1
