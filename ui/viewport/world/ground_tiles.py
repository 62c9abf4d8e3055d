"""The ground of the main view, with its skid marks. It is painted once, into reused tiles."""

import functools
import math
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from presets.maps.map import Map
from sim.core.records import Floats
from sim.vehicles.kind import View
from ui.viewport.cameras.camera import Camera
from ui.viewport.render.images import shading_image, tile_painter
from ui.viewport.render.stretching import Tiles, TileStretcher
from ui.viewport.render.vector_shapes import BoundsIndex
from ui.viewport.world.course_shapes import course_shapes
from ui.viewport.world.skid_marks import SkidMarks, bounds_of, marks_in, paint_marks
from ui.viewport.world.track_shapes import top_view_shapes
from ui.widgets.theme import Theme, faded
from workbench.charts.ticks import multiples, rounded_outward

_TILE = 256  # pixels
_SPARE_TILES = 110  # of any scale
_MOST_IN_A_HURRY, _DRAFT = 3, 0.6  # new tiles in a frame; a draft's scale, at most, over the view's
_FINEST_GRID = 12  # pixels between its lines
_GRID = 5.0  # m


@functools.cache
def grain() -> QImage:
    """Faint speckle, without which a plain surface shows no speed."""
    noise = np.random.default_rng(1).normal(size=(_TILE, _TILE))
    return shading_image(np.clip(np.abs(noise) * 4, 0, 20), noise > 0.3)


def grid_lines(low: float, high: float) -> list[float]:
    """With the nearest beyond each end, whose width may reach in."""
    return multiples(rounded_outward((low, high), _GRID), _GRID)


class _Key(NamedTuple):
    """Columns run east and rows south."""

    detail: float  # pixels a metre
    is_draft: bool
    column: int
    row: int

    @property
    def area(self) -> QRectF:
        size = _TILE / self.detail
        return QRectF(self.column * size, -(self.row + 1) * size, size, size)


class _Cover(NamedTuple):
    """The tiles under a view, by rows."""

    tiles: Tiles
    to_view: QTransform  # from pixels that count from the first tile's corner
    smoothed: bool  # by stretching, as their scale is not the camera's


def _keys(area: QRectF, detail: float, is_draft: bool) -> list[_Key]:
    size = _TILE / detail
    columns = range(math.floor(area.left() / size), math.floor(area.right() / size) + 1)
    rows = range(math.floor(-area.bottom() / size), math.floor(-area.top() / size) + 1)
    return [_Key(detail, is_draft, column, row) for column in columns for row in rows]


