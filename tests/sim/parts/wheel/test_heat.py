"""Tyres and brakes that warm, cool, wear and fade."""

import math

import numpy as np
import pytest

import workbench as wb
from sim.parts.tyres.heat import heat_capacities
from sim.parts.wheel.discs import SPECIFIC_HEAT

CELSIUS = 273.15
LAWS = ("compact", "brush", "clamped", "linear", "road")


def thermal(vehicle, **heat):
    changes = {"thermal": True} | {f"heat.{key}": value for key, value in heat.items()}
    keys = {f"tyres.{axle}.{key}": v for axle in ("front", "rear") for key, v in changes.items()}
    return wb.load_vehicle(vehicle).with_values(keys)


def weaving(seconds):
    time = np.arange(0, seconds, 0.25)
    return {"time": time, "steer": 0.6 * np.sin(time), "throttle": 0.5 + 0.5 * np.sin(0.4 * time)}


@pytest.mark.parametrize("name", ["coupe", "sport-bike", "dirt-bike"])
def test_uncooled_tyres_and_discs_hold_all_the_heat_of_the_loss_channels(name):
    discs = {"thermal": True, "discs.cooling": 0, "discs.front_mass": 4, "discs.rear_mass": 4}
    vehicle = thermal(name, cooling=0).with_values({f"brakes.{k}": v for k, v in discs.items()})
    inputs = weaving(12)
    inputs["brake"] = 0.4 * (inputs["time"] > 9)
    run = wb.simulate(vehicle, "flat", 12, {"speed": 20}, inputs=inputs)
    in_tyres = in_discs = 0.0
    for wheel in vehicle.kind.wheels:
        tyre = vehicle.tyre("front" if wheel.startswith("f") else "rear").record[0]
        parts = ("temperature", "carcass_temperature", "gas_temperature")
        rises = [run[f"{wheel}.{part}"][-1] - (CELSIUS + 20) for part in parts]
        in_tyres += np.dot(heat_capacities(tyre), rises)
        in_discs += 4 * SPECIFIC_HEAT * (run[f"{wheel}.brake_temperature"][-1] - (CELSIUS + 20))
    assert in_tyres == pytest.approx(run["loss.tyres"][-1] + run["loss.rolling"][-1], rel=1e-3)
    assert in_discs == pytest.approx(run["loss.brakes"][-1], rel=1e-3)
    assert min(in_tyres, in_discs) > 1000


def test_two_bar_at_twenty_degrees_becomes_2_617_at_eighty():
    cold = thermal("coupe").with_values({"tyres.front.pressure": "2 bar"})
    hot = cold.with_values({"tyres.front.heat.start_temperature": "80 °C"})
    pressures = [wb.simulate(car, duration=0.1)["fl.pressure"][0] for car in (cold, hot)]
    assert pressures == pytest.approx([2.000e5, 2.617e5], abs=50)


@pytest.mark.parametrize(("celsius", "is_beyond"), [(20, 0), (90, 1)])
def test_a_pressure_that_heat_takes_past_a_files_range_is_flagged(coupe, celsius, is_beyond):
    most = wb.load_tyre("sport").formula["presmax"]
    tyre = {"file": "sport", "thermal": True, "pressure": 0.95 * most}
    tyre["heat.start_temperature"] = f"{celsius} degC"
    run = wb.simulate(coupe.with_values({"tyres.front": tyre}), "flat", 0.1, {"speed": 15})
    assert (run["fl.pressure"][-1] > most) == run["fl.out_of_range"][-1] == is_beyond


def test_the_pressure_follows_the_gas_while_driving():
    run = wb.simulate(thermal("coupe"), "flat", 30, {"speed": 25}, inputs=weaving(30))
    gas = run["rl.gas_temperature"]
    assert gas[-1] > gas[0] + 1
    assert (run["rl.pressure"] + 101_325) / gas == pytest.approx(301_325 / (CELSIUS + 20))


def test_a_parked_tyre_cools_to_its_surroundings_and_the_tread_first():
    car = thermal("coupe", start_temperature="90 °C", cooling=5, tread_depth=0.001)
    run = wb.simulate(car.with_values({"ambient.road_temperature": "20 °C"}), duration=400, rate=60)
    assert run["fl.temperature"][600] < run["fl.carcass_temperature"][600] < CELSIUS + 90
    assert run["fl.temperature"][-1] == pytest.approx(CELSIUS + 20, abs=0.5)
    assert run["fl.wear"][-1] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("law", LAWS)
