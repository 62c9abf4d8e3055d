"""What acts at each corner: the ground on the tyre, and the strut between wheel and body."""

from typing import NamedTuple

from sim.core.ledger import apply_force
from sim.core.motion import Motion, velocity_at
from sim.core.parameters import look_up
from sim.core.records import Records
from sim.core.vectors import Vec, cross, dot, get, put, to_world
from sim.jit.decorators import kernel, rare_kernel
from sim.jit.lanes import anywhere, lane_by_lane, summed
from sim.parts.suspension.strut import overtravel, spring_force, strut_energy, strut_forces
from sim.parts.tyres.outline import wheel_of
from sim.parts.tyres.relaxation import linearise_tread, stored_energy
from sim.parts.wheel.patch import apply_tyre_load, camber_of, elastic_load, patch_point
from sim.vehicles.car.body import hub_of
from sim.vehicles.car.model import Model
from sim.vehicles.car.slots import BAR, DAMPER, LOAD, SPRING, STOP
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.linkage import (
    axle_of,
    hub_shift,
    plain_scrub,
    present,
    side_of,
    trace_patch,
)
from sim.world.contact import wheel_contact, wheel_depth
from sim.world.terrain import Ground


class StrutLoads(NamedTuple):
    """N that push wheel and body apart. The spring's and the bar's are at the motion ratio of rest,
    and reach the wheel times `leverage`."""

    spring: float
    bar: float
    leverage: float
    damper: float
    stop: float
    heat: float  # W


@kernel
def hub_and_axle(model: Model, car: Car, motion: Motion, wheel: int) -> tuple[Vec, Vec]:
    hub = hub_of(model, car, wheel, 0.0)
    if model.has_linkage:
        hub = hub + hub_shift(car.corners[wheel], wheel)
    return motion.origin + to_world(motion.axes, hub), axle_of(model, car, motion.axes, wheel)


