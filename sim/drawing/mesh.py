"""Coloured triangles, and the few solids that vehicles are drawn from."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.core.records import Floats
from sim.drawing.posing import placed

Colour: TypeAlias = tuple[int, int, int]

# In the order of a kind's wheels. None is the red, green or blue of the force overlay.
WHEEL_COLOURS: tuple[Colour, ...] = (
    (238, 173, 36),
    (91, 224, 235),
    (149, 122, 244),
    (217, 65, 111),
)
_CREASE = math.cos(math.radians(50))  # faces that meet more sharply than this keep their edge


class Mesh(NamedTuple):
    corners: Floats  # [triangle, corner, xyz]
    normals: Floats  # likewise
    colours: Floats  # [triangle, rgb]


class Part(NamedTuple):
    """A piece of a vehicle that moves as one."""

    mesh: Mesh
    shows_through: bool = False  # still seen, faintly, behind the bodywork
    lit_by: str = ""  # a channel that turns this lamp on


def join(*meshes: Mesh) -> Mesh:
    return Mesh(*(np.concatenate(arrays) for arrays in zip(*meshes, strict=True)))


def mirrored(mesh: Mesh) -> Mesh:
    """With its reflection in the x-z plane."""
    flip = np.array([1.0, -1.0, 1.0])
    return join(mesh, Mesh(mesh.corners * flip, mesh.normals * flip, mesh.colours))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def sheet(points: ArrayLike, colours: ArrayLike) -> Mesh:
    """A smooth surface through points [row, column, xyz], with one colour or one a cell."""
    grid = np.asarray(points, float)
    cell_corners = [grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]]
    areas = np.cross(cell_corners[2] - cell_corners[0], cell_corners[3] - cell_corners[1])
    faces = _unit(areas)
    around = np.pad(faces, ((1, 1), (1, 1), (0, 0)))
    rows, columns = faces.shape[:2]
    normals = []
    for down, right in ((0, 0), (1, 0), (1, 1), (0, 1)):
        total = np.zeros_like(faces)
        for row, column in np.ndindex(2, 2):
            other = around[down + row :, right + column :][:rows, :columns]
            total += other * ((other * faces).sum(axis=-1, keepdims=True) > _CREASE)
        normals.append(_unit(total))
    visible = np.tile(np.linalg.norm(areas, axis=-1).ravel() > 1e-10, 2)

    def halves(values: Sequence[Floats]) -> Floats:
        pair = [np.stack([values[i] for i in half], axis=2) for half in ((0, 1, 2), (0, 2, 3))]
        return np.asarray(np.concatenate(pair).reshape(-1, 3, 3)[visible])

    painted = np.broadcast_to(np.asarray(colours, float), faces.shape).reshape(-1, 3)
    return Mesh(halves(cell_corners), halves(normals), np.tile(painted, (2, 1))[visible])


def lathe(profile: Sequence[tuple[float, float]], colours: ArrayLike, sides: int = 28) -> Mesh:
    """A profile of (radius, y) turned about the y axis. Cells are [side, profile step]."""
    radius, y = np.transpose(profile)
    angle = np.linspace(0.0, math.tau, sides + 1)[:, None]
    points = np.broadcast_arrays(radius * np.cos(angle), y, radius * np.sin(angle))
    return sheet(np.stack(points, axis=-1), colours)


def box(centre: ArrayLike, size: ArrayLike, colour: Colour) -> Mesh:
    ring = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    slices = [(-1, 0), (-1, 1), (1, 1), (1, 0)]
    points = [[(x, y * scale, z * scale) for y, z in ring] for x, scale in slices]
    return sheet(np.asarray(centre) + 0.5 * np.asarray(size) * np.asarray(points), colour)


def slab(outline: ArrayLike, thickness: float, colour: Colour, across: int = 1) -> Mesh:
    """A plate with bevelled edges, whose thickness lies along the axis `across`. Every part of
    the outline must be in sight of its middle."""
    ring = np.asarray(outline, float)
    ring, middle = np.concatenate([ring, ring[:1]]), ring.mean(axis=0)
    layers = [(0, -0.5), (0.8, -0.5), (1, -0.3), (1, 0.3), (0.8, 0.5), (0, 0.5)]
    points = [
        np.insert(middle + (ring - middle) * size, across, thickness * at, axis=1)
        for size, at in layers
    ]
    return sheet(points, colour)


def moved(mesh: Mesh, offset: ArrayLike) -> Mesh:
    return mesh._replace(corners=mesh.corners + np.asarray(offset))


def reoriented(mesh: Mesh, axes: Floats) -> Mesh:
    """Its x, y and z go to the rows of `axes`, which are unit vectors at right angles."""
    return Mesh(mesh.corners @ axes, mesh.normals @ axes, mesh.colours)


def tube(path: ArrayLike, radius: float, colour: Colour, sides: int = 8) -> Mesh:
    """A round bar along a line of points, with closed ends."""
    line = np.asarray(path, float)
    along = _unit(np.gradient(line, axis=0))
    aside = _unit(np.cross(along, np.eye(3)[np.abs(along).max(axis=0).argmin()]))
    angle = np.linspace(0.0, math.tau, sides + 1)[:, None]
    rings = np.cos(angle) * aside[:, None] + np.sin(angle) * np.cross(along, aside)[:, None]
    rings = np.pad(rings, ((1, 1), (0, 0), (0, 0)))
    return sheet(np.pad(line, ((1, 1), (0, 0)), "edge")[:, None] + radius * rings, colour)


def coil(radius: float, wire: float, colour: Colour) -> Mesh:
    """A spring from the origin to z = 1, to be scaled to its length."""
    share = np.linspace(0.0, 1.0, 49)
    angle = share * 6 * math.tau
    path = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), 0.3 * share])
    mesh = tube(path, wire, colour, sides=4)
    return mesh._replace(corners=mesh.corners * (1.0, 1.0, 1 / 0.3))


def placement(
    position: ArrayLike = (0, 0, 0), roll: float = 0, pitch: float = 0, yaw: float = 0
) -> NDArray[Any]:
    """A 4×4 transform that turns by ISO 8855 angles and then moves."""
    x, y, z = np.asarray(position, float).tolist()
    return np.array([*placed(x, y, z, roll, pitch, yaw), 0.0, 0.0, 0.0, 1.0]).reshape(4, 4)
