"""Tracks from points, cones, GeoJSON and GPX, against the shapes that the files were made from."""

import json
import math

import numpy as np
import pytest

import workbench as wb
from presets.maps.map import is_map
from presets.maps.tracks.geographic import east_and_north
from tests.paths import REFERENCE

DEGREE = (78_846.8, 111_131.8)  # m east and north at 45° N, from the tables of WGS 84


def xy(places):
    return np.column_stack([places.real, places.imag])


def csv_of(places, header="x [m],y [m]\n"):
    return header + "".join(f"{each.real:.3f},{each.imag:.3f}\n" for each in places)


def degrees(places):
    return (xy(places) / DEGREE + (10, 45)).round(8).tolist()


def gpx_of(places):
    points = "\n".join(f'<trkpt lat="{lat}" lon="{lon}"/>' for lon, lat in degrees(places))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<gpx version="1.1" creator="test" '
        f'xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{points}</trkseg></trk></gpx>'
    )


def line_string(places, **properties):
    geometry = {"type": "LineString", "coordinates": degrees(places)}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def along(track, step, laps=1.0):
    """Places so far apart, round a circuit."""
    road = track.paved()
    stations = np.arange(0, laps * road.distance[-1], step) % road.distance[-1]
    return np.interp(stations, road.distance, road.middle)


def farthest(places, true):
    return np.abs(places[:, None] - true).min(axis=1).max()


def says(map, words):
    return any(words in notice for notice in map.notices)


@pytest.fixture
def load(tmp_path):
    def load(name, text, **options):
        (tmp_path / name).write_text(text)
        return wb.load_map(tmp_path / name, **options)

    return load


@pytest.fixture(scope="module")
def circuit():
    return wb.load_map("circuit").track


@pytest.mark.parametrize(("name", "radius"), [("two-columns.csv", 100), ("circle.geojson", 101.3)])
def test_a_plain_loop_gets_default_widths_and_says_so(samples, name, radius):
    map = wb.load_map(path := samples / "tracks" / name)
    assert map.track.paved().distance[-1] == pytest.approx(math.tau * radius, rel=0.002)
    assert map.track.closed and set(map.track.left) == set(map.track.right) == {6}
    assert says(map, "made 12 m wide") and says(map, "driven anticlockwise")
    chosen = wb.load_map(path, width="900 cm")
    assert set(chosen.track.left) == {4.5} and not says(chosen, "wide")


def test_degrees_become_metres_on_the_ellipsoid():
    places = east_and_north(np.radians([45, 45.01, 45]), np.radians([179.995, 179.995, -179.995]))
    assert places == pytest.approx([0, DEGREE[1] * 0.01j, DEGREE[0] * 0.01], abs=0.06)


@pytest.mark.parametrize(
    ("step", "noise", "laps", "off"),
    [(0.1, 0.3, 1, 1.0), (1, 1.0, 1, 2.5), (3, 0.5, 2.6, 2.0), (15, 1.5, 1.2, 5.0), (2, 0, 1, 0.3)],
)
@pytest.mark.slow
def test_a_noisy_gps_lap_is_smooth_and_lies_on_the_true_line(load, circuit, step, noise, laps, off):
    true, random = along(circuit, step, laps), np.random.default_rng(1)
    places = true + random.normal(0, noise, (len(true), 2)) @ (1, 1j)
    map = load("lap.gpx", gpx_of(places))
    track, length = map.track, circuit.paved().distance[-1]
    assert track.closed and track.paved().distance[-1] == pytest.approx(length, rel=0.02)
    assert farthest(track.middle + places[0], along(circuit, 0.25)) < off
    assert np.abs(track.curvature).sum() < 1.1 * np.abs(circuit.curvature).sum()
    assert says(map, "smoothed") and says(map, "more than once") == (laps > 1)
    assert not says(map, "folds") and not says(map, "crosses")


