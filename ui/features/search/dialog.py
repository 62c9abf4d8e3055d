"""A search field over a list of what it finds."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ui.app.commands.findable import Findable
from ui.widgets.accessibility import named
from ui.widgets.controls import label
from ui.widgets.search import matches

_MOST = 80  # lines
_MOVING = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


def ranked(search: str, findables: Sequence[Findable]) -> list[Findable]:
    """Whole names come first, then titles that have the words, then whatever else has them."""
    typed = search.strip().lower()

    def rank(each: Findable) -> tuple[bool, ...]:
        title = each.title.lower()
        has_words = all(word in f"{title} {each.detail}" for word in typed.split())
        return typed not in (title, each.detail), not title.startswith(typed), not has_words

    found = [e for e in findables if matches(search, f"{e.title} {e.detail} {e.words} {e.sort}")]
    return sorted(found, key=rank)


class SearchDialog(QDialog):
    def __init__(self, parent: QWidget, findables: Sequence[Findable]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find Anything")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(680, parent.width() - 40), min(420, parent.height() - 40))
        self._findables, self.found = findables, list[Findable]()
        self.field, self.list = named(QLineEdit(), "Search"), named(QTreeWidget(), "Results")
        self.field.setPlaceholderText("Find a command, a parameter or a channel")
        self.field.setTextMargins(6, 5, 6, 5)
        self.list.setColumnCount(3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self._advice = label(tone="dim")
        column = QVBoxLayout(self)
        for widget in (self.field, self.list, self._advice):
            column.addWidget(widget)
        self.field.textChanged.connect(self._search)
        self.field.returnPressed.connect(self._choose)
        self.field.installEventFilter(self)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        self.chosen: Findable | None = None
        self._search("")

    def _search(self, text: str) -> None:
        self.found = ranked(text, self._findables)[:_MOST]
        self.list.clear()
        for each in self.found:
            item = QTreeWidgetItem(self.list, [each.sort, each.title, each.detail])
            for column in (0, 2):
                item.setForeground(column, self.palette().placeholderText())
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        advice = "Enter runs a command, opens a parameter or plots a channel."
        self._advice.setText(advice if self.found else "Nothing matches.")

    def _choose(self) -> None:
        if self.found and self.chosen is None:  # on some desktops a click also activates
            self.chosen = self.found[self.list.currentIndex().row()]
            self.accept()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _MOVING:
            QApplication.sendEvent(self.list, event)
            return True
        return False
