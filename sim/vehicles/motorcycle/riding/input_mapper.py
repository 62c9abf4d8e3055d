"""Riding a motorcycle by hand."""

from sim.control.bindings import ControlState
from sim.control.geared_input import GearedInputMapper
from sim.control.steering_kick import KICK_TIME, kick_torque
from sim.core.channels import Row
from sim.core.parameters import Values
from sim.core.vectors import clamp
from sim.vehicles.motorcycle.model import total_mass

_EASED = {"steer": 1.6, "throttle": 2.5}  # 1/s; a step from a key would upset the physical rider
_LONGEST_POLL = 0.25  # s; a longer gap between polls is a jump in time


class MotorcycleInputMapper:
    """The car's input mapper, with a rear brake for its handbrake, and a kick at the bars."""

    def __init__(self) -> None:
        self._car = GearedInputMapper()
        self._kick_left = 0.0  # s
        self._time, self._eased = 0.0, dict.fromkeys(_EASED, 0.0)

    def inputs(self, controls: ControlState, row: Row, values: Values) -> dict[str, float]:
        inputs = self._car.inputs(controls, row, values)
        elapsed, self._time = clamp(row["time"] - self._time, 0.0, _LONGEST_POLL), row["time"]
        whipping = values["rider.air_steering"] > 0 and row["flag.airborne"]
        if values["rider.mode"] == "physical" and not (controls.analogue or whipping):
            for name, rate in _EASED.items():
                was = self._eased[name]
                inputs[name] = clamp(inputs[name], was - rate * elapsed, was + rate * elapsed)
        self._eased = {name: inputs[name] for name in _EASED}
        self._kick_left = KICK_TIME if "kick" in controls.pressed else self._kick_left - elapsed
        torque = kick_torque(total_mass(values)) if self._kick_left > 0.0 else 0.0
        return inputs | {"rear_brake": controls.amount("rear"), "steer_torque": torque}
