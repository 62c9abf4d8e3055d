"""A planned line on the ground, in the colour of the pedal that is used there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from sim.core.records import Floats
from ui.viewport.cameras.camera import Camera
from ui.widgets.painting.shapes import polygon_of

# Hard and light braking, then part and full throttle. They differ in lightness as well as in hue.
COLOURS = ("#e5372b", "#f59e0b", "#bfe8d4", "#12b886")
_HARD_BRAKING, _LIGHT_BRAKING, _FULL_THROTTLE = 0.5, 0.03, 0.98
_OPACITY = 0.75
_FURTHEST = 400.0  # m that are drawn in perspective


class RacingLine(NamedTuple):
    edges: Floats  # [side, point, xyz]
    colours: NDArray[np.intp]  # of each piece between two points


def racing_line(
    places: Floats, yaw: Floats, throttle: Floats, brake: Floats, width: float
) -> RacingLine:
    aside = 0.5 * width * np.column_stack([-np.sin(yaw), np.cos(yaw), np.zeros(len(yaw))])
    pedals = [brake > _HARD_BRAKING, brake > _LIGHT_BRAKING, throttle < _FULL_THROTTLE]
    return RacingLine(
        np.array([places - aside, places + aside]), np.select(pedals, range(3), 3)[1:]
    )


def paint_racing_line(painter: QPainter, camera: Camera, line: RacingLine) -> None:
    right, left = (camera.project(each) for each in line.edges)
    view, ends = camera.rect, np.array([right[:-1], right[1:], left[:-1], left[1:]])
    shown = (ends.max(axis=0) >= (view.left(), view.top())).all(axis=1)
    shown &= (ends.min(axis=0) <= (view.right(), view.bottom())).all(axis=1)
    if camera.eye is not None:
        ahead = camera.sees(line.edges[0]) & camera.sees(line.edges[1])
        ahead &= np.abs(line.edges[0] - camera.eye).max(axis=1) < _FURTHEST
        shown &= ahead[:-1] & ahead[1:]
    colours = np.where(shown, line.colours, -1)
    starts = np.flatnonzero(np.diff(colours, prepend=-1, append=-1))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setOpacity(_OPACITY)
    for first, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        if colours[first] >= 0:
            outline = np.vstack([right[first : end + 1], left[first : end + 1][::-1]])
            painter.setBrush(QColor(COLOURS[colours[first]]))
            painter.drawPolygon(polygon_of(outline))
    painter.setOpacity(1.0)
