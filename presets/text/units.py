"""Numbers as people type them, with either decimal mark and perhaps a unit."""

import functools
import math
import re
import unicodedata
from decimal import Decimal, DecimalException

from sim.core.errors import InputError, quoted

_DEGREE = Decimal(math.pi / 180)
_POUND_FORCE, _INCH, _FOOT = Decimal("4.4482216152605"), Decimal("0.0254"), Decimal("0.3048")
_KILOGRAM_FORCE, _POUND = Decimal("9.80665"), Decimal("0.45359237")
_KIP = 1000 * _POUND_FORCE

# For each base unit, in which values are stored, the others allowed and their size. Sizes are
# decimal, so that "65 mm" gives the same bits as 0.065.
_FAMILIES: dict[str, dict[str, Decimal | str]] = {
    "": {"%": "0.01"},
    "m": {"mm": "0.001", "cm": "0.01", "km": "1000", "in": _INCH, "ft": _FOOT, "mi": 5280 * _FOOT},
    "m^2": {"cm^2": "0.0001", "ft^2": _FOOT**2},
    "s": {
        "ms": "0.001",
        "us": "0.000001",
        "ns": "0.000000001",
        "min": "60",
        "h": "3600",
        "day": "86400",
    },
    "kg": {"g": "0.001", "t": "1000", "lb": _POUND},
    "kg*m^2": {"lb*ft^2": _POUND * _FOOT**2},
    "kg/m^3": {"lb/ft^3": _POUND / _FOOT**3},
    "rad": {"deg": _DEGREE},
    "m/rad": {"mm/deg": Decimal("0.001") / _DEGREE, "in/deg": _INCH / _DEGREE},
    "rad/(m/s^2)": {"deg/g": _DEGREE / Decimal("9.81")},
    "rad/N": {"deg/kN": _DEGREE / 1000, "deg/N": _DEGREE, "deg/kip": _DEGREE / _KIP},
    "rad/(N*m)": {
        "deg/(kN*m)": _DEGREE / 1000,
        "deg/(N*m)": _DEGREE,
        "deg/(kip*ft)": _DEGREE / (_KIP * _FOOT),
    },
    "1/rad": {"1/deg": 1 / _DEGREE},
    "rad/s": {"deg/s": _DEGREE, "rpm": 6 * _DEGREE},
    "rpm": {"1/min": "1", "rad/s": 1 / (6 * _DEGREE)},
    "m/s": {
        "km/h": 1 / Decimal("3.6"),
        "kph": 1 / Decimal("3.6"),
        "mph": "0.44704",
        "in/s": _INCH,
        "knots": Decimal(1852) / 3600,
    },
    "m/s^2": {"g": "9.81"},
    "N": {
        "kN": "1000",
        "daN": "10",
        "kgf": _KILOGRAM_FORCE,
        "lbf": _POUND_FORCE,
        "lb": _POUND_FORCE,
    },
    "N*m/rad": {
        "N*m/deg": 1 / _DEGREE,
        "kN*m/deg": 1000 / _DEGREE,
        "kN*m/rad": "1000",
        "lbf*ft/deg": _POUND_FORCE * _FOOT / _DEGREE,
    },
    "N/rad": {"N/deg": 1 / _DEGREE, "kN/deg": 1000 / _DEGREE, "lbf/deg": _POUND_FORCE / _DEGREE},
    "N/m": {"N/mm": "1000", "kN/m": "1000", "kgf/mm": "9806.65", "lbf/in": _POUND_FORCE / _INCH},
    "N*s/m": {"kN*s/m": "1000", "N*s/mm": "1000", "lbf*s/in": _POUND_FORCE / _INCH},
    "N*m": {
        "kN*m": "1000",
        "daN*m": "10",
        "kgf*m": _KILOGRAM_FORCE,
        "lbf*ft": _POUND_FORCE * _FOOT,
        "lbf*in": _POUND_FORCE * _INCH,
    },
    "W": {"kW": "1000", "hp": 550 * _POUND_FORCE * _FOOT, "PS": 75 * _KILOGRAM_FORCE},
    "Pa": {"kPa": "1000", "MPa": "1000000", "bar": "100000", "psi": _POUND_FORCE / _INCH**2},
    "N*m*s": {"lbf*ft*s": _POUND_FORCE * _FOOT},
    "W/kg": {"hp/lb": 550 * _POUND_FORCE * _FOOT / _POUND},
    "kg*m^2/s": {"lb*ft^2/s": _POUND * _FOOT**2},
    "J": {"kJ": "1000", "MJ": "1000000", "ft*lbf": _POUND_FORCE * _FOOT},
    "N*s": {"lbf*s": _POUND_FORCE},
    "N/s": {"lbf/s": _POUND_FORCE},
    "m/s^3": {"g/s": "9.81"},
    "m^2/s^2": {"ft^2/s^2": _FOOT**2},
    "K": {},
}
# These have no size alone, as their zero is not that of kelvin: K = (value + offset) · size.
_TEMPERATURES = {
    "degC": (Decimal("273.15"), Decimal(1)),
    "degF": (Decimal("459.67"), 1 / Decimal("1.8")),
}
_QUANTITY = re.compile(r"([+-]?(?:\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d+)?)\s*(.*)", re.DOTALL)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’_](?=\d{3}(?!\d))")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_LONGEST = 80
_ASCII = str.maketrans(
    "−－＋．，０１２３４５６７８９", "--+.,0123456789"
)  # East Asian ones are wide
# Other spellings, as `_plain` leaves them.
_SPELLINGS = {
    **dict.fromkeys(("kmh", "km/hr", "kmph"), "km/h"),
    **dict.fromkeys(("m/s/s", "mps2"), "m/s2"),
    **dict.fromkeys(("r/min", "rev/min", "u/min"), "rpm"),
    **dict.fromkeys(("percent", "pct"), "%"),
    **dict.fromkeys(("lbft", "ftlb", "ftlbf", "lb/ft", "ft/lb"), "lbfft"),
    **dict.fromkeys(("lbin", "inlb", "inlbf"), "lbfin"),
    **dict.fromkeys(("kgm", "mkg", "kpm"), "kgfm"),
    **dict.fromkeys(("bhp", "whp"), "hp"),
    **dict.fromkeys(("foot", "feet"), "ft"),
    **dict.fromkeys(("inch", "inches"), "in"),
    **dict.fromkeys(("knot", "kt", "kts"), "knots"),
    "lb/in": "lbf/in",
    "cv": "ps",
    "days": "day",
    "millis": "ms",
    "μs": "us",
    "mps": "m/s",
    "mi/h": "mph",
    "dps": "deg/s",
}


