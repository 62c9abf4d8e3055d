"""One chart of the Analysis dock, under the controls that choose it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from presets.text.units import pretty
from sim.core.channels import Row
from ui.features.analysis.choosers import ChannelButton
from ui.features.analysis.painting import paint_analysis_chart, paint_marker
from ui.widgets.charts.painting import paint_message
from ui.widgets.charts.scale import Scale
from ui.widgets.controls import ComboBox, label
from ui.widgets.painting.cached_layer import CachedLayer
from ui.widgets.painting.text import CENTRE, draw_elided
from ui.widgets.painting.zoom import zoom_for
from ui.widgets.theme import Theme, font
from workbench.analysis.charts import SORTS, AnalysisChart, ChartSpec


class StudyView(QWidget):
    """The chart is kept as a picture, so that the marker can move over it for little."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.message = theme, ""
        self.study: AnalysisChart | None = None
        self.scale: Scale | None = None
        self.marker: QPointF | None = None
        self._picture = CachedLayer()
        self._pointer: QPointF | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setMinimumSize(200, 150)

    def show_study(self, study: AnalysisChart | None, message: str) -> None:
        self.study, self.message = study, message
        self._picture.clear()
        self.update()

    def mark(self, x: float, y: float) -> None:
        at = self.scale.pixel(x, y) if self.scale else None
        at = at if at is not None and self.scale and self.scale.area.contains(at) else None
        if at != self.marker:
            for each in (self.marker, at):
                if each is not None:
                    self.update(QRectF(each.x() - 7, each.y() - 7, 14, 14).toAlignedRect())
            self.marker = at

    def paint_on(self, painter: QPainter, rect: QRectF) -> Scale | None:
        if self.study is None:
            paint_message(painter, rect, self.message, self.theme)
            return None
        return paint_analysis_chart(painter, rect, self.study, self.theme)

    def _paint_picture(self, painter: QPainter) -> None:
        self.scale = self.paint_on(painter, QRectF(self.rect()))

    def paintEvent(self, _event: QPaintEvent) -> None:
        picture = self._picture.pixmap(self, self.theme, self.theme.field, self._paint_picture)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, picture)
            if self.marker is not None and self.scale:
                paint_marker(painter, self.marker, self.theme)
            if words := self.reading:
                zoom = zoom_for(QRectF(self.rect()), self.theme)
                place = QRectF(0, self.height() - 19 * zoom, self.width(), 18 * zoom)
                painter.fillRect(place, self.theme.field)
                draw_elided(painter, place, words, font(round(11 * zoom)), self.theme.text, CENTRE)

    @property
    def reading(self) -> str:
        """The values under the pointer."""
        study, scale, pointer = self.study, self.scale, self._pointer
        if study is None or scale is None or pointer is None or not scale.area.contains(pointer):
            return ""
        return ",  ".join(
            f"{axis.title} {axis.shown(value):.4g} {pretty(axis.unit_on_show)}".strip()
            for axis, value in zip((study.x, study.y), scale.value(pointer), strict=True)
        ).replace(" -", " −")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, _event: QEvent) -> None:
        self._pointer = None
        self.update()


class Card(QWidget):
    edited = Signal()
    closed = Signal()

    def __init__(self, spec: ChartSpec, names: Callable[[], Sequence[str]], theme: Theme) -> None:
        super().__init__()
        self.spec, self.view = spec, StudyView(theme)
        self.sort, self._joining = ComboBox(), label("vs", "dim")
        self.sort.setAccessibleName("Sort of chart")
        self.channel, self.against = ChannelButton(names), ChannelButton(names)
        for sort, words in SORTS.items():
            self.sort.addItem(words, sort)
        self.sort.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.close_button = QToolButton()
        self.close_button.setText("×")
        self.close_button.setAccessibleName("Remove this chart")
        self.close_button.setToolTip("Remove this chart")
        self.close_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        row, column = QHBoxLayout(), QVBoxLayout(self)
        for widget in (self.sort, self.channel, self._joining, self.against, self.close_button):
            row.addWidget(widget, isinstance(widget, ChannelButton))
        row.setSpacing(4)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addLayout(row)
        column.addWidget(self.view, 1)
        self._show_spec()
        self.sort.activated.connect(lambda: self._edit(sort=self.sort.currentData()))
        self.channel.chosen.connect(lambda name: self._edit(channel=name))
        self.against.chosen.connect(lambda name: self._edit(against=name))
        self.close_button.clicked.connect(self.closed)

    def _edit(self, **changes: str) -> None:
        spec = self.spec._replace(**changes)
        self.spec = spec._replace(against=(spec.against or "time") if spec.sort == "xy" else "")
        self.view.marker = None
        self._show_spec()
        self.edited.emit()

    def _show_spec(self) -> None:
        self.sort.setCurrentIndex(self.sort.findData(self.spec.sort))
        self.channel.show_name(self.spec.channel)
        self.against.show_name(self.spec.against)
        for widget in (self._joining, self.against):
            widget.setVisible(self.spec.sort == "xy")

    def show_row(self, row: Row) -> None:
        """Mark the instant that the viewport shows."""
        spec = self.spec
        if spec.sort == "xy" and spec.against in row and spec.channel in row:
            self.view.mark(row[spec.against], row[spec.channel])
