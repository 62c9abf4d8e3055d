"""The Forces dock: the friction circles, the check of F = m·a, and the ledger."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QScrollArea

from presets.text.unit_system import shown
from sim.core.ledger import Role
from sim.core.records import Floats
from sim.vehicles.kind import VehicleKind
from ui.features.forces.ledger_lines import LedgerLines, Line
from ui.features.forces.wheels import WheelCircles
from ui.live.drive import Frame, body_axes
from ui.viewport.overlays.forces import colour_of
from ui.widgets.controls import ComboBox, Panel, label
from ui.widgets.live_table import SCROLL_BAR, LiveTable
from ui.widgets.theme import Theme
from workbench.charts.labels import fixed
from workbench.charts.titles import wheel_title

_LEAST_WIDTH = 304  # pixels, in ordinary type


def _cells(values: Floats) -> list[str]:
    return [fixed(value, 0) for value in values.tolist()]


def _heading_of(line: Line, unfolded: bool) -> tuple[str, list[str]]:
    sign = "▾" if unfolded else "▸" if line.folded else " "
    return f"{sign} {line.title}", [f"{line.folded} idle" if line.folded else ""]


def _colours_of(line: Line, kind: VehicleKind, theme: Theme) -> tuple[QColor | None, QColor | str]:
    """That of its arrow, if it has one of its own, and that of its name."""
    if line.slot < 0:
        wheels = [f"{wheel_title(wheel)} wheel" for wheel in kind.wheels]
        return None, theme.wheel(wheels.index(line.group)) if line.group in wheels else theme.accent
    slot = kind.slots[line.slot]
    drawn = slot.role in (Role.GRIP, Role.PUSH, Role.SUSPENSION)
    swatch = QColor(colour_of(slot.role, theme)) if drawn else None
    return swatch, theme.warning if slot.authored else theme.text


class ForcesPanel(Panel):
    selected = Signal(int)  # a slot of the ledger, or -1

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._kind: VehicleKind | None = None
        self._frame: Frame | None = None
        self._listing: LedgerLines | None = None
        self._slot, self.lines = -1, list[Line]()
        self.circles = WheelCircles(theme)
        self.balance, self._heading = LiveTable(theme, SCROLL_BAR), LiveTable(theme, SCROLL_BAR)
        self.ledger = LiveTable(theme)
        self.ledger.clicked.connect(self.choose_line)
        self.ledger.make_operable("Ledger")
        self.ledger.setCursor(Qt.CursorShape.PointingHandCursor)
        self.axes = ComboBox()
        self.axes.addItems(["Body axes", "World axes"])
        title = QHBoxLayout()
        title.addWidget(label("Newton's second law", "heading"), 1)
        title.addWidget(self.axes)
        scroll = QScrollArea()
        scroll.setWidget(self.ledger)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ledger.reached.connect(lambda y: scroll.ensureVisible(0, y, 0, 20))
        scroll.setWidgetResizable(True)
        scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scroll.setMinimumHeight(3 * self.ledger.line_height)
        self.column.setSpacing(2)
        self.column.addWidget(self.circles)
        self.column.addLayout(title)
        self.column.addWidget(self.balance)
        self.column.addSpacing(8)
        self.column.addWidget(label("Ledger: click a line to find it in the view", "heading"))
        self.column.addWidget(self._heading)
        self.column.addWidget(scroll, 1)
        self.footnote = label("* authored: an assist with no physical source", "dim")
        self.column.addWidget(self.footnote)
        self.set_theme(theme)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        for each in (self.circles, self.balance, self._heading, self.ledger):
            each.set_theme(theme)
        self.balance.setMinimumWidth(round(_LEAST_WIDTH * self.balance.growth))
        if self._frame is not None:
            self.show_frame(self._frame)

    def clear(self) -> None:
        """Until a frame of another kind of vehicle comes, which may have to be compiled."""
        self._frame, self.lines = None, []
        self._select(-1)
        self.circles.clear()
        self.ledger.show_lines([])
        self.balance.show_lines([])

    def choose_line(self, index: int) -> None:
        """A heading folds or unfolds its idle lines. A second click on a force lets go of it."""
        if self._frame is not None and self._listing is not None and index < len(self.lines):
            if (line := self.lines[index]).slot < 0:
                self._listing.unfolded ^= {line.group}
            else:
                self._select(-1 if line.slot == self._slot else line.slot)
            self.show_frame(self._frame)

    def _select(self, slot: int) -> None:
        self._slot = slot
        self.selected.emit(slot)

    def show_frame(self, frame: Frame) -> None:
        kind, theme, self._frame = frame.vehicle.kind, self._theme, frame
        if kind is not self._kind or self._listing is None:
            self._kind, self._listing = kind, LedgerLines(kind)
            self._select(-1)  # each kind has slots of its own
            self.footnote.setVisible(any(slot.authored for slot in kind.slots))
        self.circles.setVisible(frame.has_forces)
        self.circles.show_frame(frame)
        self._heading.colours = [(None, theme.dim)]
        self.balance.colours = [(None, theme.dim), (None, theme.text), (None, theme.text)]
        if not frame.has_forces:
            self._heading.show_lines([])
            self.ledger.show_lines([])
            self.balance.show_lines([("This run was not simulated, so it has no forces", [""])])
            return
        (per_newton, unit), (per_moment, of_moment) = shown(1, "N", "N"), shown(1, "N*m", "N*m")
        turn = body_axes(frame.row) if self.axes.currentIndex() == 0 else np.eye(3)
        turn = turn * per_newton
        forces = frame.ledger[:, 1] @ turn
        moments = np.linalg.norm(frame.ledger[:, 2], axis=1) * per_moment
        headings = [f"{axis} {unit}" for axis in "xyz"]
        self._heading.show_lines([("", [*headings, of_moment])])
        self._show_ledger(frame, self._listing, np.column_stack([forces, moments]))
        total = forces[[not slot.reacts_on for slot in kind.slots]].sum(axis=0)
        measured = ["–"] * 3
        if frame.acceleration is not None:
            measured = _cells(frame.vehicle.total_mass * frame.acceleration @ turn)
        self.balance.show_lines(
            [
                ("", ["", *headings]),
                ("External forces", ["", *_cells(total)]),
                ("Mass × measured a", ["", *measured]),
            ]
        )

    def _show_ledger(self, frame: Frame, listing: LedgerLines, numbers: Floats) -> None:
        self.lines = lines = listing.at(frame.row["time"], frame.ledger, self._slot)
        slots = [line.slot for line in lines]
        self.ledger.colours = [_colours_of(line, frame.vehicle.kind, self._theme) for line in lines]
        self.ledger.select(slots.index(self._slot) if self._slot >= 0 else -1)
        self.ledger.show_lines(
            [
                _heading_of(line, line.group in listing.unfolded)
                if line.slot < 0
                else (line.title, _cells(numbers[line.slot]))
                for line in lines
            ]
        )
