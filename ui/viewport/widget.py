"""The viewport: a main view, with the instruments and the other views in a strip below it."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from presets.maps.map import Map
from presets.text.unit_system import in_shown_units
from sim.core.records import Floats
from sim.vehicles.kind import View
from ui.live.drive import Frame
from ui.viewport.cameras.follow_camera import CameraMode
from ui.viewport.cameras.layout import LEAST_WITH_INSETS, CameraLayout
from ui.viewport.frame_preparer import FramePreparer, PreparedFrame, PreparedView
from ui.viewport.hud import instruments
from ui.viewport.hud.captions import paint_inset_caption
from ui.viewport.hud.key_hint import Keys
from ui.viewport.hud.layout import HudLayout
from ui.viewport.hud.notices import paint_notice, paint_waiting
from ui.viewport.hud.touch_input import TouchInput
from ui.viewport.hud.touch_pads import paint_pads, place_pads
from ui.viewport.inset_turns import InsetTurns
from ui.viewport.overlays.forces import paint_overlay, paint_selected
from ui.viewport.overlays.ghosts import Ghost, paint_ghosts, paint_labels
from ui.viewport.overlays.racing_line import RacingLine, paint_racing_line
from ui.viewport.overlays.wheel_heat import paint_wheel_heat
from ui.viewport.world.environment import Environment
from ui.widgets.mouse import WheelNotches
from ui.widgets.painting.zoom import magnified, zoom_for
from ui.widgets.theme import Theme

_HOOD_OPACITY = 0.6  # the road shows under the front tyres' arrows
_LEAST_ROOM = 500, 340  # points that the cards need; a smaller view is magnified less
_HINT_FADES = 1.2  # s
_LONGEST_FRAME = 0.5  # s; more than this between two frames is a jump


class Viewport(QWidget):
    first_painted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Driving view")
        self.setProperty("drives", True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(460, 150)
        self.overlay, self.selected = True, -1
        self.show_pads, self.pads_on_touch = False, True
        self.show_heat = True
        self.camera_layout, self.touch = CameraLayout(), TouchInput(self)
        self.held: set[str] = set()  # the actions to light on the pads
        self._hint: Keys = ()
        self._hint_gone_at = math.inf
        self.badges: list[str] = []
        self.ghosts_for: Callable[[Frame], Sequence[Ghost]] = lambda _frame: ()
        self.is_scrubbed: Callable[[], bool] = lambda: False
        self.path: Floats | None = None  # [point, xyz] of the vehicle's own path
        self.racing_line: RacingLine | None = None
        self.skips_repeated_frames = False
        self.lays_skid_marks = True  # otherwise only those laid before are shown
        self.skid_marks_lag = 0.0  # s by which the clock of the marks is behind that of the frames
        self.frames_painted = 0
        self.prepared: PreparedFrame | None = None
        self._theme, self._waiting_since = theme, time.monotonic()
        self._notice, self._verbatim = ("", False, 0.0), ""
        self._environment: Environment | None = None
        self._hud: HudLayout | None = None
        self._render_thread = ThreadPoolExecutor(1, "renderer")
        self._ground_thread = ThreadPoolExecutor(1, "ground")
        self._preparer = FramePreparer(self.camera_layout, self._render_thread)
        self._wheel, self._turns = WheelNotches(), InsetTurns()
        self.touch.changed.connect(
            lambda: self.camera_layout.follow_camera.drag(self.touch.pointer)
        )
        self._forget_motion()

    def _forget_motion(self) -> None:
        self.camera_layout.restart()
        self._flags = instruments.Flags()
        self._time, self._clock = math.nan, 0.0

    def finish(self) -> None:
        self._render_thread.shutdown()
        self._ground_thread.shutdown()
        self.prepared = None

    def restart(self, map: Map, view: View, since: float = 0.0) -> None:
        """A drive that takes over at the time `since` keeps the skid marks laid until then."""
        environment = self._environment
        if environment is None or environment.map is not map or environment.ground.view is not view:
            environment = Environment(
                map, view, self._theme, self._render_thread, self._ground_thread
            )
            self._environment, self._hud = environment, HudLayout(environment.ground, self._theme)
        environment.forget_marks_after(since)
        self._forget_motion()
        if self.prepared is not None:
            self.prepared, self._waiting_since = None, time.monotonic()
        if math.isinf(self._notice[2]):  # it was about the drive that has ended
            self.tell("")

    @property
    def map(self) -> Map | None:
        """The one on show, which may be that of a stored run."""
        return None if self._environment is None else self._environment.map

    @property
    def hint(self) -> Keys:
        return self._hint if time.monotonic() < self._hint_gone_at else ()

    @hint.setter
    def hint(self, keys: Keys) -> None:
        self._hint, self._hint_gone_at = keys, math.inf

    def fade_hint(self) -> None:
        self._hint_gone_at = min(self._hint_gone_at, time.monotonic() + _HINT_FADES)

    @property
    def has_pads(self) -> bool:
        return self.show_pads or (self.pads_on_touch and self.touch.was_touched)

    @property
    def cards(self) -> QRectF:
        """Where the map and the lap timer were last painted."""
        return self._hud.cards if self._hud else QRectF()

    def select(self, slot: int) -> None:
        self.selected = slot

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        if self._environment is not None:
            self._environment.set_theme(theme)
            self._hud = HudLayout(self._environment.ground, theme)
        if self.prepared is not None:
            self.prepared = self._prepare(self.prepared.frame)

    @property
    def _zoom(self) -> float:
        return zoom_for(QRectF(self.rect()), self._theme, _LEAST_ROOM)

    @property
    def _area(self) -> QRect:
        """As painters see it, which the theme may magnify."""
        return QRect(QPoint(), self.size() / self._zoom)

    @property
    def notice(self) -> str:
        alert = self.prepared.readout.alert if self.prepared else ""
        return self._notice[0] if time.monotonic() < self._notice[2] else alert

    def tell(
        self, text: str, seconds: float = 0.0, warning: bool = False, verbatim: bool = False
    ) -> None:
        """Its quantities are shown in the chosen units, unless it is `verbatim`."""
        self._verbatim = text if verbatim else ""
        seconds = seconds or 2.0 + len(text) / 12  # time to read it
        self._notice = text, warning, time.monotonic() + seconds

    @property
    def pointer(self) -> tuple[float, float] | None:
        """Where on the ground of the main view the pointer is pressed."""
        if self.touch.pointer is None or self.prepared is None or self._environment is None:
            return None
        to_view = self.prepared.views[0].camera.plane_transform(*self._environment.ground.plane)
        place = to_view.inverted()[0].map(self.touch.pointer)
        return place.x(), place.y()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.camera_layout.zoom_by(self._wheel.count(event))

    def show_frame(self, frame: Frame | None, in_stream: bool = False) -> None:
        """`in_stream` says that another frame follows in a sixtieth of a second."""
        if self.parent() is not None and self.prepared is not None and not self.isVisible():
            return  # another page covers it
        if (
            self.skips_repeated_frames
            and self.prepared is not None
            and frame is self.prepared.frame
        ):
            return
        resting = self._resting_insets(frame) if frame is not None and in_stream else []
        if frame is not None and self._environment is not None:
            if not self._keep_time(frame.row["time"]):
                self._flags = instruments.Flags()
                self._environment.reset_effects()
            self._environment.hurried = self.is_scrubbed()
            self._environment.update(frame, self.lays_skid_marks, self.skid_marks_lag)
            self.prepared = self._prepare(frame, [each.view for each in resting])
        elif self.prepared is not None:
            self.prepared, self._waiting_since = None, time.monotonic()
        region = QRegion(self.rect())
        for inset in resting:
            region -= self._region_of(inset)
        self.update(region)

    def _resting_insets(self, frame: Frame) -> list[PreparedView]:
        """None once the picture stands still, so that all of it is then of one instant."""
        before = self.prepared
        if before is None or before.frame.tick == frame.tick:
            return []
        due = self._turns.due([each.view for each in before.views[1:]], time.perf_counter())
        return [each for each in before.views[1:] if each.view not in due]

    def _region_of(self, inset: PreparedView) -> QRegion:
        scaling = QTransform.fromScale(self._zoom, self._zoom)
        return QRegion(scaling.mapRect(QRectF(inset.camera.rect)).toAlignedRect())

    def _keep_time(self, time: float) -> bool:
        """Cameras ease by a clock that runs forward whichever way a run is scrubbed. Returns
        whether this instant follows on from the last."""
        elapsed, self._time = time - self._time, time
        if not math.isnan(elapsed):
            self._clock += abs(elapsed)
        return 0.0 <= elapsed <= _LONGEST_FRAME

    def _prepare(self, frame: Frame, resting: Sequence[View] = ()) -> PreparedFrame:
        assert self._environment is not None
        self.touch.zoom = self._zoom
        self.camera_layout.dragging = self.touch.pointer is not None
        size, ratio = self._area.size(), self.devicePixelRatioF() * self._zoom
        prepared = self._preparer.prepare(
            frame, self._clock, self._environment, self.ghosts_for(frame), size, ratio, resting
        )
        roomy = size.height() >= LEAST_WITH_INSETS
        bindings = frame.vehicle.kind.presentation.bindings if self.has_pads and roomy else ()
        self.touch.pads = place_pads(bindings, prepared.views[0].camera.rect)
        return prepared

    def paintEvent(self, event: QPaintEvent) -> None:
        fit = self._area.size(), self._zoom
        if self.prepared is not None and (self.prepared.size, self.touch.zoom) != fit:
            self.prepared = self._prepare(self.prepared.frame)
        with magnified(self, self._zoom) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.prepared is None:
                waited = time.monotonic() - self._waiting_since
                paint_waiting(painter, self._area, waited, self._theme)
            else:
                insets = self.prepared.views[1:]
                exposed = [v for v in insets if event.region().intersects(self._region_of(v))]
                self._paint_frame(painter, self.prepared, exposed)
                self.frames_painted += 1
                if self.frames_painted == 1:
                    self.first_painted.emit()
            if self.notice:
                is_plain = self.notice == self._notice[0] and not self._notice[1]
                colour = self._theme.text if is_plain else self._theme.warning
                text = self.notice if self.notice == self._verbatim else in_shown_units(self.notice)
                paint_notice(painter, self._area, text, colour, self._theme)

    def paint_on(self, painter: QPainter) -> None:
        """The present frame, without any notice, for an exported picture."""
        if self.prepared is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._zoom, self._zoom)
            self._paint_frame(painter, self.prepared, self.prepared.views[1:])

    def _paint_frame(
        self, painter: QPainter, prepared: PreparedFrame, insets: Sequence[PreparedView]
    ) -> None:
        """The main view comes last, which gives its worker threads the most time."""
        frame, theme, layout = prepared.frame, self._theme, prepared.layout
        for gap in layout.gaps:
            painter.fillRect(gap, QColor(theme.window))
        instruments.paint_instruments(painter, layout.instruments, frame, theme)
        if not layout.readout.isEmpty():
            instruments.paint_readout(painter, layout.readout, prepared.readout, theme)
        main = prepared.views[0]
        for inset in insets:
            self._paint_view(painter, prepared, inset)
            paint_inset_caption(
                painter,
                inset.camera.rect,
                inset.view,
                frame.row,
                self._pixels_per_newton(inset),
                theme,
            )
        self._paint_view(painter, prepared, main)
        paint_labels(painter, main.camera, prepared.ghosts, frame.centre, theme)
        hud, rect = self._hud, main.camera.rect
        assert hud is not None
        hud.paint_cards(painter, main.camera, frame, prepared.way)
        hud.paint_foot(
            painter, main.camera, prepared.arrows, self._pixels_per_newton(main) * frame.has_forces
        )
        if not self.touch.pads:
            opacity = min((self._hint_gone_at - time.monotonic()) / _HINT_FADES, 1.0)
            hud.paint_hint(painter, rect, self.hint, opacity)
        paint_pads(painter, self.touch.pads, self.held, theme)
        hud.paint_badges(painter, rect, self.badges, self._flags.lit(frame.row))
        painter.setClipping(False)

    def _pixels_per_newton(self, view: PreparedView) -> float:
        return view.metres_per_newton * view.camera.scale if self.overlay else 0.0

    def _paint_view(self, painter: QPainter, prepared: PreparedFrame, view: PreparedView) -> None:
        frame, camera, theme, environment = (
            prepared.frame,
            view.camera,
            self._theme,
            self._environment,
        )
        assert environment is not None
        painter.setClipRect(camera.rect)
        nearer = environment.paint_behind(
            painter, view.view, camera, frame, prepared.layout.tile_scale
        )
        if view is prepared.views[0]:
            if self.racing_line is not None:
                paint_racing_line(painter, camera, self.racing_line)
            paint_ghosts(painter, camera, prepared.ghosts, self.path, theme)
        if camera.eye is not None and self.camera_layout.follow_camera.mode is CameraMode.HOOD:
            painter.setOpacity(_HOOD_OPACITY)
        view.sprite().paint(painter, view.shadow)
        painter.setOpacity(1.0)
        for drawable in nearer:
            drawable.paint(painter)
        if self.show_heat and view is prepared.views[0]:
            paint_wheel_heat(painter, camera, frame, theme)
        if self.overlay:
            paint_overlay(painter, camera, frame, prepared.arrows, view.metres_per_newton, theme)
        if 0 <= self.selected < len(frame.ledger):
            paint_selected(painter, camera, frame, self.selected, view.metres_per_newton, theme)
