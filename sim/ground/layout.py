"""What a map file may hold, and the ground that it describes."""

import math
from dataclasses import replace

import numpy as np

from sim.errors import InputError
from sim.ground.bowls import bowl_grid
from sim.ground.contact import height_at
from sim.ground.fixtures import MOST_PROPS, MOST_WALLS, Prop, index_walls, stand_prop, walls_of
from sim.ground.route import build_route, smooth_loop
from sim.ground.surfaces import SURFACE_NAMES
from sim.ground.terrain import Ground, Patch, build_ground
from sim.ground.track import kerb_grid, kerbs_of, surface_grid, track_of
from sim.parameters import Items, Number, Parameter, Points, Text, Values, choice, number, switch
from sim.records import Floats, Records, allocate
from sim.vectors import Vec, unit

_FAR = 20e3  # m
EAST, NORTH = number(0, "m", -_FAR, _FAR, "East"), number(0, "m", -_FAR, _FAR, "North")
_HEADING = number(0, "rad", -math.tau, math.tau, "Anticlockwise from east")
SURFACE = choice("asphalt", SURFACE_NAMES, "What it is made of")
_PAINT = choice("white", ("white", "yellow", "orange"), "Colour")
_LINE_WIDTH = number(0.15, "m", 0.02, 20, "Of the paint")
_DASH = number(0, "m", 0, 100, "Length of a dash and of a gap; 0 is unbroken")
_HUMP_STEPS = 32
_SMALLEST_PEN = 15  # m
_HALF_WIDTH = number(6, "m", 0.5, 50, "")
_NO_LIMIT = 150  # m/s


def keyed(declared: dict[str, Parameter]) -> dict[str, Parameter]:
    return {key: replace(parameter, key=key) for key, parameter in declared.items()}


def items(help: str, most: int = 500, **fields: Parameter) -> Items:
    return Items(default=(), help=help, most=most, fields=fields)


def _points(help: str, *columns: Number) -> Points:
    return Points(default=(), help=help, columns=columns, required=2, most=5000)


_DECLARED: dict[str, Parameter] = {
    "slope": number(0, "rad", -1, 1, "Of the whole plane, rising along +x"),
    "surface": replace(SURFACE, help="What the plane is made of"),
    "spawn.x": replace(EAST, help="Where a vehicle starts, east"),
    "spawn.y": replace(NORTH, help="Where a vehicle starts, north"),
    "spawn.heading": _HEADING,
    "barriers.length": number(0, "m", 0, 2000, "Of the motion lab's pen, along x; 0 for none"),
    "barriers.width": number(0, "m", 0, 2000, "Of that pen, along y. It is centred on the origin"),
    "route.points": _points(
        "A closed loop for the autopilot: x, y and, if wanted, a speed limit up to the next point",
        EAST,
        NORTH,
        number(_NO_LIMIT, "m/s", 0.5, _NO_LIMIT, "", "km/h"),
    ),
    "track.points": _points(
        "A timed lap, from its line: x, y and, if wanted, the widths to the right and the left",
        EAST,
        NORTH,
        _HALF_WIDTH,
        _HALF_WIDTH,
    ),
    "track.surface": replace(SURFACE, help="What the track is made of"),
    "track.kerbs": switch(True, "Raised kerbs along both edges of its bends"),
    "walls": items(
        f"Solid walls, of up to {MOST_WALLS} straight lengths in all",
        points=_points("x and y of each corner; repeat the first to close it", EAST, NORTH),
        height=number(1.1, "m", 0.8, 10, "Above the plane"),
        thickness=number(0.6, "m", 0.1, 4, "From face to face"),
    ),
    "cones": items(
        f"Loose cones; with the crates, up to {MOST_PROPS}",
        most=MOST_PROPS,
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        height=number(0.7, "m", 0.2, 1.5, "From base to tip"),
        mass=number(4, "kg", 0.2, 100, "Of one cone"),
    ),
    "crates": items(
        "Loose cubes",
        most=MOST_PROPS,
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        height=number(0.8, "m", 0.2, 1.5, "Of each side"),
        mass=number(20, "kg", 0.2, 100, "Of one crate"),
    ),
    "roads": items(
        "Painted roads, each a smooth closed loop",
        most=20,
        points=_points("x and y along its middle", EAST, NORTH),
        width=number(12, "m", 1, 50, "From edge to edge"),
    ),
    "bumps": items(
        "Relief on the plane",
        shape=choice("hump", ("hump", "ramp", "block"), "A smooth wave, a wedge, or a flat top"),
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        length=number(1, "m", 0.1, 200, "Along its heading"),
        width=number(8, "m", 0.1, 200, "Of its top"),
        height=number(0.1, "m", 0.005, 10, "At its highest"),
        bank=number(0.5, "m", 0.01, 50, "Width of each sloping side"),
        surface=SURFACE,
        striped=switch(False, "Painted with warning stripes"),
    ),
    "bowls": items(
        "Round hollows whose banking steepens to a wall",
        most=4,
        x=EAST,
        y=NORTH,
        radius=number(12, "m", 3, 60, "Of the level floor"),
        curve=number(8, "m", 3, 40, "Radius of the arc from the floor to the wall"),
        steepest=number(1.4, "rad", 0.1, 1.5, "Slope of the wall"),
        height=number(10, "m", 0.1, 40, "Of the rim"),
        surface=SURFACE,
    ),
    "zones": items(
        "Rectangles of another surface; later ones lie on top",
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        length=number(10, "m", 0.1, 2000, "Along its heading"),
        width=number(10, "m", 0.1, 2000, "Across its heading"),
        surface=SURFACE,
    ),
    "lines": items(
        "Painted lines",
        points=_points("x and y of each corner", EAST, NORTH),
        width=_LINE_WIDTH,
        dash=_DASH,
        paint=_PAINT,
    ),
    "rings": items(
        "Painted circles",
        x=EAST,
        y=NORTH,
        radius=number(1, "m", 0.05, 2000, "To the middle of the paint"),
        width=_LINE_WIDTH,
        dash=_DASH,
        paint=_PAINT,
    ),
    "labels": items(
        "Painted words",
        text=Text(default="", help="The words", longest=80),
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        size=number(1.2, "m", 0.1, 50, "Height of the letters"),
        paint=_PAINT,
    ),
}
MAP_PARAMETERS = keyed(_DECLARED)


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
    return np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(
        -1, 3, 3
    )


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


