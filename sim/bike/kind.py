"""The dirt bike, as a plug-in."""

from sim.bike import model, shape, start, step
from sim.bike.events import CRASHES, LANDINGS
from sim.bike.parameters import PARAMETERS, WHEELS
from sim.bike.recording import BikeChannels
from sim.bike.slots import SLOTS
from sim.channels import channels_of
from sim.kind import Binding, Hands, Presentation, Readout, Row, VehicleKind, View
from sim.parameters import Values
from sim.tyres.outline import TYRE_SIZES

_BOTH_BRAKES = 0.8, 0.6  # front and rear, on the one key


class BikePilot:
    def inputs(self, hands: Hands, row: Row, values: Values) -> dict[str, float]:
        front, rear = (share * ("stop" in hands.held) for share in _BOTH_BRAKES)
        return {
            "throttle": float("go" in hands.held),
            "brake": max(front, float("front" in hands.held)),
            "rear_brake": max(rear, float("rear" in hands.held)),
            "lean": float("forward" in hands.held) - float("back" in hands.held),
        }


def _readout(row: Row, _values: Values) -> Readout:
    grade = LANDINGS[int(row["landing"])]
    figures = (
        ("Air time", f"{row['air_time']:.2f} s"),
        ("Flips", f"{row['flips']:.0f}"),
        (f"Landing at {row['landing_speed']:.1f} m/s", grade)
        if row["landing"]
        else ("Landing", "–"),
        ("Checkpoint", "finish" if row["finished"] else f"{row['checkpoint']:.0f}"),
    )
    if row["finished"]:
        return Readout(figures, alert="Finished. R starts again.")
    if row["crash_cause"]:
        cause = CRASHES[int(row["crash_cause"])]
        return Readout(figures, alert=f"Crashed: {cause}. R restarts from the last checkpoint.")
    return Readout(figures)


DIRT_BIKE = VehicleKind(
    name="dirt-bike",
    parameters=PARAMETERS,
    row=BikeChannels,
    channels=channels_of(BikeChannels),
    slots=SLOTS,
    wheels=WHEELS,
    total_mass=model.total_mass,
    build=model.build,
    start=start.start,
    carry_over=start.carry_over,
    advance=step.advance,
    in_section=True,
    presentation=Presentation(
        parts=shape.parts,
        shaped_by=("chassis.wheelbase", *TYRE_SIZES),
        pose=shape.pose,
        length=lambda values: float(values["chassis.wheelbase"] + 0.7),
        views=(View.SIDE,),
        plots=(
            *((f"front.{name}", f"rear.{name}") for name in ("slip_ratio", "travel", "fz")),
            ("rpm",),
        ),
        gauges=(
            ("Throttle", "throttle"),
            ("Front", "brake"),
            ("Rear", "rear_brake"),
            ("Lean", "lean"),
        ),
        bindings=(
            Binding("go", ("W", "Up"), "Throttle", "Go"),
            Binding("stop", ("S", "Down"), "Both brakes", "Brake"),
            Binding("back", ("A", "Left"), "Lean back", "◀"),
            Binding("forward", ("D", "Right"), "Lean forward", "▶"),
            Binding("rear", ("Space",), "Rear brake", "Rear"),
            Binding("front", ("E",), "Front brake"),
            Binding("air", ("C",), "Air control", parameter="assists.air_control"),
            Binding("wheelie", ("T",), "Wheelie control", parameter="assists.wheelie_control"),
        ),
        pilot=BikePilot,
        home_map="motocross",
        span=6.5,
        speed_zoom=True,
        readout=_readout,
        resume=lambda row: {} if row["finished"] else {"x": row["checkpoint_x"]},
    ),
)
