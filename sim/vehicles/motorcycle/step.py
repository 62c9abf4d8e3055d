"""One tick of a motorcycle.

The integrator is the classic fourth-order Runge-Kutta, since one of lower order changes the
wobble's decay by several 1/s. The ledger of a step is its four stages' ledgers, weighted as the
motion weights them. Commands, and the forces on the bodywork, are held through a step.
"""

import math

from sim.core.inputs import Inputs
from sim.core.ledger import add_to_mean, apply_force
from sim.core.motion import Motion, power_of
from sim.core.push import apply_push, push_of
from sim.core.records import Records
from sim.core.tick_buffers import TickBuffers, begin_tick, end_tick, place_in
from sim.core.vectors import ZERO, flush, get, put, turn
from sim.jit.decorators import entry_point, kernel, rare_kernel
from sim.parts.aero.air import apply_weight_and_air
from sim.parts.aero.wind import blow
from sim.parts.obstacles.collisions import (
    NearbyObstacles,
    apply_obstacles,
    book_obstacle_work,
    clear_obstacles,
    find_obstacles,
    record_props,
)
from sim.parts.suspension.strut import overtravel
from sim.parts.wheel.heat import warm_wheel
from sim.vehicles.motorcycle.body import accelerate
from sim.vehicles.motorcycle.contacts import apply_hub_contact, hub_may_strike
from sim.vehicles.motorcycle.events import detect_events
from sim.vehicles.motorcycle.joints import apply_joint_forces, turn_wheels
from sim.vehicles.motorcycle.model import HUB_SUB_STEPS, Model
from sim.vehicles.motorcycle.posture import motion_of, update_posture
from sim.vehicles.motorcycle.recording import record
from sim.vehicles.motorcycle.riding.assists import command_actuators
from sim.vehicles.motorcycle.riding.rider import ride
from sim.vehicles.motorcycle.slots import FOOT, HUB, PARKING, PUSH, SHELL, WEIGHT
from sim.vehicles.motorcycle.state import Motorcycle, Phase
from sim.vehicles.motorcycle.tyres import apply_tyre_forces
from sim.world.terrain import Ground

_STAGE_DIVISORS = (6, 3, 3, 6)  # each stage's weight is 1 over this
_NEXT_STAGE_AT = (0.5, 0.5, 1.0, 0.0)  # share of the step at which the next stage is evaluated


@rare_kernel
def _move(to: Phase, start: Phase, slope: Phase, time: float) -> None:
    put(to.position, get(start.position) + get(slope.position) * time)
    put(to.velocity, get(start.velocity) + get(slope.velocity) * time)
    put(to.rates, get(start.rates) + get(slope.rates) * time)
    q, turning = start.orientation, slope.orientation
    to.orientation.w, to.orientation.x = q.w + turning.w * time, q.x + turning.x * time
    to.orientation.y, to.orientation.z = q.y + turning.y * time, q.z + turning.z * time
    for k in range(3):
        to.joints[k] = flush(start.joints[k] + slope.joints[k] * time)
        to.joint_rates[k] = flush(start.joint_rates[k] + slope.joint_rates[k] * time)
    for i in range(2):
        wheel, old, rate = to.wheels[i], start.wheels[i], slope.wheels[i]
        wheel.spin = flush(old.spin + rate.spin * time)
        wheel.rotation = old.rotation + rate.rotation * time
        wheel.along = flush(old.along + rate.along * time)
        wheel.across = flush(old.across + rate.across * time)
    to.engine_speed = flush(start.engine_speed + slope.engine_speed * time)


@rare_kernel
def _frame_motion(model: Model, bike: Motorcycle, phase: Phase) -> Motion:
    update_posture(model, phase, bike.posture)
    return motion_of(phase, bike.posture)


@rare_kernel
def _meet_obstacles(
    model: Model, bike: Motorcycle, ground: Ground, near: NearbyObstacles, ledger: Records, h: float
) -> None:
    """They meet the frame where it will be in the middle of the step."""
    _move(bike.trial, bike.now, bike.slope, 0.5 * h)
    motion = _frame_motion(model, bike, bike.trial)
    apply_obstacles(model, bike, ground, motion, near, ledger, SHELL, h)


