"""The brakes, throttle and gear lever, and the assists that trim them.

Each assist sets a limit on a tyre's force. ABS and traction control know the tyre's load and grip,
which real ones have to estimate, and allow less the further the bike leans.
"""

import math

from sim.control.wheel_slip import ABS_ABOVE, usable_grip
from sim.core.inputs import Inputs, bike_brake_torques
from sim.core.vectors import GRAVITY, axes_of, clamp, dot, get
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.powertrain.gearbox import ratio_in_use
from sim.parts.powertrain.power import change_gear, demanded_torque, open_throttle
from sim.parts.wheel.heat import brake_kept
from sim.parts.wheel.patch import slips_past
from sim.vehicles.motorcycle.model import Model
from sim.vehicles.motorcycle.parameters import FRONT, REAR
from sim.vehicles.motorcycle.posture import relative_spin
from sim.vehicles.motorcycle.state import Motorcycle

_ABS_SHARES = (0.95, 0.75)  # shares of the grip that ABS lets the front and the rear brake with
_DRIVE_SHARE = 0.95
_LEAST_SHARE = 0.15  # of the grip, left for braking or driving however far it leans
_LEANING_SHARES = (0.75, 0.2, 0.85)  # for `_limit_in_lean`: front brake, rear brake, drive
_LEAN_SLOWDOWN = 8.0  # times sin(lean); ABS builds the pressure this much more slowly in a turn
_GEAR_HELD_SLIP, _GEAR_HELD_SPEED = 0.3, 2.0  # slip ratio and m/s; past both, the gear is held
_TILT_PREVIEW, _TILT_GAIN = 0.2, 2.0  # s, and 1/rad
_TILT_MARGIN = 0.85  # share of the force that would tip it further, allowed at the wheelie angle


@kernel
def _limit_in_lean(model: Model, bike: Motorcycle, share: float) -> float:
    """A share of m·g·(µ - tan(lean)), which lies well within the friction circle. Upright, the
    tyre's own grip is the only limit."""
    friction, lean = bike.rider.friction, abs(math.tan(bike.rider.camber))
    share += (1.0 - share) * max(1.0 - 4.0 * lean / friction, 0.0)
    return share * model.mass * GRAVITY * max(friction - lean, _LEAST_SHARE * friction)


@kernel
def tipping_limit(model: Model, wheel: int, tilt: float, tilting: float) -> float:
    """The most force at a wheel that the bike may tilt over: it balances at m·g·tan(θ₀ - tilt)."""
    assists = model.parameters.assists
    if not assists.wheelie_control:
        return math.inf
    balance = math.tan(max(math.atan(abs(model.homes[wheel].x) / model.height) - max(tilt, 0.0), 0))
    room = assists.wheelie_angle - tilt - _TILT_PREVIEW * tilting
    return model.mass * GRAVITY * balance * max(_TILT_MARGIN + _TILT_GAIN * room, 0.0)


@kernel
def most_braking(model: Model, bike: Motorcycle, wheel: int, rise: float, rising: float) -> float:
    """N that the assists allow at one wheel, given the nose's rise and its rate."""
    most = tipping_limit(model, FRONT, -rise, -rising) if wheel == FRONT else math.inf
    if model.parameters.assists.abs:
        most = min(most, _ABS_SHARES[wheel] * usable_grip(bike.patches[wheel], -1.0))
        most = min(most, _limit_in_lean(model, bike, _LEANING_SHARES[wheel]))
    return most


@kernel
def most_drive(model: Model, bike: Motorcycle, rise: float, rising: float) -> float:
    most = tipping_limit(model, REAR, rise, rising)
    if model.parameters.assists.traction_control:
        most = min(most, _DRIVE_SHARE * usable_grip(bike.patches[REAR], 1.0))
        most = min(most, _limit_in_lean(model, bike, _LEANING_SHARES[2]))
    return most


@rare_kernel
def command_actuators(model: Model, bike: Motorcycle, inputs: Inputs, h: float) -> None:
    parameters, rider, rear = model.parameters, bike.rider, bike.patches[REAR]
    rise = dot(axes_of(bike.now.orientation).forward, get(rider.normal))
    rise = math.asin(clamp(rise, -1.0, 1.0))
    rising, rider.rise = (rise - rider.rise) / max(h, 1e-6), rise
    riding = bike.patches[FRONT].load + rear.load > 0.0 and not bike.fallen

    bike.releasing = False
    for i in range(2):
        patch, lever, change = bike.patches[i], rider.brake, h / parameters.brakes.build_time
        if i == REAR:
            lever = max(lever * parameters.brakes.linked, inputs.rear_brake, inputs.handbrake)
        gentle = 1.0 + _LEAN_SLOWDOWN * abs(math.sin(rider.camber)) * (parameters.assists.abs != 0)
        patch.pressure = clamp(lever, patch.pressure - change, patch.pressure + change / gentle)
        asked = patch.pressure * model.mounts[i].brake_torque + bike_brake_torques(inputs)[i]
        asked, most = asked * brake_kept(patch, parameters.brakes), math.inf
        if riding and asked > 0.0 and patch.speed > ABS_ABOVE:
            most = most_braking(model, bike, i, rise, rising)
        patch.brake_limit = min(asked, most * parameters.tyres[i].radius)
        bike.releasing |= patch.brake_limit < asked

    paddling = inputs.gear < 0.0  # in neutral, with the throttle shut
    pedal = 0.0 if bike.fallen or paddling else rider.throttle
    spin = relative_spin(bike.now, bike.posture, REAR)
    gear = 0.0 if paddling else inputs.gear
    slipping = rear.load == 0.0 or slips_past(rear, _GEAR_HELD_SLIP, _GEAR_HELD_SPEED)
    inertia = model.mass * parameters.tyres[REAR].radius ** 2
    bike.engine.starter = inputs.starter
    change_gear(parameters, bike, gear, pedal, spin, inertia, slipping, h)
    bike.now.engine_speed = bike.engine.speed
    ratio, bike.cut = ratio_in_use(parameters.gearbox, bike.gearbox), 0.0
    asked = demanded_torque(parameters, bike)
    if riding and ratio > 0.0 and asked > 1.0 and inputs.clutch < 0.5:
        most = most_drive(model, bike, rise, rising)
        torque = most * parameters.tyres[REAR].radius / (ratio * parameters.gearbox.efficiency)
        bike.cut = max(1.0 - (torque + bike.engine.friction) / asked, 0.0)
    open_throttle(parameters, bike, pedal, bike.cut, spin, rear.speed, h)
