"""All that lies around the vehicle on one map: ground, obstacles, skid marks and dirt spray."""

from concurrent.futures import Executor

from PySide6.QtGui import QPainter

from presets.maps.map import Map
from sim.core.records import Floats
from sim.vehicles.kind import View
from ui.live.drive import Frame
from ui.viewport.cameras.camera import Camera
from ui.viewport.render.drawable import Drawable, paint_those_behind
from ui.viewport.world.dirt_spray import DirtSpray
from ui.viewport.world.ground_profile import GroundProfile
from ui.viewport.world.ground_tiles import GroundTiles, paint_barriers
from ui.viewport.world.obstacles import Obstacles
from ui.viewport.world.perspective_ground import PerspectiveGround
from ui.viewport.world.skid_marks import SkidTracker
from ui.widgets.theme import Theme


class Environment:
    def __init__(
        self, map: Map, view: View, theme: Theme, executor: Executor, ground_executor: Executor
    ) -> None:
        self.map, self.ground = map, GroundTiles(map, view, theme)
        self._theme, self._ground_executor = theme, ground_executor
        self._obstacles = None if map.is_course else Obstacles(map, executor)
        self._perspective_ground: PerspectiveGround | None = None  # made when first needed
        self.hurried = False  # the view jumps about, so there is little time for the ground
        self._profiles = {view: GroundProfile() for view in View}
        self.reset_effects()

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._perspective_ground = theme, None
        self.ground.set_theme(theme)

    def reset_effects(self) -> None:
        """The next frame does not follow on from the last."""
        self._dirt_spray, self._skid_tracker = DirtSpray(), SkidTracker()

    def update(self, frame: Frame, lays_skid_marks: bool, lag: float) -> None:
        """Skid marks that were laid before have a clock that is `lag` behind the frame's."""
        self._dirt_spray.update(frame)
        if self.ground.view is View.TOP:
            self.show_marks_until(frame.row["time"] - lag)
            if lays_skid_marks:
                new = list(self._skid_tracker.new_marks(frame))
                self.ground.marks.lay(new)
                if new:
                    self._add_marks(self.ground.marks.shown[-len(new) :])

    def show_marks_until(self, time: float) -> None:
        appeared, hidden = self.ground.marks.show_until(time)
        if len(appeared):
            self._add_marks(appeared)
        if len(hidden):
            for ground in self._grounds:
                ground.erase_marks(hidden)

    def forget_marks_after(self, time: float) -> None:
        self.show_marks_until(time)
        self.ground.marks.lay([])

    def _add_marks(self, marks: Floats) -> None:
        for ground in self._grounds:
            ground.add_marks(marks)

    @property
    def _grounds(self) -> list[GroundTiles | PerspectiveGround]:
        return (
            [self.ground]
            if self._perspective_ground is None
            else [self.ground, self._perspective_ground]
        )

    def prepare(self, camera: Camera, tile_scale: float, ratio: float) -> None:
        """Start on the ground of the main view, on another core."""
        if camera.eye is None:
            self.ground.prepare(camera, tile_scale, ratio, self.hurried, self._ground_executor)
            return
        self._perspective_ground = self._perspective_ground or PerspectiveGround(
            self.ground, self._theme, self._ground_executor
        )
        self._perspective_ground.start(camera)

    def paint_behind(
        self, painter: QPainter, view: View, camera: Camera, frame: Frame, tile_scale: float
    ) -> list[Drawable]:
        """Returns what stands in front of the vehicle, to be painted in order over it."""
        ratio, theme = painter.device().devicePixelRatioF(), self._theme
        drawables = self._obstacles.seen_by(camera, frame, ratio) if self._obstacles else []
        if camera.eye is not None and self._perspective_ground is not None:
            self._perspective_ground.paint(painter)
            self._perspective_ground.paint_shadow(painter, camera, frame)
        elif view is self.ground.view:
            self.ground.paint(painter, camera, tile_scale, self.hurried)
            if frame.row.get("barriers"):
                paint_barriers(painter, camera, self.map, theme)
        else:
            self._profiles[view].paint(painter, camera, self.map, frame, theme)
        if view is self.ground.view:
            self._dirt_spray.paint(painter, camera, theme)
        return paint_those_behind(painter, drawables)
