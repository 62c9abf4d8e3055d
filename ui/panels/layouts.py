"""Sets of plots, saved by name for each kind of vehicle."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QPushButton

from ui.settings import Settings

if TYPE_CHECKING:
    from ui.panels.plots import PlotsPanel

_LONGEST_NAME = 60


class Layouts(QPushButton):
    def __init__(self, settings: Settings, panel: "PlotsPanel") -> None:
        super().__init__("Layouts")
        self._settings, self._panel, self.choices = settings, panel, QMenu(self)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(self.choices)
        self.choices.aboutToShow.connect(self._list)

    @property
    def saved(self) -> dict[str, list[list[str]]]:
        stored = self._settings.section("plot_layouts").get(self._panel.kind.name)
        return {
            name: [[str(channel) for channel in plot] for plot in plots if isinstance(plot, list)]
            for name, plots in (stored.items() if isinstance(stored, dict) else ())
            if isinstance(plots, list)
        }

    def _store(self, saved: dict[str, list[list[str]]]) -> None:
        self._settings.section("plot_layouts")[self._panel.kind.name] = saved
        self._settings.save()

    def save_as(self, name: str) -> None:
        if name := name.strip()[:_LONGEST_NAME]:
            self._store(self.saved | {name: self._panel.layout_of_channels})

    def delete(self, name: str) -> None:
        self._store({other: plots for other, plots in self.saved.items() if other != name})

    def _ask_for_name(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Save Layout")
        dialog.setLabelText("A name for these plots. It replaces a layout of the same name.")
        dialog.textValueSelected.connect(self.save_as)
        dialog.open()

    def _list(self) -> None:
        menu, saved = self.choices, self.saved
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        menu.addAction("Defaults", self._panel.show_defaults)
        deleting = QMenu("Delete", menu)
        for name, plots in sorted(saved.items()):
            text = name.replace("&", "&&")
            action = menu.addAction(text, partial(self._panel.show_layout, plots))
            action.setCheckable(True)
            action.setChecked(plots == self._panel.layout_of_channels)
            deleting.addAction(text, partial(self.delete, name))
        menu.addSeparator()
        menu.addAction("Save These Plots As…", self._ask_for_name)
        menu.addMenu(deleting).setEnabled(bool(saved))
