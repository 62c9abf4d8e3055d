"""A corner on an axle: what it overrules, its points as parameters, and how its file travels."""

import pickle
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import workbench as wb
from sim.core.vectors import GRAVITY
from sim.parts.suspension.kinematics import kinematics_of
from tests.paths import ROOT
from workbench.suspension.posture import Posture, tyre_forces

FILE, MOVE = "suspension.front.file", "suspension.front.hardpoints.upper_outer_dz"


@pytest.fixture
def car(coupe, samples, tmp_path):
    return coupe.with_values({FILE: shutil.copy(samples / "suspension-1.toml", tmp_path)})


@pytest.mark.parametrize(
    ("name", "corners"),
    [("formula-student",) * 2, ("gt", "gt"), ("coupe", "road"), ("hatchback", "road")],
)
def test_the_shipped_corners_suit_their_cars(name, corners):
    own = wb.load_vehicle(name)
    car = own.with_values({f"suspension.{a}.file": f"{corners}-{a}" for a in own.axles})
    assert car.notices == []
    for axle in car.axles:
        stem = f"suspension.{axle}."
        travel = np.linspace(-1.1 * car[stem + "droop_travel"], 1.1 * car[stem + "bump_travel"], 9)
        steer = np.array([0, -1, 1]) * car["steering.lock"] * (axle == "front")
        tables = kinematics_of(car.in_effect, axle, travel, steer)
        assert abs(np.degrees(tables.toe[:, 0])).max() < 0.2 and tables.camber[-1, 0] < 0
        assert (tables.toe[4, 1] - tables.toe[4, 2]) / 2 == pytest.approx(steer[2], abs=0.003)
        for key, within in (("roll_centre", 0.002), ("motion_ratio", 0.005), ("anti_pitch", 0.01)):
            if name == corners:
                assert car.in_effect[stem + key] == pytest.approx(own[stem + key], abs=within)


def test_a_file_overrules_what_it_covers(car, coupe, samples):
    assert car.in_effect["suspension.front.motion_ratio"] == pytest.approx(0.75)
    with pytest.raises(wb.InputError, match=f"{FILE} overrules it"):
        car.with_values({"suspension.front.roll_centre": 0.1})
    measured = coupe.with_values({FILE: samples / "suspension-rig.csv"})
    assert measured.in_effect["suspension.front.motion_ratio"] == pytest.approx(0.953, abs=0.002)
    assert "suspension.front.anti_pitch" not in measured.overruled


def test_a_point_is_a_parameter_only_while_a_file_has_it(car, coupe):
    assert MOVE in car and MOVE not in coupe
    assert car.with_values({MOVE: "20 mm"}).suspension("front").points["upper_outer"][2] == 0.47
    with pytest.raises(wb.InputError, match="must first name a hardpoint file"):
        coupe.with_values({MOVE: 0.02})
    with pytest.raises(wb.InputError, match="has no such point"):
        car.with_values({"suspension.front.hardpoints.strut_top_dx": 0.02})
    assert car.with_values({MOVE: 0.02}).with_values({FILE: ""}) == coupe


def test_a_car_refuses_a_linkage_that_locks_within_its_travel(car):
    with pytest.raises(
        wb.InputError, match=rf"{FILE}: the linkage locks at (399|400)\.\d mm of bump"
    ):
        car.with_values({"suspension.front.bump_travel": 0.5})
    with pytest.raises(wb.InputError, match="the steering locks at"):
        car.with_values({"suspension.front.hardpoints.tie_outer_dy": -0.2})


@pytest.mark.slow
def test_a_point_is_swept_and_optimised(car):
    figure, pool = "front_load_transfer_share", ThreadPoolExecutor(1)
    with pool:
        rows = wb.sweep(car, "sheet", {MOVE: [0, 0.02, 0.04]}, pool)
        shares = [row[figure] for row in rows]
        best = wb.optimise(
            car, {MOVE: (0, 0.05)}, targets={f"sheet.{figure}": shares[1]}, executor=pool
        )
    assert shares[0] < shares[1] < shares[2]  # as the roll centre rises
    assert best.values[MOVE] == pytest.approx(0.02, abs=0.002)


