"""XY plots, histograms and spectra of a segment and its reference, as charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from presets.text.units import pretty
from sim.core.records import Floats
from workbench.analysis.segment import RunSegment
from workbench.analysis.statistics import spectrum_of, time_shares
from workbench.charts.chart import Axis, Chart, Series, Style
from workbench.charts.scales import Span, equal_aspect, resized
from workbench.charts.ticks import nice_ceil, rounded_outward
from workbench.files.logs.columns import CHANNELS
from workbench.recording.signals import spans_where

SORTS = {"xy": "XY", "histogram": "Histogram", "spectrum": "Spectrum", "density": "Density"}
OWN, REFERENCE = 0, 1  # places in the family of colours
_NAMES = {OWN: "This run", REFERENCE: "Reference"}
_CELLS = 110  # each way; an XY plot draws one sample from each
_BINS = 40  # at most
_LEAST_SPAN = {"g": 0.2, "mm": 1.0, "deg": 0.1, "km/h": 1.0, "rpm": 100.0}  # or noise fills it
_LEAST_SPAN |= {"in": 0.04, "mph": 1.0}
_FREQUENCY = Axis("frequency", "Frequency", "Hz", "Hz")
_LARGEST = 1e100  # a value beyond it is left out, as a gap is
_DECIBELS = 100  # the depth of a chart of density


class ChartSpec(NamedTuple):
    sort: str
    channel: str
    against: str = ""  # the x of an XY plot

    @property
    def channels(self) -> tuple[str, ...]:
        return (self.channel, self.against) if self.sort == "xy" else (self.channel,)


@dataclass
class AnalysisChart(Chart):
    """A chart whose axes move in round steps, so that they hold still while you drive."""

    extent: tuple[Span, Span] = ((0.0, 1.0), (0.0, 1.0))
    square: bool = False  # one scale both ways
    ring: float = 0.0  # the step between circles round the origin, if it has them
    filled: bool = False

    def spans(self, aspect: float) -> tuple[Span, Span]:
        return equal_aspect(*self.extent, aspect) if self.square else self.extent


def axis_of(name: str, unit: str) -> Axis:
    known = CHANNELS.get(name)
    shown_in = known.shown_in if known and known.unit == unit else unit
    return Axis(name, name, unit, "g" if unit == "m/s^2" else shown_in)


def _extent(columns: Sequence[Floats], axis: Axis, steps: int = 8) -> tuple[float, float, float]:
    """Low, high and the step, which are round in the unit shown."""
    filled = [each for each in columns if len(each)] or [np.zeros(1)]
    low = axis.shown(min(float(each.min()) for each in filled))
    high = axis.shown(max(float(each.max()) for each in filled))
    span = max(high - low, _LEAST_SPAN.get(axis.unit_on_show, 1e-3), 1e-4 * abs(high))
    step = nice_ceil(span / steps)
    low, high = rounded_outward(resized((low, high), span), step)
    return (low - axis.offset) / axis.factor, (high - axis.offset) / axis.factor, step / axis.factor


def _known(*columns: Floats) -> tuple[Floats, ...]:
    known = np.logical_and.reduce([np.abs(each) < _LARGEST for each in columns])
    return columns if known.all() else tuple(each[known] for each in columns)


def thinned(x: Floats, y: Floats, across: Span, up: Span) -> tuple[Floats, Floats]:
    """One sample from each cell of a fine grid: real samples, and no outlier lost."""
    column = ((x - across[0]) * (_CELLS / (across[1] - across[0]))).astype(np.intp)
    row = ((y - up[0]) * (_CELLS / (up[1] - up[0]))).astype(np.intp)
    holders = np.full((_CELLS + 1) ** 2, -1)
    holders[(column * (_CELLS + 1) + row)[::-1]] = np.arange(len(x))[::-1]  # the first stays
    kept = holders[holders >= 0]
    return x[kept], y[kept]


def _xy(spec: ChartSpec, traces: dict[int, RunSegment], y: Axis, x: Axis) -> AnalysisChart:
    points = {key: _known(s.values(x.name), s.values(y.name)) for key, s in traces.items()}
    across = _extent([each[0] for each in points.values()], x)[:2]
    up = _extent([each[1] for each in points.values()], y)[:2]
    chart = AnalysisChart(f"{y.name} against {x.name}", x, y, square={x.name, y.name} == {"x", "y"})
    if set(spec.channels) == {"ax", "ay"} and x.unit == y.unit == "m/s^2":
        peaks = {key: float(np.hypot(*each).max(initial=0.0)) for key, each in points.items()}
        chart.title, chart.square = "g-g diagram", True
        chart.caption = f"peak {next(iter(peaks.values())) * x.factor:.2f} g"
        reach = max(0.5, *(peak * x.factor for peak in peaks.values()))
        chart.ring = nice_ceil(reach / 3) / x.factor
        reach = math.ceil(reach / x.factor / (chart.ring / 2) + 0.1) * chart.ring / 2
        across = up = (-reach, reach)
    chart.extent = across, up
    for key, (xs, ys) in points.items():
        chart.series.append(Series(_NAMES[key], *thinned(xs, ys, across, up), key, Style.SCATTER))
    return chart


def _line(key: int, x: Floats, y: Floats) -> Series:
    return Series(_NAMES[key], x, y, key, Style.DASHED if key == REFERENCE else Style.LINE)


def _histogram(traces: dict[int, RunSegment], axis: Axis) -> AnalysisChart:
    signals = {key: _known(s.values("time"), s.values(axis.name)) for key, s in traces.items()}
    columns = [values for _, values in signals.values()]
    low, high, step = _extent(columns, axis, _BINS)
    whole = not axis.unit and all(np.array_equal(each, np.round(each)) for each in columns)
    if whole and high - low <= _BINS:  # such as gears
        low, high, step = round(low) - 0.5, round(high) + 0.5, 1.0
    edges = np.linspace(low - 1e-8 * step, high + 1e-8 * step, round((high - low) / step) + 1)
    chart = AnalysisChart(
        f"Histogram of {axis.name}", axis, Axis("share", "Time", "", "%"), filled=True
    )
    for key, (time, values) in signals.items():
        outline = np.concatenate([[0], np.repeat(time_shares(time, values, edges), 2), [0]])
        chart.series.append(_line(key, np.repeat(edges, 2), outline))
    if len(columns[0]):
        mean, deviation = (  # rounding noise reads as zero
            each * axis.factor if abs(each) > 1e-6 * step else 0.0
            for each in (columns[0].mean(), columns[0].std())
        )
        chart.caption = f"mean {mean + axis.offset:.4g}, σ {deviation:.3g}".replace("-", "−")
    top = _extent([each.y for each in chart.series], chart.y)[1]
    chart.extent = (low - step, high + step), (0.0, top)
    return chart


def _spectrum(spec: ChartSpec, traces: dict[int, RunSegment], axis: Axis) -> AnalysisChart:
    if axis.offset:  # the amplitude of a temperature is a difference, so its zero is zero
        axis = Axis(axis.name, "", "K", "K")
    chart = AnalysisChart(f"Spectrum of {axis.name}", _FREQUENCY, axis._replace(title="Amplitude"))
    highest = 1.0
    for key, segment in traces.items():
        if (found := spectrum_of(segment.values("time"), segment.values(axis.name))) is None:
            continue
        frequency, level = found.frequency, found.amplitude
        if level.max() * axis.factor > 1e-6:
            chart.caption = chart.caption or f"peak at {frequency[level.argmax()]:.2f} Hz"
        reach = frequency[np.flatnonzero(level >= 0.03 * level.max())[-1]]
        if spec.sort == "density":
            level, reach = 10 * np.log10(found.density * axis.factor**2 + 1e-30), frequency[-1]
        highest = max(highest, min(nice_ceil(max(reach, 5.0)), frequency[-1]))
        chart.series.append(_line(key, frequency, level))
    shown = [(each, each.x <= highest) for each in chart.series]
    chart.series = [each._replace(x=each.x[kept], y=each.y[kept]) for each, kept in shown]
    chart.caption = chart.caption or "too short, or too steady"
    if spec.sort == "density":
        chart.title = f"Power density of {axis.name}"
        chart.y = Axis(axis.name, f"dB re 1 ({pretty(axis.unit_on_show) or 1})²/Hz", "", "")
        top = 10.0 * math.ceil(max((each.y.max() for each in chart.series), default=0) / 10)
        floor = top - _DECIBELS
        chart.series = [each._replace(y=np.maximum(each.y, floor)) for each in chart.series]
        chart.extent = (0.0, highest), (floor, top)
    else:
        peak = max([1e-6, *(float(each.y.max()) * axis.factor for each in chart.series)])
        step = nice_ceil(peak / 8)
        chart.extent = (0.0, highest), (0.0, math.ceil(peak / step) * step / axis.factor)
    return chart


def trace_of(segment: RunSegment, name: str) -> AnalysisChart:
    """One channel against time: the least and greatest of each short while, broken at gaps."""
    x, y = axis_of("time", "s"), axis_of(name, segment.run.unit(name))
    time, values = segment.values("time"), segment.values(name)
    starts = np.arange(0, len(time), len(time) // 300 + 1)
    ends = [np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)]
    time, values = np.repeat(time[starts], 2), np.column_stack(ends).ravel()
    chart = AnalysisChart(name, x, y)
    chart.extent = _extent([time], x, 40)[:2], _extent(_known(values), y)[:2]
    for first, end in spans_where(np.abs(values) < _LARGEST):
        chart.series.append(Series(name, time[first:end], values[first:end], OWN, listed=False))
    return chart


def analysis_chart(
    spec: ChartSpec, own: RunSegment, reference: RunSegment | None = None
) -> AnalysisChart | None:
    """A run without the channels has no trace. None if neither has them."""
    given = {OWN: own} | ({REFERENCE: reference} if reference else {})
    units = {
        key: [segment.run.unit(name) for name in spec.channels]
        for key, segment in given.items()
        if all(name in segment.run for name in spec.channels)
    }
    if not units:
        return None
    first = next(iter(units.values()))
    traces = {key: given[key] for key in units if units[key] == first}
    axes = list(map(axis_of, spec.channels, first))
    if spec.sort == "xy":
        chart = _xy(spec, traces, *axes)
    elif spec.sort == "histogram":
        chart = _histogram(traces, axes[0])
    else:
        chart = _spectrum(spec, traces, axes[0])
    chart.series = [each._replace(listed=REFERENCE in traces) for each in chart.series]
    return chart
