"""A car's constants: its parameters, and what follows from them once.

The chassis origin is the point of the body where the whole centre of mass lies at rest.
"""

import math
from typing import Annotated

import numpy as np

from sim.core.errors import InputError
from sim.core.packing import pack
from sim.core.parameters import Values, parameters_of, values_of
from sim.core.records import Floats, Record, Records, quick_view
from sim.core.vectors import GRAVITY, ZERO, Vec, Vector, get, put
from sim.jit.decorators import kernel
from sim.parts.aero.aero_map import areas_at, rescale
from sim.parts.obstacles.collisions import IMPACT_SUB_STEPS
from sim.parts.obstacles.hull import Hull, wrap_hull
from sim.parts.obstacles.shell import Shell, size_shell
from sim.parts.powertrain.differential import Coupling, lock_coupling, set_coupling
from sim.parts.powertrain.engine import check_engine, engine_step_limit, peak_torque
from sim.parts.powertrain.gearbox import check_gearbox, overall_ratio
from sim.parts.suspension.kinematics import kinematics_of
from sim.parts.suspension.splines import space
from sim.parts.suspension.step_limits import corner_step_limits
from sim.parts.suspension.strut import Strut
from sim.parts.suspension.tables import CornerTables, fill_tables, steepest_slopes
from sim.parts.tyres.laws import slip_at_peak
from sim.parts.wheel.discs import size_discs
from sim.vehicles.car.parameters import AXLES, HUB_MOTORS, NARROWEST_TRACK, CarParameters, track_of

PARAMETERS = parameters_of(CarParameters)
_HIGHEST_CENTRE = 0.8  # of mass, as a share of the body's height
_LONGEST_STEP = 1 / 200  # s; the assists' gains assume no longer
_SHORTEST_STEP = 1e-5  # s; with less, it could never keep up with real time
_WOBBLE_STEP = 0.6  # s; ω·h ≤ 0.6 while the body turns at 1 rad/s
_LEAST_OWN_INERTIA = 0.15  # share of each inertia that must be left for the body
_PAST_STOPS = 1.1  # the tables reach this many times the travel to each stop


class Mount(Record):
    """One corner's constants."""

    hub: Vector  # at rest, from the chassis origin
    mass: float
    strut: Strut  # with its rates as the wheel feels them, through the motion ratio
    preload: float  # N on the wheel from the spring at rest
    drive_share: float
    rotor_inertia: float  # kg·m² that a hub motor adds to the wheel's spin
    brake_torque: float  # N·m at full pedal
    peak_slip: float  # slip ratio of the most traction, on asphalt
    scrub_forward: float  # of the patch, for each metre of travel
    scrub_left: float
    has_curves: bool  # travel adds camber or toe
    has_tables: bool  # from a file; they stand in for the curves and the two scrubs
    most_leverage: float  # the highest motion ratio, over that at rest
    twist_lever: float  # m by which each radian of the chassis's twist lifts the strut's top
    floor_offset: float  # m from the hub up to the floor, at rest
    strut_mobility: float  # 1/kg; bounds the stroke's acceleration for 1 N on every strut
    patch_mobility: float  # 1/kg; the same for 1 N along the ground at every patch


class Model(Record):
    parameters: CarParameters
    mounts: Annotated[list[Mount], 4]
    couplings: Annotated[list[Coupling], 3]
    shell: Shell
    hull: Hull
    mass: float
    sprung_centre: Vector
    sprung_inertia: Vector  # about its own centre; y includes the wheels' spin inertia
    aero_centre: Vector
    side_centre: Vector
    areas_at_rest: Vector  # m² of drag, front lift and rear lift, from the aero map
    jacking: float  # m/rad; none if tables do it
    twist_damping: float  # N·m·s/rad; about what the dampers put against the chassis's twist
    yields: bool  # bushes, column or chassis give way under load
    has_linkage: bool  # it yields, or has curves or tables
    ackermann_angle: float  # rad; φ in `set_rack`
    ackermann_cosine: float
    slide_tangent: float  # of the sideslip that raises the slide flag
    clutch_capacity: float  # N·m
    hub_motors: bool
    crank_inertia: float  # kg·m²; none on hub motors, whose rotors turn with the wheels
    counted_downforce: float  # s²/m²; over the weight, for each (m/s)², if the assists count on it
    tipping_limit: float  # m/s² sideways at which a rigid car would lift its inner wheels
    longest_step: float  # s
    tables: Annotated[list[CornerTables], 2]


