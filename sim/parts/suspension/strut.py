"""A wheel's spring, damper and travel stops. Travel is positive in compression, and a positive
force pushes wheel and body apart."""

from typing import NamedTuple

from sim.core.parameters import number
from sim.core.records import Record
from sim.jit.decorators import kernel
from sim.jit.lanes import where

_STOP_LOSS = 0.25  # s/m; a stop's force grows by this share for each m/s (Hunt and Crossley)


class Strut(Record):
    spring_rate: float = number(
        49e3,
        "N/m",
        500,
        5e6,
        "Rate of the spring; changing it keeps the ride height",
        "N/mm",
    )
    bump_damping: float = number(3000, "N*s/m", 0, 200e3, "Damper rate in compression")
    rebound_damping: float = number(3600, "N*s/m", 0, 200e3, "Damper rate in extension")
    bump_travel: float = number(
        0.065, "m", 0.003, 0.8, "Wheel travel from rest to the bump stop", "mm"
    )
    droop_travel: float = number(
        0.065, "m", 0.003, 0.8, "Wheel travel from rest to the droop stop", "mm"
    )
    stop_rate: float = number(
        600e3, "N/m", 20e3, 30e6, "Stiffness of the bump and droop stops", "N/mm"
    )
    unsprung_mass: float = number(40, "kg", 0.5, 1500, "Mass of one wheel with tyre, hub and brake")


class StrutForces(NamedTuple):
    spring: float
    damper: float
    stop: float
    drag: float  # the part of damper and stop that makes heat
    heat: float  # W


@kernel
def spring_force(strut: Strut, preload: float, travel: float) -> float:
    return max(preload + strut.spring_rate * travel, 0.0)  # a spring never pulls


@kernel
def overtravel(strut: Strut, travel: float) -> float:
    return max(travel - strut.bump_travel, 0.0) + min(travel + strut.droop_travel, 0.0)


@kernel
def meets_stop(strut: Strut, travel: float, rate: float, dt: float) -> bool:
    """Whether a stop is pressed now, or may be within a tick."""
    return overtravel(strut, travel) != 0.0 or overtravel(strut, travel + 1.5 * dt * rate) != 0.0


@kernel
def strut_energy(strut: Strut, preload: float, travel: float) -> float:
    in_spring = spring_force(strut, preload, travel) ** 2 / strut.spring_rate
    return 0.5 * (in_spring + strut.stop_rate * overtravel(strut, travel) ** 2)


@kernel
def strut_forces(
    strut: Strut, preload: float, travel: float, free_rate: float, compliance: float, share: float
) -> StrutForces:
    """Damping is implicit: stroke rate = free_rate - compliance·drag. `share` scales it."""
    elastic = strut.stop_rate * overtravel(strut, travel)
    damping = share * where(free_rate > 0.0, strut.bump_damping, strut.rebound_damping)
    stop_damping = abs(elastic) * _STOP_LOSS
    rate = free_rate / (1.0 + compliance * (damping + stop_damping))
    stop = elastic + stop_damping * rate
    stop = where(stop * elastic < 0.0, 0.0, stop)  # a stop does not stick
    drag = damping * rate + stop - elastic
    spring = spring_force(strut, preload, travel)
    return StrutForces(spring, damping * rate, stop, drag, drag * rate)
