"""What the commands share."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from presets.text.documents import parse_value
from presets.text.unit_system import in_shown_units
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, about, quoted

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)

VehicleName = Annotated[str, typer.Argument(metavar="VEHICLE", help="A shipped name or a file.")]
MapName = Annotated[str, typer.Option("--map", metavar="M", help="A shipped name or a file.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter; may be repeated."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, in SI.")]
Tied = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=FORMULA", help="A parameter that follows others; may be repeated."),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
INTERRUPTED = 130  # the exit status, as in a shell
_PROGRESS_AFTER = 1.5  # s


def parse_changes(changes: list[str] | None) -> dict[str, object]:
    values = {}
    for change in changes or []:
        key, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"--set {quoted(change)}: expected KEY=VALUE")
        with about(f"--set {key}"):
            values[key.strip().lower()] = parse_value(value)
    return values


def flag_pairs(flag: str, given: list[str] | None, form: str) -> dict[str, str]:
    pairs = {}
    for each in given or []:
        key, equals, value = each.partition("=")
        key = key.strip().lower()
        if not equals:
            raise InputError(f"{flag} {quoted(each)}: expected {form}")
        if key in pairs:
            raise InputError(f"{flag} {key}: given twice")
        pairs[key] = value.strip()
    return pairs


def range_ends(flag: str, key: str, text: str) -> list[str | None]:
    if text.count(":") != 1:
        raise InputError(f"{flag} {key}: expected LOW:HIGH, not {quoted(text)}")
    return [end.strip() or None for end in text.split(":")]


def changed(vehicle: Vehicle, changes: list[str] | None) -> Vehicle:
    edited = vehicle.with_values(parse_changes(changes)) if changes else vehicle
    print_notices(edited.notices)
    return edited


def tell(sentence: str) -> None:
    """On standard error, in the units shown."""
    print(in_shown_units(sentence), file=sys.stderr)


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        tell(f"notice: {notice}")


def print_columns(lines: list[tuple[str, ...]]) -> None:
    """Names to the left, two columns of figures to the right, and then any remark."""
    rows = [(*line, "", "", "", "")[:4] for line in lines]
    names, first, second = (max(len(row[column]) for row in rows) for column in range(3))
    for name, figure, other, remark in rows:
        print(f"{name:{names}}   {figure:>{first}}   {other:>{second}}   {remark}".rstrip())
    sys.stdout.flush()


def check_folder(path: Path | None) -> None:
    """Before the work, not after it."""
    if path is None:
        return
    if os.path.isdir(path):
        raise InputError(f"{path}: cannot save: it is a folder")
    if not os.path.isdir(path.parent):
        raise InputError(f"{path}: cannot save: its folder does not exist")


def check_output(path: Path | None, *suffixes: str) -> None:
    """So that a slip of the hand never overwrites a preset."""
    check_folder(path)
    if path and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: unknown format; allowed: {', '.join(suffixes)}")


def _is_file(name: object) -> bool:
    return isinstance(name, str | Path) and os.path.isfile(name)


def check_not_read(path: Path | None, *sources: object) -> None:
    """So that a result never replaces what it was made from. A source need not be a file."""
    for source in sources:
        if _is_file(path) and _is_file(source) and os.path.samefile(str(path), str(source)):
            raise InputError(f"{path}: this is one of the command's own inputs; save it elsewhere")


@contextmanager
def progress() -> Iterator[Callable[..., None]]:
    """Silent unless the work takes a while. It is told the share done, and perhaps a caption."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    display = Progress(console=console, transient=True, disable=not console.is_terminal)
    task, running = display.add_task("Simulating", total=None), threading.Event()

    def show() -> None:
        if not running.is_set():
            print("Starting. The first run of a kind of vehicle compiles it.", file=sys.stderr)
        display.start()

    def report(share: float, caption: str | None = None) -> None:
        running.set()
        display.update(
            task, total=1.0, completed=share, description=caption and in_shown_units(caption)
        )

    timer = threading.Timer(_PROGRESS_AFTER, show)
    timer.start()
    try:
        yield report
    finally:
        timer.cancel()
        timer.join()
        if console.is_terminal:
            display.stop()
