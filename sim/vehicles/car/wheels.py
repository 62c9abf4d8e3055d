"""Turns the engine and the wheels: drive, brakes and grip, solved together."""

from sim.core.ledger import apply, apply_force
from sim.core.motion import Motion
from sim.core.records import Records
from sim.core.vectors import ZERO, dot, get, to_world
from sim.jit.decorators import kernel
from sim.jit.lanes import four_lanes, summed
from sim.parts.powertrain.differential import solve_coupled
from sim.parts.powertrain.driveline import Gearing
from sim.parts.powertrain.power import advance_engine, gearing_of
from sim.parts.tyres.relaxation import advance_tread, aligning_moment
from sim.parts.tyres.tread import add_tyre_heat
from sim.parts.wheel.spin import (
    MOST_SOLVES,
    advance_along,
    apply_brake_and_rolling,
    set_up_shaft,
    stays_within_grip,
)
from sim.vehicles.car.control.hub_motors import add_motor, advance_motors
from sim.vehicles.car.model import Model
from sim.vehicles.car.slots import BRAKE, DRIVE, GRIP, LINKS, ROLLING
from sim.vehicles.car.state import Car


@kernel
def driven_spin(model: Model, car: Car) -> float:
    """The speed of the gearbox's output, in wheel turns."""
    spin = 0.0
    for i in range(4):
        spin += model.mounts[i].drive_share * car.corners[i].spin
    return spin


@kernel
def _solve(model: Model, car: Car, motion: Motion, gearing: Gearing, h: float) -> bool:
    """False if another solve is needed."""
    linear, pitching = get(car.acceleration), car.angular_acceleration.y
    angular = to_world(motion.axes, get(car.angular_acceleration))
    for i in four_lanes():
        corner, shaft = car.corners[i], car.shafts[i]
        inertia, brake = model.parameters.tyres[i // 2].spin_inertia, corner.brake_limit
        shaft.share, patches = model.mounts[i].drive_share, (corner.patch,)
        set_up_shaft(shaft, patches, corner.spin, inertia, brake, linear, angular, pitching, h)
    if model.hub_motors:
        for wheel in range(4):
            add_motor(model, car, wheel, h)
    car.clutch_torque = solve_coupled(
        model.couplings, car.coupling_torques, car.shafts, gearing, car.clutch_torque
    )
    within = True
    for i in range(4):
        within &= stays_within_grip(car.shafts[i], (car.corners[i].patch,), car.corners[i].spin)
    return within


@kernel
def _apply_wheel(car: Car, motion: Motion, wheel: int, ledger: Records, h: float) -> float:
    """Write one wheel's solved forces in the ledger. Returns the work that the drive did on it."""
    corner, shaft, loss = car.corners[wheel], car.shafts[wheel], car.account.loss
    patch, tread = corner.patch, corner.patch.tread
    hub, axle, normal = get(patch.hub), get(patch.axle), get(patch.normal)
    spin, corner.spin = 0.5 * (corner.spin + shaft.spin), shaft.spin

    side_heat = advance_tread(tread.across, h)
    grip = advance_along(patch, spin, loss, h) + get(patch.across) * tread.across.force
    aligning = normal * aligning_moment(tread)
    apply(ledger[GRIP + wheel], get(patch.point), grip, aligning)
    add_tyre_heat(tread, loss, side_heat - h * dot(aligning, motion.rotation))

    jacking = -dot(grip + normal * patch.load, get(corner.scrub))
    apply_force(ledger[LINKS + wheel], hub, motion.axes.up * jacking)
    corner.suspension_force += jacking

    in_space = spin + dot(axle, motion.rotation)
    brake, rolling = ledger[BRAKE + wheel], ledger[ROLLING + wheel]
    apply_brake_and_rolling(shaft, patch, tread.rolling, spin, in_space, brake, rolling, loss, h)
    apply(ledger[DRIVE + wheel], hub, ZERO, axle * shaft.drive)
    return h * shaft.drive * spin


@kernel
def turn_wheels(
    model: Model, car: Car, motion: Motion, clutch_pedal: float, ledger: Records, h: float
) -> None:
    spin = driven_spin(model, car)
    gearing = gearing_of(model.parameters, car, model.clutch_capacity, clutch_pedal, spin, h)
    if model.hub_motors:
        gearing = Gearing(0.0, 1.0, 0.0, 0.0, 1.0, 1.0)  # no shaft reaches the wheels
    for _ in range(MOST_SOLVES):
        if _solve(model, car, motion, gearing, h):
            break
    if model.hub_motors:
        advance_motors(model, car, h)
    delivered = 0.0
    for i in four_lanes():
        delivered += summed(_apply_wheel(car, motion, i, ledger, h))
    if not model.hub_motors:
        advance_engine(car, gearing, delivered, h)
