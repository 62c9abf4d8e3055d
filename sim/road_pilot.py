"""Driving a vehicle that has pedals, steering and reverse, from keys."""

from sim.inputs import ABSENT
from sim.kind import Binding, Hands, Row
from sim.parameters import Values

STANDSTILL = 0.3  # m/s

ROAD_BINDINGS = (
    Binding("go", ("W", "Up"), "Throttle", "Go"),
    Binding("stop", ("S", "Down"), "Brake; press again at rest to reverse", "Brake"),
    Binding("left", ("A", "Left"), "Steer left", "◀"),
    Binding("right", ("D", "Right"), "Steer right", "▶"),
    Binding("handbrake", ("Space",), "Handbrake", "Hand"),
)


class RoadPilot:
    """In reverse the two pedal keys change places. Holding the brake never changes direction."""

    def __init__(self) -> None:
        self._reversing = False

    def inputs(self, hands: Hands, row: Row, values: Values) -> dict[str, float]:
        held = hands.held
        if row["speed"] < STANDSTILL:
            if "go" in held:
                self._reversing = False
            elif "stop" in hands.pressed:
                self._reversing = True
        throttle, brake = ("stop", "go") if self._reversing else ("go", "stop")
        return {
            "throttle": float(throttle in held),
            "brake": float(brake in held),
            "handbrake": float("handbrake" in held),
            "steer": float("left" in held) - float("right" in held),
            "gear": -1.0 if self._reversing else ABSENT,
        }
