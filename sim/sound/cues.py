"""Turns channels into the synthesiser's cues. It takes every tick in turn, so nothing short is
missed, and it knows channels only by name, so it serves any kind of vehicle."""

import math
from collections.abc import Iterable, Mapping
from typing import Annotated

from sim.core.records import Floats, Record, Records, allocate
from sim.jit.decorators import kernel, rare_kernel
from sim.world.surfaces import SURFACE_NAMES

MOST_WHEELS = 8
HARD_STROKE = 4.0  # m/s of compression that bangs without a bump stop
_SILENT_STROKE = 0.3  # m/s; a wheel that settles on its stop more slowly is silent
_LANDING_GAP = 0.35  # s without a bang, after which the next is a new impact
_COLLISION_GAP = 0.15  # s
_ATTACK = 0.04  # s in which an event's strength may still grow
_IMPACT_JUMP = 2.0  # m/s² by which `impact` must jump
_LIGHTEST_SHOCK = 0.03  # m/s; the change of speed in the lightest of collisions
_LIFT_RPM, _CRAWL = 3000.0, 4.0  # afterfire needs more than these, in rpm and m/s
_SLIDE_ONSET, _FULL_SLIDE = 0.5, 5.0  # m/s of sliding: silent below, and half of full level
_RELEASE = 0.04  # s in which a tyre's sound dies
_MOST = 1e6  # a logged value beyond this is taken as this
_SQUEAL_AND_CRUNCH = {"asphalt": (1, 0), "wet": (0.3, 0), "gravel": (0, 1), "dirt": (0, 0.7)}
_SQUEAL_AND_CRUNCH |= {"snow": (0, 0.45), "ice": (0.08, 0)}
_SQUEALS = tuple(float(_SQUEAL_AND_CRUNCH[name][0]) for name in SURFACE_NAMES)
_CRUNCHES = tuple(float(_SQUEAL_AND_CRUNCH[name][1]) for name in SURFACE_NAMES)


class WheelChannelMap(Record):
    sliding: int
    fz: int
    surface: int
    travel: int


class ChannelMap(Record):
    """The column of each channel, or -1 if it is absent."""

    rpm: int
    engine_load: int
    throttle: int
    brake: int
    rear_brake: int
    gear: int
    speed: int
    bump_stop: int
    impact: int
    thruster: int
    restarted: int  # not a channel: 1 in the first row after a reset
    wheels: Annotated[list[WheelChannelMap], MOST_WHEELS]
    wheel_count: int
    period: float  # s a tick


_BODY_CHANNELS = [
    name
    for name, kind in ChannelMap.__annotations__.items()
    if kind is int and name != "wheel_count"
]
_WHEEL_CHANNELS = list(WheelChannelMap.__annotations__)


class Event(Record):
    count: int
    strength: float  # of the last, 0 to 1
    age: float  # s since it began
    quiet_for: float  # s since its cause was last seen


class Cues(Record):
    rpm: float
    load: float
    speed: float
    thruster: float
    squeal: float  # these three are about 1 at their loudest
    crunch: float
    scrape: float
    bang: Event
    collision: Event
    lift_off: Event
    downshift: Event
    travels: Annotated[list[float], MOST_WHEELS]
    stroke: float  # m/s; the fastest of late
    on_stop: bool
    pressed: float  # m/s²; the lasting part of `impact`
    shock: float  # m/s; the change of speed that the rest has made of late
    primed: bool  # there is fuel in the exhaust
    gear: float


def _wheels_among(names: Iterable[str]) -> list[str]:
    parts = (name.rpartition(".") for name in names)
    wheels = dict.fromkeys(stem for stem, _, last in parts if stem and last in _WHEEL_CHANNELS)
    return list(wheels)[:MOST_WHEELS]


def channels_with_sound(names: list[str]) -> list[str]:
    """The channels among `names` that drive a sound."""
    of_wheels = [f"{wheel}.{name}" for wheel in _wheels_among(names) for name in _WHEEL_CHANNELS]
    return [name for name in _BODY_CHANNELS + of_wheels if name in names]


def channel_map_of(columns: Mapping[str, int], rate: float) -> Records:
    channel_map, wheels = allocate(ChannelMap), _wheels_among(columns)
    for name in _BODY_CHANNELS:
        channel_map[name] = columns.get(name, -1)
    for name in _WHEEL_CHANNELS:
        found = [columns.get(f"{wheel}.{name}", -1) for wheel in wheels]
        channel_map["wheels"][name][0, : len(wheels)] = found
    channel_map["wheel_count"], channel_map["period"] = len(wheels), 1 / rate
    return channel_map


@rare_kernel
def _read(row: Floats, column: int, absent: float) -> float:
    if column < 0 or math.isnan(row[column]):
        return absent
    return min(max(row[column], -_MOST), _MOST)


@rare_kernel
def _detect_event(event: Event, cause: bool, strength: float, apart: float, dt: float) -> None:
    """Causes less than `apart` seconds from each other are one event."""
    event.age, event.quiet_for = event.age + dt, event.quiet_for + dt
    if cause and (event.quiet_for > apart or event.count == 0):
        event.count, event.strength, event.age = event.count + 1, 0.0, 0.0
    if cause:
        event.quiet_for = 0.0
    if event.age < _ATTACK:
        event.strength = max(event.strength, min(strength, 1.0))