@kernel
def _evaluate_stage(
    model: Model,
    bike: Motorcycle,
    ground: Ground,
    inputs: Inputs,
    hubs: bool,
    ledger: Records,
    dt: float,
) -> None:
    """Apply every force to `bike.trial`, and find its slope. Work is counted for `dt`."""
    phase, account = bike.trial, bike.account
    motion = _frame_motion(model, bike, phase)
    aero, centre, wind = model.parameters.aero, get(model.aero_centre), get(bike.wind.velocity)
    apply_weight_and_air(aero, model.mass, centre, motion, wind, ledger, WEIGHT, account, dt)
    force, moment = push_of(inputs)
    account.input += apply_push(ledger[PUSH], force, moment, motion, dt)
    book_obstacle_work(account, motion, ledger, SHELL, dt)
    account.input += dt * power_of(ledger, FOOT, PARKING, motion)
    for wheel in range(2):
        apply_tyre_forces(model, bike, phase, ground, motion.axes, wheel, ledger, dt)
    if hubs:
        apply_hub_contact(model, bike, phase, ground, motion.axes, ledger, dt)
    apply_joint_forces(model, bike, phase, motion.axes, inputs.steer_torque, ledger, dt)
    turn_wheels(model, bike, phase, inputs.clutch, ledger, dt)
    accelerate(model, bike, phase, motion.axes, ledger, dt)


@kernel
def _near_impact(model: Model, bike: Motorcycle, dt: float) -> bool:
    """Whether a bump stop is pressed or about to be, or a tyre may be landing."""
    for i in range(2):
        later = bike.now.joints[i] + 1.5 * dt * max(bike.now.joint_rates[i], 0.0)
        if overtravel(model.parameters.suspension[i], later) > 0.0 or bike.patches[i].load == 0.0:
            return True
    return False


@kernel
def _steps_in(time: float, longest: float) -> int:
    return max(math.ceil(time / longest - 1e-9), 1)


@rare_kernel
def _step(
    model: Model,
    bike: Motorcycle,
    ground: Ground,
    motion: Motion,
    inputs: Inputs,
    near: NearbyObstacles,
    hubs: bool,
    buffers: TickBuffers,
    earlier: int,
    count: int,
) -> None:
    """It lasts a tick over `count`. `earlier` is 0 for the first of a tick."""
    ledger, scratch = buffers.ledgers[place_in(buffers, buffers.ledgers)], buffers.scratch
    h = 1.0 / buffers.head[0].rate / count
    clear_obstacles(scratch, SHELL)
    for slot in range(FOOT, PARKING + 1):
        apply_force(scratch[slot], ZERO, ZERO)
    for wheel in range(2):
        apply_force(scratch[HUB + wheel], ZERO, ZERO)
    ride(model, bike, ground, motion, inputs, scratch, h)
    command_actuators(model, bike, inputs, h)
    if near.shell or near.walls or near.props:
        _meet_obstacles(model, bike, ground, near, scratch, h)
    _move(bike.before, bike.now, bike.slope, 0.0)
    _move(bike.trial, bike.now, bike.slope, 0.0)
    for stage in range(4):
        _evaluate_stage(model, bike, ground, inputs, hubs, scratch, h / _STAGE_DIVISORS[stage])
        add_to_mean(ledger, scratch, earlier + stage, count * _STAGE_DIVISORS[stage])
        _move(bike.now, bike.now, bike.slope, h / _STAGE_DIVISORS[stage])
        _move(bike.trial, bike.before, bike.slope, h * _NEXT_STAGE_AT[stage])
    turn(bike.now.orientation, ZERO)  # back to unit length
    bike.engine.speed = bike.now.engine_speed


@entry_point
def advance(models: Records, bikes: Records, ground: Ground, buffers: TickBuffers) -> None:
    model, bike, dt = models[0], bikes[0], 1.0 / buffers.head[0].rate
    motion = _frame_motion(model, bike, bike.now)
    while begin_tick(buffers):
        inputs = buffers.inputs[place_in(buffers, buffers.inputs)]
        ledger = buffers.ledgers[place_in(buffers, buffers.ledgers)]
        blow(model.parameters.aero, bike.wind, dt)
        near = find_obstacles(model, bike, ground, motion, dt)
        more = max(near.sub_steps, 2 if _near_impact(model, bike, dt) else 1)
        count = _steps_in(dt, model.longest_step / more)
        for done in range(count):
            hubs = hub_may_strike(bike, ground, motion.axes, dt / count)
            cuts = _steps_in(dt / count, model.longest_step / HUB_SUB_STEPS) if hubs else 1
            for cut in range(cuts):
                _step(
                    model,
                    bike,
                    ground,
                    motion,
                    inputs,
                    near,
                    hubs,
                    buffers,
                    done + cut,
                    count * cuts,
                )
                motion = _frame_motion(model, bike, bike.now)
        parameters = model.parameters
        for i in range(2):
            patch, tyre = bike.patches[i], parameters.tyres[i]
            warm_wheel(patch, tyre, parameters.brakes, parameters.ambient, i, dt)
        detect_events(bike, ground, motion, ledger, dt)
        row = buffers.rows[place_in(buffers, buffers.rows)]
        record(model, bike, ground, motion, near.shell, inputs, ledger, row)
        record_props(bike.props, buffers)
        end_tick(buffers, row)
