"""Finding the best set-up."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from presets.text.unit_system import shown_text
from presets.text.wording import counted
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError
from sim.core.parameters import Number, Series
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
    progress,
    range_ends,
    tell,
)

if TYPE_CHECKING:
    from workbench.studies.optimisation.optimum import Optimum
    from workbench.studies.optimisation.problem import Problem


def _items(text: str) -> list[str]:
    return text.strip("[] ").split(";" if ";" in text else ",")


def _span(vehicle: Vehicle, key: str, text: str) -> list[Any]:
    if not isinstance(parameter := vehicle.parameters.get(key), Number | Series):
        return _items(text)
    if None in (ends := range_ends("--vary", key, text)):
        raise InputError(f"--vary {key}: a range needs both of its ends")
    return ends if isinstance(parameter, Number) else [_items(str(end)) for end in ends]


def _options(given: list[str] | None, metrics: list[str]) -> dict[str, dict[str, str]]:
    """One with no manoeuvre before it is for each that has it."""
    from workbench.studies.subjects import subject_named

    used = [subject_named(name.partition(".")[0]) for name in metrics]
    options: dict[str, dict[str, str]] = {}
    pairs = flag_pairs("--option", given, "KEY=VALUE")
    for key in sorted(pairs, key=lambda key: "." in key):
        source, _, option = key.rpartition(".")
        having = [each for each in used if option in each.options] or used
        for manoeuvre in [subject_named(source)] if source else having:
            options.setdefault(manoeuvre.name, {})[option] = pairs[key]
    return options


def _figure(vehicle: Vehicle, key: str) -> str:
    if isinstance(parameter := vehicle.parameters[key], Number):
        return shown_text(vehicle[key], parameter.unit, parameter.shown_in, 5)
    if isinstance(parameter, Series):
        return ",".join(f"{item:.4g}" for item in vehicle[key])
    return str(vehicle[key]).lower()


def _print_table(problem: "Problem", best: "Optimum") -> None:
    lines = [("Parameter", "Best", "Was")]
    lines += [(k, _figure(best.vehicle, k), _figure(problem.vehicle, k)) for k in best.values]
    lines += [("", "", ""), ("Metric", "Best", "Wanted")]
    for goal in problem.goals:
        wanted = goal.wanted + "   not met" * (not goal.met_by(best.metrics))
        lines.append((goal.name, goal.metric.spelled(best.metrics[goal.name]), wanted))
    first, second = (max(len(line[column]) for line in lines) for column in (0, 1))
    for name, figure, other in lines:
        print(f"{name:{first}}   {figure:>{second}}   {other}".rstrip())


@app.command()
def optimise(
    vehicle: VehicleName,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=LOW:HIGH", help="Or KEY=A,B for a choice; may be repeated."),
    ] = None,
    minimise: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Such as acceleration.time_0_100.")
    ] = None,
    maximise: Annotated[str | None, typer.Option(metavar="METRIC", help="Likewise.")] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="METRIC=VALUE", help="May be repeated.")
    ] = None,
    limit: Annotated[
        list[str] | None,
        typer.Option(metavar="METRIC=LOW:HIGH", help="One end may be empty; may be repeated."),
    ] = None,
    tied: Tied = None,
    changes: Changes = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="KEY=VALUE", help="Such as braking.surface=wet."),
    ] = None,
    most_cases: Annotated[int | None, typer.Option(metavar="N", help="Stop after these.")] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    out: Annotated[Path | None, typer.Option(metavar="TOML", help="Save it as a preset.")] = None,
) -> None:
    """Find the values that minimise or maximise a metric, or meet targets. Exits with 1 if a
    target or a limit is not met. After Ctrl+C it gives the best so far."""
    from workbench.studies.cluster import cluster_at
    from workbench.studies.optimisation.metrics_job import full_name
    from workbench.studies.optimisation.optimiser import InterruptedSearch, Optimiser
    from workbench.studies.optimisation.problem import Problem

    loaded = changed(load_vehicle(vehicle), changes)
    targets = flag_pairs("--target", target, "METRIC=VALUE")
    limits = {
        name: range_ends("--limit", name, text)
        for name, text in flag_pairs("--limit", limit, "METRIC=LOW:HIGH").items()
    }
    named = [full_name(loaded, name) for name in (minimise, maximise, *targets, *limits) if name]
    chosen, ties = _options(options, named), flag_pairs("--tied", tied, "KEY=FORMULA")
    varied = flag_pairs("--vary", vary, "KEY=LOW:HIGH")
    spans = {key: _span(loaded, key, text) for key, text in varied.items()}
    problem = Problem.of(
        loaded, spans, minimise, maximise, targets, limits, ties, chosen, most_cases
    )
    check_output(out, ".toml")
    check_not_read(out, loaded.path, *(each.get("map") for each in chosen.values()))
    optimiser, status, first = Optimiser(problem), 0, problem.goals[0]
    with cluster_at(scheduler) if scheduler else nullcontext() as executor, progress() as show:

        def report(share: float) -> None:
            figure = first.metric.spelled(optimiser.best().metrics[first.name])
            show(share, f"{first.metric.title}, best of {len(optimiser.rows)}: {figure}")

        try:
            best = optimiser.run(executor, report)
        except InterruptedSearch as interrupted:
            best, status = interrupted.best, INTERRUPTED
    if as_json:
        names = "values", "metrics", "met", "unmet", "notices", "finished"
        print(json.dumps({name: getattr(best, name) for name in names}, indent=2))
    elif best.values:
        _print_table(problem, best)
    sys.stdout.flush()
    if out and best.values:
        best.vehicle.save(out)
    print(counted(len(best.rows), "case"), file=sys.stderr)
    for heading, sentences in (("notice", best.notices), ("not met", best.unmet.values())):
        for sentence in sentences:
            tell(f"{heading}: {sentence}")
    if status or not best.met:
        raise typer.Exit(status or 1)
