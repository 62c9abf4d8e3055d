"""Everything that a dirt bike preset may set. The defaults are those of a 450 cc motocross bike.

Mass, wheelbase and the torque curve's upper points follow published figures for the Yamaha YZ450F
and the KTM 450 SX-F. The rest are estimates. Lengths are with the suspension fully extended,
measured from the ground under the rear axle.
"""

import math
from typing import Annotated

from sim.core.parameters import adapted, number, parameters_of, switch
from sim.core.records import Each, Record
from sim.parts.aero.air import Aero
from sim.parts.powertrain.engine import Engine
from sim.parts.powertrain.gearbox import Clutch, Gearbox
from sim.parts.tyres.heat import Ambient
from sim.parts.tyres.tyre import Tyre
from sim.parts.wheel.discs import THERMAL_HELP, Discs
from sim.vehicles.two_wheelers import sized_for_two_wheels

WHEELS = ("front", "rear")
FRONT, REAR, RIDER = range(3)  # the masses that slide on the chassis


class Chassis(Record):
    mass: float = number(86, "kg", 40, 300, "Sprung mass: the bike without wheels or rider")
    com_forward: float = number(
        0.72, "m", 0.4, 1.1, "Frame's centre of mass, ahead of the rear axle", "mm"
    )
    com_height: float = number(0.8, "m", 0.45, 1.1, "Height of the frame's centre of mass", "mm")
    pitch_inertia: float = number(
        5.5, "kg*m^2", 3, 60, "Frame's pitch inertia about its own centre"
    )
    wheelbase: float = number(1.48, "m", 1.25, 1.8, "Distance between the axles", "mm")
    friction: float = number(0.6, "", 0, 1.5, "Friction of bike and rider sliding on the ground")


class Rider(Record):
    mass: float = number(80, "kg", 30, 150, "Mass of the rider, with boots and helmet")
    com_forward: float = number(
        0.7, "m", 0.5, 0.95, "Rider's centre of mass, ahead of the rear axle", "mm"
    )
    com_height: float = number(1.36, "m", 1.2, 1.5, "Height of the rider's centre of mass", "mm")
    pitch_inertia: float = number(
        9, "kg*m^2", 2, 30, "Rider's pitch inertia about their own centre"
    )
    reach: float = number(0.2, "m", 0, 0.3, "How far a full lean moves the rider fore or aft", "mm")
    lean_time: float = number(
        0.2, "s", 0.05, 2, "Time from the neutral position to a full lean", "ms"
    )
    stiffness: float = number(
        25e3, "N/m", 5e3, 100e3, "Fore-and-aft stiffness of the rider's arms and legs", "N/mm"
    )
    damping: float = number(
        2200, "N*s/m", 300, 8000, "Fore-and-aft damping of the rider's arms and legs"
    )


class Leg(Record):
    """A wheel's spring and damper, as they act along its axis."""

    spring_rate: float = number(
        9800, "N/m", 3e3, 60e3, "Spring rate along the suspension's axis", "N/mm"
    )
    preload: float = number(0.006, "m", 0, 0.1, "Spring compression at full extension", "mm")
    bump_damping: float = number(700, "N*s/m", 0, 8000, "Damper rate in compression")
    rebound_damping: float = number(1000, "N*s/m", 0, 8000, "Damper rate in extension")
    travel: float = number(
        0.31, "m", 0.1, 0.36, "Travel from full extension to the bump stop", "mm"
    )
    stop_rate: float = number(
        1e6, "N/m", 0.5e6, 4e6, "Stiffness of the stops at both ends of the travel", "N/mm"
    )
    unsprung_mass: float = number(11, "kg", 6, 40, "Mass of the wheel and what moves with it")
    rake: float = number(
        math.radians(27), "rad", -0.3, 0.7, "Backward tilt of the suspension's axis"
    )


class Knobs(Record):
    loose_grip: float = number(
        1.35, "", 0.5, 2, "Grip on gravel, dirt and snow, relative to a road tyre"
    )


class Brakes(Record):
    front_torque: float = number(680, "N*m", 0, 2000, "Front brake torque at full lever")
    rear_torque: float = number(420, "N*m", 0, 2000, "Rear brake torque at full pedal")
    thermal: bool = switch(False, THERMAL_HELP)
    discs: Discs


