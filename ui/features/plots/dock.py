"""The Plots dock: any channels against time, all on the same stretch of it."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QHBoxLayout, QVBoxLayout

from sim.core.records import Floats
from sim.vehicles.kind import VehicleKind
from ui.app.channels.catalogue import ChannelCatalogue
from ui.app.channels.layouts_button import LayoutsButton
from ui.app.channels.picker import ChannelPicker
from ui.app.channels.plot_choice import PlotChoice
from ui.app.saved_layouts import Layout
from ui.app.settings import Settings
from ui.features.plots.cursors import CursorTable
from ui.features.plots.plot import Plot
from ui.live.drive import HISTORY, Drive
from ui.widgets.controls import ComboBox, Panel, button
from ui.widgets.theme import Theme
from workbench.recording.stepping import RATE
from workbench.runs.reference import Reference
from workbench.runs.run import Run

SPANS = (2, 5, 10, 30, HISTORY)  # s
PAGES = (0.5, *SPANS, 180, math.inf)  # s, of a run under review
_LEAST_WIDTH = 290  # pixels, with the plots in one column
_BEST_SHAPE = 2.4  # a plot's width over its height
# For some ticks of a run: the reference, and its times that line up with them.
Comparer = Callable[[Run, int, int], tuple[Reference, Floats] | None]


class Playhead(NamedTuple):
    run: Run
    tick: int
    cursors: tuple[int, int] | None


class PlotsPanel(Panel):
    """It follows the drive, until `show_playhead` gives it a run and an instant to show instead."""

    pointed = Signal(float, int)  # a time, and the cursor that is dragged there, or -1

    def __init__(
        self,
        settings: Settings,
        catalogue: ChannelCatalogue,
        kind: VehicleKind,
        theme: Theme,
        compare: Comparer,
    ) -> None:
        super().__init__()
        self._settings, self._kind, self._theme = settings, kind, theme
        self.plots: list[Plot] = []
        self.picker: ChannelPicker | None = None
        self.table: CursorTable | None = None
        self._compare, self._catalogue = compare, catalogue
        self._columns = 0
        self._playhead: Playhead | None = None
        self._page: range | None = None  # the ticks that are drawn
        self._sampled: tuple[object, dict[Plot, Floats]] = None, {}
        self.span, self.zoom = ComboBox(), ComboBox()
        self.span.setAccessibleName("Time shown")
        self.span.addItems([f"Last {seconds} s" for seconds in SPANS])
        self.span.setCurrentIndex(
            SPANS.index(settings.plot_seconds if settings.plot_seconds in SPANS else 10)
        )
        self.span.currentIndexChanged.connect(self._set_span)
        self.zoom.addItems([*(f"{seconds:g} s" for seconds in PAGES[:-1]), "Whole run"])
        self.zoom.setToolTip("How much of the run the plots show. The wheel changes it too")
        self.zoom.currentIndexChanged.connect(self.redraw)
        self.zoom.hide()
        self.add_button = button("Channels…", self.pick_channels)
        self.layouts = LayoutsButton(lambda: self.choice)
        self.layouts.chosen.connect(self.show_layout)
        controls, self._grid, self._row = QVBoxLayout(), QGridLayout(), QHBoxLayout()
        for widget in (self.add_button, self.span, self.zoom, self.layouts):
            controls.addWidget(widget)
        controls.addStretch()
        self._grid.setHorizontalSpacing(10)
        self._row.addLayout(self._grid, 1)
        self._row.addLayout(controls)
        self._controls = controls
        self.setMinimumSize(_LEAST_WIDTH, 0)
        self.column.setContentsMargins(8, 5, 8, 6)
        self.column.addLayout(self._row)
        self._rebuild()

    @property
    def choice(self) -> PlotChoice:
        settings, kind = self._settings, self._kind
        return PlotChoice(settings, kind, self._catalogue, settings.plots, kind.presentation.plots)

    def set_look(self, kind: VehicleKind, theme: Theme) -> None:
        if kind is not self._kind or theme is not self._theme:
            self._kind, self._theme = kind, theme
            self._rebuild()

    def show_units(self) -> None:
        self._rebuild()

    def follow_channels(self) -> None:
        """After a change of run, of reference or of a maths channel."""
        choice = self.choice
        wanted = [(names, choice.channels[names[0]].unit) for names in choice.plots]
        if wanted != [(plot.names, plot.base_unit) for plot in self.plots]:
            self._rebuild()
        self.redraw()

    def show_layout(self, plots: Layout | None) -> None:
        """None shows the kind's own."""
        self.choice.choose(plots)
        self._rebuild()

    def pick_channels(self) -> None:
        self.picker = ChannelPicker(self.choice, self)
        self.picker.ticked.connect(self.set_shown)
        self.picker.add_maths_button(self.edit_maths)
        self.picker.open()

    def edit_maths(self) -> None:
        from ui.app.channels.maths_dialog import MathsDialog

        dialog = MathsDialog(self._catalogue, self)
        dialog.added.connect(self.set_shown)
        dialog.open()

    def set_shown(self, name: str, shown: bool = True) -> None:
        self.show_layout(self.choice.with_channel(name, shown))

    def _remove(self, plot: Plot) -> None:
        self.show_layout(self.choice.without(plot.names))

    def _rebuild(self) -> None:
        for plot in self.plots:
            plot.hide()
            plot.deleteLater()
        choice = self.choice
        self.plots = [
            Plot(names, self._kind, self._theme, choice.channels[names[0]])
            for names in choice.plots
        ]
        for plot in self.plots:
            plot.closed.connect(
                lambda plot=plot: self._remove(plot), Qt.ConnectionType.QueuedConnection
            )
            plot.graph.pointed.connect(self.pointed)
            plot.graph.zoomed.connect(self._zoom_by)
        self._columns = 0
        self._set_span()
        self._arrange()
        self._lay_out_again()

    def _set_span(self) -> None:
        self._settings.plot_seconds = SPANS[self.span.currentIndex()]
        for plot in self.plots:
            plot.set_seconds(self._settings.plot_seconds)
        self.redraw()

    def _zoom_by(self, steps: int) -> None:
        if self._playhead is not None:
            length = (len(self._playhead.run) - 1) / (self._playhead.run.rate or RATE)
            whole = bisect_left(PAGES, length)  # longer pages would all look the same
            index = max(min(self.zoom.currentIndex(), whole) - steps, 0)
            self.zoom.setCurrentIndex(index if index < whole else len(PAGES) - 1)

    def _arrange(self) -> None:
        count = max(len(self.plots), 1)
        is_tall, way = self.height() > self.width(), QBoxLayout.Direction
        self._row.setDirection(way.BottomToTop if is_tall else way.LeftToRight)
        self._controls.setDirection(way.LeftToRight if is_tall else way.TopToBottom)
        room = self.width() - (0 if is_tall else 100 + (self.table.width() if self.table else 0))

        def shape_error(columns: int) -> float:
            rows = math.ceil(count / columns)
            width, height = max(room, 1) / columns, max(self.height() / rows - 40, 1)
            return abs(math.log(width / height / _BEST_SHAPE)) + (rows * columns - count) / count

        columns = min(range(1, count + 1), key=shape_error)
        if columns != self._columns:
            self._columns = columns
            for index, plot in enumerate(self.plots):
                self._grid.addWidget(plot, index // columns, index % columns)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()
        self._lay_out_again()

    def _lay_out_again(self) -> None:
        """A page's ticks and thinning depend on the plots' widths."""
        if self._playhead is not None:
            QTimer.singleShot(0, self, self._redraw_page)

    def _redraw_page(self) -> None:
        if self._playhead is not None and self._page is not None:
            run, rate = self._playhead.run, self._playhead.run.rate or RATE
            self.column.activate()
            self._set_page(self._page, rate)
            self._turn_page(run, self._playhead.tick, rate)

    def _set_page(self, page: range, rate: float) -> None:
        self._page = page
        for plot in self.plots:
            plot.set_page(page.start / rate, max(page[-1], page.start + 1) / rate)

    def _draw(self, run: Run, ticks: range, times: Floats, last_tick: int, across: int) -> None:
        references = self._references(self._compare(run, ticks.start, ticks.stop))
        for plot in self.plots:
            values = np.full((len(plot.names), len(ticks)), np.nan)
            source = self._catalogue.with_maths(run, plot.names)
            for trace, name in zip(values, plot.names, strict=True):
                if name in source:
                    trace[:] = source.part(name, ticks.start, ticks.stop)
            plot.show_traces(times, values, references.get(plot), last_tick, across)

    def _references(self, compared: tuple[Reference, Floats] | None) -> dict[Plot, Floats]:
        """They stay the same while a what-if changes."""
        key = compared and (compared[0], compared[1].tobytes())
        if key != self._sampled[0]:
            plots = {plot: self._sample(plot, *compared) for plot in self.plots} if compared else {}
            self._sampled = key, plots
        return self._sampled[1]

    def _sample(self, plot: Plot, reference: Reference, times: Floats) -> Floats:
        values = np.full((len(plot.names), len(times)), np.nan)
        run = self._catalogue.with_maths(reference.run, plot.names)
        for trace, name in zip(values, plot.names, strict=True):
            if run.has(name, plot.base_unit):
                trace[:] = reference.sample(name, times, run)
        return values

    def show_history(self, drive: Drive) -> None:
        if self._playhead is None:
            run, across = drive.recording(), self._settings.plot_seconds * RATE
            ticks = range(len(run))[-across:]
            self._draw(run, ticks, np.arange(1 - len(ticks), 1) / RATE, drive.recorder.last, across)

    def show_playhead(self, playhead: Playhead | None) -> None:
        """None goes back to the drive."""
        before, self._playhead = self._playhead, playhead
        self.span.setVisible(playhead is None)
        self.zoom.setVisible(playhead is not None)
        if playhead is None:
            for plot in self.plots:
                plot.graph.show_lines(None, ())
            self._show_table()
            self._set_span()
            return
        run, tick, cursors = playhead
        rate, another = run.rate or RATE, before is None or before.run is not run
        if another or self._page is None or tick not in self._page:
            self._turn_page(run, tick, rate)
            another = True
        for plot in self.plots:
            plot.graph.show_lines(tick / rate, [each / rate for each in cursors or ()])
        if another or before is None or before.cursors != cursors:
            self._show_table()

    def redraw(self) -> None:
        """After a change of reference, for one."""
        self._page, self._sampled = None, (None, {})
        if self._playhead is not None:
            self.show_playhead(self._playhead)

    def _turn_page(self, run: Run, tick: int, rate: float) -> None:
        """The axis stands still while the playhead crosses it."""
        across, page = round(min(PAGES[self.zoom.currentIndex()] * rate, len(run) - 1)), self._page
        if page is None or tick not in page or len(page) != across + 1 or page.stop > len(run):
            before = 0.5 if page is None else 0.1 if tick >= page.stop else 0.9
            first = min(max(tick - round(before * across), 0), len(run) - 1 - across)
            self._set_page(page := range(first, first + across + 1), rate)
        self._draw(run, page, np.arange(page.start, page.stop) / rate, page[-1], across)

    def _show_table(self) -> None:
        playhead = self._playhead
        if playhead is not None and playhead.cursors is not None:
            if self.table is None:
                self.table = CursorTable(self._theme)
                self._row.insertWidget(1, self.table)
                self._arrange()
                self._lay_out_again()
            run = self._catalogue.with_maths(playhead.run, (n for p in self.plots for n in p.names))
            self.table.show_between(run, playhead.cursors, self.plots, self._theme)
        elif self.table is not None:
            self.table.hide()
            self.table.deleteLater()
            self.table = None
            self._arrange()
            self._lay_out_again()
