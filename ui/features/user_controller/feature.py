"""Runs a user's controller from a Python file while a person drives, and reloads it on saving.

Only its command and `--controller` lead here. Opening or dropping a file never does, and the
settings do not remember one.
"""

import math
from pathlib import Path

from sim.core.errors import InputError
from ui.app.commands.command import Command
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.files.watcher import FileWatcher
from ui.widgets import dialogs
from ui.widgets.controls import label, say, tooltip
from workbench.runs.control.controller import ControllerFile, UserController, read_controller
from workbench.runs.control.loop import ControlRecord

_LONGEST_NAME = 28  # letters in the status bar


class UserControl(Feature):
    COMMANDS = {
        "run_controller": Command("Drive", "Run a Controller…", starts_group=True),
        "stop_controller": Command("Drive", "Stop the Controller"),
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._watcher = FileWatcher(self)
        self._path: Path | None = None
        self._complaint = ""
        self._told: set[str] = set()  # the subjects of notices, since the file was last read
        self.indicator = label(tone="dim")
        self.indicator.setAccessibleName("The controller that is running")
        self.indicator.hide()
        context.status.add_indicator(self.indicator)
        self._watcher.saved.connect(self._reload)
        context.controller.user_controller_failed.connect(self._show_failure)
        context.controller.state_changed.connect(self._withdraw_complaint)
        context.refresh.every(30, self._report)

    def handlers(self) -> Handlers:
        return {"run_controller": self._choose, "stop_controller": self.stop}

    def update_actions(self) -> None:
        self.context.actions["stop_controller"].setEnabled(self._path is not None)

    def _choose(self) -> None:
        viewport = self.context.viewport
        folder = self._path.parent if self._path else self.context.files.folder
        if path := dialogs.choose_file(viewport, "Run a Controller", folder, "py", False):
            try:
                self.run(UserController(read_controller(path)))
            except InputError as error:
                dialogs.show_error(viewport, "Cannot run the controller", error)

    def run(self, controller: UserController) -> None:
        assert isinstance(controller.source, ControllerFile)
        self._set(controller, controller.source.path)
        self.context.viewport.tell(f"Running {controller.name}. Saving the file reloads it")

    def stop(self) -> None:
        if controller := self.context.controller.user_controller:
            self._set(None, None)
            self.context.viewport.tell(f"Stopped {controller.name}")

    def _set(self, controller: UserController | None, path: Path | None) -> None:
        self._path, self._told = path, set()
        self._watcher.watch([path] if path else [])
        self.context.controller.set_user_controller(controller)
        self.indicator.setVisible(path is not None)
        self.indicator.setToolTip(tooltip(str(path)))
        self.context.actions.update()
        self._report()

    def _reload(self) -> None:
        live = self.context.controller
        assert self._path is not None and live.user_controller is not None
        try:
            controller = UserController(read_controller(self._path), live.user_controller.rate)
        except InputError as error:
            live.set_paused(True)
            self._complain(f"Not reloaded: {error}. Mend it and save, or {self._resume()}.")
            return
        self._set(controller, self._path)
        paused = f"; {self._resume()}" if live.paused and live.playback is None else ""
        self.context.viewport.tell(f"Reloaded {controller.name}{paused}")

    def _resume(self) -> str:
        keys = self.context.actions["pause"].shortcuts()
        return f"press {keys[0].toString() if keys else 'Pause'} to drive on"

    def _show_failure(self, failure: str) -> None:
        self._complain(f"Paused. {failure}. Mend it and save, or stop it in the Drive menu.")

    def _complain(self, words: str) -> None:
        self._complaint = words
        self.context.viewport.tell(words, math.inf, warning=True)

    def _withdraw_complaint(self) -> None:
        if self._complaint and not self.context.controller.paused:
            if self.context.viewport.notice == self._complaint:
                self.context.viewport.tell("")
            self._complaint = ""

    def _report(self) -> None:
        live = self.context.controller
        if live.user_controller is None:
            return
        control = live.drive.control if live.drive else None
        record = control.loop.record if control and control.loop else None
        words = f"Controller {live.user_controller.name[:_LONGEST_NAME]}"
        slow, failed = record and record.slowness(live.speed), control and control.failure
        if failed or slow:
            words += " has failed" if failed else " is too slow"
        elif record:
            words += f" at {1 / record.period:g} Hz"
        say(self.indicator, words, "warning" if slow or failed else "dim")
        if record and not self._complaint:
            self._tell_once(record)

    def _tell_once(self, record: ControlRecord) -> None:
        notices = record.clipping() | {"": record.slowness(self.context.controller.speed)}
        for subject, notice in notices.items():
            if notice and subject not in self._told:
                self._told.add(subject)
                self.context.viewport.tell(notice, warning=True)
                return

    def close(self) -> None:
        self._watcher.watch(())
