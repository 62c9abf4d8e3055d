"""The drawing area of a plot, with the playhead and the two cursors."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from ui.theme import Theme, font

CURSORS = "AB"
_GRIP = 7  # pixels either side of a cursor


class Graph(pg.PlotWidget):  # type: ignore[misc]
    pointed = Signal(float, int)  # a time, and the cursor that is dragged there, or -1
    zoomed = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(background=theme.field, enableMenu=False)
        self._theme, self._dragged, self._wheel_turn = theme, -1, 0
        self.lines: list[pg.InfiniteLine] = []  # the playhead, then any cursors

    def show_lines(self, playhead: float | None, cursors: Sequence[float]) -> None:
        times, view = [] if playhead is None else [playhead, *cursors], self.getViewBox()
        while len(self.lines) > len(times):
            view.removeItem(self.lines.pop())
        while len(self.lines) < len(times):
            self.lines.append(self._new_line(len(self.lines) - 1))
            view.addItem(self.lines[-1], ignoreBounds=True)
        for line, time in zip(self.lines, times, strict=True):
            line.setValue(time)

    def _new_line(self, cursor: int) -> pg.InfiniteLine:
        if cursor < 0:
            return pg.InfiniteLine(pen=pg.mkPen(self._theme.text))
        colour = self._theme.highlight
        line = pg.InfiniteLine(pen=pg.mkPen(colour))
        letter = pg.InfLineLabel(line, CURSORS[cursor], position=1.0, color=colour)
        letter.anchors = [(0, 0.1), (1, 0.1)]
        letter.setFont(font(10, True))
        return line

    def _cursor_at(self, event: QMouseEvent) -> int:
        view = self.getViewBox()
        gaps = [
            abs(view.mapViewToScene(line.pos()).x() - event.position().x())
            for line in self.lines[1:]
        ]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= _GRIP else -1

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.lines:
            event.ignore()  # the panel takes the keys from a field
            return
        self._dragged = self._cursor_at(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.lines and event.buttons() & Qt.MouseButton.LeftButton:
            view = self.getViewBox()
            time = view.mapSceneToView(self.mapToScene(QPoint(round(event.position().x()), 0))).x()
            start, end = view.viewRange()[0]
            self.pointed.emit(min(max(time, start), end), self._dragged)
        elif self.lines and self._cursor_at(event) >= 0:
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            self.viewport().unsetCursor()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel_turn += event.angleDelta().y()
        if steps := int(self._wheel_turn / 120):
            self._wheel_turn -= 120 * steps
            self.zoomed.emit(steps)
