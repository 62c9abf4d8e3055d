"""Driving a vehicle that has pedals, steering and reverse, from keys."""

from sim.inputs import ABSENT
from sim.kind import Binding, Hands, Row
from sim.parameters import Values

STANDSTILL = 0.3  # m/s

ROAD_BINDINGS = (
    Binding("go", ("W", "Up"), "Throttle", "Go", gamepad="Right trigger"),
    Binding(
        "stop",
        ("S", "Down"),
        "Brake; press again at rest to reverse",
        "Brake",
        gamepad="Left trigger",
    ),
    Binding("left", ("A", "Left"), "Steer left", "◀", gamepad="Stick left"),
    Binding("right", ("D", "Right"), "Steer right", "▶", gamepad="Stick right"),
    Binding("handbrake", ("Space",), "Handbrake", "Hand", gamepad="A"),
)


class RoadPilot:
    """In reverse the two pedal keys change places. Holding the brake never changes direction."""

    def __init__(self) -> None:
        self._reversing = False

    def inputs(self, hands: Hands, row: Row, values: Values) -> dict[str, float]:
        if row["speed"] < STANDSTILL:
            if "go" in hands.held:
                self._reversing = False
            elif "stop" in hands.pressed:
                self._reversing = True
        throttle, brake = ("stop", "go") if self._reversing else ("go", "stop")
        return {
            "throttle": hands.amount(throttle),
            "brake": hands.amount(brake),
            "handbrake": hands.amount("handbrake"),
            "steer": hands.amount("left") - hands.amount("right"),
            "gear": -1.0 if self._reversing else ABSENT,
        }
