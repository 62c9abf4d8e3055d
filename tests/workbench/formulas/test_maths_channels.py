import pickle

import numpy as np
import pytest

import workbench as wb

TIME = np.arange(0, 10, 0.01)
OTHERS = {"speed": "m/s", "ay": "m/s^2", "yaw_rate": "rad/s", "rpm": "rpm", "torque": "N*m"}
OTHERS |= {"Oil Temp": "V", "GPS_Speed": "km/h", "steer_angle": "rad"}
LOG = wb.Run(
    {"time": TIME} | {name: np.full(len(TIME), 2.0 + i) for i, name in enumerate(OTHERS)},
    {"time": "s"} | OTHERS,
)


def signal(time, values):
    return wb.Run({"time": time, "u": values}, {"time": "s", "u": "m"})


@pytest.mark.parametrize(
    ("formula", "value", "unit"),
    [
        ("ay - speed * yaw_rate", 3 - 8, "m/s^2"),
        ("ay in g", 3 / 9.81, "g"),
        ("ay * '1.5 t'", 4500, "N"),
        ("torque * rpm", 6 * 5 * np.pi / 30, "W"),
        ("lowpass(rpm, '5 Hz') + 100", 105, "rpm"),
        ("rpm > '4 rpm' and rpm < 6", 1, ""),
        ("speed - gps_speed", 2 - 8 / 3.6, "m/s"),
        ("speed^2 / ay", 4 / 3, "m"),
        ("sqrt(ay * '3 m')", 3, "m/s"),
        ("steer_angle - '2.5 m' * yaw_rate / speed in deg", np.degrees(4), "deg"),
        ("2 * `Oil Temp`", 14, "V"),
        ("larger(speed, '36 km/h')", 10, "m/s"),
        ("end(integral(yaw_rate))", 4 * 9.99, "rad"),
        ("derivative(ay)", 0, "m/s^3"),
    ],
)
def test_a_formula_gives_its_value_and_its_unit(formula, value, unit):
    run = LOG.with_channel("result", formula)
    assert run["result"] == pytest.approx(np.full(len(TIME), value), abs=1e-9)
    assert run.unit("result") == unit and "result" not in LOG


@pytest.mark.parametrize(
    ("name", "formula", "message"),
    [
        ("a", "speed + ay", "a: cannot add values in different units"),
        ("a", "speed in kN", "is in m/s, which cannot be given in kN"),
        ("a", "2 * speed in kN", "cannot be given in kN; a factor that has a unit goes in quotes"),
        ("a", "speed^ay", "a power cannot be in m/s²"),
        ("a", "sin(speed)", "cannot take a value in m/s"),
        ("a", "sped", "did you mean 'speed'"),
        ("a", "`oil`", "unknown name 'oil'"),
        ("a", "lowpass(ay, 50)", "to under 50 Hz"),
        ("a", "lowpass(ay, 0)", "out of range"),
        ("a", "lowpass(ay, 1 / time)", "one number"),
        ("a", "1 / 0", "no finite value"),
        ("a", "__import__('os').getcwd()", "not allowed"),
        ("a", None, "expected a formula"),
        ("speed", "ay", "already"),
        ("my load", "ay", "cannot name a channel"),
    ],
)
def test_a_wrong_formula_says_why(name, formula, message):
    with pytest.raises(wb.InputError, match=message):
        LOG.with_channel(name, formula)


@pytest.mark.parametrize("frequency", [0.5, 2, 8])
def test_the_filter_has_the_butterworth_gain_and_no_delay_on_uneven_samples(frequency):
    time = np.cumsum(np.random.default_rng(1).uniform(0.001, 0.003, 5000))
    wave = np.sin(2 * np.pi * frequency * time)
    filtered = signal(time, wave).with_channel("f", "lowpass(u, 2)")["f"]
    gain = 1 / (1 + (frequency / 2) ** 4)
    assert filtered[1000:-1000] == pytest.approx(gain * wave[1000:-1000], abs=5e-4)


def test_a_gap_stays_a_gap_and_spoils_nothing_else():
    values = np.where((TIME > 4) & (TIME < 5), np.nan, 3 * TIME)
    run = signal(TIME, values).with_channel("f", "lowpass(u, 5)").with_channel("d", "derivative(u)")
    assert run["f"] == pytest.approx(values, abs=1e-3, nan_ok=True)
    assert run["d"][:390] == pytest.approx(3) and run.unit("d") == "m/s"
    assert run.with_channel("i", "integral(u)")["i"] == pytest.approx(1.5 * TIME**2)


def test_a_maths_channel_is_cut_copied_and_saved_with_its_run(coupe, tmp_path):
    run = wb.simulate(coupe, duration=2, inputs={"time": [0, 1, 2], "throttle": [0, 0, 1]})
    run = run.with_channel("front_load", "lowpass(fl.fz + fr.fz, 5)")
    run = run.with_channel("ratio", "front_load / throttle")
    assert run["front_load"][0] == pytest.approx(run["fl.fz"][0] + run["fr.fz"][0], rel=1e-3)
    assert np.isnan(run["ratio"][0]) and run.unit("ratio") == "N" and run.forces(3)
    run.save(tmp_path / "maths.run")
    for again in (wb.load_run(tmp_path / "maths.run"), pickle.loads(pickle.dumps(run))):
        part = again.cut(100, -1)
        assert np.array_equal(part["ratio"], run["ratio"][100:], equal_nan=True)
        assert part.row(-1)["ratio"] == run["ratio"][-1]
