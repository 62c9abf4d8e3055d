"""Each wheel's operating point on the curve of its own load, camber, surface and other slip."""

import math
from collections import deque

import numpy as np

from presets.tyres.tyre import SIDES, Tyre
from presets.vehicles.vehicle import Vehicle, static_load
from sim.core.channels import Row
from sim.world.surfaces import SURFACE_NAMES
from ui.live.drive import Frame
from workbench.charts.chart import Chart, Series, Style
from workbench.tyres.curves import REACH, VIEWS, Rig, envelope, sweep

LIVE_VIEWS = ("fy", "fx", "mz", "ellipse")
LIVE_POINTS, _DIRECTIONS = 61, 24  # of a curve, and of an ellipse
_TRAIL = 30  # pictures
_LONGEST_GAP = 240  # ticks between two pictures of one trail
_SIDE_NAMES = {sign: name for name, sign in SIDES.items()}


def _rig_of(row: Row, wheel: str) -> Rig:
    def value(name: str) -> float:
        return row[f"{wheel}.{name}"]

    return Rig(
        value("fz"),
        value("slip_ratio"),
        value("slip_angle"),
        value("camber"),
        SURFACE_NAMES[int(value("surface"))],
        speed=value("ground_speed"),
        grip=value("surface_grip") or None,
        side=_SIDE_NAMES[value("side")],
    )


class LiveCurves:
    def __init__(self) -> None:
        self._vehicle: Vehicle | None = None
        self._tyres: list[Tyre] = []
        self._frames: deque[Frame] = deque(maxlen=_TRAIL)
        self._reach: dict[str, float] = {}

    def _remember(self, frame: Frame) -> None:
        if frame.vehicle is not self._vehicle:
            self._vehicle, self._reach = frame.vehicle, {}
            self._tyres = [frame.vehicle.tyre(axle) for axle in frame.vehicle.axles]
        if self._frames and not (
            0 <= frame.tick - self._frames[-1].tick < _LONGEST_GAP
            and frame.vehicle.kind is self._frames[-1].vehicle.kind
        ):
            self._frames.clear()
        if not self._frames or frame.tick != self._frames[-1].tick:
            self._frames.append(frame)

    def chart(self, frame: Frame, view: str) -> Chart:
        self._remember(frame)
        chart, wheels = Chart(*VIEWS[view], by_wheel=True), frame.vehicle.kind.wheels
        chart.caption = "live" if self._tyres else "this vehicle has no tyre law"
        reach_x, marks = REACH.get(chart.x.name, math.inf), list[Series]()
        for index, wheel in enumerate(wheels if self._tyres else ()):
            tyre = self._tyres[index * len(self._tyres) // len(wheels)]
            rig, name = _rig_of(frame.row, wheel), wheel.upper()
            if view == "ellipse":
                curve = envelope(tyre, rig, _DIRECTIONS)
            else:
                curve = sweep(tyre, rig, view, LIVE_POINTS)
            chart.series.append(Series(name, *curve, index))
            x, y = (
                np.array([each.row[f"{wheel}.{axis.name}"] for each in self._frames])
                for axis in (chart.x, chart.y)
            )
            if chart.y.name == "fy":  # a motorcycle adds its camber thrust to the tyre's curve
                y = y - [each.row.get(f"{wheel}.camber_thrust", 0.0) for each in self._frames]
            x = x.clip(-reach_x, reach_x)  # a spinning wheel waits at the edge
            marks.insert(0, Series(f"{name} trail", x, y, index, Style.SCATTER, False))
            marks.append(Series(f"{name} now", x[-1:], y[-1:], index, Style.MARKER, False))
        highest = max((float(abs(each.y).max()) for each in chart.series), default=0.0)
        least = static_load(frame.vehicle) * (0.02 if view == "mz" else 1.6)
        reach = self._reach.get(view, least)
        if not reach / 2.5 < highest < reach:  # seldom, so that the axis holds still
            reach = self._reach[view] = max(1.25 * highest, least)
        chart.series += marks
        chart.limits = reach if view == "ellipse" else reach_x, reach
        return chart
