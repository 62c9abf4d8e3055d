"""The full Magic Formula's two pure-slip curves, at one load, camber and pressure.

The equations are those of MF-Tyre 5.2 (PAC2002) and 6.1, as in Pacejka's Tire and Vehicle
Dynamics, section 4.3.2, without turn slip. Each curve is

    F = D·sin(C·atan(B·x - E·(B·x - atan B·x))) + Sv,    x = slip + Sh,    B = K / (C·D)
"""

import math
from typing import NamedTuple

from sim.core.trigonometry import arctan, sine
from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere, where
from sim.parts.tyres.coefficients import Formula
from sim.world.surfaces import Footing

# Floors, over load, for where a fitted polynomial would run through zero.
_LEAST_FRICTION, _LEAST_STIFFNESS = 0.01, 0.05
_MAX_SHAPE_FACTOR = 1.95  # a surface raises C no further; at 2 a slide would have no grip


class Conditions(NamedTuple):
    load: float  # N
    dfz: float  # load over nominal, less 1
    dpi: float  # the same for pressure
    grip: float  # factor on friction, from the surface and the sliding speed
    moving: float  # factor on every offset: 0 at rest, 1 from VXLOW up


class Shape(NamedTuple):
    b: float
    c: float
    d: float
    e_above: float  # E where x > 0
    e_below: float
    k: float
    sh: float
    sv: float


@kernel
def bend(x: float, c: float, e: float) -> float:
    """The formula's angle, C·atan(x - E·(x - atan x))."""
    return c * arctan(x - e * (x - arctan(x)) if anywhere(e != 0.0) else x)


@kernel
def angle_at(shape: Shape, x: float) -> float:
    return bend(shape.b * x, shape.c, where(x > 0.0, shape.e_above, shape.e_below))


@kernel
def _on_surface(c: float, surface: Footing) -> float:
    return min(c + max(c - 1.0, 0.0) * (surface.fall_off - 1.0), max(c, _MAX_SHAPE_FACTOR))


@kernel
def slip_stiffness(f: Formula, dfz: float, dpi: float) -> float:
    """Kx over load."""
    k = (f.pkx1 + f.pkx2 * dfz) * math.exp(f.pkx3 * dfz) * (1.0 + (f.ppx1 + f.ppx2 * dpi) * dpi)
    return max(k * f.lkx, _LEAST_STIFFNESS)


@kernel
def cornering_stiffness(f: Formula, dfz: float, dpi: float, camber: float) -> float:
    """Ky over load, which is negative in ISO axes."""
    flattest = (f.pky2 + f.pky5 * camber * camber) * (1.0 + f.ppy2 * dpi)
    k = f.pky1 * (1.0 + f.ppy1 * dpi) * (1.0 - f.pky3 * abs(camber)) * f.lky
    if anywhere(f.pky4 != 2.0):
        k *= sine(f.pky4 * arctan((1.0 + dfz) / flattest)) / (1.0 + dfz)
    else:  # as in nearly every file; sin(2·atan x) = 2x / (1 + x²)
        k *= 2.0 * flattest / (flattest * flattest + (1.0 + dfz) ** 2)
    return min(k, -_LEAST_STIFFNESS)


@kernel
def shape_along(f: Formula, surface: Footing, at: Conditions, camber: float) -> Shape:
    load, dfz, dpi, grip, moving = at
    camber *= f.lgax
    c = _on_surface(f.pcx1 * f.lcx, surface)
    mu = (f.pdx1 + f.pdx2 * dfz) * (1.0 + (f.ppx3 + f.ppx4 * dpi) * dpi)
    mu *= (1.0 - f.pdx3 * camber * camber) * math.copysign(f.lmux, f.pdx1)
    d = max(mu, _LEAST_FRICTION) * grip * load
    k = slip_stiffness(f, dfz, dpi) * surface.stiffness * load
    e = (f.pex1 + (f.pex2 + f.pex3 * dfz) * dfz) * f.lex
    sh = (f.phx1 + f.phx2 * dfz) * f.lhx * moving
    sv = load * (f.pvx1 + f.pvx2 * dfz) * f.lvx * f.lmux * grip * moving
    above, below = min(e * (1.0 - f.pex4), 1.0), min(e * (1.0 + f.pex4), 1.0)
    return Shape(k / (c * d), c, d, above, below, k, sh, sv)


@kernel
def shape_across(f: Formula, surface: Footing, at: Conditions, camber: float) -> Shape:
    load, dfz, dpi, grip, moving = at
    camber *= f.lgay
    c = _on_surface(f.pcy1 * f.lcy, surface)
    mu = (f.pdy1 + f.pdy2 * dfz) * (1.0 + (f.ppy3 + f.ppy4 * dpi) * dpi)
    mu *= (1.0 - f.pdy3 * camber * camber) * math.copysign(f.lmuy, f.pdy1)
    d = max(mu, _LEAST_FRICTION) * grip * load
    k = cornering_stiffness(f, dfz, dpi, camber) * surface.stiffness * load
    e, even = (f.pey1 + f.pey2 * dfz) * f.ley, 1.0 + f.pey5 * camber * camber
    odd = f.pey3 + f.pey4 * camber
    thrust = load * (f.pvy3 + f.pvy4 * dfz) * camber * f.lkyc * f.lmuy * grip
    sh = (f.phy1 + f.phy2 * dfz) * f.lhy
    camber_stiffness = load * (f.pky6 + f.pky7 * dfz) * (1.0 + f.ppy5 * dpi) * f.lkyc
    leaning = (camber_stiffness * surface.stiffness * camber - thrust) / k
    sh += where(f.version == 52, f.phy3 * camber * f.lkyc, leaning)
    sv = load * (f.pvy1 + f.pvy2 * dfz) * f.lvy * f.lmuy * grip + thrust
    above, below = min(e * (even - odd), 1.0), min(e * (even + odd), 1.0)
    return Shape(k / (c * d), c, d, above, below, k, sh * moving, sv * moving)
