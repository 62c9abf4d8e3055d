"""The figures of a spec sheet: one declaration each, and how each is read and written."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from presets.schema.checking import check, check_number
from presets.text.units import parse_quantity, spelled
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, quoted
from sim.core.parameters import Choice, Number, Parameter, Series, Text, Value, choice, number
from workbench.estimation.tyre_size import TyreSize, read_tyre_size

FIRMNESS = {"soft": 0.8, "medium": 1.0, "firm": 1.2, "very-firm": 1.45}  # of the ride frequencies
CVT = "cvt"
_SPEED = number(0, "rpm", 600, 22e3, "")
_SPLIT = re.compile(r"\s*([\d.,]+)[ %]*[/:]\s*[\d.,]+[ %]*")  # front and rear, as in 52/48
_TEXT = Text(default="", help="", longest=200)


class Figure(NamedTuple):
    title: str
    help: str
    parameter: Parameter


class SpeedRange(NamedTuple):
    """rpm. A turbocharged engine holds its peak over a range."""

    start: float
    end: float


_ALL: dict[str, tuple[str, str, Parameter | str]] = {  # a key stands for the vehicle's parameter
    "mass": ("Mass with driver", "Add about 75 kg to a kerb weight", number(0, "kg", 40, 20e3, "")),
    "front_weight": (
        "Front weight",
        "Share of the weight on the front axle",
        number(0, "", 0.25, 0.75, "", "%"),
    ),
    "com_height": ("COM height", "Height of the centre of mass", "chassis.com_height"),
    "wheelbase": ("Wheelbase", "Distance between the axles", "chassis.wheelbase"),
    "track": ("Track", "Distance between the front wheels' centres", "chassis.track"),
    "length": ("Length", "Overall length", "body.length"),
    "width": ("Width", "Overall width, without mirrors", "body.width"),
    "height": ("Height", "To the roof, or to the helmet of an open car's driver", "body.height"),
    "tyre": ("Tyre", "Such as 225/45 R17, or 10x4.5-5 in inches", _TEXT),
    "rear_tyre": ("Rear tyre", "If it differs from the front one", _TEXT),
    "ride": ("Ride", "How firm it is, for its class", choice("medium", tuple(FIRMNESS), "")),
    "paint": ("Paint", "Parameters offers any other colour", "body.paint"),
    "engine": ("Engine", "Piston engine or electric motor", "engine.type"),
    "cylinders": ("Cylinders", "They set the sound", "engine.cylinders"),
    "power": ("Power", "Peak power, in kW, hp or PS", number(0, "W", 500, 3e6, "", "kW")),
    "power_speed": ("Power at", "Engine speed of peak power, or a range: 5000-6500", _SPEED),
    "torque": ("Torque", "Peak torque, in N·m or lb-ft", number(0, "N*m", 2, 10e3, "")),
    "torque_speed": ("Torque at", "Engine speed of peak torque, or a range: 1500-4400", _SPEED),
    "redline": ("Redline", "Highest engine speed", number(0, "rpm", 1500, 25e3, "")),
    "gears": ("Gears", "How many, or their ratios (3.6; 2.1; 1.4; 1), or cvt", _TEXT),
    "final_drive": (
        "Final drive",
        "Ratio of the axle or the sprockets, times that of any primary drive",
        "gearbox.final_drive",
    ),
    "top_speed": ("Top speed", "Sets the drag, or a limiter", number(0, "m/s", 5, 140, "", "km/h")),
    "driven": ("Driven wheels", "Rear, all or front, or a motor in each", "drivetrain.layout"),
}
TITLES = {name: title for name, (title, _, _) in _ALL.items()}
PEAK_SPEEDS = "power_speed", "torque_speed"
PISTON_ONLY = "cylinders", *PEAK_SPEEDS


def figures_for(vehicle: Vehicle) -> dict[str, Figure]:
    """Those that apply to its kind, with that kind's limits."""
    figures = {
        name: Figure(title, help, vehicle.parameters[p] if isinstance(p, str) else p)
        for name, (title, help, p) in _ALL.items()
        if not isinstance(p, str) or p in vehicle
    }
    if "track" not in figures:  # on two wheels, that parameter is of the frame alone
        figures.pop("com_height", None)
    return figures


def shown(parameter: Parameter, value: float) -> str:
    assert isinstance(parameter, Number)
    return spelled(value, parameter.unit, parameter.shown_in, digits=4)


