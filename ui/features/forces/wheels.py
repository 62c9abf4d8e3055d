"""A friction circle for each wheel, with its load, slip and travel."""

import math
from collections import deque

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from presets.text.unit_system import force_text, shown
from presets.vehicles.vehicle import static_load
from ui.live.drive import Frame
from ui.widgets.painting.shapes import fill_rounded, paint_arrow
from ui.widgets.painting.text import RIGHT, draw_text
from ui.widgets.theme import Theme, faded, font
from workbench.charts.labels import fixed

_TRAIL = 24  # frames
_FULL_SCALE = 1.45  # the cell's radius, in static wheel loads
_CELL_HEIGHT, _TEXT_WIDTH = 108, 76  # pixels
_AT_LIMIT, _SLIDING = 0.95, 0.25  # the shares of the grip and of the patch that earn a warning


class WheelCircles(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.set_theme(theme)
        self._frame: Frame | None = None
        self._wheels: tuple[str, ...] = ()
        self._trails: dict[str, deque[tuple[float, float]]] = {}
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setToolTip(
            "<qt>The ring is the most force that the tyre could give at its present load, and the "
            "arrow is the force that it gives. Up is the way that the wheel points. The dotted "
            "ring is its share of the weight.</qt>"
        )

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._larger = theme, 0 if theme.scale == 1 else 2  # pixels of type
        self.update()

    def show_units(self) -> None:
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(340, 2 * _CELL_HEIGHT)

    def clear(self) -> None:
        self._frame, self._trails = None, {}
        self.update()

    def show_frame(self, frame: Frame) -> None:
        if frame is self._frame:
            return
        kind = frame.vehicle.kind
        wheels = kind.wheels if kind.presentation.has_tyres(frame.vehicle.values) else ()
        self._wheels = wheels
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
            painter.fillRect(self.rect(), QColor(self._theme.panel))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._frame is None:
                return
            width = self.width() / 2
            for index in range(len(self._wheels)):
                cell = QRectF(index % 2 * width, index // 2 * _CELL_HEIGHT, width, _CELL_HEIGHT)
                cell.adjust(2 * (index % 2), 0, -2 * (1 - index % 2), -4)
                painter.fillRect(cell, QColor(self._theme.field))
                text = _TEXT_WIDTH + 7 * self._larger
                self._paint_circle(painter, cell.adjusted(0, 0, -text - 8, 0), self._frame, index)
                first_line = QRectF(cell.right() - text - 6, cell.top() + 5, text, 16)
                self._paint_figures(painter, first_line, self._frame, index)

    def _paint_circle(self, painter: QPainter, area: QRectF, frame: Frame, index: int) -> None:
        theme, wheel, colour = self._theme, self._wheels[index], self._theme.wheel(index)
        fx, fy, across, along = (
            frame.row[f"{wheel}.{name}"] for name in ("fx", "fy", "grip", "grip_along")
        )
        radius = min(area.width() - 6, area.height() - 8) / 2
        centre = QPointF(area.left() + 3 + radius, area.center().y())
        static = static_load(frame.vehicle)
        scale = radius / max(_FULL_SCALE * static, across, along, math.hypot(fx, fy))
        painter.setPen(QPen(faded(theme.dim, 0.7), 1, Qt.PenStyle.DotLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, static * scale, static * scale)
        painter.setPen(QPen(colour, 1.6 * theme.scale))
        painter.setBrush(faded(colour, 0.14))
        painter.drawEllipse(centre, across * scale, along * scale)
        trail = [centre + QPointF(x, y) * scale for x, y in self._trails.get(wheel, [(0, 0)])]
        painter.setPen(QPen(faded(theme.text, 0.45), 1))
        painter.setClipRect(area)
        painter.drawPolyline(QPolygonF(trail))
        painter.setClipping(False)
        arrow = QLineF(centre, centre - QPointF(fy, fx) * scale)
        paint_arrow(painter, arrow, theme.patch_force, 2.4 * theme.scale, theme.field)
        fill_rounded(painter, QRectF(centre.x() - 1.5, centre.y() - 1.5, 3, 3), theme.text, 1.5)

    def _paint_figures(self, painter: QPainter, line: QRectF, frame: Frame, index: int) -> None:
        """From this line down."""
        theme, wheel, larger = self._theme, self._wheels[index], self._larger

        def value(name: str) -> float:
            return frame.row[f"{wheel}.{name}"]

        bold, title = font(12 + larger, True), wheel.upper() if len(wheel) < 3 else wheel.title()
        draw_text(painter, line, title, bold, theme.wheel(index))
        used, slip = value("grip_used"), 100 * value("slip_ratio")
        state = "in air" if not value("contact") else f"{used:.0%}" if value("grip") else "no cap"
        at_limit = used > _AT_LIMIT or value("sliding") > _SLIDING
        draw_text(painter, line, state, bold, theme.warning if at_limit else theme.text, RIGHT)
        travel, unit = shown(value("travel"), "m", "mm")
        figures = {
            "load": force_text(value("fz")),
            "slip": f"{fixed(slip, 1 if abs(slip) < 100 else 0)} %",
            "angle": f"{fixed(math.degrees(value('slip_angle')), 1)}°",
            "travel": f"{fixed(travel, 0 if unit == 'mm' else 2)} {unit}",
        }
        for count, (name, text) in enumerate(figures.items(), 1):
            place = line.translated(0, 19 * count + 1)
            draw_text(painter, place, name, font(10 + larger), theme.dim)
            draw_text(painter, place, text, font(11 + larger), theme.text, RIGHT)
