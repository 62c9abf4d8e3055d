"""A logger's file as a recording."""

import math
from collections import Counter

import numpy as np

from presets.text.files import PathLike, as_path
from presets.text.tables.sheet import MOST_VALUES
from presets.text.wording import counted, listed
from sim.core.errors import InputError, about, quoted
from sim.core.records import Floats
from workbench.files.logs.columns import (
    CHANNELS,
    HAND_WHEEL,
    Column,
    Log,
    time_bases,
    unused,
    words_of,
)
from workbench.files.logs.formats.binary import refuse_binary
from workbench.files.logs.formats.csv_columns import read_csv
from workbench.files.logs.formats.gpx_columns import read_gpx
from workbench.files.logs.formats.mdf_columns import read_mdf
from workbench.files.logs.lap_marks import lap_channels, logged_laps
from workbench.files.logs.matching.match import STEERING_RATIO, Match, Matches
from workbench.files.logs.matching.names import unmatched_notices
from workbench.files.logs.position import fixes_of, position_channels, speed_along
from workbench.files.logs.resampling import LONGEST_BRIDGED, resampled, usual_step
from workbench.files.logs.timing import timed_columns
from workbench.recording.even_columns import is_state
from workbench.recording.recording import Recording

_READERS = {".mf4": read_mdf, ".mdf": read_mdf, ".gpx": read_gpx}
_SAME_TIME = 1e-6  # s; seconds since 1970 are rounded by a quarter of this
_GRAVITY_SHOWN = 7.0  # m/s²


def read_log(path: PathLike) -> Log:
    """MDF and GPX by their suffixes, and anything else as a table."""
    refuse_binary(path := as_path(path))
    return _READERS.get(path.suffix.lower(), read_csv)(path)


def _is_irregular(clock: Floats) -> bool:
    """As a phone's is, which writes a row whenever any sensor has news."""
    steps, usual = np.diff(clock), usual_step(clock)
    return usual > 1e-9 and bool(np.mean(np.abs(steps - usual) > 0.2 * usual) > 0.05)


def _even_steps(clocks: list[Floats], rate: float | None, width: int) -> tuple[float, Floats]:
    """The first time of all, and the times since then. The rate is the fastest unless given."""
    start, end = min(each[0] for each in clocks), max(each[-1] for each in clocks)
    if rate is None:
        steps = [step for each in clocks if (step := usual_step(each)) > 1e-9]
        rate = float(f"{1 / min(steps):.4g}") if steps else 1.0
        if len(clocks) == 1 and len(clocks[0]) > 100 and _is_irregular(clocks[0]):
            rate = round((end - start) * rate) / (end - start)  # so that it ends with the log
    count = math.floor((end - start) * rate + 0.1) + 1
    if count * width > MOST_VALUES:
        raise InputError(
            f"{end - start:g} s of {width} channels at {rate:g} Hz is more than "
            f"{MOST_VALUES:,} values; give a lower rate"
        )
    return start, np.arange(count) / rate


def _is_ours(column: Column, match: Match) -> bool:
    """Whether it is a channel just as we would have written it."""
    as_logged = (match.channel, match.scale, match.blend) == (column.name, 1, None)
    return as_logged and match.unit == CHANNELS[column.name].unit


