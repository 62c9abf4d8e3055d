"""Writes a worksheet or a key as one HTML file, or on sheets for a PDF or a printer."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from presets.lessons.lesson import Lesson
from presets.text.files import replacing_bytes, write_text
from presets.text.unit_system import US, unit_system
from presets.text.wording import counted
from sim.core.errors import InputError
from ui.features.lessons.worksheet.contents import Handout, handout_of
from ui.features.lessons.worksheet.figures import WIDTH
from ui.widgets.theme import font
from workbench.lessons.experiment import StepOutcome

_DPI = 96  # pixels to the inch
_TYPE, _MARGIN, _GAP, _SHORTEST = 13, 48, 12, 11 * _DPI  # pixels
# Only what both a browser and Qt's rich text understand.
_STYLE = """
h1, h2, h3, p, td { color: #000; }
h1 { font-size: 22px; margin: 0 0 10px 0; }
h2 { font-size: 17px; margin: 8px 0 4px 0; }
h3 { font-size: 13px; margin: 4px 0; }
p { margin: 3px 0; }
p.summary { color: #555; }
p.choice { margin-left: 14px; }
td.line { border-bottom: 1px solid #999; padding-top: 8px; }
td.reading { padding: 7px 14px 0 0; }
"""
_BROWSER_STYLE = f"""
body {{ font: {_TYPE}px/1.35 Inter, "Segoe UI", sans-serif; background: #fff;
    max-width: {WIDTH}px; margin: 24px auto; }}
img {{ max-width: 100%; height: auto; }}
div {{ break-inside: avoid; margin-bottom: {_GAP}px; }}
section + section {{ break-before: page; margin-top: 32px; }}
@media print {{ body, section + section {{ margin-top: 0; }} }}
"""


def check_handout_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise InputError(f"{path}: a worksheet or a key is written as .html or .pdf")


def _html(handout: Handout) -> str:
    sections = (
        "<section>" + "\n".join(f"<div>{block}</div>" for block in page) + "</section>"
        for page in handout.pages
    )
    return (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(handout.title)}</title><style>{_STYLE}{_BROWSER_STYLE}</style></head>\n"
        "<body>" + "\n".join(sections) + "</body></html>\n"
    )


def _font(pixels: int) -> QFont:
    """Figures of equal width cannot be found, copied or read aloud in a PDF."""
    plain = QFont(font(pixels))
    plain.clearFeatures()
    return plain


def _laid_out(block: str) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(_font(_TYPE))
    document.setDefaultStyleSheet(_STYLE)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(block)
    document.setTextWidth(WIDTH)
    return document


def _sheets(handout: Handout, room: float) -> list[list[tuple[float, QTextDocument]]]:
    """Each block, and how far down its sheet it starts."""
    sheets: list[list[tuple[float, QTextDocument]]] = []
    for page in handout.pages:
        top = room
        for document in map(_laid_out, page):
            if top + (height := document.size().height()) > room:
                sheets.append([])
                top = 0
            sheets[-1].append((top, document))
            top += height + _GAP
    return sheets


def usual_paper() -> QPageSize:
    sizes = QPageSize.PageSizeId
    return QPageSize(sizes.Letter if unit_system() == US else sizes.A4)


def paint_sheets(
    handout: Handout, device: QPagedPaintDevice, wanted: Callable[[int], bool] = lambda _: True
) -> bool:
    """On the device's paper, made smaller if that is too narrow or too short. `wanted` is given
    each sheet's number, from 1. False if the device would not start."""
    device.setPageMargins(QMarginsF())
    paper = device.pageLayout().fullRect(QPageLayout.Unit.Inch)
    shrink = min(1.0, _DPI * paper.width() / (WIDTH + _MARGIN), _DPI * paper.height() / _SHORTEST)
    left = (_DPI * paper.width() / shrink - WIDTH) / 2
    foot = _DPI * paper.height() / shrink - _MARGIN
    sheets, painter = _sheets(handout, foot - _MARGIN), QPainter()
    numbers = [n for n in range(1, len(sheets) + 1) if wanted(n)]
    if not numbers:
        raise InputError(f"none of those pages exists; it has {counted(len(sheets), 'page')}")
    if not painter.begin(device):
        return False
    with painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(*[shrink * device.logicalDpiX() / _DPI] * 2)
        for number in numbers:
            if number != numbers[0]:
                device.newPage()
            for top, document in sheets[number - 1]:
                painter.save()
                painter.translate(left, _MARGIN + top)
                document.drawContents(painter)
                painter.restore()
            painter.setFont(_font(10))
            painter.setPen(QColor("#555"))
            words = f"{handout.title}  ·  {number} of {len(sheets)}"
            painter.drawText(QRectF(left, foot + 4, WIDTH, 16), Qt.AlignmentFlag.AlignRight, words)
    return True


def _pdf(handout: Handout) -> bytes:
    stream = QBuffer()
    stream.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(stream)
    writer.setTitle(handout.title)
    writer.setResolution(_DPI)
    writer.setPageSize(usual_paper())
    paint_sheets(handout, writer)
    return bytes(stream.data().data())


def write_handout(
    lesson: Lesson, outcomes: Sequence[StepOutcome], path: Path, is_key: bool
) -> None:
    """By the path's suffix. Qt's application must exist."""
    check_handout_path(path)
    handout = handout_of(lesson, outcomes, is_key)
    if path.suffix.lower() == ".pdf":
        data = _pdf(handout)
        with replacing_bytes(path) as stream:
            stream.write(data)
    else:
        write_text(path, _html(handout))
