"""One plot: channels that share a unit, against seconds ago or a page of a run's time."""

import math
from collections.abc import Sequence
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from presets.text.unit_system import displayed
from presets.text.units import conversion, pretty
from presets.text.wording import capitalised
from sim.core.channels import Channel
from sim.core.records import Floats
from sim.vehicles.kind import VehicleKind
from ui.features.plots.graph import Graph, Trace
from ui.widgets.controls import tooltip
from ui.widgets.theme import Theme, faded
from workbench.charts.labels import number
from workbench.charts.scales import resized
from workbench.charts.ticks import Tick, multiples, nice_floor, rounded_outward
from workbench.charts.titles import channel_title
from workbench.driving.requirements import wheel_label

# The least span of the value axis, by metric unit, so that rounding noise never fills a plot.
_LEAST_SPAN = {"": 0.1, "deg": 2.0, "mm": 20.0, "rpm": 1000.0, "kN": 1.0, "km/h": 10.0, "kJ": 0.01}


def decimated(times: Floats, values: Floats, last_tick: int, bucket: int) -> tuple[Floats, Floats]:
    """Each bucket's least and greatest, in their order, so that no spike is lost. Buckets are tied
    to ticks, so the trace scrolls without shimmering."""
    fresh = (last_tick + 1) % bucket
    count = (values.shape[1] - fresh) // bucket
    if bucket < 3 or count < 1:
        return times, values
    end = values.shape[1] - fresh
    buckets = values[:, end - count * bucket : end].reshape(len(values), count, bucket)
    least, greatest = buckets.argmin(axis=2), buckets.argmax(axis=2)
    places = np.dstack([np.minimum(least, greatest), np.maximum(least, greatest)])
    places += np.arange(0, buckets.size, bucket).reshape(len(values), count, 1)
    extremes = buckets.take(places).reshape(len(values), -1)
    at = times[end - count * bucket : end].reshape(count, bucket)[
        :, [bucket // 4, -1 - bucket // 4]
    ]
    return np.append(at, times[end:]), np.concatenate([extremes, values[:, end:]], axis=1)


class Plot(QWidget):
    closed = Signal()

    def __init__(
        self, names: Sequence[str], kind: VehicleKind, theme: Theme, first: Channel
    ) -> None:
        """`first` is the declaration of its first channel."""
        super().__init__()
        self.names, self.base_unit = list(names), first.unit
        self.unit = displayed(first.unit, first.shown_in)
        self.factor, self.offset = conversion(first.unit, self.unit)
        metric_factor = conversion(first.unit, first.shown_in)[0]
        self._least_span = _LEAST_SPAN.get(first.shown_in, 1.0) * self.factor / metric_factor
        self._range = (math.inf, -math.inf)
        self.colours = colours = _colours(names, kind, theme)
        self.graph = Graph(theme)
        self.view = self.graph.box
        self._width = math.ceil(theme.scale * int(self.devicePixelRatioF()))  # device pixels
        self.curves = [Trace(pen=pg.mkPen(colour, width=self._width)) for colour in colours]
        self.reference_curves: list[Trace] = []
        self._reference_drawn: object = None
        self._reference_values = np.zeros(0)
        for curve in self.curves:
            self.view.addItem(curve, ignoreBounds=True)
        self._titles = self._titles_of(kind, colours, theme)
        self._lay_out(self._titles[0])

    def _titles_of(self, kind: VehicleKind, colours: list[QColor], theme: Theme) -> list[str]:
        """The whole one, and then shorter ones that leave room for the wheels' colours."""
        wheels, _, quantities = zip(*(name.rpartition(".") for name in self.names), strict=True)
        shared = len(set(quantities)) == 1 and set(wheels) <= set(kind.wheels)
        keys = [wheel_label(wheel) for wheel in wheels]
        if not shared:
            keys = [channel_title(name) if name in kind.channels else name for name in self.names]
        legend = " ".join(
            f'<span style="color:{c.name()}">{escape(k)}</span>'
            for k, c in zip(keys, colours, strict=True)
        )
        unit = f'<span style="color:{theme.dim}">[{escape(pretty(self.unit))}]</span>'
        if not self.unit:
            unit = ""
        if shared:
            names = channel_title(quantities[0]), capitalised(quantities[0].replace("_", " "))
            return [
                f"<b>{escape(name)}</b> {unit} &nbsp;{legend}"
                for name in (names[0], min(names, key=len))
            ]
        return [f"<b>{legend}</b> {unit}"]

    def resizeEvent(self, _event: QResizeEvent) -> None:
        for title in self._titles:
            self.title.setText(title)
            if self.title.sizeHint().width() <= self.title.width():
                break

    def _lay_out(self, title: str) -> None:
        self.title = QLabel(title)
        self.title.setToolTip(tooltip(", ".join(self.names)))
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.close_button = QToolButton()
        self.close_button.setText("×")
        self.close_button.setAccessibleName("Remove this plot")
        self.close_button.setToolTip("Remove this plot")
        self.close_button.setStyleSheet("padding: 0")
        self.close_button.setFixedSize(18, 18)
        self.close_button.clicked.connect(self.closed)
        heading, column = QHBoxLayout(), QVBoxLayout(self)
        heading.addWidget(self.title, 1)
        heading.addWidget(self.close_button)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(heading)
        column.addWidget(self.graph, 1)

    def set_seconds(self, seconds: float) -> None:
        step = nice_floor(seconds / 3)
        times = multiples((0.3 * step - seconds, 0), step)[
            ::-1
        ]  # "now" has the first claim to room
        ticks = [Tick(time, f"{number(time)} s" if time else "now") for time in times]
        self.graph.set_times(-seconds, 0, ticks)

    def set_page(self, start: float, end: float) -> None:
        step = nice_floor((end - start) / min(max(self.graph.width() / 130, 1.6), 4))
        times = multiples((start, end - 0.3 * step), step)
        self.graph.set_times(start, end, [Tick(time, f"{number(time)} s") for time in times])

    def show_traces(
        self, times: Floats, values: Floats, reference: Floats | None, last_tick: int, across: int
    ) -> None:
        """The values are [channel, tick], and the plot spans `across` ticks."""
        bucket = max(math.ceil(1.5 * across / max(self.graph.width(), 100)), 1)
        at, values = decimated(times, values, last_tick, bucket)
        values = values * self.factor + self.offset
        for curve, trace in zip(self.curves, values, strict=True):
            whole, drawn = (known := np.isfinite(trace)).all(), known.any()
            points = (at, trace) if drawn else ([], [])
            curve.setData(*points, connect="all" if whole else "finite", skipFiniteCheck=whole)
        known = self._show_reference(times, reference, last_tick, bucket)
        if len(values := np.append(values[np.isfinite(values)], known)):
            self._fit_range(float(values.min()), float(values.max()))
        self.graph.viewport().update()

    def _show_reference(
        self, times: Floats, values: Floats | None, last_tick: int, bucket: int
    ) -> Floats:
        """Returns the values that it drew."""
        if values is None:
            if self.reference_curves:
                self.reference_curves = []
                self.graph.show_references(())
            return np.zeros(0)
        drawn = times[:1].tolist(), last_tick, bucket, values.tobytes()
        if self.reference_curves and drawn == self._reference_drawn:  # as while a what-if changes
            return self._reference_values
        for colour in self.colours[len(self.reference_curves) :]:
            pen = pg.mkPen(faded(colour, 0.75), width=self._width, dash=(3, 3))
            self.reference_curves.append(Trace(pen=pen, connect="finite"))
        at, values = decimated(times, values, last_tick, bucket)
        values = values * self.factor + self.offset
        for curve, trace in zip(self.reference_curves, values, strict=True):
            curve.setData(*((at, trace) if np.isfinite(trace).any() else ([], [])))
        self.graph.show_references(self.reference_curves)
        self._reference_drawn, self._reference_values = drawn, values[np.isfinite(values)]
        return self._reference_values

    def _fit_range(self, low: float, high: float) -> None:
        """The axis moves in round steps and seldom, so that it can be read."""
        span = max(high - low, self._least_span)
        bottom, top = self._range
        if bottom <= low and high <= top and top - bottom <= 3 * span:
            return
        step = nice_floor(span / 1.6)
        low, high = rounded_outward(resized((low, high), span), step)
        self._range = low - 0.15 * step, high + 0.15 * step
        ticks = [Tick(value, number(value)) for value in multiples((low, high), step)]
        self.graph.set_values(*self._range, ticks)


def _colours(names: Sequence[str], kind: VehicleKind, theme: Theme) -> list[QColor]:
    return [
        theme.wheel(kind.wheels.index(wheel))
        if (wheel := name.partition(".")[0]) in kind.wheels
        else theme.curve(index)
        for index, name in enumerate(names)
    ]
