"""Vehicles estimated from brochures, and then simulated. The makers' figures are from memory."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from workbench.estimation.classes import CLASSES
from workbench.estimation.figures import figures_for
from workbench.estimation.spec_sheet import TOGETHER, estimate, typical_of
from workbench.estimation.tyre_size import read_tyre_size

NAMES = "mass wheelbase length width height tyre power power_speed torque torque_speed gears driven"


def sheet(row, **more):
    """As it would be typed in the form."""
    return dict(zip(NAMES.split(), row.split("|"), strict=True), **more)


# The class, the figures, and the maker's 0 to 100 km/h and top speed. None is a limited one.
BROCHURES = {
    "Fiat Panda 1.2": (
        "hatchback",
        sheet("1015|2300|3653|1643|1551|175/65 R14|69 PS|5500|102|3000|5|fwd"),
        14.2,
        164,
    ),
    "Volkswagen Golf GTI": (
        "hatchback",
        sheet("1463|2627|4287|1789|1463|225/40 R18|180|5000-6500|370|1600-4300|7|fwd"),
        6.3,
        None,
    ),
    "BMW 320d": (
        "saloon",
        sheet("1530|2851|4709|1827|1442|225/50 R17|140|4000|400|1750-2500|8|rwd"),
        6.8,
        240,
    ),
    "Mazda MX-5 2.0": (
        "coupe",
        sheet(
            "1105|2310|3915|1735|1230|205/45 R17|135|7000|205|4000|"
            "5.087; 2.991; 2.035; 1.594; 1.286; 1|rwd",
            final_drive="2.866",
        ),
        6.5,
        219,
    ),
    "Tesla Model 3": (
        "electric",
        sheet("1835|2875|4694|1849|1443|235/45 R18|208||420||9.04|rwd"),
        6.1,
        None,
    ),
    "Toyota Hilux 2.8": (
        "pickup",
        sheet("2200|3085|5325|1855|1815|265/65 R17|150|3400|500|1600-2800|6|awd"),
        10.7,
        None,
    ),
}


def dyno(vehicle):
    rpm = np.arange(vehicle["engine.idle"], vehicle["engine.redline"], 5.0)
    torque = np.interp(rpm, *np.transpose(vehicle["engine.torque_curve"]))
    return rpm, torque, torque * rpm * math.tau / 60


@pytest.mark.parametrize("name", BROCHURES)
def test_it_performs_much_as_its_maker_says(name):
    vehicle_class, figures, time, top_speed = BROCHURES[name]
    vehicle = estimate(vehicle_class, figures, typed=True).vehicle
    assert vehicle.total_mass == pytest.approx(float(figures["mass"]))
    found = wb.manoeuvre(vehicle, "acceleration").metrics
    assert found["time_0_100"] == pytest.approx(time, rel=0.15)
    assert top_speed is None or 3.6 * found["top_speed"] == pytest.approx(top_speed, rel=0.08)
    assert 34 < wb.manoeuvre(vehicle, "braking").metrics["distance_100_0"] < 52
    cornering = wb.manoeuvre(vehicle, "skidpad").metrics
    assert cornering["understeer_gradient"] > 0 and 6.5 < cornering["max_lateral_acceleration"] < 10


@pytest.mark.parametrize(("name", "speed"), [("Fiat Panda 1.2", 158), ("Tesla Model 3", 201)])
def test_a_given_top_speed_is_reached_by_drag_or_by_a_limiter(name, speed):
    vehicle_class, figures, *_ = BROCHURES[name]
    result = estimate(vehicle_class, {**figures, "top_speed": str(speed)}, typed=True)
    found = wb.manoeuvre(result.vehicle, "acceleration").metrics
    assert 3.6 * found["top_speed"] == pytest.approx(speed, rel=0.02)
    assert ("Speed limiter" in result.estimated) == (name == "Tesla Model 3")


def test_a_motorcycle_has_its_weight_where_it_was_given_and_rides():
    bike = wb.estimate_vehicle(
        "street-bike",
        mass=259,
        front_weight=0.46,
        wheelbase=1.4,
        power="54 kW",
        power_speed=8750,
        torque=67,
        torque_speed=6500,
        tyre="120/70 ZR17",
        rear_tyre="180/55 ZR17",
    ).vehicle
    run = wb.simulate(bike, duration=0.1)
    assert run["front.fz"][0] == pytest.approx(0.46 * 259 * 9.81, rel=0.005)
    assert wb.simulate(bike, "circuit", 20, inputs={"autopilot": 1})["flag.crashed"].max() == 0


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("kart", {"mass": 60, "wheelbase": 0.8, "power": 3e3}),
        ("pickup", {"mass": 12e3, "power": 210e3, "torque": 1100, "tyre": "315/80 R22.5"}),
        ("kart", {"engine": "electric", "power": 20e3}),
        ("suv", {"engine": "electric", "driven": "hub-motors", "ride": "soft"}),
        ("hatchback", {"gears": "cvt", "ride": "very-firm"}),
    ],
)
def test_vehicles_unlike_their_class_settle_and_get_round_the_circuit(name, figures):
    vehicle = wb.estimate_vehicle(name, **figures).vehicle
    assert np.ptp(wb.simulate(vehicle, duration=1)["z"]) < 1e-4
    run = wb.simulate(vehicle, "circuit", 130, inputs={"autopilot": 1})
    assert run["lap.count"][-1] >= 1 and not run["flag.crashed"].any()


@pytest.mark.parametrize(
    ("power", "at_power", "torque", "at_torque"),
    [(135e3, 7000, 205, 4000), (140e3, 4000, 400, 2500), (22e3, 11500, 21, 9000)],
)
def test_the_torque_curve_has_both_peaks_where_they_were_given(power, at_power, torque, at_torque):
    figures = {"power_speed": at_power, "torque_speed": at_torque}
    car = wb.estimate_vehicle("hatchback", power=power, torque=torque, **figures).vehicle
    rpm, torques, powers = dyno(car)
    assert (torques.max(), powers.max()) == pytest.approx((torque, power), rel=0.005)
    assert np.interp(at_torque, rpm, torques) == pytest.approx(torque, rel=0.002)
    assert np.interp(at_power, rpm, powers) == pytest.approx(power, rel=0.002)


def test_the_inertias_are_near_those_of_a_measured_car():
    """The CommonRoad sedan's come from a BMW 320i."""
    measured = wb.load_vehicle("commonroad-sedan")
    keys = {"front_weight": "chassis", "wheelbase": "chassis", "track": "chassis"}
    keys |= dict.fromkeys(("length", "width", "height"), "body")
    figures = {name: measured[f"{group}.{name}"] for name, group in keys.items()}
    car = wb.estimate_vehicle("saloon", mass=measured.total_mass, **figures).vehicle
    for key, within in {"yaw_inertia": 0.1, "pitch_inertia": 0.1, "com_height": 0.1}.items():
        assert car[f"chassis.{key}"] == pytest.approx(measured[f"chassis.{key}"], rel=within)


