"""Weave, wobble, capsize and caster: a motorcycle's modes, hands off and at a steady speed."""

from collections.abc import Sequence

import numpy as np

from sim.core.records import Floats, Records
from sim.parts.aero.wind import in_still_air
from sim.vehicles.modes import (
    NO_MODES,
    Complexes,
    Modes,
    Stepper,
    columns_of,
    rates_of,
    straight_start,
)
from sim.vehicles.motorcycle.parameters import HANDS_OFF
from sim.vehicles.motorcycle.recording import MotorcycleChannels
from sim.vehicles.motorcycle.slots import SLOTS
from sim.vehicles.motorcycle.start import start
from sim.vehicles.motorcycle.step import advance
from sim.world.terrain import Ground

_SIDEWAYS = (
    *("orientation.z", "orientation.x", "velocity.y", "rates.x", "rates.z"),
    *("wheels.0.across", "wheels.1.across", "joints.2", "joint_rates.2"),
)
_SPINS, _STRETCHES = ("wheels.0.spin", "wheels.1.spin"), ("wheels.0.along", "wheels.1.along")
_FASTEST_MODE = 150.0  # 1/s; beyond this is only the ringing of a stiff tread
_TRIMMED = 1e-9  # the most that any speed may still change in a step
_WIDEST_GAP = 5.0  # m/s from one trim to the next


class _Trim:
    """Finds steady, straight running by Newton's method, with a rig's torque on the rear wheel."""

    def __init__(self, stepper: Stepper, state: Records, sprung: bool) -> None:
        def columns(*paths: str) -> list[int]:
            return columns_of(state, *(f"now.{path}" for path in paths))

        joints = ("joints.0", "joints.1") if sprung else ()
        rates = ("joint_rates.0", "joint_rates.1") if sprung else ()
        self._free = columns("position.z", "orientation.y", *_SPINS, *_STRETCHES, *joints)
        self._free += columns_of(state, "rig_torque")
        self._steady = columns("velocity.x", "velocity.z", "rates.y", *_SPINS, *_STRETCHES)
        self._steady += columns(*rates)
        self._moving = columns("velocity.x", *_SPINS)
        self.speed, self.w, self.y = columns("velocity.x", "orientation.w", "orientation.y")
        self._stepper, self._row = stepper, stepper.row.copy()
        self._held = np.array(self._free)[:, None] == np.array(self._steady)
        self._inverse: Floats | None = None

    def at(self, speed: float) -> Floats | None:
        count = int(abs(speed - self._row[self.speed]) / _WIDEST_GAP) + 1
        for between in np.linspace(self._row[self.speed], speed, count + 1)[1:]:
            if not self._solve(between):
                return None
        return self._row

    def _solve(self, speed: float) -> bool:
        row, worst = self._row.copy(), np.inf
        row[self._moving] *= speed / row[self.speed]
        for _ in range(25):
            row[self.w] = np.sqrt(1 - row[self.y] ** 2)
            drift = self._stepper.after(row)[self._steady] - row[self._steady]
            before, worst = worst, np.abs(drift).max()
            if worst < _TRIMMED * max(speed, 1.0):
                self._row = row
                return True
            if self._inverse is None or worst > 0.2 * before:
                slopes = self._stepper.matrix(row, self._free, self._steady) - self._held.T
                if not np.isfinite(slopes).all() or np.linalg.matrix_rank(slopes) < len(slopes):
                    break
                self._inverse = np.linalg.inv(slopes)
            row[self._free] -= self._inverse @ drift
            if not abs(row[self.y]) < 0.2:  # the drag has lifted the front wheel
                break
        self._inverse = None
        return False


def _name(rates: Complexes, steering: Floats) -> dict[str, complex]:
    """`steering` is the bars' share in each mode."""
    slow = np.abs(rates) < _FASTEST_MODE
    real = [complex(rate) for rate in rates[slow & (rates.imag == 0)]]
    oscillating = sorted(np.flatnonzero(slow & (rates.imag > 0)), key=lambda i: abs(rates[i]))
    named = {}
    if len(real) > 1 and real[1].real > 0:  # too slow to swing: it just falls
        named["weave"], real = real[0], real[2:]
    elif oscillating:
        named["weave"] = complex(rates[oscillating.pop(0)])
    if oscillating:
        named["wobble"] = complex(rates[max(oscillating, key=lambda i: steering[i])])
    return named | dict(zip(("capsize", "caster"), real, strict=False))


def modes(models: Records, ground: Ground, speeds: Sequence[float]) -> list[Modes]:
    models = in_still_air(models)
    models["parameters"]["rider"]["mode"] = HANDS_OFF
    model, state = models[0], start(models, ground, straight_start(min(speeds[0], 10.0)))
    stepper = Stepper(
        advance, (MotorcycleChannels, len(SLOTS)), models, state, ground, model.longest_step
    )
    stepper.inputs["gear"] = 0
    trim = _Trim(stepper, state, not model.parameters.linkage.locked)
    sideways, found = columns_of(state, *(f"now.{path}" for path in _SIDEWAYS)), []
    for speed in speeds:
        row = trim.at(speed)
        if row is None:
            found.append(NO_MODES)
            continue
        turned = np.zeros(len(sideways))
        turned[:3] = row[trim.w] / 2, -row[trim.y] / 2, speed
        rates, shares = rates_of(stepper.matrix(row, sideways, sideways), turned, stepper.step)
        found.append(Modes(rates, _name(rates, shares[-2:].sum(axis=0))))
    return found
