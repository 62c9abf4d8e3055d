"""A motorcycle's channels, and the kernel that fills a row of them."""

import math
from typing import Annotated

from sim.core.channels import (
    CRAWL,
    BodyChannels,
    ChassisChannels,
    DriverChannels,
    FlagChannels,
    channel,
    record_inputs,
    record_velocity,
)
from sim.core.energy import Losses, record_energy
from sim.core.impacts import ImpactAndStopChannels, bump_stop_of, impact_of
from sim.core.inputs import Inputs, bike_brake_torques
from sim.core.motion import Motion, record_acceleration, record_position
from sim.core.records import Each, Record, Records
from sim.core.vectors import GRAVITY, Axes, angles_of, dot, get, to_body, to_world
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.aero.wind import WindChannels, record_wind
from sim.parts.obstacles.shell import shell_energy
from sim.parts.powertrain.power import record_power
from sim.parts.wheel.heat import BrakedWheelChannels, record_heat
from sim.parts.wheel.patch import slips_past
from sim.parts.wheel.recording import is_locking, record_axle_flags, record_patch
from sim.vehicles.motorcycle.contacts import contact_energy
from sim.vehicles.motorcycle.joints import joint_energy
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import FRONT, REAR, WHEELS
from sim.vehicles.motorcycle.posture import energy_and_momentum, relative_spin
from sim.vehicles.motorcycle.riding.rider import whole_lean
from sim.vehicles.motorcycle.slots import (
    BALANCE,
    BARS,
    CORNERING,
    DAMPER,
    EXTERNAL,
    FOOT,
    GRIP,
    HUB,
    LOAD,
    PADDLE,
    PARKING,
    PROPS,
    SERVO,
    SHELL,
    SPRING,
    STOP,
)
from sim.vehicles.motorcycle.state import STEER, Motorcycle
from sim.world.laps import LapChannels, record_laps
from sim.world.terrain import Ground

_SLIDE_ABOVE, _SLIDE_ANGLE = 3.0, 0.12  # m/s, and rad of the rear's slip angle
_SPIN_ABOVE = 0.08  # slip ratio
_LONGEST_HOP = 0.25  # s that a wheel may be off the ground without it being a wheelie or a stoppie


class LeaningWheelChannels(BrakedWheelChannels):
    camber_thrust: float = channel(
        "N", "Part of the side force that comes from lean, real or authored"
    )


class MomentumChannels(Record):
    x: float = channel("kg*m^2/s", "Angular momentum about the centre of mass, world x")
    y: float = channel("kg*m^2/s", "Angular momentum about the centre of mass, world y")
    z: float = channel("kg*m^2/s", "Angular momentum about the centre of mass, world z")


class MotorcycleChannels(BodyChannels, DriverChannels, ImpactAndStopChannels, WindChannels):
    wheels: Annotated[list[LeaningWheelChannels], Each(WHEELS, keep_prefix=False)]
    flag: FlagChannels
    loss: Losses
    chassis: ChassisChannels
    lap: LapChannels
    momentum: MomentumChannels
    knocked: float = channel("", "Cones and crates knocked since the reset")
    lean_angle: float = channel(
        "rad", "Lean from the reference set by rider.lean_from; positive right"
    )
    lean_target: float = channel("rad", "Target lean of the rider or the balance assist")
    steer_torque: float = channel("N*m", "Extra handlebar torque from the steer_torque input")
    bar_torque: float = channel("N*m", "Handlebar torque of rider, input and servo; positive left")
    balance_torque: float = channel(
        "N*m", "Authored roll torque of the balance assist, or of parking"
    )
    balance_integral: float = channel(
        "N*m", "Integral term of the balance assist or the physical rider"
    )
    foot_force: float = channel(
        "N", "Load on the rider's foot; positive for the left, negative the right"
    )
    paddle_force: float = channel(
        "N", "Force of the rider's feet walking the bike; positive forward"
    )
    grounded: float = channel("", "1 while both tyres carry load")
    parked: float = channel("", "1 while the authored parking spring holds the bike upright")


@kernel
def _record_wheel(
    bike: Motorcycle, axes: Axes, i: int, ledger: Records, row: LeaningWheelChannels
) -> None:
    patch, now, grip = bike.patches[i], bike.now, ledger[GRIP + i]
    force = get(grip.force) + get(ledger[CORNERING + i].force)
    record_patch(patch, ledger[LOAD + i], force, get(grip.moment), row)
    row.camber_thrust, row.steer = patch.thrust, now.joints[STEER] * (i == FRONT)
    row.spin, row.rotation = relative_spin(now, bike.posture, i), now.wheels[i].rotation
    strut = get(ledger[SPRING + i].force) + get(ledger[DAMPER + i].force)
    strut = to_body(axes, strut + get(ledger[STOP + i].force))
    row.travel = now.joints[i]
    row.suspension_force = dot(strut, get(bike.posture.bodies[i].levers[i]))


