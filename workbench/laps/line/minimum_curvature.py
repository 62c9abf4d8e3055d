"""The line of least ∫κ²·ds, with the curvature linearised afresh at each step."""

import numpy as np

from sim.core.records import Floats
from sim.world.tracks.track import Track
from workbench.laps.line.corridor import (
    Corridor,
    corridor_round,
    preceding,
    smoothed,
    spline_through,
)
from workbench.laps.line.interior_point import BandedEquations, Bounds
from workbench.laps.line.shape import LineShape, neighbours

_BARRIERS = np.geomspace(1e-4, 1e-8, 20)  # 1/m², for each step
_MARGIN = 0.5  # share of the narrowest width that is left to the vehicle


def least_curvature(corridor: Corridor, low: Floats, high: Floats) -> Floats:
    """The offsets, within these bounds."""
    count, offsets = len(low), np.zeros(len(low))
    equations = BandedEquations(neighbours(count, -1, 0, 1), count, 1)
    shares = LineShape(corridor, offsets).shares
    bounds = Bounds(offsets, low, high, 0.3, _BARRIERS[0] * shares)
    for barrier in _BARRIERS:
        shape = LineShape(corridor, offsets)
        rows, weights = shape.bending.T, 2 * shape.shares
        gradients = (weights * shape.curvature)[:, None] * rows
        gradients[:, 1:] += (0.5 * shape.curvature**2 * shape.stretching).T
        gradients[:, :2] += (0.5 * shape.curvature**2 * preceding(shape.stretching)).T
        hessians = weights[:, None, None] * rows[:, :, None] * rows[:, None, :]
        step = equations.step(hessians, gradients, *bounds.linearised(offsets, barrier * shares))
        bounds.advance(share := bounds.longest_step(step))
        offsets = offsets + share * step
    return offsets.clip(low, high)


def smoothest_corridor(track: Track) -> Corridor:
    """Round the line of least curvature. It depends on the track alone."""
    widths, spacing = track.left + track.right, abs(track.middle[1] - track.middle[0])
    middle = smoothed(track.middle, 0.4 * widths.mean() / spacing, track.closed)
    first = corridor_round(track, middle)
    offsets = least_curvature(first, *first.bounds(min(_MARGIN * widths.min(), 2.0)))
    count = len(track.middle)
    line = spline_through(first.station, first.places(offsets), count if track.closed else None)
    return corridor_round(track, line(np.arange(count)))
