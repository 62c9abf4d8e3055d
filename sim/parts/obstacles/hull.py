"""A vehicle as a convex solid, for what is narrow enough to pass between its shell's points."""

import functools
import math
from typing import Annotated

import numpy as np

from sim.core.motion import Motion
from sim.core.records import Floats, Record, numbers_in
from sim.core.vectors import UP, Vec, Vector, dot, get, to_body, to_world, unit
from sim.jit.decorators import rare_kernel

_NORMALS = (
    *(Vec(math.cos(i * math.pi / 4), math.sin(i * math.pi / 4), 0.0) for i in range(8)),
    *(unit(Vec(x, 0.0, 1.0)) for x in (0.0, 0.3, -0.3, 1.0)),
    Vec(0.0, 0.0, -1.0),
)
_FACES = len(_NORMALS)
_FLAT_NORMALS = np.ravel(_NORMALS)
_SKIRT = 0.05  # m below the ground at rest


class Hull(Record):
    normals: Annotated[list[Vector], _FACES]  # body axes
    offsets: Annotated[list[float], _FACES]  # m from the chassis origin
    reach: float  # m; about as far as any part of it lies


def wrap_hull(hull: Hull, points: Floats, ground: float) -> None:
    """Fit it round the points, and down to the ground, so that it stands for the wheels too."""
    numbers_in(hull.normals)[:] = _FLAT_NORMALS
    hull.offsets[:], hull.reach = _offsets_and_reach(points.tobytes(), ground)


@functools.lru_cache(16)
def _offsets_and_reach(packed: bytes, ground: float) -> tuple[list[float], float]:
    points = np.frombuffer(packed).reshape(-1, 3)
    x, y, z = np.concatenate([points, points]).T
    z[len(points) :] = ground - _SKIRT
    forward, left, up = _FLAT_NORMALS.reshape(-1, 3).T[:, :, None]
    offsets = (forward * x + left * y + up * z).max(axis=1).tolist()
    return offsets, 1.1 * math.sqrt((x * x + y * y + z * z).max())


@rare_kernel
def hull_penetration(
    hull: Hull, motion: Motion, point: Vec, radius: float, steepest: float
) -> tuple[float, Vec]:
    """How deep a ball is in the hull (not positive if it is clear), and the normal. That never
    leads down into the ground, nor up with a z of more than `steepest`."""
    axes = motion.axes
    local, up = to_body(axes, point - motion.centre - motion.origin), to_body(axes, UP)
    least, way = math.inf, up
    for i in range(_FACES):
        normal = get(hull.normals[i])
        depth = hull.offsets[i] + radius - dot(normal, local)
        if depth < least and (depth <= 0.0 or -0.5 < dot(normal, up) < steepest):
            least, way = depth, normal
    return least, to_world(axes, way)
