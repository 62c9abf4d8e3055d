"""The Plots dock: any channels against time, all on the same stretch of it."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout

from sim.kind import VehicleKind
from ui.live.drive import HISTORY, Drive
from ui.panels.channels import ChannelPicker
from ui.panels.editors import ComboBox
from ui.panels.plot import Plot
from ui.panels.widgets import Panel, button
from ui.settings import Settings
from ui.theme import Theme
from workbench.simulation import RATE

SPANS = (2, 5, 10, 30, HISTORY)  # s
_BEST_SHAPE = 2.4  # a plot's width over its height


class PlotsPanel(Panel):
    def __init__(self, settings: Settings, kind: VehicleKind, theme: Theme) -> None:
        super().__init__()
        self._settings, self._kind, self._theme = settings, kind, theme
        self.plots: list[Plot] = []
        self.picker: ChannelPicker | None = None
        self._columns = 0
        self.span = ComboBox()
        self.span.addItems([f"Last {seconds} s" for seconds in SPANS])
        self.span.setCurrentIndex(
            SPANS.index(settings.plot_seconds if settings.plot_seconds in SPANS else 10)
        )
        self.span.currentIndexChanged.connect(self._set_span)
        self.add_button = button("Channels…", self.pick_channels)
        controls, self._grid, row = QVBoxLayout(), QGridLayout(), QHBoxLayout()
        for widget in (self.add_button, self.span, button("Defaults", self.show_defaults)):
            controls.addWidget(widget)
        controls.addStretch()
        self._grid.setHorizontalSpacing(10)
        row.addLayout(self._grid, 1)
        row.addLayout(controls)
        self.column.setContentsMargins(8, 5, 8, 6)
        self.column.addLayout(row)
        self._rebuild()

    @property
    def layout_of_channels(self) -> list[list[str]]:
        stored = self._settings.plots.get(self._kind.name, self._kind.presentation.plots)
        known = [[name for name in plot if name in self._kind.channels] for plot in stored]
        return [plot for plot in known if plot]

    def set_look(self, kind: VehicleKind, theme: Theme) -> None:
        if kind is not self._kind or theme is not self._theme:
            self._kind, self._theme = kind, theme
            self._rebuild()

    def _store(self, plots: list[list[str]]) -> None:
        self._settings.plots[self._kind.name] = plots
        self._rebuild()

    def show_defaults(self) -> None:
        self._settings.plots.pop(self._kind.name, None)
        self._rebuild()

    def pick_channels(self) -> None:
        shown = {name for plot in self.plots for name in plot.names}
        self.picker = ChannelPicker(self._kind, shown, self)
        self.picker.ticked.connect(self.set_shown)
        self.picker.open()

    def set_shown(self, name: str, shown: bool) -> None:
        """A channel joins a plot of the same quantity at other wheels, or of the same group."""
        plots = [[each for each in plot if each != name] for plot in self.layout_of_channels]
        if shown:
            home = next(
                (plot for plot in plots if plot and self._family(plot[0]) == self._family(name)),
                None,
            )
            plots.append([name]) if home is None else home.append(name)
        self._store(plots)

    def _family(self, name: str) -> tuple[str, str]:
        group, _, quantity = name.rpartition(".")
        return (
            quantity if group in self._kind.wheels or not group else group + ".",
            self._kind.channels[name].shown_in,
        )

    def _remove(self, plot: Plot) -> None:
        self._store([each.names for each in self.plots if each is not plot])

    def _rebuild(self) -> None:
        for plot in self.plots:
            plot.hide()
            plot.deleteLater()
        self.plots = [Plot(names, self._kind, self._theme) for names in self.layout_of_channels]
        for plot in self.plots:
            plot.closed.connect(
                lambda plot=plot: self._remove(plot), Qt.ConnectionType.QueuedConnection
            )
        self._columns = 0
        self._set_span()
        self._arrange()

    def _set_span(self) -> None:
        self._settings.plot_seconds = SPANS[self.span.currentIndex()]
        for plot in self.plots:
            plot.set_seconds(self._settings.plot_seconds)

    def _arrange(self) -> None:
        count = max(len(self.plots), 1)

        def awkwardness(columns: int) -> float:
            rows = math.ceil(count / columns)
            width, height = max(self.width() - 100, 1) / columns, max(self.height() / rows - 40, 1)
            return abs(math.log(width / height / _BEST_SHAPE)) + (rows * columns - count) / count

        columns = min(range(1, count + 1), key=awkwardness)
        if columns != self._columns:
            self._columns = columns
            for index, plot in enumerate(self.plots):
                self._grid.addWidget(plot, index // columns, index % columns)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def show_history(self, drive: Drive, tick: int) -> None:
        seconds = self._settings.plot_seconds
        for plot in self.plots:
            plot.show_history(drive.history(plot.names, tick, seconds * RATE), tick, RATE, seconds)
