"""A metric of an unusual vehicle is right, or says why it is missing."""

import math
import pickle

import numpy as np
import pytest

import workbench as wb
from scripts.validation.manoeuvres import textbook, understeer_gradient, yaw_response
from workbench.driving.signals import where_greatest
from workbench.manoeuvres.procedures import gates
from workbench.manoeuvres.procedures.sine_with_dwell import amplitudes

HUNDRED = 100 / 3.6
WEAK = {"engine.torque_scale": 0.1, "aero.drag_area": 2}


def driven(vehicle, changes, name, **options):
    return wb.manoeuvre(wb.load_vehicle(vehicle).with_values(changes), name, **options)


def swept(vehicle, name, key, values, metric):
    return np.array([driven(vehicle, {key: each}, name).metrics[metric] for each in values])


def says(result, words):
    return any(words in notice for notice in result.notices)


@pytest.mark.parametrize(
    ("reference", "lock", "last_two"),
    [(20, 500, [260, 270]), (44, 500, [264, 286]), (56, 500, [280, 300]), (20, 95, [90, 95])],
)
def test_the_swerves_end_where_fmvss_126_says_or_at_the_lock(reference, lock, last_two):
    series = np.degrees(amplitudes(math.radians(reference), math.radians(lock)))
    assert series[:2] == pytest.approx([1.5 * reference, 2 * reference])
    assert series[-2:] == pytest.approx(last_two)


@pytest.mark.parametrize(("vehicle", "multiple"), [("coupe", 8), ("rally", 9)])
def test_a_car_that_spins_only_past_six_and_a_half_reference_angles_fails(vehicle, multiple):
    result = wb.manoeuvre(vehicle, "sine-with-dwell")
    found, unit = result.metrics, result.metrics["reference_steering_wheel_angle"]
    assert found["passed"] == 0 and found["first_failure"] == pytest.approx(multiple)
    assert found["final_steering_wheel_angle"] == pytest.approx(math.radians(270))
    assert multiple - 0.5 < found["failure_steering_wheel_angle"] / unit <= multiple
    assert result.run["steering_wheel_angle"].min() == pytest.approx(-multiple * unit)


def test_the_sideways_shift_is_timed_from_five_degrees_of_the_steering_wheel():
    result = driven("coupe", {"steering.ratio": 40, "steering.lock": 0.1}, "sine-with-dwell")
    assert says(result, "ended at the lock, 229°")
    unit, time = result.metrics["reference_angle"], np.arange(0, 2, 1 / 240)
    steering = 5 * unit * np.sin(math.tau * 0.7 * np.clip(time - 0.5, 0, 0.75 / 0.7))
    inputs = {"time": time, "steer_angle": steering, "gear": result.run["gear"][-1]}
    run = wb.simulate(result.vehicle, duration=1.9, start={"speed": 80 / 3.6}, inputs=inputs)
    begun = 0.5 + math.asin(math.radians(5) / (40 * 5 * unit)) / (math.tau * 0.7)
    expected = np.interp(begun + 1.07, run["time"], run["y"])
    assert result.metrics["lateral_displacement"] == pytest.approx(expected, rel=0.002)


def test_a_car_that_overturns_in_a_swerve_fails():
    result = driven("coupe", {"chassis.com_height": 0.95}, "sine-with-dwell")
    assert result.metrics["passed"] == 0 and result.metrics["yaw_ratio_1s"] is None
    assert says(result, "It overturned") and result.run["flag.crashed"].any()


def test_steering_too_slow_for_the_swerve_earns_no_pass():
    assert wb.manoeuvre("hatchback", "sine-with-dwell").metrics["passed"] == 1
    result = driven("hatchback", {"steering.rate": 0.7}, "sine-with-dwell")
    assert result.metrics["passed"] is None and says(result, "no verdict")


