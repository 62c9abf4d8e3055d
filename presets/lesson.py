"""A lesson file: steps that each ask for a prediction, run an experiment and explain it."""

import keyword
import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from presets import documents
from presets.checking import about, check
from presets.entries import Entries
from presets.files import PathLike, as_path, read_text
from presets.formulas import Formula, read_formula
from presets.library import Vehicle, load_vehicle
from presets.preset import SHIPPED
from presets.trials import SHARED, Slider, Trial, TrialReader, inherit, read_slider
from sim.errors import InputError, quoted, unknown
from sim.parameters import choice, number, switch

FOLDER = SHIPPED / "lessons"
MOST_BYTES = 200_000
PLACEHOLDER = re.compile(r"\{\s*([^{}:]*?)\s*(?::\s*(\d)\s*)?\}")  # {name} or {name:decimals}
LETTERS = "ABCDE"  # of the choices
_MOST_STEPS, _MOST_RUNS = 20, 4
_LOOK = ("view", "span", "arrows", "playback", "show", "sliders")  # a lesson's are its steps'
_LESSON_KEYS = ("title", "summary", "panels", "step", *SHARED, *_LOOK)
_STEP_KEYS = ("title", "ask", "choices", "answer", "rest", "run", "measure", "chart", "explain")
_CHART_KEYS = ("title", "x", "x_label", "y", "y_label", "curves", "runs", "circle")
_VIEW = choice("main", ("main", "top", "side", "rear"), "The camera")
_SPAN = number(0, "m", 2, 200, "Ground that a view shows")
_ARROWS = number(1, "", 0.02, 50, "Length of the arrows, over the usual")
_PLAYBACK = number(1, "", 0.01, 4, "Speed of the playback")
_SHOW = choice("", ("contact-patch", "friction-circles"), "An instrument")
_PANEL = choice("", ("parameters", "forces", "tyres", "plots", "circles"), "A dock")


class Claim(NamedTuple):
    say: str
    check: Formula | None


class Plot(NamedTuple):
    title: str
    x: Formula
    x_label: str
    ys: tuple[Formula, ...]
    y_label: str
    curves: tuple[str, ...]  # the names of `ys`, if there are several
    runs: tuple[str, ...]
    circle: bool  # of radius 1


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    ask: str
    choices: tuple[str, ...]
    answer: int  # counted from 1, or 0 for an open question
    trials: tuple[Trial, ...]
    measures: Mapping[str, Formula]
    plots: tuple[Plot, ...]
    claims: tuple[Claim, ...]
    sliders: tuple[Slider, ...]
    view: str
    span: float  # m; 0 fits the vehicle
    arrows: float
    playback: float
    show: str
    rest: float  # s; the instant on show beside the explanation


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    path: Path
    text: str
    title: str
    summary: str
    panels: tuple[str, ...]
    steps: tuple[Step, ...]

    @property
    def shipped(self) -> bool:
        return self.path.parent == FOLDER

    @property
    def source(self) -> str:
        """How messages name it."""
        return self.name if self.shipped else str(self.path)

    @property
    def vehicle(self) -> Vehicle:
        """The first that it uses, as its own file has it."""
        used = (trial.vehicle for step in self.steps for trial in step.trials if trial.vehicle)
        return load_vehicle(next((each.path for each in used), "coupe"))


