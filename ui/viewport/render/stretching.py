"""Paints a grid of tiles at another scale, smoothly.

Qt's own smoothing gathers its pixels with an instruction that many processors run slowly, and then
takes five times as long as this. Here a pixel's colours are spread out in one integer, so
that one multiplication blends them all.
"""

from collections.abc import Sequence
from concurrent.futures import Executor, Future

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from sim.jit.decorators import entry_point
from sim.jit.scalar_loops import keep_loop_scalar

Pixels = NDArray[np.uint32]
Places = NDArray[np.int64]
Tiles = Sequence[Sequence[QImage]]
_WHOLE = 256  # the weight of a pixel that is not blended
_COLOURS = 4  # bytes of a pixel
_HALVES = 0x0080_0080_0080_0080  # for rounding each colour


@entry_point
def stretch(
    source: NDArray[np.uint8],
    rows: Places,
    columns: Places,
    colours: NDArray[np.uint16],
    pixels: NDArray[np.int64],
    image: NDArray[np.uint8],
) -> None:
    """`rows` and `columns` are where each of the image's lies in the source, in `_WHOLE`ths of a
    pixel, short of its last. `colours` and `pixels` are the same memory: room for a row of the
    source and a row of the image, with two bytes for each colour."""
    first = np.uint64(_COLOURS * (columns[0] // _WHOLE))
    end = np.uint64(_COLOURS * (columns[-1] // _WHOLE + 2))
    for y in range(len(rows)):
        above, weight = divmod(rows[y], _WHOLE)
        upper, lower, down = source[above], source[above + 1], colours[0]
        for i in range(first, end):
            down[i] = np.uint16(upper[i] * (_WHOLE - weight) + lower[i] * weight + 128) >> 8
        blended, across = pixels[0], pixels[1]
        for x in range(np.uint64(len(columns))):
            keep_loop_scalar()
            left, weight = np.uint64(columns[x] >> 8), columns[x] & 255
            a, b = blended[left], blended[left + np.uint64(1)]
            across[x] = a * _WHOLE + (b - a) * weight + _HALVES
        row, done = image[y], colours[1]
        for i in range(np.uint64(len(row))):
            row[i] = done[i] >> 8


def _stretch(source: Pixels, rows: Places, columns: Places, image: Pixels) -> None:
    room = np.empty((2, max(source.shape[1], len(columns))), np.int64)
    stretch(source.view(np.uint8), rows, columns, room.view(np.uint16), room, image.view(np.uint8))


def _places(first: int, count: int, scale: float, offset: float, size: int) -> Places:
    """Of the middles of the device's pixels, where device = scale·source + offset."""
    places = (np.arange(count) + (first + 0.5 - offset)) * (_WHOLE / scale) - (_WHOLE - 1) / 2
    return np.minimum(np.maximum(places, 0), (size - 1) * _WHOLE - 1).astype(np.int64)


class TileStretcher:
    """It keeps the tiles side by side in one array, and copies only those that have changed."""

    def __init__(self, side: int) -> None:
        self._side, self._held = side, dict[tuple[int, int], int]()
        self._mosaic = self._pixels = np.zeros((0, 0), np.uint32)
        self._picture: object = None  # what `_pixels` holds, once `_stretching` is done
        self._stretching: Future[None] | None = None

    def _assemble(self, tiles: Tiles) -> None:
        side = self._side
        if self._mosaic.shape != (shape := (len(tiles) * side, len(tiles[0]) * side)):
            self._mosaic, self._held = np.empty(shape, np.uint32), {}
        for y, row in enumerate(tiles):
            for x, tile in enumerate(row):
                if self._held.get((y, x)) != (version := tile.cacheKey()):
                    pixels = np.frombuffer(tile.constBits(), np.uint32).reshape(side, side)
                    self._mosaic[y * side : (y + 1) * side, x * side : (x + 1) * side] = pixels
                    self._held[y, x] = version

    def start(
        self, tiles: Tiles, to_device: QTransform, area: QRect, executor: Executor | None = None
    ) -> None:
        """With an `executor`, it works on another core until `paint` asks for the same picture."""
        height, width = len(tiles) * self._side, len(tiles[0]) * self._side
        rows = _places(area.y(), area.height(), to_device.m22(), to_device.dy(), height)
        columns = _places(area.x(), area.width(), to_device.m11(), to_device.dx(), width)
        versions = [[tile.cacheKey() for tile in row] for row in tiles]
        if (picture := (versions, rows.tobytes(), columns.tobytes())) == self._picture:
            return
        self._finish()
        self._assemble(tiles)
        if self._pixels.shape != (len(rows), len(columns)):
            self._pixels = np.empty((len(rows), len(columns)), np.uint32)
        self._picture, arrays = picture, (self._mosaic, rows, columns, self._pixels)
        if executor is None:
            _stretch(*arrays)
        else:
            self._stretching = executor.submit(_stretch, *arrays)

    def _finish(self) -> None:
        if self._stretching is not None:
            self._stretching.result()

    def paint(self, painter: QPainter, tiles: Tiles, area: QRect) -> None:
        """The tiles, by rows, begin at the painter's origin, and it must only scale and move them.
        `area` is in the device's pixels."""
        self.start(tiles, to_device := painter.deviceTransform(), area)
        self._finish()
        image = QImage(self._pixels.data, area.width(), area.height(), QImage.Format.Format_RGB32)
        painter.drawImage(to_device.inverted()[0].mapRect(QRectF(area)), image)


def compile_stretching() -> None:
    pixels, places = np.zeros((2, 2), np.uint32), np.zeros(2, np.int64)
    _stretch(pixels, places, places, pixels.copy())
