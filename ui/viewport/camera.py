"""The one projection that everything in a view is drawn through."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QPolygonF, QTransform

from sim.kind import View
from sim.records import Floats


@dataclass(frozen=True)
class Camera:
    rect: QRect
    axes: Floats  # rows: the screen's right, its up, and towards the viewer, in the world
    scale: float  # pixels a metre, at the target
    matrix: Floats  # world to pixels and depth, homogeneous

    def project(self, points: ArrayLike) -> Floats:
        """World points [..., xyz] to pixels [..., xy]."""
        seen = np.asarray(points, float) @ self.matrix[:, :3].T + self.matrix[:, 3]
        return seen[..., :2] / seen[..., 3:]

    def point(self, point: ArrayLike) -> QPointF:
        return QPointF(*self.project(point).tolist())

    def polygon(self, points: ArrayLike) -> QPolygonF:
        return QPolygonF([QPointF(x, y) for x, y in self.project(points).tolist()])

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
