"""Labels, buttons and other small widgets that the docks share."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

from presets.text.unit_system import in_shown_units
from ui.widgets.accessibility import name_from_surroundings
from ui.widgets.focus import FINISHING_KEYS, give_up_focus

_TOOLTIP = "metric_tooltip"  # a widget's property


class _ConvertingLabel(QLabel):
    _metric = ""

    def setText(self, text: str) -> None:
        self._metric = text
        self.show_units()

    def clear(self) -> None:
        self.setText("")

    def show_units(self) -> None:
        super().setText(in_shown_units(self._metric))


def label(text: str = "", tone: str = "", wrap: bool = False, verbatim: bool = False) -> QLabel:
    """Never rich text, as users' names and messages end up in labels. Its metric quantities are
    shown in the chosen units, unless it is `verbatim`, as a name must be."""
    widget = QLabel() if verbatim else _ConvertingLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("tone", tone)
    return widget


def set_tone(target: QLabel, tone: str) -> None:
    if target.property("tone") != tone:
        target.setProperty("tone", tone)
        target.style().polish(target)


def say(target: QLabel, words: str, tone: str = "") -> None:
    target.setText(words)
    set_tone(target, tone)


def row_of(*widgets: QWidget) -> QHBoxLayout:
    """In equal widths."""
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget, 1)
    return row


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows the text as it is."""
    return "<qt>" + html.escape(in_shown_units(text)).replace("\n", "<br>") + "</qt>"


def set_tooltip(widget: QWidget, text: str) -> None:
    """One that may hold quantities, and so follows a change of units."""
    widget.setProperty(_TOOLTIP, text)
    convert_tooltip(widget)


def convert_tooltip(widget: QWidget) -> None:
    if (text := widget.property(_TOOLTIP)) is not None:
        widget.setToolTip(tooltip(text) if text else "")


def button(text: str, pressed: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: pressed())
    return widget


def font_scale(widget: QWidget) -> float:
    """How much larger its type is than the ordinary 12 pixels."""
    return max(widget.fontInfo().pixelSize() / 12, 1.0)


class SearchField(QLineEdit):
    def __init__(self, prompt: str) -> None:
        super().__init__()
        self.setPlaceholderText(prompt)
        self.setAccessibleName(prompt)
        self.setClearButtonEnabled(True)
        for cross in self.findChildren(QAbstractButton):
            cross.setAccessibleName("Clear")
        self.setTextMargins(4, 2, 0, 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        if event.key() in FINISHING_KEYS:
            give_up_focus(self)
        else:
            super().keyPressEvent(event)


class Panel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so a click takes the keys from a field
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(8, 8, 8, 6)
        self.column.setSpacing(6)


class Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the list

    def showEvent(self, event: QShowEvent) -> None:
        name_from_surroundings(self)
        super().showEvent(event)


class ComboBox(QComboBox):
    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """A name that does not fit is shortened in the middle, where Qt would cut its end off."""
        super().initStyleOption(option)
        if not self.isEditable():
            box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
            room = self.style().subControlRect(box, option, field, self).width()
            middle = Qt.TextElideMode.ElideMiddle
            option.currentText = self.fontMetrics().elidedText(option.currentText, middle, room)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        name_from_surroundings(self)
        super().showEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        """On release, as its suggestions take the press."""
        super().keyReleaseEvent(event)
        if self.isEditable() and event.key() in FINISHING_KEYS:
            give_up_focus(self)
