"""A map: its checked values, the ground that is built from them, and the vehicles it suits."""

import functools
import os
import re
from contextlib import suppress
from pathlib import Path

from presets.maps.importing import SUFFIXES, holds_a_map, read_map
from presets.schema.checking import check
from presets.schema.preset import SHIPPED, Origin, Preset
from presets.text.documents import MOST_BYTES
from presets.text.files import PathLike, as_path, read_text
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, about
from sim.world.course import COURSE_PARAMETERS, course_of
from sim.world.layout import ground_of, is_bare, track_in, with_track_laid_out
from sim.world.map_parameters import MAP_PARAMETERS
from sim.world.tracks.faults import faults_of


class MapOutline(Preset):
    """A map's values without its ground, which can take a third of a second to build."""

    NOUN, FOLDER = "map", SHIPPED / "maps"
    KINDS = {"map": MAP_PARAMETERS, "course": COURSE_PARAMETERS}

    def _build(self) -> None:
        self.is_course = self.kind_name == "course"

    @property
    def notices(self) -> tuple[str, ...]:
        """What was assumed or left out in importing it."""
        return self.origin.notices

    @property
    def has_track(self) -> bool:
        return not self.is_course and bool(self["track.points"] or self["track.segments"])

    def suits(self, vehicle: Vehicle) -> bool:
        """A course has only a side view. A plane has one too, if nothing lies on it."""
        if vehicle.kind.in_section:
            return self.is_course or is_bare(self.values)
        return not self.is_course


class Map(MapOutline):
    def _build(self) -> None:
        super()._build()
        self.in_effect = self.values if self.is_course else with_track_laid_out(self.values)
        self.track = None if self.is_course else track_in(self.in_effect)
        self.ground = (
            course_of(self.values) if self.is_course else ground_of(self.in_effect, self.track)
        )

    @functools.cached_property
    def notices(self) -> tuple[str, ...]:
        """What was assumed or left out in importing it, and where its track crosses or folds."""
        faults = faults_of(self.track) if self.track else []
        return (*self.origin.notices, *(f"{self.path.name}: {each}" for each in faults))


@functools.cache
def shipped_maps() -> tuple[MapOutline, ...]:
    return tuple(map(MapOutline.load, MapOutline.names()))


def maps_that_suit(vehicle: Vehicle) -> list[MapOutline]:
    return [each for each in shipped_maps() if each.suits(vehicle)]


def check_suits(map: Map, vehicle: Vehicle) -> None:
    if not map.suits(vehicle):
        fitting = ", ".join(each.name for each in maps_that_suit(vehicle))
        raise InputError(f"{map.title}: this map does not suit {vehicle.name}; allowed: {fitting}")


def is_map(path: Path) -> bool:
    """Whether a file is meant as one, though it may have faults."""
    if path.suffix.lower() == ".csv":
        return holds_a_map(path)
    with suppress(InputError):
        if re.search(r"""(?im)^\s*kind\s*=\s*["'](map|course)""", read_text(path, MOST_BYTES)):
            return True
        return bool(MapOutline.load(path).kind_name)  # it inherits from one
    return False


def load_map(source: PathLike | Map = "flat", width: float | str | None = None) -> Map:
    """A shipped name, or the path of a map file, of a CSV of a course or a track, or of a GeoJSON
    or GPX file. `width` is that of an imported track, in place of its own or of a guess."""
    with about("width"):
        metres = None if width is None else check(MAP_PARAMETERS["track.width"], width)
    if isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(SUFFIXES):
        kind, values, notices = read_map(path := as_path(source), metres)
        with about(path):
            return Map(kind, values, Origin(path.resolve(), notices=notices))
    if width is not None:
        raise InputError("width: only a track from a CSV, GeoJSON or GPX file takes one")
    return Map.load(source)
