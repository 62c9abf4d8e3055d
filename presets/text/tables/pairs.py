"""Two columns of numbers, such as a curve's points, under any header or none."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from presets.text.files import read_text
from presets.text.tables.dialect import Dialect
from presets.text.tables.named import Table
from presets.text.tables.quantities import converted, holds_numbers, note_assumed_unit, skip_unused
from presets.text.tables.sheet import Sheet
from presets.text.tables.splitting import endings
from presets.text.units import is_unit, looks_like_unit, unit_named
from presets.text.wording import listed
from sim.core.errors import InputError, about, quoted
from sim.core.records import Floats

_QUANTITY = re.compile(r"torque|power|speed|velocity|travel|toe|camber|lean|factor|^[xy]$", re.I)
_POWER = re.compile(r"power|leistung|puissance|potenz|potencia", re.I)
_ALSO_WORDS = ("day", "in", "min", "us", "t", "h", "g", "s", "m", "n", "j", "w")  # as in `toe in`
_CURVE = Dialect(lambda heading: _QUANTITY.search(heading) is not None, needs_header=False)
_LUT = replace(_CURVE, delimiters="|", remark=";")  # Assetto Corsa's look-up tables

Units = Sequence[tuple[str, str]]


def read_pairs(path: Path, most_bytes: int, units: Units) -> Table:
    """Two columns, `x` and `y`. For each, `units` has the unit to convert to, and the one to assume
    if the file gives none. `x` is the first column, unless the headings' units show otherwise.
    Power against engine speed is turned into torque, if that is what is wanted."""
    text, columns = read_text(path, most_bytes), {}
    is_torque = [base_unit for base_unit, _ in units] == ["rpm", "N*m"]
    with about(path):
        sheet = Sheet(text, _LUT if path.suffix.lower() == ".lut" else _CURVE)
        numbers = sheet.numbers()
        pair = _chosen(sheet, numbers, units)
        for name, index, (base_unit, assumed) in zip("xy", pair, units, strict=True):
            unit, heading = _stated_unit(sheet, index, base_unit), sheet.headings[index]
            if sheet.units[index] == base_unit == "":  # `[-]` is a plain ratio, not per cent
                assumed = ""
            if is_torque and name == "y" and unit_named(unit or "", "W"):
                base_unit = "W"
            elif is_torque and not unit and _POWER.search(heading):
                raise InputError(f"{quoted(heading)} needs a unit, such as kW or hp")
            columns[name] = converted(
                sheet, index, numbers[index], name, unit or assumed, base_unit
            )
            if not unit and assumed:
                note_assumed_unit(sheet, index, numbers[index], assumed)
        skip_unused(sheet, numbers, pair, "a curve has two columns")
        if base_unit == "W" and is_torque:
            columns = _torque_from_power(sheet, columns["x"], columns["y"], heading or "power")
    return Table.of(columns, sheet, path.name)


def _torque_from_power(sheet: Sheet, rpm: Floats, power: Floats, heading: str) -> dict[str, Floats]:
    """T = P / ω."""
    sheet.notices.append(f"{quoted(heading)} is power, and is turned into torque")
    rows = list(zip(sheet.lines, rpm, strict=True))
    sheet.skip_lines([line for line, at in rows if at == 0], "power gives no torque at 0 rpm")
    sheet.lines = [line for line, at in rows if at != 0]
    return {"x": rpm[rpm != 0], "y": power[rpm != 0] / (rpm[rpm != 0] * math.pi / 30)}


def _chosen(sheet: Sheet, numbers: Floats, units: Units) -> list[int]:
    """The columns of x and y."""
    filled = [index for index, each in enumerate(numbers) if holds_numbers(sheet, index, each)]
    if len(named := [index for index in filled if sheet.headings[index]]) > 1:
        filled = named  # not a column that numbers the rows
    x, y = (
        [i for i in filled if unit_named(_stated_unit(sheet, i, base_unit) or "?", base_unit)]
        for base_unit, _ in units
    )
    if len(filled) == 2:
        backwards = filled[1] in x or filled[0] in y
        return filled[::-1] if backwards and not (filled[0] in x or filled[1] in y) else filled
    if len(x) == len(y) == 1 and x != y:
        return x + y
    if len(filled) < 2:
        raise InputError("a curve needs two columns of numbers")
    if named:
        raise InputError(
            f"line {sheet.header_line}: more than two columns of numbers, and their units do not "
            f"show which two to take: {listed(map(sheet.label, filled))}"
        )
    row = next(i for i, cells in enumerate(sheet.cells) if cells[filled[2]])
    raise InputError(
        f"line {sheet.lines[row]}: more than two columns of numbers; give them headings with "
        "units, or, if the commas are decimal marks, separate the columns by semicolons"
    )


def _stated_unit(sheet: Sheet, column: int, base_unit: str) -> str | None:
    """From `Torque (Nm)`, `torque_Nm`, `Nm torque` or a row of units. It may be a wrong one."""
    if unit := sheet.units[column]:
        return unit
    heading = sheet.headings[column]
    ends = [heading, *(unit for _, unit in endings(heading))] if heading else []
    words = [word for word in re.split(r"[_,\s]+", heading) if word.lower() not in _ALSO_WORDS]
    fitting = [each for each in (*ends, *words) if each and unit_named(each, base_unit)]
    wrong = [word for word in words if word and (is_unit(word) or looks_like_unit(word))]
    return next(iter(fitting + wrong), None)
