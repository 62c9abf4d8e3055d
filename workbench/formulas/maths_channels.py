"""A channel that is worked out from others by a formula."""

import keyword
import re
from collections.abc import Collection, Mapping

import numpy as np

from presets.lessons.formulas import Operation, Term, names_in, read_formula
from sim.core.channels import Channel, channel
from sim.core.errors import InputError, quoted
from sim.core.records import Floats
from workbench.formulas.calculator import NotMeasuredError, Signal, evaluate
from workbench.formulas.dimensions import in_named_unit, is_difference, unit_from, with_units
from workbench.recording.recording import LARGEST, Recording

_NAME = re.compile(r"[a-z_]\w*(\.[a-z_]\w*)*", re.IGNORECASE | re.ASCII)
_LONGEST_NAME = 60
_SHOWN_IN = {"rad/s": "deg/s", "W": "kW"}


def check_channel_name(name: object, taken: Collection[str]) -> str:
    if (
        not isinstance(name, str)
        or len(name) > _LONGEST_NAME
        or not _NAME.fullmatch(name)
        or any(map(keyword.iskeyword, name.split(".")))
    ):
        raise InputError(
            f"{quoted(name)} cannot name a channel; use up to {_LONGEST_NAME} letters, digits "
            "and _, as in front_load"
        )
    if name.lower() in map(str.lower, taken):
        raise InputError(f"there is a channel {quoted(name)} already; choose another name")
    return name


def _renamed(term: Term, names: dict[str, str]) -> Term:
    if isinstance(term, Operation):
        return Operation(term.name, tuple(_renamed(each, names) for each in term.operands))
    return names[term] if isinstance(term, str) else term


def _read(formula: str, channels: Collection[str]) -> tuple[Term, str]:
    """Its term, and the unit that it asks for. Case does not matter, and a channel whose name is
    no plain word goes in `backticks`."""
    names = {name.lower(): name for name in channels}
    names |= {name: name for name in channels if name.islower()}

    def stand_in(found: re.Match[str]) -> str:
        if (name := found[1] if found[1] in channels else names.get(found[1].lower())) is None:
            raise InputError(f"unknown name {quoted(found[1])}")
        names[word := f"__{len(names)}"] = name
        return word

    text = re.sub("`([^`]*)`", stand_in, formula) if isinstance(formula, str) else formula
    read = read_formula(text, names)
    return _renamed(read.term, names), read.shown_in


def channels_used(formula: str, channels: Collection[str]) -> set[str]:
    return set(names_in(_read(formula, channels)[0]))


def _with_unit(formula: str, units: Mapping[str, str]) -> tuple[Term, str]:
    term, asked = _read(formula, units)
    return in_named_unit(*with_units(term, lambda name: unit_from(units[name])), asked)


def channel_of(formula: str, units: Mapping[str, str]) -> Channel:
    """`units` are those of the channels that it may use."""
    (term, asked), unit = _read(formula, units), _with_unit(formula, units)[1]
    as_it_is = asked or (unit == "K" and is_difference(term))
    found: Channel = channel(unit, f"= {formula}", unit if as_it_is else _SHOWN_IN.get(unit, ""))
    return found


def work_out(run: Recording, formula: str) -> tuple[Floats, str]:
    """Its value at each sample, with NaN where it has none, and its unit."""
    term, unit = _with_unit(formula, {name: run.unit(name) for name in run})
    time = run.part("time")
    try:
        result = evaluate(term, lambda name: Signal(time, run.part(name)))
    except NotMeasuredError as error:
        raise InputError(str(error)) from None
    if not isinstance(result, Signal):
        values = np.full(len(time), result)
    elif result.time is time:
        values = result.values
    else:
        values = np.interp(time, *result, left=np.nan, right=np.nan)
    return np.where(np.abs(values) < LARGEST, values, np.nan), unit
