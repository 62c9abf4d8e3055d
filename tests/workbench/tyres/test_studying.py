import csv
import math
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest

import workbench as wb
from workbench.tyres.curves import FAMILIES, VIEWS, Rig, chart_of
from workbench.tyres.shaping import CurveHandles


@pytest.mark.parametrize("name", ["road", "compact", "linear"])
def test_every_chart_has_finite_curves(name):
    for view in VIEWS:
        for family in FAMILIES:
            chart = chart_of(wb.load_tyre(name), Rig(4000, 0.1, 0.1), view, family, wb.load_tyre())
            assert len(chart.series) >= 2
            assert all(np.isfinite([each.x, each.y]).all() for each in chart.series)


def test_curves_against_load_follow_the_parameters():
    tyre = wb.load_tyre("compact")
    friction, stiffness = (
        chart_of(tyre, Rig(3400), v).series[0] for v in ("friction", "stiffness")
    )
    overload = friction.x / 3400 - 1
    assert friction.y == pytest.approx(1 - 0.12 * overload, rel=1e-3)
    assert stiffness.y == pytest.approx(17 * stiffness.x / (1 + 0.3 * overload))


@pytest.mark.parametrize("view", ["fx", "fy"])
@pytest.mark.parametrize(
    ("handle", "wider", "higher"),
    [("peak", 1.3, 1.15), ("stiffness", 0.7, 1), ("sliding", 1, 0.93)],
)
def test_a_handle_goes_where_it_is_dragged(view, handle, wider, higher):
    shaper = CurveHandles(wb.load_tyre("compact"), Rig(4200, surface="wet"), view)
    x, y = shaper.handles()[handle]
    tyre = shaper.tyre.with_values(shaper.moved(handle, wider * x, higher * y))
    moved = shaper._replace(tyre=tyre).handles()[handle]
    assert moved == pytest.approx((wider * x, higher * y), rel=0.01)


def test_a_fit_finds_the_tyre_under_the_noise(tmp_path):
    truth = {"friction": 1.3, "traction_ratio": 0.95, "slip_stiffness": 28, "shape_x": 1.6}
    truth |= {"cornering_stiffness": 12, "load_sensitivity": 0.2, "pneumatic_trail": 0.04}
    random = np.random.default_rng(1)
    fz, ratio = random.choice([2000, 3400, 5000], 900), random.uniform(-0.5, 0.5, 900)
    angle = random.uniform(-0.4, 0.4, 900)
    ratio[:300], angle[600:] = 0, 0
    measured = np.array(wb.load_tyre("compact").with_values(truth).forces(fz, ratio, angle))
    measured += random.normal(0, [[30], [30], [1]], measured.shape)
    header = "fz,slip_ratio,slip_angle,fx,fy,mz"
    table = np.column_stack([fz, ratio, angle, *measured])
    np.savetxt(tmp_path / "rig.csv", table, delimiter=",", header=header, comments="")
    fit = wb.fit_tyre(tmp_path / "rig.csv")
    assert {key: fit.tyre[key] for key in truth} == pytest.approx(truth, rel=0.03)
    assert fit.residuals["fy"].std() == pytest.approx(30, rel=0.1)


def test_a_fit_says_which_value_is_at_the_end_of_its_range(tmp_path):
    angle = np.linspace(-0.3, 0.3, 41)
    rows = np.column_stack([0 * angle + 3000, angle, -3000 * np.sin(2.2 * np.arctan(8 * angle))])
    np.savetxt(tmp_path / "rig.csv", rows, delimiter=",", header="fz,slip_angle,fy", comments="")
    (notice,) = (each for each in wb.fit_tyre(tmp_path / "rig.csv").notices if "its range" in each)
    assert "shape_y" in notice and "friction" not in notice


def test_points_from_a_european_spreadsheet(samples, tmp_path):
    rows = (samples / "tyre-points.csv").read_text().splitlines()[1:]
    lines = ["Rig 3, run 12", "", "Load;SA;Fy;Mz;Operator", "N;°;N;Nm;"]
    lines += [row.replace(",", ";").replace(".", ",") + ";day shift" for row in rows]
    (tmp_path / "rig.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    fit = wb.fit_tyre(tmp_path / "rig.csv")
    assert fit.tyre == wb.fit_tyre(samples / "tyre-points.csv").tyre
    assert fit.tyre["cornering_stiffness"] == pytest.approx(22, rel=1e-3)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("slip_angle,fy\n0,1", "'fz' column"),
        ("fz,slip_angle,fy\n3000,0,1\n3000,4,2", r"line 3: slip_angle.*\[deg\]"),
        ("fz,slip_ratio,slip_angel,fy\n1,0,0,1", "did you mean 'slip_angle'"),
        ("fz,slip_angle,fy\n-3000,0,1", "line 2: fz.*positive"),
        ("fz,slip_angle,fy\n3000,0.1,-2000", "5 or more"),
        ("fz,slip_angle,fy\n" + "".join(f"3000,0.0{i},{i}00\n" for i in range(9)), "oppose"),
    ],
)
def test_bad_points_are_refused(text, words, tmp_path):
    (tmp_path / "rig.csv").write_text(text)
    with pytest.raises(wb.InputError, match=rf"rig\.csv: .*{words}"):
        wb.fit_tyre(tmp_path / "rig.csv")


def command(*arguments):
    line = [sys.executable, "-m", "workbench", "tyre", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.slow
def test_the_command_evaluates_plots_and_refuses(samples, tmp_path):
    path = tmp_path / "=<b>&.tir"
    wb.load_tyre("sport").save(path)
    done = command(path, "--points", samples / "tyre-points.csv", "--plot", tmp_path / "a.svg")
    first = next(csv.DictReader(done.stdout.splitlines()))
    assert float(first["fy [N]"]) == wb.load_tyre(path).forces(2400, 0, math.radians(-12))[1]
    assert "=<b>& on asphalt" in "".join(ET.parse(tmp_path / "a.svg").getroot().itertext())
    chart = chart_of(wb.load_tyre(), Rig(3000), "fy", other=wb.load_tyre(path))
    assert "\n'=<b>&" in chart.to_csv()

    done = command("road", "--fit", samples / "tyre-points.csv", "--out", tmp_path / "fit.tir")
    assert "friction = 1.2" in done.stdout
    assert wb.load_tyre(tmp_path / "fit.tir")["radius"] == 0.316

    refused = command("slik")
    assert refused.returncode == 2 and "did you mean 'slick'" in refused.stderr
