"""A vehicle: its checked values, and the model that is built from them."""

import functools
import os
from collections.abc import Iterable, Mapping
from typing import Any, Self

from presets.schema.checking import check
from presets.schema.preset import SHIPPED, Preset
from presets.schema.read_only import ReadOnlyDict
from presets.suspension.mounting import file_key, files_in, is_move, misfits, with_moves
from presets.suspension.suspension import Suspension
from presets.text.documents import flatten, parse
from presets.text.files import PathLike
from presets.tyres.files import HEAT_KEYS
from presets.tyres.tyre import Tyre
from presets.vehicles.files import with_readers
from sim.core.errors import InputError, about, unknown
from sim.core.parameters import Loaded, Parameter, Value, Values, loaded_keys, overruled
from sim.core.vectors import GRAVITY
from sim.vehicles.kinds import KINDS

_MOST_MISMATCH = 3.0  # of a tyre's load and its nominal load, before it gets a notice


class Vehicle(Preset):
    NOUN, FOLDER = "vehicle", SHIPPED / "vehicles"
    KINDS = {name: with_moves(with_readers(kind.parameters)) for name, kind in KINDS.items()}

    def _parameters_in_use(self, values: Values) -> Mapping[str, Parameter]:
        """A hardpoint has parameters only while its axle's file has that point."""
        moves = {key for axle, file in files_in(values).items() for key in file.move_keys(axle)}
        if not moves:
            return _without_moves(self.kind_name)
        return {k: each for k, each in self.declared.items() if k in moves or not is_move(k)}

    def _check_in_use(self, given: Values) -> None:
        for key, value in given.items():
            if value and key not in self:
                file = file_key(key.split(".")[1])
                fault = "has no such point" if self[file] else "must first name a hardpoint file"
                raise InputError(f"{key}: {file} {fault}")

    def _build(self) -> None:
        self.kind = KINDS[self.kind_name]
        file_of_group = {key.rpartition(".")[0]: key for key in loaded_keys(self.values)}
        self.overruled = overruled(self.values) if file_of_group else {}
        self._overruled_by = {key: file_of_group[key.rpartition(".")[0]] for key in self.overruled}
        for axle, file in files_in(self.values).items():
            covered = file.overrules({**self.values, **self.overruled}, axle)
            self.overruled |= covered
            self._overruled_by |= dict.fromkeys(covered, file_key(axle))
        for key, value in self.overruled.items():
            if key.endswith((".radius", ".vertical_stiffness", ".motion_ratio")):
                with about(f"{key}, from {self[self._overruled_by[key]]}"):
                    check(self.parameters[key], value)
        self.in_effect = {**self.values, **self.overruled}
        self.model = self.kind.build(self.in_effect)

    def with_values(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy. A change that a file would silently overrule is refused."""
        edited, keys = super().with_values(changes), flatten(changes)
        for key in keys:
            file = edited._overruled_by.get(key)
            if file and file not in keys and edited[key] != self[key]:
                raise InputError(f'{self.title}: {key}: {file} overrules it; set that to ""')
        return edited

    @property
    def axles(self) -> list[str]:
        """Those that have tyres."""
        return list(_axles_of(self.kind_name))

    def suspension(self, axle: str) -> Suspension | None:
        """The axle's left corner, with its points as they are moved. None if it has no file."""
        if axle not in self.axles:
            raise unknown("axle", axle, self.axles)
        file = files_in(self.values).get(axle)
        return None if file is None else Suspension(file, file.geometry_on(self.values, axle))

    def tyre(self, axle: str) -> Tyre:
        if axle not in self.axles:
            raise unknown("axle", axle, self.axles)
        stem = f"tyres.{axle}."
        values = {k.removeprefix(stem): v for k, v in self.values.items() if k.startswith(stem)}
        return Tyre(values, f"{self.name} {axle}")

    def mounting(self, tyre: Tyre, axles: Iterable[str]) -> dict[str, Value]:
        """The changes that put a tyre on these axles. The wheels keep inertia, crown and heat."""
        named = {key: tyre.values[key] for key in ("file", "pressure")}
        values = tyre.without_file().values if tyre.formula is None else named
        of_the_wheel = ("spin_inertia", "crown_radius", *HEAT_KEYS)
        changes = {
            f"tyres.{a}.{k}": v for a in axles for k, v in values.items() if k not in of_the_wheel
        }
        return {key: value for key, value in changes.items() if key in self.parameters}

    @functools.cached_property
    def notices(self) -> list[str]:
        """What had to be assumed about its files, and any that is for another size of vehicle."""
        tyres = [self.tyre(axle) for axle in self.axles if self[f"tyres.{axle}.file"]]
        load = static_load(self)
        unfit = [
            f"{each.name}: it is made for {each.nominal_load / 1e3:.3g} kN, "
            f"but a wheel here carries about {load / 1e3:.3g} kN"
            for each in tyres
            if not 1 / _MOST_MISMATCH < load / each.nominal_load < _MOST_MISMATCH
        ]
        assumed = [f"{each.name}: {notice}" for each in tyres for notice in each.notices]
        assumed += [
            f"{key}: {notice}"
            for key, file in self.values.items()
            if isinstance(file, Loaded) and not key.startswith("tyres.")
            for notice in getattr(file, "notices", ())
        ]
        return list(dict.fromkeys(unfit + misfits(self.in_effect) + self._ignored() + assumed))

    def _ignored(self) -> list[str]:
        """Its own settings, which a suspension file that it inherits overrules."""
        base = self.origin.base
        changed = {
            key: file
            for key, file in self._overruled_by.items()
            if base and file.startswith("suspension.")
            if self[file] == base[file] and self[key] != base[key]
        }
        stated = parse(self.origin.text) if changed else {}
        return [
            f'{key} is not used, as {file} overrules it; set that to "" to use it'
            for key, file in changed.items()
            if key in stated and file not in stated  # whoever names a file means to use it
        ]

    @property
    def total_mass(self) -> float:
        """With wheels and rider, kg."""
        return self.kind.total_mass(self.values)


def static_load(vehicle: Vehicle) -> float:
    """The mean over its wheels at rest, N."""
    return vehicle.total_mass * GRAVITY / max(len(vehicle.kind.wheels), 1)


@functools.cache
def _without_moves(kind_name: str) -> Mapping[str, Parameter]:
    declared = Vehicle.KINDS[kind_name]
    return ReadOnlyDict({key: each for key, each in declared.items() if not is_move(key)})


@functools.cache
def _axles_of(kind_name: str) -> tuple[str, ...]:
    tyres = (key for key in KINDS[kind_name].parameters if key.startswith("tyres."))
    return tuple(key.split(".")[1] for key in tyres if key.endswith(".file"))


def load_vehicle(source: PathLike | Vehicle = "coupe") -> Vehicle:
    """A shipped name, or the path of a preset file."""
    if isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".csv"):
        raise InputError(f"{source}: a vehicle is a shipped name or a .toml file, not a CSV")
    return Vehicle.load(source)
