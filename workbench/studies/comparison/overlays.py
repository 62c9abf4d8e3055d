"""One channel of a log with a vehicle's laid over it, and the charts of that."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from presets.text.unit_system import in_metric
from presets.vehicles.vehicle import Vehicle
from sim.core.records import Floats
from workbench.charts.chart import Axis, Chart, Series
from workbench.charts.labels import number
from workbench.charts.scales import Span
from workbench.recording.signals import spans_where

_TIME = Axis("time", "Time", "s", "s")
_MOST_POINTS = 1200  # of a curve
_SHOWN_IN = {"rad/s": "deg/s"}
_ALL = -math.inf, math.inf


class Overlay(NamedTuple):
    """One channel at the log's samples. Both sides are NaN where nothing is compared."""

    time: Floats
    logged: Floats
    simulated: Floats

    @property
    def residual(self) -> Floats:
        return self.simulated - self.logged

    @property
    def error(self) -> float:
        """RMS."""
        return float(np.sqrt(np.nanmean(self.residual**2)))


def channel_axis(vehicle: Vehicle, name: str) -> Axis:
    channel = vehicle.kind.channels[name]
    return Axis(name, name, channel.unit, _SHOWN_IN.get(channel.unit, channel.shown_in))


def difference_axis(axis: Axis) -> Axis:
    """A difference of temperatures has no zero to move, so it stays in kelvin."""
    return axis._replace(shown_in=axis.unit) if axis.offset else axis


def error_words(axis: Axis, error: float) -> str:
    """To three figures, with its unit."""
    axis = difference_axis(axis)
    shown = error * axis.factor
    figure = number(shown, ".0f" if abs(shown) >= 99.95 else "#.3g")
    return axis.with_unit(figure)


def _curves(name: str, time: Floats, values: Floats, colour: int, span: Span) -> Iterator[Series]:
    """One for each unbroken part. Where there are too many points, neighbours are averaged."""
    first, end = np.searchsorted(time, span)
    time, values = (each[max(first - 1, 0) : end + 1] for each in (time, values))
    size = math.ceil(len(time) / _MOST_POINTS)
    starts = np.arange(0, len(time), size)
    counts = np.add.reduceat(np.isfinite(values), starts, dtype=int)
    x, y = (
        np.add.reduceat(np.where(np.isfinite(values), each, 0), starts) / np.maximum(counts, 1)
        for each in (time, values)
    )
    for index, (first, end) in enumerate(spans_where(counts > 0)):
        yield Series(name, x[first:end], y[first:end], colour, listed=not index)


def _colours(overlays: Mapping[str, Overlay]) -> Iterator[tuple[str, Overlay, int]]:
    """The last, which is the newest, has the first colour."""
    for index, (name, overlay) in enumerate(overlays.items(), 1):
        yield name, overlay, len(overlays) - index


def overlay_chart(axis: Axis, overlays: Mapping[str, Overlay], span: Span = _ALL) -> Chart:
    """Of several vehicles beside one log, by their names, over this span of time."""
    time, logged, _ = next(iter(overlays.values()))
    series = list(_curves("Log", time, logged, -1, span))
    for name, overlay, colour in _colours(overlays):
        series += _curves(name, time, overlay.simulated, colour, span)
    with in_metric():  # a caption is converted where it is shown
        errors = " → ".join(error_words(axis, each.error) for each in overlays.values())
    return Chart(axis.title, _TIME, axis, series, f"RMS error {errors}", stretched=True)


def residual_chart(axis: Axis, overlays: Mapping[str, Overlay], span: Span = _ALL) -> Chart:
    series: list[Series] = []
    for name, overlay, colour in _colours(overlays):
        series += _curves(name, overlay.time, overlay.residual, colour, span)
    series = [each._replace(listed=False) for each in series]  # it goes with the overlay's legend
    y = difference_axis(axis)._replace(title="Error")
    return Chart("Model less log", _TIME, y, series, stretched=True)
