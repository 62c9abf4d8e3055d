"""Reading text as people's programs save it, and writing it without ever losing the old file."""

import math
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO, TextIO, TypeAlias, cast

from presets.text.wording import size_text
from sim.core.errors import InputError, about, quoted, unknown

PathLike: TypeAlias = str | os.PathLike[str]

# Latin-1 takes any byte, so a remark in another code page never stops a file from being read.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
        raise InputError(f"expected a file name, not {quoted(path)}")
    return Path(os.path.expanduser(path))


def find_file(source: object, folder: Path, suffix: str, noun: str, shipped: Iterable[str]) -> Path:
    """A user's file, which may be named without its suffix or with Windows' separators. A bare word
    that names no file is taken for a misspelling of one of the `shipped` names."""
    path = folder / as_path(source)
    for candidate in (path, Path(f"{path}{suffix}"), Path(str(path).replace("\\", "/"))):
        if os.path.isfile(candidate):
            return candidate
    if isinstance(source, str) and not path.suffix and os.path.basename(source) == source:
        raise unknown(noun, source, shipped)
    return path


def check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"larger than the limit of {size_text(most_bytes)}")


@contextmanager
def opened(path: Path, most_bytes: int) -> Iterator[BinaryIO]:
    """A regular file within the limit. Its errors leave the path for the caller to add."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError("not a file")
        check_size(status.st_size, most_bytes)
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror or error}") from None


def read_text(path: Path, most_bytes: int) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends, which all become `\\n`."""
    with about(path), opened(path, most_bytes) as stream:
        data = stream.read()
    text = data.decode(encoding_of(data), "replace").lstrip("\ufeff").removesuffix("\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}: not a text file: line {line} holds a zero byte")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # No threshold, since a table of numbers and symbols is as messy as wrongly decoded prose.
    matches = from_bytes(
        data, steps=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    return best.encoding if (best := matches.best()) else "latin_1"


@contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """Write beside the file, then swap. A fault or a kill leaves the old file or the new one."""
    target = Path(os.path.realpath(path))  # write through a link, and keep it a link
    draft = target.parent / f".{target.name[:100]}.{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot save: not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: cannot save: the file is read-only")
        with draft.open("x", encoding="utf-8", errors="replace", newline="\n") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"{path}: cannot save: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing_bytes(path: Path) -> Iterator[BinaryIO]:
    with replacing(path) as stream:
        yield cast(TextIO, stream).buffer


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text)
