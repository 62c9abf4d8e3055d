"""What a `.tir` file says besides its slip curves: radius, springs, rolling loss and ranges."""

import math

from sim.core.trigonometry import arctan
from sim.core.vectors import clamp
from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere, where
from sim.parts.tyres.coefficients import Formula
from sim.parts.tyres.full_formula import inflation, mirror_sign
from sim.parts.tyres.pure_slip import cornering_stiffness, slip_stiffness
from sim.parts.tyres.tyre import Contact

_LIGHTEST = 0.2  # of the nominal load; below it the tread keeps its stiffness
_SHORTEST, _LONGEST = 0.005, 3.0  # m of relaxation


@kernel
def vertical_stiffness(f: Formula, dpi: float) -> float:
    return f.vertical_stiffness * f.lcz * max(1.0 + f.pfz1 * dpi, 0.1)


@kernel
def effective_radius(f: Formula, dpi: float, load: float, speed: float) -> float:
    """R₀·(Q_RE0 + Q_V1·(V/V₀)²) - (Fz₀/Cz)·(DREFF·atan(BREFF·Fz/Fz₀) + FREFF·Fz/Fz₀)."""
    share = min(load, f.fzmax) / f.fnomin
    deflection = f.dreff * arctan(f.breff * share) + f.freff * share
    free = f.unloaded_radius * (f.q_re0 + f.q_v1 * (speed / f.longvl) ** 2)
    radius = free - deflection * f.fnomin / vertical_stiffness(f, dpi)
    return clamp(radius, 0.7 * f.unloaded_radius, 1.1 * f.unloaded_radius)


@kernel
def carcass_stiffness(f: Formula, dpi: float, load: float) -> tuple[float, float]:
    """N/m along and across. 6.1 states these; 5.2 states the relaxation lengths, K over these."""
    nominal = f.fnomin * f.lfzo
    load = clamp(load, _LIGHTEST * nominal, f.fzmax)
    dfz = load / nominal - 1.0
    kx, ky = slip_stiffness(f, dfz, dpi) * load, -cornering_stiffness(f, dfz, dpi, 0.0) * load
    along = across = 0.0  # the relaxation lengths
    if anywhere(f.longitudinal_stiffness <= 0.0):
        along = (f.ptx1 + f.ptx2 * dfz) * math.exp(-f.ptx3 * dfz) * load / f.fnomin
        along *= f.unloaded_radius * f.lsgkp
    stated = f.longitudinal_stiffness > 0.0
    if anywhere(stated):
        change = (1.0 + (f.pcfx1 + f.pcfx2 * dfz) * dfz) * (1.0 + f.pcfx3 * dpi)
        along = where(stated, kx / (f.longitudinal_stiffness * max(change, 0.1)), along)
    if anywhere(f.lateral_stiffness <= 0.0):
        x = (1.0 + dfz) / f.pty2  # sin(2·atan x) = 2x / (1 + x²)
        across = f.pty1 * 2.0 * x / (1.0 + x * x) * f.unloaded_radius * f.lfzo * f.lsgal
    stated = f.lateral_stiffness > 0.0
    if anywhere(stated):
        change = (1.0 + (f.pcfy1 + f.pcfy2 * dfz) * dfz) * (1.0 + f.pcfy3 * dpi)
        across = where(stated, ky / (f.lateral_stiffness * max(change, 0.1)), across)
    return kx / clamp(along, _SHORTEST, _LONGEST), ky / clamp(across, _SHORTEST, _LONGEST)


@kernel
def rolling_loss(f: Formula, dpi: float, contact: Contact, fx: float) -> float:
    """The size of My, N·m."""
    speed_ratio, share = contact.speed / f.longvl, contact.load / f.fnomin
    loss = f.qsy1 + f.qsy2 * fx / f.fnomin + f.qsy3 * speed_ratio + f.qsy4 * speed_ratio**4
    loss += (f.qsy5 + f.qsy6 * share) * contact.camber**2
    power = where((f.version == 52) & (f.qsy7 == 0.0), 1.0, f.qsy7)
    if anywhere(power != 1.0):
        share = share**power
    if anywhere(dpi != 0.0):
        loss *= (1.0 + dpi) ** f.qsy8
    return max(loss * share * f.fnomin * f.unloaded_radius * f.lmy, 0.0)


@kernel
def _outside(value: float, low: float, high: float) -> bool:
    return (value < low) | (value > high)


@kernel
def is_beyond_range(f: Formula, pressure: float, contact: Contact) -> bool:
    """Slip has no meaning below VXLOW, and is not judged there."""
    mirror = mirror_sign(f, contact)
    beyond = _outside(contact.load, f.fzmin, f.fzmax)
    beyond |= _outside(mirror * contact.camber, f.cammin, f.cammax)
    beyond |= (f.nompres > 0.0) & _outside(inflation(f, pressure), f.presmin, f.presmax)
    slipping = _outside(contact.slip_ratio, f.kpumin - 1e-6, f.kpumax + 1e-6)
    tangent = mirror * contact.tan_slip_angle  # the angle lies between this and 0
    if anywhere((min(tangent, 0.0) < f.alpmin) | (max(tangent, 0.0) > f.alpmax)):
        slipping |= _outside(arctan(tangent), f.alpmin, f.alpmax)
    return beyond | (slipping & (contact.speed >= f.vxlow))
