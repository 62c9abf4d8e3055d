"""A dirt bike's constants. Body axes start on the ground under the rear axle."""

import math
from typing import Annotated

import numpy as np

from sim.core.errors import InputError
from sim.core.packing import pack
from sim.core.parameters import Values
from sim.core.records import Record, Records
from sim.core.vectors import GRAVITY, Vec, Vector, get, put
from sim.parts.obstacles.shell import Shell
from sim.parts.powertrain.engine import check_engine, peak_torque
from sim.parts.powertrain.gearbox import check_gearbox
from sim.parts.suspension.strut import Strut
from sim.parts.wheel.discs import size_discs
from sim.vehicles.dirt_bike.parameters import (
    ALL_PARAMETERS,
    FRONT,
    REAR,
    RIDER,
    WHEELS,
    DirtBikeParameters,
)
from sim.world.surfaces import SURFACE_NAMES, SURFACES, Surface

RIM_DEPTH, RIM_STIFFNESS = 0.07, 1.5e7  # m of deflection at a rim strike, and N/m beyond it
_PHASE_PER_STEP = 0.6  # ω·h of the fastest spring
_POSE_MARGIN = 1.2  # on mobilities, which are worked out at full extension only
# Circles that can hit the ground: x, z and radius. The bike's x is a share of the wheelbase.
BIKE_CIRCLES = ((0.5, 0.5, 0.14), (-0.2, 1.0, 0.08), (0.74, 1.22, 0.1), (1.05, 0.98, 0.08))
RIDER_CIRCLES = ((0.3, 0.52, 0.14), (0.06, 0.2, 0.17), (-0.2, -0.08, 0.15))  # from their centre
SHELL_OF_BIKE = len(BIKE_CIRCLES)


class Slide(Record):
    """A mass that slides along an axis of the chassis."""

    home: Vector
    axis: Vector
    mass: float
    strut: Strut
    preload: float  # N
    mobility: float  # 1/kg; bounds its acceleration along the axis for 1 N on every slide
    inverse_row: Vector  # a row of B⁻¹; see body.py


class Model(Record):
    parameters: DirtBikeParameters
    slides: Annotated[list[Slide], 3]
    shell: Shell
    radii: Annotated[list[float], len(BIKE_CIRCLES) + len(RIDER_CIRCLES)]
    surfaces: Annotated[list[Surface], len(SURFACES)]  # as knobbly tyres find them
    mass: float
    own_inertia: float  # of chassis, rider and wheels, each about its own centre
    patch_mobility: float  # 1/kg
    clutch_capacity: float
    rolling_step: float  # s; the longest sub-step on the springs,
    stop_step: float  # on a stop,
    crash_step: float  # and on a rim or the shell


def total_mass(values: Values) -> float:
    wheels = sum(values[f"suspension.{wheel}.unsprung_mass"] for wheel in WHEELS)
    return float(values["chassis.mass"] + values["rider.mass"] + wheels)


def build(values: Values) -> Records:
    unused = {key: each.default for key, each in ALL_PARAMETERS.items() if key not in values}
    models = pack(Model, ALL_PARAMETERS, {**values, **unused})
    check_engine(values)
    check_gearbox(values)
    model: Model = models[0]
    parameters = model.parameters
    model.mass, parameters.gearbox.reverse_ratio = total_mass(values), 0.0
    model.own_inertia = parameters.chassis.pitch_inertia + parameters.rider.pitch_inertia
    model.own_inertia += sum(tyre.spin_inertia for tyre in parameters.tyres)
    model.clutch_capacity = parameters.clutch.capacity * peak_torque(parameters.engine)
    size_discs(parameters.brakes.discs, model.mass, 0.4, 0.3)  # loose ground needs small ones
    models["surfaces"] = SURFACES
    for name in ("gravel", "dirt", "snow"):
        model.surfaces[SURFACE_NAMES.index(name)].grip *= parameters.knobs.loose_grip
    _place_slides(model)
    _check_springs(model)
    _choose_steps(model, _compute_mobilities(model))
    return models