def test_a_given_centre_of_mass_is_kept_and_a_higher_one_moves_the_braking_forwards():
    low, high = (wb.estimate_vehicle("suv", com_height=h, wheelbase=2.5) for h in (0.5123, 0.7623))
    assert low.vehicle["chassis.com_height"] == 0.5123 and "com_height" not in low.assumed
    moved = high.vehicle["brakes.bias"] - low.vehicle["brakes.bias"]
    assert moved == pytest.approx(0.25 / 2.5, abs=0.001)  # Δh/L of the weight, at 1 g
    assert wb.estimate_vehicle("coupe").assumed["com_height"] == "480 mm"


def test_a_firmer_ride_sags_less_by_the_square_of_its_frequency_whatever_the_mass():
    def sag(**figures):
        car = wb.estimate_vehicle("hatchback", **figures).vehicle
        corner = car.total_mass * car["chassis.front_weight"] / 2
        sprung = corner - car["suspension.front.unsprung_mass"]
        return sprung / car["suspension.front.spring_rate"]

    assert sag(mass=2000, front_weight=0.5) == pytest.approx(sag(), rel=0.01)
    assert sag(mass=800, ride="firm") == pytest.approx(sag() / 1.2**2, rel=0.01)


@pytest.mark.parametrize("name", CLASSES)
def test_with_no_figures_it_is_typical_of_its_class_and_says_so(name):
    result, typical = wb.estimate_vehicle(name), typical_of(name)
    assert not typical.overruled  # a tyre file would ignore the size that is given
    assert {"mass", "power", "tyre", "gears"} < result.assumed.keys()
    assert {"Inertias", "Torque curve", "Springs", "Dampers", "Brakes"} < result.estimated.keys()
    assert result.vehicle.total_mass == pytest.approx(typical.total_mass, rel=1e-3)
    for key in ("suspension.front.spring_rate", "chassis.yaw_inertia", "tyres.rear.radius"):
        assert result.vehicle[key] == pytest.approx(typical[key], rel=0.01)


@pytest.mark.parametrize(
    ("text", "diameter", "width"),
    [
        ("225/45 R17", 634.3, 225),
        ("P225/45ZR17 91W", 634.3, 225),
        ("225/45-17", 634.3, 225),
        ("LT265/70R17 121/118S", 802.8, 265),
        ("315/80 R 22,5", 1075.5, 315),
        ("120/70 ZR17 M/C (58W)", 599.8, 120),
        ("305/680 R18", 680, 305),
        ("30/68-18", 680, 300),
        ("10x4.50-5", 254, 114.3),
        ("33×12.50R15LT", 838.2, 317.5),
        ("66 x 43.00-25", 1676.4, 1092.2),
    ],
)
def test_a_tyre_size_is_read_as_it_is_written(text, diameter, width):
    assert read_tyre_size(text) == pytest.approx((diameter / 2000, width / 1000))