def test_a_preset_names_its_file_from_its_own_folder(car, tmp_path):
    moved = car.with_values({MOVE: 0.02})
    moved.save(tmp_path / "car.toml")
    assert 'file = "suspension-1.toml"' in (tmp_path / "car.toml").read_text()
    assert wb.load_vehicle(tmp_path / "car.toml") == moved == pickle.loads(pickle.dumps(moved))
    moved.with_values({FILE: ""}).save(tmp_path / "car.toml")
    assert wb.load_vehicle(tmp_path / "car.toml").suspension("front") is None


def test_saving_a_preset_writes_points_that_no_file_holds(coupe, tmp_path):
    corner = wb.load_suspension("road-front").with_points({"strut_top": [-0.06, 0.58, 0.84]})
    coupe.with_values({FILE: corner.file_for_vehicle()}).save(tmp_path / "car.toml")
    assert wb.load_vehicle(tmp_path / "car.toml").suspension("front") == corner


def test_a_run_keeps_its_files_and_edits(car, samples, tmp_path):
    rig = shutil.copy(samples / "suspension-rig.csv", tmp_path)
    run = wb.simulate(car.with_values({"suspension.rear.file": rig}), duration=0.2)
    run = run.what_if({MOVE: 0.02})
    run.save(tmp_path / "a.run")
    for path in (*tmp_path.glob("*.toml"), *tmp_path.glob("*.csv")):
        path.unlink()
    vehicle = wb.load_run(tmp_path / "a.run").vehicle_at(len(run) - 1)
    assert vehicle.suspension("front").points["upper_outer"][2] == 0.47
    assert vehicle.suspension("rear").type == "measured"


@pytest.mark.slow
def test_the_links_of_a_driven_car_carry_its_springs_force(coupe):
    """The links' balance and the step's virtual work are two ways to the same force. Only the
    step's wheel has weight."""
    car = coupe.with_values({f"suspension.{axle}.file": f"road-{axle}" for axle in coupe.axles})
    run = wb.simulate(
        car, duration=4, inputs={"steer_angle": 0.05, "hold_speed": 18}, start={"speed": 18}
    )
    row, forces = run.row(len(run) - 1), {f.name: f for f in run.forces(len(run) - 1)}
    ledger = np.zeros((len(car.kind.slots), 3, 3))
    for index, slot in enumerate(car.kind.slots):
        if found := forces.get(slot.name):
            ledger[index, 1:] = found.force, found.moment
    travel, corner = [row["rl.travel"], row["rr.travel"]], car.suspension("rear")
    springs = Posture(corner.geometry, travel).loads(tyre_forces(car, "rear", row, ledger))[
        "spring"
    ]
    at_wheels = -springs * corner.solve(travel)["motion_ratio"]
    assert at_wheels[1] > 1.4 * at_wheels[0]
    for wheel, force in zip(("rl", "rr"), at_wheels, strict=True):
        strut = sum(forces[f"{wheel}.{name}"].force[2] for name in ("spring", "damper", "bar"))
        assert force - car["suspension.rear.unsprung_mass"] * GRAVITY == pytest.approx(
            strut, rel=0.03
        )


@pytest.mark.slow
def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs" / "suspension.md").read_text(encoding="utf-8"), {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names)
    assert [row["error"] for row in names["rows"]] == [None] * 3
    (tmp_path / "strut.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    assert wb.load_suspension("strut.toml") == wb.load_suspension("road-front")


@pytest.mark.parametrize("own_points", [False, True])
def test_hardpoints_replace_a_new_vehicle_s_estimates_without_a_notice(tmp_path, own_points):
    new = wb.estimate_vehicle("formula-student", height=1.05).vehicle.save(tmp_path / "new.toml")
    key, corner = "suspension.front.roll_centre", "formula-student-front"
    assert new[key] != new.origin.base[key]
    if own_points:
        wb.load_suspension(corner).save(corner := tmp_path / "front.toml")
    mounted = new.with_values({FILE: corner})
    assert key in mounted.overruled and not mounted.notices
    assert not wb.load_vehicle(mounted.save(new.path).path).notices


def test_a_setting_that_an_inherited_file_overrules_gets_a_notice(tmp_path):
    text = 'base = "formula-student"\nsuspension.front.roll_centre = 0.1'
    (tmp_path / "old.toml").write_text(text)
    [notice] = wb.load_vehicle(tmp_path / "old.toml").notices
    assert notice.startswith("suspension.front.roll_centre is not used")
