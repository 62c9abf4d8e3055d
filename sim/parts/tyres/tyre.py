"""A tyre's parameters, and what every force law takes and gives."""

from typing import NamedTuple

from sim.core.parameters import choice, file, number, switch
from sim.core.records import Record
from sim.jit.decorators import kernel
from sim.jit.lanes import in_lanes
from sim.parts.tyres.coefficients import Formula

LAWS = ("compact", "brush", "clamped", "linear")
COMPACT, BRUSH, CLAMPED, LINEAR = range(len(LAWS))


class TyreHeat(Record):
    """These apply only to a thermal tyre."""

    start_temperature: float = number(
        293.15, "K", 233.15, 433.15, "Temperature of the whole tyre at the start", "degC"
    )
    start_wear: float = number(0, "", 0, 1, "Share of the tread that is worn at the start", "%")
    best_temperature: float = number(
        353.15, "K", 273.15, 433.15, "Temperature of the tread at which it grips best", "degC"
    )
    temperature_loss: float = number(
        0.12, "", 0, 0.4, "Share of the grip that is lost 60 K from the best temperature", "%"
    )
    best_pressure: float = number(
        0,
        "Pa",
        0,
        1.5e6,
        "Hot pressure of most grip; 0 is 25% above the file's own, or else 250 kPa",
        "kPa",
    )
    pressure_loss: float = number(
        0.04, "", 0, 0.4, "Share of the grip that is lost 25% from the best pressure", "%"
    )
    wear_rate: float = number(1, "", 0, 100, "Speed of wear; 100% is a medium racing tyre's", "%")
    wear_loss: float = number(0.3, "", 0, 0.8, "Share of the grip that is lost when worn out", "%")
    tread_depth: float = number(
        0.004, "m", 0.001, 0.05, "Depth of rubber that slip heats; less warms up sooner", "mm"
    )
    cooling: float = number(1, "", 0, 5, "Cooling by the air and the road", "%")


class Tyre(Record):
    file: Formula = file("A .tir file or a shipped tyre; it overrules the values that it covers")
    pressure: float = number(
        0,
        "Pa",
        0,
        1.2e6,
        "Pressure of a .tir tyre, or of a thermal one at 20 °C; 0 is the file's own, or 200 kPa",
        "kPa",
    )
    law: int = choice("compact", LAWS, "Tyre model that gives force from slip")
    radius: float = number(0.33, "m", 0.1, 0.9, "Unloaded radius, also used for rolling", "mm")
    width: float = number(0.235, "m", 0.04, 1.3, "Width of the tread", "mm")
    crown_radius: float = number(
        0.3, "m", 0, 3, "Radius of the tread's profile; moves the patch as the wheel leans", "mm"
    )
    spin_inertia: float = number(
        1.35, "kg*m^2", 0.003, 400, "Inertia of wheel, tyre and brake disc"
    )
    vertical_stiffness: float = number(
        250e3, "N/m", 10e3, 5e6, "Vertical stiffness of the tyre", "N/mm"
    )
    vertical_damping: float = number(300, "N*s/m", 0, 30e3, "Vertical damping of the tyre")
    friction: float = number(1.0, "", 0.1, 2.5, "Peak side force over load, at the nominal load")
    traction_ratio: float = number(
        1.05, "", 0.5, 1.5, "Peak longitudinal over peak lateral friction"
    )
    nominal_load: float = number(
        3400, "N", 50, 100e3, "Load at which the tyre's friction and stiffnesses apply", "kN"
    )
    load_sensitivity: float = number(
        0.12, "", 0, 0.4, "Share of friction lost when the load doubles"
    )
    slip_stiffness: float = number(18, "", 2, 100, "Slope of Fx against slip ratio, over load")
    cornering_stiffness: float = number(
        17, "1/rad", 2, 100, "Slope of Fy against slip angle, over load"
    )
    camber_stiffness: float = number(
        0, "1/rad", 0, 5, "Slope of Fy against camber, over load, in the compact and brush laws"
    )
    stiffness_sensitivity: float = number(
        0.3,
        "",
        0,
        0.8,
        "Doubling the load divides slip and cornering stiffness per load by 1 + this",
    )
    shape_x: float = number(
        1.45,
        "",
        1.05,
        1.8,
        "Magic Formula shape factor C for Fx; higher loses more grip past the peak",
    )
    shape_y: float = number(
        1.35,
        "",
        1.05,
        1.8,
        "Magic Formula shape factor C for Fy; higher loses more grip past the peak",
    )
    curvature_x: float = number(
        -0.6, "", -3, 0.9, "Magic Formula curvature factor E for Fx; lower sharpens the peak"
    )
    curvature_y: float = number(
        -0.7, "", -3, 0.9, "Magic Formula curvature factor E for Fy; lower sharpens the peak"
    )
    pneumatic_trail: float = number(
        0.03, "m", 0, 0.3, "How far behind the patch centre a small side force acts", "mm"
    )
    relaxation_x: float = number(
        0.12,
        "m",
        0.001,
        2,
        "Relaxation length: distance rolled for Fx to reach 63% of a step",
        "mm",
    )
    relaxation_y: float = number(
        0.3,
        "m",
        0.001,
        3,
        "Relaxation length: distance rolled for Fy to reach 63% of a step",
        "mm",
    )
    rolling_resistance: float = number(
        0.012, "", 0, 0.1, "Rolling resistance over load, on asphalt"
    )
    slip_damping: float = number(
        6000, "N*s/m", 100, 1e6, "Force for each m/s of slip, in the clamped and linear laws"
    )
    thermal: bool = switch(False, "The tyre warms and wears, and its grip and stiffness follow")
    heat: TyreHeat


class Contact(NamedTuple):
    load: float  # N, above zero
    slip_ratio: float
    tan_slip_angle: float
    camber: float  # rad
    speed: float  # m/s of rolling, never negative
    side: float  # of the vehicle: 1 left, -1 right, 0 for a tyre just as it was measured


class SteadyForces(NamedTuple):
    fx: float
    fy: float
    trail: float  # m; mz = twist - trail·fy
    peak_x: float
    peak_y: float
    past_peak: float  # share of the slip that lies beyond the peak of the curve
    offset_x: float  # N; what is left of the force without it always opposes the slip
    offset_y: float
    twist: float  # N·m


@kernel
def centred(
    fx: float, fy: float, trail: float, peak_x: float, peak_y: float, past_peak: float
) -> SteadyForces:
    """The result of a law that gives no force without slip."""
    return in_lanes(SteadyForces(fx, fy, trail, peak_x, peak_y, past_peak, 0.0, 0.0, 0.0), peak_x)
