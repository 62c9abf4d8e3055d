"""Draws plain text, never markup."""

import functools

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QStaticText

from ui.widgets.painting.shapes import colour_named, fill_rounded

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_TO_ZEROS = str.maketrans("123456789", "0" * 9)  # our fonts' figures are all of one width


@functools.lru_cache(maxsize=2000)
def _shaped(text: str, font: QFont) -> tuple[QStaticText, float, float]:
    """Laying text out costs more than painting it."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    shaped.prepare(font=font)
    size = shaped.size()
    return shaped, size.width(), size.height()


@functools.cache
def _ascent(font: QFont) -> float:
    return QFontMetricsF(font).ascent()


def text_width(text: str, font: QFont) -> float:
    return _shaped(text.translate(_TO_ZEROS), font)[1]


@functools.lru_cache(maxsize=1000)
def elided(
    text: str, font: QFont, width: float, mode: Qt.TextElideMode = Qt.TextElideMode.ElideRight
) -> str:
    """On one line, and shortened to fit."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    return QFontMetricsF(font).elidedText(printable, mode, width)


def draw_text_at(
    painter: QPainter, at: QPointF, text: str, font: QFont, colour: str, background: str = ""
) -> None:
    """From the left end of its baseline, on a rounded `background` if one is given."""
    if background:
        box = QFontMetricsF(font).boundingRect(text).translated(at)
        fill_rounded(painter, box.adjusted(-6, -3, 6, 3), background, 4)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(at, text)


def draw_text(
    painter: QPainter,
    rect: QRectF,
    text: str,
    font: QFont,
    colour: QColor | str,
    align: float = LEFT,
) -> None:
    painter.setFont(font)
    painter.setPen(colour_named(colour) if isinstance(colour, str) else colour)
    pattern = text.translate(_TO_ZEROS)
    shaped, width, height = _shaped(pattern, font)
    x, y = rect.x() + align * (rect.width() - width), rect.y() + (rect.height() - height) / 2
    if text == pattern:
        painter.drawStaticText(QPointF(x, y), shaped)
    else:  # a live number is seldom drawn twice, and keeping it would cost four times as much
        painter.drawText(QPointF(x, y + _ascent(font)), text)


def draw_elided(
    painter: QPainter,
    rect: QRectF,
    text: str,
    font: QFont,
    colour: QColor | str,
    align: float = LEFT,
) -> float:
    """Shortened to fit. Returns its width."""
    text = elided(text, font, rect.width())
    draw_text(painter, rect, text, font, colour, align)
    return text_width(text, font)
