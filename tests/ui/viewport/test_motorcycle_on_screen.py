"""The motorcycle in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

import workbench as wb
from sim.vehicles.kind import View
from ui.widgets.theme import DARK

Key = Qt.Key


@pytest.mark.slow
def test_riding_it_and_changing_the_rider(start):
    user = start("street-bike", "flat")
    user.hold(Key.Key_W)
    user.until(lambda: user["speed"] > 10)
    user.release(Key.Key_W)
    user.hold(Key.Key_A)
    user.step_until(lambda: user["lean_angle"] < -0.3)

    viewport = user.context.viewport
    rect = viewport.prepared.layout.cameras[View.REAR].rect
    rear = user.pixels(viewport)[rect.top() : rect.bottom(), rect.left() : rect.right()]
    left = rear[:, : rect.width() // 2]
    assert user.count(left, DARK.accent, 40) > 10 and user.count(left, DARK.highlight, 40) > 5
    assert user.count(rear, DARK.patch_force) > 30

    user.tap(Key.Key_P)
    user.release(Key.Key_A)
    user.tap(Key.Key_Y)
    user.until(lambda: user["balance_torque"] == 0)
    assert user.context.controller.vehicle["rider.mode"] == "physical"


def test_the_picture_follows_bars_fork_and_swingarm():
    bike = wb.load_vehicle("sport-bike")
    run = wb.simulate(bike, duration=0.6, start={"speed": 5}, inputs={"steer": 1, "brake": 0.4})
    row, presentation = {name: run[name][-1] for name in run}, bike.kind.presentation
    poses, points = presentation.pose(bike.model, row), {f.name: f.point for f in run.forces(-1)}
    assert len(poses) == len(presentation.parts(bike.in_effect))
    assert row["steer_angle"] > 0.05 and row["front.travel"] > 0.02 and row["rear.travel"] < -0.005
    for wheel, pose in zip(("front", "rear"), poses[4:6], strict=True):
        assert np.allclose(pose[:3, 3], points[f"{wheel}.spring"], atol=2e-3)
