"""The editor of a curve: a chart to drag, the same points as text, and import from CSV."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtWidgets import QGridLayout

from presets.schema.curves import read_curve
from presets.text.units import in_unit, parse_quantity, pretty
from presets.text.wording import capitalised
from sim.core.errors import InputError
from sim.core.parameters import Curve, Number, Value
from ui.widgets import dialogs
from ui.widgets.controls import button, label, say
from ui.widgets.editors.curve_chart import CurveAxis, CurveChart, Point
from ui.widgets.editors.parameter_editors import Editor, Field, Propose
from ui.widgets.editors.parameter_text import curve_unit, list_items, value_text

_HINT = "Drag a point. Double-click adds; right-click removes."


def _to_shown(axis: Number, value: float) -> float:
    return in_unit(value, axis.unit, curve_unit(axis))


def _chart_axis(axis: Number) -> CurveAxis:
    return CurveAxis(
        pretty(curve_unit(axis)), _to_shown(axis, axis.low), _to_shown(axis, axis.high)
    )


def _typed_value(axis: Number, text: str, present: Iterable[float]) -> float:
    """A number that still reads as it was shown keeps every bit."""
    untouched = (each for each in present if f"{_to_shown(axis, each):g}" == text.strip())
    return next(untouched, parse_quantity(text, axis.unit, curve_unit(axis)))


def _to_si(axis: Number, value: float) -> float:
    exact = parse_quantity(f"{value:.9e}", axis.unit, curve_unit(axis))
    return min(max(exact, axis.low), axis.high)


class CurveEditor(Editor):
    wide = True

    def __init__(self, parameter: Curve, propose: Propose) -> None:
        super().__init__(propose)
        self._parameter, self._folder = parameter, Path.cwd()
        self._exact: dict[Point, Point] = {}  # so that the points not touched keep every bit
        self.chart = CurveChart(_chart_axis(parameter.x), _chart_axis(parameter.y))
        self.chart.edited.connect(self._dragged)
        self.chart.refused.connect(self._refuse)
        self.field = Field(lambda text: propose(lambda: self._read(text), None))
        self.load = button("CSV…", self._import)
        self.load.setToolTip("Import the points from a table of two columns, or a .lut file")
        self.note = label(_HINT, "dim", wrap=True)
        grid = QGridLayout()
        grid.setSpacing(3)
        grid.addWidget(self.chart, 0, 0, 1, 2)
        grid.addWidget(self.field, 1, 0)
        grid.addWidget(self.load, 1, 1)
        grid.addWidget(self.note, 2, 0, 1, 2)
        self.row.addLayout(grid)

    def show_value(self, value: Value) -> None:
        x, y = self._parameter.x, self._parameter.y
        shown = [(_to_shown(x, a), _to_shown(y, b)) for a, b in value]
        self._exact = dict(zip(shown, value, strict=True))
        self.chart.show_points(shown)
        self.field.show_text(value_text(self._parameter, value))
        say(self.note, _HINT, "dim")

    def show_units(self) -> None:
        self.chart.axes = _chart_axis(self._parameter.x), _chart_axis(self._parameter.y)
        if self._exact:
            self.show_value(tuple(self._exact.values()))

    def _dragged(self, points: list[Point], gesture: object) -> None:
        x, y = self._parameter.x, self._parameter.y
        in_si = [self._exact.get((a, b)) or (_to_si(x, a), _to_si(y, b)) for a, b in points]
        self.propose(lambda: in_si, gesture)

    def _refuse(self, reason: str) -> None:
        def refuse() -> Value:
            raise InputError(reason)

        self.propose(refuse, None)

    def _read(self, text: str) -> Value:
        points = [item.split(":") for item in list_items(text)]
        if any(len(point) != 2 for point in points):
            raise InputError("write each point as x: y, with semicolons between points")
        x, y = self._parameter.x, self._parameter.y
        xs, ys = ([point[index] for point in self._exact.values()] for index in (0, 1))
        return [(_typed_value(x, a, xs), _typed_value(y, b, ys)) for a, b in points]

    def _import(self) -> None:
        path = dialogs.choose_file(self, "Import Curve", self._folder, "csv txt lut", saving=False)
        if path is None:
            return
        self._folder, y = path.parent, self._parameter.y
        try:
            curve = read_curve(path, self._parameter)
        except InputError as error:
            dialogs.show_error(self, "Cannot import the curve", error)
            return
        self.propose(lambda: curve.points, None)
        notices = [each.removeprefix(f"{path.name}: ") for each in curve.notices]
        if len(curve.points) < curve.rows:
            within = f"{_to_shown(y, curve.error):.2g} {pretty(curve_unit(y))}".strip()
            notices.append(f"kept {len(curve.points)} of {curve.rows} rows, within {within}")
        if notices and tuple(self._exact.values()) == curve.points:
            say(self.note, "\n".join(f"{capitalised(each)}." for each in notices), "warning")
