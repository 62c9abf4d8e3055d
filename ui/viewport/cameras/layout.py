"""Where each view goes, and where its camera stands. Cameras only read the state."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QSize

from sim.core.ledger import Role
from sim.core.records import Floats
from sim.vehicles.kind import View
from ui.live.drive import Frame
from ui.viewport.cameras.camera import Camera, looking_at, view_axes
from ui.viewport.cameras.follow_camera import FollowCamera
from ui.viewport.cameras.framing import framing_of

ZOOM_STEPS = range(-10, 9)
_ZOOM_STEP, _TILE_STEP = 1.25, 1.5
_LAG_MARGIN = 1.15  # times the way ahead that is framed, as the camera lags
_WIDEST = 16.0  # the most that the view widens
_LEAD, _LOOK_LAG = 0.27, 0.3  # share of the view by which the camera leads, at most; s
_BEND = 0.6  # the least room across the way ahead, as a share of it, for steering aside
_AIRBORNE, _JUMP = 0.6, 0.74  # lengths of height that are a jump; share of the view that one fills
_GROUND_LAG, _UNDER_GROUND = 0.1, 12  # s; pixels of an inset that stay below the ground
_CARD_ROOM = 205  # pixels at each side, for the HUD's cards and half of the vehicle
_GAP = 3  # pixels between views
_INSET_SHARE = {View.SIDE: 2.2, View.REAR: 1.25, View.TOP: 2.0}
_LEANING_SHARE = {View.SIDE: 1.7, View.REAR: 1.75}
_LEANING_HEIGHT, _LEANING_RAISE = 2.25, 0.83  # m that its insets show, and their middle's height
LEAST_WITH_INSETS, _LOW_INSTRUMENTS = 300, 180  # pixels of height, and of width


class ViewLayout(NamedTuple):
    cameras: dict[View, Camera]  # the main one first
    instruments: QRect
    readout: QRect
    gaps: list[QRect]
    tile_scale: float  # the main camera's scale, rounded up to a step


def _tyres_below(frame: Frame) -> float:
    """The height of the tyres' lowest points, from the centre of mass."""
    tyres = [i for i, slot in enumerate(frame.vehicle.kind.slots) if slot.role is Role.LOAD]
    return min(float(frame.ledger[tyres, 0, 2].mean()), -0.3)