def test_steering_wheel_figures_match_the_single_track_model():
    car = textbook("coupe").with_values({"steering.ratio": 18})
    gradient = understeer_gradient(car)
    gain = HUNDRED / (car["chassis.wheelbase"] + gradient * HUNDRED**2) / 18
    step = wb.manoeuvre(car, "step-steer", lateral_acceleration=1).metrics
    assert step["steering_wheel_yaw_gain"] == pytest.approx(gain, rel=0.01)
    assert step["steering_wheel_angle"] == pytest.approx(1 / HUNDRED / gain, rel=0.01)
    slow = wb.manoeuvre(car, "swept-sine").metrics["steering_wheel_yaw_gain"]
    assert slow == pytest.approx(abs(yaw_response(car, HUNDRED, 0.2)) / 18, rel=0.01)
    pad = wb.manoeuvre(car, "skidpad").metrics
    assert pad["steering_wheel_gradient"] == pytest.approx(18 * gradient, rel=0.01)


@pytest.mark.parametrize(
    ("changes", "radius", "cause"),
    [
        ({"engine.torque_scale": 0.3}, 200, "ran out of power"),
        ({"gearbox.ratios": [3, 2]}, 200, "ran out of revs"),
        ({"steering.lock": 0.18}, 15, "ran out of steering lock"),
        ({"tyres.front.cornering_stiffness": 4}, 200, "ran wide"),
    ],
)
def test_the_skidpad_takes_no_other_limit_for_that_of_the_tyres(changes, radius, cause):
    result = driven("coupe", changes, "skidpad", radius=radius)
    found = result.metrics
    assert cause in result.reason and found["understeer_gradient"] > 0
    assert found["max_lateral_acceleration"] is found["limit_understeer_gradient"] is None


def test_an_engine_that_only_just_reaches_the_grip_limit_finds_it():
    weak, strong = (
        driven("coupe", {"engine.torque_scale": scale}, "skidpad", radius=200) for scale in (0.4, 1)
    )
    name = "max_lateral_acceleration"
    assert weak.metrics[name] == pytest.approx(strong.metrics[name], rel=0.01)


def test_a_car_that_understeers_much_may_run_wide_to_find_its_limit():
    soft = {"tyres.front.cornering_stiffness": 7, "aero.lift_area": 0, "aero.drag_area": 0}
    small, large = (driven("coupe", soft, "skidpad", radius=size).metrics for size in (60, 200))
    name = "max_lateral_acceleration"
    assert large[name] == pytest.approx(small[name], rel=0.02)


def test_a_limit_of_lean_is_named():
    result = wb.manoeuvre("street-bike", "skidpad")
    assert result.finished and says(result, "how far the rider will lean")


@pytest.mark.parametrize(
    "changes",
    [
        {"chassis.yaw_inertia": 8000},
        {"chassis.yaw_inertia": 20000},
        {"tyres.rear.cornering_stiffness": 12},
    ],
)
def test_a_slow_car_still_settles_at_the_lateral_acceleration_asked_for(changes):
    result = driven("coupe", changes, "step-steer")
    assert result.metrics["lateral_acceleration"] == pytest.approx(4, rel=0.002)
    assert result.run["yaw_rate"][-1] * HUNDRED == pytest.approx(4, rel=0.002)


def test_yaw_inertia_does_not_change_the_reference_angle():
    light, heavy = swept(
        "coupe", "sine-with-dwell", "chassis.yaw_inertia", [2200, 20000], "reference_angle"
    )
    assert heavy == pytest.approx(light, rel=0.002)


def test_a_slow_cars_frequency_response_has_no_false_peak():
    car = textbook("coupe").with_values({"chassis.yaw_inertia": 20000})
    found = wb.manoeuvre(car, "swept-sine").metrics
    assert found["yaw_rate_gain"] == pytest.approx(abs(yaw_response(car, HUNDRED, 0.2)), rel=0.02)
    assert found["peak_gain_ratio"] == 1 and found["peak_frequency"] is None


@pytest.mark.parametrize("name", ["step-steer", "swept-sine", "sine-with-dwell"])
def test_a_steering_test_is_not_measured_at_a_speed_that_cannot_be_held(name):
    result = driven("coupe", WEAK | {"aero.drag_area": 4}, name)
    assert "even at full throttle" in result.reason and set(result.metrics.values()) == {None}


