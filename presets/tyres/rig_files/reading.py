"""Reads a rig file's columns, and keeps the rows in which the tyre rolls under load."""

import math
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presets.text.files import read_text
from presets.text.tables.dialect import Dialect
from presets.text.tables.named import ColumnNames, letters_of
from presets.text.tables.sheet import Sheet
from presets.text.units import parse_quantity, pretty, size_of
from presets.text.wording import counted, listed
from presets.tyres.points import CONDITIONS, OTHER_NAMES, RESULTS
from presets.tyres.rig_files.axes import to_iso
from presets.tyres.rig_files.units import BASE_UNITS, with_guessed_units
from sim.core.errors import InputError, about, quoted
from sim.core.records import Floats

MOST_BYTES = 500_000_000
_OTHER_NAMES = OTHER_NAMES | {
    "pressure": "p press inflation inflation_pressure inflpres tyre_pressure tire_pressure",
    "speed": "v vx velocity road_speed belt_speed",
    "time": "et t elapsed_time",
    "loaded_radius": "rl",
}
_name_and_unit = ColumnNames(
    _OTHER_NAMES, {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}
)
_PLAIN_UNIT = re.compile(r"(?i)^(?:(psi|kpa|bar)g|none)$")  # without the g for gauge
_LIMITS = {"slip_angle": 1.55, "camber": 1.2, "slip_ratio": 5.0, "pressure": 2e6, "fz": 1e6}
_LARGEST = 1e15  # in any unit; a time may count from 1970
_LIGHTEST, _SLOWEST = 0.03, 0.2  # of the highest load and the usual speed
_FREE_ROLLING, _MOST_FRICTION = 0.08, 5.0  # force over load


class RigFile(NamedTuple):
    columns: dict[str, Floats]  # SI and ISO; all the `CONDITIONS`; NaN for a force not measured
    lines: Floats  # of the file, for each row
    notices: list[str]


def _is_key(heading: str) -> bool:
    return _name_and_unit(heading)[0] in CONDITIONS | RESULTS


def _chosen_columns(sheet: Sheet, numbers: Floats) -> dict[str, int]:
    """The tyre consortium has two slip ratios: SR by the loaded radius, and SL by the effective
    one, which is the Magic Formula's."""
    chosen: dict[str, int] = {}
    filled = [index for index, column in enumerate(numbers) if np.isfinite(column).any()]
    for index in filled:
        name = _name_and_unit(sheet.headings[index])[0]
        if not name or (first := chosen.setdefault(name, index)) == index:
            continue
        pair = {letters_of(sheet.headings[each])[:2]: each for each in (first, index)}
        if pair.keys() == {"sl", "sr"}:
            chosen[name] = pair["sl" if np.nanmax(abs(numbers[pair["sl"]])) > 0 else "sr"]
        elif name in CONDITIONS | RESULTS:
            twice = listed(sheet.headings[each] for each in (first, index))
            raise InputError(f"line {sheet.header_line}: column {name!r} is given twice: {twice}")
    for wanted in (("fz",), ("slip_angle", "slip_ratio"), ("fy", "fx")):
        if not chosen.keys() & wanted:
            raise InputError(
                f"no {' or '.join(map(repr, wanted))} column with numbers in it; "
                f"line {sheet.header_line} has {listed(filter(None, sheet.headings), 12)}"
            )
    unused = [index for index in filled if index not in chosen.values()]
    sheet.skip_columns(unused, "not among the columns that are read")
    named = [index for index, heading in enumerate(sheet.headings) if _name_and_unit(heading)[0]]
    sheet.skip_columns([index for index in named if index not in filled], "no plain numbers")
    return chosen


def _in_si(sheet: Sheet) -> dict[str, Floats]:
    def spelled_out(cell: str, _row: int) -> float:
        with suppress(InputError):
            return parse_quantity(cell, "", mark=sheet.mark) if "%" not in cell else math.nan
        return math.nan

    numbers = sheet.numbers([spelled_out] * len(sheet.headings))
    chosen = _chosen_columns(sheet, numbers)
    columns, stated = {name: numbers[index] for name, index in chosen.items()}, {}
    for name, values in columns.items():
        for row in np.flatnonzero(abs(values) > _LARGEST)[:1]:
            raise InputError(f"line {sheet.lines[row]}: {name}: {values[row]:g} is out of range")
    for name, index in chosen.items():
        unit = sheet.units[index] or _name_and_unit(sheet.headings[index])[1]
        if unit or (sheet.units[index] == "" == BASE_UNITS[name]):
            stated[name] = _PLAIN_UNIT.sub(r"\1", unit or "")
    units = with_guessed_units(columns, stated)
    if guessed := [
        f"{quoted(sheet.label(index))} in {pretty(units[name]).replace('°', 'degrees')}"
        for name, index in chosen.items()
        if name not in stated and units[name] and columns[name].any()
    ]:
        sheet.notices.append(
            f"some columns state no unit, and are taken from their size as {', '.join(guessed)}; "
            "if that is wrong, head them as in FZ [lb]"
        )
    for name, index in chosen.items():
        with about(sheet.label(index)):
            columns[name] = columns[name] * float(size_of(units[name], BASE_UNITS[name]))
    return columns


