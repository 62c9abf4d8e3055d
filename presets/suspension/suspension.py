"""A suspension corner, for scripts: where its wheel goes, and what its links carry."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from presets.schema.backups import keep_aside
from presets.schema.checking import as_floats, check_number
from presets.schema.preset import save_target
from presets.schema.read_only import ReadOnlyDict
from presets.suspension.files import SUSPENSIONS, UNSAVED, SuspensionFile, is_table
from presets.suspension.hardpoint_file import (
    checked_point,
    hardpoint_text,
    read_hardpoints,
)
from presets.suspension.point_names import point_name
from presets.suspension.point_table import linkage_of, read_points
from presets.suspension.rig_file import MOST_BYTES, read_rig_curves
from presets.text.files import PathLike, as_path, read_text, write_text
from sim.core.errors import InputError, about, quoted
from sim.core.parameters import number
from sim.core.records import Floats
from sim.parts.suspension.linkage.layout import Linkage, Point
from sim.parts.suspension.linkage.loads import LinkLoads, link_loads
from sim.parts.suspension.linkage.motion import assemble
from sim.parts.suspension.linkage.poses import check_at_rest
from sim.parts.suspension.linkage.rig_curves import RigCurves
from sim.parts.suspension.linkage.steering import (
    Geometry,
    figures_of,
    full_ackermann,
    steers,
    toe_of,
)

FIGURES = {
    **dict.fromkeys(("travel", "rack"), "m"),
    **dict.fromkeys(("camber", "inclination", "toe", "windup", "caster", "kingpin"), "rad"),
    **dict.fromkeys(("scrub", "trail", "wheel_dx", "wheel_dy"), "m"),
    **dict.fromkeys(("patch_dx", "patch_dy", "patch_dz", "damper_length"), "m"),
    "motion_ratio": "",
    "roll_centre": "m",
    **dict.fromkeys(("lateral_slope", "anti_dive_slope", "anti_squat_slope"), ""),
    **dict.fromkeys(("front_swing_arm", "side_swing_arm"), "m"),
    **dict.fromkeys(("steer", "toe_out_on_turns"), "rad"),
    "ackermann": "",
}
_MOST_POSITIONS = 200_000
_FURTHEST = 2.0  # m of travel or rack
_WHEELBASE = number(2.6, "m", 0.3, 20, "")
_LEAST_STEER = 1e-4  # rad; with less, Ackermann is 0 / 0


def _numbers(name: str, raw: ArrayLike, largest: float, advice: str = "") -> Floats:
    values = as_floats(name, raw)
    if not (abs(values) <= largest).all():
        raise InputError(f"{name}: allowed: {-largest:g} to {largest:g}{advice}")
    return values


def _positions(
    travel: ArrayLike, rack: ArrayLike, *shapes: tuple[int, ...]
) -> tuple[Floats, Floats, tuple[int, ...]]:
    """As flat arrays, with the shape that they make together."""
    both = _numbers("travel", travel, _FURTHEST, " m"), _numbers("rack", rack, _FURTHEST, " m")
    try:
        shape = np.broadcast_shapes(both[0].shape, both[1].shape, *shapes)
    except ValueError:
        raise InputError(
            "the arrays differ in length; for a grid, give travel as a column: travel[:, None]"
        ) from None
    if np.prod(shape) > _MOST_POSITIONS:
        raise InputError(f"too many positions; allowed: up to {_MOST_POSITIONS:,}")
    return (
        np.broadcast_to(both[0], shape).flatten(),
        np.broadcast_to(both[1], shape).flatten(),
        shape,
    )


class Suspension:
    """A left corner, from hardpoints or from a rig's curves. It is immutable."""

    def __init__(self, file: SuspensionFile, geometry: Geometry | None = None) -> None:
        self.file, self.geometry = file, geometry or file.geometry

    def __repr__(self) -> str:
        return f"<Suspension {self.name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Suspension) and self.geometry == other.geometry

    def __hash__(self) -> int:
        return hash(self.geometry)

    @property
    def name(self) -> str:
        return Path(self.file).stem

    @property
    def description(self) -> str:
        return self.file.description

    @property
    def notices(self) -> list[str]:
        """What was assumed in reading it."""
        return list(self.file.notices)

    @property
    def type(self) -> str:
        """The type of its linkage, or "measured"."""
        return self.geometry.kind if isinstance(self.geometry, Linkage) else "measured"

    @property
    def points(self) -> Mapping[str, Point]:
        """In m. Measured curves have none."""
        return ReadOnlyDict(self.geometry.points if isinstance(self.geometry, Linkage) else {})

    @property
    def _linkage(self) -> Linkage:
        if isinstance(self.geometry, RigCurves):
            raise InputError(f"{self.name}: measured curves have no points or links")
        return self.geometry

    def with_points(self, points: Mapping[str, Any]) -> Self:
        """A checked copy. A number is in metres, and a string may carry a unit."""
        linkage, checked = self._linkage, {}
        with about(self.name):
            if not isinstance(points, Mapping):
                raise InputError(f"expected a dict of names and points, not {quoted(points)}")
            for name, raw in points.items():
                with about(name):
                    checked[point_name(name)] = checked_point(raw)
            check_at_rest(moved := linkage.with_points(checked))
        return self.__class__(self.file, moved)

    def solve(
        self, travel: ArrayLike, rack: ArrayLike = 0.0, wheelbase: float | None = None
    ) -> dict[str, Floats]:
        """Arrays by name, of the shape that travel and rack make together. What the file does not
        tell is NaN, as is `ackermann` without a `wheelbase`. A lock raises `InputError`."""
        geometry = self.geometry
        with about(self.name):
            travel, rack, shape = _positions(travel, rack)
            if isinstance(geometry, RigCurves):
                _check_measured(geometry, travel, rack)
            found = {"travel": travel, "rack": rack, **figures_of(geometry, travel, rack)}
            if steers(geometry):
                found |= _steering(geometry, found)
            if wheelbase is not None and isinstance(geometry, Linkage):
                with about("wheelbase"):
                    wheelbase = check_number(_WHEELBASE, wheelbase)
                full = full_ackermann(found["steer"], wheelbase, geometry.points["patch"][1])
                full[abs(found["steer"]) < _LEAST_STEER] = np.nan
                found["ackermann"] = found["toe_out_on_turns"] / full
        return {name: found.get(name, travel * np.nan).reshape(shape) for name in FIGURES}

    def loads(
        self,
        force: ArrayLike,
        travel: ArrayLike = 0.0,
        rack: ArrayLike = 0.0,
        moment: ArrayLike = (0.0, 0.0, 0.0),
        shaft_torque: ArrayLike = 0.0,
    ) -> LinkLoads:
        """For the ground's force and moment on the tyre, as [x, y, z] in the body's axes. The
        links take all of the torque about the axle, less any that a drive shaft gives."""
        linkage = self._linkage
        with about(self.name):
            vectors = _numbers("force", force, 1e9), _numbers("moment", moment, 1e9)
            if any(each.shape[-1:] != (3,) for each in vectors):
                raise InputError("a force or a moment is [x, y, z]")
            torque = _numbers("shaft_torque", shaft_torque, 1e9)
            shapes = (each.shape[:-1] for each in vectors)
            travel, rack, shape = _positions(travel, rack, torque.shape, *shapes)
            force, moment = (np.broadcast_to(v, (*shape, 3)).reshape(-1, 3) for v in vectors)
            torque = np.broadcast_to(torque, shape).ravel()
            flat = link_loads(assemble(linkage, travel, rack), force, moment, torque)
        return LinkLoads(
            *({k: v.reshape(shape + v.shape[1:]) for k, v in part.items()} for part in flat)
        )

    def _as_file(self, name: str) -> SuspensionFile:
        """With its points as they now are. Nothing is written."""
        text = self.file.text
        if isinstance(self.geometry, Linkage):
            text = hardpoint_text(self.geometry, "" if is_table(self.file) else text)
        return SuspensionFile.of(name, text, name)

    def file_for_vehicle(self) -> SuspensionFile:
        """If no file holds these points, saving the vehicle writes one beside its preset."""
        if self.geometry == self.file.geometry:
            return self.file
        return self._as_file(_unsaved(self.name))

    def save(self, path: PathLike) -> Self:
        """Atomically, with its comments. Returns the corner as it now loads."""
        path = as_path(path)
        target = save_target(path, "files")
        if is_table(target.name) != isinstance(self.geometry, RigCurves):
            raise InputError(f"{path}: save hardpoints as .toml, and measured curves as .csv")
        file = self._as_file(str(target))
        keep_aside(path, read_rig_curves if is_table(file) else read_hardpoints)
        write_text(path, file.text)
        return self.__class__(file)


