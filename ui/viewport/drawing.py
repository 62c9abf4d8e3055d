"""Small things that the painted widgets share."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def plate(painter: QPainter, rect: QRectF, colour: QColor | str, radius: float = 6) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect, radius, radius)


def write(
    painter: QPainter, at: QPointF, text: str, font: QFont, colour: str, ground: str = ""
) -> None:
    """Text from its baseline, on a plate if `ground` gives one a colour."""
    if ground:
        box = QFontMetricsF(font).boundingRect(text).translated(at)
        plate(painter, box.adjusted(-6, -3, 6, 3), ground, 4)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(at, text)


def write_in(
    painter: QPainter,
    rect: QRectF,
    text: str,
    font: QFont,
    colour: QColor | str,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(rect, align | Qt.TextFlag.TextDontClip, text)


def round_down(value: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on that is not above the value."""
    decade = 10.0 ** math.floor(math.log10(value))
    return max(step * decade for step in (1, 2, 5) if step * decade <= value * (1 + 1e-9))


def fixed(value: float, decimals: int) -> str:
    """With a real minus sign, and none on zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")
