"""The tool bar, which shares the menus' row to leave more room for the view."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenuBar, QStyle, QStyleOptionMenuItem, QToolBar

_GAP = 8  # pixels from the last menu


class CornerToolBar(QToolBar):
    """In a narrow window its last buttons give way, and never the menus."""

    def __init__(self, menu_bar: QMenuBar) -> None:
        super().__init__("Tool bar", menu_bar)
        self._menu_bar = menu_bar
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        menu_bar.setNativeMenuBar(False)
        menu_bar.setCornerWidget(self)

    def _width_of_menus(self) -> int:
        bar, option, width = self._menu_bar, QStyleOptionMenuItem(), 0
        for action in bar.actions():
            bar.initStyleOption(option, action)
            text = bar.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, action.text())
            item = QStyle.ContentsType.CT_MenuBarItem
            width += bar.style().sizeFromContents(item, option, text, bar).width()
        spacing = bar.style().pixelMetric(QStyle.PixelMetric.PM_MenuBarItemSpacing, None, bar)
        return width + spacing * len(bar.actions())

    def sizeHint(self) -> QSize:
        """The menu bar asks again whenever it is resized."""
        whole, room = super().sizeHint(), self._menu_bar.width() - self._width_of_menus() - _GAP
        return QSize(min(whole.width(), max(room, 0)), whole.height())
