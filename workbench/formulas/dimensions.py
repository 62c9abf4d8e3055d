"""Follows units through a formula: it finds the result's, converts what is added or compared,
and refuses what makes no sense."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from presets.lessons.formulas import LOGICAL, NumberWithUnit, Operation, Term, names_in, si_unit
from presets.text.units import conversion, pretty, size_of
from sim.core.errors import InputError
from workbench.formulas.calculator import NotMeasuredError, evaluate

# Powers of kg, m and s. The first that fits names a result.
_NAMED = {"N": (1, 1, -2), "N*m": (1, 2, -2), "J": (1, 2, -2), "W": (1, 2, -3), "Pa": (1, -1, -2)}
_NAMED |= {"N/m": (1, 0, -2), "N*s/m": (1, 0, -1), "N*s": (1, 1, -1), "N/s": (1, 1, -3)}
_NAMED |= {"1/s": (0, 0, -1), "Hz": (0, 0, -1)}
_BASES = ("kg", "m", "s")
_ALIKE = ("+", "-", "hypot", "angle", "larger", "smaller", "<", "<=", ">", ">=", "==", "!=", "near")
_OF_ANGLES = ("sin", "cos", "tan")
_SELECTING = ("at", "during", "max", "min", "mean", "rms", "end", "abs", "minus", "lowpass")


class Unit(NamedTuple):
    powers: Mapping[str, float]  # of kg, m, s and rad, and of any unit that is not known
    size: float = 1.0  # in SI
    name: str | None = None  # as a channel states it
    certain: bool = True  # if not, it fits any other
    bare: bool = False  # of numbers alone: a plain factor, but in a sum it has the other's unit

    @property
    def dimensions(self) -> dict[str, float]:
        """An angle has none."""
        return {base: power for base, power in self.powers.items() if base != "rad"}

    def times(self, other: "Unit", exponent: float = 1.0) -> "Unit":
        """This × other^exponent."""
        powers = {
            base: power
            for base in {**self.powers, **other.powers}
            if (power := round(self.powers.get(base, 0) + exponent * other.powers.get(base, 0), 9))
        }
        name = self.name if not other.powers and other.size == 1 else None
        if not self.powers and self.size == 1 and exponent == 1:
            name = other.name
        size = self.size * other.size**exponent
        return Unit(powers, size, name, self.certain and other.certain, self.bare and other.bare)

    def si_name(self) -> str:
        powers = self.powers if self.dimensions.keys() <= {"s"} else self.dimensions
        for name, named in _NAMED.items():
            if powers == _powers(named):
                return name
        above, below = (
            [
                base if abs(power) == 1 else f"{base}^{abs(power):g}"
                for base, power in powers.items()
                if sign * power > 0
            ]
            for sign in (1, -1)
        )
        return "/".join(["*".join(above) or "1" * bool(below), *below])

    def __str__(self) -> str:
        return pretty(self.name or self.si_name()) or "no unit"


UNKNOWN = Unit({}, certain=False)
_NONE, _BARE, _SECOND, _RADIAN = Unit({}), Unit({}, bare=True), Unit({"s": 1}), Unit({"rad": 1})


def _powers(of_bases: tuple[int, int, int]) -> dict[str, float]:
    return {base: power for base, power in zip(_BASES, of_bases, strict=True) if power}


def unit_from(text: str) -> Unit:
    """One that is not known, such as a logger's volts, is a dimension of its own."""
    size, spelled, unit = 1.0, text, _NONE
    with suppress(InputError):
        size = float(size_of(text, spelled := si_unit(text)))
    for sign, base, power in re.findall(r"([*/]?)([^*/^]+)(?:\^(\d+(?:\.\d+)?))?", spelled):
        if base != "1":
            part = Unit(_powers(_NAMED[base]) if base in _NAMED else {base: 1})
            unit = unit.times(part, float(power or 1) * (-1 if sign == "/" else 1))
    return Unit(unit.powers, size, text)


def _scaled(term: Term, factor: float) -> Term:
    return term if factor == 1 else Operation("*", (term, NumberWithUnit(factor)))


def has_bare_factor(term: Term) -> bool:
    if not isinstance(term, Operation):
        return False
    is_scaled = term.name in ("*", "/") and any(type(each) is float for each in term.operands)
    return is_scaled or any(map(has_bare_factor, term.operands))


def factor_hint(term: Term) -> str:
    """For the end of a message about its unit."""
    return "; a factor that has a unit goes in quotes, as in '2.6 m'" * has_bare_factor(term)


