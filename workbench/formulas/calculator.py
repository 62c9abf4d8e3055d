"""Evaluates a formula. A value is one number, or a signal: a number at each time."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from presets.lessons.formulas import Term
from sim.core.errors import InputError
from sim.core.records import Floats
from workbench.recording.signals import derivative, integral, lowpass


class Signal(NamedTuple):
    time: Floats
    values: Floats


class NotMeasuredError(Exception):
    """The run does not have what was asked for, such as the moment of a stop that never came.
    Its message is the reason."""


Quantity = float | Signal
_AT_EACH_TIME: Mapping[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "not": np.logical_not,
    "minus": np.negative,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "atan": np.arctan,
    "hypot": np.hypot,
    "larger": np.maximum,
    "smaller": np.minimum,
    "angle": lambda x, y: np.unwrap(a) if np.ndim(a := np.arctan2(y, x)) else a,
    "and": lambda *all_of: functools.reduce(np.logical_and, all_of),
    "or": lambda *any_of: functools.reduce(np.logical_or, any_of),
    "near": lambda value, target, share: np.abs(value - target) <= share * np.abs(target),
}


def _extent(signal: Signal) -> str:
    return f"{signal.time[0]:.4g} to {signal.time[-1]:.4g} s; is the duration long enough?"


def _at(signal: Signal, time: float) -> float:
    if not signal.time[0] - 1e-9 <= time <= signal.time[-1] + 1e-9:
        raise NotMeasuredError(f"{time:g} s is outside {_extent(signal)}")
    return float(np.interp(time, *signal))


def _during(signal: Signal, start: float, end: float) -> Signal:
    inside = (start - 1e-9 <= signal.time) & (signal.time <= end + 1e-9)
    if inside.sum() < 2:
        raise NotMeasuredError(f"the stretch from {start:g} s holds nothing of {_extent(signal)}")
    return Signal(signal.time[inside], signal.values[inside])


def _when(signal: Signal) -> float:
    if not signal.values.any():
        raise NotMeasuredError(f"what when() waits for never happens in {_extent(signal)}")
    return float(signal.time[(signal.values != 0).argmax()])


def _known(signal: Signal) -> Floats:
    """Without a log's gaps, unless it has nothing else."""
    gaps = np.isnan(signal.values)
    return signal.values if gaps.all() else signal.values[~gaps]


_OVER_TIME: Mapping[str, Callable[..., Quantity]] = {
    "max": lambda signal: float(_known(signal).max()),
    "min": lambda signal: float(_known(signal).min()),
    "mean": lambda signal: float(_known(signal).mean()),
    "rms": lambda signal: float(np.sqrt(np.mean(_known(signal) ** 2))),
    "end": lambda signal: float(signal.values[-1]),
    "slope": lambda signal: Signal(signal.time, derivative(*signal)),
    "derivative": lambda signal: Signal(signal.time, derivative(*signal)),
    "integral": lambda signal: Signal(signal.time, integral(*signal)),
    "lowpass": lambda signal, hertz: Signal(
        signal.time, lowpass(signal.time, signal.values, hertz)
    ),
    "when": _when,
    "at": _at,
    "during": _during,
}


def _combine(operate: Callable[..., Any], operands: list[Quantity]) -> Quantity:
    """Signals are read at the times of the first, where they all overlap."""
    signals = [each for each in operands if isinstance(each, Signal)]
    if not signals:
        return float(operate(*operands))
    if all(each.time is signals[0].time for each in signals):
        columns = [each.values if isinstance(each, Signal) else each for each in operands]
        return Signal(signals[0].time, np.asarray(operate(*columns), float))
    start, end = max(each.time[0] for each in signals), min(each.time[-1] for each in signals)
    time = _during(signals[0], start, end).time
    columns = [np.interp(time, *each) if isinstance(each, Signal) else each for each in operands]
    return Signal(time, np.asarray(operate(*columns), float))


def evaluate(term: Term, look_up: Callable[[str], Quantity]) -> Quantity:
    if isinstance(term, float):
        return term
    if isinstance(term, str):
        return look_up(term)
    operands = [evaluate(each, look_up) for each in term.operands]
    with np.errstate(all="ignore"):
        if term.name in _AT_EACH_TIME:
            result = _combine(_AT_EACH_TIME[term.name], operands)
        elif isinstance(operands[0], Signal) and all(isinstance(t, float) for t in operands[1:]):
            result = _OVER_TIME[term.name](*operands)
        elif term.name == "lowpass" and isinstance(operands[0], Signal):
            raise InputError("lowpass() ends with one number, its cut-off in Hz")
        else:
            what = "[time]" if term.name in ("at", "during") else f"{term.name}()"
            raise InputError(f"{what} needs something that changes with time, such as a channel")
    if isinstance(result, float) and not np.isfinite(result):
        raise NotMeasuredError("it has no finite value, as after a division by zero")
    return result
