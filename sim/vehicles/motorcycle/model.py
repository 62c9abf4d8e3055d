"""A motorcycle's constants: its parameters, and what follows from them once.

The chassis origin is the point of the frame where the whole centre of mass lies at rest.
"""

import math
from typing import Annotated

import numpy as np

from sim.core.errors import InputError
from sim.core.packing import pack
from sim.core.parameters import Values
from sim.core.records import Record, Records
from sim.core.vectors import GRAVITY, ZERO, Vec, Vector, cross, dot, get, put
from sim.parts.obstacles.collisions import IMPACT_SUB_STEPS
from sim.parts.obstacles.hull import Hull, wrap_hull
from sim.parts.obstacles.shell import Shell, size_shell
from sim.parts.powertrain.engine import check_engine, peak_torque
from sim.parts.powertrain.gearbox import check_gearbox
from sim.parts.tyres.laws import tread_stiffness
from sim.parts.wheel.discs import size_discs
from sim.vehicles.motorcycle.parameters import (
    ALL_PARAMETERS,
    FRONT,
    REAR,
    WHEELS,
    MotorcycleParameters,
)
from sim.vehicles.motorcycle.tensor import Tensor, add_point, times

FORK, FRAME = 2, 3  # the masses are the front wheel, the rear wheel, and these
HUB_SUB_STEPS = 16  # times as many while a hub is pressed
_LONGEST_STEP, _SHORTEST_STEP = 1 / 200, 1 / 20e3  # s
_PHASE_PER_STEP = 1.6  # ω·h of a bound on the fastest spring; Runge-Kutta is stable up to 2.8
_HUB_PHASE = 0.3  # ω·h of a wheel that bounces on its hub
_GYRATION = Vec(0.3, 0.32, 0.2)  # m; a seated rider's radii of gyration
_USUAL_SPEED = 20.0  # m/s at which a damper law's tread has its stated relaxation lengths
_LIGHTEST_WHEEL = 1.0  # kg, on a spring


class Mount(Record):
    """One wheel's constants."""

    load: float  # N at rest
    preload: float  # N in the spring at rest
    deflection: float  # m of the tyre at rest
    brake_torque: float  # N·m
    hub_stiffness: float  # N/m
    along_stiffness: float  # N/m of the tread
    across_stiffness: float
    along_damping: float  # N·s/m of the tread at a standstill
    across_damping: float


class Model(Record):
    parameters: MotorcycleParameters
    mass: float
    height: float  # m of the centre of mass at rest
    toppling: float  # N·m; m·g·h
    masses: Annotated[list[float], 4]
    homes: Annotated[list[Vector], 4]  # of those masses at rest, from the chassis origin
    frame_inertia: Tensor  # with the rider, and the rear wheel's about its diameters
    fork_inertia: Tensor  # with the front wheel's
    axis: Vector  # of steering, upwards
    head: Vector  # a point on that axis
    pivot: Vector  # of the swingarm
    steer_inertia: float  # kg·m² about the axis
    roll_inertia: float  # kg·m² of the whole, about the line between the patches
    mounts: Annotated[list[Mount], 2]
    shell: Shell
    hull: Hull
    aero_centre: Vector
    clutch_capacity: float  # N·m
    longest_step: float  # s


def total_mass(values: Values) -> float:
    parts = ("chassis.mass", "rider.mass", "steering.mass")
    wheels = (f"suspension.{wheel}.unsprung_mass" for wheel in WHEELS)
    return math.fsum(values[key] for key in (*parts, *wheels))


