import math

import numpy as np
import pytest

import workbench as wb
from presets.maps.map import is_map
from sim.world.contact import height_at
from workbench.driving.comfort import vertical_weighting
from workbench.driving.roads import checked_road, road_for


def profile(path, distance, left, right=None, header="distance,left_height,right_height"):
    rows = np.column_stack([distance, left, left if right is None else right])
    np.savetxt(path, rows[:, : header.count(",") + 1], "%.7f", ",", header=header, comments="")
    return path


def test_the_weighting_has_the_factors_of_iso_2631_table_3():
    table = {0.5: 0.418, 1: 0.482, 2: 0.531, 4: 0.967, 8: 1.036, 16: 0.768, 31.5: 0.405}
    assert np.abs(vertical_weighting(list(table))) == pytest.approx(list(table.values()), abs=0.001)


@pytest.mark.parametrize("frequency", [2.0, 8.0])
def test_a_road_of_waves_shakes_the_body_as_it_does_a_quarter_car(coupe, tmp_path, frequency):
    """Each wave is as long as the wheelbase, and the car is alike at both ends."""
    spring, damper, wheel = 30e3, 2000.0, 40.0
    axle = {"spring_rate": spring, "bump_damping": damper, "rebound_damping": damper}
    axle |= {"unsprung_mass": wheel, "anti_pitch": 0}
    values = {f"suspension.{a}.{key}": v for a in ("front", "rear") for key, v in axle.items()}
    car = coupe.with_values(values | {"chassis.front_weight": 0.5, "aero.lift_area": 0})
    length, height = car["chassis.wheelbase"], 0.001
    x = np.arange(0, 250, 0.025)
    road = profile(tmp_path / "waves.csv", x, height * np.sin(math.tau * x / length))
    found = wb.manoeuvre(car, "ride", road=road, speed=frequency * length).metrics

    s, body = 1j * math.tau * frequency, car["chassis.mass"] / 4
    strut = spring + damper * s
    tyre = car["tyres.front.vertical_stiffness"] + car["tyres.front.vertical_damping"] * s
    gain = strut * tyre / ((body * s * s + strut) * (wheel * s * s + strut + tyre) - strut**2)
    felt = abs(gain * s * s * vertical_weighting(frequency)) * height / math.sqrt(2)
    assert found["weighted_acceleration"] == pytest.approx(felt, rel=0.05)


@pytest.mark.parametrize("vehicle", ["coupe", "street-bike", "dirt-bike"])
@pytest.mark.slow
def test_each_class_of_road_doubles_the_shaking(vehicle):
    a, b = (wb.manoeuvre(vehicle, "ride", road=each, speed="50 km/h") for each in "AB")
    assert b.metrics["weighted_acceleration"] / a.metrics["weighted_acceleration"] == (
        pytest.approx(2, rel=0.08)
    )
    assert b._drive["speed"].mean() == pytest.approx(50 / 3.6, rel=0.02)


def test_a_measured_road_is_a_map_that_starts_at_the_origin(tmp_path):
    x = 1200 + np.arange(0, 60, 0.1)
    path = profile(tmp_path / "lane.csv", x, 312 + 0.02 * (x > 1220), np.full(len(x), 312))
    road = wb.load_map(path)
    assert is_map(path) and road["roughness.profile"][0] == (0, 0, 0)
    run = wb.simulate("coupe", road, 6, {"speed": 8})
    assert run["roll"][-1] == pytest.approx(0.02 / run.vehicle["chassis.track"], rel=0.05)
    assert "left wheel track" in " ".join(wb.manoeuvre("street-bike", "ride", road=path).notices)


def test_a_courses_heights_serve_a_car_and_a_long_profile_is_averaged(tmp_path):
    x = np.arange(0, 300, 0.01)
    waves = 0.002 * np.sin(x)
    fine = profile(tmp_path / "fine.csv", x, waves, header="distance,left")
    course = profile(tmp_path / "course.csv", x[::10], waves[::10], header="distance,height")
    results = [wb.manoeuvre("coupe", "ride", road=each) for each in (fine, course)]
    first, second = (each.metrics["weighted_acceleration"] for each in results)
    assert first == pytest.approx(second, rel=0.01)
    assert "each 2 rows are averaged" in " ".join(results[0].notices)


@pytest.mark.parametrize(
    ("header", "wheels"),
    [
        ("distance,left", 4),
        ("distance,right", 4),
        ("distance,height", 4),
        ("distance,left,right", 2),
    ],
)
def test_a_single_wheel_track_is_ridden_at_its_full_height_on_both_sides(tmp_path, header, wheels):
    path = profile(tmp_path / "step.csv", [0, 5, 10, 15], [0, 0.1, 0.1, 0], np.zeros(4), header)
    ground = road_for(checked_road(path), 0, wheels, False).map.ground
    assert [height_at(ground, 7, y) for y in (0.8, 0, -0.8)] == pytest.approx([0.1] * 3)


def test_two_files_of_one_road_keep_their_own_names_and_notices(tmp_path):
    x = np.arange(0, 60, 0.1)
    for name in ("lane", "drive"):
        path = profile(tmp_path / f"{name}.csv", x, 0.01 * (x > 20), header="distance,left_height")
        road = road_for(checked_road(path), 0, 4, False)
        assert road.map.name == name and road.notices[0].startswith(f"{name}.csv")


def test_a_road_that_is_not_one_is_refused(tmp_path):
    with pytest.raises(wb.InputError, match=r"road: .*'z'"):
        wb.manoeuvre("coupe", "ride", road="z")
    with pytest.raises(wb.InputError, match="no road profile"):
        wb.manoeuvre("coupe", "ride", road=wb.load_map("circuit"))
    with pytest.raises(wb.InputError, match="distances increase"):
        wb.load_map(profile(tmp_path / "back.csv", [0, 2, 1], [0, 0, 0]))
