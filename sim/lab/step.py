"""One tick of the motion lab, and its channels."""

import math
from collections.abc import Mapping
from typing import Annotated

from sim.blows import ImpactChannels, impact_of
from sim.channels import (
    CRAWL,
    BodyChannels,
    DriverChannels,
    FlagChannels,
    WheelChannels,
    channel,
    record_inputs,
    record_velocity,
)
from sim.compiling import entry_point, kernel
from sim.energy import Losses, record_energy
from sim.ground.terrain import Ground
from sim.inputs import Inputs
from sim.lab.barriers import keep_inside
from sim.lab.behaviours import apply_forces, assign_motion, is_fake, take_inputs, wheel_heading
from sim.lab.model import BARRIER, CAR, GRIP, SHIP, THRUST, TYRE_RADIUS, WEIGHT, WHEELS, Body, Model
from sim.ledger import add_to_mean, moment_about_centre
from sim.records import Each, Records, allocate
from sim.tape import Tape, begin_tick, end_tick, place_in
from sim.vectors import GRAVITY, UP, ZERO, Axes, Vec, clamp, cross, dot, flush, get, put, to_body


class LabChannels(BodyChannels, DriverChannels, ImpactChannels):
    wheels: Annotated[list[WheelChannels], Each(WHEELS, keep_prefix=False)]
    flag: FlagChannels
    loss: Losses
    barriers: float = channel("", "1 while the barriers are on")
    thruster: float = channel("N", "Force of the ship's thruster")


def start(_models: Records, _ground: Ground, how: Mapping[str, float]) -> Records:
    bodies = allocate(Body)
    body, yaw = bodies[0], how["yaw"]
    put(body.position, Vec(how["x"], how["y"], 0.0))
    put(body.velocity, Vec(math.cos(yaw), math.sin(yaw), 0.0) * how["speed"])
    body.yaw, body.yaw_rate = yaw, how["yaw_rate"]
    body.misplaced = True
    return bodies


def carry_over(_old: Records, _new: Records, bodies: Records) -> None:
    """Position and motion stay, whatever the shell."""
    bodies["misplaced"] = True


@kernel
def _accelerations(model: Model, ledger: Records) -> tuple[Vec, float]:
    force, moment = ZERO, 0.0
    for i in range(len(ledger)):
        force, moment = force + get(ledger[i].force), moment + moment_about_centre(ledger[i]).z
    return force * (1.0 / model.given.chassis.mass), moment / model.inertia


@kernel
def _drift(body: Body, time: float) -> None:
    put(body.position, get(body.position) + get(body.velocity) * time)
    body.yaw += body.yaw_rate * time


@kernel
def _book_tyre(model: Model, body: Body, wheel: int, along: float, whole: float) -> None:
    """Share out a tyre's heat: what it made along itself, by the terms of that force."""
    car, inputs, loss = model.given.car, body.inputs, body.account.loss
    braking = car.braking * inputs.brake + car.handbrake_rolling * inputs.handbrake * (wheel >= 2)
    braked = along * braking / max(braking + car.rolling, 1e-12)
    loss.brakes += braked
    loss.rolling += along - braked
    loss.tyres += whole - along


@kernel
def _kick(model: Model, body: Body, ledger: Records, h: float) -> float:
    """Change the velocities by the ledger, and book each force's work. Returns the heat."""
    linear, angular = _accelerations(model, ledger)
    velocity, spin = get(body.velocity) + linear * (0.5 * h), body.yaw_rate + 0.5 * h * angular
    heat = 0.0
    for i in range(WEIGHT + 1, len(ledger)):
        work = h * (dot(get(ledger[i].force), velocity) + moment_about_centre(ledger[i]).z * spin)
        if i >= GRIP:
            heading = wheel_heading(body, i - GRIP)
            moving = velocity + cross(UP * spin, get(ledger[i].point))
            along = h * dot(get(ledger[i].force), heading) * dot(moving, heading)
            _book_tyre(model, body, i - GRIP, -along, -work)
            heat -= work
        else:
            body.account.input += work
    velocity = get(body.velocity) + linear * h
    put(body.velocity, Vec(flush(velocity.x), flush(velocity.y), 0.0))
    body.yaw_rate = flush(body.yaw_rate + angular * h)
    return heat


