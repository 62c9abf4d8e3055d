"""Keeps the Free body dock on the instant that the other docks show, and exports it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from ui.app.commands.command import Command
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.layout.docks import RIGHT, Dock
from ui.app.picture_export import ask_and_export
from ui.widgets.theme import Theme

if TYPE_CHECKING:
    from ui.features.free_body.dock import FreeBodyPanel

DOCK = "Free body"


class FreeBodyDiagram(Feature):
    COMMANDS = {
        "free_body": Command("View", "Free-body Diagram", ("Ctrl+B",), after="overlay"),
        "export_free_body": Command("File", "Export Free-body Diagram…", after="export_viewport"),
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.panel: FreeBodyPanel | None = None
        self._renderer = ThreadPoolExecutor(1, "free-body")

    def docks(self) -> Sequence[Dock]:
        return [Dock(DOCK, RIGHT, self._build)]

    def _build(self) -> "FreeBodyPanel":
        from ui.features.free_body.dock import FreeBodyPanel

        context = self.context
        self.panel = FreeBodyPanel(context.themes.current, self._renderer)
        context.refresh.at_one_instant(
            self.panel.show_frame, lambda: context.layout.docks.seen(DOCK)
        )
        return self.panel

    def handlers(self) -> Handlers:
        return {"free_body": self._show, "export_free_body": self._ask_to_export}

    def _show(self) -> None:
        self.context.layout.reveal_dock(DOCK)

    def _ask_to_export(self) -> None:
        self._show()
        ask_and_export(self.context, DOCK, self.export)

    def export(self, path: Path) -> None:
        from ui.widgets.charts.pictures import save_picture

        assert self.panel is not None
        diagram = self.panel.diagram
        save_picture(path, diagram.size(), diagram.paint_on, diagram.theme.field, DOCK)

    def set_theme(self, theme: Theme) -> None:
        if self.panel is not None:
            self.panel.diagram.theme = theme
            self.panel.diagram.update()

    def close(self) -> None:
        if self.panel is not None:
            self.panel.diagram.shown = None
        self._renderer.shutdown()
