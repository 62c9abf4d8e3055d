"""Engine sound from rpm and load.

A four-stroke repeats every two turns, so its sound is a sum of multiples of rpm/120. Even firing
puts nearly all of it on every n-th multiple for n cylinders; small differences between cylinders
leave a little on the rest, which is the growl. Load opens the tone and adds intake noise. Summing
sines below half the sample rate cannot alias.
"""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from sim.compiling import entry_point, kernel
from sim.records import Floats, Record, Records, allocate

FEED = ("rpm", "engine_load")  # the channels that the synthesiser listens to
_ORDERS = 96
_CONTROL_SAMPLES = 32  # levels are recomputed this often, whatever the block size
_PITCH_LAG, _LOAD_LAG, _FADE = 0.012, 0.025, 0.015  # s
_PIPE_DELAY = 0.0052  # s for a wave to run down the exhaust and back


class Voice(Record):
    sample_rate: float
    cylinders: int
    volume: float  # asked for; 0 fades out
    gain: float
    rpm: float
    load: float
    phase: float  # rad of the two-turn cycle
    until_control: int
    random: int
    noise: float
    levels: Annotated[list[float], _ORDERS]
    slopes: Annotated[list[float], _ORDERS]


def new_voice(sample_rate: float) -> Records:
    voice = allocate(Voice)
    voice["sample_rate"], voice["cylinders"], voice["random"] = sample_rate, 4, 1
    return voice


@kernel
def _level(voice: Voice, order: int) -> float:
    frequency, harmonic = order * voice.rpm / 120.0, order / voice.cylinders
    if not 20.0 < frequency < 0.45 * voice.sample_rate:
        return 0.0
    if order == voice.cylinders:
        return 1.0
    share = 0.62
    if order % voice.cylinders != 0:
        banks = 2 * order % voice.cylinders == 0  # each bank fires at half the rate
        share = 0.3 if banks else 0.07 + 0.1 * (order * 0.618 % 1.0)
    pipe = 0.75 + 0.25 * math.cos(math.tau * frequency * _PIPE_DELAY)
    silencer = 1.0 / (1.0 + (frequency / (650.0 + 1900.0 * voice.load)) ** 2)
    return share * pipe * silencer / max(harmonic - 0.7, 1.0) ** (0.85 - 0.25 * voice.load)


@kernel
def _retune(voice: Voice) -> None:
    loudness = 0.07 + 0.1 * voice.load + 0.04 * min(voice.rpm / 7000.0, 1.0)
    power = 1e-12
    for i in range(_ORDERS):
        voice.slopes[i] = _level(voice, i + 1)
        power += voice.slopes[i] ** 2
    loudness *= 1.25 / math.sqrt(max(power, 1.0))  # few cylinders make many lines, not more sound
    for i in range(_ORDERS):
        change = loudness * voice.slopes[i] - voice.levels[i]
        voice.slopes[i] = 0.0 if abs(change) < 1e-12 else 0.25 * change / _CONTROL_SAMPLES
    voice.until_control = _CONTROL_SAMPLES


@kernel
def _next_sample(voice: Voice) -> float:
    voice.phase = (voice.phase + math.tau * voice.rpm / 120.0 / voice.sample_rate) % math.tau
    # sin((k+1)θ + φ) = 2·cos θ·sin(kθ + φ) - sin((k-1)θ + φ)
    twice_cos, before, wave, tone = 2.0 * math.cos(voice.phase), 0.0, math.sin(voice.phase), 0.0
    for i in range(_ORDERS):
        voice.levels[i] += voice.slopes[i]
        tone += voice.levels[i] * (wave if i * i % 5 < 2 else -wave)  # signs spread the peaks
        before, wave = wave, twice_cos * wave - before
    voice.random = (voice.random * 1664525 + 1013904223) & 0xFFFFFFFF
    voice.noise += (voice.random / 2.0**31 - 1.0 - voice.noise) * 9000.0 / voice.sample_rate
    pulse = 0.5 + 0.5 * math.sin(voice.cylinders * voice.phase)
    pulse *= min(voice.rpm / 400.0, 1.0)  # a motor at rest is silent
    return tone + voice.noise * pulse * (0.015 + 0.1 * voice.load * min(voice.rpm / 6000.0, 1.0))


@kernel
def synthesise(voice: Voice, feed: Floats, samples: NDArray[np.float32], channels: int) -> None:
    """Fill a block of interleaved samples."""
    step = 1.0 / voice.sample_rate
    for frame in range(len(samples) // channels):
        if voice.until_control == 0:
            _retune(voice)
        voice.until_control -= 1
        voice.rpm += (abs(feed[0]) + 1e-9 - voice.rpm) * step / _PITCH_LAG
        voice.load += (feed[1] + 1e-9 - voice.load) * step / _LOAD_LAG
        voice.gain += (voice.volume + 1e-12 - voice.gain) * step / _FADE
        sample = min(max(voice.gain * _next_sample(voice), -1.0), 1.0)
        for channel in range(channels):
            samples[frame * channels + channel] = sample


@entry_point
def render_block(
    voices: Records, feed: Floats, samples: NDArray[np.float32], channels: int
) -> None:
    synthesise(voices[0], feed, samples, channels)
