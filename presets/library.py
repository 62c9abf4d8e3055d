"""The two sorts of preset: vehicles and maps."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, Self

from presets.checking import about, check, flatten
from presets.files import PathLike
from presets.preset import SHIPPED, Preset
from presets.tyre import Tyre
from sim.errors import InputError, unknown
from sim.ground.layout import MAP_PARAMETERS, ground_of
from sim.kinds import KINDS
from sim.parameters import File, Value, overruled


class Vehicle(Preset):
    NOUN, FOLDER = "vehicle", SHIPPED / "vehicles"
    KINDS = {name: kind.parameters for name, kind in KINDS.items()}

    def _build(self) -> None:
        self.kind = KINDS[self.kind_name]
        self.overruled = overruled(self.values)
        for key, value in self.overruled.items():
            if key.endswith((".radius", ".vertical_stiffness")):
                with about(f"{key}, from {self[key.rpartition('.')[0] + '.file']}"):
                    check(self.parameters[key], value)
        self.in_effect = {**self.values, **self.overruled}
        self.model = self.kind.build(self.in_effect)

    def with_values(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy. A change that a tyre file would silently overrule is refused."""
        edited, keys = super().with_values(changes), flatten(changes)
        for key in keys:
            file = f"{key.rpartition('.')[0]}.file"
            if key in edited.overruled and file not in keys and edited[key] != self[key]:
                raise InputError(f'{self.title}: {key}: {file} overrules it; set that to ""')
        return edited

    @property
    def axles(self) -> list[str]:
        """Those that have tyres."""
        files = (key for key, each in self.parameters.items() if isinstance(each, File))
        return [key.split(".")[1] for key in files]

    def tyre(self, axle: str) -> Tyre:
        if axle not in self.axles:
            raise unknown("axle", axle, self.axles)
        stem = f"tyres.{axle}."
        values = {k.removeprefix(stem): v for k, v in self.values.items() if k.startswith(stem)}
        return Tyre(values, f"{self.name} {axle}")

    def mounting(self, tyre: Tyre, axles: Iterable[str]) -> dict[str, Value]:
        """The changes that put a tyre on these axles. The wheels keep their inertia and crown."""
        named = {key: tyre.values[key] for key in ("file", "pressure")}
        values = tyre.without_file().values if tyre.formula is None else named
        kept = ("spin_inertia", "crown_radius")
        return {f"tyres.{a}.{k}": v for a in axles for k, v in values.items() if k not in kept}

    @functools.cached_property
    def notices(self) -> list[str]:
        """What had to be assumed about its tyre files."""
        tyres = [self.tyre(axle) for axle in self.axles if self[f"tyres.{axle}.file"]]
        return list(dict.fromkeys(f"{t.name}: {notice}" for t in tyres for notice in t.notices))

    @property
    def total_mass(self) -> float:
        """With wheels and rider, kg."""
        return self.kind.total_mass(self.values)


class Map(Preset):
    NOUN, FOLDER = "map", SHIPPED / "maps"
    KINDS = {"map": MAP_PARAMETERS}

    def _build(self) -> None:
        self.ground = ground_of(self.values)


def load_vehicle(source: PathLike | Vehicle = "coupe") -> Vehicle:
    """A shipped name, or the path of a preset file."""
    return Vehicle.load(source)


def load_map(source: PathLike | Map = "flat") -> Map:
    """A shipped name, or the path of a map file."""
    return Map.load(source)
