"""The set-up sheet."""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from presets.text.files import write_text
from presets.text.unit_system import in_shown_units
from presets.vehicles.vehicle import load_vehicle
from ui.cli.common import AsJson, Changes, VehicleName, app, changed, check_output, progress

if TYPE_CHECKING:
    from workbench.sheet.figures import SetupSheet


def _print(sheets: "Sequence[SetupSheet]", names: Sequence[str], formulas: bool) -> None:
    from workbench.sheet.report import all_figures, values_of

    headings = "".join(f"{name[-15:]:>16}" for name in names) * (len(sheets) > 1)
    for section, figures in groupby(all_figures(sheets), lambda each: each.section):
        print(f"{section:36}{headings}".rstrip())
        for figure in figures:
            values = "".join(f"{value:>16}" for value in values_of(figure.name, sheets))
            print(f"  {in_shown_units(figure.title):34}{values}   {figure.name}")
            if formulas:
                print(f"      {figure.explanation}")


@app.command()
def sheet(
    vehicle: VehicleName,
    changes: Changes = None,
    before: Annotated[
        str | None, typer.Option(metavar="VEHICLE", help="Compare with this one, without --set.")
    ] = None,
    formulas: Annotated[
        bool, typer.Option("--formulas", help="Also print each formula, in SI numbers.")
    ] = False,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="HTML", help="Save a page to print, with charts.")
    ] = None,
) -> None:
    """Print the set-up sheet: ride frequencies, load transfer, understeer, brakes and power."""
    from workbench.sheet.figures import setup_sheet
    from workbench.sheet.report import sheet_report

    vehicles = [changed(load_vehicle(vehicle), changes)]
    if before is not None:
        vehicles.append(changed(load_vehicle(before), None))
    check_output(report, ".html", ".htm")
    names = [each.name for each in vehicles]
    if len(set(names)) < len(names):
        names = [f"{names[0]} now", "before"]
    with progress():
        sheets = [setup_sheet(each) for each in vehicles]
        if report:
            write_text(report, sheet_report(sheets, names))
    if as_json:
        compared = {"before": dict(sheets[1])} if before is not None else {}
        print(json.dumps({**sheets[0], **compared}, indent=2))
    else:
        _print(sheets, names, formulas)
