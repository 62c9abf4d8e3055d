"""Measures the simulation's rate, the frame rate and the audio stream."""

import time
from typing import NamedTuple


class Counts(NamedTuple):
    ticks: int
    late_ticks: int
    frames: int
    audio_frames: int
    audio_underruns: int


class Meter:
    """Rates since it was made."""

    def __init__(self, counts: Counts) -> None:
        self._counts, self._since = counts, time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._since

    def read(self, counts: Counts) -> dict[str, float]:
        new = Counts(*(now - then for now, then in zip(counts, self._counts, strict=True)))
        return {
            "sim_rate": new.ticks / self.seconds,
            "late_tick_share": new.late_ticks / max(new.ticks, 1),
            "fps": new.frames / self.seconds,
            "audio_frames": new.audio_frames,
            "audio_underruns": new.audio_underruns,
        }
