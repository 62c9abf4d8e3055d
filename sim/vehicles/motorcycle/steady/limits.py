"""A motorcycle's limits of grip, from the balance of forces in its leaning plane.

In a steady turn the ground's force on each tyre lies in that plane, so the side force is shared as
the load is. The fork and the swingarm settle under those forces, which moves the centre of mass.
Each tyre then has the friction ellipse that the step holds it to, with its own law's peaks, and the
assists and the rider's steepest lean limit it as they do in the step.
"""

import math

from sim.core.parameters import look_up
from sim.core.records import Floats, Records, allocate
from sim.core.vectors import GRAVITY, RPM, Vec, clamp, dot, get
from sim.jit.decorators import entry_point, kernel, rare_kernel
from sim.parts.powertrain.gearbox import overall_ratio
from sim.parts.tyres.laws import rolling_moment
from sim.parts.tyres.tread import begin_rolling, evaluate_law
from sim.steady.limits import (
    BRAKES,
    FRONT_GRIP,
    LEAN,
    RAYS,
    REAR_GRIP,
    SHARES,
    STOPPIE,
    WHEELIE,
    GripTable,
    empty_table,
)
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import ASSISTED, FRONT, REAR
from sim.vehicles.motorcycle.posture import update_posture
from sim.vehicles.motorcycle.riding.assists import most_braking, most_drive, tipping_limit
from sim.vehicles.motorcycle.riding.rider import crown_lean, steepest_lean
from sim.vehicles.motorcycle.state import Motorcycle
from sim.world.surfaces import Surface
from sim.world.terrain import Ground

_ROUNDS = 4  # of settling on the springs
_HALVINGS = 20
_USUAL_REVS = 0.85  # of the redline, at full throttle
_HARD = 20.0  # m/s²; half of the most that is searched


@kernel
def _lean_for(model: Model, lateral: float) -> float:
    """The assisted mode's side force follows the frame's lean. A real tyre needs more."""
    if model.parameters.rider.mode == ASSISTED and not model.parameters.balance.grip_limited:
        return math.asin(min(lateral / GRAVITY, 1.0))
    ideal = lean = math.atan(lateral / GRAVITY)
    if model.parameters.rider.mode != ASSISTED:
        for _ in range(_ROUNDS):
            lean = ideal + crown_lean(model, lean)
    return lean


@kernel
def _settle(model: Model, bike: Motorcycle, speed: float, ax: float, ay: float) -> float:
    """Set the loads and the pitch, given the treads' forces along. Returns the drag."""
    parameters, aero, bodies = model.parameters, model.parameters.aero, bike.posture.bodies
    pressure, felt = 0.5 * aero.air_density * speed**2, math.hypot(GRAVITY, ay)
    drag, downforce = pressure * aero.drag_area, -pressure * aero.lift_area
    update_posture(model, bike.now, bike.posture)
    front, rear = get(bodies[FRONT].place), get(bodies[REAR].place)
    span, at_rest = front - rear, get(model.homes[FRONT]) - get(model.homes[REAR])
    tyres, mounts, patches = parameters.tyres, model.mounts, bike.patches
    front_sunk = (patches[FRONT].load - mounts[FRONT].load) / tyres[FRONT].vertical_stiffness
    rear_sunk = (patches[REAR].load - mounts[REAR].load) / tyres[REAR].vertical_stiffness
    rise = math.atan2(at_rest.z + rear_sunk - front_sunk, at_rest.x) - math.atan2(span.z, span.x)
    ahead, up = Vec(math.cos(rise), 0.0, -math.sin(rise)), Vec(math.sin(rise), 0.0, math.cos(rise))
    height = model.homes[REAR].z + model.height - rear_sunk - dot(rear, up)
    air, moment = get(model.aero_centre), 0.0
    for i in range(2):
        moment += parameters.tyres[i].spin_inertia * ax / parameters.tyres[i].radius
    moment += (model.mass * ax + drag) * height + drag * dot(air, up) - downforce * dot(air, ahead)
    weight = model.mass * felt + downforce
    on_front = (-weight * dot(rear, ahead) - moment) / dot(span, ahead)
    bike.rider.rise = rise
    for i in range(2):
        strut, patch = parameters.suspension[i], bike.patches[i]
        in_plane = on_front if i == FRONT else weight - on_front
        patch.load = in_plane * GRAVITY / felt
        force = ahead * (patch.tread.along.force - model.masses[i] * ax)
        force = force + up * (in_plane - model.masses[i] * felt)
        travel = (
            dot(force, get(bodies[i].levers[i])) - model.mounts[i].preload
        ) / strut.spring_rate
        if not parameters.linkage.locked:
            bike.now.joints[i] = clamp(travel, -strut.droop_travel, strut.bump_travel)
    return drag