@kernel
def apply_corner_load(
    model: Model, car: Car, ground: Ground, motion: Motion, wheel: int, ledger: Records, h: float
) -> None:
    corner, tyre, up = car.corners[wheel], model.parameters.tyres[wheel // 2], motion.axes.up
    hub, axle = hub_and_axle(model, car, motion, wheel)
    contact = wheel_contact(ground, motion.centre + hub, axle, wheel_of(tyre, wheel))
    point = patch_point(contact, motion.centre)
    stroke = corner.travel_rate + 0.5 * h * corner.travel_acceleration
    velocity = velocity_at(motion, point)
    if model.has_linkage:
        traced = model, car, motion.axes, wheel, axle, point - hub, contact
        axle = lane_by_lane(trace_patch, traced)
        velocity = velocity + get(corner.sweep) * car.rack_rate
    else:
        put(corner.scrub, plain_scrub(model, motion.axes, wheel, contact.normal, 0.0))
    velocity = velocity + (up + get(corner.scrub)) * stroke
    hub_height = dot(motion.centre + hub - contact.point, contact.normal)
    corner.ride_height = hub_height + model.mounts[wheel].floor_offset - corner.travel
    patch, entry, loss = corner.patch, ledger[LOAD + wheel], car.account.loss
    apply_tyre_load(
        patch, tyre, contact, hub, axle, point, velocity, motion.rotation, entry, loss, h
    )
    if anywhere(corner.steered != 0.0):  # the rack presses a leaning wheel into the ground
        lever = cross(point - hub, contact.normal) + contact.twist  # about the hub, per N of load
        car.account.input -= summed(elastic_load(tyre, contact) * corner.steered * dot(up, lever))


@kernel
def prepare_tread(model: Model, car: Car, ground: Ground, up: Vec, wheel: int, h: float) -> None:
    """For the wheel solve."""
    patch, tyre = car.corners[wheel].patch, model.parameters.tyres[wheel // 2]
    patch.tread.camber, patch.tread.side = camber_of(patch), side_of(wheel)
    # On a car that is tipped over, grip also pushes the wheel, which is light, along its strut.
    mount, tipped = model.mounts[wheel], 1.0 - dot(up, get(patch.normal)) ** 2
    compliance = h * (mount.patch_mobility + tipped * mount.strut_mobility)
    surface = ground.surfaces[patch.surface]
    linearise_tread(patch.tread, tyre, surface, patch.load, patch.speed, compliance, h)


@kernel
def strut_travel(model: Model, car: Car, wheel: int) -> float:
    """From this end of the chassis, which may have twisted."""
    return car.corners[wheel].travel - model.mounts[wheel].twist_lever * car.twist


@kernel
def _deflections(model: Model, car: Car, wheel: int) -> tuple[float, float, float]:
    """The strut's travel, the spring's force at no travel, and the m by which this end of the
    anti-roll bar is above the other. Jacking and tables add to the last two."""
    corner, other, mount = car.corners[wheel], car.corners[wheel ^ 1], model.mounts[wheel]
    travel, opposite, wound, other_wound = corner.travel, other.travel, corner.jacked, other.jacked
    if model.has_linkage:
        travel, opposite = strut_travel(model, car, wheel), strut_travel(model, car, wheel ^ 1)
        wound += present(corner, corner.geometry.compression)
        other_wound += present(other, other.geometry.compression)
    preload = mount.preload + mount.strut.spring_rate * wound
    return travel, preload, travel - opposite + (wound - other_wound)


@kernel
def elastic_forces(model: Model, car: Car, wheel: int) -> tuple[float, float]:
    """Of the spring and the bar, as in `StrutLoads`."""
    travel, preload, bar_twist = _deflections(model, car, wheel)
    bar = model.parameters.suspension[wheel // 2].anti_roll_bar * bar_twist
    return spring_force(model.mounts[wheel].strut, preload, travel), bar


@kernel
def strut_loads(model: Model, car: Car, up: Vec, wheel: int, h: float) -> StrutLoads:
    corner, mount = car.corners[wheel], model.mounts[wheel]
    axle, patch = model.parameters.suspension[wheel // 2], corner.patch
    travel, preload, bar_twist = _deflections(model, car, wheel)
    spring, bar = spring_force(mount.strut, preload, travel), axle.anti_roll_bar * bar_twist
    leverage = 1.0 + corner.geometry.compression.by_travel

    # The stroke's speed at mid-step if the damper let go, from the last step's acceleration.
    tyre = get(patch.normal) * patch.load + get(patch.across) * patch.tread.across.force
    tyre = tyre + get(patch.heading) * patch.tread.along.force
    push = dot(tyre, up + get(corner.scrub)) - spring * leverage - bar * leverage
    push -= axle.stop_rate * overtravel(axle, travel) - corner.shaft_push
    compliance = 0.5 * h * mount.strut_mobility
    free_rate = corner.travel_rate + 0.5 * h * corner.travel_acceleration
    free_rate += compliance * (push - corner.push) - mount.twist_lever * car.twist_rate

    speed = axle.motion_ratio * abs(leverage * corner.travel_rate)
    share = lane_by_lane(look_up, (axle.damper_curve, speed)) * leverage**2
    strut = strut_forces(mount.strut, preload, travel, free_rate, compliance, share)
    return StrutLoads(spring, bar, leverage, strut.damper, strut.stop, strut.heat)


@kernel
def apply_strut_forces(
    model: Model, car: Car, up: Vec, wheel: int, ledger: Records, h: float
) -> None:
    corner, loads = car.corners[wheel], strut_loads(model, car, up, wheel, h)
    hub = get(corner.patch.hub)
    spring, bar = loads.spring * loads.leverage, loads.bar * loads.leverage
    apply_force(ledger[SPRING + wheel], hub, up * spring)
    apply_force(ledger[DAMPER + wheel], hub, up * loads.damper)
    apply_force(ledger[BAR + wheel], hub, up * bar)
    apply_force(ledger[STOP + wheel], hub, up * loads.stop)
    corner.suspension_force = spring + loads.damper + bar + loads.stop
    car.account.loss.dampers += h * summed(loads.heat)


@rare_kernel
def jack_front_wheels(model: Model, car: Car, h: float) -> None:
    """Steering about a tilted axis lowers the inner wheel and lifts the outer, which unloads the
    inner rear. The rack does the work."""
    before = _front_energy(model, car)
    left, right = car.corners[0], car.corners[1]
    change = model.jacking * car.rack - left.jacked
    left.jacked, right.jacked = left.jacked + change, right.jacked - change
    # The new force acts for the whole step, and the wheels have already moved through half of it.
    rate = model.mounts[0].strut.spring_rate + 2.0 * model.parameters.suspension[0].anti_roll_bar
    car.account.input -= rate * change * 0.5 * h * (left.travel_rate - right.travel_rate)
    car.account.input += _front_energy(model, car) - before


@rare_kernel
def _front_energy(model: Model, car: Car) -> float:
    energy = 0.0
    for wheel in range(2):
        energy += _strut_energy(model, car, wheel)
    return energy


@kernel
def _strut_energy(model: Model, car: Car, wheel: int) -> float:
    """In the spring, the stops and this wheel's half of the bar."""
    travel, preload, bar_twist = _deflections(model, car, wheel)
    bar = model.parameters.suspension[wheel // 2].anti_roll_bar * bar_twist**2
    return 0.25 * bar + strut_energy(model.mounts[wheel].strut, preload, travel)


@kernel
def corner_energy(model: Model, car: Car, ground: Ground, motion: Motion, wheel: int) -> float:
    """In the tyre, the tread and the strut."""
    corner = car.corners[wheel]
    hub, axis = hub_and_axle(model, car, motion, wheel)
    tyre = model.parameters.tyres[wheel // 2]
    deflection = max(wheel_depth(ground, motion.centre + hub, axis, wheel_of(tyre, wheel)), 0.0)
    energy = 0.5 * tyre.vertical_stiffness * deflection**2
    energy += stored_energy(corner.patch.tread.along) + stored_energy(corner.patch.tread.across)
    return energy + _strut_energy(model, car, wheel)
