"""The assisted mode: an authored roll torque, side force and steering servo.

The gains are in 150ths of the toppling moment m·g·h, so they suit a bike of any size:

    torque = multiplier · m·g·h / 150 · (P·error + I·∫error dt - D·roll rate)

With P = 4, gravity wins below a multiplier of about 35, wherever the side force does not help.
"""

import math

from sim.core.ledger import apply
from sim.core.motion import Motion
from sim.core.records import Records
from sim.core.vectors import GRAVITY, ZERO, clamp, get, length
from sim.jit.decorators import kernel, rare_kernel
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import FRONT, REAR
from sim.vehicles.motorcycle.slots import BALANCE, PARKING
from sim.vehicles.motorcycle.state import Motorcycle

_PARKS_BELOW, _LEAVES_ABOVE = 0.25, 0.6  # m/s
_PARKS_WITHIN = 0.35  # rad of upright
_PARKING_SPRING = 6.0  # times m·g·h, for each radian
_PARKING_DAMPING = 1.2  # times critical
_SIDE_FORCE_BY = 1.5  # m/s; it fades out below this walking pace
_CLOSING = 0.35  # s; the integral waits while the lean would reach its target this soon
_COUNTER_STEER = 0.6  # share of the rear's slip angle by which the bars follow it
_WHEN_LIGHT = 0.8  # added to that share with no load on the rear
_IN_A_SLIDE, _SLIDE = 0.7, 0.025  # added to it for the part of the slip past this many rad


@kernel
def _stable_damping(model: Model, damping: float) -> float:
    """No more damping than a torque that is held for a step can give."""
    return min(damping, model.frame_inertia.xx / model.longest_step)


@kernel
def _roll_torque(model: Model, bike: Motorcycle, error: float, limit: float, h: float) -> float:
    balance, rider, rate = model.parameters.balance, bike.rider, bike.rider.lean_rate
    scale = balance.multiplier * model.toppling / 150.0
    torque = scale * balance.proportional * error
    torque += rider.integral - _stable_damping(model, scale * balance.derivative) * rate
    # No wind-up: it rests while saturated, while the target runs away, and while closing fast.
    saturated = abs(torque) > limit and torque * error > 0.0
    chasing = rider.target_rate * error > abs(error) or rate * error * _CLOSING > 0.5 * error**2
    if not (saturated or chasing):
        rider.integral += scale * balance.integral * error * h
    most = balance.integral_limit * balance.torque_limit
    rider.integral = clamp(rider.integral, -most, most)
    return clamp(torque, -limit, limit)


@kernel
def _path_angle(model: Model, bike: Motorcycle, speed: float) -> float:
    """The bars' angle for the path that the authored force and the slope bend."""
    parameters, rear, pull = model.parameters, bike.patches[REAR], 0.0
    for i in range(2):
        patch = bike.patches[i]
        pull += patch.thrust / model.mass - 0.5 * GRAVITY * patch.across.z * (patch.load > 0.0)
    slope = parameters.chassis.wheelbase * pull / max(speed * speed, 1.0)
    # The lighter the rear, the less of its slip may be left to the front, or the bike would spin.
    slip = rear.side_speed / max(rear.speed, 3.0)
    light = clamp(1.0 - rear.load / model.mounts[REAR].load, 0.0, 1.0)
    slope += (_COUNTER_STEER + _WHEN_LIGHT * light) * slip
    slope += _IN_A_SLIDE * (slip - clamp(slip, -_SLIDE, _SLIDE))
    return math.atan(slope * math.cos(bike.rider.camber) / model.axis.z)


@rare_kernel
def apply_balance_assist(
    model: Model, bike: Motorcycle, motion: Motion, speed: float, ledger: Records, h: float
) -> None:
    balance, rider, axes = model.parameters.balance, bike.rider, motion.axes
    pace, grounded = length(get(bike.now.velocity)), bike.patches[REAR].load > 0.0
    if pace > _LEAVES_ABOVE or bike.fallen or not balance.parking:
        rider.parked = False
    elif pace < _PARKS_BELOW and abs(rider.lean) < _PARKS_WITHIN and grounded:
        rider.parked = True

    if rider.parked:
        spring = _PARKING_SPRING * model.toppling
        damping = 2.0 * _PARKING_DAMPING * math.sqrt(spring * model.roll_inertia)
        damping = _stable_damping(model, damping)
        torque, rider.integral = -spring * rider.lean - damping * bike.now.rates.x, 0.0
        apply(ledger[PARKING], ZERO, ZERO, axes.forward * torque)
    else:
        error, limit = rider.target - rider.lean, balance.torque_limit
        if bike.fallen:
            error, limit = -math.atan2(axes.left.z, axes.up.z), limit * balance.self_righting
            rider.integral = 0.0
        torque = _roll_torque(model, bike, error, limit, h)
        apply(ledger[BALANCE], ZERO, ZERO, axes.forward * torque)

    if not bike.fallen:
        rider.side_share, rider.servo = clamp(speed / _SIDE_FORCE_BY, 0.0, 1.0), True
        angle = _path_angle(model, bike, speed) * (bike.patches[FRONT].load > 0.0)
        angle = rider.walking_angle + rider.riding * (angle - rider.walking_angle)
        lock = model.parameters.steering.lock
        rider.servo_angle = clamp(angle, -lock, lock)
