"""Brake fade: a cold stop, fifteen applications that heat the brakes, and the same stop again."""

import math

import numpy as np

from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Values, number
from sim.core.vectors import GRAVITY
from workbench.charts.chart import Axis, Chart, Style
from workbench.driving.drive import Drive, UnfinishedError, ticks_in
from workbench.driving.gearing import fastest_held
from workbench.driving.measurements import Measurements
from workbench.driving.metric import Metric
from workbench.driving.proving_ground import plane
from workbench.driving.requirements import AXLES, DRIVER, GEARBOX, leans, wheels_on
from workbench.manoeuvres.definition import Manoeuvre
from workbench.manoeuvres.procedures.straight_line import HUNDRED, Stop, brake_to_rest
from workbench.manoeuvres.results.plots import DISTANCE, SPEED, line

APPLICATIONS, PERIOD, DECELERATION = 15, 45.0, 3.0  # and s apart, and m/s²
_FROM, _OF_TOP_SPEED = 120 / 3.6, 0.8  # m/s, or this share of the top speed if that is less
_COLD_DECELERATION = 6.43  # m/s², the least that the regulation allows a cold car
_SEARCHES = 6  # cold stops in which the pedal is found
_GLANCE, _CRUISING_GLANCE = 0.05, 0.2  # s between the driver's corrections
_BRAKE_GAIN = 6.0  # 1/s, on the share by which the deceleration is wrong
_THROTTLE_GAIN, _THROTTLE_TRIM = 0.3, 0.1  # for each m/s and each m of shortfall
_LAST_RUN_UP = 60.0  # s allowed for regaining the speed of the hot stop
_SHORT = 0.97  # share of the speed or the deceleration, under which a notice is given


def _braking(vehicle: Vehicle, pedal: float) -> dict[str, float]:
    return {"brake": pedal, "rear_brake": pedal * leans(vehicle), "clutch": 1.0}


def _apply(drive: Drive, seconds: float, inputs: dict[str, float]) -> None:
    """For that time alone."""
    for name, value in inputs.items():
        drive.inputs[name][drive.tick + 1 : drive.tick + 1 + ticks_in(seconds)] = value
    drive.advance(seconds)


def _start(vehicle: Vehicle, speed: float, longest: float) -> Drive:
    inputs = dict.fromkeys(("throttle", "brake", "rear_brake", "clutch"), 0.0)
    drive = Drive(vehicle, plane("asphalt"), longest, {"speed": speed}, inputs)
    drive.advance(_GLANCE)
    return drive


def _stop(drive: Drive, pedal: float) -> Stop:
    for name, value in (_braking(drive.vehicle, pedal) | {"throttle": 0.0}).items():
        drive.hold(name, value)
    return brake_to_rest(drive)


def _cold_stop(
    vehicle: Vehicle, speed: float, pedal: float, measured: Measurements
) -> tuple[float, Stop]:
    """With no `pedal`, it takes the one that comes nearest to `_COLD_DECELERATION`."""
    if not math.isnan(pedal):
        return pedal, _stop(measured.begin(_start(vehicle, speed, 91.0)), pedal)
    stops, pedal = {}, 0.2
    for _ in range(_SEARCHES):
        try:
            stop = stops[pedal] = _stop(measured.begin(_start(vehicle, speed, 91.0)), pedal)
            pedal = min(pedal * _COLD_DECELERATION / stop.deceleration, 1.0)
        except UnfinishedError:
            if not stops:
                raise
            pedal = (pedal + max(stops)) / 2
    return min(stops.items(), key=lambda each: abs(each[1].deceleration - _COLD_DECELERATION))


