"""ABS, traction control and the steering assist. Each only trims an actuator."""

import math

from sim.control.wheel_slip import abs_release, excess_wheelspin, traction_cut
from sim.core.vectors import GRAVITY, Vec, clamp
from sim.jit.decorators import kernel
from sim.parts.powertrain.gearbox import ratio_in_use
from sim.parts.powertrain.power import demanded_torque
from sim.vehicles.car.model import Model
from sim.vehicles.car.state import Car
from sim.world.terrain import Ground

_SLIDE_WEIGHT = 3.0  # rad/s of error for each rad of rear slip angle


@kernel
def released_brake(model: Model, car: Car, wheel: int, torque: float, h: float) -> float:
    """What ABS leaves of a brake torque."""
    corner, assists = car.corners[wheel], model.parameters.assists
    tyre, controlled = model.parameters.tyres[wheel // 2], torque if assists.abs else 0.0
    corner.abs_trim, corner.abs_release = abs_release(
        corner.abs_trim, controlled, corner.patch, corner.spin, tyre, assists.abs_slip, h
    )
    return torque - corner.abs_release


@kernel
def time_traction_pause(model: Model, car: Car, handbrake: float, h: float) -> None:
    pause = model.parameters.assists.traction_pause
    car.traction_pause = max(pause + h if handbrake > 0.0 else car.traction_pause - h, 0.0)


@kernel
def wheelspin_to_cut(model: Model, car: Car, wheel: int, direction: float) -> float:
    """m/s beyond traction control's target. The inner wheel of a solid axle has to slip in every
    turn, so that axle is judged by the wheel that slips less."""
    target, corner = model.parameters.assists.traction_slip, car.corners[wheel]
    lead = excess_wheelspin(corner.patch, corner.spin, direction, target)
    if wheel >= 2 and model.parameters.drivetrain.solid_axle:
        other = car.corners[wheel ^ 1]
        return min(lead, excess_wheelspin(other.patch, other.spin, direction, target))
    return lead


@kernel
def control_traction(model: Model, car: Car, h: float) -> None:
    """Set the share of combustion to cut."""
    parameters, assists = model.parameters, model.parameters.assists
    ratio = ratio_in_use(parameters.gearbox, car.gearbox)
    acting = car.traction_trim > 0.0
    for i in range(4):
        if model.mounts[i].drive_share > 0.0:
            acting |= wheelspin_to_cut(model, car, i, ratio) > 0.0
    asked = demanded_torque(parameters, car) if acting else 0.0  # which most ticks can skip
    if not assists.traction_control or car.traction_pause > 0.0 or ratio == 0 or asked < 1.0:
        car.traction_trim = car.traction_cut = 0.0
        return
    excess, inertia = -math.inf, parameters.engine.inertia
    for i in range(4):
        if model.mounts[i].drive_share > 0.0:
            tyre, lead = parameters.tyres[i // 2], wheelspin_to_cut(model, car, i, ratio)
            excess = max(excess, lead * abs(ratio) / tyre.radius)
            inertia += tyre.spin_inertia / ratio**2
    # A lone spinning wheel has little of the engine's inertia behind it, hence the cautious share.
    excess *= 0.4 * inertia
    car.traction_trim, car.traction_cut = traction_cut(car.traction_trim, excess, asked, h)


@kernel
def cornering_limit(model: Model, car: Car, ground: Ground) -> float:
    """The sideways acceleration that the tyres could give on the ground now under them."""
    grip = 0.0
    for i in range(4):
        grip += 0.25 * ground.surfaces[car.corners[i].patch.surface].grip
    tyres = model.parameters.tyres
    return GRAVITY * grip * min(tyres[0].friction, tyres[1].friction)


@kernel
def limit_at_speed(model: Model, car: Car, ground: Ground, speed: float) -> float:
    """As `cornering_limit`, with any downforce that the assists count on."""
    return cornering_limit(model, car, ground) * (1.0 + model.counted_downforce * speed * speed)


@kernel
def steered_yaw_rate(model: Model, car: Car, ground: Ground, speed: float) -> tuple[float, float]:
    """The yaw rate that the steering asks for, and the most that the grip allows."""
    parameters, most = model.parameters, 0.95 * limit_at_speed(model, car, ground, speed) / speed
    wanted = speed * math.tan(car.rack) / parameters.chassis.wheelbase
    wanted /= 1.0 + (speed / parameters.assists.stability_speed) ** 2
    return clamp(wanted, -most, most), most


@kernel
def rear_slip_angle(model: Model, car: Car, velocity: Vec) -> float:
    return math.atan((velocity.y + car.rates.z * model.mounts[2].hub.x) / velocity.x)


@kernel
def beyond(value: float, threshold: float) -> float:
    return value - clamp(value, -threshold, threshold)


@kernel
def slide_error(model: Model, rear_slip: float) -> float:
    """The yaw rate too many that a sliding tail counts as."""
    return -_SLIDE_WEIGHT * beyond(rear_slip, model.parameters.assists.stability_slip)


@kernel
def assisted_steering(
    model: Model, car: Car, ground: Ground, velocity: Vec, steer: float
) -> tuple[float, float]:
    """The road-wheel angle for a steering input, and how fast the rack may move to it."""
    parameters = model.parameters
    assists, lock = parameters.assists, parameters.steering.lock
    if not assists.steering:
        return steer * lock, parameters.steering.rate
    reach = assists.steering_margin * limit_at_speed(model, car, ground, velocity.x)
    reach *= parameters.chassis.wheelbase
    limit = math.atan(reach / max(velocity.x**2, 1e-6)) + assists.steering_slip
    # In a slide the front axle moves sideways, and steering along its path needs more lock.
    sideways = velocity.y + car.rates.z * model.mounts[0].hub.x
    path = math.atan(sideways / max(velocity.x, 1.0))
    counter = path * math.copysign(1.0, steer) if path * car.rates.z < 0.0 else 0.0
    limit = min(limit + max(counter, 0.0), lock)
    rate = max(limit, abs(car.rack)) / assists.steering_time
    return steer * limit, min(rate, parameters.steering.rate)
