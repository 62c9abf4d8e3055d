"""Finds the formulas of a step whose units do not fit, such as `speed in lb`.

Such a lesson still runs. The number is shown in the unit that it really has, with a notice.
Engine speeds, which are stored in rpm, are converted wherever they meet a value in SI.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from presets.lessons.formulas import Formula, Operation, Term, names_in
from presets.lessons.steps import LessonStep
from presets.lessons.trials import LessonTrial
from presets.text.units import conversion, pretty
from sim.core.errors import InputError, quoted
from workbench.formulas.dimensions import (
    UNKNOWN,
    Unit,
    factor_hint,
    has_bare_factor,
    in_named_unit,
    is_difference,
    unit_from,
    with_units,
)


def _with_leaves(term: Term, change: Callable[[Term], Term]) -> Term:
    if isinstance(term, Operation):
        return Operation(term.name, tuple(_with_leaves(each, change) for each in term.operands))
    return change(term)


def _gravity_as_name(leaf: Term) -> Term:
    """A bare 9.81 may be an acceleration or a plain factor, so its unit is not known. No other
    name starts with a digit."""
    return repr(leaf) if type(leaf) is float and 9.8 <= leaf <= 9.82 else leaf


def _gravity_as_number(leaf: Term) -> Term:
    return float(leaf) if isinstance(leaf, str) and leaf[0].isdigit() else leaf


class _Checker:
    def __init__(self, trials: tuple[LessonTrial, ...]) -> None:
        self.notices: list[str] = []
        self._stated: dict[str, str] = {}
        self._found: dict[str, Unit] = {}  # of each measure
        for trial in trials:
            self._stated |= trial.units
            self._stated |= {f"{trial.name}.{name}": unit for name, unit in trial.units.items()}

    def _unit_named(self, name: str) -> Unit:
        if name[0].isdigit():
            return UNKNOWN
        return self._found[name] if name in self._found else unit_from(self._stated[name])

    def _has_rpm(self, term: Term) -> bool:
        return any(self._unit_named(name).size != 1 for name in names_in(term))

    def _scales_rpm(self, term: Term) -> bool:
        if not isinstance(term, Operation):
            return False
        if term.name in ("*", "/"):
            return has_bare_factor(term) and self._has_rpm(term)
        return any(map(self._scales_rpm, term.operands))

    def _converted(self, place: str, formula: Formula) -> tuple[Formula, Unit]:
        """With any conversions that it needs, and the unit of its value."""
        if formula.shown_in != "rpm" and self._scales_rpm(formula.term):
            self.notices.append(  # the factor may be the author's own conversion
                f"{place}: {quoted(formula.text)} has a bare factor, so its engine speed is taken "
                "as a plain number of rpm; to have it converted, write the factor as in '50 %'"
            )
            return formula, UNKNOWN
        try:
            term, unit = with_units(_with_leaves(formula.term, _gravity_as_name), self._unit_named)
        except InputError as error:
            self.notices.append(f"{place}: {quoted(formula.text)}: {error}")
            return formula, UNKNOWN
        if self._has_rpm(term):
            if unit.name is None:
                term, unit = in_named_unit(term, unit, "")[0], unit._replace(size=1.0)
            formula = formula._replace(term=_with_leaves(term, _gravity_as_number))
        return formula, UNKNOWN if unit.bare else unit

    def corrected(self, place: str, formula: Formula) -> Formula:
        return self._in_its_unit(place, *self._converted(place, formula))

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
        formula, unit = self._converted(place := f"measure: {name}", formula)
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
    claims = tuple(
        claim._replace(
            check=claim.check and checker.corrected(f"explain {count}: check", claim.check)
        )
        for count, claim in enumerate(step.claims, 1)
    )
    marks = {
        name: mark._replace(at=mark.at and checker.corrected(f"mark: {name}: at", mark.at))
        for name, mark in step.marks.items()
    }
    if (measures, plots, claims, marks) != (step.measures, step.plots, step.claims, step.marks):
        step = replace(step, measures=measures, plots=plots, claims=claims, marks=marks)
    return step, tuple(checker.notices)
