"""The main view shows the road ahead and the ground below, and nothing covers them."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

import workbench as wb
from sim.vehicles.kind import View
from ui.live.playback import frame_of
from ui.viewport.terrain import heights_at
from ui.viewport.widget import Viewport
from ui.widgets.theme import DARK, SECTION_COLOURS

pytestmark = pytest.mark.slow


@pytest.fixture
def viewport(qtbot):
    made = Viewport(DARK)
    made.resize(923, 604)
    yield made
    made.finish()


def frames(viewport, run, every):
    viewport.restart(run.map, run.vehicle.kind.presentation.views[0])
    for tick in range(0, len(run), every):
        viewport.show_frame(frame_of(run, tick))
        yield tick, viewport.prepared


def test_two_seconds_of_road_at_its_present_speed_are_in_view_and_under_no_card(viewport):
    run = wb.simulate("gt", "circuit", 50, inputs={"autopilot": 1})
    path, covered, looks = np.column_stack([run[axis] for axis in "xyz"]), 0, 0
    for tick, prepared in frames(viewport, run, 48):
        camera = prepared.views[0].camera
        end = np.searchsorted(run["distance"], run["distance"][tick] + 2 * run["speed"][tick])
        ahead = path[np.linspace(tick, min(end, len(run) - 1), 9).astype(int)]
        way = [QPointF(*each) for each in camera.project(ahead).tolist()]
        assert all(map(QRectF(camera.rect).contains, way)), tick
        if tick % 240 == 0:
            viewport.grab()
            covered, looks = covered + any(map(viewport.cards.contains, way)), looks + 1
            assert viewport.cards.height() > 150  # the map and the lap timer
    assert looks > 40 and covered == 0


@pytest.mark.parametrize("name", ["dirt-bike", "coupe"])
def test_the_ground_stays_in_view_during_a_jump(viewport, name):
    run = wb.simulate(name, duration=1.4, start={"height": 12, "speed": 10})
    for _, prepared in frames(viewport, run, 24):
        camera, centre = prepared.layout.cameras[View.SIDE], prepared.frame.centre
        ground = (*centre[:2], heights_at(run.map.ground, centre))
        assert all(QRectF(camera.rect).contains(camera.point(each)) for each in (centre, ground))


@pytest.mark.parametrize(
    ("surface", "colour"), [("wet", "#3d86d6"), ("ice", SECTION_COLOURS["ice"])]
)
def test_wet_and_icy_roads_look_so_from_the_side(viewport, surface, colour):
    def pixels_of_that_colour(surface):
        run = wb.simulate("coupe", wb.load_map("flat").with_values({"surface": surface}), 0.01)
        side = list(frames(viewport, run, 2))[-1][1].layout.cameras[View.SIDE]
        image = (
            viewport.grab(side.rect).toImage().convertToFormat(viewport.grab().toImage().format())
        )
        return int((np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgb()).sum())

    assert pixels_of_that_colour(surface) > 800 > 20 > pixels_of_that_colour("asphalt")


def test_an_inset_that_sat_out_a_late_frame_catches_up_once_the_picture_rests(viewport, qtbot):
    run = wb.simulate("coupe", "flat", 2, inputs={"throttle": 1, "steer": 0.5})
    viewport.restart(run.map, View.TOP)
    viewport.show()

    def on_screen(tick):
        count = viewport.frames_painted
        viewport.show_frame(frame_of(run, tick), in_stream=True)
        qtbot.waitUntil(lambda: viewport.frames_painted > count)
        qtbot.wait(30)  # which makes the next frame late
        return [each.sprite.cache_info().currsize for each in viewport.prepared.views]

    moving = [on_screen(tick) for tick in range(100, 400, 30)][2:]
    assert all(main and side + rear < 2 for main, side, rear in moving)
    assert on_screen(370) == [1, 1, 1]
