"""Counts and lists, as they read in a message."""

from collections.abc import Iterable, Sequence

from sim.core.errors import quoted


def counted(count: int, noun: str) -> str:
    """`no files`, `1 file` or `2 files`."""
    return f"1 {noun}" if count == 1 else f"{count or 'no'} {noun}s"


def first_few(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def listed(names: Iterable[str], most: int = 6) -> str:
    """The first few, in quotes."""
    return first_few([quoted(name) for name in names], most)


def size_text(count: int) -> str:
    """Of bytes: `0.2 MB` or `2 GB`."""
    return f"{count / 1e9:g} GB" if count >= 1e9 else f"{count / 1e6:g} MB"


def capitalised(words: str) -> str:
    """The first letter alone, so that a unit or a name further on keeps its case."""
    return words[:1].upper() + words[1:]
