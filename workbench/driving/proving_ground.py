"""The maps that manoeuvres build for themselves."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from presets.maps.map import Map
from presets.schema.checking import check_all
from presets.schema.preset import Origin
from presets.vehicles.vehicle import Vehicle
from sim.core.vectors import GRAVITY
from sim.world.surfaces import SURFACE_NAMES, SURFACES


def grip_of(surface: str) -> float:
    return float(SURFACES["grip"][SURFACE_NAMES.index(surface)])


def nominal_grip(vehicle: Vehicle, surface: str) -> float:
    """m/s² that its better tyres give at their nominal load, as a first guess at its limit."""
    friction = max(vehicle.tyre(axle)["friction"] for axle in vehicle.axles)
    return float(friction * grip_of(surface) * GRAVITY)


def built_map(name: str, values: Mapping[str, Any], kind: str = "map") -> Map:
    """One that has no file."""
    return Map(kind, check_all(Map.KINDS[kind], values), Origin(Path(name)))


@functools.cache
def plane(surface: str) -> Map:
    return built_map(f"{surface} plane", {"surface": surface})
