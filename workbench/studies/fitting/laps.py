"""Which parts of the logs are fitted, and which are kept out to judge the fit by."""

import os
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import Any, TypeAlias

from sim.core.errors import InputError, about, quoted
from workbench.runs.run import Lap, Run
from workbench.studies.comparison.logged_drive import named_log

NamedLog: TypeAlias = tuple[str, Run]
_SHORTEST_REST = 5.0  # s


def _as_list(given: Any) -> list[Any]:
    if isinstance(given, Run | str | os.PathLike | Integral):
        return [given]
    if not isinstance(given, Iterable):
        raise InputError(f"expected a log or a list of logs, not {quoted(given)}")
    return list(given)


def laps_of(name: str, log: Run) -> list[NamedLog]:
    """A log with no whole laps counts as one."""
    laps: list[NamedLog] = [(f"{name}, lap {lap.number}", lap) for lap in log.laps]
    return laps or [(name, log)]


def _is_out_lap(part: Run) -> bool:
    return isinstance(part, Lap) and not part.number


def _outside(name: str, log: Run, numbers: Sequence[int]) -> Iterator[NamedLog]:
    """The parts of a log before, between and after some of its laps."""
    time = log.part("time")
    ends = [tick for number in numbers for tick in log.lap_spans[number].ticks(time)]
    for first, last in zip([0, *ends[1::2]], [*ends[::2], len(time) - 1], strict=True):
        if time[last] - time[first] >= _SHORTEST_REST:
            yield f"{name}, {time[first]:.0f} to {time[last]:.0f} s", log.cut(first, last)


def split_logs(logs: Any, hold_out: Any) -> tuple[list[NamedLog], list[NamedLog]]:
    """To fit, and to keep out. `hold_out` has further logs, or the numbers of laps, which are
    counted from 1 through all the `logs`."""
    sources = _as_list(logs)
    named = [
        named_log(each, f"log {number}" if len(sources) > 1 else "the log")
        for number, each in enumerate(sources, 1)
    ]
    with about("hold_out"):
        wanted = _as_list(() if hold_out is None else hold_out)
        numbers = {int(each) for each in wanted if isinstance(each, Integral)}
        others = [each for each in wanted if not isinstance(each, Integral)]
        kept_out = [named_log(each, f"held-out log {n}") for n, each in enumerate(others, 1)]
        fitted, before = list[NamedLog](), 0
        for name, log in named:
            laps = laps_of(name, log) if numbers else []
            whole = [i for i, (_, lap) in enumerate(laps) if not _is_out_lap(lap)]
            own = [index for number, index in enumerate(whole, before + 1) if number in numbers]
            kept_out += [laps[index] for index in own]
            if not own:
                fitted.append((name, log))
            elif log.lap_spans:
                fitted += _outside(name, log, own)
            before += len(whole)
        if missing := [number for number in sorted(numbers) if not 1 <= number <= before]:
            raise InputError(f"there is no lap {missing[0]}; allowed: 1 to {before}")
    if not fitted:
        raise InputError("there is no log left to fit" if named else "give at least one log")
    return fitted, kept_out
