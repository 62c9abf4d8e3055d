"""The two set-ups being tuned, A and B, each with its own file and its own undo history."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from presets.schema.preset import Origin
from presets.text.files import PathLike
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError, about
from sim.core.parameters import Choice, Value, Values

LETTERS = "AB"


@dataclass(eq=False)
class Setup:
    saved: Vehicle  # as its file has it
    vehicle: Vehicle
    undo: list[Values] = field(default_factory=list)
    redo: list[Values] = field(default_factory=list)
    only_driving_keys: bool = False  # driving keys made all its edits

    @property
    def unsaved(self) -> bool:
        return self.vehicle != self.saved

    @property
    def holds_work(self) -> bool:
        """Trying a shipped vehicle's switches from the driving keys is not worth a question."""
        return self.unsaved and not (self.only_driving_keys and self.saved.shipped)


def _as_kind(vehicle: Vehicle, kind_name: str) -> Vehicle:
    """What its file holds for a set-up of this kind: nothing, if it is of another."""
    return vehicle if vehicle.kind_name == kind_name else blank_vehicle(kind_name, vehicle.path)


def blank_vehicle(kind_name: str, path: Path) -> Vehicle:
    """Stands in for a file that is no longer what a set-up was read from."""
    return Vehicle(kind_name, {}, Origin(path, "", "", None))


class Setups(QObject):
    changed = Signal()

    def __init__(self, first: Setup, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.all, self.index = [first], 0
        self._gesture: object = None

    @property
    def active(self) -> Setup:
        return self.all[self.index]

    @property
    def vehicle(self) -> Vehicle:
        return self.active.vehicle

    def _announce(self, gesture: object = None) -> None:
        self._gesture = gesture
        self.changed.emit()

    def edit(self, changes: Mapping[str, Any], gesture: object = None) -> None:
        """Edits that share a gesture, such as one drag, undo together. Raises `InputError`."""
        setup = self.active
        edited = setup.vehicle.with_values(changes)
        if edited == setup.vehicle:
            return
        if gesture is None or gesture is not self._gesture:
            setup.undo.append(setup.vehicle.values)
        setup.redo.clear()
        setup.vehicle, setup.only_driving_keys = edited, False
        self._announce(gesture)

    def edit_value(self, key: str, read: Callable[[], Value], gesture: object = None) -> None:
        """To what an editor's `read` gives. Its `InputError` does not name the vehicle."""
        try:
            with about(key):
                value = read()
            self.edit({key: value}, gesture)
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{self.vehicle.title}: ")) from None

    def cycle(self, key: str, value: str = "") -> None:
        """For a driving key: move a switch or a choice on to the next value that this vehicle can
        take, or set it to a value."""
        parameter = self.vehicle.parameters[key]
        options = parameter.options if isinstance(parameter, Choice) else (False, True)
        now = options.index(self.vehicle[key])
        setup = self.active
        only_driving_keys = setup.only_driving_keys or not setup.unsaved
        if value:
            self.edit({key: value})
        else:
            for following in (*options[now + 1 :], *options[:now]):
                with suppress(InputError):
                    self.edit({key: following})
                    break
        setup.only_driving_keys = only_driving_keys

    def _step_history(self, source: list[Values], sink: list[Values]) -> None:
        if source:
            sink.append(self.vehicle.values)
            self.active.vehicle = self.vehicle.with_values(source.pop())
            self.active.only_driving_keys = False  # the history may hold any edit
            self._announce()

    def undo(self) -> None:
        self._step_history(self.active.undo, self.active.redo)

    def redo(self) -> None:
        self._step_history(self.active.redo, self.active.undo)

    def swap(self) -> None:
        """B starts as A's file, so the first swap compares the edits with the original."""
        if len(self.all) == 1:
            self.all.append(Setup(self.active.saved, self.active.saved))
        self.index = 1 - self.index
        self._announce()

    def open(self, vehicle: Vehicle) -> None:
        """The other set-up stays only if it holds edits."""
        self.all[self.index] = opened = Setup(vehicle, vehicle)
        if not any(each.unsaved for each in self.all):
            self.all, self.index = [opened], 0
        self._announce()

    def restore(self, setups: list[Setup], index: int) -> None:
        self.all, self.index = setups, index
        self._announce()

    def reload(self, setup: Setup, on_disk: Vehicle) -> list[str]:
        """Take what its file now holds, under its unsaved edits. Returns the keys that both have
        changed. Raises `InputError`, and changes nothing, if the two cannot go together."""
        edited = setup.vehicle.differences(setup.saved)
        if on_disk.kind is not setup.saved.kind:
            if edited:
                raise InputError(f"{on_disk.name} is now another kind, and has unsaved edits here")
            setup.undo, setup.redo, merged = [], [], on_disk
        else:
            try:
                merged = on_disk.with_values({key: setup.vehicle[key] for key in edited})
            except InputError as error:
                raise InputError(f"with your unsaved edits, {error}") from None
            if merged != setup.vehicle:
                setup.undo.append(setup.vehicle.values)
                setup.redo.clear()
        overruled = [key for key in edited if on_disk[key] not in (setup.saved[key], merged[key])]
        if (
            merged != setup.vehicle
            or on_disk != setup.saved
            or on_disk.origin != setup.saved.origin
        ):
            setup.saved, setup.vehicle = on_disk, merged
            self._announce()
        return overruled

    def save(self, setup: Setup, path: PathLike) -> list[str]:
        """Values that were changed in the file meanwhile, and not here, are kept and returned."""
        theirs = {}
        if Path(path).resolve() == setup.saved.path:
            with suppress(InputError):  # a file that no longer loads is copied aside by the save
                on_disk = load_vehicle(setup.saved.path)
                ours = setup.vehicle.differences(setup.saved)
                if on_disk.kind is setup.saved.kind:
                    changed = on_disk.differences(setup.saved)
                    theirs = {key: on_disk[key] for key in changed if key not in ours}
        setup.saved = setup.vehicle = setup.vehicle.with_values(theirs).save(path)
        for other in self.all:  # its values are no longer in any file
            if other is not setup and other.saved.path == setup.saved.path:
                other.saved = _as_kind(setup.saved, other.vehicle.kind_name)
        self._announce()
        return list(theirs)
