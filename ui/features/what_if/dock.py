"""The What if dock: drag a parameter, and a stretch of driving or a manoeuvre is simulated again.

It has a set-up of its own, so nothing that is tried here reaches the vehicle until it is kept.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy

from sim.core.channels import CRAWL
from sim.core.errors import InputError
from sim.core.parameters import Value
from ui.app.context import Context
from ui.app.jobs import LatestOnlyJob
from ui.app.runs.comparison import Comparison
from ui.app.runs.model import Review
from ui.app.tuning.parameters_panel import ParametersPanel
from ui.app.tuning.setups import Setup, Setups
from ui.features.what_if.log_studies import of_log, of_stretch_beside
from ui.features.what_if.outcome_view import OutcomeView
from ui.features.what_if.studies import Outcome, Study, of_manoeuvre, of_stretch
from ui.live.playback import Playback
from ui.widgets import dialogs
from ui.widgets.controls import ComboBox, Panel, button, label, set_tone, tooltip
from ui.widgets.item_lists import set_items
from ui.widgets.theme import Theme
from workbench.charts.labels import clock
from workbench.manoeuvres.catalogue import MANOEUVRES, suited_to
from workbench.runs.reference import Reference

LONGEST, USUAL = 120, 10  # s of a stretch
_LOG = "the pinned log"  # as a source, beside the names of manoeuvres
_PROMPT = "Choose a stretch with the cursors, or a manoeuvre, then drag any parameter."
_LEAST_FOR_PARAMETERS = 160  # pixels
_STATUS_HEIGHT = 32  # pixels, for two lines of plain type
_SOON = 0.2  # s
_HEAD_START = 0.0005  # s with the GIL to itself, for a simulation to reach its compiled code
_CLOSE_TIMEOUT = 3  # s that closing waits for a simulation


class _Parameters(ParametersPanel):
    """Without its lines of help, for which the dock has no room."""

    def explain(self, text: str) -> None:
        super().explain(text)
        self.help.hide()
        self.setToolTip(tooltip(text) if "\n" in text else "")

    def hasHeightForWidth(self) -> bool:
        """Or a line that wraps would squeeze the figures, and move the slider being dragged."""
        return False


class WhatIfDock(Panel):
    shown = Signal()  # an outcome

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._runs = context, context.runs
        self.study: Study | None = None
        self.outcome: Outcome | None = None
        self._review: Review | None = None
        self.job = LatestOnlyJob[Study | Outcome](
            context.jobs, "what if", self._succeeded, self._failed, _CLOSE_TIMEOUT
        )
        self._asked_at = 0.0
        vehicle = context.setups.vehicle
        self.setups = Setups(Setup(vehicle, vehicle), self)
        self.setups.changed.connect(self._changed)  # first, so that the panel refreshes meanwhile
        self.source = ComboBox()
        self.source.setAccessibleName("Run or manoeuvre")
        self.source.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.source.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.source.setPlaceholderText("Choose…")
        self.keep, self.revert = button("Keep", self.keep_changes), button("Revert", self._revert)
        self.keep.setToolTip("Make these changes to the vehicle that you drive")
        self.status, self.view = (
            label(_PROMPT, "dim", wrap=True),
            OutcomeView(context.themes.current),
        )
        self.set_theme(context.themes.current)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.parameters = _Parameters(self.setups)
        self.parameters.column.setContentsMargins(0, 0, 0, 0)
        self.parameters.help.hide()
        self.parameters.edits.refused.connect(lambda why: self._say(why, True))
        self.parameters.setEnabled(False)
        self.parameters.setMinimumHeight(_LEAST_FOR_PARAMETERS)
        row = QHBoxLayout()
        row.addWidget(self.source, 1)
        row.addWidget(self.revert)
        row.addWidget(self.keep)
        self.column.setSpacing(4)
        self.column.addLayout(row)
        self.column.addWidget(self.status)
        self.column.addWidget(self.view)
        self.column.addWidget(self.parameters, 1)
        self.source.activated.connect(self._choose)
        context.setups.changed.connect(self._list_sources)
        context.runs.reference_changed.connect(self._list_sources)
        context.files.presets.opened_or_saved.connect(self._forget_other_vehicle)
        self._list_sources()
        self._changed()

    def set_theme(self, theme: Theme) -> None:
        self.status.setFixedHeight(round(_STATUS_HEIGHT * theme.dock_scale))
        self.view.theme = theme
        self.view.update()

    def show_units(self) -> None:
        if self.study is not None and self.outcome is not None and self.view.isEnabled():
            self.view.show_outcomes(self.study.metrics, self.study.before, self.outcome)

    def _list_sources(self) -> None:
        titles = {name: MANOEUVRES[name].title for name in suited_to(self._context.setups.vehicle)}
        log = {_LOG: "The pinned log"} if self._pinned_log else {}
        chosen = self.source.currentData()
        if set_items(self.source, {"": "The chosen stretch"} | log | titles):
            self.source.setCurrentIndex(-1 if chosen is None else self.source.findData(chosen))

    @property
    def _pinned_log(self) -> Comparison | None:
        pinned = self._runs.pinned
        return pinned if pinned and pinned.reference.run.replay is None else None

    def _forget_other_vehicle(self) -> None:
        """Once another is opened, unless its study is in use or holds changes."""
        driven = self._context.setups.vehicle
        in_use = self.on_show or self.job.pending or self.unkept
        if driven != self.setups.vehicle and not in_use:
            self.study = self.outcome = self._review = None
            self.setups.open(driven)
            self.parameters.setEnabled(False)
            self.source.setCurrentIndex(-1)
            self.view.clear()
            self._say(_PROMPT)

    def _choose(self, index: int) -> None:
        if (name := self.source.itemData(index)) == _LOG:
            self.use_log()
            return
        if name:
            self.use_manoeuvre(name)
            return
        if self.on_show and self._runs.cursors is None:
            self._runs.end_review()  # for the stretch to be one of the user's own driving
        self.use_stretch()

    @property
    def on_show(self) -> bool:
        return self._review is not None and self._runs.review is self._review

    def use_manoeuvre(self, name: str) -> None:
        self.source.setCurrentIndex(self.source.findData(name))
        context = self._context
        self._begin(partial(of_manoeuvre, context.setups.vehicle, name, context.controller.map))

    def use_log(self) -> None:
        if (pinned := self._pinned_log) is not None:
            self.source.setCurrentIndex(self.source.findData(_LOG))
            self._begin(partial(of_log, self._context.setups.vehicle, pinned.reference))

    def use_stretch_or_log(self) -> None:
        """The pinned log, if nothing has been driven."""
        run = self._runs.recording()
        driven = "speed" in run and (run.part("speed") > CRAWL).any()
        if self._pinned_log and self._runs.is_present_drive and not driven:
            self.use_log()
        else:
            self.use_stretch()

    def use_stretch(self) -> None:
        """Without cursors it is all of a run that was opened, or ten seconds of driving."""
        runs, run = self._runs, self._runs.recording()
        if run.rate is None or (self.on_show and runs.cursors is None):
            return
        first, last = runs.selected_attempt()
        if self.on_show and self.study is not None:  # a closer look at the original
            run = self.study.before.run
            last = min(last, len(run) - 1)
        assert run.rate is not None
        own = runs.review is None or runs.review.playback.recorder is not None
        if runs.cursors is None and (own or last - first > LONGEST * run.rate):
            first = max(min(runs.tick, last) - round(USUAL * run.rate), first)
            last = min(first + round(USUAL * run.rate), last)
        if not 0 < last - first <= LONGEST * run.rate:
            self._say(f"Choose a stretch of up to {LONGEST} s with the cursors.", True)
            return
        self.source.setCurrentIndex(0)
        title = f"{clock(first / run.rate, 1)} to {clock(last / run.rate, 1)}"
        stretch = run.cut(first, last)
        if log := self.study.log if self.on_show and self.study else self._pinned_log:
            times = log.times(run, runs.lineage, first, last + 1)
            self._begin(partial(of_stretch_beside, stretch, title, log.reference, times))
        else:
            self._begin(partial(of_stretch, stretch, title))

    def _begin(self, make: Callable[[], Study]) -> None:
        self.study = None
        self.parameters.setEnabled(False)
        self._say("Simulating…")
        self._ask(make)

    def _changed(self) -> None:
        if self.study is not None:
            self._ask(partial(self.study.simulate, self.setups.vehicle))
            self._context.viewport.skips_repeated_frames = True
        for each in (self.keep, self.revert):
            each.setEnabled(self.setups.active.unsaved)

    def _ask(self, work: Callable[[], Study | Outcome]) -> None:
        self._asked_at, is_idle = time.monotonic(), not self.job.pending
        self.job.request(work)
        if is_idle:
            time.sleep(_HEAD_START)

    @property
    def _superseded(self) -> bool:
        """During a report: whether another study is on its way."""
        return self.study is None and self.job.pending

    def _succeeded(self, result: Study | Outcome) -> None:
        if self._superseded:
            return
        if isinstance(result, Study):
            self._show_study(result)
        else:
            self._show(result)

    def _failed(self, error: Exception) -> None:
        if not self._superseded:
            self._say(f"No result: {error}", True)
            self.view.setEnabled(False)

    def _show_study(self, study: Study) -> None:
        """What was being tried is tried here too, if it can be."""
        tried = self._changes if self.setups.vehicle.kind is study.vehicle.kind else {}
        self.setups.open(study.vehicle)
        self.study, run = study, study.before.run
        self.parameters.setEnabled(True)
        playback = Playback(run, f"What if: {study.title}")
        playback.seek(playback.last)
        ghosts = {"Before": Reference(run, "Before")} if study.log else {}
        baseline = study.log or Comparison(run, "Before")
        self._review = Review(playback, ghosts, baseline, study.before.path)
        self._runs.show(self._review)
        self._show(study.before)
        with suppress(InputError):
            self.setups.edit(tried)

    @property
    def _changes(self) -> dict[str, Value]:
        setup = self.setups.active
        return {key: setup.vehicle[key] for key in setup.vehicle.differences(setup.saved)}

    def _show(self, outcome: Outcome) -> None:
        study, review = self.study, self._review
        assert study is not None and review is not None
        self.outcome = outcome
        self.view.setEnabled(True)
        self.view.show_outcomes(study.metrics, study.before, outcome)
        was, now = study.before.run.vehicle, outcome.run.vehicle
        tried = now.differences(was) if was and now else []
        remark = outcome.remark or ("" if tried else study.before.remark)
        hint = f"Changed: {', '.join(tried)}" if tried else "Drag any parameter below."
        self._say(remark or f"{study.vehicle.name}: {study.title}. {hint}", bool(remark))
        self._runs.replace_run(review, outcome.run, outcome.path)
        self.shown.emit()

    def _say(self, text: str, warning: bool = False) -> None:
        self.status.setText(text)
        self.status.setToolTip(tooltip(text))
        set_tone(self.status, "warning" if warning else "dim")

    @property
    def unkept(self) -> dict[str, Value]:
        """What is being tried, and is not in the vehicle that is driven."""
        driven = self._context.setups.vehicle.values
        return {key: value for key, value in self._changes.items() if driven.get(key) != value}

    def _revert(self) -> None:
        self.setups.open(self.setups.active.saved)

    def keep_changes(self) -> None:
        """As one edit, which can be undone."""
        tried, changes, driven = self.setups.vehicle, self._changes, self._context.setups
        try:
            if tried.kind is driven.vehicle.kind:
                driven.edit(changes)
            elif not self._context.files.presets.make_active(tried):
                return
        except InputError as error:
            dialogs.show_error(self, "Cannot keep the changes", error)
        else:
            self._context.viewport.tell(f"Kept in {driven.vehicle.name}: {', '.join(changes)}")

    @property
    def outcome_imminent(self) -> bool:
        """Whether an outcome is about to replace the one on show. A slow one does not count."""
        return self.job.pending and time.monotonic() - self._asked_at < _SOON