class _Channels:
    """A log's columns at the same times, on the file's clock, as they become channels."""

    def __init__(self, timed: list[Column], matches: Matches, at: Floats) -> None:
        self._timed, self._matches, self._at = {c.name: c for c in timed}, matches, at
        self._on_time = [  # their values need no copy, which halves the memory of a long log
            clock
            for clock in time_bases(timed)
            if len(clock) == len(at) and np.allclose(clock, at, rtol=0, atol=_SAME_TIME)
        ]
        self.values: dict[str, Floats] = {}
        self.units: dict[str, str] = {}
        self.notices: list[str] = []

    def add(self, channel: str, values: Floats) -> None:
        self.values[channel], self.units[channel] = values, CHANNELS[channel].unit

    def _logged(self, name: str) -> Floats:
        column, match = self._timed[name], self._matches.get(name)
        assert column.time is not None
        held = column.stepped or (match is not None and is_state(match.channel))
        time = self._at if any(column.time is each for each in self._on_time) else column.time
        return resampled(time, column.samples, self._at, held)

    def _column_of(self, channel: str) -> Column | None:
        matched = (name for name, match in self._matches.items() if match.channel == channel)
        return self._timed.get(next(matched, ""))

    def _foreign(self, channel: str) -> Column | None:
        column = self._column_of(channel)
        return None if column is None or _is_ours(column, self._matches[column.name]) else column

    def add_columns(self, time: Floats) -> None:
        """A matched column becomes its channel, in SI, and stays under its own name too."""
        with_gaps, bridged = [], []
        for column in self._timed.values():
            match = self._matches.get(column.name)
            if match and match.doubt:
                self.notices.append(f"{quoted(column.heading)} as {match.channel}: {match.doubt}")
            if match and match.channel == "time":
                self.add("time", time)
                continue
            values = self._logged(column.name)
            if np.isnan(values).any():
                with_gaps.append(column.heading)
            elif np.isnan(column.samples).any():
                bridged.append(column.heading)
            if match and _is_ours(column, match):
                self.add(match.channel, values)
            elif match and match.channel != "lap.count":  # that comes with the laps
                self.add(match.channel, match.channel_from(column.name, self._logged, self._at))
            self._keep(column, match, values)
        if bridged:
            self.notices.append(
                f"filled in the missing values of {listed(bridged)} from their neighbours"
            )
        if with_gaps:
            self.notices.append(
                f"gaps over {LONGEST_BRIDGED:g} s are left empty (NaN) in {listed(with_gaps)}"
            )
        if (
            self._foreign("az")
            and abs(np.median(np.nan_to_num(self.values["az"]))) > _GRAVITY_SHOWN
        ):
            self.notices.append("az seems to include gravity; here it is zero at rest")

    def _keep(self, column: Column, match: Match | None, values: Floats) -> None:
        name = column.name
        if match and (match.channel, match.scale, match.blend) == (name, 1, None):
            return
        if name in CHANNELS:  # a channel's name promises its unit and its meaning
            stem = "_".join([name, *(words_of(column.unit or "") or ["logged"])])
            name = unused(stem, [*CHANNELS, *self._timed])
            if not match:
                self.notices.append(
                    f"{quoted(column.heading)} is kept as {quoted(name)}: "
                    "it is not matched to our channel of that name"
                )
        self.values[name], self.units[name] = values, column.unit or ""

    def add_road_wheels(self) -> None:
        if (column := self._column_of(HAND_WHEEL)) and "steer_angle" not in self.values:
            self.add("steer_angle", self.values[HAND_WHEEL] / STEERING_RATIO)
            self.notices.append(
                f"{quoted(column.heading)} is taken as the steering wheel's angle, and gives "
                f"steer_angle at a ratio of {STEERING_RATIO:g}"
            )

    def add_position_and_laps(self, log: Log) -> None:
        """A log's own x and y stay, and so do the laps of a run that we saved."""
        fixes = fixes_of(list(self._timed.values()), self._matches)
        has_plane = "x" in self.values and "y" in self.values
        if len(fixes.time) and (self._foreign("latitude") or not has_plane):
            self.notices += fixes.notices
            for channel, values in position_channels(fixes, self._at).items():
                if not (has_plane and channel in ("x", "y")):
                    self.add(channel, values)
            if not {"speed", "vx"} & self.values.keys() and self._at[-1] > self._at[0]:
                self.add("speed", speed_along(self._at, self.values["x"], self.values["y"]))
                self.notices.append("it has no speed, so that is worked out from the positions")
        if "lap.count" not in self.values:
            laps = logged_laps(log, self._foreign("lap.count"), fixes, self._at)
            for channel, values in lap_channels(laps, self._at).items() if laps else ():
                self.add(channel, values)


def recording_of(
    log: Log, matches: Matches, rate: float | None = None, even: bool = False
) -> Recording:
    """The file's own times are kept, unless `even` is asked for or it has several rates."""
    with about(log.path):
        if twice := [n for n, k in Counter(m.channel for m in matches.values()).items() if k > 1]:
            raise InputError(f"more than one column is matched to {listed(twice)}")
        if not log.is_table and any(match.channel == "time" for match in matches.values()):
            raise InputError("this file's channels carry their own time")
        notices: list[str] = []
        timed = timed_columns(log, matches, rate, notices)
        clocks = time_bases(timed)
        time = at = clocks[0]
        if even or len(clocks) > 1:
            start, time = _even_steps(clocks, rate, len(timed) + len(matches))
            at = start + time
            if repeats := sum(int((np.diff(each) == 0).sum()) for each in clocks):
                notices.append(
                    f"resampling drops {counted(repeats, 'sample')} with a repeated time"
                )
    channels, time = _Channels(timed, matches, at), time if even else at
    if all(match.channel != "time" for match in matches.values()):
        channels.add("time", time)
    channels.add_columns(time)
    channels.add_road_wheels()
    channels.add_position_and_laps(log)
    notices += channels.notices + unmatched_notices(log, matches)
    if len(clocks) > 1:
        notices.append(
            f"{len(clocks)} time bases are resampled to {1 / (usual_step(at) or 1):g} Hz"
        )
    recording = Recording(channels.values, channels.units)
    recording.metadata, recording.notices = log.metadata, (*log.notices, *notices)
    return recording