@kernel
def load_at_rest(mount: Mount) -> float:
    """N on its tyre at rest."""
    return mount.preload + mount.mass * GRAVITY


def total_mass(values: Values) -> float:
    wheels = sum(2 * values[f"suspension.{axle}.unsprung_mass"] for axle in AXLES)
    return float(values["chassis.mass"] + wheels)


def build(values: Values, shell: Floats) -> Records:
    """`shell` is the body's collision points, from the ground under mid-wheelbase. Raises
    `InputError` where values are each in range, but impossible together."""
    models = pack(Model, PARAMETERS, values)
    model = quick_view(Model, models)
    parameters = model.parameters
    check_engine(values)
    check_gearbox(values)
    _check_layout(values)
    model.mass = total_mass(values)
    _place_corners(model, values)
    _rate_struts(model)
    _distribute_mass(model)
    _distribute_torque(model)
    _set_link_geometry(model)
    for axle in range(2):
        _set_tables(models, values, axle)
    _set_compliance(model)
    _choose_step(model)
    model.ackermann_angle = math.atan(parameters.chassis.wheelbase / model.mounts[0].hub.y)
    model.ackermann_cosine = math.cos(model.ackermann_angle)
    front, rear, chassis = model.mounts[0].hub.y, model.mounts[2].hub.y, parameters.chassis
    half_track = rear + chassis.front_weight * (front - rear)
    model.tipping_limit = GRAVITY * half_track / chassis.com_height
    model.slide_tangent = math.tan(parameters.warnings.slide_angle)
    middle = (model.mounts[0].hub.x + model.mounts[2].hub.x) / 2
    ground_centre = Vec(middle, 0.0, -parameters.chassis.com_height)
    _place_aero(models[0] if parameters.aero.map.front.count else model, ground_centre)
    points = shell + ground_centre
    step = model.longest_step / IMPACT_SUB_STEPS
    size_shell(model.shell, points, parameters.chassis.mass, get(model.sprung_inertia), step)
    model.shell.friction = parameters.body.friction
    wrap_hull(model.hull, points, ground_centre.z)
    return models


def _check_layout(values: Values) -> None:
    for axle in AXLES:
        if track_of(values, axle) < NARROWEST_TRACK:
            raise InputError(
                f"suspension.{axle}.track: too narrow; allowed: at least {NARROWEST_TRACK} m, "
                "or 0 to take chassis.track"
            )
    if values["drivetrain.layout"] == "hub-motors" and (
        values["engine.type"] != "electric" or len(values["gearbox.ratios"]) > 1
    ):
        raise InputError(
            'drivetrain.layout: hub motors need engine.type = "electric", and one ratio in '
            "gearbox.ratios"
        )


def _place_corners(model: Model, values: Values) -> None:
    chassis = model.parameters.chassis
    if chassis.com_height > (highest := _HIGHEST_CENTRE * model.parameters.body.height):
        raise InputError(
            f"chassis.com_height: too high for this body.height; allowed: up to {highest:.3g} m"
        )
    for i, axle in enumerate(AXLES):
        tyre, mass = model.parameters.tyres[i], model.parameters.suspension[i].unsprung_mass
        share = 1 - chassis.front_weight if i else chassis.front_weight
        load = model.mass * GRAVITY * share / 2
        deflection, preload = load / tyre.vertical_stiffness, load - mass * GRAVITY
        if deflection > 0.3 * tyre.radius:
            raise InputError(
                f"tyres.{axle}.vertical_stiffness: the weight would flatten this tyre; "
                f"allowed: at least {load / (0.3 * tyre.radius):.0f} N/m"
            )
        if preload < 0.25 * load:
            raise InputError(
                f"suspension.{axle}.unsprung_mass: the wheels would be most of this axle's "
                "weight; lower it, or raise chassis.mass"
            )
        x, y = chassis.wheelbase * (1 - share) * (-1 if i else 1), track_of(values, axle) / 2
        z, peak_slip = tyre.radius - deflection - chassis.com_height, slip_at_peak(tyre)
        for mount, side in zip(model.mounts[2 * i : 2 * i + 2], (y, -y), strict=True):
            mount.mass, mount.preload, mount.peak_slip = mass, preload, peak_slip
            put(mount.hub, Vec(x, side, z))


