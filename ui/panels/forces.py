"""The Forces dock: the friction circles, the check of F = m·a, and the ledger."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QWidget

from sim.kind import VehicleKind
from sim.ledger import Role
from sim.records import Floats
from ui.live.drive import Frame, body_axes
from ui.panels.editors import ComboBox
from ui.panels.wheels import WheelCircles
from ui.panels.widgets import Panel, label
from ui.theme import Theme, faded, font
from ui.viewport.drawing import RIGHT, fixed, write_in
from ui.viewport.overlay import colour_of

LINE = 19  # pixels
SCROLL_BAR = 9


class Lines(QWidget):
    """Names with columns of numbers. An item view would be ten times slower to repaint."""

    clicked = Signal(int)

    def __init__(self, theme: Theme, right_margin: int = 0, cell: int = 70) -> None:
        super().__init__()
        self.theme, self.selected, self._margin = theme, -1, right_margin
        self._cell = cell  # pixels, at most
        self.lines: list[tuple[str, list[str]]] = []
        self.colours: list[tuple[QColor | None, QColor | str]] = []  # the swatch and the name
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_lines(self, lines: list[tuple[str, list[str]]]) -> None:
        if lines != self.lines:
            self.lines = lines
            self.setFixedHeight(len(lines) * LINE)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(int(event.position().y() // LINE))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area = self.theme, event.rect()
        width = min((self.width() - self._margin - 80) / 4, self._cell)
        with QPainter(self) as painter:
            painter.fillRect(area, QColor(theme.panel))
            for index in range(area.top() // LINE, min(area.bottom() // LINE + 1, len(self.lines))):
                (name, cells), (swatch, colour) = self.lines[index], self.colours[index]
                line = QRectF(0, index * LINE, self.width() - self._margin, LINE)
                if index == self.selected:
                    painter.fillRect(line, faded(theme.highlight, 0.2))
                if swatch is not None:
                    painter.fillRect(QRectF(0, line.top() + 4, 3, LINE - 8), swatch)
                write_in(painter, line.translated(9, 0), name, font(12), colour)
                for column, cell in enumerate(cells):
                    tone = theme.dim if cell == "0" or colour == theme.dim else theme.text
                    place = line.translated(-3 - (len(cells) - 1 - column) * width, 0)
                    write_in(painter, place, cell, font(12), tone, RIGHT)


def _cells(force: Floats, last: float | None = None) -> list[str]:
    return [fixed(value, 0) for value in (*force.tolist(), *([] if last is None else [last]))]


class ForcesPanel(Panel):
    selected = Signal(int)  # a slot of the ledger, or -1

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._kind: VehicleKind | None = None
        self.circles = WheelCircles(theme)
        self.balance, self._heading = Lines(theme, SCROLL_BAR), Lines(theme, SCROLL_BAR)
        self.ledger = Lines(theme)
        self.ledger.clicked.connect(self.select)
        self.ledger.setCursor(Qt.CursorShape.PointingHandCursor)
        self.axes = ComboBox()
        self.axes.addItems(["Body axes", "World axes"])
        title = QHBoxLayout()
        title.addWidget(label("Newton's second law", "heading"), 1)
        title.addWidget(self.axes)
        scroll = QScrollArea()
        scroll.setWidget(self.ledger)
        scroll.setWidgetResizable(True)
        scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scroll.setMinimumSize(304, 3 * LINE)
        self.column.setSpacing(2)
        self.column.addWidget(self.circles)
        self.column.addLayout(title)
        self.column.addWidget(self.balance)
        self.column.addSpacing(8)
        self.column.addWidget(label("Ledger: click a line to find it in the view", "heading"))
        self.column.addWidget(self._heading)
        self.column.addWidget(scroll, 1)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.circles.theme = self.balance.theme = self._heading.theme = self.ledger.theme = theme
        self.circles.update()
        if self._kind is not None:
            self._colour(self._kind)

    def select(self, slot: int) -> None:
        """A second click lets go."""
        self.ledger.selected = -1 if slot == self.ledger.selected else slot
        self.ledger.update()
        self.selected.emit(self.ledger.selected)

    def _colour(self, kind: VehicleKind) -> None:
        theme, self._kind = self._theme, kind
        self.ledger.colours = [
            (
                QColor(colour_of(slot.role, theme))
                if slot.role in (Role.GRIP, Role.PUSH, Role.SUSPENSION)
                else None,
                theme.wheel(kind.wheels.index(slot.wheel))
                if slot.wheel
                else theme.warning
                if slot.authored
                else theme.text,
            )
            for slot in kind.slots
        ]
        self._heading.colours = [(None, theme.dim)]
        self.balance.colours = [(None, theme.dim), (None, theme.text), (None, theme.text)]
        self._heading.show_lines([("", ["Fx N", "Fy N", "Fz N", "M N·m"])])
        for lines in (self.ledger, self.balance, self._heading):  # being opaque, each must be asked
            lines.update()

    def show_numbers(self, frame: Frame) -> None:
        kind = frame.vehicle.kind
        if kind is not self._kind:
            self._colour(kind)
        turn = body_axes(frame.row) if self.axes.currentIndex() == 0 else np.eye(3)
        forces, moments = frame.ledger[:, 1] @ turn, np.linalg.norm(frame.ledger[:, 2], axis=1)
        self.ledger.show_lines(
            [
                (
                    slot.name + " (authored)" * slot.authored,
                    _cells(force, moment)[-1:]
                    if slot.authored and slot.role is Role.TORQUE
                    else _cells(force, moment),
                )
                for slot, force, moment in zip(kind.slots, forces, moments.tolist(), strict=True)
            ]
        )
        total = forces[[not slot.reacts_on for slot in kind.slots]].sum(axis=0)
        measured = ["–"] * 3
        if frame.acceleration is not None:
            measured = _cells(frame.vehicle.total_mass * frame.acceleration @ turn)
        self.balance.show_lines(
            [
                ("", ["", "x N", "y N", "z N"]),
                ("Sum of external forces", ["", *_cells(total)]),
                ("Mass × measured accel.", ["", *measured]),
            ]
        )