@kernel
def _spare_grip(
    model: Model, bike: Motorcycle, surface: Surface, wheel: int, speed: float, ay: float
) -> float:
    """N along the wheel that the turn leaves; negative if it cannot hold the turn."""
    tyre, patch, tread = (
        model.parameters.tyres[wheel],
        bike.patches[wheel],
        bike.patches[wheel].tread,
    )
    patch.speed, radius = speed, tyre.radius - patch.load / tyre.vertical_stiffness
    if not begin_rolling(tread, surface, patch.load, speed, radius):
        return 0.0
    assisted = model.parameters.rider.mode == ASSISTED
    camber = 0.0 if assisted else -bike.rider.camber
    contact = evaluate_law(tread, tyre, surface, patch.load, camber, 0.0)[0]
    tread.rolling = rolling_moment(tyre, surface, contact, 0.0)
    if assisted and not model.parameters.balance.grip_limited:
        return tread.along.peak
    left = 1.0 - (patch.load * ay / GRAVITY / tread.across.peak) ** 2
    return math.copysign(tread.along.peak * math.sqrt(abs(left)), left)


@kernel
def _engine_mass(model: Model, speed: float) -> float:
    """kg that the engine's inertia adds, in a gear that keeps it high in its range. It adds none
    while the clutch slips at a launch."""
    engine, gearbox = model.parameters.engine, model.parameters.gearbox
    radius, usual = model.parameters.tyres[REAR].radius, _USUAL_REVS * engine.redline * RPM
    ratio = min(overall_ratio(gearbox, 1), usual * radius / speed)
    shut = min(1.5 * ratio * speed / (radius * usual), 1.0) ** 4
    return shut * engine.inertia * gearbox.efficiency * (ratio / radius) ** 2


@rare_kernel
def _obstacle(
    model: Model, bike: Motorcycle, surface: Surface, speed: float, ax: float, ay: float
) -> tuple[int, float]:
    """What stops it from holding these accelerations, or -1; and the drive that they need."""
    parameters, rider, patches = model.parameters, bike.rider, bike.patches
    rider.camber, needed = _lean_for(model, ay), 0.0
    for i in range(2):
        bike.now.joints[i] = patches[i].tread.along.force = 0.0
        patches[i].load = model.mounts[i].load
    for _ in range(_ROUNDS):
        needed = model.mass * ax + _settle(model, bike, speed, ax, ay)
        on_front = clamp(patches[FRONT].load / (model.mass * GRAVITY), 0.0, 1.0) * (needed < 0.0)
        patches[FRONT].tread.along.force = needed * on_front
        patches[REAR].tread.along.force = needed * (1.0 - on_front)
    front = _spare_grip(model, bike, surface, FRONT, speed, ay)
    rear = _spare_grip(model, bike, surface, REAR, speed, ay)
    drive, brakes = needed, 0.0
    for i in range(2):
        tyre, radius = parameters.tyres[i], patches[i].tread.radius
        turning = (patches[i].tread.rolling + tyre.spin_inertia * ax / radius) / radius
        drive, needed = drive + turning, needed + turning * (i == FRONT and ax >= 0.0)
    if min(patches[FRONT].load, patches[REAR].load) < 0.0:
        return (WHEELIE if patches[FRONT].load < 0.0 else STOPPIE), drive
    if min(front, rear) < 0.0:
        return (FRONT_GRIP if front < 0.0 else REAR_GRIP), drive
    # The assists set a torque for the unloaded radius, which gives a little more at the loaded one.
    tyres = parameters.tyres
    leverage = tyres[0].radius / patches[0].tread.radius, tyres[1].radius / patches[1].tread.radius
    if ax >= 0.0:
        at_crank = drive + ax * _engine_mass(model, speed)  # which is what the assists trim
        if at_crank > tipping_limit(model, REAR, rider.rise, 0.0) * leverage[REAR]:
            return WHEELIE, drive
        grips = (
            needed <= rear and at_crank <= most_drive(model, bike, rider.rise, 0.0) * leverage[REAR]
        )
        return (-1 if grips else REAR_GRIP), drive
    cause = FRONT_GRIP
    for i in range(1, -1, -1):
        strength = model.mounts[i].brake_torque / patches[i].tread.radius
        assisted = most_braking(model, bike, i, rider.rise, 0.0) * leverage[i]
        most = min(strength, assisted, front if i == FRONT else rear)
        brakes += most
        tipping = most == tipping_limit(model, FRONT, -rider.rise, 0.0) * leverage[i]
        cause = BRAKES if most == strength else STOPPIE if tipping else FRONT_GRIP
    return (-1 if -drive <= brakes else cause), drive


