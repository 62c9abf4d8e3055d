"""A chart on the screen, with handles to drag."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ui.charts.painting import Scale, paint_chart, text
from ui.theme import Theme, faded
from workbench.chart import Chart

_GRAB = 12  # pixels


class ChartView(QWidget):
    clicked = Signal()
    dragged = Signal(str, float, float, object)  # the handle, where to, and the gesture

    def __init__(self, theme: Theme, small: bool = False) -> None:
        super().__init__()
        self.theme, self.small, self.chosen = theme, small, False
        self.chart: Chart | None = None
        self.handles: dict[str, tuple[float, float]] = {}
        self.scale: Scale | None = None
        self._held, self._gesture = "", object()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(not small)
        self.setMinimumSize(*((70, 70) if small else (220, 150)))
        if small:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_chart(
        self, chart: Chart | None, handles: dict[str, tuple[float, float]] | None = None
    ) -> None:
        self.chart, self.handles = chart, handles or {}
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        rect = QRectF(self.rect())
        with QPainter(self) as painter:
            if self.chart is None:
                painter.fillRect(rect, QColor(self.theme.field))
                words = "" if self.small else "Preparing the tyre rig…"
                text(painter, rect, words, self.theme.dim, 13, Qt.AlignmentFlag.AlignHCenter)
                return
            held = self.scale if self._held else None
            self.scale = paint_chart(painter, rect, self.chart, self.theme, self.small, held)
            if self.chosen:
                painter.setPen(QColor(self.theme.accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            self._paint_handles(painter, self.scale)

    def _paint_handles(self, painter: QPainter, scale: Scale) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colour = QColor(self.theme.highlight)
        for name, place in self.handles.items():
            at = scale.pixel(*place)
            label = QRectF(at.x() - 40, at.y() - 24, 80, 16)
            if name == "stiffness":
                painter.setPen(QPen(faded(colour, 0.6), 1, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(scale.pixel(0, 0), at))
                label.translate(-38 if place[0] > 0 else 38, 16)
            painter.setPen(QPen(colour, 2))
            painter.setBrush(colour if name == self._held else QColor(self.theme.field))
            painter.drawEllipse(at, 5.5, 5.5)
            text(painter, label, name, colour, 11, Qt.AlignmentFlag.AlignHCenter)

    def _handle_at(self, at: QPointF) -> str:
        if (scale := self.scale) is None:
            return ""
        gaps = {name: QLineF(at, scale.pixel(*p)).length() for name, p in self.handles.items()}
        return min((name for name in gaps if gaps[name] <= _GRAB), key=gaps.__getitem__, default="")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held, self._gesture = self._handle_at(event.position()), object()
            self.clicked.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held in self.handles and self.scale is not None:
            self.dragged.emit(self._held, *self.scale.value(event.position()), self._gesture)
        elif not self.small:
            over = self._handle_at(event.position())
            self.setCursor(Qt.CursorShape.SizeAllCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._held = ""
        self.update()
