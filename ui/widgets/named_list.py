"""A list of names, with figures beside them and perhaps a tick."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ui.widgets.controls import tooltip

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class NamedList(QTreeWidget):
    """A name in each row, which is shortened before any figure beside it is."""

    def __init__(self, name: str, headings: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(list(headings))
        self.setRootIsDecorated(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumHeight(64)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def add(self, cells: Sequence[str], tip: str = "") -> QTreeWidgetItem:
        item = QTreeWidgetItem(list(cells))
        for column in range(len(cells)):
            item.setToolTip(column, tooltip(tip or cells[0]))
        self.addTopLevelItem(item)
        return item

    def rows(self) -> Iterator[QTreeWidgetItem]:
        return filter(None, map(self.topLevelItem, range(self.topLevelItemCount())))


def is_ticked(item: QTreeWidgetItem) -> bool:
    return item.checkState(0) == Qt.CheckState.Checked


def tick(item: QTreeWidgetItem, ticked: bool = True) -> None:
    item.setCheckState(0, _TICKS[ticked])
