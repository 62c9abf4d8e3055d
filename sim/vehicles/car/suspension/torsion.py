"""The chassis's twist ψ between the axles. Positive rolls the front further to the right.

The twist moves no mass. It lifts each strut's top by `twist_lever`·ψ, so it is a spring in series
with the struts (Deakin and others, SAE 2000-01-3554), and balances their forces f at every instant:

    K·(ψ + τ·dψ/dt) = Σ twist_lever·f

This is solved for the middle of each step, so no stiffness is too great for the time step.
"""

from sim.core.ledger import apply
from sim.core.records import Records
from sim.core.vectors import ZERO, Axes, Vec, flush
from sim.jit.decorators import kernel, rare_kernel
from sim.vehicles.car.model import Model
from sim.vehicles.car.slots import TORSION
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.corners import strut_loads

_DAMPING_TIME = 0.0025  # s; τ. It is half the longest step, so that a stiff chassis does not ring
_MOST_TRIALS = 12
_SOLVED, _LEAST_MOMENT = 1e-4, 1e-8  # of the first imbalance, and N·m


@rare_kernel
def twisting_moment(model: Model, car: Car, up: Vec, h: float) -> float:
    """What the struts put through the chassis."""
    front = rear = 0.0
    for i in range(4):
        loads = strut_loads(model, car, up, i, h)
        moment = model.mounts[i].twist_lever * (
            loads.spring + loads.bar + loads.damper + loads.stop
        )
        front, rear = front + moment * (i < 2), rear + moment * (i >= 2)
    return front + rear


@kernel
def _torque(model: Model, car: Car) -> float:
    return model.parameters.chassis.torsional_stiffness * (
        car.twist + _DAMPING_TIME * car.twist_rate
    )


@rare_kernel
def twist_chassis(model: Model, car: Car, up: Vec, h: float) -> None:
    """Find the rate of twist, and move to the middle of the step. The imbalance falls steadily as
    the rate rises, so secants are safe if they stay between a rate too low and one too high."""
    start, rate = car.twist, car.twist_rate
    least_slope = model.parameters.chassis.torsional_stiffness * (0.5 * h + _DAMPING_TIME)
    slope, low, high, last, before = least_slope + model.twist_damping, -1e9, 1e9, rate, 0.0
    enough = _LEAST_MOMENT
    for trial in range(_MOST_TRIALS):
        car.twist, car.twist_rate = flush(start + 0.5 * h * rate), flush(rate)
        imbalance = twisting_moment(model, car, up, h) - _torque(model, car)
        if abs(imbalance) <= enough or (trial > 0 and rate == last):
            break
        if trial == 0:
            enough += _SOLVED * abs(imbalance)
        else:
            slope = max((before - imbalance) / (rate - last), least_slope)
        low, high = (rate, high) if imbalance > 0.0 else (low, rate)
        last, before, rate = rate, imbalance, rate + imbalance / slope
        if not low <= rate <= high:
            rate = 0.5 * (low + high)


@kernel
def finish_twist(model: Model, car: Car, axes: Axes, ledger: Records, h: float) -> None:
    """Write the torque on the front half in the ledger, and move on to the end of the step."""
    stiffness = model.parameters.chassis.torsional_stiffness
    apply(ledger[TORSION], ZERO, ZERO, axes.forward * -_torque(model, car))
    car.account.loss.dampers += h * stiffness * _DAMPING_TIME * car.twist_rate**2
    car.twist += 0.5 * h * car.twist_rate
