"""A friction circle for each wheel, with its load, slip and travel."""

import math
from collections import deque

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from sim.vectors import GRAVITY
from ui.live.drive import Frame
from ui.theme import Theme, faded, font
from ui.viewport.drawing import RIGHT, fixed, plate, write_in
from ui.viewport.overlay import paint_arrow

_TRAIL = 24  # frames
_FULL_SCALE = 1.45  # the cell's radius, in static wheel loads
_CELL_HEIGHT = 108


class WheelCircles(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self._frame: Frame | None = None
        self._wheels: tuple[str, ...] = ()
        self._trails: dict[str, deque[tuple[float, float]]] = {}
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setToolTip(
            "<qt>The ring is the most force that the tyre could give at its present load, and the "
            "arrow is the force that it gives. Up is the way that the wheel points. The dotted "
            "ring is its share of the weight.</qt>"
        )

    def sizeHint(self) -> QSize:
        return QSize(340, 2 * _CELL_HEIGHT)

    def show_frame(self, frame: Frame) -> None:
        kind = frame.vehicle.kind
        self._wheels = wheels = kind.wheels * kind.presentation.has_tyres(frame.vehicle.values)
        self.setFixedHeight(math.ceil(len(wheels) / 2) * _CELL_HEIGHT)
        if self._frame is not None and frame.tick < self._frame.tick:
            self._trails.clear()
        if self._frame is None or frame.tick != self._frame.tick:
            for wheel in wheels:
                trail = self._trails.setdefault(wheel, deque(maxlen=_TRAIL))
                trail.append((-frame.row[f"{wheel}.fy"], -frame.row[f"{wheel}.fx"]))
        self._frame = frame
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.panel))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._frame is None:
                return
            width = self.width() / 2
            for index, wheel in enumerate(self._wheels):
                cell = QRectF(index % 2 * width, index // 2 * _CELL_HEIGHT, width, _CELL_HEIGHT)
                cell.adjust(2 * (index % 2), 0, -2 * (1 - index % 2), -4)
                self._paint_wheel(painter, cell, self._frame, wheel, self.theme.wheel(index))

    def _paint_wheel(
        self, painter: QPainter, cell: QRectF, frame: Frame, wheel: str, colour: QColor
    ) -> None:
        theme = self.theme

        def value(name: str) -> float:
            return frame.row[f"{wheel}.{name}"]

        painter.fillRect(cell, QColor(theme.field))
        text = QRectF(cell.right() - 82, cell.top() + 5, 76, 16)
        radius = min(text.left() - cell.left() - 8, cell.height() - 8) / 2
        centre = QPointF(cell.left() + 3 + radius, cell.center().y())
        static = frame.vehicle.total_mass * GRAVITY / len(frame.vehicle.kind.wheels)
        scale = radius / max(
            _FULL_SCALE * static,
            value("grip"),
            value("grip_along"),
            math.hypot(value("fx"), value("fy")),
        )
        painter.setPen(QPen(faded(theme.dim, 0.7), 1, Qt.PenStyle.DotLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, static * scale, static * scale)
        painter.setPen(QPen(colour, 1.6))
        painter.setBrush(faded(colour, 0.14))
        painter.drawEllipse(centre, value("grip") * scale, value("grip_along") * scale)
        trail = [
            centre + QPointF(x * scale, y * scale) for x, y in self._trails.get(wheel, [(0, 0)])
        ]
        painter.setPen(QPen(faded(theme.text, 0.45), 1))
        painter.setClipRect(QRectF(cell.topLeft(), QPointF(text.left() - 2, cell.bottom())))
        painter.drawPolyline(QPolygonF(trail))
        painter.setClipping(False)
        tip = centre - QPointF(value("fy"), value("fx")) * scale
        paint_arrow(painter, QLineF(centre, tip), theme.patch_force, 2.4, theme.field)
        plate(painter, QRectF(centre.x() - 1.5, centre.y() - 1.5, 3, 3), theme.text, 1.5)

        write_in(
            painter,
            text,
            wheel.upper() if len(wheel) < 3 else wheel.title(),
            font(12, True),
            colour,
        )
        used, slip = value("grip_used"), 100 * value("slip_ratio")
        tone = theme.warning if used > 0.95 or value("sliding") > 0.25 else theme.text
        write_in(
            painter,
            text,
            (f"{used:.0%}" if value("grip") else "no cap") if value("contact") else "in air",
            font(12, True),
            tone,
            RIGHT,
        )
        for line, (name, shown) in enumerate(
            (
                ("load", f"{value('fz') / 1000:.2f} kN"),
                ("slip", f"{fixed(slip, 1 if abs(slip) < 100 else 0)} %"),
                ("angle", f"{fixed(math.degrees(value('slip_angle')), 1)}°"),
                ("travel", f"{fixed(1000 * value('travel'), 0)} mm"),
            ),
            1,
        ):
            place = text.translated(0, 19 * line + 1)
            write_in(painter, place, name, font(10), theme.dim)
            write_in(painter, place, shown, font(11), theme.text, RIGHT)
