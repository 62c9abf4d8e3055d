import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

import workbench as wb
from tests.workbench.studies.logs import as_log, weave
from ui.features.fit.feature import Fit
from ui.features.what_if.feature import WhatIf
from ui.features.what_if.outcome_view import _cells
from ui.widgets.named_list import tick
from workbench.studies.fitting.fitter import Fitter

FRONT = "tyres.front.cornering_stiffness"


@pytest.fixture(scope="module")
def log(coupe):
    return as_log(weave(coupe.with_values({FRONT: 14}), 5), noise=0.02)


@pytest.mark.slow
def test_a_log_is_fitted_shown_and_saved(user, log, tmp_path, monkeypatch):
    log.save(tmp_path / "second.csv")
    user.context.runs.pin(log, "first.csv")
    user.context.actions["fit"].trigger()
    panel, plots = user.feature(Fit).panel, user.feature(Fit).plots
    panel.add_file(tmp_path / "second.csv")
    user.until(lambda: len(panel.form.logs) == 2 and plots.matches)
    assert [each.name for each in plots.overlay.chart.series] == ["Log", "coupe"]
    tick(list(panel.form.log_list.rows())[1], False)
    panel.form.vary(FRONT)
    panel.buttons["fit"].click()
    assert panel.buttons["cancel"].isVisible() and panel.bar.isVisible()
    user.until(lambda: panel.idle, 120)
    assert panel.found.values[FRONT] == pytest.approx(14, rel=0.01)
    assert plots.log.currentText() == "second.csv (kept out)"
    assert [each.name for each in plots.overlay.chart.series] == ["Log", "Before", "After"]
    before, after = (each.y.std() for each in plots.residuals.chart.series)
    assert after < before / 5
    assert "RMS error, kept out" in [row.text(0) for row in panel.view.table.rows()]

    user.let_paint(2)
    at, no = QPointF(plots.overlay.rect().center()), Qt.KeyboardModifier.NoModifier
    turn = QPoint(), QPoint(0, 600), Qt.MouseButton.NoButton, no, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(plots.overlay, QWheelEvent(at, at, *turn, False))
    time = plots.residuals.chart.series[0].x
    assert time[-1] - time[0] == pytest.approx(5 * 0.8**5, abs=0.05)

    for name, file in (("save", "mine.toml"), ("report", "fit.html")):
        user.answer(tmp_path / file)
        panel.buttons[name].click()
    assert wb.load_vehicle(tmp_path / "mine.toml") == panel.found.vehicle
    assert "second.csv, kept out" in (tmp_path / "fit.html").read_text(encoding="utf-8")
    panel.buttons["load"].click()
    assert user.context.setups.vehicle == panel.found.vehicle

    fit = Fitter.fit  # it waits, or it might end before Cancel is pressed
    monkeypatch.setattr(Fitter, "fit", lambda fitter: panel.cancelled.wait(60) and fit(fitter))
    panel.buttons["fit"].click()
    panel.buttons["cancel"].click()
    user.until(lambda: panel.idle, 60)
    assert not panel.found.finished and "stopped early" in panel.view.notices.toPlainText()
    panel.form.add_log("bare", as_log(weave("coupe", 2), ("speed", "ay")))
    plots.log.setCurrentIndex(2)
    user.until(lambda: "bare: it has no steering channel" in panel.message.text())


@pytest.mark.slow
def test_what_if_keeps_a_pinned_log_on_show_and_its_error_follows_the_slider(user, coupe, log):
    runs, feature = user.context.runs, user.feature(WhatIf)

    def errors_after(change):
        feature.dock.setups.edit(change)
        user.until(lambda: not feature.dock.job.pending)
        before, after, _ = dict(feature.dock.view.lines)["yaw_rate error, °/s"]
        feature.dock.revert.click()
        return float(before), float(after)

    runs.pin(log, "day.csv")
    feature.ask()
    user.until(lambda: feature.dock.study)
    before, after = errors_after({FRONT: 14})
    assert before == pytest.approx(57.296 * wb.compare(coupe, log).errors["yaw_rate"], abs=0.002)
    assert after < before / 5 and runs.reference is log

    runs.show_run(wb.simulate(coupe, **wb.log_inputs(log, coupe)), "its inputs")
    feature.ask()
    user.until(lambda: feature.dock.study)
    before, after = errors_after({FRONT: 14})
    assert after < before / 3 and runs.comparison.reference.title == "day.csv"
    assert runs.reference["ay"][::3] == pytest.approx(log["ay"])


def test_what_if_shows_a_temperature_from_its_own_zero():
    assert _cells(wb.Metric("Tread", "K", "degC"), 353.15, 363.15) == ["80.00", "90.00", "+10.00"]
