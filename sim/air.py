"""Drag and lift, acting at an aero centre."""

from sim.compiling import kernel
from sim.parameters import number
from sim.records import Record
from sim.vectors import Axes, Vec, dot, length, unit


class Aero(Record):
    drag_area: float = number(0.68, "m^2", 0, 5, "Drag coefficient times frontal area")
    lift_area: float = number(
        -0.1, "m^2", -6, 2, "Lift coefficient times area; negative is downforce"
    )
    centre_forward: float = number(
        -0.1, "m", -2, 2, "The aero centre, ahead of mid-wheelbase", "mm"
    )
    centre_height: float = number(0.5, "m", 0, 2, "The aero centre, above the ground", "mm")
    air_density: float = number(1.225, "kg/m^3", 0, 2, "1.225 at sea level and 15 °C")


@kernel
def air_forces(aero: Aero, axes: Axes, velocity: Vec) -> tuple[Vec, Vec]:
    """Drag lies along the air's path, and lift across it, so only drag does work."""
    path = unit(velocity)
    drag = velocity * (-0.5 * aero.air_density * aero.drag_area * length(velocity))
    lift = 0.5 * aero.air_density * aero.lift_area * dot(velocity, axes.forward) ** 2
    return drag, (axes.up - path * dot(path, axes.up)) * lift
