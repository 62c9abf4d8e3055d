"""The solver, against another program's tables, closed forms and the balance of forces."""

import json
import math
import re

import numpy as np
import pytest

import workbench as wb
from presets.suspension.files import SUSPENSIONS
from presets.suspension.suspension import suspension_of
from tests.paths import REFERENCE
from workbench.suspension.curves import figures
from workbench.suspension.posture import Posture
from workbench.suspension.sweeps import Sweeps

FOLDER = REFERENCE / "suspension"
# The roll centre in m, d(patch x)/d(patch z) and the motion ratio, as listed with the tables.
LISTED = {
    "hmmwv_front": (0.3515, 0.2104, 0.4537),
    "sedan_front": (0.1626, 0.0300, 0.5194),
    "sedan_rear": (0.0402, -0.1660, math.nan),
    "bmw_e90_front": (0.0028, -0.2431, 0.9916),
}
LENGTHS = {"wc_dx": "wheel_dx", "wc_dy": "wheel_dy", "damper": "damper_length"}
LENGTHS |= {name: name for name in ("patch_dx", "patch_dy", "patch_dz")}


@pytest.fixture
def level(samples):
    return wb.load_suspension(samples / "suspension-1.toml")


@pytest.fixture(params=LISTED)
def outside(request, need, tmp_path):
    need(FOLDER.is_dir(), "the tables in ../shared/reference/suspension")
    stated = json.loads((FOLDER / "hardpoints.json").read_text())[request.param]
    lines = ["format = 1", 'kind = "suspension"', f'type = "{stated["type"]}"', "[points]"]
    lines += [f"{name} = {place}" for name, place in stated["points_m"].items()]
    (path := tmp_path / f"{request.param}.toml").write_text("\n".join(lines))
    return wb.load_suspension(path)


def test_every_row_of_another_programs_table(outside):
    table = np.genfromtxt(FOLDER / f"{outside.name}.csv", delimiter=",", names=True)
    found = outside.solve(table["travel_mm"] / 1e3, table["rack_mm"] / 1e3)
    for column, name in (("camber_deg", "camber"), ("toe_in_deg", "toe")):
        np.testing.assert_allclose(np.degrees(found[name]), table[column], rtol=0, atol=0.001)
    for column, name in LENGTHS.items():
        np.testing.assert_allclose(1e3 * found[name], table[f"{column}_mm"], rtol=0, atol=0.01)


def test_its_roll_centres_slopes_and_motion_ratios(outside):
    """They are listed from the chord over ±10 mm. For the strut's roll centre, which is almost on
    the ground, that chord gives 2.76 mm where the tangent gives 2.95 mm."""
    found, half_track = outside.solve([-0.01, 0.01, 0]), outside.points["patch"][1]
    chord = {name: found[name][1] - found[name][0] for name in LENGTHS.values()}
    listed_height, *listed_slopes = LISTED[outside.name]
    assert round(half_track * chord["patch_dy"] / chord["patch_dz"], 4) == listed_height
    slopes = [found["anti_dive_slope"][2], found["motion_ratio"][2]]
    np.testing.assert_allclose(slopes, listed_slopes, rtol=0.01)

    table = np.genfromtxt(FOLDER / f"{outside.name}.csv", delimiter=",", names=True)
    near = table[(table["rack_mm"] == 0) & (abs(table["travel_mm"]) <= 20)]
    tangent = np.polyfit(near["patch_dz_mm"], near["patch_dy_mm"], 4)[-2]
    assert found["roll_centre"][2] == pytest.approx(half_track * tangent, rel=0.001)


def test_a_parallelogram_keeps_its_wheel_upright_on_a_circle(level):
    travel = np.linspace(-0.2, 0.2, 9)
    found, cosine = level.solve(travel), np.sqrt(1 - (travel / 0.4) ** 2)
    for name in ("camber", "toe", "caster", "kingpin", "trail"):
        assert found[name] == pytest.approx(0, abs=1e-9)
    assert found["scrub"] == pytest.approx(0.05)
    assert found["patch_dy"] == pytest.approx(0.4 * (cosine - 1))
    assert found["damper_length"] == pytest.approx(
        np.hypot(0.3 * (1 - cosine), 0.5 - 0.75 * travel)
    )
    assert found["motion_ratio"][4] == pytest.approx(0.75)


def test_the_centres_are_those_of_the_drawing_board(level):
    """The upper arm falls by 1 in 8, so it meets the level lower arm 2.4 m from their joints."""
    sloped = level.with_points({"upper_front": [0.15, 0.3, 0.4], "upper_rear": [-0.15, 0.3, 0.4]})
    rest, posture = sloped.solve(0), Posture(sloped.geometry, (0, 0))
    assert rest["front_swing_arm"] == pytest.approx(2.45)
    assert rest["roll_centre"] == pytest.approx(0.15 * 0.75 / 2.45)
    assert posture.roll_centre == pytest.approx([0, 0, 0.15 * 0.75 / 2.45])
    rolled = Posture(sloped.geometry, (-0.02, 0.02))
    for patch, step in zip(rolled.places["patch"], rolled.swing_arm("front")[1], strict=True):
        assert np.cross(rolled.roll_centre - patch, step)[0] == pytest.approx(0, abs=1e-12)


def test_the_steering_axis_runs_through_the_ball_joints(level):
    rest = level.with_points({"upper_outer": [-0.03, 0.64, 0.45]}).solve(0)
    assert [rest["caster"], rest["kingpin"]] == pytest.approx([math.atan(0.1), math.atan(0.2)])
    assert [rest["trail"], rest["scrub"]] == pytest.approx([0.015, 0.02])


