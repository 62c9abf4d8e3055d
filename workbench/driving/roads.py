"""The ride test's roads: fixed bumps, a random road of an ISO 8608 class, or a measured one."""

import functools
import math
import os
from typing import Any, NamedTuple

import numpy as np

from presets.maps.map import Map, load_map
from presets.maps.road_profiles import profile_values
from presets.schema.checking import check
from sim.core.errors import InputError, about
from sim.core.parameters import choice
from sim.core.records import Floats
from sim.world.contact import measure_heights
from sim.world.road_profiles import ROAD_CLASSES
from workbench.driving.proving_ground import built_map

ROAD = choice(
    "bumps",
    ("bumps", *ROAD_CLASSES),
    "Fixed bumps, a random road of an ISO 8608 class from a, the smoothest, or a measured profile",
)
# Each hump's start, length and height, in m. Two stand alone, to show the free motion.
_CLEAT, _SWELL = (8.0, 0.6, 0.008), (22.0, 4.0, 0.015)
_ROUGH_FROM, _ROUGH_TO = 55.0, 115.0
_LENGTHS = (0.9, 3.1, 1.4, 5.5, 0.7, 2.2, 8.0, 1.1, 4.2, 1.7)
_SETTLING, _RANDOM_LENGTH = 50.0, 800.0  # m
_RUN_UP = 20.0  # m of level road before a measured one
_SECTION_STEP = 0.05  # m between the corners of a random road in side view


class Road(NamedTuple):
    map: Map
    start: float  # m of x at which the vehicle starts
    first: float  # and from which, and to which, the ride is measured
    last: float
    notices: tuple[str, ...] = ()


def is_measured_road(map: Map) -> bool:
    return map.is_course or bool(map["roughness.profile"])


def checked_road(given: Any) -> str | Map:
    """One of `ROAD`'s words, or the map of a measured road."""
    is_file = isinstance(given, os.PathLike) or (isinstance(given, str) and "." in given)
    with about("road"):
        if not (is_file or isinstance(given, Map)):
            return str(check(ROAD, given))
        if not is_measured_road(map := load_map(given)):
            raise InputError(f"{map.title}: this map has no road profile")
        return map


def _humps() -> list[tuple[float, float, float]]:
    """Heights go as the root of length, as on real roads."""
    humps, start = [_CLEAT, _SWELL], _ROUGH_FROM
    for length in 2 * _LENGTHS:
        humps.append((start, length, 0.01 * math.sqrt(length)))
        start += length + 0.1
    return humps


def _section(name: str, points: Floats | list[list[float]]) -> Map:
    return built_map(name, {"surface": "asphalt", "ground.points": points}, "course")


@functools.cache
def _bumps(in_section: bool) -> Map:
    if not in_section:
        bumps = [{"x": x + size / 2, "length": size, "height": h} for x, size, h in _humps()]
        return built_map("rough road", {"bumps": bumps})
    share = np.linspace(0.0, 1.0, 17)
    points = [[-20.0, 0.0]]
    for start, length, height in _humps():
        rise = height * np.sin(np.pi * share) ** 2
        points += np.column_stack([start + length * share, rise]).tolist()
    return _section("rough road", [*points, [200, 0]])


@functools.lru_cache(4)
def _random(road_class: str, seed: int, in_section: bool) -> Map:
    name = f"class {road_class.upper()} road"
    map = built_map(name, {"roughness.class": road_class, "roughness.seed": seed})
    if not in_section:
        return map
    x = np.arange(-5.0, _SETTLING + _RANDOM_LENGTH + 30.0, _SECTION_STEP)
    measure_heights(map.ground, x, np.zeros(len(x)), heights := np.zeros(len(x)))
    return _section(name, np.column_stack([x, heights]))


@functools.lru_cache(4)
def _measured(given: Map, name: str, wheels: int, in_section: bool) -> Road:
    """Equal maps may differ in their names."""
    notices = []
    if given.is_course:
        rows = np.array(given["ground.points"])[:, :2]
    else:
        rows = np.array(given["roughness.profile"])
        if wheels == 2 and (rows[:, 1] != rows[:, 2]).any():
            notices.append("On two wheels, it rides the left wheel track.")
            rows = rows[:, :2]
    with about(given.title):
        values, remarks = profile_values(rows)
    profile = np.array(values["roughness.profile"])[:, :2]
    map = _section(name, profile) if in_section else built_map(name, values)
    return Road(map, -_RUN_UP, 0.0, float(profile[-1, 0]), (*notices, *remarks))


def road_for(chosen: str | Map, seed: int, wheels: int, in_section: bool) -> Road:
    if isinstance(chosen, Map):
        road = _measured(chosen, chosen.name, wheels, in_section)
        return road._replace(notices=(*chosen.notices, *road.notices))
    if chosen == "bumps":
        return Road(_bumps(in_section), 0.0, _ROUGH_FROM, _ROUGH_TO)
    return Road(_random(chosen, seed, in_section), 0.0, _SETTLING, _SETTLING + _RANDOM_LENGTH)
