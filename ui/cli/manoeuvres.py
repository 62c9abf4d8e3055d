"""Manoeuvres and sweeps."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from presets.text.files import write_text
from presets.text.unit_system import in_shown_units
from presets.text.wording import counted
from presets.vehicles.vehicle import load_vehicle
from sim.core.errors import InputError, about
from sim.core.parameters import Value
from ui.cli.common import (
    INTERRUPTED,
    AsJson,
    Changes,
    Scheduler,
    Tied,
    VehicleName,
    app,
    changed,
    check_folder,
    check_not_read,
    check_output,
    flag_pairs,
    parse_changes,
    progress,
    tell,
)
from ui.cli.controllers import ControllerPath, ControllerRate, controller_of, prints_kept_apart
from workbench.files import check_room, check_suffix
from workbench.recording.stepping import RATE

if TYPE_CHECKING:  # the commands import these themselves, so that the window starts without them
    from workbench.manoeuvres.results.result import ManoeuvreResult
    from workbench.studies.cases import SweepJob

Name = Annotated[str, typer.Argument(metavar="NAME", help="`workbench list` names them.")]
Options = Annotated[
    list[str] | None,
    typer.Option(
        "--option", metavar="KEY=VALUE", help="Such as surface=wet; in SI, or with a unit."
    ),
]


def _job(
    vehicle: str, changes: list[str] | None, name: str, options: list[str] | None
) -> "SweepJob":
    from workbench.studies.cases import SweepJob
    from workbench.studies.subjects import subject_named

    loaded, given = load_vehicle(vehicle), flag_pairs("--option", options, "KEY=VALUE")
    for key in parse_changes(changes):
        if key in subject_named(name).options and key not in loaded:
            raise InputError(f"--set {key}: this belongs to the manoeuvre; use --option")
    for key in given:
        if key in loaded and key not in subject_named(name).options:
            raise InputError(f"--option {key}: this belongs to the vehicle; use --set")
    return SweepJob.of(changed(loaded, changes), name, given)


def _map_of(options: list[str] | None) -> str | None:
    """As it was named, which may be a CSV file."""
    return flag_pairs("--option", options, "KEY=VALUE").get("map")


def _print_metrics(results: "list[ManoeuvreResult]") -> None:
    if len(results) > 1:
        print(f"{'':34}{'Now':>14}{'Before':>14}")
    for key in results[0].metrics:
        metric = results[0].manoeuvre.metrics[key]
        values = "".join(f"{metric.spelled(each.metrics.get(key)):>14}" for each in results)
        print(f"{in_shown_units(metric.title):34}{values}   {key}")


def _print_notices(result: "ManoeuvreResult", heading: str, job: "SweepJob") -> None:
    sys.stdout.flush()
    for notice in result.notices:
        if notice not in job.vehicle.notices:  # which were printed as it was loaded
            tell(f"{heading}: {notice}")


@app.command()
def manoeuvre(
    vehicle: VehicleName,
    name: Name,
    changes: Changes = None,
    options: Options = None,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="HTML", help="Save a report with plots.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the run.")] = None,
    before: Annotated[
        str | None,
        typer.Option(
            metavar="VEHICLE", help="Compare with this one, without --set or --controller."
        ),
    ] = None,
    controller: ControllerPath = None,
    controller_rate: ControllerRate = None,
) -> None:
    """Drive a manoeuvre and print its metrics. Exits with 1 if the vehicle cannot finish it."""
    from workbench.manoeuvres.results.result import perform
    from workbench.studies.cases import SweepJob
    from workbench.studies.subjects import SHEET

    job = _job(vehicle, changes, name, options)
    if job.manoeuvre is SHEET:
        raise InputError(f"the sheet is not driven; use: workbench sheet {vehicle}")
    earlier = None
    if before is not None:
        earlier = SweepJob.of(
            load_vehicle(before), name, flag_pairs("--option", options, "KEY=VALUE")
        )
    check_output(report, ".html", ".htm")
    check_folder(out and check_suffix(out))
    if out:
        check_room(out, job.vehicle, 0, RATE)
    check_not_read(out, _map_of(options))
    users = controller_of(controller, controller_rate)
    with prints_kept_apart(), progress() as show:
        job.compile()
        show(0.0)
        result = perform(job.manoeuvre, job.vehicle, job.options, users)
        baseline = perform(job.manoeuvre, earlier.vehicle, earlier.options) if earlier else None
    if report:
        result.save_report(report, baseline)
    if out:
        result.run.save(out)
    if as_json:
        error = {} if result.finished else {"error": result.reason}
        compared = {"before": baseline.metrics} if baseline else {}
        print(json.dumps({**result.metrics, **compared, **error}, indent=2))
    else:
        _print_metrics([result, baseline] if baseline else [result])
    _print_notices(result, "notice", job)
    if baseline:
        _print_notices(baseline, "before", job)
        if not baseline.finished:
            tell(f"before: not finished: {baseline.reason}")
    if not result.finished:
        tell(f"not finished: {result.reason}")
        raise typer.Exit(1)


def _ranges(job: "SweepJob", vary: list[str] | None) -> dict[str, list[Value]]:
    from workbench.studies.table import parse_range

    ranges = {}
    for key, text in flag_pairs("--vary", vary, "KEY=LOW:HIGH:COUNT").items():
        with about(f"--vary {key}"):
            ranges[key] = parse_range(job.variable(key), text)
    return ranges


@app.command()
def sweep(
    vehicle: VehicleName,
    name: Name,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=LOW:HIGH:COUNT", help="Or KEY=A,B,C; may be repeated."),
    ] = None,
    rank: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Instead, rank what it is sensitive to.")
    ] = None,
    changes: Changes = None,
    options: Options = None,
    scheduler: Scheduler = None,
    out: Annotated[Path | None, typer.Option(metavar="CSV", help="Or print it.")] = None,
    tied: Tied = None,
    controller: ControllerPath = None,
    controller_rate: ControllerRate = None,
) -> None:
    """Drive a manoeuvre with each combination of values. Exits with 1 if every case fails.
    The NAME `sheet` gives the set-up sheet's figures.
    After Ctrl+C it writes the cases that had finished."""
    from workbench.studies.cluster import NO_WORKER, cluster_at
    from workbench.studies.ranking import perturbed_cases, ranked
    from workbench.studies.running import CANCELLED, Interrupted, run_cases
    from workbench.studies.subjects import subject_and_metric
    from workbench.studies.table import ranking_csv, sweep_csv

    if rank:
        name, rank = subject_and_metric(name, rank)
    job = _job(vehicle, changes, name, options).with_ties(flag_pairs("--tied", tied, "KEY=FORMULA"))
    with prints_kept_apart():
        job = job.with_controller(controller_of(controller, controller_rate))
    if bool(vary) == bool(rank):
        raise InputError("give either --vary KEY=LOW:HIGH:COUNT or --rank METRIC")
    if rank:
        job.metric(rank)
    cases = perturbed_cases(job) if rank else job.grid(_ranges(job, vary))
    check_output(out, ".csv")
    check_not_read(out, _map_of(options))
    with cluster_at(scheduler) if scheduler else nullcontext() as executor, progress() as report:
        if executor is None:
            job.compile()
        report(0.0)
        try:
            with prints_kept_apart():
                rows = run_cases(job, cases, executor, report)
        except Interrupted as interrupted:
            rows = interrupted.rows
    finished = sum(row["error"] != CANCELLED for row in rows)
    shown = ranked(job, rank, cases, rows) if rank else rows
    if not (shown := [row for row in shown if row["error"] != CANCELLED]):
        print("interrupted before there was anything to write", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)
    table = ranking_csv(job, rank, shown) if rank else sweep_csv(job, shown)
    if out:
        write_text(out, table)
    else:
        sys.stdout.write(table)
    failed = sum(row["error"] not in (None, CANCELLED) for row in rows)
    summary = f"{counted(finished, 'case')}, of which {failed} failed"
    if noticed := sum(bool(row["notices"]) for row in rows):
        summary += f"; {noticed} with notices, in the last column"
    print(summary, file=sys.stderr)
    if job.manoeuvre.caveat:
        tell(f"notice: {job.manoeuvre.caveat}")
    if finished < len(rows):
        print(f"interrupted, with {len(rows) - finished} more not run", file=sys.stderr)
        raise typer.Exit(INTERRUPTED)
    if lost := sum(row["error"] == NO_WORKER for row in rows):
        print(f"error: {NO_WORKER}, so {counted(lost, 'case')} did not run", file=sys.stderr)
    if lost or failed == len(rows):
        raise typer.Exit(1)
