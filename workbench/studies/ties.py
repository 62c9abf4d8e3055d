"""Parameters that follow others by a formula, as drag follows downforce."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeAlias

from presets.lessons.formulas import Term, names_in, read_formula
from presets.schema.checking import check
from presets.text.documents import flatten
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, about, quoted, unknown
from sim.core.parameters import Number, Values
from workbench.formulas.calculator import NotMeasuredError, evaluate
from workbench.studies.parameters import FALLBACKS, value_in_use

Ties: TypeAlias = Mapping[str, Term]  # each after those that it uses


def read_ties(vehicle: Vehicle, tied: Mapping[str, Any] | None) -> Ties:
    """Formulas are in SI. In its own formula, a key stands for the vehicle's own value."""
    if not isinstance(tied, Mapping | None):
        raise InputError(f"tied: expected a dict of keys and formulas, not {quoted(tied)}")
    numbers = [key for key, each in vehicle.parameters.items() if isinstance(each, Number)]
    terms = {}
    for key, text in flatten(tied or {}).items():
        if key not in vehicle:
            raise unknown("parameter to tie", key, numbers)
        with about(f"the formula for {key}"):
            if key not in numbers:
                raise InputError("only a number can be tied")
            formula = read_formula(text, numbers)
            if formula.shown_in:
                raise InputError("it is worked out in SI; quote a number's unit, as in '5 N/mm'")
            with suppress(NotMeasuredError):  # it may have a value in other cases
                evaluate(formula.term, vehicle.in_effect.__getitem__)
        terms[key] = formula.term
    uses = {key: sorted(set(names_in(term)) - {key}) for key, term in terms.items()}
    try:
        return {key: terms[key] for key in TopologicalSorter(uses).static_order() if key in terms}
    except CycleError as error:
        raise InputError(f"the ties form a cycle: {' -> '.join(error.args[1])}") from None


def check_not_tied(ties: Ties, varied: Iterable[str]) -> None:
    for key in varied:
        if key in ties:
            raise InputError(f"{key}: it cannot be both varied and tied")


def tied_values(ties: Ties, vehicle: Vehicle, changes: Values) -> dict[str, float]:
    """What the formulas give for a vehicle with these changes."""
    found: dict[str, float] = {}

    def look_up(key: str) -> float:
        own = vehicle.in_effect[key] if key in FALLBACKS else value_in_use(vehicle, key)
        with about(key):
            value = float(check(vehicle.parameters[key], found.get(key, changes.get(key, own))))
        return look_up(FALLBACKS[key]) if not value and key in FALLBACKS else value

    for key, term in ties.items():
        try:
            value = evaluate(term, look_up)
        except NotMeasuredError as error:
            raise InputError(f"the formula for {key}: {error}") from None
        assert isinstance(value, float)
        found[key] = float(f"{value:.12g}")  # so that 0.1 + 0.2 is saved as 0.3
    return found
