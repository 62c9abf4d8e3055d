"""The command line. Results go to standard output, and everything else to standard error."""

import gc
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from presets.checking import about, check_number
from presets.documents import parse_value
from presets.library import Map, Vehicle, check_suits, load_map, load_vehicle
from presets.tyre import load_tyre
from presets.tyre_files import shipped_names
from sim.errors import InputError, SimulationError, quoted
from sim.parameters import number
from workbench.run import check_suffix
from workbench.script import read_script
from workbench.simulation import RATE, simulate
from workbench.version import __version__

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

VehicleName = Annotated[str, typer.Argument(metavar="VEHICLE", help="A shipped name or a file.")]
MapName = Annotated[str, typer.Option("--map", metavar="M", help="A shipped name or a file.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter; may be repeated."),
]
_PROGRESS_AFTER = 1.5  # s
_SECONDS = number(0, "s", 0, 1e6, "")


def _settings(changes: list[str] | None) -> dict[str, object]:
    values = {}
    for change in changes or []:
        key, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"--set {quoted(change)}: expected KEY=VALUE")
        with about(f"--set {key}"):
            values[key.strip().lower()] = parse_value(value)
    return values


def _changed(vehicle: Vehicle, changes: list[str] | None) -> Vehicle:
    edited = vehicle.with_values(_settings(changes)) if changes else vehicle
    for notice in edited.notices:
        print(f"notice: {notice}", file=sys.stderr)
    return edited


def _check_folder(path: Path | None) -> None:
    """Before the work, not after it."""
    if path is not None and (os.path.isdir(path) or not os.path.isdir(path.parent)):
        raise InputError(f"{path}: cannot save: it is a folder, or its folder does not exist")


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """Silent unless the work takes a while."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    display = Progress(console=console, transient=True, disable=not console.is_terminal)
    task, running = display.add_task("Simulating", total=None), threading.Event()

    def show() -> None:
        if not running.is_set():
            print("Compiling the simulation; this happens only once.", file=sys.stderr)
        display.start()

    def report(share: float) -> None:
        running.set()
        display.update(task, total=1.0, completed=share)

    timer = threading.Timer(_PROGRESS_AFTER, show)
    timer.start()
    try:
        yield report
    finally:
        timer.cancel()
        timer.join()
        if console.is_terminal:
            display.stop()


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Drive a vehicle and see every force that moves it. With no command, open the window."""
    if version:
        print(f"Vehicle Workbench {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        open_window()


@app.command("open")
def open_window(
    vehicle: Annotated[
        str | None, typer.Argument(metavar="[VEHICLE]", help="A shipped name or a file.")
    ] = None,
    map: Annotated[str | None, typer.Option(metavar="M", help="A shipped name or a file.")] = None,
    changes: Changes = None,
    autopilot: Annotated[bool, typer.Option("--autopilot", help="Drive the route.")] = False,
    mute: Annotated[bool, typer.Option("--mute", help="Start without sound.")] = False,
    quit_after: Annotated[
        str | None, typer.Option(metavar="S", help="Close after this many seconds of driving.")
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the window on closing.")
    ] = None,
    stats: Annotated[
        Path | None, typer.Option(metavar="JSON", help="Save measured rates on closing.")
    ] = None,
) -> None:
    """Open the window."""
    saved = load_vehicle(vehicle or "coupe")
    ground = load_map(map or saved.kind.presentation.home_map)
    check_suits(ground, saved)
    edited = _changed(saved, changes)
    with about("--quit-after"):
        seconds = None if quit_after is None else check_number(_SECONDS, quit_after)
    _check_folder(screenshot)
    _check_folder(stats)
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        raise InputError("there is no display to open the window on; `workbench run` needs none")
    gc.disable()  # before Qt's imports, which it slows; the window collects on a timer
    try:
        from ui import launch
        from ui.setups import Setup
    except ImportError as error:
        raise InputError(f"Qt cannot be loaded: {error}; see Install in the README") from None
    options = launch.Options(vehicle is not None, autopilot, mute, seconds, screenshot, stats)
    launch.open_window(Setup(saved, edited), ground, options)


@app.command("list")
def list_shipped() -> None:
    """List the shipped vehicles, maps and tyres."""
    for title, sort in (("Vehicles", Vehicle), ("Maps", Map)):
        print(title)
        for name in sort.names():
            print(f"  {name:18} {sort.load(name).description}")
    print("Tyres")
    for name in shipped_names():
        print(f"  {name:18} {load_tyre(name).description}")


@app.command()
def show(vehicle: VehicleName, changes: Changes = None) -> None:
    """Check a preset, and print its resolved values as TOML."""
    sys.stdout.write(_changed(load_vehicle(vehicle), changes).to_toml())


@app.command()
def run(
    vehicle: VehicleName,
    map: MapName = "flat",
    changes: Changes = None,
    inputs: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A time column, and one for each input.")
    ] = None,
    duration: Annotated[
        str | None, typer.Option(metavar="S", help="By default the inputs' length, or 10 s.")
    ] = None,
    speed: Annotated[
        str, typer.Option(metavar="V", help="At the start, in m/s or with a unit.")
    ] = "0",
    rate: Annotated[str, typer.Option(metavar="HZ", help="Ticks a second.")] = str(RATE),
    autopilot: Annotated[bool, typer.Option("--autopilot", help="Drive the route.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv file; by default, print.")
    ] = None,
) -> None:
    """Simulate without the window, and write every channel."""
    edited, ground = _changed(load_vehicle(vehicle), changes), load_map(map)
    script = read_script(inputs) if inputs else {}
    _check_folder(out and check_suffix(out))
    if (
        out
        and out.exists()
        and any(each and os.path.exists(each) and out.samefile(each) for each in (inputs, map))
    ):
        raise InputError(f"{out}: this is one of the run's own inputs; choose another --out")
    length = duration or (script["time"][-1] if script and script["time"][-1] > 0 else 10)
    driver = {"autopilot": 1} if autopilot else {}
    with _progress() as report:
        recorded = simulate(
            edited, ground, length, {"speed": speed}, rate, {**script, **driver}, report
        )
    if out:
        recorded.save(out)
    else:
        recorded.write_csv(sys.stdout)


