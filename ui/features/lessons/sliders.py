"""The few settings that a step lets the class change."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from sim.core.parameters import Number, Parameter, Value
from ui.features.lessons.player import LessonPlayer
from ui.widgets.controls import button, label, say
from ui.widgets.editors.parameter_form import FormRow, ParameterForm
from ui.widgets.editors.parameter_text import in_words
from workbench.lessons.wording import as_plain_text


def _limits(parameter: Parameter) -> tuple[float, ...]:
    return (parameter.low, parameter.high) if isinstance(parameter, Number) else ()


class LessonSliders(QWidget):
    moved = Signal(str)  # the key

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self._player, step = player, player.step
        self.form = ParameterForm(self._edit, lambda key: player.trials[-1].settings[key][1])
        self.form.set_rows(
            {
                key: FormRow(
                    parameter,
                    name or in_words(key.rpartition(".")[2]),
                    f"{key}\n{parameter.help}.",
                    whole_range=_limits(parameter) != _limits(step.trials[-1].settings[key][0]),
                )
                for key, name, parameter in step.sliders
            }
        )
        self.form.edits.accepted.connect(self.moved)
        self.form.edits.refused.connect(self._show_refusal)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        grid.addWidget(self.form, 1, 0, 1, 2)
        last = step.trials[-1]
        shared = all(
            key in trial.settings and trial.settings[key][1] == last.settings[key][1]
            for key in self.form.editors
            for trial in step.trials
        )
        self._caption = "Try a change" + ("" if shared else f" to “{as_plain_text(last.label)}”")
        self.caption = label(self._caption, "dim", wrap=True)
        self.reset = button("Undo", self._undo)
        self.reset.setToolTip("Put the sliders back where the lesson has them")
        self.reset.setFlat(True)
        grid.addWidget(self.caption, 0, 0, 1, 2)
        grid.addWidget(self.reset, 0, 1, Qt.AlignmentFlag.AlignRight)
        self.caption.setContentsMargins(0, 0, 80, 0)
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)

    def _edit(self, key: str, read: Callable[[], Value], _gesture: object) -> None:
        self._player.move_sliders({**self._player.changes, key: read()})

    def _show_refusal(self, reason: str) -> None:
        say(self.caption, reason, "warning")

    def _undo(self) -> None:
        keys = list(self._player.changes)
        self._player.move_sliders({})
        for key in keys:
            self.moved.emit(key)

    def show_for(self, driving: bool) -> None:
        """A driver has no use for those that set the experiment's start or its inputs."""
        scripted = ("start.", "inputs.", "rate") if driving else ()
        keys = [key for key in self.form.editors if not key.startswith(scripted)]
        self.form.show_only(keys)
        self.setVisible(bool(keys))

    def refresh(self) -> None:
        say(self.caption, self._caption, "dim")
        self.reset.setVisible(bool(self._player.changes))
        self.form.show_values()
