"""What a map file may hold."""

import math
from dataclasses import replace

from sim.core.parameters import (
    Items,
    Number,
    Parameter,
    Points,
    Text,
    choice,
    number,
    switch,
    whole_number,
)
from sim.world.fixtures import MOST_PROPS, MOST_WALLS
from sim.world.surfaces import SURFACE_NAMES

_FAR = 20e3  # m
EAST = number(0, "m", -_FAR, _FAR, "Position east, world x")
NORTH = number(0, "m", -_FAR, _FAR, "Position north, world y")
_HEADING = number(0, "rad", -math.tau, math.tau, "Heading, anticlockwise from east")
SURFACE = choice("asphalt", SURFACE_NAMES, "Type of surface, which sets the grip")
_PAINT = choice("white", ("white", "yellow", "orange"), "Colour of the paint")
_LINE_WIDTH = number(0.15, "m", 0.02, 20, "Width of the painted line")
_DASH = number(0, "m", 0, 100, "Length of a dash and of a gap; 0 is unbroken")
HALF_WIDTH = number(6, "m", 0.5, 50, "")
NO_LIMIT = 150  # m/s
_ROAD_HEIGHT = number(0, "m", -100, 100, "", "mm")
MOST_POINTS, MOST_PROFILE_POINTS = 5000, 20_000


def keyed(declared: dict[str, Parameter]) -> dict[str, Parameter]:
    return {key: replace(parameter, key=key) for key, parameter in declared.items()}


def items(help: str, most: int = 500, **fields: Parameter) -> Items:
    return Items(default=(), help=help, most=most, fields=fields)


def _points(help: str, *columns: Number) -> Points:
    return Points(default=(), help=help, columns=columns, required=2, most=MOST_POINTS)


_DECLARED: dict[str, Parameter] = {
    "slope": number(0, "rad", -1, 1, "Slope of the ground plane, rising along +x"),
    "surface": replace(SURFACE, help="Surface of the ground plane"),
    "roughness.class": choice(
        "smooth", ("smooth", *"abcdefgh"), "Random road of this ISO 8608 class; a is the smoothest"
    ),
    "roughness.seed": whole_number(1, 0, 1_000_000, "Chooses one random road of its class"),
    "roughness.profile": Points(
        default=(),
        help="Measured road along x: distance, the left wheels' height and optionally the right's",
        columns=(EAST, _ROAD_HEIGHT, _ROAD_HEIGHT),
        required=2,
        most=MOST_PROFILE_POINTS,
        repeats_last=True,
    ),
    "spawn.x": replace(EAST, help="World x where a vehicle starts"),
    "spawn.y": replace(NORTH, help="World y where a vehicle starts"),
    "spawn.heading": replace(_HEADING, help="Starting heading, anticlockwise from east"),
    "barriers.length": number(
        0,
        "m",
        0,
        2000,
        "Size along x of the motion lab's barriers, centred on the origin; 0 for none",
    ),
    "barriers.width": number(
        0,
        "m",
        0,
        2000,
        "Size along y of the motion lab's barriers, centred on the origin; 0 for none",
    ),
    "route.points": _points(
        "Autopilot's route: x, y and an optional speed limit up to the next point",
        EAST,
        NORTH,
        number(NO_LIMIT, "m/s", 0.5, NO_LIMIT, "", "km/h"),
    ),
    "track.points": _points(
        "Centre line of a timed track, from its start: x, y and optional widths right and left",
        EAST,
        NORTH,
        HALF_WIDTH,
        HALF_WIDTH,
    ),
    "track.segments": items(
        "The track as straights and arcs, from the origin eastwards, in place of track.points",
        turn=choice("straight", ("straight", "left", "right"), "Which way the segment bends"),
        length=number(
            0, "m", 0, _FAR, "Length of a straight; two may be left out, to close the lap"
        ),
        radius=number(0, "m", 0, 5000, "Radius of an arc's centre line"),
        angle=number(
            0, "rad", 0, math.tau, "Turn of an arc; one may be left out, to close the lap"
        ),
        width=number(0, "m", 0, 100, "Width of the segment; 0 takes track.width"),
    ),
    "track.closed": switch(
        True, "A circuit. Otherwise it is a stage, timed from its first point to its last"
    ),
    "track.width": number(12, "m", 1, 100, "Width of the track's segments"),
    "track.cones": whole_number(
        0, 0, MOST_PROPS, "Number of small cones that line the track, closer together in its bends"
    ),
    "track.surface": replace(SURFACE, help="Surface of the track"),
    "track.kerbs": switch(True, "Raised kerbs along both edges of the track's bends"),
    "walls": items(
        f"Solid walls, of up to {MOST_WALLS} straight lengths in all",
        points=_points("x and y of each corner; repeat the first to close the wall", EAST, NORTH),
        height=number(1.1, "m", 0.8, 10, "Height of the wall above the ground plane"),
        thickness=number(0.6, "m", 0.1, 4, "Thickness of the wall"),
    ),
    "cones": items(
        f"Loose cones; with the crates, up to {MOST_PROPS}",
        most=MOST_PROPS,
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        height=number(0.7, "m", 0.2, 1.5, "Height of the cone"),
        mass=number(4, "kg", 0.2, 100, "Mass of the cone"),
    ),
    "crates": items(
        "Loose cubic crates",
        most=MOST_PROPS,
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        height=number(0.8, "m", 0.2, 1.5, "Length of each side of the crate"),
        mass=number(20, "kg", 0.2, 100, "Mass of the crate"),
    ),
    "roads": items(
        "Painted roads, each a smooth closed loop",
        most=20,
        points=_points("x and y along the road's centre line", EAST, NORTH),
        width=number(12, "m", 1, 50, "Width of the road"),
    ),
    "bumps": items(
        "Humps, ramps and blocks on the ground plane",
        shape=choice("hump", ("hump", "ramp", "block"), "A smooth wave, a wedge, or a flat top"),
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        length=number(1, "m", 0.1, 200, "Length of the bump, along its heading"),
        width=number(8, "m", 0.1, 200, "Width of the bump's top"),
        height=number(0.1, "m", 0.005, 10, "Height of the bump"),
        bank=number(0.5, "m", 0.01, 50, "Width of each sloping side of the bump"),
        surface=SURFACE,
        striped=switch(False, "Paints warning stripes on the bump"),
    ),
    "bowls": items(
        "Round hollows whose banking steepens to a wall",
        most=4,
        x=EAST,
        y=NORTH,
        radius=number(12, "m", 3, 60, "Radius of the bowl's level floor"),
        curve=number(8, "m", 3, 40, "Radius of the arc from the floor to the wall"),
        steepest=number(1.4, "rad", 0.1, 1.5, "Slope of the bowl's wall"),
        height=number(10, "m", 0.1, 40, "Height of the bowl's rim"),
        surface=SURFACE,
    ),
    "zones": items(
        "Rectangles of another surface; later ones lie on top",
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        length=number(10, "m", 0.1, 2000, "Length of the zone, along its heading"),
        width=number(10, "m", 0.1, 2000, "Width of the zone, across its heading"),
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
        radius=number(1, "m", 0.05, 2000, "Radius to the middle of the painted line"),
        width=_LINE_WIDTH,
        dash=_DASH,
        paint=_PAINT,
    ),
    "labels": items(
        "Painted words",
        text=Text(default="", help="Text of the label", longest=80),
        x=EAST,
        y=NORTH,
        heading=_HEADING,
        size=number(1.2, "m", 0.1, 50, "Height of the letters"),
        paint=_PAINT,
    ),
}
MAP_PARAMETERS = keyed(_DECLARED)
