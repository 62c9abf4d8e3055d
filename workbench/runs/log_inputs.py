"""What a driver did in a log, as the inputs of a simulation."""

from typing import Any

import numpy as np

from presets.text.files import PathLike
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError
from sim.core.inputs import HELD_INPUTS, INPUTS, START
from sim.core.parameters import Number, Parameter
from sim.core.records import Floats
from workbench.files.logs.columns import PEDALS
from workbench.recording.signals import bridged
from workbench.runs.logs import log_for
from workbench.runs.run import Run

_NOISE = 0.02  # of an input's range; sensors stray this far past it, which deserves no notice


class LoggedInputs(dict[str, Any]):
    """`duration`, `start` and `inputs` for `simulate`."""

    notices: tuple[str, ...] = ()


def _range_of(parameter: Parameter) -> tuple[float, float]:
    assert isinstance(parameter, Number)
    return parameter.low, parameter.high


def _bridged(time: Floats, values: Floats, held: bool) -> Floats:
    if held:
        known = np.flatnonzero(np.isfinite(values))
        before = np.searchsorted(known, np.arange(len(time)), side="right") - 1
        return np.round(values[known[np.maximum(before, 0)]])
    return bridged(time, values)


def steering_channel(log: Run, vehicle: Vehicle) -> str | None:
    """The one that says best how the road wheels were turned. An angle that is always zero
    comes last, as that is what a vehicle with no wheels records."""
    names = ["steer_angle", *["steering_wheel_angle"] * ("steering.ratio" in vehicle), "steer"]
    logged = [name for name in names if name in log and np.isfinite(log.part(name)).any()]
    moving = [name for name in logged if np.nan_to_num(log.part(name)).any()]
    return moving[0] if moving else logged[-1] if logged else None


def road_wheel_angle(channel: str, angle: Floats, vehicle: Vehicle) -> Floats:
    return angle / vehicle["steering.ratio"] if channel == "steering_wheel_angle" else angle


def log_inputs(
    log: Run | PathLike, vehicle: Vehicle | PathLike, follow_speed: bool = False
) -> LoggedInputs:
    """Use as `simulate(vehicle, **log_inputs(log, vehicle))`. With `follow_speed`, or if the log
    has neither throttle nor brake, a driver works the pedals and gears to hold its speed."""
    vehicle = load_vehicle(vehicle)
    run = log_for(log, vehicle)
    steering = steering_channel(run, vehicle) or "steer"
    wanted = ("speed", steering, "lean", "gear", *PEDALS)
    has = {name for name in wanted if name in run and np.isfinite(run[name]).any()}
    if follow_speed and "speed" not in has:
        raise InputError("the log has no speed to follow")
    follow_speed |= "speed" in has and not has & {"throttle", "brake"}
    sources = {"hold_speed": "speed"} if follow_speed else {n: n for n in (*PEDALS, "gear")}
    sources |= {"steer" if steering == "steer" else "steer_angle": steering, "lean": "lean"}
    gears = len(vehicle.values.get("gearbox.ratios", (1,)))
    time, notices = run["time"] - run["time"][0], []
    inputs = {"time": time}
    for name, channel in sources.items():
        if channel not in has:
            continue
        if np.isnan(values := run[channel]).any():
            notices.append(f"{channel} is carried across its gaps")
        values = road_wheel_angle(channel, _bridged(time, values, name in HELD_INPUTS), vehicle)
        low, high = (-1, gears) if name == "gear" else _range_of(INPUTS[name])
        inputs[name] = np.clip(values, low, high)
        if np.abs(values - inputs[name]).max() > _NOISE * (high - low):
            notices.append(
                f"{channel} runs from {values.min():.3g} to {values.max():.3g}, "
                f"and is cut to between {low:g} and {high:g}"
            )
    if len(inputs) == 1:
        raise InputError("no column is matched to speed, throttle, brake, steer or steer_angle")
    start = {}
    if "speed" in has:
        speed = _bridged(time, run["speed"], held=False)[0]
        start["speed"] = float(np.clip(speed, *_range_of(START["speed"])))
    result = LoggedInputs(duration=float(time[-1]), start=start, inputs=inputs)
    result.notices = tuple(notices)
    return result
