"""What the lab measures: the figures at rest, the links' loads, and the curves."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QTabBar, QVBoxLayout, QWidget

from ui.features.suspension.loads import LEGEND, LoadTable
from ui.features.suspension.painting import Loading
from ui.live.drive import Frame
from ui.widgets.charts.view import ChartView
from ui.widgets.controls import Panel, label
from ui.widgets.live_table import LiveTable
from ui.widgets.theme import Theme
from workbench.suspension.curves import GROUPS, chart_of, figures, why_absent
from workbench.suspension.posture import Posture
from workbench.suspension.sweeps import Sweeps

_UNIT_LOADS = "Over a force that pushes the left tyre up, back or inwards. Tension is positive."


class Readout(QScrollArea):
    def __init__(self, theme: Theme) -> None:
        super().__init__(widgetResizable=True)
        self.figures, self.loads, panel = LiveTable(theme), LoadTable(theme), Panel()
        self._heading, self.legend = label(tone="heading"), label(tone="dim", wrap=True)
        self._text = theme.text
        panel.column.setContentsMargins(2, 6, 6, 2)
        panel.column.setSpacing(2)
        for widget in (label("At rest", "heading"), self.figures, self._heading, self.loads):
            panel.column.addWidget(widget)
        panel.column.addWidget(self.legend)
        for words in panel.findChildren(type(self.legend)):
            words.setIndent(9)
        self._heading.setContentsMargins(0, 6, 0, 0)
        panel.column.addStretch()
        self.setWidget(panel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def set_theme(self, theme: Theme) -> None:
        self._text = theme.text
        self.figures.set_theme(theme)
        self.loads.set_theme(theme)

    def show_figures(self, sweeps: Sweeps) -> None:
        rows = figures(sweeps)
        self.figures.colours = [(None, self._text)] * len(rows)
        self.figures.show_lines([(name, ["", value]) for name, value in rows.items()])

    def _explain(self, heading: str, text: str) -> None:
        """In a low window the legend is out of sight, so the heading must do alone."""
        self._heading.setText(heading)
        self.legend.setText(text)
        self._heading.setVisible(bool(text))

    def show_rig(self, posture: Posture | None) -> None:
        self._explain("Link tension for a unit tyre force", _UNIT_LOADS if posture else "")
        if posture:
            self.loads.show_unit_loads(posture)
        else:
            self.loads.show_nothing()

    def show_driven(self, frame: Frame, axle: str, loading: Loading | None) -> None:
        self._explain("Link tension", LEGEND if loading else "This run holds no forces.")
        if loading:
            self.loads.show_driven(frame, axle, loading)
        else:
            self.loads.show_nothing()


class CurveStrip(QWidget):
    """One group of charts at a time."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.tabs, self.bar = QTabBar(), QHBoxLayout()
        self.charts = [ChartView(theme) for _ in range(max(map(len, GROUPS.values())))]
        self._sweeps: tuple[Sweeps, Sweeps | None] | None = None
        self._shown: object = None
        self.tabs.setAccessibleName("Curves")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for group in GROUPS:
            self.tabs.addTab(group)
        self.dashed = label("Dashed curves are those of the file's points.", "dim")
        self.bar.addWidget(self.tabs)
        self.bar.addStretch()
        self.bar.addWidget(self.dashed)
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for chart in self.charts:
            chart.setMinimumWidth(120)
            row.addWidget(chart, 1)
        column.addLayout(self.bar)
        column.addLayout(row, 1)

    def set_theme(self, theme: Theme) -> None:
        for chart in self.charts:
            chart.theme = theme

    def show_sweeps(self, sweeps: Sweeps, before: Sweeps | None) -> None:
        """They are drawn by the next `mark`."""
        self._sweeps, self._shown = (sweeps, before), None
        self.dashed.setVisible(before is not None)

    def mark(self, travel: float, steer: float) -> None:
        """Where the left wheel now is."""
        group = self.tabs.tabText(self.tabs.currentIndex())
        shown = group, round(travel, 4), round(steer, 3)
        if self._sweeps is None or shown == self._shown:
            return
        (sweeps, before), self._shown = self._sweeps, shown
        for view, widget in zip(GROUPS[group], self.charts, strict=True):
            if chart := chart_of(sweeps, view, before, steer if view.x.unit == "rad" else travel):
                widget.show_chart(chart)
            else:
                widget.show_message(why_absent(sweeps, view))
