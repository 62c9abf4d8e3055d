"""A track, its kerbs, and walls with their shadows, as they look from above."""

import functools
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from presets.maps.map import Map
from sim.core.parameters import Values
from sim.core.records import Floats
from sim.world.layout import bump_grid, footprint
from sim.world.tracks.track import KERB_WIDTH, Track, kerbs_of, track_of
from ui.viewport.render.vector_shapes import (
    BoundsIndex,
    Shape,
    filled,
    path_through,
    stroked,
    visible_area,
)
from ui.viewport.world.map_shapes import map_shapes
from ui.widgets.theme import Theme, faded

SHADOW_OFFSET = 0.8  # m east, and as many south, for each metre of height
WALL_COLOURS = ("#d5d9df", "#5f8fd0")
_SHADOW = faded("#000000", 0.34)
_RED, _WHITE, _BLACK = "#c8403a", "#e4e6ea", "#1b1d21"
_PIECE = 20  # stations
_PANEL, _MOST_PANELS = 5.0, 4000  # m of wall in one colour


class Panels(NamedTuple):
    starts: Floats  # at the foot
    ends: Floats
    sizes: Floats  # half the thickness, and the height
    colours: NDArray[np.int64]


def wall_panels(map: Map) -> Panels:
    lines = [np.array(wall["points"]) @ (1, 1j) for wall in map["walls"]]
    panel = max(_PANEL, sum(np.abs(np.diff(line)).sum() for line in lines) / _MOST_PANELS)
    rows = []
    for wall, line in zip(map["walls"], lines, strict=True):
        radius = wall["thickness"] / 2
        for start, span in zip(line, np.diff(line), strict=False):
            cap = radius * span / abs(span)
            cuts = np.linspace(start - cap, start + span + cap, math.ceil(abs(span) / panel) + 1)
            rows += [(a, b, radius, wall["height"]) for a, b in pairwise(cuts)]
    table, gradient = np.array(rows, complex).reshape(-1, 4), map.ground.site[0].gradient
    starts, ends = (np.column_stack([z.real, z.imag, gradient * z.real]) for z in table.T[:2])
    return Panels(starts, ends, table[:, 2:].real, np.arange(len(table)) % 2)


def _xy(points: Any) -> Floats:
    return np.column_stack([np.real(points), np.imag(points)])


def _convex_hull(points: Floats) -> QPainterPath:
    """The convex hull, by Andrew's monotone chain."""
    ordered, hull = [complex(*point) for point in sorted(points.tolist())], list[complex]()
    for run in (ordered, ordered[::-1]):
        half: list[complex] = []
        for point in run:
            while (
                len(half) > 1 and ((half[-1] - half[-2]).conjugate() * (point - half[-1])).imag <= 0
            ):
                half.pop()
            half.append(point)
        hull += half[:-1]
    return path_through(_xy(hull))


def _shadow_points(points: Floats) -> Floats:
    """Where points [..., xyz] above the plane throw their shadows on it."""
    points = points.reshape(-1, 3)
    return points[:, :2] + SHADOW_OFFSET * points[:, 2:] * (1, -1)


def _bump_shadow(bump: Values) -> Shape:
    return filled(
        _convex_hull(_shadow_points(bump_grid(bump))) - path_through(footprint(bump)), _SHADOW
    )


def _united(paths: list[QPainterPath], colour: QColor) -> Shape:
    """Filled as one, so that overlaps are no darker. A tile fills only those that reach it."""
    bounds = [path.boundingRect() for path in paths]
    index = BoundsIndex(bounds)

    def paint(painter: QPainter) -> None:
        whole = QPainterPath()
        whole.setFillRule(Qt.FillRule.WindingFill)
        for near in index.within(visible_area(painter)):
            whole.addPath(paths[near])
        painter.fillPath(whole, colour)

    return Shape(functools.reduce(QRectF.united, bounds), paint)


def _walls(map: Map) -> Iterator[Shape]:
    tops, shadows = [], []
    for start, end, (radius, height), colour in zip(*wall_panels(map), strict=True):
        along = (end - start)[:2]
        left = radius * np.array([-along[1], along[0]]) / np.hypot(*along)
        top = np.array([start[:2] - left, end[:2] - left, end[:2] + left, start[:2] + left])
        tops.append(filled(path_through(top), WALL_COLOURS[colour]))
        shadows.append(
            _convex_hull(np.vstack([top, top + SHADOW_OFFSET * height * np.array([1, -1])]))
        )
    if tops:
        yield _united(shadows, _SHADOW)
    yield from tops


def _band(one: Any, other: Any, colour: QColor | str) -> Shape:
    path = path_through(_xy(np.concatenate([one, other[::-1]])))
    path.setFillRule(Qt.FillRule.WindingFill)
    return filled(path, colour)


def _track(map: Map, track: Track, theme: Theme) -> Iterator[Shape]:
    points, surface = np.array(map.in_effect["track.points"]), map["track.surface"]
    stride = 1 if map["track.segments"] else 2  # for rounder arcs
    road = track_of(points, track.closed, stride).paved()
    count = len(road.middle) + track.closed  # a circuit overlaps itself, to hide the seam
    order = np.arange(count) % (len(road.middle) - track.closed)
    right, left = (road.edge(side)[order] for side in (-1, 1))
    colour = theme.road if surface == "asphalt" else theme.surfaces[surface]
    for start in range(0, len(road.middle) - 1, _PIECE):
        piece = slice(start, start + _PIECE + 2)
        yield _band(right[piece], left[piece], colour)
    for side in (-1, 1):
        yield from stroked(_xy(road.edge(side, -0.15)[order]), 0.14, 0.0, theme.paints["white"])
    for side, stations in kerbs_of(track) if map["track.kerbs"] else []:
        inner, ridge, outer = (track.edge(side, at * KERB_WIDTH)[stations] for at in (0, 0.7, 1))
        yield _band(inner, outer, _WHITE)
        for start in range(0, len(stations) - 1, 2):
            yield _band(inner[start : start + 2], outer[start : start + 2], _RED)
        yield _band(ridge, outer, faded("#000000", 0.25))
    for station in (0,) if track.closed else (0, -1):
        yield from _chequered_line(track.edge(-1)[station], track.edge(1)[station])


def _chequered_line(right: complex, left: complex) -> Iterator[Shape]:
    count = max(round(abs(left - right) / 0.5), 2)
    across = (left - right) / count
    for row, column in np.ndindex(2, count):
        near = right + across * (np.array([column, column + 1]) + 1j * row)
        yield _band(near, near - 1j * across, _WHITE if (row + column) % 2 else _BLACK)


def _cone_mark(cone: Values, theme: Theme) -> Shape:
    """Shows where a cone belongs, and makes a small one easier to see."""
    path, radius = QPainterPath(), 0.65 * cone["height"]
    path.addEllipse(QPointF(cone["x"], cone["y"]), radius, radius)
    return filled(path, faded(theme.paints["orange"], 0.3))


def top_view_shapes(map: Map, theme: Theme) -> list[Shape]:
    track = list(_track(map, map.track, theme)) if map.track else []
    marks = [_cone_mark(cone, theme) for cone in map.in_effect["cones"]]
    return [*track, *map_shapes(map, theme), *marks, *_bump_shadows(map), *_walls(map)]


def _bump_shadows(map: Map) -> list[Shape]:
    shadows = [_bump_shadow(bump) for bump in map["bumps"]]
    return [shadow for shadow in shadows if not shadow.bounds.isEmpty()]