class AmbiguousNumberError(InputError):
    pass


@functools.lru_cache(maxsize=1000)
def _plain(unit: str) -> str:
    """One spelling for `N·m`, `Nm` and `n m`."""
    unit = unicodedata.normalize("NFKC", unit.replace("º", "°")).lower().replace("°", "deg")
    unit = re.sub(r"[\s*·⋅.^-]", "", unit)
    unit = re.sub(r"^(deg|rad)(ree|ian)s?", r"\1", unit)
    unit = re.sub("sec(ond)?s?", "s", unit)
    unit = re.sub("met(er|re)s?", "m", unit).replace("lbs", "lb").replace("millim", "mm")
    return _SPELLINGS.get(unit, unit)


def units_for(base_unit: str) -> list[str]:
    """Those that convert to this one, itself first."""
    return [base_unit, *_FAMILIES.get(base_unit, {})]


def unit_named(spelling: str, base_unit: str) -> str | None:
    """Our spelling of a unit, if it converts to `base_unit`."""
    plain = _plain(spelling)
    return next((name for name in units_for(base_unit) if _plain(name) == plain), None)


@functools.lru_cache(maxsize=1000)
def is_unit(spelling: str) -> bool:
    return any(unit_named(spelling, base_unit) for base_unit in _FAMILIES)


def looks_like_unit(word: str) -> bool:
    """As `oz-in` and `yd/s` do, though we know neither."""
    parts = re.split(r"[/*·⋅.-]", word)
    return len(parts) > 1 and all(0 < len(p) < 4 for p in parts) and any(map(is_unit, parts))


def size_of(unit: str, base_unit: str) -> Decimal:
    """One `unit`, measured in the base unit."""
    family = {base_unit: "1", **_FAMILIES.get(base_unit, {})}
    for name, size in family.items():
        if _plain(name) == _plain(unit):
            return Decimal(size)
    allowed = ", ".join(name or "no unit" for name in family)
    raise InputError(f"wrong unit {quoted(unit)}; allowed: {allowed}")