class CameraLayout:
    """The main camera leads the vehicle, to show where it is going. With a dead zone it stands
    still instead, until the vehicle nears the edge."""

    def __init__(self) -> None:
        self.dragging = False  # the camera then holds still, or it would carry the pointer along
        self.zoom, self.dead_zone, self.speed_zoom = 0, False, True
        self.follow_camera, self.in_perspective = FollowCamera(), False
        self.restart()

    def restart(self) -> None:
        self._lead, self._widening, self._ground, self._height = np.zeros(3), 1.0, math.nan, 0.0
        self.widening = 1.0  # of the main view, for speed or for a jump
        self._last: Frame | None = None
        self._way = np.zeros((1, 3))
        self.follow_camera.restart()

    def zoom_by(self, steps: int) -> None:
        if self.in_perspective:
            self.follow_camera.zoom_by(steps)
        else:
            self.zoom = min(max(self.zoom + steps, ZOOM_STEPS[0]), ZOOM_STEPS[-1])

    def arrange(
        self, frame: Frame, way: Floats, ground: float, size: QSize, ratio: float
    ) -> ViewLayout:
        """`way` is the road ahead, and `ground` the height under the vehicle."""
        self._way = way
        self._follow_ground(frame, ground)
        presentation, row = frame.vehicle.kind.presentation, frame.row
        framing, (main, *insets) = framing_of(frame.vehicle), presentation.views
        if size.height() < LEAST_WITH_INSETS:
            return self._side_by_side(main, frame, size, ratio)
        height = round(min(max(min(0.22 * size.height(), size.width() / 5.2), 104), 200))
        height = height if insets else round(max(0.7 * height, 104))
        top = size.height() - height
        camera, tile_scale = self._main_camera(
            main, QRect(0, 0, size.width(), top - _GAP), frame, ratio
        )
        instruments = QRect(0, top, round(1.55 * height), height)
        readout = (
            QRect()
            if insets
            else QRect(instruments.width(), top, size.width() - instruments.width(), height)
        )
        gaps = [QRect(0, top - _GAP, size.width(), _GAP)]
        layout = ViewLayout({main: camera}, instruments, readout, gaps, tile_scale)

        left = instruments.width()
        shares = _LEANING_SHARE if presentation.leans else _INSET_SHARE
        share = (size.width() - left) / max(sum(shares[view] for view in insets), 1)
        for view in insets:
            right = size.width() if view is insets[-1] else left + round(share * shares[view])
            rect = QRect(left + _GAP, top, right - left - _GAP, height)
            scale = min(1.85 * share, 2.0 * height) / framing.from_aside
            target = frame.centre + np.array([0, 0, framing.rise])
            if presentation.leans:  # as tall as it is long
                scale = min(1.5 * share / framing.length, height / _LEANING_HEIGHT)
                target = frame.centre + np.array([0, 0, _tyres_below(frame) + _LEANING_RAISE])
            ceiling = target[2] + height / 2 / scale
            if (fitting := (height - _UNDER_GROUND) / max(ceiling - self._ground, 1e-9)) < scale:
                scale, target[2] = fitting, ceiling - height / 2 / fitting
            layout.cameras[view] = looking_at(target, view_axes(view, row["yaw"]), scale, rect)
            layout.gaps.append(QRect(left, top, _GAP, height))
            left = right
        return layout

    def _side_by_side(self, main: View, frame: Frame, size: QSize, ratio: float) -> ViewLayout:
        """A low viewport has only the main view, with the instruments at its right."""
        width = min(round(1.55 * size.height()), _LOW_INSTRUMENTS)
        view = QRect(0, 0, size.width() - width - _GAP, size.height())
        camera, tile_scale = self._main_camera(main, view, frame, ratio)
        instruments = QRect(size.width() - width, 0, width, size.height())
        gaps = [QRect(view.width(), 0, _GAP, size.height())]
        return ViewLayout({main: camera}, instruments, QRect(), gaps, tile_scale)

    def _main_camera(
        self, view: View, rect: QRect, frame: Frame, ratio: float
    ) -> tuple[Camera, float]:
        presentation, last, self._last = frame.vehicle.kind.presentation, self._last, frame
        easing = -math.expm1((last.row["time"] - frame.row["time"]) / _LOOK_LAG) if last else 1.0
        framing, axes = framing_of(frame.vehicle), view_axes(view, frame.row["yaw"])
        usual = min(rect.width(), 1.8 * rect.height()) / (presentation.span * framing.from_above)
        aside = np.clip(rect.width() / 2 - _CARD_ROOM, 0.1 * rect.width(), _LEAD * rect.width())
        room = np.array([aside, _LEAD * rect.height(), 1e-9])  # pixels
        way = (self._way - frame.centre) @ axes.T
        across, up, _ = np.ptp(way, axis=0).tolist()
        if view is View.TOP:
            across, up = max(across, _BEND * up), max(up, _BEND * across)
        share = max(across / (rect.width() / 2 + room[0]), up / (rect.height() / 2 + room[1]))
        needed = self.speed_zoom * _LAG_MARGIN * share * usual
        wanted, full_scale = float(1 + needed**6) ** (1 / 6), usual * _ZOOM_STEP**self.zoom
        wanted = min(wanted if wanted > 1.002 else 1.0, _WIDEST)
        eased = self._widening + 0.5 * easing * (wanted - self._widening)
        self._widening = max(wanted, eased if eased > 1.002 else 1.0) if last else wanted
        widening, drop = self._widening, 0.0
        if view is not View.TOP and self._height > _AIRBORNE * framing.length:
            # Half of the view's height lies below its middle, and the ground must be in that.
            excess = self._height - _AIRBORNE * framing.length
            widening = max(
                widening, (self._height + framing.length) * full_scale / (_JUMP * rect.height())
            )
            drop = excess / 2
        scale = full_scale / widening

        # The lead is kept in the screen's axes, in metres.
        room /= scale
        if self.dead_zone or self.dragging:
            moved = frame.centre - (last or frame).centre
            self._lead = np.clip(self._lead - axes @ moved, -room, room)
        else:
            middle = (way.min(axis=0) + way.max(axis=0)) / 2
            ahead = _LAG_MARGIN * middle * _ZOOM_STEP ** -max(self.zoom, 0)
            self._lead += (np.clip(ahead, -room, room) - self._lead) * easing
            self._lead = np.clip(self._lead, -room, room)
        target = frame.centre + self._lead @ axes - (0.0, 0.0, drop)
        camera = looking_at(target, axes, scale, rect, ratio)
        self.widening = widening
        return camera, full_scale / _TILE_STEP ** math.floor(math.log(widening, _TILE_STEP))

    def _follow_ground(self, frame: Frame, ground: float) -> None:
        """The view widens at once for a jump, but smoothly where the ground itself falls away."""
        if self._last is None or math.isnan(self._ground):
            self._ground = ground
        else:
            elapsed = frame.row["time"] - self._last.row["time"]
            self._ground -= math.expm1(-elapsed / _GROUND_LAG) * (ground - self._ground)
        self._height = frame.row["z"] - self._ground
