"""The ground that a map's values describe."""

import math

import numpy as np

from sim.core.errors import InputError, about
from sim.core.parameters import Items, Values
from sim.core.records import Floats, Records, allocate
from sim.core.vectors import Vec, unit
from sim.world.bowls import bowl_grid
from sim.world.contact import height_at
from sim.world.fixtures import MOST_PROPS, Prop, index_walls, stand_prop, walls_of
from sim.world.map_parameters import MAP_PARAMETERS, NO_LIMIT
from sim.world.road_profiles import ROAD_CLASSES, with_roughness
from sim.world.route_building import build_route, timing_lines
from sim.world.splines import smooth_line
from sim.world.surfaces import SURFACE_NAMES
from sim.world.terrain import Ground, SurfaceMesh, build_ground
from sim.world.tracks.segments import centre_line
from sim.world.tracks.track import (
    Track,
    cone_places,
    grid_slot,
    kerb_grid,
    kerbs_of,
    surface_grid,
    track_of,
)

_HUMP_STEPS = 32
SMALL_CONE = {"height": 0.33, "mass": 0.5}  # m and kg, as in Formula Student
_CONE_ROOM = 2.0  # m round a listed cone, which takes the place of one that would line the track
_SMALLEST_ARENA = 15  # m
_ON_THE_PLANE = (
    "track.points",
    "track.segments",
    "roughness.profile",
    "bumps",
    "bowls",
    "zones",
    "walls",
    "cones",
    "crates",
)


def placed(item: Values, local: Floats) -> Floats:
    """Points given along and across an item, in the world. A third column passes through."""
    cos, sin = math.cos(item["heading"]), math.sin(item["heading"])
    world = np.array(local, float)
    world[..., 0] = item["x"] + cos * local[..., 0] - sin * local[..., 1]
    world[..., 1] = item["y"] + sin * local[..., 0] + cos * local[..., 1]
    return world


def footprint(item: Values, margin: float = 0.0) -> Floats:
    """The four corners of a zone, or of a bump with its banks."""
    half = np.array([item["length"] / 2, item["width"] / 2 + item.get("bank", 0.0)]) + margin
    return placed(item, half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))


def _triangles(grid: Floats) -> Floats:
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    halves = [np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]
    return np.concatenate(halves).reshape(-1, 3, 3)


def bump_grid(item: Values) -> Floats:
    """Points [along, across, xyz] on a bump, with heights above the plane."""
    edge = min(0.25 * item["height"] / item["length"], 0.3)  # a steep face, but never vertical
    if item["shape"] == "hump":
        along = np.linspace(0.0, 1.0, _HUMP_STEPS + 1)
        rise = np.sin(np.pi * along) ** 2
    elif item["shape"] == "ramp":
        along, rise = np.array([0.0, 1.0 - edge, 1.0]), np.array([0.0, 1.0, 0.0])
    else:
        along, rise = np.array([0.0, edge, 1.0 - edge, 1.0]), np.array([0.0, 1.0, 1.0, 0.0])
    top, foot = item["width"] / 2, item["width"] / 2 + item["bank"]
    grid = np.broadcast_arrays(
        (along[:, None] - 0.5) * item["length"],
        np.array([-foot, -top, top, foot]),
        rise[:, None] * item["height"] * np.array([0, 1, 1, 0]),
    )
    return placed(item, np.stack(grid, axis=-1))


def _bump(item: Values) -> SurfaceMesh:
    surface = SURFACE_NAMES.index(item["surface"])
    return SurfaceMesh(_triangles(bump_grid(item)), surface, solid=True)


def _bowl(item: Values) -> SurfaceMesh:
    surface = SURFACE_NAMES.index(item["surface"])
    return SurfaceMesh(_triangles(bowl_grid(item)), surface, solid=True)


def _zone(item: Values) -> SurfaceMesh:
    corners = np.column_stack([footprint(item), np.zeros(4)])[[(0, 1, 2), (0, 2, 3)], :]
    return SurfaceMesh(corners, SURFACE_NAMES.index(item["surface"]), solid=False)


def track_in(values: Values) -> Track | None:
    """The values are those of `with_track_laid_out`."""
    with about("track.points"):
        points = values["track.points"]
        return track_of(np.array(points), values["track.closed"]) if points else None