def _check_sizes(columns: dict[str, Floats], lines: Floats) -> None:
    for name in _LIMITS.keys() & columns.keys():
        for row in np.flatnonzero(abs(columns[name]) > _LIMITS[name])[:1]:
            raise InputError(
                f"line {lines[row]:.0f}: {name}: {columns[name][row]:g} in SI units is out of "
                f"range; allowed: up to {_LIMITS[name]:g}; check its unit"
            )
    for name in {"fx", "fy"} & columns.keys():
        if (friction := _friction(columns, name)) > _MOST_FRICTION:
            raise InputError(f"{name} reaches {friction:.3g} times the load; check their units")


def _friction(columns: dict[str, Floats], force: str) -> float:
    return float(np.nanquantile(abs(columns[force]), 0.98) / np.quantile(columns["fz"], 0.98))


def _usable_rows(columns: dict[str, Floats], lines: Floats, notices: list[str]) -> np.ndarray:
    """Their indices."""
    kept = np.ones(len(lines), bool)

    def leave_out(rows: np.ndarray, reason: str) -> None:
        if len(found := np.flatnonzero(rows & kept)):
            kept[found] = False
            first = f"{'from ' * (len(found) > 1)}line {lines[found[0]]:.0f}"
            notices.append(f"left out {counted(len(found), 'row')}, {first}: {reason}")

    needed = [columns[name] for name in (*CONDITIONS, "pressure") if name in columns]
    measured = [columns[name] for name in RESULTS if name in columns]
    missing = np.isnan(needed).any(axis=0) | np.isnan(measured).all(axis=0)
    leave_out(np.asarray(missing), "a value is missing")
    lightest = max(_LIGHTEST * float(np.nanquantile(columns["fz"], 0.98)), 0.0)
    leave_out(columns["fz"] <= lightest, "the tyre has next to no load")
    if "speed" in columns:
        speed = columns["speed"] = abs(columns["speed"])
        leave_out(speed < _SLOWEST * np.nanmedian(speed), "the tyre is hardly rolling")
    if not kept.any():
        raise InputError("no row has a load, a slip and a force")
    for name in RESULTS.keys() & columns.keys():
        if (gaps := int(np.isnan(columns[name][kept]).sum())) == kept.sum():
            del columns[name]
        elif gaps:
            notices.append(f"{name.title()} has no number in {counted(gaps, 'row')}")
    return np.flatnonzero(kept)


def _drop_idle_columns(columns: dict[str, Floats], notices: list[str]) -> None:
    """A rig fills a channel that it does not measure with zeros. A wheel that rolls freely has
    only rolling resistance for its Fx, and no slip ratio whatever the rig says."""
    for name in (*RESULTS, "pressure", "loaded_radius"):
        if name in columns and not np.nanmax(abs(columns[name])) > 0:
            del columns[name]
            notices.append(f"{name} is always zero, so it is taken as not measured")
    if "fx" in columns and _friction(columns, "fx") < _FREE_ROLLING:
        del columns["fx"]
        columns["slip_ratio"] = np.zeros(len(columns["fz"]))
        notices.append("Fx is small, so the wheel is taken to roll freely, at no slip ratio")


def read_rig_file(path: Path, axes: str | None = None) -> RigFile:
    """`axes` is one of `AXES`, or None to work them out."""
    text = read_text(path, MOST_BYTES)
    with about(path):
        sheet = Sheet(text, Dialect(_is_key, logged=True))
        del text
        columns, notices = _in_si(sheet), sheet.notices
        lines = np.array(sheet.lines, float)
        del sheet
        if negative := bool(np.nanmedian(columns["fz"]) < 0):
            columns["fz"] = -columns["fz"]
        for name in [each for each in CONDITIONS if each not in columns]:
            columns[name] = np.zeros(len(lines))
            notices.append(f"there is no {name} column, so it is taken as zero")
        rows = _usable_rows(columns, lines, notices)
        columns, lines = {name: each[rows] for name, each in columns.items()}, lines[rows]
        _drop_idle_columns(columns, notices)
        _check_sizes(columns, lines)
        notices += to_iso(columns, axes, negative)
    return RigFile(columns, lines, [f"{path.name}: {each}" for each in notices])
