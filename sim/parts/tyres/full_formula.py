"""The full Magic Formula in combined slip: Fx, Fy and Mz.

Each pure-slip force is weighted by a hill in the other slip, G = cos(bend(B·x)) / cos(bend(B·Sh)).
Where a file has no such weights, and in slides far beyond any measurement, a friction ellipse
gives them instead.
"""

import math

from sim.core.trigonometry import arctan, cosine, sine
from sim.core.vectors import clamp
from sim.jit.decorators import kernel, stored_kernel
from sim.jit.lanes import anywhere, where
from sim.parts.tyres.coefficients import Formula
from sim.parts.tyres.pure_slip import Conditions, Shape, angle_at, bend, shape_across, shape_along
from sim.parts.tyres.tyre import Contact, SteadyForces
from sim.world.surfaces import Footing

_ELLIPSE_FROM, _ELLIPSE_BY = 1.5, 3.0  # sliding speed over rolling speed
_LEAST_WEIGHT = 1e-3  # a fitted G can pass through zero, and would then push the slide along
_NO_SLIP = 1e-12


@kernel
def mirror_sign(f: Formula, contact: Contact) -> float:
    """-1 for a tyre that runs on the other side from the one that it was measured on."""
    return where(contact.side * f.side < 0.0, -1.0, 1.0)


@kernel
def inflation(f: Formula, pressure: float) -> float:
    """A pressure of 0 is the file's own."""
    return where(pressure > 0.0, pressure, f.inflpres)


@kernel
def pressure_change(f: Formula, pressure: float) -> float:
    """dpi, held within the file's range."""
    if not anywhere(f.nompres != 0.0):
        return 0.0
    held = clamp(inflation(f, pressure), f.presmin, f.presmax)
    return where(f.nompres != 0.0, held / (f.nompres * f.lip) - 1.0, 0.0)


@kernel
def _cos_atan(x: float) -> float:
    return 1.0 / math.sqrt(1.0 + x * x)


@kernel
def _cos_bend(x: float, c: float, e: float) -> float:
    return cosine(bend(x, c, e)) if anywhere((c != 1.0) | (e != 0.0)) else _cos_atan(x)


@kernel
def _weight(b: float, c: float, e: float, slip: float, shift: float) -> float:
    e = min(e, 1.0)
    weight = _cos_bend(b * (slip + shift), c, e)
    if anywhere(shift != 0.0):
        weight /= max(_cos_bend(b * shift, c, e), _LEAST_WEIGHT)
    return max(weight, _LEAST_WEIGHT)


@kernel
def _ellipse_weight(shape: Shape, slip: float, rho: float) -> float:
    """The curve's secant at the combined slip ρ, over its secant at this slip alone."""
    alone = where(abs(slip) > _NO_SLIP, slip, _NO_SLIP)
    combined = math.copysign(max(rho * shape.d / abs(shape.k), _NO_SLIP), alone)
    secant = sine(angle_at(shape, combined)) / combined
    return clamp(secant * alone / sine(angle_at(shape, alone)), 0.0, 1.0)


@kernel
def _secant(shape: Shape, force: float, x: float) -> float:
    """Force over slip for a curve without its offsets, as a size."""
    gripping, least = abs(x) < _NO_SLIP, _LEAST_WEIGHT * shape.d / (1.0 + abs(x))
    secant = math.copysign(1.0, shape.k) * force / where(gripping, 1.0, x)
    return where(gripping, abs(shape.k), max(secant, least))


@kernel
def _past_peak(shape: Shape, angle: float) -> float:
    return max(abs(angle) / (0.5 * math.pi) - 1.0, 0.0) / max(shape.c - 1.0, 1e-3)


@kernel
def _equivalent(alpha: float, slide: float) -> float:
    """The slip angle that does as much as this one and a slip ratio together."""
    if not anywhere(slide != 0.0):
        return alpha
    return arctan(math.sqrt((sine(alpha) / cosine(alpha)) ** 2 + slide * slide))


@kernel
def _trail(
    f: Formula, at: Conditions, camber: float, alpha: float, slide: float, sharpness: float
) -> float:
    """`slide` is the slip ratio as a slip angle of the same effect."""
    dfz = at.dfz
    x = alpha + (f.qhz1 + f.qhz2 * dfz + (f.qhz3 + f.qhz4 * dfz) * camber) * at.moving
    b = (f.qbz1 + (f.qbz2 + f.qbz3 * dfz) * dfz) * (1.0 + f.qbz4 * camber + f.qbz5 * abs(camber))
    b *= sharpness
    d = (f.qdz1 + f.qdz2 * dfz) * (1.0 - f.ppz1 * at.dpi) * f.ltr * f.unloaded_radius
    d *= (1.0 + (f.qdz3 + f.qdz4 * camber) * camber) * at.load / f.fnomin
    e = f.qez1 + (f.qez2 + f.qez3 * dfz) * dfz
    skew = f.qez4 + f.qez5 * camber
    if anywhere(skew != 0.0):
        e *= 1.0 + skew * arctan(b * f.qcz1 * x) / (0.5 * math.pi)
    return d * cosine(bend(b * _equivalent(x, slide), f.qcz1, min(e, 1.0)))


