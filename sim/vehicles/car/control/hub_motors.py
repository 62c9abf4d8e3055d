"""An electric motor in each wheel, with its own traction control, and torque vectoring.

`engine` describes the four together. Each has its wheel's `drive_share` of that torque, friction
and inertia, and is geared to its wheel for good, so there is no clutch and no differential.
"""

import math

from sim.control.wheel_slip import excess_wheelspin, traction_cut
from sim.core.vectors import Vec, clamp
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.powertrain.engine import (
    curve_torque,
    friction_torque,
    full_combustion,
    motor_taper,
    regeneration_torque,
)
from sim.parts.powertrain.gearbox import overall_ratio
from sim.vehicles.car.control.assists import rear_slip_angle, slide_error, steered_yaw_rate
from sim.vehicles.car.model import Model
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.linkage import side_of
from sim.world.terrain import Ground

_VECTORING_ABOVE = 3.0  # m/s; it fades in between this speed and twice this
_CATCHING_ABOVE = 6.0  # m/s
_VECTORING_GRIP = 0.4  # share of the lighter wheel's grip that it may use


@kernel
def wanted_yaw_moment(model: Model, car: Car, ground: Ground, speed: float) -> float:
    parameters, assists = model.parameters, model.parameters.assists
    if not assists.torque_vectoring or speed < _VECTORING_ABOVE or car.traction_pause > 0.0:
        return 0.0
    error = steered_yaw_rate(model, car, ground, speed)[0] - car.rates.z
    fade = min(speed / _VECTORING_ABOVE - 1.0, 1.0)
    return fade * assists.vectoring_gain * parameters.chassis.yaw_inertia * error


@kernel
def vectoring_force(model: Model, car: Car, left: int, moment: float) -> float:
    """N to add at an axle's right wheel and take from its left, for its share of a yaw moment."""
    mount, corners = model.mounts[left], car.corners
    grip = min(corners[left].patch.tread.along.peak, corners[left + 1].patch.tread.along.peak)
    most = _VECTORING_GRIP * grip
    return clamp(moment * mount.drive_share / mount.hub.y, -most, most)


@kernel
def catching_moment(model: Model, car: Car, velocity: Vec) -> float:
    """The yaw moment against a sliding tail."""
    assists, inertia = model.parameters.assists, model.parameters.chassis.yaw_inertia
    if not assists.torque_vectoring or velocity.x < _CATCHING_ABOVE or car.traction_pause > 0.0:
        return 0.0
    error = slide_error(model, rear_slip_angle(model, car, velocity))
    return -assists.vectoring_gain * inertia * error


