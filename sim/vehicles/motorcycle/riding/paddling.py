"""A motorcycle's reverse: the rider walks it backwards with both feet."""

import math

from sim.core.inputs import Inputs
from sim.core.ledger import apply_force
from sim.core.records import Records
from sim.core.vectors import GRAVITY, clamp, dot, get
from sim.jit.decorators import rare_kernel
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import FRONT, REAR
from sim.vehicles.motorcycle.slots import PADDLE
from sim.vehicles.motorcycle.state import Motorcycle
from sim.world.terrain import Ground

_PACE = 1.0  # m/s at full effort
_TOO_FAST = 2.0  # m/s either way; the feet cannot keep up, and stay on their rests
_RESPONSE = 6.0  # m/s² for each m/s short of the pace
_MOST_PUSH, _MOST_LOAD = 0.15, 0.25  # shares of the whole weight, along the ground and onto it


@rare_kernel
def paddle(model: Model, bike: Motorcycle, ground: Ground, inputs: Inputs, ledger: Records) -> None:
    """The throttle sets the pace. The boots bear down as hard as their push needs, so on ice they
    push little."""
    front, rear = bike.patches[FRONT], bike.patches[REAR]
    speed = dot(get(bike.now.velocity), get(rear.heading))
    if front.load == 0.0 or rear.load == 0.0 or abs(speed) > _TOO_FAST:
        return
    pace = _PACE * inputs.throttle
    if not math.isnan(inputs.hold_speed):
        pace = min(inputs.hold_speed, _PACE)
    friction = ground.surfaces[rear.surface].grip
    most = model.mass * GRAVITY * min(_MOST_PUSH, _MOST_LOAD * friction)
    push = clamp(model.mass * _RESPONSE * (-pace - speed), -most, most)
    force = get(rear.heading) * push + get(rear.normal) * (abs(push) / friction)
    apply_force(ledger[PADDLE], (get(front.point) + get(rear.point)) * 0.5, force)
