import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from workbench.runs.log_inputs import log_inputs
from workbench.runs.logs import load_log

CLEAN = "Time [s],Speed [km/h],Throttle [%]\n0,36,50\n0.5,54,12.5\n1,72,100\n"


@pytest.fixture
def written(tmp_path):
    def written(text):
        (tmp_path / "log.csv").write_text(text, encoding="utf-8", newline="")
        return tmp_path / "log.csv"

    return written


def told(run):
    return "\n".join(run.notices)


@pytest.mark.parametrize("load", [wb.load_run, load_log])
def test_a_motec_export_reads_unaided(samples, load):
    run = load(samples / "logger-motec.csv")
    assert run["time"] == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert run["speed"] == pytest.approx([20, 20.5, 21, 20.5, 20])
    assert run["throttle"] == pytest.approx([0.5, 1, 0.25, 0, 0])
    assert run["brake"] == pytest.approx([0, 0, 0, 0.5, 1])
    assert run["steer_angle"] == pytest.approx(np.radians([0, 2, 4, 6, 3]))
    assert run["ay"][2] == pytest.approx(4.905) and run["rpm"][0] == 3000
    assert list(run["gear"]) == [3, 3, 3, 4, 4]
    assert (run["ground_speed"][0], run.unit("ground_speed")) == (72, "km/h")
    assert (run["oil_temp"][0], run.unit("oil_temp")) == (90.5, "C")
    assert run.metadata["Venue"] == "Test oval" and run.metadata["End Time"] == "0.400 s"
    assert "40 bar is taken as full pedal" in told(run) and "at a ratio of 15" in told(run)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "  "),
        CLEAN.replace("\n", ",\n"),
        "Time,12:30:00\nLaps,3\nRate,2\n\n" + CLEAN + "\n# the end\n",
        CLEAN.replace("\n0.5", "\n" + CLEAN.partition("\n")[0] + "\n0.5"),
        "t,speed_kmh,tps\n0,36,50\n0.5,54,12.5\n1,72,100",
        "timestamp,VehicleSpeed (kph),AccelPedalPos\n1700000000000,36,50%\n"
        "1700000000500,54,12.5%\n1700000001000,72,100%",
        "Zeit;Geschwindigkeit;Gas\nms;km/h;%\n0;36;50\n500;54;12,5\n1000;72;100",
        "UTC Time,GPS Speed [m/s],TPS [%]\n23:59:59.5,10,50\n00:00:00.0,15,12.5\n0:00:00.5,20,100",
        "DateTime,Speed [m/s],Throttle\n2026-06-01T10:00:00Z,10,.5\n"
        "2026-06-01T10:00:00.5Z,15,.125\n2026-06-01T10:00:01Z,20,1",
        "Driver,Nobody\nSample Rate,2,Hz\n\nSpeed,Throttle\nkm/h,%\n36,50\n54,12.5\n72,100",
        "Time,Speed,Throttle\nTime,Speed,Throttle\nsec,km/h,%\n,1,2\n\n" + CLEAN.partition("\n")[2],
    ],
)
def test_logs_as_loggers_write_them_read_like_a_clean_one(written, text):
    run = load_log(written(text))
    assert run["time"] == pytest.approx([0, 0.5, 1])
    assert run["speed"] == pytest.approx([10, 15, 20])
    assert run["throttle"] == pytest.approx([0.5, 0.125, 1])


@pytest.mark.parametrize(
    ("heading", "channel", "value"),
    [
        ("G_LON [g]", "ax", 9.81),
        ("LateralAcc [m/s²]", "ay", 1),
        ("Chassis Yaw Rate [°/s]", "yaw_rate", np.radians(1)),
        ("Damper Pos LF [mm]", "fl.travel", 0.001),
        ("Tyre Load Rear Right [kN]", "rr.fz", 1000),
        ("EngineSpeed [1/min]", "rpm", 1),
        ("Steering Wheel Angle [deg]", "steer_angle", np.radians(1) / 15),
        ("Steering Wheel Angle [deg]", "steering_wheel_angle", np.radians(1)),
        ("Steering [%]", "steer", 0.01),
        ("Lean Angle [deg]", "lean_angle", np.radians(1)),
        ("Roll Angle [deg]", "roll", np.radians(1)),
        ("speed_mph", "speed", 0.44704),
    ],
)
def test_loggers_names_are_recognised(written, heading, channel, value):
    assert wb.load_run(written(f"time,{heading}\n0,1\n"))[channel] == pytest.approx([value])


