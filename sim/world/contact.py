"""Where a wheel or a point meets the ground."""

import math
from typing import NamedTuple

from sim.core.records import Floats
from sim.core.vectors import UP, ZERO, Axes, Vec, clamp, cross, dot, get, length, to_body, unit
from sim.jit.decorators import entry_point, kernel, rare_kernel
from sim.jit.lanes import anywhere, in_lanes, lane_by_lane
from sim.world.relief import (
    FAR,
    Relief,
    cell_at,
    may_be_buried,
    nearest_relief,
    plane_surface,
    relief_height,
    relief_in,
)
from sim.world.terrain import CLOSE, REACH, Cell, Ground, Site, Triangle
from sim.world.unevenness import SMOOTH, HostPlane, nearest_host_plane, rise_at


class Wheel(NamedTuple):
    radius: float
    half_width: float
    crown: float  # m; radius of the tread's section at its middle
    place: int = -1  # among its vehicle's wheels, for a host's ground; -1 takes the nearest plane


class GroundContact(NamedTuple):
    depth: float  # m; negative is a gap
    normal: Vec
    point: Vec
    leverage: float  # depth gained for each metre moved against the normal
    surface: int
    twist: Vec  # m; the couple that goes with each newton along the normal


@kernel
def _tread_section(wheel: Wheel) -> tuple[float, float]:
    """It is an ellipse, a across and b deep, whose crown has the radius a²/b."""
    a = min(min(wheel.half_width, wheel.crown), math.sqrt(wheel.crown * wheel.radius))
    return a, a * a / max(wheel.crown, 1e-12)


@kernel
def wheel_on_plane(
    hub: Vec, axle: Vec, wheel: Wheel, distance: float, normal: Vec, surface: int
) -> GroundContact:
    """Against the plane that lies `distance` below the hub."""
    (a, b), lean = _tread_section(wheel), dot(axle, normal)
    down = axle * lean - normal  # in the wheel's plane, of length cos(lean)
    reach = max(math.sqrt((a * lean) ** 2 + b * b * dot(down, down)), 1e-12)
    on_crown = (down * (b * b) - axle * (a * a * lean)) * (1 / reach)
    lowest = unit(down) * (wheel.radius - b) + on_crown
    depth = length(down) * (wheel.radius - b) + reach - distance
    return GroundContact(depth, normal, hub + lowest + normal * depth, 1.0, surface, ZERO)


@rare_kernel
def _on_edge(
    contact: GroundContact, triangle: Triangle, hub: Vec, distance: float
) -> GroundContact:
    """Round an edge or a corner the normal n turns as the hub moves, by P/distance, where P
    projects off n and off the edge. So the depth's gradient, which the force must follow to
    conserve energy, is n + P·spoke/distance, and the force passes through the edge. Its moment
    about the hub must be spoke × n, which for a wheel askew to the edge takes a couple too."""
    spoke, normal = contact.point - hub, contact.normal
    aside = spoke - normal * dot(spoke, normal)
    a, b, c = get(triangle.a), get(triangle.b), get(triangle.c)
    for edge in (unit(b - a), unit(c - b), unit(a - c)):
        if abs(dot(edge, normal)) < 1e-9:
            aside = aside - edge * dot(aside, edge)
            break
    gradient = normal + aside * (1.0 / math.copysign(max(abs(distance), 0.02), distance))
    point, leverage = contact.point - aside, length(gradient)
    twist = (cross(spoke, normal) - cross(point - hub, gradient)) * (1.0 / leverage)
    return GroundContact(contact.depth, unit(gradient), point, leverage, contact.surface, twist)


@kernel
def _blend(a: GroundContact, b: GroundContact) -> GroundContact:
    """Two contacts as one, with depth (a⁸ + b⁸)^⅛. Its gradient is the force's direction, so a
    wheel in the corner of a kerb neither chatters nor gains energy."""
    depth = (a.depth**8 + b.depth**8) ** 0.125
    share_a, share_b = (a.depth / depth) ** 7, (b.depth / depth) ** 7
    gradient = a.normal * (share_a * a.leverage) + b.normal * (share_b * b.leverage)
    point = (a.point * share_a + b.point * share_b) * (1.0 / (share_a + share_b))
    twist = (a.twist + cross(a.point - point, a.normal)) * (share_a * a.leverage)
    twist = twist + (b.twist + cross(b.point - point, b.normal)) * (share_b * b.leverage)
    surface, leverage = a.surface if a.depth > b.depth else b.surface, length(gradient)
    return GroundContact(depth, unit(gradient), point, leverage, surface, twist * (1.0 / leverage))


