"""Rounded solids: fairings, limbs, wings and tubing."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from sim.core.records import Floats
from sim.drawing.mesh import Colour, Mesh, coil, join, moved, reoriented, sheet, tube


def rounded(points: ArrayLike, times: int = 1) -> Floats:
    """A line with its corners cut (Chaikin, 1974). Its ends stay."""
    line = np.asarray(points, float)
    for _ in range(times):
        step = np.diff(line, axis=0) / 4
        cuts = np.stack([line[:-1] + step, line[1:] - step], axis=1).reshape(-1, line.shape[1])
        line = np.concatenate([line[:1], cuts[1:-1], line[-1:]])
    return line


def loft(
    stations: ArrayLike,
    colour: Colour,
    squareness: float = 0.65,
    stripe: Colour | None = None,
    sides: int = 16,
) -> Mesh:
    """A closed, rounded body along x. A station is x, the half-width, the bottom and the top
    there, and perhaps the y of its middle. A `stripe` runs along the top."""
    given = np.asarray(stations, float)
    rows = np.pad(given, ((0, 0), (0, 5 - given.shape[1])))[[0, *range(len(given)), -1]]
    rows[[0, -1], 1], rows[[0, -1], 2:4] = 0.0, rows[[0, -1], 2:4].mean(axis=1, keepdims=True)
    x, half, low, high, middle = rows.T[..., None]
    angle = np.linspace(0.0, math.tau, sides + 1)
    y, z = (np.sign(each) * np.abs(each) ** squareness for each in (np.sin(angle), np.cos(angle)))
    points = np.broadcast_arrays(x, middle + half * y, (low + high + (high - low) * z) / 2)
    colours = np.full((sides, 3), colour)
    colours[[0, -1]] = stripe or colour
    return sheet(np.stack(points, axis=-1), colours)


def crosswise(mesh: Mesh) -> Mesh:
    """With x and y exchanged, so that a loft lies across the vehicle."""
    return reoriented(mesh, np.eye(3)[[1, 0, 2]])


def on_end(mesh: Mesh) -> Mesh:
    """With x and z exchanged, so that a loft stands upright, or a coil lies along x."""
    return reoriented(mesh, np.eye(3)[::-1])


def scaled(mesh: Mesh, factors: ArrayLike) -> Mesh:
    """About the origin, along each axis. A negative factor reflects it."""
    return reshaped(mesh, mesh.corners * np.asarray(factors), factors)


def reshaped(mesh: Mesh, corners: Floats, stretch: ArrayLike) -> Mesh:
    """With new corners, near which it is `stretch` times as long along each axis."""
    normals = mesh.normals / np.asarray(stretch)
    lengths = np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-12)
    return Mesh(corners, normals / lengths, mesh.colours)


def limb(
    start: ArrayLike, end: ArrayLike, near: float, far: float, colour: Colour, wide: float = 1
) -> Mesh:
    """A tapered rod with round ends, `wide` times as wide as it is deep."""
    first, last = np.asarray(start, float), np.asarray(end, float)
    along = (last - first) / np.linalg.norm(last - first)
    deep = np.cross(along, (0.0, 1.0, 0.0))
    deep /= np.linalg.norm(deep)
    angle = np.linspace(0.0, math.tau, 11)[:, None]
    ring = np.cos(angle) * deep + wide * np.sin(angle) * np.cross(deep, along)
    caps = np.linspace(0.0, math.pi / 2, 4)
    rows = [first - along * near * math.cos(a) + ring * near * math.sin(a) for a in caps]
    rows += [last + along * far * math.sin(a) + ring * far * math.cos(a) for a in caps]
    return sheet(rows, colour)


def bars(points: ArrayLike, radius: float, colour: Colour) -> Mesh:
    """Straight tubes from each point to the next."""
    return join(*(tube(pair, radius, colour, 6) for pair in pairwise(np.asarray(points, float))))


def aerofoil(
    leading: tuple[float, float],
    trailing: tuple[float, float],
    span: Sequence[float],
    colour: Colour,
) -> Mesh:
    """A wing that is cambered for downforce. Its edges are (x, z), and `span` is two y."""
    share = (1 - np.cos(np.linspace(0.0, math.tau, 15))) / 2
    side = np.sign(np.linspace(1.0, -1.0, 15))
    rise = 0.15 * side * np.sqrt(share) * (1 - share) - 0.28 * share * (1 - share)
    along, up = np.subtract(trailing, leading)
    x, z = leading[0] + along * share + up * rise, leading[1] + up * share - along * rise
    return sheet([np.column_stack([x, np.full_like(x, y), z]) for y in span], colour)


def coil_over(foot: ArrayLike, top: ArrayLike, radius: float, colour: Colour) -> Mesh:
    """A spring round a damper."""
    span = np.subtract(top, foot, dtype=float)
    length = float(np.linalg.norm(span))
    first = np.cross(span, np.eye(3)[np.abs(span).argmin()])
    first /= np.linalg.norm(first)
    axes = np.array([first, np.cross(span / length, first), span / length])
    spring = coil(radius, 0.2 * radius, colour)
    spring = spring._replace(corners=spring.corners * (1.0, 1.0, length))
    damper = tube(np.array([foot, top]), 0.45 * radius, (150, 156, 164), 6)
    return join(moved(reoriented(spring, axes), foot), damper)