class GroundTiles:
    def __init__(self, map: Map, view: View, theme: Theme) -> None:
        self.map, self.view = map, view
        gradient = map.ground.site[0].gradient
        self.plane = ((1, 0, gradient), (0, 1, 0)) if view is View.TOP else ((1, 0, 0), (0, 0, 1))
        self.marks = SkidMarks()
        self._tiles: OrderedDict[_Key, QImage] = OrderedDict()
        self._stretcher = TileStretcher(_TILE)
        self.set_theme(theme)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.shapes = (top_view_shapes if self.view is View.TOP else course_shapes)(self.map, theme)
        self._bounds = BoundsIndex(shape.bounds for shape in self.shapes)
        self._tiles.clear()

    def add_marks(self, marks: Floats) -> None:
        for key, own in self._tiles_under(marks):
            with tile_painter(self._tiles[key], key.area) as painter:
                paint_marks(painter, own)

    def erase_marks(self, marks: Floats) -> None:
        for key, _ in self._tiles_under(marks):
            del self._tiles[key]

    def _tiles_under(self, marks: Floats) -> Iterator[tuple[_Key, Floats]]:
        """With the marks that are on each. A draft has none."""
        bounds = bounds_of(marks)
        for key in [key for key in self._tiles if not key.is_draft]:
            if (area := key.area).intersects(bounds) and len(own := marks_in(marks, area)):
                yield key, own

    def _cover(self, camera: Camera, scale: float, ratio: float, hurried: bool) -> _Cover:
        to_view = camera.plane_transform(*self.plane)
        seen = to_view.inverted()[0].mapRect(QRectF(camera.rect))
        keys = _keys(seen, scale * ratio, False)
        if hurried and sum(key not in self._tiles for key in keys) > _MOST_IN_A_HURRY:
            keys = _keys(seen, 2.0 ** math.floor(math.log2(_DRAFT * camera.scale)), True)
        first, tiles = keys[0], [self._tile(key) for key in keys]
        while len(self._tiles) > len(keys) + _SPARE_TILES:
            self._tiles.popitem(last=False)
        down = keys[-1].row - first.row + 1
        to_ground = QTransform.fromScale(1 / first.detail, -1 / first.detail)
        to_ground.translate(first.column * _TILE, first.row * _TILE)
        smoothed = scale != camera.scale and not first.is_draft
        return _Cover([tiles[row::down] for row in range(down)], to_ground * to_view, smoothed)

    def prepare(
        self, camera: Camera, scale: float, ratio: float, hurried: bool, executor: Executor
    ) -> None:
        """Start stretching the tiles for `paint`, on another core."""
        if scale != camera.scale and (cover := self._cover(camera, scale, ratio, hurried)).smoothed:
            to_device = QTransform.fromScale(ratio, ratio)
            area = to_device.mapRect(QRectF(camera.rect)).toAlignedRect()
            self._stretcher.start(cover.tiles, cover.to_view * to_device, area, executor)

    def paint(self, painter: QPainter, camera: Camera, scale: float, hurried: bool = False) -> None:
        """`scale` is the one to paint tiles at. They are stretched if the camera's differs. When it
        is `hurried`, and many tiles are missing, it shows a coarse draft."""
        cover = self._cover(camera, scale, painter.device().devicePixelRatioF(), hurried)
        area = painter.deviceTransform().mapRect(QRectF(camera.rect)).toAlignedRect()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.setTransform(cover.to_view, combine=True)
        if cover.smoothed:
            self._stretcher.paint(painter, cover.tiles, area)
        else:
            for row, tiles in enumerate(cover.tiles):
                for column, tile in enumerate(tiles):
                    painter.drawImage(column * _TILE, row * _TILE, tile)
        painter.restore()

    def _tile(self, key: _Key) -> QImage:
        if key not in self._tiles:
            self._tiles[key] = self._new_tile(key)
        self._tiles.move_to_end(key)
        return self._tiles[key]

    def _new_tile(self, key: _Key) -> QImage:
        area, tile = key.area, QImage(_TILE, _TILE, QImage.Format.Format_RGB32)
        from_above, theme = self.view is View.TOP, self._theme
        tile.fill(QColor(theme.surfaces[self.map["surface"]] if from_above else theme.sky))
        with tile_painter(tile, area) as painter:
            if key.detail * _GRID > _FINEST_GRID:
                self._paint_grid(painter, area)
            for index in self._bounds.within(area):
                self.shapes[index].paint(painter)
            if not key.is_draft:
                paint_marks(painter, marks_in(self.marks.shown, area))
                painter.resetTransform()
                painter.drawImage(0, 0, grain())
        return tile

    def _paint_grid(self, painter: QPainter, area: QRectF) -> None:
        colour = faded(self._theme.text, 0.09 if self.view is View.TOP else 0.05)
        painter.setPen(QPen(colour, 1.2 * area.width() / _TILE))
        for x in grid_lines(area.left(), area.right()):
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        for y in grid_lines(area.top(), area.bottom()):
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))


def paint_barriers(painter: QPainter, camera: Camera, map: Map, theme: Theme) -> None:
    """They can be switched off, so they are not in the tiles."""
    site = map.ground.site[0]
    x, y = (min(side, 1e4) for side in (site.barrier_x, site.barrier_y))
    for near, far in (((x, -y), (x + 0.4, y)), ((-x - 0.4, y), (x + 0.4, y + 0.4))):
        for way in (1, -1):
            corners = (camera.point((way * end[0], way * end[1], 0)) for end in (near, far))
            wall = QRectF(*corners).normalized().intersected(camera.rect)
            painter.fillRect(wall, QColor(theme.paints["yellow"]))
