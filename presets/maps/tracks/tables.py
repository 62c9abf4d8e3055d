"""A track's centre line from a table: x and y, or latitude and longitude, and any widths."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from presets.maps.tracks.geographic import line_on_earth
from presets.maps.tracks.line import SAME, Line
from presets.schema.checking import check_number
from presets.text.files import read_text
from presets.text.tables import Table, headings_beside, read_table
from presets.text.tables.dialect import Dialect
from presets.text.tables.layout import HEADER_WITHIN, find_layout
from presets.text.tables.quantities import converted, holds_numbers, note_assumed_unit, skip_unused
from presets.text.tables.sheet import Sheet, skipped_lines
from presets.text.tables.splitting import lines_of
from sim.core.errors import InputError, about
from sim.core.records import Floats
from sim.world.map_parameters import HALF_WIDTH, MAP_PARAMETERS, MOST_POINTS

SIDES = ("w_tr_right_m", "w_tr_left_m")
_SPELLINGS = {
    "x": ("east", "easting", "pos_x", "position_x"),
    "y": ("north", "northing", "pos_y", "position_y"),
    "latitude": ("lat", "gps_latitude", "gps_lat"),
    "longitude": ("lon", "long", "lng", "gps_longitude", "gps_lon", "gps_long"),
    "w_tr_right_m": ("w_tr_right", "right_width", "width_right", "w_right", "right"),
    "w_tr_left_m": ("w_tr_left", "left_width", "width_left", "w_left", "left"),
    "width": ("track_width",),
}
_CLOCK = re.compile(r"time|utc|date|clock|elapsed|zeit|^t$|^t_|^sec", re.IGNORECASE)
_AXIS = re.compile(r"([xy])(?:[_ ](\w{1,2}))?", re.IGNORECASE)
ANY_HEADER = Dialect(lambda heading: _AXIS.fullmatch(heading) is not None, needs_header=False)


def _spelled(names: Iterable[str]) -> dict[str, str]:
    return {spelling: name for name in names for spelling in (name, *_SPELLINGS[name])}


def position_headings(path: Path, most_bytes: int) -> list[str]:
    """The whole header, if it names a position."""
    return headings_beside(path, most_bytes, _spelled(["x", "latitude"]))


def is_logged(headings: list[str]) -> bool:
    return any(map(_CLOCK.search, headings))


def has_no_header(text: str) -> bool:
    with suppress(InputError):
        top = lines_of("\n".join(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]))
        layout = find_layout(top, ANY_HEADER)
        return layout is not None and not any(layout.headings)
    return False


def positions_in(sheet: Sheet, numbers: Floats) -> tuple[Floats, list[int]]:
    """x and y, by their headings or else from the first two columns of numbers, and those two."""
    axes = {i: found for i, each in enumerate(sheet.headings) if (found := _AXIS.fullmatch(each))}
    columns = sorted(axes, key=lambda index: axes[index][1].lower())
    if [axes[index][1].lower() for index in columns] != ["x", "y"]:
        columns = [i for i, each in enumerate(numbers) if holds_numbers(sheet, i, each)][:2]
        if len(columns) < 2:
            raise InputError("a track needs two columns of numbers, x and y")
        sheet.notices.append(f"{' and '.join(map(sheet.label, columns))} are taken as x and y")
    found_values = []
    for name, index in zip("xy", columns, strict=True):
        unit = sheet.units[index] or (axes[index][2] if index in axes else None)
        found_values.append(converted(sheet, index, numbers[index], name, unit or "m", "m"))
        if not unit and index in axes:
            note_assumed_unit(sheet, index, numbers[index], "m")
    if not axes and not any(sheet.units):
        sheet.notices[-1] += ", in m"
    return np.array(found_values), columns


def _unnamed_columns(path: Path, most_bytes: int) -> Table:
    text = read_text(path, most_bytes)
    with about(path):
        sheet = Sheet(text, ANY_HEADER)
        numbers = sheet.numbers()
        (x, y), used = positions_in(sheet, numbers)
        columns, widths = {"x": x, "y": y}, numbers[used[1] + 1 :]
        if len(widths) == 2 and ((widths >= HALF_WIDTH.low) & (widths <= HALF_WIDTH.high)).all():
            sheet.notices.append("the next two are taken as the widths to the right and the left")
            columns |= dict(zip(SIDES, widths, strict=True))
            used += [used[1] + 1, used[1] + 2]
        skip_unused(sheet, numbers, used, "it has no heading")
    return Table.of(columns, sheet, path.name)


def _widths(table: Table) -> Floats | None:
    given = [name for name in SIDES if name in table] or ["width"] * ("width" in table)
    if given in ([SIDES[0]], [SIDES[1]]):
        raise InputError(f"only one of {' and '.join(SIDES)}; give both, or one column 'width'")
    for name in given:
        declared = MAP_PARAMETERS["track.width"] if name == "width" else HALF_WIDTH
        assert isinstance(declared, type(HALF_WIDTH))
        for row in np.flatnonzero((table[name] < declared.low) | (table[name] > declared.high)):
            with about(f"line {table.lines[row]}: {name}"):
                check_number(declared, table[name][row])
    if given == ["width"]:
        return np.column_stack([table["width"] / 2] * 2)
    return np.column_stack([table[name] for name in given]) if given else None


def read_centre_line(path: Path, most_bytes: int) -> Line:
    headings = position_headings(path, most_bytes)
    on_earth = bool(headings) and not headings_beside(path, most_bytes, _spelled(["x"]))
    axes = ("longitude", "latitude") if on_earth else ("x", "y")
    if headings:
        known = dict.fromkeys(axes, "deg" if on_earth else "m")
        known |= dict.fromkeys((*SIDES, "width"), "m")
        table = read_table(path, most_bytes, known, axes[on_earth], _spelled(known))
    else:
        table = _unnamed_columns(path, most_bytes)
    notices = list(table.remarks)
    with about(path):
        if missing := [name for name in axes if name not in table]:
            raise InputError(f"no {missing[0]!r} column; a track needs {' and '.join(axes)}")
        points, widths = np.column_stack([table[name] for name in axes]), _widths(table)
        if on_earth:
            line = line_on_earth(points, True, widths)
        elif 0 < np.ptp(points, axis=0).max() < 0.5:
            raise InputError(
                "its points are less than a metre apart; if they are degrees, head the columns "
                "'latitude' and 'longitude'"
            )
        else:
            line = Line(points @ (1, 1j), widths, is_logged(headings))
    line.surveyed = widths is not None and not line.measured
    if line.surveyed and len(points) <= MOST_POINTS:
        repeats = np.array(table.lines)[np.abs(np.roll(line.places, -1) - line.places) < SAME]
        notices += skipped_lines(
            repeats.tolist(), "the same point as the next one round the circuit"
        )
    line.notices[:0] = notices
    return line
