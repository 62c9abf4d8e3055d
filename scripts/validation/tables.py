"""Tables in Markdown, and where the outside data lies."""

from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT.parent / "shared" / "reference"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = (f"| {' | '.join(row)} |".replace("| -", "| −") for row in (headings, *rows))
    return "\n".join([first, "|---" * len(headings) + "|", *others])
