"""Vectors and rotations as small tuples, with the same arithmetic in Python and in kernels."""

import math
import operator
from typing import NamedTuple

from sim.core.records import Record
from sim.core.trigonometry import arctan2
from sim.jit.decorators import fused_kernel, fused_operator, kernel
from sim.jit.lanes import where

GRAVITY = 9.81  # m/s²
RPM = math.pi / 30  # rad/s in one rpm


class Vec(NamedTuple):
    x: float
    y: float
    z: float

    def __add__(self, other: "Vec") -> "Vec":  # type: ignore[override]
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, other: float) -> "Vec":  # type: ignore[override]
        return Vec(self.x * other, self.y * other, self.z * other)


fused_operator(operator.add, Vec, Vec.__add__)
fused_operator(operator.sub, Vec, Vec.__sub__)
fused_operator(operator.mul, Vec, Vec.__mul__)

ZERO = Vec(0.0, 0.0, 0.0)
UP = Vec(0.0, 0.0, 1.0)


class Vector(Record):
    """A vector stored in a record; `get` and `put` move it to and from a `Vec`."""

    x: float
    y: float
    z: float


class Quaternion(Record):
    w: float
    x: float
    y: float
    z: float


class Pose(Record):
    position: Vector  # of the centre of mass
    orientation: Quaternion


class Axes(NamedTuple):
    """A body's axes, seen from the world."""

    forward: Vec
    left: Vec
    up: Vec


@kernel
def get(stored: Vector) -> Vec:
    return Vec(stored.x, stored.y, stored.z)


@kernel
def put(stored: Vector, value: Vec) -> None:
    stored.x, stored.y, stored.z = value


@fused_kernel
def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@fused_kernel
def cross(a: Vec, b: Vec) -> Vec:
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@fused_kernel
def length(a: Vec) -> float:
    return math.sqrt(a.x * a.x + a.y * a.y + a.z * a.z)


@kernel
def unit(a: Vec) -> Vec:
    """The direction of a vector; zero for a zero vector."""
    return a * (1.0 / max(length(a), 1e-100))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def flush(value: float) -> float:
    """End an exponential decay before it reaches subnormal numbers, which are slow."""
    return where(abs(value) < 1e-30, 0.0, value)


@kernel
def to_world(axes: Axes, a: Vec) -> Vec:
    return axes.forward * a.x + axes.left * a.y + axes.up * a.z


@kernel
def to_body(axes: Axes, a: Vec) -> Vec:
    return Vec(dot(axes.forward, a), dot(axes.left, a), dot(axes.up, a))


@kernel
def axes_of(q: Quaternion) -> Axes:
    w, x, y, z = q.w, q.x, q.y, q.z
    return Axes(
        Vec(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
        Vec(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
        Vec(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
    )


@kernel
def turn(q: Quaternion, angle: Vec) -> None:
    """Rotate by a small angle about the body's own axes: q·(1, tan(θ/2)·axis), normalised."""
    half = angle * (0.5 + dot(angle, angle) * (1.0 / 24.0))  # tan(θ/2)/θ to third order
    vector = Vec(q.x, q.y, q.z)
    scale = 1.0 / math.sqrt((q.w * q.w + dot(vector, vector)) * (1.0 + dot(half, half)))
    w = q.w - dot(vector, half)
    vector = vector + half * q.w + cross(vector, half)
    q.w = w * scale
    q.x, q.y, q.z = vector * scale


@kernel
def angles_of(axes: Axes) -> Vec:
    """Roll, pitch and yaw of ISO 8855: yaw is applied first, roll last."""
    return Vec(
        arctan2(axes.left.z, axes.up.z),
        -math.asin(clamp(axes.forward.z, -1.0, 1.0)),
        arctan2(axes.forward.y, axes.forward.x),
    )


def set_angles(q: Quaternion, roll: float, pitch: float, yaw: float) -> None:
    cr, cp, cy = (math.cos(angle / 2) for angle in (roll, pitch, yaw))
    sr, sp, sy = (math.sin(angle / 2) for angle in (roll, pitch, yaw))
    q.w, q.x = cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy
    q.y, q.z = cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy


@kernel
def unwrap(angle: float, near: float) -> float:
    """The angle plus the whole turns that bring it nearest to `near`."""
    return angle + math.tau * math.floor((near - angle) / math.tau + 0.5)


@kernel
def unwrapped_yaw(axes: Axes, before: float) -> float:
    return unwrap(angles_of(axes).z, before)
