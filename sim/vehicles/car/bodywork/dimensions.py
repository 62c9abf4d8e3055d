"""The sizes that a body follows. Coordinates are from the ground under mid-wheelbase, at rest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sim.core.parameters import Values
from sim.core.records import Floats
from sim.drawing.mesh import Mesh
from sim.drawing.solids import reshaped
from sim.parts.tyres.outline import TYRE_SIZES
from sim.vehicles.car.parameters import AXLES, track_of

SIZE_KEYS = (
    *("body.length", "body.width", "body.height", "body.ground_clearance"),
    *("chassis.wheelbase", "chassis.track"),
    *(f"suspension.{axle}.track" for axle in AXLES),
    *TYRE_SIZES,
)
_ARCH = 1.25  # tyre radii from an axle to the end of its wheel arch
_LEAST_STRETCH = 0.1  # so that no sizes can turn a body inside out


class Axle(NamedTuple):
    x: float
    half_track: float
    radius: float
    tyre_width: float

    def hub(self, inset: float = 0.0, rise: float = 0.0) -> Floats:
        """A point beside the left tyre's inner wall. Both offsets are in tyre radii."""
        y = self.half_track - self.tyre_width / 2 - inset * self.radius
        return np.array([self.x, max(y, 0.2 * self.half_track), (1 + rise) * self.radius])


class Dimensions(NamedTuple):
    length: float
    width: float
    height: float
    clearance: float
    axles: tuple[Axle, ...]  # front, rear


def dimensions_of(values: Values) -> Dimensions:
    axles = tuple(
        Axle(
            side * values["chassis.wheelbase"] / 2,
            track_of(values, axle) / 2,
            values[f"tyres.{axle}.radius"],
            values[f"tyres.{axle}.width"],
        )
        for side, axle in zip((1, -1), AXLES, strict=True)
    )
    length, width, height, clearance = (values[key] for key in SIZE_KEYS[:4])
    return Dimensions(length, width, height, clearance, axles)


def _landmarks(size: Dimensions, arches: bool) -> tuple[list[float], ...]:
    front, rear = size.axles
    reaches = (-_ARCH, _ARCH) if arches else (0.0,)
    wheels = [axle.x + reach * axle.radius for axle in (rear, front) for reach in reaches]
    tyre_top = [2 * max(front.radius, rear.radius)] * arches
    return (
        [-size.length / 2, *wheels, size.length / 2],
        [-size.width / 2, size.width / 2],
        [size.clearance, *tyre_top, size.height],
    )


class Stretch:
    """Takes a body from the size that it was drawn at to another. Its ends, axles, floor and top
    each go to their new places, and with `arches` so do the edges of its tyres."""

    def __init__(self, drawn: Dimensions, size: Dimensions, arches: bool = False) -> None:
        self._axes = []
        for old, new in zip(_landmarks(drawn, arches), _landmarks(size, arches), strict=True):
            overall = abs(new[-1] - new[0]) / (old[-1] - old[0])
            slopes = np.maximum(np.diff(new) / np.diff(old), _LEAST_STRETCH * overall + 1e-6)
            starts = new[0] + np.concatenate([[0.0], np.cumsum(slopes * np.diff(old))[:-1]])
            self._axes.append((np.array(old[:-1]), starts, slopes))

    def _map(self, points: ArrayLike) -> tuple[Floats, Floats]:
        given = np.asarray(points, float)
        moved, stretch = np.empty_like(given), np.empty_like(given)
        for axis, (old, new, slopes) in enumerate(self._axes):
            piece = np.searchsorted(old[1:], given[..., axis])
            moved[..., axis] = new[piece] + (given[..., axis] - old[piece]) * slopes[piece]
            stretch[..., axis] = slopes[piece]
        return moved, stretch

    def points(self, points: ArrayLike) -> Floats:
        return self._map(points)[0]

    def mesh(self, mesh: Mesh) -> Mesh:
        return reshaped(mesh, *self._map(mesh.corners))