def _slow_down(drive: Drive, speed: float, pedal: float) -> tuple[float, float]:
    """To `speed`, starting with this pedal. Gives the mean pedal of the later half, and the
    mean deceleration."""
    since = drive.tick
    while drive.now("vx") > speed and not drive.over:
        before = drive.now("vx")
        _apply(drive, _GLANCE, _braking(drive.vehicle, pedal))
        shortfall = 1.0 - (before - drive.now("vx")) / _GLANCE / DECELERATION
        if drive.tick - since > ticks_in(0.25):  # once the brakes have come on
            pedal = min(pedal * math.exp(_BRAKE_GAIN * _GLANCE * max(shortfall, -1.0)), 1.0)
    lost, time = drive["vx"][since] - drive.now("vx"), drive.now("time") - drive["time"][since]
    return float(drive["brake"][(since + drive.tick) // 2 :].mean()), float(lost / time)


def _regain(drive: Drive, speed: float, until: float) -> None:
    trim = 0.0
    while (left := until - drive.now("time")) > _GLANCE / 2 and not drive.over:
        shortfall = speed - drive.now("vx")
        if 0.0 < (throttle := trim + _THROTTLE_GAIN * shortfall) < 1.0:
            trim += _THROTTLE_TRIM * shortfall * _CRUISING_GLANCE
        _apply(drive, min(_CRUISING_GLANCE, left), {"throttle": min(max(throttle, 0.0), 1.0)})


def _heat_brakes(drive: Drive, speed: float, pedal: float, measured: Measurements) -> None:
    began, speeds, pedals, decelerations = drive.now("time"), [], [], []
    for count in range(APPLICATIONS):
        _regain(drive, speed, began + count * PERIOD)
        if drive.now("vx") <= speed / 2:
            raise UnfinishedError(f"it could not regain speed for application {count + 1}")
        speeds.append(drive.now("vx"))
        pedal, deceleration = _slow_down(drive, speed / 2, pedal)
        pedals.append(pedal)
        decelerations.append(deceleration)
    measured.metrics |= {"first_pedal": pedals[0], "last_pedal": pedals[-1]}
    if min(speeds) < _SHORT * speed:
        measured.notices.append(
            f"Between applications it regained as little as {min(speeds) * 3.6:.0f} km/h."
        )
    if min(decelerations) < _SHORT * DECELERATION:
        measured.notices.append(f"An application gave only {min(decelerations):.2f} m/s².")
    counts = np.arange(1.0, APPLICATIONS + 1, dtype=float)
    series = [line("", counts, np.array(pedals), 0, style) for style in (Style.LINE, Style.SCATTER)]
    along, up = Axis("application", "Application", "", ""), Axis("pedal", "Pedal", "", "%")
    measured.charts.append(Chart("Pedal for 3 m/s²", along, up, series))


def _fade(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    if not vehicle["brakes.thermal"]:
        measured.notices.append("The test switches on brakes.thermal.")
        vehicle = vehicle.with_values({"brakes.thermal": True})
    top = fastest_held(vehicle, "asphalt", 2.0, _FROM / _OF_TOP_SPEED)
    fast = min(_OF_TOP_SPEED * top, _FROM)
    testing = min(fast, HUNDRED)
    if fast < 0.999 * _FROM:
        measured.notices.append(
            f"It cannot hold 150 km/h, so the brakes are heated from {fast * 3.6:.0f} km/h to half "
            f"that, and the stops are from {testing * 3.6:.0f} km/h."
        )
    pedal, cold = _cold_stop(vehicle, testing, options["pedal"], measured)
    measured.metrics |= {
        "cold_deceleration": cold.deceleration,
        "cold_distance": cold.distance,
        "pedal": pedal,
    }
    drive = measured.begin(_start(vehicle, fast, APPLICATIONS * PERIOD + _LAST_RUN_UP + 90.0))
    _heat_brakes(drive, fast, pedal * DECELERATION / cold.deceleration, measured)
    latest = drive.now("time") + _LAST_RUN_UP
    drive.hold("throttle", 1.0)
    drive.until(lambda: drive.now("vx") >= testing or drive.now("time") > latest, _GLANCE / 4)
    if drive.now("vx") < testing:
        raise UnfinishedError(f"it could not regain {testing * 3.6:.0f} km/h for the hot stop")
    hot = _stop(drive, pedal)
    measured.metrics |= {
        "retained": hot.deceleration / cold.deceleration,
        "hot_deceleration": hot.deceleration,
        "hot_distance": hot.distance,
    }
    for axle in AXLES:
        hottest = max(drive[f"{w}.brake_temperature"].max() for w in wheels_on(vehicle, axle))
        measured.metrics[f"{axle}_brake_temperature"] = hottest
    if max(hot.deceleration, cold.deceleration) > 0.9 * GRAVITY and not math.isnan(
        options["pedal"]
    ):
        measured.notices.append("At this pedal the tyres may limit the stop, and hide the fade.")
    series = [line("hot", hot.gone, hot.speeds), line("cold", cold.gone, cold.speeds, 1)]
    measured.charts.insert(0, Chart("Speed over the stop", DISTANCE, SPEED, series))


BRAKE_FADE = Manoeuvre(
    "brake-fade",
    "Brake fade",
    "Fifteen applications from 120 to 60 km/h, 45 s apart at 3 m/s², and then a hot stop.",
    "After the Type-I test of UN Regulation 13-H. The hot stop is from 100 km/h, with the pedal of "
    "the cold one. The clutch is open. The constants of the discs and pads are plausible, and "
    "have not been validated.",
    (GEARBOX, DRIVER),
    {
        "pedal": number(
            math.nan, "", 0.01, 1, "Pedal of both stops; by default that for 6.43 m/s² cold", "%"
        )
    },
    {
        "retained": Metric("Braking retained", "", "%", "The hot deceleration over the cold one"),
        "hot_deceleration": Metric(
            "Hot deceleration", "m/s^2", "g", "From 80% to 10% of the speed"
        ),
        "cold_deceleration": Metric("Cold deceleration", "m/s^2", "g"),
        "hot_distance": Metric("Hot stopping distance", "m"),
        "cold_distance": Metric("Cold stopping distance", "m"),
        "pedal": Metric("Pedal of both stops", "", "%"),
        "first_pedal": Metric("Pedal of the first application", "", "%"),
        "last_pedal": Metric("Pedal of the last application", "", "%"),
        "front_brake_temperature": Metric("Hottest front disc", "K", "degC"),
        "rear_brake_temperature": Metric("Hottest rear disc", "K", "degC"),
    },
    ("*.brake_temperature", "speed"),
    _fade,
)
