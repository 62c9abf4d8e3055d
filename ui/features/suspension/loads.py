"""An axle as it is being driven, and the table of the loads in its links."""

import numpy as np
from PySide6.QtGui import QColor

from presets.suspension.suspension import Suspension
from presets.text.unit_system import shown
from presets.vehicles.vehicle import Vehicle, static_load
from sim.core.errors import InputError
from sim.core.records import Floats
from sim.parts.suspension.linkage.layout import Linkage
from sim.parts.suspension.linkage.steering import rack_for
from ui.features.suspension.painting import Loading, link_colour, load_colour
from ui.live.drive import Frame
from ui.widgets.live_table import LiveTable
from ui.widgets.theme import Theme
from workbench.charts.labels import fixed
from workbench.suspension.posture import UNIT_FORCES, Posture, tyre_forces, wheels_of

LEGEND = "Tension is positive and blue, and compression is red."


def driven(
    frame: Frame, axle: str, corner: Suspension | None
) -> tuple[Posture, Loading | None] | None:
    """None if the axle has no hardpoints, or has been driven past what they allow."""
    vehicle, row = frame.vehicle, frame.row
    if corner is None or not isinstance(linkage := corner.geometry, Linkage):
        return None
    travel = [row.get(f"{wheel}.travel", 0.0) for wheel in wheels_of(vehicle, axle)]
    lock = vehicle["steering.lock"]
    steer = np.clip([row.get("steer_angle", 0.0) * (axle == "front")], -lock, lock)
    if not np.isfinite([*travel, *steer]).all():
        return None
    try:
        posture = Posture(linkage, travel, float(rack_for(linkage, steer, lock)[0]))
    except InputError:
        return None
    if not frame.has_forces:
        return posture, None
    tyres = tyre_forces(vehicle, axle, row, frame.ledger)
    return posture, Loading(posture.loads(tyres), tyres.force, static_load(vehicle))


class LoadTable(LiveTable):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, cell=52)
        self._extremes: dict[str, Floats] = {}
        self._subject: tuple[Vehicle, str] | None = None
        self._tick = 0

    def _show(
        self,
        heading: list[str],
        loads: dict[str, Floats],
        swatches: list[QColor],
        decimals: int = 2,
    ) -> None:
        self.colours = [(None, self._theme.dim), *((each, self._theme.text) for each in swatches)]
        rows = [(link, [fixed(n, decimals) for n in each.tolist()]) for link, each in loads.items()]
        self.show_lines([(heading[0], heading[1:]), *rows])

    def show_unit_loads(self, posture: Posture) -> None:
        loads = posture.unit_loads()
        self._show(
            ["Link, ratio", *UNIT_FORCES], loads, [link_colour(k, self._theme) for k in loads]
        )

    def show_driven(self, frame: Frame, axle: str, loading: Loading) -> None:
        """With the largest that it has shown on either side, since a reset or an edit."""
        if self._subject != (frame.vehicle, axle) or frame.tick < self._tick:
            self._extremes = {}
        self._subject, self._tick = (frame.vehicle, axle), frame.tick
        for link, now in loading.links.items():
            seen = np.append(now, self._extremes.get(link, 0.0))
            self._extremes[link] = seen[np.argmax(abs(seen))]
        factor, unit = shown(1.0, "N", "kN")
        loads = {k: np.append(now, self._extremes[k]) * factor for k, now in loading.links.items()}
        swatches = [load_colour(each[0], self._theme) for each in loads.values()]
        self._show([f"Link, {unit}", "Left", "Right", "Most"], loads, swatches, 2 * (unit == "kN"))

    def show_nothing(self) -> None:
        self.show_lines([])
