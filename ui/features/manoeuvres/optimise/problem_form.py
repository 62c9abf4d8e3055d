"""The goals, the varied and tied parameters, and the manoeuvres' options, as rows to fill in."""

from collections import Counter
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QToolButton, QVBoxLayout, QWidget

from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError
from ui.app.context import Context
from ui.app.jobs import LatestOnlyJob
from ui.app.work_panel import CLOSE_TIMEOUT
from ui.features.manoeuvres.chooser import ManoeuvreChooser
from ui.features.manoeuvres.optimise.goal_editor import AT_LEAST, AT_MOST, GoalEditor
from ui.features.manoeuvres.range_editor import RangeEditor
from ui.features.manoeuvres.study_row import HEADING_WIDTH
from ui.features.manoeuvres.tie_editor import TieEditor
from ui.widgets.controls import Panel, button, label, tooltip
from ui.widgets.focus import commit_typing
from workbench.driving.metric import Metric
from workbench.manoeuvres.catalogue import MANOEUVRES
from workbench.studies.optimisation.goals import MAXIMISE, MINIMISE, TARGET
from workbench.studies.optimisation.metrics_job import metrics_of
from workbench.studies.optimisation.problem import Problem

Editor = TypeVar("Editor", GoalEditor, RangeEditor, TieEditor)


