"""Points of the bodywork that meet the ground: stiff springs with Coulomb friction."""

import functools
import math
from typing import Annotated

import numpy as np

from sim.core.ledger import Entry, add_force
from sim.core.motion import Motion, velocity_at
from sim.core.records import Floats, Record, numbers_in
from sim.core.vectors import Axes, Vec, Vector, cross, dot, get, length, put, to_world
from sim.jit.decorators import kernel, rare_kernel
from sim.world.contact import is_box_clear, point_penetration
from sim.world.terrain import Ground

MOST_POINTS = 32
# Past this depth, in m, the ground meets the structure, which adds so many times the stiffness.
_CRUMPLE, _HARDENING = 0.1, 8.0
_BOUNCE_LOSS = 3.0  # s/m; the force grows by this share for each m/s of approach
_SHEAR_DAMPING_TIME = 0.01  # s; damping over stiffness along the ground


class Shell(Record):
    count: int
    points: Annotated[list[Vector], MOST_POINTS]  # body axes, from the chassis origin
    middle: Vector  # of a box round the points
    half: Vector  # m from there to its faces
    stiffness: float  # N/m at each point
    most_damping: float  # N·s/m that an explicit sub-step can bear
    friction: float


class ShellState(Record):
    touching: bool
    shear: Annotated[list[Vector], MOST_POINTS]  # m; a spring that lets a point stick


@kernel
def _arm(shell: Shell, motion: Motion, index: int) -> Vec:
    return motion.origin + to_world(motion.axes, get(shell.points[index]))


@kernel
def will_touch(shell: Shell, ground: Ground, motion: Motion, time: float) -> bool:
    """Whether any point is in the ground after drifting for `time`."""
    axes, turn = motion.axes, motion.rotation * time
    later = Axes(
        axes.forward + cross(turn, axes.forward),
        axes.left + cross(turn, axes.left),
        axes.up + cross(turn, axes.up),
    )
    origin = motion.centre + motion.origin + motion.velocity * time
    half = Axes(later.forward * shell.half.x, later.left * shell.half.y, later.up * shell.half.z)
    if is_box_clear(ground, origin + to_world(later, get(shell.middle)), half):
        return False
    for i in range(shell.count):
        if point_penetration(ground, origin + to_world(later, get(shell.points[i])))[0] > 0.0:
            return True
    return False


@rare_kernel
def shell_energy(shell: Shell, state: ShellState, ground: Ground, motion: Motion) -> float:
    squares = 0.0
    for i in range(shell.count):
        depth = point_penetration(ground, motion.centre + _arm(shell, motion, i))[0]
        squares += _HARDENING * max(depth - _CRUMPLE, 0.0) ** 2
        squares += max(depth, 0.0) ** 2 + dot(get(state.shear[i]), get(state.shear[i]))
    return 0.5 * shell.stiffness * squares


@kernel
def _friction_force(
    shell: Shell, shear: Vector, normal: Vec, slide: Vec, load: float, h: float
) -> tuple[Vec, float]:
    """Friction at one point, and the heat that it makes."""
    before = get(shear)
    after = before - normal * dot(before, normal) + slide * h
    damping = min(shell.stiffness * _SHEAR_DAMPING_TIME, shell.most_damping)
    force = (after * shell.stiffness + slide * damping) * -1.0
    held = min(shell.friction * load / max(length(force), 1e-12), 1.0)
    force, after = force * held, after * held
    put(shear, after)
    stored = 0.5 * shell.stiffness * (dot(after, after) - dot(before, before))
    return force, -h * dot(force, slide) - stored


@kernel
def point_contact_force(
    shell: Shell, shear: Vector, depth: float, normal: Vec, velocity: Vec, h: float
) -> tuple[Vec, float]:
    """The ground's force on one point, and the heat that it makes."""
    closing, elastic = -dot(velocity, normal), shell.stiffness * max(depth, 0.0)
    load = max(elastic + min(elastic * _BOUNCE_LOSS, shell.most_damping) * closing, 0.0)
    friction, heat = _friction_force(shell, shear, normal, velocity + normal * closing, load, h)
    return normal * load + friction, heat + h * (load - elastic) * closing


@rare_kernel
def apply_shell_contact(
    shell: Shell, state: ShellState, ground: Ground, motion: Motion, entry: Entry, h: float
) -> float:
    """Apply all the points' forces as one entry. Returns the heat."""
    heat, state.touching = 0.0, False
    for i in range(shell.count):
        arm = _arm(shell, motion, i)
        depth, normal = point_penetration(ground, motion.centre + arm)
        depth += _HARDENING * max(depth - _CRUMPLE, 0.0)
        velocity = velocity_at(motion, arm)
        push, made = point_contact_force(shell, state.shear[i], depth, normal, velocity, h)
        add_force(entry, arm, push)
        heat += made
        state.touching |= depth > 0.0
    return heat


@functools.lru_cache(16)
def _box_and_spread(packed: bytes) -> tuple[Vec, Vec, Vec]:
    """The middle and half size of a box round the points, and Σr² about each axis."""
    points = np.frombuffer(packed).reshape(-1, 3)
    low, high = Vec(*points.min(axis=0).tolist()), Vec(*points.max(axis=0).tolist())
    xx, yy, zz = points.T**2
    spread = Vec(*(math.fsum(each.tolist()) for each in (yy + zz, xx + zz, xx + yy)))
    return (low + high) * 0.5, (high - low) * 0.5, spread


def size_shell(shell: Shell, points: Floats, mass: float, inertia: Vec, step: float) -> None:
    """As stiff as sub-steps of length `step` can follow, with all the points pressed at once."""
    shell.count = len(points)
    numbers_in(shell.points)[: points.size] = points.ravel()
    middle, half, spread = _box_and_spread(points.tobytes())
    put(shell.middle, middle)
    put(shell.half, half)
    # Half of the points bound any one face. This is the acceleration at them for 1 N on each.
    mobility = 0.5 * max(
        len(points) / mass, spread.x / inertia.x, spread.y / inertia.y, spread.z / inertia.z
    )
    shell.stiffness = (0.12 / step) ** 2 / mobility  # ω·h = 0.12
    shell.most_damping = 0.3 / (step * mobility)
