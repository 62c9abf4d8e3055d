"""The set-up sheet's steering torque and understeer budget."""

from sim.parts.suspension.tables import spline_at
from sim.steady.tyre_slopes import TyreSlopes
from sim.steady.worksheet import Worksheet
from sim.vehicles.car.model import Model
from sim.vehicles.car.steady.sheet_roll import PER_G, roll_symbol
from sim.vehicles.car.suspension.linkage import slope_of


def _add_steering_torque(sheet: Worksheet, model: Model) -> None:
    """Only tables say where the steering axis is."""
    trail = jacking = 0.0
    if model.mounts[0].has_tables:
        tables = model.tables[0]
        camber, outward, jacking = (
            spline_at(tables, spline, 0.0, 0.0)[2]
            for spline in (tables.camber, tables.outward, tables.compression)
        )
        hub_height = model.mounts[0].hub.z + model.parameters.chassis.com_height
        trail = hub_height * camber - outward
    steering = model.parameters.steering
    sheet.given("n_c", trail, "m", "Caster trail, from the front suspension's file")
    sheet.given("j_c", jacking, "m/rad", "Jacking, from the same file")
    sheet.given("i_s", steering.ratio, "", "Steering ratio")
    sheet.given("ε_k", steering.compliance, "rad/(N*m)", "Compliance of the steering")
    sheet.step(
        "Steering torque per m/s²", "T_s = 2 · m_f · (p_f + n_c) − 2 · j_c · N_f / g", "kg*m"
    )
    sheet.figure(
        "steering_effort",
        "Steering effort for 1 g",
        "T_h = g · T_s / i_s",
        "N*m",
        "At the hand wheel, with no power assistance, if it went on growing as in a gentle turn.",
    )


def add_handling(sheet: Worksheet, model: Model, slopes: list[TyreSlopes]) -> None:
    axles, each = model.parameters.suspension, sheet.given_for_each_axle
    sheet.section = "Handling"
    each(
        "C_α#",
        [own.cornering_stiffness for own in slopes],
        "N/rad",
        "One tyre's cornering stiffness",
    )
    each("C_γ#", [own.camber_stiffness for own in slopes], "N/rad", "Camber stiffness")
    each("p_#", [own.trail for own in slopes], "m", "Pneumatic trail")
    each("χ_#", [own.thrust_gain for own in slopes], "", "Toe and camber thrust per N of load")
    each("τ_#", [slope_of(axle.toe_curve, 0.0) for axle in axles], "rad/m", "Bump steer")
    each("γ_#", [slope_of(axle.camber_curve, 0.0) for axle in axles], "rad/m", "Camber gain")
    sheet.for_each_axle(
        "cornering_stiffness",
        "Cornering stiffness",
        "C_# = 2 · C_α#",
        "N/rad in N/deg",
        "Per axle.",
    )
    sheet.figure(
        "static_margin",
        "Static margin",
        "SM = C_r / (C_f + C_r) − (1 − w)",
        "in %",
        "How far the neutral steer point lies behind the centre of mass, over the wheelbase. "
        "Positive is stable.",
    )
    sheet.for_each_axle("", "Wheel travel per m/s²", "u_# = (N_# / g − Q_# / t_#) / k_φ#", "s^2")
    sheet.for_each_axle(
        "",
        "Side force lost",
        f"Y_# = 2 · (C_γ# · ({roll_symbol(model)} + γ_# · u_#) − χ_# · N_# / g)",
        "kg",
    )
    each("ε_s#", [axle.compliance_steer for axle in axles], "rad/N", "Compliance steer")
    each("ε_γ#", [axle.compliance_camber for axle in axles], "rad/N", "Compliance camber")
    _add_steering_torque(sheet, model)
    for name, title, equation, note in (
        (
            "tyre_understeer",
            "Understeer from weight and tyres",
            "U_t = m · w / C_f − m · (1 − w) / C_r",
            "That of the bicycle model.",
        ),
        (
            "aligning_understeer",
            "Understeer from tyre moments",
            "U_a = m · (w · p_f + (1 − w) · p_r + f · h) / L · (1 / C_f + 1 / C_r)",
            "The aligning moments, and the outer wheels' greater rolling resistance.",
        ),
        ("roll_steer_understeer", "Understeer from roll steer", "U_s = τ_r · u_r − τ_f · u_f", ""),
        (
            "camber_understeer",
            "Understeer from camber and toe",
            "U_c = Y_f / C_f − Y_r / C_r",
            "Wheels lean out of the turn, and the outer one's thrust grows with its load.",
        ),
        (
            "compliance_steer_understeer",
            "Understeer from compliance steer",
            "U_e = ε_sf · m_f − ε_sr · m_r",
            "Each wheel's side force steers it on its bushes.",
        ),
        (
            "compliance_camber_understeer",
            "Understeer from compliance camber",
            "U_γ = ε_γf · m_f · C_γf / C_αf − ε_γr · m_r · C_γr / C_αr",
            "Each wheel's side force leans it. That matters only if its tyre has camber thrust.",
        ),
        (
            "steering_compliance_understeer",
            "Understeer from the steering column",
            "U_k = ε_k · T_s",
            "The steering torque winds up the column and moves the rack in its mounts.",
        ),
        (
            "understeer_gradient",
            "Understeer gradient",
            "U = U_t + U_a + U_s + U_c + U_e + U_γ + U_k",
            "In a gentle turn, at the road wheels; negative is oversteer. It leaves out downforce, "
            "the differentials and torque vectoring, which the skidpad includes.",
        ),
    ):
        sheet.figure(name, title, equation, PER_G, note)
    sheet.figure(
        "characteristic_speed",
        "Characteristic speed",
        "v_ch = sqrt(L / U)",
        "m/s in km/h",
        "Where a steering angle gives the most yaw rate.",
        "it does not understeer",
    )
    sheet.figure(
        "critical_speed",
        "Critical speed",
        "v_cr = sqrt(−L / U)",
        "m/s in km/h",
        "Above it, straight running is unstable.",
        "it does not oversteer",
    )
