"""A map from a line of points, with a notice for each thing that had to be guessed."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from presets.maps.tracks.laps import closes, one_lap
from presets.maps.tracks.smoothing import smoothed, with_straights_held, without_strays
from presets.schema.checking import check_all
from presets.text.wording import counted
from sim.core.errors import InputError
from sim.core.parameters import Values
from sim.core.records import Floats
from sim.world.map_parameters import EAST, MAP_PARAMETERS, MOST_POINTS
from sim.world.splines import LONGEST
from sim.world.tracks.track import grid_slot, track_of

SAME = 0.05  # m; a point this near the next one repeats it
_USUAL_WIDTH, _NARROWEST = 12.0, 3.0  # m
_WIDTH_PER_RADIUS = 1.2  # of the tightest bends, which leaves room for a kerb inside them
_TIGHTEST = 99  # percentile of curvature; one sharp corner does not narrow a whole circuit
_HAND_MADE = 60  # points; so few are taken as they are, unless they were measured


@dataclass
class Line:
    """Points along a track, in the order of driving."""

    places: NDArray[Any]
    widths: Floats | None = None  # [point, right and left]
    measured: bool = False  # as by GPS, so that it may have noise and stray points
    surveyed: bool = False  # with its widths, so that its points are taken as they are
    closed: bool | None = None  # None if the file does not say
    notices: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)  # more keys of the map


def map_values(line: Line) -> tuple[Values, list[str]]:
    """The values of a map with this track on gravel and its spawn just before the line, and the
    notices."""
    notices, has_widths = list(line.notices), line.widths is not None
    widths = np.zeros((len(line.places), 2)) if line.widths is None else line.widths
    points = np.column_stack([line.places.real, line.places.imag, widths])
    if line.measured:
        count, points = len(points), without_strays(points)
        if count > len(points):
            notices.append(f"skipped {counted(count - len(points), 'point')} far off the line")
    points = _near_the_origin(_without_repeats(points), notices)
    surveyed = line.surveyed and len(points) <= MOST_POINTS
    points, closed = _closing(points, line.closed, surveyed, notices)
    if not surveyed:
        points = with_straights_held(points, closed)
        if line.measured or len(points) > _HAND_MADE:
            points = smoothed(points, closed, line.measured, notices)
    if not has_widths:
        points[:, 2:] = _guessed_width(points, closed, notices) / 2
    if closed and line.closed is None and not surveyed:
        notices.append(f"it is driven {_direction(points)}, in the order of its points")
    given = {"surface": "gravel", "track.points": points, "track.closed": closed}
    return check_all(MAP_PARAMETERS, given | grid_slot(points, closed) | line.extras), notices


def _without_repeats(points: Floats) -> Floats:
    """However close together the points are, one is kept each time the line has moved on."""
    places, kept = (points[:, :2] @ (1, 1j)).tolist(), list[int]()
    for index in reversed(range(len(places))):
        if not kept or abs(places[index] - places[kept[-1]]) >= SAME:
            kept.append(index)
    if len(kept) < 2:
        raise InputError(f"{counted(len(kept), 'distinct point')}; a track needs at least two")
    return points[kept[::-1]]


def moved_notice(x: float, y: float) -> str:
    return f"it is moved so that x = {x:.0f} m, y = {y:.0f} m becomes the origin"


def _near_the_origin(points: Floats, notices: list[str]) -> Floats:
    """A survey's coordinates may be millions of metres."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    if (size := float(np.max(high - low))) > 1.9 * EAST.high:
        raise InputError(
            f"its points lie {size / 1e3:.4g} km apart; allowed: {1.9 * EAST.high / 1e3:g} km, "
            f"on a track up to {LONGEST / 1e3:g} km long"
        )
    if np.abs([low, high]).max() <= EAST.high:
        return points
    x, y = np.round((low + high) / 2)
    notices.append(moved_notice(x, y))
    return np.asarray(points - (x, y, 0, 0))


def _closing(
    points: Floats, stated: bool | None, surveyed: bool, notices: list[str]
) -> tuple[Floats, bool]:
    """The points of one lap or of the stage, and whether it is a lap."""
    if stated is None and not surveyed and (lap := one_lap(points, notices)) is not None:
        return lap, True
    gap = math.dist(points[0, :2], points[-1, :2])
    if gap < SAME and stated is not False:
        return points[:-1], True
    closed = closes(points, surveyed) if stated is None else stated
    step = np.hypot(*np.diff(points[:, :2], axis=0).T).max()
    if stated is None and not (closed and surveyed and gap < 1.5 * step):  # as that format has it
        taken = (
            "they are joined to close a lap" if closed else "it is an open stage from first to last"
        )
        notices.append(
            f"its last point is {gap:.{0 if gap > 2 else 1}f} m from its first, so {taken}"
        )
    return points, closed


def _guessed_width(points: Floats, closed: bool, notices: list[str]) -> float:
    tightest = np.percentile(np.abs(track_of(points, closed).curvature), _TIGHTEST)
    fitting = math.floor(_WIDTH_PER_RADIUS / max(tightest, 1e-6))
    width = min(max(fitting, _NARROWEST), _USUAL_WIDTH)
    reason = ", to suit its tightest bends" * (width < _USUAL_WIDTH)
    notices.append(f"it gives no width, so the track is made {width:g} m wide{reason}")
    return width


def _direction(points: Floats) -> str:
    leftward = track_of(points).paved().leftward
    turns = round(np.angle(leftward[1:] / leftward[:-1]).sum() / math.tau)
    return "anticlockwise" if turns > 0 else "clockwise" if turns else "as a figure of eight"
