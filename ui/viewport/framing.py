"""Where each view goes, and where its camera stands. Cameras only read the state."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QSize

from sim.kind import View
from ui.live.drive import Frame, world_velocity
from ui.viewport.camera import Camera, looking_at, view_axes

ZOOM_STEPS = range(-10, 9)
_ZOOM_STEP = 1.25
_LENGTHS_ACROSS = 6.0  # vehicle lengths that the main view spans at zoom 0
_LOOK_AHEAD, _LOOK_LAG = 0.6, 0.5  # s
_GAP = 3  # pixels between views
_INSET_SHARE = {View.SIDE: 2.2, View.REAR: 1.25, View.TOP: 2.0}


class Framing(NamedTuple):
    cameras: dict[View, Camera]  # the main one first
    instruments: QRect
    gaps: list[QRect]


class Director:
    """The main camera leads the vehicle, to show where it is going."""

    def __init__(self) -> None:
        self._lead, self._time = np.zeros(3), 0.0

    def frame(self, frame: Frame, size: QSize, zoom: int, ratio: float) -> Framing:
        presentation, row = frame.vehicle.kind.presentation, frame.row
        length, (main, *insets) = presentation.length(frame.vehicle.values), presentation.views
        height = round(min(max(min(0.27 * size.height(), size.width() / 5.2), 104), 240))
        top = size.height() - height
        camera = self._main_camera(
            main, QRect(0, 0, size.width(), top - _GAP), frame, length, zoom, ratio
        )
        instruments = QRect(0, top, round(1.5 * height) if insets else size.width(), height)
        framing = Framing({main: camera}, instruments, [QRect(0, top - _GAP, size.width(), _GAP)])

        left = instruments.width()
        share = (size.width() - left) / max(sum(_INSET_SHARE[view] for view in insets), 1)
        for view in insets:
            right = size.width() if view is insets[-1] else left + round(share * _INSET_SHARE[view])
            rect = QRect(left + _GAP, top, right - left - _GAP, height)
            scale = min(1.85 * share, 2.0 * height) / length
            target = frame.centre + np.array([0, 0, 0.06 * length])
            framing.cameras[view] = looking_at(target, view_axes(view, row["yaw"]), scale, rect)
            framing.gaps.append(QRect(left, top, _GAP, height))
            left = right
        return framing

    def _main_camera(
        self, view: View, rect: QRect, frame: Frame, length: float, zoom: int, ratio: float
    ) -> Camera:
        elapsed, self._time = frame.row["time"] - self._time, frame.row["time"]
        ahead = world_velocity(frame.row) * (_LOOK_AHEAD, _LOOK_AHEAD, 0)
        self._lead += (ahead - self._lead) * -math.expm1(-elapsed / _LOOK_LAG)
        span = min(rect.width(), 1.8 * rect.height())
        scale = span / (_LENGTHS_ACROSS * length) * _ZOOM_STEP**zoom
        room = np.array([0.27 * rect.width(), 0.22 * rect.height(), 1.0]) / scale
        lead = room * np.tanh(self._lead / room) * _ZOOM_STEP ** -max(zoom, 0)
        return looking_at(
            frame.centre + lead, view_axes(view, frame.row["yaw"]), scale, rect, ratio
        )
