"""Filtering, differentiating and integrating samples that may be uneven and have gaps (NaN)."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from sim.core.errors import InputError
from sim.core.records import Floats

_LOWEST_CUT_OFF = 1e-3  # Hz
_MOST_SAMPLES = 20_000_000


def spans_where(condition: ArrayLike) -> list[tuple[int, int]]:
    """The first index and the end of each unbroken stretch in which it holds."""
    edges = np.flatnonzero(np.diff(np.asarray(condition, bool), prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def bridged(time: Floats, values: Floats) -> Floats:
    """With straight lines across its gaps. All gap gives zeros."""
    if (known := np.isfinite(values)).all():
        return values
    return np.interp(time, time[known], values[known]) if known.any() else np.zeros(len(time))


def integral(time: Floats, values: Floats) -> Floats:
    """From the first sample, by trapezoids, and across gaps."""
    values = bridged(time, values)
    return np.append(0.0, np.cumsum((values[1:] + values[:-1]) * np.diff(time) / 2))


def derivative(time: Floats, values: Floats) -> Floats:
    """By central differences. Samples that share a time take the slope of the first."""
    times, firsts, places = np.unique(time, return_index=True, return_inverse=True)
    if len(times) < 2:
        return np.full(len(time), np.nan)
    return np.gradient(values[firsts], times)[places]


@functools.lru_cache(32)
def _butterworth(cut_off: float, rate: float) -> Floats:
    """Designing it takes longer than filtering a lap."""
    from scipy.signal import butter

    return np.asarray(butter(2, cut_off, fs=rate, output="sos"))


def lowpass(time: Floats, values: Floats, cut_off: float) -> Floats:
    """A second-order Butterworth filter run forward and back, so that nothing is delayed.
    Its gain is 1 / (1 + (f / cut_off)⁴). Gaps stay gaps."""
    from scipy.signal import sosfiltfilt

    steps = np.diff(time)
    if not (steps > 0).any():
        return values
    count = min(round((time[-1] - time[0]) / np.median(steps[steps > 0])), _MOST_SAMPLES)
    even, step = np.linspace(time[0], time[-1], count + 1, retstep=True)
    if not _LOWEST_CUT_OFF <= cut_off < 0.5 / step * (1 - 1e-9):
        raise InputError(
            f"lowpass(): a cut-off of {cut_off:g} Hz is out of range; allowed: from "
            f"{_LOWEST_CUT_OFF:g} Hz to under {0.5 / step:.4g} Hz, half the rate of the samples"
        )
    filtered = sosfiltfilt(
        _butterworth(float(cut_off), float(1 / step)),
        np.interp(even, time, bridged(time, values)),
        padlen=min(round(3 / (cut_off * step)), count),
    )
    return np.where(np.isfinite(values), np.interp(time, even, filtered), np.nan)
