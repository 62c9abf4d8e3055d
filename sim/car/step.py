"""One tick of a car."""

import math
from typing import NamedTuple

from sim.air import apply_weight_and_air
from sim.car.actuators import work_actuators
from sim.car.body import drift, kick, motion_of
from sim.car.corners import press_strut, press_tyre, ready_tread
from sim.car.model import IMPACT_SUB_STEPS, Model
from sim.car.obstacles import count_blows, reach_in
from sim.car.recording import record
from sim.car.slots import PROPS, SHELL, WALLS
from sim.car.state import Car
from sim.car.wheels import turn_wheels
from sim.compiling import kernel, step_entry_point
from sim.ground.terrain import Ground
from sim.inputs import Inputs
from sim.ledger import add_to_mean, apply_force
from sim.records import Records
from sim.shell import press_shell, will_touch
from sim.suspension import overtravel
from sim.tape import Tape, begin_tick, end_tick, place_in
from sim.vectors import ZERO, get
from sim.world.laps import time_lap
from sim.world.props import move_props, wake_props
from sim.world.walls import WALL_SIGHT, WALL_SUB_STEPS, press_walls, walls_near


class Near(NamedTuple):
    """What this tick has to look at."""

    shell: bool
    walls: bool
    props: bool
    sweep: float  # m that the hull may move


@kernel
def _step(
    model: Model,
    car: Car,
    ground: Ground,
    inputs: Inputs,
    ledger: Records,
    near: Near,
    h: float,
) -> None:
    drift(car, 0.5 * h)
    motion = motion_of(model, car, 0.5 * h)
    work_actuators(model, car, ground, motion, inputs, h)

    aero, centre = model.given.aero, get(model.aero_centre)
    car.account.loss.air += apply_weight_and_air(aero, model.mass, centre, motion, ledger, h)
    for slot in range(SHELL, PROPS + 1):
        apply_force(ledger[slot], ZERO, ZERO)
    if near.shell:
        heat = press_shell(model.shell, car.shell, ground, motion, ledger[SHELL], h)
        car.account.loss.shell += heat
    if near.walls:
        close = press_walls(model.shell, model.hull, ground, motion, ledger[WALLS], near.sweep)
        car.clear_of_walls = not close
    if near.props:
        move_props(car.props, model.hull, ground, motion, ledger[PROPS], h)
    for wheel in range(4):
        press_tyre(model, car, ground, motion, wheel, ledger, h)
    for wheel in range(4):  # in short loops the processor overlaps one wheel with the next
        ready_tread(model, car, ground, motion.axes.up, wheel, h)
    for wheel in range(4):
        press_strut(model, car, motion.axes.up, wheel, ledger, h)
    turn_wheels(model, car, motion, inputs.clutch, ledger, h)

    kick(model, car, motion, ledger, h)
    if near.walls or near.props:
        count_blows(car, motion_of(model, car, -0.5 * h), ledger, h)
    drift(car, 0.5 * h)


@kernel
def _near_impact(model: Model, car: Car, dt: float) -> bool:
    """Whether a stop is pressed or about to be, or a tyre is landing."""
    for i in range(4):
        corner, axle = car.corners[i], model.given.suspension[i // 2]
        later = corner.travel + 1.5 * dt * corner.travel_rate
        if overtravel(axle, corner.travel) != 0.0 or overtravel(axle, later) != 0.0:
            return True
        if corner.patch.load == 0.0:
            return True
    return False


@step_entry_point
def advance(models: Records, cars: Records, ground: Ground, tape: Tape) -> None:
    model, car, dt = models[0], cars[0], 1.0 / tape.head[0].rate
    motion = motion_of(model, car, 0.0)
    while begin_tick(tape):
        inputs = tape.inputs[place_in(tape, tape.inputs)]
        ledger = tape.ledgers[place_in(tape, tape.ledgers)]
        near_shell = car.shell.touching != 0 or will_touch(model.shell, ground, motion, 1.2 * dt)
        travel, sweep = reach_in(model, motion, dt)
        first, end = walls_near(ground, motion.centre)
        blind = travel > WALL_SIGHT and len(ground.walls) > 0
        stirring = wake_props(car.props, model.hull, motion, travel, sweep)
        near, longest = Near(near_shell, first < end or blind, stirring, sweep), model.longest_step
        if blind or (near.walls and not car.clear_of_walls):
            longest /= IMPACT_SUB_STEPS * WALL_SUB_STEPS
        elif near.shell or near.props or _near_impact(model, car, dt):
            longest /= IMPACT_SUB_STEPS
        count = max(math.ceil(dt / longest), 1)
        for done in range(count):
            scratch = ledger if count == 1 else tape.scratch
            _step(model, car, ground, inputs, scratch, near, dt / count)
            if count > 1:
                add_to_mean(ledger, scratch, done, count)
        motion, row = motion_of(model, car, 0.0), tape.rows[place_in(tape, tape.rows)]
        if ground.site[0].timed:
            time_lap(car.laps, ground.route, motion.centre, dt)
        record(model, car, ground, motion, near_shell, inputs, ledger, dt, row)
        for i in range(tape.props.shape[1]):
            tape.props[(tape.head[0].tick + 1) % len(tape.props), i] = car.props.bodies[i].pose
        end_tick(tape, row)
