import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import pytest
from PySide6.QtGui import QImage

import workbench as wb
from tests.paths import ROOT
from ui.cli import main

COMMAND = [sys.executable, "-m", "workbench"]


@pytest.fixture
def workbench(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["workbench", *arguments])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.mark.slow
def test_list_names_what_is_shipped(workbench):
    code, out, _ = workbench("list")
    assert code == 0 and {"coupe", "flat", "playground"} <= set(out.split())


def test_show_prints_a_preset_that_loads_to_the_same_values(workbench, coupe, tmp_path):
    changes = [
        "--set",
        "chassis.mass=1,5 t",
        "--set",
        "assists.abs=false",
        "--set",
        "gearbox.ratios=[3, 1]",
    ]
    (tmp_path / "shown.toml").write_text(workbench("show", "coupe", *changes)[1])
    wanted = coupe.with_values(
        {"chassis.mass": 1500, "assists.abs": False, "gearbox.ratios": [3, 1]}
    )
    assert wb.load_vehicle("shown.toml") == wanted


@pytest.mark.slow
def test_run_prints_what_it_would_save_and_what_simulate_gives(workbench, coupe, tmp_path):
    (tmp_path / "in.csv").write_text("time,steer\n0,0\n1,1\n")
    arguments = ("run", "coupe", "--inputs", "in.csv", "--speed", "72 km/h")
    assert workbench(*arguments, "--out", "out.csv")[:2] == (0, "")
    assert workbench(*arguments)[1] == (tmp_path / "out.csv").read_text()
    run = wb.simulate(
        coupe, duration=1, start={"speed": 20}, inputs={"time": [0, 1], "steer": [0, 1]}
    )
    assert list(wb.load_run("out.csv")["y"]) == list(run["y"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("show cope", "did you mean 'coupe'"),
        ("show coupe --set chassis.mass", "expected KEY=VALUE"),
        ("show coupe --set chassis.mass=nan", "chassis.mass"),
        ("run coupe --duration -1", "duration"),
        ("run coupe --inputs missing.csv", "missing.csv"),
        ("run coupe --out no/where.csv", "folder does not exist"),
        ("open coupe --map moon", "unknown map"),
        ("--units=us missing.toml", "missing.toml: cannot read"),
        ("fly", "No such command"),
    ],
)
def test_bad_input_exits_with_2_and_a_short_message(workbench, arguments, message):
    code, out, error = workbench(*arguments.split())
    assert (code, out) == (2, "")
    assert message in error and len(error) < 400


@pytest.mark.slow
def test_a_full_disk_under_standard_output_is_no_traceback(need):
    need(os.path.exists("/dev/full"), "/dev/full")
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*COMMAND, "run", "coupe"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2
    assert done.stderr.endswith("error: standard output: No space left on device\n")


