"""Steering in the air: the whip. Nothing is authored, so the angular momentum stays as it was.

Turning the bars by δ tips the front wheel's momentum L_f, and the bike rolls the other way to make
up for it. Rolling tips both wheels' momentum L, and so the bike yaws. For small angles, with rake ε
and about the same inertia I in roll as in yaw, z = roll + i·yaw nutates at ω = L / I:

    dz/ds = -i·z + b·δ + constant,    where s = ω·t and b = exp(i·ε)·L_f / L

The rider keeps a plan for the bars that brings z to zero at the landing, and follows the steering
input instead for as long as that plan stays within reach.
"""

import math

from sim.core.motion import Motion
from sim.core.vectors import GRAVITY, Vec, clamp, dot, get, unit
from sim.jit.decorators import kernel, rare_kernel
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import FRONT, REAR
from sim.vehicles.motorcycle.state import STEER, Motorcycle
from sim.world.relief import cell_at, relief_height
from sim.world.terrain import Ground

_ARMS, _ARM_DAMPING = 30.0, 0.8  # rad/s at which the bars would ring, and their damping ratio
_LEAST_MOMENTUM = 2.0  # N·m·s of the front wheel that the rider counts on
_SETTLING = 0.07  # s before the landing at which the front wheel is lined up with the path
_NOSE_UP = 0.1  # rad at the landing, by which wheelie control has shut the throttle
# The rider's skill. These were tuned on the enduro, over flights of 0.5 to 1.2 s.
_CAUTION = 0.55  # share of the true nutation rate that the plan counts on, as the bars lag
_SLACK = 0.4  # rad of nutation; it keeps the plan finite as time runs out
_EAGERNESS = 4.5  # times the planned angle, so that the bike is back early
_REACH, _REACH_BAND = 1.8, 0.1  # the planned angle, over the largest, at which a throw ends
_LEAST_SWING = 0.4  # rad of nutation that must be left for any throw


@kernel
def is_flying(model: Model, bike: Motorcycle) -> bool:
    """Whether the bike is in the air, with a rider who steers there."""
    off_ground = bike.patches[FRONT].load + bike.patches[REAR].load == 0.0
    riding = bike.rider.riding > 0.0 and not bike.fallen
    return model.parameters.rider.air_steering > 0.0 and off_ground and riding


@kernel
def _time_to_land(model: Model, ground: Ground, centre: Vec, velocity: Vec) -> float:
    """In free fall, to the ground's height where that fall ends."""
    time = 0.0
    for _ in range(3):
        x, y = centre.x + velocity.x * time, centre.y + velocity.y * time
        cell = cell_at(ground, x, y)
        relief = relief_height(ground, cell.first, cell.first_zone, x, y)
        drop = centre.z - model.height - max(relief, ground.site[0].gradient * x)
        time = (velocity.z + math.sqrt(max(velocity.z**2 + 2.0 * GRAVITY * drop, 0.0))) / GRAVITY
    return time


@kernel
def _nutated(swing: float) -> complex:
    """exp(-i·s)"""
    return complex(math.cos(swing), -math.sin(swing))


@kernel
def _plan_return(miss: complex, lever: complex, swing: float) -> complex:
    """The bars' motion with the least ∫δ² ds that cancels `miss` after s = `swing`. `lever` is b.
    It is a sinusoid: the real part of the result is its angle now, and the modulus its peak."""
    even = 0.5 * abs(lever) ** 2 * (swing + _SLACK)
    odd = -0.25j * lever * lever * (1.0 - _nutated(2.0 * swing))
    costate = (odd * miss.conjugate() - even * miss) * (1.0 / (even**2 - abs(odd) ** 2))
    return costate.conjugate() * lever * _nutated(swing)


@kernel
def _bar_angle(model: Model, bike: Motorcycle, yaw: float, front: float, time: float) -> float:
    """`yaw` is from the path, `front` is L_f, and `time` is what is left of the flight."""
    parameters, rider, now = model.parameters, bike.rider, bike.now
    most = min(parameters.rider.air_steering, parameters.steering.lock)
    if time <= _SETTLING:
        return clamp(-yaw, -most, most)
    both = front + parameters.tyres[REAR].spin_inertia * max(now.wheels[REAR].spin, 0.0)
    inertia = model.roll_inertia - model.mass * model.height**2  # about the centre of mass
    nutation, lever = (
        _CAUTION * both / inertia,
        complex(model.axis.z, -model.axis.x) * (front / both),
    )
    yaw_rate = now.rates.z + model.steer_inertia * now.joint_rates[STEER] / inertia
    drift = complex(now.rates.x, yaw_rate) * (1.0 / nutation) - lever * now.joints[STEER]
    # Where z would end with straight bars, as seen from the moment at which they settle.
    miss = complex(rider.lean, yaw) - 1j * drift * (1.0 - _nutated(time * nutation))
    swing = (time - _SETTLING) * nutation
    plan = _plan_return(miss * _nutated(-_SETTLING * nutation), lever, swing)
    returning = clamp(_EAGERNESS * plan.real, -most, most)
    throwing = clamp((_REACH - abs(plan) / most) / _REACH_BAND, 0.0, 1.0)
    throwing *= clamp(swing - _LEAST_SWING, 0.0, 1.0) * abs(rider.steer)
    return returning + throwing * (-math.copysign(most, rider.steer) - returning)


@rare_kernel
def steer_in_air(model: Model, bike: Motorcycle, ground: Ground, motion: Motion) -> None:
    parameters, rider, now = model.parameters, bike.rider, bike.now
    velocity = get(now.velocity)
    time = _time_to_land(model, ground, motion.centre, velocity)
    path = unit(Vec(velocity.x, velocity.y, 0.0))
    yaw = -math.asin(clamp(dot(motion.axes.left, path), -1.0, 1.0))
    front = max(parameters.tyres[FRONT].spin_inertia * now.wheels[FRONT].spin, _LEAST_MOMENTUM)
    error = _bar_angle(model, bike, yaw, front, time) - now.joints[STEER]
    gyroscopic = front * now.rates.x * model.axis.z
    rider.torque = model.steer_inertia * _ARMS**2 * error + gyroscopic
    rider.damping = 2.0 * _ARM_DAMPING * model.steer_inertia * _ARMS
    if parameters.assists.wheelie_control:  # spinning the rear wheel up would lift the nose
        rider.throttle *= clamp(1.0 - (rider.rise - now.rates.y * time) / _NOSE_UP, 0.0, 1.0)
