"""The viewport: a main view, with the instruments and the other views in a strip below it."""

import math
import time

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from presets.library import Map
from sim.drawing.mesh import Part, box
from sim.kind import View
from sim.records import Floats
from sim.vectors import GRAVITY
from ui.live.drive import Frame, body_axes
from ui.theme import Theme, font
from ui.viewport import captions, hud
from ui.viewport.camera import Camera, looking_at, view_axes
from ui.viewport.drawing import RIGHT, fixed, write_in
from ui.viewport.figure import Figure
from ui.viewport.ground import GroundLayer
from ui.viewport.overlay import Arrows, arrows_of, paint_arrow, paint_overlay, paint_selected
from ui.viewport.profile import Profile
from ui.viewport.scenery import heights_at
from ui.viewport.skids import Skids

ZOOM_STEPS = range(-10, 9)
_ZOOM_STEP = 1.25
_LENGTHS_ACROSS = 7.0  # vehicle lengths that the main view spans at zoom 0
_LOOK_AHEAD, _LOOK_LAG = 0.6, 0.5  # s
_GAP = 3  # pixels between views
# Vehicle lengths of arrow for a force equal to its weight.
_MAIN_REACH, _INSET_REACH = 2.0, 0.9
_INSET_SHARE = {View.SIDE: 2.2, View.REAR: 1.25, View.TOP: 2.0}


def compile_drawing(map: Map) -> None:
    """Safe on any thread."""
    heights_at(map.ground, np.zeros((1, 3)))
    camera = looking_at((0, 0, 0), np.eye(3), 1.0, QRect(0, 0, 4, 4))
    Figure([Part(box((0, 0, 0), (1, 1, 1), (0, 0, 0)))]).render(camera, 1.0, 0.0)