class Assists(Record):
    air_control: bool = switch(True, "Air control (authored): leaning also applies a pitch torque")
    air_torque: float = number(480, "N*m", 0, 1000, "Pitch torque of air control at full lean")
    air_rate: float = number(
        6, "rad/s", 1, 20, "Pitch rate at which air control's torque has faded to zero", "deg/s"
    )
    wheelie_control: bool = switch(
        True, "Reduces throttle or front brake before the bike tips over"
    )
    wheelie_angle: float = number(
        0.12, "rad", 0.02, 1.2, "Pitch from the ground at which wheelie control starts to act"
    )


class Crash(Record):
    jolt_speed: float = number(
        4.5, "m/s", 1, 30, "Landing speed, normal to the ground, above which it counts as jolted"
    )
    speed: float = number(
        10.5, "m/s", 2, 100, "Impact speed, normal to the ground, above which the bike crashes"
    )
    angle: float = number(
        math.radians(65), "rad", 0.2, 3.1, "Tilt from the ground above which a landing is a crash"
    )


class DirtBikeParameters(Record):
    chassis: Chassis
    suspension: Annotated[list[Leg], Each(WHEELS)]
    rider: Rider
    tyres: Annotated[list[Tyre], Each(WHEELS)]
    knobs: Knobs
    engine: Engine
    gearbox: Gearbox
    clutch: Clutch
    brakes: Brakes
    aero: Aero
    ambient: Ambient
    assists: Assists
    crash: Crash


_TYRE = {"law": "clamped", "nominal_load": 950.0, "relaxation_x": 0.05, "rolling_resistance": 0.015}
_TYRE |= {"slip_damping": 4000.0, "vertical_damping": 120.0, "slip_stiffness": 12.0}
_TORQUE = (
    (2000, 24),
    (3000, 32),
    (6000, 45.8),
    (7480, 49.3),
    (9490, 43.3),
    (10000, 36.4),
    (11000, 31.7),
)
ALL_PARAMETERS = adapted(
    sized_for_two_wheels(parameters_of(DirtBikeParameters)),
    {
        **{f"tyres.{wheel}.{key}": value for wheel in WHEELS for key, value in _TYRE.items()},
        "tyres.front.radius": 0.35,
        "tyres.front.width": 0.1,
        "tyres.front.spin_inertia": 0.55,
        "tyres.front.vertical_stiffness": 100e3,
        "tyres.rear.radius": 0.34,
        "tyres.rear.width": 0.12,
        "tyres.rear.spin_inertia": 0.8,
        "tyres.rear.vertical_stiffness": 120e3,
        "suspension.rear.spring_rate": 8000.0,
        "suspension.rear.preload": 0.002,
        "suspension.rear.bump_damping": 900.0,
        "suspension.rear.rebound_damping": 1500.0,
        "suspension.rear.travel": 0.315,
        "suspension.rear.unsprung_mass": 15.0,
        "suspension.rear.rake": 0.0,
        "engine.torque_curve": tuple((float(rpm), float(torque)) for rpm, torque in _TORQUE),
        "engine.cylinders": 1,
        "engine.inertia": {"default": 0.008, "low": 0.003, "high": 0.1},
        "engine.idle": 2000.0,
        "engine.redline": 11500.0,
        "engine.idle_friction": {"default": 3.0, "high": 20},
        "engine.redline_friction": {"default": 11.0, "high": 50},
        "engine.response_time": 0.04,
        "gearbox.ratios": (1.929, 1.533, 1.3, 1.091, 0.952),
        "gearbox.final_drive": {
            "default": 9.632,
            "help": "Ratio of primary drive and chain together",
        },
        "gearbox.shift_time": 0.06,
        "gearbox.light_upshift": 0.45,
        "gearbox.full_upshift": 0.85,
        "clutch.engage_time": 0.06,
        "aero.drag_area": 0.6,
        "aero.lift_area": 0.0,
        "aero.centre_forward": {"default": 0.0, "low": -0.7, "high": 0.7},
        "aero.centre_height": 1.0,
    },
)
# A bike in one plane has no use for the keys that end so, and no reverse.
_UNUSED = (
    *("_y", "crown_radius", "cornering_stiffness", "camber_stiffness", "pneumatic_trail"),
    "reverse_ratio",
)
PARAMETERS = {key: each for key, each in ALL_PARAMETERS.items() if not key.endswith(_UNUSED)}