def test_under_every_law_grip_and_stiffness_follow_temperature_pressure_and_wear(law):
    def measured(**heat):
        best = {"start_temperature": "80 °C", "best_pressure": 261_675, "pressure": 2e5} | heat
        values = {k if k == "pressure" else f"heat.{k}": v for k, v in best.items()}
        car = wb.load_vehicle("coupe")
        car = car.with_values(car.mounting(wb.load_tyre(law), car.axles))
        changes = {f"tyres.front.{key}": v for key, v in (values | {"thermal": True}).items()}
        car = car.with_values(changes)
        grip = wb.simulate(car, duration=0.05, start={"speed": 20})["fl.grip"][0]
        forces = car.tyre("front").forces(3000, 0, [-0.001, 0.001])[1]
        return np.array([grip, forces[0] - forces[1]])

    best = measured()
    cold = measured(start_temperature="20 °C", pressure=261_675) / best
    worn, soft = measured(start_wear=1) / best, measured(pressure=1.2e5) / best
    assert cold == pytest.approx([0.88, 1.12], rel=0.01)
    assert worn == pytest.approx([0.70, 1.15], rel=0.01)
    assert abs(soft - 1).min() > 0.005


def test_a_thermal_tyre_at_its_best_is_the_plain_tyre():
    car = thermal("coupe", start_temperature="80 °C", best_pressure=261_675)
    angles = np.linspace(-0.3, 0.3, 13)
    plain = wb.load_vehicle("coupe").tyre("front").forces(4000, 0.02, angles)
    assert np.allclose(car.tyre("front").forces(4000, 0.02, angles), plain, rtol=1e-4)


def test_the_envelope_is_that_of_the_tyres_as_they_start():
    cold = wb.envelope(thermal("coupe", pressure_loss=0)).lateral(20)
    coupe = wb.load_vehicle("coupe")
    keys = [f"tyres.{axle}.friction" for axle in coupe.axles]
    slippery = coupe.with_values({key: 0.88 * coupe[key] for key in keys})
    assert cold == pytest.approx(wb.envelope(slippery).lateral(20), rel=0.005)


def test_wear_goes_as_its_rate_and_switching_heat_on_adds_no_old_heat():
    slow, fast = (
        wb.simulate(thermal("coupe", wear_rate=rate), "flat", 8, {"speed": 25}, inputs=weaving(8))
        for rate in (0.1, 0.2)
    )
    assert fast["rl.wear"][-1] == pytest.approx(2 * slow["rl.wear"][-1], rel=0.01)
    assert slow["rl.wear"][-1] > 0
    live = wb.Simulation("coupe", start={"speed": 30})
    for _ in range(480):
        live.step(brake=0.5)
    live.edit({"brakes.thermal": True})
    live.step()
    assert live["fl.brake_temperature"] == pytest.approx(CELSIUS + 20, abs=1)


def test_hot_pads_give_less_torque():
    discs = {"thermal": True, "discs.front_mass": 0.3, "discs.rear_mass": 0.1}
    car = wb.load_vehicle("coupe").with_values({f"brakes.{k}": v for k, v in discs.items()})
    run = wb.simulate(car, duration=4, start={"speed": 40}, inputs={"brake": 0.4, "clutch": 1})
    assert run["fl.brake_temperature"][-1] > CELSIUS + 600
    torque = {force.name: force for force in run.forces(-1)}["fl.brake"].moment
    assert math.hypot(*torque) == pytest.approx(0.5 * 0.4 * 6000 * 0.75 / 2, rel=1e-3)


@pytest.mark.parametrize("law", ["compact", "brush"])
def test_camber_thrust_has_the_stated_slope_no_trail_and_no_more_than_the_grip(law):
    tyre = wb.load_tyre(law).with_values({"camber_stiffness": 1.2})
    _, fy, mz = tyre.forces(tyre.nominal_load, camber=0.002)
    assert fy == pytest.approx(-1.2 * 0.002 * tyre.nominal_load, rel=2e-3)
    assert mz == pytest.approx(0, abs=1e-9)
    most = abs(tyre.forces(tyre.nominal_load, 0, np.linspace(0, 0.5, 99), 0.2)[1]).max()
    assert most == pytest.approx(tyre.nominal_load, rel=1e-3)


def test_camber_thrust_survives_the_way_to_a_tir_file_and_back(tmp_path):
    tyre = wb.load_tyre("compact").with_values({"camber_stiffness": 1.2})
    full = tyre.save(tmp_path / "leaning.tir", "mf61")
    assert full.forces(3400, camber=0.01)[1] == pytest.approx(-1.2 * 0.01 * 3400, rel=0.01)
    assert full["camber_stiffness"] == pytest.approx(1.2)


def test_cambered_wheels_push_inwards_and_hold_a_parked_car_still(coupe):
    leaning = {"suspension.front.camber": -0.05, "tyres.front.camber_stiffness": 1.0}
    rolling = wb.simulate(coupe.with_values(leaning), duration=2, start={"speed": 20})
    assert rolling["fl.fy"][-1] == pytest.approx(-0.05 * rolling["fl.fz"][-1], rel=0.03)
    assert rolling["fr.fy"][-1] == pytest.approx(-rolling["fl.fy"][-1])
    parked = wb.simulate(coupe.with_values(leaning), duration=3)
    assert parked["speed"][-1] < 1e-3
