"""A preset: checked values, with the file and the base that they came from."""

import copy
import functools
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from presets.schema.backups import restore_missing_files, text_to_keep
from presets.schema.checking import ReadableFile, check, check_all, with_defaults
from presets.schema.faults import Faults
from presets.schema.read_only import ReadOnlyDict
from presets.schema.writing import listing, rewrite
from presets.text import documents
from presets.text.files import PathLike, as_path, find_file, read_text, write_text
from sim.core.errors import InputError, about, quoted, unknown
from sim.core.parameters import File, Parameter, Text, Value, Values

SHIPPED = Path(__file__).resolve().parents[1]
_LONGEST_CHAIN = 20
_DESCRIPTION = Text(default="", help="", longest=2000)
_FILE_NAME = Text(default="", help="", longest=4096)


@dataclass(frozen=True)
class Origin:
    path: Path
    text: str = ""  # of its file, if it has one
    description: str = ""
    base: Any = None  # the preset that it inherits from
    notices: tuple[str, ...] = ()  # what was assumed or left out in importing it


class Preset:
    """Immutable. A subclass says what may be set, and builds what the values describe."""

    NOUN: ClassVar[str]
    FOLDER: ClassVar[Path]
    KINDS: ClassVar[Mapping[str, Mapping[str, Parameter]]]  # the first is the default

    def __init__(self, kind_name: str, values: Values, origin: Origin) -> None:
        self.kind_name, self.origin = kind_name, origin
        self._parameters = self._parameters_in_use(values)
        self._values = ReadOnlyDict(with_defaults(self.parameters, values))
        self._build()

    def _build(self) -> None:
        raise NotImplementedError

    def _parameters_in_use(self, values: Values) -> Mapping[str, Parameter]:
        return self.declared

    def _check_in_use(self, given: Values) -> None:
        """Refuse a value that would be dropped."""

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return self._parameters

    @property
    def declared(self) -> Mapping[str, Parameter]:
        """All of its kind's parameters, with any that its other values leave unused."""
        return self.KINDS[self.kind_name]

    @property
    def values(self) -> Values:
        return self._values

    @property
    def name(self) -> str:
        return self.origin.path.stem

    @property
    def path(self) -> Path:
        return self.origin.path

    @property
    def title(self) -> str:
        """How messages name it."""
        return self.name if self.shipped else str(self.path)

    @property
    def description(self) -> str:
        return self.origin.description

    @property
    def shipped(self) -> bool:
        return _folder_of(self.path) == self.FOLDER

    def __getitem__(self, key: str) -> Value:
        if key not in self.declared:
            raise unknown("key", key, self._values)
        return self._values.get(key, self.declared[key].default)

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Preset) and self._values == other._values

    def __hash__(self) -> int:
        return hash(self.kind_name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.kind_name, self._values, self.origin)

    def with_values(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy. A number is SI, and a string may carry a unit."""
        with about(self.title):
            checked = check_all(self.declared, changes)
            edited = type(self)(self.kind_name, {**self._values, **checked}, self.origin)
            edited._check_in_use(checked)
            return edited

    def differences(self, other: "Preset") -> list[str]:
        """A parameter that only one of them uses counts as being at its default in the other."""
        ours, theirs = self._values, other._values
        keys = [key for key, value in ours.items() if theirs.get(key) != value]
        keys += [key for key in theirs if key not in ours and key in self.declared]
        return [key for key in keys if key not in other.declared or other[key] != self[key]]

    def to_toml(self) -> str:
        """Every value, resolved, as a file that needs no base."""
        header = {"format": documents.FORMAT, "kind": self.kind_name}
        return listing(header, self.parameters, self._values)

    @classmethod
    def names(cls) -> list[str]:
        return sorted(path.stem for path in cls.FOLDER.glob("*.toml"))

    @classmethod
    def load(cls, source: "PathLike | Self") -> Self:
        """A shipped name or a path."""
        return source if isinstance(source, cls) else cls._read(cls._find(source, Path()), ())

    @classmethod
    def _find(cls, source: object, folder: Path) -> Path:
        if isinstance(source, str) and source.strip().lower() in cls.names():
            return cls.FOLDER / f"{source.strip().lower()}.toml"
        return find_file(source, folder, ".toml", cls.NOUN, cls.names())

    @classmethod
    def _read(cls, path: Path, descendants: tuple[Path, ...]) -> Self:
        real = Path(os.path.realpath(path))
        if real in descendants:
            circle = " -> ".join(
                each.name for each in (*descendants[descendants.index(real) :], real)
            )
            raise InputError(f"the bases form a cycle: {circle}")
        if len(descendants) > _LONGEST_CHAIN:
            raise InputError(f"more than {_LONGEST_CHAIN} bases in a chain")
        text = read_text(path, documents.MOST_BYTES)
        with about(path):
            entries, base = documents.parse(text), None
            if not entries and "format" not in text.lower():
                raise InputError(
                    f"the file is empty; the least it needs is format = {documents.FORMAT}"
                )
            if "base" in entries:
                with about("base"):
                    base = cls._read(
                        cls._find(entries.pop("base"), real.parent), (*descendants, real)
                    )
            kind = cls._kind(entries.pop("kind", None), base)
            faults, description = Faults(), ""
            with faults.caught("description"):
                description = check(_DESCRIPTION, entries.pop("description", ""))
            for key in list(entries):
                if isinstance(parameter := cls.KINDS[kind].get(key), ReadableFile):
                    with faults.caught(key):
                        entries[key] = parameter.locate(entries.pop(key), real.parent)
            own = {}
            with faults.caught():
                own = check_all(cls.KINDS[kind], entries)
            faults.raise_any()
            values = {**(base.values if base else {}), **own}
            preset = cls(kind, values, Origin(real, text, description, base))
            preset._check_in_use(own)
            return preset

    @classmethod
    def _kind(cls, stated: object, base: Self | None) -> str:
        if stated is None:
            return base.kind_name if base else next(iter(cls.KINDS))
        if (kind := str(stated).strip().lower()) not in cls.KINDS:
            raise InputError(f"kind: {unknown(f'kind of {cls.NOUN}', stated, cls.KINDS)}")
        if base and kind != base.kind_name:
            raise InputError(f"kind: {quoted(stated)}, but its base is a {base.kind_name}")
        return kind

    def save(self, path: PathLike) -> Self:
        """Write what differs from the base, atomically. Returns the preset as it now loads."""
        path = as_path(path)
        target = save_target(path, "presets")
        if rescued := restore_missing_files(self._values, target.parent):
            return self.with_values(rescued).save(path)
        base = self._base_for(target)
        header = {
            "format": documents.FORMAT,
            "base": base and base._reference_from(target.parent),
            "kind": None if base else self.kind_name,
        }
        own, inherited = (
            with_defaults(self.declared, each.values if each else {}) for each in (self, base)
        )
        values, given = (self._seen_from(target.parent, each) for each in (own, inherited))
        own_text = "" if self.shipped else self.origin.text
        old_text = text_to_keep(path, self._as_written) or own_text
        text = rewrite(old_text, header, self._as_written, values, given)
        write_text(path, text)
        saved = copy.copy(self)
        saved.origin = Origin(target, text, documents.parse(text).get("description", ""), base)
        return saved

    @property
    def _as_written(self) -> dict[str, Parameter]:
        """The parameters, with each file as no more than its name."""
        return {
            key: _FILE_NAME if isinstance(parameter, File) else parameter
            for key, parameter in self.declared.items()
        }

    def _seen_from(self, folder: Path, values: Values) -> Values:
        """Files are named from the preset's own folder, so that the folder can be shared."""
        names = {key: str(values[key]) for key, p in self.parameters.items() if isinstance(p, File)}
        paths = {key: Path(name) for key, name in names.items() if os.path.isabs(name)}
        return {**values, **names, **{key: _relative(path, folder) for key, path in paths.items()}}

    def _lineage(self) -> Iterator[Self]:
        preset = self
        while preset is not None:
            yield preset
            preset = preset.origin.base

    def _base_for(self, target: Path) -> Self | None:
        """The nearest ancestor that still loads and does not itself rest on the target."""
        for ancestor in self._lineage():
            if ancestor is not self or self.shipped:
                with suppress(InputError):
                    fresh = self._read(ancestor.path, (target,))
                    if fresh.kind_name == self.kind_name:
                        return fresh
        return None

    def _reference_from(self, folder: Path) -> str:
        return self.name if self.shipped else _relative(self.path, folder)


@functools.lru_cache(64)
def _folder_of(path: Path) -> Path:
    """Every edit asks, and a new path is slow to make and to compare."""
    return path.parent


def save_target(path: Path, noun: str) -> Path:
    """The file that saving to this path would write, unless it is among the shipped ones."""
    target = Path(os.path.realpath(path))
    if target.is_relative_to(SHIPPED):
        raise InputError(f"{path}: shipped {noun} are never overwritten; save it elsewhere")
    return target


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()
