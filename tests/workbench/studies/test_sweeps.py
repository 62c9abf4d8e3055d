import csv
import io
import json
import multiprocessing
import socket
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from workbench.studies import cluster, sensitivity, worker, worker_pool
from workbench.studies.cases import SweepJob
from workbench.studies.running import run_cases
from workbench.studies.table import parse_range

VARY = {"chassis.mass": [1200, "1.4 t"], "assists.abs": [True, False]}


@pytest.fixture(scope="module")
def expected(coupe):
    cases = [{"chassis.mass": m, "assists.abs": on} for m in (1200, 1400) for on in (True, False)]
    results = [wb.manoeuvre(coupe.with_values(case), "braking") for case in cases]
    return [
        {**case, **result.metrics, "error": None, "notices": result.notices}
        for case, result in zip(cases, results, strict=True)
    ]


@pytest.fixture
def processes(monkeypatch):
    """Makes even a short sweep use workers, and lists those that were started."""
    started, popen = [], worker.subprocess.Popen

    def start(*arguments, **options):
        started.append(popen(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(worker_pool, "_WORTH_A_PROCESS", 0.0)
    monkeypatch.setattr(worker.subprocess, "Popen", start)
    yield started
    assert all(each.poll() is not None for each in started)


def test_each_row_is_that_of_its_own_manoeuvre_in_order(coupe, expected):
    shares = []
    assert wb.sweep(coupe, "braking", VARY, progress=shares.append) == expected
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.slow
def test_executors_give_the_same_rows(coupe, expected):
    spawning = multiprocessing.get_context("spawn")
    for pool in (ThreadPoolExecutor(2), ProcessPoolExecutor(1, spawning)):
        with pool:
            assert wb.sweep(coupe, "braking", VARY, executor=pool) == expected
    with pytest.raises(wb.InputError, match="executor"):
        wb.sweep(coupe, "braking", VARY, executor=pool)


@pytest.mark.slow
def test_workers_give_the_same_rows_and_one_that_dies_costs_nothing(coupe, processes):
    car = coupe.with_values({"tyres.front.file": "sport"})
    job, killed = SweepJob.of(car, "braking", {}), []
    cases = job.grid({"chassis.mass": np.linspace(1000, 1500, 12)})

    def kill_once(share):
        if share > 0.1 and not killed:
            killed.append(processes[0].kill())

    rows = run_cases(
        job, cases, progress=kill_once, pool=worker_pool.WorkerPool(1, low_priority=True)
    )
    assert len(processes) == 2 and rows == job.run(cases).rows


def test_threads_do_the_work_where_no_process_can_start(
    coupe, expected, processes, monkeypatch, logged
):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    job = SweepJob.of(coupe, "braking", {})
    assert (
        run_cases(job, job.grid(VARY), pool=worker_pool.WorkerPool(2, low_priority=True))
        == expected
    )
    (report,) = logged()
    assert "could not start" in report and "/no/such/python" in report


@pytest.fixture
def logged(caplog):
    return lambda: [each.getMessage() for each in caplog.records if each.name == "workbench"]


class FaultyJob(SweepJob):
    """It has two bugs, one of which words its message anew for each case."""

    def _run(self, case):
        if (mass := case["chassis.mass"]) > 1400:
            raise ZeroDivisionError("heavy")
        if mass > 1000:
            raise KeyError(mass)
        return super()._run(case)


@pytest.mark.parametrize("where", ["threads", "workers", "executor", "dask"])
def test_each_bug_is_logged_once_with_its_traceback(coupe, where, request, logged):
    job, how = FaultyJob.of(coupe, "braking", {}), {}
    cases = job.grid({"chassis.mass": [1000, 1100, 1200, 1300, 1500, 1600]})
    with ExitStack() as stack:
        if where == "workers":
            started = request.getfixturevalue("processes")
            how["pool"] = worker_pool.WorkerPool(1, low_priority=True)
        elif where == "executor":
            spawning = multiprocessing.get_context("spawn")
            how["executor"] = stack.enter_context(ProcessPoolExecutor(1, spawning))
        elif where == "dask":
            address = request.getfixturevalue("dask").scheduler_address
            how["executor"] = stack.enter_context(cluster.cluster_at(address))
        rows = run_cases(job, cases, **how)
    assert where != "workers" or len(started) == 1
    assert [row["error"] for row in rows[::2]] == [
        None,
        "KeyError: 1200.0",
        "ZeroDivisionError: heavy",
    ]
    assert all(row.keys() == rows[0].keys() for row in rows)
    missing, division = sorted(logged(), key=lambda report: "heavy" in report)
    assert "braking of coupe failed at {'chassis.mass': 1" in missing
    assert "Traceback" in missing and "raise KeyError(mass)" in missing
    assert 'raise ZeroDivisionError("heavy")' in division


class CrashingJob(SweepJob):
    """It fails outside any case, which ends a worker."""

    def run(self, cases):
        if cases[0]["chassis.mass"] > 1000:
            raise MemoryError("no room")
        return super().run(cases)


@pytest.mark.slow
def test_a_worker_that_fails_is_logged_once_with_its_own_traceback(coupe, processes, logged):
    job = CrashingJob.of(coupe, "braking", {})
    cases = job.grid({"chassis.mass": [1000, 1100, 1200]})
    with ThreadPoolExecutor(1) as executor:
        for how in ({"pool": worker_pool.WorkerPool(1, low_priority=True)}, {"executor": executor}):
            rows = run_cases(job, cases, **how)
            assert ["worker failed" in str(row["error"]) for row in rows] == [False, True, True]
    assert ['raise MemoryError("no room")' in report for report in logged()] == [True, True]


@pytest.mark.slow
def test_workers_start_although_a_users_sim_is_now_on_the_path(
    coupe, expected, processes, logged, tmp_path, monkeypatch
):
    (tmp_path / "sim.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    job, pool = SweepJob.of(coupe, "braking", {}), worker_pool.WorkerPool(1, low_priority=True)
    assert run_cases(job, job.grid(VARY), pool=pool) == expected
    assert len(processes) == 1 and logged() == []


def test_cancelling_keeps_what_was_done_and_leaves_nothing_running(coupe, processes, logged):
    job, cancel, threads = (
        SweepJob.of(coupe, "braking", {}),
        threading.Event(),
        threading.active_count(),
    )
    cases = job.grid({"chassis.mass": np.linspace(1000, 1500, 5000)})
    rows = run_cases(
        job, cases, None, lambda s: s > 1 / 5000 and cancel.set(), cancel, worker_pool.WorkerPool(2)
    )
    assert rows[0]["error"] is None and rows[-1]["error"] == "cancelled" and len(rows) == 5000
    assert threading.active_count() == threads and logged() == []


def test_a_failed_case_is_a_row_with_its_reason(coupe, logged):
    rows = wb.sweep(coupe, "braking", {"brakes.torque": [-1, "much", 0, 6000]})
    assert [row["distance_100_0"] is None for row in rows] == [True, True, True, False]
    for row, words in zip(rows, ("out of range", "not a number", "still doing"), strict=False):
        assert words in row["error"]
    assert logged() == []


def test_options_can_be_fixed_or_varied(coupe):
    rows = wb.sweep(coupe, "braking", {"surface": ["asphalt", "snow"]}, pedal=0.9)
    snow = wb.manoeuvre(coupe, "braking", surface="snow", pedal=0.9)
    assert rows[1] == {"surface": "snow", **snow.metrics, "error": None, "notices": snow.notices}
    assert rows[1]["pedal"] == 0.9


def test_a_case_that_an_assist_shaped_says_so_in_the_table_and_the_ranking(coupe, command):
    _, out, err = command("sweep coupe braking --vary assists.abs=true,false --option pedal=1")
    assisted, plain = csv.DictReader(io.StringIO(out))
    assert list(plain)[-2:] == ["error", "notices"] and "1 with notices" in err
    assert assisted["notices"].startswith("ABS acted") and plain["notices"] == ""
    (row,) = wb.sensitivity(coupe, "braking", "distance_100_0", ["chassis.mass"], pedal=1)
    assert [each.partition(" acted")[0] for each in row["notices"]] == [
        "Lowered: ABS",
        "Raised: ABS",
    ]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "expected a dict"),
        ({"chassis.mas": [1]}, "did you mean 'chassis.mass'"),
        ({"chassis.mass": 1200}, "expected a list"),
        ({"chassis.mass": []}, "empty"),
        ({"chassis.mass": range(10**12)}, "too many cases"),
        ({"chassis.mass": range(1000), "chassis.track": range(1000)}, "too many cases"),
    ],
)
def test_a_bad_sweep_is_refused_before_it_starts(coupe, vary, message):
    with pytest.raises(wb.InputError, match=message):
        wb.sweep(coupe, "braking", vary)


