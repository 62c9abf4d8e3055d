"""Which parameters a metric is most sensitive to, by a small step each way in each."""

from collections.abc import Iterable, Sequence

from presets.schema.ranges import useful_range
from sim.core.parameters import Number
from workbench.studies.cases import Case, Row, SweepJob
from workbench.studies.parameters import smooth_parameter, smooth_parameters, value_in_use
from workbench.studies.ties import check_not_tied

STEP = 0.05  # of the value
STEP_FROM_ZERO = 0.01  # of the useful range


def _step(parameter: Number, value: float) -> float:
    low, high = useful_range(parameter, value)
    return STEP * abs(value) or STEP_FROM_ZERO * (high - low)


def perturbed_cases(job: SweepJob, keys: Iterable[str] | None = None) -> list[Case]:
    """The vehicle as it is, and then each parameter lowered and raised, within its range."""
    vehicle = job.vehicle
    cases: list[Case] = [{}]
    free = [key for key in smooth_parameters(vehicle) if key not in job.ties]
    for key in dict.fromkeys(free if keys is None else [keys] if isinstance(keys, str) else keys):
        check_not_tied(job.ties, [key])
        parameter = smooth_parameter(vehicle, key, "has a sensitivity")
        value = value_in_use(vehicle, key)
        low, high, step = parameter.low, parameter.high, _step(parameter, value)
        cases += [{key: max(value - step, low)}, {key: min(value + step, high)}]
    return cases


def _effect(job: SweepJob, metric: str, key: str, lowered: Row, as_it_is: Row, raised: Row) -> Row:
    """The slope is central, or from one side where the other has no value."""
    value, parameter = value_in_use(job.vehicle, key), job.variable(key)
    assert isinstance(parameter, Number)
    cases = {"Lowered": lowered, "As it is": {**as_it_is, key: value}, "Raised": raised}
    known = [(words, row) for words, row in cases.items() if row[metric] is not None]
    ends = dict(known[:1] + known[-1:])
    points = {row[key]: row[metric] for row in ends.values()}
    step, change, error = _step(parameter, value), None, None
    if len(points) == 2:
        (x0, y0), (x1, y1) = points.items()
        change = step * (y1 - y0) / (x1 - x0)
    else:
        error = lowered["error"] or raised["error"] or f"{metric} was not measured"
    caveat = job.manoeuvre.caveat
    notices = [caveat] if caveat else []
    for words, row in ends.items():
        if row["error"]:  # it measured this metric first
            notices.append(f"{words}: not finished: {row['error']}.")
        notices += [f"{words}: {notice}" for notice in row["notices"] if notice != caveat]
    return {
        "key": key,
        "value": value,
        "step": step,
        "change": change,
        "error": error,
        "notices": notices,
    }


def ranked(job: SweepJob, metric: str, cases: Sequence[Case], rows: Sequence[Row]) -> list[Row]:
    """Of the `perturbed_cases`. The largest change comes first, and the unknown last."""
    ranking = []
    for index in range(1, len(cases), 2):
        (key,) = cases[index]
        ranking.append(_effect(job, metric, key, rows[index], rows[0], rows[index + 1]))
    return sorted(ranking, key=lambda row: 1.0 if row["change"] is None else -abs(row["change"]))
