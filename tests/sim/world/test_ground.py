import itertools
import math

import numpy as np
import pytest

import workbench as wb
from sim.core.vectors import Axes, Vec, to_world
from sim.world.circles import nearest_ground
from sim.world.contact import (
    Wheel,
    height_at,
    is_box_clear,
    point_penetration,
    wheel_contact,
    wheel_depth,
)
from sim.world.relief import _may_be_within
from sim.world.route_building import build_route
from sim.world.surfaces import SURFACE_NAMES
from sim.world.terrain import without_rings

AXLE, WHEEL = Vec(0.0, 1.0, 0.0), Wheel(0.33, 0.12, 0.3)


def with_bumps(*bumps, **others):
    return wb.load_map("flat").with_values({"bumps": bumps, **others})


def block(x, length, height):
    return {"shape": "block", "x": x, "length": length, "height": height}


def test_a_round_wheel_bridges_a_gap_that_a_ray_would_fall_into():
    ground = with_bumps(block(-1.05, 2, 0.2), block(1.05, 2, 0.2)).ground
    assert height_at(ground, 0, 0) == 0
    half_gap = 0.05 + 0.25 * 0.2  # between the tops of the faces
    resting = 0.2 + math.sqrt(0.33**2 - half_gap**2)
    assert wheel_contact(ground, Vec(0.0, 0.0, resting), AXLE, WHEEL).depth == pytest.approx(
        0, abs=1e-9
    )


def test_a_kerb_pushes_back_through_the_hub_before_the_wheel_is_over_it():
    ground = with_bumps(block(2, 2, 0.1)).ground
    contact = wheel_contact(ground, Vec(0.81, 0.0, 0.34), AXLE, WHEEL)
    to_hub = np.array([0.81 - 1.025, 0, 0.24])
    assert contact.depth == pytest.approx(0.33 - np.linalg.norm(to_hub))
    assert contact.normal == pytest.approx(to_hub / np.linalg.norm(to_hub))


def test_a_kerb_taken_slowly_does_not_launch_the_car(coupe):
    run = wb.simulate(coupe, with_bumps(block(12, 12, 0.12)), 5, {"speed": 3}, inputs={"gear": 0})
    assert run["z"][-1] == pytest.approx(0.6, abs=0.002)
    assert run["z"].max() < 0.63
    assert np.abs(run["energy.residual"]).max() < 0.01 * run["energy.kinetic"][0]


@pytest.mark.parametrize("heading", [1.2, 1.4])
def test_wheels_that_climb_a_kerb_askew_conserve_energy(coupe, heading):
    """The edge puts a couple on each wheel, which does over 1 J of work as the body rolls. The
    ticks are short, so that the error of stepping does not hide it."""
    kerb = with_bumps(block(15, 3, 0.16) | {"width": 30, "heading": heading})
    run = wb.simulate(coupe, kerb, 4, {"speed": 3}, rate=4000, inputs={"gear": 0})
    assert np.ptp(run["energy.potential"]) > 500
    assert np.abs(run["energy.residual"]).max() < 0.2


def test_a_slanting_zone_has_its_surface_right_up_to_its_edges():
    zone = {"length": 30, "width": 7, "heading": 0.6, "surface": "ice"}
    ground, ice = with_bumps(zones=[zone]).ground, SURFACE_NAMES.index("ice")
    for along, aside in itertools.product(np.linspace(-14.99, 14.99, 60), (-3.51, -3.49, 0, 3.49)):
        place = complex(along, aside) * np.exp(0.6j)
        contact = wheel_contact(ground, Vec(place.real, place.imag, 0.3), AXLE, WHEEL)
        assert (contact.surface == ice) == (abs(aside) < 3.5)


def test_the_playground_has_two_humps_of_95_cm():
    ground = wb.load_map("playground").ground
    heights = np.array([height_at(ground, x, 0.0) for x in range(50, 150)])
    assert np.flatnonzero(np.isclose(heights, 0.95)).size == 2


def test_each_wheel_has_the_grip_of_the_ground_under_it(coupe):
    split = with_bumps(zones=[{"y": 50, "length": 400, "width": 100, "surface": "ice"}])
    run = wb.simulate(coupe, split, 0.4, {"speed": 20}, inputs={"brake": 1})
    assert abs(run["fl.fx"][-1]) < 0.12 * run["fl.fz"][-1]
    assert abs(run["fr.fx"][-1]) > 0.6 * run["fr.fz"][-1]
    assert run["yaw_rate"][-1] < 0


def test_a_car_that_spawns_on_a_hump_starts_settled(coupe):
    hump = with_bumps({"length": 20, "height": 0.95})
    run = wb.simulate(coupe, hump, 2, inputs={"brake": 1})
    assert run["z"][0] > 1.35
    assert np.ptp(run["z"]) < 0.001


def test_a_route_through_points_on_a_circle_is_that_circle():
    angle = np.arange(12) * math.tau / 12
    route = build_route(np.column_stack([30 * np.cos(angle), 30 * np.sin(angle), np.full(12, 50)]))
    assert np.hypot(route["x"], route["y"]) == pytest.approx(30, abs=0.02)
    assert route["room"] == pytest.approx(30, rel=0.02)


