"""A map from above, from its lowest layer to its highest."""

from collections.abc import Iterator

import numpy as np

from presets.maps.map import Map
from sim.core.parameters import Values
from sim.world.bowls import bowl_section
from sim.world.layout import bump_grid, footprint, placed
from sim.world.splines import smooth_line
from sim.world.tracks.track import KERB_WIDTH, Track, kerbs_of
from workbench.exporting.web.shapes import (
    PAINTS,
    PIECE,
    Shape,
    circle,
    gradient,
    line,
    polygon,
    words,
)

SURFACES = {"asphalt": "#30363f", "wet": "#27415a", "gravel": "#6a6250", "dirt": "#654a33"}
SURFACES |= {"snow": "#a5b0bc", "ice": "#5d8ba2"}
_ROAD, _RED, _BLACK, _SHADOW = "#424955", "#d2453e", "#1b1d21", "#00000045"
_WHITE = PAINTS["white"]
_SUN = np.array([-0.7, 0.7])  # towards it, along the ground
_SHADOW_LENGTH = 0.7  # m for each metre of height
_CONTOUR = 0.25  # m


def _track(map: Map, track: Track) -> Iterator[Shape]:
    road, surface = track.paved(), map["track.surface"]
    stations = np.arange(len(road.middle))
    if track.closed:
        stations = np.append(stations, 1)
    right, left = road.edge(-1)[stations], road.edge(1)[stations]
    for start in range(0, len(stations) - 1, PIECE):
        piece = slice(start, start + PIECE + 2)
        outline = np.concatenate([right[piece], left[piece][::-1]])
        yield polygon(outline, _ROAD if surface == "asphalt" else SURFACES[surface])
    for side in (-1, 1):
        yield from line(road.edge(side, -0.15)[stations], 0.15, _WHITE)
    for side, kerbed in kerbs_of(track) if map["track.kerbs"] else []:
        kerb = track.edge(side, KERB_WIDTH / 2)[kerbed]
        yield from line(kerb, KERB_WIDTH, _WHITE)
        yield from line(kerb, KERB_WIDTH, _RED, (2, 2))
    for station in (0,) if track.closed else (0, -1):
        ends = np.array([track.edge(-1)[station], track.edge(1)[station]])
        onward = -0.25j * track.leftward[station]
        yield from line(ends, 1.0, _WHITE)
        yield from line(ends + onward, 0.5, _BLACK, (0.5, 0.5))
        yield from line(ends - onward, 0.5, _BLACK, (0, 0.5, 0.5, 0))


def _road(road: Values) -> Iterator[Shape]:
    loop = smooth_line(np.array(road["points"]))[0] @ (1, 1j)
    middle = np.concatenate([loop, loop[:3]])
    inset = 1j * np.exp(1j * np.angle(np.gradient(middle))) * (road["width"] / 2 - 0.3)
    yield from line(middle, road["width"], _ROAD)
    yield from line(middle + inset, 0.15, _WHITE)
    yield from line(middle - inset, 0.15, _WHITE)


def _bowl(bowl: Values) -> Iterator[Shape]:
    """Lighter with height, darker where it is steep, and with a ring for each metre up."""
    (radii, heights), x, y = bowl_section(bowl).T, bowl["x"], bowl["y"]
    lights = 0.3 * heights / heights.max() - 0.22 * np.tanh(np.abs(np.gradient(heights, radii)))
    outline, rising = circle(x, y, radii[-1]), slice(heights.argmax() + 1)
    yield polygon(outline, SURFACES[bowl["surface"]])
    yield polygon(outline, gradient([(x, y)], radii / radii[-1], lights, radii[-1]))
    for radius in np.interp(np.arange(heights.max()), heights[rising], radii[rising]):
        yield from line(circle(x, y, radius), 0.06, "#ffffff30")


