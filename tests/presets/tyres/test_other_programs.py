"""Files that other programs wrote, and files that we write for them."""

import re
import sys

import numpy as np
import pytest

import workbench as wb
from presets.tyres.files import FOLDER, TYRES
from ui.cli import main

LOADS, SLIPS = np.array([0.5, 1, 1.5]), [-0.3, -0.04, 0, 0.02, 0.1]
LOPSIDED = {"RHX1": 0.004, "PEY3": 0.1, "PHY1": 0.003, "PHY2": 0.001, "PVY1": 0.02, "PVY2": 0.01}
LOPSIDED |= {"RBY3": 0.02, "RVY1": 0.03, "RVY2": 0.02, "RVY5": 1.9, "RVY6": 10, "QBZ4": 0.3}
LOPSIDED |= {"QDZ3": 0.4, "QDZ6": 0.002, "QDZ7": 0.001, "QEZ4": 0.2, "QHZ1": 0.002, "QHZ2": 0.002}
LOPSIDED |= {"SSZ1": 0.01, "CAMMIN": -0.02}


def forces(tyre, cambers=(-0.05, 0, 0.03), mirror=1):
    fz, kappa, alpha, camber = np.meshgrid(tyre.nominal_load * LOADS, SLIPS, SLIPS, cambers)
    fx, fy, mz = tyre.forces(fz, kappa, mirror * alpha, mirror * camber)
    return np.array([fx, mirror * fy, mirror * mz]).reshape(3, -1)


def differences(first, second, **grid):
    a, b = forces(first, **grid), forces(second, **grid)
    return abs(a - b).max(axis=1) / abs(a).max(axis=1)


def keys_in(path):
    """As a strict reader finds them: by section, in upper case, and each line less its CR."""
    found, lines = {}, path.read_bytes().decode().split("\n")
    assert lines.pop() == "" and all(line.endswith("\r") and len(line) < 199 for line in lines)
    for line in lines:
        if line.startswith("["):
            section = found.setdefault(line[1 : line.index("]")], {})
        elif entry := re.match(r"(\w+) *= *([^$]*)", line[:-1]):
            section[entry[1]] = entry[2].strip()
    return found


@pytest.mark.parametrize("model", [None, "mf61", "pac2002"])
@pytest.mark.parametrize("source", ["compact", "brush", "road", "tyre-1.tir"])
def test_a_written_file_has_what_other_programs_need(source, model, samples, tmp_path):
    tyre = wb.load_tyre(samples / source if "." in source else source)
    saved = tyre.save(tmp_path / "a.tir", model)
    found = keys_in(tmp_path / "a.tir")
    stated = [found["MODEL"][key] for key in ("FITTYP", "PROPERTY_FILE_FORMAT", "USE_MODE")]
    assert stated == (["6", "'PAC2002'", "4"] if model == "pac2002" else ["61", "'USER'", "4"])
    size = {key: float(value) for key, value in found["DIMENSION"].items()}
    sidewall = size["ASPECT_RATIO"] * size["WIDTH"]
    assert size["RIM_RADIUS"] + sidewall == pytest.approx(tyre["radius"], abs=1e-3)
    assert 0 < size["RIM_WIDTH"] < size["WIDTH"] and saved.notices == ()
    assert model != "pac2002" or found["MODEL"]["FE_METHOD"] == "'NO'"
    if (source, model) != ("road", "pac2002"):
        assert (forces(saved) == forces(tyre)).all()
    saved.save(tmp_path / "b.tir")
    assert (tmp_path / "b.tir").read_bytes() == (tmp_path / "a.tir").read_bytes()


def test_added_keys_are_in_the_files_own_units(edited, tmp_path):
    sizes = {"LENGTH": "'mm'", "UNLOADED_RADIUS": 316, "WIDTH": 200, "VERTICAL_STIFFNESS": None}
    wb.load_tyre(edited(sizes | {"PRESM..": None})).save(tmp_path / "a.tir")
    found = keys_in(tmp_path / "a.tir")
    assert float(found["DIMENSION"]["RIM_RADIUS"]) == pytest.approx(316 - 0.55 * 200)
    assert float(found["VERTICAL"]["VERTICAL_STIFFNESS"]) == pytest.approx(3800 / (0.05 * 316))


@pytest.mark.parametrize("name", TYRES.shipped_names())
def test_pac2002_is_the_same_upright_tyre_at_its_pressure(name, tmp_path):
    tyre = wb.load_tyre(name).with_values({"pressure": "1.8 bar"})
    saved = tyre.save(tmp_path / "a.tir", "PAC2002")
    assert saved.model == "Magic Formula 5.2" and saved.pressure == 180e3
    assert differences(tyre, saved, cambers=[0]).max() < 1e-12
    leaning = [each.forces(tyre.nominal_load * LOADS, camber=1e-3)[1:] for each in (saved, tyre)]
    assert np.array(leaning[0]) == pytest.approx(np.array(leaning[1]), rel=0.05)
    assert saved.relaxation_lengths == pytest.approx(tyre.relaxation_lengths)
    assert saved["vertical_stiffness"] == pytest.approx(tyre["vertical_stiffness"])


