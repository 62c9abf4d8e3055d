"""The acceleration and skidpad events of Formula Student. The rules are from memory."""

import functools
import math

import numpy as np

from presets.maps.map import Map
from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Values
from sim.core.records import Floats
from workbench.driving.drive import Drive, UnfinishedError
from workbench.driving.gearing import gear_for
from workbench.driving.measurements import Measurements
from workbench.driving.metric import Metric
from workbench.driving.proving_ground import built_map, nominal_grip
from workbench.driving.requirements import DRIVER, STEERED, TYRES, UPRIGHT, leans
from workbench.driving.signals import moving_mean, where_reaching
from workbench.driving.steering import SPUN
from workbench.manoeuvres.definition import ON_A_SURFACE, Manoeuvre

ROLL_OUT, STRAIGHT = 0.3, 75.0  # m
RADIUS, LANE = 9.125, 3.0  # m; the radius is that of the lane's middle
_CONES = 16  # round each edge of the lane
_OFF_LINE = 0.2  # m from the middle, at most, on the timed lap
_GLANCE = 0.025  # s between the driver's corrections
_STEERING_FREQUENCY, _STEERING_DAMPING, _TRIM_RATE = 2.5, 1.0, 1.2  # rad/s, ratio, 1/s
_ENTRY_SPEED = 0.7  # of the speed to be held, which is reached half way round the first lap
_SPEED_STEP, _SLOWEST, _HALVINGS = 0.93, 0.5, 5  # of the search for the highest speed


@functools.cache
def _strip(surface: str) -> Map:
    lines = [
        {"points": [[x, -2.5], [x, 2.5]], "width": 0.2} for x in (ROLL_OUT, ROLL_OUT + STRAIGHT)
    ]
    return built_map("75 m strip", {"surface": surface, "lines": lines})


