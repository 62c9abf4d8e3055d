"""The set-up sheet's roll, pitch and lateral load transfer."""

from sim.steady.tyre_slopes import TyreSlopes
from sim.steady.worksheet import Worksheet
from sim.vehicles.car.model import Model, front_roll_moment_share

PER_G = "rad/(m/s^2) in deg/g"
_AT_1_G = "From the inner wheel to the outer, at 1 g."


def add_roll(sheet: Worksheet, model: Model, slopes: list[TyreSlopes]) -> None:
    """The links take each axle's side force at its roll centre. The rest of the roll moment passes
    through the springs and bars, and all of it through the tyres."""
    parameters, mounts, each = model.parameters, model.mounts[::2], sheet.given_for_each_axle
    axles, tyres, chassis = parameters.suspension, parameters.tyres, parameters.chassis
    sheet.section = "Roll and pitch"
    each("t_#", [2 * mount.hub.y for mount in mounts], "m", "Track")
    each("k_b#", [axle.anti_roll_bar for axle in axles], "N/m", "Anti-roll bar rate")
    each("h_#", [mount.scrub_left * mount.hub.y for mount in mounts], "m", "Roll centre height")
    each("z_#", [mount.hub.z + chassis.com_height for mount in mounts], "m", "Hub height")
    sheet.given("h_s", chassis.com_height + model.sprung_centre.z, "m", "Sprung mass's height")
    spin = sum(2 * tyre.spin_inertia / own.radius for tyre, own in zip(tyres, slopes, strict=True))
    sheet.given("J", spin, "kg*m", "Spin inertia over radius, summed over the wheels")
    crown = tyres[1].crown_radius
    crown += chassis.front_weight * (tyres[0].crown_radius - crown)
    sheet.given("r_c", crown, "m", "Crown radius, on which the tyres roll over")
    sheet.for_each_axle("", "Wheel rate in roll", "k_φ# = k_w# + 2 · k_b#", "N/m")
    sheet.for_each_axle("", "Tyres' share of the roll", "e_# = k_φ# / (k_φ# + k_t#)", "")
    sheet.for_each_axle(
        "roll_stiffness",
        "Roll stiffness",
        "K_# = t_#² / 2 · k_φ# · k_t# / (k_φ# + k_t#)",
        "N*m/rad in N*m/deg",
        "Springs and bar, in series with the tyres.",
    )
    sheet.figure(
        "front_roll_stiffness_share", "Roll stiffness on the front", "λ = K_f / (K_f + K_r)", "in %"
    )
    sheet.step(
        "Sprung mass times its height over the roll axis",
        "Q_s = m_s · h_s − 2 · (m_sf · h_f + m_sr · h_r)",
        "kg*m",
    )
    sheet.step(
        "The same of the wheels, with their spin",
        "Q_u = 2 · m_uf · (z_f − h_f) + 2 · m_ur · (z_r − h_r) + J",
        "kg*m",
    )
    sheet.for_each_axle("", "Axle mass times roll centre height", "Q_# = 2 · m_# · h_#", "kg*m")
    (_add_twisting_roll if twists(model) else _add_rigid_roll)(sheet, model)


def twists(model: Model) -> bool:
    return model.parameters.chassis.torsional_stiffness > 0


def _add_roll_figures(sheet: Worksheet, roll: str, twist: str, share: str) -> None:
    note = "Of the body against the ground, so the tyres' deflection is part of it."
    sheet.figure("roll_gradient", "Roll gradient", f"φ = {roll}", PER_G, note)
    note = "By which the front end rolls further than the rear. A rigid chassis has none."
    sheet.figure("twist_gradient", "Chassis twist", f"ψ = {twist}", PER_G, note)
    note = (
        "The front's share of the elastic load transfer. A soft chassis leaves each axle more of "
        "its own end's roll moment, whatever the springs and bars."
    )
    title = "Roll moment on the front"
    sheet.figure("front_roll_moment_share", title, f"λ_M = {share}", "in %", note)


def _add_rigid_roll(sheet: Worksheet, _model: Model) -> None:
    roll = "(Q_s + Q_u + e_f · Q_f + e_r · Q_r) / (K_f + K_r − m · g · (h − r_c))"
    _add_roll_figures(sheet, roll, "0", "λ")


