"""The motion lab's parameters, its three shells, and its state."""

import math
from typing import Annotated

import numpy as np

from sim.control.driver import Driver
from sim.core.energy import Account
from sim.core.inputs import Inputs
from sim.core.ledger import ForceSlot, Role, SlotTable
from sim.core.packing import pack
from sim.core.parameters import Values, choice, number, parameters_of, switch
from sim.core.push import PUSH_SLOT
from sim.core.records import Floats, Record, Records
from sim.core.vectors import Vector

MODES = ("car", "ship", "brick")
CAR, SHIP, BRICK = range(3)
BY_TORQUE, BY_FORCE = range(2)
WHEELS = ("fl", "fr", "rl", "rr")
MOST_POINTS = 8
# Anticlockwise, in half-lengths and half-widths. Each is convex.
_SHELLS = {
    "car": [
        (1, -0.7),
        (1, 0.7),
        (0.85, 1),
        (-0.9, 1),
        (-1, 0.8),
        (-1, -0.8),
        (-0.9, -1),
        (0.85, -1),
    ],
    "ship": [(1, 0), (-0.8, 1), (-1, 0.8), (-1, -0.8), (-0.8, -1)],
    "brick": [(1, -1), (1, 1), (-1, 1), (-1, -1)],
}


class Chassis(Record):
    mode: int = choice("brick", MODES, "Type of vehicle; switching keeps its motion")
    mass: float = number(1000, "kg", 50, 5000, "Mass, spread evenly over the body")
    length: float = number(4, "m", 2, 8, "Length of the body")
    width: float = number(2, "m", 1, 6, "Width of the body")


class World(Record):
    barriers: bool = switch(True, "Frictionless walls, on a map that has them")
    restitution: float = number(
        0.5, "", 0, 1, "Rebound speed over approach speed at a barrier", "%"
    )
    gravity: bool = switch(False, "Gravity, which pulls down the screen, along -y")


class Pointer(Record):
    stiffness: float = number(
        12e3,
        "N/m",
        500,
        100e3,
        "Stiffness of the spring from the pointer to the grabbed point",
        "N/mm",
    )
    damping: float = number(3500, "N*s/m", 0, 20e3, "Damping of the grabbed point's motion")


class Ship(Record):
    thrust: float = number(16e3, "N", 0, 100e3, "Forward force of the thruster", "kN")
    thrust_x: float = number(-1.3, "m", -4, 4, "Thruster position, ahead of the centre of mass")
    thrust_y: float = number(0, "m", -3, 3, "Thruster position, left of the centre of mass")
    turning: int = choice(
        "torque", ("torque", "force"), "Steers by a pure torque, or by a side force on the nose"
    )
    turning_torque: float = number(4000, "N*m", 0, 50e3, "Yaw moment at full steering")
    steadying: float = number(5000, "N*m*s", 0, 50e3, "Yaw damping while the brake is held")


class RetroCar(Record):
    engine_force: float = number(
        8000, "N", 0, 50e3, "Driving force at the rear axle, at full throttle", "kN"
    )
    lock: float = number(0.5, "rad", 0.05, 1.2, "Largest angle of the front wheels")
    steering_rate: float = number(
        2.5, "rad/s", 0.1, 20, "Steering rate limit at the front wheels", "deg/s"
    )
    rolling: float = number(100, "N*s/m", 0, 5000, "Drag of each tyre per m/s of rolling speed")
    side_grip: float = number(
        2500, "N*s/m", 0, 20e3, "Side force of each tyre per m/s of side speed"
    )
    braking: float = number(900, "N*s/m", 0, 10e3, "Drag that the brake adds to each tyre, per m/s")
    handbrake_rolling: float = number(
        600, "N*s/m", 0, 10e3, "Drag that the handbrake adds to each rear tyre, per m/s"
    )
    handbrake_grip: float = number(
        0.12, "", 0, 1, "Share of rear side grip left with the handbrake on", "%"
    )
    assigned_yaw: bool = switch(
        False, "A fake, for teaching: steering sets the yaw rate directly, with no force"
    )


