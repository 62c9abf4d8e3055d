"""What the limit driver is told about a vehicle before it sets off."""

import numpy as np

from presets.vehicles.vehicle import Vehicle, static_load
from sim.core.records import Floats, Records, allocate
from workbench.driving.requirements import AXLES, leans
from workbench.laps.driver.records import BODY_CHANNELS, TICKS, WHEEL_CHANNELS, Columns, Style
from workbench.recording.stepping import RATE

_SLIPS = np.linspace(0.0, 0.35, 141)  # slip angles and slip ratios that a tyre is tried at
_AT_PEAK = 0.99  # share of the most force that counts as the peak
_INSIDE = 0.8  # share of half the track by which a car's centre may pass an edge
_CAR = {"returning": 2.4, "preview": 0.06, "braking_time": 0.2}
_ASSISTED_BIKE = {"returning": 2.8, "preview": 0.15, "braking_time": 0.35}
_STEERED_BIKE = {"returning": 1.5, "preview": 0.35, "braking_time": 0.35}  # it is slower to lean


def _rising_part(forces: Floats) -> tuple[Floats, Floats]:
    """Up to the peak: shares of the peak force, and the slips that give them."""
    shares = np.abs(forces - forces[0]) / np.abs(forces - forces[0]).max() / _AT_PEAK
    end = int((shares >= 1.0).argmax()) + 1
    return np.maximum.accumulate(shares[:end]), _SLIPS[:end]


def full_braking(vehicle: Vehicle, front_fade: float = 0.0, rear_fade: float = 0.0) -> float:
    """m/s² at full pedal, if the tyres held."""
    if leans(vehicle):
        torque = vehicle["brakes.front_torque"] * (1 - front_fade)
        torque += vehicle["brakes.linked"] * vehicle["brakes.rear_torque"] * (1 - rear_fade)
    else:
        fade = rear_fade + vehicle["brakes.bias"] * (front_fade - rear_fade)
        torque = vehicle["brakes.torque"] * (1 - fade)
    return max(float(torque / vehicle.in_effect["tyres.front.radius"] / vehicle.total_mass), 0.1)


def style_for(vehicle: Vehicle, surface: str) -> tuple[Records, Floats]:
    """Also the slip angles at which a front tyre gives even steps of its peak force."""
    styles, load = allocate(Style), static_load(vehicle)
    tyres = [vehicle.tyre(axle) for axle in AXLES]
    front, rear = (each.forces(load, 0.0, _SLIPS, surface=surface)[1] for each in tyres)
    driving = tyres[1].forces(load, _SLIPS, surface=surface)[0]
    known = {
        "leans": leans(vehicle),
        "mass": vehicle.total_mass,
        "wheelbase": vehicle["chassis.wheelbase"],
        "lock": vehicle["steering.lock"],
        "brakes": full_braking(vehicle),
        "rear_peak": np.interp(1.0, *_rising_part(rear)),
        "peak_slip": np.interp(1.0, *_rising_part(driving)),
        "period": TICKS / RATE,
    }
    if leans(vehicle):
        known |= _ASSISTED_BIKE if vehicle["rider.mode"] == "assisted" else _STEERED_BIKE
    else:
        known |= _CAR
        track = min(
            vehicle[f"suspension.{axle}.track"] or vehicle["chassis.track"] for axle in AXLES
        )
        known["behind"] = vehicle["chassis.front_weight"] * vehicle["chassis.wheelbase"]
        known["yaw_inertia"], known["reach"] = vehicle["chassis.yaw_inertia"], _INSIDE * track / 2
    for name, value in known.items():
        styles[name] = value
    return styles, np.interp(np.linspace(0.0, 1.0, 33), *_rising_part(front))


def columns_of(vehicle: Vehicle) -> Columns:
    channels, wheels = vehicle.kind.channels, vehicle.kind.wheels
    return Columns(
        np.array([channels[name].column for name in BODY_CHANNELS]),
        np.array([[channels[f"{w}.{name}"].column for name in WHEEL_CHANNELS] for w in wheels]),
    )
