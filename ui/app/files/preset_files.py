"""Opening and saving presets from the window, and keeping unsaved edits safe."""

import os
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QWidget

from presets.text.wording import first_few
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError
from ui.app.files.library import PresetLibrary
from ui.app.files.recovery import Recovery, RecoveryFile
from ui.app.settings import Settings
from ui.app.tuning.setups import LETTERS, Setup, Setups
from ui.widgets import dialogs
from ui.widgets.focus import commit_typing
from workbench.recording.edits import shipped_like

_AUTOSAVE_AFTER = 200  # ms after an edit


class PresetFiles(QObject):
    opened_or_saved = Signal()
    saved = Signal(str)  # the name; after `message`
    message = Signal(str)

    def __init__(self, window: QWidget, setups: Setups, settings: Settings) -> None:
        super().__init__(window)
        self._window, self._setups, self._settings = window, setups, settings
        self._recovery, self.library = Recovery(), PresetLibrary(settings, self)
        self._autosave = QTimer(self, singleShot=True, interval=_AUTOSAVE_AFTER)
        self._autosave.timeout.connect(self._write_recovery)
        setups.changed.connect(self._schedule_autosave)
        if not setups.vehicle.shipped:
            self._remember(setups.vehicle.path)

    def _remember(self, path: Path) -> None:
        self._settings.remember(path)
        if path.is_absolute():
            self.library.set_listed(path.parent, True)

    @property
    def folder(self) -> Path:
        """Where the user last kept a file."""
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        folders = [*(Path(path).parent for path in self._settings.recent_files), Path(documents)]
        return next(filter(os.path.isdir, folders), Path.home())  # `Path.is_dir` can raise

    def _schedule_autosave(self) -> None:
        if not self._autosave.isActive():
            self._autosave.start()

    def _write_recovery(self) -> None:
        try:
            self._recovery.write(self._setups)
        except InputError as error:
            self.message.emit(f"These edits would not survive a crash: {error}")

    def recoverable(self) -> list[RecoveryFile]:
        return list(self._recovery.recoverable())

    def offer_recovery(self, any_vehicle: bool) -> None:
        """At start-up. Edits to another vehicle than the one asked for wait in the File menu."""
        recoverable, setup = self.recoverable(), self._setups.active
        for found in recoverable:
            same = found.setups[found.active].saved.path == setup.saved.path
            if (any_vehicle or same) and not setup.unsaved:
                self._restore(found)
                return
        if recoverable:
            self.message.emit(
                "Unsaved edits from an earlier run are under File ▸ Recover Unsaved Edits"
            )

    def recover(self) -> None:
        if (recoverable := self.recoverable()) and self.may_lose(self._setups.all):
            self._restore(recoverable[0])

    def _restore(self, found: RecoveryFile) -> None:
        self._recovery.restore(found, self._setups)
        self.message.emit(f"Recovered unsaved edits to {self._setups.vehicle.name}")

    def may_lose(self, setups: list[Setup]) -> bool:
        """Ask about each unsaved set-up. False if the user cancels, or a save fails."""
        commit_typing()
        written: set[Path] = set()
        for setup in setups:
            if setup.holds_work:
                name = setup.vehicle.name
                if len(self._setups.all) > 1:
                    name += f" (set-up {LETTERS[self._setups.all.index(setup)]})"
                answer = dialogs.ask_to_save(self._window, name)
                if answer == dialogs.Button.Discard:
                    continue
                # A and B may share a file, and the second must not replace the first.
                save = self._save_apart if setup.vehicle.path in written else self.save
                if answer != dialogs.Button.Save or not save(setup):
                    return False
                written.add(setup.vehicle.path)
        return True

    def ask_and_open(self) -> None:
        if path := dialogs.choose_file(
            self._window, "Open Preset", self.folder, "toml", saving=False
        ):
            self.open(path)

    def open(self, source: str | Path) -> None:
        try:
            load_vehicle(source)  # refuse a bad file before asking anything
            if not self.may_lose([self._setups.active]):
                return
            self._setups.open(load_vehicle(source))  # the question may have saved over it
        except InputError as error:
            dialogs.show_error(self._window, "Cannot open the preset", error)
        else:
            self._done("Opened", self._setups.active)

    def open_new(self, vehicle: Vehicle, path: Path) -> bool:
        """Save it there and open it. False if the user cancels. Raises `InputError`."""
        if not self.may_lose([self._setups.active]):
            return False
        if os.path.lexists(path):  # the question may have saved there
            raise InputError(f"{path.name} is already in this folder; choose another")
        self._setups.open(vehicle.save(path))
        self._done("Saved and opened", self._setups.active)
        return True

    def make_active(self, vehicle: Vehicle) -> bool:
        """A run's vehicle, as edits to a preset that exists. False if the user cancels."""
        setups = self._setups
        if vehicle == setups.vehicle:  # under whatever name it has been saved since
            return True
        another = vehicle.path != setups.vehicle.path or vehicle.kind is not setups.vehicle.kind
        edited = setups.vehicle.differences(setups.active.saved)
        overwrites = another or any(vehicle[key] != setups.vehicle[key] for key in edited)
        if overwrites and not self.may_lose([setups.active]):
            return False
        if another:
            try:
                base = load_vehicle(vehicle.path)
            except InputError:
                base = shipped_like(vehicle)
            setups.open(base if base.kind is vehicle.kind else shipped_like(vehicle))
        setups.edit({key: vehicle[key] for key in vehicle.differences(setups.vehicle)})
        return True

    def save(self, setup: Setup | None = None) -> bool:
        commit_typing()
        setup = setup or self._setups.active
        if setup.vehicle.shipped or not setup.vehicle.path.is_absolute():
            return self.save_as(setup)
        return self._write(setup, setup.vehicle.path)

    def save_as(self, setup: Setup | None = None) -> bool:
        commit_typing()
        setup = setup or self._setups.active
        vehicle = setup.vehicle
        start = self.folder / f"my-{vehicle.name}.toml" if vehicle.shipped else vehicle.path
        path = dialogs.choose_file(self._window, "Save Preset As", start, "toml", saving=True)
        return path is not None and self._write(setup, path)

    def _save_apart(self, setup: Setup) -> bool:
        start = setup.vehicle.path.with_stem(f"{setup.vehicle.name}-b")
        path = dialogs.choose_file(self._window, "Save Set-up B As", start, "toml", saving=True)
        return path is not None and self._write(setup, path)

    def _write(self, setup: Setup, path: Path) -> bool:
        try:
            taken = self._setups.save(setup, path)
        except InputError as error:
            dialogs.show_error(self._window, "Cannot save the preset", error)
            return False
        self._done("Saved", setup)
        if taken:
            self.message.emit(f"Saved, keeping what another program changed: {first_few(taken, 5)}")
        else:
            self.saved.emit(setup.vehicle.name)
        return True

    def _done(self, verb: str, setup: Setup) -> None:
        if not setup.vehicle.shipped:
            self._remember(setup.vehicle.path)
        self.opened_or_saved.emit()
        self.message.emit(f"{verb} {setup.vehicle.name}")

    def close(self, keep_edits: bool) -> None:
        pending = self._autosave.isActive()
        self._autosave.stop()
        if not keep_edits:
            self._recovery.discard()
        elif pending:
            self._write_recovery()
        self._recovery.release()
