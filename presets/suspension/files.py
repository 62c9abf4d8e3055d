"""Finds and reads the files that `suspension.AXLE.file` names."""

import functools
import re
from contextlib import suppress
from pathlib import Path
from typing import Self

from presets.suspension.hardpoint_file import read_hardpoints
from presets.suspension.point_table import linkage_of, names_points, read_points
from presets.suspension.rig_file import MOST_BYTES, names_rig_columns, read_rig_curves
from presets.text.file_sort import FileSort
from presets.text.files import check_size, read_text
from sim.core.errors import InputError, about
from sim.core.parameters import Value, Values
from sim.core.records import Floats
from sim.parts.suspension.hardpoints import AXES, move_key
from sim.parts.suspension.kinematics import Kinematics, KinematicsFile
from sim.parts.suspension.linkage.layout import Linkage, Point
from sim.parts.suspension.linkage.on_car import equivalents, tables_of
from sim.parts.suspension.linkage.poses import check_at_rest
from sim.parts.suspension.linkage.spring import share_along_lateral
from sim.parts.suspension.linkage.steering import Geometry

FOLDER = Path(__file__).resolve().parent
UNSAVED = FOLDER / "unsaved"  # never exists; it names points that no file holds yet
_TABLE_SUFFIXES = ".csv", ".tsv", ".txt"
_ON_THE_LINK = 0.002  # m
DECIMALS = 12  # of a metre, so that 0.1 + 0.2 is saved as 0.3


def is_table(name: str) -> bool:
    return name.lower().endswith(_TABLE_SUFFIXES)


@functools.lru_cache(maxsize=64)
def _moved(linkage: Linkage, moves: tuple[float, ...]) -> Linkage:
    steps, points = iter(moves), dict[str, Point]()
    for name, place in linkage.points.items():
        x, y, z = (round(at + step, DECIMALS) if (step := next(steps)) else at for at in place)
        points[name] = x, y, z
    check_at_rest(moved := linkage.with_points(points))
    return moved


class SuspensionFile(KinematicsFile):
    """A shipped name or a full path, with what the file held when it was read."""

    geometry: Geometry
    description: str
    notices: tuple[str, ...]

    @classmethod
    def of(cls, name: str, text: str, place: object) -> Self:
        """From its text alone: no file of that name is read. Errors name `place`."""
        file, notices = cls(name), list[str]()
        file.text, file.description = text, ""
        with about(place):
            check_size(len(text), MOST_BYTES)
            if is_table(name) and names_points(text):
                file.geometry, notices = linkage_of(read_points(text))
            elif is_table(name):
                file.geometry, notices = read_rig_curves(text)
            else:
                file.geometry, file.description = read_hardpoints(text)
                notices = _assumed(file.geometry)
        file.notices = tuple(notices)
        return file

    @property
    def is_saved(self) -> bool:
        return Path(self).parent != UNSAVED

    def replaces(self, siblings: Values) -> Values:
        """Nothing by its own group alone: see `overrules`."""
        return {}

    def move_keys(self, axle: str) -> list[str]:
        points = self.geometry.points if isinstance(self.geometry, Linkage) else {}
        return [move_key(axle, point, axis) for point in points for axis in AXES]

    def geometry_on(self, values: Values, axle: str) -> Geometry:
        """With the vehicle's moves of its points."""
        moves = tuple(values.get(key, 0.0) for key in self.move_keys(axle))
        return _moved(self.geometry, moves) if any(moves) else self.geometry

    def overrules(self, values: Values, axle: str) -> dict[str, Value]:
        with about(f"suspension.{axle}.file"):
            return equivalents(self.geometry_on(values, axle), values, axle)

    def tables(self, values: Values, axle: str, travel: Floats, steer: Floats) -> Kinematics:
        with about(f"suspension.{axle}.file"):
            return tables_of(self.geometry_on(values, axle), values, axle, travel, steer)


def _assumed(linkage: Linkage) -> list[str]:
    if linkage.damper_on != "lateral" or not linkage.spring_points:
        return []
    name, away = linkage.spring_points[0], share_along_lateral(linkage)[1]
    notice = f"{name} is {away * 1e3:.0f} mm off the lateral link, and is taken to lie on it"
    return [notice] * (away > _ON_THE_LINK)


def is_suspension_file(path: Path) -> bool:
    """Whether it is meant as one, though it may have faults."""
    with suppress(InputError):
        text = read_text(path, MOST_BYTES)
        if is_table(path.name):
            return names_points(text) or names_rig_columns(text)
        return bool(re.search(r"""(?im)^[ \t]*(kind *= *["']suspension|\[points\])""", text))
    return False


SUSPENSIONS = FileSort(
    "suspension", "toml csv", FOLDER, MOST_BYTES, SuspensionFile, SuspensionFile.of
)
