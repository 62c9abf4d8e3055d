"""Frictionless barriers: move the shape back inside, then strike it if it is still approaching.

The move follows the same path as the impulse, part shift and part turn. Under gravity it then
gives back no more height than the impulse takes away in speed, so a barrier never adds energy.
"""

import math

from sim.compiling import kernel
from sim.ground.terrain import Site
from sim.lab.model import Body, Model
from sim.ledger import Entry, add_force
from sim.vectors import GRAVITY, ZERO, Vec, cross, dot, get, put

_FLUSH = 1e-3  # m; points this near the deepest touch with it, as a flat face


@kernel
def turned(point: Vec, cos: float, sin: float) -> Vec:
    return Vec(cos * point.x - sin * point.y, sin * point.x + cos * point.y, 0.0)


@kernel
def _touching(model: Model, body: Body, normal: Vec, distance: float) -> tuple[float, Vec]:
    """How deep the midpoint of the touching points is, and its arm from the centre."""
    cos, sin, lowest = math.cos(body.yaw), math.sin(body.yaw), math.inf
    for i in range(model.count):
        lowest = min(lowest, dot(turned(get(model.points[i]), cos, sin), normal))
    total, count = ZERO, 0
    for i in range(model.count):
        arm = turned(get(model.points[i]), cos, sin)
        if dot(arm, normal) <= lowest + _FLUSH:
            total, count = total + arm, count + 1
    arm = total * (1.0 / max(count, 1))
    return -distance - dot(get(body.position) + arm, normal), arm


@kernel
def _strike(
    model: Model, body: Body, normal: Vec, distance: float, spare: float, h: float
) -> tuple[float, Vec]:
    """One barrier, `distance` from the origin. Returns the impulse and its arm."""
    if (
        dot(get(body.position), normal) + distance
        > model.given.chassis.length + model.given.chassis.width
    ):
        return 0.0, ZERO
    depth, arm = _touching(model, body, normal, distance)
    if depth <= 0.0:
        return 0.0, ZERO
    mass, lever = model.given.chassis.mass, cross(arm, normal).z
    mobility = 1.0 / mass + lever * lever / model.inertia
    approach = max(-(dot(get(body.velocity), normal) + body.yaw_rate * lever), 0.0)
    weight = mass * GRAVITY * normal.y * model.given.world.gravity

    swept = min(depth, approach * h)
    if weight > 0.0:  # no further than this step's losses can pay for
        swept = min(swept, (0.5 * approach**2 + spare * mobility) * mass / weight)
    # A real depth left over was there before this step, from an edit such as a change of shell.
    placed = depth - swept if weight <= 0.0 or depth - swept > 10 * _FLUSH else 0.0
    put(body.position, get(body.position) + normal * (swept / (mass * mobility) + placed))
    body.yaw += swept * lever / (model.inertia * mobility)
    lifted = weight * swept / (mass * mobility)
    rebound = (model.given.world.restitution * approach) ** 2 - 2.0 * mobility * max(lifted, 0.0)
    rebound = math.sqrt(max(rebound, 0.0))

    impulse = (approach + rebound) / mobility
    put(body.velocity, get(body.velocity) + normal * (impulse / mass))
    body.yaw_rate += impulse * lever / model.inertia
    body.account.loss.shell += 0.5 * impulse * (approach - rebound) - lifted
    body.account.input += weight * placed
    return impulse, arm


@kernel
def keep_inside(model: Model, body: Body, site: Site, entry: Entry, spare: float, h: float) -> None:
    """The entry gets the impulses as their mean force over the step. `spare` is the energy that
    the step has lost already."""
    for side in range(4 * model.given.world.barriers):
        way, distance = 1.0 - 2.0 * (side % 2), site.barrier_x if side < 2 else site.barrier_y
        normal = Vec(way, 0.0, 0.0) if side < 2 else Vec(0.0, way, 0.0)
        impulse, arm = _strike(model, body, normal, distance, spare, h)
        add_force(entry, arm, normal * (impulse / h))
