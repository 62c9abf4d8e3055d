"""The lap clock, on a map with a track."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sim.kind import Row
from ui.painting import RIGHT, plate, write_in
from ui.theme import Theme, faded, font

_WIDTH, _LINE, _TOP = 128, 20, 122  # points; it sits below the locator


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}" if seconds > 0 else "–"


def paint_laps(painter: QPainter, left: float, row: Row, theme: Theme) -> None:
    plate(painter, QRectF(left, _TOP, _WIDTH, 3 * _LINE + 10), faded(theme.panel, 0.88))
    labels = {"time": f"Lap {row['lap.count'] + 1:.0f}", "last": "Last", "best": "Best"}
    for index, (name, label) in enumerate(labels.items()):
        line = QRectF(left + 10, _TOP + 5 + index * _LINE, _WIDTH - 20, _LINE)
        colour = theme.accent if name == "best" else theme.text
        write_in(painter, line, label, font(11), theme.dim)
        write_in(painter, line, clock(row[f"lap.{name}"]), font(14, True), colour, RIGHT)
