"""Studying a tyre."""

from pathlib import Path
from typing import Annotated

import typer

from presets.schema.checking import check
from presets.tyres.files import MODELS
from presets.tyres.tyre import load_tyre
from sim.core.errors import InputError, about
from sim.core.parameters import choice
from ui.cli.common import (
    Changes,
    app,
    check_folder,
    check_not_read,
    parse_changes,
    print_notices,
    progress,
    tell,
)


@app.command("tyre")
def study_tyre(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE", help="A .tir file, a shipped tyre or a law; a fit needs none."
        ),
    ] = None,
    points: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Print the forces at these loads and slips.")
    ] = None,
    fit: Annotated[
        list[Path] | None,
        typer.Option(metavar="CSV", help="Fit to these forces. With --model, it may be repeated."),
    ] = None,
    changes: Changes = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the curves; also .svg or .csv.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="TIR", help="Save the tyre.")] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The full formula to fit or save: mf61, or pac2002 for Chrono."
        ),
    ] = None,
    axes: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The signs in --fit: iso, sae, adapted-sae or adapted-iso."
        ),
    ] = None,
) -> None:
    """Check a tyre and print its main figures, or its forces at given points."""
    from ui.cli import tyre_output
    from workbench.tyres.fitting import fit_tyre

    if source is None and not fit:
        raise InputError("name a tyre, as in: workbench tyre sport; or fit one with --fit CSV")
    tyre = load_tyre("compact" if source is None else source).with_values(parse_changes(changes))
    if model:
        with about("--model"):
            model = check(choice("mf61", MODELS, ""), model)
    if model and not out and not (fit and model == "mf61"):
        raise InputError("--model says how to save the tyre, so it needs --out")
    if axes and not fit:
        raise InputError("--axes gives the signs of measured points, so it needs --fit")
    check_folder(plot)
    check_folder(out)
    check_not_read(plot, points, *fit or ())
    if model:  # a conversion leaves out what the model has no place for
        check_not_read(out, source)
    fitted = None
    if fit and model:
        with progress() as report:
            fitted = fit_tyre(fit, tyre, "mf61", axes=axes, progress=report)
    elif fit:
        fitted = fit_tyre(fit, tyre, axes=axes)
    print_notices(fitted.notices if fitted else tyre.notices)
    tyre = fitted.tyre if fitted else tyre
    if plot:
        tyre_output.plot(tyre, fitted, plot)
    if out:
        saved = tyre.save(out, model)
        if tyre.formula is not None and saved.description != tyre.description:
            tell(f"notice: {saved.description}")
    if points:
        tyre_output.print_forces(tyre, points)
    elif fitted:
        tyre_output.print_fit(fitted)
    else:
        tyre_output.print_figures(tyre)
