"""In a straight line: acceleration, braking and coasting down."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Values, number
from sim.core.records import Floats
from sim.core.vectors import GRAVITY
from workbench.charts.chart import Axis, Chart, Style
from workbench.driving.drive import Drive, UnfinishedError, ticks_in
from workbench.driving.measurements import Measurements
from workbench.driving.metric import Metric
from workbench.driving.proving_ground import plane
from workbench.driving.requirements import DRIVER, GEARBOX, TYRES, axle_of, leans
from workbench.driving.signals import distance, moving_mean, where_reaching
from workbench.manoeuvres.definition import ON_A_SURFACE, Manoeuvre
from workbench.manoeuvres.results.plots import DISTANCE, SPEED, line

HUNDRED = 100 / 3.6  # m/s
QUARTER_MILE = 402.336  # m
_STOPPED = 0.1  # m/s
_SPUN = math.radians(20)
_PEDAL_STEP, _HALVINGS = 0.1, 7  # of a rider's search for the best braking
_COAST_FROM, _COAST_TO, _LEAST_SLOWING = 120 / 3.6, 40 / 3.6, 10 / 3.6  # m/s


def _accelerate(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    inputs = {"throttle": 1.0, "lean": float(leans(vehicle))}
    drive = measured.begin(Drive(vehicle, plane(options["surface"]), 400, {}, inputs))

    def at_top_speed() -> bool:
        gain = drive.last("speed", 5).max() - drive["speed"][: -ticks_in(5)].max(initial=0.0)
        return drive.now("x") > QUARTER_MILE and gain < 5e-4 * drive.now("speed")

    try:
        levelled = drive.until(at_top_speed, 2.5)
    finally:
        time, speed = drive["time"], drive["speed"]
        readings = {
            "time_0_100": where_reaching(speed, HUNDRED, time),
            "quarter_mile_time": where_reaching(drive["x"], QUARTER_MILE, time),
            "quarter_mile_speed": where_reaching(drive["x"], QUARTER_MILE, speed),
        }
        measured.metrics |= {name: value for name, value in readings.items() if value is not None}
        measured.metrics["peak_acceleration"] = np.max(moving_mean(drive["ax"], 0.5))
    if readings["quarter_mile_time"] is None:
        raise UnfinishedError(f"it covered only {drive.now('x'):.0f} m in {time[-1]:.0f} s")
    if not levelled:
        raise UnfinishedError(f"it was still gaining speed after {time[-1]:.0f} s")
    measured.metrics["top_speed"] = speed.max()
    if GEARBOX.met_by(vehicle) and (gear := drive.now("gear")) < len(vehicle["gearbox.ratios"]):
        measured.notices.append(f"The gearbox stayed in gear {gear:.0f}, which is not its highest.")
    if readings["time_0_100"] is None:
        measured.notices.append(f"It never reached 100 km/h, only {speed.max() * 3.6:.1f} km/h.")


class Stop(NamedTuple):
    distance: float  # m
    deceleration: float  # m/s², the mean from 80% to 10% of the speed
    time: float  # s
    gone: Floats  # m at each tick
    speeds: Floats


def brake_to_rest(drive: Drive) -> Stop:
    """From the present tick, with the pedals as they are held."""
    since = drive.tick
    if not drive.until(lambda: drive.last("vx", 0.25).min() < _STOPPED, 0.25):
        left, time = drive.now("speed") * 3.6, drive.now("time") - drive["time"][since]
        raise UnfinishedError(f"it was still doing {left:.0f} km/h after {time:.0f} s of braking")
    if np.abs(drive["yaw"][since:] - drive["yaw"][since]).max() > _SPUN:
        raise UnfinishedError("it spun under braking")
    gone, time = (each[since:] - each[since] for each in (distance(drive), drive["time"]))
    speeds, first = drive["vx"][since:], drive["speed"][since]
    early, late, end = (
        where_reaching(-speeds, -speed, gone) or 0.0
        for speed in (0.8 * first, 0.1 * first, _STOPPED)
    )
    deceleration = (0.8**2 - 0.1**2) * first**2 / (2 * (late - early))
    return Stop(end, deceleration, where_reaching(-speeds, -_STOPPED, time) or 0.0, gone, speeds)


def _stop(vehicle: Vehicle, surface: str, pedal: float, measured: Measurements) -> Stop:
    inputs = {"brake": pedal, "clutch": 1.0}
    if leans(vehicle):
        inputs |= {"rear_brake": pedal, "lean": -1.0}
    drive = measured.begin(Drive(vehicle, plane(surface), 90, {"speed": HUNDRED}, inputs))
    return brake_to_rest(drive)


def _best_stop(vehicle: Vehicle, surface: str, measured: Measurements) -> Stop:
    """A rider finds how hard they can brake without going over or locking a wheel for nothing."""
    distances: dict[float, float] = {}

    def attempt(*pedals: float) -> None:
        for pedal in pedals:
            with suppress(UnfinishedError):
                distances[pedal] = _stop(vehicle, surface, pedal, measured).distance

    def best() -> float:
        return min(distances, key=distances.__getitem__, default=1.0)

    attempt(*np.arange(1.0, _PEDAL_STEP / 2, -_PEDAL_STEP))
    for step in _PEDAL_STEP / 2 ** np.arange(1, _HALVINGS + 1) if distances else ():
        attempt(*(pedal for pedal in (best() - step, best() + step) if pedal < 1.0))
    return _stop(vehicle, surface, best(), measured)


def _brake(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    pedal = options["pedal"]
    if math.isnan(pedal) and leans(vehicle):
        stop = _best_stop(vehicle, options["surface"], measured)
    else:
        stop = _stop(vehicle, options["surface"], 1.0 if math.isnan(pedal) else pedal, measured)
    drive = measured.drive
    assert drive is not None
    measured.metrics |= {
        "distance_100_0": stop.distance,
        "mean_deceleration": stop.deceleration,
        "stopping_time": stop.time,
        "peak_pitch": drive["pitch"].max() - drive["pitch"][0],
        "pedal": drive.inputs["brake"][0],
    }
    measured.charts.append(
        Chart("Speed over the stop", DISTANCE, SPEED, [line("", stop.gone, stop.speeds)])
    )


def _coast(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    """Fits m·dv/dt = -(f·M·g + ½·ρ·CdA·v²), where m includes the wheels' I/r²."""
    start = {"speed": _COAST_FROM}
    drive = measured.begin(Drive(vehicle, plane(options["surface"]), 240, start, {"gear": 0.0}))
    drive.until(lambda: drive.now("speed") < _COAST_TO, 2.0)
    settled = slice(ticks_in(2.0), None, ticks_in(0.5))
    time, speed = drive["time"][settled], drive["speed"][settled]
    if len(speed) < 4 or speed[0] - speed[-1] < _LEAST_SLOWING:
        raise UnfinishedError("it slowed too little, or too soon, for its resistance to be fitted")
    mass = vehicle.total_mass + sum(
        vehicle.in_effect[f"tyres.{axle_of(vehicle, wheel)}.spin_inertia"]
        * (drive.now(f"{wheel}.spin") / drive.now("speed")) ** 2
        for wheel in vehicle.kind.wheels
    )
    force, middle = -mass * np.diff(speed) / np.diff(time), (speed[1:] + speed[:-1]) / 2
    square, constant = np.polyfit(middle**2, force, 1)
    measured.metrics["rolling_resistance"] = constant / (vehicle.total_mass * GRAVITY)
    measured.metrics["road_load_100"] = constant + square * HUNDRED**2
    if density := vehicle["aero.air_density"]:
        area = measured.metrics["drag_area"] = 2 * square / density
        stated = vehicle.in_effect["aero.drag_area"]
        if not math.isclose(area, stated, rel_tol=0.02, abs_tol=0.005):
            measured.notices.append(
                f"The drag area is not the preset's {stated:.3g} m². It "
                "includes rolling resistance that changes with speed, as it does with downforce."
            )
    if (end := where_reaching(-drive["speed"], -_COAST_TO, drive["time"])) is not None:
        measured.metrics["coast_time"] = end
    else:
        measured.notices.append(f"It was still above 40 km/h after {drive.now('time'):.0f} s.")
    series = [
        line("measured", middle, force, 0, Style.SCATTER),
        line("fitted", middle, constant + square * middle**2, -1, Style.DASHED),
    ]
    measured.charts.append(Chart("Road load", SPEED, Axis("force", "Resistance", "N", "N"), series))


