import itertools
import re

import pytest

import workbench as wb
from presets.tyre_files import FOLDER


@pytest.fixture
def edited(tmp_path):
    """A copy of a `.tir` file with other values. None removes a key; a key may be a pattern."""
    counter = itertools.count()

    def edited(changes, source=FOLDER / "road.tir"):
        text = source.read_text(encoding="latin-1")
        for key, value in changes.items():
            line = "" if value is None else rf"\1 = {value}"
            text, count = re.subn(rf"(?m)^ *({key})\s*=.*$", line, text)
            assert count, key
        path = tmp_path / f"edited-{next(counter)}.tir"
        path.write_text(text, encoding="latin-1")
        return path

    return edited


@pytest.fixture(scope="session")
def shod(coupe):
    """The coupe with one tyre all round."""
    return lambda tyre: coupe.with_values(coupe.mounting(wb.load_tyre(tyre), coupe.axles))
