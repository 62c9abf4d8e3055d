"""The two sorts of preset: vehicles and maps."""

from presets.files import PathLike
from presets.preset import SHIPPED, Preset
from sim.ground.layout import MAP_PARAMETERS, ground_of
from sim.kinds import KINDS


class Vehicle(Preset):
    NOUN, FOLDER = "vehicle", SHIPPED / "vehicles"
    KINDS = {name: kind.parameters for name, kind in KINDS.items()}

    def _build(self) -> None:
        self.kind = KINDS[self.kind_name]
        self.model = self.kind.build(self.values)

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
