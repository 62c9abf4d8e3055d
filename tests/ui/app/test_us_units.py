"""The whole window in US units, and back again."""

import re
from html import unescape

import pytest
from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

import workbench as wb
from presets.text import unit_system
from presets.text.units import pretty
from sim.vehicles.kind import Readout
from tests.laps import logged_laps
from tests.ui.features.test_log_import import drop
from tests.us_units import EITHER, METRIC, US
from tests.workbench.studies.logs import as_log, weave
from ui.app.channels.maths_dialog import MathsDialog
from ui.app.settings import Settings
from ui.features.analysis.import_table import RESULT
from ui.features.laps.feature import LIST, PLOTS, TRACK
from ui.features.new_vehicle.feature import NewVehicle
from ui.features.parameters.feature import Parameters
from ui.features.plots.feature import Plots
from ui.features.suspension.feature import Suspensions
from ui.viewport.hud.instruments import paint_readout
from ui.widgets.theme import DARK

pytestmark = pytest.mark.slow
POUND, INCH, MPH = 0.45359237, 0.0254, 0.44704
LBF = POUND * 9.80665


@pytest.fixture
def painted(monkeypatch):
    """Collects whatever is painted as text."""
    texts, static, plain = [], QPainter.drawStaticText, QPainter.drawText

    def draw_static(painter, at, shaped):
        texts.append(shaped.text())
        static(painter, at, shaped)

    def draw(painter, *arguments):
        texts.append(arguments[-1])
        return plain(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawStaticText", draw_static)
    monkeypatch.setattr(QPainter, "drawText", draw)
    return texts


def cells(model, parent, columns):
    for row in range(model.rowCount(parent)):
        for column in range(columns):
            for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
                yield model.index(row, column, parent).data(role)
        if model.inherits("QTreeModel"):
            yield from cells(model, model.index(row, 0, parent), columns)


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QLineEdit):
        yield widget.placeholderText()
    elif isinstance(widget, QTextEdit):
        yield widget.toPlainText()
    elif isinstance(widget, QComboBox):
        yield from cells(widget.model(), QModelIndex(), 1)
    elif isinstance(widget, QHeaderView):
        yield from (
            widget.model().headerData(i, widget.orientation()) for i in range(widget.count())
        )
    elif isinstance(widget, QAbstractItemView) and hasattr(widget, "columnWidth"):
        header = widget.header() if hasattr(widget, "header") else widget.horizontalHeader()
        yield from cells(widget.model(), QModelIndex(), header.count())


def units_left(user, root, painted, pattern):
    """On each of its tabs. The docks follow within a few frames."""
    found = set()
    bars = [bar for bar in root.findChildren(QTabBar) if bar.isVisible()]
    for bar, tab in [(None, 0)] * (not bars) + [(b, i) for b in bars for i in range(b.count())]:
        if bar is not None:
            bar.setCurrentIndex(tab)
        settle(user)
        painted.clear()
        root.grab()
        texts = [t for w in root.findChildren(QWidget) if w.isVisible() for t in texts_of(w)]
        plain = {
            unescape(re.sub("<[^>]+>", " ", t)).strip()
            for t in texts + painted
            if isinstance(t, str)
        }
        found |= {text for text in plain if pattern.search(text) and not EITHER.search(text)}
    return found


def settle(user):
    end = user.context.refresh._frames + 6
    user.until(lambda: user.context.refresh._frames >= end and not user.context.jobs.busy, 240)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def switch(user):
    user.context.actions["us_units"].trigger()


def type_in(user, field, text):
    field.setFocus()
    field.selectAll()
    user.bot.keyClicks(field, text)


def fill_the_docks(user):
    context, docks = user.context, user.context.layout.docks
    context.viewport.setUpdatesEnabled(False)
    context.setups.edit({"chassis.mass": 1300, "suspension.front.bump_damping": 3100})
    user.feature(Parameters).panel.search.setText("e")  # which opens nearly every group
    manoeuvres, sweep, optimise = map(docks.contents, ("Manoeuvres", "Sweep", "Optimise"))
    for panel in (manoeuvres, sweep):
        panel.chooser.choose("braking")
    sweep.ranges[0].steps.show_text("2")
    optimise.form.goals[0].choose("braking.distance_100_0", "target")
    manoeuvres.drive()
    sweep.sweep()
    docks.contents("What if").use_manoeuvre("braking")
    fit = docks.contents("Fit")
    fit.form.add_log("weave", as_log(weave(context.setups.vehicle, 3), noise=0.02))
    fit.form.vary("chassis.yaw_inertia")
    fit.fit()
    settle(user)
    return manoeuvres.result.run, logged_laps([20, 25, 22])


