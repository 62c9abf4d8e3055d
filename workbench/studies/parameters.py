"""The values that a study starts from, and the parameters that it can step smoothly."""

from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, unknown
from sim.core.parameters import Number
from sim.parts.tyres.condition import INFLATED_AT, gauge_pressure

# A parameter that is 0 takes the value of another.
FALLBACKS = {
    "suspension.front.track": "chassis.track",
    "suspension.rear.track": "chassis.track",
    "aero.front_ride_height": "body.ground_clearance",
    "aero.rear_ride_height": "body.ground_clearance",
}
_PRESSURES = {"tyres.front.pressure": "front", "tyres.rear.pressure": "rear"}
_UNSET_AT_ZERO = (
    "engine.power_limit",
    "engine.speed_limit",
    "aero.balance",
    "chassis.torsional_stiffness",
    "brakes.discs.front_mass",
    "brakes.discs.rear_mass",
    "tyres.front.heat.best_pressure",
    "tyres.rear.heat.best_pressure",
)


def _unstated_pressure(vehicle: Vehicle, axle: str) -> float:
    """Its file's own, or that with which a thermal tyre is filled. Any other tyre has 0."""
    tyre = vehicle.tyre(axle)
    if tyre.pressure or not vehicle.values.get(f"tyres.{axle}.thermal"):
        return tyre.pressure
    record = tyre.record[0]
    return float(round(gauge_pressure(record, INFLATED_AT - record.heat.start_temperature)))


def value_in_use(vehicle: Vehicle, key: str) -> float:
    """Where 0 stands for another value, as for a ride height, it is that value."""
    if value := vehicle.in_effect[key]:
        return float(value)
    if key in _PRESSURES:
        return _unstated_pressure(vehicle, _PRESSURES[key])
    return float(vehicle.in_effect[FALLBACKS.get(key, key)])


def _is_unset(vehicle: Vehicle, key: str) -> bool:
    return key in _UNSET_AT_ZERO and vehicle[key] == 0


def smooth_parameters(vehicle: Vehicle) -> dict[str, Number]:
    """Those in which a small step means something."""
    return {
        key: each
        for key, each in vehicle.parameters.items()
        if isinstance(each, Number)
        and not (each.whole or key in vehicle.overruled or _is_unset(vehicle, key))
    }


def smooth_parameter(vehicle: Vehicle, key: str, use: str) -> Number:
    """`use` ends the sentence that refuses any other."""
    if not isinstance(key, str) or key not in vehicle:
        raise unknown("parameter", key, vehicle.parameters)
    if _is_unset(vehicle, key):
        raise InputError(f"{key}: 0 switches it off, so a small step from there means nothing")
    if (parameter := smooth_parameters(vehicle).get(key)) is None:
        raise InputError(f"{key}: only a number that can change smoothly {use}")
    return parameter
