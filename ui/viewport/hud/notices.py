"""Messages over the view, and the screen that stands in for it while compiling."""

import time

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from ui.widgets.painting.shapes import fill_rounded
from ui.widgets.painting.text import CENTRE, draw_text
from ui.widgets.theme import Theme, faded, font


def paint_notice(painter: QPainter, rect: QRect, text: str, colour: str, theme: Theme) -> None:
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    inset = 170 if rect.width() > 550 else 40  # clear of the cards, where there is room
    room = QRectF(rect).adjusted(inset, 0, -inset, 0)
    box = QFontMetricsF(font(13)).boundingRect(room, flags, text)
    box.moveTop(rect.top() + 50)
    fill_rounded(painter, box.adjusted(-14, -9, 14, 9), faded(theme.panel, 0.94))
    painter.setFont(font(13))
    painter.setPen(QColor(colour))
    painter.drawText(box.adjusted(-1, 0, 1, 0), flags, text)


def paint_waiting(painter: QPainter, rect: QRect, seconds: float, theme: Theme) -> None:
    """Shown until the first frame. It explains itself only if the wait is a real one."""
    painter.fillRect(rect, QColor(theme.field))
    line = QRectF(rect.left(), rect.center().y() - 44, rect.width(), 26)
    title = "Compiling the simulation" if seconds > 2 else "Starting"
    draw_text(painter, line, title, font(18, True), theme.text, CENTRE)
    track = QRectF(rect.center().x() - 130, line.bottom() + 12, 260, 4)
    fill_rounded(painter, track, theme.line, 2)
    runner = QRectF(track.left() - 80 + time.monotonic() % 1.6 / 1.6 * 340, track.top(), 80, 4)
    fill_rounded(painter, runner.intersected(track), theme.accent, 2)
    if seconds > 2:
        text = f"This happens only once, and takes about half a minute.  {seconds:.0f} s"
        draw_text(painter, line.translated(0, 52), text, font(13), theme.dim, CENTRE)
