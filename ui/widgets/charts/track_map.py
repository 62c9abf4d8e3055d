"""A track from above, coloured by a value along it, with labels and moving markers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sim.core.records import Floats
from ui.widgets.charts.colour_scales import colour_at, gain_colours, paint_colour_bar, viridis
from ui.widgets.charts.painting import paint_message
from ui.widgets.painting.cached_layer import CachedLayer
from ui.widgets.painting.shapes import paint_dot
from ui.widgets.painting.text import CENTRE, draw_elided, draw_text
from ui.widgets.theme import Theme, font

Places = NDArray[np.complex128]  # x + iy
_MARGIN, _LEGEND = 28, 36  # pixels round the track, and below it
_LINE = 17  # pixels
_STEP = 2.0  # pixels along the track that have one colour
_LABEL_RADIUS = 8  # pixels
_REACH = 30  # pixels from the track within which a click counts


class TrackChart(NamedTuple):
    x: Floats  # m
    y: Floats
    values: Floats  # at each point, in the unit shown; NaN is left uncoloured
    title: str  # of the values, with their unit
    signed: bool = False  # above zero is a gain, and below it a loss
    labels: Sequence[tuple[int, str]] = ()  # the index of a point, and a number or a letter
    outline: tuple[Floats, Floats] | None = None  # the whole track, if x and y are a part of it
    findings: Sequence[str] = ()  # lines above the track


class _Projection(NamedTuple):
    """pixel = origin + conj(turn·place), as a screen's y runs downward."""

    origin: complex
    turn: complex

    def pixels(self, x: Floats, y: Floats) -> Places:
        return np.asarray(self.origin + np.conj(self.turn * (x + 1j * y)))


