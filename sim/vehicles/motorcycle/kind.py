"""The motorcycle, as a plug-in."""

from sim.control.bindings import NEXT_MAP, Binding
from sim.control.geared_input import GEAR_BINDINGS
from sim.control.road_input import STANDSTILL
from sim.core.channels import Row, channels_of
from sim.core.parameters import Values
from sim.core.vectors import GRAVITY
from sim.vehicles.kind import Presentation, Readout, VehicleKind, View, imported_later
from sim.vehicles.motorcycle import model, modes, shape, start, step
from sim.vehicles.motorcycle.parameters import PARAMETERS, WHEELS
from sim.vehicles.motorcycle.recording import MotorcycleChannels
from sim.vehicles.motorcycle.riding.input_mapper import MotorcycleInputMapper
from sim.vehicles.motorcycle.slots import SLOTS

_SLID_OUT = 3.0  # m/s; a fall is left to be watched until it is this slow
_PUSHING = 0.1  # g that the rear tyre's push would give, if nothing were in the way


def _is_blocked(row: Row, values: Values) -> bool:
    push = row["rear.fx"] / model.total_mass(values)
    trying = row["throttle"] > 0 and row["brake"] == 0 and push > _PUSHING * GRAVITY
    return trying and row["speed"] < STANDSTILL and row["ax"] < 0.5 * push


def _readout(row: Row, values: Values) -> Readout:
    if row["flag.crashed"]:
        return Readout(alert="Down. R starts again." if row["speed"] < _SLID_OUT else "")
    return Readout(alert="Blocked. S paddles back." if _is_blocked(row, values) else "")


KIND = VehicleKind(
    name="motorcycle",
    parameters=PARAMETERS,
    row=MotorcycleChannels,
    channels=channels_of(MotorcycleChannels),
    slots=SLOTS,
    wheels=WHEELS,
    total_mass=model.total_mass,
    build=lambda values: model.build(values, shape.collision_points(values)),
    start=start.start,
    carry_over=start.carry_over,
    advance=step.advance,
    modes=modes.modes,
    steady=imported_later("sim.vehicles.motorcycle.steady.analyses"),
    presentation=Presentation(
        parts=shape.parts,
        shaped_by=shape.SHAPED_BY,
        pose=shape.pose,
        length=lambda values: float(values["chassis.wheelbase"] + 1.0),
        views=(View.TOP, View.SIDE, View.REAR),
        plots=(
            ("lean_angle", "lean_target"),
            ("steer_angle",),
            ("bar_torque",),
            ("front.slip_angle", "rear.slip_angle"),
        ),
        gauges=(
            ("Throttle", "throttle"),
            ("Brake", "brake"),
            ("Rear", "rear_brake"),
            ("Steering", "steer"),
        ),
        bindings=(
            Binding("go", ("W", "Up"), "Throttle", "Go", gamepad="Right trigger"),
            Binding(
                "stop",
                ("S", "Down"),
                "Brakes; press again at rest to paddle back",
                "Brake",
                gamepad="Left trigger",
            ),
            Binding("left", ("A", "Left"), "Lean left", "◀", gamepad="Stick left"),
            Binding("right", ("D", "Right"), "Lean right", "▶", gamepad="Stick right"),
            Binding("rear", ("Space",), "Rear brake", "Rear", gamepad="A"),
            Binding("rider", ("Y",), "Rider", parameter="rider.mode", gamepad="X"),
            Binding("kick", ("I",), "Kick the bars"),
            Binding("grip", ("L",), "Grip-limited cornering", parameter="balance.grip_limited"),
            Binding("traction", ("T",), "Traction control", parameter="assists.traction_control"),
            Binding("wheelie", ("G",), "Wheelie control", parameter="assists.wheelie_control"),
            Binding("map", ("B",), "Next map", parameter=NEXT_MAP),
            *GEAR_BINDINGS,
        ),
        input_mapper=MotorcycleInputMapper,
        home_map="circuit",
        maps=("circuit", "bowl", "playground", "suspension", "jumps", "skidpad"),
        span=9.0,
        leans=True,
        arrow_scale=0.7,
        hood=shape.hood,
        readout=_readout,
    ),
)
