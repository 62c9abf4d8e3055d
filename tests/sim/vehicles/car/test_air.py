"""Aero maps, porpoising and wind."""

import math

import numpy as np
import pytest

import workbench as wb
from tests.sim.energy import exchanged

NO_ROLLING = {f"tyres.{axle}.rolling_resistance": 0 for axle in ("front", "rear")}


def cruise(car, speed, duration=6):
    return wb.simulate(car, "flat", duration, {"speed": speed}, inputs={"hold_speed": speed})


def force(run, name):
    return next(each for each in run.forces(-1) if each.name == name).force


def areas(front, rear, yaw=0.0):
    """What tests/samples/aero-map-1.csv holds."""
    return 0.8 + rear + 2 * yaw, -2.0 + 4 * front, -1.5 + 2 * front - 2 * rear


@pytest.fixture(scope="module")
def mapped(coupe, samples):
    return coupe.with_values(NO_ROLLING | {"aero.map": samples / "aero-map-1.csv"})


def test_each_axle_carries_the_maps_downforce_at_the_heights_it_sinks_to(mapped):
    run, pressure = cruise(mapped, 45), 0.5 * 1.225 * 45**2
    row = run.row(-1)
    drag, *lifts = areas(row["front_ride_height"], row["rear_ride_height"])
    assert -force(run, "drag")[0] == pytest.approx(pressure * drag, rel=2e-3)
    for axle, lift in zip(("front", "rear"), lifts, strict=True):
        added = 2 * row[f"{axle[0]}l.fz"] - 700 * 9.81
        assert added == pytest.approx(-pressure * lift, rel=0.01)
        sunk = added / 2 * (1 / 49e3 + 1 / 250e3)
        assert 0.26 - row[f"{axle}_ride_height"] == pytest.approx(sunk, rel=0.02)
    assert np.abs(run["energy.residual"]).max() < 1e-4 * exchanged(run)


def test_the_sheet_reads_the_map_where_the_car_runs(mapped):
    sheet, row = wb.setup_sheet(mapped), cruise(mapped, 100 / 3.6).row(-1)
    assert sheet["downforce_100"] == pytest.approx(row["downforce"], rel=2e-3)
    assert sheet["front_ride_height_100"] == pytest.approx(row["front_ride_height"], abs=2e-4)
    share = (2 * row["fl.fz"] - 700 * 9.81) / row["downforce"]
    assert sheet["aero_balance_with_drag"] == pytest.approx(share, abs=0.005)


def test_a_side_wind_moves_the_car_along_the_maps_yaw(mapped):
    car = mapped.with_values({"aero.wind_speed": 3, "aero.wind_direction": math.pi / 2})
    run = cruise(car, 30, 3)
    row = run.row(-1)
    drag = areas(row["front_ride_height"], row["rear_ride_height"], math.atan(3 / 30))[0]
    assert force(run, "drag")[1] < 0
    expected = 0.5 * 1.225 * (30**2 + 3**2) * drag
    assert np.linalg.norm(force(run, "drag")) == pytest.approx(expected, rel=0.01)


def test_a_scaled_map_gives_the_fixed_areas_at_rest_and_can_be_tuned(coupe, mapped):
    wing = NO_ROLLING | {"aero.lift_area": -2.5, "aero.drag_area": 1.1}
    fixed, scaled = coupe.with_values(wing), mapped.with_values(wing | {"aero.scale_map": True})
    slow = [cruise(car, 8).row(-1) for car in (fixed, scaled)]
    for wheel in ("fl", "rl"):
        added = [row[f"{wheel}.fz"] - 350 * 9.81 for row in slow]
        assert added[1] == pytest.approx(added[0], rel=0.01)
    assert cruise(scaled, 50)["downforce"][-1] > 1.02 * cruise(fixed, 50)["downforce"][-1]
    with pytest.raises(wb.InputError, match=r"aero\.map overrules it"):
        mapped.with_values(wing)


@pytest.mark.parametrize(
    ("speed", "changes", "bounces"),
    [
        (84, {}, True),
        (55, {}, False),
        (84, {"aero.front_ride_height": 0.115, "aero.rear_ride_height": 0.115}, False),
        (84, {"aero.settling_distance": 0}, False),
    ],
)
def test_a_floor_that_stalls_porpoises_only_when_it_runs_low(speed, changes, bounces):
    car = wb.load_vehicle("formula").with_values({"aero.map": "ground-effect", **changes})
    run = cruise(car, speed, 8)
    height = run["rear_ride_height"][-480:]
    assert np.ptp(height) > 0.008 if bounces else np.ptp(height) < 2e-4
    assert np.abs(run["energy.residual"]).max() < 1e-3 * exchanged(run)
    if bounces:
        frequency = 0.5 * np.abs(np.fft.rfft(height - height.mean())).argmax()
        assert 4 <= frequency <= 10


@pytest.mark.parametrize("name", ["coupe", "street-bike", "dirt-bike"])
def test_a_head_wind_adds_to_the_air_speed_and_its_work_is_input(name):
    vehicle = wb.load_vehicle(name).with_values({"aero.wind_speed": 10})
    run = cruise(vehicle, 15, 4)
    expected = 0.5 * 1.225 * vehicle["aero.drag_area"] * (run["speed"][-1] + 10) ** 2
    assert -force(run, "drag")[0] == pytest.approx(expected, rel=0.01)
    assert np.abs(run["energy.residual"]).max() < 2e-3 * exchanged(run)


@pytest.mark.parametrize("name", ["coupe", "street-bike"])
def test_the_modes_are_those_of_still_air(name):
    windy = wb.load_vehicle(name).with_values({"aero.wind_speed": 10, "aero.gust_speed": 3})
    assert wb.modes(windy, 25) == pytest.approx(wb.modes(name, 25))


def test_a_side_wind_pushes_the_car_and_turns_its_nose_away(coupe):
    wind = {"aero.wind_speed": 15, "aero.wind_direction": math.pi / 2, "aero.side_area": 4}
    run = cruise(coupe.with_values(wind), 30, 2)
    assert run["y"][-1] < -0.3 and run["yaw_rate"][-1] < 0
    assert np.abs(run["energy.residual"]).max() < 1e-4 * exchanged(run)


def test_gusts_have_their_rms_and_are_alike_in_every_run(coupe):
    car = coupe.with_values({"aero.wind_speed": 8, "aero.gust_speed": 2, "aero.gust_period": 1})
    first, again, other = (
        wb.simulate(each, duration=40, rate=50)["wind_x"]
        for each in (car, car, car.with_values({"aero.gust_seed": 1}))
    )
    assert (first.mean(), first.std()) == pytest.approx((-8, 2), rel=0.03)
    assert (first == again).all() and np.abs(first - other).max() > 2
