"""A map's walls as boxes, a panel at a time, for the level views and those in perspective."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from presets.maps.map import Map
from sim.core.records import Floats
from ui.viewport.cameras.camera import Camera
from ui.viewport.render.drawable import Drawable
from ui.viewport.world.track_shapes import WALL_COLOURS, wall_panels
from ui.widgets.painting.shapes import corners_of, polygon_of

DEPTH_BEHIND, DEPTH_IN_FRONT = 4.0, 1.2  # m from the vehicle that a level view shows
_MOST_PANELS = 70  # the nearest, in one view
_CLEARANCE, _FARTHEST = 0.2, 220.0  # m from the eye, in perspective
_LEVEL_OPACITY = 0.35  # a wall can fill a level view, whose captions must still be read
_LEAST_AREA = 0.5  # square pixels of a face
_IN_LINE = 0.985  # cos 10°; an end is hidden in a neighbour that turns by less
# A panel's corners are [end, side, top]. These are its sides, its ends and its top.
_FACES = np.array([(0, 4, 5, 1), (2, 3, 7, 6), (0, 1, 3, 2), (4, 6, 7, 5), (1, 5, 7, 3)])
_ENDS = slice(2, 4)
_SHADES = (128, 146, 165, 165, 100)  # of each face, for QColor.darker


class Walls:
    def __init__(self, map: Map) -> None:
        starts, ends, sizes, colours = wall_panels(map)
        self._ends, self._spans = np.stack([starts, ends], axis=1), ends - starts
        lengths = np.linalg.norm(self._spans, axis=1)
        along, self._radii = self._spans / lengths[:, None], sizes[:, 0]
        self._middles, self._half_lengths = (starts + ends)[:, :2] / 2, lengths / 2
        self._lefts = np.cross((0, 0, 1), along)
        aside, up = self._lefts * sizes[:, :1], sizes[:, 1:] * (0, 0, 1)
        self._sections = np.stack([-aside, up - aside, aside, up + aside], axis=1)

        joined = np.linalg.norm(starts[1:] - ends[:-1], axis=1) < 2.01 * self._radii[1:]
        joined &= (along[1:] * along[:-1]).sum(axis=1) > _IN_LINE
        joined &= (sizes[1:] == sizes[:-1]).all(axis=1)
        self._hidden_ends = np.zeros((len(starts), 2), bool)  # [panel, end]
        self._hidden_ends[1:, 0] = self._hidden_ends[:-1, 1] = joined

        palette = [
            [QBrush(QColor(colour).darker(shade)) for shade in _SHADES] for colour in WALL_COLOURS
        ]
        self._brushes = [palette[colour] for colour in colours]
        self._quad = polygon_of(np.zeros((4, 2)))
        self._quad_corners = corners_of(self._quad)

    def seen_by(self, camera: Camera, centre: Floats) -> list[Drawable]:
        """From straight above they are part of the ground's tiles."""
        if len(self._ends) == 0:
            return []
        if camera.eye is not None:
            eye_depth = (camera.eye - centre) @ camera.axes[2]
            return self._between(camera, centre, eye_depth - _CLEARANCE - self._radii, -_FARTHEST)
        if not camera.is_level:
            return []
        gaps = np.hypot(*(self._middles - centre[:2]).T) - self._half_lengths
        if gaps.min() > camera.rect.width() / camera.scale / 2 + DEPTH_BEHIND:
            return []  # an early exit, as most frames have none near
        return self._between(camera, centre, np.full(len(gaps), DEPTH_IN_FRONT), -DEPTH_BEHIND)

    def _between(self, camera: Camera, centre: Floats, near: Floats, far: float) -> list[Drawable]:
        """Each panel is cut to the depths that the view shows."""
        towards, rect = camera.axes[2], camera.rect
        first, last = (self._ends.reshape(-1, 3) @ towards - centre @ towards).reshape(-1, 2).T
        shown = np.flatnonzero((np.minimum(first, last) < near) & (np.maximum(first, last) > far))
        if len(shown) == 0:
            return []
        first, change = first[shown], (last - first)[shown] + 1e-9
        shares = np.sort((np.array([near[shown] - first, far - first]) / change).clip(0, 1), 0).T
        ends = self._ends[shown, :1] + shares[..., None] * self._spans[shown, None]
        corners = ends[:, :, None] + self._sections[shown, None]
        pixels = camera.project(corners.reshape(-1, 3)).reshape(-1, 8, 2)
        across, depths = pixels[..., 0], first + shares.sum(axis=1) / 2 * change
        kept = np.flatnonzero((across.max(1) > rect.left()) & (across.min(1) < rect.right()))
        kept = kept[np.argsort(-depths[kept], kind="stable")[:_MOST_PANELS]]
        panels, faces = shown[kept], pixels[kept][:, _FACES]  # [panel, face, corner, xy]

        one, other = faces[:, :, 2] - faces[:, :, 0], faces[:, :, 3] - faces[:, :, 1]
        facing = (one[..., 1] * other[..., 0] - one[..., 0] * other[..., 1]) / 2 > _LEAST_AREA
        in_front = np.zeros(len(panels), bool)
        if camera.eye is not None:
            facing[:, _ENDS] &= ~(self._hidden_ends[panels] & (shares[kept] == (0, 1)))
            starts, lefts = self._ends[panels, 0], self._lefts[panels]
            eye_side, own_side = (((at - starts) * lefts).sum(1) for at in (camera.eye, centre))
            in_front = eye_side * own_side < 0
        paints = [
            partial(self._paint, *each, 1.0 if camera.eye is not None else _LEVEL_OPACITY)
            for each in zip(panels.tolist(), faces, facing.tolist(), strict=True)
        ]
        return list(map(Drawable, depths[kept].tolist(), in_front.tolist(), paints))

    def _paint(
        self, panel: int, faces: Floats, facing: list[bool], opacity: float, painter: QPainter
    ) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(opacity)
        for face, brush in enumerate(self._brushes[panel]):
            if facing[face]:
                self._quad_corners[:] = faces[face]
                painter.setBrush(brush)
                painter.drawPolygon(self._quad)
        painter.setOpacity(1.0)
