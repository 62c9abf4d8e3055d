"""A ranking in seconds a lap, on the map: where the chosen parameter gains and loses."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from presets.text.unit_system import shown
from sim.core.parameters import Number
from ui.app.jobs import JobRunner, LatestOnlyJob
from ui.app.work_panel import CLOSE_TIMEOUT
from ui.widgets.charts.track_map import TrackChart, TrackMap
from ui.widgets.item_lists import narrow_combo_box, set_items
from ui.widgets.theme import Theme
from workbench.driving.metric import Metric
from workbench.studies.cases import Row, SweepJob
from workbench.studies.lap_gains import LapGain, lap_gain

_NO_EFFECT = 5e-4  # s
_MOST_NAMED = 2  # corners


def _by_corner(gain: LapGain) -> dict[int, float]:
    """The seconds gained on the stretch that is nearest to each corner, by its number."""
    gaps = np.abs(gain.distance[:, None] - [each.middle for each in gain.corners])
    nearest, seconds = gaps.argmin(axis=1), gain.rate * np.gradient(gain.distance)
    return {c.number: float(np.nansum(seconds[nearest == i])) for i, c in enumerate(gain.corners)}


def _findings(change: str, gain: LapGain) -> list[str]:
    lines = [f"{change} {'gains' if gain.total >= 0 else 'loses'} {abs(gain.total):.3f} s a lap"]
    gained = _by_corner(gain) if gain.corners else {}
    for verb, sign in (("gained", 1), ("lost", -1)):
        most = sorted(
            ((sign * seconds, number) for number, seconds in gained.items()), reverse=True
        )
        if named := [f"{n} ({s:.3f} s)" for s, n in most[:_MOST_NAMED] if s >= _NO_EFFECT]:
            lines.append(f"Most {verb} near corner{'s' * (len(named) > 1)} {' and '.join(named)}")
    return lines


def gain_chart(change: str, gain: LapGain) -> TrackChart:
    labels = [(int(np.searchsorted(gain.distance, c.middle)), str(c.number)) for c in gain.corners]
    per_metre, unit = shown(1.0, "m", "m")
    rate, title = 1e5 * gain.rate / per_metre, f"Time gained [ms in 100 {unit}]"
    findings = _findings(change, gain)
    return TrackChart(gain.x, gain.y, rate, title, signed=True, labels=labels, findings=findings)


def _chart(job: SweepJob, gain: LapGain) -> TrackChart:
    parameter = job.variable(gain.key)
    assert isinstance(parameter, Number)
    step = Metric("", parameter.unit, parameter.shown_in).spelled_change(gain.step)
    return gain_chart(step, gain)


class GainView(QWidget):
    def __init__(self, jobs: JobRunner, theme: Theme) -> None:
        super().__init__()
        self._job: SweepJob | None = None
        self._rows: dict[str, Row] = {}
        self.box, self.map = narrow_combo_box(), TrackMap(theme)
        self.box.setAccessibleName("Parameter")
        self._planning = LatestOnlyJob[TrackChart](
            jobs,
            "lap gain",
            self.map.show_chart,
            lambda error: self._say(str(error)),
            CLOSE_TIMEOUT,
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.box)
        column.addWidget(self.map, 1)
        self.box.activated.connect(lambda: self.choose(self.box.currentData()))

    def _say(self, words: str) -> None:
        self.map.show_chart(None, words)

    def show_ranking(self, job: SweepJob, ranking: Sequence[Row]) -> None:
        """Those that have an effect are listed, and the first is drawn."""
        self._job = job
        self._rows = {row["key"]: row for row in ranking if abs(row["change"] or 0) >= _NO_EFFECT}
        set_items(self.box, {key: f"{place}. {key}" for place, key in enumerate(self._rows, 1)})
        self.choose(next(iter(self._rows), ""))

    def show_units(self) -> None:
        if self._rows:
            self.choose(self.box.currentData())

    def choose(self, key: str) -> None:
        self.box.setCurrentIndex(self.box.findData(key))
        if (job := self._job) is not None and (row := self._rows.get(key)):
            self._say("Planning…")
            self._planning.request(lambda: _chart(job, lap_gain(job, row)))
        else:
            self._planning.abandon()
            self._say("No effect on the planned lap was found")
