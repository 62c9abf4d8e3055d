"""Marked numbers, equations, emphasis, units and the tally."""

import csv
import io
import re

import pytest

import workbench as wb
from presets.text import unit_system
from tests.paths import ROOT
from workbench.lessons.experiment import run_step
from workbench.lessons.tally import Tally
from workbench.lessons.wording import as_html

PATH = ROOT / "tests/samples/lesson-1-figures.toml"
SAMPLE = PATH.read_text(encoding="utf-8")
ONE_RUN = """[[step]]
title = "Roll"
ask = "How?"
duration = 0.1
start.speed = 10
set.tyres.front = { thermal = true, heat.start_temperature = "100 degC" }
explain = ["{it}"]
"""


@pytest.fixture
def run(tmp_path):
    def run(text):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return wb.run_lesson(tmp_path / "mine.toml")[0]

    return run


def test_runs_and_measures_are_named_in_any_script_and_each_number_finds_its_place():
    [outcome] = wb.run_lesson(PATH)
    assert outcome.holds and [each.label for each in outcome.trials] == ["Медленно", "80 km/h"]
    short, long, slowing, predicted = outcome.marks
    assert (short.run, short.chart, short.axis, short.label) == (0, 0, "x", "Stops in")
    assert (long.run, long.axis) == (1, "x") and long.y < 0.1
    assert long.x == pytest.approx((80 / 3.6) ** 2 / (2 * 9.81), rel=0.06)
    assert (slowing.axis, slowing.y) == ("", pytest.approx(outcome.runs["快"]["speed"][240]))
    assert (predicted.run, predicted.chart, predicted.label) == (1, None, "Predicted")


def test_the_equation_s_numbers_follow_a_slider_and_the_units(monkeypatch):
    step = wb.load_lesson(PATH).steps[0]
    assert "80.0\u00a0km/h" in run_step(step).equation
    assert "54.0\u00a0km/h" in run_step(step, {"start.speed": 15}).equation
    monkeypatch.setattr(unit_system, "_system", "us")
    outcome = run_step(step)
    feet = outcome.measures["short"] / 0.3048
    assert "49.7\u00a0mph" in outcome.equation and f"{feet:.1f}\u00a0ft" in outcome.findings[0].text


@pytest.mark.parametrize("name", ["tyre-temperature", "downforce", "springs-and-dampers"])
def test_no_metric_unit_is_left_in_a_lesson_in_us_units(monkeypatch, name):
    monkeypatch.setattr(unit_system, "_system", "us")
    for outcome in wb.run_lesson(name):
        step = outcome.step
        asked = map(as_html, (step.ask, *step.choices, *(each.label for each in step.trials)))
        said = " ".join([*asked, *(each.text for each in outcome.findings), outcome.equation])
        assert not re.search(r"\d\s(k?m|[cm]m|k?N|kg|kW|bar|°C)\b", said)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*one* and **two**.", "<i>one</i> and <b>two</b>."),
        ("2 * 3 * 4 N*m*s <b>", "2 * 3 * 4 N*m*s &lt;b&gt;"),
        ("这是*重点*。", "这是<i>重点</i>。"),
        (("*only ", "5 s", "* left"), "<i>only <b>5 s</b></i> left"),
    ],
)
def test_stars_give_emphasis_and_markup_stays_text(text, html):
    assert as_html(text) == html


@pytest.mark.parametrize(
    ("formula", "shown", "notice"),
    [
        ("speed[0] in lb", "10.0 m/s", "is in m/s, so it cannot be shown in lb"),
        ("(speed * total_mass)[0] in N", "14000 N·s", "is in N·s, so it cannot be shown in N"),
        ("fl.contact[0] in m", "1.00", "has no unit"),
        ("(speed + x)[0]", "10.0", "cannot add values in different units"),
        ("(fl.temperature - '60 degC')[0] in degC", "40.0 K", "a difference of temperatures"),
        ("fl.temperature[0] in degF", "212 °F", ""),
        ("total_mass * '1 g' in lb", "3090 lb", ""),
        ("engine.idle in rpm", "850 rpm", ""),
        ("engine.idle - '800 rpm' in rpm", "50.0 rpm", ""),
        ("engine.idle - 800 in rpm", "50.0 rpm", ""),
        ("engine.idle * '100 N*m' in kW", "8.90 kW", ""),
        ("engine.idle / '850 rpm'", "1.00", ""),
        ("engine.idle * 0.10472 * '100 N*m' in kW", "8.90 kW", "as a plain number of rpm"),
        ("engine.idle * '50 %' * '100 N*m' in kW", "4.45 kW", ""),
        ("engine.idle / 2 in rpm", "425 rpm", ""),
        ("2 * speed[0] in lb", "20.0 m/s", "is in m/s, so it cannot be shown in lb"),
        ("speed[0] / 2 in s", "5.00 m/s", "a factor that has a unit goes in quotes"),
        ("speed[0] / '2 m/s^2' in s", "5.00 s", ""),
        ("sqrt(4 * speed[0]^(1 + 1)) + 1 in m", "21.0 m/s", "is in m/s"),
        ("max(abs(-speed / 2))^2 in m", "25.0 m²/s²", "is in m²/s²"),
        ("(2 * speed + 3 * x)[0]", "20.0", "cannot add values in different units"),
        ("speed[x[0]]", "10.0", "[time] is in s, not in m"),
        ("(2 * (fl.temperature - '60 degC'))[0] in degC", "80.0 K", "a difference of temperatures"),
        ("9.81 * total_mass in kN", "13.7 kN", ""),
        ("speed[0]^fl.contact[0] in m", "10.0 m", ""),
        ("2 * 3 in m", "6.00 m", ""),
    ],
)
def test_a_formula_in_the_wrong_unit_is_reported_and_shown_in_its_own(run, formula, shown, notice):
    outcome = run(f'{ONE_RUN}measure.it = "{formula}"')
    assert outcome.findings[0].text.replace("\u00a0", " ") == shown
    assert [notice in each for each in outcome.notices] == [True] * bool(notice)


