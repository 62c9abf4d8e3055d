"""Whether numbers are shown in metric or in US units. Files and scripts are always in SI.

Titles, notices and reasons are written in metric units, and converted only where they are shown."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from presets.text.units import in_unit, parse_quantity, pretty, spelled, unit_of
from sim.core.errors import unknown

METRIC, US = SYSTEMS = "metric", "us"
# By base unit and the metric unit in which it is shown. Any other is the same in both systems.
_US_UNITS = {
    "m": {"mm": "in", "cm": "in", "m": "ft", "km": "mi"},
    "m/rad": {"m/rad": "in/deg", "mm/deg": "in/deg"},
    "m^2": {"m^2": "ft^2"},
    "kg": {"kg": "lb", "t": "lb"},
    "m/s": {"km/h": "mph", "m/s": "mph"},
    "m/s^2": {"m/s^2": "g"},
    "N": {"N": "lbf", "kN": "lbf"},
    "N/m": {"N/m": "lbf/in", "N/mm": "lbf/in", "kN/m": "lbf/in"},
    "N*m": {"N*m": "lbf*ft", "kN*m": "lbf*ft"},
    "N*s/m": {"N*s/m": "lbf*s/in", "N*s/mm": "lbf*s/in", "kN*s/m": "lbf*s/in"},
    "N/rad": {"N/rad": "lbf/deg", "N/deg": "lbf/deg", "kN/deg": "lbf/deg"},
    "N*m/rad": {"N*m/rad": "lbf*ft/deg", "N*m/deg": "lbf*ft/deg", "kN*m/deg": "lbf*ft/deg"},
    "rad/N": {"rad/N": "deg/kip", "deg/N": "deg/kip", "deg/kN": "deg/kip"},
    "rad/(N*m)": dict.fromkeys(("rad/(N*m)", "deg/(N*m)", "deg/(kN*m)"), "deg/(kip*ft)"),
    "N*m*s": {"N*m*s": "lbf*ft*s"},
    "W/kg": {"W/kg": "hp/lb"},
    "W": {"W": "hp", "kW": "hp"},
    "Pa": {"Pa": "psi", "kPa": "psi", "MPa": "psi", "bar": "psi"},
    "K": {"degC": "degF"},
    "J": {"J": "ft*lbf", "kJ": "ft*lbf", "MJ": "ft*lbf"},
    "kg*m^2": {"kg*m^2": "lb*ft^2"},
    "kg*m^2/s": {"kg*m^2/s": "lb*ft^2/s"},
    "kg/m^3": {"kg/m^3": "lb/ft^3"},
    "N*s": {"N*s": "lbf*s"},
    "N/s": {"N/s": "lbf/s"},
    "m/s^3": {"m/s^3": "g/s"},
    "m^2/s^2": {"m^2/s^2": "ft^2/s^2"},
}
_WRITTEN = {
    spelling: (base_unit, metric)
    for base_unit, units in _US_UNITS.items()
    for metric in units
    for spelling in (metric, pretty(metric))
}
_NUMBER = r"(?:(?<![\w.])[-−])?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d\d?)?"
# Several numbers may share one unit, as in "from 120 to 60 km/h" and "1, 2 and 3 m". What is in
# quotes was typed by the user, and what has a suffix is a file's name, so those stay as they are.
_SHARING = (
    rf"(?:(?:{_NUMBER}, ){{1,6}}(?={_NUMBER} and ))?"
    rf"(?:{_NUMBER}(?: to | and | or less to | or | × | → | ± |–|-)){{0,2}}"
)
_QUANTITIES = re.compile(
    r"(?<!\w)'[^'\n]{1,80}'(?!\w)|"
    rf"(?<![\w.,/])({_SHARING}{_NUMBER})([ \u00a0]|(?=°))"
    rf"({'|'.join(map(re.escape, sorted(_WRITTEN, key=len, reverse=True)))})(?![\w/·*^'’]|\.[a-z])"
)
# As `check_number` words it: the value is bare and in SI, and the friendly range is in brackets.
_REFUSAL = re.compile(
    rf"(?<![\w.,])({_NUMBER}) is out of range; allowed: ({_NUMBER}) (\S+) to ({_NUMBER}) \3"
    r"(?: \([^()]+ to ([^()]+)\))?"
)
# In the help of a damping rate. With a number before it, that number would change too.
_PER_SPEED = re.compile(r"^([^\d\n]* (?:per|each)) m/s\b", re.MULTILINE)
_BASE_UNITS = {pretty(base_unit): base_unit for base_unit in _US_UNITS}
_system = ""  # until one is chosen
_held_metric = ContextVar("held_metric", default=False)


def unit_system() -> str:
    return METRIC if _held_metric.get() else _system or METRIC


def set_unit_system(name: str) -> None:
    """`"metric"` or `"us"`, for the reports and charts that are made from now on. Numbers that
    calls take and return, and those in presets, CSV and JSON, are in SI units either way."""
    global _system
    if name not in SYSTEMS:
        raise unknown("unit system", name, SYSTEMS)
    _system = name


def default_to(name: str) -> None:
    """Unless a system has been chosen already, as on the command line, or this is none."""
    if not _system and name in SYSTEMS:
        set_unit_system(name)


@contextmanager
def in_metric() -> Iterator[None]:
    """For words that a script or a file gets, whatever the setting. Other threads keep theirs."""
    token = _held_metric.set(True)
    try:
        yield
    finally:
        _held_metric.reset(token)


def displayed(base_unit: str, metric: str) -> str:
    """The unit that takes the place of this metric one. A maths channel's or a log's values may
    be stored in that unit itself, such as km/h."""
    if unit_system() != US:
        return metric
    if base_unit == metric and metric in _WRITTEN:
        base_unit, metric = _WRITTEN[metric]
    return _US_UNITS.get(base_unit, {}).get(metric, metric)


def shown(value: float, base_unit: str, metric: str) -> tuple[float, str]:
    """The number, and its unit as it is printed."""
    unit = displayed(base_unit, metric)
    return in_unit(value, base_unit, unit), pretty(unit)


def shown_text(value: float, base_unit: str, metric: str, digits: int = 0) -> str:
    """With its unit. Unless it is told, it has seven figures, or five once it is converted."""
    unit = displayed(base_unit, metric)
    return spelled(value, base_unit, unit, digits or (7 if unit == metric else 5))


def force_text(newtons: float) -> str:
    """To about three figures."""
    number, unit = shown(newtons, "N", "kN" if abs(newtons) >= 999.5 else "N")
    places = (2 if abs(number) < 9.995 else 1) if unit == "kN" else 0
    return f"{number:z.{places}f} {unit}".replace("-", "−")


def _converted(written: str, base_unit: str, metric: str) -> str:
    """To as many figures as it had, and at least two."""
    digits = written.replace(",", "")
    number = shown(parse_quantity(digits, base_unit, metric), base_unit, metric)[0]
    digits = digits.partition("e")[0]
    significant = digits.strip("-−0") if "." not in digits else digits.replace(".", "")
    figures = max(len(significant.lstrip("-−0")), 2)
    places = max(figures - 1 - math.floor(math.log10(abs(number))), 0) if abs(number) > 1e-9 else 0
    if "." not in digits and abs(number) >= 100:
        places = 0
    text = f"{number:z.{places}f}".replace("-", "−")
    return text if "." in digits else text.removesuffix(".0")


def _refusal(found: re.Match[str]) -> str:
    if (base_unit := _BASE_UNITS.get(found[3])) is None:
        return found[0]
    metric = _WRITTEN.get(unit_of(found[5] or ""), (base_unit, base_unit))[1]
    value, low, high = (
        shown_text(parse_quantity(found[group], base_unit), base_unit, metric)
        for group in (1, 2, 4)
    )
    return f"{value} is out of range; allowed: {low} to {high}"


def in_shown_units(text: str) -> str:
    """A sentence with its metric quantities converted. °C is taken as a temperature, so write a
    difference of two in K."""

    def replace(found: re.Match[str]) -> str:
        if found[1] is None or len(found[1]) > 60:  # no measurement
            return found[0]
        base_unit, metric = _WRITTEN[found[3]]
        numbers = re.sub(_NUMBER, lambda each: _converted(each[0], base_unit, metric), found[1])
        return numbers + found[2] + pretty(displayed(base_unit, metric))

    if unit_system() == METRIC:
        return text
    text = _PER_SPEED.sub(r"\1 in/s", _REFUSAL.sub(_refusal, text))
    return _QUANTITIES.sub(replace, text)
