"""How far a car in a given pose, with given slips, is from steady running on a level plane.

The forces are the step's own, written in a ledger by the step's kernels. The axes follow the path,
with x along the velocity. Nothing moves on its springs, and the treads have relaxed.
"""

import math
from typing import TYPE_CHECKING, Annotated

from sim.core.ledger import Entry, apply, moment_about_centre
from sim.core.motion import Motion
from sim.core.records import Record, Records
from sim.core.vectors import GRAVITY, UP, ZERO, Axes, Vec, cross, dot, get, to_body
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.tyres.laws import rolling_moment, rolling_radius
from sim.parts.tyres.relaxation import aligning_moment
from sim.parts.tyres.tread import begin_rolling, evaluate_law
from sim.parts.wheel.patch import camber_of
from sim.vehicles.car.actuators import set_rack
from sim.vehicles.car.air import apply_air
from sim.vehicles.car.control.hub_motors import catching_moment, vectoring_force, wanted_yaw_moment
from sim.vehicles.car.model import Model, load_at_rest
from sim.vehicles.car.slots import GRIP, LOAD, ROLLING, SLOTS, WEIGHT
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.compliance import aligning_torque, linkage_torque, shaft_torque
from sim.vehicles.car.suspension.corners import (
    apply_corner_load,
    apply_strut_forces,
    jack_front_wheels,
)
from sim.vehicles.car.suspension.linkage import read_geometry, side_of, yield_to_loads
from sim.vehicles.car.suspension.torsion import twisting_moment
from sim.world.terrain import Ground

# The unknowns. The angles are the axles' slip angles, positive for a left turn. TORQUE is that of
# all four wheels: drive if positive, and brakes if negative. Each wheel has a travel and then a
# slip ratio, from WHEELS on, and each differential has a torque, from COUPLINGS on. Only a car that
# `yields` has the next six: each wheel's side force, the steering torque and the chassis's twist.
HEIGHT, ROLL, PITCH, REAR_ANGLE, AY, FRONT_ANGLE, WHEELS = range(7)
COUPLINGS = WHEELS + 8
SIDE_FORCES = COUPLINGS + 3
COLUMN, TWIST, TORQUE, AX, YAW_MOMENT, UNKNOWNS = range(SIDE_FORCES + 4, SIDE_FORCES + 10)
# The equations are three of force and three of moment, then one for each unknown from WHEELS on.
MOST_EQUATIONS = TORQUE
NO_AXLE = -1

_LIGHT = 0.1  # of its load at rest; a wheel with less has too little grip to define its slip
_ROUNDING = 0.002  # slip ratio over which a differential goes from holding to slipping
_SLIDING = 0.5  # slip ratio of a wheel that has as good as locked, or is spinning


class Trim(Record):
    car: Car
    if TYPE_CHECKING:  # the kernels take a ledger as an array, which is what this field is
        ledger: Records
    else:
        ledger: Annotated[list[Entry], len(SLOTS)]
    speed: float  # m/s
    path_speed: float  # m/s; the path is as curved as at this speed, which may be the higher
    on_path: bool  # the angles are measured from the axles' own paths, and not from the centre's
    straight: bool  # left and right slip alike
    axle_in_abs: int
    on_ray: bool  # AX follows AY
    ax_per_ay: float
    unknowns: Annotated[list[float], UNKNOWNS]
    evaluated: Annotated[list[float], UNKNOWNS]  # those for which the ledger was last written
    evaluated_rack: float
    residuals: Annotated[list[float], MOST_EQUATIONS]  # forces over the weight, or the like


@kernel
def slip_ratio(trim: Trim, wheel: int) -> float:
    return trim.unknowns[WHEELS + 2 * wheel + 1]


@kernel
def load_share(model: Model, trim: Trim, wheel: int) -> float:
    """Of its load at rest."""
    mount = model.mounts[wheel]
    return trim.car.corners[wheel].patch.load / load_at_rest(mount)


@kernel
def brake_capacity(model: Model) -> float:
    return 2.0 * (model.mounts[0].brake_torque + model.mounts[2].brake_torque)


