"""Whatever can be painted, as a PNG or an SVG file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QImage, QPainter, QTextDocument
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QLabel, QWidget

from presets.files import replacing_bytes
from sim.errors import InputError
from ui.analysis.portable_svg import portable

Paint = Callable[[QPainter], object]
_SHARPNESS = 2  # pixels of a PNG for one of the screen


class _VectorPainter(QPainter):
    """The viewport keeps its cards as images for speed. This draws them afresh."""

    def drawImage(self, *arguments: Any, **options: Any) -> None:
        if len(arguments) == 2 and hasattr(card := arguments[1], "redraw"):
            self.save()
            self.translate(QPointF(arguments[0]))
            card.redraw(self)
            self.restore()
        else:
            super().drawImage(*arguments, **options)


def save_picture(path: Path, size: QSize, paint: Paint, background: str, title: str) -> None:
    """The suffix chooses the format."""
    buffer, page = QBuffer(), QRect(QPoint(), size)
    device: QImage | QSvgGenerator
    if path.suffix.lower() == ".png":
        device = QImage(size * _SHARPNESS, QImage.Format.Format_RGB32)
        device.setDevicePixelRatio(_SHARPNESS)
    elif path.suffix.lower() == ".svg":
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
        device.setOutputDevice(buffer)
        device.setSize(size)
        device.setViewBox(page)
        device.setResolution(96)
        device.setTitle(title)
        device.setDescription("Vehicle Workbench")
    else:
        raise InputError(f"{path}: unknown format; allowed: .png, .svg")
    with _VectorPainter(device) as painter:
        painter.fillRect(QRectF(page), background)
        paint(painter)
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    data = bytes(buffer.data().data())
    data = data if isinstance(device, QImage) else portable(data)
    with replacing_bytes(path) as stream:
        stream.write(data)


def _paint_label(painter: QPainter, label: QLabel, place: QRect) -> None:
    document, context = QTextDocument(), QAbstractTextDocumentLayout.PaintContext()
    document.setDefaultFont(label.font())
    document.setDocumentMargin(0)
    if label.textFormat() == Qt.TextFormat.PlainText:
        document.setPlainText(label.text())
    else:
        document.setHtml(label.text())
    context.palette = label.palette()
    painter.save()
    painter.translate(place.x(), place.center().y() - document.size().height() / 2)
    document.documentLayout().draw(painter, context)
    painter.restore()


def sheet_of(plots: Sequence[QWidget], margin: int = 10) -> tuple[QSize, Paint]:
    """The graphs and labels of some plots, as they stand on the screen."""
    bounds = QRect()
    for plot in plots:
        bounds |= plot.geometry()
    bounds.adjust(-margin, -margin, margin, margin)

    def paint(painter: QPainter) -> None:
        for plot in plots:
            for child in (each for each in plot.children() if isinstance(each, QWidget)):
                place = child.geometry().translated(plot.pos() - bounds.topLeft())
                if isinstance(child, QGraphicsView):
                    painter.fillRect(place, child.backgroundBrush())
                    child.render(painter, QRectF(place), child.viewport().rect())
                elif isinstance(child, QLabel) and child.isVisibleTo(plot):
                    _paint_label(painter, child, place)

    return bounds.size(), paint
