"""A chart as data, in SI units. The window paints it, and it can be written as CSV."""

import csv
import io
import math
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from presets.text.cells import heading, inert
from presets.text.unit_system import displayed, in_shown_units
from presets.text.units import conversion, pretty
from sim.core.records import Floats
from workbench.charts.scales import Span, equal_aspect, fitted_span

# For curves on a light ground. They can be told apart with any colour vision.
LIGHT_COLOURS = ("#2f7fd0", "#9d0f4c", "#9e8b00", "#540c77", "#2c999b", "#754a0e")


class Axis(NamedTuple):
    name: str
    title: str
    unit: str
    shown_in: str  # while the units are metric

    @property
    def unit_on_show(self) -> str:
        return displayed(self.unit, self.shown_in)

    @property
    def factor(self) -> float:
        return conversion(self.unit, self.unit_on_show)[0]

    @property
    def offset(self) -> float:
        """Added after the factor. Only a temperature has one, and a difference of two has none."""
        return conversion(self.unit, self.unit_on_show)[1]

    def shown(self, value: float) -> float:
        return value * self.factor + self.offset

    def with_unit(self, figure: str) -> str:
        """Of a value that has been converted to the unit on show."""
        return f"{figure} {pretty(self.unit_on_show)}".strip().replace(" °", "°")

    @property
    def label(self) -> str:
        title = in_shown_units(self.title)
        return f"{title} [{pretty(self.unit_on_show)}]" if self.shown_in else title

    @property
    def heading(self) -> str:
        return heading(self.name, self.unit)


class Style(Enum):
    LINE = auto()
    DASHED = auto()
    DOTTED = auto()
    FAINT = auto()
    SCATTER = auto()
    MARKER = auto()

    @property
    def is_points(self) -> bool:
        return self in (Style.SCATTER, Style.MARKER)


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
    limits: tuple[float, float] | None = None  # x and y run this far each way; otherwise they fit
    stretched: bool = False  # each axis fits its data, whatever its unit and wherever zero is
    y_step: float = 0.0  # y spans whole steps, so it holds still and a flat curve looks flat

    def spans(self, aspect: float) -> tuple[Span, Span]:
        """Of x and y, in an area this much wider than high. Unless it is `stretched`, zero is in
        view, and force against force has one scale both ways."""
        with_zero = not self.stretched
        square = with_zero and self.x.unit == self.y.unit
        if self.limits:
            x, y = ((-limit, limit) for limit in self.limits)
        else:
            margin = 0.05 if square else 0.0 if with_zero else 0.03
            x = fitted_span([each.x for each in self.series], margin, 1e-6, with_zero)
            y = fitted_span(
                [each.y for each in self.series], 0.07, 1e-3 if with_zero else 1e-9, with_zero
            )
            if step := self.y_step:
                y = math.floor(y[0] / step) * step, math.ceil(y[1] / step) * step
        return equal_aspect(x, y, aspect) if square else (x, y)

    def to_csv(self) -> str:
        """One row a point."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["curve", self.x.heading, self.y.heading])
        for series in self.series:
            name = inert(series.name)
            points = zip(series.x.tolist(), series.y.tolist(), strict=True)
            writer.writerows([name, x, y] for x, y in points)
        return text.getvalue()