def test_ackermann_is_the_share_of_the_ideal_toe_out():
    corner = wb.load_suspension("road-front")
    found = corner.solve(0, [-0.04, 0.04], wheelbase=2.6)
    inner, outer, mean = *abs(found["toe"]), abs(found["steer"][0])
    ideal = (inner - outer) / found["ackermann"][0]
    cotangents = [1 / math.tan(mean + sign * ideal / 2) for sign in (-1, 1)]
    assert cotangents[0] - cotangents[1] == pytest.approx(2 * 0.78 / 2.6)


@pytest.mark.parametrize("name", SUSPENSIONS.shipped_names())
def test_slopes_are_those_of_the_paths(name):
    corner, step = wb.load_suspension(name), 1e-5
    found = corner.solve(0.015 + np.array([-step, 0, step]), 0.01)
    change = {key: each[2] - each[0] for key, each in found.items() if "swing" not in key}
    assert found["motion_ratio"][1] == pytest.approx(
        -change["damper_length"] / (2 * step), rel=1e-4
    )
    for slope, path in (("lateral_slope", "patch_dy"), ("anti_dive_slope", "patch_dx")):
        assert found[slope][1] == pytest.approx(change[path] / change["patch_dz"], abs=1e-5)


def check_balance(corner):
    random = np.random.default_rng(1)
    force, moment = random.normal(0, 3000, (20, 3)), random.normal(0, 100, (20, 3))
    travel, rack = random.uniform(-0.02, 0.02, (2, 20))
    loads = corner.loads(force, travel, rack, moment)
    assert sum(loads.pickups.values()) == pytest.approx(force, abs=1e-6)
    turning = sum(np.cross(loads.places[name], each) for name, each in loads.pickups.items())
    assert turning == pytest.approx(np.cross(loads.places["contact"], force) + moment, abs=1e-6)
    along = loads.places["tie_outer"] - loads.places["tie_inner"]
    along /= np.linalg.norm(along, axis=1)[:, None]
    assert loads.pickups["tie_inner"] == pytest.approx(along * loads.links["tie"][:, None])


@pytest.mark.parametrize("name", SUSPENSIONS.shipped_names())
def test_link_loads_balance_the_patch_force(name):
    check_balance(wb.load_suspension(name))


def test_link_loads_balance_in_other_peoples_corners(outside):
    check_balance(outside)


@pytest.mark.parametrize(
    ("name", "part"), [("gt-front", "upper"), ("gt-front", "upright"), ("road-rear", "lateral")]
)
def test_link_loads_balance_wherever_the_damper_stands(name, part):
    own = wb.load_suspension(name).geometry
    check_balance(suspension_of(wb.Linkage(own.kind, own.points, part), name))


def test_link_loads_by_hand(level):
    """1 kN inwards at the ground: the arms are 150 and 450 mm up, so they take -1.5 and 0.5 kN."""
    links, leg = level.loads([0, -1000, 0]).links, math.hypot(0.15, 0.4) / 0.4 / 2
    assert [links["lower_front"], links["upper_rear"]] == pytest.approx([-1500 * leg, 500 * leg])
    assert level.loads([0, 0, 900]).links["spring"] == pytest.approx(-900 / 0.75)
    # With the torque on the shaft, traction acts at the hub, midway between the arms.
    driven = level.loads([1000, 0, 0], shaft_torque=300).pickups
    assert driven["upper_front"][0] + driven["upper_rear"][0] == pytest.approx(500)


def test_a_lock_says_at_what_travel(level):
    """A level link 100 mm long stands upright when the wheel has risen by as much."""
    short = {name: [x, 0.6, z] for name, (x, y, z) in level.points.items() if y == 0.3}
    corner = level.with_points(short | {"damper_arm": [0, 0.68, 0.15]})
    assert corner.solve(0.098)["patch_dy"] < -0.07
    for travel, way in ((0.15, "bump"), (-0.15, "droop")):
        with pytest.raises(wb.InputError, match=f"the linkage locks at .* mm of {way}") as raised:
            corner.solve([0, travel])
        assert float(re.search(r"at ([\d.]+)", str(raised.value))[1]) == pytest.approx(100, abs=0.2)


def test_a_rocker_that_runs_out_of_swing_is_named():
    with pytest.raises(wb.InputError, match=r"the rocker locks at .* of bump"):
        wb.load_suspension("formula-student-front").solve(0.12)


def test_a_rocker_near_its_dead_centre_is_swept_as_far_as_it_goes():
    corner = wb.load_suspension("formula-student-front")
    pivot, outer = (np.array(corner.points[name]) for name in ("rocker_pivot", "rod_outer"))
    in_line, nudge = pivot + 0.2 * (outer - pivot), np.array([0, 0.002, 0.002])
    with pytest.raises(wb.InputError, match="locks at 0 mm"):
        corner.with_points({"rod_inner": in_line.tolist()})
    sweeps = Sweeps(corner.with_points({"rod_inner": (in_line + nudge).tolist()}), steered=False)
    assert sweeps.droop < 0.001 < sweeps.bump and "rocker locks" in sweeps.locks[0]
    assert "Camber gain" in figures(sweeps)


def test_a_linkage_that_cannot_hold_its_wheel_is_refused(level):
    with pytest.raises(wb.InputError, match="cannot be assembled at 0 mm"):
        level.with_points({"tie_outer": [0, 0.7, 0.25]})


def test_travel_and_rack_make_a_grid(level):
    assert level.solve(np.zeros((3, 1)), [0, 0.01])["toe"].shape == (3, 2)
    for travel in (25, math.nan, "high"):
        with pytest.raises(wb.InputError, match="travel"):
            level.solve(travel)
