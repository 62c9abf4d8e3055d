"""The physical rider: a torque at the bars, and a foot on the ground at walking pace.

Nothing here says which way to steer in a turn. The rider only knows that pushing the bars to the
left rolls the bike to the right, against the front wheel's gyroscope and through the trail:

    torque ≈ (spin inertia·spin)·roll rate + (trail·front load·I / m·g·h)·roll acceleration

and asks for a roll rate in proportion to the error of lean. An integral finds the torque that holds
a steady turn. At speed the rider corrects less and holds the bars more firmly, since quick
corrections there feed the weave.
"""

import math

from sim.core.ledger import apply_force
from sim.core.motion import Motion
from sim.core.records import Records
from sim.core.vectors import GRAVITY, UP, clamp, cross, get, unit
from sim.jit.decorators import kernel, rare_kernel
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import FRONT, REAR
from sim.vehicles.motorcycle.slots import FOOT
from sim.vehicles.motorcycle.state import STEER, Motorcycle

_FASTEST_ROLL = 1.3  # rad/s that the rider asks for
_FIRM_AT = 10.0  # m/s; half way from a loose hold on the bars to a firm one
_LOOSE_RESPONSE, _FIRM_RESPONSE = 9.5, 1.5  # 1/s, of the roll rate to what is asked
_TRIM_RATE = 0.55  # 1/s
_LEAST_TRAIL = 0.05  # m that the rider assumes
_FIRM_ARMS, _WALKING_ARMS = 27.0, 25.0  # rad/s at which the bars would ring in the hands
_ARM_DAMPING = 6.0  # 1/s, over the steering's inertia
_ARM_RELAXATION = 2.0  # s in which firm arms settle at a new angle
_STANCE = 0.45  # m from the patches out to the foot
_LEG_SPRING, _LEG_STRENGTH = 3.5, 0.5  # times m·g·h for each radian, and times the whole weight


@kernel
def _steer_to_lean(model: Model, bike: Motorcycle, integrating: float, h: float) -> float:
    parameters, rider, front = model.parameters, bike.rider, bike.patches[FRONT]
    tyre, firm = parameters.tyres[FRONT], front.speed**2 / (front.speed**2 + _FIRM_AT**2)
    trail = max(parameters.steering.trail, _LEAST_TRAIL) * model.axis.z
    trail_gain = trail * model.mounts[FRONT].load * model.roll_inertia / model.toppling
    trail_gain *= _LOOSE_RESPONSE + firm * (_FIRM_RESPONSE - _LOOSE_RESPONSE)
    gyroscope = tyre.spin_inertia * max(bike.now.wheels[FRONT].spin, 0.0)
    rate = parameters.rider.quickness * (rider.target - rider.lean)
    rate = clamp(rate, -_FASTEST_ROLL, _FASTEST_ROLL)
    shortfall = rate - rider.lean_rate
    rider.integral += integrating * _TRIM_RATE * (trail_gain + gyroscope) * shortfall * h
    rider.integral = clamp(rider.integral, -parameters.rider.strength, parameters.rider.strength)
    moved = bike.now.joints[STEER] - rider.rest_angle
    rider.rest_angle += moved * h / _ARM_RELAXATION
    arms = -model.steer_inertia * firm * _FIRM_ARMS**2 * moved
    # Braking steers it into the turn.
    braking = -front.tread.along.force * tyre.crown_radius * math.sin(front.tread.camber)
    return trail_gain * shortfall + gyroscope * rate + rider.integral + arms + braking


@kernel
def _put_foot_down(model: Model, bike: Motorcycle, motion: Motion, ledger: Records) -> None:
    rider, spring = bike.rider, _LEG_SPRING * model.toppling
    moment = spring * (rider.target - rider.lean)
    moment -= 1.6 * math.sqrt(spring * model.roll_inertia) * bike.now.rates.x
    push = min(abs(moment) / _STANCE, _LEG_STRENGTH * model.mass * GRAVITY)
    aside = unit(cross(UP, motion.axes.forward)) * math.copysign(_STANCE, moment)
    foot = (get(bike.patches[FRONT].point) + get(bike.patches[REAR].point)) * 0.5 + aside
    apply_force(ledger[FOOT], foot, UP * (push * (1.0 - rider.riding**2)))


@rare_kernel
def steer_by_hand(
    model: Model, bike: Motorcycle, motion: Motion, ledger: Records, h: float
) -> None:
    rider, front, walking = bike.rider, bike.patches[FRONT], 1.0 - bike.rider.riding
    steering = rider.riding * (front.load > 0.0)
    rider.integral *= 1.0 - walking * min(10.0 * h, 1.0)
    rider.torque = steering * _steer_to_lean(model, bike, steering, h)
    holding = model.steer_inertia * _WALKING_ARMS * (1.0 - steering)
    angle_error = rider.walking_angle * walking - bike.now.joints[STEER]
    rider.torque += holding * _WALKING_ARMS * angle_error
    rider.damping = model.steer_inertia * _ARM_DAMPING + 1.4 * holding
    if walking > 0.0 and front.load + bike.patches[REAR].load > 0.0:
        _put_foot_down(model, bike, motion, ledger)