@app.command("tyre")
def study_tyre(
    source: Annotated[
        str, typer.Argument(metavar="FILE", help="A .tir file, a shipped tyre or a law.")
    ],
    points: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Print the forces at these loads and slips.")
    ] = None,
    fit: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Fit the compact formula to these forces.")
    ] = None,
    changes: Changes = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the curves; also .svg or .csv.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="TIR", help="Save the tyre.")] = None,
) -> None:
    """Check a tyre and print its main figures, or its forces at given points."""
    from ui.tyres import command
    from workbench.tyres.fitting import fit_tyre

    tyre = load_tyre(source).with_values(_settings(changes))
    _check_folder(plot)
    _check_folder(out)
    fitted = fit_tyre(fit, tyre) if fit else None
    for notice in fitted.notices if fitted else tyre.notices:
        command.tell(f"notice: {notice}")
    tyre = fitted.tyre if fitted else tyre
    if plot:
        command.plot(tyre, fitted, plot)
    if out:
        tyre.save(out)
    if points:
        command.print_forces(tyre, points)
    elif fitted:
        command.print_fit(fitted)
    else:
        command.print_figures(tyre)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack ° and ·
        sys.stdout.reconfigure(errors="replace")
    try:
        try:
            app(prog_name="workbench")
        finally:
            sys.stdout.flush()
    except (InputError, SimulationError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:  # standard output is a full disk, or a closed pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(
                f"error: {error.filename or 'standard output'}: {error.strerror}", file=sys.stderr
            )
        sys.exit(2)