def _bump(item: Values) -> Patch:
    return Patch(_triangles(bump_grid(item)), SURFACE_NAMES.index(item["surface"]), solid=True)


def _bowl(item: Values) -> Patch:
    return Patch(_triangles(bowl_grid(item)), SURFACE_NAMES.index(item["surface"]), solid=True)


def _zone(item: Values) -> Patch:
    corners = np.column_stack([footprint(item), np.zeros(4)])[[(0, 1, 2), (0, 2, 3)], :]
    return Patch(corners, SURFACE_NAMES.index(item["surface"]), solid=False)


def _track(values: Values) -> list[Patch]:
    if not values["track.points"]:
        return []
    try:
        track = track_of(np.array(values["track.points"]))
    except InputError as error:
        raise InputError(f"track.points: {error}") from None
    surface = SURFACE_NAMES.index(values["track.surface"])
    kerbs = kerbs_of(track) if values["track.kerbs"] else []
    return [
        Patch(_triangles(surface_grid(track)), surface, solid=False),
        *(Patch(_triangles(kerb_grid(track, *kerb)), surface, solid=True) for kerb in kerbs),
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
    return ground._replace(walls=walls, wall_cells=cells, props=_props(values, ground))


def ground_of(values: Values) -> Ground:
    track = _track(values)
    waypoints = values["route.points"] or [(x, y, _NO_LIMIT) for x, y, *_ in values["track.points"]]
    try:
        route = build_route(np.array(waypoints, float).reshape(-1, 3))
    except InputError as error:
        raise InputError(f"route.points: {error}") from None
    for count, road in enumerate(values["roads"], 1):
        try:
            smooth_loop(np.reshape(road["points"], (-1, 2)))
        except InputError as error:
            raise InputError(f"roads: item {count}: {error}") from None
    ground = build_ground(
        values["slope"],
        SURFACE_NAMES.index(values["surface"]),
        Vec(values["spawn.x"], values["spawn.y"], values["spawn.heading"]),
        [
            *track,
            *map(_bump, values["bumps"]),
            *map(_bowl, values["bowls"]),
            *map(_zone, values["zones"]),
        ],
        route,
    )
    for axis, key in (("x", "barriers.length"), ("y", "barriers.width")):
        if 0 < values[key] < _SMALLEST_PEN:
            raise InputError(f"{key}: too small for a vehicle; allowed: 0, or {_SMALLEST_PEN} m up")
        ground.site[f"barrier_{axis}"] = values[key] / 2 or math.inf
    return _with_fixtures(values, ground)
