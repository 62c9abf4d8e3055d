"""The lab's main plot, for use while driving."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from presets.vehicles.vehicle import Vehicle, static_load
from sim.vehicles.kind import VehicleKind
from ui.app.tuning.setups import Setups
from ui.features.tyres.live import LIVE_POINTS, LIVE_VIEWS, LiveCurves
from ui.live.drive import Frame
from ui.widgets.charts.view import ChartView
from ui.widgets.controls import ComboBox, Panel, label
from ui.widgets.theme import Theme
from workbench.charts.chart import Series, Style
from workbench.tyres.curves import VIEWS, Rig, sweep
from workbench.tyres.shaping import CurveHandles

PREPARING = "Preparing the tyre rig…"
_ROOM_FOR_TWO = 560  # pixels
_HINT = "Each curve is for that wheel's load, camber, surface and other slip at this moment."
_NO_HANDLES = "Handles shape the side force or the traction of a compact tyre."


def handles_of(
    vehicle: Vehicle, axle: str, curve_handles: CurveHandles
) -> dict[str, tuple[float, float]]:
    """Those whose values the vehicle has: one that never corners has no side force to shape."""
    settable = all(f"tyres.{axle}.{key}" in vehicle for key in curve_handles.keys)
    return curve_handles.handles() if settable else {}


def drag(
    setups: Setups,
    axle: str,
    curve_handles: CurveHandles,
    handle: str,
    x: float,
    y: float,
    gesture: object,
) -> None:
    """One drag is one edit of the vehicle, and undoes like any other."""
    values = curve_handles.moved(handle, x, y)
    setups.edit({f"tyres.{axle}.{key}": value for key, value in values.items()}, gesture)


class TyreDock(Panel):
    def __init__(self, setups: Setups, theme: Theme) -> None:
        super().__init__()
        self._setups, self._live = setups, LiveCurves()
        self._kind: VehicleKind | None = None
        self.view, self.shaped = ComboBox(), ComboBox()
        self.view.setAccessibleName("Curve")
        self.shaped.setAccessibleName("Tyres to shape")
        self.plot, self.second = ChartView(theme, waiting=PREPARING), ChartView(theme)
        self.hint = label(_HINT, "dim", wrap=True)
        for view in LIVE_VIEWS:
            self.view.addItem(VIEWS[view].title, view)
        row = QHBoxLayout()
        for box in (self.view, self.shaped):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(box, 1)
        self.column.addLayout(row)
        self.column.addWidget(self.plot, 1)
        self.column.addWidget(self.second, 1)
        self.column.addWidget(self.hint)
        self.plot.dragged.connect(self._drag)

    def _curve_handles(self) -> CurveHandles:
        vehicle = self._setups.vehicle
        tyre = vehicle.tyre(self.shaped.currentData())
        return CurveHandles(tyre, Rig(static_load(vehicle)), self.view.currentData())

    def _drag(self, handle: str, x: float, y: float, gesture: object) -> None:
        drag(self._setups, self.shaped.currentData(), self._curve_handles(), handle, x, y, gesture)

    def set_theme(self, theme: Theme) -> None:
        self.plot.theme = self.second.theme = theme

    def show_frame(self, frame: Frame) -> None:
        if self._setups.vehicle.kind is not self._kind:
            self._list_axles(self._setups.vehicle)
        self._show_first(frame)
        if self.second.isVisible():
            other = "fy" if self.view.currentData() == "fx" else "fx"
            self.second.show_chart(self._live.chart(frame, other))

    def _list_axles(self, vehicle: Vehicle) -> None:
        self._kind = vehicle.kind
        self.view.setCurrentIndex(LIVE_VIEWS.index("fx" if vehicle.kind.in_section else "fy"))
        self.shaped.clear()
        self.shaped.addItem("No handles", "")
        for axle in vehicle.axles:
            self.shaped.addItem(f"Shape the {axle}", axle)

    def _show_first(self, frame: Frame) -> None:
        vehicle, axle = self._setups.vehicle, self.shaped.currentData()
        chart = self._live.chart(frame, self.view.currentData())
        handles = handles_of(vehicle, axle, self._curve_handles()) if axle else {}
        if handles:
            curve = sweep(*self._curve_handles(), LIVE_POINTS)
            chart.series.insert(0, Series("at rest", *curve, -1, Style.DOTTED, False))
        self.hint.setText(_NO_HANDLES if axle and not handles else _HINT)
        self.plot.show_chart(chart, handles)
        has_two_forces = bool(vehicle.axles) and not vehicle.kind.in_section
        self.second.setVisible(self.height() > _ROOM_FOR_TWO and has_two_forces and not handles)
