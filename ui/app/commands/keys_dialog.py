"""The dialog in which keys are changed."""

from functools import partial

from PySide6.QtCore import QKeyCombination, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from sim.vehicles.kind import VehicleKind
from ui.app.commands.keymap import MODIFIERS, MOST_KEYS, WINDOW, Entry, Keymap, fault
from ui.live.key_layout import CHORD, KeyLayout, place_of
from ui.widgets.controls import Panel, button, label, say

_PROMPT = "Click a key, then press its new one. Changes apply at once, and are remembered."
_CLEARING = (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)


def key_name(event: QKeyEvent) -> str:
    modifiers, key = event.modifiers(), Qt.Key(event.key())
    modifiers &= ~(Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.GroupSwitchModifier)
    if (place := place_of(event)) and not modifiers & CHORD:
        key = Qt.Key(ord(place))
    alone = QKeySequence(QKeyCombination(key)).toString()
    if key == Qt.Key.Key_Shift or (len(alone) == 1 and not alone.isalpha()):
        modifiers &= ~Qt.KeyboardModifier.ShiftModifier  # it is how the sign was typed
    return QKeySequence(QKeyCombination(modifiers, key)).toString()


class KeyButton(QPushButton):
    """While it is checked, it takes the next key."""

    caught = Signal(str)  # "" to clear

    def __init__(self, held: bool, key_layout: KeyLayout) -> None:
        super().__init__()
        self._held, self._key_layout = held, key_layout
        self.setCheckable(True)
        self.setAutoDefault(False)
        self.setFixedWidth(104)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        self._key_layout.learn(event)
        if not self.isChecked():
            super().keyPressEvent(event)
        elif key not in MODIFIERS and (self._held or key != Qt.Key.Key_Shift):
            self.setChecked(False)
            if key != Qt.Key.Key_Escape:
                self.caught.emit("" if key in _CLEARING else key_name(event))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.setChecked(False)


class KeysDialog(QDialog):
    changed = Signal()

    def __init__(self, parent: QWidget, keymap: Keymap, kind: VehicleKind) -> None:
        super().__init__(parent)
        self._keymap, self._kind = keymap, kind
        self._contested: tuple[Entry, int, str] | None = None
        self.setWindowTitle("Change Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons: dict[tuple[Entry, int], KeyButton] = {}
        self.message = label(_PROMPT, "dim", wrap=True)
        self.message.setMinimumHeight(36)
        self.take = button("", self._take)
        self.defaults = button("Restore Defaults", self._restore)
        lists, foot, entries = QHBoxLayout(), QHBoxLayout(), list(keymap.keys(kind))
        for scope, title in ((kind.name, kind.name.replace("-", " ")), (WINDOW, "every vehicle")):
            lists.addWidget(self._list(title, [each for each in entries if each.scope == scope]))
        foot.addWidget(self.message, 1)
        for each in (self.take, self.defaults, button("Close", self.accept)):
            each.setAutoDefault(False)
            foot.addWidget(each)
        column = QVBoxLayout(self)
        column.addLayout(lists, 1)
        column.addLayout(foot)
        self.resize(860, 600)
        self._show(_PROMPT)

    def _list(self, title: str, entries: list[Entry]) -> QScrollArea:
        panel, grid, scroll = Panel(), QGridLayout(), QScrollArea()
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(0, 1)
        for line, entry in enumerate(entries):
            grid.addWidget(label(entry.text, wrap=True), line, 0)
            for place in range(MOST_KEYS):
                self.buttons[entry, place] = made = KeyButton(entry.held, self._keymap.layout)
                made.toggled.connect(partial(self._listen, entry))
                made.caught.connect(partial(self._offer, entry, place))
                grid.addWidget(made, line, 1 + place)
        panel.column.addWidget(label(title.capitalize(), "heading"))
        panel.column.addLayout(grid)
        panel.column.addStretch()
        scroll.setWidgetResizable(True)
        scroll.setWidget(panel)
        return scroll

    def _show(self, message: str, tone: str = "dim") -> None:
        keys = self._keymap.keys(self._kind)
        for (entry, place), each in self.buttons.items():
            name = "".join(self._keymap.labels(keys[entry][place : place + 1]))
            each.setText("Press a key" if each.isChecked() else name.replace("&", "&&"))
        say(self.message, message, tone)
        self.take.setVisible(self._contested is not None)

    def _listen(self, entry: Entry, on: bool) -> None:
        self._contested = None
        asking = f"Press the key for {entry.title}. Backspace clears it, and Escape keeps it."
        self._show(asking if on else _PROMPT)

    def _offer(self, entry: Entry, place: int, key: str) -> None:
        if key and (reason := fault(entry, key)):
            self._show(reason, "warning")
        elif others := self._keymap.clashes(entry, key):
            self._contested = entry, place, key
            name = self._keymap.layout.label(key)
            self.take.setText(f"Take {name}".replace("&", "&&"))
            owners = " and ".join(other.title for other in others)
            self._show(f"{name} already works {owners}. Take it for {entry.title}?", "warning")
        else:
            self._assign(entry, place, key)

    def _take(self) -> None:
        if self._contested is not None:
            self._assign(*self._contested)

    def _assign(self, entry: Entry, place: int, key: str) -> None:
        bare = [each for each, had in self._keymap.clashes(entry, key).items() if len(had) == 1]
        self._keymap.assign(self._kind, entry, place, key)
        self._contested = None
        warning = " ".join(f"{each.title} now has no key." for each in bare)
        self._show(warning or _PROMPT, "warning" if warning else "dim")
        self.changed.emit()

    def _restore(self) -> None:
        self._keymap.restore(self._kind)
        self._contested = None
        self._show(_PROMPT)
        self.changed.emit()
