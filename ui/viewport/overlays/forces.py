"""Force arrows. They are read from the ledger and from nothing else."""

import functools
import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from presets.text.unit_system import force_text, shown
from sim.core.ledger import Role
from sim.core.records import Floats
from sim.vehicles.kind import VehicleKind
from ui.live.drive import Frame
from ui.viewport.cameras.camera import Camera
from ui.viewport.cameras.framing import framing_of
from ui.viewport.force_names import full_title
from ui.viewport.overlays.lean import (
    lean_metres_per_newton,
    paint_lean,
    paint_lean_legend,
    shows_lean,
)
from ui.widgets.painting.shapes import paint_arrow, paint_dot
from ui.widgets.painting.text import draw_text_at, text_width
from ui.widgets.theme import Theme, faded, font

_END_ON = 0.85  # a force with more than this share along the line of sight is drawn as a ring
_RING = 0.2  # its radius over the length that its arrow would have
_LEAST_WITH_MARKS = 60  # pixels of a vehicle's length
_LEAST_WITH_ARM = 3.0  # pixels of arrow
_GAP = 3  # pixels; the weight slides up its own line, to keep its head this far inside a view
_WITH_MOMENT_ARM = (Role.GRIP, Role.PUSH)  # these are drawn red


class Arrows(NamedTuple):
    """What one frame shows, in the world."""

    points: Floats
    forces: Floats
    roles: list[Role]
    couples: list[int]  # the slots of pure moments from outside, other than the ground's
    authored: list[bool]

    def without(self, role: Role) -> "Arrows":
        kept = [index for index, each in enumerate(self.roles) if each is not role]
        roles, authored = [self.roles[i] for i in kept], [self.authored[i] for i in kept]
        return Arrows(self.points[kept], self.forces[kept], roles, self.couples, authored)


class _Grouping(NamedTuple):
    """Of a kind's slots into the arrows that may be drawn, in the order of drawing."""

    members: Floats  # [arrow, slot]; 1 where the slot adds to the arrow
    firsts: list[int]  # the slot that gives each its point
    couples: list[int]


@functools.cache
def _grouping_of(kind: VehicleKind) -> _Grouping:
    """Each wheel's spring, damper, bar and stop make one arrow."""
    groups: dict[tuple[Role, str], list[int]] = {}
    couples = []
    for index, slot in enumerate(kind.slots):
        if slot.role is Role.SUSPENSION:
            groups.setdefault((slot.role, slot.wheel), []).append(index)
        elif slot.role in (Role.WEIGHT, Role.BODY, *_WITH_MOMENT_ARM):
            groups[slot.role, slot.name] = [index]
        elif slot.role is Role.TORQUE and not (slot.wheel or slot.reacts_on):
            couples.append(index)
    ordered = sorted(groups.values(), key=lambda each: kind.slots[each[0]].role in _WITH_MOMENT_ARM)
    members = np.zeros((len(ordered), len(kind.slots)))
    for arrow, indices in zip(members, ordered, strict=True):
        arrow[indices] = 1.0
    return _Grouping(members, [indices[0] for indices in ordered], couples)


def arrows_of(frame: Frame) -> Arrows:
    """Of the forces that act, and of the suspension whether or not it does."""
    kind, ledger = frame.vehicle.kind, frame.ledger
    members, firsts, couples = _grouping_of(kind)
    acting = (np.abs(ledger[:, 1:]).max(axis=(1, 2)) > 1e-6).tolist()
    drawn = [
        i for i, at in enumerate(firsts) if acting[at] or kind.slots[at].role is Role.SUSPENSION
    ]
    indices = [firsts[i] for i in drawn]
    return Arrows(
        frame.centre + ledger[indices, 0],
        members[drawn] @ ledger[:, 1],
        [kind.slots[index].role for index in indices],
        [index for index in couples if acting[index]],
        [kind.slots[index].authored for index in indices],
    )


def colour_of(role: Role, theme: Theme) -> str:
    if role in _WITH_MOMENT_ARM:
        return theme.patch_force
    return theme.suspension if role is Role.SUSPENSION else theme.text