class Viewport(QWidget):
    first_painted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(460, 320)
        self.overlay, self.zoom, self.selected = True, 0, -1
        self.hint: tuple[tuple[str, str], ...] = ()
        self.badges: list[str] = []
        self.frames_painted = 0
        self.frame: Frame | None = None
        self.cameras: dict[View, Camera] = {}
        self._theme, self._waiting_since = theme, time.monotonic()
        self._notice = "", False, 0.0
        self._ground: GroundLayer | None = None
        self._locator: captions.Locator | None = None
        self._figure: tuple[list[object], Figure] | None = None
        self._wheel_turn = 0
        self._forget_motion()

    def _forget_motion(self) -> None:
        self._lead = np.zeros(3)
        self._skids, self._flags = Skids(), hud.Flags()
        self._profiles = {view: Profile() for view in View}

    def restart(self, map: Map) -> None:
        if self._ground is None or self._ground.map is not map:
            self._ground, self._locator = GroundLayer(map, self._theme), None
        self._ground.clear_marks()
        self._forget_motion()
        self.frame = None
        if math.isinf(self._notice[2]):  # it was about the drive that has ended
            self.tell("")

    def select(self, slot: int) -> None:
        self.selected = slot

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._locator = theme, None
        if self._ground is not None:
            self._ground.set_theme(theme)

    @property
    def notice(self) -> str:
        return self._notice[0] if time.monotonic() < self._notice[2] else ""

    def tell(self, text: str, seconds: float = 0.0, warning: bool = False) -> None:
        seconds = seconds or 2.0 + len(text) / 12  # time to read it
        self._notice = text, warning, time.monotonic() + seconds

    def zoom_by(self, steps: int) -> None:
        self.zoom = min(max(self.zoom + steps, ZOOM_STEPS[0]), ZOOM_STEPS[-1])

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel_turn += event.angleDelta().y()
        steps = int(self._wheel_turn / 120)
        self._wheel_turn -= 120 * steps
        self.zoom_by(steps)

    def show_frame(self, frame: Frame | None) -> None:
        if frame is not None and self._ground is not None:
            row = frame.row
            elapsed = row["time"] - self.frame.row["time"] if self.frame else 0.0
            ahead = (
                body_axes(row) @ (row["vx"], row["vy"], row["vz"]) * (_LOOK_AHEAD, _LOOK_AHEAD, 0)
            )
            self._lead += (ahead - self._lead) * -math.expm1(-elapsed / _LOOK_LAG)
            for line, darkness in self._skids.new_marks(frame):
                self._ground.add_mark(line, darkness)
        elif self.frame is not None:
            self._waiting_since = time.monotonic()
        self.frame = frame
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.frame is None or self._ground is None:
                waited = time.monotonic() - self._waiting_since
                captions.paint_waiting(painter, self.rect(), waited, self._theme)
            else:
                self._paint_frame(painter, self.frame, self._ground)
                self.frames_painted += 1
                if self.frames_painted == 1:
                    self.first_painted.emit()
            if self.notice:
                colour = self._theme.warning if self._notice[1] else self._theme.text
                captions.paint_notice(painter, self.rect(), self.notice, colour, self._theme)

    def _figure_of(self, frame: Frame) -> Figure:
        vehicle, presentation = frame.vehicle, frame.vehicle.kind.presentation
        form = [
            value for key, value in vehicle.values.items() if key.startswith(presentation.shaped_by)
        ]
        if self._figure is None or self._figure[0] != form:
            self._figure = form, Figure(presentation.parts(vehicle.values))
        figure = self._figure[1]
        figure.pose(presentation.pose(vehicle.model, frame.row), frame.row)
        return figure

    def _paint_frame(self, painter: QPainter, frame: Frame, ground: GroundLayer) -> None:
        presentation, theme = frame.vehicle.kind.presentation, self._theme
        length = presentation.length(frame.vehicle.values)
        per_newton = length / (frame.vehicle.total_mass * GRAVITY)
        figure, arrows = self._figure_of(frame), arrows_of(frame)
        main, instruments, insets = self._layout(presentation.views[1:])
        strip = QRect(0, main.height(), self.width(), self.height() - main.height())
        painter.fillRect(strip, QColor(theme.window))

        camera = self._main_camera(presentation.views[0], main, frame, length)
        self.cameras = {presentation.views[0]: camera}
        self._paint_view(
            painter, presentation.views[0], ground, frame, figure, arrows, per_newton * _MAIN_REACH
        )
        self._paint_captions(painter, camera, frame, ground, per_newton * _MAIN_REACH)
        for view, rect in insets.items():
            scale = min(
                rect.width() / _INSET_SHARE[view] * 1.9 / length, rect.height() * 2.1 / length
            )
            target = frame.centre + np.array([0, 0, 0.07 * length])
            self.cameras[view] = looking_at(target, view_axes(view, frame.row["yaw"]), scale, rect)
            self._paint_view(
                painter, view, ground, frame, figure, arrows, per_newton * _INSET_REACH
            )
            self._paint_inset_caption(painter, view, frame, per_newton * _INSET_REACH)
        painter.setClipping(False)
        hud.paint_instruments(painter, instruments, frame, theme)

    def _layout(self, views: tuple[View, ...]) -> tuple[QRect, QRect, dict[View, QRect]]:
        height = round(min(max(min(0.27 * self.height(), self.width() / 5.2), 104), 240))
        main = QRect(0, 0, self.width(), self.height() - height - _GAP)
        instruments = QRect(0, self.height() - height, round(1.5 * height), height)
        insets, left = {}, instruments.width()
        share = (self.width() - left) / max(sum(_INSET_SHARE[view] for view in views), 1)
        for view in views:
            width = round(share * _INSET_SHARE[view])
            insets[view] = QRect(left + _GAP, instruments.top(), width - _GAP + 1, height)
            left += width
        return main, instruments, insets

    def _main_camera(self, view: View, rect: QRect, frame: Frame, length: float) -> Camera:
        span = min(rect.width(), 1.8 * rect.height())
        scale = span / (_LENGTHS_ACROSS * length) * _ZOOM_STEP**self.zoom
        room = np.array([0.27 * rect.width(), 0.25 * rect.height(), 1.0]) / scale
        lead: Floats = room * np.tanh(self._lead / room) * _ZOOM_STEP ** -max(self.zoom, 0)
        axes = view_axes(view, frame.row["yaw"])
        return looking_at(frame.centre + lead, axes, scale, rect, self.devicePixelRatioF())

    def _paint_view(
        self,
        painter: QPainter,
        view: View,
        ground: GroundLayer,
        frame: Frame,
        figure: Figure,
        arrows: Arrows,
        reach: float,
    ) -> None:
        camera = self.cameras[view]
        painter.setClipRect(camera.rect)
        if view is View.TOP:
            ground.paint(painter, camera, camera.scale)
            height = frame.row["z"] - float(heights_at(ground.map.ground, frame.centre))
            figure.paint(painter, camera, 0.72, QPointF(1, 1) * (0.3 * height * camera.scale))
        else:
            self._profiles[view].paint(painter, camera, ground.map, frame, self._theme)
            figure.paint(painter, camera, 0.4)
        if self.overlay:
            paint_overlay(painter, camera, frame, arrows, reach, self._theme)
        if 0 <= self.selected < len(frame.ledger):
            paint_selected(painter, camera, frame, self.selected, reach, self._theme)

    def _paint_captions(
        self, painter: QPainter, camera: Camera, frame: Frame, ground: GroundLayer, reach: float
    ) -> None:
        rect, theme, ratio, margin = (
            camera.rect,
            self._theme,
            self.devicePixelRatioF(),
            captions.MARGIN,
        )
        if ground.shapes:
            self._locator = self._locator or captions.Locator(ground.shapes, theme, ratio)
            self._locator.paint(painter, QPointF(margin, margin), frame.row["x"], frame.row["y"])
        if self.overlay:
            legend = captions.legend(theme, reach * camera.scale, ratio)
            painter.drawImage(
                QPointF(rect.width() - legend.width() / ratio - margin, margin), legend
            )
        if self.hint:
            hint = captions.key_hint(theme, self.hint, min(rect.width() - 40, 620), ratio)
            left, top = (
                (rect.width() - hint.width() / ratio) // 2,
                rect.height() - hint.height() / ratio,
            )
            painter.drawImage(QPointF(left, top - 34), hint)
        captions.paint_scale_bar(painter, rect, camera.scale, theme)
        hud.paint_badges(painter, rect, margin, self.badges, theme.accent, theme)
        hud.paint_badges(
            painter, rect, rect.height() - 29, self._flags.lit(frame.row), theme.warning, theme
        )

    def _paint_inset_caption(
        self, painter: QPainter, view: View, frame: Frame, reach: float
    ) -> None:
        camera, theme = self.cameras[view], self._theme
        line = QRectF(camera.rect).adjusted(8, 4, -8, 0)
        line.setHeight(16)
        angle = {View.SIDE: "pitch", View.REAR: "roll", View.TOP: "yaw"}[view]
        write_in(painter, line, view.value, font(11, True), theme.dim)
        text = f"{angle} {fixed(math.degrees(frame.row[angle]), 1)}°"
        write_in(painter, line, text, font(11), theme.text, RIGHT)
        if self.overlay:
            length, force = captions.force_scale(reach * camera.scale, 40)
            line.moveBottom(camera.rect.bottom())
            y = line.center().y()
            paint_arrow(
                painter, QLineF(line.left(), y, line.left() + length, y), theme.text, 2, theme.road
            )
            write_in(painter, line.translated(length + 5, 0), force, font(10), theme.text)