class ProblemForm(QScrollArea):
    """A row with nothing chosen is passed over."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._page = context, Panel()
        self.metrics = metrics_of(self._vehicle, with_sheet=False)
        self._listing = LatestOnlyJob[dict[str, Metric]](
            context.jobs, "metrics", self._listed, lambda _: None, CLOSE_TIMEOUT
        )
        self.goals: list[GoalEditor] = []
        self.ranges: list[RangeEditor] = []
        self.ties: list[TieEditor] = []
        self.choosers: dict[str, ManoeuvreChooser] = {}  # of each manoeuvre that has options
        self._goals, self._options, self._ranges, self._ties = (QVBoxLayout() for _ in range(4))
        self.buttons = {
            "goal": button("Add goal", lambda: self._reveal(self.add_goal())),
            "range": button("Add parameter", lambda: self._reveal(self.add_range())),
            "tie": button("Add tie", lambda: self._reveal(self.add_tie())),
        }
        self.buttons["goal"].setToolTip(tooltip("Another target, or a limit on another metric"))
        self.buttons["tie"].setToolTip(tooltip("Make a parameter follow others by a formula"))
        column, adding = self._page.column, QHBoxLayout()
        for each in self.buttons.values():
            adding.addWidget(each)
        column.setContentsMargins(0, 8, 2, 0)
        column.setSpacing(8)
        for layout in (self._goals, self._options, self._ranges, self._ties, adding):
            column.addLayout(layout)
        column.addStretch()
        self.setWidget(self._page)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add_goal().choose("acceleration.time_0_100", MINIMISE)
        self.add_range().choose("gearbox.final_drive")
        context.setups.changed.connect(self._vehicle_changed)
        self._vehicle_changed()

    @property
    def _vehicle(self) -> Vehicle:
        return self._context.setups.vehicle

    def _add(self, editor: Editor, editors: list[Editor], column: QVBoxLayout) -> Editor:
        row, cross = QWidget(), QToolButton()

        def remove() -> None:
            editors.remove(editor)
            row.hide()
            row.deleteLater()
            self._show_options()

        cross.setText("×")
        cross.setAccessibleName("Remove this line")
        cross.setToolTip("Remove")
        cross.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        cross.clicked.connect(remove)
        line = QHBoxLayout(row)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(2)
        line.addWidget(editor, 1)
        line.addWidget(cross, 0, Qt.AlignmentFlag.AlignTop)
        column.addWidget(row)
        if (typed := editor.box.lineEdit()) is not None:
            typed.setClearButtonEnabled(False)  # a second cross would be taken for this one
        editors.append(editor)
        self._offer()
        return editor

    def _reveal(self, editor: Editor) -> None:
        editor.box.setFocus()
        QTimer.singleShot(50, editor, lambda: self.ensureWidgetVisible(editor))  # once laid out

    def add_goal(self) -> GoalEditor:
        """Beside a target it starts as another, and beside anything else as a limit."""
        sense = (
            MINIMISE if not self.goals else TARGET if self.goals[0].sense == TARGET else AT_LEAST
        )
        editor = self._add(GoalEditor(), self.goals, self._goals)
        editor.choose("", sense)
        editor.changed.connect(self._show_options)
        return editor

    def add_range(self) -> RangeEditor:
        editor = RangeEditor("Vary", "Type to find a parameter", stepped=False)
        return self._add(editor, self.ranges, self._ranges)

    def add_tie(self) -> TieEditor:
        return self._add(TieEditor("Type to find a parameter"), self.ties, self._ties)

    def _vehicle_changed(self) -> None:
        self._listing.request(partial(metrics_of, self._vehicle))
        self._offer()

    def _listed(self, metrics: dict[str, Metric]) -> None:
        self.metrics = metrics
        self._offer()

    def _offer(self) -> None:
        for goal in self.goals:
            goal.offer(self.metrics)
        for editors in (self.ranges, self.ties, list(self.choosers.values())):
            for each in editors:
                each.offer_for(self._vehicle)

    def _sources(self) -> list[str]:
        names = dict.fromkeys(goal.name.partition(".")[0] for goal in self.goals)
        return [name for name in names if name in MANOEUVRES and MANOEUVRES[name].options]

    def _show_options(self) -> None:
        """A manoeuvre that no goal needs is hidden, and keeps what was typed."""
        sources = self._sources()
        for name in sources:
            if name not in self.choosers:
                self._add_chooser(name)
        for name, chooser in self.choosers.items():
            if (row := chooser.parentWidget()) is not None:
                row.setVisible(name in sources)

    def _add_chooser(self, name: str) -> None:
        controller, only = self._context.controller, {name: MANOEUVRES[name]}
        chooser = self.choosers[name] = ManoeuvreChooser(
            self._vehicle, controller.map, {}, "", only
        )
        controller.map_changed.connect(lambda: chooser.follow_map(controller.map))
        chooser.box.hide()
        row = QWidget()
        column = QVBoxLayout(row)
        column.setContentsMargins(HEADING_WIDTH + 6, 0, 0, 4)
        column.setSpacing(3)
        column.addWidget(label(MANOEUVRES[name].title))
        column.addWidget(chooser)
        self._options.addWidget(row)

    def problem(self) -> Problem:
        """Raises `InputError`."""
        commit_typing()
        goals = [(each.sense, each.name, each.value()) for each in self.goals if each.key]
        chosen: dict[str, dict[str, Any]] = {
            sense: {name: value for each, name, value in goals if each == sense}
            for sense in (MINIMISE, MAXIMISE, TARGET, AT_LEAST, AT_MOST)
        }
        if len(chosen[MINIMISE]) + len(chosen[MAXIMISE]) + bool(chosen[TARGET]) != 1:
            raise InputError(
                "Choose one metric to minimise or maximise, or else set targets. "
                "Hold other metrics with At least and At most."
            )
        keys = [each.key for editors in (self.ranges, self.ties) for each in editors if each.key]
        for key, count in Counter([*keys, *(f"{name} ({s})" for s, name, _ in goals)]).items():
            if count > 1:
                raise InputError(f"{key} is chosen twice.")
        if not (vary := {each.key: each.span() for each in self.ranges if each.key}):
            raise InputError("Choose a parameter to vary.")
        lows, highs = chosen[AT_LEAST], chosen[AT_MOST]
        return Problem.of(
            self._vehicle,
            vary,
            minimise=next(iter(chosen[MINIMISE]), None),
            maximise=next(iter(chosen[MAXIMISE]), None),
            targets=chosen[TARGET],
            limits={name: (lows.get(name), highs.get(name)) for name in lows | highs},
            tied={key: text for each in self.ties for key, text in each.tied().items()},
            options={name: self.choosers[name].options() for name in self._sources()},
        )
