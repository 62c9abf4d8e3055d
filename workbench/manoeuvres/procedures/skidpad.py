"""Round a circle at a rising speed, until the vehicle can no longer stay on it."""

import functools
import math
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from presets.maps.map import Map
from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Values, number
from sim.core.records import Floats
from sim.core.vectors import GRAVITY
from workbench.driving.drive import Drive, UnfinishedError, clock, ticks_in
from workbench.driving.gearing import gear_for
from workbench.driving.measurements import Measurements
from workbench.driving.metric import Metric
from workbench.driving.proving_ground import built_map, grip_of, nominal_grip
from workbench.driving.requirements import STEERED, UPRIGHT, leans
from workbench.driving.signals import moving_mean
from workbench.driving.steering import SPUN
from workbench.manoeuvres.definition import ON_A_SURFACE, Manoeuvre
from workbench.manoeuvres.procedures.cornering_limit import (
    REVVED_OUT,
    axle_grip_used,
    limit_notices,
)
from workbench.manoeuvres.procedures.understeer import SMOOTHING, SteadyTurn, measure_understeer
from workbench.recording.stepping import RATE

# Accelerations are for asphalt, and scale with the surface's grip.
_LEVELS = np.array([0.5, 1.0, 1.5])  # m/s², each held, since gaining speed shifts the load
_DWELL, _CHANGE = 8.0, 2.5  # s
_ENDS = _DWELL * np.arange(1, len(_LEVELS) + 1)
_RISE, _HIGHEST = 0.2, 32.0  # m/s² a second from then on, and where that ends
_OFF_LINE, _OFF_LINE_SHARE = 3.0, 0.2  # m, and of a small circle's radius
# The driver runs wide by more, the more a car understeers. That is allowed while grip is left.
_WIDEST, _WIDEST_SHARE, _SATURATED = 10.0, 0.15, 0.99  # m, of the radius, and of an axle's grip
_STALLED = 8.0  # s with no more lateral acceleration
_FALLEN = 0.98  # of the most lateral acceleration so far; less than this is past the peak


def _allowance(radius: float) -> float:
    """How far it may stray from the circle."""
    return min(_OFF_LINE, _OFF_LINE_SHARE * radius)


@functools.lru_cache(maxsize=8)
def _circle_map(surface: str, radius: float) -> Map:
    """The start is at the origin, and the centre to its left."""

    def ring(size: float, count: int) -> list[list[float]]:
        angles = np.linspace(0.0, math.tau, count, endpoint=False)
        return np.column_stack([size * np.sin(angles), radius - size * np.cos(angles)]).tolist()

    return built_map(
        "test circle",
        {
            "surface": surface,
            "route.points": ring(radius, 48),
            "roads": [{"points": ring(radius, 24), "width": min(10, radius)}],
            "rings": [{"y": radius, "radius": radius, "dash": 2, "paint": "yellow"}],
            "cones": [{"x": x, "y": y} for x, y in ring(radius - _allowance(radius) - 1.5, 24)],
        },
    )


def _speeds(radius: float, grip: float) -> Floats:
    last = _ENDS[-1] + (_HIGHEST - _LEVELS[-1]) / _RISE
    times = [*np.column_stack([_ENDS - _DWELL + _CHANGE, _ENDS]).ravel(), last]
    lateral = np.interp(clock(last), times, [*np.repeat(_LEVELS, 2), _HIGHEST])
    return np.sqrt(grip * lateral * radius)


def _off_line(drive: Drive, radius: float, since: int = 0) -> Floats:
    """Positive is outside the circle."""
    return np.asarray(np.hypot(drive["x"][since:], drive["y"][since:] - radius) - radius)


def _lost(drive: Drive, radius: float, since: int = 0) -> NDArray[np.bool_]:
    wide = _off_line(drive, radius, since)
    astray = np.abs(wide) > _allowance(radius)
    if astray.any() and not leans(drive.vehicle):
        gripping = axle_grip_used(drive, slice(since, None)) < _SATURATED
        astray &= ~(gripping & (wide > 0.0) & (wide < min(_WIDEST, _WIDEST_SHARE * radius)))
    spun = np.abs(drive["sideslip"][since:]) > SPUN
    return np.asarray(astray | spun | (drive["flag.crashed"][since:] > 0))


def _lateral(drive: Drive, since: int = 0) -> Floats:
    """Across the path: its speed times its rate of turn."""
    course = np.unwrap(np.arctan2(np.diff(drive["y"][since:]), np.diff(drive["x"][since:])))
    rate = np.gradient(np.append(course, course[-1]), drive["time"][1])
    return np.asarray(rate * drive["speed"][since:])


def _drive(vehicle: Vehicle, options: Values, gear: int, measured: Measurements) -> Drive:
    """Its one shift, into `gear`, is made on the way to the last steady speed."""
    radius, surface = options["radius"], options["surface"]
    speeds = _speeds(radius, grip_of(surface))
    gears = np.full(len(speeds), gear)
    gears[: ticks_in(_ENDS[-2]) + 1] = gear_for(vehicle, speeds[ticks_in(_ENDS[-2])])
    start = {"speed": float(speeds[0])}
    inputs = {"autopilot": 1.0, "hold_speed": speeds, "gear": gears}
    drive = measured.begin(
        Drive(vehicle, _circle_map(surface, radius), (len(speeds) - 1) / RATE, start, inputs)
    )
    drive.advance(_ENDS[-1])
    if _lost(drive, radius).any():
        raise UnfinishedError("it could not follow the circle, even slowly")
    most = 0.0

    def past_the_limit() -> bool:
        """From there on, the driver and any assist would only hunt."""
        nonlocal most
        lateral = _lateral(drive, drive.tick - ticks_in(SMOOTHING)).mean()
        most = max(most, lateral)
        stalled = drive["speed"].argmax() < drive.tick - ticks_in(_STALLED)
        return bool(_lost(drive, radius, drive.tick)[0] or stalled or lateral < _FALLEN * most)

    with suppress(UnfinishedError):  # going over is one way to find the limit
        drive.until(past_the_limit)
    return drive


