"""A racing kart and its driver."""

import numpy as np

from sim.core.records import Floats
from sim.drawing.helmet import helmet
from sim.drawing.mesh import Colour, Mesh, box, join, lathe, mirrored, moved, slab, tube
from sim.drawing.paint import ALLOY, CARBON, GOLD, STEEL, SUIT, TAIL_LAMP, TRIM, WHITE, stripe_on
from sim.drawing.solids import bars, crosswise, limb, loft, rounded
from sim.vehicles.car.bodywork.dimensions import Axle, Dimensions, Stretch
from sim.vehicles.car.bodywork.running_gear import Link, WheelDesign, beam, to_beam, tyre_walls
from sim.vehicles.car.bodywork.style import Style

_DRAWN = Dimensions(
    1.82, 1.4, 0.97, 0.03, (Axle(0.525, 0.5, 0.13, 0.13), Axle(-0.525, 0.59, 0.14, 0.21))
)
_HEAD, _HELMET = (-0.3, 0.0, 0.835), 0.135


def _frame() -> Mesh:
    """The left half, with the floor tray, the bumpers' bars and the steering."""
    rail = [(0.74, 0.12), (0.55, 0.27), (0.3, 0.15), (0.05, 0.17), (-0.22, 0.3), (-0.74, 0.3)]
    tray = [(0.68, 0.0), (0.68, 0.15), (0.55, 0.25), (0.3, 0.15), (0.02, 0.17), (0.02, 0.0)]
    turn = np.linspace(0.0, np.pi, 9)
    rim = np.column_stack(
        [0.17 + 0.085 * np.cos(turn), 0.15 * np.sin(turn), 0.5 + 0.12 * np.cos(turn)]
    )
    return join(
        tube(rounded([(x, y, 0.05) for x, y in rail]), 0.017, ALLOY, 6),
        *(
            bars([(x, 0, 0.05), (x, y, 0.05)], 0.016, ALLOY)
            for x, y in ((0.2, 0.45), (-0.15, 0.45), (-0.66, 0.3))
        ),
        moved(slab(tray, 0.012, STEEL, across=2), (0, 0, 0.04)),
        bars([(0.52, 0, 0.06), (0.17, 0, 0.5), (0.17, 0.15, 0.5)], 0.011, ALLOY),
        tube(rim, 0.016, TRIM, 6),
        bars([(-0.5, 0.3, 0.06), (-0.4, 0.17, 0.4)], 0.01, ALLOY),
    )


def _fairings(paint: Colour) -> Mesh:
    stripe = stripe_on(paint)
    pod = [(-0.35, 0.09, 0.06, 0.2, 0.56), (-0.3, 0.13, 0.045, 0.25, 0.56)]
    pod += [
        (0.1, 0.125, 0.045, 0.21, 0.53),
        (0.32, 0.1, 0.045, 0.17, 0.49),
        (0.36, 0.06, 0.06, 0.13, 0.48),
    ]
    # These two lie across the kart: y, half the length, bottom, top, and the x of the middle.
    nose = [(0.0, 0.12, 0.045, 0.2, 0.79), (0.2, 0.12, 0.045, 0.16, 0.79)]
    nose += [
        (0.42, 0.1, 0.045, 0.22, 0.785),
        (0.55, 0.065, 0.045, 0.21, 0.75),
        (0.57, 0.03, 0.07, 0.15, 0.73),
    ]
    bumper = [(0.0, 0.06, 0.07, 0.19, -0.8), (0.36, 0.06, 0.07, 0.19, -0.8)]
    bumper += [
        (0.46, 0.11, 0.06, 0.26, -0.8),
        (0.67, 0.1, 0.06, 0.26, -0.8),
        (0.7, 0.06, 0.09, 0.22, -0.79),
    ]
    panel = [
        (0.3, 0.07, 0.55, 0.58),
        (0.36, 0.11, 0.47, 0.55),
        (0.55, 0.115, 0.3, 0.39),
        (0.76, 0.08, 0.15, 0.21),
    ]
    halves = (
        loft(rounded(pod), paint, 0.45, stripe),
        crosswise(loft(rounded(nose), paint, 0.6)),
        crosswise(loft(bumper, CARBON, 0.4)),
    )
    return join(mirrored(join(*halves)), loft(rounded(panel), paint, 0.6, stripe))


