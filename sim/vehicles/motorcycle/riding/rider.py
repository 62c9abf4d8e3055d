"""What the rider wants: a speed and a lean. Lean is positive to the right, as roll is."""

import math

from sim.control.driver import SPEED_GAIN, pedals_applied
from sim.control.speed_holding import hold_speed
from sim.core.inputs import Inputs
from sim.core.motion import Motion
from sim.core.parameters import look_up
from sim.core.records import Records
from sim.core.vectors import (
    GRAVITY,
    UP,
    ZERO,
    Axes,
    Vec,
    clamp,
    cross,
    dot,
    get,
    length,
    put,
    to_body,
    unit,
)
from sim.jit.decorators import kernel, rare_kernel
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import ASSISTED, FRONT, GROUND, HANDS_OFF, PHYSICAL, REAR
from sim.vehicles.motorcycle.riding.autopilot import follow
from sim.vehicles.motorcycle.riding.balance import apply_balance_assist
from sim.vehicles.motorcycle.riding.flight import is_flying, steer_in_air
from sim.vehicles.motorcycle.riding.paddling import paddle
from sim.vehicles.motorcycle.riding.physical_rider import steer_by_hand
from sim.vehicles.motorcycle.state import Motorcycle
from sim.world.terrain import Ground

WALKING, RIDING = 1.5, 3.0  # m/s; balance by steering takes over between these
_BANKED_FROM, _BANKED_BY = 3.0, 7.0  # m/s; slower, a bike stands upright on any slope
_ON_ITS_SIDE = 0.3  # cosine of a lean that no tyre can hold
_TRACKING, _WIDEST_ERROR = 9.0, 0.12  # rad/s of the normal's filter, and its largest error in rad
_LINE_HOLDING = 0.045  # rad of lean for each m/s of climb across a curving wall, to damp the swing
_CURVING = 0.3  # rad/s of the normal, by which a wall counts as curving
_LEVELLING = 1.5  # s in the air for the filtered normal to return to upright
_WALKING_RATE = 1.5  # rad/s of the bars at walking pace
_GENTLE = 4.0  # m/s² at which the driver model speeds up at most, and slows unless it must do more
_USABLE_LOCK = 0.75  # the rest is kept for catching a fall
_WIDEST_LOCK = 0.7  # rad; a rider counts on no more, even where the bars turn right round
_SLIPPERY_GRIP, _PHYSICAL_GRIP = 0.42, 0.85  # shares of the grip that the physical rider leans to
_BRAKING_LEAN_LOSS = 0.45  # share of that grip which is given up to brake hard
_PHYSICAL_RATE = 1.3  # rad/s of the target at most, for a friction of 1
_SLOWING = 7.0  # m/s; braking hard, the physical rider leans as for this much less speed
_PHYSICAL_CLEARANCE = 0.1  # rad kept from the footrests, which sink in a turn


@kernel
def _angle(sine: float) -> float:
    return math.asin(clamp(sine, -1.0, 1.0))


@kernel
def _banked(model: Model, speed: float) -> float:
    """How far the reference has gone from world up to the ground's normal."""
    banked = clamp((speed - _BANKED_FROM) / (_BANKED_BY - _BANKED_FROM), 0.0, 1.0)
    return banked * (model.parameters.rider.lean_from == GROUND)


@kernel
def _reference(normal: Vec, banked: float) -> Vec:
    return unit(UP + (normal - UP) * banked)


@kernel
def whole_lean(model: Model, bike: Motorcycle, axes: Axes) -> float:
    """The rider's lean is the tilt of the bike's plane, whatever its pitch within that plane, and
    so folds back at a right angle. This is the same in riding, and runs on to ±π in a fall."""
    banked = _banked(model, dot(get(bike.now.velocity), axes.forward))
    ahead, left, up = to_body(axes, _reference(get(bike.rider.normal), banked))
    ahead *= min(abs(up) / _ON_ITS_SIDE, 1.0)  # or it would jump as `up` changes sign
    return math.atan2(left, math.copysign(math.hypot(up, ahead), up))


