"""The Optimise dock: ask, watch the best so far, and load it."""

import time

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QTabWidget

from presets.text.wording import capitalised, counted
from sim.core.errors import InputError
from ui.app.context import Context
from ui.app.jobs import LatestOnlyJob
from ui.app.work_panel import CLOSE_TIMEOUT, WorkPanel
from ui.features.manoeuvres.gain_view import gain_chart
from ui.features.manoeuvres.job_panel import on_map
from ui.features.manoeuvres.optimise.best_view import BestView
from ui.features.manoeuvres.optimise.problem_form import ProblemForm
from ui.widgets.charts.track_map import TrackChart, TrackMap
from ui.widgets.controls import button, tooltip
from ui.widgets.theme import Theme
from workbench.studies.lap_gains import has_lap_gains, set_up_gain
from workbench.studies.optimisation.optimiser import Optimiser
from workbench.studies.optimisation.optimum import Optimum
from workbench.studies.optimisation.problem import Problem

_MOST_NOTICES = 3  # in the message; its tooltip has them all


def _verdict(problem: Problem, best: Optimum) -> list[str]:
    if not best.values:
        reason = best.unmet[problem.goals[0].name].partition(": ")[2]
        return [f"{capitalised(reason)}."]
    return [
        f"Not met: {goal.metric.title}{best.unmet[goal.name].removeprefix(goal.name)}."
        for goal in problem.goals
        if not goal.met_by(best.metrics)
    ]


class OptimisePanel(WorkPanel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.best: Optimum | None = None
        self._optimiser: Optimiser | None = None
        self.form, self.view, self.bar = ProblemForm(context), BestView(self.theme), QProgressBar()
        self.gains = gains = TrackMap(self.theme)
        self._planning = LatestOnlyJob[TrackChart](
            context.jobs,
            "lap gain",
            gains.show_chart,
            lambda error: gains.show_chart(None, str(error)),
            CLOSE_TIMEOUT,
        )
        self.buttons = {
            "optimise": button("Optimise", self.optimise),
            "cancel": button("Cancel", self.cancelled.set),
            "load": button("Load best", self.load),
        }
        self.buttons["optimise"].setDefault(True)
        self.buttons["cancel"].setToolTip(tooltip("Stop, and keep the best so far"))
        self.buttons["load"].setToolTip(tooltip("Give the vehicle these values, as one edit"))
        self.tabs, actions = QTabWidget(documentMode=True), QHBoxLayout()
        self.tabs.addTab(self.form, "Goals and parameters")
        self.tabs.addTab(self.view, "Result")
        self.tabs.setTabVisible(self.tabs.addTab(gains, "Map"), False)
        for each in self.buttons.values():
            actions.addWidget(each)
        self.column.addWidget(self.tabs, 1)
        self.column.addWidget(self.message)
        self.column.addWidget(self.bar)
        self.column.addLayout(actions)
        context.refresh.every(12, self._show_progress)
        self.tell("")
        self.refresh()

    def refresh(self) -> None:
        self.form.setEnabled(self.idle)
        self.buttons["optimise"].setVisible(self.idle)
        self.buttons["cancel"].setVisible(not self.idle)
        self.buttons["load"].setEnabled(bool(self.best and self.best.values))
        self.bar.setVisible(not self.idle)

    def tell(self, words: str, warning: bool = False) -> None:
        super().tell(words, warning)
        self.message.setToolTip("")

    def optimise(self) -> None:
        def finish(best: Optimum) -> None:
            self._show(best)
            self._show_gains(problem, best)
            place = next(filter(None, (on_map(job.options) for job in problem.job.sweeps)), "")
            took = f"{counted(len(best.rows), 'case')}{place} in {time.monotonic() - began:.1f} s."
            more = len(best.notices) - _MOST_NOTICES
            rest = [f"Point here for {counted(more, 'more notice')}."] * (more > 0)
            lines = [capitalised(took), *best.notices[:_MOST_NOTICES], *rest]
            self.tell("\n".join([*_verdict(problem, best), *lines]), warning=not best.met)
            self.message.setToolTip(tooltip("\n".join(best.notices)) if rest else "")

        try:
            problem = self.form.problem()
        except InputError as error:
            self.tabs.setCurrentWidget(self.form)
            self.tell(str(error), warning=True)
            return
        began, self._optimiser = time.monotonic(), (optimiser := Optimiser(problem))
        self.bar.setRange(0, problem.most_cases)
        self.bar.setValue(0)
        self.bar.setFormat("%v cases, of at most %m")
        self._show(optimiser.best())
        self._show_gains(problem, None)
        self.tell("")
        self.tabs.setCurrentWidget(self.view)
        self.begin(lambda: optimiser.run(cancel=self.cancelled, low_priority=True), finish)

    def _show(self, best: Optimum) -> None:
        assert self._optimiser is not None
        self.best = best
        self.view.show_best(self._optimiser.problem, best)
        self.refresh()

    def _show_gains(self, problem: Problem, best: Optimum | None) -> None:
        """Where the best set-up gains its time, if a goal is the planned lap."""
        jobs = (job for job in problem.job.sweeps if has_lap_gains(job, "lap_time"))
        job = next(jobs, None) if best and best.values else None
        self.tabs.setTabVisible(self.tabs.indexOf(self.gains), job is not None)
        self._planning.abandon()
        if job and best:
            varied = {key: best.values[key] for key in problem.variables.keys}
            self.gains.show_chart(None, "Planning…")
            self._planning.request(lambda: gain_chart("The best set-up", set_up_gain(job, varied)))

    def _show_progress(self) -> None:
        if self._optimiser and self.best and not self.idle:
            self.bar.setValue(self._optimiser.done)
            if len(self._optimiser.rows) > len(self.best.rows):
                self._show(self._optimiser.best())

    def load(self) -> None:
        assert self.best is not None
        self.load_values(self.best.vehicle, self.best.values, "metrics")

    def set_theme(self, theme: Theme) -> None:
        self.theme = self.view.chart.theme = theme
        self.gains.set_theme(theme)
        if self._optimiser and self.best:
            self._show(self.best)
            self._show_gains(self._optimiser.problem, self.best if self.idle else None)
        self.view.chart.update()
