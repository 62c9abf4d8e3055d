"""The sorts of file that a vehicle's parameters may name."""

from collections.abc import Mapping

from presets.aero.files import AERO_MAPS
from presets.schema.checking import ReadableFile
from presets.suspension.files import SUSPENSIONS
from presets.text.file_sort import FileSort
from presets.tyres.files import TYRES
from sim.core.parameters import File, Loaded, Parameter

# By the first word of the parameter's key.
SORTS: dict[str, FileSort[Loaded]] = {"tyres": TYRES, "suspension": SUSPENSIONS, "aero": AERO_MAPS}


def sort_of(key: str) -> FileSort[Loaded]:
    return SORTS[key.partition(".")[0]]


def with_readers(parameters: Mapping[str, Parameter]) -> dict[str, Parameter]:
    """The same declarations, in which checking a file's name reads that file."""
    return {
        key: ReadableFile(**vars(each), locate=sort_of(key).locate, read=sort_of(key).read)
        if isinstance(each, File)
        else each
        for key, each in parameters.items()
    }
