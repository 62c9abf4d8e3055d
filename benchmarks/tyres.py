"""Seconds for a million evaluations of Fx, Fy and Mz, in combined slip with camber.

Run with `python benchmarks/tyres.py [FILE.tir ...]`. Without files it times each shipped law.
"""

import statistics
import sys
import time

import numpy as np

import workbench as wb

COUNT, REPEATS = 1_000_000, 7


def main() -> None:
    random = np.random.default_rng(0)
    share, camber = random.uniform(0.3, 1.8, COUNT), random.uniform(-0.08, 0.08, COUNT)
    slips = random.uniform(-0.3, 0.3, (2, COUNT))
    for source in sys.argv[1:] or ["sport", "compact", "brush", "clamped", "linear"]:
        tyre, seconds = wb.load_tyre(source), []
        load = share * tyre.nominal_load
        tyre.forces(1.0)  # compiles
        for _ in range(REPEATS):
            started = time.perf_counter()
            tyre.forces(load, *slips, camber)
            seconds.append(time.perf_counter() - started)
        print(f"{tyre.name:40} {tyre.model:24} {statistics.median(seconds):.3f} s")


if __name__ == "__main__":
    main()
