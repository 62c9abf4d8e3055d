"""Every channel of the run on show and of the reference, and the user's maths channels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from sim.core.channels import Channel, channel
from sim.core.errors import InputError, about
from ui.app.runs.model import RunModel
from ui.app.saved_layouts import Layout
from ui.app.settings import Settings
from workbench.recording.distance import DISTANCE
from workbench.runs.run import Run

MOST_FORMULAS = 100


@dataclass
class LogPlots:
    """They take the place of the user's usual plots, of which a log may have no channel."""

    defaults: Layout
    chosen: Layout | None = None


class ChannelCatalogue(QObject):
    changed = Signal()  # the maths channels

    def __init__(self, settings: Settings, runs: RunModel) -> None:
        super().__init__(runs)
        self._settings, self._runs = settings, runs
        self._worked_out = WeakKeyDictionary[Run, Run]()
        self._imported = WeakKeyDictionary[Run, LogPlots]()

    def plot_while_shown(self, log: Run, names: Sequence[str]) -> None:
        """Call it before the log is shown or pinned."""
        if names:
            self._imported[log] = LogPlots([[name] for name in names])

    @property
    def log_plots(self) -> LogPlots | None:
        """Of an imported log that is on show, or else pinned."""
        review = self._runs.review
        runs = filter(None, [review.playback.source if review else None, self._runs.reference])
        return next((self._imported[run] for run in runs if run in self._imported), None)

    @property
    def formulas(self) -> dict[str, str]:
        """By name. One may use any other."""
        stored = self._settings.sections.get("maths_channels")
        pairs = stored.items() if isinstance(stored, dict) else ()
        return dict([pair for pair in pairs if isinstance(pair[1], str)][:MOST_FORMULAS])

    def formulas_behind(self, names: Iterable[str]) -> dict[str, str]:
        """Of those that are maths channels, and of the maths channels that they mention."""
        formulas, found, waiting = self.formulas, dict[str, str](), {each.lower() for each in names}
        while new := {n: f for n, f in formulas.items() if n.lower() in waiting and n not in found}:
            found |= new
            waiting = set(re.findall(r"[\w.]+", " ".join(new.values()).lower()))
        return found

    def store(self, formulas: Mapping[str, str | None]) -> None:
        """Without checking them. None removes one."""
        if any(self.formulas.get(name) != formula for name, formula in formulas.items()):
            stored = self._settings.section("maths_channels")
            stored.update(formulas)
            for name in [name for name, formula in formulas.items() if formula is None]:
                del stored[name]
            self._settings.save()
            self._worked_out.clear()
            self.changed.emit()

    @property
    def _sources(self) -> list[Run]:
        return [self._runs.recording(), *filter(None, [self._runs.reference])]

    def try_formula(self, name: str, formula: str) -> Run:
        """The run on show with that channel, or else the reference. Raises `InputError`."""
        from workbench.formulas.maths_channels import check_channel_name

        check_channel_name(name, self._recorded())
        if name not in self.formulas and len(self.formulas) >= MOST_FORMULAS:
            raise InputError(f"there can be up to {MOST_FORMULAS} maths channels")
        errors = []
        for run in self._sources:
            try:
                return _with_formula(run, name, self.formulas | {name: formula})
            except InputError as error:
                errors.append(error)
        raise errors[0]

    def with_maths(self, run: Run, names: Iterable[str]) -> Run:
        """With those of the names that are maths channels, and that it has the channels for."""
        formulas, extended = self.formulas, self._worked_out.get(run, run)
        for name in names:
            if name in formulas:
                with suppress(InputError):
                    extended = _with_formula(extended, name, formulas)
        if extended is not run:
            self._worked_out[run] = extended
        return extended

    def _recorded(self) -> dict[str, Channel]:
        declared = {**self._runs.vehicle.kind.channels, DISTANCE.name: DISTANCE}
        found = dict(declared) if self._runs.review is None else {}
        for run in self._sources:
            for name in run:
                known, unit = declared.get(name), run.unit(name)
                if name not in found:
                    found[name] = known if known and known.unit == unit else channel(unit, "")
        return found

    def offered(self) -> dict[str, Channel]:
        """The maths channels come first. One whose channels are absent is left out."""
        found, maths = self._recorded(), dict[str, Channel]()
        if waiting := {name: each for name, each in self.formulas.items() if name not in found}:
            from workbench.formulas.maths_channels import channel_of

            units, count = {name: each.unit for name, each in found.items()}, -1
            while count != (count := len(maths)):
                for name, formula in waiting.items():
                    with suppress(InputError):
                        maths[name] = channel_of(formula, units)
                        units[name] = maths[name].unit
        return maths | found


def _with_formula(
    run: Run, name: str, formulas: Mapping[str, str], users: tuple[str, ...] = ()
) -> Run:
    """And with those that it uses. A channel that the run has already is left as it is."""
    from workbench.formulas.maths_channels import channels_used

    if name in run:
        return run
    if name in users:
        raise InputError("a formula cannot use its own result")
    with about(name):
        for used in sorted(channels_used(formulas[name], [*run, *formulas])):
            run = _with_formula(run, used, formulas, (*users, name))
    return run.with_channel(name, formulas[name])
