"""Follows a curve of trims, by pseudo-arclength continuation, until an acceleration is at its most.

That is either a fold, where an axle's tyres have no more to give, or a bound such as the steering
lock. Both are found as roots, so the result does not depend on the steps that led there. A curve
may dip and rise again, and the highest top counts, so the result does not jump as a dip appears.
"""

import math

from sim.core.records import Record
from sim.core.vectors import GRAVITY, clamp
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.powertrain.engine import curve_torque
from sim.parts.powertrain.gearbox import overall_ratio
from sim.steady.limits import (
    BRAKES,
    FRONT_GRIP,
    LOCK,
    POWER,
    REAR_GRIP,
    ROLL_OVER,
    STOPPIE,
    WHEELIE,
)
from sim.vehicles.car.control.assists import wheelspin_to_cut
from sim.vehicles.car.model import Model
from sim.vehicles.car.steady.balance import (
    AX,
    FRONT_ANGLE,
    REAR_ANGLE,
    TORQUE,
    UNKNOWNS,
    WHEELS,
    brake_capacity,
    load_share,
    slip_ratio,
)
from sim.vehicles.car.steady.newton import (
    EXACT,
    ROUGH,
    Solver,
    Unknowns,
    copy,
    factorise,
    linearise,
    solve,
    substitute,
)
from sim.world.terrain import Ground

# Lengths along the curve are in the unknowns' sizes.
_FIRST_STEP, _STEP, _SHORTEST_STEP, _MOST_STEPS = 0.7, 0.45, 1e-3, 80
_LEAP = 0.2  # the step past a corner that is too sharp to follow
_FLAT = 2e-3  # slope at which the top of a fold counts as found
_CLOSE = 2e-5  # to a bound, or to the most that is left to gain
_FALLEN = 0.02  # below the highest top, where the search for a higher one ends
_WIDEST_ANGLE, _DEEPEST_SLIP = 2.4, 0.5  # sizes and slip ratio; the curve ends there
_LIFTED = 0.01  # of the weight; two wheels that carry less are leaving the ground


class Curve(Record):
    last: Unknowns  # the last trim short of the end
    tangent: Unknowns  # there, in sizes
    beyond: Unknowns  # the nearest that is known to be past the end
    best: Unknowns


@kernel
def _tighter(bound: tuple[float, int], margin: float, cause: int) -> tuple[float, int]:
    return (margin, cause) if margin < bound[0] else bound


@kernel
def _motor_margin(model: Model, solver: Solver) -> float:
    """What traction control takes from one hub motor, no other can make up. So here the torque
    curve bounds the traction, though not a steady turn."""
    engine, gearbox = model.parameters.engine, model.parameters.gearbox
    ratio, unknowns = overall_ratio(gearbox, 1), solver.trim.unknowns
    revs = ratio * solver.trim.speed / model.parameters.tyres[1].radius
    spare = curve_torque(engine, revs) * ratio * gearbox.efficiency - unknowns[TORQUE]
    return max(spare / solver.sizes[TORQUE], 0.01 - unknowns[AX] / solver.sizes[AX])