def _place_slides(model: Model) -> None:
    parameters = model.parameters
    for i, (leg, tyre) in enumerate(zip(parameters.suspension, parameters.tyres, strict=True)):
        slide, strut = model.slides[i], model.slides[i].strut
        put(slide.home, Vec(parameters.chassis.wheelbase * (i == FRONT), 0.0, tyre.radius))
        put(slide.axis, Vec(-math.sin(leg.rake), 0.0, math.cos(leg.rake)))
        slide.mass, slide.preload = leg.unsprung_mass, leg.spring_rate * leg.preload
        strut.spring_rate, strut.stop_rate = leg.spring_rate, leg.stop_rate
        strut.bump_travel = leg.travel
        strut.bump_damping, strut.rebound_damping = leg.bump_damping, leg.rebound_damping

    # The rider's muscles are an actuator, so their strut is only a damper between two stops.
    rider, slide, strut = parameters.rider, model.slides[RIDER], model.slides[RIDER].strut
    put(slide.home, Vec(rider.com_forward, 0.0, rider.com_height))
    slide.axis.x, slide.mass = 1.0, rider.mass
    slide.preload, strut.spring_rate = -1e9, 1.0  # a spring that is always slack
    strut.bump_damping = strut.rebound_damping = rider.damping
    strut.bump_travel = strut.droop_travel = rider.reach + 0.1
    strut.stop_rate = 2e6

    bike = [(x * parameters.chassis.wheelbase, z, radius) for x, z, radius in BIKE_CIRCLES]
    rider_circles = [(x + rider.com_forward, z + rider.com_height, r) for x, z, r in RIDER_CIRCLES]
    for i, (x, z, radius) in enumerate(bike + rider_circles):
        put(model.shell.points[i], Vec(x, 0.0, z))
        model.radii[i] = radius
    model.shell.count, model.shell.friction = len(model.radii), parameters.chassis.friction


def _check_springs(model: Model) -> None:
    for name, tyre in zip(WHEELS, model.parameters.tyres, strict=True):
        if (least := model.mass * GRAVITY / RIM_DEPTH) > tyre.vertical_stiffness:
            raise InputError(
                f"tyres.{name}.vertical_stiffness: the bike would stand on its rim; "
                f"allowed: at least {least:.0f} N/m"
            )
    if model.own_inertia < 3 * sum(tyre.spin_inertia for tyre in model.parameters.tyres):
        raise InputError("chassis.pitch_inertia: too little beside the tyres' spin_inertia")


def _compute_mobilities(model: Model) -> float:
    """From the mass matrix of pitch and the three slides. Returns the mobility of pitch."""
    chassis = model.parameters.chassis
    masses = np.array([slide.mass for slide in model.slides])
    homes = np.array([get(slide.home) for slide in model.slides])
    axes = np.array([get(slide.axis) for slide in model.slides])
    body = np.array([chassis.com_forward, 0.0, chassis.com_height])
    centre = (masses @ homes + chassis.mass * body) / model.mass
    mixing = np.eye(3) - axes @ axes.T * masses / model.mass
    matrix = np.zeros((4, 4))
    matrix[0, 0] = model.own_inertia + chassis.mass * ((body - centre) ** 2).sum()
    matrix[0, 0] += masses @ ((homes - centre) ** 2).sum(axis=1)
    matrix[0, 1:] = matrix[1:, 0] = masses * np.cross(homes - centre, axes)[:, 1]
    matrix[1:, 1:] = masses[:, None] * mixing
    inverse = np.linalg.inv(matrix)
    for slide, row, inverse_row in zip(
        model.slides, inverse[1:, 1:], np.linalg.inv(mixing), strict=True
    ):
        slide.mobility = _POSE_MARGIN * np.abs(row).sum()
        put(slide.inverse_row, Vec(*inverse_row))
    model.patch_mobility = 2 * (1 / chassis.mass + centre[2] ** 2 * inverse[0, 0])
    return float(inverse[0, 0])


def _choose_steps(model: Model, pitch_mobility: float) -> None:
    parameters, tyres = model.parameters, model.parameters.tyres
    step, stop = 1 / 200, math.inf
    for i, slide in enumerate(model.slides):
        strut = slide.strut
        spring = parameters.rider.stiffness if i == RIDER else tyres[i].vertical_stiffness
        fastest = (spring + strut.spring_rate) * slide.mobility / _POSE_MARGIN
        step = min(step, _PHASE_PER_STEP / math.sqrt(fastest))
        step = min(step, 1.5 / (slide.mobility * max(strut.bump_damping, strut.rebound_damping, 1)))
        if i != RIDER:
            step = min(step, 0.3 * slide.mass / max(tyres[i].vertical_damping, 1.0))
        stop = min(stop, _PHASE_PER_STEP / math.sqrt(fastest + strut.stop_rate * slide.mobility))
    model.rolling_step, model.stop_step = step, min(stop, step / 2)
    lightest = min(model.slides[FRONT].mass, model.slides[REAR].mass)
    shell_mobility = 2 * (1 / parameters.chassis.mass + pitch_mobility)  # two circles, a metre out
    fastest = RIM_STIFFNESS * max(1 / lightest, shell_mobility)
    model.crash_step = min(0.5 * _PHASE_PER_STEP / math.sqrt(fastest), model.stop_step)
    model.shell.stiffness = RIM_STIFFNESS
    model.shell.most_damping = 0.3 / (model.crash_step * shell_mobility)
