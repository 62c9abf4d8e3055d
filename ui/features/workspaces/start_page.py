"""The start page: vehicles, lessons and recent files. It lies over the window's workspace."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from presets.lessons.lesson import load_lesson
from ui.app.context import Context
from ui.app.files.lesson_titles import numbered_titles
from ui.features.workspaces.gallery import Gallery
from ui.widgets.controls import Panel, SearchField, button, label, tooltip

_LARGEST, _LIST_WIDTH = (1400, 800), 250  # pixels
_MOST_RECENT = 6


def _link(text: str, chosen: Callable[[], object]) -> QPushButton:
    made = button(text.replace("&", "&&"), chosen)
    made.setStyleSheet(
        "QPushButton { text-align: left; } QPushButton:!hover:!focus { border-color: transparent; }"
    )
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return made


def _heading(text: str, pixels: int = 15) -> QWidget:
    made = label(text, "heading")
    made.setStyleSheet(f"font-size: {pixels}px")
    return made


class StartPage(QScrollArea):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.gallery = Gallery(context.files.presets.library)
        self.search = SearchField("Search vehicles")
        self.lessons: dict[str, QPushButton] = {}
        self.recent = QVBoxLayout()
        self.again = QCheckBox("Show this page at the start")
        self.again.toggled.connect(self._remember)
        sheet, page = QWidget(), Panel()
        sheet.setMaximumSize(*_LARGEST)
        grid = QGridLayout(sheet)
        grid.setHorizontalSpacing(18)
        grid.addWidget(_heading("Vehicle Workbench", 28), 0, 0)
        about = "See every force that moves a vehicle. Press ↑ to drive off, or F1 for the keys."
        grid.addWidget(label(about, "dim"), 1, 0)
        grid.setRowMinimumHeight(2, 4)
        grid.setRowStretch(3, 1)
        grid.addLayout(self._vehicles(), 3, 0)
        grid.addLayout(self._lists(), 0, 1, 4, 1)
        grid.setColumnMinimumWidth(1, _LIST_WIDTH)
        grid.setColumnStretch(0, 1)
        middle = QHBoxLayout()
        middle.addWidget(sheet)
        page.column.setContentsMargins(20, 4, 20, 0)
        page.column.addLayout(middle)
        self.setWidget(page)
        self.setWidgetResizable(True)

    def _vehicles(self) -> QVBoxLayout:
        column, top = QVBoxLayout(), QHBoxLayout()
        self.search.setFixedWidth(220)
        self.search.textChanged.connect(self.gallery.search)
        self.gallery.chosen.connect(partial(self._choose, self._drive))
        top.addWidget(_heading("Vehicles"), 1)
        top.addWidget(self.search)
        top.addWidget(
            button("New Vehicle…", lambda: self._context.actions["new_vehicle"].trigger())
        )
        top.addSpacing(10)
        column.setSpacing(8)
        column.addLayout(top)
        column.addWidget(self.gallery, 1)
        return column

    def _lists(self) -> QVBoxLayout:
        column = QVBoxLayout()
        column.setSpacing(0)
        column.addSpacing(10)
        column.addWidget(_heading("Lessons"))
        column.addSpacing(4)
        for name, title in numbered_titles().items():
            chosen = partial(self._choose, self._open_lesson, name)
            self.lessons[name] = _link(title, chosen)
            column.addWidget(self.lessons[name])
        column.addSpacing(16)
        column.addWidget(_heading("Recent files"))
        column.addSpacing(4)
        column.addLayout(self.recent)
        column.addStretch()
        column.addWidget(self.again)
        return column

    def _list_recent(self) -> None:
        while (item := self.recent.takeAt(0)) and (widget := item.widget()):
            widget.deleteLater()
        paths = [Path(each) for each in self._context.settings.recent_files if os.path.isfile(each)]
        for path in paths[:_MOST_RECENT]:
            link = _link(path.name, partial(self._choose, self._context.files.open, path))
            link.setToolTip(tooltip(str(path)))
            self.recent.addWidget(link)
        if not paths:
            hint = "Drop a preset, map, tyre, run, log or lesson here to open it."
            self.recent.addWidget(words := label(hint, "dim", wrap=True))
            words.setMaximumWidth(_LIST_WIDTH)

    def _drive(self, name: str) -> None:
        if self._context.setups.vehicle.title != name:
            self._context.files.presets.open(name)

    def _open_lesson(self, name: str) -> None:
        self._context.files.open(load_lesson(name).path)

    def _choose(self, act: Callable[..., object], what: object, _checked: bool = False) -> None:
        self._context.layout.hide_overlay()
        act(what)

    def _remember(self, again: bool) -> None:
        self._context.settings.start_page = again

    def refresh(self) -> None:
        self.again.setChecked(self._context.settings.start_page)
        self._list_recent()
        self.search.clear()
        self.gallery.relist()

    def draw_next_thumbnail(self) -> None:
        """One at a time, so that the page answers meanwhile."""
        self.raise_()  # a dock that is laid out late would lie over it
        self.gallery.draw_next_picture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._context.layout.hide_overlay()
        else:
            super().keyPressEvent(event)
