"""How a tyre's temperature, pressure and wear change its grip and stiffness, under any law.

They act as the ground does, as factors on the law's own friction and stiffness, which are those of
a new tyre at its best temperature and pressure. Away from either, grip falls by

    loss · 2x² / (1 + x²)

where x is 1 at the reference distance from the best. The constants are plausible, not measured.
"""

import math
from typing import NamedTuple

from sim.core.records import Record
from sim.core.vectors import clamp
from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere, in_lanes, where
from sim.parts.tyres.tyre import Tyre

ATMOSPHERE = 101_325.0  # Pa
INFLATED_AT = 293.15  # K at which a tyre has its cold pressure
TEMPERATURE_SPAN = 60.0  # K from the best at which `temperature_loss` applies
_PRESSURE_SPAN = 0.25  # share of the best pressure at which `pressure_loss` applies
_USUAL_PRESSURE = 200e3  # Pa, cold, of a tyre that states none
_HOT_OVER_COLD = 1.25  # the best pressure, of a tyre that states none
_SOFTENING = 0.002  # share of its stiffness that rubber loses for each kelvin
_PRESSURE_STIFFENING = 0.2  # share of stiffness gained for each share of pressure
_WORN_STIFFENING = 0.15  # share gained once the tread is gone, as shorter blocks bend less
_LEAST_GRIP = 0.2


class Warming(Record):
    """Since the start, so that zeros are the tyre as its parameters describe it."""

    tread: float  # K
    carcass: float
    gas: float
    wear: float  # share of the whole tread


class Condition(NamedTuple):
    """Factors on a tyre law, and the pressure for a `.tir` file's own terms."""

    grip: float
    stiffness: float
    rolling: float
    pressure: float  # Pa; 0 keeps the file's own


@kernel
def _rated_pressure(tyre: Tyre) -> float:
    return where(tyre.file.inflpres > 0.0, tyre.file.inflpres, _USUAL_PRESSURE)


@kernel
def gauge_pressure(tyre: Tyre, gas_warming: float) -> float:
    """The volume is fixed, so the absolute pressure goes as the absolute temperature."""
    cold = where(tyre.pressure > 0.0, tyre.pressure, _rated_pressure(tyre))
    temperature = tyre.heat.start_temperature + gas_warming
    return max((cold + ATMOSPHERE) * temperature * (1.0 / INFLATED_AT) - ATMOSPHERE, 1e3)


@kernel
def wear_of(tyre: Tyre, worn: float) -> float:
    return min(tyre.heat.start_wear + worn, 1.0)


@kernel
def _kept(loss: float, x: float) -> float:
    return 1.0 - loss * 2.0 * x * x / (1.0 + x * x)


@kernel
def condition_of(tyre: Tyre, tread: float, carcass: float, gas: float, worn: float) -> Condition:
    """The arguments are the fields of a `Warming`."""
    unchanging = in_lanes(Condition(1.0, 1.0, 1.0, tyre.pressure), tyre.pressure)
    if not anywhere(tyre.thermal):
        return unchanging
    heat, f = tyre.heat, tyre.file
    start, wear = heat.start_temperature - heat.best_temperature, wear_of(tyre, worn)
    grip = _kept(heat.temperature_loss, (start + tread) * (1.0 / TEMPERATURE_SPAN))
    grip *= 1.0 - heat.wear_loss * 0.5 * (wear + wear**6)  # steadily, and faster near the end
    stiffness = clamp(1.0 - _SOFTENING * (start + 0.5 * (tread + carcass)), 0.6, 1.3)
    stiffness *= 1.0 + _WORN_STIFFENING * wear

    pressure, best = gauge_pressure(tyre, gas), heat.best_pressure
    excess = pressure / where(best > 0.0, best, _HOT_OVER_COLD * _rated_pressure(tyre)) - 1.0
    in_file = f.nompres > 0.0  # a file's own pressure terms come first
    kept = _kept(heat.pressure_loss, excess * (1.0 / _PRESSURE_SPAN))
    grip *= where(in_file & ((f.ppy3 != 0.0) | (f.ppy4 != 0.0)), 1.0, kept)
    stiffening = 1.0 + _PRESSURE_STIFFENING * min(excess, 1.0)
    stiffness *= where(in_file & ((f.ppy1 != 0.0) | (f.ppy2 != 0.0)), 1.0, stiffening)
    rolling = where(in_file & (f.qsy8 != 0.0), 1.0, 1.0 / math.sqrt(max(1.0 + excess, 0.1)))
    changed = Condition(max(grip, _LEAST_GRIP), stiffness, rolling, pressure)
    return where(tyre.thermal, changed, unchanging)


@kernel
def starting_condition(tyre: Tyre) -> Condition:
    return condition_of(tyre, 0.0, 0.0, 0.0, 0.0)