@rare_kernel
def nearest_bound(model: Model, solver: Solver) -> tuple[float, int]:
    """The margin to it, which is negative beyond it, and its cause."""
    trim, parameters, torque = solver.trim, model.parameters, solver.trim.unknowns[TORQUE]
    corners, assists = trim.car.corners, parameters.assists
    bound = 1.0 - abs(trim.car.rack) / parameters.steering.lock, LOCK
    if torque < 0.0:
        bound = _tighter(bound, (brake_capacity(model) + torque) / solver.sizes[TORQUE], BRAKES)
    elif model.hub_motors:
        bound = _tighter(bound, _motor_margin(model, solver), POWER)
    for a, b, cause in ((0, 2, ROLL_OVER), (0, 1, WHEELIE), (2, 3, STOPPIE)):
        share = (corners[a].patch.load + corners[b].patch.load) / (model.mass * GRAVITY)
        bound = _tighter(bound, 4.0 * (share - _LIFTED), cause)
    for i in range(4):
        angle = FRONT_ANGLE if i < 2 else REAR_ANGLE
        widest = min(_WIDEST_ANGLE * solver.sizes[angle], 0.5)
        margin, slip = 1.0 - abs(trim.unknowns[angle]) / widest, slip_ratio(trim, i)
        if model.mounts[i].drive_share > 0.0:
            margin = min(margin, 1.0 - slip / _DEEPEST_SLIP)
            if assists.traction_control and not model.hub_motors:
                lead = wheelspin_to_cut(model, trim.car, i, 1.0)
                margin = min(margin, -lead / (assists.traction_slip * trim.speed))
        if i % 2 == 1 and i // 2 != trim.axle_in_abs:  # the outer wheel
            margin = min(margin, 1.0 - slip / (assists.abs_slip if assists.abs else -_DEEPEST_SLIP))
        bound = _tighter(bound, margin, FRONT_GRIP if i < 2 else REAR_GRIP)
    return bound


@kernel
def _weight(model: Model, solver: Solver, goal: int, k: int) -> float:
    """In the measure of length. A light wheel's slip may change fast, and matters little. Travel
    counts, as it alone changes while a wheel drops from a slack spring to its stop."""
    wheel, is_slip = divmod(k - WHEELS, 2)
    if 0 <= wheel < 4:
        return 0.5 * min(load_share(model, solver.trim, wheel), 1.0) ** 2 if is_slip else 0.1
    return 1.0 * (k in (goal, FRONT_ANGLE, REAR_ANGLE))


@rare_kernel
def _find_tangent(model: Model, ground: Ground, solver: Solver, goal: int) -> float:
    """In `column`, of unit length and on the side of `normal`. Returns the goal's part of it."""
    linearise(model, ground, solver)
    factorise(solver)
    for row in range(solver.equations + 1):
        solver.column[row] = 1.0 * (row == solver.equations)
    substitute(solver)
    square = slope = 0.0
    for column in range(solver.equations + 1):
        square += _weight(model, solver, goal, solver.free[column]) * solver.column[column] ** 2
    for column in range(solver.equations + 1):
        solver.column[column] /= math.sqrt(square)
        slope += solver.column[column] * (solver.free[column] == goal)
    return slope


@kernel
def _yielding_axle(model: Model, solver: Solver, goal: int) -> int:
    """The one whose slips grow fastest along the tangent."""
    front = rear = 0.0
    for column in range(solver.equations + 1):
        k = solver.free[column]
        growth = _weight(model, solver, goal, k) * solver.column[column]
        growth *= solver.trim.unknowns[k] / solver.sizes[k]
        front += growth * (k == FRONT_ANGLE or WHEELS <= k < WHEELS + 4)
        rear += growth * (k == REAR_ANGLE or WHEELS + 4 <= k < WHEELS + 8)
    return FRONT_GRIP if front > rear else REAR_GRIP


@kernel
def _accept(model: Model, solver: Solver, curve: Curve, goal: int) -> None:
    copy(solver.trim.unknowns, curve.last)
    for k in range(UNKNOWNS):
        curve.tangent[k] = 0.0
    for column in range(solver.equations + 1):
        k = solver.free[column]
        curve.tangent[k] = solver.column[column]
        solver.normal[k] = _weight(model, solver, goal, k) * solver.column[column]


@kernel
def _aim_at(solver: Solver, curve: Curve, goal: int, sign: float) -> None:
    for k in range(UNKNOWNS):
        solver.normal[k] = curve.tangent[k] = sign * (k == goal)


@kernel
def _predict(solver: Solver, curve: Curve, step: float) -> None:
    for k in range(UNKNOWNS):
        solver.trim.unknowns[k] = curve.last[k] + step * curve.tangent[k] * solver.sizes[k]
    factorise(solver)


