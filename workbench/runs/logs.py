"""A data logger's file as a run."""

from collections.abc import Mapping

import numpy as np

from presets.text.files import PathLike, as_path
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import about
from workbench.files.logs.choosing import checked_rate, choose_matches
from workbench.files.logs.columns import HAND_WHEEL, Log
from workbench.files.logs.loading import read_log, recording_of
from workbench.files.logs.matching.match import STEERING_RATIO, Matches
from workbench.runs.run import Run, as_run, load_run


def load_log(
    path: PathLike,
    columns: Mapping[str, str | None] | None = None,
    rate: float | str | None = None,
    vehicle: Vehicle | PathLike | None = None,
) -> Run:
    """A logger's CSV, VBO, GPX or MDF4 file as a run with even steps from t = 0, at the file's own
    rate unless `rate` is given. `columns` overrules the guess of which column is which channel:
    `{"G Lat": "-ay [g]", "Steering": "steer_angle [deg] / 14", "Speed": None}`. A `vehicle` lends
    its steering ratio to a log of the steering wheel."""
    log = read_log(path)
    with about(log.path):
        hertz = checked_rate(rate)
        matches = choose_matches(log, {} if columns is None else columns, hertz)
    run = run_of(log, matches, hertz)
    return run if vehicle is None else log_for(run, load_vehicle(vehicle))


def log_or_run(source: Run | PathLike) -> Run:
    """A saved run may stand in for a log."""
    if isinstance(source, Run):
        return source
    path = as_path(source)
    return load_run(path) if path.suffix.lower() == ".run" else load_log(path)


def run_of(log: Log, matches: Matches, rate: float | None = None) -> Run:
    """With even steps from t = 0."""
    return as_run(recording_of(log, matches, rate, even=True))


def log_for(log: Run | PathLike, vehicle: Vehicle) -> Run:
    """The log as this vehicle would have made it: where only the steering wheel was logged, and no
    ratio was given, `steer_angle` follows from the vehicle's own."""
    run, ratio = log_or_run(log), steering_ratio_of(vehicle)
    logged = run.vehicle is None and "fl.steer" not in run and run.has(HAND_WHEEL, "rad")
    if ratio == STEERING_RATIO or not logged or "steer_angle" not in run:
        return run
    wheel = run.part(HAND_WHEEL)
    if not np.allclose(wheel, STEERING_RATIO * run.part("steer_angle"), equal_nan=True):
        return run
    run = run._with_column("steer_angle", wheel / ratio, "rad")
    run.notices = tuple(
        each.replace(f"a ratio of {STEERING_RATIO:g}", f"a ratio of {ratio:g}")
        for each in run.notices
    )
    return run


def steering_ratio_of(vehicle: Vehicle) -> float:
    """A handlebar turns the wheel directly."""
    return float(vehicle.values.get("steering.ratio", 1.0))
