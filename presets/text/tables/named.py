"""Tables whose columns are known by name: inputs, tyre points, courses and circuits."""

import difflib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from presets.text.files import read_text
from presets.text.tables.clocks import check_time
from presets.text.tables.dialect import Dialect
from presets.text.tables.layout import HEADER_WITHIN, find_layout
from presets.text.tables.quantities import converted, holds_numbers, note_assumed_unit, skip_unused
from presets.text.tables.sheet import Sheet
from presets.text.tables.splitting import endings, lines_of, name_of
from presets.text.units import is_unit, looks_like_unit
from presets.text.wording import listed
from sim.core.errors import InputError, about, unknown
from sim.core.records import Floats


class Table(dict[str, Floats]):
    """Columns by name."""

    lines: list[int]  # of the file, for each row
    file_name = ""
    remarks: tuple[str, ...] = ()  # what was assumed or left out

    @classmethod
    def of(cls, columns: Mapping[str, Floats], sheet: Sheet, file_name: str = "") -> "Table":
        table = cls(columns)
        table.lines, table.file_name, table.remarks = sheet.lines, file_name, tuple(sheet.notices)
        return table

    @property
    def notices(self) -> tuple[str, ...]:
        """The remarks, each after the file's name."""
        return tuple(f"{self.file_name}: {each}" for each in self.remarks)

    def add_notices(self, notices: Iterable[str]) -> None:
        self.remarks += tuple(notices)

    def check_range(self, name: str, low: float, high: float, unit: str, advice: str) -> None:
        for row in np.flatnonzero((self[name] < low) | (self[name] > high))[:1]:
            value = f"{self[name][row]:g} {unit}".strip()
            raise InputError(f"line {self.lines[row]}: {name}: {value} is out of range; {advice}")


def letters_of(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


class ColumnNames:
    """Our name for a heading, whatever its case and punctuation, and any unit that ends it."""

    def __init__(self, names: Iterable[str], aliases: Mapping[str, str]) -> None:
        spellings = {**aliases, **{name: name for name in names}}
        self._names = {letters_of(each): name for each, name in spellings.items()}

    def __call__(self, heading: str) -> tuple[str | None, str | None]:
        if name := self._names.get(letters_of(heading)):
            return name, None
        for stem, unit in endings(heading):
            name = self._names.get(letters_of(stem))
            if name and (is_unit(unit) or looks_like_unit(unit)):
                return name, unit
        return None, None


def read_table(
    path: Path,
    most_bytes: int,
    known: Mapping[str, str],
    key: str = "time",
    aliases: Mapping[str, str] | None = None,
    only_known: bool = False,
) -> Table:
    """The `known` columns that a file has, each converted to the unit given for it. It must have
    `key`, which must rise if it is time. `aliases` are other names for known columns. Any other
    column of numbers is skipped with a notice, or refused if `only_known`."""
    text = read_text(path, most_bytes)
    with about(path):
        table = table_in(text, known, key, aliases, only_known)
    table.file_name = path.name
    return table


def table_in(
    text: str,
    known: Mapping[str, str],
    key: str = "time",
    aliases: Mapping[str, str] | None = None,
    only_known: bool = False,
    may_be_empty: bool = False,
) -> Table:
    """As `read_table`, from text. If `may_be_empty`, a known column with no number is skipped."""
    names = ColumnNames(known, aliases or {})
    sheet = Sheet(text, Dialect(lambda heading: names(heading)[0] is not None))
    found = _known_columns(sheet, names, key)
    numbers, columns = sheet.numbers(), {}
    if may_be_empty:
        found = {n: i for n, i in found.items() if n == key or holds_numbers(sheet, i, numbers[i])}
    absent = [name for name in known if name not in found]
    for index, name in enumerate(map(name_of, sheet.headings)):
        refused = name and index not in found.values() and (only_known or _misspelt(name, absent))
        if refused and holds_numbers(sheet, index, numbers[index]):
            raise InputError(f"line {sheet.header_line}: {unknown('column', name, known)}")
    for name, index in found.items():
        base_unit = known[name]
        unit = sheet.units[index] or names(sheet.headings[index])[1]
        columns[name] = converted(sheet, index, numbers[index], name, unit or base_unit, base_unit)
        if not unit and base_unit and not name.endswith(f"_{base_unit}"):
            note_assumed_unit(sheet, index, numbers[index], base_unit)
    skip_unused(sheet, numbers, list(found.values()), "not among the columns that are read")
    if key == "time":
        check_time(columns[key], sheet.lines, "line")
    return Table.of(columns, sheet)


def _known_columns(sheet: Sheet, names: ColumnNames, key: str) -> dict[str, int]:
    found: dict[str, int] = {}
    for index, (name, _) in enumerate(map(names, sheet.headings)):
        if name and found.setdefault(name, index) != index:
            twice = listed(sheet.headings[each] for each in (found[name], index))
            raise InputError(f"line {sheet.header_line}: column {name!r} is given twice: {twice}")
    if key not in found:
        raise InputError(
            f"no header with a {key!r} column; "
            f"line {sheet.header_line} has {listed(filter(None, sheet.headings))}"
        )
    return found


def _misspelt(name: str, absent: list[str]) -> bool:
    """Whether skipping this column would probably lose one that is wanted."""
    suffixed = any(name.startswith(f"{each}_") for each in absent)
    return suffixed or bool(difflib.get_close_matches(name, absent, cutoff=0.8))


def has_column(path: Path, most_bytes: int, names: Iterable[str]) -> bool:
    """Whether the header names any of these, which tells one sort of table from another."""
    return bool(headings_beside(path, most_bytes, names))


def headings_beside(path: Path, most_bytes: int, names: Iterable[str]) -> list[str]:
    """The whole header if it names any of these, and otherwise nothing."""
    top = read_text(path, most_bytes).split("\n", 2 * HEADER_WITHIN)[: 2 * HEADER_WITHIN]
    wanted = ColumnNames(names, {})
    dialect = Dialect(lambda heading: wanted(heading)[0] is not None)
    with suppress(InputError):
        layout = find_layout(lines_of("\n".join(top)), dialect)
        if layout is not None and any(map(dialect.is_key, layout.headings)):
            return layout.headings
    return []
