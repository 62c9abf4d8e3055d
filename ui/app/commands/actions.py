"""A `QAction` for each command, in the menus and the tool bar, with its keys and gamepad button."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from sim.control.bindings import Binding
from ui.app.commands.command import Command
from ui.app.commands.findable import Findable
from ui.app.commands.keymap import Keymap
from ui.app.commands.keys_dialog import KeysDialog
from ui.app.commands.tool_bar import CornerToolBar
from ui.app.files.router import FileRouter
from ui.app.settings import Settings
from ui.live.controller import Controller
from ui.viewport.widget import Viewport
from ui.widgets import dialogs
from ui.widgets.controls import tooltip
from ui.widgets.focus import commit_typing


def tooltip_with_keys(text: str, keys: str) -> str:
    return tooltip(f"{text}  ({keys})" if keys else text)


class Actions(QObject):
    update_requested = Signal()
    keys_changed = Signal()
    binding_triggered = Signal(object)  # a kind's own `Binding` that changes a parameter

    def __init__(
        self,
        window: QMainWindow,
        commands: Mapping[str, Command],
        settings: Settings,
        controller: Controller,
        viewport: Viewport,
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._viewport = window, controller, viewport
        self._commands, self._settings = commands, settings
        self.keymap = Keymap(settings, commands, controller.keyboard.layout)
        self.findables: list[Callable[[], Iterable[Findable]]] = []  # beside the commands
        self.menus: dict[str, QMenu] = {}
        self._actions: dict[str, QAction] = {}
        self._kind_actions: list[QAction] = []
        for name, command in commands.items():
            self._add_command(name, command)
        self.menus["Drive"].addSeparator()
        self.tool_bar = CornerToolBar(window.menuBar())
        controller.gamepad.pressed.connect(self._button_pressed)
        self.keymap.layout.changed.connect(lambda: self.bind_keys(hint=bool(viewport.hint)))

    @property
    def names(self) -> list[str]:
        return list(self._actions)

    def __getitem__(self, command: str) -> QAction:
        return self._actions[command]

    def _new_action(self, text: str) -> QAction:
        action = QAction(text, self._window)
        action.setAutoRepeat(False)
        action.triggered.connect(commit_typing)
        self._window.addAction(action)
        return action

    def _add_command(self, name: str, command: Command) -> None:
        if command.menu not in self.menus:
            self.menus[command.menu] = self._window.menuBar().addMenu(f"&{command.menu}")
        if command.starts_group:
            self.menus[command.menu].addSeparator()
        self._actions[name] = action = self._new_action(command.text)
        action.setCheckable(command.checkable)
        action.setAutoRepeat(command.repeats)
        action.setIconText(command.button)
        self.menus[command.menu].addAction(action)

    def connect_handlers(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        for name, handler in handlers.items():
            self[name].triggered.connect(lambda _checked=False, handler=handler: handler())

    def update(self) -> None:
        """Have every feature check and enable its commands again."""
        self.update_requested.emit()

    def add_tools(self, *tools: str | QWidget, starts_group: bool = True) -> None:
        """Commands, by name, and widgets, at the end of the tool bar."""
        if starts_group and self.tool_bar.actions():
            self.tool_bar.addSeparator()
        for tool in tools:
            if isinstance(tool, str):
                self.tool_bar.addAction(self[tool])
            else:
                tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                self.tool_bar.addWidget(tool)

    def list_files(self, files: FileRouter) -> None:
        """The recent and the recoverable ones, whenever the File menu opens."""
        recent = QMenu("Open Recent", self._window)

        def fill() -> None:
            recent.clear()
            for path in map(Path, self._settings.recent_files):
                recent.addAction(path.name.replace("&", "&&"), partial(files.open, path))
            recent.setEnabled(not recent.isEmpty())
            self["recover"].setEnabled(bool(files.presets.recoverable()))

        self.menus["File"].insertMenu(self["save"], recent)
        self.menus["File"].aboutToShow.connect(fill)

    def bind_keys(self, hint: bool) -> None:
        """For the present kind of vehicle. With `hint` the viewport lists the main ones."""
        kind = self._controller.vehicle.kind
        bindings, keys = self.keymap.bindings(kind), self.keymap.command_keys(kind)
        self._controller.keyboard.bind(bindings)
        for name, action in self._actions.items():
            action.setVisible(name in keys)
            labels = self.keymap.labels(keys.get(name, ()))
            action.setShortcuts(self.keymap.shortcuts(keys.get(name, ())))
            action.setToolTip(tooltip_with_keys(action.text(), ", ".join(labels)))
        self._list_bindings([each for each in bindings if each.parameter])
        self._viewport.hint = self.keymap.hint(self._controller.vehicle) if hint else ()
        self.keys_changed.emit()

    def _list_bindings(self, bindings: Sequence[Binding]) -> None:
        for action in self._kind_actions:
            action.setShortcuts([])
            action.deleteLater()
        self._kind_actions = [self._new_action(each.help.title()) for each in bindings]
        for action, binding in zip(self._kind_actions, bindings, strict=True):
            action.setShortcuts(self.keymap.shortcuts(binding.keys))
            action.triggered.connect(
                lambda _checked=False, binding=binding: self.binding_triggered.emit(binding)
            )
        self.menus["Drive"].addActions(self._kind_actions)

    def show_keys(self) -> None:
        listed = self.keymap.listing(self._controller.vehicle.kind)
        dialogs.show_keys(self._window, listed, self.change_keys)

    def change_keys(self) -> None:
        dialog = KeysDialog(self._window, self.keymap, self._controller.vehicle.kind)
        dialog.changed.connect(lambda: self.bind_keys(hint=True))
        dialog.open()

    def _button_pressed(self, control: str) -> None:
        if QApplication.activeModalWidget() is not None:
            return
        kind = self._controller.vehicle.kind
        for binding in kind.presentation.bindings:
            if binding.parameter and binding.gamepad == control:
                self.binding_triggered.emit(binding)
        for name, command in self._commands.items():
            if command.gamepad == control and command.applies_to(kind):
                self[name].trigger()
