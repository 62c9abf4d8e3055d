"""The View menu: arrows, pads, the camera, the theme and the units; and the viewport's picture."""

from pathlib import Path

from presets.text.unit_system import METRIC, US, unit_system
from sim.vehicles.kind import VehicleKind
from ui.app.commands.command import Command
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.picture_export import ask_and_export
from ui.viewport.cameras.follow_camera import CameraMode
from ui.widgets.theme import DARK, LIGHT, Theme

_ADVICE = {CameraMode.ORBIT: ". Drag to turn and tilt it, and use the wheel to zoom"}


def _has_cameras(kind: VehicleKind) -> bool:
    return kind.presentation.hood is not None


class Viewing(Feature):
    COMMANDS = {
        "overlay": Command("View", "Force Arrows", ("F",), True, "Forces"),
        "heat": Command("View", "Temperatures and Wear", (), True),
        "camera": Command("View", "Next Camera", ("C",), gamepad="Y", applies_to=_has_cameras),
        "zoom_in": Command("View", "Zoom In", ("+", "="), repeats=True),
        "zoom_out": Command("View", "Zoom Out", ("-",), repeats=True),
        "dead_zone": Command("View", "Camera Dead Zone", ("Z",), True),
        "speed_zoom": Command("View", "Zoom Out with Speed", ("X",), True),
        "pads": Command("View", "On-screen Controls", ("K",), True),
        "light": Command("View", "Light Theme", ("Ctrl+L",), True, starts_group=True),
        # On Linux, IBus takes Ctrl+Shift+U for typing a Unicode character.
        "us_units": Command("View", "US Units", ("Ctrl+Shift+I", "Ctrl+Shift+U"), True),
        "export_viewport": Command(
            "File", "Export Viewport…", ("Ctrl+Shift+E",), after="import_log"
        ),
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        viewport, settings = context.viewport, context.settings
        self._cameras, modes = viewport.camera_layout, {mode.value: mode for mode in CameraMode}
        viewport.overlay, viewport.show_heat = settings.overlay, settings.heat
        viewport.show_pads, viewport.pads_on_touch = settings.pads_always, settings.pads
        self._cameras.follow_camera.mode = modes.get(settings.camera, CameraMode.NORTH_UP)
        self._cameras.zoom_by(settings.zoom)
        context.actions.add_tools("overlay")

    def handlers(self) -> Handlers:
        return {
            "overlay": self._toggle_overlay,
            "pads": self._toggle_pads,
            "heat": self._toggle_heat,
            "zoom_in": lambda: self._cameras.zoom_by(1),
            "zoom_out": lambda: self._cameras.zoom_by(-1),
            "dead_zone": lambda: self._toggle_camera("dead_zone"),
            "speed_zoom": lambda: self._toggle_camera("speed_zoom"),
            "camera": self._next_camera,
            "light": self._toggle_theme,
            "us_units": self._toggle_units,
            "export_viewport": lambda: ask_and_export(self.context, "Viewport", self.export),
        }

    def update_actions(self) -> None:
        context, actions = self.context, self.context.actions
        actions["overlay"].setChecked(context.viewport.overlay)
        actions["heat"].setChecked(context.viewport.show_heat)
        actions["pads"].setChecked(context.viewport.has_pads)
        actions["dead_zone"].setChecked(self._cameras.dead_zone)
        actions["speed_zoom"].setChecked(self._cameras.speed_zoom)
        actions["us_units"].setChecked(unit_system() == US)
        actions["light"].setChecked(context.themes.current is LIGHT)
        actions["light"].setEnabled(not context.layout.presenting)  # which has its own theme

    def set_kind(self, kind: VehicleKind) -> None:
        self._cameras.dead_zone = kind.presentation.dead_zone
        self._cameras.speed_zoom = kind.presentation.speed_zoom

    def set_theme(self, theme: Theme) -> None:
        self.update_actions()

    def _toggle_overlay(self) -> None:
        viewport = self.context.viewport
        self.context.settings.overlay = viewport.overlay = not viewport.overlay

    def _toggle_heat(self) -> None:
        viewport = self.context.viewport
        self.context.settings.heat = viewport.show_heat = not viewport.show_heat

    def _toggle_pads(self) -> None:
        viewport, settings = self.context.viewport, self.context.settings
        settings.pads_always = viewport.show_pads = not viewport.has_pads
        if viewport.touch.was_touched or viewport.show_pads:
            settings.pads = viewport.pads_on_touch = viewport.show_pads

    def _toggle_camera(self, name: str) -> None:
        setattr(self._cameras, name, on := not getattr(self._cameras, name))
        self.context.viewport.tell(f"{self.COMMANDS[name].text}: {'on' if on else 'off'}")

    def _next_camera(self) -> None:
        self._cameras.follow_camera.cycle()
        mode = self._cameras.follow_camera.mode
        self.context.settings.camera = mode.value
        self.context.viewport.tell(f"Camera: {mode.value}{_ADVICE.get(mode, '')}")

    def _toggle_theme(self) -> None:
        theme = DARK if self.context.themes.current is LIGHT else LIGHT
        self.context.settings.theme = theme.name
        self.context.themes.switch_to(theme)

    def _toggle_units(self) -> None:
        self.context.settings.units = system = METRIC if unit_system() == US else US
        self.context.units.switch_to(system)

    def export(self, path: Path) -> None:
        from ui.widgets.charts.pictures import save_picture

        viewport, theme = self.context.viewport, self.context.themes.current
        save_picture(path, viewport.size(), viewport.paint_on, theme.field, "Viewport")

    def close(self) -> None:
        self.context.settings.zoom = self._cameras.zoom