def test_a_wheel_on_its_side_lies_half_its_width_from_the_ground():
    contact = wheel_contact(with_bumps().ground, Vec(0.0, 0.0, 0.1), Vec(0.0, 0.0, 1.0), WHEEL)
    assert contact.depth == pytest.approx(0.02)


def test_the_force_on_a_wheel_at_any_edge_or_gap_is_the_gradient_of_its_depth():
    """Otherwise a wheel that went round a loop against the ground would gain energy."""
    ground = with_bumps(block(-1.2, 2, 0.4), block(1.2, 2, 0.6) | {"heading": 0.2}).ground
    random, touching = np.random.default_rng(1), 0
    while touching < 60:
        hub = random.uniform((-0.15, -4.6, 0.5), (0.15, 4.6, 0.9))
        axle = Vec(*(each := random.normal(size=3)) / np.linalg.norm(each))
        contact = wheel_contact(ground, Vec(*hub), axle, WHEEL)
        if 0 < contact.depth < 0.1:
            touching += 1
            moved = [
                wheel_contact(ground, Vec(*hub + step), axle, WHEEL) for step in 1e-7 * np.eye(3)
            ]
            slope = [(contact.depth - each.depth) / 1e-7 for each in moved]
            assert contact.normal * contact.leverage == pytest.approx(slope, abs=1e-4)


def test_a_wheel_between_two_bumps_sinks_in_without_a_jump():
    ground = with_bumps(block(-1.1, 2, 0.4), block(1.1, 2, 0.8)).ground
    across = Vec(0.96, 0.28, 0.0)
    xs = np.linspace(-0.2, 0.1, 301)
    depths = [wheel_contact(ground, Vec(x, 0.0, 0.62), across, WHEEL).depth for x in xs]
    assert np.abs(np.diff(depths)).max() < 0.003 < max(depths)


@pytest.mark.parametrize("steer", [-1, 1])
def test_steering_a_car_on_its_side_lifts_it_with_the_racks_own_work(steer):
    inputs = {"time": [0, 2, 3], "steer": [0, 0, steer], "gear": 0}
    run = wb.simulate("commonroad-sedan", "flat", 4, {"roll": 1.5, "height": 0.4}, inputs=inputs)
    lifted = run["energy.potential"][480:].max() - run["energy.potential"][480]
    assert lifted > 100
    assert np.ptp(run["energy.residual"][480:]) < 0.02 * lifted


def test_the_bowl_has_the_section_that_its_file_gives():
    ground = wb.load_map("bowl").ground
    for angle in np.radians([0, 20, 45, 70]):
        radius = 14 + 9 * math.sin(angle)
        height = height_at(ground, 0.6 * radius, -0.8 * radius)
        assert height == pytest.approx(9 * (1 - math.cos(angle)), abs=0.01)


def test_on_the_banking_the_tyres_carry_weight_and_turn_together(coupe):
    run = wb.simulate(coupe, "bowl", 25, inputs={"autopilot": 1})
    x, y, speed = (run[name][-1200:] for name in ("x", "y", "speed"))
    grip = sum(each.force for each in run.forces(-1) if each.external and each.name != "weight")
    inward = speed[-1] ** 2 / np.hypot(x, y).mean()
    assert run["z"][-1] > 1 and np.ptp(np.hypot(x, y)) < 0.1
    assert np.linalg.norm(grip) == pytest.approx(coupe.total_mass * math.hypot(9.81, inward), 0.03)


def test_a_bowl_lower_than_its_curve_is_refused():
    with pytest.raises(wb.InputError, match=r"bowls: height: below the end of the curve"):
        wb.load_map("flat").with_values({"bowls": [{"height": 1}]})


@pytest.mark.parametrize("slope", [0, 0.1])
def test_a_box_is_called_clear_only_if_all_of_it_is(slope):
    ground = with_bumps(block(0, 1, 0.8), block(9, 3, 0.3), slope=slope).ground
    random, verdicts = np.random.default_rng(1), []
    for _ in range(150):
        x, y, z = random.uniform((-6, -6, 0), (14, 6, 2.5))
        turned = np.linalg.qr(np.eye(3) + random.normal(0, 0.2, (3, 3)))[0]
        middle, half = Vec(x, y, z + slope * x), Axes(*map(Vec._make, (turned * (2, 1, 0.4)).T))
        verdicts.append(is_box_clear(ground, middle, half))
        if verdicts[-1]:
            for share in itertools.product((-1, -0.5, 0, 0.5, 1), (-1, 0, 1), (-1, 1)):
                assert point_penetration(ground, middle + to_world(half, Vec(*share)))[0] <= 0
    assert 30 < sum(verdicts) < 120


def test_the_depth_alone_is_that_of_the_whole_contact_and_of_its_lowest_point():
    ground, leaning = with_bumps(block(0, 1, 0.1)).ground, Vec(0.0, 0.8, 0.6)
    for x in np.linspace(-6, 1, 50):
        hub = Vec(x, 0.0, 0.25)
        assert (
            wheel_depth(ground, hub, leaning, WHEEL)
            == wheel_contact(ground, hub, leaning, WHEEL).depth
        )
    contact = wheel_contact(ground, Vec(-6.0, 0.0, 0.25), leaning, WHEEL)
    assert contact.depth > 0 and contact.point.z == pytest.approx(0, abs=1e-15)