def _accelerate(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    inputs, finish = {"throttle": 1.0, "lean": float(leans(vehicle))}, ROLL_OUT + STRAIGHT
    drive = measured.begin(Drive(vehicle, _strip(options["surface"]), 60, {}, inputs))
    drive.until(lambda: drive.now("x") - drive["x"][0] > finish, 0.25)
    gone = drive["x"] - drive["x"][0]
    start, end = (where_reaching(gone, place, drive["time"]) for place in (ROLL_OUT, finish))
    if start is None or end is None:
        raise UnfinishedError(f"it covered only {gone[-1]:.0f} m in {drive.now('time'):.0f} s")
    measured.metrics |= {
        "time": end - start,
        "finish_speed": float(np.interp(end, drive["time"], drive["speed"])),
        "peak_acceleration": float(moving_mean(drive["ax"], 0.5).max()),
    }


@functools.cache
def _circle(surface: str) -> Map:
    """The start is at the origin, and the centre to its left."""
    edges = RADIUS - LANE / 2, RADIUS + LANE / 2
    cones = [
        {"x": radius * math.sin(angle), "y": RADIUS - radius * math.cos(angle)}
        for radius in (edges[0] - 0.1, edges[1] + 0.1)
        for angle in np.linspace(0.0, math.tau, _CONES, endpoint=False)
    ]
    return built_map(
        "Formula Student skidpad",
        {
            "surface": surface,
            "rings": [{"y": RADIUS, "radius": radius} for radius in edges],
            "lines": [{"points": [[0, -LANE / 2], [0, LANE / 2]], "width": 0.2}],
            "cones": [{**place, "height": 0.33, "mass": 0.5} for place in cones],
        },
    )


def _polar(drive: Drive) -> tuple[Floats, Floats]:
    """How far outside the lane's middle it has been, and how far round the circle."""
    place = (RADIUS - drive["y"]) + 1j * drive["x"]
    return np.abs(place) - RADIUS, np.unwrap(np.angle(place))


def _two_laps(vehicle: Vehicle, surface: str, speed: float) -> Drive:
    """The driver steers for a curvature that brings the radial error e back as a damped spring
    would, v²·Δκ = ω²·e + 2·ζ·ω·ė, and trims out what understeer leaves."""
    lap, wheelbase, lock = (
        math.tau * RADIUS / speed,
        vehicle["chassis.wheelbase"],
        vehicle["steering.lock"],
    )
    entry = _ENTRY_SPEED * speed
    inputs = {
        "hold_speed": entry,
        "gear": gear_for(vehicle, speed),
        "steer_angle": wheelbase / RADIUS,
    }
    start = {"speed": entry, "yaw_rate": entry / RADIUS}
    drive = Drive(vehicle, _circle(surface), 3 * lap, start, inputs)
    trim = error = turned = 0.0
    while turned < 2 * math.tau and not drive.over:
        drive.advance(_GLANCE)
        place = complex(RADIUS - drive.now("y"), drive.now("x"))
        turned += math.remainder(math.atan2(place.imag, place.real) - turned, math.tau)
        before, error = error, abs(place) - RADIUS
        if abs(error) > LANE / 2 or abs(drive.now("sideslip")) > SPUN:
            break
        spring = _STEERING_FREQUENCY**2 * error
        damper = 2 * _STEERING_DAMPING * _STEERING_FREQUENCY * (error - before) / _GLANCE
        squared = max(drive.now("speed"), 3.0) ** 2
        trim += _TRIM_RATE * _GLANCE * (spring + damper) / squared
        angle = math.atan(wheelbase * (1 / RADIUS + (spring + damper) / squared + trim))
        drive.hold("steer_angle", min(max(angle, -lock), lock))
        drive.hold("hold_speed", float(np.interp(turned, (0.0, math.pi), (entry, speed))))
    return drive


def _lap_time(drive: Drive) -> float | None:
    """Of the second lap, if it was clean."""
    error, turned = _polar(drive)
    start, end = (where_reaching(turned, laps * math.tau, drive["time"]) for laps in (1, 2))
    if start is None or end is None or np.abs(error[turned >= math.tau]).max() > _OFF_LINE:
        return None
    return None if drive.now("knocked") else end - start


def _skidpad(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    laps: dict[float, Drive] = {}  # the clean ones, by time

    def is_clean(speed: float) -> bool:
        try:
            drive = measured.begin(_two_laps(vehicle, options["surface"], speed))
        except UnfinishedError:  # it went over
            return False
        if (time := _lap_time(drive)) is not None:
            laps[time] = drive
        return time is not None

    speed = guess = math.sqrt(nominal_grip(vehicle, options["surface"]) * RADIUS)
    if is_clean(speed):  # on its downforce
        while speed < 2 * guess and is_clean(speed / _SPEED_STEP):
            speed /= _SPEED_STEP
    else:
        while not is_clean(speed := speed * _SPEED_STEP):
            if speed < _SLOWEST * guess:
                raise UnfinishedError(f"even slowly, it left the {LANE:g} m lane or hit a cone")
    too_fast = speed / _SPEED_STEP
    for _ in range(_HALVINGS):
        middle = (speed + too_fast) / 2
        speed, too_fast = (middle, too_fast) if is_clean(middle) else (speed, middle)
    measured.begin(laps[time := min(laps)])
    speed = math.tau * RADIUS / time
    measured.metrics |= {"time": time, "lateral_acceleration": speed**2 / RADIUS, "speed": speed}


FS_ACCELERATION = Manoeuvre(
    "fs-acceleration",
    "Formula Student acceleration",
    "Full throttle over 75 m, from rest 0.3 m behind the start line.",
    "After the Formula Student rules. The clock runs from the start line. The engine starts at "
    "idle, and the gears are automatic.",
    (TYRES, DRIVER),
    ON_A_SURFACE,
    {
        "time": Metric("Time over 75 m", "s"),
        "finish_speed": Metric("Speed at the finish", "m/s", "km/h"),
        "peak_acceleration": Metric("Peak acceleration", "m/s^2", "g", "Highest half-second mean"),
    },
    ("speed", "ax", "rpm", "*.slip_ratio"),
    _accelerate,
)
FS_SKIDPAD = Manoeuvre(
    "fs-skidpad",
    "Formula Student skidpad",
    "The quickest clean lap of a 9.125 m circle, in a lane 3 m wide.",
    "After the Formula Student rules: the second lap is timed. Only the left-hand circle is "
    "driven. The centre of mass keeps within 0.2 m of the lane's middle, so a driver who hugs the "
    "inner cones would be a little quicker.",
    (*STEERED, UPRIGHT),
    ON_A_SURFACE,
    {
        "time": Metric("Lap time", "s"),
        "lateral_acceleration": Metric(
            "Lateral acceleration", "m/s^2", "g", "From the lap time, at the lane's middle"
        ),
        "speed": Metric("Speed", "m/s", "km/h", "From the lap time, at the lane's middle"),
    },
    ("speed", "steer_angle", "*.grip_used", "*.fz"),
    _skidpad,
)
