"""Stability control. It only brakes single wheels and cuts combustion."""

from sim.core.vectors import Vec, clamp
from sim.jit.decorators import kernel
from sim.vehicles.car.control.assists import beyond, rear_slip_angle, slide_error, steered_yaw_rate
from sim.vehicles.car.model import Model
from sim.vehicles.car.state import Car
from sim.world.terrain import Ground

_ACTIVE_ABOVE = 5.0  # m/s
_RESPONSE_TIME = 0.1  # s by which any car's yaw lags its steering
_GAIN = 12.0  # rad/s² of yaw asked for each rad/s of error
_FULL_CUT = 0.15  # rad/s of error
_TRIM_GAIN = 2.0  # share of combustion cut each second, for each rad/s of error
_HOLD_ABOVE = 0.8  # share of the allowed error above which none is given back
_CORNER_RELEASE, _STRAIGHT_RELEASE = 0.2, 3.0  # 1/s; at full cornering, and more with none
_UNDERSTEER_SHARE = 0.25  # the inner rear wheel has little grip to spare


@kernel
def _cut_engine_torque(car: Car, error: float, used: float, spare: float, h: float) -> None:
    """Cut by the error and its integral, and give the integral back only well clear of a slide:
    or full power would return with each correction and start the next. `used` is the share of the
    allowed error that is taken, and `spare` that of the grip which the steering leaves."""
    trim = car.stability_trim + _TRIM_GAIN * error * h
    if error > 0.0:  # only the greater of the two cuts acts, so go on from traction control's
        trim = max(trim, car.traction_cut)
    trim -= max(_HOLD_ABOVE - used, 0.0) * (_CORNER_RELEASE + _STRAIGHT_RELEASE * spare**4) * h
    car.stability_trim = clamp(trim, 0.0, 1.0) if car.commands.throttle > 0.0 else 0.0
    car.stability_cut = min(car.stability_trim + error / _FULL_CUT, 1.0)


@kernel
def control_stability(model: Model, car: Car, ground: Ground, velocity: Vec, h: float) -> None:
    """Brake the outer front wheel against oversteer, and the inner rear against understeer."""
    parameters, rate = model.parameters, car.rates.z
    car.stability_torque = car.stability_cut = 0.0
    if not parameters.assists.stability or velocity.x < _ACTIVE_ABOVE or car.traction_pause > 0.0:
        car.expected_yaw_rate, car.stability_trim = rate, 0.0
        return
    assists, (wanted, most) = parameters.assists, steered_yaw_rate(model, car, ground, velocity.x)
    car.expected_yaw_rate += (wanted - car.expected_yaw_rate) * h / _RESPONSE_TIME
    rear_slip = rear_slip_angle(model, car, velocity)
    error = beyond(rate - car.expected_yaw_rate, assists.stability_yaw)
    error += slide_error(model, rear_slip)
    oversteer = error * rate > 0.0 or abs(rear_slip) > assists.stability_slip
    share = 1.0 if oversteer else _UNDERSTEER_SHARE
    moment = _GAIN * parameters.chassis.yaw_inertia * abs(error) * share
    wheel = (0 if oversteer else 2) + (error > 0.0)
    torque = moment * parameters.tyres[wheel // 2].radius / abs(model.mounts[wheel].hub.y)
    car.stability_wheel, car.stability_torque = wheel, min(torque, model.mounts[wheel].brake_torque)
    used = max(
        abs(rate - car.expected_yaw_rate) / assists.stability_yaw,
        abs(rear_slip) / assists.stability_slip,
    )
    spare = max(1.0 - abs(car.expected_yaw_rate) / most, 0.0)
    _cut_engine_torque(car, abs(error), used, spare, h)
