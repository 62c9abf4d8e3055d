"""The physical rider: a torque at the bars, and a foot on the ground at walking pace.

Nothing here says which way to steer in a turn. The rider only knows that pushing the bars to the
left rolls the bike to the right, against the front wheel's gyroscope and through the trail:

    torque ≈ (spin inertia·spin)·roll rate + (trail·front load·I / m·g·h)·roll acceleration

and asks for a roll rate in proportion to the error of lean. An integral finds the torque that holds
a steady turn.
"""

import math

from sim.compiling import rare_kernel
from sim.ledger import apply_force
from sim.moto.model import Model
from sim.moto.parameters import FRONT, REAR
from sim.moto.slots import FOOT
from sim.moto.state import STEER, Moto
from sim.records import Records
from sim.shell import Motion
from sim.vectors import GRAVITY, UP, clamp, cross, get, unit

_FASTEST_ROLL = 1.1  # rad/s that the rider asks for
_ROLL_RESPONSE = 9.0  # 1/s, of the roll rate to what is asked
_TRIM_RATE = 0.9  # 1/s
_LEAST_TRAIL = 0.05  # m that the rider assumes
_ARM_DAMPING = 14.0  # 1/s, over the steering's inertia
_WALKING_RESPONSE = 25.0  # rad/s, of the bars in the hands at walking pace
_STANCE = 0.45  # m from the patches out to the foot
_LEG_SPRING, _LEG_STRENGTH = 3.5, 0.5  # times m·g·h for each radian, and times the whole weight


@rare_kernel
def steer_by_hand(model: Model, bike: Moto, motion: Motion, ledger: Records, h: float) -> None:
    given, rider, now = model.given, bike.rider, bike.now
    front, rear = bike.patches[FRONT], bike.patches[REAR]
    toppling, error = model.mass * GRAVITY * model.height, rider.target - rider.lean
    trail = max(given.steering.trail, _LEAST_TRAIL) * model.axis.z
    sluggish = trail * model.mounts[FRONT].load * model.roll_inertia / toppling
    gyroscope = given.tyres[FRONT].spin_inertia * max(now.wheels[FRONT].spin, 0.0)
    rate = clamp(given.rider.quickness * error, -_FASTEST_ROLL, _FASTEST_ROLL)
    shortfall = _ROLL_RESPONSE * sluggish * (rate - now.rates.x)
    steering = rider.riding * (front.load > 0.0)
    rider.integral += steering * _TRIM_RATE * (shortfall + gyroscope * (rate - now.rates.x)) * h
    rider.integral = clamp(rider.integral, -given.rider.strength, given.rider.strength)
    rider.integral *= 1.0 - (1.0 - rider.riding) * min(10.0 * h, 1.0)

    stiffness = model.steer_inertia * _WALKING_RESPONSE**2 * (1.0 - steering)
    rider.torque = steering * (shortfall + gyroscope * rate + rider.integral)
    rider.torque += stiffness * (rider.walking_angle * (1.0 - rider.riding) - now.joints[STEER])
    rider.damping = model.steer_inertia * (_ARM_DAMPING + _WALKING_RESPONSE * (1.0 - steering))

    if rider.riding < 1.0 and front.load + rear.load > 0.0:
        spring = _LEG_SPRING * toppling
        moment = spring * error - 1.6 * math.sqrt(spring * model.roll_inertia) * now.rates.x
        push = min(abs(moment) / _STANCE, _LEG_STRENGTH * model.mass * GRAVITY)
        aside = unit(cross(UP, motion.axes.forward)) * math.copysign(_STANCE, moment)
        foot = (get(front.point) + get(rear.point)) * 0.5 + aside
        apply_force(ledger[FOOT], foot, UP * (push * (1.0 - rider.riding**2)))