def _identifier(raw: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", raw) or keyword.iskeyword(raw):
        raise InputError(f"{quoted(raw)} cannot be a name; use one word, such as soft or run_2")
    return raw


def _words(raw: object) -> str:
    return Entries({"text": raw}, ("text",)).text("text", 160, needed=True)


def _read_trials(entries: Entries, given: Mapping[str, Any], reader: TrialReader) -> list[Trial]:
    trials: list[Trial] = []

    def read(raw: object) -> None:
        own = Entries(raw, ("name", "label", *SHARED))
        name = _identifier(own.text("name", 40, needed=True).lower())
        if name in (each.name for each in trials):
            raise InputError(f"two runs are named {name!r}")
        trials.append(reader.read(name, own.text("label", 60) or name, inherit(given, own)))

    entries.each("run", _MOST_RUNS, read)
    return trials or [reader.read("run", "", given)]


def _read_plot(raw: object, trials: list[Trial]) -> Plot:
    entries, by_name = Entries(raw, _CHART_KEYS), {each.name: each for each in trials}
    runs = entries.each("runs", _MOST_RUNS, lambda name: _words(name).lower()) or tuple(by_name)
    if strangers := [name for name in runs if name not in by_name]:
        raise unknown("run", strangers[0], by_name)
    names = set.intersection(*({*by_name[name].channels, *by_name[name].numbers} for name in runs))
    with about("x"):
        x = read_formula(entries.get("x", "time in s"), names)
    ys, curves = (
        entries.each("y", 4, lambda y: read_formula(y, names)),
        entries.each("curves", 4, _words),
    )
    if not ys:
        raise InputError("y: it is missing")
    if curves and len(curves) != len(ys):
        raise InputError(f"curves: {len(curves)} names for {len(ys)} formulas of y")
    if len({y.unit for y in ys}) > 1:
        raise InputError("y: the formulas of one chart need the same unit")
    return Plot(
        entries.text("title", 80),
        x,
        entries.text("x_label", 60) or ("Time" if x.text == "time" else x.text),
        ys,
        entries.text("y_label", 60) or ys[0].text * (len(ys) == 1),
        curves or tuple(y.text * (len(ys) > 1) for y in ys),
        runs,
        entries.checked("circle", switch(False, "")),
    )


def _read_claim(raw: object, names: Collection[str], measures: Collection[str]) -> Claim:
    entries = Entries({"say": raw} if isinstance(raw, str) else raw, ("say", "check"))
    say, stated = entries.text("say", 1000, needed=True), entries.get("check")
    for found in PLACEHOLDER.finditer(say):
        if found[1].lower() not in measures:
            raise InputError(f"say: {unknown('measure', found[1], measures)}")
    if re.search("[{}]", PLACEHOLDER.sub("", say)):
        raise InputError("say: write a measure as {name}, or as {name:2} for two decimals")
    with about("check"):
        test = None if stated is None else read_formula(stated, names)
        if test and not test.is_claim:
            raise InputError(f"{quoted(stated)} compares nothing; write, say, {test.text} > 0")
    return Claim(say, test)


def _read_answer(entries: Entries, choices: int) -> int:
    raw, letters = entries.get("answer"), list(LETTERS[:choices])
    if not choices and raw is not None:
        raise InputError("answer: there are no choices")
    if isinstance(raw, str) and (letter := raw.strip().upper()).isalpha():
        if letter not in letters:
            raise InputError(f"answer: {unknown('choice', raw, letters)}")
        return letters.index(letter) + 1
    return int(entries.checked("answer", replace(number(0, "", 1, choices, ""), whole=True)))


def _read_step(raw: object, lesson: Entries, reader: TrialReader) -> Step:
    entries = Entries(raw, (*_STEP_KEYS, *SHARED, *_LOOK))

    def nearest(key: str) -> Entries:
        return lesson if entries.get(key) is None else entries

    title, ask = entries.text("title", 80, needed=True), entries.text("ask", 600, needed=True)
    choices = entries.each("choices", len(LETTERS), _words)
    answer = _read_answer(entries, len(choices))
    trials = _read_trials(entries, inherit(inherit({}, lesson), entries), reader)
    names = {f"{t.name}.{name}" for t in trials for name in (*t.channels, *t.numbers)}
    names |= {*trials[0].channels, *trials[0].numbers} if len(trials) == 1 else set()
    measures, end = {}, max(trial.duration for trial in trials)
    for name, formula in entries.table("measure").items():
        with about(f"measure: {name}"):
            if _identifier(name) in names:
                raise InputError("a channel has that name; choose another")
            measures[name] = read_formula(formula, names)
        names.add(name)
    return Step(
        title,
        ask,
        choices,
        answer,
        tuple(trials),
        measures,
        entries.each("chart", 3, lambda each: _read_plot(each, trials)),
        entries.each("explain", 12, lambda each: _read_claim(each, names, measures)),
        nearest("sliders").each("sliders", 6, lambda each: read_slider(each, trials[-1])),
        nearest("view").checked("view", _VIEW),
        nearest("span").checked("span", _SPAN),
        nearest("arrows").checked("arrows", _ARROWS),
        nearest("playback").checked("playback", _PLAYBACK),
        nearest("show").checked("show", _SHOW),
        entries.checked("rest", number(end, "s", 0, end, "")),
    )


def _shipped_paths() -> dict[str, Path]:
    """A file's number gives its place in the course, and is no part of its name."""
    return {path.stem.partition("-")[2]: path for path in sorted(FOLDER.glob("*.toml"))}


def shipped_lessons() -> dict[str, str]:
    """Each name and title, in the order of the course."""
    texts = {name: read_text(path, MOST_BYTES) for name, path in _shipped_paths().items()}
    return {name: documents.parse(text)["title"] for name, text in texts.items()}


def is_lesson(path: PathLike) -> bool:
    """Whether a file is meant as one, though it may have faults."""
    with suppress(InputError):
        return bool(re.search(r"(?im)^\s*\[\[\s*step\s*\]\]", read_text(as_path(path), MOST_BYTES)))
    return False


def _find(source: object) -> Path:
    shipped, path = _shipped_paths(), as_path(source)
    numbered = {each.stem.partition("-")[0].lstrip("0"): each for each in shipped.values()}
    if isinstance(source, str) and (found := (shipped | numbered).get(source.strip().lower())):
        return found
    for candidate in (path, Path(f"{path}.toml")):
        if os.path.isfile(candidate):
            return Path(os.path.realpath(candidate))
    if isinstance(source, str) and not path.suffix and os.path.basename(source) == source:
        raise unknown("lesson", source, shipped)
    return path


def load_lesson(source: PathLike | Lesson) -> Lesson:
    """A shipped lesson's name or number, or the path of a lesson file."""
    if isinstance(source, Lesson):
        return source
    path = _find(source)
    text, reader = read_text(path, MOST_BYTES), TrialReader(path.parent)
    with about(path):
        given = documents.parse(text)
        if not any(key.partition(".")[0] == "step" and given[key] for key in given):
            raise InputError("not a lesson: it has no [[step]]")
        entries = Entries(given, _LESSON_KEYS)
        name = path.stem.partition("-")[2] if path.parent == FOLDER else path.stem
        return Lesson(
            name,
            path,
            text,
            entries.text("title", 80) or name,
            entries.text("summary", 400),
            entries.each("panels", 5, lambda each: check(_PANEL, each).title()),
            entries.each("step", _MOST_STEPS, lambda each: _read_step(each, entries, reader)),
        )
