"""The Lessons menu and dock, and exported animations. Each is imported when first used."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from presets.schema.preset import SHIPPED
from presets.text.files import PathLike, write_text
from sim.core.errors import InputError
from ui.app.commands.command import Command
from ui.app.context import Context
from ui.app.feature import Feature, Handlers
from ui.app.files.lesson_titles import numbered_titles
from ui.app.files.router import FileType
from ui.app.files.watcher import FileWatcher
from ui.app.layout.docks import LEFT, Dock
from ui.features.lessons.dock import DOCK, LessonDock
from ui.live.drive import Frame
from ui.widgets import dialogs
from ui.widgets.theme import Theme

if TYPE_CHECKING:
    from presets.lessons.lesson import Lesson
    from ui.features.lessons.animation.exporter import AnimationExporter
    from ui.features.lessons.handouts import Handouts
    from ui.features.lessons.session import LessonSession

_NEED_A_LESSON = ["copy_lesson", "reload_lesson", "close_lesson", "lesson_on", "lesson_back"]
_NEED_A_LESSON += ["print_worksheet", "print_key", "save_worksheet", "save_key"]
_WAITING_PERIOD = 6  # frames; painting less often leaves the time to the compiler


def _is_lesson(path: Path) -> bool:
    from presets.lessons.lesson import is_lesson

    return is_lesson(path)


class Lessons(Feature):
    COMMANDS = {
        "export_animation": Command("File", "Export Animation…", ("Ctrl+G",)),
        "open_lesson": Command("Lessons", "Open Lesson…", starts_group=True),
        "copy_lesson": Command("Lessons", "Copy to Edit…"),
        "reload_lesson": Command("Lessons", "Reload"),
        "close_lesson": Command("Lessons", "Close Lesson"),
        "print_worksheet": Command(
            "Lessons", "Print Worksheet…", ("Ctrl+Shift+P",), starts_group=True
        ),
        "print_key": Command("Lessons", "Print Answer Key…", ("Ctrl+Shift+K",)),
        "save_worksheet": Command("Lessons", "Save Worksheet…"),
        "save_key": Command("Lessons", "Save Answer Key…"),
        "save_answers": Command("Lessons", "Save Answers and Votes…"),
        "clear_answers": Command("Lessons", "Clear Answers and Votes"),
        "lesson_on": Command("Lessons", "Go On with the Lesson", ("PgDown",), starts_group=True),
        "lesson_back": Command("Lessons", "Go Back in the Lesson", ("PgUp",)),
    }

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.session: LessonSession | None = None
        self._exporter: AnimationExporter | None = None
        self._handouts: Handouts | None = None
        self._watcher = FileWatcher(self)
        self._listed = False
        context.actions.menus["Lessons"].aboutToShow.connect(self._fill_menu)
        context.layout.restore_requested.connect(self.close_lesson)
        self._watcher.saved.connect(self.reload)
        context.refresh.every(_WAITING_PERIOD, self._show_waiting)

    @property
    def lesson(self) -> "Lesson | None":
        return self.session.player.lesson if self.session else None

    def docks(self) -> Sequence[Dock]:
        return [Dock(DOCK, LEFT, self._build_dock)]

    def _build_dock(self) -> LessonDock:
        return LessonDock(self.context.layout.docks.by_name[DOCK], self.open_lesson)

    @property
    def _dock(self) -> LessonDock:
        dock = self.context.layout.docks.contents(DOCK)
        assert isinstance(dock, LessonDock)
        return dock

    def handlers(self) -> Handlers:
        return {
            "export_animation": self._export,
            "open_lesson": self._ask_and_open,
            "copy_lesson": self._copy,
            "reload_lesson": self.reload,
            "close_lesson": self.close_lesson,
            "print_worksheet": lambda: self._print_worksheet(is_key=False),
            "print_key": lambda: self._print_worksheet(is_key=True),
            "save_worksheet": lambda: self._save_worksheet(is_key=False),
            "save_key": lambda: self._save_worksheet(is_key=True),
            "save_answers": lambda: self._handouts and self._handouts.save_answers(),
            "clear_answers": self._clear_answers,
            "lesson_on": self._go_on,
            "lesson_back": self._go_back,
        }

    def update_actions(self) -> None:
        for name in _NEED_A_LESSON:
            self.context.actions[name].setEnabled(self.session is not None)
        for name in ("save_answers", "clear_answers"):
            self.context.actions[name].setEnabled(self._handouts is not None)
        if self.session is not None:
            self.session.show_presenting(self.context.layout.presenting)

    def file_types(self) -> Sequence[FileType]:
        return [FileType((".toml",), self.open_lesson, _is_lesson)]

    def _fill_menu(self) -> None:
        if not self._listed:
            self._listed, menu = True, self.context.actions.menus["Lessons"]
            first = menu.actions()[0]
            for name, title in numbered_titles().items():
                action = menu.addAction(title)
                action.triggered.connect(lambda _checked=False, name=name: self.open_lesson(name))
                menu.insertAction(first, action)

    def _ask_and_open(self) -> None:
        folder = self.context.files.folder
        if self.lesson is not None and not self.lesson.shipped:
            folder = self.lesson.path.parent
        if path := dialogs.choose_file(
            self.context.viewport, "Open Lesson", folder, "toml", saving=False
        ):
            self.open_lesson(path)

    def open_lesson(self, source: "Lesson | PathLike") -> None:
        """A loaded lesson, a shipped name or a path. The user's set-ups stay as they are."""
        from presets.lessons.lesson import load_lesson
        from ui.features.lessons.handouts import Handouts
        from ui.features.lessons.session import LessonSession

        try:
            lesson = load_lesson(source)
        except InputError as error:
            dialogs.show_error(self.context.viewport, "Cannot open the lesson", error)
            return
        self.context.layout.reveal_docks()
        if not lesson.shipped:
            self.context.settings.remember_file(lesson.path)
        self._watcher.watch([] if lesson.shipped else [lesson.path])
        if self.session is None:
            self._handouts = self._handouts or Handouts(self.context, self._tell)
            self.session = LessonSession(self.context, lesson, self._handouts.tally, self)
            self.session.page_changed.connect(self._update_layout)
            self.session.panel.left.connect(self.close_lesson)
            self._dock.show_panel(self.session.panel)
        self.session.show_page()
        self.session.player.go_to(0, lesson)

    def _update_layout(self) -> None:
        self.context.layout.set_focus_mode(self.session.focus_mode if self.session else None)

    def close_lesson(self) -> None:
        if self.session is not None:
            self.context.layout.close_lab()
            session, self.session = self.session, None
            self._watcher.watch(())
            session.close()
            self._update_layout()
            self._dock.show_panel(None)

    def _go_on(self) -> None:
        """Unlike the panel's button, the key never closes a lesson."""
        if (session := self.session) and not (session.on_page and session.player.finished):
            session.panel.go_on()

    def _go_back(self) -> None:
        if self.session is not None and self.session.on_page:
            self.session.player.go_back()
        elif self.session is not None:
            self.session.show_page()

    def _tell(self, message: str) -> None:
        (self.session.panel if self.session else self.context.viewport).tell(message)

    def _save_worksheet(self, is_key: bool) -> None:
        if self._handouts is not None and self.lesson is not None:
            self._handouts.save_worksheet(self.lesson, is_key)

    def _print_worksheet(self, is_key: bool) -> None:
        if self._handouts is not None and self.lesson is not None:
            self._handouts.print_worksheet(self.lesson, is_key)

    def _clear_answers(self) -> None:
        if self._handouts is not None and self._handouts.may_lose_votes():
            self._handouts.tally.clear()
            if self.session is not None:
                self.session.panel.refresh()

    def may_close(self) -> bool:
        return self._handouts is None or self._handouts.may_lose_votes()

    def _copy(self) -> None:
        if (lesson := self.lesson) is None or self.session is None:
            return
        folder = self.context.files.folder if lesson.shipped else lesson.path.parent
        start = folder / f"my-{lesson.name}.toml"
        if path := dialogs.choose_file(
            self.context.viewport, "Copy the Lesson", start, "toml", saving=True
        ):
            try:
                if path.resolve().is_relative_to(SHIPPED) or path.resolve() == lesson.path:
                    raise InputError(f"{path}: save the copy under another name or elsewhere")
                write_text(path, lesson.text)
            except InputError as error:
                dialogs.show_error(self.context.viewport, "Cannot copy the lesson", error)
                return
            self.open_lesson(path)
            if self.lesson is not lesson:
                self.session.panel.tell(f"Edit {path} in any text editor. It reloads as you save.")

    def reload(self) -> None:
        """It stays at its step. A file with a mistake leaves the last good version on show."""
        from presets.lessons.lesson import load_lesson
        from ui.features.lessons.player import Phase

        if self.session is not None:
            player = self.session.player
            try:
                lesson = load_lesson(player.lesson.path)
            except InputError as error:
                self.session.panel.tell(f"Not reloaded. {error}")
            else:
                phase = Phase.PREDICT if player.phase is Phase.PREDICT else Phase.EXPLAIN
                player.go_to(player.index, lesson, phase)

    def _export(self) -> None:
        from ui.features.lessons.animation.exporter import AnimationExporter

        self._exporter = self._exporter or AnimationExporter(self.context)
        if (session := self.session) is None or not session.on_page:
            self._exporter.export_selection()
        elif message := self._exporter.export_experiment(session.player):
            session.panel.tell(message)

    def show_frame(self, frame: Frame | None) -> None:
        if (session := self.session) is not None:
            session.player.poll()
            if session.on_page:
                session.page.show_frame()
            session.panel.circles.show_frame(frame)

    def _show_waiting(self) -> None:
        if self.session is not None and self.session.on_page:
            self.session.page.show_waiting()

    def set_theme(self, theme: Theme) -> None:
        if self.session is not None:
            self.session.page.set_theme(theme)
            self.session.panel.set_theme(theme)

    def close(self) -> None:
        if self._exporter is not None:
            self._exporter.cancel()
        if self.session is not None:
            self.session.keep_vehicle()  # or the window would close on another one
        self.close_lesson()
