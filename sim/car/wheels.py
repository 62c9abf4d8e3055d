"""Turns the engine and the wheels: drive, brakes and grip, solved together."""

from sim.car.model import Model
from sim.car.slots import BRAKE, DRIVE, GRIP, ROLLING
from sim.car.state import Car
from sim.compiling import kernel
from sim.ledger import apply
from sim.powertrain.driveline import Gearing, solve_driveline
from sim.powertrain.gearbox import clutch_engagement, overall_ratio
from sim.records import Records
from sim.shell import Motion
from sim.tyres.tread import advance_strand, aligning_moment, cap_to_grip
from sim.vectors import ZERO, cross, dot, get, to_world


@kernel
def driven_spin(model: Model, car: Car) -> float:
    """The speed of the gearbox's output, in wheel turns."""
    spin = 0.0
    for i in range(4):
        spin += model.mounts[i].drive_share * car.corners[i].spin
    return spin


@kernel
def _gearing(model: Model, car: Car, clutch_pedal: float, h: float) -> Gearing:
    given, engine = model.given, car.engine
    ratio = overall_ratio(given.gearbox, car.gearbox.gear)
    faster = max(engine.speed, ratio * driven_spin(model, car))
    engagement = clutch_engagement(
        given.clutch, given.gearbox, given.engine, car.gearbox, faster, engine.opening
    )
    yielding = h / given.engine.inertia
    # The gears lose power whichever way it flows.
    efficiency = given.gearbox.efficiency
    gain = efficiency if ratio * driven_spin(model, car) >= 0.0 else 1.0 / efficiency
    return Gearing(
        engine.speed + yielding * (engine.combustion - engine.friction),
        yielding,
        model.clutch_capacity * min(engagement, 1.0 - clutch_pedal),
        ratio,
        gain,
        1.0 / gain,
    )


@kernel
def _end_speed(car: Car, motion: Motion, wheel: int, h: float) -> float:
    """The patch's speed over the ground at the step's end, where the spin is solved."""
    patch = car.corners[wheel].patch
    turning = cross(to_world(motion.axes, get(car.angular_acceleration)), get(patch.point))
    return patch.speed + 0.5 * h * dot(get(car.acceleration) + turning, get(patch.heading))


@kernel
def _solve(model: Model, car: Car, motion: Motion, gearing: Gearing, h: float) -> bool:
    """False if a tread went past its grip, which fixes its force and needs another solve."""
    for i in range(4):
        corner, shaft, tyre = car.corners[i], car.shafts[i], model.given.tyres[i // 2]
        along, radius = corner.tread.along, corner.tread.radius
        along.slip_velocity = corner.spin * radius - _end_speed(car, motion, i, h)
        torque = -radius * (along.offset + along.slope * along.slip_velocity)
        torque -= tyre.spin_inertia * car.angular_acceleration.y  # spin is relative to the body
        shaft.yielding = 1.0 / (tyre.spin_inertia / h + radius * radius * along.slope)
        shaft.coasting = corner.spin + shaft.yielding * torque
        shaft.share = model.mounts[i].drive_share
        shaft.friction_limit = corner.patch.brake_limit + corner.patch.rolling_limit
    car.clutch_torque = solve_driveline(car.shafts, gearing, car.clutch_torque)
    within_grip = True
    for i in range(4):
        corner = car.corners[i]
        gained = (car.shafts[i].spin - corner.spin) * corner.tread.radius
        corner.tread.along.slip_velocity += gained
        within_grip &= not cap_to_grip(corner.tread)
    return within_grip


@kernel
def _apply_wheel(car: Car, motion: Motion, wheel: int, ledger: Records, h: float) -> float:
    """Write one wheel's solved forces in the ledger. Returns the work that the drive did on it."""
    corner, shaft, loss = car.corners[wheel], car.shafts[wheel], car.account.loss
    patch, tread = corner.patch, corner.tread
    hub, point, axle = get(patch.hub), get(patch.point), get(patch.axle)
    loss.tyres += advance_strand(tread.along, h) + advance_strand(tread.across, h)
    aligning = get(patch.normal) * aligning_moment(tread)
    grip = get(patch.heading) * tread.along.force + get(patch.across) * tread.across.force
    rolling = shaft.friction * patch.rolling_limit / max(shaft.friction_limit, 1e-12)
    braking = shaft.friction - rolling
    apply(ledger[GRIP + wheel], point, grip, aligning)
    apply(ledger[ROLLING + wheel], point, ZERO, axle * rolling)
    apply(ledger[DRIVE + wheel], hub, ZERO, axle * shaft.drive)
    apply(ledger[BRAKE + wheel], hub, ZERO, axle * braking)

    spin, corner.spin = 0.5 * (corner.spin + shaft.spin), shaft.spin
    mean_slip = spin * tread.radius - patch.speed
    loss.tyres += h * tread.along.force * (mean_slip - tread.along.slip_velocity)
    loss.tyres -= h * dot(aligning, motion.rotation)
    loss.rolling -= h * rolling * (spin + dot(axle, motion.rotation))
    loss.brakes -= h * braking * spin
    return h * shaft.drive * spin


@kernel
def turn_wheels(
    model: Model, car: Car, motion: Motion, clutch_pedal: float, ledger: Records, h: float
) -> None:
    gearing = _gearing(model, car, clutch_pedal, h)
    for _ in range(5):  # each pass but the last fixes at least one more tread
        if _solve(model, car, motion, gearing, h):
            break
    delivered = 0.0
    for i in range(4):
        delivered += _apply_wheel(car, motion, i, ledger, h)

    engine, account = car.engine, car.account
    speed = gearing.engine_coasting - gearing.engine_yielding * car.clutch_torque
    angle, engine.speed = 0.5 * (engine.speed + speed) * h, speed
    account.input += engine.combustion * angle
    account.loss.engine += engine.friction * angle
    account.loss.driveline += car.clutch_torque * angle - delivered
