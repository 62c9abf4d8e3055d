"""A log's motion, smoothed until its sensors can be compared with one another."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sim.core.records import Floats
from workbench.files.logs.columns import Column, time_bases
from workbench.files.logs.matching.match import Match, Matches
from workbench.files.logs.position import fixes_of, without_repeats
from workbench.files.logs.resampling import resampled, usual_step
from workbench.recording.signals import integral

CLEAR, UNRELATED = 0.9, 0.5  # correlations
BRISK = 0.3  # m/s²; less acceleration than this is lost in a road's slope and camber
_STEP, _SMOOTHING = 0.1, 0.5  # s; the second is the standard deviation of a Gaussian
_MOST_SAMPLES, _FEWEST_SAMPLES = 200_000, 10
_MOVING = 3.0  # m/s
_LATE_FIXES = 0.25  # s between fixes, from which a receiver may be a second late


class Agreement(NamedTuple):
    """Of a signal with what it should be."""

    correlation: float = 0.0
    gain: float = 0.0  # the signal over the reference
    known: bool = False  # whether the reference did enough to tell
    steady: bool = False  # the reference hardly varied, so levels were compared and not shapes

    @property
    def is_clear(self) -> bool:
        return abs(self.correlation) > CLEAR

    @property
    def likeness(self) -> float:
        """Of shapes alone, as any constant is like any other."""
        return 0.0 if self.steady else abs(self.correlation)


def agreement(signal: Floats | None, reference: Floats | None, least: float = 0.0) -> Agreement:
    """The reference must vary by more than `least`, or hold steady at five times that."""
    if signal is None or reference is None:
        return Agreement()
    both = np.isfinite(signal) & np.isfinite(reference)
    if both.sum() < _FEWEST_SAMPLES:
        return Agreement()
    signal, reference = signal[both], reference[both]
    steady = bool(reference.std() < 0.3 * rms(reference))
    if not steady:
        signal, reference = signal - signal.mean(), reference - reference.mean()
    if not least * (5 if steady else 1) < rms(reference) < math.inf:
        return Agreement()
    gain = float(signal @ reference / (reference @ reference))
    size = rms(signal)
    return Agreement(gain * rms(reference) / size if size > 1e-9 else 0.0, gain, True, steady)


def rms(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return math.sqrt(known @ known / len(known)) if len(known) else 0.0


class Motion:
    """Signals are NaN where they are not known. It changes `matches` as they are corrected."""

    def __init__(self, columns: list[Column], matches: Matches, fixed: Collection[str]) -> None:
        """`fixed` names the columns whose matches must stay."""
        self.columns, self.matches, self.fixed = {c.name: c for c in columns}, matches, fixed
        clocks = time_bases(columns)
        start, end = min(each[0] for each in clocks), max(each[-1] for each in clocks)
        self.step = max(_STEP, min(map(usual_step, clocks)), (end - start) / _MOST_SAMPLES)
        self.time: Floats = start + self.step * np.arange(int((end - start) / self.step) + 2)
        reach = round(3 * _SMOOTHING / self.step)
        self._kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * self.step / _SMOOTHING) ** 2)
        self._smoothed: dict[str, Floats] = {}
        self.on_earth = self.has("latitude") and self.has("longitude")
        self.path_speed, self._path_turn = self._path()

    def name_of(self, channel: str) -> str:
        """Of the column that is matched to it, or empty."""
        named = (name for name, match in self.matches.items() if match.channel == channel)
        return next((name for name in named if name in self.columns), "")

    def has(self, channel: str) -> bool:
        return bool(self.name_of(channel))

    def is_free(self, channel: str) -> bool:
        return self.has(channel) and self.name_of(channel) not in self.fixed

    def match(self, channel: str) -> Match:
        return self.matches[self.name_of(channel)]

    def set_match(self, channel: str, match: Match) -> None:
        self.matches[self.name_of(channel)] = match

    def report(self, channel: str, doubt: str) -> None:
        self.set_match(channel, self.match(channel).doubting(doubt))

    def _smooth(self, time: Floats, values: Floats) -> Floats:
        even = resampled(time, values, self.time, held=False)
        time, values = time[np.isfinite(values)], values[np.isfinite(values)]
        if 0 < usual_step(time) < self.step / 2:  # the mean of each step, or vibration would alias
            area = integral(time, values)
            before, after = (np.interp(self.time + s * self.step, time, area) for s in (-0.5, 0.5))
            even = np.where(np.isnan(even), np.nan, (after - before) / self.step)
        if len(time):
            even = np.where((time[0] < self.time) & (self.time < time[-1]), even, np.nan)
        padded = np.pad(even, len(self._kernel) // 2, constant_values=np.nan)
        return np.asarray(np.convolve(padded, self._kernel / self._kernel.sum(), "valid"), float)

    def logged(self, name: str) -> Floats:
        """A column, in its own unit."""
        if name not in self._smoothed:
            column = self.columns[name]
            assert column.time is not None
            time, values = column.time, column.samples
            if name == self.name_of("speed"):  # it may be repeated from one GPS fix to the next
                time, values = without_repeats(time, values)
            self._smoothed[name] = self._smooth(time, values)
        return self._smoothed[name]

    def signal(self, channel: str) -> Floats | None:
        """As it is now matched."""
        name = self.name_of(channel)
        return self.matches[name].channel_from(name, self.logged, self.time) if name else None

    def _rate_of(self, values: Floats) -> Floats:
        return np.asarray(np.gradient(values, self.step))

    def _path(self) -> tuple[Floats | None, Floats | None]:
        """The speed along it, and its rate of turn: (x′y″ - y′x″) / (x′² + y′²)."""
        late = False
        if self.on_earth:
            fixes = fixes_of(list(self.columns.values()), self.matches)
            x, y = (self._smooth(fixes.time, part) for part in (fixes.place.real, fixes.place.imag))
            late = usual_step(fixes.time) > _LATE_FIXES
        elif (east := self.signal("x")) is None or (north := self.signal("y")) is None:
            return None, None
        else:
            x, y = east, north
        east, north = self._rate_of(x), self._rate_of(y)
        speed = np.hypot(east, north)
        turn = (east * self._rate_of(north) - north * self._rate_of(east)) / speed**2
        turn[~(speed > _MOVING)] = np.nan
        second = max(round(1 / self.step), 1)
        if late and agreement(turn[second:], turn[:-second]).correlation < 0:
            return speed, None  # in a slalom, a second's delay looks like the other sign
        return speed, turn

    @property
    def speed(self) -> Floats | None:
        """NaN at a crawl."""
        found = (self.signal("speed"), self.signal("vx"), self.path_speed)
        speed = next((each for each in found if each is not None), None)
        return None if speed is None else np.where(speed > _MOVING, speed, np.nan)

    @property
    def speed_over_path(self) -> float | None:
        """The ratio of the two speeds, if it is much the same throughout."""
        if (speed := self.signal("speed")) is None or self.path_speed is None:
            return None
        ratios = (speed / self.path_speed)[(self.path_speed > _MOVING) & np.isfinite(speed)]
        if len(ratios) < _FEWEST_SAMPLES:
            return None
        low, ratio, high = np.quantile(ratios, (0.25, 0.5, 0.75))
        return float(ratio) if high - low < 0.2 * ratio else None

    @property
    def path_turn(self) -> Floats | None:
        """None if the path does not fit the speed, as when a game's y points up."""
        fits = not self.has("speed") or abs((self.speed_over_path or 0) - 1) < 0.2
        return self._path_turn if fits else None

    @property
    def along(self) -> Floats | None:
        """What ax should be: dv/dt."""
        return None if (speed := self.speed) is None else self._rate_of(speed)

    def across(self, turn: Floats | None) -> Floats | None:
        """What ay should be at a rate of turn: v·r."""
        return None if turn is None or (speed := self.speed) is None else speed * turn

    @property
    def cornering(self) -> tuple[Floats | None, str]:
        """What ay should be by the best evidence, and that evidence in words."""
        if (turn := self.path_turn) is not None:
            return self.across(turn), "the path's turning"
        return self.across(self.signal("yaw_rate")), "speed × yaw_rate"
