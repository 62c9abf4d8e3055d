"""The timeline's scrubber: the events of a run, its playhead and its two cursors."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPolygonF,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from ui.widgets.charts.axes import place_x_labels
from ui.widgets.charts.cursors import CURSORS, cursor_at
from ui.widgets.painting.cached_layer import CachedLayer
from ui.widgets.painting.shapes import fill_rounded, paint_dot
from ui.widgets.painting.text import CENTRE, draw_text, text_width
from ui.widgets.theme import Theme, faded, font
from workbench.charts.labels import clock
from workbench.charts.scales import LinearScale
from workbench.charts.ticks import Tick, multiples, nice_floor
from workbench.recording.laps import LapSpan
from workbench.runs.events import RunEvent, Ticks

_HEIGHT, _EDGE = 32, 9  # pixels
_LABEL_STEP = 170  # pixels between times, at most
_MARKS_AT, _GROOVE_AT = 6.0, 15.0
_SHORTEST = 10  # s that the scrubber of a live drive spans
# Each has a shape of its own, so that colour is not needed to tell them apart.
_SHAPES = {
    RunEvent.SHIFT: ((-0.7, -3), (0.7, -3), (0.7, 3), (-0.7, 3)),
    RunEvent.LOCKUP: ((-3, -3), (3, -3), (3, 3), (-3, 3)),
    RunEvent.LANDING: ((-4, -3.5), (4, -3.5), (0, 4)),
    RunEvent.EDIT: ((0, -4.5), (4, 0), (0, 4.5), (-4, 0)),
    RunEvent.RESET: ((-1, -5), (6, -2), (0.5, 1), (0.5, 12), (-1, 12)),
}
_LEGEND = (
    "Drag to rewind. Shift-drag to choose a stretch.\n"
    "| shift   ■ lock-up   ▼ landing   ◆ edit   ⚑ reset"
)


class Scrubber(QWidget):
    pointed = Signal(int, int)  # a tick, and the cursor that is dragged there, or -1
    chosen = Signal(int, int)  # both cursors

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self._marks, self._backdrop = theme, dict[RunEvent, Ticks](), CachedLayer()
        self._last, self._rate, self._tick, self._span = 0, 1.0, 0, 1.0
        self._cursors: tuple[int, int] | None = None
        self._dragged, self._anchor = -1, -1
        self.laps: list[LapSpan] = []
        self.setFixedHeight(_HEIGHT)
        self.setMinimumWidth(120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)

    def show_state(
        self, last: int, rate: float, tick: int, cursors: tuple[int, int] | None, growing: bool
    ) -> None:
        span = max(last, _SHORTEST * rate if growing else 1)
        state = last, rate, tick, cursors, span
        if state != (self._last, self._rate, self._tick, self._cursors, self._span):
            self._last, self._rate, self._tick, self._cursors, self._span = state
            self.update()

    @property
    def marks(self) -> dict[RunEvent, Ticks]:
        return self._marks

    @marks.setter
    def marks(self, marks: dict[RunEvent, Ticks]) -> None:
        before, self._marks = self._marks, marks
        if not all(np.array_equal(marks.get(each, ()), before.get(each, ())) for each in RunEvent):
            self._backdrop.clear()

    @property
    def _scale(self) -> LinearScale:
        return LinearScale(0, self._span, _EDGE, self.width() - _EDGE)

    def x_of(self, tick: float) -> float:
        return self._scale.pixel(tick)

    def _tick_at(self, x: float) -> int:
        return min(max(round(self._scale.value(x)), 0), self._last)

    def _cursor_at(self, x: float) -> int:
        return cursor_at(x, self._cursors or (), self._scale)

    def _mark_at(self, at: QPointF) -> tuple[RunEvent, int] | None:
        near = [
            (abs(self.x_of(tick) - at.x()), tick, mark.value)
            for mark, ticks in self.marks.items()
            for tick in ticks.tolist()
        ]
        if at.y() > _GROOVE_AT - 3 or not near or min(near)[0] > 4:
            return None
        return RunEvent(min(near)[2]), min(near)[1]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, shifted = event.position().x(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self._dragged, self._anchor = self._cursor_at(x), self._tick_at(x) if shifted else -1
        if not shifted and self._dragged < 0 and (mark := self._mark_at(event.position())):
            self.pointed.emit(mark[1], -1)
        else:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if not event.buttons() & Qt.MouseButton.LeftButton:
            shape, gripped = Qt.CursorShape, self._cursor_at(x) >= 0
            self.setCursor(shape.SizeHorCursor if gripped else shape.PointingHandCursor)
        elif self._anchor >= 0:
            self.chosen.emit(*sorted((self._anchor, self._tick_at(x))))
        else:
            self.pointed.emit(self._tick_at(x), self._dragged)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            found = self._mark_at(QPointF(event.pos()))
            text = f"{found[0].value} at {clock(found[1] / self._rate, 2)}" if found else _LEGEND
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme, now = self.theme, self.x_of(self._tick)
        key = theme, self._last, self._span, self._rate, self.laps
        backdrop = self._backdrop.pixmap(self, key, theme.window, self._paint_backdrop)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, backdrop)
            for end, colour in (
                (self.x_of(self._last), faded(theme.dim, 0.4)),
                (now, theme.accent),
            ):
                painter.fillRect(QRectF(_EDGE, _GROOVE_AT - 2, end - _EDGE, 4), QColor(colour))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_cursors(painter)
            paint_dot(painter, QPointF(now, _GROOVE_AT), 6, theme.text, theme.window)

    def _paint_backdrop(self, painter: QPainter) -> None:
        """The times and the marks, which stay as they are while the playhead moves."""
        taken = self._paint_laps(painter)
        self._paint_times(painter, taken)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_marks(painter)

    def _paint_laps(self, painter: QPainter) -> list[QRectF]:
        """Each is a band with its number and its time. Returns where it wrote."""
        theme, face, taken = self.theme, font(10, True), []
        for lap in self.laps:
            left, right = (round(self.x_of(time * self._rate)) for time in (lap.start, lap.end))
            shade = faded(theme.accent, 0.16 if lap.number % 2 else 0.07)
            painter.fillRect(QRectF(left, 0, right - left, _HEIGHT), shade)
            painter.setPen(QColor(theme.dim))
            painter.drawLines([QLineF(x, 0, x, _HEIGHT) for x in (left, right)])
            name = f"Lap {lap.number}"
            for words in (f"{name}  {clock(lap.duration, 3)}", name, str(lap.number)):
                if (width := text_width(words, face)) + 6 < right - left:
                    taken.append(QRectF(left + 4, _GROOVE_AT + 4, width, 13))
                    draw_text(painter, taken[-1], words, face, theme.text)
                    break
        return taken

    def _paint_times(self, painter: QPainter, taken: list[QRectF]) -> None:
        seconds = self._span / self._rate * _LABEL_STEP / self.width()
        step = nice_floor(seconds) if seconds < 20 else 30 * max(round(seconds / 60), 1)
        decimals = max(-math.floor(math.log10(step)), 0)
        times = multiples((0, self._last / self._rate), step)
        ticks = [Tick(time * self._rate, clock(time, decimals)) for time in times]
        row = QRectF(_EDGE / 2, _GROOVE_AT + 4, self.width() - _EDGE, 13)
        for place, label in place_x_labels(self._scale, ticks, font(10), row):
            if not any(map(place.intersects, taken)):
                draw_text(painter, place, label, font(10), self.theme.dim, CENTRE)

    def _paint_marks(self, painter: QPainter) -> None:
        theme = self.theme
        colours = theme.dim, theme.patch_force, theme.accent, theme.warning, theme.text
        painter.setPen(Qt.PenStyle.NoPen)
        for (mark, corners), colour in zip(_SHAPES.items(), colours, strict=True):
            shape = QPolygonF([QPointF(*corner) for corner in corners])
            painter.setBrush(QColor(colour))
            pixels = self._scale.pixel(np.array(self.marks.get(mark, ()), float))
            for x in np.unique(pixels.round()).tolist():
                painter.drawPolygon(shape.translated(x, _MARKS_AT))

    def _paint_cursors(self, painter: QPainter) -> None:
        if self._cursors is not None:
            colour, (a, b) = self.theme.highlight, map(self.x_of, self._cursors)
            painter.fillRect(QRectF(min(a, b), 0, abs(b - a), _HEIGHT), faded(colour, 0.13))
            for letter, x in zip(CURSORS, (a, b), strict=True):
                painter.setPen(QColor(colour))
                painter.drawLine(QLineF(x, 0, x, _HEIGHT))
                fill_rounded(painter, tab := QRectF(x - 7, _HEIGHT - 13, 14, 13), colour, 3)
                draw_text(painter, tab, letter, font(10, True), self.theme.field, CENTRE)
