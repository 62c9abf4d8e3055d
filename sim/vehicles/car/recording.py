"""A car's channels, and the kernel that fills a row of them."""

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
from sim.core.inputs import Inputs, car_brake_torques, car_drive_torques
from sim.core.motion import Motion, record_acceleration, record_position
from sim.core.records import Each, Records
from sim.core.vectors import GRAVITY, angles_of, dot, get
from sim.jit.decorators import kernel
from sim.jit.lanes import four_lanes, summed
from sim.parts.aero.wind import WindChannels, record_wind
from sim.parts.obstacles.shell import shell_energy
from sim.parts.powertrain.power import record_power
from sim.parts.wheel.heat import BrakedWheelChannels, record_heat
from sim.parts.wheel.patch import slips_past
from sim.parts.wheel.recording import is_locking, record_axle_flags, record_patch
from sim.vehicles.car.air import ride_height
from sim.vehicles.car.body import kinetic_energy
from sim.vehicles.car.model import Model
from sim.vehicles.car.parameters import WHEELS
from sim.vehicles.car.slots import DOWNFORCE, EXTERNAL, GRIP, LOAD, PROPS, SHELL, STOP
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.corners import corner_energy, strut_travel
from sim.vehicles.car.suspension.linkage import steer_of
from sim.vehicles.car.wheels import driven_spin
from sim.world.laps import LapChannels, record_laps
from sim.world.terrain import Ground

_SLIDE_ABOVE = 3.0  # m/s; slower than this, sideslip is only the geometry of a tight turn
_LONGEST_HOP = 0.4  # s that an axle may be off the ground without it being a wheelie or a stoppie


class CarWheelChannels(BrakedWheelChannels):
    drive_torque: float = channel("N*m", "Torque that this wheel's input asks of its hub motor")


class CarChannels(BodyChannels, DriverChannels, ImpactAndStopChannels, WindChannels):
    wheels: Annotated[list[CarWheelChannels], Each(WHEELS, keep_prefix=False)]
    flag: FlagChannels
    loss: Losses
    chassis: ChassisChannels
    lap: LapChannels
    knocked: float = channel("", "Cones and crates knocked since the reset")
    steering_torque: float = channel(
        "N*m", "Torque on the steering, at the road wheels; positive steers left"
    )
    steering_wheel_angle: float = channel("rad", "Mean road-wheel angle times steering.ratio")
    vectoring_moment: float = channel("N*m", "Yaw moment that torque vectoring asks of hub motors")
    front_ride_height: float = channel("m", "Height of the floor at the front axle", "mm")
    rear_ride_height: float = channel("m", "Height of the floor at the rear axle", "mm")
    downforce: float = channel("N", "Aerodynamic force down the body's z axis; negative is lift")
    chassis_twist: float = channel("rad", "Roll of the chassis's front end less that of its rear")


@kernel
def _record_body(model: Model, car: Car, motion: Motion, ledger: Records, row: CarChannels) -> None:
    record_position(row, row.chassis, motion)
    (row.roll, row.pitch, _), row.yaw = angles_of(motion.axes), car.yaw
    row.roll_rate, row.pitch_rate, row.yaw_rate = get(car.rates)
    record_velocity(row, motion.axes, get(car.velocity))
    record_acceleration(row, motion.axes, ledger, EXTERNAL, model.mass)
    row.impact = impact_of(ledger, SHELL, PROPS, model.mass)
    row.bump_stop = bump_stop_of(ledger, STOP, 4, motion.axes.up)
    row.front_ride_height, row.rear_ride_height = ride_height(car, 0), ride_height(car, 1)
    row.downforce = 0.0 - dot(get(ledger[DOWNFORCE].force), motion.axes.up)
    row.chassis_twist = car.twist
    record_wind(car.wind, row)


@kernel
def _record_driver(model: Model, car: Car, inputs: Inputs, row: CarChannels) -> None:
    commands = car.commands
    record_inputs(row, inputs)
    row.throttle, row.brake, row.steer = commands.throttle, commands.brake, commands.steer
    row.steer_angle, row.hold_speed = car.rack, commands.hold_speed
    row.steering_wheel_angle = car.rack * model.parameters.steering.ratio
    row.vectoring_moment = car.vectoring_moment
    record_power(model.parameters, car, driven_spin(model, car), row, row.flag)