@kernel
def _sense_lean(model: Model, bike: Motorcycle, motion: Motion, speed: float, h: float) -> None:
    rider, felt = bike.rider, ZERO
    for i in range(2):
        felt = felt + get(bike.patches[i].normal) * bike.patches[i].load
    # A tracking filter, since a plain lag would make the bike weave up and down a banked wall.
    normal, rate = get(rider.normal), get(rider.normal_rate)
    if dot(felt, felt) > 0.0:
        error = unit(felt) - normal
        error = error * min(_WIDEST_ERROR / max(length(error), 1e-12), 1.0)
        rate = rate + error * (_TRACKING**2 * h)
        normal = unit(normal + (rate + error * (2.0 * _TRACKING)) * h)
    else:
        rate = rate * (1.0 - _TRACKING * h)
        normal = unit(normal + (UP - normal) * (h / _LEVELLING))
    put(rider.normal, normal)
    put(rider.normal_rate, rate)
    banked = _banked(model, speed)
    reference = _reference(normal, banked)
    aside = unit(cross(reference, motion.axes.forward))
    rider.lean = _angle(dot(motion.axes.left, reference))
    rider.lean_rate = bike.now.rates.x + banked * dot(rate, aside)
    curving = banked * min(length(rate) / _CURVING, 1.0)
    rider.line_lean = _LINE_HOLDING * curving * bike.now.velocity.z * aside.z
    rider.camber = _angle(dot(motion.axes.left, normal))
    rider.riding = clamp((speed - WALKING) / (RIDING - WALKING), 0.0, 1.0)


@kernel
def _friction(model: Model, bike: Motorcycle, ground: Ground) -> float:
    tyres, surfaces = model.parameters.tyres, ground.surfaces
    front = tyres[FRONT].friction * surfaces[bike.patches[FRONT].surface].grip
    return min(front, tyres[REAR].friction * surfaces[bike.patches[REAR].surface].grip)


@kernel
def crown_lean(model: Model, camber: float) -> float:
    """A real tyre's patch moves round its crown t, which costs asin(t·sin φ / (h - t)) more."""
    tyres = model.parameters.tyres
    crown = 0.5 * (tyres[FRONT].crown_radius + tyres[REAR].crown_radius)
    return _angle(crown * math.sin(camber) / (model.height - crown))


@kernel
def _lean_for(
    model: Model, bike: Motorcycle, motion: Motion, speed: float, curvature: float
) -> float:
    """The lean that turns at this curvature, seen from above."""
    level, path = motion.axes.left.z, get(bike.now.velocity)
    lean = -math.atan(max(speed * speed - path.z * path.z, 0.0) * curvature / GRAVITY)
    if model.parameters.rider.mode == PHYSICAL:
        lean += crown_lean(model, bike.rider.camber)
    return lean - _angle(level) + bike.rider.lean


@kernel
def _slip_compensation(model: Model, bike: Motorcycle) -> float:
    balance, rear = model.parameters.balance, bike.patches[REAR]
    slip = math.atan(rear.side_speed / max(abs(rear.speed), RIDING)) * (rear.load > 0.0)
    if abs(slip) > balance.slip_dead_zone and abs(bike.rider.steer) > balance.steer_threshold:
        return balance.slip_compensation * slip
    return 0.0


@kernel
def steepest_lean(model: Model, bike: Motorcycle) -> float:
    """That the rider will ask of the tyres on this ground."""
    parameters, friction = model.parameters, bike.rider.friction
    if parameters.rider.mode == PHYSICAL:
        share = _SLIPPERY_GRIP + (_PHYSICAL_GRIP - _SLIPPERY_GRIP) * min(friction, 1.0)
        steepest = math.atan(share * friction * (1.0 - _BRAKING_LEAN_LOSS * bike.rider.brake))
        return min(steepest, parameters.body.clearance - _PHYSICAL_CLEARANCE)
    if parameters.rider.mode == ASSISTED and parameters.balance.grip_limited:
        return math.atan(friction)
    return 0.5 * math.pi


@kernel
def tightest_turn(model: Model) -> tuple[float, float]:
    """The steering angle, and the path's curvature."""
    steering = model.parameters.steering
    lock = _USABLE_LOCK * min(steering.lock, _WIDEST_LOCK)
    return lock, math.tan(lock) / model.parameters.chassis.wheelbase * math.cos(steering.rake)


@kernel
def _move_target_lean(
    model: Model, bike: Motorcycle, speed: float, target: float, h: float
) -> None:
    """Move the target lean towards what is asked, within the limits of grip and of rate."""
    parameters, rider, mode = model.parameters, bike.rider, model.parameters.rider.mode
    friction, steepest = rider.friction, steepest_lean(model, bike)
    if mode == ASSISTED:
        target += _slip_compensation(model, bike)
    elif mode != PHYSICAL:
        target = 0.0
    bank = (rider.lean - rider.camber) * rider.riding
    target = clamp(target, bank - steepest, bank + steepest)
    fastest = look_up(parameters.rider.max_lean_rate, speed)
    if mode == PHYSICAL:
        fastest = min(fastest, _PHYSICAL_RATE * friction)
    rider.target_rate = clamp((target - rider.target) / max(h, 1e-6), -fastest, fastest)
    rider.target += rider.target_rate * h


