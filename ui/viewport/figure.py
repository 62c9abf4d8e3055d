"""A vehicle's parts, posed and painted through a camera."""

import itertools
import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from sim.drawing.mesh import Part, join
from sim.kind import Row
from sim.records import Floats
from ui.viewport.camera import Camera
from ui.viewport.raster import Buffers, Scene, rasterise

_SMOOTHED_UP_TO = 160_000  # pixels; a larger figure gets one sample a pixel, not four


class Figure:
    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        counts = [len(part.mesh.corners) for part in parts]
        corners, normals, colours = map(np.ascontiguousarray, join(*(part.mesh for part in parts)))
        self._scene = Scene(
            corners,
            normals,
            colours,
            np.repeat(np.arange(len(parts), dtype=np.int64), counts),
            np.array([part.shows_through for part in parts], np.int64),
            np.full(len(parts), -1.0),
            np.zeros((len(parts), 4, 4)),
            np.zeros((len(parts), 3, 3)),
        )
        total = sum(counts)
        self._scratch = np.zeros((total, 3, 3)), np.zeros((total, 2, 3)), np.zeros(total, np.uint8)
        self._depth, self._nearest = np.zeros(0, np.float32), np.zeros(0, np.int32)
        self._boxes = np.array([_box_corners(part.mesh.corners) for part in parts])
        self._poses = np.tile(np.eye(4), (len(parts), 1, 1))

    def pose(self, poses: Floats, row: Row) -> None:
        self._poses = poses
        for index, part in enumerate(self._parts):
            if part.lit_by:
                self._scene.glow[index] = min(4 * row[part.lit_by], 1.0)

    def render(self, camera: Camera, ratio: float, through: float) -> tuple[QRectF, QImage]:
        """The figure alone, and where in the view it goes. `ratio` is pixels a point."""
        seen = camera.project((self._boxes @ self._poses.transpose(0, 2, 1))[..., :3]).reshape(
            -1, 2
        )
        low, high = seen.min(axis=0).tolist(), seen.max(axis=0).tolist()
        bounds = QRectF(QPointF(*low), QPointF(*high)).intersected(camera.rect)
        left, top = math.floor(bounds.left() * ratio), math.floor(bounds.top() * ratio)
        width, height = (math.ceil(side * ratio) + 1 for side in (bounds.width(), bounds.height()))
        samples = 2 if width * height < _SMOOTHED_UP_TO else 1

        to_samples = np.diag([ratio * samples, ratio * samples, 1.0, 1.0])
        to_samples[:2, 3] = -left * samples - 0.5, -top * samples - 0.5
        self._scene.to_samples[:] = to_samples @ camera.matrix @ self._poses
        self._scene.to_camera[:] = camera.axes @ self._poses[:, :3, :3]
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        pixels = np.frombuffer(image.bits(), np.uint32).reshape(height, width)
        rasterise(
            self._scene, self._cleared(height * samples, width * samples), pixels, samples, through
        )
        return QRectF(left / ratio, top / ratio, width / ratio, height / ratio), image

    def _cleared(self, rows: int, columns: int) -> Buffers:
        size = 2 * rows * columns
        if size > len(self._depth):
            self._depth, self._nearest = (
                np.empty(2 * size, np.float32),
                np.empty(2 * size, np.int32),
            )
        self._depth[:size], self._nearest[:size] = -np.inf, -1
        shape = (2, rows, columns)
        return Buffers(
            self._depth[:size].reshape(shape), self._nearest[:size].reshape(shape), *self._scratch
        )

    def paint(
        self, painter: QPainter, camera: Camera, through: float, shadow: QPointF | None = None
    ) -> None:
        """`shadow` is how far from the figure its silhouette falls."""
        place, image = self.render(camera, painter.device().devicePixelRatioF(), through)
        if shadow is not None:
            painter.setOpacity(0.3)
            silhouette = image.convertToFormat(QImage.Format.Format_Alpha8)
            painter.drawImage(place.translated(shadow), silhouette)
            painter.setOpacity(1.0)
        painter.drawImage(place, image)


def _box_corners(corners: Floats) -> Floats:
    points = corners.reshape(-1, 3)
    ends = zip(points.min(axis=0), points.max(axis=0), strict=True)
    return np.array(list(itertools.product(*ends, [1.0])))