def test_lookalikes_are_not_matched(written):
    names = "Brake Temp [C],GPS Lat [deg],Wheel Speed FL [km/h],Lap Time [s],Speed [furlongs]"
    run = wb.load_run(written(f"time,{names}\n0,1,2,3,4,5\n"))
    kept = ["brake_temp", "gps_lat", "wheel_speed_fl", "lap_time", "speed_furlongs"]
    assert run.channels == ["time", *kept] and "'speed_furlongs'" in told(run)


def test_uneven_samples_are_kept_by_load_run_and_evened_by_load_log(written):
    time = 5 + np.cumsum(np.random.default_rng(1).uniform(0.01, 0.03, 300))
    path = written("time,x\n" + "".join(f"{t!r},{3 * t!r}\n" for t in time.tolist()))
    assert np.array_equal(wb.load_run(path)["time"], time)
    run = load_log(path, rate=100)
    assert np.array_equal(run["time"], np.arange(len(run)) / 100)
    assert run["x"] == pytest.approx(3 * (run["time"] + time[0]))


def test_short_gaps_are_bridged_and_long_ones_left_empty(written):
    rows = [
        f"{i / 10},{i if i % 4 == 0 else ''},{'NR'[i > 5]}" for i in range(81) if not 40 < i < 60
    ]
    run = load_log(written("time,x,gear\n" + "\n".join(rows)))
    assert run["x"][:41] == pytest.approx(np.arange(41)) and run["x"][60] == 60
    assert list(run["gear"][4:8]) == [0, 0, -1, -1]
    assert "the longest is 2 s, before line 43" in told(run)
    dense = load_log(written("time,x\n" + "\n".join(f"{row.split(',')[0]},1" for row in rows)))
    assert list(np.flatnonzero(np.isnan(dense["x"]))) == list(range(41, 60))
    assert "left empty (NaN) in 'x'" in told(dense)


def test_whatever_is_skipped_is_told(written):
    run = wb.load_run(written("time,x,Note,Spare\n0,0,out lap,\n1,err,,\n2,4,in,\nEnd,,,\n"))
    assert run.channels == ["time", "x"] and list(run["x"]) == [0, 2, 4]
    for words in ("'Note': text", "'Spare': no values", "line 3: x: 'err'", "line 5: no time"):
        assert words in told(run)


def test_opposite_signs_are_pointed_out_and_can_be_put_right(written):
    rows = "".join(f"{i},{np.sin(i)},{-np.sin(i)}\n" for i in range(20))
    path = written("Time [s],Yaw Rate [rad/s],G Lat\n" + rows)
    assert "yaw_rate and ay have opposite signs" in told(load_log(path))
    run = load_log(path, {"g lat": "-ay [g]"})
    assert run["ay"] == pytest.approx(9.81 * np.sin(np.arange(20))) and not run.notices


