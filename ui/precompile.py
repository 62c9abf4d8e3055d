"""On a first start, a second process compiles tyres, drawing and sound on another core.

Numba compiles one function at a time in a process. The window then finds them in the cache.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sim.compiling import COMPILED, cache_folder


@contextmanager
def second_compiler() -> Iterator[None]:
    """It is only a shortcut: if it fails or is late, the window compiles them itself."""
    process = None
    if COMPILED and not any(cache_folder("ui.viewport.raster").glob("*/*rasterise*.nbi")):
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                cwd=Path(__file__).parents[1],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
    try:
        yield
    finally:
        if process is not None:
            process.kill()
            process.wait()


if __name__ == "__main__":
    from presets.library import load_map
    from presets.tyre import load_tyre
    from ui.sound.player import compile_callback
    from ui.viewport.widget import compile_drawing

    load_tyre("sport").forces(1.0)  # first, as the vehicle is about to need the full formula
    compile_drawing(load_map("flat"))
    compile_callback()