def is_difference(term: Term) -> bool:
    """A difference of temperatures has no offset between its units."""
    if not isinstance(term, Operation):
        return False
    if term.name in ("*", "/"):
        return any(map(is_difference, term.operands))
    return term.name == "-" or (term.name in _SELECTING and is_difference(term.operands[0]))


def converted(term: Term, unit: Unit, wanted: Unit, problem: str) -> Term:
    """`problem` is the message for units that do not fit, with a place for each."""
    if unit.bare:
        return term
    if unit.dimensions != wanted.dimensions and unit.certain and wanted.certain:
        raise InputError(problem.format(unit, wanted) + factor_hint(term))
    return _scaled(term, unit.size / wanted.size)


def _number(term: Term) -> float | None:
    """Its value, if it names nothing."""
    with suppress(NotMeasuredError, InputError):
        if not any(names_in(term)) and isinstance(value := evaluate(term, float), float):
            return value
    return None


def _alike(name: str, terms: list[Term], units: list[Unit]) -> tuple[Term, Unit]:
    """The first two are brought to one unit."""
    common = max(units[:2], key=lambda u: (not u.bare, u.certain, bool(u.powers), bool(u.name)))
    verb = {"+": "add", "-": "subtract"}.get(name, "compare")
    problem = f"cannot {verb} values in different units: {{}} and {{}}"
    pair = [converted(terms[i], units[i], common, problem) for i in (0, 1)]
    result = _NONE if name in LOGICAL else _RADIAN if name == "angle" else common
    return Operation(name, (*pair, *terms[2:])), result


def _power(terms: list[Term], base: Unit, exponent: float | None) -> tuple[Term, Unit]:
    in_si = Operation("^", (_scaled(terms[0], base.size), terms[1]))
    if exponent is None:
        return in_si, UNKNOWN if base.dimensions or not base.certain else _NONE
    return in_si, _BARE.times(base._replace(size=1.0, name=None), exponent)


def with_units(term: Term, unit_of: Callable[[str], Unit]) -> tuple[Term, Unit]:
    """The term with the conversions that it needs, and the unit of its value."""
    if isinstance(term, float):
        return term, unit_from(term.unit) if isinstance(term, NumberWithUnit) else _BARE
    if isinstance(term, str):
        return term, unit_of(term)
    name, found = term.name, [with_units(each, unit_of) for each in term.operands]
    terms, units = [each[0] for each in found], [each[1] for each in found]
    unit = units[0]
    if name in _ALIKE:
        return _alike(name, terms, units)
    if name == "^":
        terms[1] = converted(terms[1], units[1], _NONE, "a power cannot be in {}")
        return _power(terms, unit, _number(term.operands[1]))
    if name == "sqrt":
        return _power([*terms, 0.5], unit, 0.5)
    if name in ("*", "/"):
        unit = unit.times(units[1], 1 if name == "*" else -1)
    elif name in ("slope", "derivative", "integral"):
        unit = unit.times(_SECOND, 1 if name == "integral" else -1)
    elif name in (*_OF_ANGLES, "atan"):
        terms[0] = converted(terms[0], unit, _NONE, name + "() cannot take a value in {}")
        unit = _RADIAN if name == "atan" else _NONE
    elif name in ("at", "during"):
        times = zip(terms[1:], units[1:], strict=True)
        terms[1:] = [converted(*each, _SECOND, "[time] is in s, not in {}") for each in times]
    elif name == "lowpass":
        terms[1] = converted(terms[1], units[1], unit_from("Hz"), "a cut-off is in Hz, not in {}")
    elif name in LOGICAL or name == "when":
        unit = _SECOND if name == "when" else _NONE
    return Operation(name, tuple(terms)), unit


def in_named_unit(term: Term, unit: Unit, asked: str) -> tuple[Term, str]:
    """In the unit that was `asked` for, or else in its channels' own, or else in SI."""
    if asked and unit.powers == {"K": 1} and asked != "K":
        if is_difference(term):
            raise InputError(f"a difference of temperatures is in K, not in {pretty(asked)}")
        factor, offset = conversion("K", asked)
        return Operation("+", (_scaled(term, factor), offset)), asked
    if asked:
        problem = "the result is in {}, which cannot be given in {}"
        return converted(term, unit, unit_from(asked), problem), asked
    if unit.name is not None and unit.certain:
        return term, unit.name
    in_si = _scaled(term, 1.0 if math.isclose(unit.size, 1) else unit.size)
    return in_si, unit.si_name() if unit.certain else ""
