"""The tool bar's lists of vehicles and of maps."""

from PySide6.QtCore import QObject, Signal

from presets.maps.map import Map, maps_that_suit
from presets.schema.preset import Preset
from presets.vehicles.vehicle import Vehicle
from ui.app.context import Context
from ui.widgets.controls import ComboBox
from ui.widgets.item_lists import set_items


class PresetChooser(ComboBox):
    """The shipped presets of one sort, and the user's own while it is open."""

    chosen = Signal(str)
    resumed = Signal()  # the one that is being driven was chosen

    def __init__(self, preset_type: type[Preset]) -> None:
        super().__init__()
        self._names = preset_type.names()
        self._present = ""
        self._of_review: Preset | None = None
        self.setFixedWidth(124 if preset_type.NOUN == "vehicle" else 108)  # both fit 1280 pixels
        self.setMaxVisibleItems(30)
        self.view().setMinimumWidth(200)  # for the longest names
        self.setToolTip(preset_type.NOUN.capitalize())
        self.activated.connect(self._choose)

    def show_choice(self, preset: Preset, names: list[str] | None = None) -> None:
        """`names` are the shipped ones to offer from now on."""
        self._present, self._names = preset.title, names or self._names
        own = {} if preset.shipped else {preset.title: preset.name}
        set_items(self, own | {name: name for name in self._names})
        self._show_present()

    def show_instead(self, preset: Preset | None) -> None:
        """Name the preset of a run that is on show. None goes back to the one being driven."""
        self._of_review = preset
        self.setPlaceholderText("" if preset is None else preset.name)
        self._show_present()

    def _show_present(self) -> None:
        another = self._of_review is not None and self._of_review.title != self._present
        self.setCurrentIndex(-1 if another else self.findData(self._present))

    def _choose(self, index: int) -> None:
        source = self.itemData(index)
        self._show_present()  # until it has really been opened
        if source == self._present:
            self.resumed.emit()
        else:
            self.chosen.emit(source)


class Choosers(QObject):
    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self.vehicle, self.map = PresetChooser(Vehicle), PresetChooser(Map)
        self.vehicle.chosen.connect(context.files.presets.open)
        self.map.chosen.connect(context.files.open_map)
        for signal in (self.vehicle.chosen, self.vehicle.resumed, self.map.resumed):
            signal.connect(context.runs.end_review)
        context.setups.changed.connect(self._show_driven)
        context.controller.map_changed.connect(self._show_driven)
        context.runs.review_changed.connect(self._show_review)
        self._show_driven()

    def list_maps(self) -> None:
        """Those that suit the vehicle."""
        names = [each.name for each in maps_that_suit(self._context.setups.vehicle)]
        self.map.show_choice(self._context.controller.map, names)

    def _show_driven(self) -> None:
        self.vehicle.show_choice(self._context.setups.vehicle)
        self.map.show_choice(self._context.controller.map)

    def _show_review(self) -> None:
        runs = self._context.runs
        self.vehicle.show_instead(None if runs.is_present_drive else runs.vehicle)
        self.map.show_instead(None if runs.is_present_drive else runs.map)