@pytest.mark.parametrize(("limit", "holds"), [("800 rpm", True), ("900 rpm", False)])
def test_a_check_compares_an_engine_speed_with_one_in_quotes(run, limit, holds):
    check = f"idle > '{limit}' and 9.81 * total_mass > '1 N'"
    text = ONE_RUN.replace('["{it}"]', f'[{{ say = "So.", check = "{check}" }}]')
    assert run(f'{text}measure.idle = "engine.idle in rpm"').holds is holds


@pytest.mark.parametrize(("first", "is_noticed"), [("2 * speed[0]", True), ("20", False)])
def test_a_measure_hands_on_a_unit_that_it_does_not_state(run, first, is_noticed):
    outcome = run(f'{ONE_RUN}measure.first = "{first}"\nmeasure.it = "first * time[0.1] in kg"')
    assert ["is in m," in each for each in outcome.notices] == [True] * is_noticed


def test_a_chart_and_a_check_in_the_wrong_unit_are_reported(run):
    outcome = run(SAMPLE.replace('"speed in km/h"', '"speed in lb"').replace("4 * short", "pace"))
    assert [each.split(":")[0] for each in outcome.notices] == ["chart 1", "explain 1"]
    assert outcome.step.plots[0].ys[0].shown_in == "m/s"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@pace", "@pase", "equation: numbers: unknown measure 'pase'"),
        ("{2a}'", "{2a'", "equation: law: its braces do not pair up"),
        ("v^2}", "v^2^2}", "cannot be typeset"),
        ("'d = ", r"'\def\a{b} d = ", "cannot define commands"),
        ("'d = ", "'@pace = ", "law: it is in symbols"),
        ("measure {μακριά}", "measure {far}", "equation: title: unknown measure 'far'"),
        ('of = "fl"', 'of = "front"', "free_body: of: "),
        ('at = "1 s"', 'at = "4 s"', "free_body: at: '4 s' is out of range"),
        ('short = "Stops', 'shirt = "Stops', "mark: unknown measure 'shirt'"),
        ("chart = 1", "chart = 2", "mark: slowing: chart: 2 is out of range"),
        ('at = "1"', 'at = "快.x"', "mark: slowing: at: it changes with time"),
    ],
)
def test_a_mistake_in_a_figure_is_named_with_its_place(run, old, new, message):
    assert old in SAMPLE
    with pytest.raises(wb.InputError, match=f"(?s)step 1: .*{re.escape(message)}"):
        run(SAMPLE.replace(old, new, 1))


def test_the_tally_sums_a_lesson_and_lists_each_choice():
    tally, lesson, other = Tally(), wb.load_lesson("slip-ratio"), wb.load_lesson(PATH)
    tally.of(lesson, 1).votes[:] = 6, 3, 1
    tally.of(other, 0).guess = 1
    tally.of(lesson, 0).votes[1], tally.of(lesson, 0).guess = 10, 2
    assert tally.summary(lesson) == "Right predictions: 1 of 1. Right votes: 16 of 20 (80%)."
    rows = list(csv.DictReader(io.StringIO(tally.to_csv())))
    assert [row["step"] + row["letter"] for row in rows[:6]] == ["1A", "1B", "1C", "2A", "2B", "2C"]
    assert sum(int(row["votes"]) * int(row["right"]) for row in rows) == 16
    assert [rows[6][key] for key in ("choice", "right", "predicted")] == [
        "'=Twice as far",
        "0",
        "1",
    ]
