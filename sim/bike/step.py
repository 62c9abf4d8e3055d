"""One tick of a dirt bike."""

import math

from sim.air import apply_weight_and_air
from sim.bike.body import drift, kick, motion_of
from sim.bike.contacts import near_crash, press_shell, press_strut, press_tyre
from sim.bike.events import on_wheel, watch_flight, watch_progress
from sim.bike.model import Bike, Model
from sim.bike.recording import record
from sim.bike.rider import foresee_landing, work_actuators
from sim.bike.slots import RIDER_SHELL, SHELL
from sim.bike.wheels import turn_wheels
from sim.compiling import entry_point, kernel
from sim.ground.circles import column_at, nearest_ground
from sim.ground.section import ENDLESS, Section
from sim.ground.terrain import Ground
from sim.inputs import Inputs
from sim.ledger import add_to_mean, apply_force
from sim.records import Records
from sim.suspension import overtravel
from sim.tape import Tape, begin_tick, end_tick, place_in
from sim.vectors import ZERO, Vec, get

_RINGING = 12.0  # m/s² of a slide, as just after a landing
_GENTLE = 0.3  # m/s of a slide at its stop


@kernel
def _step(
    model: Model,
    bike: Bike,
    section: Section,
    inputs: Inputs,
    ledger: Records,
    crashing: bool,
    h: float,
) -> None:
    drift(bike, 0.5 * h)
    motion, aero = motion_of(model, bike, 0.5 * h), model.given.aero
    work_actuators(model, bike, section, motion, inputs, ledger, h)

    centre = Vec(0.5 * model.given.chassis.wheelbase + aero.centre_forward, 0.0, aero.centre_height)
    bike.account.loss.air += apply_weight_and_air(aero, model.mass, centre, motion, ledger, h)
    apply_force(ledger[SHELL], ZERO, ZERO)
    apply_force(ledger[RIDER_SHELL], ZERO, ZERO)
    if crashing:
        press_shell(model, bike, section, motion, ledger, h)
    for wheel in range(2):
        press_tyre(model, bike, section, motion, wheel, ledger, h)
    for slide in range(3):
        press_strut(model, bike, motion, slide, ledger, h)
    turn_wheels(model, bike, motion, inputs.clutch, ledger, h)

    kick(model, bike, motion, ledger, h)
    drift(bike, 0.5 * h)
    watch_flight(bike, h)


@kernel
def _sub_steps(model: Model, bike: Bike, section: Section, crashing: bool, dt: float) -> int:
    longest = model.rolling_step
    for i in range(3):
        strut, sliding = model.slides[i].strut, bike.slides[i]
        later = sliding.travel + 1.5 * dt * sliding.rate
        stopped = overtravel(strut, sliding.travel) != 0.0 or overtravel(strut, later) != 0.0
        if stopped or (i < 2 and not on_wheel(bike, i)):
            striking = stopped and abs(sliding.rate) > _GENTLE
            longest = min(longest, model.stop_step * (0.5 if striking else 1.0))
        elif abs(sliding.acceleration) > _RINGING:
            longest = min(longest, 0.5 * model.rolling_step)
    count = math.ceil(dt / (model.crash_step if crashing else longest))
    return max(count, column_at(section, bike.position.x).sub_steps)


@kernel
def follow_line(bike: Bike, section: Section) -> None:
    """Keep track of which stretch of a line that crosses itself the bike is on."""
    horizon, position = section.course[0].horizon, get(bike.position)
    if horizon < ENDLESS:
        near = nearest_ground(section, position, bike.station, horizon)
        if near.distance == ENDLESS:
            near = nearest_ground(section, position, bike.station, math.inf)
        bike.station = near.station


@entry_point
def advance(models: Records, bikes: Records, ground: Ground, tape: Tape) -> None:
    model, bike, section, dt = models[0], bikes[0], ground.section, 1.0 / tape.head[0].rate
    motion = motion_of(model, bike, 0.0)
    while begin_tick(tape):
        inputs = tape.inputs[place_in(tape, tape.inputs)]
        ledger = tape.ledgers[place_in(tape, tape.ledgers)]
        follow_line(bike, section)
        if inputs.autopilot > 0.0 and not (on_wheel(bike, 0) and on_wheel(bike, 1)):
            foresee_landing(bike, section)
        crashing = bike.shell.touching != 0 or near_crash(model, bike, section, motion, 1.2 * dt)
        count = _sub_steps(model, bike, section, crashing, dt)
        for done in range(count):
            scratch = ledger if count == 1 else tape.scratch
            _step(model, bike, section, inputs, scratch, crashing, dt / count)
            if count > 1:
                add_to_mean(ledger, scratch, done, count)
        watch_progress(bike, section)
        motion, row = motion_of(model, bike, 0.0), tape.rows[place_in(tape, tape.rows)]
        record(model, bike, section, motion, crashing, inputs, ledger, row)
        row.sub_steps = count
        end_tick(tape, row)
