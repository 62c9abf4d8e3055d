"""The three views of an axle, and where its points fall in each."""

from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sim.core.records import Floats
from sim.parts.suspension.linkage.layout import Linkage

TYRE_WIDTH = 0.7  # of the wheel's radius, where no car tells it
_MARGINS = 14, 28, -14, -22  # pixels


class Plane(NamedTuple):
    title: str
    caption: str
    right: tuple[int, int, int]  # on the screen, in the body's axes
    up: tuple[int, int, int]
    sides: tuple[int, ...]  # the corners that it shows; 0 is the left


PLANES = {
    "front": Plane("Rear view", "the left corner is on the left", (0, -1, 0), (0, 0, 1), (0, 1)),
    "side": Plane("Side view", "forwards is to the left", (-1, 0, 0), (0, 0, 1), (0,)),
    "top": Plane("Top view", "forwards is up", (0, -1, 0), (1, 0, 0), (0,)),
}


class Projection(NamedTuple):
    plane: Plane
    scale: float  # pixels in a metre
    origin: QPointF

    @classmethod
    def fitted(cls, plane: Plane, linkage: Linkage, rect: QRectF) -> Self:
        """To the points and the wheel at rest."""
        centre, radius = linkage.at["wheel_centre"], wheel_radius(linkage)
        reach = radius * np.array([1.0, 0.6, 1.0])
        points = np.array([*linkage.at.values(), centre + reach * 1.1, centre - reach])
        if len(plane.sides) > 1:
            points = np.vstack([points, points * (1, -1, 1)])
        flat, area = points @ cls(plane, 1.0, QPointF()).matrix, rect.adjusted(*_MARGINS)
        low, high = flat.min(axis=0), flat.max(axis=0)
        scale = max(float(min(np.array([area.width(), area.height()]) / (high - low))), 1.0)
        return cls(plane, scale, area.center() - QPointF(*(0.5 * scale * (low + high))))

    @property
    def matrix(self) -> Floats:
        return np.array([self.plane.right, np.negative(self.plane.up)]).T * self.scale

    def pixels(self, places: Floats) -> Floats:
        return np.asarray(places @ self.matrix + self.origin.toTuple())

    def pixel(self, place: Floats) -> QPointF:
        return QPointF(*self.pixels(place).tolist())

    def shift(self, pixels: QPointF) -> Floats:
        """In the plane, in metres."""
        return np.asarray(self.matrix @ (pixels.x(), pixels.y()) / self.scale**2)

    def zoomed(self, factor: float, about: QPointF) -> Self:
        return self._replace(
            scale=self.scale * factor, origin=about + (self.origin - about) * factor
        )


def wheel_radius(linkage: Linkage) -> float:
    return linkage.points["wheel_centre"][2] - linkage.points["patch"][2]
