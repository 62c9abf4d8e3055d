import csv
import io

import pytest

import workbench as wb

DRAG = {"aero.drag_area": "0.6 + 0.1 * aero.lift_area^2"}


def test_a_tied_value_is_in_the_row_and_in_the_vehicle_that_drove(coupe):
    rows = wb.sweep(coupe, "braking", {"aero.lift_area": [-1, "-20000 cm^2"]}, tied=DRAG)
    assert [row["aero.drag_area"] for row in rows] == [0.7, 1.0]
    by_hand = coupe.with_values({"aero.lift_area": -2, "aero.drag_area": 1})
    assert rows[1]["distance_100_0"] == wb.manoeuvre(by_hand, "braking").metrics["distance_100_0"]


def test_ties_chain_in_any_order_and_a_key_in_its_own_formula_is_the_vehicles_value(coupe):
    tied = {
        "suspension.rear.spring_rate": "suspension.front.spring_rate + '5 N/mm'",
        "suspension.front.spring_rate": "suspension.front.spring_rate * chassis.mass / 1240",
    }
    (row,) = wb.sweep(coupe, "braking", {"chassis.mass": [1364]}, tied=tied)
    assert row["suspension.front.spring_rate"] == 53_900
    assert row["suspension.rear.spring_rate"] == 58_900


def test_a_formula_with_no_allowed_value_fails_only_its_case(coupe):
    tied = {"aero.drag_area": "-1 / aero.lift_area"}
    rows = wb.sweep(coupe, "braking", {"aero.lift_area": [-1, 0, 1, "much"]}, tied=tied)
    errors = [row["error"] for row in rows]
    assert errors[0] is None and "division by zero" in errors[1]
    assert "out of range" in errors[2] and "aero.lift_area: 'much'" in errors[3]
    assert len({tuple(row) for row in rows}) == 1


def test_a_ranking_includes_what_follows_a_parameter(coupe):
    tied = {"aero.drag_area": "chassis.mass / 2000"}
    (row,) = wb.sensitivity(coupe, "coast-down", "drag_area", ["chassis.mass"], tied=tied)
    assert row["change"] == pytest.approx(62 / 2000, rel=0.03)


@pytest.mark.parametrize(
    ("tied", "words"),
    [
        ({"aero.drag": "1"}, "did you mean 'aero.drag_area'"),
        ({"aero.drag_area": "lift_area"}, "did you mean 'aero.lift_area'"),
        ({"aero.drag_area": "print(1)"}, "unknown function"),
        ({"aero.drag_area": "mean(aero.lift_area)"}, "changes with time"),
        ({"assists.abs": "1"}, "only a number"),
        ({"aero.lift_area": "-1"}, "both varied and tied"),
        ({"brakes.bias": "brakes.torque", "brakes.torque": "brakes.bias"}, "cycle"),
        ("aero.drag_area=1", "expected a dict"),
    ],
)
def test_a_bad_tie_is_refused_before_any_case(coupe, tied, words):
    with pytest.raises(wb.InputError, match=words):
        wb.sweep(coupe, "braking", {"aero.lift_area": [-1]}, tied=tied)


def test_the_command_takes_ties(command):
    line = "sweep coupe braking --vary aero.lift_area=-2:-1:2 --tied"
    status, out, _ = command(line, "aero.drag_area = -aero.lift_area / 2")
    cells = [row["aero.drag_area [m^2]"] for row in csv.DictReader(io.StringIO(out))]
    assert status == 0 and cells == ["1.0", "0.5"]


def test_a_formula_gets_the_value_that_a_zero_stands_for(coupe):
    tied = {
        "aero.rear_ride_height": "aero.front_ride_height + '20 mm'",
        "tyres.rear.pressure": "tyres.front.pressure + '10 kPa'",
    }
    car = coupe.with_values({"tyres.front.file": "road"})
    (row,) = wb.sweep(car, "sheet", {"body.ground_clearance": [0.2]}, tied=tied)
    assert row["aero.rear_ride_height"] == 0.22
    assert row["tyres.rear.pressure"] == wb.load_tyre("road").pressure + 10e3
