"""Walls against a vehicle: a contact that crumples, and gives almost nothing back."""

import math

from sim.core.ledger import Entry, add_force
from sim.core.motion import Motion, velocity_at
from sim.core.vectors import UP, Vec, clamp, dot, get, length, to_world
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.obstacles.hull import Hull, hull_penetration
from sim.parts.obstacles.shell import Shell
from sim.world.terrain import Ground

WALL_SUB_STEPS = 4  # times as many as the shell takes on the ground
WALL_SIGHT = 2.0  # m of travel in a tick, beyond which `walls_near` could warn too late
_DAMPING = 1.6 * WALL_SUB_STEPS  # times the shell's most: c·h over the mass that it moves is 0.5
_RELEASE_SPEED = 0.3  # m/s; a wall stops pushing a point that leaves it this fast
_YIELD = 0.01  # m of crush at which the force is fully built
_POST_STRENGTH = 4.0  # a wall's end meets the hull at one place, as strongly as this many points


@kernel
def walls_near(ground: Ground, point: Vec) -> tuple[int, int]:
    """The range of `ground.walls` that a vehicle centred here could reach."""
    grid = ground.site[0].wall_grid
    column = (point.x - grid.west) * grid.cells_per_metre
    row = (point.y - grid.south) * grid.cells_per_metre
    if 0.0 <= column < grid.across and 0.0 <= row < grid.across:
        cell = int(row) * grid.across + int(column)
        return ground.wall_cells[cell], ground.wall_cells[cell + 1]
    return 0, 0


@rare_kernel
def wall_penetration(ground: Ground, centre: Vec, point: Vec) -> tuple[float, Vec]:
    """How deep a point of a body is in a wall (negative is its gap), and the normal. A point
    with a wall between it and the body's centre belongs on the centre's side, however thin the
    wall, so no speed takes it through."""
    first, end = walls_near(ground, centre)
    nearest, away, radius, top, through = math.inf, UP, 0.0, 0.0, False
    arm = point - centre
    for i in range(first, end):
        wall = ground.walls[i]
        span, offset = get(wall.span), point - get(wall.start)
        square = max(span.x * span.x + span.y * span.y, 1e-12)
        gap = offset - span * clamp((offset.x * span.x + offset.y * span.y) / square, 0.0, 1.0)
        distance = math.sqrt(gap.x * gap.x + gap.y * gap.y) + 1e-12
        if distance - wall.radius < nearest - radius:
            nearest, radius, top = distance, wall.radius, -gap.z
            away = Vec(gap.x / distance, gap.y / distance, 0.0)
        # They cross where offset - back·arm = along·span.
        area = arm.x * span.y - arm.y * span.x
        if area != 0.0:
            back = (offset.x * span.y - offset.y * span.x) / area
            along = (arm.x * offset.y - arm.y * offset.x) / area
            if 0.0 < back < 1.0 and 0.0 <= along < 1.0 and offset.z - back * arm.z < along * span.z:
                through = not through
    if through:
        nearest, away = -nearest, away * -1.0
    if top < radius - nearest and not through:
        return top, UP
    return radius - nearest, away


@rare_kernel
def apply_wall_contact(
    shell: Shell, hull: Hull, ground: Ground, motion: Motion, entry: Entry, margin: float
) -> bool:
    """Apply the walls' forces as one entry: on the shell's points, then where a wall's end meets
    the hull. Returns whether anything is within `margin` of touching."""
    first, end = walls_near(ground, motion.centre)
    near, centre = False, motion.centre
    for i in range(shell.count + end - first):
        damping = _DAMPING * shell.most_damping
        if i < shell.count:
            arm = motion.origin + to_world(motion.axes, get(shell.points[i]))
            depth, normal = wall_penetration(ground, centre, centre + arm)
        else:
            wall = ground.walls[first + i - shell.count]
            if not wall.post:
                continue
            post = Vec(wall.start.x, wall.start.y, min(centre.z, wall.start.z - wall.radius))
            depth, outward = hull_penetration(hull, motion, post, wall.radius, 0.5)
            normal, damping = outward * -1.0, damping * _POST_STRENGTH
            arm = post + normal * wall.radius - centre
        near |= depth > -margin
        if depth > 0.0:
            velocity = velocity_at(motion, arm)
            closing = -dot(velocity, normal)
            load = damping * min(depth / _YIELD, 1.0) * max(closing + _RELEASE_SPEED, 0.0)
            slide = velocity + normal * closing
            drag = min(shell.friction * load / max(length(slide), 1e-12), damping)
            add_force(entry, arm, normal * load - slide * drag)
    return near