def _number(parameter: Parameter, raw: Any, typed: bool) -> float:
    assert isinstance(parameter, Number)
    if isinstance(raw, str):
        raw = parse_quantity(raw, parameter.unit, parameter.shown_in if typed else None)
    is_number = isinstance(raw, float | int) and abs(raw) < 1e300
    if is_number and not parameter.low <= raw <= parameter.high:
        ends = f"{shown(parameter, parameter.low)} to {shown(parameter, parameter.high)}"
        raise InputError(f"{shown(parameter, raw)} is out of range; allowed: {ends}")
    return check_number(parameter, raw)


def _speed_range(raw: Any) -> SpeedRange:
    ends = re.split(r"(?<=[\dm])\s*(?:[-–—]|to)\s*", raw) if isinstance(raw, str) else raw
    ends = ends if isinstance(ends, list | tuple) else [ends]
    if not 1 <= len(ends) <= 2:
        raise InputError(f"{quoted(raw)} is neither a speed nor a range such as 1500-4400")
    speeds = [_number(_SPEED, each, True) for each in ends]
    return SpeedRange(min(speeds), max(speeds))


def _gears(vehicle: Vehicle, raw: Any) -> int | str | tuple[float, ...]:
    """A count, `CVT`, or the ratios."""
    limits = vehicle.parameters["gearbox.ratios"]
    assert isinstance(limits, Series)
    if isinstance(raw, str):
        text = re.sub(r"[ -]?speed$", "", check(_TEXT, raw).strip("[] ").lower())
        if text == CVT:
            return CVT
        raw = re.sub(r"\s*:\s*1\b", "", text)  # as in 3.6:1
        raw = [each for each in re.split(r"[;/\s,]" if "." in raw else r"[;/\s]|,\s", raw) if each]
        if len(raw) == 1 and raw[0].isdecimal():
            raw = int(raw[0])
    if isinstance(raw, int) and not isinstance(raw, bool):
        if not 1 <= raw <= limits.most:
            raise InputError(f"{quoted(raw)} is out of range; allowed: 1 to {limits.most} gears")
        return raw
    listed = [raw] if isinstance(raw, float) else raw
    if isinstance(listed, list):  # no gearbox has a ratio of thousands, so a comma is decimal
        listed = [each.replace(",", ".") if isinstance(each, str) else each for each in listed]
    ratios: tuple[float, ...] = check(limits, listed)
    if any(higher >= lower for lower, higher in pairwise(ratios)):
        raise InputError("each ratio must be less than the one before it")
    return ratios


def _tyre(vehicle: Vehicle, raw: Any) -> TyreSize:
    size = read_tyre_size(raw)
    for word, key, value, factor in (
        ("across", "radius", size.radius, 2000),
        ("wide", "width", size.width, 1000),
    ):
        limits = vehicle.parameters[f"tyres.front.{key}"]
        assert isinstance(limits, Number)
        if not limits.low <= value <= limits.high:
            raise InputError(
                f"it would be {factor * value:.0f} mm {word}; "
                f"allowed: {factor * limits.low:.0f} to {factor * limits.high:.0f} mm"
            )
    return size


def read_figure(vehicle: Vehicle, name: str, raw: Any, typed: bool) -> Value:
    """A bare number is SI, unless it was `typed` in a form that shows another unit."""
    parameter = figures_for(vehicle)[name].parameter
    if name in PEAK_SPEEDS:
        return _speed_range(raw)
    if name == "gears":
        return _gears(vehicle, raw)
    if name in ("tyre", "rear_tyre"):
        return _tyre(vehicle, raw)
    if isinstance(parameter, Choice):
        return check(parameter, str(raw).replace(" ", "-"))
    if name == "front_weight" and isinstance(raw, str) and (split := _SPLIT.fullmatch(raw[:40])):
        raw = f"{split[1]} %"
    return _number(parameter, raw, typed)


def figure_text(figure: Figure, value: Value) -> str:
    """As a form shows it, without the unit. It reads back as much the same figure."""
    if isinstance(value, SpeedRange):
        return "-".join(dict.fromkeys(f"{round(end, -1):.0f}" for end in value))
    if isinstance(figure.parameter, Number):
        return re.split("[ °]", shown(figure.parameter, value))[0]
    if isinstance(value, tuple) and not isinstance(value, TyreSize):
        return "; ".join(f"{ratio:g}" for ratio in value)
    return str(value)