def test_crowded_ground_gets_finer_cells_and_feels_the_same(monkeypatch):
    bowl = wb.load_map("bowl")
    fine = bowl.ground
    monkeypatch.setattr("sim.world.terrain._FINE_CELLS", ())
    coarse = bowl.with_values({"spawn.x": 1}).ground
    assert len(fine.cells) > 10 * len(coarse.cells)
    corners = fine.triangles["a"][:: len(fine.triangles) // 20]
    for x, y, z in corners.tolist():
        hub = Vec(x + 0.03, y + 0.02, z + 0.2)
        contact = wheel_contact(fine, hub, AXLE, WHEEL)
        assert contact.depth > 0 and contact == wheel_contact(coarse, hub, AXLE, WHEEL)


def test_no_triangle_is_passed_over_that_has_a_point_within_reach():
    ground, random = wb.load_map("playground").ground, np.random.default_rng(2)
    weights = np.array([w for w in itertools.product(range(21), repeat=3) if sum(w) == 20]) / 20
    refused = 0
    for triangle in random.choice(ground.triangles, 300):
        points = weights @ [triangle[corner].tolist() for corner in "abc"]
        point = random.choice(points) + random.normal(0, 0.3, 3)
        nearest = np.linalg.norm(points - point, axis=1).min()
        assert _may_be_within(triangle, Vec(*point), nearest + 1e-9)
        refused += not _may_be_within(triangle, Vec(*point), 0.3 * nearest)
    assert refused > 200


def test_a_search_that_ends_early_finds_what_the_whole_search_does():
    bumps = [block(x, 2, 0.5) for x in (-15, 16)]
    ringed, random = (
        wb.load_map("bowl").with_values({"bumps": bumps}).ground,
        np.random.default_rng(4),
    )
    plain = without_rings(ringed)
    assert ringed.cells["ringed"].all() and not plain.cells["ringed"].any()
    assert (plain.listings != ringed.listings).any()
    places = [triangle["a"].tolist() for triangle in random.choice(ringed.triangles, 40)]
    places += [(x, 0.0, height_at(ringed, x, 0.0)) for x in np.linspace(14, 18, 20)]
    for place in places:
        point = Vec(*(place + random.uniform((-0.2, -0.2, -0.1), (0.2, 0.2, 0.4))))
        wheel = Wheel(random.uniform(0.1, 0.9), 0.1, 0.1)
        assert wheel_contact(ringed, point, AXLE, wheel) == wheel_contact(plain, point, AXLE, wheel)
        assert point_penetration(ringed, point) == point_penetration(plain, point)


@pytest.mark.slow
def test_a_car_across_the_bowls_rim_rests_on_it_and_not_round_it():
    ground = wb.load_map("bowl").ground
    for x in (24.5, 25.5, 26.5):
        start = {"x": x, "y": 0, "yaw": 0.8, "height": 1}
        run = wb.simulate("electric", "bowl", 2, start)
        path = zip(*(run[axis][::12] for axis in "xyz"), strict=True)
        assert min(z - height_at(ground, x, y) for x, y, z in path) > 0.1


def test_a_fall_from_fifteen_metres_does_not_go_through_the_ground(coupe):
    run = wb.simulate(coupe, duration=3, start={"height": 15})
    assert run["z"].min() > 0.02
    assert np.abs(run["energy.residual"]).max() < 0.01 * coupe.total_mass * 9.81 * 15


@pytest.mark.parametrize("name", ["bowl", "playground", "jumps"])
def test_a_point_is_in_the_ground_just_under_its_surface_and_clear_just_over_it(name):
    ground, random = wb.load_map(name).with_values({"slope": 0.1}).ground, np.random.default_rng(3)
    for triangle in random.choice(ground.triangles, 40):
        corners = [triangle[corner].tolist() for corner in "abc"]
        x, y, _ = random.dirichlet((0.3, 0.3, 0.3)) @ corners
        z = height_at(ground, x, y)
        assert point_penetration(ground, Vec(x, y, z - 1e-4))[0] > 0
        assert point_penetration(ground, Vec(x, y, z + 1e-4))[0] <= 0


def test_a_zone_of_a_course_starts_and_ends_where_it_says_however_long_the_edge():
    zones = [{"start": 20, "end": 30, "surface": "ice"}, {"start": 45, "end": 55, "surface": "wet"}]
    course = wb.load_map("whoops").with_values(
        {"ground.points": [(0, 0), (100, 0)], "zones": zones}
    )
    found = [
        SURFACE_NAMES[nearest_ground(course.ground.section, Vec(x, 0, 0.1), x, math.inf).surface]
        for x in (19.9, 20.1, 29.9, 30.1, 50, 90)
    ]
    assert found == ["dirt", "ice", "ice", "dirt", "wet", "dirt"]
