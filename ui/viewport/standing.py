"""Walls, cones and crates in three dimensions, each painted before or after the vehicle."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import cache, partial
from itertools import compress, starmap
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPolygonF

from presets.library import Map
from sim.drawing.mesh import Part
from sim.records import Floats
from ui.live.drive import Frame
from ui.viewport.camera import Camera
from ui.viewport.figure import Figure
from ui.viewport.props import cone, crate
from ui.viewport.trackside import SHADOW_REACH, WALL_COLOURS, wall_panels

_MOST_PROPS, _MOST_PANELS = 24, 70  # the nearest, in one view
_LEAST_PIXELS = 1.2  # of a prop's reach
_BEYOND, _BEFORE = 4.0, 1.2  # m behind and in front of the vehicle that a level view shows
_FARTHEST = 220.0  # m, in perspective
# A panel's corners are [end, side, top]. These are its sides, its ends and its top.
_FACES = ((0, 4, 5, 1), (2, 3, 7, 6), (0, 1, 3, 2), (4, 6, 7, 5), (1, 5, 7, 3))
_SHADES = (128, 146, 165, 165, 100)  # for QColor.darker


class Thing(NamedTuple):
    depth: float  # m towards the viewer, from the vehicle
    in_front: bool
    paint: Callable[[QPainter], None]


def _transform(pose: Floats) -> Floats:
    east, north, up, w, x, y, z = pose.tolist()
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), east],
            [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), north],
            [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), up],
            [0, 0, 0, 1],
        ]
    )


def _is_level(camera: Camera) -> bool:
    return not camera.matrix[3, :3].any() and abs(camera.axes[2, 2]) < 0.5


class Standing:
    def __init__(self, map: Map, renderer: Executor) -> None:
        self._props, self._panels = map.ground.props, wall_panels(map)
        self._gradient = float(map.ground.site[0].gradient)
        self._reach = np.array(self._props["reach"])
        starts, ends = (each.reshape(-1, 3)[:, :2] for each in self._panels[:2])
        self._middles, self._half_lengths = (starts + ends) / 2, np.hypot(*(ends - starts).T) / 2
        self._renderer, self._figures = renderer, dict[tuple[int, float], Figure]()

    def paint_behind(self, painter: QPainter, camera: Camera, frame: Frame) -> list[Thing]:
        """Returns the rest, to be painted in order over the vehicle."""
        ratio = painter.device().devicePixelRatioF()
        things = self._walls(camera, frame.centre) if len(self._panels.starts) else []
        things += self._loose(camera, frame, ratio) if len(self._props) else []
        things.sort(key=lambda thing: thing.depth)
        for thing in things:
            if not thing.in_front:
                thing.paint(painter)
        return [thing for thing in things if thing.in_front]

    def _figure(self, index: int) -> Figure:
        key = int(self._props["cone"][index]), float(self._props["height"][index])
        if key not in self._figures:
            self._figures[key] = Figure([Part((cone if key[0] else crate)(key[1]))], self._renderer)
        return self._figures[key]

    def _loose(self, camera: Camera, frame: Frame, ratio: float) -> list[Thing]:
        places, rect, lens = frame.props[:, :3], camera.rect, camera.matrix[3]
        if camera.eye is None:  # a quick way out, as most frames have none near
            gaps = places[:, :2] - frame.centre[:2]
            if (gaps * gaps).sum(axis=1).min() > (rect.width() / camera.scale + _BEYOND) ** 2:
                return []
        depths, distances = (places - frame.centre) @ camera.axes[2], places @ lens[:3] + lens[3]
        focal = np.linalg.norm(camera.matrix[0, :3] @ camera.axes[0])
        pixels = self._reach * focal / np.maximum(distances, 1e-3)
        off = np.abs(camera.project(places) - (rect.center().x(), rect.center().y()))
        seen = (off - 3 * pixels[:, None] < (rect.width() / 2, rect.height() / 2)).all(axis=1)
        seen &= (pixels > _LEAST_PIXELS) & (distances > (self._reach if lens[:3].any() else 0))
        if _is_level(camera):
            seen &= (depths > -_BEYOND) & (depths < _BEFORE)
        from_above, things = camera.axes[2, 2] > 0.999, []
        for index in sorted(np.flatnonzero(seen), key=lambda i: -depths[i])[:_MOST_PROPS]:
            pose = _transform(frame.props[index])[None]
            picture = self._figure(int(index)).render(pose, {}, camera, ratio, 0.0)
            height = places[index, 2] - self._gradient * places[index, 0]
            shadow = QPointF(1, 1) * (SHADOW_REACH * height * camera.scale) if from_above else None
            paint = partial(picture.paint, shadow=shadow)
            things.append(Thing(depths[index], depths[index] > 0, paint))
        return things

    def _walls(self, camera: Camera, centre: Floats) -> list[Thing]:
        """From straight above they are part of the ground's picture."""
        towards, lens, panels = camera.axes[2], camera.matrix[3], self._panels
        if _is_level(camera):
            gaps = np.hypot(*(self._middles - centre[:2]).T) - self._half_lengths
            if gaps.min() > camera.rect.width() / camera.scale / 2 + _BEYOND:
                return []  # a quick way out, as most frames have none near
            near, far = np.full(len(panels.starts), _BEFORE), -_BEYOND
        elif lens[:3].any():
            eye_depth = centre @ lens[:3] + lens[3]
            near, far = eye_depth - 0.2 - panels.sizes[:, 0], -_FARTHEST
        else:
            return []
        # Each panel is cut to the depths that the view shows.
        first, last = ((ends - centre) @ towards for ends in (panels.starts, panels.ends))
        shown = np.flatnonzero((np.minimum(first, last) < near) & (np.maximum(first, last) > far))
        if len(shown) == 0:
            return []
        start, span = panels.starts[shown], (panels.ends - panels.starts)[shown]
        first, change = first[shown], (last - first)[shown] + 1e-9
        shares = np.sort(np.clip([(near[shown] - first) / change, (far - first) / change], 0, 1), 0)
        along = span / np.linalg.norm(span, axis=1, keepdims=True)
        left = np.cross((0, 0, 1), along)
        radius, height = panels.sizes[shown].T[..., None]
        ends = start + shares[..., None] * span
        corners = np.stack(
            [
                end + side * radius * left + top * height * (0, 0, 1)
                for end in ends
                for side in (-1, 1)
                for top in (0, 1)
            ],
            axis=1,
        )
        pixels, rect = camera.project(corners), camera.rect
        inside = (pixels[..., 0].max(1) > rect.left()) & (pixels[..., 0].min(1) < rect.right())
        depths = first + shares.mean(axis=0) * change
        eye = centre
        if lens[:3].any():  # where the projection's three rows all vanish
            rows = camera.matrix[[0, 1, 3]]
            eye = np.linalg.solve(rows[:, :3], -rows[:, 3]).astype(float)
        between = ((eye - start) * left).sum(1) * ((centre - start) * left).sum(1) < 0
        kept = np.flatnonzero(inside)
        kept = kept[np.argsort(-depths[kept], kind="stable")[:_MOST_PANELS]]
        faces = pixels[kept][:, _FACES]  # [panel, face, corner, xy]
        one, other = faces[:, :, 2] - faces[:, :, 0], faces[:, :, 3] - faces[:, :, 1]
        facing = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0] < -1.0
        looks = zip(
            faces.tolist(), facing.tolist(), panels.colours[shown[kept]].tolist(), strict=True
        )
        return [
            Thing(depth, in_front, partial(_paint_panel, *look))
            for depth, in_front, look in zip(
                depths[kept].tolist(), between[kept].tolist(), looks, strict=True
            )
        ]


@cache
def _brushes(colour: int) -> list[QBrush]:
    return [QBrush(QColor(WALL_COLOURS[colour]).darker(shade)) for shade in _SHADES]


def _paint_panel(
    faces: list[list[list[float]]], facing: list[bool], colour: int, painter: QPainter
) -> None:
    """Only the faces that turn towards the viewer."""
    painter.setPen(Qt.PenStyle.NoPen)
    for face, brush in compress(zip(faces, _brushes(colour), strict=True), facing):
        painter.setBrush(brush)
        painter.drawConvexPolygon(QPolygonF(list(starmap(QPointF, face))))
