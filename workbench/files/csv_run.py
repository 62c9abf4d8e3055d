"""A run's channels as CSV."""

from pathlib import Path

from presets.files import replacing
from presets.tables import read_table
from sim.kinds import KINDS
from workbench.run import Run

MOST_BYTES = 500_000_000


def write(run: Run, path: Path) -> None:
    with replacing(path) as stream:
        run.write_csv(stream)


def read(path: Path) -> Run:
    """Known channels in other units are converted."""
    units = {name: each.unit for kind in KINDS.values() for name, each in kind.channels.items()}
    table = read_table(path, MOST_BYTES, units, others=True)
    return Run(table.columns, table.units)
