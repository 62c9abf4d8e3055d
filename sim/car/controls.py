"""Driving a car from the keyboard."""

from collections.abc import Set

from sim.inputs import ABSENT
from sim.kind import Binding, Row

STANDSTILL = 0.3  # m/s

BINDINGS = (
    Binding("go", ("W", "Up"), "Throttle"),
    Binding("stop", ("S", "Down"), "Brake; press again at rest to reverse"),
    Binding("left", ("A", "Left"), "Steer left"),
    Binding("right", ("D", "Right"), "Steer right"),
    Binding("handbrake", ("Space",), "Handbrake"),
    Binding("traction", ("T",), "Traction control", cycles="assists.traction_control"),
    Binding("layout", ("G",), "Driven wheels", cycles="drivetrain.layout"),
)


class CarPilot:
    """In reverse the two pedal keys change places. Holding the brake never changes direction."""

    def __init__(self) -> None:
        self._reversing = False

    def inputs(self, held: Set[str], pressed: Set[str], row: Row) -> dict[str, float]:
        if row["speed"] < STANDSTILL:
            if "go" in held:
                self._reversing = False
            elif "stop" in pressed:
                self._reversing = True
        throttle, brake = ("stop", "go") if self._reversing else ("go", "stop")
        return {
            "throttle": float(throttle in held),
            "brake": float(brake in held),
            "handbrake": float("handbrake" in held),
            "steer": float("left" in held) - float("right" in held),
            "gear": -1.0 if self._reversing else ABSENT,
        }
