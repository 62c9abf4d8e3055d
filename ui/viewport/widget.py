"""The viewport: a main view, with the instruments and the other views in a strip below it."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from presets.library import Map
from sim.drawing.mesh import Part, box
from sim.kind import Readout, View
from sim.records import Floats
from sim.vectors import GRAVITY
from ui.live.drive import Frame
from ui.theme import Theme
from ui.viewport import captions, hud
from ui.viewport.camera import Camera, looking_at
from ui.viewport.figure import Figure, Picture
from ui.viewport.framing import Director, Framing
from ui.viewport.ghosts import Apparition, Figures, Ghost, paint_ghosts, paint_labels, stage_ghosts
from ui.viewport.ground import GroundLayer, paint_barriers
from ui.viewport.landscape import Landscape, compile_landscape
from ui.viewport.laps import paint_laps
from ui.viewport.loads import paint_loads, place_loads
from ui.viewport.magnifying import magnified
from ui.viewport.overlay import arrows_of, paint_overlay, paint_selected
from ui.viewport.pads import paint_pads, place_pads
from ui.viewport.profile import Profile
from ui.viewport.rig import Mount
from ui.viewport.roost import Roost
from ui.viewport.scenery import heights_at
from ui.viewport.skids import Skids
from ui.viewport.standing import Standing
from ui.viewport.touch import Touch

_TOP_REACH, _LEVEL_REACH = 2.0, 0.9  # vehicle lengths of arrow for a force equal to its weight
_HOOD_OPACITY = 0.6  # the road shows under the front tyres' arrows
_LONGEST_FRAME = 0.5  # s; more than this between two frames is a jump


class Shot(NamedTuple):
    view: View
    camera: Camera
    picture: Picture
    reach: float  # metres of arrow for a newton


class Staged(NamedTuple):
    """A frame made ready for a widget of some size."""

    frame: Frame
    size: QSize
    framing: Framing
    shots: list[Shot]
    readout: Readout
    ghosts: list[Apparition]


def compile_drawing(map: Map) -> None:
    """Safe on any thread."""
    heights_at(map.ground, np.zeros((1, 3)))
    compile_landscape()
    camera = looking_at((0, 0, 0), np.eye(3), 1.0, QRect(0, 0, 4, 4))
    with ThreadPoolExecutor(1) as renderer:
        figure = Figure([Part(box((0, 0, 0), (1, 1, 1), (0, 0, 0)))], renderer)
        figure.render(np.eye(4)[None], {}, camera, 1.0, 0.0).done.result()


class Viewport(QWidget):
    first_painted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(460, 320)
        self.overlay, self.show_pads, self.selected = True, True, -1
        self.director, self.touch = Director(), Touch(self)
        self.held: set[str] = set()  # the actions to light on the pads
        self.hint: tuple[tuple[str, str], ...] = ()
        self.badges: list[str] = []
        self.company: Callable[[Frame], Sequence[Ghost]] = lambda _frame: ()
        self.path: Floats | None = None  # [point, xyz] of the vehicle's own way
        self.resting = False  # then the same frame is not painted twice
        self.marking = True  # whether sliding tyres leave marks
        self.frames_painted = 0
        self.staged: Staged | None = None
        self._theme, self._waiting_since = theme, time.monotonic()
        self._notice = "", False, 0.0
        self._ground: GroundLayer | None = None
        self._standing: Standing | None = None
        self._locator: captions.Locator | None = None
        self._renderer = ThreadPoolExecutor(1, "renderer")
        self._figures = Figures(self._renderer)
        self._caster = ThreadPoolExecutor(1, "landscape")
        self._wheel_turn = 0
        self.touch.changed.connect(lambda: self.director.rig.drag(self.touch.pointer))
        self._forget_motion()

    def _forget_motion(self) -> None:
        self.director.restart()
        self._landscape: Landscape | None = None
        self._roost, self._skids, self._flags = Roost(), Skids(), hud.Flags()
        self._time: float | None = None
        self._clock = 0.0
        self._profiles = {view: Profile() for view in View}

    def finish(self) -> None:
        self._renderer.shutdown()
        self._caster.shutdown()
        self.staged = None

    def restart(self, map: Map, view: View) -> None:
        if self._ground is None or self._ground.map is not map or self._ground.view is not view:
            self._ground, self._locator = GroundLayer(map, view, self._theme), None
            self._standing = None if map.is_course else Standing(map, self._renderer)
        self._ground.clear_marks()
        self._forget_motion()
        if self.staged is not None:
            self.staged, self._waiting_since = None, time.monotonic()
        if math.isinf(self._notice[2]):  # it was about the drive that has ended
            self.tell("")

    def select(self, slot: int) -> None:
        self.selected = slot

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._locator, self._landscape = theme, None, None
        self.touch.zoom = theme.scale
        if self._ground is not None:
            self._ground.set_theme(theme)
        if self.staged is not None:
            self.staged = self._stage(self.staged.frame)

    @property
    def _area(self) -> QRect:
        """As painters see it, which the theme may magnify."""
        return QRect(QPoint(), self.size() / self._theme.scale)

    @property
    def _ratio(self) -> float:
        return self.devicePixelRatioF() * self._theme.scale

    @property
    def notice(self) -> str:
        alert = self.staged.readout.alert if self.staged else ""
        return self._notice[0] if time.monotonic() < self._notice[2] else alert

    def tell(self, text: str, seconds: float = 0.0, warning: bool = False) -> None:
        seconds = seconds or 2.0 + len(text) / 12  # time to read it
        self._notice = text, warning, time.monotonic() + seconds

    @property
    def pointer(self) -> tuple[float, float] | None:
        """Where on the ground of the main view the pointer is pressed."""
        if self.touch.pointer is None or self.staged is None or self._ground is None:
            return None
        to_view = self.staged.shots[0].camera.plane_transform(*self._ground.plane)
        place = to_view.inverted()[0].map(self.touch.pointer)
        return place.x(), place.y()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel_turn += event.angleDelta().y()
        steps = int(self._wheel_turn / 120)
        self._wheel_turn -= 120 * steps
        self.director.zoom_by(steps)

    def show_frame(self, frame: Frame | None) -> None:
        if self.parent() is not None and self.staged is not None and not self.isVisible():
            return  # another page covers it
        if self.resting and self.staged is not None and frame is self.staged.frame:
            return
        if frame is not None and self._ground is not None:
            self._keep_time(frame.row["time"])
            self.staged = self._stage(frame)
            self._roost.follow(self._steadied(frame))
            if self._ground.view is View.TOP and self.marking:
                for line, darkness in self._skids.new_marks(frame):
                    self._ground.add_mark(line, darkness)
                    if self._landscape is not None:
                        self._landscape.add_mark(self._ground.marks[-1])
        elif self.staged is not None:
            self.staged, self._waiting_since = None, time.monotonic()
        self.update()

    def clear_marks(self) -> None:
        if self._ground is not None and self._ground.marks:
            self._ground.clear_marks()
            self._landscape = None

    def _keep_time(self, time: float) -> None:
        """Cameras and flags ease by a clock that runs forward whichever way a run is scrubbed."""
        elapsed = 0.0 if self._time is None else time - self._time
        self._time, self._clock = time, self._clock + abs(elapsed)
        if not 0.0 <= elapsed <= _LONGEST_FRAME:
            self._roost, self._skids, self._flags = Roost(), Skids(), hud.Flags()

    def _steadied(self, frame: Frame) -> Frame:
        return replace(frame, row={**frame.row, "time": self._clock})

    def _stage(self, frame: Frame) -> Staged:
        """Start the vehicle's pictures, which render on another core while the rest is painted."""
        vehicle, ratio = frame.vehicle, self._ratio
        presentation = vehicle.kind.presentation
        figure, steady = self._figures.of(vehicle), self._steadied(frame)
        self.director.steady = self.touch.pointer is not None
        framing = self.director.frame(steady, self._area.size(), ratio)
        poses, shots = presentation.pose(vehicle.model, frame.row), list[Shot]()
        per_newton = (
            presentation.arrow_scale
            * presentation.length(vehicle.values)
            / (vehicle.total_mass * GRAVITY)
        )
        self._mount_camera(steady, framing, poses[0])
        for view, camera in framing.cameras.items():
            from_above = view is View.TOP and camera.eye is None
            through = 0.75 if from_above else 0.35
            picture = figure.render(poses, frame.row, camera, ratio, through)
            shots.append(
                Shot(
                    view,
                    camera,
                    picture,
                    per_newton * (_TOP_REACH if from_above else _LEVEL_REACH),
                )
            )
        self.touch.pads = place_pads(presentation.bindings * self.show_pads, shots[0].camera.rect)
        ghosts = stage_ghosts(self.company(frame), self._figures, shots[0].camera, ratio)
        readout = presentation.readout(frame.row, vehicle.values)
        return Staged(frame, self.size(), framing, shots, readout, ghosts)

    def _mount_camera(self, frame: Frame, framing: Framing, body: Floats) -> None:
        """A camera in perspective takes the main view's place."""
        assert self._ground is not None
        view, flat = next(iter(framing.cameras.items()))
        mounted = self.director.rig.camera(frame, body, self._ground.map.ground, flat.rect)
        framing.cameras[view], self.director.in_perspective = mounted or flat, mounted is not None
        if mounted is not None:
            self._landscape = self._landscape or Landscape(self._ground, self._theme, self._caster)
            self._landscape.start(mounted)

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.staged is not None and self.staged.size != self.size():
            self.staged = self._stage(self.staged.frame)
        with magnified(self, self._theme.scale) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.staged is None or self._ground is None:
                waited = time.monotonic() - self._waiting_since
                captions.paint_waiting(painter, self._area, waited, self._theme)
            else:
                self._paint_frame(painter, self.staged, self._ground)
                self.frames_painted += 1
                if self.frames_painted == 1:
                    self.first_painted.emit()
            if self.notice:
                calm = self.notice == self._notice[0] and not self._notice[1]
                colour = self._theme.text if calm else self._theme.warning
                captions.paint_notice(painter, self._area, self.notice, colour, self._theme)

    def paint_on(self, painter: QPainter) -> None:
        """The present frame, without any notice, for an exported picture."""
        if self.staged is not None and self._ground is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._theme.scale, self._theme.scale)
            self._paint_frame(painter, self.staged, self._ground)

    def _paint_frame(self, painter: QPainter, staged: Staged, ground: GroundLayer) -> None:
        frame, theme = staged.frame, self._theme
        for gap in staged.framing.gaps:
            painter.fillRect(gap, QColor(theme.window))
        hud.paint_instruments(painter, staged.framing.instruments, frame, theme)
        if not staged.framing.readout.isEmpty():
            hud.paint_readout(painter, staged.framing.readout, staged.readout, theme)
        for view, camera, _, _ in staged.shots:
            painter.setClipRect(camera.rect)
            if camera.eye is not None:
                continue  # it is painted below, which gives its rays longer
            if view is ground.view:
                ground.paint(painter, camera, staged.framing.tile_scale)
                if frame.row.get("barriers"):
                    paint_barriers(painter, camera, ground.map, theme)
                self._roost.paint(painter, camera, theme)
            else:
                self._profiles[view].paint(painter, camera, ground.map, frame, theme)

        arrows = arrows_of(frame)
        height = frame.row["z"] - float(heights_at(ground.map.ground, frame.centre))
        for index, (view, camera, picture, reach) in enumerate(staged.shots):
            painter.setClipRect(camera.rect)
            if camera.eye is not None and self._landscape is not None:
                self._landscape.paint(painter)
                self._landscape.paint_shadow(painter, camera, frame)
            nearer = self._standing.paint_behind(painter, camera, frame) if self._standing else []
            if index == 0:
                paint_ghosts(painter, camera, staged.ghosts, self.path, theme)
            if camera.eye is not None and self.director.rig.mount is Mount.HOOD:
                painter.setOpacity(_HOOD_OPACITY)
            shadow = QPointF(1, 1) * (0.3 * height * camera.scale)
            picture.paint(painter, shadow if view is View.TOP and camera.eye is None else None)
            painter.setOpacity(1.0)
            for thing in nearer:
                thing.paint(painter)
            if self.overlay:
                paint_overlay(painter, camera, frame, arrows, reach, theme)
            if 0 <= self.selected < len(frame.ledger):
                paint_selected(painter, camera, frame, self.selected, reach, theme)
            if index == 0:
                paint_labels(painter, camera, staged.ghosts, frame.centre, theme)
                self._paint_captions(painter, camera, frame, ground, reach)
            else:
                arrow_scale = reach * camera.scale * self.overlay
                captions.paint_inset_caption(
                    painter, camera.rect, view, frame.row, arrow_scale, theme
                )
        painter.setClipping(False)

    def _paint_captions(
        self, painter: QPainter, camera: Camera, frame: Frame, ground: GroundLayer, reach: float
    ) -> None:
        rect, theme, ratio, margin = (
            camera.rect,
            self._theme,
            self._ratio,
            captions.MARGIN,
        )
        if self.hint:
            hint = captions.key_hint(theme, captions.keys_that_fit(self.hint, rect), ratio)
            covered = camera.point(frame.centre).x() < hint.width() / ratio + 70
            painter.setOpacity(0.35 if covered else 1.0)
            painter.drawImage(QPointF(margin, margin), hint)
            painter.setOpacity(1.0)
        elif ground.view is View.TOP and ground.shapes:
            self._locator = self._locator or captions.Locator(ground.shapes, theme, ratio)
            if self._locator.extent * camera.scale > rect.width():
                self._locator.paint(
                    painter, QPointF(margin, margin), frame.row["x"], frame.row["y"]
                )
        if ground.map.ground.site[0].timed and "lap.time" in frame.row:
            left = margin + (hint.width() / ratio + 6 if self.hint else 0)
            paint_laps(painter, left, frame.row, theme)
        if self.overlay:
            captions.paint_legend(painter, rect, frame.vehicle.kind, reach * camera.scale, theme)
        paint_pads(painter, self.touch.pads, self.held, theme)
        kind, loads = frame.vehicle.kind, place_loads(rect, self.overlay)
        if loads is not None and View.REAR in kind.presentation.views and len(kind.wheels) == 4:
            paint_loads(painter, loads, frame, theme)
        if camera.eye is None:
            captions.paint_scale_bar(painter, rect, camera.scale, theme)
        hud.paint_badges(painter, rect, margin, self.badges, theme.accent, theme)
        hud.paint_badges(
            painter, rect, rect.height() - 29, self._flags.lit(frame.row), theme.warning, theme
        )
