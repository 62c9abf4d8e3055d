"""Comparing a vehicle with logs of a real one, and fitting it to them."""

import json
import math
import os
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError
from ui.cli.common import (
    INTERRUPTED,
    AsJson,
    Changes,
    Scheduler,
    Tied,
    VehicleName,
    app,
    changed,
    check_not_read,
    check_output,
    flag_pairs,
    print_columns,
    print_notices,
    progress,
    range_ends,
)

if TYPE_CHECKING:
    from workbench.studies.fitting import Suggestion, VehicleFit

Channels = Annotated[
    list[str] | None,
    typer.Option("--channel", metavar="NAME", help="Use only these channels; may be repeated."),
]
Surface = Annotated[str, typer.Option(metavar="NAME", help="That the logs were driven on.")]


@app.command()
def compare(
    vehicle: VehicleName,
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A data logger's file, or a run.")],
    changes: Changes = None,
    channels: Channels = None,
    surface: Surface = "asphalt",
    as_json: AsJson = False,
) -> None:
    """Replay a log's steering and speed on a vehicle, and give each channel's RMS error."""
    from workbench.studies import comparison
    from workbench.studies.comparison.overlays import channel_axis, error_words

    loaded = changed(load_vehicle(vehicle), changes)
    with progress():
        match = comparison.compare(loaded, log, channels or None, surface=surface)
    if as_json:
        print(json.dumps({"errors": match.errors, "notices": match.notices}, indent=2))
    else:
        errors = [(k, error_words(channel_axis(loaded, k), v)) for k, v in match.errors.items()]
        print_columns([("Channel", "RMS error"), *errors])
    print_notices(match.notices)


def _varied(given: list[str]) -> dict[str, Any] | None:
    parts = [each.partition("=") for each in given]
    ends = {key: range_ends("--vary", key, text) if equals else None for key, equals, text in parts}
    return {key.strip().lower(): each for key, each in ends.items()} or None


def _is_key(vehicle: Vehicle, argument: str) -> bool:
    """As the second of `--vary A B` is, which the parser takes for a log."""
    key = argument.partition("=")[0].lower()
    tables = {each.partition(".")[0] for each in vehicle}
    is_pattern = "*" in key and key.partition(".")[0] in tables
    return (key in vehicle or is_pattern) and not os.path.exists(argument)


def _print_suggestions(vehicle: Vehicle, suggestions: "list[Suggestion]", as_json: bool) -> None:
    from workbench.studies.comparison.overlays import error_words
    from workbench.studies.fitting.tables import parameter_axis

    if as_json:
        print(json.dumps({each.key: each.reason or None for each in suggestions}, indent=2))
        return
    lines: list[tuple[str, ...]] = [("Parameter", "Expect")]
    for key, uncertainty, reason in suggestions:
        expected = "no" if reason else f"± {error_words(parameter_axis(vehicle, key), uncertainty)}"
        lines.append((key, expected, "", reason))
    print_columns(lines)


def _print_fit(found: "VehicleFit", as_json: bool) -> None:
    from workbench.studies.fitting.tables import error_tables, parameter_rows, sensor_rows

    if as_json:
        names = ["values", "uncertainty", "unsettled", "confounded", "at_bound", "sensors"]
        names += ["sensor_uncertainty", "errors", "held_out_errors", "notices", "finished"]
        fields = {name: getattr(found, name) for name in names}
        fields["sensors"] = {name: each._asdict() for name, each in found.sensors.items()}
        fields["uncertainty"] = {
            k: v if v < math.inf else None for k, v in found.uncertainty.items()
        }
        print(json.dumps(fields, indent=2), flush=True)
        return
    lines: list[tuple[str, ...]] = [("Parameter", "Fitted", "Was"), *parameter_rows(found)]
    if sensors := list(sensor_rows(found)):
        lines += [(), ("Sensor", "Fitted", "Was"), *sensors]
    for title, rows in error_tables(found).items():
        lines += [(), (title, "After", "Before")]
        lines += [
            (*row[:3], f"{row.uncorrected} with no sensor corrections" * bool(sensors))
            for row in rows
        ]
    print_columns(lines)


@app.command()
def fit(
    vehicle: VehicleName,
    logs: Annotated[list[str], typer.Argument(metavar="LOG...", help="Loggers' files, or runs.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help="Or KEY=LOW:HIGH, or a pattern such as 'tyres.*.friction'; may be repeated. "
            "Without it, those that the logs can settle.",
        ),
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        typer.Option(metavar="LOG|LAP", help="A log, or a lap's number, that only judges the fit."),
    ] = None,
    sensors: Annotated[
        list[str] | None,
        typer.Option(
            "--sensor",
            metavar="NAME",
            help="A correction to fit, such as ay.offset, or none. Without it, the clear ones.",
        ),
    ] = None,
    channels: Channels = None,
    tied: Tied = None,
    changes: Changes = None,
    surface: Surface = "asphalt",
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Only say which parameters the logs can settle.")
    ] = False,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option(metavar="TOML", help="Save it as a preset.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="HTML", help="Save a report.")] = None,
) -> None:
    """Fit a vehicle's parameters to logs of the real one. After Ctrl+C it gives the best so far."""
    from workbench.studies.cluster import cluster_at
    from workbench.studies.fitting.fitter import Fitter, InterruptedFit
    from workbench.studies.fitting.laps import split_logs
    from workbench.studies.fitting.problem import FitProblem

    loaded, status = changed(load_vehicle(vehicle), changes), 0
    keys = [each for each in logs if vary and _is_key(loaded, each)]
    files = [each for each in logs if each not in keys]
    kept_out = [int(each) if each.isdecimal() else each for each in hold_out or ()]
    check_output(out, ".toml")
    check_output(report, ".html")
    for path in (out, report):
        if suggest and path:
            raise InputError("--suggest fits nothing, so there is nothing to save")
        check_not_read(path, loaded.path, *files, *kept_out)
    problem = FitProblem.of(
        loaded,
        *split_logs(files, kept_out),
        _varied([*(vary or ()), *keys]),
        channels or None,
        [each for each in sensors if each.lower() != "none"] if sensors else None,
        flag_pairs("--tied", tied, "KEY=FORMULA"),
        surface,
    )
    with cluster_at(scheduler) if scheduler else nullcontext() as executor, progress() as show:
        fitter = Fitter(problem, executor, lambda share: show(share, "Fitting"))
        try:
            found = fitter.suggest() if suggest else fitter.fit()
        except InterruptedFit as interrupted:
            found, status = interrupted.best, INTERRUPTED
    if isinstance(found, list):
        _print_suggestions(loaded, found, as_json)
        return
    _print_fit(found, as_json)
    print_notices(found.notices)
    if out:
        found.vehicle.save(out)
    if report:
        found.save_report(report)
    if status:
        raise typer.Exit(status)
