"""Interruptions, workers that die, and clusters."""

import csv
import io
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from workbench.runs.control.controller import as_controller
from workbench.studies import cluster, executors, worker, worker_pool
from workbench.studies.cases import SweepJob
from workbench.studies.running import run_cases

MASSES = {"chassis.mass": [1000, 1100, 1200, 1300]}
LINE = "sweep coupe braking --vary chassis.mass=1000:1300:4"


@pytest.fixture(scope="module")
def expected(coupe):
    return wb.sweep(coupe, "braking", MASSES)


@pytest.fixture
def interrupt_at(monkeypatch):
    """Ctrl+C comes during the case with this number. All cases run in this thread."""

    def arrange(number):
        def in_turn(self, job, cases):
            for index, case in enumerate(cases):
                if index == number:
                    signal.default_int_handler(signal.SIGINT, None)
                yield index, job.run([case])

        monkeypatch.setattr(worker_pool.WorkerPool, "run", in_turn)

    return arrange


def test_ctrl_c_writes_the_finished_rows(command, interrupt_at, tmp_path):
    whole, out = command(LINE)[1], tmp_path / "a.csv"
    interrupt_at(2)
    code, _, err = command(LINE, "--out", out)
    assert code == 130 and "2 cases" in err and "2 more not run" in err
    assert out.read_text().splitlines() == whole.splitlines()[:3]
    interrupt_at(0)
    assert command(LINE, "--out", out)[0] == 130 and len(out.read_text().splitlines()) == 3
    interrupt_at(5)
    code, ranking, _ = command("sweep coupe braking --rank distance_100_0")
    assert code == 130 and len(list(csv.DictReader(io.StringIO(ranking)))) == 2


def test_a_script_finds_the_rows_in_the_interrupt(coupe, expected):
    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        wb.sweep(coupe, "braking", MASSES, progress=interrupt)
    first, *others = caught.value.rows
    assert first == expected[0] and [row["error"] for row in others] == ["cancelled"] * 3


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
@pytest.mark.slow
def test_a_worker_leaves_ctrl_c_to_its_parent(coupe, expected):
    own = worker.Worker(SweepJob.of(coupe, "braking", {}), False)
    try:
        own.start()
        own._process.send_signal(signal.SIGINT)
        assert own.run([{"chassis.mass": 1000.0}]).rows == expected[:1]
    finally:
        own.close()


@pytest.mark.slow
def test_a_controller_may_print_from_outside_python_in_a_worker(coupe, expected, tmp_path):
    (path := tmp_path / "chatty.py").write_text(
        "import os\ndef control(now):\n    if now['time'] == 0:\n        os.write(1, b'hello')\n"
    )
    job = SweepJob.of(coupe, "braking", {}).with_controller(as_controller(path))
    own = worker.Worker(job, False)
    try:
        own.start()
        (row,) = own.run([{"chassis.mass": 1000.0}]).rows
    finally:
        own.close()
    assert row["distance_100_0"] == pytest.approx(expected[0]["distance_100_0"])


def test_an_exception_in_a_thread_fails_its_case_and_the_study_ends(coupe, expected, monkeypatch):
    run = SweepJob.run

    def run_out_of_memory(job, cases):
        if cases[0]["chassis.mass"] == 1100:
            raise MemoryError("no room")
        return run(job, cases)

    monkeypatch.setattr(SweepJob, "run", run_out_of_memory)
    job = SweepJob.of(coupe, "braking", {})
    with worker_pool.StandingPool() as pool:
        rows = run_cases(job, job.grid(MASSES), pool=pool)
    assert rows.pop(1)["error"] == "MemoryError: no room"
    assert rows == [expected[0], *expected[2:]]


class DeadlyJob(SweepJob):
    """One case ends its process."""

    def _run(self, case):
        if case["chassis.mass"] == 1100:
            os._exit(1)
        return super()._run(case)


@pytest.mark.slow
def test_a_case_that_breaks_a_users_pool_fails_alone(coupe, expected, monkeypatch):
    monkeypatch.setattr(worker_pool, "cores", lambda: 1)
    job = DeadlyJob.of(coupe, "braking", {})
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        rows = run_cases(job, job.grid(MASSES), pool)
    assert "its worker failed" in rows.pop(1)["error"]
    assert rows == [expected[0], *expected[2:]]


