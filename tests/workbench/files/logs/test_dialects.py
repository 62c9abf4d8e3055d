"""Each logger's units, signs, clock and laps, and the position and the track that a log gives."""

import pickle

import numpy as np
import pytest

import workbench as wb
from presets.text import long_files
from tests.paths import REFERENCE
from tests.track_day import LAP, drive, gpx, place, rows_of, table

TRUE = drive()
TIME, SPEED = TRUE["time"], TRUE["speed"]
BASIC = {"Time [s]": TIME, "Speed [m/s]": SPEED}
GPS = {"Latitude": TRUE["latitude"], "Longitude": TRUE["longitude"]}


def told(run):
    return "\n".join(run.notices)


def laps_of(run):
    return np.array([(span.start, span.end) for span in run.lap_spans])


def path_error(run):
    return np.abs(run["x"] + 1j * run["y"] - place(run["time"]) + place(0))


@pytest.fixture
def real(need):
    need((REFERENCE / "loggers").is_dir(), "the loggers' files in ../shared/reference/loggers")
    return lambda name, load=wb.load_log: load(REFERENCE / "loggers" / name)


def test_a_position_is_in_radians_and_in_metres_from_the_first_fix(typed):
    run = typed(table(BASIC | GPS))
    assert path_error(run).max() < 0.05 and not run.notices
    assert run["latitude"] == pytest.approx(np.radians(TRUE["latitude"]), rel=1e-9)


