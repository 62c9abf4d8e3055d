"""A dirt bike's picture: its parts, which `posing.py` places. Seen from its right."""

import cmath
import math

import numpy as np

from sim.core.parameters import Values
from sim.drawing.mesh import (
    WHEEL_COLOURS,
    Colour,
    Mesh,
    Part,
    box,
    coil,
    join,
    lathe,
    moved,
    placement,
    reoriented,
    slab,
    tube,
)
from sim.drawing.paint import GOLD, STEEL
from sim.drawing.solids import on_end
from sim.vehicles.dirt_bike.figure import rider_parts
from sim.vehicles.dirt_bike.parameters import WHEELS
from sim.vehicles.dirt_bike.posing import DRAWN_WHEELBASE, GRIP

_PLASTIC, _WHITE, _SEAT = (246, 200, 40), (238, 240, 244), (36, 38, 46)
_ALLOY, _RUBBER = (200, 206, 214), (40, 41, 45)
_NEAR = -0.13  # m; the side that faces the viewer


def _bar(
    points: list[tuple[float, float]], radius: float, colour: Colour, y: float = _NEAR
) -> Mesh:
    return tube([(x, y, z) for x, z in points], radius, colour)


def _frame(values: Values) -> Mesh:
    panels = [
        (
            [(0.56, 0.42), (0.64, 0.36), (0.92, 0.37), (0.99, 0.5), (0.93, 0.63), (0.6, 0.62)],
            0.26,
            STEEL,
        ),
        ([(0.76, 0.6), (0.92, 0.6), (0.95, 0.82), (0.78, 0.84)], 0.2, (72, 76, 84)),
        (
            [(0.62, 0.9), (0.84, 0.8), (1.02, 0.7), (1.12, 0.92), (1.04, 1.06), (0.84, 1.04)],
            0.34,
            _PLASTIC,
        ),
        ([(0.02, 0.98), (0.2, 0.78), (0.46, 0.7), (0.62, 0.92), (0.3, 0.98)], 0.3, _WHITE),
        ([(-0.4, 1.1), (-0.37, 1.05), (0.06, 0.93), (0.36, 0.95), (0.08, 1.02)], 0.2, _PLASTIC),
        (
            [(0.04, 1.03), (0.08, 0.98), (0.6, 0.92), (0.9, 1.03), (0.9, 1.06), (0.56, 1.01)],
            0.36,
            _SEAT,
        ),
        (
            [(1.16, 0.93), (1.42, 0.97), (1.74, 0.9), (1.62, 0.99), (1.42, 1.03), (1.2, 1.0)],
            0.16,
            _PLASTIC,
        ),
        ([(1.04, 0.92), (1.04, 0.72), (1.08, 0.76), (1.2, 0.93)], 0.1, _PLASTIC),
        ([(1.13, 1.22), (1.17, 1.2), (1.28, 1.0), (1.22, 1.0)], 0.22, _WHITE),
    ]
    header = [(0.93, 0.76), (1.01, 0.72), (1.0, 0.64), (0.9, 0.64), (0.6, 0.68), (0.36, 0.74)]
    mesh = join(
        *(slab(outline, thickness, colour) for outline, thickness, colour in panels),
        moved(lathe([(0.1, 0), (0.09, -0.03), (0, -0.035)], _ALLOY, 16), (0.74, _NEAR, 0.49)),
        _bar([(1.1, 1.06), (0.8, 0.88), (0.62, 0.7), (0.57, 0.56), (0.58, 0.4)], 0.03, _ALLOY),
        _bar(
            [(0.58, 0.39), (0.64, 0.35), (0.94, 0.35), (1.02, 0.5), (1.06, 0.9)], 0.016, _ALLOY, 0
        ),
        _bar(header, 0.02, GOLD, -0.14),
        _bar([(0.38, 0.735), (-0.1, 0.88)], 0.048, _ALLOY, -0.12),
        _bar([(1.06, 1.12), (1.05, 1.22), (GRIP.real, GRIP.imag)], 0.016, _SEAT),
    )
    stretch = values["chassis.wheelbase"] / DRAWN_WHEELBASE
    return mesh._replace(corners=mesh.corners * (stretch, 1, 1))


def _wheel(radius: float, accent: Colour, disc: float) -> Mesh:
    rim, edge = radius - 0.085, radius - 0.016
    colours = np.full((36, 4, 3), _RUBBER, float)
    colours[:, 3], colours[:2, 1:3] = accent, _WHITE
    tyre = lathe(
        [
            (edge, 0),
            (edge - 0.008, -0.04),
            (rim + 0.03, -0.052),
            (rim + 0.008, -0.035),
            (rim - 0.014, -0.02),
        ],
        colours,
        36,
    )
    knob = box((edge + 0.004, 0, 0), (0.024, 0.09, 0.042), _RUBBER)
    knobs = [reoriented(knob, placement(pitch=i * math.tau / 24)[:3, :3].T) for i in range(24)]
    spokes = []
    for count, angle in enumerate(np.arange(16) * math.tau / 16):
        ends = (0.05 * cmath.exp(1j * (angle + (-1) ** count)), rim * cmath.exp(1j * angle))
        spokes.append(tube([(end.real, 0, end.imag) for end in ends], 0.0045, _ALLOY, 4))
    hub = lathe(
        [(disc, -0.04), (0.7 * disc, -0.04), (0.7 * disc, -0.03), (0, -0.06)],
        [_ALLOY, STEEL, STEEL],
        18,
    )
    return join(tyre, hub, *knobs, *spokes)


def parts(values: Values) -> list[Part]:
    """In the order that `posing.py` places them."""
    wheels = [
        _wheel(values[f"tyres.{name}.radius"], accent, disc)
        for name, accent, disc in zip(WHEELS, WHEEL_COLOURS, (0.11, 0.1), strict=False)
    ]
    lower_fork = join(
        _bar([(0, 0), (0.62, 0)], 0.017, _ALLOY),
        _bar([(-0.02, 0), (0.28, 0)], 0.028, _WHITE, -0.15),
    )
    upper_fork = _bar([(0.42, 0), (0.92, 0)], 0.03, GOLD, -0.16)
    swingarm = moved(
        slab(
            [(0, -0.045), (0.4, -0.04), (1.05, -0.02), (1.05, 0.02), (0.35, 0.055), (0, 0.04)],
            0.05,
            _ALLOY,
        ),
        (0, _NEAR, 0),
    )
    spring = on_end(coil(0.04, 0.011, WHEEL_COLOURS[1]))
    meshes = [_frame(values), *wheels, lower_fork, upper_fork, swingarm, spring, *rider_parts()]
    return [Part(mesh) for mesh in meshes]
