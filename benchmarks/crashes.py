"""Both road bikes thrown at ramps, kerbs, walls and the bowl: how well the energy account closes.

Run with `python benchmarks/crashes.py [runs on each map; 200 if none]`.
"""

import math
import sys

import numpy as np

import workbench as wb

SECONDS, RUN_UP = 5, 14  # s, and m from the start to what it is aimed at
TARGETS = {  # with none, it leaves the spawn in any direction
    "jumps": [(82, 0), (164, 0), (166, 2), (173, 60), (76, 60)],
    "suspension": [(25, 0), (85, 0), (85, 40), (40, 39), (31, 39)],
    "playground": [(18, 9), (37, 0), (72, 4)],
    "circuit": [],
    "bowl": [],
}


def crash(map: wb.Map, seed: int) -> float:
    """The largest residual, over the energy exchanged."""
    random, count = np.random.default_rng(seed), SECONDS + 1
    bike = wb.load_vehicle(str(random.choice(["street-bike", "sport-bike"])))
    bike = bike.with_values({"rider.mode": str(random.choice(["assisted", "physical", "none"]))})
    inputs = {"time": np.arange(count), "steer": random.uniform(-1, 1, count) ** 3}
    for name, chance in {"throttle": 0.6, "brake": 0.15, "rear_brake": 0.1}.items():
        inputs[name] = 1.0 * (random.random(count) < chance)
    yaw = random.uniform(-math.pi, math.pi)
    start = {"speed": random.uniform(8, 40), "yaw": yaw}
    if TARGETS[map.name]:
        x, y = random.choice(TARGETS[map.name])
        start |= {"x": x - RUN_UP * math.cos(yaw), "y": y - RUN_UP * math.sin(yaw)}
        start["roll"] = random.choice([0, 0, 1.3])  # one in three is already down
    run = wb.simulate(bike, map, SECONDS, start, inputs=inputs)
    exchanged = max(np.ptp(run[f"energy.{name}"]) for name in ("input", "lost", "kinetic"))
    return float(np.abs(run["energy.residual"]).max() / exchanged)


def main() -> None:
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for map in (wb.load_map(name) for name in TARGETS):
        residuals = [crash(map, seed) for seed in range(runs)]
        print(
            f"{map.name:11} median {np.median(residuals):.3%}, "
            f"largest {max(residuals):.2%} (seed {np.argmax(residuals)})"
        )


if __name__ == "__main__":
    main()