def test_the_pac2002_form_of_a_law_is_its_61_form(tmp_path):
    forms = []
    for model in ("mf61", "pac2002"):
        wb.load_tyre("compact").save(path := tmp_path / f"{model}.tir", model)
        path.write_text(path.read_text().replace("[VEHICLE_WORKBENCH]", "[OTHER]"))
        forms.append(wb.load_tyre(path))
    assert differences(*forms).max() < 1e-12
    assert forms[1].relaxation_lengths == pytest.approx((0.12, 0.3))


def test_real_files_convert_and_say_how_well(real_tyres, tmp_path):
    for path in real_tyres.glob("*.tir"):
        tyre = wb.load_tyre(path)
        saved = tyre.save(tmp_path / path.name, "pac2002")
        stated = np.array(re.findall(r"([\d.]+)%", saved.description), float) / 100
        found = differences(tyre, saved)
        assert (found <= 1.5 * stated + 1e-3).all(), path.name
        assert tyre.formula.version != 52 or found.max() < 1e-9, path.name
        assert (differences(tyre, saved, cambers=[0]) < 0.02).all(), path.name
        if mx := re.search(r"(?m)^QSX2\s*=\s*(\S+)", tyre.file.text):
            kept = keys_in(tmp_path / path.name)["OVERTURNING_COEFFICIENTS"]["QSX2"]
            assert float(kept) == float(mx[1])


@pytest.mark.slow
def test_the_command_writes_pac2002(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["workbench", "tyre", "road", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().err

    code, told = run("--out", tmp_path / "a.tir", "--model", "pac2002")
    assert code == 0 and "Converted from Magic Formula 6.1 at 220 kPa" in told
    assert wb.load_tyre(tmp_path / "a.tir").formula.version == 52
    assert "needs --out" in run("--model", "pac2002")[1]
    assert "pac2002" in run("--out", tmp_path / "b.tir", "--model", "pac89")[1]
    with pytest.raises(wb.InputError, match="as it is, or as 'pac2002'"):
        wb.load_tyre(tmp_path / "a.tir").save(tmp_path / "b.tir", "mf61")


def test_a_symmetric_tyre_turns_alike_both_ways(edited, tmp_path):
    measured = wb.load_tyre(edited(LOPSIDED))
    assert abs(forces(measured) - forces(measured, mirror=-1)).max() > 100
    tyre = wb.load_tyre(edited(LOPSIDED | {"TYRESIDE": "'Symmetric'"}))
    for each in (tyre, tyre.save(tmp_path / "a.tir", "pac2002")):
        assert forces(each) == pytest.approx(forces(each, mirror=-1), abs=1e-9)
        assert each.forces(4000)[1:] == (0, 0) and each.notices == ()


def test_a_negative_use_mode_mirrors_the_curves(edited, tmp_path):
    measured = wb.load_tyre(edited(LOPSIDED))
    tyre = wb.load_tyre(edited(LOPSIDED | {"FITTYP": "61\nUSE_MODE = -14"}))
    assert forces(tyre) == pytest.approx(forces(measured, mirror=-1), abs=1e-9)
    assert (forces(tyre.save(tmp_path / "a.tir")) == forces(tyre)).all()
    converted = tyre.save(tmp_path / "b.tir", "pac2002")
    assert differences(tyre, converted, cambers=[0]).max() < 1e-12


def test_a_key_in_an_unusual_section_is_found(samples, tmp_path):
    tyre = wb.load_tyre(samples / "tyre-fnomin-in-wheel.tir")
    assert tyre.nominal_load == 3000 and tyre.forces(3000, 0, SLIPS)[1].max() > 3000
    assert any("FNOMIN is taken from [WHEEL]" in notice for notice in tyre.notices)
    road = (FOLDER / "road.tir").read_text()
    moved = (
        re.sub(r"(?m)^(LMUY|LCX|BREFF) .*", "", road) + "[MINE]\nLMUY = 0.5\nLCX = 0\nBREFF = no\n"
    )
    (tmp_path / "a.tir").write_text(moved)
    tyre = wb.load_tyre(tmp_path / "a.tir")
    assert (tyre.formula.lmuy, tyre.formula.lcx, len(tyre.notices)) == (0.5, 1, 2)


def test_a_nominal_load_beyond_the_range_is_said_to_be_held(samples):
    notices = wb.load_tyre(samples / "tyre-nominal-above-range.tir").notices
    assert any("3 kN is above FZMAX. The load is held at 2 kN" in each for each in notices)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"INFLPRES": 400e3}, "held at 320 kPa"),
        ({"CAMMIN": 0.02}, "upright wheel has 0.02 rad"),
        ({"TYRESIDE": "'OUTER'"}, "'OUTER' is taken to mean 'LEFT'"),
        ({"FITTYP": "61\nUSE_MODE = 13"}, "USE_MODE = 13 leaves out"),
    ],
)
def test_other_departures_from_the_file_give_a_notice(edited, changes, words):
    (notice,) = wb.load_tyre(edited(changes)).notices
    assert words in notice
