"""The Sweep dock: a manoeuvre over one or two parameters, and what a metric is sensitive to."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QTabWidget

from presets.text.files import write_text
from presets.text.unit_system import in_shown_units
from presets.text.wording import counted
from sim.core.errors import InputError
from ui.app.context import Context
from ui.features.manoeuvres.gain_view import GainView
from ui.features.manoeuvres.job_panel import JobPanel, on_map
from ui.features.manoeuvres.range_editor import RangeEditor
from ui.features.manoeuvres.study_row import HEADING_WIDTH
from ui.features.manoeuvres.sweep_result import NOTICED, SweepResult
from ui.features.manoeuvres.sweep_view import SweepView
from ui.features.manoeuvres.tables import ResultTable
from ui.features.manoeuvres.tie_editor import TieEditor
from ui.widgets.controls import button, label, tooltip
from ui.widgets.item_lists import narrow_combo_box, set_items
from ui.widgets.theme import Theme
from workbench.studies.cases import Case, Row, SweepJob
from workbench.studies.lap_gains import has_lap_gains
from workbench.studies.ranking import perturbed_cases, ranked
from workbench.studies.running import CANCELLED, run_cases
from workbench.studies.subjects import subjects
from workbench.studies.table import ranking_csv, sweep_csv
from workbench.studies.worker_pool import WorkerPool

_MOST_CASES = 10_000  # more would not show in a dock


def _summary(job: SweepJob, rows: list[Row], seconds: float) -> str:
    errors = [row["error"] for row in rows if row["error"]]
    skipped = errors.count(CANCELLED)
    counts = {
        "failed": len(errors) - skipped,
        "cancelled": skipped,
        f"with notices ({NOTICED})": sum(bool(row["notices"]) for row in rows),
    }
    remarks = [f"{count} {words}" for words, count in counts.items() if count]
    done = counted(len(rows) - skipped, "case")
    return "; ".join([f"{done}{on_map(job.options)} in {seconds:.1f} s", *remarks])


class SweepPanel(JobPanel):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "sweep", subjects())
        self.result: SweepResult | None = None
        self.perturbed: tuple[SweepJob, list[Case], list[Row]] | None = None
        self.ranking: list[Row] = []
        self._share, self._ranked_by = 0.0, ""
        self.ranges = RangeEditor("Vary", "Type to find a parameter"), RangeEditor("and", "None")
        self.tie = TieEditor("None")
        self.metric_box, self.bar = narrow_combo_box(), QProgressBar()
        self.view, self.cases, self.ranks = SweepView(self.theme), ResultTable(), ResultTable()
        self.buttons = {
            "sweep": button("Sweep", self.sweep),
            "rank": button("Rank", self.rank),
            "cancel": button("Cancel", self.cancelled.set),
            "export": button("Export…", self.export),
        }
        self.buttons["sweep"].setDefault(True)
        self.buttons["rank"].setToolTip(tooltip("Nudge every parameter, and rank their effects"))
        self.buttons["export"].setToolTip(tooltip("Save the table as CSV, with every metric"))
        self.tabs = QTabWidget(documentMode=True)
        for page, title in ((self.view, "Chart"), (self.cases, "Cases"), (self.ranks, "Ranking")):
            self.tabs.addTab(page, title)
        self.gains = GainView(context.jobs, self.theme)
        self.tabs.setTabVisible(self.tabs.addTab(self.gains, "Map"), False)
        self._lay_out()
        for each in self.ranges:
            each.offer_for(self.setups.vehicle)
        self.ranges[0].choose("chassis.mass")
        self.metric_box.activated.connect(self._show_results)
        self.tabs.currentChanged.connect(self.refresh)
        self.view.picked.connect(self.load)
        self.cases.clicked.connect(lambda index: self.load(index.row()))
        self.ranks.clicked.connect(lambda at: self._pick_parameter(self.ranking[at.row()]["key"]))
        context.refresh.every(4, self._show_progress)
        self.tell("")
        self.refresh()

    def _lay_out(self) -> None:
        heading, metric_row, actions = label("Show", "dim"), QHBoxLayout(), QHBoxLayout()
        heading.setFixedWidth(HEADING_WIDTH)
        metric_row.addWidget(heading)
        metric_row.addWidget(self.metric_box, 1)
        for each in self.buttons.values():
            actions.addWidget(each)
        for editor in (*self.ranges, self.tie):
            self.column.addWidget(editor)
        self.column.addLayout(metric_row)
        self.column.addLayout(actions)
        self.column.addWidget(self.bar)
        self.column.addWidget(self.message)
        self.column.addWidget(self.tabs, 1)

    def refresh(self) -> None:
        vehicle, manoeuvre = self.setups.vehicle, self.chooser.manoeuvre
        objection, metrics = manoeuvre.objection(vehicle), manoeuvre.metrics_for(vehicle)
        for each in self.ranges:
            each.offer_for(vehicle)
        self.tie.offer_for(vehicle)
        set_items(self.metric_box, {k: in_shown_units(v.title) for k, v in metrics.items()})
        for name in ("sweep", "rank"):
            self.buttons[name].setEnabled(self.idle and not objection)
            self.buttons[name].setVisible(self.idle)
        self.buttons["cancel"].setVisible(not self.idle)
        self.buttons["export"].setEnabled(bool(self.perturbed if self._on_ranking else self.result))
        self.chooser.setEnabled(self.idle)
        self.bar.setVisible(not self.idle)
        if objection:
            self.tell(f"This does not suit the vehicle: {objection}.", warning=True)
        elif self.message.text().startswith("This does not suit"):
            self.tell("")
        self.view.chosen = self.result.index_of(vehicle) if self.result else -1
        self.view.update()

    def job(self) -> SweepJob:
        return super().job().with_ties(self.tie.tied())

    @property
    def _on_ranking(self) -> bool:
        return self.tabs.currentWidget() in (self.ranks, self.gains)

    @property
    def _has_map(self) -> bool:
        return self.tabs.isTabVisible(self.tabs.indexOf(self.gains))

    def _pick_parameter(self, key: str) -> None:
        self.ranges[0].choose(key)
        if self._has_map:
            self.gains.choose(key)
            self.tabs.setCurrentWidget(self.gains)

    def _show_progress(self) -> None:
        if not self.idle:
            self.bar.setValue(round(self._share * self.bar.maximum()))

    def _start(self, job: SweepJob, cases: list[Case], keep: Callable[[list[Row]], None]) -> None:
        def report(share: float) -> None:
            self._share = share

        def finish(rows: list[Row]) -> None:
            keep(rows)
            self._show_results()
            self.refresh()
            use = "see where it gains" if self._has_map else "sweep it"
            hint = f"Click one to {use if self._on_ranking else 'load it'}."
            caveat = job.manoeuvre.caveat
            words = f"{_summary(job, rows, time.monotonic() - began)}. {hint} {caveat}"
            self.tell(words.strip(), warning=bool(caveat))

        began, self._share, pool = time.monotonic(), 0.0, WorkerPool(low_priority=True)
        self.bar.setRange(0, len(cases))
        self.bar.setFormat("%v of %m cases")
        self.tell("")
        self.begin(lambda: run_cases(job, cases, None, report, self.cancelled, pool), finish)

    def sweep(self) -> None:
        def keep(rows: list[Row]) -> None:
            self.result = self.view.result = SweepResult(job, axes, rows)
            if self._on_ranking:
                self.tabs.setCurrentWidget(self.view)

        try:
            job, chosen = self.job(), [each for each in self.ranges if each.key]
            axes = {each.key: each.values() for each in chosen}
            if not chosen or len(axes) < len(chosen):
                raise InputError("Choose one parameter to vary, or two different ones.")
            if len(cases := job.grid(axes)) > _MOST_CASES:
                raise InputError(f"{len(cases)} cases; allowed in the window: {_MOST_CASES}")
        except InputError as error:
            self.tell(str(error), warning=True)
        else:
            self._start(job, cases, keep)

    def rank(self) -> None:
        def keep(rows: list[Row]) -> None:
            self.perturbed = job, cases, rows
            self.tabs.setCurrentWidget(self.ranks)

        try:
            job = self.job()
        except InputError as error:
            self.tell(str(error), warning=True)
        else:
            self._start(job, cases := perturbed_cases(job), keep)

    def _show_results(self) -> None:
        """Every metric was measured, so choosing another needs no new sweep."""
        name, manoeuvre = self.metric_box.currentData(), self.chooser.manoeuvre

        def has_it(job: SweepJob) -> bool:
            return job.manoeuvre is manoeuvre and name in job.metrics

        if self.result and (
            has_it(self.result.job) or self.view.metric_name not in self.result.rows[0]
        ):
            self.view.metric_name = (
                name if has_it(self.result.job) else next(iter(self.result.job.metrics))
            )
            self.view.update()
            self.cases.show_cases(self.result, self.view.metric_name)
        if self.perturbed and has_it(job := self.perturbed[0]):
            self._ranked_by, self.ranking = name, ranked(job, name, *self.perturbed[1:])
            self.ranks.show_ranking(job, name, self.ranking)
            self.tabs.setTabVisible(self.tabs.indexOf(self.gains), has_lap_gains(job, name))
            if self._has_map:
                self.gains.show_ranking(job, self.ranking)

    def load(self, index: int) -> None:
        """Only the varied and tied values change, so other edits made since the sweep stay."""
        assert self.result is not None
        result, changes = self.result, self.result.changes(index)
        try:
            if self.setups.vehicle.kind is not result.job.vehicle.kind:
                raise InputError(f"This sweep is of {result.job.vehicle.name}; open that first.")
            self.setups.edit(changes)
        except InputError as error:
            self.tell(str(error), warning=True)
            return
        others = len(set(self.setups.vehicle.differences(result.job.vehicle)) - set(changes))
        note = f" Other values differ from the sweep's: {others}." if others else ""
        if reason := result.rows[index]["error"]:
            note += f" This case failed: {reason}."
        note += "".join(f" {notice}" for notice in result.rows[index]["notices"])
        self.tell(f"Loaded; Ctrl+Z undoes it.{note}", warning=bool(note))
        self.context.viewport.tell("; ".join(result.in_words(index)))

    def export(self) -> None:
        if self._on_ranking and self.perturbed:
            job, suffix = self.perturbed[0], "ranking"
            table = ranking_csv(job, self._ranked_by, self.ranking)
        elif self.result:
            job, suffix, table = (
                self.result.job,
                "sweep",
                sweep_csv(self.result.job, self.result.rows),
            )
        else:
            return

        def write(path: Path) -> None:
            write_text(path, table)

        self.save("Export Table", f"{job.vehicle.name}-{job.name}-{suffix}.csv", write)

    def show_units(self) -> None:
        chosen = self.metric_box.currentIndex()
        self.refresh()
        self.metric_box.setCurrentIndex(chosen)

    def set_theme(self, theme: Theme) -> None:
        self.theme = self.view.theme = theme
        self.gains.map.set_theme(theme)
        self.view.update()