def test_the_users_matches_overrule_the_guesses(samples):
    columns = {"Steered Angle": "steer_angle / 10", "Brake Pres Front": "brake / 80"}
    run = load_log(samples / "logger-motec.csv", columns | {"Gear": None, "Oil Temp": "x [mm]"})
    assert run["steer_angle"][3] == pytest.approx(np.radians(9)) and run["brake"][4] == 0.5
    assert "gear" not in run and run["x"][0] == pytest.approx(0.0905)


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        (
            "Venue,Oval\n\ntime,x\ns,m\n\n0,1\n2,1\n1,1",
            {},
            "line 8: time runs backwards, from 2 to 1",
        ),
        ("time,x\n0,0,5", {}, "line 2: a value has no column name"),
        ("time;x\n0,5;1.500", {}, "line 2: x: '1.500' is ambiguous"),
        ("a,b\n1,2", {}, "no 'time' column among 'a', 'b'"),
        ("time,x\n", {}, "no rows of numbers under the header on line 1"),
        (
            "Venue,Oval\nLaps,3\n\nTime,x\ns,m\n",
            {},
            "no rows of numbers under the header on line 4",
        ),
        ("time,x\n0,1\n.001,1\n.002,1\n1e9,1", {}, ".* give a lower rate"),
        (CLEAN, {"Sped": "vx"}, "unknown column 'Sped'; did you mean 'Speed'"),
        (CLEAN, {"Speed": "vxx"}, "column 'Speed': unknown channel 'vxx'"),
        (CLEAN, {"Speed": "ay"}, "column 'Speed': wrong unit 'km/h'"),
        (CLEAN, {"Speed": "vx / 0"}, "column 'Speed': cannot scale by 0"),
        (CLEAN, {"Speed": "x [m]", "Throttle": "x [m]"}, "more than one column is matched to 'x'"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(written, text, columns, message):
    with pytest.raises(wb.InputError, match=f"log.csv: {message}"):
        load_log(written(text), columns)


PIECES = st.sampled_from([*'0123456789,;.\n\n\t "-e:#%[]', "time", "speed", "nan", "1e308", "km/h"])


@given(st.binary(max_size=60) | st.lists(PIECES).map(lambda each: "".join(each).encode()))
def test_any_bytes_give_a_run_or_an_input_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    for start in (b"", b"time,speed,brake\n", b"t;G Long\n0;1\n"):
        path.write_bytes(start + data)
        try:
            run = load_log(path, rate=1 / 64)
        except wb.InputError:
            continue
        assert len(run) > 0 and all(len(run[name]) == len(run) for name in run)


def test_a_log_of_our_own_car_drives_it_the_same_way_again(coupe, written):
    script = {"time": [0, 1, 2, 3], "throttle": [0.6, 0.6, 0, 0], "brake": [0, 0, 0, 0.3]}
    script |= {"steer_angle": [0, 0.03, -0.02, 0], "gear": 3}
    first = wb.simulate(coupe, duration=4, start={"speed": 20}, inputs=script)
    scales = {"time": 1, "speed": 3.6, "throttle": 100, "brake": 100, "gear": 1}
    scales["steer_angle"] = 15 * 180 / np.pi
    rows = np.column_stack([first[name][::4] * scale for name, scale in scales.items()])
    text = "Time;Speed;Throttle Pos;Brake Pos;Gear;Steering Wheel Angle\ns;km/h;%;%;;deg\n"
    text += "\n".join(";".join(f"{value:.4f}" for value in row) for row in rows).replace(".", ",")
    again = wb.simulate(coupe, **log_inputs(written(text), coupe))
    assert len(again) == len(first) and np.ptp(first["y"]) > 3
    assert np.hypot(again["x"] - first["x"], again["y"] - first["y"]).max() < 0.1


def test_without_pedals_a_driver_follows_the_logged_speed(coupe, written):
    run = wb.simulate(coupe, **log_inputs(written("time,speed\n0,15\n4,19\n8,19"), coupe))
    assert run["speed"][[0, -1]] == pytest.approx([15, 19], abs=0.2)


def test_inputs_past_their_range_are_cut_with_a_notice(coupe, written):
    inputs = log_inputs(written("time,throttle,gear\n0,-0.001,9\n1,1,1"), coupe)
    assert inputs["inputs"]["gear"][0] == len(coupe["gearbox.ratios"])
    assert inputs["inputs"]["throttle"][0] == 0
    assert [notice.split()[0] for notice in inputs.notices] == ["gear"]
    with pytest.raises(wb.InputError, match="no column is matched to speed, throttle"):
        log_inputs(written("time,x\n0,1"), coupe)


@pytest.mark.parametrize("fault", ["#DIV/0!", "#N/A", '"####"'])
def test_a_spreadsheets_error_in_the_first_cell_costs_that_cell_alone(written, fault):
    run = load_log(written(f"Oil,Time [s],Speed [m/s]\n1,0,10\n{fault},1,50\n# a remark\n3,2,12\n"))
    assert run["speed"].tolist() == [10, 50, 12]


def test_a_saved_run_gives_its_inputs_as_a_log_does(coupe, tmp_path):
    wb.simulate(coupe, duration=0.1, inputs={"throttle": 0.5}).save(tmp_path / "a.run")
    assert log_inputs(tmp_path / "a.run", coupe)["inputs"]["throttle"][-1] == 0.5
