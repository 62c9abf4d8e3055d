"""Side-view courses as a CSV of distance and height."""

from pathlib import Path

import numpy as np

from presets.schema.checking import check_all
from presets.text.tables import read_table
from presets.text.tables.sheet import skipped_lines
from sim.core.errors import InputError, about
from sim.core.parameters import Values
from sim.world.course import COURSE_PARAMETERS

_RUN_UP = 5.0  # m of level ground before an imported course


def read_course(path: Path, most_bytes: int) -> tuple[Values, tuple[str, ...]]:
    """The values of a course with this profile, from just before its start to its end, and the
    notices."""
    table = read_table(path, most_bytes, {"distance": "m", "height": "m"}, "distance")
    with about(path):
        if "height" not in table:
            raise InputError("no 'height' column beside 'distance'")
        points = np.column_stack([table["distance"], table["height"]])
        moved = np.append(True, np.abs(np.diff(points, axis=0)).max(axis=1) >= 1e-3)
        repeats, points = np.array(table.lines)[~moved].tolist(), points[moved]
        table.add_notices(skipped_lines(repeats, "the same point as the one before"))
        given = {
            "ground.points": points,
            "spawn.x": points[0, 0] - _RUN_UP,
            "finish": points[-1, 0],
        }
        return check_all(COURSE_PARAMETERS, given), table.notices
