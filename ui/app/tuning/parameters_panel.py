"""Every parameter of a vehicle, grouped and searchable."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from presets.schema.checking import check
from presets.text.unit_system import in_shown_units
from presets.text.units import spelled
from sim.core.errors import InputError
from sim.core.parameters import Choice, Curve, Number, Parameter, Value
from ui.app.tuning.inertia_offer import InertiaOffer
from ui.app.tuning.setups import Setups
from ui.app.tuning.total_mass import MASS, TotalMassRow
from ui.widgets.controls import Panel, SearchField, font_scale, label, say, set_tone, tooltip
from ui.widgets.editors.curve_editor import CurveEditor
from ui.widgets.editors.parameter_editors import editor_for
from ui.widgets.editors.parameter_form import EditHandler
from ui.widgets.editors.parameter_text import in_words, value_text
from ui.widgets.search import matches

_OPEN_AT_FIRST = 2  # groups
_PROMPT = "Point at a parameter to read about it. Edits apply at once, even while driving."


def describe(parameter: Parameter) -> str:
    text = f"{parameter.key}\n{parameter.help}."
    if isinstance(parameter, Number):
        low, high = (
            spelled(end, parameter.unit, parameter.shown_in, digits=4)
            for end in (parameter.low, parameter.high)
        )
        text += f" From {low} to {high}."
    return text


def _searched_text(parameter: Parameter) -> str:
    options = parameter.options if isinstance(parameter, Choice) else ()
    also = ["total"] if parameter.key == MASS else []
    return " ".join([parameter.key, parameter.help, *options, *also])


class Row(QWidget):
    def __init__(self, parameter: Parameter, panel: "ParametersPanel") -> None:
        super().__init__()
        self._parameter, self._panel = parameter, panel
        self._shown: tuple[Value, Value] | None = None
        propose = partial(panel.edits.propose, parameter.key)
        self.editor = (
            CurveEditor(parameter, propose)
            if isinstance(parameter, Curve)
            else editor_for(parameter, propose)
        )
        self.mark = QToolButton()
        self.mark.setObjectName("mark")
        self.mark.setFixedSize(14, 18)
        self.mark.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.mark.setAccessibleName(f"Revert {in_words(parameter.key)}")
        self.show_units()
        self.mark.clicked.connect(self._revert)
        is_sprung_mass = parameter.key == MASS and parameter.help.startswith("Sprung")
        name = "sprung mass" if is_sprung_mass else parameter.key.rpartition(".")[2]
        self._name = label(in_words(name))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 1, 0, 1)
        grid.setSpacing(2)
        grid.addWidget(self.mark, 0, 0)
        grid.addWidget(self._name, 0, 1)
        grid.setColumnMinimumWidth(1, 116)
        grid.setColumnStretch(2, 1)
        grid.addWidget(self.editor, *((1, 1, 1, 2) if self.editor.wide else (0, 2, 1, 1)))
        self.total: TotalMassRow | None = None
        vehicle = panel.setups.vehicle
        if parameter.key == MASS and vehicle.total_mass != vehicle[MASS]:
            self.total = TotalMassRow(panel.setups, propose)
            grid.addWidget(self.total, 1, 1, 1, 2)

    def show_units(self) -> None:
        key = self._parameter.key
        self.editor.set_title(in_words(key), in_shown_units(describe(self._parameter)))

    def _revert(self) -> None:
        key = self._parameter.key
        self._panel.edits.propose(key, lambda: self._panel.setups.active.saved[key], None)

    def show_values(self, value: Value, saved: Value, again: bool) -> None:
        if self.total is not None:
            self.total.refresh()
        if again or (value, saved) != self._shown:
            self._shown = value, saved
            self.editor.show_value(value)
            self.mark.setText("●" if value != saved else "")
            self.mark.setEnabled(value != saved)
            back = f"Changed. Click to go back to {value_text(self._parameter, saved)}"
            self.mark.setToolTip(tooltip(back) if value != saved else "")
            set_tone(self._name, "warning" if value != saved else "")

    def enterEvent(self, _event: QEnterEvent) -> None:
        self._panel.explain(describe(self._parameter))

    def leaveEvent(self, _event: QEvent) -> None:
        self._panel.explain(_PROMPT)


class Group(QWidget):
    """Its rows are made when they are first shown, which keeps start-up quick."""

    def __init__(self, name: str, parameters: list[Parameter], panel: "ParametersPanel") -> None:
        super().__init__()
        self.name, self.parameters, self._panel = name, parameters, panel
        self.rows: dict[str, Row] = {}
        self.opened = False
        self.heading = QPushButton()
        self.heading.setObjectName("group")
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.clicked.connect(self._toggle)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 2, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.heading)

    def _toggle(self) -> None:
        self.opened = not self.opened
        self._panel.refresh()

    def refresh(self, search: str, changed: set[str], again: bool) -> None:
        setup = self._panel.setups.active
        in_use = [each for each in self.parameters if each.key in setup.vehicle]
        found = {p.key for p in in_use if not search or matches(search, _searched_text(p))}
        opened = self.opened or bool(search.strip())
        self.setVisible(bool(found))
        count = sum(each.key in changed for each in self.parameters)
        title = f"{'▾' if opened else '▸'}  {in_words(self.name)}"
        self.heading.setText(title + (f"   ● {count}" if count else ""))
        if opened and found and not self.rows:
            for parameter in self.parameters:
                self.rows[parameter.key] = row = Row(parameter, self._panel)
                self._column.addWidget(row)
        for key, row in self.rows.items():
            row.setVisible(opened and key in found)
            row.setEnabled(key not in setup.vehicle.overruled)
            if key in setup.vehicle.overruled:
                row.show_values(setup.vehicle.overruled[key], setup.vehicle.overruled[key], again)
            else:
                row.show_values(setup.vehicle[key], setup.saved[key], again)


class ParametersPanel(Panel):
    def __init__(self, setups: Setups) -> None:
        super().__init__()
        self.setups, self._groups = setups, list[Group]()
        self._put_away = False
        self._declared: Mapping[str, Parameter] | None = None
        self._error, self.edits = "", EditHandler(self._edit, self)
        self.edits.refused.connect(self._show_refusal)
        self.search = SearchField("Search parameters")
        self._scroll = QScrollArea()
        self._scroll.setWidgetResizable(True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setMinimumWidth(290)
        self.help = label(_PROMPT, "dim", wrap=True)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._fit_type()
        self.column.setContentsMargins(8, 8, 4, 2)
        self.inertia_offer = InertiaOffer(setups)
        for widget in (self.search, self._scroll, self.inertia_offer, self.help):
            self.column.addWidget(widget)
        self.search.textChanged.connect(lambda: self.refresh())
        setups.changed.connect(self._changed)
        self.refresh()

    def _fit_type(self) -> None:
        self.help.setFixedHeight(round(62 * font_scale(self)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_type()

    def show_units(self) -> None:
        self.refresh(again=True)

    def row(self, key: str) -> Row:
        """Opens the key's group."""
        group = next(group for group in self._groups if group.name == key.rpartition(".")[0])
        group.opened = True
        self.refresh()
        return group.rows[key]

    def _edit(self, key: str, read: Callable[[], Value], gesture: object) -> None:
        try:
            self.setups.edit_value(key, read, gesture)
        except InputError:
            with suppress(InputError):
                self.inertia_offer.offer({key: check(self.setups.vehicle.parameters[key], read())})
            raise

    def _show_refusal(self, reason: str) -> None:
        self._error = reason
        self.explain("")
        self.refresh(again=True)

    def explain(self, text: str) -> None:
        if text and text != _PROMPT:
            self._error = ""
        say(self.help, self._error or text, "warning" if self._error else "dim")

    def _changed(self) -> None:
        if self._error:
            self._error = ""
            self.explain(_PROMPT)
        if not self._put_away:  # a drag in a lab then costs nothing here
            self.refresh()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._put_away = True

    def showEvent(self, _event: QShowEvent) -> None:
        if self._put_away:
            self._put_away = False
            self.refresh()

    def refresh(self, again: bool = False) -> None:
        setup = self.setups.active
        if setup.vehicle.declared is not self._declared:
            self._build(setup.vehicle.declared)
        changed = set(setup.vehicle.differences(setup.saved))
        for group in self._groups:
            group.refresh(self.search.text(), changed, again)
        self._no_match.setVisible(all(group.isHidden() for group in self._groups))

    def _build(self, declared: Mapping[str, Parameter]) -> None:
        grouped: dict[str, list[Parameter]] = {}
        for key, parameter in declared.items():
            grouped.setdefault(key.rpartition(".")[0], []).append(parameter)
        self._declared, content = declared, Panel()
        self._groups = [Group(name, parameters, self) for name, parameters in grouped.items()]
        content.column.setContentsMargins(0, 0, 0, 0)
        content.column.setSpacing(2)
        self._no_match = label("No parameter of this vehicle matches.", "dim")
        content.column.addWidget(self._no_match)
        for index, group in enumerate(self._groups):
            group.opened = index < _OPEN_AT_FIRST
            content.column.addWidget(group)
        content.column.addStretch()
        self._scroll.setWidget(content)
