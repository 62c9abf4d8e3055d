"""Frame rate, late ticks, audio underruns and start-up time of the default window.

Run with `python benchmarks/window.py [arguments for workbench open]` on an idle machine. It starts
its own Xvfb at 1600×900 and its own PulseAudio null sink, and uses fresh settings and an empty
kernel cache.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from sink import null_sink

SECONDS, WARM_STARTS = 60, 5


def open_window(folder: Path, seconds: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as settings:
        environment = os.environ | {
            "XDG_CONFIG_HOME": settings,
            "XDG_STATE_HOME": settings,
            "WORKBENCH_CACHE": str(folder / "cache"),
            "PULSE_SERVER": f"unix:{folder}/socket",
            "QT_QPA_PLATFORM": "xcb",
        }
        display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x900x24"]
        options = ["--autopilot", "--quit-after", str(seconds), "--stats", f"{folder}/stats.json"]
        program = [sys.executable, "-m", "workbench", "open", *sys.argv[1:]]
        subprocess.run([*display, *program, *options], env=environment, check=True)
    return json.loads((folder / "stats.json").read_text())


def measure(folder: Path) -> None:
    print(f"first start      {open_window(folder, 0)['startup_seconds']:.1f} s")
    warm = [open_window(folder, 0)["startup_seconds"] for _ in range(WARM_STARTS)]
    print(f"warm start       {statistics.median(warm):.2f} s (slowest {max(warm):.2f} s)")
    stats = open_window(folder, SECONDS)
    print(f"frames           {stats['fps']:.1f} a second")
    print(f"simulation       {stats['sim_rate']:.1f} Hz, {stats['late_tick_share']:.3%} late")
    print(
        f"audio            {stats['audio_underruns']} underruns in {stats['audio_frames']:,} frames"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, null_sink(folder):
        measure(Path(folder))


if __name__ == "__main__":
    main()