@kernel
def _step(
    model: Model, body: Body, ground: Ground, inputs: Inputs, ledger: Records, h: float
) -> None:
    car = model.given.car
    asked = inputs.steer * car.lock if math.isnan(inputs.steer_angle) else inputs.steer_angle
    asked, turn = clamp(asked, -car.lock, car.lock), car.steering_rate * h
    body.rack = clamp(asked, body.rack - turn, body.rack + turn) * (model.given.chassis.mode == CAR)

    _drift(body, 0.5 * h)
    velocity, spin = get(body.velocity), body.yaw_rate
    for _ in range(2):  # the second pass sees the velocities of mid-step
        apply_forces(model, body, velocity, spin, inputs, ledger)
        linear, angular = _accelerations(model, ledger)
        velocity, spin = get(body.velocity) + linear * (0.5 * h), body.yaw_rate + 0.5 * h * angular
    heat = _kick(model, body, ledger, h)
    if is_fake(model):
        assign_motion(model, body)
    _drift(body, 0.5 * h)
    keep_inside(model, body, ground.site[0], ledger[BARRIER], heat, h)


@kernel
def _record_wheel(
    model: Model, body: Body, wheel: int, ledger: Records, dt: float, row: WheelChannels
) -> None:
    entry, heading = ledger[GRIP + wheel], wheel_heading(body, wheel)
    moving, left = (
        get(body.velocity) + cross(UP * body.yaw_rate, get(entry.point)),
        cross(UP, heading),
    )
    row.contact = model.given.chassis.mode == CAR and not is_fake(model)
    row.fx, row.fy = dot(get(entry.force), heading), dot(get(entry.force), left)
    row.fz = row.contact * 0.25 * model.given.chassis.mass * GRAVITY
    row.slip_angle = row.contact * math.atan(
        dot(moving, left) / max(abs(dot(moving, heading)), CRAWL)
    )
    row.spin, row.steer = row.contact * dot(moving, heading) / TYRE_RADIUS, body.rack * (wheel < 2)
    row.rotation = body.rotations[wheel] = body.rotations[wheel] + row.spin * dt


@kernel
def _record(
    model: Model, body: Body, inputs: Inputs, ledger: Records, dt: float, row: LabChannels
) -> None:
    given, velocity = model.given, get(body.velocity)
    forward = Vec(math.cos(body.yaw), math.sin(body.yaw), 0.0)
    axes = Axes(forward, cross(UP, forward), UP)
    row.x, row.y, row.yaw, row.yaw_rate = body.position.x, body.position.y, body.yaw, body.yaw_rate
    record_velocity(row, axes, velocity)
    row.ax, row.ay, row.az = to_body(axes, _accelerations(model, ledger)[0])
    if is_fake(model):  # the acceleration that it really has, which no force in the ledger gives
        row.ay = row.vx * body.yaw_rate
    record_inputs(row, inputs)
    row.steer_angle, row.gear = body.rack, 1.0 if math.isnan(inputs.gear) else min(inputs.gear, 1.0)
    for wheel in range(4):
        _record_wheel(model, body, wheel, ledger, dt, row.wheels[wheel])
    row.barriers = given.world.barriers
    row.impact = impact_of(ledger, BARRIER, BARRIER, given.chassis.mass)
    row.thruster = dot(get(ledger[THRUST].force), forward) * (given.chassis.mode == SHIP)
    row.flag.handbrake = inputs.handbrake > 0.0 and given.chassis.mode == CAR
    kinetic = 0.5 * (
        given.chassis.mass * dot(velocity, velocity) + model.inertia * body.yaw_rate**2
    )
    potential = given.chassis.mass * GRAVITY * body.position.y * given.world.gravity
    record_energy(row.energy, row.loss, body.account, kinetic, potential)


@entry_point
def advance(models: Records, bodies: Records, ground: Ground, tape: Tape) -> None:
    model, body, dt = models[0], bodies[0], 1.0 / tape.head[0].rate
    count = max(math.ceil(dt / model.longest_step), 1)
    while begin_tick(tape):
        take_inputs(model, body, ground.route, tape.inputs[place_in(tape, tape.inputs)], dt)
        inputs = body.inputs
        ledger = tape.ledgers[place_in(tape, tape.ledgers)]
        for done in range(count):
            _step(model, body, ground, inputs, tape.scratch, dt / count)
            add_to_mean(ledger, tape.scratch, done, count)
        row = tape.rows[place_in(tape, tape.rows)]
        _record(model, body, inputs, ledger, dt, row)
        end_tick(tape, row)
