"""The fastest lap: planned from the vehicle's envelope, and then driven on the full model."""

from typing import TYPE_CHECKING

import numpy as np

from presets.vehicles.vehicle import Vehicle
from sim.core.parameters import Values, whole_number
from workbench.charts.chart import Axis, Chart, Series, Style
from workbench.driving.measurements import Measurements
from workbench.driving.metric import Metric
from workbench.driving.requirements import STEERED
from workbench.laps.start import START
from workbench.manoeuvres.definition import MAP, Manoeuvre
from workbench.manoeuvres.procedures.lap import usual_map
from workbench.manoeuvres.results.plots import DISTANCE, EAST, NORTH, SPEED, line

if TYPE_CHECKING:
    from workbench.laps.driver.practice import DrivenLap
    from workbench.laps.lap_plan import LapPlan

_STRETCH = 4.0  # s of the plan, over which the largest loss is found
_THINNING = 2  # samples for each point of a chart
_LIMITS = {
    "power": "power_limited_share",
    "front grip": "front_limited_share",
    "rear grip": "rear_limited_share",
    "brakes": "brake_limited_share",
}


def plan_for(vehicle: Vehicle, options: Values) -> "LapPlan":
    from workbench.laps.lap_plan import plan_lap  # which brings in SciPy

    return plan_lap(vehicle, options["map"] or usual_map(vehicle), options["start"])


def _limits_chart(plan: "LapPlan") -> Chart:
    """The speed, in a colour for each thing that limits it."""
    distance, speed, limit = (
        each[::_THINNING] for each in (plan["distance"], plan["speed"], plan.limit)
    )
    series = [line("", plan["distance"], plan["speed"], -1, Style.FAINT)]
    for colour, name in enumerate(plan.limit_shares):
        series.append(
            Series(name, distance[limit == name], speed[limit == name], colour, Style.SCATTER)
        )
    return Chart("Speed, and what limits it", DISTANCE, SPEED, series)


def _line_chart(plan: "LapPlan") -> Chart:
    path = Series("", plan["x"][::_THINNING], plan["y"][::_THINNING], 0, listed=False)
    return Chart("Racing line", EAST, NORTH, [path])


def _plan(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    plan = plan_for(vehicle, options)
    measured.run, speed, shares = plan.run, plan["speed"], plan.limit_shares
    measured.metrics |= {
        "lap_time": plan.time,
        "mean_speed": plan["distance"][-1] / plan.time,
        "top_speed": speed.max(),
        "least_speed": speed.min(),
        "max_lateral_acceleration": np.abs(plan["ay"]).max(),
        "length": plan["distance"][-1],
    }
    measured.metrics |= {metric: shares.get(limit, 0.0) for limit, metric in _LIMITS.items()}
    measured.notices += plan.notices
    measured.charts += [_limits_chart(plan), _line_chart(plan)]


def _compare(plan: "LapPlan", lap: "DrivenLap", measured: Measurements) -> None:
    distance, times, drive = plan["distance"], plan["time"], lap.drive
    lost = lap.times - times
    speed = np.interp(lap.began + lap.times, drive["time"], drive["speed"])
    in_stretch = np.interp(times + _STRETCH / 2, times, lost)
    in_stretch -= np.interp(times - _STRETCH / 2, times, lost)
    worst = in_stretch.argmax()
    measured.metrics |= {
        "lap_time": lap.time,
        "time_lost": lap.time - plan.time,
        "largest_loss": in_stretch[worst],
        "largest_loss_at": distance[worst],
        "top_speed": speed.max(),
        "largest_line_error": np.abs(lap.errors).max(),
    }
    both = [
        line("driven", distance, speed),
        line("planned", distance, plan["speed"], 1, Style.DASHED),
    ]
    share = Axis("grip_share", "Of the plan's", "", "%")
    measured.charts += [
        Chart("Speed on the lap", DISTANCE, SPEED, both),
        Chart(
            "Time lost to the plan",
            DISTANCE,
            Axis("time_lost", "Lost", "s", "s"),
            [line("", distance, lost)],
        ),
        Chart(
            "Grip that the driver learnt to use", DISTANCE, share, [line("", distance, lap.grip)]
        ),
    ]


def _drive(vehicle: Vehicle, options: Values, measured: Measurements) -> None:
    from workbench.laps.driver.practice import Practice

    plan = plan_for(vehicle, options)
    measured.metrics["planned_lap_time"] = plan.time
    measured.notices += plan.notices
    practice = Practice(vehicle, plan)
    try:
        best = practice.best_of(options["laps"])
    finally:
        measured.drive = practice.drive
    measured.begin(best.drive)
    _compare(plan, best, measured)


_TOP_SPEED = Metric("Top speed", "m/s", "km/h")
PLANNED_LAP = Manoeuvre(
    "planned-lap",
    "Planned lap",
    "The racing line, and the fastest speed along it that the vehicle's envelope allows.",
    "No standard. The plan is quasi-steady: the vehicle is at its steady limits at every point, on "
    "level ground, with its whole width inside the track's edges. Nothing is driven.",
    STEERED,
    {"map": MAP, "start": START},
    {
        "lap_time": Metric("Lap time", "s"),
        "mean_speed": Metric("Mean speed", "m/s", "km/h"),
        "top_speed": _TOP_SPEED,
        "least_speed": Metric("Least speed", "m/s", "km/h"),
        "max_lateral_acceleration": Metric("Most lateral acceleration", "m/s^2", "g"),
        "length": Metric("Length of the line", "m"),
        **{
            metric: Metric(f"Limited by {limit}", "", "%", "Share of the lap's time")
            for limit, metric in _LIMITS.items()
        },
    },
    (),
    _plan,
)
FASTEST_LAP = Manoeuvre(
    "fastest-lap",
    "Fastest lap",
    "A driver takes the full model round the planned line at the limit, learning from lap to lap.",
    "No standard. The driver works the throttle, brake, gear and steering. Its best lap counts. "
    "A wheel stays on the track throughout.",
    STEERED,
    {"map": MAP, "start": START, "laps": whole_number(8, 1, 50, "Laps in which the driver learns")},
    {
        "lap_time": Metric("Lap time", "s", help="The best lap that was driven"),
        "planned_lap_time": Metric("Planned lap time", "s"),
        "time_lost": Metric("Lost to the plan", "s"),
        "largest_loss": Metric("Largest loss", "s", help="In any four seconds of the plan"),
        "largest_loss_at": Metric("Place of that loss", "m", help="Along the line, from the start"),
        "top_speed": _TOP_SPEED,
        "largest_line_error": Metric("Furthest from the line", "m"),
    },
    ("throttle", "brake", "*.grip_used"),
    _drive,
)
