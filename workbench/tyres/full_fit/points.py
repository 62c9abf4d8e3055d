"""The rows of all the rig files together, and even samples of them."""

from collections.abc import Mapping, Sequence

import numpy as np

from presets.tyres.points import CONDITIONS, RESULTS
from presets.tyres.rig_files.reading import RigFile
from sim.core.records import Floats
from workbench.tyres.full_fit.levels import levels_of, resolution_of

Points = dict[str, Floats]
SLIPS = {"fx": "slip_ratio", "fy": "slip_angle", "mz": "slip_angle"}  # that make each force
OTHER_SLIP = {"slip_ratio": "slip_angle", "slip_angle": "slip_ratio"}
NO_SLIP = {"slip_ratio": 0.005, "slip_angle": 0.005}  # under this, the other slip is pure
LEAST_SLIPS = 5  # different values, for a curve of four unknowns
_RATE_OVER = 3  # rows each way
_SLIP_CELLS = 12  # across each slip's range


def rows_of(points: Points, rows: np.ndarray) -> Points:
    return {name: values[rows] for name, values in points.items()}


def thinned(points: Mapping[str, Floats], most: int) -> Points:
    """A seeded sample, in the points' order."""
    count = len(next(iter(points.values())))
    rows = np.sort(np.random.default_rng(0).permutation(count)[:most])
    return {name: values[rows] for name, values in points.items()}


def _sweep_rate(slip: Floats) -> Floats:
    """Its change in one row. It is zero unless the rows follow sweeps that go both ways, since
    only those tell a lag from an offset."""
    if len(slip) < 100 or np.quantile(abs(np.diff(slip)), 0.9) >= 0.05 * np.ptp(slip):
        return np.zeros(len(slip))
    from scipy.ndimage import median_filter

    padded = np.pad(slip, _RATE_OVER, mode="edge")
    rate = (padded[2 * _RATE_OVER :] - padded[: -2 * _RATE_OVER]) / (2 * _RATE_OVER)
    rate = median_filter(rate, 4 * _RATE_OVER + 3)  # takes out the jumps between sweeps
    rising, falling = rate[rate > 0].sum(), -rate[rate < 0].sum()
    return rate if min(rising, falling) > 0.25 * max(rising, falling) else np.zeros(len(slip))


def row_interval(file: RigFile) -> float:
    """Seconds, or 0 if the file has no clock."""
    steps = np.diff(file.columns.get("time", np.zeros(0)))
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0


def joined(files: Sequence[RigFile]) -> Points:
    """What one file has and another lacks is NaN there. `file` and `line` say where each row is
    from, and the slips' rates are for each row of the first file."""
    names = dict.fromkeys(name for file in files for name in file.columns if name != "time")
    intervals, parts = [row_interval(file) for file in files], []
    for index, (columns, lines, _) in enumerate(files):
        part = {name: columns.get(name, np.full(len(lines), np.nan)) for name in names}
        pace = intervals[0] / intervals[index] if all(intervals) else 1.0
        part |= {f"{slip}_rate": pace * _sweep_rate(columns[slip]) for slip in OTHER_SLIP}
        parts.append(part | {"file": np.full(len(lines), float(index)), "line": lines})
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def even_sample(points: Points, most: int) -> Points:
    """In their order, with equally many from each setting and each band of slip as far as they
    go, so that a long wait at one point counts for no more than a sweep through it."""
    count = len(points["fz"])
    if count <= most:
        return points
    cell = np.zeros(count, np.int64)
    for name in ("fz", "camber", "pressure"):
        levels = levels_of(name, points[name])
        cell = cell * len(levels.values) + levels.nearest(points[name])
    for name in OTHER_SLIP:
        reach = max(float(abs(points[name]).max()), 10 * NO_SLIP[name])
        band = np.sign(points[name]) * np.sqrt(abs(points[name]) / reach)  # finer near zero
        cell = cell * (_SLIP_CELLS + 1) + np.rint((band + 1) * _SLIP_CELLS / 2).astype(np.int64)
    priority = np.random.default_rng(0).random(count) * np.bincount(cell)[cell]
    return rows_of(points, np.sort(np.argpartition(priority, most)[:most]))


def is_swept(points: Points, force: str) -> bool:
    """Whether a force was measured over enough of its own slip to show a curve."""
    if force not in points:
        return False
    slips = points[SLIPS[force]][np.isfinite(points[force])]
    wide = len(slips) >= 5 and np.ptp(np.quantile(slips, [0.01, 0.99])) > 0.02
    return bool(wide and len(np.unique(slips)) >= 3)


def _shows_a_curve(name: str, slips: Floats) -> bool:
    """It does not if the slip was only held at a few steps."""
    steps = levels_of(name, slips)
    between = np.quantile(abs(slips - steps.values[steps.nearest(slips)]), 0.9)
    return bool(len(steps.values) >= LEAST_SLIPS or between > 0.3 * resolution_of(name, slips))


def coverage(points: Points, pure: Points, force: str) -> set[str]:
    """Those of the `NEEDS` that these points meet. `pure` are those that give the curve."""
    met = set()
    for name, plural in (("fz", "loads"), ("camber", "cambers"), ("pressure", "pressures")):
        levels = levels_of(name, points[name]).values
        met |= {need for need, least in ((plural, 2), (f"3-{plural}", 3)) if len(levels) >= least}
    if len(levels_of("camber", abs(points["camber"])).values) < 3:  # -4°, 0 and 4° are two sizes
        met.discard("3-cambers")
    if _shows_a_curve(SLIPS[force], pure[SLIPS[force]]):
        met.add("sweep")
    for name, need in (("camber", "both-cambers"), (SLIPS[force], "both-slips")):
        low, high = np.quantile(points[name], [0.02, 0.98])
        if min(-low, high) > max(0.2 * max(-low, high), 0.007):
            met.add(need)
    return met


def as_measured(points: Points) -> Points:
    """Without the columns that only the fit needs."""
    return {name: points[name] for name in (*CONDITIONS, "pressure", *RESULTS) if name in points}
