"""A left corner's points at rest, checked, and the links between them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from sim.core.errors import InputError, unknown
from sim.core.records import Floats
from sim.parts.suspension.hardpoints import DIRECT_SPRING, POINTS, ROCKER_SPRING, links_of
from sim.parts.suspension.linkage.arrays import UP, cross, dot, length, square_to, unit

Point: TypeAlias = tuple[float, float, float]
SQUARE_WHEEL = (0.0, 1.0, 0.0)
_SHORTEST = 0.005  # m; of a link, or of a point's distance from the axis that it turns about
_LEAST_RADIUS, _LEAST_HALF_TRACK = 0.05, 0.05  # m
_DEAD_CENTRE = 0.01  # rad between a rod and its rocker's arm
_MOST_TILT = 0.35  # sine of the spin axis's angle from the y axis


class Linkage:
    """Immutable. `damper_on` is the part that carries the damper or its rod, or empty to choose
    the usual one."""

    def __init__(
        self,
        kind: str,
        points: Mapping[str, Point],
        damper_on: str = "",
        spin_axis: Point = SQUARE_WHEEL,
    ) -> None:
        self.kind, self.spin_axis, self.links = kind, spin_axis, links_of(kind, points)
        self.points = {name: points[name] for name in POINTS if name in points}
        self.at = {name: np.array(place, float) for name, place in self.points.items()}
        self.has_strut = kind == "macpherson"
        self.has_rocker = any(name in points for name in ROCKER_SPRING[:-1])
        self._check_names(points)
        self.damper_on = self._mount(damper_on)
        self._check_shape()
        self._key = kind, tuple(self.points.items()), self.damper_on, spin_axis

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Linkage) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def with_points(self, points: Mapping[str, Point]) -> Self:
        return type(self)(self.kind, {**self.points, **points}, self.damper_on, self.spin_axis)

    @cached_property
    def spring_points(self) -> tuple[str, ...]:
        """From the wheel's end to the chassis's. A linkage may have none."""
        if self.has_strut:
            return "strut_lower", "strut_top"
        if self.has_rocker:
            return ROCKER_SPRING
        return DIRECT_SPRING if any(name in self.points for name in DIRECT_SPRING) else ()

    @cached_property
    def chassis_points(self) -> frozenset[str]:
        mounts = "strut_top", "damper_chassis", "rocker_pivot", "rocker_axis"
        return frozenset((*(inner for inner, _ in self.links.values()), *mounts))

    @property
    def spring(self) -> str:
        """In a word. A rod that rises to its rocker is pushed."""
        if self.has_rocker and not self.has_strut:
            return "pushrod" if self.at["rod_inner"][2] > self.at["rod_outer"][2] else "pullrod"
        return "strut" if self.has_strut else "direct" if self.spring_points else "none"

    @property
    def title(self) -> str:
        if self.has_strut:
            return "MacPherson strut"
        spring = {"none": "no spring", "direct": "a direct spring"}.get(self.spring)
        kind = self.kind.replace("double-", "double ").capitalize()
        return f"{kind} with {spring or f'a {self.spring}'}"

    @cached_property
    def wheel_axes(self) -> Floats:
        """Rows: forwards in the wheel's plane, the spin axis, and up in that plane."""
        axis = unit(np.array(self.spin_axis, float))
        forward = unit(cross(axis, UP))
        return np.array([forward, axis, cross(forward, axis)])

    @cached_property
    def strut_normals(self) -> Floats:
        """Two directions at right angles to the strut, if it has one."""
        if not self.has_strut:
            return np.empty((0, 3))
        along = unit(self.at["strut_top"] - self.at["strut_lower"])
        first = unit(square_to(np.eye(3)[np.argmin(abs(along))], along))
        return np.array([first, cross(along, first)])

    @cached_property
    def link_ends(self) -> Floats:
        """[inner or outer, link, xyz]."""
        return np.array([[self.at[ends[k]] for ends in self.links.values()] for k in (0, 1)])

    @cached_property
    def link_lengths(self) -> Floats:
        return length(self.link_ends[1] - self.link_ends[0])

    def hinge(self, start: str, end: str) -> tuple[Floats, Floats]:
        """A point on the axis through two points, and its direction."""
        return self.at[start], unit(self.at[end] - self.at[start])

    def _check_names(self, points: Mapping[str, Point]) -> None:
        ends = [name for link in self.links.values() for name in link]
        needed = dict.fromkeys([*ends, "wheel_centre", "patch", *self.spring_points])
        for name in points:
            if name in POINTS and name not in needed:
                spring = " with a rocker" * (self.has_rocker and name == "damper_arm")
                raise InputError(f"{name}: a {self.kind} linkage{spring} has no such point")
            if name not in needed:
                raise unknown("point", name, POINTS)
        if missing := [name for name in needed if name not in points]:
            raise InputError(f"a {self.kind} linkage also needs {', '.join(missing)}")

    def _mount(self, stated: str) -> str:
        arms = [arm for arm in ("lower", "upper") if f"{arm}_outer" in self.points]
        allowed = [*arms, *(link for link in ("lateral",) if link in self.links), "upright"]
        allowed = ["upright"] if self.has_strut else allowed
        if stated and stated not in allowed:
            raise InputError(f"damper_on: {unknown('part', stated, allowed)}")
        if stated or self.kind != "double-wishbone":
            return stated or "upright"
        return "upper" if self.spring == "pullrod" else "lower"

    def _check_shape(self) -> None:
        at, spring = self.at, self.spring_points
        apart = [*self.links.values(), *zip(spring[::2], spring[1::2], strict=True)]
        arms = [arm for arm in ("lower", "upper") if f"{arm}_outer" in at]
        hinged = [(f"{arm}_front", f"{arm}_rear", f"{arm}_outer") for arm in arms]
        if self.has_rocker:
            hinged += [("rocker_pivot", "rocker_axis", e) for e in ("rod_inner", "damper_rocker")]
        for start, end, *_ in (*apart, *hinged):
            if length(at[end] - at[start]) < _SHORTEST:
                raise InputError(f"{start} and {end} must be at least {_SHORTEST * 1e3:g} mm apart")
        for start, end, point in hinged:
            origin, axis = self.hinge(start, end)
            if length(square_to(at[point] - origin, axis)) < _SHORTEST:
                raise InputError(f"{point} lies on the line through {start} and {end}")
        if self.has_rocker:
            pivot, axis = self.hinge("rocker_pivot", "rocker_axis")
            swing = unit(cross(axis, at["rod_inner"] - pivot))
            if abs(dot(swing, self.hinge("rod_outer", "rod_inner")[1])) < _DEAD_CENTRE:
                raise InputError("the rocker locks at 0 mm of travel: the rod points at its axis")
        if min(at["patch"][1], at["wheel_centre"][1]) < _LEAST_HALF_TRACK:
            raise InputError(
                "the wheel must be left of the centre line: a file is a left corner, with y to "
                "the left of the car's middle"
            )
        if at["wheel_centre"][2] - at["patch"][2] < _LEAST_RADIUS:
            raise InputError("patch must be on the ground below wheel_centre; z is up")
        x, y, z = axis = np.array(self.spin_axis, float)
        if y <= 0 or x * x + z * z > _MOST_TILT**2 * dot(axis, axis):
            raise InputError("spin_axis: it must point outwards, within 20° of [0, 1, 0]")
