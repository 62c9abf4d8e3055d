"""The command line. Results go to standard output, and everything else to standard error."""

import importlib
import logging
import sys

from typer.main import get_command

from sim.core.errors import InputError, SimulationError
from ui.app.log_file import logging_to_file
from ui.cli.common import app
from ui.cli.streams import discard_output, prepare_streams

_GROUPS = (
    "opening",
    "listing",
    "running",
    "manoeuvres",
    "optimising",
    "fitting",
    "sheet",
    "tyre",
    "suspension",
    "modes",
    "sound",
    "lessons",
    "converting",
    "exporting",
    "compiling",
)


def main() -> None:
    prepare_streams()
    with logging_to_file():
        for group in _GROUPS:  # each adds its commands, in the order of the help
            importlib.import_module(f"{__name__}.{group}")
        _run(sys.argv[1:])


def _run(arguments: list[str]) -> None:
    option = arguments[0] if arguments else ""
    first = 2 if option == "--units" else int(option.startswith("--units="))
    if arguments[first:] and arguments[first].lower().endswith((".toml", ".run")):
        arguments.insert(first, "open")
    try:
        try:
            # Calling `app` itself would replace `sys.excepthook`, and hide errors from the log.
            get_command(app)(arguments, prog_name="workbench")
        finally:
            sys.stdout.flush()
    except (InputError, SimulationError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:  # standard output is closed, a closed pipe or a full disk
        discard_output()
        if not isinstance(error, BrokenPipeError):
            message = f"{error.filename or 'standard output'}: {error.strerror}"
            logging.getLogger("workbench").exception(message)
            print(f"error: {message}", file=sys.stderr)
        sys.exit(2)
