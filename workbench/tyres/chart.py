"""A chart as data, in SI units. The window paints it, and it can be written as CSV."""

import csv
import io
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from presets.units import in_unit, pretty
from sim.records import Floats


class Axis(NamedTuple):
    name: str
    title: str
    unit: str
    shown_in: str

    @property
    def factor(self) -> float:
        return in_unit(1.0, self.unit, self.shown_in)

    @property
    def label(self) -> str:
        return f"{self.title} [{pretty(self.shown_in)}]" if self.shown_in else self.title

    @property
    def heading(self) -> str:
        return f"{self.name} [{self.unit or '-'}]"


class Style(Enum):
    LINE = auto()
    DASHED = auto()  # the tyre that it is compared with
    DOTTED = auto()
    FAINT = auto()
    SCATTER = auto()
    MARKER = auto()


class Series(NamedTuple):
    name: str
    x: Floats
    y: Floats
    colour: int = -1  # its place in a family or among the wheels; -1 is the colour of text
    style: Style = Style.LINE
    listed: bool = True  # in the legend


@dataclass
class Chart:
    title: str
    x: Axis
    y: Axis
    series: list[Series] = field(default_factory=list)
    caption: str = ""
    by_wheel: bool = False
    reach: tuple[float, float] | None = None  # x and y run this far each way; otherwise they fit

    def to_csv(self) -> str:
        """One row a point."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["curve", self.x.heading, self.y.heading])
        for series in self.series:
            # A spreadsheet would run a name that starts like a formula.
            name = "'" * series.name.lstrip().startswith(tuple("=+-@")) + series.name
            points = zip(series.x.tolist(), series.y.tolist(), strict=True)
            writer.writerows([name, x, y] for x, y in points)
        return text.getvalue()