@pytest.mark.slow
def test_open_drives_measures_and_takes_a_screenshot(tmp_path):
    options = [
        "--autopilot",
        "--mute",
        "--quit-after",
        "1",
        "--stats",
        "s.json",
        "--screenshot",
        "s.png",
    ]
    done = subprocess.run(
        [*COMMAND, "open", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr
    stats = json.loads((tmp_path / "s.json").read_text())
    assert set(stats) == {
        "sim_rate",
        "late_tick_share",
        "fps",
        "audio_frames",
        "audio_underruns",
        "startup_seconds",
    }
    assert stats["sim_rate"] > 0 and stats["fps"] > 0 and stats["audio_frames"] == 0
    assert QImage(str(tmp_path / "s.png")).width() >= 800


@pytest.mark.slow
def test_the_window_answers_while_it_compiles_and_closes_cleanly(tmp_path):
    command = [*COMMAND, "open", "--screenshot", tmp_path / "s.png"]
    cold = os.environ | {"WORKBENCH_CACHE": str(tmp_path / "cache")}
    with subprocess.Popen(command, env=cold, stderr=subprocess.PIPE, text=True) as window:
        while not list(tmp_path.glob("cache/**/*.kernel")) and window.poll() is None:
            time.sleep(0.1)  # the first small kernel is stored, and the long one has begun
        window.send_signal(signal.SIGTERM)
        assert "Traceback" not in window.communicate()[1]
    assert window.returncode == 0
    assert not list(tmp_path.glob("cache/**/*advance*.kernel"))
    assert not QImage(str(tmp_path / "s.png")).isNull()


def test_run_prints_the_notices_of_its_inputs(workbench, tmp_path):
    (tmp_path / "in.csv").write_text("time [s],steer,note\n0,0,go\n")
    code, _, err = workbench("run", "coupe", "--inputs", "in.csv", "--duration", "0")
    assert code == 0 and "notice: in.csv: skipped 'note'" in err


def test_run_does_not_overwrite_its_own_inputs(workbench, tmp_path):
    (tmp_path / "in.csv").write_text("time,steer\n0,0\n")
    assert workbench("run", "coupe", "--inputs", "in.csv", "--out", "./in.csv")[0] == 2
    assert (tmp_path / "in.csv").read_text() == "time,steer\n0,0\n"


@pytest.mark.parametrize("guide", ["engineers", "designers"])
@pytest.mark.slow
def test_the_files_and_commands_of_a_guide_work(workbench, guide, tmp_path):
    page = (ROOT / "docs" / f"{guide}.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"`(\w+\.toml)`[^`]*```toml\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    lines = re.findall(r"(?m)^workbench (.*)", page)
    assert len(lines) > 1
    for line in lines:
        assert workbench(*shlex.split(line))[0] == 0, line


def test_a_converted_tyre_never_replaces_its_original(workbench, tmp_path):
    wb.load_tyre("road").save(path := tmp_path / "mine.tir")
    original = path.read_bytes()
    code, _, err = workbench("tyre", "mine.tir", "--model", "pac2002", "--out", str(path))
    assert code == 2 and "own inputs" in err and path.read_bytes() == original


def test_a_plot_never_replaces_the_measurements(workbench, samples, tmp_path):
    measured = (samples / "tyre-points.csv").read_bytes()
    (path := tmp_path / "rig.csv").write_bytes(measured)
    for flag in ("--points", "--fit"):
        code, _, err = workbench("tyre", "road", flag, "rig.csv", "--plot", str(path))
        assert code == 2 and "own inputs" in err and path.read_bytes() == measured


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("manoeuvre coupe braking --set surface=wet", "use --option"),
        ("manoeuvre coupe braking --option chassis.mass=1400", "use --set"),
        ("open --stats mine.toml", "--stats saves JSON"),
        ("sweep coupe braking --vary chassis.mass=1200-1400", "LOW:HIGH:COUNT"),
    ],
)
def test_a_likely_slip_is_told_its_cure(workbench, line, advice):
    code, _, err = workbench(*line.split())
    assert code == 2 and advice in err


@pytest.mark.slow
def test_sheet_prints_figures_saves_a_page_and_is_ranked(workbench, tmp_path):
    edit = "--set", "brakes.bias=60%", "--before", "coupe"
    code, out, _ = workbench("sheet", "coupe", *edit, "--formulas", "--report", "sheet.html")
    assert code == 0 and re.search(r"Brake balance +60.00 % +75.00 % +brake_balance", out)
    assert "1240 + 2 · (40 + 40) = 1400 kg" in out
    assert "Yaw-moment diagram" in (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert json.loads(workbench("sheet", "coupe", "--json")[1]) == dict(wb.setup_sheet("coupe"))
    assert workbench("sheet", "coupe", "--report", "coupe.toml")[0] == 2
    code, out, _ = workbench("sweep", "coupe", "sheet", "--rank", "sheet.total_mass")
    assert code == 0 and out.splitlines()[1].startswith("chassis.mass")
