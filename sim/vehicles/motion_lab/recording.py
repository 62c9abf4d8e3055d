"""The motion lab's channels, and the kernel that fills a row of them."""

import math
from typing import Annotated

from sim.core.channels import (
    CRAWL,
    BodyChannels,
    DriverChannels,
    FlagChannels,
    WheelChannels,
    channel,
    record_inputs,
    record_velocity,
)
from sim.core.energy import Losses, record_energy
from sim.core.impacts import ImpactChannels, impact_of
from sim.core.inputs import Inputs
from sim.core.records import Each, Records
from sim.core.vectors import GRAVITY, UP, Axes, cross, dot, get, to_body
from sim.jit.decorators import kernel
from sim.vehicles.motion_lab.behaviours import (
    accelerations,
    forward_of,
    gear_of,
    is_fake,
    is_rolling,
    wheel_heading,
    wheel_velocity,
)
from sim.vehicles.motion_lab.model import (
    BARRIER,
    CAR,
    GRIP,
    SHIP,
    THRUST,
    TYRE_RADIUS,
    WHEELS,
    Body,
    Model,
)


class MotionLabChannels(BodyChannels, DriverChannels, ImpactChannels):
    wheels: Annotated[list[WheelChannels], Each(WHEELS, keep_prefix=False)]
    flag: FlagChannels
    loss: Losses
    barriers: float = channel("", "1 while the barriers are on")
    thruster: float = channel("N", "Force of the ship's thruster")


@kernel
def _record_wheel(
    model: Model, body: Body, wheel: int, ledger: Records, row: WheelChannels
) -> None:
    entry, heading = ledger[GRIP + wheel], wheel_heading(body, wheel)
    (along, across), left = wheel_velocity(body, wheel, ledger), cross(UP, heading)
    row.contact = is_rolling(model)
    row.fx, row.fy = dot(get(entry.force), heading), dot(get(entry.force), left)
    row.fz = row.contact * 0.25 * model.parameters.chassis.mass * GRAVITY
    row.slip_angle = row.contact * math.atan(across / max(abs(along), CRAWL))
    row.spin, row.steer = row.contact * along / TYRE_RADIUS, body.rack * (wheel < 2)
    row.rotation = body.rotations[wheel]


@kernel
def record(
    model: Model, body: Body, inputs: Inputs, ledger: Records, row: MotionLabChannels
) -> None:
    parameters, velocity = model.parameters, get(body.velocity)
    forward = forward_of(body)
    axes = Axes(forward, cross(UP, forward), UP)
    row.x, row.y, row.yaw, row.yaw_rate = body.position.x, body.position.y, body.yaw, body.yaw_rate
    record_velocity(row, axes, velocity)
    row.ax, row.ay, row.az = to_body(axes, accelerations(model, ledger)[0])
    if is_fake(model):  # the acceleration that it really has, which no force in the ledger gives
        row.ay = row.vx * body.yaw_rate
    record_inputs(row, inputs)
    row.steer_angle, row.gear = body.rack, gear_of(inputs)
    row.hold_speed = 0.0 if math.isnan(inputs.hold_speed) else inputs.hold_speed
    for wheel in range(4):
        _record_wheel(model, body, wheel, ledger, row.wheels[wheel])
    row.barriers = parameters.world.barriers
    row.impact = impact_of(ledger, BARRIER, BARRIER, parameters.chassis.mass)
    row.thruster = dot(get(ledger[THRUST].force), forward) * (parameters.chassis.mode == SHIP)
    row.flag.handbrake = inputs.handbrake > 0.0 and parameters.chassis.mode == CAR
    twice = parameters.chassis.mass * dot(velocity, velocity) + model.inertia * body.yaw_rate**2
    potential = parameters.chassis.mass * GRAVITY * body.position.y * parameters.world.gravity
    record_energy(row.energy, row.loss, body.account, 0.5 * twice, potential)
