"""What a frame costs in each camera: its rate, and the CPU time of the window's thread and of all.

Run with `xvfb-run --server-args="-screen 0 1600x900x24" python benchmarks/views.py`. The autopilot
drives the real window, with fresh settings. Name drives as `vehicle:map` to run only those.
"""

import gc
import os
import sys
import tempfile
import time

import numpy as np
from bench import pause, until
from PySide6.QtWidgets import QApplication

import workbench as wb
from ui.launch import Lifetime, Options
from ui.settings import Settings
from ui.setups import Setup
from ui.viewport.rig import Mount
from ui.window import Window

DRIVES = ("sport-bike:circuit", "sport-bike:bowl", "coupe:playground")
SETTLING, SECONDS = 1, 3


def measure(window: Window) -> str:
    def counters() -> tuple[float, ...]:
        return window.viewport.frames_painted, time.thread_time(), time.process_time()

    pause(SETTLING)
    before = counters()
    pause(SECONDS)
    frames, own, whole = np.subtract(counters(), before)
    own, whole = 1000 * own / frames, 1000 * whole / frames
    return f"{frames / SECONDS:.1f} fps, {own:.1f} ms on the window's thread, {whole:.1f} in all"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder)
        _application, coupe = QApplication([]), wb.load_vehicle("coupe")
        window = Window(Setup(coupe, coupe), wb.load_map("flat"), Settings(muted=True))
        window.ask_on_close = False
        window.controller.set_autopilot(True)
        gc.disable()
        Lifetime(window, Options())  # which collects garbage as at launch
        window.show()
        for drive in sys.argv[1:] or DRIVES:
            vehicle, map = drive.split(":")
            window.filing.open(vehicle)
            window.open_map(map)
            until(lambda: window.controller.drive and window.viewport.staged)
            for mount in Mount:
                print(f"{drive:20} {mount.value:9} {measure(window)}", flush=True)
                window.controls.next_camera()
        window.close()


if __name__ == "__main__":
    main()
