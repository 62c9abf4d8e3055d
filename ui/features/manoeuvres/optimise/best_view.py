"""The best case so far: its metrics, its values, and how the search came to it."""

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from presets.text.unit_system import in_shown_units, shown_text
from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Number
from ui.features.manoeuvres.optimise.goal_editor import full_title
from ui.widgets.charts.view import ChartView
from ui.widgets.editors.parameter_text import value_text
from ui.widgets.named_list import NamedList
from ui.widgets.theme import Theme, font
from workbench.charts.chart import Axis, Chart, Series, Style
from workbench.studies.optimisation.goals import LIMIT, TARGET
from workbench.studies.optimisation.optimum import Optimum
from workbench.studies.optimisation.problem import Problem

_CASE = Axis("case", "Case", "", "")


def _figure(vehicle: Vehicle, key: str) -> str:
    if isinstance(parameter := vehicle.parameters[key], Number):
        return shown_text(vehicle[key], parameter.unit, parameter.shown_in, 4).replace("-", "−")
    return value_text(parameter, vehicle[key])


def _history(problem: Problem, best: Optimum) -> Chart | None:
    """Of the first goal. Cases that break a limit have another colour, as they may look better."""
    goal, limits = problem.goals[0], [each for each in problem.goals if each.sense == LIMIT]
    points = [
        (number, row[goal.name], all(each.met_by(row) for each in limits))
        for number, row in enumerate(best.rows, 1)
        if not row["error"]
    ]
    if not points:
        return None
    x, y, kept = map(np.array, zip(*points, strict=True))
    ends = np.array([0.0, len(best.rows)])
    series = [Series("Best", ends, np.full(2, best.metrics[goal.name]), -1, Style.DASHED)]
    for name, which, colour in (("Cases", kept, 0), ("Past a limit", ~kept, 1)):
        if which.any():
            series.append(Series(name, x[which] * 1.0, y[which], colour, Style.MARKER))
    return Chart("", _CASE, goal.metric.axis(""), series, stretched=True)


class BestView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.table = NamedList("Best set-up", ["", "Before", "Best"])
        self.chart = ChartView(theme, waiting="Press Optimise to begin")
        self.table.setSelectionMode(NamedList.SelectionMode.NoSelection)
        self.table.setMinimumHeight(0)
        self.table.hide()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.table, 100)
        column.addWidget(self.chart, 1)

    def _add(self, cells: list[str], tip: str, colour: str = "") -> None:
        item = self.table.add(list(map(in_shown_units, cells)), tip)
        item.setFont(2, font(self.fontInfo().pixelSize(), bold=True))
        for column in range(len(cells)):
            if colour and column != 1:
                item.setForeground(column, QColor(colour))

    def show_best(self, problem: Problem, best: Optimum) -> None:
        self.chart.show_chart(_history(problem, best))
        place = self.table.verticalScrollBar().value()
        self.table.clear()
        self.table.setVisible(bool(best.values))
        if not best.values:
            return
        was = problem.vehicle
        same = (row for row in best.rows if all(row[key] == was[key] for key in problem.keys))
        before = next(same, {})  # there is none if a range or a tie leaves the vehicle out
        for goal in problem.goals:
            words, met = goal.metric.spelled, goal.met_by(best.metrics)
            title = goal.metric.title + f": {goal.wanted}" * (goal.sense in (TARGET, LIMIT))
            earlier = "–" if before.get(goal.name) is None else words(before[goal.name])
            tip = f"{full_title(goal.name, goal.metric)}\nWanted: {goal.wanted}"
            cells = [title, earlier, words(best.metrics[goal.name]) + " ×" * (not met)]
            self._add(cells, tip + "\nNot met" * (not met), "" if met else self.chart.theme.warning)
        for key in problem.keys:
            name = key + " (tied)" * (key in problem.job.sweeps[0].ties)
            cells = [name, _figure(was, key), _figure(best.vehicle, key)]
            self._add(cells, f"{key}\n{was.parameters[key].help}")
        rows = self.table.topLevelItemCount() * self.table.sizeHintForRow(0)
        self.table.setMaximumHeight(rows + self.table.header().sizeHint().height() + 4)
        self.table.verticalScrollBar().setValue(place)
