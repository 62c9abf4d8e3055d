"""The dock with every parameter of the vehicle that is driven."""

from collections.abc import Iterator, Sequence
from functools import partial

from ui.app.commands.command import Command
from ui.app.commands.findable import Findable
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.layout.docks import LEFT, Dock
from ui.app.layout.navigation import tab_stops
from ui.app.tuning.parameters_panel import ParametersPanel
from ui.widgets.editors.parameter_text import in_words

DOCK = "Parameters"


class Parameters(Feature):
    COMMANDS = {
        "find": Command("Edit", "Find Parameter", ("Ctrl+F",), starts_group=True, after="redo")
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.panel = ParametersPanel(context.setups)
        context.actions.findables.append(self._findables)

    def docks(self) -> Sequence[Dock]:
        return [Dock(DOCK, LEFT, self.panel)]

    def handlers(self) -> Handlers:
        return {"find": self._find}

    def _findables(self) -> Iterator[Findable]:
        for key, parameter in self.context.setups.vehicle.kind.parameters.items():
            yield Findable(
                "Parameter", in_words(key), key, parameter.help, partial(self._open, key)
            )

    def _open(self, key: str) -> None:
        self._find()
        self.panel.search.setText(key)
        stops = list(tab_stops(self.panel.row(key).editor))
        self.context.layout.navigation.go_to(stops[-1] if stops else self.panel.search)

    def _find(self) -> None:
        self.context.layout.reveal_dock(DOCK)
        self.panel.search.setFocus()
        self.panel.search.selectAll()
