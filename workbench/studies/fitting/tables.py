"""A fit's figures in words, as the command, the dock and the report all show them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Number
from workbench.charts.chart import Axis
from workbench.charts.labels import fixed, number
from workbench.studies.comparison.overlays import channel_axis, difference_axis, error_words
from workbench.studies.comparison.sensors import EXACT
from workbench.studies.fitting.findings import Findings
from workbench.studies.parameters import value_in_use


class ValueRow(NamedTuple):
    name: str
    fitted: str  # with its uncertainty
    was: str
    remark: str = ""


class ErrorRow(NamedTuple):
    channel: str
    after: str
    before: str
    uncorrected: str  # after, but without the sensor corrections


def value_words(axis: Axis, value: float, uncertainty: float = math.inf) -> str:
    """To the second figure of its uncertainty, or else to four figures."""
    shown, spread = axis.shown(value), uncertainty * axis.factor
    if 0 < spread < math.inf:
        decimals = min(max(1 - math.floor(math.log10(spread)), 0), 9)
        words = f"{fixed(shown, decimals)} ± {fixed(spread, decimals)}"
    else:
        words = number(shown, ".0f" if abs(shown) >= 999.95 else ".4g")
    return axis.with_unit(words)


def parameter_axis(vehicle: Vehicle, key: str) -> Axis:
    parameter = vehicle.parameters[key]
    assert isinstance(parameter, Number)
    return Axis(key, key, parameter.unit, parameter.shown_in)


def _remark(fit: Findings, key: str) -> str:
    if key in fit.unsettled:
        return "not settled"
    if key in fit.at_bound:
        return f"at its {fit.at_bound[key]} end"
    if key not in fit.uncertainty:
        return "tied"
    twins = [pair[pair[0] == key] for pair in fit.confounded if key in pair]
    return f"hard to tell from {twins[0]}" if twins else ""


def parameter_rows(fit: Findings) -> Iterator[ValueRow]:
    for key, value in fit.values.items():
        axis = parameter_axis(fit.vehicle, key)
        fitted = value_words(axis, value, fit.uncertainty.get(key, math.inf))
        was = value_words(axis, value_in_use(fit.original, key))
        yield ValueRow(key, fitted, was, _remark(fit, key))


def sensor_rows(fit: Findings) -> Iterator[ValueRow]:
    for channel, sensor in fit.sensors.items():
        axes = {
            "offset": difference_axis(channel_axis(fit.vehicle, channel)),
            "scale": Axis("", "", "", ""),
            "delay": Axis("", "", "s", "ms"),
        }
        for (field, axis), value, exact in zip(axes.items(), sensor, EXACT, strict=True):
            if value != exact:
                name = f"{channel}.{field}"
                fitted = value_words(axis, value, fit.sensor_uncertainty.get(name, math.inf))
                yield ValueRow(name, fitted, value_words(axis, exact))


def error_rows(fit: Findings, held_out: bool) -> Iterator[ErrorRow]:
    """Of the channels that were fitted, and of the speed that the model held."""
    errors = [fit.errors_of(which, held_out) for which in ErrorRow._fields[1:]]
    for channel in dict.fromkeys([*fit.channels, "speed"]):
        if channel in errors[0]:
            axis = channel_axis(fit.vehicle, channel)
            yield ErrorRow(channel, *(error_words(axis, each[channel]) for each in errors))


def error_tables(fit: Findings) -> dict[str, list[ErrorRow]]:
    """By their titles."""
    titles = {"RMS error, fitted": False, "RMS error, kept out": True}
    return {title: rows for title, out in titles.items() if (rows := list(error_rows(fit, out)))}
