"""Round a circle at a rising speed, until the vehicle can no longer stay on it."""

import functools
import math
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from presets.library import Map, Vehicle
from sim.parameters import Values, number
from sim.records import Floats
from sim.vectors import GRAVITY
from workbench.manoeuvres.definition import ON_A_SURFACE, Findings, Manoeuvre, Metric
from workbench.manoeuvres.plots import LATERAL, line, marks
from workbench.manoeuvres.signals import level_turn, moving_mean
from workbench.manoeuvres.steering import SPUN
from workbench.manoeuvres.traits import STEERED, UPRIGHT
from workbench.manoeuvres.trial import Trial, UnfinishedError, built_map, clock, grip_of, ticks_in
from workbench.tyres.chart import Axis, Chart

# Accelerations are for asphalt, and scale with the surface's grip.
_LEVELS = np.array([0.5, 1.0, 1.5])  # m/s², each held, since gaining speed shifts the load
_DWELL, _CHANGE = 8.0, 2.5  # s
_ENDS = _DWELL * np.arange(1, len(_LEVELS) + 1)
_RISE, _HIGHEST = 0.2, 32.0  # m/s² a second from then on, and where that ends
_OFF_LINE = 3.0  # m
_STALLED = 8.0  # s with no more lateral acceleration


@functools.lru_cache(maxsize=8)
def _pad(surface: str, radius: float) -> Map:
    """The start is at the origin, and the centre to its left."""

    def ring(size: float, count: int) -> list[list[float]]:
        angles = np.linspace(0.0, math.tau, count, endpoint=False)
        return np.column_stack([size * np.sin(angles), radius - size * np.cos(angles)]).tolist()

    return built_map(
        "test circle",
        {
            "surface": surface,
            "route.points": ring(radius, 48),
            "roads": [{"points": ring(radius, 24), "width": 10}],
            "rings": [{"y": radius, "radius": radius, "dash": 2, "paint": "yellow"}],
            "cones": [{"x": x, "y": y} for x, y in ring(radius - _OFF_LINE - 1.5, 24)],
        },
    )


def _speeds(radius: float, grip: float) -> Floats:
    last = _ENDS[-1] + (_HIGHEST - _LEVELS[-1]) / _RISE
    times = [*np.column_stack([_ENDS - _DWELL + _CHANGE, _ENDS]).ravel(), last]
    lateral = np.interp(clock(last), times, [*np.repeat(_LEVELS, 2), _HIGHEST])
    return np.sqrt(grip * lateral * radius)


def _lost(trial: Trial, radius: float, since: int = 0) -> NDArray[np.bool_]:
    wide = np.hypot(trial["x"][since:], trial["y"][since:] - radius) - radius
    spun = np.abs(trial["sideslip"][since:]) > SPUN
    return (np.abs(wide) > _OFF_LINE) | spun | (trial["flag.crashed"][since:] > 0)


def _circle(vehicle: Vehicle, options: Values, found: Findings) -> None:
    radius, surface = options["radius"], options["surface"]
    speeds = _speeds(radius, grip_of(surface))
    start, inputs = {"speed": float(speeds[0])}, {"autopilot": 1.0, "hold_speed": speeds}
    trial = found.begin(
        Trial(vehicle, _pad(surface, radius), (len(speeds) - 1) / 240, start, inputs)
    )
    trial.advance(_ENDS[-1])
    if _lost(trial, radius).any():
        raise UnfinishedError("it could not follow the circle, even slowly")
    held = [slice(ticks_in(end - 1), ticks_in(end)) for end in _ENDS]

    def at_the_limit() -> bool:
        stalled = trial["speed"].argmax() < trial.tick - ticks_in(_STALLED)
        return bool(_lost(trial, radius, trial.tick)[0] or stalled)

    with suppress(UnfinishedError):  # going over is one way to find the limit
        trial.until(at_the_limit, 1.0)
    lost = _lost(trial, radius)
    kept = slice(int(lost.argmax()) if lost.any() else None)
    rate, _ = level_turn(trial)
    course = np.unwrap(np.arctan2(np.diff(trial["y"]), np.diff(trial["x"])))
    lateral = np.gradient(np.append(course, course[-1]), trial["time"]) * trial["speed"]
    # What the steering has beyond that which the geometry of the turn needs.
    extra = trial["steer_angle"] - np.arctan(vehicle["chassis.wheelbase"] * rate / trial["speed"])
    levels = [lateral[each].mean() for each in held]
    if np.ptp(levels) < 0.5 * np.ptp(_LEVELS) * grip_of(surface):
        raise UnfinishedError("it could not reach the speeds asked for")
    smooth = moving_mean(lateral[kept], 1.0)
    rising = slice(ticks_in(_DWELL - 1), int(smooth.argmax()) + 1)
    for name, title, values in (
        ("understeer", "Steering beyond the geometric angle", extra),
        ("roll", "Roll", trial["roll"]),
        ("sideslip", "Sideslip", trial["sideslip"]),
    ):
        steady = [values[each].mean() for each in held]
        found.metrics[f"{name}_gradient"] = np.polyfit(levels, steady, 1)[0]
        curve = line("", smooth[rising], moving_mean(values[kept], 1.0)[rising])
        series = [curve, marks("held, for the gradient", levels, steady)]
        angle = Axis(name, "Angle", "rad", "deg")
        found.charts.append(Chart(title, LATERAL, angle, series))
    found.metrics["max_lateral_acceleration"] = smooth.max()
    found.metrics["max_speed"] = math.sqrt(smooth.max() * radius)
    if smooth.max() > 0.95 * _HIGHEST * grip_of(surface):
        del found.metrics["max_lateral_acceleration"], found.metrics["max_speed"]
        raise UnfinishedError(f"it had found no limit by {smooth.max() / GRAVITY:.1f} g")


SKIDPAD = Manoeuvre(
    "skidpad",
    "Skidpad",
    "Round a circle, at three steady speeds and then ever faster, to the limit.",
    "After the constant-radius method of ISO 4138. The circle is 40 m unless chosen, not 100 m, "
    "and is driven to the left only. The driver may run 3 m wide, not 0.5 m, so the path's own "
    "curvature is used. Angles are at the road wheels, and gradients are from 0.5 to 1.5 m/s².",
    STEERED,
    ON_A_SURFACE | {"radius": number(40, "m", 15, 200, "Of the circle")},
    {
        "max_lateral_acceleration": Metric(
            "Most lateral acceleration", "m/s^2", "g", "Held for a second on the circle"
        ),
        "understeer_gradient": Metric(
            "Understeer gradient", "rad/(m/s^2)", "deg/g", "Negative is oversteer", (UPRIGHT,)
        ),
        "roll_gradient": Metric("Roll gradient", "rad/(m/s^2)", "deg/g", "Negative leans inwards"),
        "sideslip_gradient": Metric("Sideslip gradient", "rad/(m/s^2)", "deg/g"),
        "max_speed": Metric("Speed at the limit", "m/s", "km/h", "That gives it on this circle"),
    },
    ("*.grip_used", "*.fz", "speed"),
    _circle,
)
