"""Charts as CSV, PNG and SVG files."""

import math
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from presets.files import replacing, write_text
from sim.errors import InputError
from ui.charts.painting import paint_chart
from ui.theme import Theme
from workbench.chart import Chart

_ALONE, _IN_A_SHEET = (960, 600), (560, 400)  # pixels


def _paint(painter: QPainter, charts: Sequence[Chart], page: QRect, theme: Theme) -> None:
    width, height = _ALONE if len(charts) == 1 else _IN_A_SHEET
    painter.fillRect(page, theme.field)
    for index, chart in enumerate(charts):
        row, column = divmod(index, page.width() // width)
        paint_chart(painter, QRectF(column * width, row * height, width, height), chart, theme)


def save_charts(charts: Sequence[Chart], path: Path, theme: Theme) -> None:
    """The suffix chooses the format. Several charts make one sheet, or one table after another."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        write_text(path, "\n".join(chart.to_csv() for chart in charts))
        return
    width, height = _ALONE if len(charts) == 1 else _IN_A_SHEET
    columns = math.ceil(math.sqrt(len(charts)))
    page = QRect(0, 0, columns * width, math.ceil(len(charts) / columns) * height)
    buffer = QBuffer()
    if suffix == ".png":
        image = QImage(page.size() * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        with QPainter(image) as painter:
            _paint(painter, charts, page, theme)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(page.size())
        drawing.setViewBox(page)
        drawing.setTitle("; ".join(chart.title for chart in charts))
        with QPainter(drawing) as painter:
            _paint(painter, charts, page, theme)
    else:
        raise InputError(f"{path}: unknown format; allowed: .csv, .png, .svg")
    with replacing(path) as stream:
        stream.buffer.write(buffer.data().data())  # type: ignore[attr-defined]
