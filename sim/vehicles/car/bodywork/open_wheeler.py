"""A single-seater with wings. It is drawn at the size of a Formula Student car."""

import numpy as np

from sim.core.records import Floats
from sim.drawing.helmet import helmet
from sim.drawing.mesh import Colour, Mesh, box, join, mirrored, moved, slab, tube
from sim.drawing.paint import ALLOY, CARBON, STEEL, SUIT, TAIL_LAMP, TRIM, WHITE, stripe_on
from sim.drawing.solids import aerofoil, bars, limb, loft, rounded
from sim.vehicles.car.bodywork.dimensions import Axle, Dimensions, Stretch
from sim.vehicles.car.bodywork.running_gear import Link, WheelDesign, tyre_walls, wishbones
from sim.vehicles.car.bodywork.style import Style

_DRAWN = Dimensions(
    2.9, 1.42, 1.15, 0.04, (Axle(0.775, 0.61, 0.203, 0.2), Axle(-0.775, 0.59, 0.203, 0.2))
)
_HEAD, _HELMET = (-0.13, 0.0, 0.8), 0.135


def _tub(paint: Colour) -> Mesh:
    """With the cockpit's opening and the engine cover."""
    stripe = stripe_on(paint)
    tub = [(-1.1, 0.07, 0.16, 0.3), (-0.95, 0.15, 0.09, 0.4), (-0.6, 0.22, 0.05, 0.52)]
    tub += [(-0.3, 0.3, 0.04, 0.6), (0.1, 0.29, 0.04, 0.55), (0.42, 0.24, 0.04, 0.64)]
    tub += [
        (0.75, 0.2, 0.07, 0.55),
        (1.1, 0.15, 0.12, 0.41),
        (1.36, 0.09, 0.14, 0.26),
        (1.43, 0.025, 0.17, 0.2),
    ]
    opening = [(-0.3, 0.12, 0.5, 0.6), (-0.22, 0.22, 0.48, 0.6), (0.1, 0.215, 0.46, 0.58)]
    opening += [(0.3, 0.17, 0.5, 0.615), (0.37, 0.08, 0.54, 0.635)]
    cover = [
        (-1.0, 0.02, 0.3, 0.42),
        (-0.7, 0.1, 0.35, 0.66),
        (-0.45, 0.15, 0.4, 0.98),
        (-0.32, 0.13, 0.45, 1.02),
    ]
    return join(
        loft(rounded(tub, 2), paint, 0.6, stripe, 20),
        loft(rounded(opening), TRIM, 0.35),
        loft(rounded(cover), paint, 0.8, stripe),
        loft([(-0.33, 0.06, 0.9, 0.99), (-0.31, 0.06, 0.9, 0.99)], TRIM),
        loft([(-0.33, 0.1, 0.6, 0.86), (-0.28, 0.09, 0.6, 0.84)], TRIM, 0.4),
    )


def _side(paint: Colour) -> Mesh:
    """The left side pod, floor, diffuser, roll hoop and half of the driver."""
    pod = [(-0.56, 0.04, 0.07, 0.18, 0.26), (-0.35, 0.15, 0.06, 0.3, 0.36)]
    pod += [(0.05, 0.19, 0.06, 0.42, 0.42), (0.32, 0.16, 0.12, 0.41, 0.42)]
    floor = [(0.48, 0.0), (0.48, 0.5), (0.36, 0.66), (-0.52, 0.66), (-0.56, 0.0)]
    hoop = [(-0.32, 0.27, 0.5), (-0.35, 0.17, 0.95), (-0.36, 0.1, 1.135), (-0.36, 0.0, 1.135)]
    return join(
        loft(rounded(pod), paint, 0.55),
        loft([(0.3, 0.13, 0.16, 0.38, 0.43), (0.325, 0.125, 0.16, 0.375, 0.43)], TRIM, 0.55),
        moved(slab(floor, 0.02, CARBON, across=2), (0, 0, 0.05)),
        aerofoil((-0.55, 0.07), (-1.2, 0.2), (0.0, 0.36), CARBON),
        *(
            moved(slab([(-0.7, 0.05), (-1.2, 0.07), (-1.2, 0.2)], 0.012, CARBON), (0, y, 0))
            for y in (0.14, 0.36)
        ),
        tube(rounded(hoop, 2), 0.016, ALLOY, 6),
        bars([(-0.355, 0.14, 1.02), (-0.8, 0.15, 0.4)], 0.012, ALLOY),
        limb((-0.16, 0.05, 0.59), (-0.15, 0.15, 0.58), 0.075, 0.07, SUIT),
        limb((-0.14, 0.16, 0.58), (0.2, 0.12, 0.6), 0.05, 0.036, SUIT),
        limb((0.2, 0.12, 0.6), (0.23, 0.11, 0.63), 0.036, 0.036, WHITE),
        bars([(0.23, 0.12, 0.6), (0.24, 0.09, 0.67), (0.24, 0.0, 0.67)], 0.014, STEEL),
    )


