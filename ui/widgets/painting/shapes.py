"""Arrows, dots and rounded rectangles."""

import functools
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from sim.core.records import Floats
from ui.widgets.theme import faded

_SHORTEST = 3.0  # pixels
_NO_PEN = QPen(Qt.PenStyle.NoPen)


@functools.lru_cache(maxsize=256)
def colour_named(name: str) -> QColor:
    """Not to be changed."""
    return QColor(name)


@functools.lru_cache(maxsize=64)
def _edge_pen(colour: str) -> QPen:
    return QPen(faded(colour, 0.7), 0)


def paint_arrow(painter: QPainter, line: QLineF, colour: str, width: float, edge: str) -> None:
    length = line.length()
    if length < _SHORTEST:
        return
    x, y, cos, sin = line.x1(), line.y1(), line.dx() / length, line.dy() / length
    length = min(length, 1e4)
    head = min(3.6 * width, length)
    neck, shaft, barb = length - head, width / 2, 0.48 * head
    side = [(0, shaft), (neck, shaft), (neck, barb)]
    outline = [*side, (length, 0), *((along, -aside) for along, aside in reversed(side))]
    painter.setPen(_edge_pen(edge) if width > 3 else _NO_PEN)
    painter.setBrush(colour_named(colour))
    painter.drawPolygon(
        QPolygonF([QPointF(x + a * cos - b * sin, y + a * sin + b * cos) for a, b in outline])
    )


def fill_rounded(painter: QPainter, rect: QRectF, colour: QColor | str, radius: float = 6) -> None:
    painter.setPen(_NO_PEN)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect, radius, radius)


def paint_dot(
    painter: QPainter,
    at: QPointF,
    radius: float,
    colour: QColor | str,
    rim: str,
    width: float = 1.5,
) -> None:
    """`rim` and `width` are the colour and the width of its outline."""
    painter.setPen(QPen(QColor(rim), width))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(at, radius, radius)


def polygon_of(points: Floats) -> QPolygonF:
    """From [point, xy]."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    if len(points):
        corners_of(polygon)[:] = points
    return polygon


def corners_of(polygon: QPolygonF) -> Floats:
    """Its own memory, as [point, xy]. Filling that is ten times as quick as making points."""
    size = polygon.size() * 2 * 8  # bytes
    memory: Any = cast(Any, VoidPtr)(polygon.data(), size, True)  # its stub is wrong
    return np.frombuffer(memory, float).reshape(-1, 2)