def _scale(unit: str, base_unit: str) -> tuple[Decimal, Decimal]:
    """The offset and the size."""
    if base_unit == "K":
        for name, scale in _TEMPERATURES.items():
            if _plain(unit) in (_plain(name), name[-1].lower()):
                return scale
        if _plain(unit) != "k":
            raise InputError(f"wrong unit {quoted(unit)}; allowed: K, °C, °F")
    return Decimal(0), size_of(unit, base_unit)


def pretty(unit: str) -> str:
    return unit.replace("*", "·").replace("^2", "²").replace("^3", "³").replace("deg", "°")


def _decimal(digits: str, mark: str) -> Decimal:
    grouped = _GROUPED.fullmatch(digits)
    if grouped and len(re.findall("[.,]", digits)) > 1:
        digits = digits.replace(grouped[1], "")
    elif grouped and grouped[1] != mark and (grouped[1] == "," or mark == ","):
        whole, part = digits.replace(grouped[1], ""), digits.replace(grouped[1], mark or ".")
        raise AmbiguousNumberError(f"{digits!r} is ambiguous; write {whole} or {part}")
    try:
        return Decimal(digits.replace(",", "."))
    except DecimalException:
        raise InputError(f"{digits!r} is not a number") from None


def parse_quantity(text: str, base_unit: str, assumed: str | None = None, mark: str = "") -> float:
    """Read `"49 N/mm"` or `"1,5"`. A bare number is in the `assumed` unit, or else the base one.
    Unless `mark` says that the decimal mark is a comma, `1,500` is refused as ambiguous."""
    cleaned = re.sub(r"\s", " ", text[: _LONGEST + 1]).strip().translate(_ASCII)
    found = _QUANTITY.fullmatch(_SPACED_THOUSANDS.sub("", cleaned))
    if not found or len(text) > _LONGEST:
        raise InputError(f"{quoted(text)} is not a number")
    if found.string[found.end(1) :].startswith("-"):  # `0.5-` may be negative, and `1-2` a range
        raise InputError(f"{quoted(text)} is not a number; a minus sign goes in front")
    offset, size = _scale(found[2] or (base_unit if assumed is None else assumed), base_unit)
    try:
        number = _decimal(found[1], mark)
        return float((number + offset if offset else number) * size)
    except DecimalException:
        raise InputError(f"{quoted(text)} is too large a number") from None


def unit_of(text: str) -> str:
    found = _QUANTITY.fullmatch(_SPACED_THOUSANDS.sub("", text.strip()))
    return found[2] if found else ""


def _base_of_both(unit: str, other: str) -> str | None:
    """For two different units, of which the first is no base unit."""
    if unit in _FAMILIES or _plain(unit) == _plain(other):
        return None
    if {_plain(unit), _plain(other)} <= set(map(_plain, _TEMPERATURES)):
        return "K"
    return next((b for b in _FAMILIES if unit_named(unit, b) and unit_named(other, b)), None)


def in_unit(value: float, base_unit: str, shown_in: str) -> float:
    factor, offset = conversion(base_unit, shown_in)
    if offset or base_unit not in _FAMILIES:
        return value * factor + offset
    return value / float(size_of(shown_in, base_unit))


def conversion(base_unit: str, shown_in: str) -> tuple[float, float]:
    """What is shown is the value times the first, plus the second. Only a temperature has that.
    The value may also be in another unit of the same family, such as km/h."""
    if (common := _base_of_both(base_unit, shown_in)) is not None:
        (own_offset, own_size), (offset, size) = (_scale(u, common) for u in (base_unit, shown_in))
        return float(own_size / size), float(own_offset * own_size / size - offset)
    offset, size = _scale(shown_in, base_unit)
    return 1 / float(size), float(-offset)


def spelled(value: float, base_unit: str, shown_in: str, digits: int = 7) -> str:
    """For messages and lists: `49 N/mm`."""
    shown = float(f"{in_unit(value, base_unit, shown_in):.{digits}g}")
    return f"{shown:.7g} {pretty(shown_in)}".strip().replace(" °", "°")