def build(values: Values, shell: list[Vec]) -> Records:
    """`shell` is the collision points, from the ground under the rear axle. Raises `InputError`
    where values are each in range, but impossible together."""
    _check(values)
    with_reverse = {"gearbox.reverse_ratio": 1, **values}
    models = pack(Model, ALL_PARAMETERS, with_reverse)
    model: Model = models[0]
    parameters = model.parameters
    model.mass = total_mass(values)
    size_discs(parameters.brakes.discs, model.mass, 0.8, 0.3)  # shares of a usual hard stop
    ground = _place_masses(model)
    _place_joints(model, ground)
    _choose_step(model)
    for mount, mass in zip(model.mounts, model.masses, strict=False):
        ringing = _HUB_PHASE * HUB_SUB_STEPS / model.longest_step
        mount.hub_stiffness = max(mass, _LIGHTEST_WHEEL) * ringing**2
    middle = ground + Vec(parameters.chassis.wheelbase / 2, 0.0, 0.0)
    aero = Vec(parameters.aero.centre_forward, 0.0, parameters.aero.centre_height)
    put(model.aero_centre, middle + aero)
    points, own = np.array(shell) + ground, model.frame_inertia
    step = model.longest_step / IMPACT_SUB_STEPS
    size_shell(model.shell, points, model.masses[FRAME], Vec(own.xx, own.yy, own.zz), 1.5 * step)
    model.shell.friction = parameters.body.friction
    wrap_hull(model.hull, points, ground.z)
    model.clutch_capacity = parameters.clutch.capacity * peak_torque(parameters.engine)
    return models


def _check(values: Values) -> None:
    check_engine(values)
    check_gearbox(values)
    for body in ("chassis", "steering"):
        most = 0.95 * math.sqrt(values[f"{body}.roll_inertia"] * values[f"{body}.yaw_inertia"])
        if abs(values[f"{body}.product_of_inertia"]) > most:
            raise InputError(
                f"{body}.product_of_inertia: no body with these roll and yaw inertias has it; "
                f"allowed: {-most:.3g} to {most:.3g} kg·m²"
            )
    for key in (f"suspension.{wheel}.unsprung_mass" for wheel in WHEELS):
        if values[key] < _LIGHTEST_WHEEL and not values["linkage.locked"]:
            raise InputError(
                f"{key}: too light for a spring; "
                f"allowed unless locked: at least {_LIGHTEST_WHEEL:g} kg"
            )


def _place_masses(model: Model) -> Vec:
    """Returns the ground under the rear axle."""
    parameters = model.parameters
    chassis, rider, steering = parameters.chassis, parameters.rider, parameters.steering
    bare, seat = (Vec(each.com_forward, 0.0, each.com_height) for each in (chassis, rider))
    frame = (bare * chassis.mass + seat * rider.mass) * (1 / (chassis.mass + rider.mass))
    fork = Vec(chassis.wheelbase - steering.com_behind, 0.0, steering.com_height)
    masses = [strut.unsprung_mass for strut in parameters.suspension]
    masses += [steering.mass, chassis.mass + rider.mass]
    ahead = masses[FRONT] * chassis.wheelbase + masses[FORK] * fork.x + masses[FRAME] * frame.x
    share = ahead / (model.mass * chassis.wheelbase)
    if not 0.15 < share < 0.85:
        raise InputError(
            f"chassis.com_forward: {share:.0%} of the weight would be on the front wheel; "
            "allowed: 15 to 85%"
        )
    places = []
    for i, (name, mount) in enumerate(zip(WHEELS, model.mounts, strict=True)):
        tyre = parameters.tyres[i]
        mount.load = model.mass * GRAVITY * (share, 1 - share)[i]
        mount.deflection = mount.load / tyre.vertical_stiffness
        if mount.deflection > 0.2 * tyre.radius:
            raise InputError(
                f"tyres.{name}.vertical_stiffness: the weight would flatten this tyre; "
                f"allowed: at least {mount.load / (0.2 * tyre.radius):.0f} N/m"
            )
        places.append(Vec(chassis.wheelbase * (i == FRONT), 0.0, tyre.radius - mount.deflection))
    places += [fork, frame]
    centre = sum((p * (mass / model.mass) for mass, p in zip(masses, places, strict=True)), ZERO)
    for i, (mass, place) in enumerate(zip(masses, places, strict=True)):
        model.masses[i] = mass
        put(model.homes[i], place - centre)
        model.roll_inertia += mass * place.z**2
    model.height, model.toppling = centre.z, model.mass * GRAVITY * centre.z

    for inertia, body, wheel, carried in (
        (model.frame_inertia, chassis, parameters.wheels[REAR], rider.mass),
        (model.fork_inertia, steering, parameters.wheels[FRONT], 0.0),
    ):
        inertia.xx = body.roll_inertia + wheel.diametral_inertia + carried * _GYRATION.x**2
        inertia.yy = body.pitch_inertia + carried * _GYRATION.y**2
        inertia.zz = body.yaw_inertia + wheel.diametral_inertia + carried * _GYRATION.z**2
        inertia.xz = body.product_of_inertia
    add_point(model.frame_inertia, chassis.mass, bare - frame)
    add_point(model.frame_inertia, rider.mass, seat - frame)
    model.roll_inertia += model.frame_inertia.xx + model.fork_inertia.xx
    return centre * -1.0


