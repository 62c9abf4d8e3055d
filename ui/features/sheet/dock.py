"""The Sheet dock. Only the page in front is worked out, again at each move of a slider."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar

from presets.schema.checking import check
from presets.text.files import write_text
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError
from sim.core.parameters import Value
from sim.world.map_parameters import SURFACE
from ui.app.context import Context
from ui.app.jobs import LatestOnlyJob
from ui.app.tuning.setups import LETTERS
from ui.features.sheet.aero_page import AeroPage
from ui.features.sheet.chart_page import ChartPage
from ui.features.sheet.envelope_page import EnvelopePage
from ui.features.sheet.figures_page import FiguresPage
from ui.live.drive import Frame
from ui.widgets import dialogs
from ui.widgets.charts.view import ChartView
from ui.widgets.controls import Panel, button, label, tooltip
from ui.widgets.editors.parameter_form import FormRow, ParameterForm
from ui.widgets.item_lists import narrow_combo_box
from ui.widgets.theme import Theme
from workbench.sheet import charts
from workbench.sheet.aero_maps import aero_grid
from workbench.sheet.figures import setup_sheet
from workbench.sheet.limits import envelope
from workbench.sheet.report import sheet_report
from workbench.sheet.yaw_moments import SPEED, moment_diagram

Result = TypeVar("Result")
PAGES = ("Figures", "Envelope", "Yaw moment", "Gears", "Aero")
FIGURES, ENVELOPE, YAW_MOMENT, GEARS, AERO = range(len(PAGES))
_CONDITIONS = {
    "speed": FormRow(SPEED, "Speed", "Of the diagram, and of the shaded envelope at a standstill"),
    "surface": FormRow(SURFACE, "Surface", "Of the level ground on which the limits are found"),
}
_OTHER, _NOTHING = "Compare: other set-up", "Compare: nothing"
_PATIENCE = 400  # ms of work, after which it says what it is doing
_WORKING = "Working… The first time, this compiles for about half a minute."
_shipped = lru_cache(maxsize=1)(load_vehicle)


class Request(NamedTuple):
    page: int
    vehicles: tuple[Vehicle, ...]
    names: tuple[str, ...]
    speed: float
    surface: str


def _for_each(find: Callable[[Vehicle], Result], vehicles: Sequence[Vehicle]) -> list[Result]:
    """A second set-up that has no such result is left out."""
    found = [find(vehicles[0])]
    with suppress(InputError):
        found += map(find, vehicles[1:])
    return found


def _work_out(request: Request) -> tuple[Request, list[Any]]:
    find: Callable[[Vehicle], Any] = setup_sheet
    if request.page == ENVELOPE:
        find = partial(envelope, surface=request.surface)
    elif request.page == YAW_MOMENT:
        find = partial(moment_diagram, speed=request.speed, surface=request.surface)
    elif request.page == AERO:
        find = aero_grid
    return request, _for_each(find, request.vehicles)


def _report(request: Request, path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: unknown format; allowed: .html")
    sheets = _for_each(setup_sheet, request.vehicles)
    names = request.names[: len(sheets)] if len(sheets) > 1 else ()
    if names and sheets[0].vehicle.name not in " ".join(names):
        names = tuple(f"{s.vehicle.name} ({name})" for s, name in zip(sheets, names, strict=True))
    write_text(path, sheet_report(sheets, names, request.speed, request.surface))


class SheetDock(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, theme = context, context.themes.current
        self._asked: Request | None = None
        self.shown: Request | None = None
        self._conditions = {key: row.parameter.default for key, row in _CONDITIONS.items()}
        self._job = LatestOnlyJob(context.jobs, "set-up sheet", self._show, self._say)
        self._slow = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._slow.timeout.connect(self._say_working)
        self.figures, self.envelope = FiguresPage(theme), EnvelopePage(theme)
        self.moments, self.gears = ChartPage(theme, [1]), ChartPage(theme, [3, 2])
        self.aero, self.message = AeroPage(theme), label(tone="dim", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.tabs, self._pages = QTabBar(expanding=False), QStackedWidget()
        self.tabs.setStyleSheet("QTabBar::tab { padding: 4px 5px; }")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for page in (
            self.figures,
            self.envelope,
            self.moments,
            self.gears,
            self.aero,
            self.message,
        ):
            self._pages.addWidget(page)
        for name in PAGES:
            self.tabs.addTab(name)
        self.conditions = ParameterForm(self._set_condition, self._conditions.__getitem__)
        self.conditions.set_rows(_CONDITIONS)
        self.conditions.show_values()
        self.column.setContentsMargins(8, 2, 8, 6)
        self.column.addWidget(self.tabs)
        self.column.addWidget(self._pages, 1)
        self.column.addWidget(self.conditions)
        self.column.addLayout(self._foot())
        self.tabs.currentChanged.connect(self._turn_page)
        self._turn_page()

    def _foot(self) -> QHBoxLayout:
        self.compared = narrow_combo_box()
        self.compared.addItems([_OTHER, _NOTHING])
        for name in Vehicle.names():
            self.compared.addItem(f"Compare: {name}", name)
        self.compared.setToolTip(
            tooltip(
                "What stands beside the present set-up, and is dashed or faint in the charts. The "
                "other set-up is A or B, or else the vehicle as it was saved."
            )
        )
        self.report = button("Report…", self._choose_report)
        self.report.setToolTip(tooltip("Save figures, charts and formulas as a page to print"))
        row = QHBoxLayout()
        row.addWidget(self.compared, 1)
        row.addWidget(self.report)
        return row

    def set_theme(self, theme: Theme) -> None:
        self.figures.set_theme(theme)
        self.aero.view.theme = theme
        for view in self.findChildren(ChartView):
            view.theme = theme

    def _set_condition(self, key: str, read: Callable[[], Value], _gesture: object) -> None:
        self._conditions[key] = check(_CONDITIONS[key].parameter, read())
        self.conditions.show_values()

    def _turn_page(self) -> None:
        self.conditions.setVisible(self.tabs.currentIndex() in (ENVELOPE, YAW_MOMENT))
        self._job.abandon()
        self._asked = None
        self._say("")

    def _request(self) -> Request:
        setups, compared = self._context.setups, {}
        if name := self.compared.currentData():
            compared = {"Now": setups.vehicle, name: _shipped(name)}
        elif self.compared.currentText() == _OTHER and len(setups.all) > 1:
            order = setups.index, 1 - setups.index
            compared = {LETTERS[i]: setups.all[i].vehicle for i in order}
        elif self.compared.currentText() == _OTHER and setups.active.unsaved:
            compared = {"Now": setups.vehicle, "Saved": setups.active.saved}
        compared = compared or {"Now": setups.vehicle}
        speed, surface = self._conditions["speed"], self._conditions["surface"]
        page = self.tabs.currentIndex()
        return Request(page, tuple(compared.values()), tuple(compared), speed, surface)

    @property
    def outdated(self) -> bool:
        return self._request() != self._asked

    @property
    def shows_dot(self) -> bool:
        return self._pages.currentWidget() in (self.envelope, self.aero)

    def show_frame(self, frame: Frame) -> None:
        (self.aero if self._pages.currentWidget() is self.aero else self.envelope).show_frame(frame)

    def work_out(self) -> None:
        self._asked = self._request()
        if not self._job.pending:
            self._slow.start()
        self._job.request(partial(_work_out, self._asked))

    def _say(self, words: str | Exception) -> None:
        self._slow.stop()
        self.shown = None
        self.message.setText(str(words))
        self._pages.setCurrentWidget(self.message)

    def _say_working(self) -> None:
        if self._job.pending:
            self._say(_WORKING)

    def _show(self, result: tuple[Request, list[Any]]) -> None:
        self._slow.stop()
        request, found = result
        self.shown = request
        if request.page == FIGURES:
            self.figures.show_sheets(found, request.names[: len(found)])
        elif request.page == ENVELOPE:
            self.envelope.show_envelopes(found, request.speed)
        elif request.page == YAW_MOMENT:
            self.moments.show_charts([charts.moment_chart(found)], found[0].summary)
        elif request.page == AERO:
            self.aero.show_grid(found[0])
        else:
            self.gears.show_charts([charts.tractive_chart(found), charts.brake_chart(found)])
        self._pages.setCurrentIndex(request.page)

    def _choose_report(self) -> None:
        start = self._context.files.folder / f"{self._context.setups.vehicle.name}-sheet.html"
        if path := dialogs.choose_file(self, "Save the Set-up Sheet", start, "html", saving=True):
            self.save_report(path)

    def save_report(self, path: Path) -> None:
        context = self._context
        context.jobs.submit(
            "set-up sheet's report",
            partial(_report, self._request(), path),
            lambda _: context.viewport.tell(f"Saved {path.name}"),
            lambda error: dialogs.show_error(self, "Cannot save the sheet", error),
            close_timeout=60.0,
        )
