"""The two things that every effect is made of: a band of noise, and a sine.

Sound is made in chunks of one length, whatever block a device asks for. A voice moves to its new
level over a chunk and keeps its phase, so nothing that drives it can make a click.
"""

import math
from typing import Annotated

from sim.compiling import kernel, rare_kernel
from sim.records import Record

CHUNK = 64  # samples
SILENT = 1e-6  # a voice this quiet costs nothing
HIGHEST = 0.45  # share of the sample rate that any frequency may reach


class Bus(Record):
    """The chunk that the voices add to."""

    sample_rate: float
    period: float  # s that a chunk lasts
    random: int
    samples: Annotated[list[float], CHUNK]


class Hiss(Record):
    level: float  # RMS
    band: float
    low: float


class Tone(Record):
    level: float  # amplitude
    phase: float


@kernel
def chance(bus: Bus) -> float:
    """From 0 to 1, by the linear congruence of Numerical Recipes."""
    bus.random = (bus.random * 1664525 + 1013904223) & 0xFFFFFFFF
    return bus.random / 2.0**32


@kernel
def follow(value: float, target: float, step: float, lag: float) -> float:
    """A first-order lag that arrives, so that it never leaves a slow denormal number."""
    if abs(target - value) < 1e-9:
        return target
    return value + (target - value) * step / (lag + step)


@rare_kernel
def add_hiss(bus: Bus, hiss: Hiss, frequency: float, sharpness: float, level: float) -> None:
    """White noise through a resonance whose Q is `sharpness`: a trapezoidal state-variable filter
    (Simper). Its band output has the power σ²·Q·g / (1 + g/Q + g²), which is scaled to 1."""
    if level < SILENT and hiss.level < SILENT:
        return
    g = math.tan(math.pi * min(frequency / bus.sample_rate, HIGHEST))
    a = 1.0 / (1.0 + g / sharpness + g * g)
    spread = math.sqrt(12.0 / (sharpness * g * a))
    slope = (level - hiss.level) / CHUNK
    for i in range(CHUNK):
        band = a * (hiss.band + g * (spread * (chance(bus) - 0.5) - hiss.low))
        hiss.band, hiss.low = 2.0 * band - hiss.band, hiss.low + 2.0 * g * band
        bus.samples[i] += band * (hiss.level + slope * (i + 1))
    hiss.level = level


@rare_kernel
def add_tone(bus: Bus, tone: Tone, frequency: float, level: float) -> None:
    if level < SILENT and tone.level < SILENT:
        tone.phase = 0.0
        return
    turn = math.tau * min(frequency / bus.sample_rate, HIGHEST)
    slope = (level - tone.level) / CHUNK
    for i in range(CHUNK):
        bus.samples[i] += math.sin(tone.phase + turn * i) * (tone.level + slope * (i + 1))
    tone.level, tone.phase = level, (tone.phase + turn * CHUNK) % math.tau


@kernel
def dying(age: float, lag: float) -> float:
    return math.exp(-age / lag) if age < 20.0 * lag else 0.0


@kernel
def add_thump(bus: Bus, tone: Tone, high: float, low: float, age: float, level: float) -> None:
    """Its pitch falls from `high` to `low` as it dies away."""
    add_tone(bus, tone, low + (high - low) * dying(age, 0.05), level * dying(age, 0.085))