@kernel
def _has_jumped(model: Model, solver: Solver, curve: Curve, goal: int, step: float) -> bool:
    """Whether the trim lies too far from its prediction to be on the same stretch of the curve."""
    square = 0.0
    for k in range(UNKNOWNS):
        moved = (solver.trim.unknowns[k] - curve.last[k]) / solver.sizes[k]
        square += _weight(model, solver, goal, k) * (moved - step * curve.tangent[k]) ** 2
    return math.sqrt(square) > 0.6 * step + 0.05


@kernel
def _reach(solver: Solver, curve: Curve) -> float:
    """The step that would lead from the last trim to the one beyond."""
    reach = 0.0
    for k in range(UNKNOWNS):
        reach += solver.normal[k] * (curve.beyond[k] - curve.last[k]) / solver.sizes[k]
    return reach


@rare_kernel
def follow(
    model: Model, ground: Ground, solver: Solver, curve: Curve, goal: int, sign: float, end: float
) -> int:
    """From the present trim, raise `sign` times the unknown `goal`, to `end` at most. Leaves the
    best trim in the unknowns, and returns the cause of the limit."""
    unknowns, size = solver.trim.unknowns, solver.sizes[goal]
    _aim_at(solver, curve, goal, sign)
    copy(unknowns, curve.best)
    # `room` is positive short of a top or a bound, and negative past it. Once one is bracketed,
    # regula falsi (the Illinois kind) closes in on it. Until then, rough trims will do.
    room_last, room_beyond, side = math.nan, math.nan, 0
    step, rising, exact, leaping, limit = _FIRST_STEP, True, False, False, FRONT_GRIP
    for count in range(_MOST_STEPS):
        found = solve(model, ground, solver, count > 0, EXACT if exact else ROUGH)
        if not found or (
            count > 0 and not leaping and _has_jumped(model, solver, curve, goal, step)
        ):
            if count == 0 or (step < _SHORTEST_STEP and (leaping or exact or not rising)):
                break
            step *= 0.4
            if step < _SHORTEST_STEP and rising and not (leaping or exact):
                step, leaping = _LEAP, True  # at a corner too sharp to follow
                _aim_at(solver, curve, goal, sign)
            _predict(solver, curve, step)
            continue
        leaping = False
        margin, cause = nearest_bound(model, solver)
        margin = min(margin, (end - sign * unknowns[goal]) / size)
        gain, slope = sign * (unknowns[goal] - curve.best[goal]) / size, math.inf
        if not rising and (gain < -_FALLEN or (margin < 0.0 and gain < 0.0)):
            break
        if margin > _CLOSE:
            slope = sign * _find_tangent(model, ground, solver, goal)
            cause = cause if margin < slope else _yielding_axle(model, solver, goal)
        if margin > -_CLOSE and (gain > 0.0 or count == 0):
            copy(unknowns, curve.best)
        limit = cause if gain > -_FLAT else limit
        if abs(margin) <= _CLOSE or (count == 0 and margin < 0.0):
            break
        rising |= slope > _FLAT
        room = min(margin, slope) if rising else margin
        at_top = rising and abs(slope) < _FLAT
        if room > 0.0 or at_top or count == 0:
            _accept(model, solver, curve, goal)
            room_last, room_beyond, side = room, room_beyond * (0.5 if side > 0 else 1.0), 1
            step = min(2.0 * step, _STEP) if count > 0 else step
        else:
            copy(unknowns, curve.beyond)
            room_last, room_beyond, side = room_last * (0.5 if side < 0 else 1.0), room, -1
            exact = True
        if exact and not at_top:
            reach = _reach(solver, curve)
            step = reach * clamp(room_last / (room_last - room_beyond), 0.001, 0.999)
            if reach * abs(curve.tangent[goal]) < _CLOSE:  # a corner, or a bound at a flat top
                if not 0.0 < slope < math.inf and margin < _FLAT:
                    break
                if side < 0:
                    _accept(model, solver, curve, goal)
                at_top = True
        if at_top or (count == 0 and slope < 0.0):
            step, rising, exact, room_last, room_beyond = _STEP, False, False, margin, math.nan
        _predict(solver, curve, step)
    copy(curve.best, unknowns)
    return limit
