"""Times work alone, or cases in turn so that all meet the same machine noise."""

import statistics
import time
from collections.abc import Callable, Mapping

RATE, REPEATS = 240, 15


def compare(steps: int, cases: Mapping[str, Callable[[], float]]) -> None:
    """The first case is the peer. Each returns its final speed, to show that it really drove."""
    speeds = {name: case() for name, case in cases.items()}  # also compiles
    seconds: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(REPEATS):
        for name, case in cases.items():
            started = time.perf_counter()
            case()
            seconds[name].append(time.perf_counter() - started)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    peer = next(iter(medians.values()))
    for name, median in medians.items():
        print(
            f"{name:32} {median / steps * 1e6:5.2f} µs a step  {steps / median:9,.0f} steps/s  "
            f"{peer / median:4.2f}× the peer  (ends at {speeds[name]:.1f} m/s)"
        )


def median_seconds(
    work: Callable[[], object], repeats: int = 7, clock: Callable[[], float] = time.perf_counter
) -> float:
    times = []
    for _ in range(repeats):
        started = clock()
        work()
        times.append(clock() - started)
    return statistics.median(times)


def median_processor_time(work: Callable[[], object], repeats: int) -> float:
    work()  # also compiles
    return median_seconds(work, repeats, time.process_time)