def test_a_wait_an_out_lap_and_stray_fixes_are_left_out(load, circuit):
    random = np.random.default_rng(2)
    true = np.concatenate([np.full(300, -80j), np.linspace(-80j, 0, 40), along(circuit, 2, 2.3)])
    places = true + random.normal(0, 0.4, (len(true), 2)) @ (1, 1j)
    places[[500, 700, 701]] += 150
    map = load("day.gpx", gpx_of(places))
    assert map.track.closed and says(map, "skipped 3 points")
    assert farthest(map.track.middle + places[0], along(circuit, 0.25)) < 4


@pytest.mark.parametrize("header", ["x,y\n", "", "Easting (m),Northing (m)\n"])
def test_a_line_that_does_not_come_back_is_a_stage(load, circuit, tmp_path, header):
    places = along(circuit, 5, 0.6)
    map = load("hill.csv", csv_of(places, header))
    assert not map.track.closed and says(map, "open stage") and is_map(tmp_path / "hill.csv")
    assert map.track.middle[[0, -1]] == pytest.approx(places[[0, -1]], abs=0.01)
    map.save(tmp_path / "hill.toml")
    assert wb.load_map(tmp_path / "hill.toml") == map


def test_a_survey_far_from_the_origin_is_moved(load, circuit):
    map = load("utm.csv", csv_of(along(circuit, 5) + 512_000 + 5_040_000j))
    assert says(map, "becomes the origin") and len(map.track.middle) == len(circuit.middle)


def test_a_logged_position_loads_as_a_track_but_is_dropped_as_a_log(load, circuit, tmp_path):
    rows = (f"{i},{lat},{lon}\n" for i, (lon, lat) in enumerate(degrees(along(circuit, 3))))
    map = load("log.csv", "Timestamp,Lat,Lon\n" + "".join(rows))
    assert farthest(map.track.middle, along(circuit, 0.25)) < 0.4
    assert not is_map(tmp_path / "log.csv")


def test_drawn_lines_are_joined_and_their_straights_stay_straight(load):
    bend = 30 * np.exp(1j * np.linspace(-math.pi / 2, math.pi / 2, 9))
    ways = [np.append(0, 600 + 30j + bend), np.append(600 + 60j, 30j - bend)]
    features = [line_string(ways[0], width="9 m"), line_string(ways[1][::-1], width=9)]
    features.append(line_string(np.array([100 - 20j, 300 - 20j])))
    map = load("oval.geojson", json.dumps({"type": "FeatureCollection", "features": features}))
    middle = map.track.middle
    assert np.abs(np.abs(middle - middle.real.clip(0, 600) - 30j) - 30).max() < 0.4
    assert map.track.closed and set(map.track.left) == {4.5}
    assert says(map, "2 lines that meet") and says(map, "1 other skipped")


def cone_rows(track, stations):
    rows = [
        (colour, place)
        for colour, side, first in (("blue", 1, 0), ("yellow", -1, 1))
        for place in track.edge(side)[stations][first::2]
    ]
    rows += [("big_orange", track.edge(side, 0.5)[0]) for side in (1, -1)]
    return [rows[i] for i in np.random.default_rng(3).permutation(len(rows))]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("tag,x,y,direction,x_variance,y_variance,xy_covariance\n", "{0},{1},{2},0,0.01,0.01,0\n"),
        ("", "{0},{1},{2},0.0,0.0,0.0,0.0\n"),
        ("Y;X;Colour\n", "{2};{1};{0}\n"),
    ],
)
def test_shuffled_cones_give_the_track_that_they_line(load, tmp_path, header, row):
    true = wb.load_map("autocross").track
    rows = (row.format(tag, at.real, at.imag) for tag, at in cone_rows(true, slice(None)))
    map = load("cones.csv", header + "".join(rows))
    track = map.track
    assert track.closed and farthest(track.middle, along(true, 0.1)) < 0.45
    assert abs(track.middle[0]) < 0.6 and track.leftward[0] == pytest.approx(1j, abs=0.15)
    assert np.median(track.left + track.right) == pytest.approx(3.5, abs=0.1)
    assert len(map["cones"]) == 128 and says(map, "not all of the")
    assert is_map(tmp_path / "cones.csv")


