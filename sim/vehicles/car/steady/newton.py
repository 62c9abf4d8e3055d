"""Newton's method for a car's trim.

Two of the unknowns are held. That leaves one more than there are equations, so the trims lie on a
curve, and `normal` picks one: no correction may have a part along it.
"""

import math
from typing import Annotated

from sim.core.records import Record, Records, allocate
from sim.core.vectors import GRAVITY
from sim.jit.decorators import kernel, rare_kernel
from sim.vehicles.car.model import Model
from sim.vehicles.car.steady.balance import (
    AX,
    AY,
    COLUMN,
    COUPLINGS,
    FRONT_ANGLE,
    HEIGHT,
    MOST_EQUATIONS,
    NO_AXLE,
    PITCH,
    REAR_ANGLE,
    ROLL,
    SIDE_FORCES,
    TORQUE,
    TWIST,
    UNKNOWNS,
    WHEELS,
    YAW_MOMENT,
    Trim,
    evaluate,
)
from sim.world.terrain import Ground

FREE = MOST_EQUATIONS + 1  # the most; also the length of a row of the matrices
Unknowns = Annotated[list[float], UNKNOWNS]
_NUDGE = 1e-7  # of an unknown's size, for its column of the Jacobian
EXACT, ROUGH = 2e-6, 5e-4  # lengths of the residuals
_MOST_ITERATIONS, _MOST_JACOBIANS, _MOST_CUTS = 30, 6, 2
_SLOW = 0.45  # an iteration that leaves more of the residual than this calls for a new Jacobian
_LONGEST = 0.6  # sizes that an unknown may move in one iteration


class Solver(Record):
    trim: Trim
    equations: int
    sizes: Unknowns  # of a large change in each; the matrices work in these units
    free: Annotated[list[int], FREE]
    normal: Unknowns
    jacobian: Annotated[list[float], MOST_EQUATIONS * FREE]
    factors: Annotated[list[float], FREE * FREE]  # LU of the Jacobian with `normal` below it
    pivots: Annotated[list[int], FREE]
    column: Annotated[list[float], FREE]
    before: Unknowns  # the unknowns before the last correction


def new_solver(model: Model, ground: Ground) -> Records:
    solvers = allocate(Solver)
    solver, tyres, tyre = solvers[0], model.parameters.tyres, model.parameters.tyres[1]
    surface, sizes = ground.surfaces[ground.site[0].surface], solvers["sizes"][0]
    friction = tyre.friction * surface.grip
    peak = 2.0 * friction / surface.stiffness  # over a stiffness, about the slip of the most grip
    sizes[[HEIGHT, ROLL, PITCH]] = 0.2
    sizes[[FRONT_ANGLE, REAR_ANGLE]] = [peak / each.cornering_stiffness for each in tyres]
    sizes[[AX, AY]] = friction * GRAVITY
    sizes[WHEELS:COUPLINGS] = (0.2, peak / tyre.slip_stiffness) * 4
    sizes[COUPLINGS : TORQUE + 1] = friction * model.mass * GRAVITY * tyre.radius
    sizes[SIDE_FORCES:COLUMN], sizes[TWIST] = friction * model.mass * GRAVITY, 0.2
    solver.equations = MOST_EQUATIONS if model.yields else SIDE_FORCES
    sizes[YAW_MOMENT] = friction * model.mass * GRAVITY * model.parameters.chassis.wheelbase
    solver.trim.axle_in_abs = NO_AXLE
    return solvers


@rare_kernel
def copy(source: list[float], target: list[float]) -> None:
    for k in range(UNKNOWNS):
        target[k] = source[k]


@kernel
def stand(model: Model, trim: Trim, speed: float) -> None:
    """The first guess at a speed."""
    for k in range(UNKNOWNS):
        trim.unknowns[k], trim.evaluated[k] = 0.0, math.nan
    trim.unknowns[HEIGHT], trim.speed = model.parameters.chassis.com_height, speed


@rare_kernel
def hold(solver: Solver, first: int, second: int, third: int) -> None:
    """Leave out the first two unknowns, and choose among the trims by the third."""
    count = 0
    for k in range(UNKNOWNS):
        solver.normal[k] = 1.0 * (k == third)
        if k != first and k != second and not solver.equations <= k < MOST_EQUATIONS:
            solver.free[count] = k
            count += 1


