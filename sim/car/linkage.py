"""Suspension geometry: how a wheel leans, steers and scrubs as it travels.

If the patch moves by `scrub` over the ground for each metre of travel, then by virtual work the
links push body and wheel apart with -F·scrub. That one force is the jacking of a roll centre,
anti-dive and anti-squat alike.
"""

import math

from sim.car.model import Model
from sim.car.state import Car
from sim.compiling import kernel
from sim.parameters import CurveRecord, look_up
from sim.vectors import Axes, Vec, cross, dot

_NUDGE = 1e-4  # m of travel, over which a curve's slope is taken


@kernel
def side_of(wheel: int) -> float:
    return 1.0 - 2.0 * (wheel % 2)


@kernel
def steer_of(model: Model, car: Car, wheel: int) -> float:
    axle, corner = model.given.suspension[wheel // 2], car.corners[wheel]
    return corner.steer - side_of(wheel) * (axle.toe + look_up(axle.toe_curve, corner.travel))


@kernel
def _lean(model: Model, wheel: int, travel: float) -> float:
    """From the body's vertical; positive to the right."""
    axle = model.given.suspension[wheel // 2]
    return -side_of(wheel) * (axle.camber + look_up(axle.camber_curve, travel))


@kernel
def axle_of(model: Model, car: Car, axes: Axes, wheel: int) -> Vec:
    steer, lean = steer_of(model, car, wheel), _lean(model, wheel, car.corners[wheel].travel)
    level = axes.left
    if steer != 0.0:
        level = axes.left * math.cos(steer) - axes.forward * math.sin(steer)
    return level if lean == 0.0 else level * math.cos(lean) + axes.up * math.sin(lean)


@kernel
def _slope(curve: CurveRecord, travel: float) -> float:
    return (look_up(curve, travel + _NUDGE) - look_up(curve, travel - _NUDGE)) / (2 * _NUDGE)


@kernel
def scrub_of(model: Model, car: Car, axes: Axes, wheel: int, spoke: Vec, normal: Vec) -> Vec:
    """`spoke` runs from the hub to the patch."""
    mount, travel = model.mounts[wheel], car.corners[wheel].travel
    along_ground = axes.forward * mount.scrub_forward + axes.left * mount.scrub_left
    axle = model.given.suspension[wheel // 2]
    turning = axes.forward * _slope(axle.camber_curve, travel)
    turning = (turning + axes.up * _slope(axle.toe_curve, travel)) * -side_of(wheel)
    sinking = dot(cross(turning, spoke), normal)  # as the tread rolls onto its edge
    return along_ground + normal * (sinking - dot(along_ground, normal))
