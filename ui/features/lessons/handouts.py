"""Saves or prints what a class takes away: a worksheet, its key, and the answers given."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from presets.lessons.lesson import Lesson
from presets.text.files import write_text
from sim.core.errors import InputError
from ui.app.context import Context
from ui.widgets import dialogs
from workbench.lessons import run_lesson
from workbench.lessons.experiment import StepOutcome
from workbench.lessons.tally import Tally

_CLOSE_TIMEOUT = 1.0  # s


def _names(lesson: Lesson, is_key: bool) -> tuple[str, str]:
    """For a title, and for a file."""
    title, ending = ("Answer Key", "key") if is_key else ("Worksheet", "worksheet")
    return title, f"{lesson.name}-{ending}"


class Handouts:
    """It outlives each lesson, so that closing one loses no votes."""

    def __init__(self, context: Context, tell: Callable[[str], object]) -> None:
        self._context, self._tell, self.tally = context, tell, Tally()
        self._saved = self.tally.to_csv()

    def _ask(self, title: str, name: str, suffixes: str) -> Path | None:
        start = self._context.files.folder / f"{name}.{suffixes.split()[0]}"
        return dialogs.choose_file(self._context.viewport, title, start, suffixes, saving=True)

    def save_worksheet(self, lesson: Lesson, is_key: bool) -> None:
        from ui.features.lessons.worksheet.writing import write_handout

        title, name = _names(lesson, is_key)
        if path := self._ask(f"Save the {title}", name, "pdf html"):
            self._tell(f"Preparing {path.name}…")
            write = partial(write_handout, lesson, path=path, is_key=is_key)
            self._run_and_give(lesson, write, "save", f"Saved {path.name}")

    def print_worksheet(self, lesson: Lesson, is_key: bool) -> None:
        from ui.features.lessons.worksheet.printing import choose_printer, print_handout

        title, name = _names(lesson, is_key)
        if printer := choose_printer(self._context.viewport, f"Print the {title}", name):
            self._tell(f"Preparing the {title.lower()}…")
            send = partial(print_handout, lesson, printer=printer, is_key=is_key)
            place = Path(printer.outputFileName()).name or printer.printerName()
            self._run_and_give(lesson, send, "print", f"Sent the {title.lower()} to {place}")

    def _run_and_give(
        self, lesson: Lesson, give: Callable[[list[StepOutcome]], None], verb: str, done: str
    ) -> None:
        """The lesson is run as it is written, wherever its sliders stand."""
        fail = partial(self._fail, verb=verb)

        def finish(outcomes: list[StepOutcome]) -> None:
            try:
                give(outcomes)
            except InputError as error:
                fail(error)
            else:
                self._tell(done)

        work = partial(run_lesson, lesson)
        self._context.jobs.submit("worksheet", work, finish, fail, _CLOSE_TIMEOUT)

    def _fail(self, error: Exception, verb: str = "save") -> None:
        self._tell("")
        dialogs.show_error(self._context.viewport, f"Cannot {verb} it", error)

    def save_answers(self) -> bool:
        if not (path := self._ask("Save the Answers", "answers", "csv")):
            return False
        text = self.tally.to_csv()
        try:
            write_text(path, "\ufeff" + text)  # Excel needs the mark to read other scripts
        except InputError as error:
            self._fail(error)
            return False
        self._saved = text
        self._tell(f"Saved {path.name}")
        return True

    def may_lose_votes(self) -> bool:
        """One person's own predictions are not worth a question."""
        voted = any(any(each.votes) for each in self.tally.given)
        if not voted or self.tally.to_csv() == self._saved:
            return True
        answer = dialogs.ask_to_save(self._context.viewport, "the class's votes")
        if answer == dialogs.Button.Save:
            return self.save_answers()
        return answer == dialogs.Button.Discard
