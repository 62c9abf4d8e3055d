"""Converting run files."""

from pathlib import Path
from typing import Annotated

import typer

from sim.core.errors import InputError, quoted
from ui.cli.common import app, check_folder, check_not_read, print_notices
from workbench.files import READ, check_suffix
from workbench.runs.run import Run, load_run


def _parse_columns(columns: list[str]) -> dict[str, str | None]:
    if bad := [each for each in columns if "=" not in each]:
        raise InputError(f"--column {quoted(bad[0])}: expected HEADING=CHANNEL")
    return {heading: match for heading, _, match in (each.rpartition("=") for each in columns)}


@app.command()
def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A .run, .csv, .mf4, .vbo or .gpx.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="A .run, .csv, .mf4 or .wav.")],
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            metavar="HEADING=CHANNEL",
            help="Match a logger's column, as in 'G Lat=-ay [g]'; may be repeated.",
        ),
    ] = None,
    rate: Annotated[
        str | None, typer.Option(metavar="HZ", help="Resample a log to even steps from t = 0.")
    ] = None,
) -> None:
    """Convert a run or a logger's file to another format."""
    from workbench.runs.logs import load_log

    check_folder(check_suffix(target))
    check_not_read(target, source)
    if columns or rate:
        if check_suffix(source, READ).suffix.lower() == ".run":
            raise InputError("--column and --rate are for logs, not .run files")
        run: Run = load_log(source, _parse_columns(columns or []), rate)
    else:
        run = load_run(source)
    print_notices(run.notices)
    run.save(target)
