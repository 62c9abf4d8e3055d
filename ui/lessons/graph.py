"""A lesson's chart, drawn as far as the experiment has got."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from presets.formulas import Formula
from presets.lesson import Plot
from sim.records import Floats
from ui.theme import Theme
from ui.tyres.painting import Scale, paint_chart, scale_for
from workbench.lessons.experiment import Curve
from workbench.tyres.chart import Axis, Chart, Series, Style

STYLES = (Style.LINE, Style.DASHED, Style.DOTTED, Style.LINE)  # so that colour is not needed
_STRIDE = 3.0  # pixels between the points that are drawn; wide pens are slow
_ROUND = np.linspace(0, math.tau, 65)


def _axis(formula: Formula, label: str) -> Axis:
    return Axis(formula.text, label, formula.unit, formula.shown_in)


def _thinned(curve: Curve, scale: Scale) -> Curve:
    """Keeps one point for each stride along the curve, which keeps its peaks and its chatter."""
    x = curve.x * scale.area.width() / (scale.x[1] - scale.x[0])
    y = curve.y * scale.area.height() / (scale.y[1] - scale.y[0])
    strides = np.cumsum(np.hypot(np.diff(x, prepend=x[0]), np.diff(y, prepend=y[0]))) // _STRIDE
    kept = np.diff(strides, prepend=-1) > 0
    return curve._replace(time=curve.time[kept], x=curve.x[kept], y=curve.y[kept])


class Graph:
    def __init__(
        self, plot: Plot, curves: list[Curve], labels: list[str], named_elsewhere: bool
    ) -> None:
        """`labels` are the runs'. Their views may already say which line is which."""
        self._plot, self._curves = plot, curves
        several = len(plot.ys) > 1
        self._looks = [
            (
                ", ".join(
                    filter(None, [labels[c.run] * (len(plot.runs) > 1), plot.curves[c.formula]])
                ),
                count if several else c.run,
                STYLES[(c.formula if several else c.run) % len(STYLES)],
                several or (len(plot.runs) > 1 and not named_elsewhere),
            )
            for count, c in enumerate(curves)
        ]
        self._laid_out: tuple[QRectF, Scale, list[Curve]] | None = None

    def _chart(self, points: list[tuple[Floats, Floats]]) -> Chart:
        plot = self._plot
        series = [
            Series(name, x, y, colour, style, listed)
            for (x, y), (name, colour, style, listed) in zip(points, self._looks, strict=True)
        ]
        if plot.circle:
            series.insert(0, Series("", np.cos(_ROUND), np.sin(_ROUND), -1, Style.LINE, False))
        return Chart(
            plot.title, _axis(plot.x, plot.x_label), _axis(plot.ys[0], plot.y_label), series
        )

    def _lay_out(self, rect: QRectF, theme: Theme) -> tuple[QRectF, Scale, list[Curve]]:
        """The axes fit the whole run. Like quantities, as on a map, share one scale."""
        whole = self._chart([(each.x, each.y) for each in self._curves])
        nowhere = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(nowhere) as painter:
            empty = self._chart([(each.x[:0], each.y[:0]) for each in self._curves])
            area = paint_chart(painter, rect, empty, theme).area
        if whole.x.shown_in != whole.y.shown_in:
            whole.x = whole.x._replace(unit="unlike any other")
        scale = scale_for(whole, area)
        return rect, scale, [_thinned(each, scale) for each in self._curves]

    def paint(self, painter: QPainter, rect: QRectF, time: float | None, theme: Theme) -> None:
        """With no time, it has only its axes."""
        if rect.width() < 110 or rect.height() < 110:
            painter.fillRect(rect, theme.field)
            return
        if self._laid_out is None or self._laid_out[0] != rect:
            self._laid_out = self._lay_out(rect, theme)
        _, scale, thinned = self._laid_out
        until, points, heads = -1.0 if time is None else time + 1e-9, [], []
        for whole, thin, look in zip(self._curves, thinned, self._looks, strict=True):
            now, drawn = (int(np.searchsorted(c.time, until, "right")) for c in (whole, thin))
            x, y = whole.x[:now][-1:], whole.y[:now][-1:]
            points.append((np.append(thin.x[:drawn], x), np.append(thin.y[:drawn], y)))
            heads.append(Series("", x, y, look[1], Style.MARKER, False))
        chart = self._chart(points)
        chart.series += heads
        paint_chart(painter, rect, chart, theme, held=scale)