@kernel
def _leaning_limit(model: Model, speed: float) -> float:
    """The cornering, in g, that leaves the autopilot some lean in hand."""
    return math.tan(0.75 * look_up(model.parameters.rider.max_lean, max(speed, 10.0)))


@rare_kernel
def _command_pedals(
    model: Model,
    bike: Motorcycle,
    inputs: Inputs,
    speed: float,
    wanted: float,
    slowing: float,
    h: float,
) -> None:
    """`slowing` is the deceleration that the driver model may ask for."""
    parameters, rider, brakes = model.parameters, bike.rider, model.parameters.brakes
    rider.throttle, rider.brake = inputs.throttle, inputs.brake
    if math.isnan(wanted):
        rider.hold_speed = bike.driver.trim = 0.0
        return
    rider.hold_speed, radius, trim = wanted, parameters.tyres[REAR].radius, bike.driver.trim
    torque = brakes.front_torque + brakes.linked * brakes.rear_torque
    near = clamp(wanted, speed - slowing / SPEED_GAIN, speed + _GENTLE / SPEED_GAIN)
    throttle, brake = hold_speed(parameters, bike, speed, near, model.mass, radius, torque, h)
    rider.throttle, rider.brake = pedals_applied(bike.driver, inputs, throttle, brake)
    if near != wanted and abs(bike.driver.trim) > abs(trim):
        bike.driver.trim = trim


@rare_kernel
def ride(
    model: Model,
    bike: Motorcycle,
    ground: Ground,
    motion: Motion,
    inputs: Inputs,
    ledger: Records,
    h: float,
) -> None:
    """Pass the inputs on, or let the driver model replace some, and then balance."""
    parameters, rider, mode = model.parameters, bike.rider, model.parameters.rider.mode
    speed = dot(get(bike.now.velocity), motion.axes.forward)
    _sense_lean(model, bike, motion, speed, h)
    friction, base = _friction(model, bike, ground), parameters.chassis.wheelbase
    rider.friction = friction
    lock, tightest = tightest_turn(model)
    soon = max(speed - _SLOWING * rider.brake * (mode == PHYSICAL), 0.0)
    at_tightest = math.atan(soon * soon * tightest / GRAVITY)
    most = min(look_up(parameters.rider.max_lean, soon), at_tightest)

    wanted_speed, curvature = inputs.hold_speed, math.tan(inputs.steer_angle) / base
    slowing = _GENTLE
    if inputs.autopilot > 0.0:
        cornering = min(parameters.autopilot.grip_share * friction, _leaning_limit(model, speed))
        followed, safe = follow(
            bike.driver,
            ground.route,
            motion.centre,
            motion.axes.forward,
            get(bike.now.velocity),
            GRAVITY * cornering,
        )
        bike.driver.steering = math.atan(followed * base)
        curvature = curvature if inputs.manual_steering > 0.0 else followed
        slowing = max(slowing, GRAVITY * cornering)
        wanted_speed = safe if math.isnan(wanted_speed) else wanted_speed
    else:
        bike.driver.following = False
    if inputs.gear < 0.0:
        wanted_speed = math.nan  # the pedals cannot hold a speed backwards
        if mode != HANDS_OFF and not bike.fallen:
            paddle(model, bike, ground, inputs, ledger)
    _command_pedals(model, bike, inputs, speed, wanted_speed, slowing, h)

    rider.steer = slow_steer = inputs.steer
    if not math.isnan(curvature):
        lean = _lean_for(model, bike, motion, speed, curvature)
        slow_steer = clamp(curvature / tightest, -1.0, 1.0)
        rider.steer = clamp(-lean / max(most, 1e-9), -1.0, 1.0) if speed > WALKING else slow_steer
    turn = slow_steer * lock - rider.walking_angle
    rider.walking_angle += clamp(turn, -_WALKING_RATE * h, _WALKING_RATE * h)
    _move_target_lean(model, bike, speed, rider.line_lean - rider.steer * most, h)

    rider.torque = rider.damping = rider.side_share = 0.0
    rider.servo, rider.parked = False, rider.parked != 0 and mode == ASSISTED
    if mode != HANDS_OFF and is_flying(model, bike):
        steer_in_air(model, bike, ground, motion)
    elif mode == ASSISTED:
        apply_balance_assist(model, bike, motion, speed, ledger, h)
    elif mode == PHYSICAL and not bike.fallen:
        steer_by_hand(model, bike, motion, ledger, h)
    else:
        rider.integral = 0.0