def _track(values: Values, track: Track) -> list[SurfaceMesh]:
    surface = SURFACE_NAMES.index(values["track.surface"])
    kerbs = kerbs_of(track) if values["track.kerbs"] else []
    return [
        SurfaceMesh(_triangles(surface_grid(track)), surface, solid=False),
        *(SurfaceMesh(_triangles(kerb_grid(track, *kerb)), surface, solid=True) for kerb in kerbs),
    ]


def _props(values: Values, ground: Ground) -> Records:
    listed = [(item, key == "cones") for key in ("cones", "crates") for item in values[key]]
    if len(listed) > MOST_PROPS:
        raise InputError(f"cones and crates: {len(listed)} in all; allowed: up to {MOST_PROPS}")
    props = allocate(Prop, len(listed))
    for prop, (item, cone) in zip(props, listed, strict=True):
        here, east, north = (
            height_at(ground, item["x"] + x, item["y"] + y)
            for x, y in ((0, 0), (0.01, 0), (0, 0.01))
        )
        stand_prop(prop, item, cone, here, unit(Vec(here - east, here - north, 0.01)))
    return props


def _with_fixtures(values: Values, ground: Ground) -> Ground:
    site = ground.site[0]
    try:
        walls, cells = index_walls(site.wall_grid, walls_of(values["walls"], site.gradient))
    except InputError as error:
        raise InputError(f"walls: {error}") from None
    site.timed = bool(values["track.points"])
    if site.timed:
        ground.site["start"], ground.site["finish"] = timing_lines(ground.route)
    return ground._replace(walls=walls, wall_cells=cells, props=_props(values, ground))


def is_bare(values: Values) -> bool:
    """Whether a wheel would meet nothing but the plane."""
    is_rough = values["roughness.class"] in ROAD_CLASSES
    return not (is_rough or any(values[key] for key in _ON_THE_PLANE))


def with_track_laid_out(values: Values) -> Values:
    """Its segments as `track.points`, and the cones that line it among `cones`. A stage whose
    spawn is left at the origin starts from just before its line."""
    points, cones, closed = values["track.points"], values["cones"], values["track.closed"]
    if segments := values["track.segments"]:
        with about("track.segments"):
            if points:
                raise InputError("give these or track.points, and set the other to []")
            sized = [{**s, "width": s["width"] or values["track.width"]} for s in segments]
            points = tuple(map(tuple, centre_line(sized, closed).tolist()))
    if points and (count := values["track.cones"]):
        with about("track.points"):
            places = cone_places(track_of(np.array(points), closed), count).tolist()
        declared = MAP_PARAMETERS["cones"]
        assert isinstance(declared, Items)
        cone = {key: each.default for key, each in declared.fields.items()} | SMALL_CONE
        listed = [complex(each["x"], each["y"]) for each in cones]
        free = (at for at in places if all(abs(at - each) > _CONE_ROOM for each in listed))
        cones += tuple(cone | {"x": at.real, "y": at.imag} for at in free)
    if points and not closed and not any(values[f"spawn.{each}"] for each in ("x", "y", "heading")):
        with about("track.points"):
            values = {**values, **grid_slot(np.array(points), closed)}
    return {**values, "track.points": points, "cones": cones}


def ground_of(values: Values, track: Track | None) -> Ground:
    """The values are those of `with_track_laid_out`, and the track is that of `track_in`."""
    waypoints = values["route.points"] or [(x, y, NO_LIMIT) for x, y, *_ in values["track.points"]]
    try:
        route = build_route(np.array(waypoints, float).reshape(-1, 3), values["track.closed"])
    except InputError as error:
        raise InputError(f"route.points: {error}") from None
    for count, road in enumerate(values["roads"], 1):
        try:
            smooth_line(np.reshape(road["points"], (-1, 2)))
        except InputError as error:
            raise InputError(f"roads: item {count}: {error}") from None
    ground = build_ground(
        values["slope"],
        SURFACE_NAMES.index(values["surface"]),
        Vec(values["spawn.x"], values["spawn.y"], values["spawn.heading"]),
        [
            *(_track(values, track) if track else []),
            *map(_bump, values["bumps"]),
            *map(_bowl, values["bowls"]),
            *map(_zone, values["zones"]),
        ],
        route,
    )
    for axis, key in (("x", "barriers.length"), ("y", "barriers.width")):
        if 0 < values[key] < _SMALLEST_ARENA:
            raise InputError(
                f"{key}: too small for a vehicle; allowed: 0, or {_SMALLEST_ARENA} m up"
            )
        ground.site[f"barrier_{axis}"] = values[key] / 2 or math.inf
    return _with_fixtures(values, with_roughness(values, ground))
