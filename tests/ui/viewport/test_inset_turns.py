from sim.vehicles.kind import View
from ui.viewport.inset_turns import InsetTurns

INSETS = [View.SIDE, View.REAR]


def painted(intervals):
    turns, now, frames = InsetTurns(), 0.0, []
    for interval in intervals:
        now += interval
        frames.append(turns.due(INSETS, now))
    return frames


def test_frames_on_time_paint_every_inset():
    assert painted([0.016] * 20) == [INSETS] * 20


def test_late_frames_paint_one_at_most_and_none_waits_more_than_four():
    frames = painted([0.025] * 40)
    assert max(map(len, frames)) == 1
    for start in range(4, 36):
        assert {view for frame in frames[start : start + 4] for view in frame} == set(INSETS)


def test_a_stall_is_forgotten_within_half_a_second():
    assert painted([0.016, 3.0, *[0.016] * 30])[-1] == INSETS
