"""A motorcycle's reverse: the rider walks it backwards with both feet."""

import math

from sim.compiling import rare_kernel
from sim.ground.terrain import Ground
from sim.inputs import Inputs
from sim.ledger import apply_force
from sim.moto.model import Model
from sim.moto.parameters import FRONT, REAR
from sim.moto.slots import PADDLE
from sim.moto.state import Moto
from sim.records import Records
from sim.vectors import GRAVITY, clamp, dot, get

_PACE = 1.0  # m/s at full effort
_TOO_FAST = 2.0  # m/s either way; the feet cannot keep up, and stay on their rests
_RESPONSE = 6.0  # m/s² for each m/s short of the pace
_MOST_PUSH, _MOST_LOAD = 0.15, 0.25  # shares of the whole weight, along the ground and onto it


@rare_kernel
def paddle(model: Model, bike: Moto, ground: Ground, inputs: Inputs, ledger: Records) -> None:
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
