"""The forces of the three behaviours. Each is written in the ledger, at its own point."""

import math

from sim.control.driver import follow_route, pedals_applied, pedals_for_speed, steering_applied
from sim.core.inputs import Inputs
from sim.core.ledger import apply, apply_force, moment_about_centre
from sim.core.records import Records
from sim.core.vectors import GRAVITY, UP, ZERO, Vec, cross, dot, get, put
from sim.jit.decorators import kernel
from sim.vehicles.motion_lab.barriers import turned
from sim.vehicles.motion_lab.model import (
    BY_FORCE,
    CAR,
    EXTERNAL,
    GRIP,
    PULL,
    PUSH,
    SHIP,
    SIDE_THRUST,
    THRUST,
    TURNING,
    WEIGHT,
    Body,
    Model,
)

_CRUISE, _CORNERING = 10.0, 6.0  # m/s and m/s² of the autopilot


@kernel
def forward_of(body: Body) -> Vec:
    return Vec(math.cos(body.yaw), math.sin(body.yaw), 0.0)


@kernel
def wheel_heading(body: Body, wheel: int) -> Vec:
    angle = body.yaw + (body.rack if wheel < 2 else 0.0)
    return Vec(math.cos(angle), math.sin(angle), 0.0)


@kernel
def is_fake(model: Model) -> bool:
    return model.parameters.chassis.mode == CAR and model.parameters.car.assigned_yaw


@kernel
def gear_of(inputs: Inputs) -> float:
    """The retro car has one gear each way."""
    return 1.0 if math.isnan(inputs.gear) else min(inputs.gear, 1.0)


@kernel
def assign_motion(model: Model, body: Body) -> None:
    """The fake: it goes where it points, and yaws at v·tan(δ)/wheelbase, with no force to do
    either. The energy that this makes or loses is booked as input."""
    forward, velocity = forward_of(body), get(body.velocity)
    speed = math.copysign(math.sqrt(dot(velocity, velocity)), dot(velocity, forward))
    yaw_rate = speed * math.tan(body.rack) / (2.0 * model.hubs[0].x)
    body.account.input += 0.5 * model.inertia * (yaw_rate**2 - body.yaw_rate**2)
    put(body.velocity, forward * speed)
    body.yaw_rate = yaw_rate


@kernel
def take_inputs(model: Model, body: Body, route: Records, asked: Inputs, h: float) -> None:
    """A driver model can work the retro car. The ship and the brick have none."""
    body.inputs = asked
    inputs, car, mass = body.inputs, model.parameters.car, model.parameters.chassis.mass
    forward = forward_of(body)
    speed, target = dot(get(body.velocity), forward), asked.hold_speed
    if model.parameters.chassis.mode != CAR:
        inputs.hold_speed = math.nan
        return
    if asked.autopilot > 0.0:
        curvature, safe = 0.0, _CRUISE
        if len(route) > 0:
            centre = get(body.position)
            curvature, safe = follow_route(body.driver, route, centre, forward, speed, _CORNERING)
        angle = math.atan(2.0 * model.hubs[0].x * curvature)
        inputs.steer_angle = steering_applied(body.driver, asked, angle, asked.steer_angle)
        target = safe if math.isnan(target) else target
    inputs.hold_speed = target
    if not math.isnan(target):
        speed = -speed if asked.gear < 0.0 else speed
        slowing, braking = 4.0 * car.rolling * speed / mass, 4.0 * car.braking * abs(speed) / mass
        throttle, brake = pedals_for_speed(
            body.driver, target - speed, -slowing, car.engine_force / mass, braking, h
        )
        inputs.throttle, inputs.brake = pedals_applied(body.driver, asked, throttle, brake)


