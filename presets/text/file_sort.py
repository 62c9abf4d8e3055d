"""A sort of file that a parameter names, by a shipped name or by a path."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from presets.text.files import find_file, read_text
from sim.core.parameters import Loaded

Contents = TypeVar("Contents", bound=Loaded, covariant=True)


@functools.cache
def _stems(folder: Path, suffix: str) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in folder.glob(f"*{suffix}")))


@dataclass(frozen=True)
class FileSort(Generic[Contents]):
    noun: str
    suffixes: str  # for a file dialog, with spaces between them. Shipped files have the first
    folder: Path  # of the shipped files
    most_bytes: int
    contents: type[Contents]
    from_text: Callable[[str, str, object], Contents]  # its name, its text, and what errors call it

    @property
    def _suffix(self) -> str:
        return f".{self.suffixes.split()[0]}"

    def shipped_names(self) -> list[str]:
        return list(_stems(self.folder, self._suffix))

    def locate(self, source: object, folder: Path) -> str:
        """A shipped or empty name as it is, or else a full path from `folder`."""
        shipped = self.shipped_names()
        if isinstance(source, str) and source.strip().lower() in ("", *shipped):
            return source.strip().lower()
        path = find_file(source, folder, self._suffix, self.noun, shipped)
        return os.path.realpath(path) if os.path.isfile(path) else os.path.abspath(path)

    def read(self, source: object) -> Contents | str:
        """One that is read already stays as it is, and so does an empty name."""
        if isinstance(source, self.contents):
            return source
        if not (name := self.locate(source, Path())):
            return ""
        path = Path(name) if os.path.isabs(name) else self.folder / f"{name}{self._suffix}"
        return self.from_text(name, read_text(path, self.most_bytes), path)
