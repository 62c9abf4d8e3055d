"""An engine's sound, from its layout, rpm and load.

The exhaust repeats every two turns, so it is a sum of lines at multiples k of rpm/120:

    line k = pulse(k) · (bank 0 + bank 1, later and weaker) · pipe(f) · silencer(f)

Each factor is complex, so the lines add up to pulses at the true firing angles, each followed by
the ringing of the pipe. A sum of lines below half the sample rate cannot alias.
"""

import math
from typing import Annotated

import numpy as np

from sim.core.records import Record
from sim.jit.decorators import kernel, rare_kernel
from sim.sound.layout import LINES, Layout
from sim.sound.voices import CHUNK, HIGHEST, SILENT, Bus, NoiseBand, add_noise, follow, phasor

_PITCH_LAG, _LOAD_LAG, _TONE_LAG = 0.012, 0.004, 0.003  # s
_SOUND_SPEED = 520.0  # m/s in hot exhaust gas
_REFLECTION = 0.42  # of a wave, after a trip down the pipe and back
_CHAMBER = 0.15  # the silencer's length over the pipe's
_BAFFLE, _BAFFLE_DELAY = 0.6, 0.0013  # the share that a baffle lets straight by, and s
_CROSSOVER, _FAR_BANK = 0.09, 0.5  # the second bank's extra path over the pipe's, and its strength
_MAX_OTHER_LINE = 0.62  # share of the firing line that no other passes, with four firings or more
_TOP = 11e3  # Hz
_GEAR_LINE = 46  # a pinion of 23 teeth on a motor's shaft


class Lines(Record):
    re: Annotated[list[float], LINES]
    im: Annotated[list[float], LINES]


class Phasors(Record):
    re: Annotated[list[float], CHUNK]
    im: Annotated[list[float], CHUNK]


class EngineVoice(Record):
    rpm: float
    load: float
    phase: float  # rad of the cycle of two turns
    loudness: float  # RMS
    lines: Lines
    wanted: Lines
    crank: Phasors
    sums: Phasors
    intake: NoiseBand


@kernel
def _power(line: complex) -> float:
    return line.real * line.real + line.imag * line.imag


@kernel
def _exhaust(voice: EngineVoice, layout: Layout) -> None:
    base, near, far = voice.rpm / 120.0, layout.banks[0], layout.banks[1]
    transit = math.tau * base * layout.exhaust_length / _SOUND_SPEED  # rad, for line 1
    steps = phasor(-2.0 * transit), phasor(-_CROSSOVER * transit), phasor(_CHAMBER * transit)
    echo = crossover = chamber = baffle = 1.0 + 0.0j
    baffle_step = phasor(-math.tau * base * _BAFFLE_DELAY)
    # A blow-down is t·exp(-t), sharper under load, and a pipe's mouth radiates its slope.
    width = 1.0 / ((2.0 + 2.2 * voice.load) * (1.7 if layout.two_stroke else 1.0))
    expansion = 1.0 + 3.0 * layout.silencing
    mismatch = 0.5 * (expansion + 1.0 / expansion)
    packing = base / ((500.0 + 1700.0 * voice.load) * (1.6 - 1.2 * layout.silencing))
    for i in range(LINES):
        k = i + 1.0
        echo, crossover, chamber = echo * steps[0], crossover * steps[1], chamber * steps[2]
        banks = complex(far.re[i], far.im[i]) * crossover * _FAR_BANK
        banks += complex(near.re[i], near.im[i])
        baffle *= baffle_step  # an all-pass filter, which spreads each pulse out
        banks *= _BAFFLE + baffle
        pulse = complex(1.0, k * width)
        divisor = pulse * pulse * (1.0 + _BAFFLE * baffle)
        divisor *= 1.0 + _REFLECTION * echo  # a pipe shut at one end
        divisor *= complex(chamber.real, mismatch * chamber.imag)  # an expansion chamber
        divisor *= complex(1.0, k * packing) * complex(k * base, -35.0)  # its packing; the mouth
        line = banks * divisor.conjugate() * complex(0.0, k * k * base / _power(divisor))
        voice.wanted.re[i], voice.wanted.im[i] = line.real, line.imag


@kernel
def _whine(voice: EngineVoice, layout: Layout) -> None:
    """A motor's field, two harmonics of its slots, and its reduction gear."""
    wanted, line = voice.wanted, layout.firings
    for i in range(LINES):
        k = i + 1
        slots = 0.5 * (k == 3 * line) + (0.15 + 0.3 * voice.load) * (k == 6 * line)
        wanted.re[i], wanted.im[i] = 1.0 * (k == line) + slots, 0.25 * (k == _GEAR_LINE)


