"""A run's vehicle with its files, map and edits, as the manifest of a `.run` file holds them."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from presets.schema.checking import check_all, with_defaults
from presets.schema.preset import Origin, Preset
from presets.text.file_sort import FileSort
from presets.vehicles.files import SORTS, sort_of
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, about, quoted, unknown
from sim.core.inputs import START
from sim.core.parameters import File, Loaded, Parameter, Value, Values
from workbench.files.run_archive.container import damaged, entry
from workbench.recording.edits import Edit

_MOST_FILES = 64  # of each sort
Sort = TypeVar("Sort", bound=Preset)


class PresetEncoder:
    """Each file goes in once, whole, and values refer to it by its place in its sort's list."""

    def __init__(self) -> None:
        self.files: dict[str, list[dict[str, str]]] = {"tyres": []}

    def _plain(self, key: str, value: Value) -> Any:
        if not isinstance(value, Loaded):
            return value
        files, noun = self.files.setdefault(key.partition(".")[0], []), sort_of(key).noun
        if (file := {"name": str(value), "text": value.text}) not in files:
            files.append(file)
        if len(files) > _MOST_FILES:
            raise InputError(f"more than {_MOST_FILES} {noun} files; save a part of the run")
        return files.index(file)

    def _values(self, values: Values) -> dict[str, Any]:
        return {key: self._plain(key, value) for key, value in values.items()}

    def preset(self, preset: Preset) -> dict[str, Any]:
        return {
            "kind": preset.kind_name,
            "name": preset.name,
            "values": self._values(preset.values),
        }

    def edit(self, edit: Edit) -> dict[str, Any]:
        if edit.start is None:
            return {"tick": edit.tick, "changes": self._values(edit.changes)}
        given = {name: value for name, value in edit.start.items() if not math.isnan(value)}
        return {"tick": edit.tick, "start": given}


def _files(sort: FileSort[Loaded], stored: list[Any]) -> list[Loaded]:
    if len(stored) > _MOST_FILES:
        raise InputError(f"{len(stored)} {sort.noun} files; allowed: up to {_MOST_FILES}")
    named = ((entry(each, "name", str), entry(each, "text", str)) for each in stored)
    return [
        sort.from_text(name[:4096] or "stored", text, f"{sort.noun} {quoted(name)}")
        for name, text in named
    ]


class PresetDecoder:
    def __init__(self, path: Path, manifest: Any) -> None:
        self._path = path
        self._files = {
            sort: _files(sort, entry(manifest, name, list) if name in manifest else [])
            for name, sort in SORTS.items()
        }
        self.unknown_keys: set[str] = set()

    def _values(self, parameters: Mapping[str, Parameter], stored: dict[str, Any]) -> Values:
        self.unknown_keys |= stored.keys() - parameters.keys()
        known = {key: value for key, value in stored.items() if key in parameters}
        for key, value in known.items():
            if isinstance(parameters[key], File) and value != "":
                files = self._files[sort_of(key)]
                if type(value) is not int or not 0 <= value < len(files):
                    raise damaged(f"{key} names no {sort_of(key).noun} that it holds")
                known[key] = files[value]
        return check_all(parameters, known)

    def preset(self, sort: type[Sort], stored: Any) -> Sort:
        """A shipped one if it is just that. Any other has a place inside the run's file, so that
        saving it can overwrite nothing."""
        with about(sort.NOUN):
            kind, name = entry(stored, "kind", str), entry(stored, "name", str)
            if kind not in sort.KINDS:
                raise unknown(f"kind of {sort.NOUN}", kind, sort.KINDS)
            values = self._values(sort.KINDS[kind], entry(stored, "values", dict))
            if name in sort.names() and (shipped := sort.load(name)).values == values:
                return shipped
            name = re.sub(r"[/\\:\x00-\x1f\ud800-\udfff]", "_", name[:200]) or sort.NOUN
            return sort(kind, values, Origin(self._path.resolve() / f"{name}.toml"))

    def edits(self, vehicle: Vehicle, stored: list[Any], samples: int) -> list[Edit]:
        edits: list[Edit] = []
        earliest = -1
        for each in stored:
            tick = entry(each, "tick", int)
            if not earliest <= tick < samples - 1 or len(edits) > 3 * samples:
                raise damaged(f"an edit at tick {quoted(tick)} is out of order")
            with about(f"the edit at tick {tick}"):
                if "start" in each:
                    start = self._values(START, entry(each, "start", dict))
                    edits.append(Edit(tick, start=with_defaults(START, start)))
                else:
                    changes = self._values(vehicle.declared, entry(each, "changes", dict))
                    edits.append(Edit(tick, changes))
            earliest = tick + ("start" in each)
        return edits
