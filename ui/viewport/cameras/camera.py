"""The one projection that everything in a view is drawn through."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QLineF, QPointF, QRect
from PySide6.QtGui import QPolygonF, QTransform

from sim.core.records import Floats
from sim.vehicles.kind import View
from ui.widgets.painting.shapes import polygon_of

NEAR = 0.15  # m; in perspective nothing nearer than this is drawn


@dataclass(frozen=True)
class Camera:
    rect: QRect
    axes: Floats  # rows: the screen's right, its up, and towards the viewer, in the world
    scale: float  # pixels a metre, at the target
    matrix: Floats  # world to pixels and depth, homogeneous
    eye: Floats | None = None  # where it stands, if it is in perspective
    distance: float = 1.0  # m from there to the target

    @property
    def is_level(self) -> bool:
        """Whether it looks from the side or the rear, without perspective."""
        return self.eye is None and abs(self.axes[2, 2]) < 0.5

    def _homogeneous(self, points: ArrayLike) -> Floats:
        return np.asarray(points, float) @ self.matrix[:, :3].T + self.matrix[:, 3]

    def sees(self, points: ArrayLike) -> NDArray[np.bool_]:
        """Whether each is beyond the near plane, and so has a place in the picture."""
        if self.eye is None:
            return np.ones(np.shape(points)[:-1], bool)
        return self._homogeneous(points)[..., 3] >= NEAR

    def scale_at(self, points: ArrayLike) -> Floats:
        """Pixels a metre, at each point."""
        return self.scale / np.maximum(self._homogeneous(points)[..., 3], NEAR) * self.distance

    def lines(self, starts: ArrayLike, ends: ArrayLike) -> list[QLineF]:
        """Cut at the near plane. One that lies wholly behind it is null."""
        lines = []
        for a, b in zip(
            self._homogeneous(starts).tolist(), self._homogeneous(ends).tolist(), strict=True
        ):
            if max(a[3], b[3]) < NEAR:
                lines.append(QLineF())
                continue
            if min(a[3], b[3]) < NEAR:
                share = (NEAR - a[3]) / (b[3] - a[3])
                cut = [one + share * (other - one) for one, other in zip(a, b, strict=True)]
                a, b = (cut, b) if a[3] < NEAR else (a, cut)
            lines.append(QLineF(a[0] / a[3], a[1] / a[3], b[0] / b[3], b[1] / b[3]))
        return lines

    def project(self, points: ArrayLike) -> Floats:
        """World points [..., xyz] to pixels [..., xy]."""
        projected = self._homogeneous(points)
        return projected[..., :2] / np.maximum(projected[..., 3:], NEAR)

    def point(self, point: ArrayLike) -> QPointF:
        x, y, _, distance = self._homogeneous(point).tolist()
        return QPointF(x / max(distance, NEAR), y / max(distance, NEAR))

    def polygon(self, points: ArrayLike) -> QPolygonF:
        return polygon_of(self.project(points))

    def plane_transform(self, first: ArrayLike, second: ArrayLike) -> QTransform:
        """Takes coordinates on a plane through the origin, which two vectors span, to pixels."""
        plane = np.zeros((4, 3))
        plane[:3, 0], plane[:3, 1], plane[3, 2] = first, second, 1.0
        return QTransform(*(self.matrix @ plane)[[0, 1, 3]].T.ravel().tolist())


def view_axes(view: View, yaw: float) -> Floats:
    """The top view keeps north up. The others turn with the vehicle but stay level."""
    forward, up = (math.cos(yaw), math.sin(yaw), 0.0), (0.0, 0.0, 1.0)
    right = (math.sin(yaw), -math.cos(yaw), 0.0)
    if view is View.SIDE:
        return np.array([forward, up, right])
    if view is View.REAR:
        return np.array([right, up, np.negative(forward)])
    return np.eye(3)


def looking_at(
    target: ArrayLike, axes: Floats, scale: float, rect: QRect, snap: float = 0
) -> Camera:
    """`snap` is pixels a point: the world's origin is put on a whole one, so tiles stay sharp."""
    matrix = np.eye(4)
    matrix[:3, :3] = axes * np.array([[scale], [-scale], [1.0]])
    middle = (rect.x() + rect.width() / 2, rect.y() + rect.height() / 2, 0.0)
    matrix[:3, 3] = middle - matrix[:3, :3] @ np.asarray(target, float)
    if snap:
        matrix[:2, 3] = np.round(matrix[:2, 3] * snap) / snap
    return Camera(rect, axes, scale, matrix)


def looking_from(eye: Floats, axes: Floats, focal: float, distance: float, rect: QRect) -> Camera:
    """In perspective, with a `focal` length in pixels. Depth comes out as 1/distance, which is
    linear across a triangle's pixels and, as in the other views, larger for what is nearer."""
    x, y = rect.x() + rect.width() / 2, rect.y() + rect.height() / 2
    projection = np.array(
        [(focal, 0, -x, 0), (0, -focal, -y, 0), (0, 0, 0, 1), (0, 0, -1, 0)], float
    )
    to_camera = np.eye(4)
    to_camera[:3, :3], to_camera[:3, 3] = axes, -axes @ eye
    return Camera(rect, axes, focal / distance, projection @ to_camera, eye, distance)
