"""A curve parameter's points, from a table of two columns."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presets.schema.checking import check_number
from presets.text.tables.pairs import read_pairs
from presets.text.tables.sheet import skipped_lines
from sim.core.errors import InputError, about
from sim.core.parameters import MOST_CURVE_POINTS, Curve
from sim.core.records import Floats

_MOST_BYTES = 2_000_000


class ImportedCurve(NamedTuple):
    points: tuple[tuple[float, float], ...]
    rows: int  # in the file, which may be more than a curve holds
    error: float  # the farthest that one of those lies from the curve, in y
    notices: tuple[str, ...]


def read_curve(path: Path, parameter: Curve) -> ImportedCurve:
    """Rows may come in any order. Numbers with no unit are in the units that the editor shows."""
    axes = parameter.x, parameter.y
    table = read_pairs(path, _MOST_BYTES, [(axis.unit, axis.shown_in) for axis in axes])
    lines: dict[tuple[float, float], int] = {}
    repeated, below, is_lut = [], [], path.suffix.lower() == ".lut"
    with about(path):
        for line, x, y in zip(table.lines, table["x"], table["y"], strict=True):
            if is_lut and x < axes[0].low == 0:  # Assetto Corsa's engines have such rows
                below.append(line)
                continue
            with about(f"line {line}"):
                point = check_number(axes[0], x), check_number(axes[1], y)
            if lines.setdefault(point, line) != line:
                repeated.append(line)
        points = sorted(lines)
        for one, other in pairwise(points):
            if one[0] == other[0]:
                first, second = sorted((lines[one], lines[other]))
                raise InputError(f"lines {first} and {second} give two values at the same x")
        if len(points) < 2:
            raise InputError("a curve needs at least two points")
    table.add_notices(skipped_lines(below, "x is negative there"))
    table.add_notices(skipped_lines(repeated, "the same point as on an earlier line"))
    kept, error = _thinned(*np.transpose(points))
    return ImportedCurve(tuple(points[index] for index in kept), len(points), error, table.notices)


def _thinned(x: Floats, y: Floats) -> tuple[list[int], float]:
    """Keep the ends, and then each time the point farthest from the line so far."""
    kept = list(range(len(x))) if len(x) <= MOST_CURVE_POINTS else [0, len(x) - 1]
    while True:
        off = np.abs(y - np.interp(x, x[kept], y[kept]))
        if len(kept) == MOST_CURVE_POINTS or off.max() <= 1e-12 * np.abs(y).max():
            return kept, float(off.max())
        kept = sorted([*kept, int(off.argmax())])