@kernel
def _leans_too_far(model: Model, bike: Motorcycle, speed: float, ay: float) -> bool:
    parameters = model.parameters
    most = min(look_up(parameters.rider.max_lean, speed), parameters.body.clearance)
    return _lean_for(model, ay) > min(most, steepest_lean(model, bike))


@rare_kernel
def _reach(
    model: Model, bike: Motorcycle, surface: Surface, speed: float, ax: float, ay: float
) -> tuple[float, int]:
    """How many times these accelerations it can hold, up to twice, and the cause of that limit."""
    low, high, limit = 0.0, 2.0, FRONT_GRIP
    for _ in range(_HALVINGS):
        trial = 0.5 * (low + high)
        cause = LEAN
        if not _leans_too_far(model, bike, speed, trial * ay):
            cause = _obstacle(model, bike, surface, speed, trial * ax, trial * ay)[0]
        if cause < 0:
            low = trial
        else:
            high, limit = trial, cause
    return low, limit


@entry_point
def fill_limits(models: Records, bikes: Records, ground: Ground, table: GripTable) -> None:
    model, bike, surface = models[0], bikes[0], ground.surfaces[ground.site[0].surface]
    tyres = model.parameters.tyres
    bike.rider.friction = min(tyres[FRONT].friction, tyres[REAR].friction) * surface.grip
    for row in range(len(table.speeds)):
        speed = table.speeds[row]
        lateral = _HARD * _reach(model, bike, surface, speed, 0.0, _HARD)[0]
        traction = _HARD * _reach(model, bike, surface, speed, _HARD, 0.0)[0]
        braking = _HARD * _reach(model, bike, surface, speed, -_HARD, 0.0)[0]
        table.lateral[row], table.traction[row], table.braking[row] = lateral, traction, braking
        for ray in range(len(RAYS)):
            ay, share = lateral * math.cos(RAYS[ray]), math.sin(RAYS[ray])
            found = _reach(model, bike, surface, speed, share * traction, ay)
            table.traction_reach[row, ray], table.traction_cause[row, ray] = found
            found = _reach(model, bike, surface, speed, -share * braking, ay)
            table.braking_reach[row, ray], table.braking_cause[row, ray] = found
        for column in range(len(SHARES)):
            ay = SHARES[column] * lateral
            table.resistance[row, column] = _obstacle(model, bike, surface, speed, 0.0, ay)[1]


def grip_limits(models: Records, ground: Ground, speeds: Floats) -> GripTable:
    table = empty_table(speeds)
    fill_limits(models, allocate(Motorcycle), ground, table)
    return table
