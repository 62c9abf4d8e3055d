"""The drawing area of a plot: its grid, its traces, the playhead and the two cursors.

pyqtgraph's own axes and lines take ten times longer to paint than the traces do whenever the range
moves, and scrubbing moves it on every frame. So they are painted here.
"""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

from ui.widgets.charts.axes import paint_grid, paint_tick_labels
from ui.widgets.charts.cursors import CURSORS, cursor_at
from ui.widgets.charts.scale import Scale
from ui.widgets.mouse import WheelNotches
from ui.widgets.painting.cached_layer import CachedLayer
from ui.widgets.painting.text import RIGHT, draw_text
from ui.widgets.theme import Theme, font
from workbench.charts.ticks import Tick


class Trace(pg.PlotCurveItem):  # type: ignore[misc]
    """The whole graph is repainted at each change, so a trace need not work out its bounds."""

    def boundingRect(self) -> QRectF:
        box = self.getViewBox()
        return box.viewRect() if isinstance(box, pg.ViewBox) else QRectF()

    def viewTransformChanged(self) -> None:
        pass

    def informViewBoundsChanged(self) -> None:
        pass


class Graph(pg.PlotWidget):  # type: ignore[misc]
    pointed = Signal(float, int)  # a time, and the cursor that is dragged there, or -1
    zoomed = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(background=theme.field, enableMenu=False)
        self._theme, self._dragged, self._wheel = theme, -1, WheelNotches()
        self._font = font(math.ceil(10 * theme.dock_scale))
        self.lines: list[float] = []  # the times of the playhead, then of any cursors
        self._time_ticks: Sequence[Tick] = ()
        self._value_ticks: Sequence[Tick] = ()
        self._background = CachedLayer()
        self._last_background: object = None
        self._references: Sequence[Trace] = ()
        self._references_version = 0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Each change asks for its own paint. The scene's would come later, as a second one.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setMinimumSize(130, 70)
        self.box = self.getViewBox()
        self.box.sigResized.connect(self._resized)
        self.box.disableAutoRange()
        self.box.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        for side in ("left", "bottom"):
            self.hideAxis(side)
            self.getAxis(side).unlinkFromView()
        size = self._font.pixelSize()
        self.getPlotItem().setContentsMargins(3.8 * size, 6, 8, 1.8 * size)

    def _resized(self) -> None:
        self.viewport().update()

    def set_times(self, start: float, end: float, ticks: Sequence[Tick]) -> None:
        self._time_ticks = ticks
        self.box.setXRange(start, end, padding=0)
        self.viewport().update()

    def set_values(self, low: float, high: float, ticks: Sequence[Tick]) -> None:
        self._value_ticks = ticks
        self.box.setYRange(low, high, padding=0)
        self.viewport().update()

    def show_references(self, traces: Sequence[Trace]) -> None:
        """They are painted with the axes, as both stay the same while a what-if changes."""
        self._references, self._references_version = traces, self._references_version + 1

    def show_lines(self, playhead: float | None, cursors: Sequence[float]) -> None:
        if (lines := [] if playhead is None else [playhead, *cursors]) != self.lines:
            self.lines = lines
            self.viewport().update()

    @property
    def _scale(self) -> Scale:
        return Scale.of(self.box.sceneBoundingRect(), *self.box.viewRange())

    def x_of(self, time: float) -> float:
        return self._scale.x.pixel(time)

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        """On screen, it is kept as a picture once it has stood still for a frame."""
        key = self._scale, self._time_ticks, self._value_ticks, self._references_version
        field = self._theme.field
        if key == self._last_background and painter.device() is self.viewport():
            layer = self._background.pixmap(self.viewport(), key, field, self._paint_background)
            painter.drawPixmap(0, 0, layer)
        else:
            self._last_background = key
            painter.fillRect(exposed, QColor(field))
            self._paint_background(painter)

    def _paint_background(self, painter: QPainter) -> None:
        theme, scale, ticks = self._theme, self._scale, (self._time_ticks, self._value_ticks)
        area = scale.area
        painter.setPen(QColor(theme.line))
        painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
        paint_grid(painter, scale, *ticks, theme.line, theme.line)
        paint_tick_labels(painter, QRectF(self.rect()), scale, *ticks, self._font, theme.dim)
        if self._references:
            painter.save()
            painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
            painter.setTransform(self.box.childGroup.sceneTransform(), combine=True)
            for trace in self._references:
                trace.paint(painter, None, None)
            painter.restore()

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:
        if not self.lines:
            return
        theme, scale = self._theme, self._scale
        area = scale.area
        for letter, time in zip(("", *CURSORS), self.lines, strict=False):
            x, colour = scale.x.pixel(time), theme.highlight if letter else theme.text
            if area.left() - 1 <= x <= area.right() + 1:
                painter.setPen(QColor(colour))
                painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
                place = QRectF(x - 13, area.top(), 10, 13)
                draw_text(painter, place, letter, font(10, True), colour, RIGHT)

    def _cursor_at(self, event: QMouseEvent) -> int:
        return cursor_at(event.position().x(), self.lines[1:], self._scale.x)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.lines:
            event.ignore()  # the panel takes the keys from a field
            return
        self._dragged = self._cursor_at(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.lines and event.buttons() & Qt.MouseButton.LeftButton:
            x = self._scale.x
            self.pointed.emit(min(max(x.value(event.position().x()), x.low), x.high), self._dragged)
        elif self._cursor_at(event) >= 0:
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            self.viewport().unsetCursor()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := self._wheel.count(event):
            self.zoomed.emit(notches)