@kernel
def _axes(roll: float, pitch: float, yaw: float) -> Axes:
    heading, aside = Vec(math.cos(yaw), math.sin(yaw), 0.0), Vec(-math.sin(yaw), math.cos(yaw), 0.0)
    forward = heading * math.cos(pitch) - UP * math.sin(pitch)
    left = aside * math.cos(roll) + cross(forward, aside) * math.sin(roll)
    return Axes(forward, left, cross(forward, left))


@kernel
def _place(model: Model, trim: Trim) -> Motion:
    unknowns, car, raised = trim.unknowns, trim.car, 0.0
    curvature = unknowns[AY] / trim.path_speed**2
    turn = curvature if trim.on_path else 0.0
    sideslip = math.atan(-model.mounts[2].hub.x * turn) - unknowns[REAR_ANGLE]
    front_path = math.atan(math.tan(sideslip) + model.mounts[0].hub.x * turn / math.cos(sideslip))
    set_rack(model, car, front_path + unknowns[FRONT_ANGLE])
    if model.jacking != 0.0:
        jack_front_wheels(model, car, 0.0)
    car.column_torque, car.twist = unknowns[COLUMN], unknowns[TWIST]
    car.rates.z = curvature * trim.path_speed
    for i in range(4):
        car.corners[i].travel = unknowns[WHEELS + 2 * i]
        car.corners[i].side_force = unknowns[SIDE_FORCES + i]
        raised += model.mounts[i].mass * car.corners[i].travel / model.mass
    axes = _axes(unknowns[ROLL], unknowns[PITCH], -sideslip)
    centre = UP * unknowns[HEIGHT] + axes.up * raised
    velocity, rotation = Vec(trim.speed, 0.0, 0.0), UP * (curvature * trim.speed)
    return Motion(centre, axes, axes.up * -raised, velocity, rotation)


