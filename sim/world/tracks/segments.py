"""A track's centre line from straights and arcs. Places are x + iy."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from sim.core.errors import InputError
from sim.core.parameters import Values
from sim.core.records import Floats
from sim.world.route import SPACING
from sim.world.splines import LONGEST

_MOST_GAP, _MOST_KINK = 0.5, math.radians(1)  # m and rad left over at the end of the lap
_SHORTEST = 0.05  # m; a shorter segment adds no point of its own


def _angles(segments: Sequence[Values], closed: bool) -> list[float]:
    """An arc with none takes the turn that brings the heading back to east."""
    for count, each in enumerate(segments, 1):
        if each["turn"] == "straight" and (each["radius"] or each["angle"]):
            raise InputError(f'item {count}: an arc needs turn = "left" or "right"')
        if each["turn"] != "straight" and (each["length"] or not each["radius"]):
            raise InputError(f"item {count}: an arc has a radius and an angle, and no length")
        if 0 < each["radius"] < each["width"] / 2:
            least = each["width"] / 2
            raise InputError(f"item {count}: radius: allowed for this width: {least:g} m or more")
        if not (closed or each["length"] or each["angle"]):
            lacking = "length" if each["turn"] == "straight" else "angle"
            raise InputError(f"item {count}: on a stage, the {lacking} cannot be left out")
    signs = [{"straight": 0, "left": 1, "right": -1}[each["turn"]] for each in segments]
    angles = [sign * each["angle"] for sign, each in zip(signs, segments, strict=True)]
    unknown = [index for index, sign in enumerate(signs) if sign and not angles[index]]
    if len(unknown) > 1:
        raise InputError(f"{len(unknown)} arcs have no angle; only one can be worked out")
    for index in unknown:
        angles[index] = signs[index] * (-signs[index] * sum(angles) % math.tau)
    if closed and abs(kink := math.remainder(sum(angles), math.tau)) > _MOST_KINK:
        raise InputError(
            f"the lap ends heading {abs(math.degrees(kink)):.1f}° too far "
            f"{'left' if kink > 0 else 'right'}; leave out one arc's angle to have it worked out"
        )
    return angles


def _chord(length: float, angle: float) -> complex:
    """From the start of a segment that sets off east: 2R·sin(θ/2), at θ/2."""
    return cmath.rect(length * float(np.sinc(angle / math.tau)), angle / 2)


def _lengths(
    segments: Sequence[Values], angles: list[float], headings: Floats, closed: bool
) -> Floats:
    """Up to two straights with none take the lengths that close the lap."""
    given = [s["length"] or s["radius"] * abs(a) for s, a in zip(segments, angles, strict=True)]
    lengths, along = np.array(given, float), np.exp(1j * headings)
    gap = along @ np.array(list(map(_chord, lengths, angles)))
    unknown = [i for i, each in enumerate(segments) if not (each["length"] or each["radius"])]
    if len(unknown) > 2:
        raise InputError(f"{len(unknown)} straights have no length; only two can be worked out")
    if unknown:
        directions = np.array([along[unknown].real, along[unknown].imag])
        lengths[unknown] = np.linalg.lstsq(directions, [-gap.real, -gap.imag], rcond=1e-6)[0]
        gap += along[unknown] @ lengths[unknown]
    if closed and abs(gap) > _MOST_GAP:
        raise InputError(
            f"the lap ends at x = {gap.real:.1f} m, y = {gap.imag:.1f} m, and not at its start; "
            "leave out the lengths of two straights that are not parallel to have them worked out"
        )
    if lengths.min() < -_SHORTEST:
        raise InputError(
            f"item {lengths.argmin() + 1}: to close the lap this straight would have to be "
            f"{lengths.min():.1f} m long"
        )
    if lengths.sum() > LONGEST:
        raise InputError(f"the lap is {lengths.sum():.0f} m long; allowed: up to {LONGEST:.0f} m")
    return lengths


def centre_line(segments: Sequence[Values], closed: bool = True) -> Floats:
    """Rows as in `track.points`, from the origin eastwards, and so close together that the
    spline through them is within a centimetre of the true line."""
    angles = _angles(segments, closed)
    headings = np.cumsum([0.0, *angles[:-1]])
    lengths = _lengths(segments, angles, headings, closed)
    start, places, widths = 0j, list[complex](), list[float]()
    for each, length, angle, heading in zip(segments, lengths, angles, headings, strict=True):
        count = math.ceil(max(length / SPACING, 8 * abs(angle))) if length >= _SHORTEST else 0
        along = cmath.rect(1, heading)
        shares = (index / count for index in range(count))
        places += [start + along * _chord(share * length, share * angle) for share in shares]
        widths += [each["width"] / 2] * count
        start += along * _chord(length, angle)
    if len(places) < 3:
        raise InputError("the lap has no length")
    if closed:
        line = np.array(places) - start * np.arange(len(places)) / len(places)  # shares out the gap
    else:
        line, widths = np.array([*places, start]), [*widths, widths[-1]]
    return np.column_stack([line.real, line.imag, widths, widths])