def _fitted(x: Floats, y: Floats, area: QRectF) -> _Projection:
    """North is up, unless the track is much larger when it is turned."""
    turns = np.exp(1j * np.radians(np.arange(-90, 90, 5)))
    turned = turns[:, None] * (x + 1j * y)[:: len(x) // 500 + 1]
    widths, heights = (np.maximum(np.ptp(each, axis=1), 1.0) for each in (turned.real, turned.imag))
    scales = np.minimum(max(area.width(), 1) / widths, max(area.height(), 1) / heights)
    best = int(np.argmax(scales * np.where(turns == 1, 1.15, 1.0)))
    east, north = turned[best].real, turned[best].imag
    middle = complex(east.min() + east.max(), -north.min() - north.max()) / 2
    origin = complex(*area.center().toTuple()) - scales[best] * middle
    return _Projection(origin, scales[best] * turns[best])


def _thinned(pixels: Places) -> NDArray[np.intp]:
    """The indices of points about a step apart."""
    along = np.append(0.0, np.cumsum(np.abs(np.diff(pixels))))
    return np.union1d(np.searchsorted(along, np.arange(0, along[-1], _STEP)), [0, len(along) - 1])


def _point(pixel: complex) -> QPointF:
    return QPointF(pixel.real, pixel.imag)


def _stroke(painter: QPainter, pixels: Places, colours: Sequence[QColor], width: float) -> None:
    points = list(map(_point, pixels.tolist()))
    for start, end, colour in zip(points, points[1:], colours, strict=False):
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(start, end)


def _value_span(chart: TrackChart) -> tuple[float, float] | None:
    if not len(known := chart.values[np.isfinite(chart.values)]):
        return None
    if chart.signed:  # one spike must not wash out the rest
        size = float(np.percentile(np.abs(known), 98) or np.abs(known).max())
        return -size, size
    return float(known.min()), float(known.max())


def _paint_start(painter: QPainter, track: Places, theme: Theme) -> None:
    """A line across the track, and an arrow beside it for the direction of travel."""
    if chord := complex(track[min(3, len(track) - 1)] - track[0]):
        ahead, at = chord / abs(chord), complex(track[0])
        painter.setPen(QPen(QColor(theme.text), 2))
        painter.drawLine(QLineF(_point(at + 8j * ahead), _point(at - 8j * ahead)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.text))
        painter.drawPolygon([_point(at + each * ahead) for each in (-10j, -17j, 8 - 13.5j)])


def _paint_labels(
    painter: QPainter, chart: TrackChart, pixels: Places, track: Places, theme: Theme
) -> None:
    """Each goes to the first place near its point that is clear of the track and the others."""
    around, placed = np.exp(2j * math.pi * np.arange(16) / 16), np.array([track[0]])
    for index, text in chart.labels:
        tried = pixels[index] + np.outer((17, 23, 30), around).ravel()
        from_track = np.abs(tried[:, None] - track).min(axis=1)
        from_labels = np.abs(tried[:, None] - placed).min(axis=1) - _LABEL_RADIUS / 2
        clear = np.minimum(from_track, from_labels)
        fits = clear.reshape(3, -1).max(axis=1) >= _LABEL_RADIUS + 6
        at = complex(tried[clear[: len(around) * (int(fits.argmax()) + 1)].argmax()])
        placed = np.append(placed, at)
        if abs(gap := at - complex(pixels[index])) > 20:  # another corner may be nearer
            painter.setPen(QPen(QColor(theme.dim), 1))
            painter.drawLine(QLineF(_point(at), _point(at - gap)))
        paint_dot(painter, _point(at), _LABEL_RADIUS, theme.panel, theme.line, 1)
        draw_text(painter, QRectF(at.real, at.imag, 0, 0), text, font(10, True), theme.text, CENTRE)


def _projection(chart: TrackChart, rect: QRectF) -> _Projection:
    area = rect.adjusted(
        _MARGIN, _MARGIN + _LINE * len(chart.findings), -_MARGIN, -_MARGIN - _LEGEND
    )
    return _fitted(*(chart.outline or (chart.x, chart.y)), area)


def paint_track_map(painter: QPainter, rect: QRectF, chart: TrackChart, theme: Theme) -> None:
    projection, span = _projection(chart, rect), _value_span(chart)
    track = projection.pixels(*(chart.outline or (chart.x, chart.y)))
    track, pixels = track[_thinned(track)], projection.pixels(chart.x, chart.y)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _stroke(painter, track, [QColor(theme.road)] * len(track), 9)
    legend = QRectF(rect.left() + 4, rect.bottom() - _LEGEND, rect.width() - 8, 16)
    draw_elided(painter, legend, chart.title, font(11), theme.dim, CENTRE)
    for index, words in enumerate(chart.findings):
        line = QRectF(rect.left() + 8, rect.top() + 6 + _LINE * index, rect.width() - 16, _LINE)
        draw_elided(painter, line, words, font(12, index == 0), theme.text)
    if span is not None:
        colours, kept = gain_colours(theme) if chart.signed else viridis()[40:], _thinned(pixels)
        inks = [
            colour_at(colours, value, *span) if math.isfinite(value) else QColor(theme.road)
            for value in chart.values[kept].tolist()
        ]
        _stroke(painter, pixels[kept], inks, 5.5)
        width = min(rect.width() - 120, 200)
        bar = QRectF(rect.center().x() - width / 2, legend.bottom() + 4, width, 8)
        paint_colour_bar(painter, bar, colours, *span, theme, ".3g" if span[1] < 999 else ".0f")
    _paint_start(painter, track, theme)
    _paint_labels(painter, chart, pixels, track, theme)


class TrackMap(QWidget):
    pointed = Signal(int)  # the index of the point that was clicked or dragged to

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.message, self._layer = theme, "", CachedLayer()
        self.chart: TrackChart | None = None
        self.markers: list[tuple[float, float, str]] = []
        self._projection: _Projection | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(200, 170)

    def show_chart(self, chart: TrackChart | None, message: str = "") -> None:
        """Without a chart it shows the message."""
        self.chart, self.message = chart, message
        self._layer.clear()
        self.update()

    def show_markers(self, markers: list[tuple[float, float, str]]) -> None:
        """Each is x, y and a colour. The last is on top."""
        if markers != self.markers:
            self.markers = markers
            self.update()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.update()

    def pixel_of(self, x: float, y: float) -> QPointF:
        """Once it has been painted."""
        assert self._projection is not None
        return _point(complex(self._projection.pixels(np.array(x), np.array(y))))

    def _paint_track(self, painter: QPainter) -> None:
        rect, self._projection = QRectF(self.rect()), None
        if self.chart is None:
            paint_message(painter, rect, self.message, self.theme)
        else:
            self._projection = _projection(self.chart, rect)
            paint_track_map(painter, rect, self.chart, self.theme)

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme = self.theme
        track = self._layer.pixmap(self, theme, theme.field, self._paint_track)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, track)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for x, y, colour in self.markers if self._projection else ():
                paint_dot(painter, self.pixel_of(x, y), 5.5, colour, theme.field, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.chart is not None and self._projection is not None:
            pointer = complex(*event.position().toTuple())
            gaps = np.abs(self._projection.pixels(self.chart.x, self.chart.y) - pointer)
            if gaps.min() <= _REACH:
                self.pointed.emit(int(gaps.argmin()))
