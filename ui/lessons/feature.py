"""Joins lessons, presentation mode and animations to the window. Each loads when first used."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDockWidget, QWidget

from presets.files import PathLike, write_text
from presets.preset import SHIPPED
from sim.errors import InputError
from ui import dialogs
from ui.feature import LEFT, Dock, Feature
from ui.lessons.arrangement import CIRCLES, DOCK, Arrangement
from ui.live.drive import Frame
from ui.panels.widgets import Panel, button, label
from ui.theme import Theme

if TYPE_CHECKING:
    from presets.lesson import Lesson
    from ui.lessons.classroom import Classroom
    from ui.lessons.exporting import Exporter
    from ui.lessons.teaching import Teaching
    from ui.window import Window

_NEED_A_LESSON = ("copy_lesson", "reload_lesson", "close_lesson", "lesson_on", "lesson_back")
_LOOK_EVERY = 30  # frames between two looks at an open lesson's file


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Lessons(Feature):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.teaching: Teaching | None = None
        self.arrangement = Arrangement(window)
        self._exporter: Exporter | None = None
        self._rooms: list[Classroom] = []  # closed, but still working out an experiment
        self._stamp: tuple[int, int] | None = None
        self._listed = False

    @property
    def lesson(self) -> "Lesson | None":
        return self.teaching.room.lesson if self.teaching else None

    @cached_property
    def _titles(self) -> dict[str, str]:
        from presets.lesson import shipped_lessons

        listed = enumerate(shipped_lessons().items(), 1)
        return {name: f"{number}.  {title}" for number, (name, title) in listed}

    def docks(self) -> Sequence[Dock]:
        return (Dock(DOCK, LEFT, self._build_dock),)

    def _build_dock(self) -> QWidget:
        """It lists the lessons until one is open."""
        self._holder, self._list = Panel(), Panel()
        self._holder.column.setContentsMargins(0, 0, 0, 0)
        self._holder.column.addWidget(self._list)
        self._list.column.addWidget(label("Predict, experiment, explain.", "dim", wrap=True))
        for name, title in self._titles.items():
            choice = button(title, lambda name=name: self.open_lesson(name))  # type: ignore[misc]
            choice.setStyleSheet("text-align: left")
            choice.setMinimumWidth(120)
            self._list.column.addWidget(choice)
        self._list.column.addStretch(1)
        return self._holder

    def handlers(self) -> Mapping[str, Callable[[], object]]:
        return {
            "export_animation": self._export,
            "open_lesson": self._ask_and_open,
            "copy_lesson": self._copy,
            "reload_lesson": self.reload,
            "close_lesson": self.close_lesson,
            "lesson_on": self._go_on,
            "lesson_back": self._go_back,
            "present": lambda: self.set_presenting(not self.arrangement.presenting),
        }

    def switches(self) -> Mapping[str, bool]:
        for name in _NEED_A_LESSON:
            self.window.menus.actions[name].setEnabled(self.teaching is not None)
        if self.teaching is not None:
            self.teaching.show_presenting(self.arrangement.presenting)
        return {"present": self.arrangement.presenting}

    def start(self) -> None:
        self.window.menus.menus["Lessons"].aboutToShow.connect(self._fill_menu)
        self.window.controller.reviewed.connect(self.arrangement.show_timeline)

    def _fill_menu(self) -> None:
        if not self._listed:
            self._listed, menu = True, self.window.menus.menus["Lessons"]
            first = menu.actions()[0]
            for name, title in self._titles.items():
                action = menu.addAction(title)
                action.triggered.connect(lambda _checked=False, name=name: self.open_lesson(name))
                menu.insertAction(first, action)

    def _ask_and_open(self) -> None:
        folder = self.window.filing.folder
        if self.lesson is not None and not self.lesson.shipped:
            folder = self.lesson.path.parent
        if path := dialogs.choose_file(self.window, "Open Lesson", folder, "toml", saving=False):
            self.open_lesson(path)

    def open_lesson(self, source: "Lesson | PathLike") -> None:
        """A loaded lesson, a shipped name or a path. The user's set-ups stay as they are."""
        from presets.lesson import load_lesson
        from ui.lessons.teaching import Teaching

        try:
            lesson = load_lesson(source)
        except InputError as error:
            dialogs.show_error(self.window, "Cannot open the lesson", error)
            return
        self.window.workspaces.show_start_page(False)
        self.window.tyres.leave_lab()
        if not lesson.shipped:
            self.window.settings.remember_file(lesson.path)
        self._stamp = _stamp(lesson.path)
        if self.teaching is None:
            self.teaching = Teaching(self.window, lesson)
            self.teaching.turned.connect(self._arrange)
            self.teaching.panel.left.connect(self.close_lesson)
            self._put_in_dock(self.teaching.panel)
        self.teaching.show_page()
        self.teaching.room.go_to(0, lesson)
        self.window.show_switches()

    def _put_in_dock(self, panel: QWidget | None) -> None:
        """A lesson has its own heading and its own Close button."""
        self.window.docks.contents(DOCK)
        dock = self.window.docks.by_name[DOCK]
        self._list.setVisible(panel is None)
        dock.toggleViewAction().setEnabled(panel is None)
        if (bar := dock.titleBarWidget()) is not None:
            bar.deleteLater()
        QDockWidget.setTitleBarWidget(dock, panel and QWidget())  # type: ignore[arg-type]
        if panel is not None:
            self._holder.column.addWidget(panel)

    def close_lesson(self) -> None:
        if self.teaching is not None:
            self.window.tyres.leave_lab()
            teaching, self.teaching = self.teaching, None
            self._rooms = [room for room in (*self._rooms, teaching.room) if room.busy]
            teaching.close()
            self._put_in_dock(None)
            self._arrange()
            self.window.show_switches()

    def _arrange(self) -> None:
        teaching = self.teaching
        if self.window.tyres.in_lab:  # which has cleared the window in its own way
            return
        if teaching is not None:
            panels = () if teaching.on_page else teaching.room.lesson.panels
            docks = (DOCK, *(name for name in panels if name != CIRCLES))
            self.arrangement.show_only(docks, driving=not teaching.on_page)
        elif self.arrangement.presenting:
            self.arrangement.show_only((), driving=True)
        else:
            self.arrangement.restore()

    def set_presenting(self, presenting: bool) -> None:
        if presenting != self.arrangement.presenting:
            in_lab = self.window.tyres.in_lab
            self.window.tyres.leave_lab()
            self.arrangement.set_presenting(presenting)
            self._arrange()
            if in_lab:
                self.window.tyres.show_lab()
            if presenting:
                self.window.installEventFilter(self)
                self.window.viewport.tell("Esc or F11 leaves presentation mode")
            else:
                self.window.removeEventFilter(self)
                self.window.viewport.tell("")
            self.window.show_switches()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """An Escape that nothing else has used ends the presentation."""
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.set_presenting(False)
            return True
        return False

    def _go_on(self) -> None:
        if self.teaching is not None and not (
            self.teaching.on_page and self.teaching.room.finished
        ):
            self.teaching.panel.go_on()

    def _go_back(self) -> None:
        if self.teaching is not None:
            self.teaching.room.go_back() if self.teaching.on_page else self.teaching.show_page()

    def _copy(self) -> None:
        if (lesson := self.lesson) is None or self.teaching is None:
            return
        folder = self.window.filing.folder if lesson.shipped else lesson.path.parent
        start = folder / f"my-{lesson.name}.toml"
        if path := dialogs.choose_file(self.window, "Copy the Lesson", start, "toml", saving=True):
            try:
                if path.resolve().is_relative_to(SHIPPED) or path.resolve() == lesson.path:
                    raise InputError(f"{path}: save the copy under another name or elsewhere")
                write_text(path, lesson.text)
            except InputError as error:
                dialogs.show_error(self.window, "Cannot copy the lesson", error)
                return
            self.open_lesson(path)
            if self.lesson is not lesson:
                self.teaching.panel.tell(f"Edit {path} in any text editor. It reloads as you save.")

    def reload(self) -> None:
        """It stays at its step. A file with a mistake leaves the last good version on show."""
        from presets.lesson import load_lesson
        from ui.lessons.classroom import Phase

        if self.teaching is not None:
            room, self._stamp = self.teaching.room, _stamp(self.teaching.room.lesson.path)
            try:
                lesson = load_lesson(room.lesson.path)
            except InputError as error:
                self.teaching.panel.tell(f"Not reloaded. {error}")
            else:
                room.go_to(room.index, lesson, Phase.EXPLAIN if room.phase else Phase.PREDICT)

    def _export(self) -> None:
        from ui.lessons.exporting import Exporter

        self._exporter = self._exporter or Exporter(self.window)
        on_page = self.teaching is not None and self.teaching.on_page
        self._exporter.export(self.teaching.room if self.teaching and on_page else None)

    def show_frame(self, frame: Frame | None, count: int) -> None:
        if (teaching := self.teaching) is not None:
            teaching.room.poll()
            self.arrangement.follow_size()
            if teaching.on_page:
                teaching.page.follow(count)
            teaching.panel.circles.show_frame(frame)
            lesson = teaching.room.lesson
            looking = count % _LOOK_EVERY == 0 and not lesson.shipped
            if looking and _stamp(lesson.path) not in (self._stamp, None):
                self.reload()

    def set_theme(self, theme: Theme) -> None:
        if self.teaching is not None:
            self.teaching.page.set_theme(theme)
            self.teaching.panel.set_theme(theme)

    @property
    def busy(self) -> bool:
        rooms = [*self._rooms, *([self.teaching.room] if self.teaching else [])]
        return any(room.busy for room in rooms)

    def close(self) -> None:
        if self._exporter is not None:
            self._exporter.cancel()
        self.close_lesson()
        self.set_presenting(False)
        for room in self._rooms:
            room.finish(1.0)