def test_sensitivity_follows_the_closed_form_and_puts_the_largest_first(coupe):
    keys = ["body.height", "tyres.rear.cornering_stiffness", "tyres.front.cornering_stiffness"]
    left_out = "pneumatic_trail", "load_sensitivity", "stiffness_sensitivity", "rolling_resistance"
    plain = {f"tyres.{axle}.{key}": 0 for axle in ("front", "rear") for key in left_out}
    ranking = sensitivity(coupe.with_values(plain), "skidpad", "understeer_gradient", keys)
    assert [row["key"] for row in ranking] == keys[::-1] and ranking[2]["change"] == 0
    # K = (1/cf - 1/cr)/g
    assert ranking[0]["change"] == pytest.approx(-0.05 / 17 / 9.81, rel=0.03)
    assert ranking[1]["change"] == pytest.approx(0.05 / 20 / 9.81, rel=0.03)


def test_ranges_read_as_people_type_them(coupe):
    mass, layout = (coupe.parameters[key] for key in ("chassis.mass", "drivetrain.layout"))
    assert parse_range(mass, "1 t : 1,5 t : 3") == [1000, 1250, 1500]
    assert parse_range(mass, "1,5 t; 2 t") == ["1,5 t", "2 t"]
    assert parse_range(layout, "rwd, fwd") == ["rwd", "fwd"]
    assert parse_range(coupe.parameters["engine.cylinders"], "4:6:9") == [4, 5, 6]


