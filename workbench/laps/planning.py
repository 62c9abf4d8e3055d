"""Plans a lap: the line, and the speed along it."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from presets.maps.map import Map
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from sim.core.records import Floats
from sim.jit.decorators import entry_point
from sim.world.relief import cell_at, plane_surface
from sim.world.surfaces import SURFACE_NAMES
from sim.world.terrain import Ground
from sim.world.tracks.track import Track
from workbench.driving.requirements import leans
from workbench.laps.limits import LapLimits
from workbench.laps.line.corridor import SAMPLES, Corridor, Line
from workbench.laps.line.minimum_curvature import smoothest_corridor
from workbench.laps.line.minimum_time import least_time
from workbench.laps.point_mass import PointMass, point_mass_limits
from workbench.laps.speed_profile import Path, Profile, speed_profile
from workbench.laps.vehicle_limits import vehicle_limits

_BIKE_WIDTH = 1.8  # m; in a turn its tyres run half a metre outside its centre of mass
# s², on the rate at which the lateral acceleration changes. A bike must roll to change it.
_POINT_SMOOTHING, _CAR_SMOOTHING, _BIKE_SMOOTHING = 0.001, 0.01, 0.1
_CRAWL = 1.0  # m/s


class Planned(NamedTuple):
    track: Track
    limits: LapLimits
    line: Line
    path: Path
    entry: float | None  # as `speed_profile` takes it
    profile: Profile


class _Keyed:
    """A track that equals another with the same stations, so that a map read twice is one."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self._key = track.closed, np.array([track.middle, track.left, track.right]).tobytes()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Keyed) and self._key == other._key


@functools.lru_cache(8)
def _corridor(keyed: _Keyed) -> tuple[Corridor, Line]:
    corridor = smoothest_corridor(keyed.track)
    return corridor, corridor.line(np.zeros(len(corridor.base)))


@functools.lru_cache(8)
def _room(keyed: _Keyed, width: float) -> tuple[Floats, Floats]:
    return _corridor(keyed)[0].bounds(width)


def forget_tracks() -> None:
    """So that a benchmark can plan from nothing."""
    _corridor.cache_clear()
    _room.cache_clear()


@entry_point
def _find_surfaces(ground: Ground, x: Floats, y: Floats, surfaces: NDArray[np.int64]) -> None:
    for i in range(len(surfaces)):
        surfaces[i] = plane_surface(ground, cell_at(ground, x[i], y[i]), x[i], y[i])


def _surfaces_of(map: Map) -> list[int]:
    """The track's own comes first. A zone may lie over it."""
    names = dict.fromkeys([map["track.surface"], *(zone["surface"] for zone in map["zones"])])
    return [SURFACE_NAMES.index(name) for name in names]


def _path(map: Map, line: Line) -> Path:
    under = np.zeros(len(line.places), np.int64)
    _find_surfaces(map.ground, line.places.real.copy(), line.places.imag.copy(), under)
    surface = (under[:, None] == _surfaces_of(map)).argmax(axis=1)
    return Path(line.distance, line.curvature, surface, np.ones(len(surface)))


def width_of(vehicle: Vehicle | PointMass) -> float:
    """The room that the line leaves it."""
    if isinstance(vehicle, PointMass):
        return vehicle.width
    return _BIKE_WIDTH if leans(vehicle) else float(vehicle["body.width"])


def where(track: Track, station: Any) -> str:
    index = round(station) % len(track.middle)
    place, distance = track.middle[index], track.distance[index]
    return f"{distance:.0f} m from the start, at x = {place.real:z.0f} m, y = {place.imag:z.0f} m"


def _check_width(map: Map, track: Track, width: float) -> None:
    if (widths := track.left + track.right).min() < width:
        raise InputError(
            f"{map.title}: the track is {widths.min():.2f} m wide {where(track, widths.argmin())}, "
            f"but the vehicle needs {width:.2f} m"
        )


def _check_passable(map: Map, planned: Planned) -> None:
    track, line, limits = planned.track, planned.line, planned.limits
    if (bends := np.abs(line.curvature)).max() * limits.tightest_turn > 1.0:
        raise InputError(
            f"{map.title}: the bend {where(track, line.station[bends.argmax()])} needs a radius of "
            f"{1 / bends.max():.1f} m, but the steering lock allows {limits.tightest_turn:.1f} m"
        )
    speed = np.where(line.distance > 5.0, planned.profile.speed, math.inf)
    if speed.min() < _CRAWL:
        place = where(track, line.station[speed.argmin()])
        raise InputError(f"{map.title}: the vehicle has too little grip or power to move {place}")


def plan(vehicle: Vehicle | PointMass, map: Map, track: Track, standing: bool) -> Planned:
    width = width_of(vehicle)
    _check_width(map, track, width)
    corridor, smoothest = _corridor(keyed := _Keyed(track))
    room, entry = _room(keyed, width), 0.0 if standing else None if track.closed else math.inf
    if isinstance(vehicle, PointMass):
        limits, smoothing = point_mass_limits(vehicle, _surfaces_of(map)), _POINT_SMOOTHING
    else:
        limits = vehicle_limits(vehicle, _surfaces_of(map))
        smoothing = _BIKE_SMOOTHING if leans(vehicle) else _CAR_SMOOTHING

    def along(line: Line, entry: float | None) -> Planned:
        path = _path(map, line)
        return Planned(track, limits, line, path, entry, speed_profile(limits, path, entry))

    # A circuit's line is that of a flying lap, however the lap starts.
    first = along(smoothest, None if track.closed else entry)
    stations = slice(0, SAMPLES * len(corridor.base), SAMPLES)
    surface, speeds = first.path.surface[stations], first.profile.speed[stations]
    offsets = least_time(corridor, room, limits, surface, speeds, smoothing)
    planned = along(corridor.line(offsets), entry)
    _check_passable(map, planned)
    return planned
