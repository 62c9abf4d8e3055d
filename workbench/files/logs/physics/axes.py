"""Which way a sensor's axes point. Games, phones and loggers all differ from ISO 8855."""

import math

import numpy as np
from numpy.typing import NDArray

from sim.core.records import Floats
from workbench.files.logs.matching.match import Blend, Matches
from workbench.files.logs.matching.names import ACCELEROMETER, GYRO, is_lettered
from workbench.files.logs.physics.motion import BRISK, CLEAR, UNRELATED, Motion, agreement
from workbench.files.logs.physics.sizes import other_unit
from workbench.recording.signals import spans_where

_SQUARE = math.cos(math.radians(15))  # an axis within this of a direction is taken as it is
_FAIR = 0.75  # a correlation; a sensor and a GPS receiver may be out of step
_WHOLE = math.log(1.5)  # a gain within this of one is the whole of the motion
_MOVED, _MOVED_FOR = 2.5, 10.0  # m/s² and s; so great an error for so long is gravity


def _sensor(motion: Motion, axes: tuple[str, ...]) -> list[str]:
    """The channels of its lettered axes, if they are all free to change and share a unit."""
    found = [each for each in axes if motion.has(each)]
    lettered = all(
        motion.is_free(a) and is_lettered(motion.columns[motion.name_of(a)]) for a in found
    )
    return found if lettered and len({motion.match(each)[1:3] for each in found}) == 1 else []


def _gains(signals: Floats, references: Floats) -> tuple[Floats, NDArray[np.bool_]] | None:
    """[axis, reference] by least squares, and which samples were used. It is fitted again without
    the worst, which may be from before the sensor was put in its place."""
    used = known = np.isfinite(signals).all(axis=1) & np.isfinite(references).all(axis=1)
    design = np.column_stack([references, np.ones(len(references))])
    for _ in range(3):
        if used.sum() < 100:
            return None
        fitted = np.linalg.lstsq(design[used], signals[used])[0]
        errors = np.linalg.norm(signals - design @ fitted, axis=1)
        used = known & (errors <= 5 * np.median(errors[known]))
    return fitted[:-1].T, np.asarray(used)


def _times_moved(motion: Motion, error: Floats) -> tuple[tuple[float, float], ...]:
    """The stretches in which a blend is far from the motion, with a margin."""
    count = round(_MOVED_FOR / motion.step) | 1
    window = np.ones(min(count, len(error)))
    far = np.convolve(np.nan_to_num(error), window / len(window), "same") ** 2 > _MOVED**2
    time, spans = motion.time.tolist(), spans_where(np.convolve(far, window, "same") > 0)
    return tuple((time[first], time[min(end, len(time) - 1)]) for first, end in spans)


def _blend_axes(motion: Motion, axes: tuple[str, ...], wanted: dict[str, Floats]) -> bool:
    """Turns a sensor that is mounted askew, and says whether it did. Its axes read G·wanted, and
    the nearest rotation to G = U·S·Vᵀ is U·Vᵀ."""
    if len(channels := _sensor(motion, axes)) < 2:
        return False
    signals = np.column_stack(
        [motion.match(c).convert(motion.logged(motion.name_of(c))) for c in channels]
    )
    references = np.column_stack(list(wanted.values()))
    if (fit := _gains(signals, references)) is None or not np.isfinite(fit[0]).all():
        return False
    (left, sizes, right), used = np.linalg.svd(fit[0], full_matrices=False), fit[1]
    turn, match = left @ right, motion.match(channels[0])
    unit, factor = other_unit(match, float(sizes.mean())) or (match.unit, 1.0)
    turned, nearest = factor * signals @ turn, float(np.abs(turn).max(axis=0).min())
    pairs = zip(turned[used].T, references[used].T, strict=True)
    follows = all(agreement(*pair).likeness > _FAIR for pair in pairs)
    if nearest > _SQUARE or not follows or np.abs(np.log(factor * sizes)).max() > _WHOLE:
        return False
    names = [motion.name_of(each) for each in channels]
    doubt = (
        f"the sensor is mounted {math.degrees(math.acos(nearest)):.0f}° askew, by the path and the "
        "speed, so this is worked out from all its axes"
    ) + f", in {unit}" * (unit != match.unit)
    offsets, gaps = np.zeros(len(wanted)), list[tuple[float, float]]()
    if axes == ACCELEROMETER:  # it feels some of gravity
        offsets = np.median((turned - references)[used], axis=0)
        for error in (turned - offsets - np.nan_to_num(references)).T:
            gaps += _times_moved(motion, error)
        doubt += ", and left empty where it lay otherwise" * bool(gaps)
    for name in names:
        del motion.matches[name]
    for channel, weights, offset in zip(wanted, turn.T, offsets.tolist(), strict=True):
        name = next(
            names[i] for i in np.argsort(-np.abs(weights)) if names[i] not in motion.matches
        )
        blend = Blend(dict(zip(names, weights.tolist(), strict=True)), offset, tuple(gaps))
        motion.matches[name] = match._replace(channel=channel, unit=unit, blend=blend).doubting(
            doubt
        )
    return True