@given(st.text("0123456789:,;.e-² tkg", max_size=16) | st.text(max_size=20))
def test_any_range_gives_values_or_an_input_error(coupe, text):
    try:
        values = parse_range(coupe.parameters["engine.cylinders"], text)
    except wb.InputError:
        return
    assert all(isinstance(value, str | int) for value in values)


def test_the_manoeuvre_command_prints_json_and_saves_a_report_and_the_run(command, tmp_path):
    report, saved = tmp_path / "a.html", tmp_path / "a.csv"
    line = "manoeuvre coupe braking --set chassis.mass=1400 --option surface=wet --json --report"
    code, out, _ = command(line, report, "--out", saved)
    car = wb.load_vehicle("coupe").with_values({"chassis.mass": 1400})
    assert code == 0 and json.loads(out) == wb.manoeuvre(car, "braking", surface="wet").metrics
    assert "<svg" in report.read_text(encoding="utf-8") and wb.load_run(saved)["speed"][-1] < 0.5
    code, out, err = command("manoeuvre coupe braking --set brakes.torque=0")
    assert code == 1 and "not measured" in out and "not finished" in err


def test_the_sweep_command_writes_si_and_the_reasons(command):
    code, out, err = command("sweep coupe braking --vary chassis.mass=0:1400:2")
    failed, good = csv.DictReader(io.StringIO(out))
    assert code == 0 and "out of range" in failed["error"] and "1 failed" in err
    assert failed["distance_100_0 [m]"] == "" and 38 < float(good["distance_100_0 [m]"]) < 46


@pytest.mark.parametrize(
    "line",
    [
        "sweep coupe braking",
        "sweep coupe braking --vary chassis.mass",
        "sweep coupe braking --vary chassis.mass=1:2",
        "sweep coupe braking --vary chassis.mass=1:2:0",
        "sweep coupe braking --rank speed",
        "sweep coupe braking --vary chassis.mass=1000:1200:2 --out mine.toml",
        "manoeuvre brick braking",
        "manoeuvre coupe braking --report no/such/folder.html",
    ],
)
def test_bad_commands_exit_with_two(command, line):
    code, out, err = command(line)
    assert code == 2 and out == "" and err.startswith("error: ")


def test_a_dask_cluster_gives_the_same_table(command, dask, monkeypatch):
    line = "sweep coupe braking --vary chassis.mass=1200:1400:3"
    assert command(line, "--scheduler", dask.scheduler_address)[:2] == command(line)[:2]
    assert dask.scheduler.n_tasks == 3
    monkeypatch.setattr(cluster, "CONNECT_WITHIN", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        code, _, err = command(line, "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}")
    assert code == 2 and "no Dask scheduler answers" in err


def test_pressure_is_perturbed_from_the_files_own_and_not_from_zero(coupe):
    car = coupe.with_values({"tyres.front.file": "road"})
    (row,) = wb.sensitivity(car, "drop", "peak_tyre_load", ["tyres.front.pressure"])
    assert row["value"] == wb.load_tyre("road").pressure > 1e5
    assert row["step"] == pytest.approx(0.05 * row["value"])


@pytest.mark.parametrize(
    ("changes", "key", "value"),
    [
        ({}, "aero.front_ride_height", 0.095),
        ({}, "tyres.front.pressure", 140e3),
        ({"tyres.front.pressure": 0}, "tyres.front.pressure", 200e3),
    ],
)
def test_a_ranking_steps_from_the_value_that_the_car_drives_with(changes, key, value):
    car = wb.load_vehicle("gt").with_values(changes)
    (row,) = wb.sensitivity(car, "sheet", "downforce_100", [key])
    assert (row["value"], row["step"]) == pytest.approx((value, 0.05 * value))