def paint_authored(painter: QPainter, line: QLineF, theme: Theme) -> None:
    """Hollow, so that it is told from a real force by more than its colour."""
    paint_arrow(painter, line, theme.warning, 4.6, theme.field)
    if line.length() > 20:
        core = QLineF(line)
        core.setLength(min(line.length(), 1e4) - 9)
        painter.setPen(QPen(QColor(theme.field), 1.8, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(core)


def _paint_force(
    painter: QPainter, line: QLineF, length: float, colour: str, width: float, theme: Theme
) -> None:
    """`length` is what the arrow would have if it lay across the view."""
    if line.length() ** 2 < (1 - _END_ON**2) * length**2:
        radius = min(_RING * length, 1e3)
        if radius > 2:
            paint_dot(painter, line.p1(), radius, faded(colour, 0.16), colour, 0.6 * width)
    else:
        paint_arrow(painter, line, colour, width, theme.field)


def paint_centre(painter: QPainter, centre: QPointF, radius: float = 5) -> None:
    disc = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(QColor("#101216"), 1))
    painter.setBrush(QColor("white"))
    painter.drawEllipse(disc)
    painter.setBrush(QColor("#101216"))
    for start in (0, 180):
        painter.drawPie(disc, start * 16, 90 * 16)


def _foot_in_view(camera: Camera, centre: Floats, point: Floats, force: Floats) -> QPointF:
    foot = point + force * ((centre - point) @ force) / (force @ force)
    return camera.point(foot if camera.sees(foot) else point)


def paint_moment_arm(
    painter: QPainter, centre: QPointF, arrow: QLineF, theme: Theme, foot: QPointF | None = None
) -> None:
    """The perpendicular from the centre of mass to a force's line of action, which is dotted as far
    as that. In perspective the `foot` of it must be given."""
    if (length := arrow.length()) < _LEAST_WITH_ARM:
        return
    if foot is None:
        along = (arrow.p2() - arrow.p1()) / length
        foot = arrow.p1() + along * QPointF.dotProduct(centre - arrow.p1(), along)
    painter.setPen(QPen(faded(theme.moment_arm, 0.8), 1, Qt.PenStyle.DotLine))
    painter.drawLine(arrow.p1(), foot)
    painter.setPen(QPen(QColor(theme.moment_arm), 1.8))
    painter.drawLine(centre, foot)


def paint_overlay(
    painter: QPainter,
    camera: Camera,
    frame: Frame,
    arrows: Arrows,
    metres_per_newton: float,
    theme: Theme,
) -> None:
    """The rear view of a vehicle that leans has a scale of its own, and shows it."""
    if shows_lean(camera, frame):
        paint_lean_legend(painter, camera, frame, theme)
        metres_per_newton = lean_metres_per_newton(frame)
    paint_forces(painter, camera, frame, arrows, metres_per_newton, theme)


def paint_forces(
    painter: QPainter,
    camera: Camera,
    frame: Frame,
    arrows: Arrows,
    metres_per_newton: float,
    theme: Theme,
) -> None:
    if shows_lean(camera, frame):
        paint_lean(painter, camera, frame, metres_per_newton, theme)
        paint_centre(painter, camera.point(frame.centre))
        return
    is_small = framing_of(frame.vehicle).length * camera.scale < _LEAST_WITH_MARKS
    if is_small and not camera.is_level:  # rings would hide it
        arrows = arrows.without(Role.SUSPENSION)
    lines = camera.lines(arrows.points, arrows.points + arrows.forces * metres_per_newton)
    lengths = [
        math.hypot(*force) * metres_per_newton * camera.scale for force in arrows.forces.tolist()
    ]
    centre, sees_centre = (
        camera.point(frame.centre),
        camera.eye is None or camera.sees(frame.centre),
    )
    if camera.eye is not None:
        nearness = camera.scale_at(arrows.points) / camera.scale * camera.sees(arrows.points)
        lengths = (lengths * nearness).tolist()
    for index, (line, role) in enumerate(zip(lines, arrows.roles, strict=True)):
        if role in _WITH_MOMENT_ARM and camera.eye is None:
            paint_moment_arm(painter, centre, line, theme)
        elif role in _WITH_MOMENT_ARM and sees_centre and lengths[index]:
            foot = _foot_in_view(camera, frame.centre, arrows.points[index], arrows.forces[index])
            paint_moment_arm(painter, centre, line, theme, foot)
    for line, length, role, authored in zip(
        lines, lengths, arrows.roles, arrows.authored, strict=True
    ):
        colour = colour_of(role, theme)
        if authored:
            paint_authored(painter, line, theme)
        elif role in _WITH_MOMENT_ARM:
            paint_arrow(painter, line, colour, 3.6, theme.field)
        elif role is Role.WEIGHT:
            if line.length() > 0.5 * length:  # from above it would only hide the centre of mass
                past = max(line.y2() - camera.rect.bottom() + _GAP, 0.0) * camera.is_level
                paint_arrow(painter, line.translated(0, -past), colour, 3.0, theme.field)
        else:
            _paint_force(painter, line, length, colour, 3.0, theme)
    # The balance torque of a vehicle that leans always acts, and has its place in the rear view.
    for slot in () if frame.vehicle.kind.presentation.leans else arrows.couples:
        moment, authored = frame.ledger[slot, 2], frame.vehicle.kind.slots[slot].authored
        colour = theme.warning if authored else theme.patch_force
        _paint_arc(painter, camera, frame.centre, moment / np.linalg.norm(moment), colour, theme)
        if authored:
            draw_text_at(
                painter, centre + QPointF(-90, -34), "authored", font(11, True), colour, theme.panel
            )
    if sees_centre:
        paint_centre(painter, centre, 3 if is_small else 5)


def paint_selected(
    painter: QPainter,
    camera: Camera,
    frame: Frame,
    slot: int,
    metres_per_newton: float,
    theme: Theme,
) -> None:
    """One ledger line, whatever it is: a force as an arrow, a pure moment as an arc about it."""
    if shows_lean(camera, frame):
        metres_per_newton = lean_metres_per_newton(frame)
    arm, force, moment = frame.ledger[slot]
    point, size, turning = frame.centre + arm, np.linalg.norm(force), np.linalg.norm(moment)
    declared = frame.vehicle.kind.slots[slot]
    start = camera.point(point)
    if declared.role is Role.TORQUE:
        text = "{:.0f} {}".format(*shown(float(turning), "N*m", "N*m"))
        if turning > 0.5:
            _paint_arc(painter, camera, point, moment / turning, theme.highlight, theme)
    else:
        text = force_text(float(size))
        [line] = camera.lines([point], [point + force * metres_per_newton])
        length = float(size * metres_per_newton * camera.scale_at(point) * camera.sees(point))
        _paint_force(painter, line, length, theme.highlight, 5.0, theme)
    if camera.sees(point):
        paint_dot(painter, start, 3.5, theme.highlight, theme.field, 1)
    if camera.rect.height() > 220:
        label = f"{full_title(declared)}  {text}"
        if declared.authored:
            label += "  (authored)"
        left = camera.rect.center().x() - text_width(label, font(12, True)) / 2
        draw_text_at(
            painter,
            QPointF(left, camera.rect.bottom() - 36),
            label,
            font(12, True),
            theme.highlight,
            theme.panel,
        )


def _paint_arc(
    painter: QPainter, camera: Camera, point: Floats, axis: Floats, colour: str, theme: Theme
) -> None:
    if not camera.sees(point):
        return
    first = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    first *= 24 / camera.scale_at(point) / np.linalg.norm(first)
    angle = np.linspace(0.0, 1.6 * math.pi, 20)[:, None]
    arc = camera.polygon(point + np.cos(angle) * first + np.sin(angle) * np.cross(axis, first))
    painter.setPen(QPen(QColor(colour), 3))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolyline(arc)
    tip = QLineF(arc.last(), arc.last() * 2 - arc.at(arc.size() - 2))
    tip.setLength(12)
    paint_arrow(painter, tip, colour, 4.0, theme.field)
