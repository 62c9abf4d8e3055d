"""The modes of straight running."""

import csv
import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from presets.checking import about
from presets.library import load_vehicle
from sim.errors import InputError
from ui.cli.common import Changes, VehicleName, app, changed, check_folder, progress
from workbench.stability import SPEED, Stability, stability


def _print(found: Stability) -> None:
    """One row a speed. A mode that does not exist there leaves its cells empty."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    parts = [f"{name}.{part} [1/s]" for name in found.named for part in ("real", "imag")]
    writer.writerow(["speed [m/s]", *parts])
    for i, speed in enumerate(found.speeds):
        numbers = [part for each in found.named.values() for part in (each[i].real, each[i].imag)]
        writer.writerow("" if math.isnan(each) else f"{each:.6g}" for each in (speed, *numbers))


def _plot(found: Stability, path: Path) -> None:
    try:
        from PySide6.QtGui import QGuiApplication

        from ui.theme import LIGHT
        from ui.tyres.export import save_charts
    except ImportError as error:
        raise InputError(f"--plot needs Qt, which cannot be loaded: {error}") from None
    headless = ["-platform", "offscreen"] * (sys.platform == "linux")
    _fonts = QGuiApplication.instance() or QGuiApplication(["workbench", *headless])
    save_charts([found.chart(), found.chart(frequency=True)], path, LIGHT)


@app.command("modes")
def find_modes(
    vehicle: VehicleName,
    speeds: Annotated[
        str | None, typer.Option(metavar="LOW:HIGH:COUNT", help="In m/s; or A,B,C.")
    ] = None,
    changes: Changes = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the charts; also .svg or .csv.")
    ] = None,
) -> None:
    """Print the eigenvalues of straight running against speed, as CSV."""
    from workbench.sweeps.table import parse_range

    loaded = changed(load_vehicle(vehicle), changes)
    with about("--speeds"):
        chosen = None if speeds is None else parse_range(SPEED, speeds)
    check_folder(plot)
    with progress():
        found = stability(loaded, chosen)
    if plot:
        _plot(found, plot)
    _print(found)
    print(f"{found.name}: {found.summary}", file=sys.stderr)
