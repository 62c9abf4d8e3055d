"""From rig files to a Magic Formula 6.1 tyre."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from presets.text.wording import counted
from presets.tyres.points import RESULTS
from presets.tyres.rig_files.axes import AXES, reverse
from presets.tyres.rig_files.reading import read_rig_file
from presets.tyres.tyre import Tyre
from sim.core.errors import InputError
from sim.parts.tyres.coefficients import NAMES
from workbench.tyres.full_fit import defaults
from workbench.tyres.full_fit.points import (
    SLIPS,
    Points,
    as_measured,
    is_swept,
    joined,
    row_interval,
    rows_of,
)
from workbench.tyres.full_fit.solver import forces_at, formula_forces, lagged
from workbench.tyres.full_fit.stages import Progress, StagedFit
from workbench.tyres.full_fit.tyre_file import by_reason, fitted_tyre
from workbench.tyres.full_fit.unknowns import COMBINED, LAGS, NEEDS, PURE, UNKNOWNS
from workbench.tyres.full_fit.warm_up import warm_up_rows

_CLEARLY_REVERSED = 0.35  # camber thrust away from the lean, over load and camber in rad
_NEAR_PEAK = 0.93  # of the peak force
_POOR_FIT = 0.08  # RMS residual over the largest force; twice this for Mz


class FullFit(NamedTuple):
    tyre: Tyre
    points: Points
    residuals: Points
    uncertainty: dict[str, float]
    unsettled: dict[str, str]
    notices: tuple[str, ...]


def _fill_pressure(points: Points, start: Tyre, notices: list[str]) -> None:
    pressure = points.setdefault("pressure", np.full(len(points["fz"]), np.nan))
    if (unknown := ~(pressure > 0)).any():
        others = 0.0 if unknown.all() else float(np.median(pressure[~unknown]))
        pressure[unknown] = guess = others or start.pressure or defaults.USUAL_PRESSURE
        where = f" in {counted(int(unknown.sum()), 'row')}" if others else ""
        notices.append(f"No pressure is given{where}, so it is taken as {guess / 1e3:.0f} kPa.")


def _camber_thrust(fit: StagedFit) -> float:
    """Over load and camber, or 0 if it was not fitted. In ISO axes it should be negative."""
    return 0.0 if "PKY6" in fit.held else fit.values["PKY6"] * fit.values["LKYC"]


def _fit_pure_forces(
    points: Points, first: dict[str, float], forces: list[str], progress: Progress
) -> StagedFit:
    fit = StagedFit(points, first, progress)
    for force in ("fy", "fx"):
        if force in forces:
            fit.fit_pure(force)
        else:
            fit.hold(PURE[force] | COMBINED[force], _not_swept(force))
    return fit


def _not_swept(force: str) -> str:
    return f"{force.title()} was not measured over a range of {SLIPS[force].replace('_', ' ')}s"


def _corrected(
    fit: StagedFit, forces: list[str], paths: Sequence[Path], may_reverse: bool, notices: list[str]
) -> Points | None:
    """The points again, if the first fit shows a warm-up or a wrong guess of the axes."""
    points = fit.points
    if (cold := warm_up_rows(points, fit.values, forces)).any():
        for file in np.unique(points["file"][cold]):
            lines = points["line"][cold & (points["file"] == file)]
            notices.append(
                f"{paths[int(file)].name}: left out {counted(len(lines), 'row')}, up to line "
                f"{lines[-1]:.0f}: they differ from the later ones, as in a warm-up"
            )
        points = rows_of(points, ~cold)
    if may_reverse and _camber_thrust(fit) > _CLEARLY_REVERSED:
        points = dict(points)
        reverse(points, (*AXES["sae"], "slip_angle_rate"))
        notices.append(
            "Camber would push the tyre away from its lean, so the slip angle, Fy and Mz are "
            "reversed, as between SAE and ISO axes. Name the axes to prevent that."
        )
    return None if points is fit.points else points


def _reaches_the_peak(fit: StagedFit, force: str) -> bool:
    values, slip, slips = fit.values, SLIPS[force], np.linspace(-0.6, 0.6, 201)
    reach = np.quantile(abs(fit.points[slip][np.isfinite(fit.points[force])]), 0.995)
    loads = np.full(len(slips), values["FNOMIN"] * values["LFZO"])
    curve = forces_at(values, defaults.straight_ahead(values, loads) | {slip: slips})[force]
    return bool(np.ptp(curve[abs(slips) <= reach]) >= _NEAR_PEAK * np.ptp(curve))


def _lags(fit: StagedFit, interval: float) -> list[str]:
    notices, values = [], fit.values
    for slip, lag in LAGS.items():
        if abs(values[lag]) > 3 * fit.uncertainty.get(lag, np.inf):
            rows = values[lag]
            late = f"{rows * interval * 1e3:.3g} ms" if interval else f"{rows:.2g} rows"
            notices.append(
                f"The forces lag the {slip.replace('_', ' ')} by {late}. That hysteresis is taken "
                "out of the points."
            )
    return notices


def _doubts(fit: StagedFit, forces: list[str]) -> list[str]:
    """What the user should know before trusting the tyre."""
    notices, values = [], fit.values
    if _camber_thrust(fit) > 0:
        notices.append("Camber pushes this tyre away from its lean; check the sign of the camber.")
    for force in forces:
        if NEEDS["sweep"] in map(fit.held.get, PURE[force]):
            notices.append(
                f"{force.title()} was measured at only a few {SLIPS[force].replace('_', ' ')}s, so "
                "its curve between and beyond them is a guess. Add a file that sweeps them."
            )
        elif not _reaches_the_peak(fit, force):
            notices.append(
                f"The points stop short of the peak of {force.title()}, so the grip is an "
                "extrapolation."
            )
    limited = [
        name
        for name, (spread, _, low, high) in UNKNOWNS.items()
        if name in fit.uncertainty and min(values[name] - low, high - values[name]) < 0.005 * spread
    ]
    return notices + [f"At the end of its range: {', '.join(limited)}."] * bool(limited)


def _poor_fits(points: Points, residuals: Points) -> list[str]:
    notices = []
    for force, errors in residuals.items():
        share = np.sqrt(np.nanmean(errors**2)) / np.nanquantile(abs(points[force]), 0.99)
        if share > _POOR_FIT * (2 if force == "mz" else 1):
            notices.append(
                f"{force.title()} fits poorly: the RMS residual is {share:.0%} of its peak. "
                "Check the plots, the units and the axes."
            )
    return notices


def fit_full_formula(
    paths: Sequence[Path], start: Tyre, axes: str | None, progress: Progress
) -> FullFit:
    files = []
    for path in paths:
        progress(0.0, f"Reading {path.name}")
        files.append(read_rig_file(path, axes))
    points, interval = joined(files), row_interval(files[0])
    notices = [notice for file in files for notice in file.notices]
    del files
    if not (forces := [force for force in ("fy", "fx") if is_swept(points, force)]):
        raise InputError(
            f"{', '.join(map(str, paths))}: a fit needs fx over a range of slip ratios, or fy "
            "over a range of slip angles, with 5 or more points"
        )
    _fill_pressure(points, start, notices)
    first, relaxation = defaults.default_coefficients(start, points, notices)

    fit = _fit_pure_forces(points, first, forces, progress)
    if (corrected := _corrected(fit, forces, paths, axes is None, notices)) is not None:
        fit = _fit_pure_forces(corrected, first, forces, progress)
    if not defaults.has_usable_coefficients(start, points):
        scaled = defaults.in_proportion(first, fit.values, forces)
        fit.defaults |= scaled
        fit.values |= scaled
    for stage in (fit.fit_combined, fit.finish):
        for force in forces:
            stage(force)
    if has_moment := "fy" in forces and is_swept(points, "mz"):
        for stage in (fit.fit_pure, fit.fit_combined, fit.finish):
            stage("mz")
    else:
        fit.hold(PURE["mz"] | COMBINED["mz"], _not_swept("mz" if "fy" in forces else "fy"))

    points = as_measured(lagged(fit.points, fit.values))
    held = {name: fit.held[name] for name in UNKNOWNS if name in fit.held.keys() - LAGS.values()}
    tyre = fitted_tyre(f"fit to {paths[0].stem}", fit.values, points, relaxation, held)
    assert tyre.file
    modelled = formula_forces(tyre.file.record, points)
    fitted = [name for name in RESULTS if name in forces or (name == "mz" and has_moment)]
    residuals = {name: points[name] - modelled[name] for name in fitted}
    doubts = _poor_fits(points, residuals) + _doubts(fit, forces)
    notices = [*doubts, *notices, *_lags(fit, interval), *by_reason(held)]
    uncertainty = {name: fit.uncertainty[name] for name in NAMES if name in fit.uncertainty}
    return FullFit(tyre, points, residuals, uncertainty, held, tuple(notices))
