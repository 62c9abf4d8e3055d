"""A figure that a manoeuvre or a set-up sheet gives, and how it is written."""

import math
from typing import NamedTuple

from workbench.charts.chart import Axis
from workbench.driving.requirements import Requirement


class Metric(NamedTuple):
    title: str
    unit: str
    shown_in: str = ""
    help: str = ""
    requirements: tuple[Requirement, ...] = ()
    verdict: bool = False  # 1 for yes and 0 for no

    @property
    def needs(self) -> tuple[Requirement, ...]:
        """The released name of `requirements`."""
        return self.requirements

    def axis(self, name: str) -> Axis:
        return Axis(name, self.title, self.unit, self.shown_in or self.unit)

    def spelled(self, value: float | None) -> str:
        """In its friendly unit, to four figures."""
        if value is None:
            return "not measured"
        if self.verdict:
            return "yes" if value else "no"
        axis = self.axis("")
        shown = axis.shown(value)
        places = min(max(3 - math.floor(math.log10(abs(shown) or 1e3)), 0), 3)
        return axis.with_unit(f"{shown:z.{places}f}".replace("-", "−"))

    def spelled_change(self, change: float) -> str:
        axis = self.axis("")
        return axis.with_unit(f"{change * axis.factor:+z.3g}".replace("-", "−"))
