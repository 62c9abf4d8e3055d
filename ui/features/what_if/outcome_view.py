"""A what-if's outcome beside the original: their figures, and a sketch of both paths."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from presets.text import unit_system
from presets.text.unit_system import in_shown_units
from presets.text.units import pretty
from ui.features.what_if.studies import Outcome
from ui.widgets.controls import tooltip
from ui.widgets.numbers import same_decimals
from ui.widgets.painting.cached_layer import CachedLayer
from ui.widgets.painting.shapes import fill_rounded, polygon_of
from ui.widgets.painting.text import RIGHT, draw_text, elided
from ui.widgets.theme import Theme, font
from workbench.charts.ticks import nice_floor
from workbench.driving.metric import Metric

_LINE, _CELL, _SKETCH = 16, 52, 70  # pixels
_MOST_LINES = 6  # the tooltip has them all
_MOST_POINTS = 120
_HEADINGS = ["Before", "What if", "Change"]


def _cells(metric: Metric, before: float | None, after: float | None) -> list[str]:
    axis = metric.axis("")
    if metric.verdict or before is None or after is None:
        words = [
            "–"
            if v is None
            else metric.spelled(v)
            if metric.verdict
            else same_decimals([axis.shown(v)])[0]
            for v in (before, after)
        ]
        return [*words, ""]
    shown = [axis.shown(before), axis.shown(after), (after - before) * axis.factor]
    *both, change = same_decimals(shown)
    return [*both, "" if not change.strip("0.") else change if after < before else f"+{change}"]


def _paint_cell(painter: QPainter, line: QRectF, cells: list[str], column: int, tone: str) -> None:
    place = line.translated((column - 2) * _CELL, 0)
    draw_text(painter, place, cells[column], font(12), tone, RIGHT)


class OutcomeView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self._layer = theme, CachedLayer()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.clear()

    def clear(self) -> None:
        self.lines: list[tuple[str, list[str]]] = []
        self._paths: list[NDArray[Any]] = []
        self._rows = 0
        self.setMaximumHeight(0)

    def show_outcomes(self, metrics: Mapping[str, Metric], before: Outcome, after: Outcome) -> None:
        """Figures that are nothing in both are left out."""
        self.lines = []
        for name, metric in metrics.items():
            figures = before.figures.get(name), after.figures.get(name)
            if metric.verdict or any(each is None or abs(each) > 1e-6 for each in figures):
                title, unit = in_shown_units(metric.title), pretty(metric.axis("").unit_on_show)
                self.lines.append((title + f", {unit}" * bool(unit), _cells(metric, *figures)))
        self.setToolTip(tooltip("\n".join(f"{n}: {c[0]} → {c[1]}" for n, c in self.lines)))
        del self.lines[_MOST_LINES:]
        assert before.run.vehicle is not None
        axes = [0, 2] if before.run.vehicle.kind.in_section else [0, 1]
        self._paths = [each.path[:, axes] @ (1, 1j) for each in (before, after)]
        self._paths = [path[np.isfinite(path)] for path in self._paths]
        if axes == [0, 1]:  # turned to lie along the sketch, which is wide
            chord = self._paths[0] - self._paths[0][0]
            turn = np.exp(-1j * np.angle(chord[np.abs(chord).argmax()]))
            self._paths = [path * turn for path in self._paths]
        # The room that it asks for stays the same, or the slider would move from under the pointer.
        self._rows = 1 + min(len(metrics), _MOST_LINES)
        self.setMaximumHeight(self.sizeHint().height())
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, (_SKETCH + 4 + _LINE * self._rows) * bool(self._rows))

    def paintEvent(self, _event: QPaintEvent) -> None:
        """In a low dock the sketch gives way first, then the last figures."""
        theme = self.theme
        top = self.height() - _LINE * self._rows
        if top < _SKETCH / 2:
            top = 0
        lines = [("", _HEADINGS), *self.lines][: self.height() // _LINE]
        places = [QRectF(0, top + i * _LINE, self.width(), _LINE) for i in range(len(lines))]

        def paint_what_stays(painter: QPainter) -> None:
            for place, (name, cells) in zip(places, lines, strict=True):
                room = place.width() - 3 * _CELL
                name = elided(name, font(12), room, Qt.TextElideMode.ElideMiddle)
                draw_text(painter, place, name, font(12), theme.text)
                for column in range(3 if cells is _HEADINGS else 1):
                    _paint_cell(painter, place, cells, column, theme.dim)

        key = theme, top, [(name, cells[0]) for name, cells in lines]
        with QPainter(self) as painter:
            if not self.isEnabled():  # it is out of date
                painter.fillRect(self.rect(), QColor(theme.panel))
                painter.setOpacity(0.3)
            painter.drawPixmap(0, 0, self._layer.pixmap(self, key, theme.panel, paint_what_stays))
            for place, (_, cells) in zip(places[1:], lines[1:], strict=True):
                _paint_cell(painter, place, cells, 1, theme.text)
                _paint_cell(painter, place, cells, 2, theme.accent)
            if self._paths and top:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_sketch(painter, QRectF(0, 0, self.width(), top - 4))

    def _paint_sketch(self, painter: QPainter, area: QRectF) -> None:
        theme, points = self.theme, np.concatenate(self._paths)
        fill_rounded(painter, area, theme.field, 4)
        low = complex(points.real.min(), points.imag.min())
        size = complex(points.real.max(), points.imag.max()) - low
        scale = min(
            (area.width() - 24) / max(size.real, 2), (area.height() - 14) / max(size.imag, 1)
        )
        pens = QPen(QColor(theme.dim), 1.5, Qt.PenStyle.DashLine), QPen(QColor(theme.accent), 2)
        for path, pen in zip(self._paths, pens, strict=True):
            path = np.append(path[:: math.ceil(len(path) / _MOST_POINTS)], path[-1])
            offsets, middle = (path - low - size / 2) * scale, area.center()
            line = polygon_of(
                np.column_stack([middle.x() + offsets.real, middle.y() - offsets.imag])
            )
            painter.setPen(pen)
            painter.drawPolyline(line)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            painter.drawEllipse(line.last(), 3.5, 3.5)
        most, unit = unit_system.shown(50 / scale, "m", "m")
        length, foot = 50 * nice_floor(most) / most, area.bottom() - 8
        painter.setPen(QColor(theme.dim))
        painter.drawLine(QLineF(8, foot, 8 + length, foot))
        place = QRectF(12 + length, foot - 7, 60, 14)
        draw_text(painter, place, f"{nice_floor(most):g} {unit}", font(10), theme.dim)
