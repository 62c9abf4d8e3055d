"""A run to compare with, lined up by time, by distance or by lap. It may be a bare table."""

import functools
import math

import numpy as np

from sim.core.records import Floats
from workbench.recording.distance import UNDER_WAY, travelled
from workbench.recording.laps import LapSpan
from workbench.runs.run import Run


class Reference:
    def __init__(self, run: Run, title: str) -> None:
        self.run, self.title = run, title
        self.time = run["time"] - run["time"][0]

    @functools.cached_property
    def distance(self) -> Floats | None:
        """Along its own path. None if no channel tells it."""
        run = self.run
        if self.has("speed", "m/s"):
            return travelled(self.time, run["speed"])
        if self.has("distance", "m"):
            return np.fmax.accumulate(np.nan_to_num(run["distance"] - np.nanmin(run["distance"])))
        return None

    @functools.cached_property
    def best_lap(self) -> LapSpan | None:
        """Its quickest lap of a map's own timed track, on its clock from 0."""
        timed = [each for each in self.run.lap_spans if each.number]
        if self.run.map is None or not timed:
            return None
        best, zero = min(timed, key=lambda each: each.duration), self.run.part("time")[0]
        return best._replace(start=float(best.start - zero), end=float(best.end - zero))

    def has(self, name: str, unit: str) -> bool:
        run = self.run
        if not run.has(name, unit):
            return False
        return run.replay is not None or bool(np.isfinite(run.part(name)).any())

    def times_at(self, distances: Floats) -> Floats:
        """When it had gone so far: NaN beyond its end."""
        assert self.distance is not None
        first = max(int(np.searchsorted(self.distance, UNDER_WAY)) - 1, 0)
        return np.asarray(
            np.interp(distances, self.distance[first:], self.time[first:], right=np.nan)
        )

    def sample(self, name: str, times: Floats, run: Run | None = None) -> Floats:
        """Straight lines between its samples. NaN outside them, and in its gaps. `run` is its own
        run with more channels."""
        ends = np.fmin.reduce(times, initial=np.inf), np.fmax.reduce(times, initial=-np.inf)
        if ends[0] > ends[1]:
            return np.full(len(times), np.nan)
        first, end = self.time.searchsorted(ends).tolist()
        first, end = max(first - 1, 0), end + 1
        time, values = self.time[first:end], (run or self.run).part(name, first, end)
        return np.asarray(np.interp(times, time, values, left=np.nan, right=np.nan))

    def tick_at(self, time: float) -> int | None:
        """The nearest sample, or None outside the run."""
        if math.isnan(time) or not -1e-9 <= time <= self.time[-1] + 1e-9:
            return None
        after = min(int(np.searchsorted(self.time, time)), len(self.time) - 1)
        return after - int(after > 0 and time - self.time[after - 1] < self.time[after] - time)

    def times_for(self, run: Run, zero: int, first: int, end: int, by_distance: bool) -> Floats:
        """Its times that line up with some ticks of a run, in which it starts at tick `zero`."""
        assert run.rate is not None
        times = np.arange(first - zero, end - zero) / run.rate
        if not by_distance or self.distance is None or end <= zero:
            return times
        since = max(zero, 0)
        distances = travelled(np.arange(end - since) / run.rate, run.part("speed", since, end))
        distances += np.interp((since - zero) / run.rate, self.time, self.distance)
        before = np.full(max(since - first, 0), np.nan)
        return np.append(before, self.times_at(distances[max(first - since, 0) :]))
