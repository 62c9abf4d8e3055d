"""The modes of straight running: at one speed, or named and charted over a range of speeds."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from presets.maps.map import load_map
from presets.schema.checking import check_number
from presets.text.files import PathLike
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError, about
from sim.core.parameters import number
from sim.core.records import Floats
from sim.vehicles.modes import Complexes, Modes
from sim.world.terrain import Ground
from workbench.charts.chart import Axis, Chart, Series, Style
from workbench.recording.signals import spans_where

MOST_SPEEDS = 2000
SPEED = number(30, "m/s", 0.1, 150, "")
_COUNT, _REFINEMENTS = 40, 3
_NEUTRAL = 1e-6  # 1/s; a rate this small is rounding
_LIGHT = 150.0  # kg; what is lighter is charted at a bicycle's speeds
_DEEPEST = 12.0  # 1/s of decay that a chart shows, unless no mode would be left in it
_ORDER = ("weave", "wobble", "capsize", "caster", "yaw", "roll")
_SPEED_AXIS = Axis("speed", "Speed", "m/s", "m/s")


@functools.cache
def _plane() -> Ground:
    return load_map("flat").ground


def _modes_at(vehicle: Vehicle, speeds: list[float]) -> list[Modes]:
    if vehicle.kind.modes is None:
        raise InputError(
            f"{vehicle.title}: only cars and motorcycles have modes of straight running"
        )
    return vehicle.kind.modes(vehicle.model, _plane(), speeds)


def modes(vehicle: Vehicle | PathLike, speed: float | str = 30.0) -> Complexes:
    """The eigenvalues, 1/s, of small sideways motions about steady, straight running on `flat`,
    the least stable first. A motorcycle is hands off; a car's steering is held straight."""
    vehicle = load_vehicle(vehicle)
    with about("speed"):
        speed = check_number(SPEED, speed)
    eigenvalues = _modes_at(vehicle, [speed])[0].eigenvalues
    if len(eigenvalues) == 0:
        raise InputError(
            f"speed: {vehicle.name} cannot run steadily on both wheels at {speed:g} m/s; "
            "try a lower speed"
        )
    return eigenvalues


def _growth(found: Modes) -> float:
    """Of the least stable mode; positive with no steady running."""
    return float(found.eigenvalues[0].real) - _NEUTRAL if len(found.eigenvalues) else np.inf


@dataclass(frozen=True, eq=False)
class Stability:
    """A vehicle's modes over rising speeds."""

    name: str
    speeds: Floats
    eigenvalues: list[Complexes]  # all of them, at each speed
    named: dict[str, Complexes]  # one for each speed; NaN where the mode does not exist
    stable: list[tuple[float, float]]  # m/s; each range in which every mode decays

    @property
    def critical_speed(self) -> float | None:
        """Where the last stable range ends, if that is within these speeds."""
        return self.stable[-1][1] if self.stable and self.stable[-1][1] < self.speeds[-1] else None

    @property
    def summary(self) -> str:
        """A car is told by its critical speed, if it is stable at every speed below that."""
        if "yaw" in self.named and len(self.stable) == 1 and self.stable[0][0] == self.speeds[0]:
            if (critical := self.critical_speed) is not None:
                return f"critical speed {critical:.4g} m/s"
            return f"stable, with no critical speed up to {self.speeds[-1]:.4g} m/s"
        if not self.stable:
            return "not self-stable at these speeds"
        return "self-stable " + ", and ".join(self._range_text(*each) for each in self.stable)

    def _range_text(self, low: float, high: float) -> str:
        below = " or less" if low == self.speeds[0] else ""
        above = " and beyond" if high == self.speeds[-1] else ""
        return f"from {low:.4g}{below} to {high:.4g} m/s{above}"

    def chart(self, frequency: bool = False) -> Chart:
        """The real parts against speed, or else the frequencies. A curve that leaves the chart,
        or whose mode ends, is cut there."""
        if frequency:
            chart = Chart("Frequency", _SPEED_AXIS, Axis("frequency", "Frequency", "Hz", "Hz"))
            curves = {name: each.imag / (2 * np.pi) for name, each in self.named.items()}
            curves = {name: each for name, each in curves.items() if np.nanmax(each) > 0}
            floor = -np.inf
        else:
            axis = Axis("growth", "Growth rate; above 0 is unstable", "1/s", "1/s")
            chart = Chart(f"Stability of {self.name}", _SPEED_AXIS, axis, caption=self.summary)
            curves = {name: each.real for name, each in self.named.items()}
            floor = -np.inf if "yaw" in curves else -_DEEPEST
            for i, ends in enumerate(self.stable):
                chart.series.append(
                    Series("stable range", np.array(ends), np.zeros(2), -1, Style.MARKER, False)
                )
                chart.series.append(Series("stable", np.array(ends), np.zeros(2), listed=i == 0))
        for name, values in curves.items():
            colour = _ORDER.index(name) % 4
            for i, (first, end) in enumerate(spans_where(values >= floor)):
                style = Style.LINE if end - first > 1 else Style.SCATTER
                curve = self.speeds[first:end], values[first:end]
                chart.series.append(Series(name, *curve, colour, style, i == 0))
        return chart


def usual_speeds(vehicle: Vehicle) -> Floats:
    """Closer together at the slow end, where modes change fastest."""
    low, high = (0.25, 10.0) if vehicle.total_mass < _LIGHT else (2.0, 70.0)
    return np.asarray(low + (high - low) * np.linspace(0.0, 1.0, _COUNT) ** 1.4)


def _crossing(vehicle: Vehicle, low: float, high: float, at_low: float, at_high: float) -> float:
    """Where the growth passes through zero, by inverse interpolation within the bracket."""
    for _ in range(_REFINEMENTS):
        inside = np.linspace(low, high, 4)[1:-1].tolist()
        points = [
            (low, at_low),
            *zip(inside, map(_growth, _modes_at(vehicle, inside)), strict=True),
        ]
        brackets = pairwise([*points, (high, at_high)])
        (low, at_low), (high, at_high) = next(b for b in brackets if (b[0][1] < 0) != (b[1][1] < 0))
        if high - low < 0.02 * high:
            break
    if np.isinf(at_low + at_high):
        return low if at_low < 0 else high
    return low + (high - low) * at_low / (at_low - at_high)


def stability(vehicle: Vehicle | PathLike, speeds: Iterable[float] | None = None) -> Stability:
    """The named modes, and the stable ranges, over some speeds."""
    vehicle = load_vehicle(vehicle)
    with about("speeds"):
        given = usual_speeds(vehicle).tolist() if speeds is None else list(speeds)
        if not 0 < len(given) <= MOST_SPEEDS:
            raise InputError(f"{len(given)} speeds; allowed: 1 to {MOST_SPEEDS}")
        rising = sorted({check_number(SPEED, speed) for speed in given})
    found = _modes_at(vehicle, rising)
    growth = [_growth(each) for each in found]
    edges = [rising[0]] if growth[0] < 0 else []
    for (low, at_low), (high, at_high) in pairwise(zip(rising, growth, strict=True)):
        if (at_low < 0) != (at_high < 0):
            edges.append(_crossing(vehicle, low, high, at_low, at_high))
    if growth[-1] < 0:
        edges.append(rising[-1])
    absent = complex(np.nan, np.nan)
    named = {
        name: np.array([each.named.get(name, absent) for each in found])
        for name in _ORDER
        if any(name in each.named for each in found)
    }
    ranges = list(zip(edges[::2], edges[1::2], strict=True))
    return Stability(vehicle.name, np.array(rising), [f.eigenvalues for f in found], named, ranges)
