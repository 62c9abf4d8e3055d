"""The lab's controls for fitting a tyre, which fit it in the background."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from presets.tyres.tyre import Tyre
from sim.core.errors import InputError
from ui.app.jobs import JobRunner, LatestOnlyJob
from ui.widgets import dialogs
from ui.widgets.controls import button, label
from ui.widgets.item_lists import narrow_combo_box, set_items
from workbench.charts.chart import Chart
from workbench.tyres.fitting import TyreFit, fit_tyre

_MODELS = {"compact": "compact law", "mf61": "full formula 6.1"}
_AXES = {
    "": "worked out",
    "iso": "ISO",
    "sae": "SAE",
    "adapted-sae": "adapted SAE",
    "adapted-iso": "adapted ISO",
}
_CLOSE_TIMEOUT = 1.0  # s


class ChartedFit:
    """With the charts that take too long to make at every move of a slider."""

    def __init__(self, fit: TyreFit) -> None:
        self.fit, self.loads = fit, fit.loads
        self.is_full = fit.tyre.formula is not None
        self.residuals: dict[str, Chart | None] = {
            force: fit.residual_chart(force) for force in fit.residuals
        }
        self.conditions = {force: fit.condition_charts(force) for force in fit.residuals}


class FitPanel(QWidget):
    fitted = Signal(object, object)  # the first file, and its `ChartedFit`
    _progressed = Signal(object, float, str)  # the fit's stop flag, its share done and its stage

    def __init__(
        self, jobs: JobRunner, start: Callable[[], Tyre], ask: Callable[[], object]
    ) -> None:
        """`start` gives the tyre that lends what a fit cannot settle."""
        super().__init__()
        self._start, self._dropped, self._stop = start, list[Path](), threading.Event()
        self._job = LatestOnlyJob(jobs, "tyre fit", self._finish, self._fail, _CLOSE_TIMEOUT)
        self.fit_button, self.cancel_button = (
            button("Fit to data…", ask),
            button("Cancel", self.cancel),
        )
        self.model, self.axes, self.bar = narrow_combo_box(), narrow_combo_box(), QProgressBar()
        self.model.setAccessibleName("Model to fit")
        self._axes_label, self.stage = label("The rig's axes"), label(tone="dim")
        set_items(self.model, _MODELS)
        set_items(self.axes, _AXES)
        self.model.setToolTip("The full formula has camber, pressure and combined slip too")
        self.bar.setTextVisible(False)
        self._axes_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        cells = (
            self.fit_button,
            self.model,
            self._axes_label,
            self.axes,
            self.bar,
            self.cancel_button,
        )
        for index, widget in enumerate(cells):
            grid.addWidget(widget, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        grid.addWidget(self.stage, 3, 0, 1, 2)
        self.model.currentIndexChanged.connect(self._show_state)
        self._progressed.connect(self._show_progress)
        self._show_state()

    @property
    def is_full(self) -> bool:
        return self.model.currentData() == "mf61"

    def choose_full(self) -> None:
        self.model.setCurrentIndex(self.model.findData("mf61"))

    def _show_state(self) -> None:
        for widget in (self._axes_label, self.axes):
            widget.setVisible(self.is_full)
        for each in (self.bar, self.cancel_button, self.stage):
            each.setVisible(self._job.pending)

    def fit(self, path: Path) -> None:
        """Files that arrive together, as in one drop, make one full fit or a compact one each."""
        if not self._dropped:
            QTimer.singleShot(0, self, self.begin)
        self._dropped.append(path)

    def begin(self) -> None:
        if not self._dropped:
            return
        self.cancel()
        paths, self._dropped, self._stop = self._dropped, [], threading.Event()
        start, axes = self._start(), self.axes.currentData() or None
        progress = partial(self._report, self._stop)

        def fit_together() -> dict[Path, ChartedFit]:
            fit = fit_tyre(paths, start, "mf61", axes=axes, progress=progress)
            return {paths[0]: ChartedFit(fit)}

        def fit_each() -> dict[Path, ChartedFit]:
            return {path: ChartedFit(fit_tyre(path, start)) for path in paths}

        self._show_progress(self._stop, 0.0, "Starting")
        self._job.request(fit_together if self.is_full else fit_each)
        self._show_state()

    def _report(self, stop: threading.Event, share: float, stage: str) -> None:
        """On the fit's own thread."""
        if stop.is_set():
            raise InputError("the fit was cancelled")
        self._progressed.emit(stop, share, stage)

    def _show_progress(self, stop: threading.Event, share: float, stage: str) -> None:
        if not stop.is_set():
            self.bar.setValue(round(100 * share))
            self.stage.setText(stage)

    def cancel(self) -> None:
        self._stop.set()
        self._job.abandon()
        self._show_state()

    def _finish(self, fits: dict[Path, ChartedFit]) -> None:
        self._show_state()
        for path, charted in fits.items():
            self.fitted.emit(path, charted)

    def _fail(self, error: Exception) -> None:
        self._show_state()
        dialogs.show_error(self, "Cannot fit the tyre", error)
