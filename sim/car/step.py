"""One tick of a car."""

import math

from sim.air import apply_weight_and_air
from sim.car.actuators import work_actuators
from sim.car.body import drift, kick, motion_of
from sim.car.corners import press_strut, press_tyre
from sim.car.model import IMPACT_SUB_STEPS, Model
from sim.car.recording import record
from sim.car.slots import SHELL
from sim.car.state import Car
from sim.car.wheels import turn_wheels
from sim.compiling import entry_point, kernel
from sim.ground.terrain import Ground
from sim.inputs import Inputs
from sim.ledger import add_to_mean, apply_force
from sim.records import Records
from sim.shell import press_shell, will_touch
from sim.suspension import overtravel
from sim.tape import Tape, begin_tick, end_tick, place_in
from sim.vectors import ZERO, get


@kernel
def _step(
    model: Model,
    car: Car,
    ground: Ground,
    inputs: Inputs,
    ledger: Records,
    near_shell: bool,
    h: float,
) -> None:
    drift(car, 0.5 * h)
    motion = motion_of(model, car, 0.5 * h)
    work_actuators(model, car, ground, motion, inputs, h)

    aero, centre = model.given.aero, get(model.aero_centre)
    car.account.loss.air += apply_weight_and_air(aero, model.mass, centre, motion, ledger, h)
    apply_force(ledger[SHELL], ZERO, ZERO)
    if near_shell:
        heat = press_shell(model.shell, car.shell, ground, motion, ledger[SHELL], h)
        car.account.loss.shell += heat
    for wheel in range(4):
        press_tyre(model, car, ground, motion, wheel, ledger, h)
        press_strut(model, car, motion.axes.up, wheel, ledger, h)
    turn_wheels(model, car, motion, inputs.clutch, ledger, h)

    kick(model, car, motion, ledger, h)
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


@entry_point
def advance(models: Records, cars: Records, ground: Ground, tape: Tape) -> None:
    model, car, dt = models[0], cars[0], 1.0 / tape.head[0].rate
    motion = motion_of(model, car, 0.0)
    while begin_tick(tape):
        inputs = tape.inputs[place_in(tape, tape.inputs)]
        ledger = tape.ledgers[place_in(tape, tape.ledgers)]
        near_shell = car.shell.touching != 0 or will_touch(model.shell, ground, motion, 1.2 * dt)
        longest = model.longest_step
        if near_shell or _near_impact(model, car, dt):
            longest /= IMPACT_SUB_STEPS
        count = max(math.ceil(dt / longest), 1)
        for done in range(count):
            scratch = ledger if count == 1 else tape.scratch
            _step(model, car, ground, inputs, scratch, near_shell, dt / count)
            if count > 1:
                add_to_mean(ledger, scratch, done, count)
        motion, row = motion_of(model, car, 0.0), tape.rows[place_in(tape, tape.rows)]
        record(model, car, ground, motion, near_shell, inputs, ledger, dt, row)
        end_tick(tape, row)