def _engine() -> Mesh:
    """On the driver's right. The radiator is on the left, and the tank between the legs."""
    fins = (
        box((-0.24, -0.32, z), (0.13, 0.13, 0.012), ALLOY) for z in np.arange(0.24, 0.35, 0.025)
    )
    pipe = [(-0.3, -0.32, 0.27), (-0.6, -0.36, 0.3), (-0.66, -0.15, 0.3)]
    silencer = [(0.0, -0.2), (0.03, -0.2), (0.06, -0.05), (0.06, 0.26), (0.02, 0.28), (0.02, 0.34)]
    return join(
        loft(
            [
                (-0.38, 0.06, 0.08, 0.2, -0.32),
                (-0.25, 0.08, 0.07, 0.25, -0.32),
                (-0.12, 0.06, 0.08, 0.19, -0.32),
            ],
            STEEL,
        ),
        *fins,
        tube(rounded(pipe, 2), 0.026, STEEL),
        moved(lathe(silencer, ALLOY, 12), (-0.65, 0, 0.3)),
        loft([(-0.3, 0.09, 0.4, 0.48, 0.32), (-0.14, 0.09, 0.1, 0.18, 0.32)], STEEL, 0.2),
        loft([(0.14, 0.06, 0.06, 0.2), (0.22, 0.08, 0.05, 0.25), (0.38, 0.06, 0.05, 0.17)], WHITE),
    )


def _driver(paint: Colour) -> Mesh:
    """With the seat, and without the helmet."""
    hip, knee, ankle = (-0.14, 0.09, 0.16), (0.2, 0.17, 0.34), (0.56, 0.15, 0.13)
    shoulder, elbow, hand = (-0.32, 0.17, 0.63), (-0.1, 0.25, 0.45), (0.15, 0.15, 0.52)
    side = join(
        limb(hip, knee, 0.085, 0.062, SUIT),
        limb(knee, ankle, 0.058, 0.042, SUIT),
        limb(ankle, (0.64, 0.15, 0.24), 0.045, 0.035, TRIM),
        limb(shoulder, elbow, 0.06, 0.046, paint),
        limb(elbow, hand, 0.045, 0.034, SUIT),
        limb(hand, (0.18, 0.145, 0.53), 0.038, 0.038, WHITE),
    )
    return join(
        mirrored(side),
        limb((-0.18, 0, 0.2), (-0.32, 0, 0.58), 0.105, 0.12, SUIT, 1.55),
        limb((-0.33, 0, 0.6), (-0.31, 0, 0.74), 0.06, 0.055, TRIM),
        limb((-0.22, 0, 0.17), (-0.36, 0, 0.38), 0.125, 0.11, TRIM, 1.65),
    )


def _body(size: Dimensions, paint: Colour, _wing: bool) -> Mesh:
    stretch = Stretch(_DRAWN, size)
    drawn = join(mirrored(_frame()), _fairings(paint), _engine(), _driver(paint))
    radius = _HELMET * (size.height - size.clearance) / (_DRAWN.height - _DRAWN.clearance)
    return join(stretch.mesh(drawn), helmet(stretch.points(_HEAD), abs(radius), paint))


def _tail_lamp(size: Dimensions) -> Mesh:
    return Stretch(_DRAWN, size).mesh(box((-0.86, 0, 0.14), (0.02, 0.14, 0.05), TAIL_LAMP))


def _links(size: Dimensions) -> list[Link]:
    """Stub axles and track rods in front, and one axle behind."""
    stub, rod = Stretch(_DRAWN, size).points([(0.525, 0.25, 0.06), (0.44, 0.02, 0.16)])
    hub = size.axles[0].hub(-0.2)
    return [
        *to_beam(size, 0, stub, hub, False),
        *to_beam(size, 0, rod, hub, False),
        beam(size, 1, 0.18),
    ]


def _shell(size: Dimensions) -> Floats:
    floor = [(0.9, 0.25, 0.06), (0.55, 0.27, 0.03), (0.0, 0.66, 0.05), (-0.55, 0.3, 0.03)]
    bumpers = [(0.91, 0.2, 0.14), (0.8, 0.56, 0.2), (-0.91, 0.68, 0.09), (-0.9, 0.68, 0.25)]
    driver = [(0.25, 0.08, 0.6), (-0.36, 0.24, 0.62), (-0.3, 0.06, 0.97)]
    return np.vstack([Stretch(_DRAWN, size).points([*floor, *bumpers, *driver]), tyre_walls(size)])


KART = Style(
    _body,
    _tail_lamp,
    WheelDesign(rim=0.5, spokes=3, metal=GOLD, shoulder=0.14, grooved=False),
    _links,
    _shell,
    lambda size: Stretch(_DRAWN, size).points((-0.29, 0.0, 0.84)),
)