@kernel
def _record_flags(bike: Motorcycle, row: MotorcycleChannels) -> None:
    flag, front, rear = row.flag, row.wheels[FRONT].contact > 0.0, row.wheels[REAR].contact > 0.0
    flag.wheelspin = flag.lockup = 0.0
    for i in range(2):
        patch = bike.patches[i]
        if patch.tread.past_peak > 0.0 and slips_past(patch, _SPIN_ABOVE, CRAWL):
            if abs(patch.speed + patch.tread.along.slip_velocity) < abs(patch.speed):
                if is_locking(patch):  # the tread is slower than the road
                    flag.lockup = 1.0
            elif i == REAR:
                flag.wheelspin = 1.0
    sliding = abs(row.wheels[REAR].slip_angle) > _SLIDE_ANGLE
    flag.slide = rear and sliding and row.speed > _SLIDE_ABOVE
    flag.tc, flag.abs, flag.handbrake = bike.cut > 0.0, bike.releasing, row.handbrake > 0.0
    record_axle_flags(flag, front, rear, bike.tipped_for > _LONGEST_HOP and not bike.fallen)
    if bike.shell.touching:
        flag.airborne = False
    flag.crashed, row.grounded = bike.fallen, front and rear


@kernel
def _record_rider(
    model: Model,
    bike: Motorcycle,
    motion: Motion,
    inputs: Inputs,
    ledger: Records,
    row: MotorcycleChannels,
) -> None:
    rider, axes = bike.rider, motion.axes
    record_inputs(row, inputs)
    row.throttle, row.brake, row.steer = rider.throttle, rider.brake, rider.steer
    row.steer_angle, row.hold_speed = bike.now.joints[STEER], rider.hold_speed
    row.lean_angle, row.lean_target = whole_lean(model, bike, axes), rider.target
    at_bars = get(ledger[BARS].moment) + get(ledger[SERVO].moment)
    row.steer_torque = inputs.steer_torque
    row.bar_torque = dot(at_bars, to_world(axes, get(model.axis)))
    authored = get(ledger[BALANCE].moment) + get(ledger[PARKING].moment)
    row.balance_torque = dot(authored, axes.forward)
    middle, foot = get(bike.patches[REAR].point), ledger[FOOT]
    row.foot_force = math.copysign(foot.force.z, dot(get(foot.point) - middle, axes.left)) + 0.0
    row.paddle_force = dot(get(ledger[PADDLE].force), get(bike.patches[REAR].heading))
    row.balance_integral, row.parked = rider.integral, rider.parked
    record_power(model.parameters, bike, row.wheels[REAR].spin, row, row.flag)


@rare_kernel
def record(
    model: Model,
    bike: Motorcycle,
    ground: Ground,
    motion: Motion,
    near_shell: bool,
    inputs: Inputs,
    ledger: Records,
    row: MotorcycleChannels,
) -> None:
    now, posture, axes = bike.now, bike.posture, motion.axes
    record_position(row, row.chassis, motion)
    (row.roll, row.pitch, _), row.yaw = angles_of(axes), bike.yaw
    row.roll_rate, row.pitch_rate, row.yaw_rate = get(now.rates)
    record_velocity(row, axes, get(now.velocity))
    record_acceleration(row, axes, ledger, EXTERNAL, model.mass)
    row.impact = impact_of(ledger, SHELL, PROPS, model.mass)
    row.impact += impact_of(ledger, HUB + FRONT, HUB + REAR, model.mass)
    row.bump_stop = bump_stop_of(ledger, STOP, 2, axes.up)
    record_laps(bike.laps, row.lap)
    row.knocked = bike.props.knocked

    potential = model.mass * GRAVITY * motion.centre.z + joint_energy(model, now)
    for i in range(2):
        _record_wheel(bike, axes, i, ledger, row.wheels[i])
        parameters, patch = model.parameters, bike.patches[i]
        record_heat(
            patch, parameters.tyres[i], parameters.brakes, parameters.ambient, row.wheels[i]
        )
        row.wheels[i].brake_torque = bike_brake_torques(inputs)[i]
        mount, hub = model.mounts[i], motion.centre + to_world(axes, get(posture.bodies[i].place))
        potential += contact_energy(model, ground, i, hub, to_world(axes, get(posture.axles[i])))
        potential += 0.5 * mount.along_stiffness * now.wheels[i].along ** 2
        potential += 0.5 * mount.across_stiffness * now.wheels[i].across ** 2
    if near_shell:
        potential += shell_energy(model.shell, bike.shell, ground, motion)
    kinetic, momentum = energy_and_momentum(model, now, posture)
    row.momentum.x, row.momentum.y, row.momentum.z = to_world(axes, momentum)
    record_wind(bike.wind, row)
    record_energy(row.energy, row.loss, bike.account, kinetic, potential)
    _record_rider(model, bike, motion, inputs, ledger, row)
    _record_flags(bike, row)