def test_repeated_lost_and_stray_fixes_leave_a_smooth_path(typed):
    held = {name: values[np.arange(len(TIME)) // 10 * 10] for name, values in GPS.items()}
    run = typed(table(BASIC | held))
    assert path_error(run).max() < 0.6 and "repeated until the next" in told(run)
    faulty = {name: np.where((TIME > 20) & (TIME < 20.45), 0, v) for name, v in GPS.items()}
    faulty["Latitude"][500] += 0.01
    run = typed(table(BASIC | faulty))
    assert path_error(run).max() < 0.5 and "skipped 5 positions" in told(run)


def test_numbers_that_are_no_position_are_not_taken_for_one(typed):
    assert "x" not in typed(table(BASIC | {"Lat": TRUE["ay"] / 9.81, "Long": TRUE["ax"] / 9.81}))
    text = table(BASIC | {name: values * 1e7 for name, values in GPS.items()})
    assert "x" not in typed(text) and "is not in degrees" in told(typed(text))
    run = typed(text, columns={name: f"{name} [deg] / 1e7" for name in GPS})
    assert path_error(run).max() < 0.05


@pytest.mark.parametrize("load", [wb.load_log, wb.load_run])
def test_a_vbo_file_counts_minutes_westward_and_times_laps_at_its_line(typed, load):
    clock = (TIME + 86_330) % 86_400  # past midnight
    hhmmss = clock // 3600 * 10_000 + clock // 60 % 60 * 100 + clock % 60
    north, west = TRUE["latitude"] * 60, TRUE["longitude"] * -60
    rows = rows_of([hhmmss, north, west, SPEED / 0.514444, TRUE["ay"] / 9.81, 0 * TIME + 30], " ")
    text = "File created on 01/05/2026 @ 23:58\n\n[header]\ntime\nlatitude\nlongitude\n"
    text += "velocity knots\nlat accel g\nThrottle\n\n[channel units]\n%\n\n[laptiming]\n"
    text += f"Start {west[100]:+.6f} {north[100]:+.6f} {west[95]:+.6f} {north[95]:+.6f} ¬ Start\n\n"
    text += "[column names]\ntime lat long velocity latacc Throttle\n\n[data]\n" + "\n".join(rows)
    run = typed(text + "\n", load, "day.vbo")
    assert not run.notices and run["speed"] == pytest.approx(SPEED, rel=1e-5)
    assert run["ay"] == pytest.approx(TRUE["ay"]) and run["throttle"] == pytest.approx(0.3)
    assert run["longitude"] == pytest.approx(np.radians(TRUE["longitude"]))
    assert laps_of(run) - run["time"][0] == pytest.approx(
        np.array([[10, 70], [70, 130]]), abs=0.002
    )


def test_the_small_vbo_file(samples):
    run = wb.load_log(samples / "logs" / "vbox.vbo")
    assert (run["time"][-1], *run["speed"][[0, -1]]) == pytest.approx((20, 5, 15))
    assert run["ax"] == pytest.approx(0.5, abs=0.001)
    end = wb.load_map(samples / "logs" / "vbox.vbo")["track.points"][-1]
    assert end[:2] == pytest.approx((0.04 / 60 * 71_696, 0), abs=1)  # eastward


def test_a_vbo_files_names_may_have_spaces(samples, typed):
    text = (samples / "logs" / "vbox.vbo").read_text().replace("longacc", "long accel")
    run = typed(text, name="day.vbo")
    assert (run["speed"][0], run["ax"][0], run["x"][-1]) == pytest.approx((5, 0.5, 47.8), abs=0.01)


def test_a_gpx_file_gives_its_speed_or_has_it_worked_out(typed):
    run = typed(gpx(TRUE), name="day.gpx")
    assert run["speed"] == pytest.approx(SPEED, abs=1e-3) and run.metadata == {"Name": "Day"}
    assert path_error(run).max() < 0.05 and run.laps[0].lap_time == pytest.approx(LAP, abs=0.01)
    run = typed(gpx(TRUE, speed=False)[:-300], name="day.gpx")
    assert run["speed"][5:1000] == pytest.approx(SPEED[5:1000], abs=0.1)
    assert "worked out from the positions" in told(run) and "cut off" in told(run)


@pytest.mark.parametrize("make", ["MoTeC", "AiM"])
def test_beacon_markers_time_the_laps_between_the_samples(typed, make):
    above = f'"Format","{make} CSV File"\n"Beacon Markers","10.004 70.037 129.981 140"\n\n'
    run = typed(table(BASIC, above))
    assert laps_of(run) == pytest.approx(np.array([[10.004, 70.037], [70.037, 129.981]]))
    assert run["lap.best"][-1] == pytest.approx(59.944) and run["lap.count"][-1] == 2


def test_an_export_of_one_lap_is_a_lap(typed):
    columns = {name: values[100:701] for name, values in (BASIC | GPS).items()}
    run = typed(table(columns, "Format,AiM CSV File\nBeacon Markers,70\n\n"))
    assert laps_of(run) == pytest.approx(np.array([[0, LAP]]))


@pytest.mark.parametrize("markers", ["70", "70 130"])
def test_a_log_may_stop_just_after_its_last_beacon(typed, markers):
    count = len(markers.split())
    far = {name: values[0] + 2 * (values - values[0]) for name, values in GPS.items()}  # so faster
    rows = slice(100, 110 + 600 * count)
    columns = {name: values[rows] for name, values in ({"Time [s]": TIME} | far).items()}
    run = typed(table(columns, f"Format,AiM CSV File\nBeacon Markers,{markers}\n\n"))
    assert [lap.lap_time for lap in run.laps] == pytest.approx([LAP] * count)


def test_aims_clock_may_start_again_on_each_lap(typed):
    time = np.where(TIME < 10, TIME, (TIME - 10) % LAP).round(3)
    run = typed(table({"Time [s]": time, "Speed [m/s]": SPEED}, "Format,AiM CSV File\n\n"))
    assert run["speed"] == pytest.approx(SPEED) and "starts again 3 times" in told(run)
    assert laps_of(run) == pytest.approx(np.array([[10, 70], [70, 130]]))


def test_a_lap_counter_gives_laps_and_one_that_stands_still_does_not(typed):
    run = typed(table(BASIC | {"Lap Number": (TIME + 50) // LAP}))
    assert laps_of(run) == pytest.approx(np.array([[10, 70], [70, 130]]))
    assert typed(table(BASIC | GPS | {"Lap": 0 * TIME})).lap_spans[0].at_own_line
    counter = np.where((TIME >= 10) & (TIME < 130), (TIME + 50) // LAP, np.nan)
    above = "This file is created using RaceChrono Pro\n\n"
    run = typed(table(BASIC | {"lap_number": counter}, above).replace("nan", ""))
    assert laps_of(run) == pytest.approx(np.array([[10, 70], [70, 130]]))


def test_trackaddicts_out_lap_is_listed_but_is_never_the_best(typed, tmp_path):
    lines = table(BASIC | GPS, "# RaceRender Data: TrackAddict\n").split("\n")
    for row, comment in ((1310, "2: 00:01:00.100"), (710, "1: 00:00:59.9"), (110, "0: 00:00:10.0")):
        lines.insert(row, f"# Lap {comment}")
    typed("\n".join(lines)).save(tmp_path / "saved.csv")
    for run in (typed("\n".join(lines)), wb.load_run(tmp_path / "saved.csv")):
        assert [(lap.number, round(lap.lap_time, 6)) for lap in run.laps] == [
            (0, 10),
            (1, 59.9),
            (2, 60.1),
        ]
        assert wb.sector_times(run).lap_times == pytest.approx((59.9, 60.1))


def test_the_torque_apps_accelerometer_month_names_and_second_header(typed):
    head = "GPS Time, Device Time, G(x), G(y),Speed (OBD)(km/h)\n"
    rows = "-,31-mai-2025 23:59:59.5,1.5,0,36\n-,01-juin-2025 00:00:00.5,1.5,0,36\n"
    run = typed(head + rows + head)
    assert list(run["time"]) == [0, 1] and run["ax"][0] == 1.5 and run["speed"][0] == 10
    with pytest.raises(wb.InputError, match="line 4: a second header names other columns"):
        typed(head + rows + head.replace("Speed (OBD)(km/h)", "Engine RPM(rpm)") + rows)


@pytest.mark.parametrize("load", [wb.load_log, wb.load_run])
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ld", "@", "MoTeC's .ld format is not read; .* i2 .* CSV"),
        ("a.XRK", "<h", "AiM's .xrk format is not read; .* Race Studio .* CSV"),
        ("a.ibt", "", "iRacing's .ibt format is not read; .* CSV"),
        ("a.vbo", "[header]\ntime\n", r"needs a \[data\] section"),
        ("a.vbo", "[header]\ntime\n[data]\n1\n", r"needs a \[column names\] section"),
        ("a.gpx", "<gpx><trk>", "broken GPX"),
        ("a.gpx", '<gpx><trkpt lat="1" lon="2"/></gpx>', "open it as a map"),
        ("a.gpx", '<!DOCTYPE a [<!ENTITY b "c">]><gpx/>', "declares XML entities"),
    ],
)
def test_a_refusal_says_what_to_do(typed, load, name, text, message):
    with pytest.raises(wb.InputError, match=message):
        typed(text, load, name)


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_a_file_that_is_read_in_parts_reads_as_a_whole(tmp_path, monkeypatch, encoding, ending):
    monkeypatch.setattr(long_files, "_PART", 997)
    monkeypatch.setattr(long_files, "_SAMPLED", 2001)
    text = table(BASIC | {"Yaw Rate [°/s]": np.degrees(TRUE["yaw_rate"])}).replace("\n", ending)
    (tmp_path / "log.csv").write_bytes(text.encode(encoding))
    run = wb.load_log(tmp_path / "log.csv")
    assert run["yaw_rate"] == pytest.approx(TRUE["yaw_rate"]) and not run.notices


def distance_from_the_true_line(map, origin):
    points = np.array(map["track.points"])[:, :2] @ (1, 1j) + origin
    return np.abs(points[:, None] - place(np.arange(0, LAP, 0.01))).min(axis=1)


@pytest.mark.slow
def test_a_noisy_lap_makes_a_track_that_can_be_driven(typed, tmp_path):
    noise = np.random.default_rng(1).normal(0, 4e-6, (2, len(TIME)))  # 0.4 m
    noise[:, 0] = 0
    gps = {name: values + each for (name, values), each in zip(GPS.items(), noise, strict=True)}
    map = typed(table(BASIC | gps | {"Lap": (TIME + 50) // LAP}), wb.track_from_log, lap=2, width=9)
    assert map["track.closed"] and distance_from_the_true_line(map, place(0)).max() < 1
    assert complex(*map["track.points"][0][:2]) == pytest.approx(place(10) - place(0), abs=3)
    assert map["track.points"][0][2:] == (4.5, 4.5) and "driven on lap 2" in told(map)
    assert (
        wb.load_map(map.save(tmp_path / "day.toml").path) == map == pickle.loads(pickle.dumps(map))
    )
    assert 40 < wb.manoeuvre("coupe", "lap", map=map).metrics["lap_time"] < 90


def test_a_track_is_reckoned_without_a_position_or_refused_with_the_cause(typed):
    lap = {"Lap": (TIME + 50) // LAP}
    map = typed(
        table(BASIC | lap | {"Yaw Rate [rad/s]": TRUE["yaw_rate"] + 0.003}), wb.track_from_log
    )
    steps = np.diff(np.array(map["track.points"])[:, :2] @ (1, 1j))
    assert np.abs(steps).sum() == pytest.approx(SPEED[:600].mean() * LAP, rel=0.01)
    assert map["track.closed"] and "reckoned" in told(map)
    with pytest.raises(wb.InputError, match="log: a track needs latitude and longitude"):
        typed(table(BASIC | lap), wb.track_from_log)
    with pytest.raises(wb.InputError, match="lap: 3 is not in the log; allowed: 1 to 2"):
        typed(table(BASIC | lap | GPS), wb.track_from_log, lap=3)


@pytest.mark.parametrize(
    ("name", "seconds", "fastest"),
    [
        ("racechrono_v3_tianma.csv", 84.28, 45.078),
        ("trackaddict_goodwood.csv", 593.714, 78.7 * 0.44704),
        ("aim_racestudio3_kart.csv", 25.1, 76.79 / 3.6),
        ("racechrono_modena.vbo", 1038.9, 68.995 / 3.6),
    ],
)
def test_real_exports_give_their_listed_values_and_obey_physics(real, name, seconds, fastest):
    for run, within in ((real(name, wb.load_run), 1e-4), (real(name), 1e-3)):
        assert (np.ptp(run["time"]), run["speed"].max()) == pytest.approx(
            (seconds, fastest), rel=within
        )
    second = round(0.7 / run["time"][1])

    def means(name):
        return run[name][: len(run) // second * second].reshape(-1, second).mean(axis=1)

    step, path = second * run["time"][1], means("x") + 1j * means("y")
    velocity = np.gradient(path, step)
    true = np.gradient(velocity, step) * np.exp(-1j * np.angle(velocity))
    for channel, expected in (("ax", true.real), ("ay", true.imag)):
        used = (np.abs(velocity) > 8) & np.isfinite(means(channel))
        assert np.corrcoef(means(channel)[used], expected[used])[0, 1] > 0.7
        assert means(channel)[used].std() == pytest.approx(expected[used].std(), rel=0.4)


def test_real_laps_and_positions(real):
    goodwood, modena = real("trackaddict_goodwood.csv"), real("racechrono_modena.vbo")
    assert [lap.lap_time for lap in goodwood.laps] == pytest.approx([123.202, 177.527])
    assert np.isnan(goodwood["ay"][:500]).all()  # before the phone was put in its holder
    assert np.abs(goodwood["ay"][goodwood["time"] > 520]).mean() < 0.5  # parked
    assert real("racechrono_v3_tianma.csv").laps[0].lap_time == pytest.approx(76.329, abs=1e-3)
    start = np.degrees([modena["latitude"][0], modena["longitude"][0]])
    assert start == pytest.approx((44.83, 11.22), abs=0.005) and len(modena.laps) == 21
    mettet = real("racekeeper_mettet.gpx")
    start = np.degrees([mettet["latitude"][0], mettet["longitude"][0]])
    assert len(mettet) == 50 and start == pytest.approx((50.3010636, 4.6550936), abs=1e-9)


def test_a_lap_keeps_what_was_stated_and_assumed_of_its_log(typed):
    above = "Format,MoTeC CSV File\nVenue,Home\nBeacon Markers,10 70\n\n"
    run = typed(table({"Time [s]": TIME, "Speed": SPEED}, above))
    (lap,) = run.laps
    assert "no unit is given" in told(lap) and lap.metadata["Venue"] == "Home"
