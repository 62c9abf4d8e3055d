"""Which way is positive. Loggers differ, and no file says."""

import numpy as np

from sim.core.records import Floats
from sim.core.vectors import GRAVITY
from workbench.files.logs.columns import HAND_WHEEL
from workbench.files.logs.matching.match import STEERING_RATIO
from workbench.files.logs.physics.motion import BRISK, Motion, agreement, rms
from workbench.files.logs.physics.steering import cornering_asked

_PATH = "the path"
_FIRM = 0.75  # correlation; enough for a sign, which is all or nothing
_TURNING = 0.5  # m/s², root mean square; with less, offsets and noise would decide
_GENTLE_SHARE = 0.4  # of the hardest cornering, below which nobody drifts
_ANY_SPEED = 10.0  # m/s, for a log with none, as only signs are compared
_STEERING = ("steer_angle", HAND_WHEEL, "steer")
# The votes. A steering sensor's sign is the least often standard, and a game's x and y may be
# left-handed, but latitude and longitude cannot be.
_STEERING_VOTE, _PLANE_VOTE, _EARTH_VOTE = 0.9, 1.5, 10.0


def _implied_accelerations(motion: Motion) -> dict[str, tuple[Floats, float]]:
    """The ay that each implies, and its vote."""
    speed = np.full(len(motion.time), _ANY_SPEED) if motion.speed is None else motion.speed
    found = {}
    if (turn := motion.path_turn) is not None:
        found[_PATH] = speed * turn, _EARTH_VOTE if motion.on_earth else _PLANE_VOTE
    if (rate := motion.signal("yaw_rate")) is not None:
        found["yaw_rate"] = speed * rate, 1.0
    if (ay := motion.signal("ay")) is not None:
        found["ay"] = ay + 0 * speed, 1.0
    if (lean := motion.signal("lean_angle")) is not None:
        found["lean_angle"] = -GRAVITY * np.sin(lean) + 0 * speed, _STEERING_VOTE
    for channel, share in zip(_STEERING, (1, 1 / STEERING_RATIO, 0.1), strict=True):
        if (angle := motion.signal(channel)) is not None:
            counted = any(each in found for each in _STEERING)
            found[channel] = cornering_asked(share * angle, speed), _STEERING_VOTE * (not counted)
    return found


def _side(name: str, implied: Floats, reference: Floats) -> int:
    """1 if they agree, -1 if they are opposed, and 0 if it is not clear. A drift is steered against
    the turn, so steering must also be opposed where the cornering is gentle."""
    correlation = agreement(implied, reference, BRISK / 10).correlation
    if name in _STEERING and correlation < 0:
        limit = _GENTLE_SHARE * float(np.nanmax(np.abs(reference)))
        gentle = np.where(np.abs(reference) < limit, reference, np.nan)
        correlation = max(correlation, agreement(implied, gentle, BRISK / 10).correlation / _FIRM)
    return int(np.sign(correlation)) if abs(correlation) > _FIRM else 0


def _check_turning(motion: Motion) -> None:
    """The channels vote, and those that lose are reversed."""
    voters = _implied_accelerations(motion)
    if max((rms(implied) for implied, _ in voters.values()), default=0.0) < _TURNING:
        return
    sides = max(
        (
            {name: _side(name, implied, reference) for name, (implied, _) in voters.items()}
            for each, (reference, _) in voters.items()
            if each not in _STEERING
        ),
        key=lambda sides: sum(abs(side) * voters[name][1] for name, side in sides.items()),
        default={},
    )
    total = sum(side * voters[name][1] for name, side in sides.items())
    tied = abs(total) < 0.01
    winner = 1 if tied or total > 0 else -1
    others = " and ".join(name for name, side in sides.items() if side == winner)
    for name in (name for name, side in sides.items() if side == -winner):
        if name == _PATH:
            motion.report("y", f"the path turns against {others}; y should be to the left of x")
        elif tied or not motion.is_free(name):
            motion.report(name, f"{others} and {name} have opposite signs; left should be positive")
        else:
            motion.set_match(name, motion.match(name).reversed(f"it turns against {others}"))


def _check_forward(motion: Motion) -> None:
    fit = agreement(motion.signal("ax"), motion.along, BRISK)
    if fit.correlation < -_FIRM:
        reason = "it is negative when the speed rises"
        if motion.is_free("ax") and not (fit.steady and abs(fit.gain + 1) > 0.3):
            motion.set_match("ax", motion.match("ax").reversed(reason))
        else:
            motion.report("ax", f"{reason}; forward should be positive")


def check_signs(motion: Motion) -> None:
    _check_forward(motion)
    _check_turning(motion)
