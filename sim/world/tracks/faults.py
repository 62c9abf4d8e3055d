"""Where a track crosses itself, and where an edge folds over in a bend."""

import numpy as np
from numpy.typing import NDArray

from sim.world.tracks.track import Track

_CELL = 4.0  # m; twice a step between stations
_ONE_PLACE = 10  # stations within which two faults are the same one
_MOST_NAMED = 3


def _crossings(track: Track) -> NDArray[np.int64]:
    """The pairs of stations whose steps cross. Only steps in the same cell of a grid can."""
    line = track.paved().middle if track.closed else track.middle
    start, step = line[:-1], np.diff(line)
    found = [np.zeros((0, 2), np.int64)]
    for shift in (0, 0.5, 0.5j, 0.5 + 0.5j):
        at = (start + step / 2) / (1.1 * _CELL) + shift
        cell = np.floor(at.real) * 1e6 + np.floor(at.imag)
        order = np.argsort(cell, kind="stable")
        for apart in range(1, 12):
            one, other = order[:-apart], order[apart:]
            near = (cell[one] == cell[other]) & (other - one > 1) & (other - one < len(step) - 1)
            one, other = one[near], other[near]
            ends = (line[np.array([other, other + 1])] - start[one]) / step[one]
            crosses = (ends[0].imag < 0) != (ends[1].imag < 0)
            first, last = ends[:, crosses]
            share = first.real + (last - first).real * first.imag / (first - last).imag
            steep = np.abs((last - first).imag) > 0.1  # or it is the same road, driven twice
            found.append(
                np.column_stack([one, other])[crosses][(share >= 0) & (share <= 1) & steep]
            )
    return np.unique(np.concatenate(found), axis=0)


def _folds(track: Track) -> NDArray[np.int64]:
    """The stations where the bend's radius is less than the width to its inner edge."""
    curvature = track.curvature
    return np.flatnonzero(np.maximum(curvature * track.left, -curvature * track.right) > 1.0)


def _places(track: Track, faults: NDArray[np.int64]) -> str:
    """Each row has the stations that meet at one place."""
    faults = faults[np.diff(faults[:, 0], prepend=-2 * _ONE_PLACE) > _ONE_PLACE]
    named = [
        f"x = {round(track.middle[row[0]].real)} m, y = {round(track.middle[row[0]].imag)} m "
        f"({' and '.join(f'{each:.0f} m' for each in track.distance[row])} from the start)"
        for row in faults[:_MOST_NAMED]
    ]
    more = [f"{len(faults) - _MOST_NAMED} more"] * (len(faults) > _MOST_NAMED)
    return "; ".join(named + more)


def faults_of(track: Track) -> list[str]:
    """A notice for each sort. Neither stops a track from being driven."""
    notices = []
    if len(crossings := _crossings(track)):
        notices.append(f"the track crosses itself, on the level, at {_places(track, crossings)}")
    if len(folds := _folds(track)):
        where = _places(track, folds[:, None])
        notices.append(f"a bend is too tight for the track's width, so its edge folds at {where}")
    return notices
