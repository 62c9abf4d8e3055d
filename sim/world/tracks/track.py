"""A race track from its centre line and widths: its edges, its surface and its kerbs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.records import Floats
from sim.world.route import SPACING
from sim.world.route_building import RUN_UP, run_off_of
from sim.world.splines import extended, smooth_line

KERB_WIDTH, KERB_HEIGHT = 1.2, 0.04  # m
_STRIDE = 2  # route points between stations
_KERBED = 130.0  # m; a bend of less than this radius has kerbs
_KERB_RUN = 5  # stations that a kerb runs on, before and after its bend
_CONE_RADIUS = 25.0  # m; a bend of this radius has twice the cones of a straight
_CONE_GAP = 0.15  # m from the edge to a cone's middle
_GRID_GAP = 6.0  # m from the spawn to the line


class Track(NamedTuple):
    """Stations about 2 m apart, as x + iy: round a circuit, or from a stage's start line to its
    finish line, both included."""

    middle: NDArray[Any]
    leftward: NDArray[Any]  # of length 1
    right: Floats  # m to each edge
    left: Floats
    closed: bool = True
    run_off: float = 0.0  # m of straight road after a stage's finish line

    def edge(self, side: int, beyond: float = 0.0) -> NDArray[Any]:
        """`side` is 1 for the left and -1 for the right."""
        width = self.left if side > 0 else self.right
        return self.middle + self.leftward * side * (width + beyond)

    @property
    def curvature(self) -> Floats:
        """Positive to the left, and measured over 8 m."""
        leftward = np.pad(self.leftward, 2, "wrap" if self.closed else "edge")
        return np.asarray(np.angle(leftward[4:] / leftward[:-4]) / (4 * _STRIDE * SPACING))

    @property
    def distance(self) -> Floats:
        """From the start line to each station."""
        return np.append(0.0, np.cumsum(np.abs(np.diff(self.middle))))

    def paved(self) -> "Track":
        """All its road, as an open line: a circuit with its first station again, or a stage with
        its run-up and its run-off."""
        if self.closed:
            return Track._make((*(np.append(each, each[0]) for each in self[:4]), False, 0.0))
        step = round(abs(self.middle[1] - self.middle[0]) / SPACING) * SPACING
        ends = round(RUN_UP * SPACING / step), round(self.run_off / step)
        middle, leftward, right, left = (
            np.pad(np.asarray(each), ends, "edge") for each in self[:4]
        )
        index = np.arange(len(middle)) - ends[0]
        beyond = index - index.clip(0, len(self.middle) - 1)
        return Track(middle - 1j * leftward * step * beyond, leftward, right, left, False)


def track_of(points: Floats, closed: bool = True, stride: int = _STRIDE) -> Track:
    """Rows are x, y, and the widths to the right and to the left."""
    line, spans = smooth_line(points[:, :2], closed)
    around = (np.pad(line, ((1, 1), (0, 0)), "wrap") if closed else extended(line, 1, 1)) @ (1, 1j)
    middle, along = around[1:-1], around[2:] - around[:-2]
    given_at = np.searchsorted(spans, np.arange(len(points)))
    stations, period = np.arange(0, len(middle), stride), len(middle) if closed else None
    right, left = (np.interp(stations, given_at, width, period=period) for width in points[:, 2:].T)
    leftward = 1j * np.exp(1j * np.angle(along[stations]))
    run_off = 0.0 if closed else SPACING * run_off_of(line)
    return Track(middle[stations], leftward, right, left, closed, run_off)


def grid_slot(points: Floats, closed: bool = True) -> dict[str, float]:
    """A map's spawn, just before the start line."""
    line, back = smooth_line(points[:, :2], closed)[0], round(_GRID_GAP / SPACING)
    approach = line[-1 - back :] if closed else extended(line, back + 1, 0)
    behind, place, ahead = approach[:3] @ (1, 1j)
    heading = float(np.angle(ahead - behind))
    return {"spawn.x": float(place.real), "spawn.y": float(place.imag), "spawn.heading": heading}


def kerbs_of(track: Track) -> list[tuple[int, NDArray[np.int64]]]:
    """The side and the stations of each kerb."""
    curvature, kerbs = track.curvature, []
    bend = np.abs(curvature) > 1 / _KERBED
    bend = np.pad(bend, _KERB_RUN, "wrap" if track.closed else "constant")
    bend = np.convolve(bend, np.ones(2 * _KERB_RUN + 1), "valid") > 0
    bend[0] &= track.closed  # or a kerb could join a stage's two ends
    for side, width in ((1, track.left), (-1, track.right)):
        fits = bend & (side * curvature * (width + KERB_WIDTH) < 0.9)  # or it would fold over
        order = np.roll(np.arange(len(fits)), -int(fits.argmin()))
        for run in np.split(order, np.flatnonzero(np.diff(fits[order])) + 1):
            if fits[run[0]] and len(run) > 3:
                kerbs.append((side, run))
    return kerbs


def cone_places(track: Track, count: int) -> NDArray[Any]:
    """Pairs just outside the two edges, from the line on. Bends count as longer than they are."""
    road = track.paved() if track.closed else track
    turn = np.abs(np.angle(road.leftward[1:] / road.leftward[:-1]))
    along = np.cumsum(np.append(0.0, _STRIDE * SPACING + _CONE_RADIUS * turn))
    pairs = np.linspace(0.0, along[-1], (count + 1) // 2, endpoint=not track.closed)
    edges = [np.interp(pairs, along, road.edge(side, _CONE_GAP)) for side in (1, -1)]
    return np.column_stack(edges).ravel()[:count]


def _grid(lines: list[NDArray[Any]], heights: Any) -> Floats:
    places = np.column_stack(lines)
    return np.stack(np.broadcast_arrays(places.real, places.imag, heights), axis=-1)


def surface_grid(track: Track) -> Floats:
    """[station, side, xyz]."""
    return _grid(list(map(track.paved().edge, (-1, 1))), 0.0)


def kerb_grid(track: Track, side: int, stations: NDArray[np.int64]) -> Floats:
    """A low ridge outside the edge, which rises from nothing at both ends."""
    rise = np.pad(np.full(len(stations) - 2, KERB_HEIGHT), 1)[:, None] * (0, 1, 0)
    return _grid([track.edge(side, share * KERB_WIDTH)[stations] for share in (0, 0.7, 1)], rise)
