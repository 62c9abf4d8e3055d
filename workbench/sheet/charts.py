"""The charts of a set-up sheet. A second set-up is drawn dashed, behind the first."""

from collections.abc import Sequence

import numpy as np

from presets.text.unit_system import shown
from sim.core.records import Floats
from sim.core.vectors import GRAVITY
from sim.steady.drive import drive_table
from sim.steady.sections import chart_speeds
from workbench.charts.chart import Axis, Chart, Series, Style
from workbench.recording.signals import spans_where
from workbench.sheet.figures import SetupSheet, analyses_of
from workbench.sheet.limits import Envelope
from workbench.sheet.yaw_moments import MomentDiagram

_SPEED = Axis("speed", "Speed", "m/s", "km/h")
_LATERAL = Axis("ay", "Lateral, to the left", "m/s^2", "g")
_STYLES = Style.LINE, Style.DASHED
_ROUND_SPEEDS = 10, 20, 25, 30, 40, 50, 60, 80, 100  # km/h or mph between a g-g chart's rings


def _ring_speeds(limits: Envelope) -> Floats:
    factor = _SPEED.factor
    step = next((s for s in _ROUND_SPEEDS if 4.4 * s > factor * limits.speeds[-1]), 120) / factor
    return np.arange(step, 0.92 * limits.speeds[-1], step)


def envelope_chart(envelopes: Sequence[Envelope]) -> Chart:
    chart = Chart("g-g-v envelope", _LATERAL, Axis("ax", "Forward", "m/s^2", "g"))
    for limits, style in zip(envelopes, _STYLES, strict=False):
        for colour, speed in enumerate(_ring_speeds(envelopes[0])):
            name, listed = "{:.0f} {}".format(*shown(speed, "m/s", "km/h")), style is Style.LINE
            chart.series.append(Series(name, *limits.outline(speed), colour, style, listed))
    return chart


def limits_chart(envelopes: Sequence[Envelope]) -> Chart:
    chart = Chart("Limits against speed", _SPEED, Axis("limit", "Limit", "m/s^2", "g"))
    for limits, style in zip(envelopes, _STYLES, strict=False):
        speeds = np.linspace(0.0, limits.speeds[-1], 160)
        for colour, limit in enumerate((limits.lateral, limits.braking, limits.traction)):
            listed = style is Style.LINE
            chart.series.append(
                Series(limit.__name__, speeds, limit(speeds), colour, style, listed)
            )
    return chart


def _pieces(x: Floats, y: Floats) -> list[tuple[Floats, Floats]]:
    """The stretches of a curve between its gaps."""
    spans = spans_where(np.isfinite(y))
    return [(x[first:end], y[first:end]) for first, end in spans if end - first > 1]


def moment_chart(diagrams: Sequence[MomentDiagram]) -> Chart:
    """Of a second set-up it shows only a faint net."""
    first, moment = diagrams[0], Axis("yaw_moment", "Yaw moment", "N*m", "kN*m")
    chart = Chart("Yaw-moment diagram", _LATERAL, moment, caption=f"{3.6 * first.speed:.0f} km/h")
    for diagram in reversed(diagrams):
        families = (
            ("sideslip", diagram.sideslip, diagram.lateral, diagram.yaw_moment),
            ("steering", diagram.steer, diagram.lateral.T, diagram.yaw_moment.T),
        )
        for colour, (word, angles, lateral, moments) in enumerate(families):
            name = f"{word}, every {np.degrees(angles[2] - angles[0]):.1f}°"
            curves = zip(lateral[::2], moments[::2], strict=True)
            lines = [piece for x, y in curves for piece in _pieces(x, y)]
            for i, (x, y) in enumerate(lines):
                own = Series(name, x, y, colour, Style.LINE, i == 0)
                chart.series.append(
                    own if diagram is first else Series(name, x, y, -1, Style.FAINT, False)
                )
    return chart


def tractive_chart(sheets: Sequence[SetupSheet]) -> Chart:
    """At full throttle, where the clutch is shut; first gear includes the launch."""
    chart = Chart("Tractive force in each gear", _SPEED, Axis("force", "Force", "N", "kN"))
    for sheet, style in zip(sheets, _STYLES, strict=False):
        drive, listed = analyses_of(sheet.vehicle).drive(sheet.vehicle.model), style is Style.LINE
        table = drive_table(drive, chart_speeds(drive))
        for row, force in enumerate(table.force):
            in_use = (table.clutch_slips[row] == 0.0) | (row == 0)
            in_use[1:] &= force[:-1] > 0.0
            name = str(row + 1) if len(table.force) > 1 else "drive"
            chart.series.append(
                Series(name, table.speeds[in_use], force[in_use], row, style, listed)
            )
        drag, at_100 = sheet["drag_100"] or 0.0, sheet["rolling_resistance_100"] or 0.0
        rolling = at_100 / (sheet.vehicle.total_mass * GRAVITY + (sheet["downforce_100"] or 0.0))
        at_rest = rolling * sheet.vehicle.total_mass * GRAVITY
        load = at_rest + (drag + at_100 - at_rest) * (3.6 * table.speeds / 100) ** 2
        chart.series.append(Series("road load", table.speeds, load, -1, style, listed))
    return chart


def brake_chart(sheets: Sequence[SetupSheet]) -> Chart:
    """The ideal share is the front's share of the load, which grows with the deceleration."""
    share = Axis("front_share", "Front share", "", "%")
    chart = Chart("Brake balance", Axis("deceleration", "Deceleration", "m/s^2", "g"), share)
    chart.stretched = True
    for sheet, style in zip(sheets, _STYLES, strict=False):
        ideal = sheet.figures["ideal_brake_balance"]
        terms, listed = {term.symbol: term.value for term in ideal.terms}, style is Style.LINE
        ends = np.array([0.0, terms["μ"] * GRAVITY])
        chart.series.append(
            Series("ideal", ends, np.array([terms["w"], ideal.value]), 0, style, listed)
        )
        if (actual := sheet["brake_balance"]) is not None:
            chart.series.append(Series("actual", ends, np.full(2, actual), 1, style, listed))
    return chart
