"""The brakes, throttle and gear lever, and the assists that trim them.

ABS and traction control know the tyre's load and grip, which real ones have to estimate.
"""

import math

from sim.compiling import kernel, rare_kernel
from sim.inputs import Inputs
from sim.moto.model import Model
from sim.moto.parameters import FRONT, REAR
from sim.moto.posture import relative_spin
from sim.moto.state import Moto, Patch
from sim.powertrain.engine import full_combustion
from sim.powertrain.gearbox import overall_ratio, select_gear
from sim.powertrain.power import finish_starting, open_throttle
from sim.vectors import axes_of, clamp, dot, get

_BUDGET = 0.95  # share of the grip that the assists let a tyre use
_LEAST_SHARE = 0.2  # of the grip, left for braking or driving however hard the cornering
_SLIP_FROM, _SLIP_BY = 0.1, 0.25  # slip ratios between which the torque is taken away
_ABS_ABOVE = 1.5  # m/s; below this the wheels may lock, so the bike stops and stays stopped
_SLIP_FLOOR = 4.0  # m/s; slip is judged against at least this speed, to allow a launch
_TILT_FORESIGHT, _TILT_BAND = 0.2, 0.1  # s, and rad over which wheelie control comes in
_LIGHT = 0.25  # a wheel with less than this share of its load at rest is lifting


@kernel
def _spare_torque(patch: Patch, slip_speed: float) -> float:
    """What the tyre can bear besides its side force."""
    cornering = patch.fy / max(patch.peak_y, 1e-9)
    share = math.sqrt(max(_BUDGET**2 - cornering**2, _LEAST_SHARE**2))
    slip = slip_speed / max(abs(patch.speed), _SLIP_FLOOR)
    share *= clamp((_SLIP_BY - slip) / (_SLIP_BY - _SLIP_FROM), 0.0, 1.0)
    return share * patch.peak_x * patch.radius


@kernel
def _tilt_trim(model: Model, bike: Moto, tilt: float, lifting: int) -> float:
    """The share to take away, as the bike tilts off one wheel."""
    assists = model.given.assists
    light = 1.0 - bike.patches[lifting].load / (_LIGHT * model.mounts[lifting].load)
    if not assists.wheelie_control or light <= 0.0 or bike.patches[1 - lifting].load == 0.0:
        return 0.0
    return light * clamp(1.0 + (tilt - assists.wheelie_angle) / _TILT_BAND, 0.0, 1.0)


@rare_kernel
def work_controls(model: Model, bike: Moto, inputs: Inputs, h: float) -> None:
    given, rider, rear = model.given, bike.rider, bike.patches[REAR]
    rise = math.asin(
        clamp(dot(axes_of(bike.now.orientation).forward, get(rider.normal)), -1.0, 1.0)
    )
    tilt, rider.rise = rise + _TILT_FORESIGHT * (rise - rider.rise) / max(h, 1e-6), rise

    bike.releasing = False
    for i in range(2):
        patch, lever = bike.patches[i], rider.brake
        if i == REAR:
            lever = max(lever * given.brakes.linked, inputs.rear_brake, inputs.handbrake)
        asked = torque = lever * model.mounts[i].brake_torque
        if i == FRONT:
            torque *= 1.0 - _tilt_trim(model, bike, -tilt, REAR)
        if given.assists.abs and patch.speed > _ABS_ABOVE and not bike.fallen:
            flying = bike.patches[FRONT].load + rear.load == 0.0
            torque = torque if flying else min(torque, _spare_torque(patch, -patch.slip_speed))
        patch.brake_limit = torque
        bike.releasing |= torque < 0.99 * asked

    pedal, spin = (
        0.0 if bike.fallen else rider.throttle,
        relative_spin(bike.now, bike.posture, REAR),
    )
    gear = 0.0 if inputs.gear < 0.0 else inputs.gear  # it has no reverse
    slipping = rear.load == 0.0 or abs(rear.slip_speed) > max(0.3 * abs(rear.speed), 2.0)
    finish_starting(given, bike, gear, spin)
    bike.now.engine_speed = bike.engine.speed
    select_gear(given.gearbox, given.engine, bike.gearbox, gear, pedal, spin, slipping, h)
    ratio, cut = overall_ratio(given.gearbox, bike.gearbox.gear), 0.0
    asked = bike.engine.opening * full_combustion(given.engine, bike.engine.speed)
    if ratio > 0.0 and asked > 1.0 and inputs.clutch < 0.5:
        cut = _tilt_trim(model, bike, tilt, FRONT)
        if given.assists.traction_control and rear.load + bike.patches[FRONT].load > 0.0:
            spare = _spare_torque(rear, rear.slip_speed) / (ratio * given.gearbox.efficiency)
            cut = max(cut, 1.0 - (spare + bike.engine.friction) / asked)
    bike.cut = cut
    open_throttle(given, bike, pedal, cut, spin, h)
