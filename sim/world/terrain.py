"""The ground as kernels see it: an endless plane, triangles on it, and a grid to find them."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from sim.core.errors import InputError
from sim.core.records import Floats, Record, Records, allocate
from sim.core.vectors import Vec, Vector, put
from sim.world.fixtures import Prop, Wall, WallGrid
from sim.world.route import TimingLine
from sim.world.section import Section, build_section
from sim.world.surfaces import SURFACES
from sim.world.unevenness import MOST_HOST_PLANES, HostPlane, Roughness

REACH = 0.95  # m; a cell lists every triangle this near, which covers the largest wheel
CLOSE = 0.05  # m; and again the solid ones this near, which covers a point pressed in
# A fine cell lists each mesh's triangles in rings round its middle, so a search can end early.
RING = 0.01  # m; the width of each
_CELL = 2.0  # m
_FINE_CELLS = ((50, 0.5), (20, 1.0))  # m, where the average cell with relief has more triangles
_SLACK = 1e-5  # m by which a bound is widened, against rounding
_MOST_CELLS = 1_000_000
_MOST_LISTINGS = 4_000_000


class Site(Record):
    normal: Vector  # of the plane, which passes through the origin
    gradient: float  # rise along x
    surface: int
    spawn_x: float
    spawn_y: float
    spawn_yaw: float
    barrier_x: float  # m from the origin to the barriers; infinite with none
    barrier_y: float
    west: float
    south: float
    cells_per_metre: float
    columns: int
    rows: int
    top: float  # m; no relief is higher
    timed: bool  # whether laps of the route are timed
    start: TimingLine
    finish: TimingLine  # on a circuit, the same as the start
    wall_grid: WallGrid
    roughness: Roughness
    hosted: int  # how many of `host_planes` take the place of the plane and its relief
    host_planes: Annotated[list[HostPlane], MOST_HOST_PLANES]  # in the order of the wheels


class Triangle(Record):
    a: Vector  # anticlockwise, seen from above
    b: Vector
    c: Vector
    normal: Vector
    low: Vector
    high: Vector
    surface: int
    mesh_end: int  # the index after the last triangle of its mesh


class BoundingPlane(Record):
    """A tilted plane that no relief within a cell rises above. On a slope it lies much closer
    than a level one."""

    height: float  # m, at the world's origin
    rise_x: float
    rise_y: float


class Cell(Record):
    """Its listings are the solid triangles from `first`, then the zones up to `end`."""

    first: int
    first_zone: int
    end: int
    first_close: int  # the solid ones within CLOSE of it
    end_close: int
    top: float  # m; nothing solid here is higher
    bound: BoundingPlane
    ringed: bool  # whether each mesh's listings are in rings, and not in the triangles' order


class Ground(NamedTuple):
    site: Records
    cells: Records  # the last one is empty and stands for everywhere else
    listings: Records
    triangles: Records
    surfaces: Records
    route: Records
    section: Section  # what a vehicle in side view rides on
    walls: Records = allocate(Wall, 0)  # those near each cell of the wall grid, in turn
    wall_cells: Records = np.zeros(1, np.int64)  # where each cell's begin
    props: Records = allocate(Prop, 0)  # as a reset leaves them
    profiles: Floats = np.zeros((0, 0))  # [track, sample] of a rough road


class SurfaceMesh(NamedTuple):
    """Triangles of one surface. Solid ones are relief; the others are zones of the plane."""

    corners: Floats  # [triangle, corner, xyz], with heights above the plane
    surface: int
    solid: bool


def build_ground(
    slope: float, surface: int, spawn: Vec, meshes: list[SurfaceMesh], route: Records
) -> Ground:
    """`spawn` is x, y and heading."""
    site = allocate(Site)
    here = site[0]
    put(here.normal, Vec(-math.sin(slope), 0.0, math.cos(slope)))
    here.gradient, here.surface = math.tan(slope), surface
    here.spawn_x, here.spawn_y, here.spawn_yaw = spawn
    here.barrier_x = here.barrier_y = math.inf
    triangles, solids = _triangles(meshes, here.gradient)
    cells, listings, tried = _index(here, triangles, solids, _CELL)
    crowds = cells["first_zone"] - cells["first"]
    for crowded, size in _FINE_CELLS:
        affordable = tried * (_CELL / size) ** 2 < _MOST_LISTINGS
        if crowds.sum() > crowded * np.count_nonzero(crowds) and affordable:
            cells, listings, _ = _index(here, triangles, solids, size)
            break
    section = build_section(np.zeros((1, 2)), slope, surface, spawn.x)
    return Ground(site, cells, listings, triangles, SURFACES, route, section)


def _triangles(meshes: list[SurfaceMesh], gradient: float) -> tuple[Records, int]:
    """All the triangles, solid ones first, and how many of those there are."""
    meshes = sorted(meshes, key=lambda mesh: not mesh.solid)
    counts = [len(mesh.corners) for mesh in meshes]
    corners = np.concatenate([np.zeros((0, 3, 3)), *(mesh.corners for mesh in meshes)])
    corners[..., 2] += gradient * corners[..., 0]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    keep = np.abs(normals[:, 2]) > 1e-12  # drop those with no area
    clockwise = normals[:, 2] < 0
    corners[clockwise], normals[clockwise] = corners[clockwise, ::-1], -normals[clockwise]
    corners, normals = corners[keep], normals[keep]
    triangles = allocate(Triangle, len(corners))
    for field, values in {
        "a": corners[:, 0],
        "b": corners[:, 1],
        "c": corners[:, 2],
        "normal": normals / np.linalg.norm(normals, axis=1, keepdims=True),
        "low": corners.min(axis=1),
        "high": corners.max(axis=1),
    }.items():
        triangles[field]["x"], triangles[field]["y"], triangles[field]["z"] = values.T
    triangles["surface"] = np.repeat([mesh.surface for mesh in meshes], counts)[keep]
    owner = np.repeat(np.arange(len(meshes)), counts)[keep]
    triangles["mesh_end"] = np.searchsorted(owner, owner, side="right")
    return triangles, int(np.repeat([mesh.solid for mesh in meshes], counts)[keep].sum())


def _index(
    site: Site, triangles: Records, solids: int, size: float
) -> tuple[Records, Records, int]:
    """The cells, their listings, and how many listings were considered."""
    if len(triangles) == 0:
        nowhere = allocate(Cell)
        nowhere["top"] = site.top = -math.inf
        return nowhere, np.zeros(0, np.int64), 0
    low = np.column_stack([triangles["low"]["x"], triangles["low"]["y"]]) - REACH
    high = np.column_stack([triangles["high"]["x"], triangles["high"]["y"]]) + REACH
    origin = low.min(axis=0)
    size = max(size, math.sqrt(np.prod(high.max(axis=0) - origin) / _MOST_CELLS))
    first = ((low - origin) / size).astype(np.int64)
    last = ((high - origin) / size).astype(np.int64)
    site.west, site.south = origin
    site.columns, site.rows = last.max(axis=0) + 1
    site.cells_per_metre = 1.0 / size

    # One listing for each cell that a triangle's bounding box covers, but a zone only where it is.
    across, along = (last - first + 1).T
    covered = across * along
    if covered.sum() > _MOST_LISTINGS:
        raise InputError("too many large zones and bumps overlap; use fewer or smaller ones")
    owner = np.repeat(np.arange(len(triangles), dtype=np.int64), covered)
    nth = np.arange(len(owner)) - np.repeat(np.cumsum(covered) - covered, covered)
    column, row = first[owner, 0] + nth % across[owner], first[owner, 1] + nth // across[owner]
    x, y = origin[0] + (column + 0.5) * size, origin[1] + (row + 0.5) * size
    kept = (owner < solids) | _may_overlap(triangles, owner, x, y, 0.5 * size + _SLACK)
    owner, cell = owner[kept], (row * site.columns + column)[kept]
    ringed = size < _CELL
    rank = _ring_rank(triangles, solids, owner, x[kept], y[kept]) if ringed else owner
    order = np.argsort(cell * (rank.max() + 1) + rank, kind="stable")
    owner, cell = owner[order], cell[order]

    cells = allocate(Cell, site.columns * site.rows + 1)
    listed, solid = np.bincount(cell, minlength=len(cells)), owner < solids
    cells["end"], cells["ringed"] = np.cumsum(listed), ringed
    cells["first"] = cells["end"] - listed
    cells["first_zone"] = cells["first"] + np.bincount(cell[solid], minlength=len(cells))
    cells["top"] = -math.inf
    np.maximum.at(cells["top"], cell[solid], triangles["high"]["z"][owner[solid]])
    site.top = cells["top"].max()

    relief, homes = owner[solid], cell[solid]
    close = np.ones(len(relief), bool)
    for axis, place in enumerate((homes % site.columns, homes // site.columns)):
        start = origin[axis] + place * size
        close &= low[relief, axis] + REACH - CLOSE <= start + size
        close &= high[relief, axis] - REACH + CLOSE >= start
    relief, homes = relief[close], homes[close]
    _fit_bounds(cells["bound"], homes, triangles, relief)
    listed = np.bincount(homes, minlength=len(cells))
    cells["end_close"] = len(owner) + np.cumsum(listed)
    cells["first_close"] = cells["end_close"] - listed
    return cells, np.concatenate([owner, relief]), len(kept)


def _ring_rank(triangles: Records, solids: int, owner: Records, x: Floats, y: Floats) -> Records:
    """It orders by mesh, and then by the ring round (x, y) in which triangle `owner` begins."""
    low, high = triangles["low"], triangles["high"]
    gap_x = np.maximum(low["x"][owner] - x, x - high["x"][owner]).clip(0.0)
    gap_y = np.maximum(low["y"][owner] - y, y - high["y"][owner]).clip(0.0)
    ring = (np.sqrt(gap_x**2 + gap_y**2) / RING).astype(np.int64) * (owner < solids)
    rank: Records = triangles["mesh_end"][owner] * (ring.max() + 1) + ring
    return rank


def without_rings(ground: Ground) -> Ground:
    """The same ground, slower to search. Its listings compress to a third of the size."""
    if not ground.cells["ringed"].any():
        return ground
    cells, count = ground.cells.copy(), len(ground.triangles)
    cells["ringed"] = False
    sizes = np.diff(np.concatenate([[0], cells["end"], cells["end_close"]]))
    keys = np.repeat(np.arange(len(sizes)), sizes) * count + ground.listings
    return ground._replace(cells=cells, listings=np.sort(keys) % count)


def _may_overlap(triangles: Records, owner: Records, x: Floats, y: Floats, half: float) -> Records:
    """False where the square about (x, y) lies wholly outside an edge of triangle `owner`."""
    overlaps = np.ones(len(owner), bool)
    for start, end in ("ab", "bc", "ca"):
        a, b = triangles[start], triangles[end]
        east, north = b["x"] - a["x"], b["y"] - a["y"]
        least = east * a["y"] - north * a["x"] - half * (abs(east) + abs(north))
        overlaps &= east[owner] * y - north[owner] * x >= least[owner]
    return overlaps


def _fit_bounds(bounds: Records, cell: Records, triangles: Records, owner: Records) -> None:
    """Triangle `owner[i]` is close to `cell[i]`. Each plane takes their mean slope, and rests on
    the corner that stands highest against it."""
    x, y, z = (np.bincount(cell, triangles["normal"][axis][owner], len(bounds)) for axis in "xyz")
    rise_x, rise_y = -x[cell] / z[cell], -y[cell] / z[cell]
    bounds["rise_x"][cell], bounds["rise_y"][cell], bounds["height"] = rise_x, rise_y, -math.inf
    for corner in "abc":
        x, y, z = (triangles[corner][axis][owner] for axis in "xyz")
        np.maximum.at(bounds["height"], cell, z - rise_x * x - rise_y * y + _SLACK)
