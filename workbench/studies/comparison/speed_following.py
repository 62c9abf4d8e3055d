"""How the driver model follows a speed that is known in advance."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from presets.vehicles.vehicle import Vehicle
from sim.control.driver import SPEED_GAIN, pedals_for_speed
from sim.core.parameters import Number, Value
from sim.core.records import Floats
from workbench.recording.signals import lowpass

_RATE = 40  # Hz at which the driver looks ahead
_LOWEST_CUT_OFF, _HIGHEST_CUT_OFF = 0.7, 3.0  # Hz
_MOST_JITTER = 0.1  # m/s² RMS that the speed's noise may add to the acceleration
_PEDAL_LAG = 0.04  # s
_AMPLE = 1e3  # m/s² from either pedal
_MOST_MADE_UP = 0.5  # m/s of a shortfall; a larger one is for lack of power or grip


def cut_off_for(time: Floats, speed: Floats) -> float:
    """The pedals follow the speed, but not its noise. White noise σ, sampled at a rate r and
    low-passed at f, has a slope whose variance is 22·σ²·f³/r."""
    noise = 1.48 * float(np.median(np.abs(np.diff(speed, 2)))) / math.sqrt(6)
    allowed = (_MOST_JITTER**2 / (22 * max(noise, 1e-9) ** 2 * time[1])) ** (1 / 3)
    return float(np.clip(allowed, _LOWEST_CUT_OFF, _HIGHEST_CUT_OFF))


def _smoothed(time: Floats, values: Floats, cut_off: float) -> tuple[Floats, Floats]:
    """At the driver's rate."""
    fine = np.arange(3 * (int(time[-1] * _RATE) + 2)) / (3 * _RATE)
    return fine[::3], lowpass(fine, np.interp(fine, time, values), cut_off)[::3]


def _ahead(at: Floats, speed: Floats) -> Floats:
    """The acceleration that a pedal pressed now must give."""
    return np.asarray(np.interp(at + _PEDAL_LAG, at, np.gradient(speed, at)))


def speed_to_ask_for(time: Floats, speed: Floats, cut_off: float, ticks: Floats) -> Floats:
    """`hold_speed` at each tick. The driver presses a pedal only once it is off its target, so
    the target leads the speed by just the error that calls for the log's acceleration:

        gain · lead + trim = acceleration
    """
    at, smooth = _smoothed(time, speed, cut_off)
    driver: Any = SimpleNamespace(trim=0.0)
    leads = []
    for acceleration in _ahead(at, smooth).tolist():
        leads.append((acceleration - driver.trim) / SPEED_GAIN)
        pedals_for_speed(driver, leads[-1], 0.0, _AMPLE, _AMPLE, 1 / _RATE)
    return np.asarray(np.interp(ticks, at, np.where(smooth > 0.1, smooth + leads, 0.0)))


def made_up(asked: Floats, shortfall: Floats, cut_off: float, ticks: Floats) -> Floats:
    """`hold_speed` for the next try, given how far this one fell short at each tick, as it does
    where a bend drags. This is iterative learning control."""
    at, smooth = _smoothed(ticks, np.clip(shortfall, -_MOST_MADE_UP, _MOST_MADE_UP), cut_off)
    more = np.interp(ticks, at, smooth + _ahead(at, smooth) / SPEED_GAIN)
    return np.where(asked > 0, np.maximum(asked + more, 0.0), 0.0)


def without_shifts(vehicle: Vehicle) -> dict[str, Value]:
    """For a log with no gear. Shifts at the wrong moments would jolt the model as the real
    vehicle was not jolted, and would move after the smallest change to a parameter."""
    values = vehicle.values
    shifts = values.get("gearbox.type") == "stepped" and len(values["gearbox.ratios"]) > 1
    return {"gearbox.type": "cvt"} if shifts else {}


def with_ample_power(vehicle: Vehicle) -> dict[str, Value]:
    """The speed, and not the engine, then sets the force at the wheels."""
    if not isinstance(scale := vehicle.parameters.get("engine.torque_scale"), Number):
        return {}
    limits = (key for key in ("engine.power_limit", "engine.speed_limit") if key in vehicle)
    return {scale.key: min(2 * vehicle[scale.key], scale.high), **dict.fromkeys(limits, 0.0)}