ACCELERATION = Manoeuvre(
    "acceleration",
    "Acceleration",
    "Full throttle from rest, until the speed no longer rises.",
    "No standard. The engine starts at idle, the gears are automatic, and the clock starts with "
    "the pedal, with no roll-out.",
    (TYRES, DRIVER),
    ON_A_SURFACE,
    {
        "time_0_100": Metric("0 to 100 km/h", "s"),
        "quarter_mile_time": Metric("Quarter mile", "s"),
        "quarter_mile_speed": Metric("Speed at the quarter mile", "m/s", "km/h"),
        "top_speed": Metric("Top speed", "m/s", "km/h", "Once speed rises under 0.05% in 5 s"),
        "peak_acceleration": Metric("Peak acceleration", "m/s^2", "g", "Highest half-second mean"),
    },
    ("speed", "ax", "rpm", "*.slip_ratio"),
    _accelerate,
)
BRAKING = Manoeuvre(
    "braking",
    "Braking",
    "A stop from 100 km/h with the clutch open.",
    "After the Type-0 test of UN Regulation 13-H, whose mean fully developed deceleration it "
    "gives. The pedal is pressed at once and its force is not modelled. The brakes start cold.",
    (TYRES, DRIVER),
    ON_A_SURFACE
    | {
        "pedal": number(
            math.nan, "", 0.01, 1, "Brake pedal; by default full, or a rider's best", "%"
        )
    },
    {
        "distance_100_0": Metric("Stopping distance", "m", help="From the pedal's first movement"),
        "mean_deceleration": Metric("Mean deceleration", "m/s^2", "g", "From 80 to 10 km/h"),
        "stopping_time": Metric("Stopping time", "s"),
        "peak_pitch": Metric("Peak dive", "rad", "deg"),
        "pedal": Metric("Pedal used", "", "%"),
    },
    ("ax", "*.slip_ratio", "*.fz"),
    _brake,
)
COAST_DOWN = Manoeuvre(
    "coast-down",
    "Coast-down",
    "Rolling in neutral from 120 to 40 km/h, to recover drag and rolling resistance.",
    "After SAE J1263, with its two-term road load. One run in still air on a level road, so "
    "nothing is corrected for wind or weather.",
    (GEARBOX, DRIVER),
    ON_A_SURFACE,
    {
        "drag_area": Metric("Drag area", "m^2", help="From the road load's term in speed squared"),
        "rolling_resistance": Metric(
            "Rolling resistance", "", "%", "Constant term of the road load, over weight"
        ),
        "road_load_100": Metric("Road load at 100 km/h", "N"),
        "coast_time": Metric("120 to 40 km/h", "s"),
    },
    ("speed",),
    _coast,
)
