"""Sends a worksheet or a key to a printer."""

from collections.abc import Sequence

from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from presets.lessons.lesson import Lesson
from sim.core.errors import InputError
from ui.features.lessons.worksheet.contents import handout_of
from ui.features.lessons.worksheet.writing import paint_sheets, usual_paper
from workbench.lessons.experiment import StepOutcome


def choose_printer(parent: QWidget, title: str, name: str) -> QPrinter | None:
    """`name` is the print job's."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(name)
    if not printer.printerName():  # otherwise the printer knows its paper
        printer.setPageSize(usual_paper())
    dialog = QPrintDialog(printer, parent)
    dialog.setWindowTitle(title)
    accepted = dialog.exec()
    dialog.deleteLater()
    return printer if accepted else None


def print_handout(
    lesson: Lesson, outcomes: Sequence[StepOutcome], printer: QPrinter, is_key: bool
) -> None:
    printer.setFullPage(True)
    handout, ranges = handout_of(lesson, outcomes, is_key), printer.pageRanges()
    if not paint_sheets(handout, printer, lambda page: ranges.isEmpty() or ranges.contains(page)):
        raise InputError(f"{printer.outputFileName() or printer.printerName()} does not take it")
