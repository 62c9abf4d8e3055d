"""What `workbench tyre` prints and plots."""

from pathlib import Path

import numpy as np

from presets.text.unit_system import in_shown_units
from presets.tyres.points import CONDITIONS, RESULTS, read_points
from presets.tyres.tyre import Tyre
from ui.cli.common import print_notices, tell
from ui.widgets.charts.headless import save_plot
from workbench.tyres.curves import VIEWS, Rig, chart_of, figures
from workbench.tyres.fitting import TyreFit, residuals_of, rms_text, summary_of

_MOST_CHARTS = 225  # in one picture, which then takes 200 MB


def print_figures(tyre: Tyre) -> None:
    print(f"{tyre.name}: {tyre.model}")
    for name, value in figures(tyre):
        print(f"  {name:21} {in_shown_units(value)}")


def print_forces(tyre: Tyre, path: Path) -> None:
    points = read_points(path)
    print_notices(points.notices)
    trials, units = tyre.trials(*(points[name] for name in CONDITIONS)), CONDITIONS | RESULTS
    print(",".join(f"{name} [{unit or '-'}]" for name, unit in units.items()))
    for row in np.column_stack([getattr(trials, name) for name in units]).tolist():
        print(",".join(map(repr, row)))
    if count := int(trials.out_of_range.sum()):
        tell(f"notice: {count} of the points lie outside the file's stated ranges")
    if residuals := residuals_of(tyre, points):
        tell(f"RMS difference from the forces in {path.name}: {rms_text(residuals)}")


def print_fit(fit: TyreFit) -> None:
    """A compact one as TOML, to go under `[tyres.front]`."""
    if fit.tyre.formula is not None:
        print_figures(fit.tyre)
        print(in_shown_units(summary_of(fit)))
        for name, error in fit.uncertainty.items():
            print(f"  {name:6} {fit.tyre.formula[name.lower()]:z11.5g} ± {error:.2g}")
        return
    print(f"# RMS residuals: {rms_text(fit.residuals)}")
    for key in ("nominal_load", *fit.fitted):
        print(f"{key} = {fit.tyre[key]:.6g}")


def _plot_conditions(fit: TyreFit, path: Path) -> None:
    charts = list(filter(None, map(fit.residual_chart, fit.residuals)))
    charts += [chart for force in fit.residuals for chart in fit.condition_charts(force)]
    if len(charts) > _MOST_CHARTS and path.suffix.lower() != ".csv":
        tell(f"notice: {_MOST_CHARTS} of {len(charts)} charts are drawn; the tyre lab shows all")
        charts = [charts[index * len(charts) // _MOST_CHARTS] for index in range(_MOST_CHARTS)]
    save_plot(charts, path)


def plot(tyre: Tyre, fit: TyreFit | None, path: Path) -> None:
    if fit and tyre.formula is not None:
        _plot_conditions(fit, path)
        return
    charts = [
        chart_of(tyre, Rig(tyre.nominal_load), view, loads=fit.loads if fit else ())
        for view in VIEWS
    ]
    if fit:
        for view, chart in zip(VIEWS, charts, strict=True):
            chart.series += fit.scatter(view)
        charts += filter(None, map(fit.residual_chart, ("fy", "fx")))
    save_plot(charts, path)
