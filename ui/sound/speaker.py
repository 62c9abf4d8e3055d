"""Streams the synthesiser to the sound card, or says why it cannot."""

import functools
import time
from contextlib import suppress
from typing import Annotated, Any

import numba
import numpy as np
from numba import types

from sim.compiling import COMPILED, c_callback
from sim.records import Floats, Record, allocate, dtype_of
from sim.sound.engine import FEED, Voice, new_voice, render_block, synthesise

NOT_STARTED = "not started"
LATENCY = 0.04  # s
_VOLUME = 0.8
_SILENT_AFTER = 2.0  # s without a block, after which the device counts as gone
_UNDERFLOW = 4  # PortAudio's paOutputUnderflow


class Shared(Record):
    """What the audio thread and the others both see."""

    voice: Voice
    feed: Annotated[list[float], len(FEED)]
    channels: int
    frames: int
    underruns: int


_SHARED = dtype_of(Shared)
_CALLBACK = types.intc(*[types.voidptr] * 2, types.ulong, types.voidptr, types.ulong, types.voidptr)


def _fill(_input: Any, output: Any, frames: int, _time: Any, status: int, address: Any) -> int:
    """PortAudio calls this compiled, so a busy window never starves it."""
    shared = numba.carray(address, 1, _SHARED)[0]
    samples = numba.carray(output, np.int64(frames) * shared.channels, np.float32)
    synthesise(shared.voice, shared.feed, samples, shared.channels)
    shared.frames += np.int64(frames)
    shared.underruns += (np.int64(status) & _UNDERFLOW) != 0
    return 0


@functools.cache
def compile_callback() -> Any:
    return c_callback(_fill, _CALLBACK)


class Speaker:
    def __init__(self) -> None:
        self._records = allocate(Shared)
        self._shared: Shared = self._records[0]
        self.feed: Floats = self._records["feed"][0]
        self.problem = NOT_STARTED
        self.compiled = False
        self._stream: Any = None
        self._heard = 0, 0.0

    @property
    def frames(self) -> int:
        return int(self._shared.frames)

    @property
    def underruns(self) -> int:
        return int(self._shared.underruns)

    def play(self, audible: bool, cylinders: int) -> None:
        self._shared.voice.volume = _VOLUME * audible
        self._shared.voice.cylinders = cylinders

    def open(self) -> None:
        """Slow the first time, so it may be called from another thread. Never raises."""
        self.close()
        try:
            import sounddevice
        except (OSError, ImportError):
            self.problem = "the PortAudio library is not installed"
            return
        except Exception as error:
            self.problem = f"PortAudio did not start: {error}"
            return
        try:
            device = sounddevice.query_devices(kind="output")
        except (sounddevice.PortAudioError, ValueError):
            self.problem = "no output device"
            return
        self._records["voice"] = new_voice(device["default_samplerate"])
        self._shared.channels = min(device["max_output_channels"], 2)
        try:
            stream = self._make_stream(sounddevice)
            stream.start()
        except Exception as error:  # whatever it is, driving goes on
            self.problem = f"cannot open {device['name']}: {str(error)[:120]}"
            return
        self._heard = self.frames, time.monotonic()
        self._stream, self.problem = stream, ""

    def _make_stream(self, sounddevice: Any) -> Any:
        settings = {
            "samplerate": float(self._shared.voice.sample_rate),
            "channels": int(self._shared.channels),
            "dtype": "float32",
            "latency": LATENCY,
        }
        if COMPILED:
            address = compile_callback().address
            with suppress(AttributeError, TypeError):  # sounddevice's private door has moved
                stream = sounddevice._StreamBase(
                    kind="output",
                    callback=address,
                    userdata=sounddevice._ffi.cast("void*", self._records.ctypes.data),
                    wrap_callback=None,
                    **settings,
                )
                self.compiled = True
                return stream
        self.compiled = False
        self._render(np.zeros(0, np.float32))  # compile before the deadlines begin
        return sounddevice.OutputStream(callback=self._fill_from_python, **settings)

    def _render(self, samples: Any) -> None:
        render_block(self._records["voice"], self.feed, samples, int(self._shared.channels))

    def _fill_from_python(self, output: Any, frames: int, _time: Any, status: Any) -> None:
        self._render(output.reshape(-1))
        self._shared.frames += frames
        self._shared.underruns += bool(status.output_underflow)

    def watch(self) -> None:
        """An unplugged device gives no signal, so look for progress."""
        if self._stream is None:
            return
        if self.frames != self._heard[0]:
            self._heard, self.problem = (self.frames, time.monotonic()), ""
        elif time.monotonic() - self._heard[1] > _SILENT_AFTER:
            self.problem = "the output device stopped"

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.abort(ignore_errors=True)
            stream.close(ignore_errors=True)
            self.problem = "closed"
