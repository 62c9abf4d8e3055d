"""Teaching from the keyboard, counting votes, and putting a lesson on paper."""

import base64
import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QImage, QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QMessageBox

import workbench as wb
from presets.text import unit_system
from tests.paths import ROOT
from ui.app.layout.navigation import tab_stops
from ui.cli import lessons as command
from ui.features.lessons import marks, run_painter
from ui.features.lessons.experiment_painter import ExperimentPainter, Slide
from ui.features.lessons.feature import Lessons
from ui.features.lessons.player import Phase
from ui.features.lessons.worksheet.writing import write_handout
from ui.widgets.theme import PROJECTOR
from workbench.lessons.experiment import run_step

Key = Qt.Key
SAMPLE = ROOT / "tests/samples/lesson-1-figures.toml"
pytestmark = pytest.mark.usefixtures("qapp")


def teach(user, lesson, step=0):
    user.feature(Lessons).open_lesson(lesson)
    session = user.feature(Lessons).session
    session.player.go_to(step)
    user.until(lambda: session.player.settled, 180)
    return session


def paint(outcome, slide):
    image = QImage(610, 460, QImage.Format.Format_RGB32)  # a projected page, before it is magnified
    with ThreadPoolExecutor(1) as renderer, QPainter(image) as painter:
        experiment = ExperimentPainter(outcome, PROJECTOR, renderer)
        experiment.paint(painter, QSize(610, 460), outcome.step.rest, True, slide)


@pytest.mark.slow
def test_a_class_votes_from_the_keyboard_and_no_vote_is_lost(user, tmp_path, monkeypatch):
    session = teach(user, "understeer-oversteer", 1)  # which has the longest text
    player, panel, page = session.player, session.panel, session.page
    user.tap(Key.Key_F11)
    user.until(lambda: player.presenting)
    for key in (Key.Key_1, Key.Key_V, Key.Key_3, Key.Key_3, Key.Key_5):
        user.tap(key)
    stops = [*tab_stops(page), *tab_stops(panel)]
    assert {*panel.choices[:3], panel.controls, panel.next, session.examine} <= set(stops)
    assert all(QAccessible.queryAccessibleInterface(s).text(QAccessible.Text.Name) for s in stops)
    for _ in range(stops.index(panel.rows[1].votes)):
        user.tap(Key.Key_Tab)
    assert user.focus is panel.rows[1].votes and user.context.layout.navigation.ring.isVisible()
    user.bot.keyClicks(user.focus, "18")
    user.tap(Key.Key_PageDown)
    user.tap(Key.Key_PageDown)
    user.tap(Key.Key_2)  # too late
    assert (player.phase, player.guess, player.answers.votes) == (Phase.EXPLAIN, 1, [0, 18, 2])
    assert "90% right" in panel.tally.text()
    assert "B: Rear-wheel drive, the right answer" in panel.choices[1].accessibleName()

    def is_laid_out():
        page.picture.repaint()
        for text in (panel.ask, panel.explanation):
            assert text.visibleRegion().boundingRect().height() == text.height() > 0
        pictures = page.picture.experiment.pictures
        zoom = page.picture.width() / (max(each.right() for each in pictures) + 1)
        area = sum(each.width() * each.height() for each in pictures) * zoom**2
        return area >= 0.5 * user.window.width() * user.window.height()

    user.bot.wait(50)  # or it might pass with the layout from before
    user.until(is_laid_out)

    monkeypatch.setattr(unit_system, "_system", "us")
    user.feature(Lessons).set_theme(user.context.themes.current)
    user.until(lambda: "mph" in panel.explanation.text())
    user.tap(Key.Key_Escape)
    assert not user.window.isFullScreen()

    user.answer(tmp_path / "key.pdf")
    user.context.actions["save_key"].trigger()
    user.until(lambda: panel.message.text() == "Saved key.pdf", 60)
    assert b"/MediaBox [0 0 612" in (tmp_path / "key.pdf").read_bytes()  # Letter

    user.feature(Lessons).close_lesson()
    user.answer(QMessageBox.StandardButton.Cancel)
    assert not user.feature(Lessons).may_close()
    user.answer(path := tmp_path / "votes.csv")
    user.context.actions["save_answers"].trigger()
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    assert [row["votes"] for row in rows] == ["0", "18", "2"] and user.feature(Lessons).may_close()


