"""Other runs in the main view: see-through vehicles with their names, and their paths."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from presets.text.unit_system import shown
from presets.vehicles.vehicle import Vehicle
from sim.core.channels import Row
from sim.core.records import Floats
from ui.live.drive import centre_of
from ui.viewport.cameras.camera import Camera
from ui.viewport.render.mesh_renderer import XRAY, Sprite
from ui.viewport.render.renderer_cache import RendererCache
from ui.widgets.painting.shapes import fill_rounded
from ui.widgets.painting.text import CENTRE, draw_text
from ui.widgets.theme import Theme, faded, font

_OPACITY = 0.45
_LABEL_HEIGHT, _LABEL_WIDTH = 20, 190  # pixels, the second at most
_INSIDE = 70, 55, 70, 45  # pixels from the view's left, top, right and bottom
_VEHICLE = QRectF(-45, -45, 90, 90)  # pixels round the one being driven
_ABOVE_PADS = 60  # pixels; a label at either side keeps below the cards


class Ghost(NamedTuple):
    label: str
    row: Row
    vehicle: Vehicle | None  # a ring stands for a table that has only a position
    path: Floats | None = None  # [point, xyz]

    @property
    def centre(self) -> Floats:
        return centre_of(self.row)


class RenderedGhost(NamedTuple):
    ghost: Ghost
    sprite: Sprite | None
    radius: float  # pixels


def render_ghosts(
    ghosts: Sequence[Ghost], renderers: RendererCache, camera: Camera, ratio: float
) -> list[RenderedGhost]:
    prepared = []
    for ghost in ghosts:
        vehicle, sprite, radius = ghost.vehicle, None, 9.0
        if vehicle is not None:
            presentation, centre = vehicle.kind.presentation, ghost.centre
            radius = presentation.length(vehicle.values) * camera.scale / 2
            if camera.eye is not None:
                radius *= camera.distance / max(float(np.linalg.norm(centre - camera.eye)), 1.0)
            view = QRectF(camera.rect).adjusted(-2 * radius, -2 * radius, 2 * radius, 2 * radius)
            if camera.sees(centre) and view.contains(camera.point(centre)):
                poses = presentation.pose(vehicle.model, ghost.row)
                sprite = renderers.of(vehicle).render(poses, ghost.row, camera, ratio, XRAY)
        prepared.append(RenderedGhost(ghost, sprite, radius))
    return prepared


def _paint_path(painter: QPainter, camera: Camera, path: Floats, pen: QPen, dashed: bool) -> None:
    """Dashes are the path's own alternate pieces, so they lie still on the ground."""
    pixels, view = camera.project(path), camera.rect
    low, high = np.minimum(pixels[:-1], pixels[1:]), np.maximum(pixels[:-1], pixels[1:])
    shown = (high >= (view.left(), view.top())).all(axis=1)
    shown &= (low <= (view.right(), view.bottom())).all(axis=1)
    ahead = camera.sees(path)
    shown &= ahead[:-1] & ahead[1:]
    shown[1::2] &= not dashed
    painter.setPen(pen)
    painter.drawLines(
        [QLineF(*ends) for ends in np.hstack([pixels[:-1], pixels[1:]])[shown].tolist()]
    )


def paint_ghosts(
    painter: QPainter,
    camera: Camera,
    ghosts: list[RenderedGhost],
    path: Floats | None,
    theme: Theme,
) -> None:
    """`path` is that of the vehicle itself."""
    for ghost, sprite, radius in ghosts:
        if ghost.path is not None:
            _paint_path(painter, camera, ghost.path, QPen(faded(theme.text, 0.6), 1.5), True)
        if sprite is not None:
            painter.setOpacity(_OPACITY)
            sprite.paint(painter)
            painter.setOpacity(1.0)
        elif ghost.vehicle is None and camera.sees(ghost.centre):
            painter.setPen(QPen(QColor(theme.text), 2))
            painter.setBrush(faded(theme.text, 0.25))
            painter.drawEllipse(camera.point(ghost.centre), radius, radius)
    if path is not None:
        _paint_path(painter, camera, path, QPen(QColor(theme.accent), 2), False)


def paint_labels(
    painter: QPainter, camera: Camera, ghosts: list[RenderedGhost], own: Floats, theme: Theme
) -> None:
    """A ghost that is out of sight has its label at that side of the view, with how far it is."""
    left, top, right, bottom = _INSIDE
    room = QRectF(camera.rect).adjusted(left, top, -right, -bottom)
    metrics, taken = QFontMetricsF(font(11, True)), list[QRectF]()
    for ghost, sprite, radius in ghosts:
        text = metrics.elidedText(ghost.label, Qt.TextElideMode.ElideMiddle, _LABEL_WIDTH)
        at, avoided = camera.point(ghost.centre), taken
        if camera.sees(ghost.centre) and QRectF(camera.rect).contains(at):
            above = sprite.place.top() if sprite else at.y() - radius
            at.setY(max(above - 0.7 * _LABEL_HEIGHT, camera.rect.top() + _LABEL_HEIGHT))
        else:
            if not camera.sees(ghost.centre):
                at = QPointF(room.center().x(), room.bottom())
            at.setX(min(max(at.x(), room.left()), room.right()))
            at.setY(min(max(at.y(), room.top()), room.bottom()))
            if at.y() == room.top():  # between the cards in the corners
                at.setX(room.center().x())
            elif at.y() < room.bottom():
                at.setY(max(at.y(), room.bottom() - _ABOVE_PADS))
            gap, unit = shown(float(np.linalg.norm(ghost.centre - own)), "m", "m")
            text += f"  ·  {gap:.0f} {unit} away"
            avoided = [*taken, _VEHICLE.translated(camera.point(own))]
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 16, _LABEL_HEIGHT)
        box.moveCenter(at)
        box.moveLeft(max(min(box.left(), camera.rect.right() - 6 - box.width()), 6))
        while any(box.intersects(other) for other in avoided):
            box.translate(0, _LABEL_HEIGHT + 2)
        taken.append(box)
        fill_rounded(painter, box, faded(theme.panel, 0.88), _LABEL_HEIGHT / 2)
        draw_text(painter, box, text, font(11, True), theme.text, CENTRE)
