"""Pictures of the brick, the ship and the retro car."""

import numpy as np

from sim.core.parameters import Values
from sim.core.records import Floats
from sim.drawing.mesh import (
    WHEEL_COLOURS,
    Mesh,
    Part,
    box,
    join,
    lathe,
    mirrored,
    moved,
    slab,
)
from sim.drawing.paint import HEADLAMP
from sim.vehicles.motion_lab.model import TYRE_RADIUS, shell_of

_GLASS, _DARK = (30, 48, 70), (38, 40, 46)


def _plate(outline: Floats, height: float, colour: tuple[int, int, int]) -> Mesh:
    return moved(slab(outline, 0.5, colour, across=2), (0, 0, height - 0.25))


def _brick(outline: Floats) -> list[Part]:
    length, width = np.ptp(outline, axis=0)
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    hole = 0.085 * min(length, 2 * width) * np.column_stack([np.cos(angles), np.sin(angles)])
    holes = [_plate(hole + np.array([x * length, 0]), 0.32, (104, 58, 40)) for x in (-0.27, 0.27)]
    return [Part(join(_plate(outline, 0.3, (206, 128, 88)), *holes))]


def _ship(outline: Floats) -> list[Part]:
    nose, width = outline[:, 0].max(), np.ptp(outline[:, 1])
    canopy = np.array([(0.62, 0), (0.3, 0.11), (0.16, 0.07), (0.16, -0.07), (0.3, -0.11)])
    canopy *= (nose, width)
    hull = join(_plate(outline, 0.3, (206, 212, 222)), _plate(canopy, 0.5, _GLASS))
    flame = np.array([(0, 0.3), (-0.5, 0.4), (-2.2, 0), (-0.5, -0.4), (0, -0.3)])
    fire = join(_plate(flame, 0.0, (255, 150, 40)), _plate(flame * 0.55, 0.1, (255, 240, 170)))
    return [
        Part(hull),
        Part(box((0.15, 0, 0.3), (0.5, 0.6, 0.3), _DARK)),
        Part(fire, lit_by="throttle"),
    ]


def _car(outline: Floats) -> list[Part]:
    length, width = np.ptp(outline, axis=0)
    cabin = np.array([(0.22, -0.38), (0.22, 0.38), (-0.3, 0.36), (-0.3, -0.36)]) * (length, width)
    lamps = mirrored(box((0.47 * length, 0.26 * width, 0.32), (0.16, 0.3, 0.1), HEADLAMP))
    body = [_plate(outline, 0.3, (236, 204, 92)), _plate(cabin, 0.5, _GLASS), lamps]
    body.append(_plate(cabin * (0.55, 0.92) - (0.04 * length, 0), 0.7, (244, 238, 220)))
    parts = [Part(join(*body))]
    for accent in WHEEL_COLOURS:
        colours = np.full((20, 3, 3), _DARK, float)
        colours[::5] = accent
        profile = [(0, -0.14), (TYRE_RADIUS, -0.14), (TYRE_RADIUS, 0.14), (0, 0.14)]
        parts.append(Part(lathe(profile, colours, 20), shows_through=True))
    return parts


def parts(values: Values) -> list[Part]:
    draw = {"car": _car, "ship": _ship, "brick": _brick}[values["chassis.mode"]]
    return draw(shell_of(values)[0])
