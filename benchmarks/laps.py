"""The time to plan a lap and to drive it, and how close the driven lap comes to the plan.

Run with `python benchmarks/laps.py`, which needs the circuits in ../shared/reference/tracks. Name
parts to run only those: planning, growth, driving.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from timing import median_seconds

import workbench as wb
from workbench.laps import planning

TRACKS = Path(__file__).resolve().parents[2] / "shared" / "reference" / "tracks"


def from_nothing(vehicle: wb.Vehicle, load: Callable[[], wb.Map]) -> None:
    planning.forget_tracks()
    wb.plan_lap(vehicle, load())


def measure_planning() -> None:
    gt, monza = wb.load_vehicle("gt"), wb.load_map(TRACKS / "Monza.csv")
    wb.plan_lap(gt, monza)  # which compiles
    loaded = median_seconds(partial(from_nothing, gt, lambda: monza))
    read = median_seconds(partial(from_nothing, gt, partial(wb.load_map, TRACKS / "Monza.csv")))
    print(f"Monza from nothing   {loaded:.2f} s, or {read:.2f} s with reading the file")
    wb.plan_lap(gt, monza)
    masses = iter(range(1100, 1200))
    again = median_seconds(
        lambda: wb.plan_lap(gt.with_values({"chassis.mass": next(masses)}), monza), 21
    )
    print(f"after an edit        {1000 * again:.0f} ms")


def wavy_ring(waves: int) -> wb.Map:
    """Every wave is the same two bends, so the length and the bends grow together."""
    angle = np.linspace(0, 2 * np.pi, 24 * waves, endpoint=False)
    places = (40 * waves + 35 * np.cos(waves * angle)) * np.exp(1j * angle)
    return wb.load_map("flat").with_values(
        {"track.points": np.c_[places.real, places.imag].tolist()}
    )


def measure_growth() -> None:
    gt, (short, long) = wb.load_vehicle("gt"), (wavy_ring(14), wavy_ring(140))
    plans = [wb.plan_lap(gt, each) for each in (short, long)]
    seconds = [
        median_seconds(partial(from_nothing, gt, lambda e=each: e), 5) for each in (short, long)
    ]
    lengths = [each["distance"][-1] for each in plans]
    longer, slower = lengths[1] / lengths[0], seconds[1] / seconds[0]
    print(f"{longer:.1f} times the length takes {slower:.1f} times as long")


def measure_driving() -> None:
    circuits = {path.stem: wb.load_map(path) for path in sorted(TRACKS.glob("*.csv"))}
    for vehicle in ("coupe", "gt", "formula", "sport-bike"):
        wb.manoeuvre(vehicle, "fastest-lap", laps=1)
        gaps, seconds = [], []
        for place in circuits.values():
            started = time.perf_counter()
            metrics = wb.manoeuvre(vehicle, "fastest-lap", map=place).metrics
            seconds.append(time.perf_counter() - started)
            gaps.append(100 * (metrics["lap_time"] / metrics["planned_lap_time"] - 1))
        print(
            f"{vehicle:12} {min(gaps):+.1f}% to {max(gaps):+.1f}% of the plan on {len(gaps)} "
            f"circuits, in {min(seconds):.1f} to {max(seconds):.1f} s"
        )


if __name__ == "__main__":
    parts = {"planning": measure_planning, "growth": measure_growth, "driving": measure_driving}
    for name in sys.argv[1:] or parts:
        parts[name]()