@kernel
def _traction_cut(
    model: Model, car: Car, wheel: int, asked: float, direction: float, h: float
) -> float:
    """The share of one motor's torque to cut."""
    parameters, corner, motor = model.parameters, car.corners[wheel], car.motors[wheel]
    assists, tyre = parameters.assists, parameters.tyres[wheel // 2]
    if not assists.traction_control or car.traction_pause > 0.0 or asked <= 0.0:
        motor.traction_trim = 0.0
        return 0.0
    inertia = tyre.spin_inertia + model.mounts[wheel].rotor_inertia
    excess = excess_wheelspin(corner.patch, corner.spin, direction, assists.traction_slip)
    excess *= inertia / (tyre.radius * overall_ratio(parameters.gearbox, 1))
    motor.traction_trim, cut = traction_cut(motor.traction_trim, excess, asked, h)
    return cut


@kernel
def _limit_power(model: Model, car: Car, ratio: float) -> None:
    """Scale down the motors that drive, until the net power of all four is within the limit."""
    driving = net = 0.0
    for i in range(4):
        motor, speed = car.motors[i], ratio * car.corners[i].spin
        driving += max(motor.torque * speed, 0.0)
        net += (motor.torque - motor.friction) * speed
    limit = model.parameters.engine.power_limit
    if 0.0 < limit < net:
        for i in range(4):
            if car.motors[i].torque * car.corners[i].spin > 0.0:
                car.motors[i].torque *= 1.0 - (net - limit) / driving


@rare_kernel
def command_motors(
    model: Model,
    car: Car,
    ground: Ground,
    velocity: Vec,
    engaged: float,
    overruled: tuple[float, ...],
    h: float,
) -> None:
    """Set each motor's torques, after the throttle has opened. Neutral, or an `engaged` of 0,
    switches the motors off. `overruled` holds the torque asked at each wheel, or absent."""
    engine, gearbox, throttle = model.parameters.engine, model.parameters.gearbox, car.engine
    ratio, direction = overall_ratio(gearbox, 1), -1.0 if car.gearbox.gear < 0 else 1.0
    engaged *= car.gearbox.gear != 0
    moment = wanted_yaw_moment(model, car, ground, velocity.x)
    moment = engaged * (moment + catching_moment(model, car, velocity))
    car.traction_cut = car.vectoring_moment = 0.0
    for i in range(4):
        motor, mount = car.motors[i], model.mounts[i]
        share, revs = mount.drive_share, direction * ratio * car.corners[i].spin
        friction = friction_torque(engine, abs(revs))
        asked = throttle.load * full_combustion(engine, revs)
        asked -= (1.0 - throttle.opening) * regeneration_torque(engine, revs)
        force = -side_of(i) * vectoring_force(model, car, i - i % 2, moment)
        vectoring = direction * force * car.corners[i].patch.tread.radius / ratio
        most = share * (curve_torque(engine, abs(revs)) + friction)
        asked = engaged * share * asked + vectoring
        if math.isnan(overruled[i]):
            car.vectoring_moment -= force * mount.hub.y
        else:  # the windings also make up for the losses on the way to the wheel
            drives = overruled[i] * car.corners[i].spin >= 0.0
            net = overruled[i] / (
                ratio * (gearbox.efficiency if drives else 1 / gearbox.efficiency)
            )
            asked = engaged * (direction * net + share * math.copysign(friction, revs))
        asked = clamp(asked, -most, most * motor_taper(engine, revs))
        cut = _traction_cut(model, car, i, asked, direction, h)
        car.traction_cut += share * cut
        motor.torque = direction * asked * (1.0 - cut)
        motor.friction = share * math.copysign(friction, car.corners[i].spin)
    _limit_power(model, car, ratio)
    for i in range(4):  # the gears lose power whichever way it flows
        motor = car.motors[i]
        net = ratio * (motor.torque - motor.friction)
        drives = net * car.corners[i].spin >= 0.0
        motor.wheel_torque = net * gearbox.efficiency if drives else net / gearbox.efficiency


@kernel
def add_motor(model: Model, car: Car, wheel: int, h: float) -> None:
    """Add a motor's torque and its rotor's inertia to a shaft that has just been set up."""
    shaft, spin = car.shafts[wheel], car.corners[wheel].spin
    torque = (shaft.free_spin - spin) / shaft.compliance + car.motors[wheel].wheel_torque
    shaft.compliance = 1.0 / (1.0 / shaft.compliance + model.mounts[wheel].rotor_inertia / h)
    shaft.free_spin = spin + shaft.compliance * torque


@rare_kernel
def advance_motors(model: Model, car: Car, h: float) -> None:
    """After the solve: the torque that reached each wheel, the energy account, and the four
    motors summed as one engine, for the channels and the sound."""
    engine, account, ratio = car.engine, car.account, overall_ratio(model.parameters.gearbox, 1)
    direction = -1.0 if car.gearbox.gear < 0 else 1.0
    engine.speed = engine.combustion = engine.friction = 0.0
    for i in range(4):
        motor, mount, shaft = car.motors[i], model.mounts[i], car.shafts[i]
        spin = car.corners[i].spin
        shaft.drive += motor.wheel_torque - mount.rotor_inertia * (shaft.spin - spin) / h
        angle = 0.5 * (spin + shaft.spin) * h
        account.input += motor.torque * ratio * angle
        account.loss.engine += motor.friction * ratio * angle
        geared = ratio * (motor.torque - motor.friction)
        account.loss.driveline += (geared - motor.wheel_torque) * angle
        engine.speed += direction * mount.drive_share * ratio * shaft.spin
        engine.combustion += direction * motor.torque
        engine.friction += direction * motor.friction
    car.clutch_torque = engine.combustion - engine.friction
