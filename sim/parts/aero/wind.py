"""A level wind that is the same everywhere, with gusts that depend only on the time.

Each component of the gusts is a sum of sines. Their frequencies have no common period, and their
amplitudes fall as f^(-1/3), which gives Kolmogorov's spectrum of f^(-5/3).
"""

import math

import numpy as np

from sim.core.channels import channel
from sim.core.records import Record, Records, copy_of
from sim.core.trigonometry import sine
from sim.core.vectors import Vector
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.aero.air import Aero

_GOLDEN = (math.sqrt(5.0) - 1.0) / 2.0
_FREQUENCIES = (1.0 + _GOLDEN) ** np.arange(-2.0, 10.0)  # over 1 / gust_period; along, then across
_AMPLITUDES = np.repeat(_FREQUENCIES[::2] ** (-1 / 3), 2)
_AMPLITUDES *= math.sqrt(2.0) / np.linalg.norm(_AMPLITUDES[::2])  # for an RMS of 1
_AMPLITUDES[1::2] *= 0.75  # near the ground, gusts across the wind are weaker than those along it


class Wind(Record):
    time: float  # s since the start
    velocity: Vector  # of the air during this tick, in world axes


class WindChannels(Record):
    wind_x: float = channel("m/s", "Velocity of the air with its gusts, along world x")
    wind_y: float = channel("m/s", "Velocity of the air with its gusts, along world y")


@rare_kernel
def _set_velocity(aero: Aero, wind: Wind, time: float) -> None:
    along, across = aero.wind_speed, 0.0
    for k in range(len(_FREQUENCIES) if aero.gust_speed > 0.0 else 0):
        turns = _FREQUENCIES[k] * time / aero.gust_period
        turns += _GOLDEN * (aero.gust_seed + 1) * (k + 1) ** 2
        swing = 4.0 * abs(turns - math.floor(turns) - 0.5) - 1.0  # from 1 to -1 and back
        gust = aero.gust_speed * _AMPLITUDES[k] * sine(0.5 * math.pi * swing)
        along, across = along + gust * (1 - k % 2), across + gust * (k % 2)
    cos, sin = math.cos(aero.wind_direction), math.sin(aero.wind_direction)
    wind.velocity.x, wind.velocity.y = sin * across - cos * along, -sin * along - cos * across


@kernel
def blow(aero: Aero, wind: Wind, dt: float) -> None:
    """Set the wind of the tick that now begins."""
    wind.velocity.x = wind.velocity.y = 0.0
    if aero.wind_speed + aero.gust_speed > 0.0:
        _set_velocity(aero, wind, wind.time + 0.5 * dt)
    wind.time += dt


@kernel
def record_wind(wind: Wind, row: WindChannels) -> None:
    row.wind_x, row.wind_y = wind.velocity.x, wind.velocity.y


def in_still_air(models: Records) -> Records:
    """A copy of any kind's model, for an analysis of steady running."""
    models = copy_of(models)
    aero = models["parameters"]["aero"]
    aero["wind_speed"] = aero["gust_speed"] = 0.0
    return models
