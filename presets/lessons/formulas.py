"""A lesson's formulas, such as `mean(ay[2:3]) in g`. Like a spreadsheet's, they are only
arithmetic on named numbers: they are parsed into a tree, and no code is ever run."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from presets.text.units import conversion, parse_quantity, size_of, unit_of
from sim.core.errors import InputError, quoted, unknown

LONGEST = 400  # characters
_DEEPEST = 40
# And how many arguments each takes.
FUNCTIONS = dict.fromkeys(("abs", "sqrt", "sin", "cos", "tan", "slope"), 1)
FUNCTIONS |= dict.fromkeys(("max", "min", "mean", "rms", "end", "when"), 1)
FUNCTIONS |= dict.fromkeys(("atan", "derivative", "integral"), 1)
FUNCTIONS |= {"hypot": 2, "angle": 2, "larger": 2, "smaller": 2, "lowpass": 2, "near": 3}
_OPERATORS: dict[type[ast.AST], str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OPERATORS |= {ast.Pow: "^", ast.USub: "minus", ast.And: "and", ast.Or: "or", ast.Not: "not"}
_OPERATORS |= {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_OPERATORS |= {ast.Eq: "==", ast.NotEq: "!="}
LOGICAL = ("<", "<=", ">", ">=", "==", "!=", "and", "or", "not", "near")
_SI_UNITS = ["", "m/s^2", "m", "s", "kg", "kg*m^2", "kg*m^2/s", "rad", "rad/s", "m/s", "N", "N*m"]
_SI_UNITS += ["N/m", "N*s/m", "N/rad", "Pa", "J", "Hz", "1/s", "rad/s^2", "W", "1/rad", "m^2"]
_SI_UNITS += ["kg/m^3"]
_SIGNS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "\n": " "})
_SIGNS |= str.maketrans({"²": "**2", "³": "**3", "÷": "/", "≠": "!="})
_SYNONYMS = {"velocity": "speed", "v": "speed", "acceleration": "ax", "t": "time", "height": "z"}
_SYNONYMS |= {"distance": "x", "position": "x", "heading": "yaw", "mass": "total_mass"}


class NumberWithUnit(float):
    """A number that was written with a unit, in SI."""

    unit = ""


class Operation(NamedTuple):
    name: str  # an operator or a function, "at" for x[t], or "during" for x[t0:t1]
    operands: tuple["Term", ...]


Term = float | str | Operation  # a string names a number


class Formula(NamedTuple):
    text: str
    term: Term
    unit: str = ""  # SI, which it is worked out in
    shown_in: str = ""

    @property
    def is_claim(self) -> bool:
        return isinstance(self.term, Operation) and self.term.name in LOGICAL


def names_in(term: Term) -> Iterator[str]:
    if isinstance(term, Operation):
        for each in term.operands:
            yield from names_in(each)
    elif isinstance(term, str):
        yield term


def si_unit(unit: str) -> str:
    for each in _SI_UNITS:
        with suppress(InputError):
            size_of(unit, each)
            return each
    raise InputError(f"unknown unit {quoted(unit)}; try one such as m, km/h, deg/s, g, kN or %")


def _base_unit(unit: str) -> str:
    """A temperature is worked out in kelvin."""
    with suppress(InputError):
        conversion("K", unit)
        return "K"
    return si_unit(unit)


def plain_name(name: str) -> str:
    """As a formula reads it, in any script."""
    return unicodedata.normalize("NFKC", name).lower()


def read_formula(raw: object, names: Collection[str]) -> Formula:
    """`names` are all that it may mention."""
    if not isinstance(raw, str) or not raw.strip() or len(raw) > LONGEST:
        raise InputError(f"expected a formula in quotes, of at most {LONGEST} characters")
    text, *units = re.split(r"\s+in\s+", raw.strip(), maxsplit=1)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text.translate(_SIGNS), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"{quoted(text)} is not a formula{_hint(text)}") from None
    shown_in = units[0] if units else ""
    return Formula(text, _term(tree.body, names, 0), _base_unit(shown_in), shown_in)


def _hint(text: str) -> str:
    if re.search(r"(?<![<>=!])=(?!=)", text):
        return "; compare with ==, <= or >=, or with near(a, b, '5 %')"
    if re.search(r"\d\s*[a-zA-Z°%]", text):
        return "; a number with a unit goes in 'single quotes'"
    return ""


def _unknown_name(name: str, names: Collection[str]) -> InputError:
    run, dot, word = name.rpartition(".")
    if word in _SYNONYMS:
        meant = run + dot + _SYNONYMS[word]
        for each in sorted(names, key=lambda each: (len(each), each)):
            if f".{each}".endswith(f".{meant}"):
                return InputError(f"unknown name {quoted(name)}; did you mean {each!r}?")
    return unknown("name", name, names)


def _check_share(node: ast.expr) -> None:
    """A bare 10 would be 1000%, and '0.1 m' would be 10%: either lets a false claim pass."""
    match node:
        case ast.Constant(value=str(text)) if unit_of(text) == "%":
            return
        case ast.Constant(value=int(value) | float(value)) if value < 1:
            return
    raise InputError(
        f"near() ends with a share, such as '10 %', not {ast.unparse(node)[:40]}; "
        "for a difference, write abs(a - b) < '2 m'"
    )


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr.lower()}"
    if isinstance(node, ast.Name):
        return node.id.lower()
    raise _refusal(node)


def _refusal(node: ast.expr) -> InputError:
    hint = "; write a decimal point" if isinstance(node, ast.Tuple) else ""
    return InputError(f"{quoted(ast.unparse(node))} is not allowed in a formula{hint}")


def _term(node: ast.expr, names: Collection[str], depth: int) -> Term:
    def operation(name: str, *operands: ast.expr) -> Operation:
        return Operation(name, tuple(_term(each, names, depth + 1) for each in operands))

    if depth > _DEEPEST:
        raise InputError("the formula is too long; split it into several measures")
    match node:
        case ast.Constant(value=str(text)):
            number = NumberWithUnit(parse_quantity(text, unit := _base_unit(unit_of(text))))
            number.unit = unit
            return number
        case ast.Constant(value=int(value) | float(value)) if abs(value) < 1e300:
            return float(value)
        case ast.Name() | ast.Attribute():
            if (name := _dotted(node)) not in names:
                raise _unknown_name(name, names)
            return name
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return operation(_OPERATORS[type(op)], operand)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return operation(_OPERATORS[type(op)], left, right)
        case ast.BoolOp(op, values):
            return operation(_OPERATORS[type(op)], *values)
        case ast.Compare(left, ops, others) if all(type(op) in _OPERATORS for op in ops):
            pairs = zip(ops, [left, *others], others, strict=False)
            tests = tuple(operation(_OPERATORS[type(op)], a, b) for op, a, b in pairs)
            return tests[0] if len(tests) == 1 else Operation("and", tests)
        case ast.Subscript(value, ast.Slice(lower, upper, None)):
            ends = lower or ast.Constant(0), upper or ast.Constant(1e9)
            return operation("during", value, *ends)
        case ast.Subscript(value, time) if not isinstance(time, ast.Slice):
            return operation("at", value, time)
        case ast.Call(ast.Name(called), arguments, []):
            if (name := called.lower()) not in FUNCTIONS:
                raise unknown("function", called, FUNCTIONS)
            if len(arguments) != FUNCTIONS[name]:
                raise InputError(f"{name}() takes {FUNCTIONS[name]}, not {len(arguments)}, values")
            if name == "near":
                _check_share(arguments[2])
            return operation(name, *arguments)
    raise _refusal(node)
