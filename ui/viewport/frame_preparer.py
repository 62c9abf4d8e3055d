"""Makes a frame ready to paint. Its sprites render on other cores meanwhile."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize

from sim.core.records import Floats
from sim.core.vectors import GRAVITY
from sim.vehicles.kind import Readout, View
from ui.live.drive import Frame
from ui.viewport.cameras.camera import Camera
from ui.viewport.cameras.framing import framing_of
from ui.viewport.cameras.layout import CameraLayout, ViewLayout
from ui.viewport.cameras.way_ahead import way_ahead
from ui.viewport.overlays.forces import Arrows, arrows_of
from ui.viewport.overlays.ghosts import Ghost, RenderedGhost, render_ghosts
from ui.viewport.render.mesh_renderer import XRAY, XRAY_FROM_ABOVE, Sprite
from ui.viewport.render.renderer_cache import RendererCache
from ui.viewport.terrain import heights_at
from ui.viewport.world.environment import Environment

# Vehicle lengths of arrow for a force equal to the vehicle's weight.
_TOP_WEIGHT_LENGTH, _LEVEL_WEIGHT_LENGTH = 2.0, 0.9
_INSET_WEIGHT_LENGTH = 0.45
_KEPT_LENGTH = 0.6  # arrows shrink less than the vehicle as the view widens, by this power
_SHADOW_OFFSET = 0.3  # m east, and as many south, for each metre of the vehicle's height


class PreparedView(NamedTuple):
    view: View
    camera: Camera
    sprite: Callable[[], Sprite]  # the first call starts rendering it
    metres_per_newton: float  # of a force arrow
    shadow: QPointF | None  # from the vehicle to its shadow, if it is seen from above


class PreparedFrame(NamedTuple):
    """A frame made ready for a view of some size."""

    frame: Frame
    size: QSize
    layout: ViewLayout
    views: list[PreparedView]
    readout: Readout
    ghosts: list[RenderedGhost]
    arrows: Arrows
    way: Floats  # points of the road ahead


class FramePreparer:
    def __init__(self, camera_layout: CameraLayout, executor: Executor) -> None:
        self._camera_layout, self._renderers = camera_layout, RendererCache(executor)

    def prepare(
        self,
        frame: Frame,
        clock: float,
        environment: Environment,
        ghosts: Sequence[Ghost],
        size: QSize,
        ratio: float,
        resting: Collection[View] = (),
    ) -> PreparedFrame:
        """The cameras ease by the `clock`, and not by the frame's own time. The `resting`
        insets are rendered only if they are painted after all."""
        vehicle, camera_layout, ground = frame.vehicle, self._camera_layout, environment.map.ground
        presentation = vehicle.kind.presentation
        on_clock = replace(frame, row={**frame.row, "time": clock})
        below = float(heights_at(ground, frame.centre))
        way = way_ahead(environment.map, frame)
        layout = camera_layout.arrange(on_clock, way, below, size, ratio)
        poses = presentation.pose(vehicle.model, frame.row)
        main, orthographic = next(iter(layout.cameras.items()))
        perspective = camera_layout.follow_camera.camera(
            on_clock, poses[0], ground, orthographic.rect
        )
        camera_layout.in_perspective = perspective is not None
        if perspective is not None:
            layout.cameras[main] = perspective
        environment.prepare(layout.cameras[main], layout.tile_scale, ratio)

        renderer, views = self._renderers.of(vehicle), list[PreparedView]()
        framing = framing_of(vehicle)
        unit_scale = presentation.arrow_scale / (vehicle.total_mass * GRAVITY)
        for view, camera in reversed(layout.cameras.items()):  # the main one is needed last
            xray, weight_length, shadow = XRAY, _LEVEL_WEIGHT_LENGTH * framing.from_aside, None
            if view is View.TOP and camera.eye is None:
                height = frame.row["z"] - below
                xray, weight_length = XRAY_FROM_ABOVE, _TOP_WEIGHT_LENGTH * framing.from_above
                shadow = QPointF(1, 1) * (_SHADOW_OFFSET * height * camera.scale)
            if view is not main:
                weight_length = _INSET_WEIGHT_LENGTH * framing.from_aside
            elif camera.eye is None:
                weight_length *= camera_layout.widening**_KEPT_LENGTH
            sprite = cache(partial(renderer.render, poses, frame.row, camera, ratio, xray))
            if view not in resting:
                sprite()
            views.insert(0, PreparedView(view, camera, sprite, unit_scale * weight_length, shadow))
        rendered = render_ghosts(ghosts, self._renderers, views[0].camera, ratio)
        readout = presentation.readout(frame.row, vehicle.values)
        return PreparedFrame(frame, size, layout, views, readout, rendered, arrows_of(frame), way)
