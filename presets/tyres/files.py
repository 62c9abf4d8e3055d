"""Finds, reads and writes `.tir` files."""

import math
from pathlib import Path

from presets.schema.checking import check_all
from presets.text.file_sort import FileSort
from presets.text.files import check_size, write_text
from presets.tyres import tir_text
from presets.tyres.tir_reading import OWN_SECTION, read_formula
from presets.tyres.tir_text import Document
from presets.tyres.tir_writing import completed, compose_61, compose_pac2002
from sim.core.errors import InputError, about, quoted
from sim.core.parameters import Loaded, Value, Values
from sim.core.records import Records, allocate
from sim.parts.tyres.coefficients import Formula
from sim.parts.tyres.conversion import PARAMETERS, compact_values, full_coefficients

FOLDER = Path(__file__).resolve().parent
FORMAT = 1
MODELS = ("mf61", "pac2002")  # that can be written
HEAT_KEYS = [key for key in PARAMETERS if key == "thermal" or key.startswith("heat.")]
_OWN_KEYS = [key for key in PARAMETERS if key not in ("file", "pressure", *HEAT_KEYS)]
_OPTIONAL = {"camber_stiffness": 0.0}  # left out at this value


class TyreFile(Loaded):
    """A shipped name or a full path, with what the file held when it was read."""

    model: str
    notices: tuple[str, ...]
    pressure_unit: float
    own_law: Values  # empty for a full formula

    def replaces(self, siblings: Values) -> Values:
        return self.own_law or compact_values(self.record[0], siblings["pressure"])


def tyre_file_from(name: str, text: str, place: object) -> TyreFile:
    """From its text alone: no file of that name is read. Errors name `place`."""
    file = TyreFile(name)
    file.text = text
    with about(place):
        check_size(len(text), tir_text.MOST_BYTES)
        document = tir_text.parse(file.text)
        file.record, file.model, notices, file.pressure_unit = read_formula(document)
        file.own_law = _own_law(document, file.record, notices)
    if file.own_law:
        file.record, file.model, notices = allocate(Formula), "", []
    file.notices = tuple(notices)
    return file


TYRES = FileSort("tyre", "tir", FOLDER, tir_text.MOST_BYTES, TyreFile, tyre_file_from)


def _own_law(document: Document, formula: Records, notices: list[str]) -> dict[str, Value]:
    """Only while the standard coefficients are still the ones that were written with it."""
    given = {
        entry.key.lower(): entry.text for entry in document.entries if entry.section == OWN_SECTION
    }
    if OWN_SECTION not in document.sections:
        return {}
    with about(f"[{OWN_SECTION}]"):
        if (version := given.pop("format", "")) != str(FORMAT):
            raise InputError(f"FORMAT {quoted(version)} cannot be read; allowed: {FORMAT}")
        values = _OPTIONAL | check_all({key: PARAMETERS[key] for key in _OWN_KEYS}, given)
        if missing := [key.upper() for key in _OWN_KEYS if key not in values]:
            raise InputError(f"missing {', '.join(missing)}; is the file truncated?")
    model = "pac2002" if formula["version"][0] == 52 else "mf61"
    written = read_formula(tir_text.parse(compose_law(values, model))).formula
    if all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(written[0], formula[0], strict=True)):
        return values
    notices.append(f"The coefficients no longer match [{OWN_SECTION}], so that section is ignored.")
    return {}


def compose_law(values: Values, model: str) -> str:
    name = "PAC2002" if model == "pac2002" else "Magic Formula 6.1"
    title = f"The {values['law']} law, exactly, is in [{OWN_SECTION}].\n"
    title += f"The standard sections approximate it as {name}, for other programs."
    stated = {key.upper(): values[key] for key in _OWN_KEYS if values[key] != _OPTIONAL.get(key)}
    own = {OWN_SECTION: {"FORMAT": FORMAT} | stated}
    text = compose_61(title, full_coefficients(values), own)
    if model == "pac2002":
        return compose_pac2002(title, read_formula(tir_text.parse(text)).formula[0], 0.0, own, "")
    return text


def own_text(file: TyreFile, pressure: float) -> str:
    """Nothing in it is lost, and other programs find what they need."""
    text = _inflated(file, pressure)
    return completed(text, read_formula(tir_text.parse(text)).formula[0])


def write_tir(path: Path, text: str) -> None:
    """A version of MFeval drops the character before each line feed, so that must be a CR."""
    write_text(path, text.removesuffix("\n").replace("\n", "\r\n") + "\r\n")


def _inflated(file: TyreFile, pressure: float) -> str:
    if pressure == 0 or file.record["nompres"][0] == 0:
        return file.text
    lines = file.text.split("\n")
    keys = {"INFLPRES": "NOMPRES", "IP": "IP_NOM"}
    entries = tir_text.parse(file.text).entries
    stated = [entry for entry in entries if entry.key in (*keys, *keys.values())]
    for entry in stated:
        lines[entry.line - 1] = ""
    key = "IP" if stated[0].key.startswith("IP") else "INFLPRES"
    nominal, unit = float(file.record["nompres"][0]), file.pressure_unit
    lines[stated[0].line - 1] = f"{key} = {pressure / unit!r}\n{keys[key]} = {nominal / unit!r}"
    return "\n".join(lines)