@kernel
def _is_uneven(ground: Ground) -> bool:
    return (ground.site[0].roughness.kind | ground.site[0].hosted) != 0


@kernel
def _host_plane(site: Site, place: int, point: Vec) -> HostPlane:
    if not 0 <= place < site.hosted:
        place = nearest_host_plane(site.host_planes, site.hosted, point)
    return site.host_planes[place]


@rare_kernel
def _uneven_depth(site: Site, profiles: Floats, place: int, point: Vec) -> tuple[float, Vec]:
    """How deep a point is in a rough road or a host's ground, and the way out. The length of that
    is the depth gained for each metre."""
    if site.hosted:
        plane = _host_plane(site, place, point)
        return dot(get(plane.point) - point, get(plane.normal)), get(plane.normal)
    rise, normal = rise_at(site.roughness, profiles, point.x, point.y), get(site.normal)
    return rise.height - dot(point, normal), normal - Vec(rise.along_x, rise.along_y, 0.0)


@rare_kernel
def _wheel_on_uneven(
    site: Site, profiles: Floats, hub: Vec, axle: Vec, wheel: Wheel, surface: int
) -> GroundContact:
    """On a rough road, the tyre's lowest point follows the profile. The force is along the depth's
    gradient, which conserves energy, and a couple keeps it from turning the wheel."""
    if site.hosted:
        plane = _host_plane(site, wheel.place, hub)
        normal = get(plane.normal)
        distance = dot(hub - get(plane.point), normal)
        return wheel_on_plane(hub, axle, wheel, distance, normal, plane.surface)
    level = wheel_on_plane(hub, axle, wheel, 0.0, get(site.normal), surface)
    lowest = level.point - level.normal * level.depth
    depth, gradient = _uneven_depth(site, profiles, wheel.place, lowest)
    normal = unit(gradient)
    twist = axle * -dot(cross(lowest - hub, normal), axle)
    return GroundContact(depth, normal, lowest + normal * depth, length(gradient), surface, twist)


@kernel
def wheel_contact(ground: Ground, hub: Vec, axle: Vec, wheel: Wheel) -> GroundContact:
    """A round wheel meets the nearest point of the plane and of each bump, so it bridges gaps and
    climbs kerbs early."""
    site, cell = ground.site[0], lane_by_lane(cell_at, (ground, hub.x, hub.y))
    surface, normal = lane_by_lane(plane_surface, (ground, cell, hub.x, hub.y)), get(site.normal)
    contact = in_lanes(wheel_on_plane(hub, axle, wheel, dot(hub, normal), normal, surface), hub.x)
    if _is_uneven(ground):
        contact = lane_by_lane(_wheel_on_uneven, (site, ground.profiles, hub, axle, wheel, surface))
    if site.hosted or not anywhere(hub.z - _reach_of(wheel) <= cell.top):
        return contact
    return lane_by_lane(_with_relief, (contact, relief_in(ground), cell, hub, axle, wheel))


@kernel
def wheel_depth(ground: Ground, hub: Vec, axle: Vec, wheel: Wheel) -> float:
    """Only the depth of `wheel_contact`, which is quicker."""
    low = hub.z - _reach_of(wheel)
    near_relief = anywhere(low <= ground.site[0].top) and anywhere(
        low <= lane_by_lane(cell_at, (ground, hub.x, hub.y)).top
    )
    if near_relief or _is_uneven(ground):
        return wheel_contact(ground, hub, axle, wheel).depth
    normal = get(ground.site[0].normal)
    return wheel_on_plane(hub, axle, wheel, dot(hub, normal), normal, 0).depth


@kernel
def _reach_of(wheel: Wheel) -> float:
    return min(wheel.radius + 0.05, REACH)


