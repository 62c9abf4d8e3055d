import gc
import re
import threading
import weakref

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QProgressDialog

import workbench as wb
from ui.app.settings import Settings
from ui.features.lessons.animation.encoding import Animation, CancelledError, write_animation
from ui.features.lessons.animation.exporter import ClipDialog
from ui.features.lessons.experiment_painter import Slide
from ui.features.lessons.feature import Lessons
from ui.features.lessons.player import Phase
from ui.features.replay.feature import Replay
from ui.features.tyres.feature import Tyres
from ui.widgets.theme import DARK
from workbench.lessons.experiment import run_step

Key = Qt.Key
COMPILING = 180  # s


def teach(user, lesson, step=0):
    user.feature(Lessons).open_lesson(lesson)
    session = user.feature(Lessons).session
    session.player.go_to(step)
    user.until(lambda: session.player.settled, COMPILING)
    return session


def click(user, widget):
    user.bot.mouseClick(widget, Qt.MouseButton.LeftButton)


def seen(widget):
    return np.asarray(Image.fromqimage(widget.grab().toImage()).convert("RGB")).astype(int)


def shown_docks(window):
    return {name for name, dock in window.context.layout.docks.by_name.items() if dock.isVisible()}


@pytest.mark.slow
def test_a_class_predicts_watches_and_is_told_the_measured_numbers(user):
    window, before = user.window, shown_docks(user.window)
    session = teach(user, "friction-circle", 1)
    player, panel, screen = session.player, session.panel, session.page.picture
    assert shown_docks(window) == {"Lesson"} and window.context.controller.paused
    assert not panel.explanation.text() and "✓" not in "".join(c.text() for c in panel.choices)
    assert user.count(seen(screen)[: screen.height() * 2 // 5], DARK.patch_force) < 20
    click(user, panel.choices[0])
    click(user, panel.next)
    user.until(lambda: player.time > 0.1)
    user.tap(Key.Key_P)
    assert not player.playing and player.phase is Phase.WATCH and window.context.controller.paused
    user.tap(Key.Key_PageDown)
    assert (
        f"<b>{player.outcome.measures['after'] / 1000:.2f}\u00a0kN</b>" in panel.explanation.text()
    )
    assert [each.text() for each in panel.choices if each.isVisible()] == ["A ✗", "C ✓"]
    pixels = seen(screen)
    for half in np.array_split(pixels[: len(pixels) // 2], 2, axis=1):
        assert user.count(half, DARK.patch_force) > 100
    assert all(
        user.count(pixels[len(pixels) * 3 // 5 :], colour) > 200 for colour in DARK.curves[:2]
    )
    user.tap(Key.Key_PageDown)
    assert (player.index, player.slide) == (1, Slide.FREE_BODY)
    user.tap(Key.Key_PageDown)
    assert (player.index, player.phase) == (2, Phase.PREDICT)
    window.context.actions["close_lesson"].trigger()
    assert shown_docks(window) == before and window.context.viewport.isVisible()
    user.let_run(0.1)
    user.tap(Key.Key_P)
    assert window.context.controller.paused


@pytest.mark.slow
def test_a_slider_runs_it_again_and_a_claim_that_fails_is_marked(user):
    session = teach(user, "weight-transfer", 1)
    player, panel = session.player, session.panel
    for _ in range(2):
        user.tap(Key.Key_PageDown)
    assert "Not borne out" not in panel.explanation.text()
    panel.sliders.form.editors["tyres.front.load_sensitivity"].slider.setValue(0)
    user.until(lambda: player.settled)
    assert panel.explanation.text().count("Not borne out") == 2
    assert "✓" not in "".join(each.text() for each in panel.choices)
    click(user, panel.sliders.reset)
    user.until(lambda: player.settled)
    assert player.outcome.holds and not user.context.setups.active.unsaved


@pytest.mark.slow
def test_only_taking_the_controls_touches_the_set_up_and_it_asks_first(user):
    window, setups = user.window, user.context.setups
    setups.edit({"chassis.mass": 1777})
    session = teach(user, "weight-transfer", 1)
    asked = user.answer(QMessageBox.StandardButton.Cancel)
    click(user, session.panel.controls)
    assert "Save the changes" in asked[0] and session.on_page
    assert setups.vehicle["chassis.mass"] == 1777 and setups.active.undo

    user.answer(QMessageBox.StandardButton.Discard)
    click(user, session.panel.controls)
    assert not window.context.controller.paused
    assert shown_docks(window) == {"Lesson", "Forces"} and window.context.viewport.isVisible()
    window.context.controller.set_paused(True)
    user.activate()
    user.hold(Key.Key_A)
    user.step_for(0.5)
    assert user["speed"] > 15 and user["yaw_rate"] > 0.05
    user.release(Key.Key_A)
    window.context.controller.set_paused(False)
    session.panel.sliders.form.editors["tyres.front.load_sensitivity"].slider.setValue(0)
    assert user.drive.vehicle["tyres.front.load_sensitivity"] == 0 and not setups.active.unsaved
    click(user, session.panel.next)
    assert session.on_page and window.context.controller.paused
    click(user, session.examine)
    assert (
        window.context.runs.recording() is session.player.outcome.runs["run"]
        and not session.on_page
    )
    window.feature(Lessons).close_lesson()
    assert (
        setups.vehicle == wb.load_vehicle("coupe") and window.context.controller.map.name == "flat"
    )


@pytest.mark.slow
def test_a_copy_reloads_as_it_is_saved_and_survives_a_mistake(user, tmp_path):
    session, path = teach(user, "why-240-hz"), tmp_path / "mine.toml"
    user.answer(path)
    user.context.actions["copy_lesson"].trigger()
    assert user.feature(Lessons).lesson.path == path
    text = path.read_text().replace("The tyre touches", "<i>It</i> touches")
    path.write_text(text.replace("{contact:0}", "{kontact}"))
    user.until(lambda: "did you mean 'contact'" in session.panel.message.text())
    assert session.player.step.title == "A bounce that goes wrong"
    path.write_text(text)
    user.until(lambda: not session.panel.message.isVisible() and session.player.settled)
    for _ in range(2):
        click(user, session.panel.next)
    assert "&lt;i&gt;It&lt;/i&gt; touches" in session.panel.explanation.text()


@pytest.mark.slow
def test_presenting_magnifies_the_view_and_leaves_nothing_behind(user):
    window, before = user.window, shown_docks(user.window)
    user.tap(Key.Key_K)
    user.tap(Key.Key_F11)
    user.let_paint(2)
    scale, viewport = window.context.themes.current.scale, window.context.viewport
    assert window.isFullScreen() and scale >= 1.4 and not shown_docks(window)
    assert viewport.prepared.views[0].camera.rect.width() == round(viewport.width() / scale)
    pad = next(place for binding, place in viewport.touch.pads.items() if binding.pad == "Go")
    at = QPoint(round(pad.center().x() * scale), round(pad.center().y() * scale))
    user.bot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=at)
    user.until(lambda: user["throttle"] > 0)
    user.bot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=at)
    session = teach(user, "slip-angle")
    assert seen(session.page).mean() > 200
    user.leave()
    assert (
        window.context.themes.current is DARK
        and not window.isFullScreen()
        and Settings.load().theme == "dark"
    )
    assert {
        name for name, dock in window.context.layout.docks.by_name.items() if not dock.isHidden()
    } == before


@pytest.mark.slow
def test_an_explanation_rests_on_the_instant_that_its_step_names(user):
    session = teach(user, "torque", 2)
    for _ in range(2):
        user.tap(Key.Key_PageDown)
    assert session.player.time == 0.6 and session.page.play.text() == "Replay"
    pixels = seen(session.page.picture)
    assert user.count(pixels[: len(pixels) // 2], DARK.patch_force) > 100
    session.player.set_playing(True)
    assert session.player.time == 0


@pytest.mark.slow
def test_a_class_that_drives_restarts_at_speed_and_the_map_is_given_back(user):
    window, own = user.window, user.context.controller.map
    session = teach(user, "friction-circle")
    session.take_controls(0)
    assert session.panel.circles.isVisible() and shown_docks(window) == {"Lesson"}
    assert not window.context.viewport.hint and "throttle" in session.panel.keys.text()
    window.context.actions["reset"].trigger()
    user.step_for(0.1)
    assert user["speed"] == pytest.approx(20, abs=1) and window.context.controller.map is not own
    window.feature(Lessons).close_lesson()
    assert window.context.controller.map is own
    window.context.actions["reset"].trigger()
    user.step_for(0.1)
    assert user["speed"] < 1


@pytest.mark.slow
def test_a_presentation_has_a_timeline_to_examine_with_and_escape_ends_it(user):
    window, session = user.window, teach(user, "weight-transfer", 1)
    assert "F11" in session.present.text()
    click(user, session.present)
    assert window.isFullScreen() and "Esc" in session.present.text()
    click(user, session.examine)
    assert window.feature(Replay).timeline.isVisible()
    click(user, session.panel.next)
    assert not window.feature(Replay).timeline.isVisible()
    user.bot.keyClick(session.page, Key.Key_Escape)
    assert not window.isFullScreen() and window.context.themes.current is DARK
    window.feature(Lessons).close_lesson()
    user.tap(Key.Key_F11)
    assert window.isFullScreen() and "Esc" in window.context.viewport.notice
    user.bot.keyClick(window.context.viewport, Key.Key_Escape)
    assert not window.isFullScreen()


def export(user, path, suffix, start, end):
    def fill_in():
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, ClipDialog)
        dialog.start.setText(start)
        dialog.end.setText(end)
        dialog.speed.setCurrentText("Real time")
        dialog.pixels.setCurrentIndex(0)
        dialog.format.setCurrentIndex(["gif", "webp"].index(suffix))
        user.answer(path)
        dialog.accept()

    QTimer.singleShot(50, fill_in)
    user.context.actions["export_animation"].trigger()


def pictures(path):
    with Image.open(path) as image:
        return [
            np.asarray(each.convert("RGB")).astype(int) for each in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize("suffix", ["gif", "webp"])
@pytest.mark.slow
def test_a_stretch_of_a_run_exports_with_its_arrows(user, tmp_path, suffix):
    inputs = {"time": [0, 1, 1.1], "steer_angle": [0, 0, 0.08]}
    run = wb.simulate("coupe", duration=2, start={"speed": 20}, inputs=inputs)
    user.context.runs.show_run(run, "Turning")
    export(user, tmp_path / "turn", suffix, "0,8", "1.6")
    animation = pictures(tmp_path / f"turn.{suffix}")
    assert len(animation) == 21 and animation[0].shape == (360, 640, 3)
    straight, turning = (
        user.count(each, DARK.patch_force, 50) for each in (animation[0], animation[-1])
    )
    assert turning > straight + 100


@pytest.mark.slow
def test_an_experiment_exports_and_cancelling_keeps_the_old_file(user, tmp_path):
    teach(user, "friction-circle")
    export(user, path := tmp_path / "circle.gif", "gif", "1", "1.2")
    assert len(pictures(path)) == 6 and user.count(pictures(path)[-1], DARK.patch_force) > 100
    old, timer = path.read_bytes(), QTimer(interval=10)

    def cancel():
        if isinstance(bar := QApplication.activeModalWidget(), QProgressDialog):
            bar.close()

    timer.timeout.connect(cancel)
    timer.start()
    export(user, path, "gif", "0", "1.8")
    timer.stop()
    assert path.read_bytes() == old and not list(tmp_path.glob(".*"))


def test_an_animation_keeps_time_and_refuses_what_is_too_long(tmp_path):
    animation = Animation(
        (64, 36), 26, lambda index: Image.new("RGB", (64, 36), (9 * index, 0, 0)), []
    )
    write_animation(animation, tmp_path / "a.webp", lambda _share: None)
    reds = [each[0, 0, 0] for each in pictures(tmp_path / "a.webp")]
    assert reds == pytest.approx(range(0, 234, 9), abs=4)
    with Image.open(tmp_path / "a.webp") as image:
        image.load()
        assert image.info["duration"] == 40
    with pytest.raises(wb.InputError, match=re.escape("up to 60 s")):
        write_animation(animation._replace(length=2000), tmp_path / "b.gif", lambda _share: None)

    def stop(share):
        if share > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        write_animation(animation, tmp_path / "b.gif", stop)
    assert [each.name for each in tmp_path.iterdir()] == ["a.webp"]


@pytest.mark.slow
def test_the_question_shows_while_its_runs_are_prepared_and_another_lesson_need_not_wait(
    user, monkeypatch
):
    began, compiled = threading.Event(), threading.Event()

    def slowly(step, changes):
        if step.title == "Which way is strongest?":
            began.set()
            compiled.wait(COMPILING)
        return run_step(step, changes)

    monkeypatch.setattr("ui.features.lessons.player.run_step", slowly)
    user.feature(Lessons).open_lesson("friction-circle")
    session = user.feature(Lessons).session
    try:
        user.until(began.is_set)
        click(user, session.panel.choices[2])
        assert session.panel.ask.isVisible() and session.player.guess == 3
        user.feature(Lessons).open_lesson("why-240-hz")
        user.until(lambda: session.player.settled)
        assert session.player.outcome.step.title.startswith("A bounce") and user.context.jobs.busy
    finally:
        compiled.set()
    user.until(lambda: not user.context.jobs.busy)
    assert session.player.outcome.step is session.player.step


@pytest.mark.slow
def test_a_lesson_lets_go_of_the_runs_that_it_no_longer_shows(user):
    def run_on_show():
        user.until(lambda: user.feature(Lessons).session.player.settled)
        user.feature(Lessons).session.page.repaint()
        return weakref.ref(user.feature(Lessons).session.player.outcome.runs["run"])

    def is_gone(run):
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return run() is None

    teach(user, "slip-angle")
    first = run_on_show()
    user.feature(Lessons).session.player.go_to(1)
    second = run_on_show()
    assert is_gone(first) and not is_gone(second)
    user.feature(Lessons).close_lesson()
    user.until(lambda: is_gone(second))


@pytest.mark.slow
def test_the_lab_lies_over_a_lesson_and_a_presentation_and_gives_them_back(user):
    window, before = user.window, shown_docks(user.window)
    session, actions = teach(user, "slip-angle"), user.context.actions
    actions["present"].trigger()
    actions["tyre_lab"].trigger()
    actions["light"].trigger()
    assert (
        window.feature(Tyres).lab.isVisible()
        and not shown_docks(window)
        and window.context.themes.current.scale > 1
    )
    actions["tyre_lab"].trigger()
    assert session.on_page and shown_docks(window) == {"Lesson"}
    session.take_controls(0)
    user.let_paint(3)
    keys = session.panel.keys
    assert keys.height() >= keys.heightForWidth(keys.width()) > 0
    actions["workspace_1"].trigger()
    assert shown_docks(window) == before and window.context.themes.current is DARK
    assert (
        window.feature(Replay).timeline.isVisible() and window.context.actions.tool_bar.isVisible()
    )


@pytest.mark.slow
def test_no_part_of_a_lesson_makes_the_window_outgrow_a_small_screen(user):
    window = user.window
    window.resize(1280, 720)
    session = teach(user, "weight-transfer", 2)
    for act in (lambda: session.take_controls(0), window.feature(Lessons).close_lesson):
        act()
        user.let_paint(3)
        assert window.size().toTuple() == (1280, 720)
