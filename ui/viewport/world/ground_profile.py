"""The ground in section, for the level views."""

import math
from bisect import bisect_left

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from presets.maps.map import Map
from sim.core.records import Floats
from sim.world.relief import cell_at, plane_surface
from sim.world.surfaces import SURFACE_NAMES
from ui.live.drive import Frame
from ui.viewport.cameras.camera import Camera
from ui.viewport.terrain import heights_at
from ui.widgets.painting.shapes import polygon_of
from ui.widgets.theme import SECTION_COLOURS, Theme, faded

_STEP = 5  # pixels between samples
_HATCH = 0.5  # m
_COVERS, _DEPTHS = {"wet": "#3d86d6"}, {"wet": 5, "snow": 9}  # colours, and pixels


class GroundProfile:
    def __init__(self) -> None:
        self._travelled = 0.0  # m across the view; moves the hatching
        self._last_centre = np.zeros(3)

    def paint(
        self, painter: QPainter, camera: Camera, map: Map, frame: Frame, theme: Theme
    ) -> None:
        right, _, towards = camera.axes
        self._travelled += (frame.centre - self._last_centre) @ right
        self._last_centre, rect = frame.centre, camera.rect
        painter.fillRect(rect, QColor(theme.field))
        middle = camera.point(frame.centre)
        xs = np.arange(rect.left() - _STEP, rect.right() + 2 * _STEP, _STEP, dtype=float)
        depths = (frame.ledger[:, 0] @ towards).tolist()

        # One section under the far wheels and one under the near ones.
        ends = frame.centre + np.multiply.outer([[min(depths)], [max(depths)]], towards)
        sections = ends + np.multiply.outer((xs - middle.x()) / camera.scale, right)
        far, ys = middle.y() + (frame.row["z"] - heights_at(map.ground, sections)) * camera.scale
        if np.abs(far - ys).max() > 1e-3 * camera.scale:
            _fill_below(painter, rect, xs, far, theme.line)
        top = _fill_below(painter, rect, xs, ys, theme.road)
        painter.setPen(QPen(QColor(theme.dim), 1))
        painter.drawPolyline(top)

        spacing = _HATCH * camera.scale
        spacing *= 2 ** max(round(math.log2(20 / spacing)), 0)
        first = xs[0] - (xs[0] - middle.x() + self._travelled * camera.scale) % spacing
        across = np.arange(first, xs[-1], spacing)
        marks = list(zip(across.tolist(), np.interp(across, xs, ys).tolist(), strict=True))
        painter.setPen(QPen(faded(theme.dim, 0.6), 0))
        painter.drawLines([QLineF(x, y + 1, x - 5, y + 7) for x, y in marks])
        for surface, part in _stretches(map, sections[1]):
            if surface != "asphalt":
                _paint_cover(painter, np.column_stack([xs[part], ys[part]]), marks, surface)


def _surface_at(map: Map, point: Floats) -> str:
    x, y = point[:2].tolist()
    return SURFACE_NAMES[plane_surface(map.ground, cell_at(map.ground, x, y), x, y)]


def _stretches(map: Map, line: Floats) -> list[tuple[str, slice]]:
    """The surface at each end of a section, and the points that have it."""
    if map.is_course or not (map["zones"] or map.track):
        return [(map["surface"], slice(None))]
    first, last = _surface_at(map, line[0]), _surface_at(map, line[-1])
    if first == last:
        return [(first, slice(None))]
    border = bisect_left(range(len(line)), True, key=lambda i: _surface_at(map, line[i]) != first)
    return [(first, slice(border + 1)), (last, slice(border, None))]


def _paint_cover(
    painter: QPainter, top: Floats, marks: list[tuple[float, float]], surface: str
) -> None:
    """Water, ice or loose ground, as a layer. Water and ice glint at the `marks`, which move."""
    depth = _DEPTHS.get(surface, 7)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_COVERS.get(surface, SECTION_COLOURS[surface])))
    painter.drawPolygon(polygon_of(np.concatenate([top, top[::-1] + np.array([0, depth])])))
    inside = [(x, y) for x, y in marks if top[0, 0] < x < top[-1, 0] - 12]
    if surface == "ice":
        painter.setPen(QPen(QColor("white"), 1.2))
        painter.drawLines([QLineF(x, y + depth - 1.5, x + 6, y + 1.5) for x, y in inside])
    elif surface == "wet":
        painter.setPen(QPen(QColor("#d6ecff"), 1.2))
        painter.drawLines([QLineF(x, y + 2, x + 9, y + 2) for x, y in inside])
        painter.setPen(QPen(faded(_COVERS["wet"], 0.75), 1))
        painter.drawLines([QLineF(x + 9, y - 19, x + 6, y - 9) for x, y in inside])


def _fill_below(painter: QPainter, rect: QRect, xs: Floats, ys: Floats, colour: str) -> QPolygonF:
    """Returns the line as drawn."""
    rises = ys[1:] - ys[:-1]
    corners = [0, *(np.flatnonzero(np.abs(rises[1:] - rises[:-1]) > 1e-4) + 1).tolist(), -1]
    top = list(map(QPointF, xs[corners].tolist(), ys[corners].tolist()))
    feet = [QPointF(end.x(), rect.bottom() + 2) for end in (top[-1], top[0])]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the line over it is smooth
    painter.drawPolygon(QPolygonF(top + feet))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return QPolygonF(top)