@rare_kernel
def linearise(model: Model, ground: Ground, solver: Solver) -> None:
    """The residuals must be those of the present unknowns, and are so again afterwards."""
    trim, before = solver.trim, solver.column
    for row in range(solver.equations):
        before[row] = trim.residuals[row]
    for column in range(solver.equations + 1):
        k = solver.free[column]
        value = trim.unknowns[k]
        trim.unknowns[k] = value + _NUDGE * solver.sizes[k]
        evaluate(model, ground, trim)
        trim.unknowns[k] = value
        for row in range(solver.equations):
            solver.jacobian[row * FREE + column] = (trim.residuals[row] - before[row]) / _NUDGE
    for row in range(solver.equations):
        trim.residuals[row] = before[row]


@rare_kernel
def factorise(solver: Solver) -> None:
    """By Gaussian elimination with partial pivoting."""
    a, count = solver.factors, solver.equations + 1
    for i in range(solver.equations * FREE):
        a[i] = solver.jacobian[i]
    for column in range(count):
        a[solver.equations * FREE + column] = solver.normal[solver.free[column]]
    for k in range(count):
        pivot = k
        for row in range(k + 1, count):
            if abs(a[row * FREE + k]) > abs(a[pivot * FREE + k]):
                pivot = row
        solver.pivots[k] = pivot
        for j in range(k, count):
            a[k * FREE + j], a[pivot * FREE + j] = a[pivot * FREE + j], a[k * FREE + j]
        for row in range(k + 1, count):
            if a[row * FREE + k] != 0.0:
                factor = a[row * FREE + k] = a[row * FREE + k] / a[k * FREE + k]
                for j in range(k + 1, count):
                    a[row * FREE + j] -= factor * a[k * FREE + j]


@rare_kernel
def substitute(solver: Solver) -> None:
    """Solve for the right-hand side in `column`, in place."""
    a, x, count = solver.factors, solver.column, solver.equations + 1
    for k in range(count):
        x[k], x[solver.pivots[k]] = x[solver.pivots[k]], x[k]
        for row in range(k + 1, count):
            x[row] -= a[row * FREE + k] * x[k]
    for k in range(count - 1, -1, -1):
        total = x[k]
        for j in range(k + 1, count):
            total -= a[k * FREE + j] * x[j]
        x[k] = total / a[k * FREE + k]


@kernel
def _error(model: Model, ground: Ground, solver: Solver) -> float:
    trim = solver.trim
    evaluate(model, ground, trim)
    square = 0.0
    for row in range(solver.equations):
        square += trim.residuals[row] ** 2
    return math.sqrt(square)


@kernel
def _correct(solver: Solver) -> None:
    trim, largest = solver.trim, _LONGEST
    for row in range(solver.equations + 1):
        solver.column[row] = -trim.residuals[row] if row < solver.equations else 0.0
    substitute(solver)
    for column in range(solver.equations + 1):
        largest = max(largest, abs(solver.column[column]))
    copy(trim.unknowns, solver.before)
    for column in range(solver.equations + 1):
        k = solver.free[column]
        trim.unknowns[k] += solver.column[column] * solver.sizes[k] * _LONGEST / largest


@rare_kernel
def solve(model: Model, ground: Ground, solver: Solver, factorised: bool, tolerance: float) -> bool:
    """From the present unknowns; False if it finds no trim. If the factors of a nearby trim are at
    hand, they are used for as long as they serve. A correction that does harm is cut back."""
    unknowns, before, jacobians, cuts = solver.trim.unknowns, math.inf, 0, 0
    for _ in range(_MOST_ITERATIONS):
        error = _error(model, ground, solver)
        if error < tolerance:
            return True
        if not error < 1.5 * before and cuts < _MOST_CUTS and math.isfinite(before):
            for k in range(UNKNOWNS):
                unknowns[k] = solver.before[k] + 0.3 * (unknowns[k] - solver.before[k])
            cuts += 1
            continue
        if not factorised or not error < _SLOW * before:
            if jacobians == _MOST_JACOBIANS or not math.isfinite(error):
                return False
            linearise(model, ground, solver)
            factorise(solver)
            factorised, jacobians = True, jacobians + 1
        before, cuts = error, 0
        _correct(solver)
    return False
