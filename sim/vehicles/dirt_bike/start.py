"""The only places that assign a dirt bike's pose or velocity: a reset, and a live edit."""

import math
from collections.abc import Mapping

from sim.core.records import Records, allocate, copy_of
from sim.core.tick_buffers import idle_inputs
from sim.core.vectors import UP, Vec, get, put, to_world
from sim.parts.powertrain.power import start_powertrain
from sim.parts.tyres.laws import rolling_radius
from sim.vehicles.dirt_bike.body import arm_of, centre_of, motion_of, set_momenta
from sim.vehicles.dirt_bike.model import Model
from sim.vehicles.dirt_bike.parameters import REAR
from sim.vehicles.dirt_bike.recording import DirtBikeChannels
from sim.vehicles.dirt_bike.slots import SLOTS
from sim.vehicles.dirt_bike.state import DirtBike
from sim.vehicles.dirt_bike.step import advance
from sim.vehicles.settling import STICKY, settled
from sim.world.circles import clearance, floor_below, nearest_ground
from sim.world.section import ENDLESS, Section
from sim.world.terrain import Ground


def start(models: Records, ground: Ground, initial: Mapping[str, float]) -> Records:
    """It lives in the x-z plane, so `y`, `roll` and `yaw` and their rates have no effect."""
    bikes, section = allocate(DirtBike), ground.section
    model, bike = models[0], bikes[0]
    slope = _stand(model, bike, section, initial["x"])
    start_powertrain(model.parameters, bike, 0.0)
    _settle(models, bikes, ground, slope)
    put(bike.velocity, Vec(math.cos(slope), 0.0, math.sin(slope)) * initial["speed"])
    for wheel, tyre in zip(bike.wheels, model.parameters.tyres, strict=True):
        radius = rolling_radius(tyre, wheel.patches[0].load, initial["speed"])
        wheel.spin = initial["speed"] / radius
        wheel.patches[0].speed = initial["speed"]
    start_powertrain(model.parameters, bike, max(bike.wheels[REAR].spin, 0.0))
    bike.position.z += initial["height"]
    bike.pitch, bike.pitch_rate = bike.pitch + initial["pitch"], initial["pitch_rate"]
    if initial["pitch"]:
        _lift_clear(model, bike, section)
    if initial["height"] or initial["pitch"]:
        bikes["wheels"]["patches"]["load"] = bikes["slides"]["push"] = 0.0
    bike.events.turns_at_take_off = round(bike.pitch / math.tau)
    set_momenta(model, bike)
    return bikes


def _stand(model: Model, bike: DirtBike, section: Section, x: float) -> float:
    """With both tyres on the highest ground there. Returns the slope between them."""
    half = model.parameters.chassis.wheelbase / 2
    rear, front = (floor_below(section, Vec(x + way * half, 0.0, ENDLESS))[0] for way in (-1, 1))
    slope = math.atan2(front - rear, 2 * half)
    bike.pitch = -slope
    height = centre_of(model, bike, 0.0).z / math.cos(slope)
    put(bike.position, Vec(x, 0.0, (front + rear) / 2 + height))
    bike.station = nearest_ground(section, get(bike.position), 0.0, math.inf).station
    _lift_clear(model, bike, section)
    return slope


def _settle(models: Records, bikes: Records, ground: Ground, slope: float) -> None:
    """Let it sag. The front wheel stays free, as the wheelbase shortens."""
    held, inputs = copy_of(models), idle_inputs(1)
    inputs["rear_brake"], held["parameters"]["brakes"]["rear_torque"] = 1.0, 1e5
    held["surfaces"] = STICKY
    held["parameters"]["tyres"]["rolling_resistance"] = 0.0
    trial = settled(advance, (DirtBikeChannels, len(SLOTS)), held, bikes, ground, inputs)
    bike, rested = bikes[0], trial[0]
    moved = get(rested.position) - get(bike.position)
    if rested.events.crash or abs(moved.x) > 0.5:  # too steep to stand on
        return
    bike.position.z += moved.z - math.tan(slope) * moved.x
    bike.pitch = rested.pitch
    for name in ("travel", "push"):
        bikes["slides"][name] = trial["slides"][name]
    for name in ("load", "normal"):
        bikes["wheels"]["patches"][name] = trial["wheels"]["patches"][name]


def _lift_clear(model: Model, bike: DirtBike, section: Section) -> None:
    for _ in range(30):
        motion = motion_of(model, bike, 0.0)
        circles = [
            (arm_of(model, bike, motion, i), model.parameters.tyres[i].radius) for i in range(2)
        ]
        for point, radius in zip(model.shell.points, model.radii, strict=False):
            circles.append((motion.origin + to_world(motion.axes, get(point)), radius))
        gap = min(
            clearance(section, motion.centre + arm, r, bike.station).distance for arm, r in circles
        )
        if gap > -1e-6:
            return
        put(bike.position, motion.centre - UP * gap)


def carry_over(old: Records, new: Records, bikes: Records) -> None:
    """Keep the speeds, and keep the wheels where they stand, whatever moved the centre of mass."""
    bike: DirtBike = bikes[0]
    shift = centre_of(new[0], bike, 0.0) - centre_of(old[0], bike, 0.0)
    put(bike.position, get(bike.position) + to_world(motion_of(old[0], bike, 0.0).axes, shift))
    bike.gearbox.gear = min(bike.gearbox.gear, new[0].parameters.gearbox.ratios.count)
    for wheel, before, after in zip(
        bike.wheels, old[0].parameters.tyres, new[0].parameters.tyres, strict=True
    ):
        wheel.spin *= before.radius / after.radius
    set_momenta(new[0], bike)
