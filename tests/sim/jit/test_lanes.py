"""Four lanes at once give what Python gives for one wheel at a time."""

import math

import numba
import numpy as np
import pytest
from numba.core.errors import TypingError

import workbench as wb
from sim.core.records import Record, allocate
from sim.core.tick_buffers import idle_inputs
from sim.jit.decorators import kernel
from sim.jit.lanes import anywhere, four_lanes, lane_by_lane, summed, where
from workbench.recording.stepping import start_simulator


class Item(Record):
    given: float
    count: int
    result: float
    is_large: bool


@kernel
def halvings(value):
    count = 0
    while abs(value) > 1.0:
        value, count = value / 2, count + 1
    return count


def work(items):
    total = 0.0
    for i in four_lanes():
        item, other = items[i], items[i ^ 1]
        size = max(abs(item.given), 0.5) ** 3 + math.copysign(math.exp(-other.given), item.given)
        low, high = where(item.count, (size, i // 2), (-1.0, min(item.given, 0.0)))
        if anywhere(item.given > 100.0):
            low = where(item.given > 100.0, math.sqrt(abs(item.given)), low)
        item.result = low - high / 3 + lane_by_lane(halvings, (item.given,)) * (i % 2)
        item.is_large = (item.result > 2.0) & (not other.count)
        total += summed(item.result)
    return total


def test_lanes_do_what_the_loop_does():
    compiled, random = numba.njit(work), np.random.default_rng(1)
    for _ in range(200):
        items = allocate(Item, 4)
        items["given"] = random.normal(size=4) * random.choice([0.1, 3, 100])
        items["count"] = random.integers(0, 3, 4)
        twins = items.copy()
        assert compiled(items) == pytest.approx(work(twins), rel=1e-13)
        assert items["result"] == pytest.approx(twins["result"], rel=1e-14)
        assert list(items["is_large"]) == list(twins["is_large"])


def test_a_branch_on_lanes_does_not_compile():
    def branching(items):
        for i in four_lanes():
            if items[i].given > 0.0:
                items[i].result = 1.0

    with pytest.raises(TypingError, match="Lanes"):
        numba.njit(branching)(allocate(Item, 4))


UNLIKE_AXLES = [
    {},
    {"tyres.front.file": "sport"},
    {"tyres.rear.file": "sport", "tyres.front.law": "brush", "tyres.rear.thermal": True},
    {"tyres.front.law": "clamped", "tyres.rear.camber_stiffness": 1},
    {"tyres.front.thermal": True, "tyres.rear.law": "linear", "suspension.rear.file": "road-rear"},
]


@pytest.mark.parametrize("changes", UNLIKE_AXLES)
def test_a_cars_step_is_the_same_one_wheel_at_a_time(changes):
    """It slides in at an angle over a speed bump, tilted so that some wheels are in the air."""
    car = wb.load_vehicle("coupe").with_values(changes)
    start = {"x": 27.6, "speed": 12, "yaw": 0.3, "sideslip": -0.2, "roll": 0.03}
    simulator, inputs = start_simulator(car, wb.load_map("playground"), start), idle_inputs(1)
    inputs["steer"], inputs["brake"] = 0.5, 0.4
    rows = []
    for advance in (car.kind.advance, car.kind.advance.__wrapped__):
        own = simulator.snapshot()
        buffers = own.new_buffers(240, 25, 1, inputs)
        buffers.head["last_tick"] = 24
        advance(own.model, own.state, own.ground, buffers)
        rows.append(buffers.numbers)
    touching = buffers.rows["wheels"]["contact"].sum(axis=1)
    assert any(0 < count < 4 for count in touching) and buffers.rows["wheels"]["fz"].max() > 8e3
    assert rows[0] == pytest.approx(rows[1], rel=1e-8, abs=1e-7)
