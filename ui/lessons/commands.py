"""Its entries in the menus."""

from ui.command import Command

COMMANDS: dict[str, Command] = {}
