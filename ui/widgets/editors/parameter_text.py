"""Parameters' names and values as the user reads and types them."""

import re

from presets.text.unit_system import displayed, shown_text
from presets.text.units import in_unit
from presets.text.wording import capitalised
from sim.core.parameters import Curve, Number, Parameter, Series, Switch, Value

_FASTEST_STROKE = 10  # m/s; a curve that must end by here is a damper's


def curve_unit(axis: Number) -> str:
    """The one in which an axis of a curve is shown and typed."""
    unit = displayed(axis.unit, axis.shown_in)
    return "in/s" if unit == "mph" and axis.high <= _FASTEST_STROKE else unit


def value_text(parameter: Parameter, value: Value) -> str:
    if isinstance(parameter, Number):
        return shown_text(value, parameter.unit, parameter.shown_in)
    if isinstance(parameter, Switch):
        return "on" if value else "off"
    if isinstance(parameter, Series):
        return "; ".join(f"{item:g}" for item in value)
    if isinstance(parameter, Curve):
        x, y = parameter.x, parameter.y
        return "; ".join(
            f"{in_unit(a, x.unit, curve_unit(x)):g}: {in_unit(b, y.unit, curve_unit(y)):g}"
            for a, b in value
        )
    return str(value) or "none"


def list_items(text: str) -> list[str]:
    return [item for item in re.split(r";|,\s", text.strip("[] ")) if item.strip()]


_WORDS = {"abs": "ABS", "com": "COM", "anti roll": "anti-roll"}


def in_words(key: str) -> str:
    """`suspension.front` as `Suspension · front`."""
    words = f" {key.replace('_', ' ').replace('.', ' · ')} "
    for plain, proper in _WORDS.items():
        words = words.replace(f" {plain} ", f" {proper} ")
    words = words.strip()
    return capitalised(words)
