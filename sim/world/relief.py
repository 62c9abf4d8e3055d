"""Searches among the ground's triangles: which lie here, how high they are, and the nearest."""

import math
from typing import NamedTuple

import numpy as np

from sim.core.records import Records
from sim.core.vectors import UP, Vec, dot, get, length
from sim.jit.decorators import kernel
from sim.world.terrain import RING, Cell, Ground, Site, Triangle

FAR = 1e9  # m
_ROUNDING = 1e-9  # m²
_BATCH = 8  # triangles searched between looks at how far out the search has come


class Relief(NamedTuple):
    """All that a search needs of the ground. The whole is slow to hand to a rare kernel."""

    site: Records
    listings: Records
    triangles: Records


@kernel
def relief_in(ground: Ground) -> Relief:
    return Relief(ground.site, ground.listings, ground.triangles)


@kernel
def cell_at(ground: Ground, x: float, y: float) -> Cell:
    site = ground.site[0]
    column, row = (x - site.west) * site.cells_per_metre, (y - site.south) * site.cells_per_metre
    index = len(ground.cells) - 1
    if 0.0 <= column < site.columns and 0.0 <= row < site.rows:
        index = int(row) * site.columns + int(column)
    cell: Cell = ground.cells[index]
    return cell


@kernel
def may_be_buried(cell: Cell, point: Vec) -> bool:
    """False only if a point in this cell is above all of the relief."""
    bound = cell.bound
    return (
        point.z < cell.top
        and point.z < bound.height + bound.rise_x * point.x + bound.rise_y * point.y
    )


@kernel
def _covers(triangle: Triangle, x: float, y: float) -> bool:
    a, b, c = triangle.a, triangle.b, triangle.c
    return (
        (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x) >= -1e-9
        and (c.x - b.x) * (y - b.y) - (c.y - b.y) * (x - b.x) >= -1e-9
        and (a.x - c.x) * (y - c.y) - (a.y - c.y) * (x - c.x) >= -1e-9
    )


@kernel
def _listed(ground: Ground | Relief, listing: int) -> Triangle:
    """Unsigned indices spare the test for one that counts from the end."""
    triangle: Triangle = ground.triangles[np.uint64(ground.listings[np.uint64(listing)])]
    return triangle


@kernel
def relief_height(ground: Ground | Relief, first: int, end: int, x: float, y: float) -> float:
    height = -FAR
    for i in range(first, end):
        triangle = _listed(ground, i)
        low, high = triangle.low, triangle.high
        outside = max(low.x - x, x - high.x, max(low.y - y, y - high.y) - 1e-6)
        if outside <= 0.0 and _covers(triangle, x, y):
            a, normal = triangle.a, triangle.normal
            height = max(height, a.z - (normal.x * (x - a.x) + normal.y * (y - a.y)) / normal.z)
    return height


@kernel
def plane_surface(ground: Ground, cell: Cell, x: float, y: float) -> int:
    """Later zones lie over earlier ones."""
    for i in range(cell.end - 1, cell.first_zone - 1, -1):
        triangle = ground.triangles[ground.listings[i]]
        if _covers(triangle, x, y):
            return int(triangle.surface)
    return int(ground.site[0].surface)


@kernel
def _from_edge(start: Vec, end: Vec, point: Vec) -> Vec:
    edge, offset = end - start, point - start
    return offset - edge * min(max(dot(offset, edge) / dot(edge, edge), 0.0), 1.0)


@kernel
def _from_triangle(triangle: Triangle, point: Vec) -> Vec:
    """The shortest vector from the triangle to the point."""
    a, b, c, normal = get(triangle.a), get(triangle.b), get(triangle.c), get(triangle.normal)
    shortest = normal * dot(point - a, normal)
    if _covers(triangle, point.x - shortest.x, point.y - shortest.y):
        return shortest
    shortest = _from_edge(a, b, point)
    for other in (_from_edge(b, c, point), _from_edge(c, a, point)):
        if dot(other, other) < dot(shortest, shortest):
            shortest = other
    return shortest


@kernel
def _is_beyond_edge(start: Vec, end: Vec, foot: Vec, squared_margin: float) -> bool:
    east, north = end.x - start.x, end.y - start.y
    inside = east * (foot.y - start.y) - north * (foot.x - start.x)
    return inside * abs(inside) < -squared_margin * (east * east + north * north)


@kernel
def _may_be_within(triangle: Triangle, point: Vec, distance: float) -> bool:
    """False only if it is farther: by its bounding box, or by its plane and one of its edges."""
    a, normal = get(triangle.a), get(triangle.normal)
    off_plane = dot(point - a, normal)
    gap_z = max(triangle.low.z - point.z, point.z - triangle.high.z, 0.0)
    off_box = _squared_gap(triangle, point.x, point.y) + gap_z * gap_z
    if max(off_box, off_plane * off_plane) > distance * distance:
        return False
    b, c, foot = get(triangle.b), get(triangle.c), point - normal * off_plane
    margin = distance * distance - off_plane * off_plane + _ROUNDING
    return not (
        _is_beyond_edge(a, b, foot, margin)
        | _is_beyond_edge(b, c, foot, margin)
        | _is_beyond_edge(c, a, foot, margin)
    )


@kernel
def _middle_of_cell(site: Site, point: Vec) -> tuple[float, float, float]:
    """Its x and y, and how far it is from the point, seen from above."""
    east = (point.x - site.west) * site.cells_per_metre
    north = (point.y - site.south) * site.cells_per_metre
    size = 1.0 / site.cells_per_metre
    east, north = (int(east) + 0.5 - east) * size, (int(north) + 0.5 - north) * size
    return point.x + east, point.y + north, math.sqrt(east * east + north * north)


@kernel
def _squared_gap(triangle: Triangle, x: float, y: float) -> float:
    """To its bounding box, seen from above."""
    gap_x = max(triangle.low.x - x, x - triangle.high.x, 0.0)
    gap_y = max(triangle.low.y - y, y - triangle.high.y, 0.0)
    return gap_x * gap_x + gap_y * gap_y


@kernel
def nearest_relief(
    ground: Relief, cell: Cell, first: int, end: int, point: Vec, buried: float, reach: float
) -> tuple[float, Vec, int]:
    """Distance (negative inside), outward normal and triangle; FAR with nothing in reach. The
    listings are of the point's cell, and `buried` is how far they lie straight above it, if they
    do. Of two triangles equally near, the earlier is taken, so the cells' size changes nothing."""
    nearest, shortest, found = (buried + 1e-9 if buried > 0.0 else reach), UP, -1
    x, y, off_middle = _middle_of_cell(ground.site[0], point) if cell.ringed else (0.0, 0.0, 0.0)
    for batch in range(first, end, _BATCH):
        triangle, radius = _listed(ground, batch), nearest + off_middle + RING
        too_far = cell.ringed and _squared_gap(triangle, x, y) > radius * radius
        if too_far and ground.listings[end - 1] < triangle.mesh_end:  # and so is all that follows
            break
        for i in range(batch, min(batch + _BATCH, end)):
            triangle = _listed(ground, i)
            if _may_be_within(triangle, point, nearest):
                offset = _from_triangle(triangle, point)
                distance, index = length(offset), ground.listings[i]
                if distance < nearest or (distance == nearest and index < found):
                    nearest, shortest, found = distance, offset, index
    if found < 0:
        return FAR, UP, found
    side = -1.0 if buried > 0.0 else 1.0
    normal = shortest * (side / nearest) if nearest > 1e-9 else get(ground.triangles[found].normal)
    return side * nearest, normal, found
