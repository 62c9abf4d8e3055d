"""What cones and crates look like. Each mesh lies about the centre of mass."""

import numpy as np

from sim.drawing.mesh import Mesh, box, join, lathe, moved, reoriented
from sim.world.fixtures import CONE_CENTRE, CONE_FOOT

_ORANGE, _WHITE, _BASE = (255, 116, 28), (245, 245, 240), (196, 78, 16)
_BOARDS, _BATTENS = (200, 158, 100), (140, 100, 56)


def cone(height: float) -> Mesh:
    profile = [(0.22 - 0.185 * z, z) for z in (0.05, 0.48, 0.72, 1.0)] + [(0.0, 1.0)]
    body = lathe(profile, [_ORANGE, _WHITE, _ORANGE, _BASE], sides=14)
    upright = reoriented(body, np.eye(3)[[0, 2, 1]])
    whole = join(upright, box((0, 0, 0.025), (2 * CONE_FOOT, 2 * CONE_FOOT, 0.05), _BASE))
    return moved(whole._replace(corners=whole.corners * height), (0, 0, -CONE_CENTRE * height))


def crate(side: float) -> Mesh:
    parts = [box((0, 0, 0), [0.94 * side] * 3, _BOARDS)]
    for axis in range(3):
        for a, b in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            centre, size = [0.44 * side * a, 0.44 * side * b], [0.12 * side] * 2
            centre.insert(axis, 0.0)
            size.insert(axis, side)
            parts.append(box(centre, size, _BATTENS))
        plank = [0.97 * side] * 3
        plank[axis] = 0.03 * side
        if axis > 0:
            parts.append(box((0, 0, 0), plank, _BATTENS))
    return join(*parts)
