"""Questions and messages. Users' text in them stays text."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QDialog, QFileDialog, QGridLayout, QMessageBox, QWidget

from sim.core.errors import InputError
from ui.widgets.controls import button, label

_SUFFIXES = (".toml", ".tir", ".csv", ".png", ".svg")  # as well as those that the dialog lists
Button = QMessageBox.StandardButton


def _box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def show_error(parent: QWidget, title: str, error: Exception) -> None:
    box = _box(parent, title, str(error))
    box.exec()
    box.deleteLater()


def ask_to_save(parent: QWidget, name: str) -> Button:
    box = _box(parent, "Unsaved changes", f"Save the changes to {name}?")
    box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
    box.setDefaultButton(Button.Save)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def _file_dialog(parent: QWidget, title: str, folder: Path, suffix: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    patterns = " ".join(f"*.{each}" for each in suffix.split())
    dialog.setNameFilters(
        [f"{suffix.upper().replace(' ', ' or ')} files ({patterns})", "All files (*)"]
    )
    return dialog


def choose_files(parent: QWidget, title: str, folder: Path, suffix: str) -> list[Path]:
    dialog = _file_dialog(parent, title, folder, suffix)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    chosen = list(map(Path, dialog.selectedFiles())) if dialog.exec() else []
    dialog.deleteLater()
    return chosen


def choose_file(parent: QWidget, title: str, start: Path, suffix: str, saving: bool) -> Path | None:
    dialog = _file_dialog(parent, title, start.parent if saving else start, suffix)
    if saving:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix.split()[0])
        dialog.selectFile(start.name)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    known = (*_SUFFIXES, *(f".{each}" for each in suffix.split()))
    if saving and chosen and chosen.suffix.lower() not in known:  # such as "stiff v1.2"
        chosen = chosen.with_name(f"{chosen.name}.{suffix.split()[0]}")
        if os.path.exists(chosen):  # the dialog's own question was about another name
            return choose_file(parent, title, chosen, suffix, saving)
    return chosen


def use_chosen_file(
    parent: QWidget,
    title: str,
    start: Path,
    suffix: str,
    saving: bool,
    use: Callable[[Path], object],
) -> Path | None:
    """None if no file was chosen, or `use` refused it, which the user is told."""
    if path := choose_file(parent, title, start, suffix, saving):
        try:
            use(path)
        except InputError as error:
            show_error(parent, title, error)
            return None
    return path


def choose_colour(parent: QWidget, start: tuple[int, int, int]) -> str | None:
    """As "#rrggbb"."""
    chosen = QColorDialog.getColor(QColor(*start), parent, "Choose a Colour")
    return chosen.name() if chosen.isValid() else None


def show_keys(
    parent: QWidget, keys: list[tuple[str, str, str]], change: Callable[[], object]
) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Controls")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    grid, rows = QGridLayout(dialog), (len(keys) + 1) // 2
    grid.setContentsMargins(22, 18, 22, 18)
    grid.setHorizontalSpacing(22)
    for index, texts in enumerate(keys):
        for column, cell in enumerate(map(label, texts, ("heading", "", "dim"))):
            grid.addWidget(cell, index % rows, index // rows * 3 + column)
    changing = button("Change Keys…", dialog.close)
    changing.clicked.connect(lambda: change())
    changing.setAutoDefault(False)
    grid.setRowMinimumHeight(rows, 8)
    grid.addWidget(label("Gamepad controls are in grey.", "dim"), rows + 1, 0, 1, 3)
    grid.addWidget(changing, rows + 1, 4, 1, 2, Qt.AlignmentFlag.AlignRight)
    dialog.show()