def test_steering_that_falls_short_of_the_step_gives_notices():
    result = driven("coupe", {}, "step-steer", speed=5, steer_angle=0.6)
    assert says(result, "lock of 26.0°") and says(result, "slowed the step to 0.28 s")


def test_a_cone_test_says_that_the_engine_could_not_hold_the_speed():
    assert says(driven("coupe", WEAK, "lane-change", speed=28), "could not hold the speed")
    assert wb.manoeuvre("coupe", "lane-change", speed=28).notices == []


def test_a_cone_test_is_not_entered_above_the_top_speed():
    result = driven("coupe", WEAK, "lane-change")
    top_speed = driven("coupe", WEAK, "acceleration").metrics["top_speed"]
    assert result.metrics["entry_speed"] == pytest.approx(top_speed, rel=0.02)
    assert says(result, "the most that it can hold")


def test_a_scooter_gets_all_of_acceleration_but_the_time_to_100(samples):
    result = wb.manoeuvre(samples / "scooter.toml", "acceleration")
    missing = [name for name, value in result.metrics.items() if value is None]
    assert result.finished and missing == ["time_0_100"] and says(result, "never reached 100")
    at_the_redline = 9000 * math.tau / 60 / (0.85 * 8.5) * 0.22
    assert 0.9 * at_the_redline < result.metrics["top_speed"] < HUNDRED


def test_a_top_speed_below_the_highest_gear_gives_a_notice():
    result = driven("coupe", {"gearbox.ratios": [3, 2, 1.3, 0.7, 0.4]}, "acceleration")
    assert says(result, "not its highest")


def test_a_drag_area_is_compared_with_that_of_the_aero_map_in_use():
    result = driven("coupe", {"aero.map": "gt"}, "coast-down")
    assert says(result, f"preset's {result.vehicle.in_effect['aero.drag_area']:.3g} m²")


def test_a_drag_area_that_downforce_swells_gives_a_notice(coupe):
    result = driven("coupe", {"aero.lift_area": -4}, "coast-down")
    swollen = coupe["aero.drag_area"] + 4 * coupe["tyres.front.rolling_resistance"]
    assert result.metrics["drag_area"] == pytest.approx(swollen, rel=0.01)
    assert says(result, "downforce") and wb.manoeuvre(coupe, "coast-down").notices == []


def test_the_lane_offset_may_start_at_the_first_lanes_centre():
    first, second, _ = gates.lane_change(2.0, "centre")
    assert second.right - (first.right + first.left) / 2 == pytest.approx(3.5)
    assert wb.manoeuvre("coupe", "lane-change", speed=32).finished
    assert not wb.manoeuvre("coupe", "lane-change", speed=32, offset_from="centre").finished


def test_a_peak_is_found_between_samples():
    time = np.arange(10.0)
    assert where_greatest(-((time - 4.3) ** 2), time) == pytest.approx(4.3)
    assert where_greatest(time, time) is None


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("step-steer", "response_time"),
        ("step-steer", "peak_response_time"),
        ("swept-sine", "peak_frequency"),
    ],
)
def test_a_metric_changes_in_even_steps(name, metric):
    inertias = np.linspace(1900, 2000, 6)
    steps = np.diff(swept("hatchback", name, "chassis.yaw_inertia", inertias, metric))
    assert steps == pytest.approx(np.full(5, steps.mean()), rel=0.15) and steps.all()


def test_a_riders_best_stop_beats_the_pedals_on_either_side():
    best = wb.manoeuvre("street-bike", "braking").metrics
    for pedal in (best["pedal"] - 0.01, best["pedal"] + 0.01):
        other = wb.manoeuvre("street-bike", "braking", pedal=pedal).metrics["distance_100_0"]
        assert other is None or other > best["distance_100_0"]


def test_requirements_keep_their_released_name():
    test = pickle.loads(pickle.dumps(wb.manoeuvre("coupe", "step-steer"))).manoeuvre
    bike = wb.load_vehicle("street-bike")
    assert test.needs and all(need.met_by(bike) for need in test.needs)
    assert [need.met_by(bike) for need in test.metrics["yaw_rate_gain"].needs] == [False]
