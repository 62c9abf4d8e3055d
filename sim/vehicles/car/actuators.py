"""Turns inputs into the positions of the rack, brakes, throttle and gear lever."""

import math

from sim.control.driver import follow_route, pedals_applied, steering_applied
from sim.control.speed_holding import hold_speed
from sim.core.inputs import Inputs, car_brake_torques, car_drive_torques
from sim.core.motion import Motion
from sim.core.vectors import Vec, clamp, get, to_body, unit
from sim.jit.decorators import kernel
from sim.parts.powertrain.power import change_gear, open_throttle
from sim.parts.wheel.heat import brake_kept
from sim.parts.wheel.patch import slips_past
from sim.vehicles.car.control.assists import (
    assisted_steering,
    control_traction,
    cornering_limit,
    released_brake,
    time_traction_pause,
)
from sim.vehicles.car.control.hub_motors import command_motors
from sim.vehicles.car.control.stability import control_stability
from sim.vehicles.car.model import Model
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.corners import jack_front_wheels
from sim.vehicles.car.suspension.linkage import side_of
from sim.vehicles.car.wheels import driven_spin
from sim.world.terrain import Ground

_CRUISE = 14.0  # m/s of the autopilot on a map with no route
_YAW_DAMPING = 0.08  # rad of steer for each rad/s by which the autopilot's turn falls short
_GEAR_HELD_SLIP, _GEAR_HELD_SPEED = 0.3, 2.0  # slip ratio and m/s; past both, the gear is held


@kernel
def _drive(
    model: Model, car: Car, ground: Ground, motion: Motion, speed: float, inputs: Inputs, h: float
) -> None:
    """Pass the inputs on, or let the driver model replace some of them."""
    commands, target = car.commands, inputs.hold_speed
    commands.throttle, commands.brake = inputs.throttle, inputs.brake
    commands.steer, commands.steer_angle = inputs.steer, inputs.steer_angle
    if inputs.autopilot > 0.0:
        curvature, safe = 0.0, _CRUISE
        if len(ground.route) > 0:
            forward = unit(Vec(motion.axes.forward.x, motion.axes.forward.y, 0.0))
            grip = min(cornering_limit(model, car, ground), model.tipping_limit)
            grip *= model.parameters.autopilot.grip_share
            curvature, safe = follow_route(
                car.driver, ground.route, motion.centre, forward, speed, grip
            )
        angle = math.atan(model.parameters.chassis.wheelbase * curvature)
        angle += _YAW_DAMPING * (curvature * speed - car.rates.z)
        commands.steer_angle = steering_applied(car.driver, inputs, angle, inputs.steer_angle)
        target = safe if math.isnan(target) else target
    else:
        car.driver.following = False
    if math.isnan(target):
        commands.hold_speed = car.driver.trim = 0.0
    else:
        commands.hold_speed = target
        radius, brakes = model.parameters.tyres[1].radius, model.parameters.brakes.torque
        throttle, brake = hold_speed(
            model.parameters, car, speed, target, model.mass, radius, brakes, h
        )
        commands.throttle, commands.brake = pedals_applied(car.driver, inputs, throttle, brake)


@kernel
def set_rack(model: Model, car: Car, rack: float) -> None:
    """Ackermann: cot(outer) - cot(inner) = track / wheelbase, with their mean at the rack's angle.
    That gives cos(difference + φ) = cos(2·rack)·cos φ, where tan φ = 2·wheelbase / track."""
    car.rack, half_difference = rack, 0.0
    if model.mounts[0].has_tables:  # which steer the wheels
        return
    if rack != 0.0:
        turned = math.acos(math.cos(2.0 * rack) * model.ackermann_cosine)
        share = model.parameters.steering.ackermann
        half_difference = 0.5 * share * (turned - model.ackermann_angle)
    for i in range(2):
        corner, steer = car.corners[i], rack + side_of(i) * half_difference
        corner.steered, corner.steer = steer - corner.steer, steer


@kernel
def _steer(model: Model, car: Car, ground: Ground, velocity: Vec, h: float) -> None:
    steering, commands = model.parameters.steering, car.commands
    if math.isnan(commands.steer_angle):
        target, rate = assisted_steering(model, car, ground, velocity, commands.steer)
    else:
        target, rate = clamp(commands.steer_angle, -steering.lock, steering.lock), steering.rate
        commands.steer = target / steering.lock
    car.corners[0].steered = car.corners[1].steered = 0.0
    car.rack_rate, before = 0.0, car.rack
    if target != before:
        set_rack(model, car, clamp(target, before - rate * h, before + rate * h))
        car.rack_rate = (car.rack - before) / h
    if model.jacking != 0.0 or car.corners[0].jacked != 0.0:
        jack_front_wheels(model, car, h)


@kernel
def _brake(model: Model, car: Car, inputs: Inputs, h: float) -> None:
    brakes = model.parameters.brakes
    change, front, rear = h / brakes.build_time, car.front_pressure, car.rear_pressure
    car.front_pressure = clamp(car.commands.brake, front - change, front + change)
    rear_pedal = max(car.commands.brake, inputs.rear_brake)
    car.rear_pressure = clamp(rear_pedal, rear - change, rear + change)
    for i in range(4):
        pressure = car.front_pressure if i < 2 else car.rear_pressure
        torque = pressure * model.mounts[i].brake_torque + car_brake_torques(inputs)[i]
        if i == car.stability_wheel:
            torque += car.stability_torque
        torque = released_brake(model, car, i, torque * brake_kept(car.corners[i].patch, brakes), h)
        if i >= 2:
            torque += 0.5 * brakes.handbrake_torque * inputs.handbrake
        car.corners[i].brake_limit = torque


@kernel
def _command_engine(
    model: Model, car: Car, ground: Ground, velocity: Vec, inputs: Inputs, h: float
) -> None:
    parameters, pedal, spin = model.parameters, car.commands.throttle, driven_spin(model, car)
    slipping = inputs.handbrake > 0.0
    for i in range(4):
        patch = car.corners[i].patch
        if model.mounts[i].drive_share > 0.0:
            slipping |= slips_past(patch, _GEAR_HELD_SLIP, _GEAR_HELD_SPEED) | (patch.load == 0.0)
    inertia = model.mass * parameters.tyres[1].radius ** 2
    car.engine.starter = inputs.starter
    change_gear(parameters, car, inputs.gear, pedal, spin, inertia, slipping, h)
    time_traction_pause(model, car, inputs.handbrake, h)
    cut = car.stability_cut
    if not model.hub_motors:  # each of those has its own traction control
        control_traction(model, car, h)
        cut, car.vectoring_moment = max(car.traction_cut, cut), 0.0
    open_throttle(parameters, car, pedal, cut, spin, velocity.x, h)
    if model.hub_motors:
        command_motors(
            model, car, ground, velocity, 1.0 - inputs.clutch, car_drive_torques(inputs), h
        )


@kernel
def command_actuators(
    model: Model, car: Car, ground: Ground, motion: Motion, inputs: Inputs, h: float
) -> None:
    velocity = to_body(motion.axes, get(car.velocity))
    _drive(model, car, ground, motion, velocity.x, inputs, h)
    _steer(model, car, ground, velocity, h)
    control_stability(model, car, ground, velocity, h)
    _brake(model, car, inputs, h)
    _command_engine(model, car, ground, velocity, inputs, h)
