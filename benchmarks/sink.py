"""A paced output device that needs no hardware."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def null_sink(folder: str) -> Iterator[None]:
    """A PulseAudio server at `unix:<folder>/socket`."""
    server = subprocess.Popen(
        [
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no"),
            f"--load=module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
            "--load=module-null-sink rate=48000",
        ],
        env=os.environ | {"PULSE_RUNTIME_PATH": folder, "PULSE_STATE_PATH": folder},
        stderr=subprocess.DEVNULL,
    )
    try:
        time.sleep(1)
        yield
    finally:
        server.terminate()
        server.wait()
