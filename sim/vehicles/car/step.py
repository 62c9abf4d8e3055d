"""One tick of a car."""

import math

from sim.core.inputs import Inputs
from sim.core.ledger import add_to_mean, apply
from sim.core.push import apply_push, push_of
from sim.core.records import Records
from sim.core.tick_buffers import TickBuffers, begin_tick, end_tick, fetch_later_row, place_in
from sim.core.vectors import ZERO
from sim.jit.decorators import kernel, step_entry_point
from sim.jit.lanes import four_lanes
from sim.parts.aero.wind import blow
from sim.parts.obstacles.collisions import (
    IMPACT_SUB_STEPS,
    NearbyObstacles,
    apply_obstacles,
    book_obstacle_work,
    clear_obstacles,
    find_obstacles,
    record_props,
)
from sim.parts.suspension.strut import meets_stop
from sim.parts.wheel.heat import warm_wheel
from sim.vehicles.car.actuators import command_actuators
from sim.vehicles.car.air import apply_air
from sim.vehicles.car.body import drift, kick, motion_of
from sim.vehicles.car.events import detect_events
from sim.vehicles.car.model import Model
from sim.vehicles.car.recording import record
from sim.vehicles.car.slots import PUSH, SHELL, TORSION
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.compliance import load_links
from sim.vehicles.car.suspension.corners import apply_corner_load, apply_strut_forces, prepare_tread
from sim.vehicles.car.suspension.linkage import read_geometry, yield_to_loads
from sim.vehicles.car.suspension.torsion import twist_chassis
from sim.vehicles.car.wheels import turn_wheels
from sim.world.terrain import Ground


@kernel
def _step(
    model: Model,
    car: Car,
    ground: Ground,
    inputs: Inputs,
    ledger: Records,
    near: NearbyObstacles,
    h: float,
) -> None:
    drift(car, 0.5 * h)
    motion = motion_of(model, car, 0.5 * h)
    command_actuators(model, car, ground, motion, inputs, h)
    if model.has_linkage:
        for wheel in range(4):
            read_geometry(model, car, wheel)
            yield_to_loads(model, car, wheel)

    force, moment = push_of(inputs)
    car.account.input += apply_push(ledger[PUSH], force, moment, motion, h)
    clear_obstacles(ledger, SHELL)
    apply_obstacles(model, car, ground, motion, near, ledger, SHELL, h)
    for wheel in four_lanes():
        apply_corner_load(model, car, ground, motion, wheel, ledger, h)
    apply_air(model, car, motion, ledger, h)
    for wheel in four_lanes():
        prepare_tread(model, car, ground, motion.axes.up, wheel, h)
    if model.parameters.chassis.torsional_stiffness > 0.0:
        twist_chassis(model, car, motion.axes.up, h)
    for wheel in four_lanes():
        apply_strut_forces(model, car, motion.axes.up, wheel, ledger, h)
    turn_wheels(model, car, motion, inputs.clutch, ledger, h)
    if model.has_linkage:
        load_links(model, car, motion, ledger, h)
    else:
        apply(ledger[TORSION], ZERO, ZERO, ZERO)

    kick(model, car, motion, ledger, h)
    if near.walls or near.props:  # at the mean of the velocities before and after the kick
        book_obstacle_work(car.account, motion_of(model, car, -0.5 * h), ledger, SHELL, h)
    drift(car, 0.5 * h)


@kernel
def _sub_steps(model: Model, car: Car, near: NearbyObstacles, dt: float) -> int:
    """More near an obstacle, on a stop, and while a tyre may be landing."""
    more = near.sub_steps
    for i in range(4):
        corner, axle = car.corners[i], model.parameters.suspension[i // 2]
        if meets_stop(axle, corner.travel, corner.travel_rate, dt) or corner.patch.load == 0.0:
            more = max(more, IMPACT_SUB_STEPS)
    return max(math.ceil(dt * more / model.longest_step), 1)


@kernel
def _warm_wheels(model: Model, car: Car, dt: float) -> None:
    parameters = model.parameters
    for i in range(4):
        patch, tyre = car.corners[i].patch, parameters.tyres[i // 2]
        warm_wheel(patch, tyre, parameters.brakes, parameters.ambient, i // 2, dt)


@step_entry_point
def advance(models: Records, cars: Records, ground: Ground, buffers: TickBuffers) -> None:
    model, car, dt = models[0], cars[0], 1.0 / buffers.head[0].rate
    motion = motion_of(model, car, 0.0)
    while begin_tick(buffers):
        inputs = buffers.inputs[place_in(buffers, buffers.inputs)]
        ledger = buffers.ledgers[place_in(buffers, buffers.ledgers)]
        blow(model.parameters.aero, car.wind, dt)
        near = find_obstacles(model, car, ground, motion, dt)
        count = _sub_steps(model, car, near, dt)
        fetch_later_row(buffers, 0)
        for done in range(count):
            scratch = ledger if count == 1 else buffers.scratch
            _step(model, car, ground, inputs, scratch, near, dt / count)
            if count > 1:
                add_to_mean(ledger, scratch, done, count)
        motion, row = motion_of(model, car, 0.0), buffers.rows[place_in(buffers, buffers.rows)]
        fetch_later_row(buffers, 1)
        _warm_wheels(model, car, dt)
        detect_events(car, ground, motion, ledger, dt)
        record(model, car, ground, motion, near.shell, inputs, ledger, row)
        record_props(car.props, buffers)
        end_tick(buffers, row)