def _rate_struts(model: Model) -> None:
    """By virtual work, a rate at the spring is the motion ratio squared times that at the wheel."""
    for i, mount in enumerate(model.mounts):
        axle, strut = model.parameters.suspension[i // 2], mount.strut
        squared = axle.motion_ratio**2
        strut.spring_rate = axle.spring_rate * squared
        strut.bump_damping = axle.bump_damping * squared
        strut.rebound_damping = axle.rebound_damping * squared
        strut.bump_travel, strut.droop_travel = axle.bump_travel, axle.droop_travel
        strut.stop_rate, strut.unsprung_mass = axle.stop_rate, axle.unsprung_mass


def ride_heights_at_rest(model: Model) -> tuple[float, float]:
    aero, clearance = model.parameters.aero, model.parameters.body.ground_clearance
    return aero.front_ride_height or clearance, aero.rear_ride_height or clearance


def _place_aero(model: Model, ground_centre: Vec) -> None:
    """A balance is measured under the wheels, so it includes the pitching moment of the drag. The
    forces then act at the ground, where the drag adds no more."""
    aero, wheelbase = model.parameters.aero, model.parameters.chassis.wheelbase
    centre = Vec(aero.centre_forward, 0.0, aero.centre_height)
    if aero.balance > 0:
        centre = Vec((aero.balance - 0.5) * wheelbase, 0.0, 0.0)
    put(model.aero_centre, ground_centre + centre)
    put(model.side_centre, Vec(ground_centre.x + aero.side_forward, 0.0, 0.0))
    heights = ride_heights_at_rest(model)
    for i, mount in enumerate(model.mounts):
        mount.floor_offset = heights[i // 2] - (mount.hub.z - ground_centre.z)
    if aero.map.front.count:
        if aero.scale_map:
            moment = aero.lift_area * centre.x + aero.drag_area * centre.z
            front = 0.5 * aero.lift_area + moment / wheelbase
            rescale(aero.map, *heights, Vec(aero.drag_area, front, aero.lift_area - front))
        put(model.areas_at_rest, areas_at(aero.map, *heights, 0.0))
    if model.parameters.assists.count_downforce:
        downforce = 0.5 * aero.air_density * max(-aero.lift_area, 0.0)
        model.counted_downforce = downforce / (model.mass * GRAVITY)


def _distribute_mass(model: Model) -> None:
    """The body's own centre and inertia are the whole car's, less the wheels'."""
    chassis = model.parameters.chassis
    parts = [(mount.mass, get(mount.hub)) for mount in model.mounts]
    centre = sum([place * mass for mass, place in parts], ZERO) * (-1 / chassis.mass)
    put(model.sprung_centre, centre)
    parts.append((chassis.mass, centre))
    squares = [(mass * x**2, mass * y**2, mass * z**2) for mass, (x, y, z) in parts]
    xx, yy, zz = map(math.fsum, zip(*squares, strict=True))
    spin = 2 * sum(tyre.spin_inertia for tyre in model.parameters.tyres)
    for key, whole, taken in (
        ("roll_inertia", chassis.roll_inertia, yy + zz),
        ("pitch_inertia", chassis.pitch_inertia, xx + zz + 4 * spin),
        ("yaw_inertia", chassis.yaw_inertia, xx + yy),
    ):
        if taken > (1 - _LEAST_OWN_INERTIA) * whole:
            raise InputError(
                f"chassis.{key}: {whole:g} kg·m² is too little for wheels of this mass so far "
                f"apart; allowed: at least {math.ceil(taken / (1 - _LEAST_OWN_INERTIA))} kg·m²"
            )
    own = Vec(
        chassis.roll_inertia - yy - zz,
        chassis.pitch_inertia - xx - zz,
        chassis.yaw_inertia - xx - yy,
    )
    put(model.sprung_inertia, own)
    height = chassis.com_height + centre.z
    for mount, (_, hub) in zip(model.mounts, parts, strict=False):
        x, y = hub.x - centre.x, hub.y - centre.y
        heave, tilt = 1 / chassis.mass + x * x / own.y, y * y / own.x
        mount.strut_mobility = 1 / mount.mass + 4 * max(heave, tilt)
        turning = (x * x + y * y) / chassis.yaw_inertia + height**2 / min(own.x, own.y)
        mount.patch_mobility = 4 * (1 / model.mass + turning)


def _distribute_torque(model: Model) -> None:
    parameters = model.parameters
    drivetrain, gearbox = parameters.drivetrain, parameters.gearbox
    front = (0.0, drivetrain.front_share, 1.0, drivetrain.front_share)[drivetrain.layout]
    model.hub_motors = drivetrain.layout == HUB_MOTORS
    for i, mount in enumerate(model.mounts):
        mount.drive_share = (front if i < 2 else 1 - front) / 2
        bias = parameters.brakes.bias if i < 2 else 1 - parameters.brakes.bias
        mount.brake_torque = parameters.brakes.torque * bias / 2
    bias = parameters.brakes.bias
    size_discs(parameters.brakes.discs, model.mass, bias / 2, (1 - bias) / 2)
    sharing = (1, -1, 0, 0), (0, 0, 1, -1), (0.5, 0.5, -0.5, -0.5)
    for k, driven in enumerate((front > 0, front < 1, 0 < front < 1)):
        if k == 1 and drivetrain.solid_axle:
            lock_coupling(model.couplings[k], sharing[k])
        elif driven and not model.hub_motors:
            set_coupling(model.couplings[k], parameters.differentials[k], sharing[k])
    if model.hub_motors:
        gearbox.reverse_ratio = gearbox.ratios.values[0]  # the motors simply turn backwards
        for mount in model.mounts:
            at_wheels = parameters.engine.inertia * overall_ratio(gearbox, 1) ** 2
            mount.rotor_inertia = mount.drive_share * at_wheels
    else:
        model.crank_inertia = parameters.engine.inertia
    model.clutch_capacity = parameters.clutch.capacity * peak_torque(parameters.engine)


def _set_link_geometry(model: Model) -> None:
    """At 100% the links carry all of the load transfer: at the front under braking with this
    bias, and at the rear under rear drive."""
    parameters = model.parameters
    transfer = parameters.chassis.com_height / parameters.chassis.wheelbase
    for i, axle in enumerate(parameters.suspension):
        has_curves = any(values_of(axle.camber_curve)) or any(values_of(axle.toe_curve))
        slope = axle.anti_pitch * transfer
        forward = -slope if i else slope / max(parameters.brakes.bias, 0.5)
        for mount in model.mounts[2 * i : 2 * i + 2]:
            mount.has_curves, mount.most_leverage = has_curves, 1.0
            mount.scrub_forward, mount.scrub_left = forward, axle.roll_centre / mount.hub.y
            _allow_for_links(mount, mount.scrub_left**2 + forward**2)


def _allow_for_links(mount: Mount, steepness: float) -> None:
    """Through steep links, grip moves the light wheel more readily than it moves the car."""
    mount.patch_mobility = max(mount.patch_mobility, 2 * steepness * mount.strut_mobility)


def _set_tables(models: Records, values: Values, index: int) -> None:
    if not values.get(f"suspension.{AXLES[index]}.file"):
        return
    model: Model = models[0]
    parameters, tables = model.parameters, model.tables[index]
    axle, lock = parameters.suspension[index], parameters.steering.lock
    travel = space(tables.travel, -_PAST_STOPS * axle.droop_travel, _PAST_STOPS * axle.bump_travel)
    steer = space(tables.steer, -lock, lock)
    found = kinematics_of(values, AXLES[index], travel, np.zeros(1) if index else steer)
    assert found is not None
    hub_height = model.mounts[2 * index].hub.z + parameters.chassis.com_height
    fill_tables(models["tables"][:, index], found, travel, hub_height, axle.motion_ratio)
    scrub, motion_ratio = steepest_slopes(found, travel)
    for mount in model.mounts[2 * index : 2 * index + 2]:
        mount.has_tables, mount.has_curves = True, False
        mount.most_leverage = max(motion_ratio / axle.motion_ratio, 1.0)
        _allow_for_links(mount, scrub**2)


def front_roll_moment_share(model: Model) -> float:
    """Of the mass times its height over the roll centres."""
    height, moments = model.parameters.chassis.com_height, []
    for mount in model.mounts[::2]:
        roll_centre = mount.scrub_left * mount.hub.y
        moment = mount.preload / GRAVITY * (height + model.sprung_centre.z - roll_centre)
        moments.append(abs(moment + mount.mass * (height + mount.hub.z - roll_centre)) + 1e-9)
    return float(moments[0] / sum(moments))


def _set_compliance(model: Model) -> None:
    """The body's roll is the mean of its two ends', weighted by their roll moments."""
    parameters = model.parameters
    model.jacking = 0.0 if model.mounts[0].has_tables else parameters.steering.jacking
    if parameters.chassis.torsional_stiffness > 0:
        front = front_roll_moment_share(model)
        for i, mount in enumerate(model.mounts):
            mount.twist_lever = mount.hub.y * (1 - front if i < 2 else -front)
            damping = 0.5 * (mount.strut.bump_damping + mount.strut.rebound_damping)
            model.twist_damping += damping * mount.twist_lever**2
    model.yields = any(
        (parameters.chassis.torsional_stiffness, parameters.steering.compliance)
    ) or any(axle.compliance_steer or axle.compliance_camber for axle in parameters.suspension)
    model.has_linkage = model.yields or any(m.has_curves or m.has_tables for m in model.mounts)


def _choose_step(model: Model) -> None:
    parameters, limits = model.parameters, {"": _LONGEST_STEP}
    for i, name in enumerate(AXLES):
        axle, tyre, mount = parameters.suspension[i], parameters.tyres[i], model.mounts[2 * i]
        damping = max(mount.strut.bump_damping, mount.strut.rebound_damping)
        damping *= max(values_of(axle.damper_curve))
        bar, mobility = axle.anti_roll_bar, mount.strut_mobility * mount.most_leverage**2
        limits |= corner_step_limits(
            name, mount.strut, tyre, bar, damping, mobility, IMPACT_SUB_STEPS
        )
    # A body turning at Ω about one axis wobbles at up to Ω·I/√(I₁·I₂).
    roll, pitch, _ = get(model.sprung_inertia)
    inertias = {"roll": roll, "pitch": pitch, "yaw": parameters.chassis.yaw_inertia}
    for name, inertia in inertias.items():
        others = math.sqrt(math.prod(inertias.values()) / inertia)
        limits[f"chassis.{name}_inertia"] = _WOBBLE_STEP * others / inertia
    if not model.hub_motors:
        limits["engine.inertia"] = engine_step_limit(parameters.engine)
    key, model.longest_step = min(limits.items(), key=lambda limit: limit[1])
    if model.longest_step < _SHORTEST_STEP:
        fault = {"engine": "too little for its torques", "chassis": "too great beside the others"}
        raise InputError(
            f"{key}: {fault.get(key.split('.')[0], 'too high for so light a wheel or body')}. "
            f"It needs a time step of {model.longest_step * 1e6:.2g} µs; "
            f"allowed: at least {_SHORTEST_STEP * 1e6:g} µs"
        )
