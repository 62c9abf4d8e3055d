"""A log made ready for replaying: what the driver did, and what the vehicle then did."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from presets.text.files import as_path
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, about, quoted, unknown
from sim.core.inputs import INPUTS
from sim.core.records import Floats
from workbench.files.logs.resampling import resampled, usual_step
from workbench.recording.even_columns import is_state
from workbench.recording.signals import bridged, lowpass
from workbench.recording.stepping import MOST_TICKS, RATE
from workbench.runs.log_inputs import steering_channel
from workbench.runs.logs import log_for, log_or_run
from workbench.runs.run import Run
from workbench.studies.comparison.speed_following import cut_off_for, speed_to_ask_for
from workbench.studies.comparison.stretches import MOVING, Stretch, find_stretches

CUT_OFF = 5.0  # Hz; a body's motion lies below it, and the vibration that it feels above
# They are sums over time, which drift apart in open loop, or they are not measurements.
_NOT_COMPARED = ("time", "x", "y", "z", "yaw", "knocked", "steering_wheel_angle", *INPUTS)
_GROUPS_NOT_COMPARED = ("energy.", "loss.", "lap.", "chassis.")
_ENGINE = ("rpm", "engine_torque", "engine_load", "clutch_torque", "clutch_slip")
_STARTING = ("yaw_rate", "sideslip", "roll", "ay", "x", "y", "yaw")


def named_log(source: Any, unnamed: str = "the log") -> tuple[str, Run]:
    if isinstance(source, Run):
        return unnamed, source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a log or the path of one, not {quoted(source)}")
    return as_path(source).name, log_or_run(source)


def filtered(time: Floats, values: Floats) -> Floats:
    """Samples too slow to hold anything above the cut-off stay as they are."""
    return lowpass(time, values, CUT_OFF) if time[1] - time[0] < 0.45 / CUT_OFF else values


def _has(log: Run, vehicle: Vehicle, name: str) -> bool:
    channel = vehicle.kind.channels.get(name)
    return bool(channel and log.has(name, channel.unit) and np.isfinite(log.part(name)).any())


def comparable_channels(log: Run, vehicle: Vehicle) -> list[str]:
    skipped = {*_NOT_COMPARED, *(() if _has(log, vehicle, "gear") else _ENGINE)}
    if vehicle.kind.presentation.leans:  # its rider steers, so the handlebar's angle is a result
        skipped.remove("steer_angle")
    return [
        name
        for name in vehicle.kind.channels
        if name not in skipped
        and not (name.startswith(_GROUPS_NOT_COMPARED) or name.endswith(".rotation"))
        and not is_state(name)
        and _has(log, vehicle, name)
    ]


def _checked_channels(log: Run, vehicle: Vehicle, channels: Iterable[str] | None) -> list[str]:
    if channels is None:
        return comparable_channels(log, vehicle)
    if not isinstance(channels, Iterable):
        raise InputError(f"channels: expected a list of names, not {quoted(channels)}")
    names = [channels] if isinstance(channels, str) else list(channels)
    for name in names:
        if not isinstance(name, str) or name not in vehicle.kind.channels:
            raise unknown("channel", name, vehicle.kind.channels)
        if not _has(log, vehicle, name):
            raise InputError(f"it has no {name} channel")
    return list(dict.fromkeys(names))


def _engaged(gear: Floats) -> Floats | None:
    """Many loggers show neutral during a shift, and the gearbox takes its own time over one."""
    if not len(engaged := np.flatnonzero(gear >= 1)):
        return None
    following = np.minimum(np.searchsorted(engaged, np.arange(len(gear))), len(engaged) - 1)
    return np.round(gear[engaged[following]])


def _steering_source(log: Run, vehicle: Vehicle) -> str:
    if vehicle.kind.presentation.leans:
        steered = _has(log, vehicle, "steer") and np.nan_to_num(log.part("steer")).any()
        if not steered and not _has(log, vehicle, "yaw_rate"):
            raise InputError("it has no yaw_rate channel, by which the rider follows its path")
        return "steer" if steered else "yaw_rate"
    if (name := steering_channel(log, vehicle)) is None:
        raise InputError("it has no steering channel: steer_angle, steering_wheel_angle or steer")
    return name


@dataclass(frozen=True, eq=False)
class LoggedDrive:
    """Its samples are at even steps from t = 0."""

    name: str
    time: Floats
    speed: Floats  # forwards, with no gaps
    steered_by: str  # the log's channel
    steering: Floats  # that channel, with no gaps
    gear: Floats | None
    hold_speed: Floats  # at each tick, for a first try
    speed_cut_off: float  # Hz, above which the speed is taken for noise
    state: dict[str, Floats]  # what a start can be taken from
    measured: dict[str, Floats]  # NaN outside the stretches
    stretches: list[Stretch]
    notices: tuple[str, ...]  # what was assumed in reading the log

    @classmethod
    def of(
        cls, name: str, log: Run, vehicle: Vehicle, channels: Iterable[str] | None = None
    ) -> Self:
        """It serves any vehicle of the same kind. Raises `InputError` if the log lacks what a
        replay needs."""
        if vehicle.kind.in_section:
            raise InputError(
                f"{vehicle.name} cannot be compared with a log: it does not steer, and its motion "
                "comes from the shape of the ground, which a log does not hold"
            )
        with about(name):
            log = log_for(log, vehicle)
            return cls._read(name, log, vehicle, _checked_channels(log, vehicle, channels))

    @classmethod
    def _read(cls, name: str, log: Run, vehicle: Vehicle, channels: list[str]) -> Self:
        clock = log["time"] - log["time"][0]
        if clock[-1] * RATE > MOST_TICKS:
            raise InputError(f"too long; allowed: up to {MOST_TICKS // RATE} s, so take some laps")
        step = max(usual_step(clock), clock[-1] / MOST_TICKS) or 1.0
        time = np.arange(math.floor(clock[-1] / step + 1e-6) + 1) * step

        def read(channel: str) -> Floats:
            return resampled(clock, log[channel], time, held=channel == "gear")

        if not (_has(log, vehicle, "speed") or _has(log, vehicle, "vx")):
            raise InputError("it has no speed channel")
        steered_by = _steering_source(log, vehicle)
        if len(time) < 3:
            raise InputError("it is too short to replay")
        state = {each: read(each) for each in _STARTING if _has(log, vehicle, each)}
        speed, steering = read("vx" if _has(log, vehicle, "vx") else "speed"), read(steered_by)
        if "sideslip" not in state and _has(log, vehicle, "vy"):
            state["sideslip"] = np.arctan2(read("vy"), np.maximum(speed, MOVING))
        state |= {each: filtered(time, state[each]) for each in state.keys() - {"x", "y", "yaw"}}
        signals = {} if vehicle.kind.presentation.leans else state
        if not (stretches := find_stretches(time, speed, steering, signals)):
            raise InputError(f"it is never under way, at over {MOVING:g} m/s, for a whole second")
        if "sideslip" in state and not _has(log, vehicle, "vx"):
            speed = speed * np.cos(np.nan_to_num(state["sideslip"]))
        counted = np.zeros(len(time), bool)
        for stretch in stretches:
            counted[stretch.first : stretch.end] = True
        measured = {each: np.where(counted, read(each), np.nan) for each in channels}
        measured = {each: v for each, v in measured.items() if np.isfinite(v).any()}
        speed, ticks = bridged(time, speed), np.arange(round(time[-1] * RATE) + 1) / RATE
        cut_off = cut_off_for(time, speed)
        hold_speed = speed_to_ask_for(time, speed, cut_off, ticks)
        gear = _engaged(read("gear")) if _has(log, vehicle, "gear") else None
        steering = bridged(time, steering)
        return cls(
            name,
            time,
            speed,
            steered_by,
            steering,
            gear,
            hold_speed,
            cut_off,
            state,
            measured,
            stretches,
            log.notices,
        )

    @property
    def ticks(self) -> Floats:
        """The time of each."""
        return np.arange(len(self.hold_speed)) / RATE

    def state_at(self, name: str, tick: int) -> float:
        """NaN if the log does not tell."""
        if name not in self.state:
            return math.nan
        return float(np.interp(tick / RATE, self.time, self.state[name]))
