"""Fits a tyre to measured points. The compact Magic Formula is fitted here, by bounded
least squares, and the full one in `full_fit`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from presets.schema.checking import check
from presets.text.files import PathLike, as_path
from presets.tyres.points import CONDITIONS, RESULTS, read_points
from presets.tyres.rig_files.axes import AXES
from presets.tyres.tyre import Tyre, load_tyre
from sim.core.errors import InputError, about
from sim.core.parameters import choice
from sim.core.records import Floats
from sim.parts.tyres.conversion import within_range
from workbench.charts.chart import Axis, Chart, Series, Style
from workbench.tyres.curves import VIEWS
from workbench.tyres.full_fit.points import LEAST_SLIPS, thinned

Points = Mapping[str, Floats]
_MODEL = choice("compact", ("compact", "mf61"), "")
_AXES = choice("iso", tuple(AXES), "")
_MOST_FITTED, _MOST_DRAWN = 4000, 3000  # points; of more, a seeded sample is taken
_LOAD_SPREAD = 0.15  # of the mean, before sensitivity to load can be told from noise
_CURVE_KEYS = {
    "fx": ("slip_stiffness", "shape_x", "curvature_x"),
    "fy": ("cornering_stiffness", "shape_y", "curvature_y"),
}


def residuals_of(tyre: Tyre, points: Points) -> dict[str, Floats]:
    """Measured less modelled, for each force that was measured."""
    trials = tyre.trials(*(points[name] for name in CONDITIONS))
    return {name: points[name] - getattr(trials, name) for name in RESULTS if name in points}


def rms_text(residuals: Points) -> str:
    return ", ".join(
        f"{name.title()} {np.sqrt(np.nanmean(values**2)):.1f} {RESULTS[name].replace('*', '·')}"
        for name, values in residuals.items()
    )


@dataclass(frozen=True)
class TyreFit:
    tyre: Tyre
    points: Points
    fitted: tuple[str, ...]  # the keys, or the coefficients, that the points could settle
    residuals: Points  # NaN where a force was not measured
    notices: tuple[str, ...]
    # Of the full formula only:
    uncertainty: Mapping[str, float] = field(default_factory=dict)  # each one's standard error
    unsettled: Mapping[str, str] = field(default_factory=dict)  # the others, each with the reason

    @property
    def loads(self) -> list[float]:
        """Up to three that were tested, for the curves to be drawn at."""
        tested = np.quantile(self.points["fz"], [0.1, 0.5, 0.9], method="nearest")
        return np.unique(tested).tolist()

    def scatter(self, view: str, residual: bool = False) -> list[Series]:
        """The points, or their residuals, as they would lie on a view's chart."""
        _, x, y = VIEWS[view]
        if x.name not in self.points or y.name not in self.residuals:
            return []
        values = (self.residuals if residual else self.points)[y.name]
        shown = {"x": self.points[x.name], "y": values}
        if view != "ellipse" and not residual:  # the curves are those of pure slip
            pure = abs(self.points["slip_angle" if view == "fx" else "slip_ratio"]) < 0.005
            shown = {name: column[pure] for name, column in shown.items()}
        known = np.isfinite(shown["x"] + shown["y"])
        shown = thinned({name: column[known] for name, column in shown.items()}, _MOST_DRAWN)
        return [Series("measured", shown["x"], shown["y"], -1, Style.SCATTER, not residual)]

    def residual_chart(self, view: str) -> Chart | None:
        _, x, y = VIEWS[view]
        if view == "ellipse" or not (series := self.scatter(view, residual=True)):
            return None
        axis = Axis(f"{y.name}_residual", y.title, y.unit, y.unit)
        caption = f"measured less fitted; RMS {rms_text(self.residuals)}"
        return Chart("Residuals", x, axis, series, caption)

    def condition_charts(self, force: str) -> list[Chart]:
        """Of "fx", "fy" or "mz" in a fit of the full formula: one for each measured camber,
        pressure and other slip, with the points and the curve at each load."""
        from workbench.tyres.full_fit.conditions import condition_charts

        if self.tyre.formula is None or force not in self.residuals:
            return []
        return condition_charts(self.tyre, dict(self.points), force, self.residuals[force])


def summary_of(fit: TyreFit) -> str:
    """Of a fit of the full formula."""
    return (
        f"{len(fit.points['fz']):,} points settled {len(fit.fitted)} of "
        f"{len(fit.fitted) + len(fit.unsettled)} coefficients. "
        f"RMS residuals: {rms_text(fit.residuals)}."
    )