def _add_twisting_roll(sheet: Worksheet, model: Model) -> None:
    """The front end rolls by φ + (1 − σ)·ψ, and the rear by φ − σ·ψ. The chassis carries what the
    front's springs do not take of that end's roll moment."""
    stiffness = model.parameters.chassis.torsional_stiffness
    sheet.given("K_c", stiffness, "N*m/rad", "Torsional stiffness of the chassis")
    sheet.given("σ", front_roll_moment_share(model), "", "Front end's share of the roll moment")
    sheet.step("Stiffness against twist", "K_ψ = K_c + (1 − σ)² · K_f + σ² · K_r", "N*m/rad")
    sheet.step("Twisting moment per radian of roll", "K_x = σ · K_r − (1 − σ) · K_f", "N*m/rad")
    sheet.step("The same from the links", "Q_x = (1 − σ) · e_f · Q_f − σ · e_r · Q_r", "kg*m")
    _add_roll_figures(
        sheet,
        "(Q_s + Q_u + e_f · Q_f + e_r · Q_r + K_x · Q_x / K_ψ) "
        "/ (K_f + K_r − K_x² / K_ψ − m · g · (h − r_c))",
        "(K_x · φ + Q_x) / K_ψ",
        "(1 / K_r + σ / K_c) / (1 / K_f + 1 / K_r + 1 / K_c)",
    )
    sheet.step("Roll of the front end", "φ_f = φ + (1 − σ) · ψ", "rad/(m/s^2)")
    sheet.step("Roll of the rear end", "φ_r = φ − σ · ψ", "rad/(m/s^2)")


def roll_symbol(model: Model) -> str:
    """Of one end of the body."""
    return "φ_#" if twists(model) else "φ"


def add_pitch(sheet: Worksheet, model: Model) -> None:
    slopes = [mount.scrub_forward for mount in model.mounts[::2]]
    sheet.given_for_each_axle("s_#", (slopes[0], -slopes[1]), "", "Anti-pitch slope of the links")
    sheet.given("bias", model.parameters.brakes.bias, "", "Front share of the brake torque")
    sheet.step("Load moved to each front wheel, per m/s²", "n = (m · h + J) / (2 · L)", "kg")
    sheet.step("Dive", "d_f = n / k_rf − bias · m · s_f / (2 · k_wf)", "s^2")
    sheet.step("Rise", "d_r = n / k_rr − (1 − bias) · m · s_r / (2 · k_wr)", "s^2")
    sheet.figure("pitch_gradient", "Pitch gradient", "θ = (d_f + d_r) / L", PER_G, "In braking.")


def add_load_transfer(sheet: Worksheet, model: Model) -> None:
    sheet.section = "Lateral load transfer at 1 g"
    for axle, share in (("front", "λ_M"), ("rear", "(1 − λ_M)")):
        for name, title, equation, note in (
            (
                "elastic_load_transfer",
                "Springs and bar",
                f"N_e# = g · (K_# · {roll_symbol(model)} − e_# · Q_# − {share} · Q_u) / t_#",
                "The sprung mass's roll moment, which arrives as the body rolls.",
            ),
            (
                "geometric_load_transfer",
                "Geometry",
                "N_g# = g · 2 · m_s# · h_# / t_#",
                "The sprung mass's side force, through the links at the roll centre.",
            ),
            (
                "unsprung_load_transfer",
                "Unsprung mass",
                f"N_u# = g · (2 · m_u# · h_# + {share} · Q_u) / t_#",
                "The wheels' mass and spin. They lean with the body, so both axles share it.",
            ),
            ("load_transfer", "Total", "N_# = N_e# + N_g# + N_u#", _AT_1_G),
        ):
            own = equation.replace("#", axle[0])
            sheet.figure(f"{axle}_{name}", f"{title}, {axle}", own, "N", note)
    sheet.figure(
        "front_load_transfer_share",
        "Load transfer on the front",
        "λ_N = N_f / (N_f + N_r)",
        "in %",
        "More than the front's share of the weight adds understeer at the limit.",
    )
