"""What changes a run besides its inputs: edits to the vehicle, and resets."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from presets.schema.preset import Origin
from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Value, Values
from sim.core.records import Records, copy_of


class Edit(NamedTuple):
    """It comes after sample `tick`. A reset has a `start`, and the next sample is that start, so
    a run that begins afresh has one at tick -1."""

    tick: int
    changes: Values = {}
    start: Mapping[str, float] | None = None
    origin: Origin | None = None
    # The words of the model that change, and their new bits. A drag makes thousands of edits,
    # and a model is too large to keep for each and too slow to build again.
    patch: tuple[NDArray[np.intp], NDArray[np.int64]] | None = None

    def patched(self, model: Records) -> Records:
        assert self.patch is not None
        model = copy_of(model)
        model.view(np.int64)[self.patch[0]] = self.patch[1]
        return model


def edit_between(tick: int, before: Vehicle, after: Vehicle) -> Edit:
    old, new = before.model.view(np.int64), after.model.view(np.int64)
    words = np.flatnonzero(old != new)
    changes = {key: after[key] for key in after.differences(before)}
    return Edit(tick, changes, None, after.origin, (words, new[words]))


def edited(vehicle: Vehicle, edits: Iterable[Edit]) -> Vehicle:
    """The vehicle after these edits, whose values were checked when they were made."""
    values: dict[str, Value] = dict(vehicle.values)
    origin = vehicle.origin
    for edit in edits:
        values.update(edit.changes)
        origin = edit.origin or origin
    if origin is vehicle.origin and values == vehicle.values:
        return vehicle
    return Vehicle(vehicle.kind_name, values, origin)


def with_patches(vehicle: Vehicle, edits: Iterable[Edit], held: Iterable[str] = ()) -> list[Edit]:
    """The edits as they apply to this vehicle, leaving alone the keys that are `held`."""
    made, held = [], set(held)
    for edit in edits:
        changes = {key: value for key, value in edit.changes.items() if key not in held}
        if edit.start is not None:
            made.append(edit)
        elif changes:
            before, vehicle = vehicle, edited(vehicle, [Edit(edit.tick, changes)])
            made.append(edit_between(edit.tick, before, vehicle))
    return made


def shipped_like(vehicle: Vehicle) -> Vehicle:
    """The shipped vehicle of its name, or else another of its kind, on which to make it again."""
    names = sorted(Vehicle.names(), key=lambda name: (name != vehicle.name, name != "coupe"))
    return next(each for each in map(Vehicle.load, names) if each.kind is vehicle.kind)
