"""A steady tour of a circuit, a stage or a course, under the autopilot."""

import functools

import numpy as np

from presets.maps.map import Map, MapOutline, load_map
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from sim.core.parameters import Values
from sim.core.records import Floats
from sim.world.surfaces import SURFACE_NAMES
from workbench.charts.chart import Chart
from workbench.driving.drive import Drive, UnfinishedError, ticks_in
from workbench.driving.measurements import Measurements
from workbench.driving.metric import Metric
from workbench.driving.requirements import DRIVER, GEARBOX, TURNS
from workbench.driving.signals import distance, level_turn, moving_mean, where_reaching
from workbench.manoeuvres.definition import MAP, Manoeuvre
from workbench.manoeuvres.results.plots import DISTANCE, EAST, NORTH, SPEED, line
from workbench.recording.stepping import MOST_TICKS, RATE

_USUAL_SPEED = 12.0  # m/s on average; a slower drive is given more room as it goes
_ASTRAY = 2.0  # times the length to be driven, after which it has surely missed its way
_FULL_THROTTLE = 0.98
_STUCK = 10.0  # s without moving a metre
_CAVEAT = "This is a steady tour, and its time does not compare set-ups."
_shipped = functools.cache(load_map)


def has_a_finish(place: MapOutline) -> bool:
    return bool(place["finish"] > place["spawn.x"] if place.is_course else place.has_track)


def usual_map(vehicle: Vehicle) -> Map:
    return _shipped(vehicle.kind.presentation.home_map if vehicle.kind.in_section else "circuit")


def map_to_lap(vehicle: Vehicle, preferred: Map) -> Map:
    """The preferred one, if this vehicle can be timed on it."""
    return preferred if preferred.suits(vehicle) and has_a_finish(preferred) else usual_map(vehicle)


def _length(place: Map) -> float:
    """Metres to be driven."""
    if not has_a_finish(place):
        raise InputError(f"lap: {place.title} has neither a timed track nor a finish")
    if place.is_course:
        return float(place["finish"] - place["spawn.x"])
    return float(len(place.ground.route) * _laps(place))


def _laps(place: Map) -> int:
    """A circuit's first lap gives the second a flying start."""
    return 2 if place.track and place.track.closed else 1


def _check_progress(drive: Drive) -> None:
    place, moved = drive.map, np.ptp(drive.last("x", _STUCK)) + np.ptp(drive.last("y", _STUCK))
    if drive.now("time") > _STUCK and moved < 1.0:
        if (
            place.track
            and not drive.now("lap.time")
            and distance(drive)[-1] > place.track.distance[-1] / 2
        ):
            raise UnfinishedError("it never crossed the start line; put the map's spawn before it")
        raise UnfinishedError(f"it was stuck after {distance(drive)[-1]:.0f} m")
    if not place.is_course and place["surface"] != place["track.surface"]:
        verge, wheels = SURFACE_NAMES.index(place["surface"]), drive.vehicle.kind.wheels
        off = np.all([drive.last(f"{wheel}.surface", 2.0) == verge for wheel in wheels], axis=0)
        if off.any() and drive.now("lap.time") > 2.0:
            raise UnfinishedError(f"it left the track after {distance(drive)[-1]:.0f} m")


def _drive_until(drive: Drive, counter: str, needed: int) -> None:
    def done() -> bool:
        _check_progress(drive)
        return drive.now(counter) >= needed

    while not drive.until(done, 2.0):
        time, gone = drive.tick / RATE, distance(drive)[-1]
        if gone > _ASTRAY * _length(drive.map):
            raise UnfinishedError(f"it had driven {gone:.0f} m without finishing")
        if drive.tick >= MOST_TICKS:
            raise UnfinishedError(f"it had not finished after {time:.0f} s, the longest run")
        drive.prolong(min(2 * time, MOST_TICKS / RATE))


def _share_above(values: Floats, level: float) -> float:
    """Of the time, with straight lines between the samples."""
    low, high = np.minimum(values[:-1], values[1:]), np.maximum(values[:-1], values[1:])
    return float(np.clip((high - level) / np.maximum(high - low, 1e-12), 0.0, 1.0).mean())


def _lap(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    place = options["map"] or usual_map(vehicle)
    room = min(30 + _length(place) / _USUAL_SPEED, MOST_TICKS / RATE)
    drive = measured.begin(Drive(vehicle, place, room, {}, {"autopilot": 1.0}))
    measured.notices.append(_CAVEAT)
    counter, needed = ("finished", 1) if place.is_course else ("lap.count", _laps(place))
    _drive_until(drive, counter, needed)
    first, last = (int((drive[counter] >= count).argmax()) for count in (needed - 1, needed))
    if place.is_course:
        began, ended = 0.0, where_reaching(drive["x"], place["finish"], drive["time"])
    elif needed == 1:
        running = np.flatnonzero(np.diff(drive["lap.time"][:last]) > 0)[-1] + 1
        began = drive["time"][running] - drive["lap.time"][running]
        first, ended = int(np.searchsorted(drive["time"], began)), began + drive["lap.last"][last]
    else:
        began, ended = (drive["time"][i] - drive["lap.time"][i] for i in (first, last))
    timed = slice(first, last + 1)
    assert ended is not None
    path_length = distance(drive)
    driven = np.ptp(np.interp([began, ended], drive["time"], path_length))
    gone, speed = path_length[timed], drive["speed"][timed]
    measured.metrics |= {
        "lap_time": ended - began,
        "mean_speed": driven / (ended - began),
        "top_speed": speed.max(),
        "max_lateral_acceleration": np.abs(moving_mean(level_turn(drive)[1][timed], 0.5)).max(),
        "full_throttle_share": _share_above(drive["throttle"][timed], _FULL_THROTTLE),
    }
    measured.charts.append(
        Chart("Speed on the lap", DISTANCE, SPEED, [line("", gone - gone[0], speed)])
    )
    if not place.is_course:
        measured.metrics["first_lap_time"] = drive["lap.last"][first if needed > 1 else last]
        path = line("", drive["x"][timed][:: ticks_in(0.2)], drive["y"][timed][:: ticks_in(0.2)])
        measured.charts.append(Chart("Path", EAST, NORTH, [path]))


LAP = Manoeuvre(
    "lap",
    "Lap",
    "A steady tour of a track or a course by the autopilot. Its time does not compare set-ups.",
    "No standard. The autopilot follows the middle of the track at a set share of the tyres' "
    "grip. It does not seek the limit, so a better set-up may take longer.",
    (GEARBOX, DRIVER),
    {"map": MAP},
    {
        "lap_time": Metric("Lap time", "s", help="Of a steady tour, and not at the limit"),
        "first_lap_time": Metric("First lap", "s", requirements=(TURNS,)),
        "mean_speed": Metric("Mean speed", "m/s", "km/h"),
        "top_speed": Metric("Top speed", "m/s", "km/h"),
        "max_lateral_acceleration": Metric(
            "Most lateral acceleration", "m/s^2", "g", "Highest half-second mean", (TURNS,)
        ),
        "full_throttle_share": Metric("Time at full throttle", "", "%"),
    },
    ("throttle", "*.grip_used"),
    _lap,
    caveat=_CAVEAT,
)