class MotionLabParameters(Record):
    chassis: Chassis
    world: World
    pointer: Pointer
    ship: Ship
    car: RetroCar


class Model(Record):
    parameters: MotionLabParameters
    inertia: float
    count: int
    points: Annotated[list[Vector], MOST_POINTS]  # of the shell, from the centre of mass
    hubs: Annotated[list[Vector], 4]
    nose: float  # m ahead of the centre of mass
    reach: float  # m from there to the furthest corner
    longest_step: float  # s


class Body(Record):
    position: Vector
    velocity: Vector
    yaw: float
    yaw_rate: float
    rack: float
    misplaced: bool  # it may lie outside the barriers without having moved there
    rotations: Annotated[list[float], 4]
    driver: Driver
    inputs: Inputs  # as given, or as the driver model replaced them
    account: Account


PARAMETERS = parameters_of(MotionLabParameters)
_TABLE = SlotTable(
    WHEELS,
    ForceSlot("weight", "chassis", Role.BODY),
    ForceSlot("barrier", "chassis", Role.PUSH),
    ForceSlot("pull", "chassis", Role.PUSH),
    ForceSlot("thrust", "chassis", Role.PUSH),
    ForceSlot("side_thrust", "chassis", Role.PUSH),
    ForceSlot("turning", "chassis", Role.TORQUE),
    PUSH_SLOT,
    *(ForceSlot(f"{wheel}.grip", "chassis", Role.GRIP, wheel=wheel) for wheel in WHEELS),
)
SLOTS, EXTERNAL, GRIP = _TABLE.slots, _TABLE.external, _TABLE.at_wheels("grip")
WEIGHT, BARRIER, PULL, PUSH = map(_TABLE.at, ("weight", "barrier", "pull", "push"))
THRUST, SIDE_THRUST, TURNING = map(_TABLE.at, ("thrust", "side_thrust", "turning"))
TYRE_RADIUS = 0.33  # m; only turns the drawn wheels


def shell_of(values: Values) -> tuple[Floats, float]:
    """The outline about its own centroid, and its inertia for each kilogram."""
    size = values["chassis.length"] / 2, values["chassis.width"] / 2
    points = np.array(_SHELLS[values["chassis.mode"]]) * size
    after = np.roll(points, -1, axis=0)
    areas = points[:, 0] * after[:, 1] - points[:, 1] * after[:, 0]
    centroid = np.array([areas @ (points + after)[:, 0] / (3 * areas.sum()), 0.0]).round(12)
    spread = areas @ (points**2 + points * after + after**2).sum(axis=1) / (6 * areas.sum())
    return points - centroid, float(spread - centroid @ centroid)


def hubs_of(values: Values) -> Floats:
    size = 0.31 * values["chassis.length"], 0.43 * values["chassis.width"]
    return np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) * size


def build(values: Values) -> Records:
    models = pack(Model, PARAMETERS, values)
    model, (points, spread) = models[0], shell_of(values)
    mass, car, pointer = values["chassis.mass"], model.parameters.car, model.parameters.pointer
    model.inertia, model.count, model.nose = mass * spread, len(points), points[:, 0].max()
    model.points["x"][: len(points)], model.points["y"][: len(points)] = points.T
    model.reach = np.linalg.norm(points, axis=1).max()
    model.hubs["x"], model.hubs["y"] = hubs_of(values).T

    # The fastest rate of decay or of swing, in 1/s. A sub-step covers a quarter of it.
    mobility = 1 / mass + model.reach**2 / model.inertia
    tyres = 4 * max(car.side_grip, car.rolling + car.braking + car.handbrake_rolling)
    damping = pointer.damping + 0.5 * tyres * (model.parameters.chassis.mode == CAR)
    fastest = damping * mobility + math.sqrt(pointer.stiffness * mobility)
    model.longest_step = 0.25 / (fastest + model.parameters.ship.steadying / model.inertia)
    return models