def _bump(bump: Values) -> Iterator[Shape]:
    """Its top and its two banks are each lit by a gradient along it."""
    from scipy.spatial import ConvexHull

    grid, length, half = bump_grid(bump), bump["length"], bump["width"] / 2
    cast = (grid[..., :2] - _SHADOW_LENGTH * grid[..., 2:] * _SUN).reshape(-1, 2)
    yield polygon(cast[ConvexHull(cast).vertices], _SHADOW)
    colour = _ROAD if bump["surface"] == "asphalt" else SURFACES[bump["surface"]]
    yield polygon(footprint(bump), _BLACK if bump["striped"] else colour)
    if bump["striped"]:
        foot = half + bump["bank"]
        stripe = 2 * foot / (2 * round(foot / 1.2) + 1)
        across = placed(bump, np.array([(0, -foot), (0, foot)]))
        yield from line(across, length, PAINTS["yellow"], (stripe, stripe))
    shares = np.hypot(*(grid[:, 0] - grid[0, 0]).T[:2]) / length
    stops = np.column_stack([shares[:-1], shares[1:]]) @ [[0.9, 0.1], [0.1, 0.9]]
    for strip in range(3):
        one, other = grid[:, strip], grid[:, strip + 1]
        normals = np.cross(other[1:] - one[:-1], other[:-1] - one[1:])
        slopes = np.tanh(3 * normals[:, :2] @ _SUN / normals[:, 2]).repeat(2)
        heights = np.interp(stops.ravel(), shares, (one + other)[:, 2] / 2)
        lights = np.where(slopes > 0, 0.2, 0.4) * slopes + 0.2 * np.tanh(heights)
        corners = [one[0], one[-1], other[-1], other[0]]
        yield polygon(corners, gradient([one[0], one[-1]], stops, lights))
    rising = slice(grid[:, 1, 2].argmax() + 1)
    for level in np.arange(_CONTOUR, bump["height"], _CONTOUR):
        at = length * (np.interp(level, grid[rising, 1, 2], shares[rising]) - 0.5)
        yield from line(placed(bump, np.array([(at, -half), (at, half)])), 0.05, "#00000038")


def _walls(map: Map) -> Iterator[Shape]:
    for wall in map["walls"]:
        reach = _SHADOW_LENGTH * wall["height"] / 2
        yield from line(np.array(wall["points"]) - reach * _SUN, wall["thickness"] + reach, _SHADOW)
    for wall in map["walls"]:
        yield from line(wall["points"], wall["thickness"], _WHITE)
        yield from line(wall["points"], wall["thickness"], "#5f8fd0", (5, 5))


def barriers(map: Map) -> list[Shape]:
    """The motion lab's, which no other kind meets."""
    site = map.ground.site[0]
    x, y = (min(float(side), 1e4) + 0.2 for side in (site.barrier_x, site.barrier_y))
    corners = [(x, y), (-x, y), (-x, -y), (x, -y), (x, y), (0, y)]
    return list(line(corners, 0.4, PAINTS["yellow"]))


def top_view(map: Map) -> Iterator[Shape]:
    if map.track:
        yield from _track(map, map.track)
    for bowl in map["bowls"]:
        yield from _bowl(bowl)
    for road in map["roads"]:
        yield from _road(road)
    for zone in map["zones"]:
        yield polygon(footprint(zone), SURFACES[zone["surface"]])
    for bump in map["bumps"]:
        yield from _bump(bump)
    rings = [(circle(ring["x"], ring["y"], ring["radius"]), ring) for ring in map["rings"]]
    for points, marking in [(each["points"], each) for each in map["lines"]] + rings:
        dashes = (marking["dash"],) if marking["dash"] else ()
        yield from line(points, marking["width"], PAINTS[marking["paint"]], dashes)
    for label in map["labels"]:
        colour = PAINTS[label["paint"]] + "b0"
        yield words(label["text"], label["x"], label["y"], label["heading"], label["size"], colour)
    yield from _walls(map)
