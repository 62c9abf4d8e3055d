"""One or two set-up sheets as a page to print, with no scripts and nothing to fetch."""

from collections.abc import Sequence
from contextlib import suppress
from html import escape
from itertools import groupby

from sim.core.errors import InputError
from workbench.charts.chart import Chart
from workbench.charts.html_page import page, table
from workbench.charts.svg import svg_of
from workbench.charts.values import in_words, shown_html
from workbench.sheet import charts
from workbench.sheet.aero_maps import aero_chart, aero_grid
from workbench.sheet.figures import Figure, SetupSheet
from workbench.sheet.limits import envelope
from workbench.sheet.markup import equation, legend, worked
from workbench.sheet.yaw_moments import SPEED, moment_diagram
from workbench.version import __version__

_STYLE = """
@page { margin: 14mm }
body { font: 13px/1.4 system-ui, sans-serif; color: #1d232b; background: #fff; max-width: 1000px;
  margin: 2em auto; padding: 0 1em }
h1 { margin: 0 } h2 { font-size: 1.2em; margin: 1.6em 0 .5em; break-after: avoid }
.dim, small { color: #5a6472 } .figures { columns: 2 340px; column-gap: 2.5em }
table { border-collapse: collapse; width: 100%; margin-bottom: 1em; table-layout: fixed }
.figures table, tr, svg { break-inside: avoid }
th, td { padding: .15em 0; border-bottom: 1px solid #e2e5ea; text-align: left; vertical-align: top }
th { border-color: #1d232b; overflow-wrap: anywhere }
.figures tr > :first-child { width: 54% }
.figures tr > :not(:first-child) { text-align: right; font-variant-numeric: tabular-nums }
.differs { font-weight: 600; color: #1667d9 } .formulas tr > :first-child { width: 28% }
.charts { display: grid; grid-template-columns: 1fr 1fr; gap: 1em }
svg { border: 1px solid #e2e5ea }
@media print { body { font-size: 10px; margin: 0 } .figures { columns: 2 }
  .page { break-before: page } }
"""


def all_figures(sheets: Sequence[SetupSheet]) -> list[Figure]:
    """The first sheet's, with any that only another has at the end of their sections."""
    figures: dict[str, Figure] = {}
    for sheet in sheets:
        figures |= {name: each for name, each in sheet.figures.items() if name not in figures}
    sections = list(dict.fromkeys(each.section for each in figures.values()))
    return sorted(figures.values(), key=lambda each: sections.index(each.section))


def values_of(name: str, sheets: Sequence[SetupSheet]) -> list[str]:
    return [sheet.figures[name].spelled if name in sheet.figures else "" for sheet in sheets]


def _figures(sheets: Sequence[SetupSheet], names: Sequence[str]) -> str:
    tables, headings = [], "".join(f"<th>{escape(n) * (len(names) > 1)}</th>" for n in names)
    for section, figures in groupby(all_figures(sheets), lambda each: each.section):
        rows = [f"<tr><th>{section}</th>{headings}</tr>"]
        for figure in figures:
            values = values_of(figure.name, sheets)
            tone = ' class="differs"' * (len(set(values)) > 1)
            cells = "".join(f"<td{tone}>{value}</td>" for value in values)
            hint = escape(figure.explanation)
            rows.append(f'<tr title="{hint}"><td>{shown_html(figure.title)}</td>{cells}</tr>')
        tables.append(f"<table>{''.join(rows)}</table>\n")
    return "".join(tables)


def _formulas(sheet: SetupSheet) -> str:
    return "".join(
        f"<tr><td>{shown_html(figure.title)}<br><small>{figure.name}</small></td>"
        f"<td>{equation(figure)} {worked(figure)}<br>"
        f"<small>{legend(figure)} {shown_html(figure.note)}</small></td></tr>\n"
        for figure in sheet.figures.values()
    )


def _charts(sheets: Sequence[SetupSheet], speed: float, surface: str) -> list[Chart]:
    """Those that the first vehicle has."""
    envelopes, diagrams, found = [], [], []
    with suppress(InputError):
        for sheet in sheets:
            envelopes.append(envelope(sheet.vehicle, surface))
    with suppress(InputError):
        for sheet in sheets:
            diagrams.append(moment_diagram(sheet.vehicle, speed, surface=surface))
    if envelopes:
        found += [charts.envelope_chart(envelopes), charts.limits_chart(envelopes)]
    if diagrams:
        found.append(charts.moment_chart(diagrams))
    with suppress(InputError):
        found.append(aero_chart(aero_grid(sheets[0].vehicle)))
    return [*found, charts.tractive_chart(sheets), charts.brake_chart(sheets)]


def _differences(sheets: Sequence[SetupSheet], names: Sequence[str]) -> str:
    first, last = sheets[0].vehicle, sheets[-1].vehicle
    if first.kind is not last.kind or first == last:
        return ""
    rows = (
        (key, *(in_words(first.declared[key], each[key]) for each in (first, last)))
        for key in first.differences(last)
    )
    return f"<h2>What differs</h2>{table(('Parameter', *names), rows)}"


def sheet_report(
    sheets: Sequence[SetupSheet],
    names: Sequence[str] = (),
    speed: float = SPEED.default,
    surface: str = "asphalt",
) -> str:
    """`speed` is that of the yaw-moment diagram, and `surface` also that of the envelope."""
    names, vehicle = names or [each.vehicle.name for each in sheets], sheets[0].vehicle
    dashed = f" Dashed and faint lines are {escape(names[-1])}." * (len(sheets) > 1)
    notices = "".join(f"<p>Notice: {shown_html(each)}</p>" for each in vehicle.notices)
    body = f"""<p class="dim">{shown_html(vehicle.description)}</p>{notices}
<div class="figures">{_figures(sheets, names)}</div>
{_differences(sheets, names)}
<h2 class="page">Charts</h2>
<p class="dim">On level {escape(surface)} ground, in still air.{dashed}</p>
<div class="charts">{"".join(map(svg_of, _charts(sheets, speed, surface)))}</div>
<h2 class="page">Formulas for {escape(names[0])}</h2>
<p class="dim">The numbers in them are in SI units.</p>
<table class="formulas">{_formulas(sheets[0])}</table>
<p class="dim">Made by Vehicle Workbench {__version__}.</p>"""
    return page("Set-up sheet: " + " and ".join(names), body, _STYLE)
