"""The room that a track gives a racing line. Places are x + iy."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from sim.core.records import Floats
from sim.world.tracks.track import Track

Places = NDArray[Any]

_SPACING = 0.45  # stations are this many times √radius apart, which keeps a chord's sag at 25 mm
_CLOSEST, _FURTHEST = 1.0, 12.0  # m between stations
_FEWEST = 16
_INWARD = 0.7  # share of the radius that an offset may take, as the normals cross at its centre
_MARCHES = 3
_LEAST_ROOM = 0.005  # m to each side
SAMPLES = 4


class Location(NamedTuple):
    """Of some places, against the centre line."""

    station: Floats  # between two of the track's own
    offset: Floats  # m to the left
    right: Floats  # m from the centre line to each edge
    left: Floats
    leftward: Places


def following(values: NDArray[Any]) -> NDArray[Any]:
    """Each station's next, on the last axis. `np.roll` takes several times as long."""
    return np.concatenate([values[..., 1:], values[..., :1]], -1)


def preceding(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([values[..., -1:], values[..., :-1]], -1)


def along(values: NDArray[Any], station: Floats, closed: bool) -> NDArray[Any]:
    """Values at whole stations, interpolated."""
    if closed:
        values, station = np.append(values, values[:1]), station % len(values)
    return np.interp(station, np.arange(len(values)), values)


def locate(track: Track, places: Places, near: Floats) -> Location:
    """Only the stretch round each place's station `near` is searched, as a track may cross."""
    count, spacing = len(track.middle), abs(track.middle[1] - track.middle[0])
    reach = min(int(2 * max(track.left.max(), track.right.max()) / spacing) + 2, count // 4 + 1)
    tried = np.rint(near).astype(int)[:, None] + np.arange(-reach, reach + 1)
    tried = tried if track.closed else tried.clip(0, count - 1)
    apart = places[:, None] - track.middle[tried % count]
    nearest = tried[np.arange(len(places)), (apart.real**2 + apart.imag**2).argmin(axis=1)]
    ahead = -((places - track.middle[nearest % count]) / track.leftward[nearest % count]).imag
    station = nearest + (ahead / spacing).clip(-0.5, 0.5)
    middle, leftward, right, left = (along(each, station, track.closed) for each in track[:4])
    leftward /= np.abs(leftward)
    return Location(station, ((places - middle) / leftward).real, right, left, leftward)


def smoothed(values: NDArray[Any], width: float, closed: bool) -> NDArray[Any]:
    """By a Gaussian of this many samples. An open line keeps its ends and their slopes."""
    reach = min(int(3 * width) + 1, len(values) - 1)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    if closed:
        padded = np.pad(values, reach, "wrap")
    else:
        padded = np.pad(values, reach, "reflect", reflect_type="odd")
    return np.convolve(padded, weights / weights.sum(), "valid")


class Polyline:
    """Chord i runs from point i to the next. An open line's last chord is a dummy."""

    def __init__(self, points: Places, closed: bool) -> None:
        chords = following(points) - points
        if not closed:
            chords[-1] = chords[-2]
        self.closed, self.lengths = closed, np.abs(chords)
        self.headings = chords / self.lengths
        self.shares = 0.5 * (self.lengths + preceding(self.lengths))  # m that each point stands for
        turns = np.angle(self.headings / preceding(self.headings))
        if not closed:
            turns[0] = 0.0
        self.curvature = turns / self.shares
        self.leftward = 1j * self.headings * np.exp(-0.5j * turns)


def spline_through(knots: Floats, places: Places, period: float | None) -> CubicSpline:
    if period is None:
        return CubicSpline(knots, places, bc_type="natural")
    knots, places = np.append(knots, knots[0] + period), np.append(places, places[:1])
    return CubicSpline(knots, places, bc_type="periodic")


def _finely(values: Floats) -> Floats:
    index = np.arange(SAMPLES * (len(values) - 1) + 1) / SAMPLES
    return np.interp(index, np.arange(len(values)), values)


class Line(NamedTuple):
    """It has `SAMPLES` for each station. On a circuit, the last is the first one again."""

    places: Places
    distance: Floats
    heading: Floats
    curvature: Floats
    station: Floats  # of the track, roughly beside each sample


class Corridor(NamedTuple):
    """Stations on a smooth line inside the track. A racing line is an offset from each."""

    track: Track
    base: Places
    leftward: Places
    curvature: Floats
    station: Floats  # of the track, beside each

    def places(self, offsets: Floats) -> Places:
        return self.base + offsets * self.leftward

    def line(self, offsets: Floats) -> Line:
        """A cubic spline through those places."""
        closed, places = self.track.closed, self.places(offsets)
        knots = np.append(0.0, np.cumsum(Polyline(places, closed).lengths))[: len(places) + closed]
        spline = spline_through(knots[: len(places)], places, knots[-1] if closed else None)
        samples = _finely(knots)
        tangent, bend = spline(samples, 1), spline(samples, 2)
        rate = np.abs(tangent)
        return Line(
            spline(samples),
            np.append(0.0, np.cumsum(np.diff(samples) * 0.5 * (rate[1:] + rate[:-1]))),
            np.unwrap(np.angle(tangent)),
            (bend / tangent).imag / rate,
            _finely(np.append(self.station, len(self.track.middle))[: len(knots)]),
        )

    def bounds(self, width: float) -> tuple[Floats, Floats]:
        """The least and the most offsets that keep a vehicle of this width inside the edges, at
        the stations and between them."""
        line, count = self.line(np.zeros(len(self.base))), len(self.base)
        leftward, found = 1j * np.exp(1j * line.heading), []
        for side in (-1, 1):
            reach = np.zeros(len(line.places))
            for _ in range(_MARCHES):
                at = locate(self.track, line.places + side * reach * leftward, line.station)
                room = (at.left if side > 0 else at.right) - side * at.offset - width / 2
                reach += room / np.maximum((leftward / at.leftward).real, 0.5)
            jutting = (_finely(reach[::SAMPLES]) - reach)[:-1].reshape(-1, SAMPLES).max(axis=1)
            jutting = np.append(jutting, 0.0)[:count]
            reach = reach[::SAMPLES][:count] - np.maximum(jutting, preceding(jutting))
            most = _INWARD / np.maximum(side * self.curvature, 1e-6)
            found.append(side * np.minimum(reach, most))
        middle, half = (found[1] + found[0]) / 2, np.maximum((found[1] - found[0]) / 2, _LEAST_ROOM)
        return middle - half, middle + half


def corridor_round(track: Track, line: Places) -> Corridor:
    """`line` has a point beside each of the track's stations. Bends get more stations."""
    closed, shape = track.closed, Polyline(line, track.closed)
    bend = np.maximum(smoothed(np.abs(shape.curvature), 3.0, closed), 1e-6)
    density = smoothed(1 / (_SPACING / np.sqrt(bend)).clip(_CLOSEST, _FURTHEST), 5.0, closed)
    counted = np.append(0.0, np.cumsum(density * shape.lengths))[: len(line) + closed]
    wanted = np.linspace(0, counted[-1], max(round(counted[-1]), _FEWEST), endpoint=not closed)
    station = np.interp(wanted, counted, np.arange(len(counted)))
    leftward = along(shape.leftward, station, closed)
    base, curvature = along(line, station, closed), along(shape.curvature, station, closed)
    return Corridor(track, base, leftward / np.abs(leftward), curvature, station)