@kernel
def _fly(model: Model, forward: Vec, spin: float, inputs: Inputs, ledger: Records) -> None:
    ship = model.parameters.ship
    point = turned(Vec(ship.thrust_x, ship.thrust_y, 0.0), forward.x, forward.y)
    apply_force(ledger[THRUST], point, forward * (ship.thrust * inputs.throttle))
    torque, steadying = ship.turning_torque * inputs.steer, -ship.steadying * inputs.brake * spin
    if ship.turning == BY_FORCE:  # the same moment, from a push on the nose
        push, torque = cross(UP, forward) * (torque / model.nose), 0.0
        apply_force(ledger[SIDE_THRUST], forward * model.nose, push)
    apply(ledger[TURNING], ZERO, ZERO, UP * (torque + steadying))


@kernel
def _drive(
    model: Model,
    body: Body,
    forward: Vec,
    velocity: Vec,
    spin: float,
    inputs: Inputs,
    ledger: Records,
) -> None:
    """Each tyre resists its own point's velocity, weakly along and strongly across, with no cap."""
    car = model.parameters.car
    push = forward * (car.engine_force * inputs.throttle * gear_of(inputs))
    if is_fake(model):  # it has no tyres: one force along it speeds it up and slows it down
        slowing = 4.0 * (car.rolling + car.braking * inputs.brake) * dot(velocity, forward)
        apply_force(ledger[THRUST], ZERO, push - forward * slowing)
        return
    apply_force(ledger[THRUST], forward * model.hubs[2].x, push)
    for wheel in range(4):
        along, across = car.rolling + car.braking * inputs.brake, car.side_grip
        if wheel >= 2:
            along += car.handbrake_rolling * inputs.handbrake
            across *= 1.0 + (car.handbrake_grip - 1.0) * inputs.handbrake
        arm = turned(get(model.hubs[wheel]), forward.x, forward.y)
        heading = wheel_heading(body, wheel)
        moving, left = velocity + cross(UP * spin, arm), cross(UP, heading)
        force = heading * (-along * dot(moving, heading)) - left * (across * dot(moving, left))
        apply_force(ledger[GRIP + wheel], arm, force)


@kernel
def apply_forces(
    model: Model, body: Body, velocity: Vec, spin: float, inputs: Inputs, ledger: Records
) -> None:
    """In the body's present pose, at the given velocities."""
    parameters, forward = model.parameters, forward_of(body)
    for i in range(len(ledger)):
        apply_force(ledger[i], ZERO, ZERO)
    if parameters.world.gravity:
        apply_force(ledger[WEIGHT], ZERO, Vec(0.0, -parameters.chassis.mass * GRAVITY, 0.0))
    apply(ledger[PUSH], ZERO, Vec(inputs.push_x, inputs.push_y, 0.0), UP * inputs.push_yaw)
    if inputs.grab > 0.0:
        grabbed = Vec(inputs.grab_x, inputs.grab_y, 0.0)
        arm = turned(grabbed, forward.x, forward.y)
        stretch = Vec(inputs.pointer_x, inputs.pointer_y, 0.0) - get(body.position) - arm
        moving = velocity + cross(UP * spin, arm)
        pull = stretch * parameters.pointer.stiffness - moving * parameters.pointer.damping
        apply_force(ledger[PULL], arm, pull)
    if parameters.chassis.mode == SHIP:
        _fly(model, forward, spin, inputs, ledger)
    elif parameters.chassis.mode == CAR:
        _drive(model, body, forward, velocity, spin, inputs, ledger)


@kernel
def accelerations(model: Model, ledger: Records) -> tuple[Vec, float]:
    force, moment = ZERO, 0.0
    for i in range(EXTERNAL):
        force, moment = force + get(ledger[i].force), moment + moment_about_centre(ledger[i]).z
    return force * (1.0 / model.parameters.chassis.mass), moment / model.inertia


@kernel
def wheel_velocity(body: Body, wheel: int, ledger: Records) -> tuple[float, float]:
    """Along the wheel and across it, at the point where its force acted."""
    heading = wheel_heading(body, wheel)
    moving = get(body.velocity) + cross(UP * body.yaw_rate, get(ledger[GRIP + wheel].point))
    return dot(moving, heading), dot(moving, cross(UP, heading))


@kernel
def is_rolling(model: Model) -> bool:
    return model.parameters.chassis.mode == CAR and not is_fake(model)
