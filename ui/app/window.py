"""The main window. It makes the services and the features, and pulls sixty frames a second."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from presets.maps.map import Map
from sim.vehicles.kind import VehicleKind
from ui.app.channels.catalogue import ChannelCatalogue
from ui.app.commands.actions import Actions
from ui.app.commands.command import Command, in_menu_order
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.files.router import FileRouter
from ui.app.jobs import JobRunner
from ui.app.layout.checksum import with_checksum
from ui.app.layout.window_layout import WindowLayout
from ui.app.refresh import RefreshScheduler
from ui.app.runs.model import RunModel
from ui.app.settings import Settings
from ui.app.status import StatusBar
from ui.app.themes import ThemeSwitcher
from ui.app.tuning.setups import Setup, Setups
from ui.app.units import UnitSwitcher
from ui.live.controller import Controller
from ui.live.keyboard import Keyboard
from ui.viewport.precompile import compile_drawing
from ui.viewport.widget import Viewport
from ui.widgets.theme import DARK, THEMES

AnyFeature = TypeVar("AnyFeature", bound=Feature)
_FRAME_TIME = 16  # ms
_STATUS_PERIOD, _WAITING_PERIOD = 15, 4  # frames
_FIRST_COMMANDS = {
    "open": Command("File", "Open…", ("Ctrl+O",)),
    "save": Command("File", "Save", ("Ctrl+S",)),
    "save_as": Command("File", "Save As…", ("Ctrl+Shift+S",)),
    "recover": Command("File", "Recover Unsaved Edits"),
    "open_map": Command("File", "Open Map…", starts_group=True),
    "undo": Command("Edit", "Undo", ("Ctrl+Z",), repeats=True),
    "redo": Command("Edit", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), repeats=True),
    "rebind": Command("Edit", "Change Keys…"),
}
_LAST_COMMANDS = {
    "next_region": Command("View", "Next Part of the Window", ("F6",), starts_group=True),
    "last_region": Command("View", "Previous Part of the Window", ("Shift+F6",)),
    "quit": Command("File", "Quit", ("Ctrl+Q",), starts_group=True),
    "keys": Command("Help", "Controls", ("F1",)),
}


def all_commands(features: Sequence[type[Feature]]) -> Mapping[str, Command]:
    return in_menu_order([_FIRST_COMMANDS, *(each.COMMANDS for each in features), _LAST_COMMANDS])


class Window(QMainWindow):
    closing = Signal()

    def __init__(
        self, setup: Setup, map: Map, settings: Settings, features: Sequence[type[Feature]]
    ) -> None:
        super().__init__()
        self._units = UnitSwitcher(settings.units, self)
        self.ask_on_close = True
        self.resize(1600, 900)
        self._kind: VehicleKind | None = None
        self._features: list[Feature] = []
        self.context = context = self._make_context(setup, map, settings, all_commands(features))
        self._timer = QTimer(self, interval=_FRAME_TIME, timerType=Qt.TimerType.PreciseTimer)
        self._connect()
        for make in features:
            self._add(make(context))
        context.layout.docks.place_window(settings.geometry)
        for feature in self._features:
            feature.start()
        self._show_setup()
        context.viewport.setFocus()
        self._timer.start()

    def _make_context(
        self, setup: Setup, map: Map, settings: Settings, commands: Mapping[str, Command]
    ) -> Context:
        themes = ThemeSwitcher(THEMES.get(settings.theme, DARK), self)
        viewport, setups, jobs = Viewport(themes.current), Setups(setup, self), JobRunner(self)
        controller = Controller(
            setup.vehicle, map, Keyboard(self), compile_drawing, partial(jobs.start, "compiler")
        )
        self.setStatusBar(status := StatusBar(controller, viewport))
        actions = Actions(self, commands, settings, controller, viewport)
        return Context(
            setups=setups,
            controller=controller,
            runs=(runs := RunModel(controller)),
            channels=ChannelCatalogue(settings, runs),
            viewport=viewport,
            jobs=jobs,
            refresh=RefreshScheduler(),
            actions=actions,
            layout=WindowLayout(self, viewport, actions.tool_bar, controller, themes),
            files=FileRouter(self, setups, controller, settings),
            settings=settings,
            status=status,
            themes=themes,
            units=self._units,
        )

    def _connect(self) -> None:
        context = self.context
        self._timer.timeout.connect(self._next_frame)
        context.refresh.every(_STATUS_PERIOD, context.status.refresh)
        context.refresh.every(_WAITING_PERIOD, context.layout.navigation.place_ring)
        context.refresh.every(_WAITING_PERIOD, self._show_waiting)
        context.runs.rested.connect(self._show_resting_instant)
        context.setups.changed.connect(self._show_setup)
        context.themes.changed.connect(self._show_theme)
        context.units.changed.connect(self._show_theme)
        context.controller.restarted.connect(self._restarted)
        context.controller.gamepad.message.connect(context.viewport.tell)
        context.files.presets.message.connect(context.viewport.tell)
        context.files.opening.connect(context.layout.hide_overlay)
        context.actions.connect_handlers(self._handlers())
        context.actions.list_files(context.files)
        context.actions.update_requested.connect(self._update_actions)
        for signal in (
            context.controller.state_changed,
            context.runs.state_changed,
            context.layout.changed,
        ):
            signal.connect(self._update_actions)

    def _add(self, feature: Feature) -> None:
        feature.setParent(self)
        self._features.append(feature)
        self.context.actions.connect_handlers(feature.handlers())
        self.context.files.add_types(feature.file_types())
        for dock in feature.docks():
            self.context.layout.docks.add(dock)

    def feature(self, feature_type: type[AnyFeature]) -> AnyFeature:
        return next(each for each in self._features if isinstance(each, feature_type))

    def _handlers(self) -> Handlers:
        files, actions = self.context.files, self.context.actions
        return {
            "open": files.ask_and_open,
            "save": files.presets.save,
            "save_as": files.presets.save_as,
            "recover": files.presets.recover,
            "open_map": files.ask_for_map,
            "undo": lambda: self._undo_target().undo(),
            "redo": lambda: self._undo_target().redo(),
            "rebind": actions.change_keys,
            "next_region": partial(self.context.layout.navigation.step_region, 1),
            "last_region": partial(self.context.layout.navigation.step_region, -1),
            "quit": self.close,
            "keys": actions.show_keys,
        }

    def focusNextPrevChild(self, forwards: bool) -> bool:
        self.context.layout.navigation.step(1 if forwards else -1)
        return True

    def _undo_target(self) -> Setups:
        targets = (feature.undo_target() for feature in self._features)
        return next(filter(None, targets), self.context.setups)

    def _next_frame(self) -> None:
        context = self.context
        controller, viewport = context.controller, context.viewport
        controller.pointer = viewport.pointer  # the camera may have moved under it
        if viewport.frames_painted:  # not before, so that start-up never waits for SDL
            controller.gamepad.poll()
        if (frame := controller.poll()) is not None:
            viewport.show_frame(frame, in_stream=True)
            context.runs.follow(frame)
        for feature in self._features:
            feature.show_frame(frame)
        context.refresh.run(frame)

    def _show_waiting(self) -> None:
        """Not on every frame, which leaves the GIL to the compiler."""
        if self.context.refresh.frame is None:
            self.context.viewport.show_frame(None)

    def _show_resting_instant(self) -> None:
        """Not while another version of the run is about to replace it."""
        context = self.context
        if (review := context.runs.review) and not context.viewport.skips_repeated_frames:
            context.refresh.show_instant(review.playback.frame())

    def _restarted(self) -> None:
        drive = self.context.controller.drive
        assert drive is not None
        view = drive.vehicle.kind.presentation.views[0]
        self.context.viewport.restart(drive.map, view, since=drive.frame().row["time"])
        self.context.runs.announce_review()  # a run may be on show before the first drive

    def _show_setup(self) -> None:
        context, setup = self.context, self.context.setups.active
        if setup.vehicle is not context.controller.vehicle:
            context.controller.set_vehicle(setup.vehicle)
        if (kind := setup.vehicle.kind) is not self._kind:
            self._kind = kind
            context.actions.bind_keys(hint=kind.name not in context.settings.hints_seen)
            for feature in self._features:
                feature.set_kind(kind)
            self._update_actions()
        elif context.viewport.hint:  # it may depend on the values
            context.viewport.hint = context.actions.keymap.hint(setup.vehicle)
        name = setup.vehicle.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Vehicle Workbench")
        self.setWindowModified(setup.unsaved)

    def _update_actions(self) -> None:
        self.context.status.frames.setHidden(bool(self.context.layout.lab))  # the viewport's
        for feature in self._features:
            feature.update_actions()

    def _show_theme(self) -> None:
        theme = self.context.themes.current
        self.context.viewport.set_theme(theme)
        for feature in self._features:
            feature.set_theme(theme)

    def closeEvent(self, event: QCloseEvent) -> None:
        context, presets = self.context, self.context.files.presets
        if not self._timer.isActive():
            return
        if self.ask_on_close and not (
            all(each.may_close() for each in self._features)
            and presets.may_lose(context.setups.all)
        ):
            event.ignore()
            return
        self.closing.emit()
        self._timer.stop()
        context.layout.close_lab()
        for feature in self._features:
            feature.close()
        context.jobs.close()
        context.controller.close()
        context.viewport.finish()
        presets.close(keep_edits=not self.ask_on_close)
        context.settings.geometry = with_checksum(self.saveGeometry())
        context.settings.save()
