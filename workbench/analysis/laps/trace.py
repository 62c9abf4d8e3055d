"""One lap, or any other stretch of a run, from its exact start to its exact end."""

import math
from functools import cached_property

import numpy as np

from sim.core.errors import InputError
from sim.core.records import Floats
from workbench.analysis.laps.line import Line
from workbench.recording.distance import UNDER_WAY, distance_from, tells_distance
from workbench.recording.even_columns import is_state
from workbench.recording.laps import LapSpan
from workbench.recording.recording import Recording
from workbench.recording.signals import bridged, derivative, integral

_SHORTEST = 1.0  # m
_CRAWL = 3.0  # m/s, below which ay / v says nothing of the rate of turn


def _distance_over(run: Recording, first: int, end: int) -> Floats:
    """A logger's own distance is passed over if it starts again, as some do on each lap."""
    time = run.part("time", first, end)
    if run.has("distance", "m"):
        steps = np.diff(distance := bridged(time, run.part("distance", first, end)))
        if (steps >= 0).all() and steps.any():
            return distance
    units = {name: run.unit(name) for name in ("time", "speed", "x", "y") if name in run}
    if tells_distance(units):
        return distance_from({name: run.part(name, first, end) for name in units}, units)
    if run.has("distance", "m"):
        return np.append(0.0, np.cumsum(np.maximum(steps, 0)))
    raise InputError("this run has no speed, distance or position, so its distance is not known")


class LapTrace:
    """A stretch that is no whole lap leaves out any standing at its ends."""

    def __init__(self, run: Recording, span: LapSpan) -> None:
        first, last = span.ticks(run.part("time"))
        time, distance = run.part("time", first, last + 1), _distance_over(run, first, last + 1)
        if distance[-1] - distance[0] < _SHORTEST:
            raise InputError("the vehicle has not moved yet")
        if not span.number:
            off, still = np.searchsorted(distance, (distance[0] + UNDER_WAY, distance[-1] - 1e-3))
            span = span._replace(
                start=max(span.start, float(time[off - 1])), end=min(span.end, float(time[still]))
            )
        self.run, self.span, self._ticks, self._sampled_at = run, span, (first, last + 1), time
        inside = time[(span.start + 1e-9 < time) & (time < span.end - 1e-9)]
        self.time: Floats = np.concatenate([[span.start], inside, [span.end]])  # the run's own
        self.distance: Floats = np.interp(self.time, time, distance)
        self.distance -= self.distance[0]
        self.length = float(self.distance[-1])

    def values(
        self, name: str, times: Floats | None = None, run: Recording | None = None
    ) -> Floats:
        """At its own times, unless others are given. `run` is its run with more channels."""
        times = self.time if times is None else times
        values = (self.run if run is None else run).part(name, *self._ticks)
        if not is_state(name):
            return np.interp(times, self._sampled_at, values)
        held = np.searchsorted(self._sampled_at, times + 1e-9) - 1
        return np.where(np.isnan(times), np.nan, values[np.maximum(held, 0)])

    def _has(self, name: str, unit: str) -> bool:
        return self.run.has(name, unit) and bool(np.isfinite(self.values(name)).any())

    @cached_property
    def speed(self) -> Floats:
        if self._has("speed", "m/s"):
            return self.values("speed")
        return derivative(self.time, self.distance)

    @cached_property
    def has_position(self) -> bool:
        return self._has("x", "m") and self._has("y", "m")

    @cached_property
    def line(self) -> Line | None:
        """Its path. Without a position it is reckoned from the rate of turn, if there is one."""
        if self.has_position:
            x, y = (bridged(self.time, self.values(axis)) for axis in "xy")
            return Line(self.distance, x + 1j * y)
        if self._has("yaw_rate", "rad/s"):
            return self._reckoned(self.values("yaw_rate"))
        if self._has("ay", "m/s^2"):
            return self._reckoned(self.values("ay") / np.maximum(self.speed, _CRAWL))
        return None

    def _reckoned(self, turn_rate: Floats) -> Line:
        """A path that nearly closes is closed, by spreading the sensors' drift along it."""
        heading = integral(self.time, turn_rate)
        once_round = abs(abs(heading[-1]) - math.tau) < 0.1 * math.tau
        if once_round:
            drift = heading[-1] - math.copysign(math.tau, heading[-1])
            heading -= drift * (self.time - self.time[0]) / self.span.duration
        x, y = (integral(self.distance, part(heading)) for part in (np.cos, np.sin))
        place = x + 1j * y
        if self.span.number or (once_round and abs(place[-1]) < 0.1 * self.length):
            place -= place[-1] * self.distance / self.length
        return Line(self.distance, place)
