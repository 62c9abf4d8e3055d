"""The ground of the main view, with its skid marks. It is painted once, into reused tiles."""

import functools
import math
from collections import OrderedDict, deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QTransform

from presets.library import Map
from sim.kind import View
from ui.theme import Theme, faded
from ui.viewport.camera import Camera
from ui.viewport.hills import hills_of
from ui.viewport.trackside import scenery_with_track

_TILE = 256  # pixels
_SPARE_TILES = 40
_GRID = 5.0  # m
_MOST_MARKS = 8000
_MARK_WIDTH = 0.22  # m


class Mark(NamedTuple):
    line: QLineF
    bounds: QRectF
    darkness: float


@functools.cache
def grain() -> QImage:
    """Faint speckle, without which a plain surface shows no speed."""
    noise = np.random.default_rng(1).normal(size=(_TILE, _TILE))
    alpha = np.clip(np.abs(noise) * 4, 0, 20).astype(np.uint32)
    pixels = alpha * np.where(noise > 0.3, 0x01010101, 0x01000000).astype(np.uint32)
    return QImage(pixels.data, _TILE, _TILE, QImage.Format.Format_ARGB32_Premultiplied).copy()


class GroundLayer:
    def __init__(self, map: Map, view: View, theme: Theme) -> None:
        self.map, self.view = map, view
        gradient = map.ground.site[0].gradient
        self.plane = ((1, 0, gradient), (0, 1, 0)) if view is View.TOP else ((1, 0, 0), (0, 0, 1))
        self.marks: deque[Mark] = deque(maxlen=_MOST_MARKS)
        self._tiles: OrderedDict[tuple[int, int], QImage] = OrderedDict()
        self._detail = 1.0  # pixels a metre in the tiles
        self.set_theme(theme)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.shapes = (scenery_with_track if self.view is View.TOP else hills_of)(self.map, theme)
        self._tiles.clear()

    def clear_marks(self) -> None:
        self.marks.clear()
        self._tiles.clear()

    def add_mark(self, line: QLineF, darkness: float) -> None:
        edge = _MARK_WIDTH
        bounds = QRectF(line.p1(), line.p2()).normalized().adjusted(-edge, -edge, edge, edge)
        self.marks.append(mark := Mark(line, bounds, darkness))
        for key in self._keys(bounds):
            if key in self._tiles:
                with self._painter(self._tiles[key], key) as painter:
                    paint_mark(painter, mark)

    def paint(self, painter: QPainter, camera: Camera, scale: float) -> None:
        """`scale` is the one to paint tiles at. They are stretched if the camera's differs."""
        detail = scale * painter.device().devicePixelRatioF()
        if detail != self._detail:
            self._detail = detail
            self._tiles.clear()
        to_view = camera.plane_transform(*self.plane)
        keys = list(self._keys(to_view.inverted()[0].mapRect(QRectF(camera.rect))))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale != camera.scale)
        painter.setTransform(QTransform.fromScale(1 / detail, -1 / detail) * to_view, combine=True)
        for key in keys:
            if key not in self._tiles:
                self._tiles[key] = self._new_tile(key)
            self._tiles.move_to_end(key)
            painter.drawImage(key[0] * _TILE, key[1] * _TILE, self._tiles[key])
        painter.restore()
        while len(self._tiles) > len(keys) + _SPARE_TILES:
            self._tiles.popitem(last=False)

    def _keys(self, area: QRectF) -> Iterator[tuple[int, int]]:
        """Columns run east and rows south."""
        size = _TILE / self._detail
        for column in range(math.floor(area.left() / size), math.floor(area.right() / size) + 1):
            for row in range(math.floor(-area.bottom() / size), math.floor(-area.top() / size) + 1):
                yield column, row

    def _painter(self, tile: QImage, key: tuple[int, int]) -> QPainter:
        painter = QPainter(tile)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(-key[0] * _TILE, -key[1] * _TILE)
        painter.scale(self._detail, -self._detail)
        return painter

    def _new_tile(self, key: tuple[int, int]) -> QImage:
        size = _TILE / self._detail
        area = QRectF(key[0] * size, -(key[1] + 1) * size, size, size)
        tile = QImage(_TILE, _TILE, QImage.Format.Format_RGB32)
        from_above, theme = self.view is View.TOP, self._theme
        tile.fill(QColor(theme.surfaces[self.map["surface"]] if from_above else theme.sky))
        with self._painter(tile, key) as painter:
            self._paint_grid(painter, area)
            for shape in self.shapes:
                if shape.bounds.intersects(area):
                    shape.paint(painter)
            for mark in self.marks:
                if mark.bounds.intersects(area):
                    paint_mark(painter, mark)
            painter.resetTransform()
            painter.drawImage(0, 0, grain())
        return tile

    def _paint_grid(self, painter: QPainter, area: QRectF) -> None:
        painter.setPen(
            QPen(
                faded(self._theme.text, 0.09 if self.view is View.TOP else 0.05), 1.2 / self._detail
            )
        )
        for step in range(math.floor(area.left() / _GRID), math.ceil(area.right() / _GRID) + 1):
            painter.drawLine(
                QPointF(step * _GRID, area.top()), QPointF(step * _GRID, area.bottom())
            )
        for step in range(math.floor(area.top() / _GRID), math.ceil(area.bottom() / _GRID) + 1):
            painter.drawLine(
                QPointF(area.left(), step * _GRID), QPointF(area.right(), step * _GRID)
            )


def paint_mark(painter: QPainter, mark: Mark) -> None:
    brush = QBrush(faded("#08090b", mark.darkness))
    painter.setPen(QPen(brush, _MARK_WIDTH, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
    painter.drawLine(mark.line)


def paint_barriers(painter: QPainter, camera: Camera, map: Map, theme: Theme) -> None:
    """They can be switched off, so they are not in the tiles."""
    site = map.ground.site[0]
    x, y = (min(side, 1e4) for side in (site.barrier_x, site.barrier_y))
    for near, far in (((x, -y), (x + 0.4, y)), ((-x - 0.4, y), (x + 0.4, y + 0.4))):
        for way in (1, -1):
            corners = (camera.point((way * end[0], way * end[1], 0)) for end in (near, far))
            wall = QRectF(*corners).normalized().intersected(camera.rect)
            painter.fillRect(wall, QColor(theme.paints["yellow"]))
