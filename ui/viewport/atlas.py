"""The map from above, in tiles at many scales. Only those that a picture needed are painted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from ui.viewport.raycast import COLUMN, FINEST, LEVELS, PAGES, ROW, SEEN, SLOT, TILE

_SLOTS = 900  # 60 MB, once all are in use
_FEWEST_A_FRAME, _CATCH_UP = 3, 8  # tiles; and the frames over which a backlog is spread


def _area(level: int, column: int, row: int) -> QRectF:
    """Columns run east and rows south. A texel's middle lies on a whole multiple of its size."""
    texel = FINEST * 2**level
    side = (TILE + 1) * texel
    return QRectF((column * TILE - 0.5) * texel, (0.5 - row * TILE) * texel - side, side, side)


class Atlas:
    def __init__(self) -> None:
        self.tiles = np.zeros((_SLOTS, TILE + 1, TILE + 1), np.uint32)
        self.table = np.full((LEVELS, PAGES, PAGES, 4), -1, np.int64)

    def clear(self) -> None:
        self.table[..., SLOT] = -1

    @contextmanager
    def _painter(self, slot: int, area: QRectF) -> Iterator[QPainter]:
        image = QImage(self.tiles[slot].data, TILE + 1, TILE + 1, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            detail = (TILE + 1) / area.width()
            painter.scale(detail, -detail)
            painter.translate(-area.left(), -area.bottom())
            yield painter

    def supply(self, now: int, paint: Callable[[QPainter, QRectF], None]) -> None:
        """Paint some of the tiles that picture `now` wished for, the coarsest first."""
        entries = self.table.reshape(-1, 4)
        wishes = np.flatnonzero((entries[:, SEEN] == now) & (entries[:, SLOT] < 0))[::-1]
        if len(wishes) == 0:
            return
        holders = np.flatnonzero(entries[:, SLOT] >= 0)
        holder_of, seen = np.full(_SLOTS, -1), np.full(_SLOTS, -1)
        holder_of[entries[holders, SLOT]] = holders
        seen[entries[holders, SLOT]] = entries[holders, SEEN]
        stalest = np.argsort(seen, kind="stable")[: max(_FEWEST_A_FRAME, len(wishes) // _CATCH_UP)]
        for wish, slot in zip(wishes.tolist(), stalest.tolist(), strict=False):
            if seen[slot] == now:
                break  # all are in the picture; coarser tiles stand in for the rest
            if holder_of[slot] >= 0:
                entries[holder_of[slot], SLOT] = -1
            entries[wish, SLOT] = slot
            area = _area(wish // PAGES**2, *entries[wish, [COLUMN, ROW]].tolist())
            with self._painter(slot, area) as painter:
                paint(painter, area)

    def add(self, bounds: QRectF, paint: Callable[[QPainter], None], coarsest: float) -> None:
        """Paint something new on the tiles already made, up to texels of `coarsest` metres."""
        for level in range(LEVELS):
            if (side := FINEST * 2**level * TILE) > coarsest * TILE:
                break
            for row in range(int(-bounds.bottom() // side), int(-bounds.top() // side) + 1):
                for column in range(int(bounds.left() // side), int(bounds.right() // side) + 1):
                    entry = self.table[level, row % PAGES, column % PAGES].tolist()
                    if (entry[COLUMN], entry[ROW]) == (column, row) and entry[SLOT] >= 0:
                        with self._painter(entry[SLOT], _area(level, column, row)) as painter:
                            paint(painter)
