"""Circular functions that compile into their callers, for the tyre laws and the recording.

The C library's are exact to the last bit and take twice as long. These are within 2e-15 of them:
relatively, but for `cosine`. Each is exactly odd or even, so a mirrored run stays mirrored.
"""

import math

import numpy as np

from sim.core.records import Floats
from sim.jit.decorators import fused_kernel, kernel
from sim.jit.lanes import anywhere, where

_QUARTER_TURN = 0.5 * math.pi
_LOW, _HIGH = math.tan(math.pi / 8), math.tan(3 * math.pi / 8)


def _economised(series: list[float], count: int, reach: float) -> Floats:
    """A power series in u = x², cut to `count` terms that serve up to x = `reach`. Each term that
    goes is traded for lower ones, by taking away a Chebyshev polynomial (Lanczos's method)."""
    terms = np.array(series)
    for n in range(len(terms) - 1, count - 1, -1):
        chebyshev = np.poly(reach**2 * np.cos((np.arange(n) + 0.5) * _QUARTER_TURN / n) ** 2)
        terms = terms[:n] - terms[n] * chebyshev[:0:-1]
    return terms


# What follows the first term: atan x = x + x³·P(x²), sin x the same, and cos x = 1 + x²·P(x²).
_ARCTAN = _economised([(-1) ** n / (2 * n + 1) for n in range(1, 22)], 12, _LOW)
_SINE, _COSINE = (
    _economised([(-1) ** n / math.factorial(2 * n + odd) for n in range(1, 13)], 8, _QUARTER_TURN)
    for odd in (1, 0)
)


@fused_kernel
def _cubic(terms: Floats, i: int, u: float) -> float:
    return (terms[i] + terms[i + 1] * u) + (terms[i + 2] + terms[i + 3] * u) * (u * u)


@fused_kernel
def _polynomial(terms: Floats, u: float) -> float:
    """Of 8 or 12 terms, the lowest first. They go in fours, which the processor works on side by
    side. A loop would take longer to compile."""
    higher, fourth = _cubic(terms, 4, u), (u * u) * (u * u)
    if len(terms) > 8:
        higher = higher + _cubic(terms, 8, u) * fourth
    return _cubic(terms, 0, u) + higher * fourth


@fused_kernel
def arctan(x: float) -> float:
    start, rest = 0.0, abs(x)
    if anywhere(rest > _LOW):
        reduced = where(
            rest > _LOW, (0.5 * _QUARTER_TURN, rest - 1.0, rest + 1.0), (0.0, rest, 1.0)
        )
        start, above, below = where(rest > _HIGH, (_QUARTER_TURN, -1.0, rest), reduced)
        rest = above / below
    u = rest * rest
    return math.copysign(start + rest + rest * u * _polynomial(_ARCTAN, u), x)


@kernel
def arctan2(y: float, x: float) -> float:
    if x == 0.0:
        return math.atan2(y, x)
    angle = arctan(y / x)
    return angle if x > 0.0 else angle + math.copysign(math.pi, y)


@fused_kernel
def sine(x: float) -> float:
    beyond = abs(x) >= _QUARTER_TURN
    u = where(beyond, 0.0, x) ** 2
    within = x + x * u * _polynomial(_SINE, u)
    return where(beyond, math.sin(x), within) if anywhere(beyond) else within


@fused_kernel
def cosine(x: float) -> float:
    beyond = abs(x) >= _QUARTER_TURN
    u = where(beyond, 0.0, x) ** 2
    within = 1.0 + u * _polynomial(_COSINE, u)
    return where(beyond, math.cos(x), within) if anywhere(beyond) else within