def test_a_lost_batch_is_tried_again_case_by_case(coupe, expected, monkeypatch):
    sizes, run = [], SweepJob.run

    def lose_the_first(job, cases):
        sizes.append(len(cases))
        if len(sizes) == 1:
            raise ConnectionError
        return run(job, cases)

    monkeypatch.setattr(SweepJob, "run", lose_the_first)
    monkeypatch.setattr(executors, "_BATCHES", 2)
    with ThreadPoolExecutor(1) as pool:
        assert wb.sweep(coupe, "braking", MASSES, executor=pool) == expected
    assert sizes == [2, 2, 1, 1]


@pytest.fixture
def client(dask):
    with dask.get_client() as own:
        yield own


@pytest.mark.slow
def test_a_client_is_an_executor(coupe, expected, client):
    for executor in (client, client.get_executor()):
        assert wb.sweep(coupe, "braking", MASSES, executor=executor) == expected
    client.close()
    with pytest.raises(wb.InputError, match="the Dask client is closed"):
        wb.sweep(coupe, "braking", MASSES, executor=client)


def test_workers_need_none_of_the_users_files(coupe, client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    turn = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    points = "".join(f"{30 * np.cos(each)},{30 * np.sin(each)},6,6\n" for each in turn)
    Path("ring.csv").write_text("x_m,y_m,w_tr_right_m,w_tr_left_m\n" + points)
    wb.load_tyre("slick").save("mine.tir")
    vary = {"map": ["ring.csv", Path("ring.csv"), "gone.csv"], "tyres.rear.file": ["mine.tir"]}
    here = wb.sweep(coupe, "lap", vary)
    assert [row["error"] is None for row in here] == [True, True, False]
    assert "gone.csv" in here[2]["error"]
    submit = cluster.Cluster.submit

    def without_the_files(self, cases):
        for each in list(tmp_path.glob("*.*")):
            each.unlink()
        return submit(self, cases)

    monkeypatch.setattr(cluster.Cluster, "submit", without_the_files)
    assert wb.sweep(coupe, "lap", vary, executor=client) == here


def test_a_worker_of_another_version_is_refused(coupe, client, monkeypatch):
    ours = cluster.build()

    def build():
        elsewhere = threading.current_thread() is not threading.main_thread()
        return "0.0.9 (0123abcd)" if elsewhere else ours

    monkeypatch.setattr(cluster, "build", build)
    with pytest.raises(wb.InputError, match=r"needs this same .* tcp://127.0.0.1:\d+ has 0.0.9"):
        wb.sweep(coupe, "braking", MASSES, executor=client)
    with pytest.raises(wb.InputError, match="this worker has Vehicle Workbench"):
        cluster.run_sent("0.0.9 (0123abcd)", b"", b"")


@pytest.mark.slow
def test_a_cluster_without_workers_says_so(command, dask, monkeypatch):
    for name in ("RETURN_WITHIN", "CONNECT_WITHIN"):
        monkeypatch.setattr(cluster, name, 0.5)
    monkeypatch.setattr(cluster, "_COUNT_EVERY", 0.1)
    submit, sent = cluster.Cluster.submit, []

    def lose_the_worker_after_one(self, cases):
        sent.append(submit(self, cases))
        if len(sent) == 1:
            sent[0].result()
            (only,) = dask.workers.values()
            dask.sync(only.close)
        return sent[-1]

    monkeypatch.setattr(cluster.Cluster, "submit", lose_the_worker_after_one)
    code, out, err = command(LINE, "--scheduler", dask.scheduler_address)
    assert code == 1 and "no worker is left on the Dask cluster, so 3 cases did not run" in err
    errors = [row["error"] for row in csv.DictReader(io.StringIO(out))]
    assert errors == ["", *[cluster.NO_WORKER] * 3]
    code, _, err = command(LINE, "--scheduler", dask.scheduler_address)
    assert code == 2 and "has no workers" in err
