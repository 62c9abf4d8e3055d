import math

import numpy as np
import pytest
from scipy.signal import coherence, welch

import workbench as wb
from sim.world.contact import measure_heights

STEP = 0.05  # m
OCTAVES = 0.022 * 2.0 ** np.arange(8)  # cycles/m, up to 2.83


def road(**roughness):
    return wb.load_map("flat").with_values({f"roughness.{k}": v for k, v in roughness.items()})


def heights_along(place, heading=0.0, y=0.0, length=3200):
    along = np.arange(0, length, STEP)
    heights = np.zeros(len(along))
    measure_heights(place.ground, along * math.cos(heading), y + along * math.sin(heading), heights)
    return heights


def density_over_class(heights, density):
    """In each octave."""
    n, found = welch(heights, 1 / STEP, nperseg=8192)
    shares = found[1:] / (density * (n[1:] / 0.1) ** -2)
    return np.array([shares[(n[1:] >= low) & (n[1:] < 2 * low)].mean() for low in OCTAVES[:-1]])


@pytest.mark.parametrize(("road_class", "density"), [("A", 16e-6), ("C", 256e-6), ("E", 4096e-6)])
def test_the_spectrum_matches_its_class_along_the_road_and_stays_in_it_across(road_class, density):
    place = road(**{"class": road_class})
    along = density_over_class(heights_along(place, y=0.8), density)
    assert along[2:] == pytest.approx(1, abs=0.12)  # the longest waves come too seldom for that
    for heading in (0.0, 0.5, math.pi / 2, 2.2):
        shares = density_over_class(heights_along(place, heading), density)
        assert ((shares > 0.5) & (shares < 2)).all()


def test_left_and_right_wheels_share_long_waves_and_not_short_ones():
    place = road(**{"class": "C"})
    n, shared = coherence(*(heights_along(place, y=y) for y in (0.8, -0.8)), 1 / STEP, nperseg=2048)
    assert (
        shared[(n > 0.01) & (n < 0.03)].mean() > 0.8 > 0.45 > shared[(n > 0.5) & (n < 2.8)].mean()
    )


def test_a_seed_repeats_and_another_differs():
    first, again, other = (heights_along(road(**{"class": "B", "seed": s})) for s in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=1e-3)


@pytest.mark.parametrize("name", ["coupe", "sport-bike"])
def test_a_rough_road_shakes_a_vehicle_in_proportion_and_its_energy_closes(name):
    smooth, rough = (
        wb.simulate(name, road(**{"class": each}), 12, {"speed": 20}, inputs={"gear": 0})
        for each in "AC"
    )
    assert rough["az"].std() / smooth["az"].std() == pytest.approx(4, rel=0.15)
    assert abs(rough["energy.residual"]).max() < 0.05 * rough["loss.dampers"][-1]


def test_a_measured_profile_lifts_each_side_by_its_own_track(coupe):
    place = road(profile=[[5, 0, 0], [10, 0.06, 0.02], [11, 0.06, 0.02]])
    run = wb.simulate(coupe, place, 8, {"speed": 4}, inputs={"hold_speed": 4})
    assert run["z"][-1] - run["z"][0] == pytest.approx(0.04, abs=0.002)
    assert run["roll"][-1] == pytest.approx(0.04 / 1.6, rel=0.1)


def test_a_row_without_a_right_track_takes_the_left():
    place = road(profile=[[0, 0], [5, "60 mm"], [10, 0.06, 0.02]])
    assert place["roughness.profile"] == ((0, 0, 0), (5, 0.06, 0.06), (10, 0.06, 0.02))


@pytest.mark.parametrize(
    ("roughness", "message"),
    [
        ({"profile": [[0, 0], [0, 1]]}, "distances increase"),
        ({"profile": [[0, 0], [1, 0]], "class": "B"}, "not both"),
    ],
)
def test_an_impossible_road_is_refused(roughness, message):
    with pytest.raises(wb.InputError, match=message):
        road(**roughness)


def test_the_dirt_bike_is_not_given_a_road_that_it_would_ride_as_smooth():
    with pytest.raises(wb.InputError, match="does not suit"):
        wb.simulate("dirt-bike", road(**{"class": "C"}), 1)
