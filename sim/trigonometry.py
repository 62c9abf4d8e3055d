"""Circular functions that compile into their callers, for the tyre laws and the recording.

The C library's are exact to the last bit and take twice as long. These are within 2e-15 of them:
relatively, but for `cosine`. Each is exactly odd or even, so a mirrored run stays mirrored.
"""

import math
from fractions import Fraction

import numpy as np

from sim.compiling import fused_kernel, kernel
from sim.records import Floats

_QUARTER_TURN = 0.5 * math.pi
_LOW, _HIGH = math.tan(math.pi / 8), math.tan(3 * math.pi / 8)


def _gauss_fraction(levels: int) -> tuple[Floats, Floats]:
    """atan(x)/x = 1/(1 + u/(3 + 4u/(5 + 9u/(7 + …)))) with u = x², as two polynomials in u."""
    above, below = np.zeros((2, levels // 2 + 1), object)
    above[0], below[0] = Fraction(1), Fraction(2 * levels + 1)
    for n in range(levels, 0, -1):
        above, below = below, (2 * n - 1) * below + n * n * np.roll(above, 1)
    return (above / below[0]).astype(float), (below / below[0]).astype(float)


_ABOVE, _BELOW = _gauss_fraction(10)
_SINE = np.array([(-1) ** n / math.factorial(2 * n + 1) for n in range(12)])
_COSINE = np.array([(-1) ** n / math.factorial(2 * n) for n in range(12)])


@fused_kernel
def _polynomial(terms: Floats, u: float) -> float:
    """Of an even number of terms, lowest first. The even and the odd powers run side by side."""
    even, odd = terms[-2], terms[-1]
    for i in range(len(terms) - 4, -1, -2):
        even, odd = even * (u * u) + terms[i], odd * (u * u) + terms[i + 1]
    return float(even + odd * u)


@kernel
def arctan(x: float) -> float:
    start, rest = 0.0, abs(x)
    if rest > _HIGH:
        start, rest = _QUARTER_TURN, -1.0 / rest
    elif rest > _LOW:
        start, rest = 0.5 * _QUARTER_TURN, (rest - 1.0) / (rest + 1.0)
    u = rest * rest
    return math.copysign(start + rest * _polynomial(_ABOVE, u) / _polynomial(_BELOW, u), x)


@kernel
def arctan2(y: float, x: float) -> float:
    return arctan(y / x) if x > 0.0 else math.atan2(y, x)


@kernel
def sine(x: float) -> float:
    return x * _polynomial(_SINE, x * x) if abs(x) < _QUARTER_TURN else math.sin(x)


@kernel
def cosine(x: float) -> float:
    return _polynomial(_COSINE, x * x) if abs(x) < _QUARTER_TURN else math.cos(x)
