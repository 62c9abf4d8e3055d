"""The tyre lab: choosers and the rig on the left, charts in the middle, the patch on the right."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from presets.text.unit_system import in_shown_units
from presets.text.wording import counted
from presets.tyres.tyre import Tyre, load_tyre
from sim.core.errors import InputError
from ui.app.jobs import JobRunner
from ui.app.tuning.setups import Setups
from ui.features.tyres.controls import RigControls, TyreChooser
from ui.features.tyres.dock import PREPARING, drag, handles_of
from ui.features.tyres.fit_panel import ChartedFit, FitPanel
from ui.features.tyres.fit_report import FitReport
from ui.features.tyres.live import LIVE_VIEWS, LiveCurves
from ui.features.tyres.readout import Readout
from ui.live.drive import Frame
from ui.widgets import dialogs
from ui.widgets.charts.export import save_charts
from ui.widgets.charts.view import ChartView
from ui.widgets.controls import ComboBox, Panel, button, label, row_of
from ui.widgets.item_lists import set_items
from ui.widgets.theme import Theme
from workbench.charts.chart import Chart
from workbench.tyres.curves import FAMILIES, VIEWS, chart_of
from workbench.tyres.fitting import summary_of
from workbench.tyres.shaping import CurveHandles

_LIVE, _AT_THE_RIG = "wheels", "At the test rig's setting"
_TABLES = "csv dat txt"
_SIDE_WIDTH, _READOUT_WIDTH = 322, 268  # pixels


class TyreLab(QWidget):
    mounted = Signal()  # a tyre was put on the vehicle, to be driven

    def __init__(self, setups: Setups, theme: Theme, folder: Path, jobs: JobRunner) -> None:
        super().__init__()
        self._setups, self._folder, self._live = setups, folder, LiveCurves()
        self._opened: dict[str, Tyre] = {}
        self._fits: dict[str, ChartedFit] = {}
        self._stale, self._small_stale, self._rig_subject = True, list[str](), ("", 0.0, 0.0)
        self.view, self.tyre = "fy", load_tyre("compact")
        self.other: Tyre | None = None
        self.chooser, self.compared = TyreChooser(False), TyreChooser(True)
        self.axles, self.family, self.controls = ComboBox(), ComboBox(), RigControls()
        self.axles.setAccessibleName("Axles to mount it on")
        for family in FAMILIES:
            self.family.addItem(f"by {family}" if family != "none" else "one curve", family)
        self.family.addItem("the wheels, live", _LIVE)
        self.model, self.notices = label(tone="dim", wrap=True), label("", "warning", wrap=True)
        self.hint = label(tone="dim", wrap=True)
        self.plot, self.residuals = ChartView(theme, waiting=PREPARING), ChartView(theme)
        self.small = {view: ChartView(theme, small=True) for view in VIEWS}
        self.readout = Readout(theme)
        self.drive_button = button("Drive on it", self.mount)
        self.drive_button.setDefault(True)
        self.compact_button = button("Make it compact, to shape it", self._make_compact)
        self.fitter = FitPanel(jobs, lambda: self.tyre, self._ask_for_points)
        self.condition = ComboBox()
        self.condition.setAccessibleName("Measured condition")
        self.condition.setMaxVisibleItems(24)
        self.buttons = {
            "open": button("Open .tir…", partial(self._ask, "Open Tyre", "tir", self.open_tyre)),
            "fit": self.fitter.fit_button,
            "report": button("Report…", self._show_report),
            "tir": button("Save .tir…", partial(self._save_tyre, None)),
            "pac2002": button("Save as PAC2002…", partial(self._save_tyre, "pac2002")),
        }
        self.buttons["pac2002"].setToolTip("The form of .tir file that Chrono needs")
        self.conversion = label(tone="dim", wrap=True)
        for suffix in ("csv", "png", "svg"):
            self.buttons[suffix] = button(suffix.upper(), partial(self._export, suffix))
        self._lay_out()
        self.set_theme(theme)
        for box in (self.chooser, self.compared, self.family):
            box.activated.connect(self.invalidate)
        self.condition.activated.connect(self.invalidate)
        self.fitter.fitted.connect(self._show_fit)
        for changed in (
            self.family.activated,
            self.compared.activated,
            self.controls.edits.accepted,
        ):
            changed.connect(self._leave_conditions)
        for view, small in self.small.items():
            small.clicked.connect(partial(self.show_view, view))
        self.controls.edits.accepted.connect(self.invalidate)
        self.controls.edits.refused.connect(self.readout.warning.setText)
        self.plot.dragged.connect(self._drag)
        setups.changed.connect(self.invalidate)
        self._read_choices()

    def _side(self) -> Panel:
        side, buttons = Panel(), self.buttons
        column = side.column
        column.setContentsMargins(12, 10, 10, 8)
        for widget in (label("Tyre", "heading"), self.chooser, self.model):
            column.addWidget(widget)
        column.addLayout(row_of(self.drive_button, self.axles))
        column.addLayout(row_of(buttons["tir"], buttons["pac2002"]))
        column.addLayout(row_of(buttons["open"], buttons["report"]))
        column.addWidget(self.fitter)
        column.addWidget(self.conversion)
        column.addWidget(self.notices)
        column.addSpacing(10)
        column.addWidget(label("Test rig", "heading"))
        column.addWidget(self.controls)
        column.addSpacing(10)
        column.addWidget(label("Curves", "heading"))
        form = QFormLayout()
        form.addRow("Family", self.family)
        form.addRow("Compare", self.compared)
        form.addRow("Export", row_of(buttons["csv"], buttons["png"], buttons["svg"]))
        column.addLayout(form)
        column.addSpacing(10)
        column.addWidget(self.hint)
        column.addWidget(self.compact_button)
        column.addStretch()
        return side

    def _lay_out(self) -> None:
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(self._side())
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        charts, upper, middle = QVBoxLayout(), QHBoxLayout(), QVBoxLayout()
        charts.addWidget(self.condition)
        charts.addWidget(self.plot, 5)
        charts.addWidget(self.residuals, 2)
        self.residuals.hide()
        self.condition.hide()
        upper.addLayout(charts, 1)
        upper.addWidget(self.readout)
        middle.addLayout(upper, 5)
        middle.addLayout(row_of(*self.small.values()), 1)
        whole = QHBoxLayout(self)
        whole.addWidget(self._scroll)
        whole.addLayout(middle, 1)
        whole.setContentsMargins(0, 0, 5, 0)
        whole.setSpacing(5)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def set_theme(self, theme: Theme) -> None:
        for view in (self.plot, self.residuals, *self.small.values()):
            view.theme = theme
        self.readout.patch.theme = theme
        self._scroll.setFixedWidth(round(_SIDE_WIDTH * theme.dock_scale))
        self.readout.setFixedWidth(round(_READOUT_WIDTH * theme.dock_scale))
        self.update()

    def invalidate(self) -> None:
        """Redrawn at the next frame, however many changes come before it."""
        self._stale = True

    def show_units(self) -> None:
        self.invalidate()

    def show_view(self, view: str) -> None:
        self.view, self._stale = view, True

    @property
    def _fit(self) -> ChartedFit | None:
        return self._fits.get(self.chooser.currentData())

    @property
    def _curve_handles(self) -> CurveHandles:
        return CurveHandles(self.tyre, self.controls.rig, self.view)

    def _read_choices(self) -> None:
        vehicle = self._setups.vehicle
        for chooser in (self.chooser, self.compared):
            chooser.list_tyres(vehicle, self._opened)
        self.tyre = self.chooser.tyre(vehicle, self._opened) or self.tyre
        self.other = self.compared.tyre(vehicle, self._opened)
        tyre, fit, axle = self.tyre, self._fit, self.chooser.axle
        if self.axles.count() != len(vehicle.axles) + 1:
            self.axles.clear()
            self.axles.addItem("all round", vehicle.axles)
            for each in vehicle.axles:
                self.axles.addItem(f"at the {each}", [each])
        if (subject := (tyre.name + axle, tyre.nominal_load, tyre.pressure)) != self._rig_subject:
            self._rig_subject = subject
            self.controls.reset_for(tyre)
            self.conversion.hide()
            self.axles.setCurrentIndex(vehicle.axles.index(axle) + 1 if axle else 0)
        self.drive_button.setEnabled(bool(vehicle.axles))
        self.model.setText(tyre.model + (f", from {tyre.name}" if axle and tyre.file else ""))
        notices = fit.fit.notices if fit else tyre.notices
        if fit and fit.is_full:
            self.model.setText(f"{tyre.model}. {summary_of(fit.fit)}")
            self.buttons["report"].setText(f"Report, {counted(len(notices), 'notice')}…")
            notices = notices[:1]  # the gravest comes first
        self.buttons["report"].setVisible(bool(fit and fit.is_full))
        self.notices.setText("\n".join(notices))
        self.notices.setVisible(bool(self.notices.text()))
        compact = not tyre.file and tyre["law"] == "compact"
        self.compact_button.setVisible(bool(axle) and not compact)
        self.hint.setText(
            f"Drag the handles on Side force and Traction. The {axle} tyres change at once."
            if axle and compact
            else "Only the vehicle's own compact tyres have handles to shape them."
        )

    def _chart(self, view: str) -> Chart:
        family, fit = self.family.currentData(), self._fit
        family = "load" if family == _LIVE else family
        loads = fit.loads if fit else ()
        chart = chart_of(self.tyre, self.controls.rig, view, family, self.other, loads)
        if family == "pressure" and not self.tyre.pressure:
            chart.caption += "; this tyre knows no pressure"
        chart.series += fit.fit.scatter(view) if fit and not fit.is_full else []
        return chart

    def _condition_chart(self) -> Chart | None:
        """Lists the measured conditions for this view, and gives the chosen one's chart."""
        charts = self._fit.conditions.get(self.view, []) if self._fit else []
        self.condition.setVisible(bool(charts))
        if not charts:
            return None
        listed = {f"Measured against {c.x.title.lower()}: {c.caption}": c for c in charts}
        chosen = self.condition.currentData()
        if set_items(self.condition, {key: in_shown_units(key) for key in (*listed, _AT_THE_RIG)}):
            self.condition.setCurrentIndex(max(self.condition.findData(chosen), 0))
        return listed.get(self.condition.currentData())

    def _leave_conditions(self) -> None:
        """The rig's sliders and the choice of curves have no effect on a measured condition."""
        self.condition.setCurrentIndex(self.condition.findData(_AT_THE_RIG))

    def show_frame(self, frame: Frame | None) -> None:
        """The small charts follow one a frame, so that a drag stays smooth."""
        if self._stale:
            self._stale = False
            self._read_choices()
            self._small_stale += [view for view in VIEWS if view not in self._small_stale]
            handles = handles_of(self._setups.vehicle, self.chooser.axle, self._curve_handles)
            self.plot.show_chart(self._condition_chart() or self._chart(self.view), handles)
            residuals = self._fit.residuals.get(self.view) if self._fit else None
            self.residuals.setVisible(residuals is not None)
            self.residuals.show_chart(residuals)
            self.readout.show_tyre(self.tyre, self.controls.rig)
            for view, small in self.small.items():
                if small.chosen != (view == self.view):
                    small.chosen = view == self.view
                    small.update()
        if self._small_stale:
            view = self._small_stale.pop(0)
            self.small[view].show_chart(self._chart(view))
        if frame is not None and self.family.currentData() == _LIVE and self.view in LIVE_VIEWS:
            self.plot.show_chart(self._live.chart(frame, self.view))

    def _drag(self, handle: str, x: float, y: float, gesture: object) -> None:
        drag(self._setups, self.chooser.axle, self._curve_handles, handle, x, y, gesture)

    def _show_new(self, key: str, tyre: Tyre, path: Path) -> None:
        self._opened[key], self._folder = tyre, path.parent
        self._read_choices()
        self.chooser.choose(f"opened:{key}")
        self._read_choices()
        self.invalidate()

    def open_tyre(self, path: Path) -> None:
        self._show_new(str(path), load_tyre(path), path)

    def fit(self, path: Path) -> None:
        if path.suffix.lower() == ".dat":
            self.fitter.choose_full()
        self.fitter.fit(path)

    def _ask_for_points(self) -> None:
        title = "Fit to Points"
        if self.fitter.is_full:
            for path in dialogs.choose_files(self, title, self._folder, _TABLES):
                self.fit(path)
        else:
            self._ask(title, _TABLES, self.fit)

    def _show_fit(self, path: Path, charted: ChartedFit) -> None:
        self._fits[f"opened:fit {path}"], fit = charted, charted.fit
        if self.view not in fit.residuals:
            self.view = "fy" if {"shape_y", "PDY1"} & {*fit.fitted} else "fx"
        self.condition.clear()
        self._show_new(f"fit {path}", fit.tyre, path)

    def _show_report(self) -> None:
        if self._fit:
            FitReport(self, self._fit.fit).show()

    def _put_on(self, tyre: Tyre, axles: list[str]) -> bool:
        try:
            self._setups.edit(self._setups.vehicle.mounting(tyre, axles))
        except InputError as error:
            dialogs.show_error(self, "Cannot fit this tyre to the vehicle", error)
            return False
        return True

    def mount(self) -> None:
        if self._put_on(self.controls.rig.inflated(self.tyre), self.axles.currentData()):
            self.mounted.emit()

    def _make_compact(self) -> None:
        self._put_on(self.tyre.without_file().with_values({"law": "compact"}), [self.chooser.axle])

    def _ask(self, title: str, suffix: str, use: Callable[[Path], object], name: str = "") -> None:
        if path := dialogs.use_chosen_file(
            self, title, self._folder / name, suffix, bool(name), use
        ):
            self._folder = path.parent

    def _save_tyre(self, model: str | None) -> None:
        tyre = self.controls.rig.inflated(self.tyre)

        def save(path: Path) -> None:
            self.conversion.setText(tyre.save(path, model).description)
            self.conversion.setVisible(bool(model) and tyre.formula is not None)

        name = f"{self.tyre.name}-{model}" if model else self.tyre.name
        self._ask("Save Tyre", "tir", save, f"{name}.tir")

    def _export(self, suffix: str) -> None:
        if self.plot.chart is not None:
            charts = [each.chart for each in (self.plot, self.residuals) if each.chart is not None]
            save = partial(save_charts, charts, theme=self.plot.theme)
            self._ask("Export Curves", suffix, save, f"{self.tyre.name} {self.view}.{suffix}")
