"""Measured roads as a CSV of distance and the height of each wheel track."""

from pathlib import Path

import numpy as np

from presets.schema.checking import check_all
from presets.text.tables import has_column, read_table
from sim.core.errors import InputError, about
from sim.core.parameters import Values
from sim.core.records import Floats
from sim.world.map_parameters import MAP_PARAMETERS, MOST_PROFILE_POINTS

_TRACKS = ("left_height", "right_height")
_SPELLINGS = {
    spelling.format(side): f"{side}_height"
    for side in ("left", "right")
    for spelling in ("{}", "height_{}", "z_{}", "{}_z", "{}_elevation", "elevation_{}")
}


def is_road_profile(path: Path, most_bytes: int) -> bool:
    has_tracks = has_column(path, most_bytes, [*_TRACKS, *_SPELLINGS])
    return has_tracks and has_column(path, most_bytes, ["distance"])


def profile_values(rows: Floats) -> tuple[Values, list[str]]:
    """The values of a map with these rows of distance and one or two heights, and the notices.
    The road is moved so that it starts at the origin."""
    notices = []
    if len(rows) < 2 or (np.diff(rows[:, 0]) <= 0).any():
        raise InputError("a road profile needs two or more rows, whose distances increase")
    if (size := -(-len(rows) // MOST_PROFILE_POINTS)) > 1:
        notices.append(
            f"each {size} rows are averaged, as a profile keeps {MOST_PROFILE_POINTS:,} at most"
        )
        rows = rows[: len(rows) // size * size].reshape(-1, size, rows.shape[1]).mean(axis=1)
    origin = np.append(rows[0, 0], np.full(rows.shape[1] - 1, rows[0, 1:].mean()))
    return check_all(MAP_PARAMETERS, {"roughness.profile": rows - origin}), notices


def read_road_profile(path: Path, most_bytes: int) -> tuple[Values, tuple[str, ...]]:
    known = dict.fromkeys(("distance", *_TRACKS), "m")
    table = read_table(path, most_bytes, known, "distance", _SPELLINGS)
    tracks = [name for name in _TRACKS if name in table]
    with about(path):
        if not tracks:
            raise InputError(f"no {' or '.join(map(repr, _TRACKS))} column beside 'distance'")
        values, notices = profile_values(np.column_stack([table[n] for n in ("distance", *tracks)]))
    if len(tracks) == 1:
        notices.append(f"both wheel tracks take {tracks[0]}, the only one given")
    table.add_notices(notices)
    return values, table.notices