def _place_joints(model: Model, ground: Vec) -> None:
    parameters = model.parameters
    rake, slope = parameters.steering.rake, parameters.linkage.swingarm_angle
    axis = Vec(-math.sin(rake), 0.0, math.cos(rake))
    head = ground + Vec(parameters.chassis.wheelbase + parameters.steering.trail, 0.0, 0.0)
    put(model.axis, axis)
    put(model.head, head)
    arm = Vec(math.cos(slope), 0.0, math.sin(slope)) * parameters.linkage.swingarm_length
    put(model.pivot, get(model.homes[REAR]) + arm)
    model.steer_inertia = dot(axis, times(model.fork_inertia, axis))
    for i in (FRONT, FORK):
        model.steer_inertia += model.masses[i] * cross(axis, get(model.homes[i]) - head).y ** 2
    torques = parameters.brakes.front_torque, parameters.brakes.rear_torque
    for i, (mount, tilt) in enumerate(zip(model.mounts, (rake, slope), strict=True)):
        mount.preload = (mount.load - model.masses[i] * GRAVITY) * math.cos(tilt)
        mount.brake_torque = torques[i]


def _choose_step(model: Model) -> None:
    """From bounds on each spring's and damper's mobility: the acceleration for 1 N."""
    parameters, own = model.parameters, model.frame_inertia
    steering, frame = parameters.steering, get(model.homes[FRAME])
    fastest = steering.damper / model.steer_inertia  # 1/s
    mobilities = []
    for i, mount in enumerate(model.mounts):
        tyre, strut, x = parameters.tyres[i], parameters.suspension[i], model.homes[i].x - frame.x
        heave = 1 / model.masses[FRAME] + x * x / own.yy
        sway = 1 / model.masses[FRAME] + x * x / own.zz + (model.height + frame.z) ** 2 / own.xx
        sway += (i == FRONT) * (steering.trail + 0.03) ** 2 / model.steer_inertia
        if not parameters.linkage.locked:
            heave += 1 / model.masses[i]
            damping = max(strut.bump_damping, strut.rebound_damping) + tyre.vertical_damping
            springs = strut.spring_rate + strut.stop_rate + tyre.vertical_stiffness
            fastest = max(fastest, damping * heave, math.sqrt(springs * heave))
        roll = tyre.radius**2 / tyre.spin_inertia + 0.25 * heave
        sway = max(sway, heave)  # a leaning wheel's side force works its spring
        along, across = tread_stiffness(tyre, mount.load, _USUAL_SPEED, 0.0)
        squares = along * roll, across * sway, tyre.vertical_stiffness * heave
        fastest = max(fastest, math.sqrt(max(squares)), tyre.vertical_damping * heave)
        mobilities.append((along, roll, across, sway))
    h = model.longest_step = min(_LONGEST_STEP, _PHASE_PER_STEP / fastest)
    if h < _SHORTEST_STEP:
        raise InputError(
            "tyres, suspension or steering.damper: too stiff for parts this light; lower a "
            "stiffness or a damping, or lengthen a relaxation length"
        )
    for mount, (along, roll, across, sway) in zip(model.mounts, mobilities, strict=True):
        mount.along_stiffness, mount.across_stiffness = along, across
        mount.along_damping, mount.across_damping = 1 / (h * roll), 1 / (h * sway)