def _circle(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    radius, grip = options["radius"], grip_of(options["surface"])
    expected = gear_for(vehicle, math.sqrt(nominal_grip(vehicle, options["surface"]) * radius))
    for gear in range(expected, len(vehicle["gearbox.ratios"]) + 1):
        drive = _drive(vehicle, options, gear, measured)
        revved_out = drive["rpm"].max() > REVVED_OUT * vehicle["engine.redline"]
        if not (revved_out and gear_for(vehicle, drive["speed"].max()) > gear):
            break
    lost, lateral = _lost(drive, radius), _lateral(drive)
    held = [slice(ticks_in(end - 1), ticks_in(end)) for end in _ENDS]
    turn = SteadyTurn(
        lateral, held, slice(held[-1].start, int(lost.argmax()) if lost.any() else None)
    )
    if np.ptp(turn.steady(lateral)) < 0.5 * np.ptp(_LEVELS) * grip:
        raise UnfinishedError("it could not reach the speeds asked for")
    measure_understeer(drive, turn, measured)
    most = turn.curve(lateral)[0][-1]
    first = turn.rising.start + int(moving_mean(lateral[turn.rising], SMOOTHING).argmax())
    hardest = slice(first, first + ticks_in(SMOOTHING))
    try:
        if most > 0.95 * _HIGHEST * grip:
            raise UnfinishedError(f"it had found no limit by {most / GRAVITY:.1f} g")
        ran_wide = _off_line(drive, radius)[hardest].max() > 0.9 * _allowance(radius)
        measured.notices += limit_notices(drive, hardest, most, ran_wide)
    except UnfinishedError:
        measured.metrics = {k: v for k, v in measured.metrics.items() if not k.startswith("limit_")}
        raise
    measured.metrics |= {"max_lateral_acceleration": most, "max_speed": math.sqrt(most * radius)}


def _of_a_car(title: str, help: str) -> Metric:
    return Metric(title, "rad/(m/s^2)", "deg/g", help, (UPRIGHT,))


SKIDPAD = Manoeuvre(
    "skidpad",
    "Skidpad",
    "Round a circle, at three steady speeds and then ever faster, to the limit.",
    "After the constant-radius method of ISO 4138. The circle is 40 m unless chosen, not 100 m, "
    "and is driven to the left only. The driver may run some metres wide, not 0.5 m, so the path's "
    "own curvature is used. Gradients are from 0.5 to 1.5 m/s². "
    "One gear is held from there, and the limit is the first peak of lateral acceleration.",
    STEERED,
    ON_A_SURFACE | {"radius": number(40, "m", 7, 200, "Radius of the circle")},
    {
        "max_lateral_acceleration": Metric(
            "Most lateral acceleration", "m/s^2", "g", "Held for a second on the circle"
        ),
        "understeer_gradient": _of_a_car("Understeer gradient", "Negative is oversteer"),
        "steering_wheel_gradient": _of_a_car(
            "Steering-wheel gradient", "The understeer gradient, at the steering wheel"
        ),
        "front_compliance": _of_a_car(
            "Front compliance", "Front slip angle per g; adds understeer"
        ),
        "rear_compliance": _of_a_car(
            "Rear compliance", "Rear slip angle per g; reduces understeer"
        ),
        "roll_steer": _of_a_car("Roll steer", "The understeer that toe changes with travel add"),
        "compliance_steer": _of_a_car("Compliance steer", "The understeer that the bushes add"),
        "column_steer": _of_a_car("Column steer", "The understeer that the steering's give adds"),
        "limit_understeer_gradient": _of_a_car(
            "Understeer near the limit",
            "The gradient from 70% to 90% of the most lateral acceleration",
        ),
        "limit_front_compliance": _of_a_car(
            "Front compliance near the limit", "Adds understeer near the limit"
        ),
        "limit_rear_compliance": _of_a_car(
            "Rear compliance near the limit", "Reduces understeer near the limit"
        ),
        "limit_roll_steer": _of_a_car(
            "Roll steer near the limit", "Adds understeer near the limit"
        ),
        "limit_compliance_steer": _of_a_car(
            "Compliance steer near the limit", "Adds understeer near the limit"
        ),
        "limit_column_steer": _of_a_car(
            "Column steer near the limit", "Adds understeer near the limit"
        ),
        "roll_gradient": Metric("Roll gradient", "rad/(m/s^2)", "deg/g", "Negative leans inwards"),
        "sideslip_gradient": Metric("Sideslip gradient", "rad/(m/s^2)", "deg/g"),
        "max_speed": Metric(
            "Speed at the limit",
            "m/s",
            "km/h",
            "Speed for the most lateral acceleration on this circle",
        ),
    },
    ("*.grip_used", "*.fz", "speed"),
    _circle,
)
