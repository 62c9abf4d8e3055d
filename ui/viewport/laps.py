"""The lap clock, on a map with a track."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from sim.kind import Row
from ui.theme import Theme, faded, font
from ui.viewport.drawing import CENTRE, plate, write_in

_CELL, _RISE = 78, 80  # points; it sits above the warning flags


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}" if seconds > 0 else "–"


def paint_laps(painter: QPainter, rect: QRect, row: Row, theme: Theme) -> None:
    card = QRectF(rect.center().x() - 1.5 * _CELL, rect.bottom() - _RISE, 3 * _CELL, 44)
    plate(painter, card, faded(theme.panel, 0.88))
    labels = {"time": f"Lap {row['lap.count'] + 1:.0f}", "last": "Last", "best": "Best"}
    for index, (name, label) in enumerate(labels.items()):
        cell = QRectF(card.left() + index * _CELL, card.top() + 4, _CELL, 16)
        write_in(painter, cell, label, font(11), theme.dim, CENTRE)
        colour = theme.accent if name == "best" else theme.text
        text = clock(row[f"lap.{name}"])
        write_in(painter, cell.translated(0, 18), text, font(15, True), colour, CENTRE)