def places(user, runs):
    """Shows each dock, lab and page in turn."""
    context = user.context
    context.viewport.setUpdatesEnabled(False)  # it would take most of the test's time
    for name, dock in context.layout.docks.by_name.items():
        if context.runs.recording() is not (run := runs[name in (LIST, PLOTS, TRACK)]):
            context.runs.pin(run, "run", announce=False)
            context.runs.swap()
            context.runs.unpin()
        yield name, context.layout.docks.show(name)
        dock.hide()
    context.viewport.setUpdatesEnabled(True)
    yield "viewport", context.viewport
    for command in ("start_page", *(n for n in context.actions.names if n.endswith("_lab"))):
        context.actions[command].trigger()
        yield command, context.layout.overlay or context.layout.pages
        context.layout.hide_overlay()
        context.layout.close_lab()
    context.actions["new_vehicle"].trigger()
    yield "new_vehicle", user.feature(NewVehicle).dialog
    user.feature(NewVehicle).dialog.reject()


def test_no_dock_lab_or_form_keeps_a_unit_of_the_other_system_and_no_value_changes(user, painted):
    runs = fill_the_docks(user)
    before, faults = dict(user.context.setups.vehicle.values), []
    metric = {name: units_left(user, root, painted, METRIC) for name, root in places(user, runs)}
    switch(user)
    for name, root in places(user, runs):
        faults += [f"{name}, US: {each}" for each in units_left(user, root, painted, METRIC)]
    switch(user)
    for name, root in places(user, runs):
        faults += [f"{name}, back: {each}" for each in units_left(user, root, painted, US)]
    assert not faults, "\n".join(faults)
    assert metric["Sheet"] and metric["Plots"]  # so painted text is seen
    assert dict(user.context.setups.vehicle.values) == before


@pytest.mark.parametrize("vehicle", ["dirt-bike", "street-bike"])
def test_the_view_of_a_bike_is_in_us_units(start, painted, vehicle):
    user = start(vehicle, wb.load_vehicle(vehicle).kind.presentation.home_map)
    viewport = user.context.viewport
    if vehicle == "street-bike":
        user.context.setups.edit({"rider.mode": "assisted"})
    viewport.tell("It could not hold 100 km/h", 60)
    user.let_paint()
    switch(user)
    assert not units_left(user, viewport, painted, METRIC)
    assert "It could not hold 62 mph" in painted
    viewport.tell("Not reloaded: allowed: up to 5 kg", 60, verbatim=True)
    assert units_left(user, viewport, painted, METRIC) == {"Not reloaded: allowed: up to 5 kg"}
    with QPainter(picture := QPixmap(700, 100)) as painter:
        readout = Readout((("Landing at 4.5 m/s", "clean"),))
        paint_readout(painter, picture.rect(), readout, DARK)
    assert "Landing at 10 mph" in painted


def test_the_dialogs_of_channels_and_logs_are_in_us_units(user, painted, tmp_path):
    switch(user)
    plots, found = user.feature(Plots).panel, set()
    plots.pick_channels()
    assert not units_left(user, plots.picker, painted, METRIC)
    plots.picker.reject()

    def look(dialog):
        found.update(dialog.table.item(row, RESULT).text() for row in range(2))
        dialog.reject()

    (path := tmp_path / "log.csv").write_text("Time [s],Speed [km/h]\n0,0\n1,80.4672\n")
    drop(user, path, look)
    assert " 0 to 50 mph" in found


def test_typing_is_read_in_the_unit_beside_it_even_if_the_units_change_meanwhile(user):
    panel, setups = user.feature(Parameters).panel, user.context.setups
    mass, damper = panel.row("chassis.mass"), panel.row("suspension.front.bump_damping").editor
    type_in(user, mass.editor.field, "1300")
    switch(user)
    assert setups.vehicle["chassis.mass"] == 1300 and mass.editor.field.text() == "2866"
    type_in(user, damper.field, "20")
    switch(user)
    assert setups.vehicle["suspension.front.bump_damping"] == pytest.approx(20 * LBF / INCH)
    switch(user)
    type_in(user, mass.total.field, "3200")
    user.tap(Qt.Key.Key_Return)
    assert setups.vehicle.total_mass == pytest.approx(3200 * POUND)
    mass.editor.slider.setValue(mass.editor.slider.value() + 7)
    assert setups.vehicle["chassis.mass"] / POUND / 10 == pytest.approx(
        round(setups.vehicle["chassis.mass"] / POUND / 10)
    )
    setups.edit({"suspension.front.compliance_steer": "0.02 deg/kN"})
    assert panel.row("suspension.front.compliance_steer").editor.field.text() == "0.089"
    type_in(user, damper.field, "99999")
    user.tap(Qt.Key.Key_Return)
    assert "99999 lbf·s/in is out of range" in panel.help.text()

    before, curve = setups.vehicle["engine.torque_curve"], panel.row("engine.torque_curve").editor
    first, *others = curve.field.text().split("; ")
    type_in(user, curve.field, "; ".join([first.partition(":")[0] + ": 150", *others]))
    user.tap(Qt.Key.Key_Return)
    after = setups.vehicle["engine.torque_curve"]
    assert after[0][1] == pytest.approx(150 * LBF * 12 * INCH) and after[1:] == before[1:]

    lab = user.feature(Suspensions).show_lab()
    point = lab.grid.names[0]
    inches = round(lab.editor.corner.points[point][2] / INCH, 1)
    lab.grid.item(0, 3).setText(f"{inches}")
    assert lab.editor.corner.points[point][2] == pytest.approx(inches * INCH)
    lab.editor.reset()


