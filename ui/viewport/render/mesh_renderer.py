"""A vehicle's parts, posed and rendered through a camera."""

import itertools
import math
import threading
from concurrent.futures import Executor, Future
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from sim.core.channels import Row
from sim.core.records import Floats
from sim.drawing.mesh import Part, join
from ui.viewport.cameras.camera import NEAR, Camera
from ui.viewport.render.raster import DEPTHS, MOST_TRIANGLES, Buffers, Scene, rasterise

XRAY, XRAY_FROM_ABOVE = 0.35, 0.75  # how strongly wheels show through the body that hides them
_SMOOTHED_UP_TO = 200_000  # pixels; a larger sprite gets one sample a pixel, not four


class _DepthBuffer(threading.local):
    """One for each rendering thread, as it can be many megabytes and there are many meshes."""

    def __init__(self) -> None:
        self._samples = np.empty(0, np.int32)

    def shaped(self, shape: tuple[int, ...]) -> NDArray[np.int32]:
        if (size := math.prod(shape)) > len(self._samples):
            self._samples = np.empty(2 * size, np.int32)
        return self._samples[:size].reshape(shape)


_DEPTH_BUFFER = _DepthBuffer()


class Sprite(NamedTuple):
    """An image of the parts alone, which may still be rendering, and where in the view it goes."""

    place: QRectF
    image: QImage
    done: "Future[None]"

    def paint(self, painter: QPainter, shadow: QPointF | None = None) -> None:
        """`shadow` is how far from the sprite its silhouette falls."""
        self.done.result()
        if shadow is not None:
            painter.setOpacity(0.3)
            silhouette = self.image.convertToFormat(QImage.Format.Format_Alpha8)
            painter.drawImage(self.place.translated(shadow), silhouette)
            painter.setOpacity(1.0)
        painter.drawImage(self.place, self.image)


class MeshRenderer:
    def __init__(self, parts: list[Part], executor: Executor) -> None:
        """`executor` has a single thread, as all sprites share the scratch buffers."""
        self._parts, self._executor = parts, executor
        counts = [len(part.mesh.corners) for part in parts]
        corners, normals, colours = map(np.ascontiguousarray, join(*(part.mesh for part in parts)))
        owners = np.repeat(np.arange(len(parts), dtype=np.int64), counts)
        layers = np.array([part.shows_through for part in parts], np.int64)
        by_axis = np.ascontiguousarray(corners.reshape(-1, 3).T, np.float32)
        self._meshes = (
            by_axis,
            normals,
            colours,
            owners,
            np.cumsum([0, *counts], dtype=np.int64),
            layers,
        )
        total = sum(counts)
        assert total <= MOST_TRIANGLES
        placed = np.zeros((4, 3 * total), np.float32)
        self._scratch = placed, np.zeros((total, 2, 3)), np.zeros(total, np.uint8)
        self._boxes = np.array([_box_corners(part.mesh.corners) for part in parts])

    def render(self, poses: Floats, row: Row, camera: Camera, ratio: float, xray: float) -> Sprite:
        """`ratio` is pixels a point; `xray` is how strongly hidden wheels show."""
        to_view = camera.matrix @ poses
        seen = _beyond_near_plane(self._boxes @ to_view.transpose(0, 2, 1))
        seen = seen[:, :3] / seen[:, 3:]
        (*low, far), (*high, near) = seen.min(axis=0).tolist(), seen.max(axis=0).tolist()
        bounds = QRectF(QPointF(*low), QPointF(*high)).intersected(camera.rect)
        left, top = math.floor(bounds.left() * ratio), math.floor(bounds.top() * ratio)
        width, height = (math.ceil(side * ratio) + 1 for side in (bounds.width(), bounds.height()))
        samples = 2 if width * height < _SMOOTHED_UP_TO else 1

        depth_scale = (DEPTHS - 20) / max(near - far, 1e-6)
        to_samples = np.diag([ratio * samples, ratio * samples, depth_scale, 1.0])
        to_samples[:3, 3] = -left * samples - 0.5, -top * samples - 0.5, 10 - far * depth_scale
        glow = [min(4.0 * row[part.lit_by], 1.0) if part.lit_by else -1.0 for part in self._parts]
        scene = Scene(
            *self._meshes, np.array(glow), to_samples @ to_view, camera.axes @ poses[:, :3, :3]
        )
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        pixels = np.frombuffer(image.bits(), np.uint32).reshape(height, width)
        done = self._executor.submit(self._rasterise, scene, pixels, samples, xray, image)
        return Sprite(QRectF(left / ratio, top / ratio, width / ratio, height / ratio), image, done)

    def _rasterise(
        self, scene: Scene, pixels: NDArray[np.uint32], samples: int, xray: float, _owner: QImage
    ) -> None:
        shape = (2, pixels.shape[0] * samples, pixels.shape[1] * samples)
        buffers = Buffers(_DEPTH_BUFFER.shaped(shape), *self._scratch)
        rasterise(scene, buffers, pixels, samples == 2, xray)


def _beyond_near_plane(boxes: Floats) -> Floats:
    """Points that bound what is left of some boxes [box, corner, xyzw] after clipping."""
    ahead = boxes[..., 3] >= NEAR
    if ahead.all():
        return boxes.reshape(-1, 4)
    box, first, second = np.nonzero(ahead[:, :, None] & ~ahead[:, None, :])
    a, b = boxes[box, first], boxes[box, second]
    cuts = a + (b - a) * ((NEAR - a[:, 3:]) / (b[:, 3:] - a[:, 3:]))
    return np.concatenate([boxes[ahead], cuts]) if ahead.any() else np.ones((1, 4))


def _box_corners(corners: Floats) -> Floats:
    points = corners.reshape(-1, 3)
    ends = zip(points.min(axis=0), points.max(axis=0), strict=True)
    return np.array(list(itertools.product(*ends, [1.0])))