@kernel
def _apply_tyre(model: Model, ground: Ground, trim: Trim, motion: Motion, wheel: int) -> None:
    if model.has_linkage:
        yield_to_loads(model, trim.car, wheel)
    apply_corner_load(model, trim.car, ground, motion, wheel, trim.ledger, 0.0)
    corner, tyre = trim.car.corners[wheel], model.parameters.tyres[wheel // 2]
    patch, tread = corner.patch, corner.patch.tread
    surface, radius = ground.surfaces[patch.surface], rolling_radius(tyre, patch.load, patch.speed)
    tread.camber, tread.side = camber_of(patch), side_of(wheel)
    tread.along.slip_velocity = slip_ratio(trim, wheel) * abs(patch.speed)
    corner.spin = (patch.speed + tread.along.slip_velocity) / radius
    tread.along.force = tread.across.force = tread.trail = tread.twist = 0.0
    if begin_rolling(tread, surface, patch.load, patch.speed, radius):
        contact, steady = evaluate_law(tread, tyre, surface, patch.load, tread.camber, 0.0)
        tread.along.force, tread.across.force = steady.fx, steady.fy
        tread.trail, tread.twist = steady.trail, steady.twist
        tread.rolling = rolling_moment(tyre, surface, contact, steady.fx)
    grip = get(patch.heading) * tread.along.force + get(patch.across) * tread.across.force
    apply(trim.ledger[GRIP + wheel], get(patch.point), grip, UP * aligning_moment(tread))
    apply(trim.ledger[ROLLING + wheel], get(patch.point), ZERO, get(patch.axle) * -tread.rolling)


@kernel
def _apply_changed_tyres(model: Model, ground: Ground, trim: Trim, motion: Motion) -> None:
    """Most columns of the Jacobian change only one wheel, or none."""
    now, was = trim.unknowns, trim.evaluated
    moved, steered = now[TWIST] != was[TWIST], now[COLUMN] != was[COLUMN]
    steered |= now[FRONT_ANGLE] != was[FRONT_ANGLE]
    for k in range(FRONT_ANGLE):
        moved |= now[k] != was[k]
    turned = trim.car.rack != trim.evaluated_rack
    trim.evaluated_rack = trim.car.rack
    for i in range(4):
        k, pushed = WHEELS + 2 * i, now[SIDE_FORCES + i] != was[SIDE_FORCES + i]
        if model.has_linkage and (now[k] != was[k] or (turned and i < 2)):
            read_geometry(model, trim.car, i)
        if moved or pushed or (steered and i < 2) or now[k] != was[k] or now[k + 1] != was[k + 1]:
            _apply_tyre(model, ground, trim, motion, i)
    for k in range(UNKNOWNS):
        was[k] = now[k]


@kernel
def _wheel_torque(model: Model, trim: Trim, wheel: int) -> float:
    """From the drive, the brake and the differentials.

    An inner wheel may lock, or be released by ABS, while the outer one still grips. So the part of
    its brake torque that it can use falls away as it passes its peak. So does a hub motor's torque
    under its own traction control, and any drive at slips that lie beyond the envelope."""
    mount, slip, torque = model.mounts[wheel], slip_ratio(trim, wheel), trim.unknowns[TORQUE]
    assists, tread = model.parameters.assists, trim.car.corners[wheel].patch.tread
    short_of_peak = 1.0 - min(tread.past_peak, 0.9) ** 2
    if torque >= 0.0:
        torque *= mount.drive_share * (1.0 - max(slip / _SLIDING - 1.0, 0.0) ** 2)
        if model.hub_motors and assists.traction_control:
            torque *= (1.0 - min(tread.past_peak, 0.9)) ** 2
            torque *= 1.0 - max(4.0 * slip / assists.traction_slip - 3.4, 0.0) ** 2
    else:
        torque *= mount.brake_torque / max(brake_capacity(model), 1e-9)
        if not trim.straight and side_of(wheel) * trim.unknowns[AY] > 0.0:
            deepest = -1.15 * assists.abs_slip if assists.abs else _SLIDING
            torque *= short_of_peak * (1.0 - (slip / deepest) ** 4)
    if trim.car.vectoring_moment != 0.0:
        force = vectoring_force(model, trim.car, wheel - wheel % 2, trim.car.vectoring_moment)
        torque -= side_of(wheel) * force * tread.radius * model.parameters.gearbox.efficiency
    for k in range(3):
        torque -= model.couplings[k].weights[wheel] * trim.unknowns[COUPLINGS + k]
    return torque


@kernel
def _spin_residual(model: Model, trim: Trim, wheel: int, spin_rate: float) -> float:
    slip, tyre = slip_ratio(trim, wheel), model.parameters.tyres[wheel // 2]
    if trim.straight and wheel % 2 == 1:  # at the peak their torques would not decide it
        return slip - slip_ratio(trim, wheel - 1)
    if wheel // 2 == trim.axle_in_abs:
        return slip - model.parameters.assists.abs_slip
    tread = trim.car.corners[wheel].patch.tread
    inertia = tyre.spin_inertia + model.mounts[wheel].rotor_inertia
    torque = _wheel_torque(model, trim, wheel) - tread.rolling - inertia * spin_rate
    pulling = model.mounts[wheel].drive_share * trim.unknowns[TORQUE] > 0.0
    lifted = max(1.0 - load_share(model, trim, wheel) / _LIGHT, 0.0) ** 2
    residual = (torque / tread.radius - tread.along.force) / (model.mass * GRAVITY)
    return residual - (0.001 if pulling else 0.5) * lifted * slip


@kernel
def _coupling_residual(model: Model, trim: Trim, k: int) -> float:
    """Zero if it holds with a torque within its capacity, or slips at its capacity."""
    coupling, torque, slip, through = model.couplings[k], trim.unknowns[COUPLINGS + k], 0.0, 0.0
    for i in range(4):
        slip += coupling.weights[i] * trim.car.corners[i].spin
        through += model.mounts[i].drive_share * (coupling.weights[i] != 0.0)
    capacity = coupling.preload + coupling.locking * through * max(trim.unknowns[TORQUE], 0.0)
    if trim.straight and k < 2:
        capacity = 0.0
    radius = model.parameters.tyres[1].radius
    unit = model.mass * GRAVITY * radius
    wanted, capacity = torque / unit + slip * radius / trim.speed, min(capacity / unit, 10.0)
    above, below = (
        math.hypot(wanted + capacity, _ROUNDING),
        math.hypot(wanted - capacity, _ROUNDING),
    )
    return torque / unit - 0.5 * (above - below)  # `wanted`, clamped with rounded corners


@rare_kernel
def _load_links(model: Model, trim: Trim, up: Vec) -> None:
    """The shafts' push on each wheel, and the residuals of what yields."""
    car, unknowns, residuals = trim.car, trim.unknowns, trim.residuals
    weight, torque = model.mass * GRAVITY, 0.0
    for i in range(4):
        corner, mount = car.corners[i], model.mounts[i]
        drive = mount.drive_share * max(unknowns[TORQUE], 0.0)
        for k in range(3):
            drive -= model.couplings[k].weights[i] * unknowns[COUPLINGS + k]
        drive = shaft_torque(model, drive)
        corner.shaft_push = drive * corner.geometry.windup.by_travel
        residuals[SIDE_FORCES + i] = (corner.patch.tread.across.force - corner.side_force) / weight
        if i < 2:
            torque += aligning_torque(car, i, mount.has_tables)
            if mount.has_tables:
                torque += linkage_torque(model, car, i, drive, trim.ledger)
    moment, stiffness = weight * model.mounts[0].hub.y, model.parameters.chassis.torsional_stiffness
    residuals[COLUMN], residuals[TWIST] = (torque - car.column_torque) / moment, -car.twist
    if stiffness > 0.0:
        imbalance = twisting_moment(model, car, up, 0.0) - stiffness * car.twist
        residuals[TWIST] = imbalance / (stiffness + moment)


@rare_kernel
def evaluate(model: Model, ground: Ground, trim: Trim) -> None:
    """Fill in the residuals."""
    unknowns, residuals, ledger, car = trim.unknowns, trim.residuals, trim.ledger, trim.car
    if trim.on_ray:
        unknowns[AX] = trim.ax_per_ay * unknowns[AY]
    motion, weight = _place(model, trim), model.mass * GRAVITY
    _apply_changed_tyres(model, ground, trim, motion)
    if model.hub_motors:
        car.vectoring_moment = wanted_yaw_moment(model, car, ground, trim.path_speed)
        velocity = to_body(motion.axes, Vec(trim.path_speed, 0.0, 0.0))
        car.vectoring_moment += catching_moment(model, car, velocity)
    up = motion.axes.up
    apply_air(model, car, motion, ledger, 0.0)
    if model.has_linkage:
        _load_links(model, trim, up)
    acceleration = Vec(unknowns[AX], unknowns[AY], 0.0)
    force, moment = acceleration * -model.mass, UP * -unknowns[YAW_MOMENT]
    for slot in range(WEIGHT, WEIGHT + 3):
        force, moment = force + get(ledger[slot].force), moment + moment_about_centre(ledger[slot])
    # The wheels' spin has a momentum of its own, which the turn swings and the drive builds up.
    swinging = cross(UP, motion.axes.left) * (unknowns[AY] / trim.speed)
    for i in range(4):
        corner, inertia = car.corners[i], model.parameters.tyres[i // 2].spin_inertia
        spin_rate = corner.spin * unknowns[AX] / trim.speed
        moment = moment - (motion.axes.left * spin_rate + swinging * corner.spin) * inertia
        for slot in (LOAD + i, GRIP + i, ROLLING + i):
            moment = moment + moment_about_centre(ledger[slot])
        tyre = get(ledger[LOAD + i].force) + get(ledger[GRIP + i].force)
        force = force + tyre
        apply_strut_forces(model, car, up, i, ledger, 0.0)
        push = dot(tyre, up + get(corner.scrub)) - corner.suspension_force + corner.shaft_push
        push -= model.mounts[i].mass * dot(acceleration + UP * GRAVITY, up)
        residuals[WHEELS + 2 * i] = push / weight
        residuals[WHEELS + 2 * i + 1] = _spin_residual(model, trim, i, spin_rate)
    for k in range(3):
        residuals[k] = force[k] / weight
        residuals[3 + k] = moment[k] / (weight * model.parameters.chassis.wheelbase)
        residuals[COUPLINGS + k] = _coupling_residual(model, trim, k)
