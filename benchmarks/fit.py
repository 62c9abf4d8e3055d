"""Ten parameters fitted to two measured laps, and the cost of setting up one case.

Run with `python benchmarks/fit.py [LOG...]`. The time includes starting the workers, but not
compiling or reading the logs.
"""

import os
import statistics
import sys
import time
from pathlib import Path

import workbench as wb

MEASURED = Path(__file__).resolve().parents[2] / "shared" / "reference" / "measured"
ROUGH_GUESSES = {
    "tyres.front.cornering_stiffness": 14,
    "tyres.rear.cornering_stiffness": 26,
    "tyres.front.friction": 1.1,
    "tyres.rear.friction": 1.35,
    "chassis.yaw_inertia": 1600,
    "differentials.rear.locking": 0.3,
    "chassis.com_height": 0.45,
    "tyres.front.curvature_y": -0.5,
    "tyres.rear.curvature_y": -0.5,
    "suspension.front.anti_roll_bar": 10e3,
}


def ten_parameters(paths: list[str | Path]) -> None:
    car, logs = wb.load_vehicle("revs-250lm").with_values(ROUGH_GUESSES), [*map(wb.load_log, paths)]
    wb.compare(car, logs[0])  # compiles
    began, worked = time.perf_counter(), sum(os.times()[:4])
    fit = wb.fit_vehicle(car, logs, list(ROUGH_GUESSES))
    print(
        f"Ten parameters: {time.perf_counter() - began:.1f} s, or "
        f"{sum(os.times()[:4]) - worked:.1f} s of processor time; the yaw rate's error goes from "
        f"{fit.errors_of('before')['yaw_rate']:.4f} to {fit.errors['yaw_rate']:.4f} rad/s"
    )
    assert fit.finished


def setting_up_a_case() -> None:
    """As a study does it: the map is already read, and `simulate` returns a run of no ticks."""
    car, flat, building, starting = wb.load_vehicle("coupe"), wb.load_map("flat"), [], []
    for mass in range(1200, 1400):
        began = time.process_time()
        changed = car.with_values({"chassis.mass": mass, "tyres.front.friction": mass / 1300})
        built = time.process_time()
        wb.simulate(changed, flat, 0)
        building.append(built - began)
        starting.append(time.process_time() - built)
    build, start = (1e3 * statistics.median(each) for each in (building, starting))
    print(f"One case: {build:.2f} ms to build the vehicle, and {start:.2f} ms to start it")


if __name__ == "__main__":
    setting_up_a_case()
    ten_parameters([*sys.argv[1:]] or [MEASURED / "lap1.csv", MEASURED / "lap2.csv"])