@pytest.mark.parametrize("slide", [Slide.PICTURES, Slide.CHARTS])
def test_each_bold_number_is_painted_once_and_covers_no_other(monkeypatch, slide):
    painted = []
    monkeypatch.setattr(marks, "_paint_tag", lambda _p, box, tag, _t: painted.append((box, tag)))
    paint(outcome := run_step(wb.load_lesson("slip-ratio").steps[0]), slide)
    bold = [number for each in outcome.findings for number in each.parts[1::2]]
    assert sorted(tag.number for _, tag in painted) == sorted(bold)
    assert not [a for a, _ in painted for b, _ in painted if a is not b and a.intersects(b)]


def test_the_pictures_show_how_much_sooner_abs_stops(monkeypatch):
    places = []

    def note(_painter, camera, frame, *_rest):
        places.append((camera.point(frame.centre).x(), camera.scale))

    monkeypatch.setattr(run_painter, "paint_forces", note)
    paint(outcome := run_step(wb.load_lesson("slip-ratio").steps[1]), Slide.PICTURES)
    (locked, scale), (eased, _) = places
    gap = outcome.measures["locked_distance"] - outcome.measures["eased_distance"]
    assert (locked - eased) / scale == pytest.approx(gap, rel=0.05) and 60 < locked - eased < 610


@pytest.mark.slow
def test_a_worksheet_keeps_the_answers_for_its_key(tmp_path):
    sheet, key = tmp_path / "sheet.html", tmp_path / "key.html"
    command.lesson(str(SAMPLE), worksheet=sheet, key=key)
    [outcome], (sheet, key) = wb.run_lesson(SAMPLE), (p.read_text("utf-8") for p in (sheet, key))
    for page in (sheet, key):
        assert "Stopping &lt;soon&gt; &amp; safely" in page and "<i>further</i>" in page
        images = re.findall(r'src="data:image/png;base64,(.*?)"', page)
        assert len(images) == page.count("src=") == 3  # a chart, an equation and a free body
        for image in images:
            assert np.asarray(Image.open(io.BytesIO(base64.b64decode(image)))).std() > 5
    assert "The answer is B" in key and "☑" not in sheet and "Read from the charts" in sheet
    for mark in outcome.marks:
        assert mark.text in key and (mark.text in sheet) == (mark.measure == "slowing")  # a given


@pytest.mark.slow
def test_a_pdf_has_a_sheet_of_questions_and_one_for_each_step(tmp_path):
    lesson = wb.load_lesson("slip-ratio")
    outcomes = wb.run_lesson(lesson)
    write_handout(lesson, outcomes, path := tmp_path / "sheet.PDF", is_key=False)
    data = path.read_bytes()
    assert len(re.findall(rb"/Type /Page\b", data)) == 4 and b"/MediaBox [0 0 595" in data  # A4
    with pytest.raises(wb.InputError, match=r"as \.html or \.pdf"):
        write_handout(lesson, outcomes, tmp_path / "sheet.docx", is_key=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "title", "first", "pages"),
    [("p", "Worksheet", 0, 2), ("p", "Worksheet", 2, 1), ("k", "Answer Key", 0, 1)],
)
def test_a_key_press_prints_the_chosen_pages_on_the_chosen_paper(
    user, monkeypatch, tmp_path, key, title, first, pages
):
    def choose(dialog):
        assert dialog.windowTitle() == f"Print the {title}"
        dialog.printer().setOutputFileName(str(path))
        dialog.printer().setPageSize(QPageSize(QPageSize.PageSizeId.A5))
        dialog.printer().setFromTo(first, first)
        return 1

    path = tmp_path / "printed.pdf"
    monkeypatch.setattr(QPrintDialog, "exec", choose)
    teach(user, SAMPLE)
    user.tap(key, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    user.until(path.exists, 60)
    data = path.read_bytes()
    assert len(re.findall(rb"/Type /Page\b", data)) == pages and b"/MediaBox [0 0 420" in data
