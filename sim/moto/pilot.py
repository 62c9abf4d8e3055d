"""Riding a motorcycle by hand."""

from sim.car.pilot import CarPilot
from sim.kind import Hands, Row
from sim.moto.model import total_mass
from sim.parameters import Values
from sim.vectors import GRAVITY, clamp

_KICK, _KICK_TIME = 0.012, 0.08  # m, for a torque that is this times the weight; and s
_EASED = {"steer": 1.6, "throttle": 2.5}  # 1/s; a real machine is upset by keys that snap


class MotoPilot:
    """The car's hands, with a rear brake for its handbrake, and no reverse."""

    def __init__(self) -> None:
        self._car = CarPilot()
        self._kicked_at = -1.0
        self._time, self._eased = 0.0, dict.fromkeys(_EASED, 0.0)

    def inputs(self, hands: Hands, row: Row, values: Values) -> dict[str, float]:
        inputs = self._car.inputs(hands._replace(pressed=hands.pressed - {"stop"}), row, values)
        elapsed, self._time = clamp(row["time"] - self._time, 0.0, 0.25), row["time"]
        if values["rider.mode"] == "physical" and not hands.analogue:
            for name, rate in _EASED.items():
                was = self._eased[name]
                inputs[name] = clamp(inputs[name], was - rate * elapsed, was + rate * elapsed)
        self._eased = {name: inputs[name] for name in _EASED}
        if "kick" in hands.pressed:
            self._kicked_at = row["time"]
        kicking = 0.0 <= row["time"] - self._kicked_at < _KICK_TIME
        torque = kicking * _KICK * GRAVITY * total_mass(values)
        return inputs | {"rear_brake": hands.amount("rear"), "steer_torque": torque}
