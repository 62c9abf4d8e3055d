"""Friction circles: round the patches of a vehicle, and large for a class that is driving."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from presets.vehicles.vehicle import static_load
from sim.core.ledger import Role
from sim.core.records import Floats
from ui.live.drive import Frame
from ui.widgets.painting.shapes import paint_arrow
from ui.widgets.painting.text import CENTRE, draw_text
from ui.widgets.theme import Theme, faded, font
from workbench.charts.titles import wheel_title

_ROUND = np.linspace(0, math.tau, 49)[:, None]
_FULL_SCALE = 1.5  # a cell's radius, in static wheel loads, unless a tyre has more grip


def _tyres(frame: Frame) -> tuple[str, ...]:
    kind = frame.vehicle.kind
    return kind.wheels if kind.presentation.has_tyres(frame.vehicle.values) else ()


def set_circle_style(painter: QPainter, theme: Theme) -> None:
    painter.setPen(QPen(QColor(theme.text), 1.4))
    painter.setBrush(faded(theme.highlight, 0.12))


def friction_circles(frame: Frame, metres_per_newton: float) -> dict[str, Floats]:
    """[point, xyz] that each tyre's arrow could reach on level ground."""
    row, slots, circles = frame.row, frame.vehicle.kind.slots, {}
    for wheel in _tyres(frame):
        slot = next(i for i, s in enumerate(slots) if s.role is Role.GRIP and s.wheel == wheel)
        heading = row["yaw"] + row[f"{wheel}.steer"]
        cos, sin = math.cos(heading), math.sin(heading)
        along = row[f"{wheel}.grip_along"] * np.cos(_ROUND) * (cos, sin, 0)
        across = row[f"{wheel}.grip"] * np.sin(_ROUND) * (-sin, cos, 0)
        circles[wheel] = frame.centre + frame.ledger[slot, 0] + metres_per_newton * (along + across)
    return circles


class FrictionCircles(QWidget):
    """All to one scale. Up is the way that each wheel points."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self._frame: Frame | None = None
        self.setMinimumHeight(160)

    def show_frame(self, frame: Frame | None) -> None:
        if frame is not self._frame and self.isVisible():
            self._frame = frame
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if (frame := self._frame) is None or not (wheels := _tyres(frame)):
            return
        row, theme, caption = frame.row, self.theme, 22 * self.theme.scale
        width, height = self.width() / 2, self.height() / math.ceil(len(wheels) / 2)
        radius = min(width, height - caption) / 2 - 3
        grips = [row[f"{wheel}.{way}"] for wheel in wheels for way in ("grip", "grip_along")]
        scale = radius / max(_FULL_SCALE * static_load(frame.vehicle), *grips)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, wheel in enumerate(wheels):
                cell = QRectF(index % 2 * width, index // 2 * height, width, height)
                centre = cell.center() + QPointF(0, caption / 2)
                set_circle_style(painter, theme)
                painter.drawEllipse(centre, grips[2 * index] * scale, grips[2 * index + 1] * scale)
                tip = centre - QPointF(row[f"{wheel}.fy"], row[f"{wheel}.fx"]) * scale
                paint_arrow(painter, QLineF(centre, tip), theme.patch_force, 5, theme.field)
                words = f"{wheel_title(wheel)}  {row[f'{wheel}.grip_used']:.0%}"
                line = QRectF(cell.left(), centre.y() - radius - caption, width, caption)
                draw_text(painter, line, words, font(round(13 * theme.scale)), theme.text, CENTRE)
