import numpy as np
import pytest

from sim.sound.engine import new_voice, render_block


def render(rpm, load, cylinders=6, rate=48000, block=48000, volume=1.0):
    voice, samples = new_voice(rate), np.zeros(2 * rate, np.float32)
    voice["cylinders"], voice["volume"] = cylinders, volume
    for start in range(0, len(samples), block):
        render_block(voice, np.array([rpm, load], float), samples[start : start + block], 1)
    return samples[rate:]


@pytest.mark.parametrize("rate", [44100, 48000])
@pytest.mark.parametrize(
    ("rpm", "load", "cylinders"),
    [(840, 0.1, 6), (4500, 1, 6), (7200, 0, 6), (3000, 0.5, 4), (6000, 1, 8)],
)
def test_the_strongest_line_is_the_firing_frequency(rpm, load, cylinders, rate):
    samples = render(rpm, load, cylinders, rate)
    assert np.abs(np.fft.rfft(samples)).argmax() == rpm / 60 * cylinders / 2
    assert np.abs(samples).max() < 1
    assert abs(samples.mean()) < 1e-3


@pytest.mark.parametrize("cylinders", [1, 2, 12])
@pytest.mark.parametrize("rpm", [1000, 2000, 11000])
def test_no_engine_clips(cylinders, rpm):
    assert 0.05 < np.abs(render(rpm, 1, cylinders, volume=0.8)).max() < 1


def test_throttle_makes_it_louder_and_brighter():
    closed, opened = (np.abs(np.fft.rfft(render(3000, load))) ** 2 for load in (0, 1))
    assert opened.sum() > 3 * closed.sum()
    assert opened[1000:].sum() / opened.sum() > 3 * closed[1000:].sum() / closed.sum()


def test_the_block_size_changes_nothing():
    assert np.array_equal(render(3000, 1, block=97), render(3000, 1))


def test_no_volume_is_silence():
    assert np.abs(render(3000, 1, volume=0)).max() < 1e-9
