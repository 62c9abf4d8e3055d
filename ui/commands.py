"""One declaration for each command of the window. Menus, the tool bar and F1 derive from these."""

from typing import NamedTuple

from sim.kind import Binding


class Command(NamedTuple):
    menu: str
    text: str
    keys: tuple[str, ...] = ()
    checkable: bool = False
    button: str = ""  # its text on the tool bar
    starts_group: bool = False


COMMANDS = {
    "open": Command("File", "Open Preset…", ("Ctrl+O",)),
    "save": Command("File", "Save", ("Ctrl+S",)),
    "save_as": Command("File", "Save As…", ("Ctrl+Shift+S",)),
    "recover": Command("File", "Recover Unsaved Edits"),
    "open_map": Command("File", "Open Map…", starts_group=True),
    "open_tyre": Command("File", "Open Tyre…"),
    "quit": Command("File", "Quit", ("Ctrl+Q",), starts_group=True),
    "undo": Command("Edit", "Undo", ("Ctrl+Z",)),
    "redo": Command("Edit", "Redo", ("Ctrl+Shift+Z", "Ctrl+Y")),
    "find": Command("Edit", "Find Parameter", ("Ctrl+F",), starts_group=True),
    "pause": Command("Drive", "Pause", ("P",), True, "Pause"),
    "step": Command("Drive", "Single Step", (".",), button="Step"),
    "slower": Command("Drive", "Slower", ("[",)),
    "faster": Command("Drive", "Faster", ("]",)),
    "reset": Command("Drive", "Reset", ("R",), button="Reset"),
    "restart": Command("Drive", "Reset to the Spawn", ("Shift+R",)),
    "autopilot": Command("Drive", "Autopilot", ("O",), True, "Autopilot", starts_group=True),
    "swap": Command("Drive", "Swap Set-ups A and B", ("Q",), button="Set-up A"),
    "mute": Command("Drive", "Mute", ("M",), True, "Mute"),
    "overlay": Command("View", "Force Arrows", ("F",), True, "Forces"),
    "tyre_lab": Command("View", "Tyre Lab", ("Ctrl+T",), True, "Tyre lab"),
    "zoom_in": Command("View", "Zoom In", ("+", "=")),
    "zoom_out": Command("View", "Zoom Out", ("-",)),
    "dead_zone": Command("View", "Camera Dead Zone", ("Z",), True),
    "speed_zoom": Command("View", "Zoom Out with Speed", ("X",), True),
    "pads": Command("View", "On-screen Controls", ("K",), True),
    "light": Command("View", "Light Theme", ("Ctrl+L",), True, starts_group=True),
    "reset_layout": Command("View", "Reset Layout"),
    "keys": Command("Help", "Controls", ("F1",)),
}
_IN_HINT = {
    "pause": "Pause",
    "reset": "Reset",
    "overlay": "Forces",
    "autopilot": "Autopilot",
    "keys": "All keys",
}


def all_keys(bindings: tuple[Binding, ...]) -> list[tuple[str, str]]:
    listed = [(" or ".join(binding.keys), binding.help) for binding in bindings]
    return listed + [
        (" or ".join(each.keys), each.text.rstrip("…")) for each in COMMANDS.values() if each.keys
    ]


def hint_keys(bindings: tuple[Binding, ...]) -> tuple[tuple[str, str], ...]:
    driving = [(each.keys[0], each.help.partition(";")[0]) for each in bindings if each.pad]
    return (*driving, *((COMMANDS[name].keys[0], text) for name, text in _IN_HINT.items()))
