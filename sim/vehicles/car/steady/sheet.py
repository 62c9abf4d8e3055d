"""A car's set-up sheet: the linear closed forms about its pose at rest.

They follow Milliken and Milliken, "Race Car Vehicle Dynamics", chapters 5, 16 and 18, and
Gillespie, "Fundamentals of Vehicle Dynamics", chapter 6, from memory. Small terms that the books
leave out are kept where the simulated car has them, such as the spin of the wheels.
"""

from sim.core.parameters import look_up
from sim.core.records import Records
from sim.parts.suspension.tables import spline_at
from sim.steady.drive import StraightDrive, drive_of
from sim.steady.sections import add_air, add_power, add_ride, rolling_resistance, top_speed
from sim.steady.tyre_slopes import SPEED, TyreSlopes, tyre_slopes
from sim.steady.worksheet import Worksheet
from sim.vehicles.car.model import Model, load_at_rest
from sim.vehicles.car.steady.sheet_air import add_aero_balance, aero_at
from sim.vehicles.car.steady.sheet_handling import add_handling
from sim.vehicles.car.steady.sheet_roll import add_load_transfer, add_pitch, add_roll

_NUDGE = 1e-3  # m of travel


def _loads(model: Model) -> list[float]:
    return [load_at_rest(mount) for mount in model.mounts[::2]]


def _slopes(models: Records) -> list[TyreSlopes]:
    tyres, slopes = models["parameters"]["tyres"][0], []
    for i, load in enumerate(_loads(models[0])):
        axle = models[0].parameters.suspension[i]
        toe = axle.toe + look_up(axle.toe_curve, 0.0)
        camber = axle.camber + look_up(axle.camber_curve, 0.0)
        slopes.append(tyre_slopes(tyres[i : i + 1].copy(), load, toe, camber))
    return slopes


def _drive(models: Records, slopes: list[TyreSlopes]) -> StraightDrive:
    model: Model = models[0]
    radius, compliance, mass = 0.0, 0.0, model.mass
    for mount, tyre, own in zip(model.mounts[::2], model.parameters.tyres, slopes, strict=True):
        radius += 2 * mount.drive_share * own.radius
        compliance += 2 * mount.drive_share**2 / own.slip_stiffness
        mass += 2 * tyre.spin_inertia / own.radius**2
    return drive_of(models, radius, 1 / compliance, mass)


def drive(models: Records) -> StraightDrive:
    return _drive(models, _slopes(models))


def _add_weight(sheet: Worksheet, model: Model) -> None:
    chassis = model.parameters.chassis
    sheet.section = "Weight"
    sheet.given("m_s", chassis.mass, "kg", "Sprung mass")
    sheet.given_for_each_axle("m_u#", [m.mass for m in model.mounts[::2]], "kg", "Mass of a wheel")
    sheet.given("w", chassis.front_weight, "", "Front share of the weight")
    sheet.given("h", chassis.com_height, "m", "Height of the centre of mass")
    sheet.given("L", chassis.wheelbase, "m", "Wheelbase")
    sheet.figure("total_mass", "Total mass", "m = m_s + 2 · (m_uf + m_ur)", "kg")
    for axle, share in (("front", "w"), ("rear", "(1 − w)")):
        equation, note = f"m_{axle[0]} = m · {share} / 2", "What scales under one wheel read."
        sheet.figure(f"{axle}_corner_weight", f"Corner weight, {axle}", equation, "kg", note)
    sheet.for_each_axle("", "Sprung mass at a wheel", "m_s# = m_# − m_u#", "kg")


def _motion_ratio_rise(model: Model, axle: int) -> float:
    if not model.mounts[2 * axle].has_tables:
        return 0.0
    tables = model.tables[axle]
    above, below = (spline_at(tables, tables.compression, s, 0.0)[1] for s in (_NUDGE, -_NUDGE))
    return model.parameters.suspension[axle].motion_ratio * (above - below) / (2 * _NUDGE)


def _add_ride(sheet: Worksheet, model: Model) -> None:
    axles, each = model.parameters.suspension, sheet.given_for_each_axle
    sheet.section = "Ride"
    each("k_s#", [axle.spring_rate for axle in axles], "N/m", "Spring rate")
    each("MR_#", [axle.motion_ratio for axle in axles], "", "Motion ratio")
    shares = [look_up(axle.damper_curve, 0.0) for axle in axles]
    for symbol, name in (("c_b#", "bump"), ("c_e#", "rebound")):
        rates = [getattr(model.mounts[2 * i].strut, f"{name}_damping") * shares[i] for i in (0, 1)]
        each(symbol, rates, "N*s/m", f"Damper rate at the wheel in {name}")
    equation, note = "k_w# = k_s# · MR_#²", ""
    if any(mount.has_tables for mount in model.mounts):
        rises = [_motion_ratio_rise(model, axle) for axle in range(2)]
        each("κ_#", rises, "1/m", "Rise of the motion ratio with travel")
        equation += " + g · m_s# · κ_# / MR_#"
        note = "The second term is the spring's preload, acting through a changing motion ratio."
    sheet.for_each_axle("wheel_rate", "Wheel rate", equation, "N/m in N/mm", note)
    add_ride(sheet, model.parameters.tyres)


def _add_brakes(sheet: Worksheet, model: Model, slopes: list[TyreSlopes]) -> None:
    share = model.parameters.chassis.front_weight
    friction = share * slopes[0].braking_friction + (1 - share) * slopes[1].braking_friction
    sheet.section = "Brakes"
    sheet.given_for_each_axle("r_#", [own.radius for own in slopes], "m", "Rolling radius")
    sheet.given("T_b", model.parameters.brakes.torque, "N*m", "Brake torque at full pedal")
    sheet.given("μ", friction, "", "Tyres' peak friction in braking, at their loads at rest")
    sheet.step("Braking force per N·m", "q = bias / r_f + (1 − bias) / r_r", "1/m")
    sheet.figure(
        "brake_balance",
        "Brake balance",
        "B = bias / (r_f · q)",
        "in %",
        "The front's share of the braking force.",
    )
    sheet.figure(
        "ideal_brake_balance",
        "Ideal brake balance",
        "B_i = w + μ · h / L",
        "in %",
        "The front's share of the load at the limit of grip, at low speed. With less than this, "
        "the rear locks first.",
    )
    sheet.figure(
        "balanced_deceleration",
        "Balance is ideal at",
        "a_b = g · (B − w) · L / h",
        "m/s^2 in g",
        "In a harder stop, the rear uses more of its grip than the front.",
    )
    sheet.figure(
        "full_pedal_deceleration",
        "Brakes' strength",
        "a_p = T_b · q / m",
        "m/s^2 in g",
        "At full pedal, if the tyres could take it.",
    )


def worksheet(models: Records) -> Worksheet:
    model: Model = models[0]
    sheet, slopes, aero = Worksheet(), _slopes(models), aero_at(model, SPEED)
    rolling = rolling_resistance(model.parameters.tyres, _loads(model))
    drive, flat_out = _drive(models, slopes), aero
    if model.parameters.aero.map.front.count:
        flat_out = aero_at(model, top_speed(drive, aero, model.mass, rolling)[0])
    _add_weight(sheet, model)
    _add_ride(sheet, model)
    add_roll(sheet, model, slopes)
    add_pitch(sheet, model)
    add_load_transfer(sheet, model)
    add_handling(sheet, model, slopes)
    _add_brakes(sheet, model, slopes)
    add_power(sheet, drive, flat_out, model.mass, rolling)
    add_air(sheet, aero, rolling)
    add_aero_balance(sheet, model, aero)
    return sheet