@kernel
def _record_wheel(
    model: Model, car: Car, wheel: int, ledger: Records, row: CarWheelChannels
) -> None:
    corner, grip = car.corners[wheel], ledger[GRIP + wheel]
    record_patch(corner.patch, ledger[LOAD + wheel], get(grip.force), get(grip.moment), row)
    row.spin, row.rotation = corner.spin, corner.rotation
    row.steer = steer_of(model, car, wheel) + corner.yielded_steer
    row.travel, row.suspension_force = strut_travel(model, car, wheel), corner.suspension_force


@kernel
def _record_brake_and_heat(
    model: Model, car: Car, wheel: int, inputs: Inputs, row: CarWheelChannels
) -> None:
    parameters, corner, asked = (
        model.parameters,
        car.corners[wheel],
        car_drive_torques(inputs)[wheel],
    )
    record_heat(
        corner.patch, parameters.tyres[wheel // 2], parameters.brakes, parameters.ambient, row
    )
    row.brake_torque = car_brake_torques(inputs)[wheel]
    row.drive_torque = 0.0 if math.isnan(asked) else asked


@kernel
def _record_flags(model: Model, car: Car, ground: Ground, row: CarChannels) -> None:
    spinning = locking = releasing = False
    for i in range(4):
        corner, mount = car.corners[i], model.mounts[i]
        patch, surface = corner.patch, ground.surfaces[corner.patch.surface]
        peak = mount.peak_slip * surface.grip / surface.stiffness
        if patch.tread.past_peak > 0.0 and slips_past(patch, peak, CRAWL):
            outruns = patch.tread.along.slip_velocity * corner.spin > 0.0
            spinning |= outruns and mount.drive_share > 0.0
            locking |= not outruns and is_locking(patch)
        releasing |= corner.abs_release > 0.0
    front = row.wheels[0].contact + row.wheels[1].contact > 0.0
    rear = row.wheels[2].contact + row.wheels[3].contact > 0.0
    # A clean tight turn has sideslip at the centre too, but not at the rear axle.
    tail = row.vy + row.yaw_rate * model.mounts[2].hub.x
    least = model.slide_tangent * abs(row.vx)
    flag = row.flag
    sideways = min(abs(row.vy), abs(tail))
    flag.slide = sideways > least and row.speed > _SLIDE_ABOVE and (front or rear)
    flag.wheelspin, flag.lockup, flag.abs = spinning, locking, releasing
    flag.tc, flag.handbrake = car.traction_cut > 0.0, row.handbrake > 0.0
    flag.esc = car.stability_torque > 0.0 or car.stability_trim > 0.0
    record_axle_flags(flag, front, rear, car.tipped_for > _LONGEST_HOP)
    flag.crashed = car.fallen


@kernel
def record(
    model: Model,
    car: Car,
    ground: Ground,
    motion: Motion,
    near_shell: bool,
    inputs: Inputs,
    ledger: Records,
    row: CarChannels,
) -> None:
    _record_body(model, car, motion, ledger, row)
    _record_driver(model, car, inputs, row)
    record_laps(car.laps, row.lap)
    row.knocked = car.props.knocked
    potential = model.mass * GRAVITY * motion.centre.z
    for i in range(4):
        _record_brake_and_heat(model, car, i, inputs, row.wheels[i])
    for wheel in four_lanes():
        _record_wheel(model, car, wheel, ledger, row.wheels[wheel])
        potential += summed(corner_energy(model, car, ground, motion, wheel))
    row.steering_torque = row.wheels[0].mz + row.wheels[1].mz + car.added_steering_torque
    potential += 0.5 * model.parameters.chassis.torsional_stiffness * car.twist**2
    if near_shell:
        potential += shell_energy(model.shell, car.shell, ground, motion)
    record_energy(row.energy, row.loss, car.account, kinetic_energy(model, car), potential)
    _record_flags(model, car, ground, row)