@rare_kernel
def _retune(voice: EngineVoice, layout: Layout, sample_rate: float) -> None:
    """Set the lines that the chunk ends with."""
    if layout.electric:
        _whine(voice, layout)
    else:
        _exhaust(voice, layout)
    real, imaginary = voice.wanted.re, voice.wanted.im
    firing = min(max(layout.firings, 1), LINES) - 1
    most = _MAX_OTHER_LINE**2 * _power(complex(real[firing], imaginary[firing])) + 1e-30
    top = min(min(_TOP, HIGHEST * sample_rate) * 120.0 / voice.rpm, LINES + 1.0)
    power = 1e-30
    for i in range(LINES):
        own = _power(complex(real[i], imaginary[i]))
        share = min(max(4.0 * (1.0 - (i + 1.0) / top), 0.0), 1.0)
        if layout.firings >= 4 and i != firing:
            share /= math.sqrt(1.0 + own / most)
        real[i], imaginary[i] = share * real[i], share * imaginary[i]
        power += 0.5 * own * share * share
    scale = voice.loudness / math.sqrt(power)
    for i in range(LINES):
        real[i], imaginary[i] = scale * real[i], scale * imaginary[i]


@rare_kernel
def _sum_lines(voice: EngineVoice, share: float) -> None:
    """Σ line_k · crank^k by Horner's rule, for a whole chunk at once, so that it vectorises. Each
    line glides `share` of the way to what is wanted."""
    real, imaginary = voice.sums.re, voice.sums.im
    cos, sin, lines = voice.crank.re, voice.crank.im, voice.lines
    for i in range(CHUNK):
        real[i] = imaginary[i] = 0.0
    for k in range(LINES - 1, -1, -1):
        a, b = lines.re[k], lines.im[k]
        da = share * (voice.wanted.re[k] + 1e-20 - a)  # never a denormal number
        db = share * (voice.wanted.im[k] + 1e-20 - b)
        lines.re[k], lines.im[k] = a + da, b + db
        for i in range(CHUNK):
            done = np.int32(i) * (1.0 / CHUNK)
            x, y = real[i] + (a + da * done), imaginary[i] + (b + db * done)
            real[i], imaginary[i] = x * cos[i] - y * sin[i], x * sin[i] + y * cos[i]


@kernel
def _turn_crank(voice: EngineVoice, before: float, sample_rate: float) -> None:
    """Through one chunk, as the speed goes evenly from `before` to its new value."""
    per_rpm = math.tau / (120.0 * sample_rate)
    turn, gain = per_rpm * before, per_rpm * (voice.rpm - before) / CHUNK
    crank, step, quickening = phasor(voice.phase), phasor(turn), phasor(gain)
    for i in range(CHUNK):
        step *= quickening
        crank *= step
        voice.crank.re[i], voice.crank.im[i] = crank.real, crank.imag
    voice.phase = (voice.phase + CHUNK * (turn + 0.5 * (CHUNK + 1) * gain)) % math.tau


@kernel
def _loudness(voice: EngineVoice, layout: Layout) -> float:
    revs = min(voice.rpm / 7000.0, 1.0)
    if layout.electric:
        return (0.015 + 0.035 * voice.load + 0.015 * revs) * min(voice.rpm / 900.0, 1.0)
    few = min(0.6 + 0.08 * layout.firings, 1.0)  # lone pulses have tall peaks
    level = 0.043 + voice.load * min(0.015 + 0.1 * revs, 0.07) + 0.022 * revs
    level *= 1.1 - 0.2 * layout.silencing
    return level * few * min(voice.rpm / 300.0, 1.0) * (layout.firings > 0)


@rare_kernel
def add_engine(
    bus: Bus, voice: EngineVoice, layout: Layout, rpm: float, load: float, gain: float, noise: float
) -> None:
    """The first sound on the bus, which it overwrites."""
    before, was_loud = voice.rpm, voice.loudness
    voice.rpm = follow(voice.rpm, rpm + 1e-6, bus.period, _PITCH_LAG)
    voice.load = follow(voice.load, load, bus.period, _LOAD_LAG)
    voice.loudness = follow(was_loud, gain * _loudness(voice, layout), bus.period, _TONE_LAG)
    for i in range(CHUNK):
        bus.samples[i] = 0.0
    if max(was_loud, voice.loudness) < SILENT:
        return
    _turn_crank(voice, before, bus.sample_rate)
    _retune(voice, layout, bus.sample_rate)
    _sum_lines(voice, bus.period / (bus.period + _TONE_LAG))

    # Intake rasp is noise that comes and goes with the pulses.
    rasp = (0.05 + 0.17 * voice.load * min(0.3 + voice.rpm / 7000.0, 1.0)) * (not layout.electric)
    add_noise(bus, voice.intake, 1100.0 + 1200.0 * voice.load, 1.1, rasp * noise)
    for i in range(CHUNK):
        bus.samples[i] = voice.sums.re[i] * (1.0 + bus.samples[i])
