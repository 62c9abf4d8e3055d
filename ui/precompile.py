"""Compiles in other processes, whose work the window then finds in the cache.

Numba compiles one function at a time in a process. For the window these are only shortcuts: if one
fails or is late, it compiles what it needs itself. `WORKBENCH_PRECOMPILE=0` does without them.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.jit.decorators import can_keep_code, is_kept
from sim.vehicles.kinds import KINDS

SHARED = "tyres, drawing and sound"  # what is compiled besides the kinds
SHEETS = "set-up sheets and laps"
_LEAST_URGENT = 19  # niceness


def missing_kinds() -> list[str]:
    return [name for name, kind in KINDS.items() if not is_kept(kind.advance)]


def start_compiling(names: list[str], **options: Any) -> "subprocess.Popen[bytes]":
    """Each name is a kind's, `SHARED` or `SHEETS`. The options are those of `Popen`."""
    return subprocess.Popen(
        [sys.executable, "-m", "ui.precompile", *names],
        cwd=Path(__file__).parents[1],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        **options,
    )


class Precompiler:
    def __init__(self) -> None:
        # Without a cache to write, every start would try again.
        self._allowed = can_keep_code() and os.environ.get("WORKBENCH_PRECOMPILE") != "0"
        self.processes: list[subprocess.Popen[bytes]] = []

    def start_shared(self) -> None:
        """While a first start compiles its vehicle."""
        from ui.viewport.render.raster import rasterise

        if self._allowed and not is_kept(rasterise):
            self._start([SHARED], idle=False)

    def start_kinds(self) -> None:
        """Those not yet used, in time that nothing else wants, so that no lesson waits for one."""
        if self._allowed and (names := missing_kinds()):
            self._start([*names, SHEETS], idle=True)

    def _start(self, names: list[str], idle: bool) -> None:
        flags = getattr(subprocess, "IDLE_PRIORITY_CLASS", 0) if idle else 0
        with suppress(OSError):
            process = start_compiling(names, stderr=subprocess.DEVNULL, creationflags=flags)
            self.processes.append(process)
            if idle and hasattr(os, "setpriority"):
                os.setpriority(os.PRIO_PROCESS, process.pid, _LEAST_URGENT)

    def stop(self) -> None:
        """Safe at any moment, as each file of the cache is written atomically."""
        self._allowed = False
        for process in self.processes:
            process.kill()
            process.wait()


def _compile_shared() -> None:
    import workbench as wb
    from sim.parts.tyres.precompile import compile_four_tyres
    from ui.features.sound.player import compile_callback
    from ui.viewport.precompile import compile_drawing

    compile_four_tyres()  # first, as a car is about to need them
    compile_drawing(wb.load_map("flat"))
    wb.load_tyre("sport").forces(1.0)
    compile_callback()
    wb.engine_sound("coupe", 3000)


def _compile_sheets() -> None:
    import workbench as wb

    wb.setup_sheet("coupe")
    wb.envelope("coupe")  # the yaw-moment diagram shares its code
    wb.envelope("street-bike")
    wb.manoeuvre("coupe", "fastest-lap", laps=1)  # which also plans it


def compile_kind(name: str) -> None:
    import workbench as wb

    vehicles = map(wb.load_vehicle, wb.Vehicle.names())
    vehicle = next(each for each in vehicles if each.kind_name == name)
    wb.Simulation(vehicle, vehicle.kind.presentation.home_map)


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        others = {SHARED: _compile_shared, SHEETS: _compile_sheets}
        others[wanted]() if wanted in others else compile_kind(wanted)