@kernel
def _residual_moment(
    f: Formula, at: Conditions, y: Shape, camber: float, alpha: float, slide: float, sharp: float
) -> float:
    dfz, x = at.dfz, alpha + y.sh + y.sv / y.k
    lean = (f.qdz8 + f.qdz9 * dfz) * (1.0 + f.ppz2 * at.dpi)
    lean += (f.qdz10 + f.qdz11 * dfz) * abs(camber)
    d = (f.qdz6 + f.qdz7 * dfz) * f.lres + lean * camber * f.lkzc
    b = f.qbz9 * sharp + f.qbz10 * y.b * y.c * math.copysign(1.0, f.pdy1)
    d *= at.load * f.unloaded_radius * f.lmuy * at.grip * at.moving
    return d * _cos_atan(b * _equivalent(x, slide))


@stored_kernel
def full_forces(f: Formula, pressure: float, surface: Footing, contact: Contact) -> SteadyForces:
    """Load, camber and pressure are held within the file's ranges; the slip curves run on."""
    mirror = mirror_sign(f, contact)
    kappa, tangent = contact.slip_ratio, mirror * contact.tan_slip_angle
    alpha, sliding = arctan(tangent), math.sqrt(kappa * kappa + tangent * tangent)
    camber = clamp(mirror * contact.camber, f.cammin, f.cammax)
    load, nominal = min(contact.load, f.fzmax), f.fnomin * f.lfzo
    dfz, speed_ratio = load / nominal - 1.0, min(contact.speed / f.vxlow, 1.0)
    moving = speed_ratio * speed_ratio * (3.0 - 2.0 * speed_ratio)
    grip = surface.grip / (1.0 + f.lmuv * sliding * contact.speed / f.longvl)
    at = Conditions(load, dfz, pressure_change(f, pressure), grip, moving)

    x, y = shape_along(f, surface, at, camber), shape_across(f, surface, at, camber)
    angle_x, angle_y = angle_at(x, kappa + x.sh), angle_at(y, alpha + y.sh)
    pure_x, pure_y = x.d * sine(angle_x), y.d * sine(angle_y)

    b = (f.rbx1 + f.rbx3 * camber * camber) * _cos_atan(f.rbx2 * kappa) * f.lxal
    weight_x = _weight(b, f.rcx1, f.rex1 + f.rex2 * dfz, alpha, f.rhx1 * moving)
    b = (f.rby1 + f.rby4 * camber * camber) * _cos_atan(f.rby2 * (alpha - f.rby3)) * f.lyka
    weight_y = _weight(b, f.rcy1, f.rey1 + f.rey2 * dfz, kappa, (f.rhy1 + f.rhy2 * dfz) * moving)
    far = clamp((sliding - _ELLIPSE_FROM) / (_ELLIPSE_BY - _ELLIPSE_FROM), 0.0, 1.0)
    if anywhere((far > 0.0) | f.ellipse_x | f.ellipse_y):
        rho = math.hypot(kappa * x.k / x.d, tangent * y.k / y.d)
        weight_x += max(far, f.ellipse_x) * (_ellipse_weight(x, kappa, rho) - weight_x)
        weight_y += max(far, f.ellipse_y) * (_ellipse_weight(y, tangent, rho) - weight_y)
    induced = math.copysign(y.d, f.pdy1) * (f.rvy1 + f.rvy2 * dfz + f.rvy3 * camber) * f.lvyka
    if anywhere((induced != 0.0) & (kappa != 0.0)):
        induced *= _cos_atan(f.rvy4 * alpha) * sine(f.rvy5 * arctan(f.rvy6 * kappa)) * moving
    else:
        induced = 0.0
    fx, fy = weight_x * (pure_x + x.sv), weight_y * (pure_y + y.sv) + induced

    trailed, leaning = fy - induced, (f.version != 52) & (camber != 0.0)
    if anywhere(leaning):  # 6.1 gives the camber's share of Fy no trail
        upright = shape_across(f, surface, at, 0.0)
        side_force = upright.d * sine(angle_at(upright, alpha + upright.sh)) + upright.sv
        trailed = where(leaning, side_force * weight_y, trailed)
    lean, slide, forward = camber * f.lgaz, kappa * x.k / y.k, _cos_atan(tangent)
    sharpness = f.lky * surface.stiffness / (f.lmuy * grip)
    trail = _trail(f, at, lean, alpha, slide, sharpness) * forward
    arm = f.ssz1 + f.ssz2 * fy / f.fnomin + (f.ssz3 + f.ssz4 * dfz) * camber
    twist = _residual_moment(f, at, y, lean, alpha, slide, sharpness) * forward
    twist += arm * f.unloaded_radius * f.ls * fx + trail * (fy - trailed)

    return SteadyForces(
        fx,
        mirror * fy,
        trail,
        max(x.d + x.sv * clamp(angle_x, -1.0, 1.0), abs(fx)),  # the peak on the side in use
        max(y.d + y.sv * clamp(angle_y, -1.0, 1.0), abs(fy)),
        max(_past_peak(x, angle_x), _past_peak(y, angle_y)),
        fx - weight_x * _secant(x, pure_x, kappa + x.sh) * kappa,
        mirror * (fy + weight_y * _secant(y, pure_y, alpha + y.sh) * alpha),
        mirror * twist,
    )