@pytest.mark.parametrize(
    ("name", "typed", "key", "expected"),
    [
        ("front_weight", "52/48", "chassis.front_weight", 0.52),
        ("wheelbase", "100 in", "chassis.wheelbase", 2.54),
        ("gears", "3,5; 2; 1", "gearbox.ratios", (3.5, 2, 1)),
        ("gears", "3.5:1, 2.0:1, 1.0:1", "gearbox.ratios", (3.5, 2, 1)),
        ("gears", "3,545 / 1,904", "gearbox.ratios", (3.545, 1.904)),
        ("gears", "CVT", "gearbox.type", "cvt"),
        ("engine", "Electric", "engine.type", "electric"),
    ],
)
def test_figures_are_read_as_brochures_write_them(name, typed, key, expected):
    assert estimate("hatchback", {name: typed}, typed=True).vehicle[key] == expected


def test_impossible_figures_are_refused_together_each_with_its_limit():
    figures = {
        "mass": "1.4",
        "wheelbase": "4500",
        "length": "4200",
        "tyre": "225/45",
        "gears": "15",
    }
    figures |= {"power": "300", "power_speed": "5000", "torque": "200", "colour": "red"}
    with pytest.raises(wb.SpecSheetError) as caught:
        estimate("hatchback", figures, typed=True)
    faults = pickle.loads(pickle.dumps(caught.value)).faults
    assert list(faults) == ["mass", "wheelbase", "tyre", "power", "gears", "colour"]
    limits = "40 kg to", "less than 4200 mm", "225/45 R17", "up to 104.7 kW", "1 to 12", "unknown"
    for (name, reason), limit in zip(faults.items(), limits, strict=True):
        assert limit in reason and f"{name}: {reason}" in str(caught.value)


@pytest.mark.parametrize(
    ("name", "figures", "message"),
    [
        ("hatchback", {"top_speed": "400 km/h"}, "top_speed: too fast .* up to 2.. km/h"),
        ("hatchback", {"torque": 500, "torque_speed": 4000, "power": 1e5}, "up to 238.7 N·m"),
        ("hatchback", {"top_speed": 120, "width": 99}, "width: .*\ntop_speed: too fast"),
        ("hatchback", {"driven": "hub-motors"}, "need an electric engine"),
        ("kart", {"tyre": "66x43-25"}, "less than 1050 mm across"),
        ("sport-bike", {"mass": 60}, "mass: .* allowed: about"),
        ("sport-bike", {"track": 1.5}, "unknown figure for this class"),
        ("sport-bike", {"com_height": 0.6}, "unknown figure for this class"),
        ("suv", {"com_height": 1.3, "height": 1.5}, "com_height: too high .* up to 1200 mm"),
        ("tank", {}, "unknown class 'tank'"),
    ],
)
def test_each_limit_is_named(name, figures, message):
    with pytest.raises(wb.InputError, match=message):
        wb.estimate_vehicle(name, **figures)


def test_its_file_rests_on_the_class_and_says_what_was_estimated(tmp_path):
    vehicle = wb.estimate_vehicle("suv", mass=2100, tyre="255/50 R19").vehicle
    vehicle.save(tmp_path / "mine.toml")
    again = wb.load_vehicle(tmp_path / "mine.toml")
    assert again == vehicle and again.origin.base.name == "hatchback"
    assert "#   Tyre: 255/50 R19" in again.origin.text and "#   Inertias: " in again.origin.text


FIGURES = {
    "mass": st.floats(60, 12e3),
    "front_weight": st.floats(0.3, 0.7),
    "com_height": st.floats(0.08, 2),
    "wheelbase": st.floats(0.9, 6),
    "track": st.floats(0.7, 3),
    "length": st.floats(1.5, 9),
    "width": st.floats(0.9, 3),
    "height": st.floats(0.6, 3.5),
    "tyre": st.sampled_from(["10x4.5-5", "175/65 R14", "315/80 R22.5", "66x43-25"]),
    "ride": st.sampled_from(["soft", "very-firm"]),
    "engine": st.sampled_from(["piston", "electric"]),
    "power": st.floats(3e3, 1e6),
    "power_speed": st.floats(1500, 16e3),
    "torque": st.floats(5, 3000),
    "torque_speed": st.floats(900, 12e3),
    "redline": st.floats(2000, 20e3),
    "gears": st.sampled_from([1, 2, 5, 12, "cvt", (9.0,), (3.0, 1.0)]),
    "final_drive": st.floats(1, 15),
    "top_speed": st.floats(10, 100),
}


@given(st.sampled_from(list(CLASSES)), st.fixed_dictionaries({}, optional=FIGURES))
def test_any_figures_give_a_vehicle_or_name_those_at_fault(name, figures):
    figures = {k: v for k, v in figures.items() if k in figures_for(typical_of(name))}
    try:
        vehicle = wb.estimate_vehicle(name, **figures).vehicle
    except wb.SpecSheetError as error:
        assert TOGETHER not in error.faults and error.faults.keys() <= figures.keys()
    else:
        assert vehicle.total_mass == pytest.approx(figures.get("mass", vehicle.total_mass))
