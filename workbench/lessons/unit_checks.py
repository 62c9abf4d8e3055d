"""Finds the formulas of a step whose units do not fit, such as `speed in lb`.

Such a lesson still runs. The number is shown in the unit that it really has, with a notice.
"""

from contextlib import suppress
from dataclasses import replace

from presets.lessons.formulas import Formula, Operation, Term
from presets.lessons.steps import LessonStep
from presets.lessons.trials import LessonTrial
from presets.text.units import conversion, pretty
from sim.core.errors import InputError, quoted
from workbench.formulas.dimensions import (
    UNKNOWN,
    Unit,
    factor_hint,
    is_difference,
    unit_from,
    with_units,
)

_GRAVITY = "9.81"  # a name that no measure can have


def _with_gravity_named(term: Term) -> Term:
    """A bare 9.81 may be an acceleration or a plain factor, so its unit is not known."""
    if isinstance(term, Operation):
        return Operation(term.name, tuple(map(_with_gravity_named, term.operands)))
    return _GRAVITY if type(term) is float and 9.8 <= term <= 9.82 else term


class _Checker:
    def __init__(self, trials: tuple[LessonTrial, ...]) -> None:
        self.notices: list[str] = []
        self._stated: dict[str, str] = {}
        self._found = {_GRAVITY: UNKNOWN}  # and of each measure
        for trial in trials:
            self._stated |= trial.units
            self._stated |= {f"{trial.name}.{name}": unit for name, unit in trial.units.items()}

    def _unit_named(self, name: str) -> Unit:
        return self._found[name] if name in self._found else unit_from(self._stated[name])

    def _unit_of(self, place: str, formula: Formula) -> Unit:
        try:
            unit = with_units(_with_gravity_named(formula.term), self._unit_named)[1]
        except InputError as error:
            self.notices.append(f"{place}: {quoted(formula.text)}: {error}")
            return UNKNOWN
        return UNKNOWN if unit.bare else unit

    def corrected(self, place: str, formula: Formula) -> Formula:
        return self._in_its_unit(place, formula, self._unit_of(place, formula))

    def _in_its_unit(self, place: str, formula: Formula, unit: Unit) -> Formula:
        if not unit.certain or not formula.shown_in:
            return formula
        own = unit.si_name() if unit.name is None else unit.name
        if own == formula.unit == "K" and formula.shown_in != "K" and is_difference(formula.term):
            fault, hint = "is a difference of temperatures", ""
        else:
            with suppress(InputError):
                conversion(own, formula.shown_in)
                return formula._replace(unit=own)  # lb may be a force, and g a mass
            if unit.dimensions == unit_from(formula.unit).dimensions:
                return formula
            fault, hint = f"is in {unit}" if own else "has no unit", factor_hint(formula.term)
        self.notices.append(
            f"{place}: {quoted(formula.text)} {fault}, so it cannot be shown in "
            f"{pretty(formula.shown_in)}{hint}"
        )
        return formula._replace(unit=own, shown_in=own)

    def measure(self, name: str, formula: Formula) -> Formula:
        unit = self._unit_of(place := f"measure: {name}", formula)
        formula = self._in_its_unit(place, formula, unit)
        self._found[name] = unit_from(formula.unit) if formula.shown_in else unit
        return formula


def with_right_units(step: LessonStep) -> tuple[LessonStep, tuple[str, ...]]:
    """The step, corrected if it needs to be, and a notice for each fault."""
    checker = _Checker(step.trials)
    measures = {name: checker.measure(name, each) for name, each in step.measures.items()}
    plots = tuple(
        plot._replace(
            x=checker.corrected(f"chart {count}: x", plot.x),
            ys=tuple(checker.corrected(f"chart {count}: y", y) for y in plot.ys),
        )
        for count, plot in enumerate(step.plots, 1)
    )
    for count, claim in enumerate(step.claims, 1):
        if claim.check is not None:
            checker.corrected(f"explain {count}: check", claim.check)
    if (measures, plots) != (step.measures, step.plots):
        step = replace(step, measures=measures, plots=plots)
    return step, tuple(checker.notices)
