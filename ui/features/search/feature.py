"""Finds any command, and whatever the other features offer."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ui.app.commands.command import Command
from ui.app.commands.findable import Findable
from ui.app.context import Context
from ui.app.feature import Feature, Handlers

if TYPE_CHECKING:
    from ui.features.search.dialog import SearchDialog


def _plain(text: str) -> str:
    return "&".join(part.replace("&", "") for part in text.split("&&"))


def _commands_in(menu: QMenu, docks: set[str]) -> Iterator[Findable]:
    menu.aboutToShow.emit()  # some are filled only then
    for action in menu.actions():
        if not (action.isVisible() and action.isEnabled()) or _plain(action.text()) in docks:
            continue
        if isinstance(inner := action.menu(), QMenu):
            yield from _commands_in(inner, docks)
        elif not action.isSeparator():
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield Findable(
                "Command", _plain(action.text()), keys, _plain(menu.title()), action.trigger
            )


class Search(Feature):
    COMMANDS = {"search": Command("Edit", "Find Anything…", ("Ctrl+K",), after="find")}

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.dialog: SearchDialog | None = None

    def handlers(self) -> Handlers:
        return {"search": self._open}

    def _findables(self) -> Iterator[Findable]:
        actions, docks = self.context.actions, self.context.layout.docks.by_name
        for menu in actions.menus.values():
            yield from _commands_in(menu, set(docks))
        for name in docks:
            yield Findable("Dock", name, "", "show", partial(self.context.layout.reveal_dock, name))
        for offer in actions.findables:
            yield from offer()

    def _open(self) -> None:
        from ui.features.search.dialog import SearchDialog

        window = self.context.viewport.window()
        self.dialog = dialog = SearchDialog(window, list(self._findables()))

        def act() -> None:
            assert dialog.chosen is not None
            window.activateWindow()
            QTimer.singleShot(0, self, dialog.chosen.act)  # once the dialog has gone

        dialog.accepted.connect(act)
        dialog.open()