@kernel
def _update_tyre_cues(cues: Cues, channel_map: ChannelMap, row: Floats) -> None:
    squeal = crunch = 0.0
    for i in range(channel_map.wheel_count):
        wheel = channel_map.wheels[i]
        surface = min(max(int(_read(row, wheel.surface, 0.0)), 0), len(_SQUEALS) - 1)
        bearing = min(max(_read(row, wheel.fz, _MOST) / 1500.0, 0.0), 1.0)
        slide = max(_read(row, wheel.sliding, 0.0) - _SLIDE_ONSET, 0.0)
        slide /= slide + _FULL_SLIDE
        rolling = 0.3 * cues.speed / (cues.speed + 15.0)  # loose ground sounds without sliding
        squeal += bearing * (_SQUEALS[surface] * slide) ** 2
        crunch += bearing * (_CRUNCHES[surface] * (slide + rolling)) ** 2
    kept = math.exp(-channel_map.period / _RELEASE)
    cues.squeal = max(0.6 * math.sqrt(squeal), kept * cues.squeal, 1e-12)
    cues.crunch = max(0.6 * math.sqrt(crunch), kept * cues.crunch, 1e-12)


@kernel
def _update_impact_cues(cues: Cues, channel_map: ChannelMap, row: Floats, first: bool) -> None:
    dt, stroke = channel_map.period, 0.0
    for i in range(channel_map.wheel_count):
        travel = _read(row, channel_map.wheels[i].travel, cues.travels[i])
        stroke, cues.travels[i] = max(stroke, (travel - cues.travels[i]) / dt), travel
    on_stop = _read(row, channel_map.bump_stop, 0.0) > 0.0
    impact = max(_read(row, channel_map.impact, 0.0), 0.0)
    if first:
        stroke, cues.stroke, cues.on_stop, cues.pressed = 0.0, 0.0, on_stop, impact
    cues.stroke = max(stroke, cues.stroke - 30.0 * dt)
    struck = on_stop and not cues.on_stop and cues.stroke > _SILENT_STROKE
    _detect_event(cues.bang, struck or stroke > HARD_STROKE, cues.stroke / 5.5, _LANDING_GAP, dt)
    cues.on_stop = on_stop

    # A cone changes the speed by a thousandth of what a wall does, hence the logarithm.
    jump = impact - 1.5 * cues.pressed
    cues.shock = cues.shock * math.exp(-dt / _ATTACK) + max(jump, 1e-9) * dt
    strength = 0.15 + 0.13 * math.log(max(cues.shock / _LIGHTEST_SHOCK, 1.0))
    harder = strength > cues.collision.strength + 0.3 and cues.collision.age > _ATTACK
    gap = 0.0 if harder else _COLLISION_GAP
    _detect_event(cues.collision, jump > _IMPACT_JUMP, strength, gap, dt)
    cues.pressed += (impact + 1e-12 - cues.pressed) * dt / (dt + 0.06)
    cues.scrape = min(min(cues.pressed, impact) / 10.0, 1.0) * cues.speed / (cues.speed + 8.0)


@kernel
def _update_engine_cues(cues: Cues, channel_map: ChannelMap, row: Floats, first: bool) -> None:
    throttle = _read(row, channel_map.throttle, _read(row, channel_map.engine_load, 0.5))
    cues.load = min(max(_read(row, channel_map.engine_load, throttle), 0.0), 1.0)
    cues.rpm = min(abs(_read(row, channel_map.rpm, 0.0)), 30e3)
    gear = _read(row, channel_map.gear, 0.0)
    if first:
        cues.primed, cues.gear = False, gear
    moving = cues.speed > _CRAWL or channel_map.speed < 0
    cut = throttle < 0.05 and cues.load < 0.03  # a shift or the limiter leaves the pedal down
    lifted = cut and cues.primed != 0 and cues.rpm > _LIFT_RPM and moving
    _detect_event(cues.lift_off, lifted, 0.4 + cues.rpm / 10e3, 0.5, channel_map.period)
    cues.primed = (cues.primed != 0 or min(throttle, cues.load) > 0.2) and not cut

    brake = max(_read(row, channel_map.brake, 0.0), _read(row, channel_map.rear_brake, 0.0))
    braking = brake > 0.05
    shifted = 0.0 < gear < cues.gear and braking and moving and cues.rpm > 0.0
    _detect_event(cues.downshift, shifted, 0.4 + cues.rpm / 10e3, 0.1, channel_map.period)
    if gear != 0.0:  # a logged gearbox passes through neutral
        cues.gear = gear


@rare_kernel
def update_cues(cues: Cues, channel_map: ChannelMap, row: Floats, first: bool) -> None:
    """Take in one tick. The `first` after a break is no change, and so starts nothing."""
    first = first or _read(row, channel_map.restarted, 0.0) > 0.0
    cues.speed = abs(_read(row, channel_map.speed, 0.0))
    cues.thruster = abs(_read(row, channel_map.thruster, 0.0))
    _update_engine_cues(cues, channel_map, row, first)
    _update_tyre_cues(cues, channel_map, row)
    _update_impact_cues(cues, channel_map, row, first)