def _check_measured(curves: RigCurves, travel: Floats, rack: Floats) -> None:
    for name, asked, (low, high) in (
        ("travel", travel, curves.travel),
        ("rack", rack, curves.rack),
    ):
        if (abs(asked - np.clip(asked, min(low, 0), max(high, 0))) > 1e-9).any():
            raise InputError(
                f"{name}: it was measured from {low * 1e3:g} to {high * 1e3:g} mm only"
            )


def _steering(geometry: Geometry, found: dict[str, Floats]) -> dict[str, Floats]:
    """With the other wheel at the same travel."""
    travel, rack, left = found["travel"], found["rack"], found["toe"]
    right = straight = left
    if rack.any():
        right, straight = np.split(
            toe_of(geometry, np.tile(travel, 2), np.append(-rack, 0 * rack)), 2
        )
    return {"steer": 0.5 * (right - left), "toe_out_on_turns": 2 * straight - left - right}


def _unsaved(name: str) -> str:
    return str(UNSAVED / f"{name}.toml")


def suspension_of(linkage: Linkage, name: str, notices: Iterable[str] = ()) -> Suspension:
    """One that no file holds."""
    file = SuspensionFile.of(_unsaved(name), hardpoint_text(linkage), name)
    file.notices += tuple(notices)
    return Suspension(file)


def load_suspension(source: PathLike | Suspension, unit: str = "", axes: str = "") -> Suspension:
    """A shipped name, or the path of a hardpoint file, a table of points or a rig's curves.
    `unit` and `axes`, such as "mm" and "back right up", are for a table of points."""
    if unit or axes:
        if not is_table(str(source)):
            raise InputError("unit and axes: only a table of points, such as a CSV, takes them")
        text = read_text(path := as_path(source), MOST_BYTES)
        with about(path):
            linkage, notices = linkage_of(read_points(text, unit, axes))
        return suspension_of(linkage, path.stem, notices)
    if isinstance(source, Suspension):
        return source
    if not isinstance(file := SUSPENSIONS.read(source), SuspensionFile):
        raise InputError("expected the name of a suspension file")
    return Suspension(file)