def _wings(paint: Colour) -> Mesh:
    """Their left halves."""
    stripe = stripe_on(paint)
    front_plate = [(1.45, 0.05), (1.45, 0.13), (1.2, 0.27), (1.02, 0.28), (1.02, 0.05)]
    rear_plate = [
        (-0.86, 0.76),
        (-0.86, 1.0),
        (-1.15, 1.14),
        (-1.45, 1.14),
        (-1.45, 0.8),
        (-1.2, 0.66),
    ]
    return join(
        aerofoil((1.45, 0.085), (1.15, 0.1), (0.0, 0.69), CARBON),
        aerofoil((1.21, 0.12), (1.09, 0.175), (0.22, 0.69), paint),
        aerofoil((1.11, 0.185), (1.04, 0.26), (0.3, 0.69), stripe),
        moved(slab(front_plate, 0.016, paint), (0, 0.7, 0)),
        box((1.27, 0.05, 0.13), (0.14, 0.012, 0.1), CARBON),
        aerofoil((-0.88, 0.84), (-1.24, 0.86), (0.0, 0.47), CARBON),
        aerofoil((-1.19, 0.89), (-1.36, 0.98), (0.0, 0.47), paint),
        aerofoil((-1.34, 1.0), (-1.43, 1.12), (0.0, 0.47), stripe),
        moved(slab(rear_plate, 0.016, paint), (0, 0.475, 0)),
        tube([(-1.16, 0.47, 0.92), (-1.16, 0.487, 0.92)], 0.12, stripe, 16),
        bars([(-0.85, 0.1, 0.38), (-1.0, 0.14, 0.82)], 0.011, STEEL),
        bars([(-1.02, 0.07, 0.3), (-1.2, 0.14, 0.83)], 0.011, STEEL),
    )


def _body(size: Dimensions, paint: Colour, _wing: bool) -> Mesh:
    stretch = Stretch(_DRAWN, size)
    drawn = join(_tub(paint), mirrored(join(_side(paint), _wings(paint))))
    radius = _HELMET * min(size.width / _DRAWN.width, max(size.height / _DRAWN.height, 1.0))
    return join(stretch.mesh(drawn), helmet(stretch.points(_HEAD), radius, paint))


def _tail_lamp(size: Dimensions) -> Mesh:
    return Stretch(_DRAWN, size).mesh(box((-1.11, 0, 0.27), (0.03, 0.09, 0.09), TAIL_LAMP))


def _links(size: Dimensions) -> list[Link]:
    stretch, links = Stretch(_DRAWN, size), []
    for axle, x in enumerate((0.775, -0.775)):
        lower, upper = stretch.points([(x, 0.12, 0.14), (x, 0.15, 0.32)])
        links += wishbones(size, axle, lower, upper, 0.11 * (size.axles[0].x - size.axles[1].x))
    return links


def _shell(size: Dimensions) -> Floats:
    floor = [(1.45, 0.7, 0.06), (0.48, 0.5, 0.04), (-0.52, 0.62, 0.04), (-1.2, 0.36, 0.09)]
    front = [(1.45, 0.03, 0.2), (1.05, 0.7, 0.28), (0.42, 0.12, 0.64), (0.05, 0.6, 0.38)]
    rear = [(-0.36, 0.07, 1.15), (-1.45, 0.48, 1.14), (-1.45, 0.48, 0.8)]
    return np.vstack([Stretch(_DRAWN, size).points([*floor, *front, *rear]), tyre_walls(size)])


OPEN_WHEELER = Style(
    _body,
    _tail_lamp,
    WheelDesign(rim=0.62, spokes=8, shoulder=0.11, grooved=False),
    _links,
    _shell,
    lambda size: Stretch(_DRAWN, size).points((-0.36, 0.0, 1.25)),
)