def _exchange(motion: Motion, first: str, second: str) -> None:
    others = {first: second, second: first}
    for name, match in list(motion.matches.items()):
        if match.channel in others:
            motion.matches[name] = match._replace(channel=others[match.channel])


def _follower(
    motion: Motion, target: str, others: tuple[str, ...], reference: Floats | None, least: float
) -> str:
    """The other channel that clearly follows what `target` should, where `target` does not."""
    fits = {each: agreement(motion.signal(each), reference, least) for each in (target, *others)}
    best = max(others, key=lambda channel: fits[channel].likeness)
    if fits[best].likeness < CLEAR or fits[target].likeness > _FAIR or not motion.is_free(best):
        return ""
    gain = abs(fits[best].gain)  # roll and pitch leak a little into the other axes
    if abs(math.log(gain)) > _WHOLE and not other_unit(motion.match(best), gain):
        return ""
    if motion.has(target):
        return best if motion.is_free(target) else ""
    return best if is_lettered(motion.columns[motion.name_of(best)]) else ""


def _exchange_accelerations(motion: Motion) -> None:
    before, (across, evidence) = dict(motion.matches), motion.cornering
    reasons = {}
    if forward := _follower(motion, "ax", ("ay", "az"), motion.along, BRISK):
        if agreement(motion.signal(forward), across, BRISK).likeness > CLEAR:
            return  # it braked and turned together, so nothing tells the two apart
        _exchange(motion, "ax", forward)
        if forward == "az" and motion.name_of("ay") not in motion.fixed:
            _exchange(motion, "ay", "az")  # z is forward where x is sideways and y is up
        reasons["ax"] = "it follows the change of speed"
    ax_is_right = agreement(motion.signal("ax"), motion.along, BRISK).likeness > UNRELATED
    others = ("az",) if ax_is_right else ("az", "ax")
    if sideways := _follower(motion, "ay", others, across, BRISK):
        _exchange(motion, "ay", sideways)
    if agreement(motion.signal("ay"), across, BRISK).likeness > CLEAR:
        reasons["ay"] = f"it follows {evidence}"
    _report_exchanges(motion, before, reasons)


def _exchange_rotations(motion: Motion) -> None:
    before, turn, evidence = dict(motion.matches), motion.path_turn, "the path's turning"
    if turn is None and (ay := motion.signal("ay")) is not None and motion.speed is not None:
        turn, evidence = ay / motion.speed, "ay / speed"
    if upward := _follower(motion, "yaw_rate", GYRO[:2], turn, BRISK / 10):
        _exchange(motion, "yaw_rate", upward)
    _report_exchanges(motion, before, {"yaw_rate": f"it follows {evidence}"})


def _report_exchanges(motion: Motion, before: Matches, reasons: dict[str, str]) -> None:
    for name, match in motion.matches.items():
        if match.channel != (named := before[name].channel):
            reason = reasons.get(match.channel, "the axes are turned, so check its sign")
            motion.matches[name] = match.doubting(f"it is named as {named}, but {reason}")


def check_axes(motion: Motion) -> None:
    turn, along = motion.path_turn, motion.along
    if turn is None or not _blend_axes(motion, GYRO, {"yaw_rate": turn}):
        _exchange_rotations(motion)
    across = motion.across(turn)
    wanted = {} if along is None or across is None else {"ax": along, "ay": across}
    if not (wanted and _blend_axes(motion, ACCELEROMETER, wanted)):
        _exchange_accelerations(motion)