def test_forms_keep_their_values_to_the_bit_and_read_new_ones_in_us_units(user):
    docks = user.context.layout.docks
    sweep, form = docks.show("Sweep"), docks.contents("Optimise").form
    sweep.chooser.choose("step-steer")
    form.goals[0].choose("braking.distance_100_0", "target")
    form.goals[0].field.show_text("40")
    user.context.actions["new_vehicle"].trigger()
    dialog = user.feature(NewVehicle).dialog
    dialog.form.fields["mass"].setText("1234.5")
    dialog.form.fields["power"].setText("200 PS")
    dialog.reject()
    fields = sweep.chooser.fields["speed"], form.goals[0].field, dialog.form.fields["mass"]

    def read():
        ends, options = sweep.ranges[0].span(), sweep.chooser.options()
        return ends, options, form.goals[0].value(), dialog.form.typed()

    before = read()
    switch(user)
    assert [each.text() for each in fields] == ["62.137", "131.23", "2721.6"] and read() == before
    sweep.chooser.choose("braking")
    sweep.chooser.choose("step-steer")  # a default that is first shown in US units
    assert sweep.chooser.options() == before[1]
    fields = sweep.chooser.fields["speed"], *fields[1:]
    switch(user)
    assert [each.text() for each in fields] == ["100", "40", "1234.5"] and read() == before

    switch(user)
    for field, text in zip(fields, ("50", "120", "3000"), strict=True):
        field.selectAll()
        user.bot.keyClicks(field, text)
    for _ in range(2):
        switch(user)
        assert sweep.chooser.options()["speed"] == pytest.approx(50 * MPH)
        assert form.goals[0].value() == pytest.approx(120 * 12 * INCH)
        assert dialog._estimate().vehicle.total_mass == pytest.approx(3000 * POUND, rel=1e-3)


@pytest.mark.parametrize(
    ("formula", "value", "unit"),
    [
        ("0 * fl.fz + '100 lbf'", 100, "lbf"),
        ("0 * speed + '50 mph' in km/h", 50, "mph"),
        ("'3 lbf' * '2 s'", 6, "lbf·s"),
        ("0 * fl.temperature + '100 degC' in degC", 212, "°F"),
        ("fl.temperature - fl.temperature", 0, "K"),
    ],
)
def test_a_maths_channel_is_shown_in_us_units(user, formula, value, unit):
    switch(user)
    user.let_run(0.1)
    dialog = MathsDialog(user.context.channels, user.window)
    dialog.name.setText("mine")
    dialog.formula.setText(formula)
    dialog.save_button.click()
    assert dialog.outcome.text() == f"From {value} to {value} {unit}"
    (plots := user.feature(Plots).panel).set_shown("mine")
    plot, stored = plots.plots[-1], user.context.channels.try_formula("mine", formula)["mine"][0]
    assert pretty(plot.unit) == unit and stored * plot.factor + plot.offset == pytest.approx(value)


def test_a_tie_says_that_it_is_in_si_and_shows_its_value_in_the_chosen_units(user):
    tie = user.context.layout.docks.show("Optimise").form.add_tie()
    tie.box.setEditText("chassis.mass")
    tie.formula.setText("1000 + '100 lb'")
    assert "SI units, to give kg" in tie.outcome.text() and "1045 kg" in tie.outcome.text()
    switch(user)
    assert "SI units, to give kg" in tie.outcome.text() and "2305 lb" in tie.outcome.text()


def test_the_menu_shows_the_key_that_no_input_method_takes(user):
    assert user.context.actions["us_units"].shortcut().toString() == "Ctrl+Shift+I"
    user.tap(Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    assert unit_system.unit_system() == "us"


def test_the_choice_is_stored_and_the_command_line_overrules_it_without_changing_it(
    start, monkeypatch
):
    user = start()
    user.tap(Qt.Key.Key_U, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    user.leave()
    monkeypatch.setattr(unit_system, "_system", "")  # as in a new process
    user = start()
    assert unit_system.unit_system() == "us" and user.context.actions["us_units"].isChecked()
    user.leave()
    wb.set_unit_system("metric")
    start().leave()
    assert unit_system.unit_system() == "metric" and Settings.load().units == "us"
