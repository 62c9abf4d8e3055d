import pickle
import subprocess
import sys

import numpy as np
import pytest

import workbench as wb

SCRIPT = {"time": [0, 1, 1.2, 3], "steer": [0, 0, 0.6, -0.4], "throttle": [1, 1, 0.2, 1]}


@pytest.mark.slow
def test_importing_it_loads_no_qt_and_no_sound():
    code = "import sys, workbench; print(list({'PySide6', 'sounddevice', 'ui'} & {*sys.modules}))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
        == "[]\n"
    )


def test_a_run_has_one_sample_a_tick_from_zero_and_every_promised_channel(coupe):
    run = wb.simulate(coupe, duration=2, start={"speed": 20})
    assert np.array_equal(run["time"], np.arange(481) / 240)
    assert (run["speed"][0], run["x"][0], run.unit("speed"), run.unit("rpm")) == (
        20,
        0,
        "m/s",
        "rpm",
    )
    body = "x y z roll pitch yaw roll_rate pitch_rate yaw_rate vx vy vz ax ay az speed sideslip"
    driver = "rpm gear throttle brake rear_brake handbrake clutch steer lean steer_angle hold_speed"
    wheel = "fx fy fz mz slip_ratio slip_angle camber spin steer travel grip_used contact"
    flags = "wheelspin lockup slide airborne handbrake tc abs wheelie stoppie crashed"
    groups = {
        "": f"{body} {driver}",
        "flag.": flags,
        "energy.": "kinetic potential input lost residual",
    }
    groups |= dict.fromkeys(("fl.", "fr.", "rl.", "rr."), wheel)
    assert {prefix + name for prefix, names in groups.items() for name in names.split()} <= set(
        run.channels
    )


def test_the_start_is_as_asked(coupe):
    start = {"height": 2, "roll": 0.2, "pitch": -0.1, "yaw": 7, "roll_rate": 1, "yaw_rate": -0.5}
    run = wb.simulate(coupe, duration=0, start=start)
    for name in start.keys() - {"height"}:
        assert run[name] == pytest.approx([start[name]])
    assert run["z"] == pytest.approx([2.48])


def test_series_are_interpolated_gears_are_held_and_both_keep_their_last_value(coupe):
    run = wb.simulate(
        coupe, duration=3, inputs={"time": [0, 1, 2], "throttle": [0, 1, 0.5], "gear": [0, 2, 1]}
    )
    assert list(run["throttle"][::120]) == [0, 0.5, 1, 0.75, 0.5, 0.5, 0.5]
    assert list(run["gear"][::120]) == [0, 0, 2, 2, 1, 1, 1]


def test_hold_speed_holds_it_uphill(coupe):
    hill = wb.load_map("flat").with_values({"slope": 0.1})
    run = wb.simulate(coupe, hill, 20, inputs={"hold_speed": 25})
    assert run["speed"][-1200:] == pytest.approx(25, abs=0.05)


def test_stepping_gives_the_same_bits_as_simulating(coupe):
    run = wb.simulate(coupe, "playground", 6, inputs=SCRIPT)
    live = wb.Simulation(coupe, map="playground")
    for steer, throttle in zip(run["steer"][1:], run["throttle"][1:], strict=True):
        live.step(steer=steer, throttle=throttle)
    assert [live[name] for name in run.channels] == [run[name][-1] for name in run.channels]
    for ours, theirs in zip(live.forces(), run.forces(1440), strict=True):
        assert np.array_equal([ours.point, ours.force], [theirs.point, theirs.force])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"inputs": {"throtle": 1}}, "did you mean 'throttle'"),
        ({"inputs": {"throttle": 2}}, "throttle: 2 is out of range; allowed: 0 to 1"),
        ({"inputs": {"time": [0, 1], "brake": [0, np.nan]}}, "index 1: brake: nan"),
        ({"inputs": {"time": [0, 1], "brake": [0]}}, "brake: 1 values, but 2"),
        ({"inputs": {"brake": [0, 1]}}, "no values of 'time'"),
        ({"inputs": {"time": [0, 2, 1], "brake": [0, 0, 0]}}, "time runs backwards"),
        ({"inputs": {"gear": 1.5}}, "not a whole number"),
        ({"inputs": {"steer": 0, "steer_angle": 0}}, "give only one"),
        ({"start": {"sped": 1}}, "start: unknown key 'sped'; did you mean 'speed'"),
        ({"duration": -1}, "duration: -1 is out of range"),
        ({"duration": 1e5}, "duration: too long"),
        ({"rate": 0}, "rate: 0 is out of range"),
        ({"map": "moon"}, "unknown map 'moon'"),
    ],
)
def test_bad_arguments_are_refused_by_name(coupe, arguments, message):
    with pytest.raises(wb.InputError, match=message):
        wb.simulate(coupe, **arguments)


def test_a_refused_step_does_not_advance(coupe):
    live = wb.Simulation(coupe)
    with pytest.raises(wb.InputError, match="throttle"):
        live.step(throttle=float("nan"))
    assert live["time"] == 0


def test_divergence_stops_with_a_message(coupe):
    live = wb.Simulation(coupe)
    live._simulator.state["velocity"]["x"] = np.nan
    with pytest.raises(wb.SimulationError, match=r"diverged at 0\.004 s"):
        live.step()


def test_a_scripted_gear_is_engaged_from_the_start(coupe):
    run = wb.simulate(coupe, duration=1, start={"speed": 15}, inputs={"gear": 1})
    assert run["rpm"][0] == pytest.approx(15 / 0.33 * 3.42 * 3.73 * 30 / np.pi)
    assert np.abs(run["clutch_slip"]).max() < 1e-3 and np.abs(run["energy.residual"]).max() < 1
    with pytest.raises(wb.InputError, match="coupe has only 6 forward gears"):
        wb.simulate(coupe, inputs={"gear": 7})


def test_a_run_can_be_sent_back_from_another_process(coupe):
    run = wb.simulate(coupe, duration=1, inputs={"throttle": np.array(0.3)})
    again = pickle.loads(pickle.dumps(run))
    assert np.array_equal(again["x"], run["x"])
    assert np.array_equal(again.forces(100)[10].force, run.forces(100)[10].force)


@pytest.mark.parametrize("ticks", [0, 1, 700, 960])
def test_the_forces_and_props_kept_from_the_last_tick_are_those_of_a_replay(coupe, ticks):
    start = {"speed": 15, "y": 9}  # into the crates
    run = wb.simulate(coupe, "playground", ticks / 240, start, inputs={"throttle": 1})
    replayed = pickle.loads(pickle.dumps(run))
    assert run.replay._ending is not None and replayed.replay._ending is None
    assert run.replay.ledger(ticks).tobytes() == replayed.replay.ledger(ticks).tobytes()
    assert np.array_equal(run.replay.props(ticks), replayed.replay.props(ticks))
    assert np.array_equal(run.replay.props(ticks), run.replay.props(0)) == (ticks < 2)
