"""A small depth-buffered rasteriser. Qt's painter is far too slow for thousands of triangles.

Each sample keeps its nearest triangle in two layers: solid parts, and parts that show through
them. Depth and triangle share one integer, so the test is a `max`. Lighting is then worked out
only for the triangles that were kept.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.records import Floats
from sim.core.vectors import ZERO, Vec, clamp, dot, unit
from sim.jit.decorators import entry_point, kernel
from sim.jit.lanes import where
from ui.viewport.cameras.camera import NEAR

Singles = NDArray[np.float32]
MOST_TRIANGLES = 1 << 16
DEPTHS = 1 << 15  # the scene's depths must lie between 1 and this

# In the camera's axes: right, up, towards the viewer.
_LIGHT = unit(Vec(-0.35, 0.6, 0.72))
_HALF_VECTOR = unit(_LIGHT + Vec(0.0, 0.0, 1.0))


class Scene(NamedTuple):
    corners: Singles  # [xyz, 3·triangle + corner], in the part's own axes
    normals: Floats  # [triangle, corner, xyz]
    colours: Floats
    part: NDArray[np.int64]  # of each triangle
    starts: NDArray[np.int64]  # each part's first triangle, and the end of the last
    layer: NDArray[np.int64]  # of each part
    glow: Floats  # of each part; negative for one that is not a lamp
    to_samples: Floats  # [part, 4, 4]
    to_camera: Floats  # [part, 3, 3]


class Buffers(NamedTuple):
    nearest: NDArray[np.int32]  # [layer, row, column]: depth·MOST_TRIANGLES + triangle, or 0
    placed: Singles  # [(x, y, depth, distance), corner]
    shading: Floats  # [triangle, (diffuse, gloss), (value at 0, slope in x, slope in y)]
    lit: NDArray[np.uint8]  # whether `shading` is filled in


@kernel
def _seen(scene: Scene, triangle: int, corner: int, axis: int) -> float:
    m, p, i = scene.to_samples[scene.part[triangle]], scene.corners, 3 * triangle + corner
    return m[axis, 0] * p[0, i] + m[axis, 1] * p[1, i] + m[axis, 2] * p[2, i] + m[axis, 3]


@kernel
def _place(scene: Scene, placed: Singles, part: int) -> None:
    """One axis at a time, which the processor does for many corners at once."""
    first, end = np.uint64(3 * scene.starts[part]), np.uint64(3 * scene.starts[part + 1])
    x, y, z, distance = scene.corners[0], scene.corners[1], scene.corners[2], placed[3]
    for axis in range(3, -1, -1):
        m, line = scene.to_samples[part, axis], placed[axis]
        a, b, c, d = np.float32(m[0]), np.float32(m[1]), np.float32(m[2]), np.float32(m[3])
        for i in range(first, end):
            line[i] = a * x[i] + b * y[i] + c * z[i] + d
        for i in range(first, end if axis < 3 else first):
            line[i] /= distance[i]


@kernel
def _corner(placed: Singles, triangle: int, corner: int) -> Vec:
    i = np.uint64(3 * triangle + corner)
    return Vec(np.float64(placed[0, i]), np.float64(placed[1, i]), np.float64(placed[2, i]))


@kernel
def _plane(a: Vec, b: Vec, c: Vec, values: Vec) -> Vec:
    """The value at sample (0, 0) and the slopes of a quantity given at three corners."""
    scale = 1.0 / ((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y))
    to_b, to_c = values.y - values.x, values.z - values.x
    along_x = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) * scale
    along_y = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) * scale
    return Vec(values.x - along_x * a.x - along_y * a.y, along_x, along_y)


@kernel
def _fill(buffers: Buffers, layer: int, triangle: int, a: Vec, b: Vec, c: Vec) -> None:
    nearest = buffers.nearest
    first = max(math.ceil(min(a.y, b.y, c.y)), 0)
    end = min(math.ceil(max(a.y, b.y, c.y)), nearest.shape[1])
    between_columns = math.ceil(min(a.x, b.x, c.x)) >= max(a.x, b.x, c.x)
    edge_on = abs((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)) < 1e-6
    if (first >= end) | between_columns | edge_on:
        return
    a, b = where(a.y > b.y, (b, a), (a, b))
    b, c = where(b.y > c.y, (c, b), (b, c))
    a, b = where(a.y > b.y, (b, a), (a, b))
    plane, long_slope = _plane(a, b, c, Vec(a.z, b.z, c.z)), (c.x - a.x) / (c.y - a.y)
    upper_slope, lower_slope = (b.x - a.x) / (b.y - a.y), (c.x - b.x) / (c.y - b.y)
    for row in range(first, end):
        one = a.x + (row - a.y) * long_slope
        other = b.x + (row - b.y) * (upper_slope if row < b.y else lower_slope)
        left = max(math.ceil(min(one, other)), 0)
        right = max(min(math.ceil(max(one, other)), nearest.shape[2]), 0)
        start, line = plane.x + plane.z * row, nearest[layer, np.uint64(row)]
        for column in range(np.uint64(left), np.uint64(right)):  # unsigned: no wrap-around test
            here = np.int32(int(start + plane.y * column) * MOST_TRIANGLES + triangle)
            line[column] = max(line[column], here)


@kernel
def _light_at(scene: Scene, triangle: int, corner: int) -> tuple[float, float]:
    part = scene.part[triangle]
    if scene.glow[part] >= 0.0:
        return 0.5 + 0.5 * scene.glow[part], 40.0 * scene.glow[part]
    m, n = scene.to_camera[part], scene.normals[triangle, corner]
    normal = Vec(
        m[0, 0] * n[0] + m[0, 1] * n[1] + m[0, 2] * n[2],
        m[1, 0] * n[0] + m[1, 1] * n[1] + m[1, 2] * n[2],
        m[2, 0] * n[0] + m[2, 1] * n[1] + m[2, 2] * n[2],
    )
    if normal.z < 0.0:
        normal = normal * -1.0
    return 0.3 + 0.75 * max(dot(normal, _LIGHT), 0.0), 46.0 * max(
        dot(normal, _HALF_VECTOR), 0.0
    ) ** 24


@kernel
def _light(scene: Scene, buffers: Buffers, triangle: int) -> None:
    placed, shading = buffers.placed, buffers.shading
    a, b, c = (
        _corner(placed, triangle, 0),
        _corner(placed, triangle, 1),
        _corner(placed, triangle, 2),
    )
    at_a, at_b = _light_at(scene, triangle, 0), _light_at(scene, triangle, 1)
    at_c = _light_at(scene, triangle, 2)
    for term in range(2):
        plane = _plane(a, b, c, Vec(at_a[term], at_b[term], at_c[term]))
        for i in range(3):
            shading[triangle, term, i] = plane[i]
    buffers.lit[triangle] = 1


@kernel
def _cut(scene: Scene, triangle: int, ahead: int, behind: int) -> Vec:
    """Where an edge crosses the near plane."""
    start, end = _seen(scene, triangle, ahead, 3), _seen(scene, triangle, behind, 3)
    share = (start - NEAR) / (start - end)
    a = Vec(
        _seen(scene, triangle, ahead, 0),
        _seen(scene, triangle, ahead, 1),
        _seen(scene, triangle, ahead, 2),
    )
    b = Vec(
        _seen(scene, triangle, behind, 0),
        _seen(scene, triangle, behind, 1),
        _seen(scene, triangle, behind, 2),
    )
    return (a + (b - a) * share) * (1.0 / NEAR)


@kernel
def _fill_clipped(scene: Scene, buffers: Buffers, triangle: int, odd: int, ahead: bool) -> None:
    """Corner `odd` is alone on its side of the near plane. What is left is lit evenly."""
    layer, after, before = scene.layer[scene.part[triangle]], (odd + 1) % 3, (odd + 2) % 3
    if ahead:
        a = d = _corner(buffers.placed, triangle, odd)
        b, c = _cut(scene, triangle, odd, after), _cut(scene, triangle, odd, before)
    else:
        a, d = _corner(buffers.placed, triangle, after), _corner(buffers.placed, triangle, before)
        b, c = _cut(scene, triangle, after, odd), _cut(scene, triangle, before, odd)
    for half in range(1 if ahead else 2):
        _fill(buffers, layer, triangle, a, d if half else b, c)
    shading = buffers.shading[triangle]
    shading[:] = 0.0
    shading[0, 0], shading[1, 0] = _light_at(scene, triangle, odd if ahead else after)
    buffers.lit[triangle] = 1


@kernel
def _colour(scene: Scene, buffers: Buffers, key: int, row: int, column: int) -> Vec:
    triangle = np.uint64(key & (MOST_TRIANGLES - 1))
    if not buffers.lit[triangle]:
        _light(scene, buffers, key & (MOST_TRIANGLES - 1))
    s, colour = buffers.shading[triangle], scene.colours[triangle]
    diffuse = s[0, 0] + s[0, 1] * column + s[0, 2] * row
    gloss = s[1, 0] + s[1, 1] * column + s[1, 2] * row
    return Vec(colour[0], colour[1], colour[2]) * diffuse + Vec(gloss, gloss, gloss)


@kernel
def _pixel(scene: Scene, buffers: Buffers, y: int, x: int, samples: int, xray: float) -> int:
    total, covered, colour, last = ZERO, 0, ZERO, -1
    for row in range(y * samples, (y + 1) * samples):
        for column in range(x * samples, (x + 1) * samples):
            solid = int(buffers.nearest[0, np.uint64(row), np.uint64(column)])
            faint = int(buffers.nearest[1, np.uint64(row), np.uint64(column)])
            front = max(solid, faint)
            if front <= 0:
                continue
            triangle = front & (MOST_TRIANGLES - 1)
            if triangle != last:
                last, colour = triangle, _colour(scene, buffers, front, row, column)
                if 0 < faint < front:
                    hidden = _colour(scene, buffers, faint, row, column)
                    colour = colour + (hidden - colour) * xray
            total, covered = total + colour, covered + 1
    if covered == 0:
        return 0
    share = 1.0 / (samples * samples)
    alpha = 255.0 * covered * share
    red, green = int(clamp(total.x * share, 0.0, alpha)), int(clamp(total.y * share, 0.0, alpha))
    return int(alpha) << 24 | red << 16 | green << 8 | int(clamp(total.z * share, 0.0, alpha))


@entry_point
def rasterise(
    scene: Scene, buffers: Buffers, image: NDArray[np.uint32], smooth: bool, xray: float
) -> None:
    """`image` gets premultiplied ARGB, each pixel from one sample or, if `smooth`, from four.
    `xray` is how strongly the second layer shows where the first hides it."""
    placed = buffers.placed
    buffers.nearest[:] = 0
    buffers.lit[:] = 0
    for part in range(len(scene.layer)):
        _place(scene, placed, part)
    for triangle in range(len(scene.part)):
        distances = placed[3, 3 * triangle :]
        a, b, c = distances[0] >= NEAR, distances[1] >= NEAR, distances[2] >= NEAR
        if a and b and c:
            first, second = _corner(placed, triangle, 0), _corner(placed, triangle, 1)
            layer = scene.layer[scene.part[triangle]]
            _fill(buffers, layer, triangle, first, second, _corner(placed, triangle, 2))
        elif a or b or c:
            odd = 0 if b == c else 1 if a == c else 2
            _fill_clipped(scene, buffers, triangle, odd, a ^ b ^ c)
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            if smooth:  # a constant count of samples lets the compiler unroll them
                image[y, x] = _pixel(scene, buffers, y, x, 2, xray)
            else:
                image[y, x] = _pixel(scene, buffers, y, x, 1, xray)