@rare_kernel
def _with_relief(
    contact: GroundContact, ground: Relief, cell: Cell, hub: Vec, axle: Vec, wheel: Wheel
) -> GroundContact:
    reach, end = _reach_of(wheel), cell.first
    if hub.z - reach > cell.top:
        return contact
    while end < cell.first_zone:
        first, mesh_end = end, ground.triangles[ground.listings[end]].mesh_end
        if ground.listings[cell.first_zone - 1] < mesh_end:
            end = cell.first_zone
        while end < cell.first_zone and ground.listings[end] < mesh_end:
            end += 1
        buried = 0.0
        if may_be_buried(cell, hub):
            buried = relief_height(ground, first, end, hub.x, hub.y) - hub.z
        distance, normal, found = nearest_relief(ground, cell, first, end, hub, buried, reach)
        if distance == FAR:
            continue
        triangle = ground.triangles[found]
        relief = wheel_on_plane(hub, axle, wheel, distance, normal, triangle.surface)
        if relief.depth > 0.0 and dot(normal, get(triangle.normal)) < 1.0 - 1e-12:
            relief = _on_edge(relief, triangle, hub, distance)
        if min(contact.depth, relief.depth) > 1e-9:
            contact = _blend(contact, relief)
        elif relief.depth >= contact.depth:
            contact = relief
    return contact


@kernel
def point_penetration(ground: Ground, point: Vec) -> tuple[float, Vec]:
    """How deep a point is in the ground (not positive if it is clear), and the normal."""
    cell, normal = cell_at(ground, point.x, point.y), get(ground.site[0].normal)
    depth = -dot(point, normal)
    if _is_uneven(ground):
        depth, normal = _uneven_depth(ground.site[0], ground.profiles, -1, point)
        normal = unit(normal)
    if not may_be_buried(cell, point) or ground.site[0].hosted:
        return depth, normal
    relief, first, end = relief_in(ground), cell.first_close, cell.end_close
    buried = relief_height(relief, first, end, point.x, point.y) - point.z
    if buried > 0.0:
        if buried >= CLOSE:
            first, end = cell.first, cell.first_zone
        distance, outward, _ = nearest_relief(relief, cell, first, end, point, buried, 0.0)
        if -distance > depth:
            return -distance, outward
    return depth, normal


@kernel
def _half_width(half: Axes, direction: Vec) -> float:
    along = to_body(half, direction)
    return abs(along.x) + abs(along.y) + abs(along.z)


@kernel
def relief_top(ground: Ground, x: float, y: float, half_x: float, half_y: float) -> float:
    """A height that no bump in a rectangle exceeds."""
    site, top = ground.site[0], -math.inf
    scale, columns, rows = site.cells_per_metre, site.columns, site.rows
    west, east = (x - half_x - site.west) * scale, (x + half_x - site.west) * scale + 1.0
    south, north = (y - half_y - site.south) * scale, (y + half_y - site.south) * scale + 1.0
    for row in range(int(clamp(south, 0, rows)), int(clamp(north, 0, rows))):
        for column in range(int(clamp(west, 0, columns)), int(clamp(east, 0, columns))):
            top = max(top, ground.cells[row * columns + column].top)
    return top


@kernel
def is_box_clear(ground: Ground, middle: Vec, half: Axes) -> bool:
    """True only if no point of a box is in the ground. `half` runs from `middle` to its faces."""
    site, normal = ground.site[0], get(ground.site[0].normal)
    if site.hosted or not dot(middle, normal) > _half_width(half, normal) + site.roughness.highest:
        return False
    bottom = middle.z - _half_width(half, UP)
    if bottom > ground.site[0].top:
        return True
    half_x, half_y = _half_width(half, Vec(1.0, 0.0, 0.0)), _half_width(half, Vec(0.0, 1.0, 0.0))
    return bottom > relief_top(ground, middle.x, middle.y, half_x, half_y)


@kernel
def _plane_height(ground: Ground, x: float, y: float) -> float:
    site = ground.site[0]
    if site.roughness.kind == SMOOTH:
        return site.gradient * x
    return site.gradient * x + rise_at(site.roughness, ground.profiles, x, y).height / site.normal.z


@entry_point
def measure_heights(ground: Ground, x: Floats, y: Floats, heights: Floats) -> None:
    for i in range(len(heights)):
        cell = cell_at(ground, x[i], y[i])
        relief = relief_height(ground, cell.first, cell.first_zone, x[i], y[i])
        heights[i] = max(relief, _plane_height(ground, x[i], y[i]))


def height_at(ground: Ground, x: float, y: float) -> float:
    relief = -FAR
    if len(ground.triangles):
        cell = cell_at(ground, x, y)
        relief = relief_height(ground, cell.first, cell.first_zone, x, y)
    return float(max(relief, _plane_height(ground, x, y))) if math.isfinite(x + y) else 0.0
