"""Opening and saving runs. A long one takes seconds, so the work is done beside the driving."""

import math
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sim.core.errors import InputError
from ui.app.context import Context
from ui.app.feature import Handlers
from ui.app.jobs import Result
from ui.widgets import dialogs
from workbench.files import READ, WRITTEN
from workbench.runs.run import Run, load_run

_READ, _WRITTEN = (" ".join(suffixes).replace(".", "") for suffixes in (READ, WRITTEN))
_MOST_NOTICES = 7  # that fit over the view
_UNTIL_DONE = 600  # s that the notice of work in hand may stay


class RunFiles:
    def __init__(self, context: Context) -> None:
        self._context, self._runs, self._viewport = context, context.runs, context.viewport
        self._stored = context.settings.section("bench")  # the name in released settings

    def handlers(self) -> Handlers:
        return {
            "open_run": partial(self._ask_and_open, False),
            "open_reference": partial(self._ask_and_open, True),
            "save_run": self._ask_and_save,
        }

    @property
    def _folder(self) -> Path:
        stored = self._stored.get("folder")
        known = isinstance(stored, str) and os.path.isdir(stored)
        return Path(str(stored)) if known else self._context.files.folder

    def _begin(self, doing: str, path: Path) -> None:
        self._stored["folder"] = str(path.resolve().parent)
        self._viewport.tell(f"{doing} {path.name}…", _UNTIL_DONE)

    def _ask_and_open(self, as_reference: bool) -> None:
        if path := dialogs.choose_file(self._viewport, "Open Run", self._folder, _READ, False):
            self.open(path, as_reference)

    def open(self, path: Path, as_reference: bool = False) -> None:
        self._begin("Opening", path)
        finish = partial(self.show, path, as_reference=as_reference)
        self.submit(partial(load_run, path), "Cannot open the run", finish)

    def submit(
        self,
        work: Callable[[], Result],
        error_title: str,
        finish: Callable[[Result], None],
        close_timeout: float = 0.0,
    ) -> None:
        """A job that clears the viewport's notice when it ends, and shows any error in a dialog."""

        def failed(error: Exception) -> None:
            self._viewport.tell("")
            dialogs.show_error(self._viewport, error_title, error)

        def succeeded(result: Result) -> None:
            self._viewport.tell("")
            try:
                finish(result)
            except InputError as error:
                failed(error)

        self._context.jobs.submit("run file", work, succeeded, failed, close_timeout)

    def show(self, path: Path, run: Run, as_reference: bool = False) -> None:
        self._context.settings.remember_file(path)
        pinned = as_reference or run.vehicle is None
        (self._runs.pin if pinned else self._runs.show_run)(run, path.name)
        done = f"Pinned {path.name} as the reference" if pinned else f"Opened {path.name}"
        notices = list(run.notices)
        if len(notices) > _MOST_NOTICES + 1:
            notices[_MOST_NOTICES:] = [f"and {len(notices) - _MOST_NOTICES} more notices"]
        self._viewport.tell("\n".join([done, *notices]))

    def _ask_and_save(self) -> None:
        runs = self._runs
        if (vehicle := runs.recording().vehicle) is not None:
            title = "Save the Stretch Between the Cursors" if runs.cursors else "Save Run"
            start, run = self._folder / f"{vehicle.name}.run", runs.selection()
            if path := dialogs.choose_file(self._viewport, title, start, _WRITTEN, True):
                self.save(run, path)

    def save(self, run: Run, path: Path) -> None:
        self._begin("Saving", path)
        done, tell = f"Saved {run.row(-1)['time']:.1f} s as {path.name}", self._viewport.tell
        write = partial(run.cut(0, -1).save, path)
        self.submit(write, "Cannot save the run", lambda _: tell(done), close_timeout=math.inf)