def test_cones_that_do_not_close_give_a_stage(load):
    true = wb.load_map("autocross").track
    rows = (f"{tag},{at.real},{at.imag}\n" for tag, at in cone_rows(true, slice(1, 150)))
    track = load("cones.csv", "".join(rows)).track
    assert not track.closed and abs(track.middle[0]) < 1
    assert track.distance[-1] == pytest.approx(true.distance[149], abs=5)


def test_a_crossing_and_a_fold_are_placed(load):
    angle = np.linspace(0, math.tau, 200, endpoint=False)
    eight = load("eight.csv", csv_of(200 * np.cos(angle) + 100j * np.sin(2 * angle) + 50 + 70j))
    (notice,) = (each for each in eight.notices if "crosses itself" in each)
    x, y = (float(notice.split(f"{axis} = ")[1].split()[0]) for axis in "xy")
    assert math.hypot(x - 50, y - 70) < 2.5 and says(eight, "figure of eight")
    tight = load("tight.csv", csv_of(100 * np.cos(angle) + 20j * np.sin(angle)), width=20)
    assert says(tight, "edge folds at x = 100 m, y = 0 m (0 m from the start)")
    assert not any(wb.load_map(name).notices for name in ("circuit", "autocross"))


@pytest.mark.slow
def test_of_the_real_circuits_only_suzuka_crosses(need):
    paths = sorted((REFERENCE / "tracks").glob("*.csv"))
    need(bool(paths), "the reference circuits in ../shared/reference/tracks")
    assert [path.stem for path in paths if says(wb.load_map(path), "crosses")] == ["Suzuka"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.geojson", '{"type": "LineString",\n"coordinates": [[1, 2]', "line 2: broken JSON"),
        ("a.geojson", '{"type": "Point", "coordinates": [1, 2]}', "no LineString or Polygon"),
        ("a.geojson", '{"type": "LineString", "coordinates": [1, 2]}', "must be a list of"),
        ("a.json", '{"type": "LineString", "coordinates": [[5e5, 5e6], [0, 1]]}', "WGS 84"),
        ("a.json", '{"type": "LineString", "coordinates": [[0, 1e308], [0, -1e308]]}', "WGS 84"),
        ("a.json", "[" * 100_000, "broken JSON"),
        ("a.gpx", "<gpx><trk>", "broken GPX"),
        ("a.gpx", '<gpx><wpt lat="1" lon="2"/></gpx>', "no track or route"),
        ("a.gpx", " ", "the file is empty"),
        ("a.csv", "blue,0,0\nblue,5,0\nblue,9,1\n", "3 blue and 0 yellow"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_its_cause(load, name, text, message):
    with pytest.raises(wb.InputError, match=f"{name}: .*{message}"):
        load(name, text)


@pytest.mark.slow
@pytest.mark.parametrize("vehicle", ["coupe", "sport-bike"])
@pytest.mark.slow
def test_noise_neither_slows_a_lap_nor_ends_it(load, circuit, vehicle):
    def lap_time(true, noise):
        places = true + np.random.default_rng(4).normal(0, noise, (len(true), 2)) @ (1, 1j)
        return wb.manoeuvre(vehicle, "lap", map=load("lap.gpx", gpx_of(places))).metrics["lap_time"]

    ring = 100 * np.exp(1j * np.arange(0, 8, 0.02))
    assert lap_time(ring, 0.7) == pytest.approx(lap_time(ring, 0), rel=0.03)
    assert lap_time(along(circuit, 2, 1.3), 0.7) < wb.manoeuvre(vehicle, "lap").metrics["lap_time"]