def _unknowns(points: Points) -> tuple[list[str], list[str]]:
    """The forces that were swept, and the keys that they can settle."""
    forces = []
    for force, slip, sign in (("fx", "slip_ratio", 1), ("fy", "slip_angle", -1)):
        if force in points and len(np.unique(points[slip][points["fz"] > 0])) >= LEAST_SLIPS:
            if sign * points[force] @ points[slip] <= 0:
                raise InputError(
                    f"{force} does not oppose the slip; in ISO axes a positive {slip} gives a "
                    f"{'positive' if sign > 0 else 'negative'} {force}"
                )
            forces.append(force)
    if not forces:
        raise InputError(
            f"a fit needs fx at {LEAST_SLIPS} or more slip ratios, or fy at as many slip angles"
        )
    keys = ["friction", "traction_ratio"] if len(forces) == 2 else ["friction"]
    keys += [key for force in forces for key in _CURVE_KEYS[force]]
    if points["fz"].std() > _LOAD_SPREAD * points["fz"].mean():
        keys += ["load_sensitivity", "stiffness_sensitivity"]
    return forces, keys


def _fit_compact(path: Path, start: Tyre) -> TyreFit:
    from scipy.optimize import least_squares

    points = read_points(path)
    with about(path):
        forces, keys = _unknowns(points)
    some, name = thinned(points, _MOST_FITTED), f"fit to {path.stem}"
    nominal = within_range("nominal_load", np.median(points["fz"]))
    held = {**start.without_file().values, "law": "compact", "nominal_load": nominal}

    def tyre_at(values: Floats) -> Tyre:
        return Tyre(held | dict(zip(keys, values.tolist(), strict=True)), name)

    def errors(values: Floats) -> Floats:
        residuals = residuals_of(tyre_at(values), some)
        return np.concatenate([residuals[force] for force in forces]) / nominal

    low, high = (np.array([within_range(key, end) for key in keys]) for end in (-1e9, 1e9))
    starts = np.array([held[key] for key in keys]), (low + high) / 2, (3 * low + high) / 4
    search = partial(least_squares, errors, bounds=(low, high), x_scale=high - low)
    best = min(map(search, starts), key=lambda found: found.cost).x
    at_an_end = np.minimum(best - low, high - best) < 1e-3 * (high - low)
    limited = [key for key, at in zip(keys, at_an_end, strict=True) if at]
    tyre = tyre_at(best)
    if "mz" in points and "fy" in forces:  # Mz is proportional to the trail
        unit = tyre.with_values({"pneumatic_trail": 0.1}).forces(*(some[c] for c in CONDITIONS))[2]
        trail = 0.1 * float(unit @ some["mz"]) / max(float(unit @ unit), 1e-12)
        tyre = tyre.with_values({"pneumatic_trail": within_range("pneumatic_trail", trail)})
        keys = [*keys, "pneumatic_trail"]
    notices = list(points.notices)
    if limited:
        notices.append(f"At the end of its range: {', '.join(limited)}.")
    if points["camber"].any():
        notices.append("The compact fit ignores camber; the mf61 model fits it.")
    return TyreFit(tyre, dict(points), tuple(keys), residuals_of(tyre, points), tuple(notices))


def fit_tyre(
    path: PathLike | Sequence[PathLike],
    start: Tyre | PathLike = "compact",
    model: str = "compact",
    *,
    axes: str | None = None,
    progress: Callable[[float, str], object] | None = None,
) -> TyreFit:
    """Fit to a table of loads, slips and forces. What it cannot settle stays as `start` has it.

    The `model` "mf61" is the full Magic Formula. It takes one or more rig files, and works out
    their signs unless `axes` is "iso", "sae", "adapted-sae" or "adapted-iso". It tells `progress`
    the share done and what it is doing, and stops if that raises an exception."""
    with about("model"):
        model = check(_MODEL, model)
    with about("axes"):
        axes = None if axes is None else check(_AXES, axes)
    paths = [as_path(each) for each in (path if isinstance(path, list | tuple) else [path])]
    if not paths:
        raise InputError("there is no file to fit to")
    if model == "compact":
        if len(paths) > 1 or axes not in (None, "iso"):
            raise InputError("the compact fit takes one file in ISO axes; the mf61 model takes any")
        return _fit_compact(paths[0], load_tyre(start))
    from workbench.tyres.full_fit.fit import fit_full_formula

    found = fit_full_formula(paths, load_tyre(start), axes, progress or (lambda *_: None))
    return TyreFit(fitted=tuple(found.uncertainty), **found._asdict())
