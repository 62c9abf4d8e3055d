from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter, QTransform
from scipy.ndimage import map_coordinates

from ui.viewport.render import stretching
from ui.viewport.render.stretching import TileStretcher

SIDE = 16


def colours_of(image):
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).copy()


def noisy_tiles():
    noise = np.random.default_rng(1).integers(0, 256, (2, 3, SIDE, SIDE, 4), np.uint8)
    noise[..., 3] = 255
    return [
        [QImage(each.data, SIDE, SIDE, QImage.Format.Format_RGB32).copy() for each in row]
        for row in noise
    ]


def painted(stretcher, tiles, scale, ratio=1):
    image = QImage(20, 12, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        painter.scale(scale / ratio, scale / ratio)
        painter.translate(-7.3, -9.6)
        stretcher.paint(painter, tiles, QRect(0, 0, 20, 12))
    return colours_of(image)


@pytest.mark.parametrize(("scale", "ratio"), [(0.67, 1), (0.93, 2), (1.4, 1.5)])
def test_it_interpolates_in_straight_lines_across_the_tiles_edges(scale, ratio):
    tiles = noisy_tiles()
    whole = np.vstack([np.hstack([colours_of(tile) for tile in row]) for row in tiles])
    y, x = (np.mgrid[:12, :20] + 0.5) / scale - 0.5
    places = [y + 9.6, x + 7.3]
    exact = np.dstack([map_coordinates(1.0 * whole[..., i], places, order=1) for i in range(4)])
    # Two roundings of a half, and a place that is out by a 512th of a pixel each way.
    assert np.abs(painted(TileStretcher(SIDE), tiles, scale, ratio) - exact).max() <= 2


def test_a_tile_that_is_painted_on_is_copied_again():
    stretcher, tiles = TileStretcher(SIDE), noisy_tiles()
    before = painted(stretcher, tiles, 0.8)
    with QPainter(tiles[1][1]) as painter:
        painter.fillRect(0, 0, SIDE, SIDE, QColor("red"))
    after = painted(stretcher, tiles, 0.8)
    assert list(after[-1, -4]) == [0, 0, 255, 255] != list(before[-1, -4])


@pytest.mark.parametrize("begun_at", [0.8, 0.9])
def test_a_picture_begun_ahead_is_used_only_if_it_is_the_one_wanted(monkeypatch, begun_at):
    stretcher, tiles, calls = TileStretcher(SIDE), noisy_tiles(), []
    wanted, stretch = painted(TileStretcher(SIDE), tiles, 0.8), stretching._stretch
    monkeypatch.setattr(stretching, "_stretch", lambda *arrays: calls.append(stretch(*arrays)))
    to_device = QTransform.fromScale(begun_at, begun_at).translate(-7.3, -9.6)
    with ThreadPoolExecutor(1) as executor:
        stretcher.start(tiles, to_device, QRect(0, 0, 20, 12), executor)
        assert np.array_equal(painted(stretcher, tiles, 0.8), wanted)
    assert len(calls) == (1 if begun_at == 0.8 else 2)
