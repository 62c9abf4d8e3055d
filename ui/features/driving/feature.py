"""The Drive menu: pausing, slow motion, resets, set-ups, and the keys that change a parameter."""

import math

from PySide6.QtCore import QTimer

from presets.text.wording import counted
from sim.control.bindings import NEXT_MAP, Binding
from sim.vehicles.kind import VehicleKind
from ui.app.commands.actions import tooltip_with_keys
from ui.app.commands.command import Command
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.tuning.setups import LETTERS
from ui.features.driving.choosers import Choosers
from ui.widgets.controls import ComboBox, label
from ui.widgets.editors.parameter_text import value_text

SPEEDS = {1.0: "Real time", 0.5: "½ speed", 0.25: "¼ speed", 0.1: "1/10 speed", 0.02: "1/50 speed"}
_HINT_STAYS = 4000  # ms after the first driving key


class Driving(Feature):
    COMMANDS = {
        "pause": Command("Drive", "Pause", ("P",), True, "Pause", gamepad="Start"),
        "step": Command("Drive", "Single Step", (".",), button="Step", repeats=True),
        "slower": Command("Drive", "Slower", ("[",)),
        "faster": Command("Drive", "Faster", ("]",)),
        "reset": Command("Drive", "Reset", ("R",), button="Reset", gamepad="Back"),
        "restart": Command("Drive", "Reset to the Spawn", ("Shift+R",)),
        "autopilot": Command("Drive", "Autopilot", ("O",), True, "Autopilot", starts_group=True),
        "swap": Command("Drive", "Swap Set-ups A and B", ("Q",), button="Set-up A"),
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        actions = context.actions
        self.choosers, self.speed = Choosers(context, self), ComboBox()
        self.speed.addItems(list(SPEEDS.values()))
        actions.add_tools(self.choosers.vehicle, label(" on ", "dim"), self.choosers.map)
        actions.add_tools("pause", "step", "reset", self.speed)
        actions.add_tools("autopilot", "swap")
        self._hint_timer = QTimer(self, singleShot=True, interval=_HINT_STAYS)
        self._hint_timer.timeout.connect(context.viewport.fade_hint)
        self.speed.activated.connect(self._choose_speed)
        actions.binding_triggered.connect(self._cycle)
        actions.keys_changed.connect(self._name_speed_keys)
        context.controller.keyboard.changed.connect(self._keys_changed)
        context.controller.failed.connect(self._show_failure)
        context.viewport.touch.changed.connect(self._touched)
        context.setups.changed.connect(self._name_setup)
        self._map_notices: tuple[str, ...] = ()
        context.refresh.every(15, self._tell_map_notices)

    def handlers(self) -> Handlers:
        controller = self.context.controller
        return {
            "pause": self.context.runs.toggle_pause,
            "step": self._step,
            "slower": lambda: self._choose_speed(list(SPEEDS).index(controller.speed) + 1),
            "faster": lambda: self._choose_speed(list(SPEEDS).index(controller.speed) - 1),
            "reset": controller.reset,
            "restart": lambda: controller.reset(from_spawn=True),
            "autopilot": lambda: controller.set_autopilot(not controller.autopilot),
            "swap": self._swap,
        }

    def update_actions(self) -> None:
        context, controller = self.context, self.context.controller
        context.actions["pause"].setChecked(context.runs.paused)
        context.actions["autopilot"].setChecked(controller.autopilot)
        self.speed.setCurrentIndex(list(SPEEDS).index(controller.speed))
        badges = {"PAUSED": controller.paused, "AUTOPILOT": controller.autopilot}
        if (review := context.runs.review) is not None:
            badges = {"REPLAY" if review.baseline is None else "WHAT IF": True}
        badges[SPEEDS[controller.speed].upper()] = controller.speed < 1
        context.viewport.badges = [text for text, applies in badges.items() if applies]

    def set_kind(self, kind: VehicleKind) -> None:
        self.choosers.list_maps()

    def _tell_map_notices(self) -> None:
        before, self._map_notices = self._map_notices, self.context.controller.map.notices
        if self._map_notices and self._map_notices is not before:
            first, *rest = self._map_notices
            name = f"{self.context.controller.map.path.name}: "  # once is enough
            words = "; ".join([first, *(each.removeprefix(name) for each in rest)])
            self.context.viewport.tell(words, warning=True)

    def _name_speed_keys(self) -> None:
        slower, faster = (self.context.actions[name].shortcuts() for name in ("slower", "faster"))
        keys = " and ".join(key.toString() for key in slower + faster)
        self.speed.setToolTip(tooltip_with_keys("Slow motion", keys))

    def _name_setup(self) -> None:
        self.context.actions["swap"].setIconText(f"Set-up {LETTERS[self.context.setups.index]}")

    def _step(self) -> None:
        runs = self.context.runs
        if runs.review is None:
            self.context.controller.step_once()
        else:
            runs.scrub(runs.tick + 1)

    def _touched(self) -> None:
        controller, viewport = self.context.controller, self.context.viewport
        controller.pointer = viewport.pointer
        controller.keyboard.touch(viewport.touch.actions)

    def _keys_changed(self) -> None:
        context, viewport = self.context, self.context.viewport
        viewport.held = context.controller.keyboard.held
        if viewport.hint and viewport.held and not self._hint_timer.isActive():
            context.settings.hints_seen.append(context.setups.vehicle.kind_name)
            self._hint_timer.start()

    def _show_failure(self, message: str) -> None:
        self.context.viewport.tell(message, math.inf, warning=True)

    def _choose_speed(self, index: int) -> None:
        self.context.controller.set_speed(list(SPEEDS)[min(max(index, 0), len(SPEEDS) - 1)])

    def _next_map(self) -> None:
        context, controller = self.context, self.context.controller
        names, now = context.setups.vehicle.kind.presentation.maps, controller.map.title
        context.files.open_map(names[(names.index(now) + 1) % len(names) if now in names else 0])
        context.viewport.tell(f"{controller.map.name}: {controller.map.description}")

    def _cycle(self, binding: Binding) -> None:
        if binding.parameter == NEXT_MAP:
            self._next_map()
            return
        self.context.setups.cycle(binding.parameter, binding.value)
        vehicle = self.context.setups.vehicle
        if not binding.value:
            now = value_text(vehicle.parameters[binding.parameter], vehicle[binding.parameter])
            self.context.viewport.tell(f"{binding.help}: {now}")

    def _swap(self) -> None:
        setups = self.context.setups
        before = setups.vehicle
        setups.swap()
        count = len(setups.vehicle.differences(before))
        change = f"{counted(count, 'parameter')} changed" if count else "the same so far"
        self.context.viewport.tell(
            f"Set-up {LETTERS[setups.index]}: {setups.vehicle.name}, {change}"
        )

    def close(self) -> None:
        self._hint_timer.stop()
