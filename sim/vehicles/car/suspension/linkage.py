"""Suspension geometry: how a wheel leans, steers and scrubs as it travels.

If the patch moves by `scrub` over the ground for each metre of travel, then by virtual work the
links push body and wheel apart with -F·scrub. That one force is the jacking of a roll centre,
anti-dive and anti-squat alike.

A plain car's wheels only slide. With `has_linkage`, each step first reads what curves, tables and
compliance add to that.
"""

from sim.core.parameters import CurveRecord, look_up
from sim.core.trigonometry import cosine, sine
from sim.core.vectors import ZERO, Axes, Vec, clamp, cross, dot, put, unit
from sim.jit.decorators import kernel, rare_kernel
from sim.jit.lanes import anywhere
from sim.parts.suspension.splines import Reading
from sim.parts.suspension.tables import read_tables, spline_at
from sim.vehicles.car.model import Model
from sim.vehicles.car.state import Car, Corner
from sim.world.contact import GroundContact

_TRAVEL_STEP = 1e-4  # m of travel, over which a curve's slope is taken
_MOST_DEFLECTION = 0.2  # rad; by then metal would meet metal


@kernel
def side_of(wheel: int) -> float:
    return 1.0 - 2.0 * (wheel % 2)


@kernel
def present(corner: Corner, reading: Reading) -> float:
    """The wheel may have moved half a step since the reading."""
    return reading.value + reading.by_travel * (corner.travel - corner.geometry.travel)


@kernel
def steer_of(model: Model, car: Car, wheel: int) -> float:
    """Without compliance."""
    axle, corner = model.parameters.suspension[wheel // 2], car.corners[wheel]
    return corner.steer - side_of(wheel) * (axle.toe + present(corner, corner.geometry.toe))


@kernel
def _lean_of(model: Model, car: Car, wheel: int) -> float:
    """From the body's vertical, without compliance; positive to the right."""
    axle, corner = model.parameters.suspension[wheel // 2], car.corners[wheel]
    return -side_of(wheel) * (axle.camber + present(corner, corner.geometry.camber))


@kernel
def drawn_lean(model: Model, wheel: int, travel: float, rack: float) -> float:
    """The same from the channels."""
    axle, tables = model.parameters.suspension[wheel // 2], model.tables[wheel // 2]
    added = 0.0
    if model.mounts[wheel].has_tables:
        added = spline_at(tables, tables.camber, travel, side_of(wheel) * rack)[0]
    elif model.mounts[wheel].has_curves:
        added = look_up(axle.camber_curve, travel)
    return -side_of(wheel) * (axle.camber + added)


@kernel
def _axle_at(axes: Axes, steer: float, lean: float) -> Vec:
    level = axes.left * cosine(steer) - axes.forward * sine(steer)
    return level * cosine(lean) + axes.up * sine(lean) if anywhere(lean != 0.0) else level


@kernel
def axle_of(model: Model, car: Car, axes: Axes, wheel: int) -> Vec:
    axle, side = model.parameters.suspension[wheel // 2], side_of(wheel)
    steer, lean = car.corners[wheel].steer - side * axle.toe, -side * axle.camber
    if model.has_linkage:
        steer, lean = steer_of(model, car, wheel), _lean_of(model, car, wheel)
    return _axle_at(axes, steer, lean)


@kernel
def hub_shift(corner: Corner, wheel: int) -> Vec:
    """From the line that it would slide along, in body axes."""
    forward, outward = corner.geometry.forward, corner.geometry.outward
    return Vec(present(corner, forward), side_of(wheel) * present(corner, outward), 0.0)


@kernel
def slope_of(curve: CurveRecord, travel: float) -> float:
    rise = look_up(curve, travel + _TRAVEL_STEP) - look_up(curve, travel - _TRAVEL_STEP)
    return rise / (2 * _TRAVEL_STEP)


@rare_kernel
def _read_curve(curve: CurveRecord, travel: float, reading: Reading) -> None:
    reading.value, reading.by_travel = look_up(curve, travel), slope_of(curve, travel)


@rare_kernel
def read_geometry(model: Model, car: Car, wheel: int) -> None:
    corner, mount = car.corners[wheel], model.mounts[wheel]
    axle, geometry, side = model.parameters.suspension[wheel // 2], corner.geometry, side_of(wheel)
    geometry.travel = corner.travel
    if mount.has_tables:
        rack = side * car.rack * (wheel < 2)
        read_tables(model.tables[wheel // 2], corner.travel, rack, geometry)
    elif mount.has_curves:
        _read_curve(axle.toe_curve, corner.travel, geometry.toe)
        _read_curve(axle.camber_curve, corner.travel, geometry.camber)


@rare_kernel
def yield_to_loads(model: Model, car: Car, wheel: int) -> None:
    """Set the angles that compliance and the chassis's twist add, once the geometry is read."""
    corner, mount = car.corners[wheel], model.mounts[wheel]
    axle, geometry, side = model.parameters.suspension[wheel // 2], corner.geometry, side_of(wheel)
    # Twist rolls this end of the chassis, and takes its lift off the wheel's travel.
    lift = side * mount.twist_lever * car.twist
    steer = lift * geometry.toe.by_travel - axle.compliance_steer * corner.side_force
    steer += model.parameters.steering.compliance * car.column_torque * (wheel < 2)
    lean = lift * geometry.camber.by_travel + axle.compliance_camber * corner.side_force
    lean += mount.twist_lever * car.twist / mount.hub.y
    corner.yielded_steer = clamp(steer, -_MOST_DEFLECTION, _MOST_DEFLECTION)
    corner.yielded_lean = clamp(lean, -_MOST_DEFLECTION, _MOST_DEFLECTION)


@kernel
def plain_scrub(model: Model, axes: Axes, wheel: int, normal: Vec, sinking: float) -> Vec:
    mount = model.mounts[wheel]
    along_ground = axes.forward * mount.scrub_forward + axes.left * mount.scrub_left
    return along_ground + normal * (sinking - dot(along_ground, normal))


@kernel
def _patch_motion(hub: Vec, turning: Vec, spoke: Vec, contact: GroundContact) -> Vec:
    """Of the upright's point at the patch, as the hub moves and the upright turns."""
    return hub + cross(turning, spoke) + contact.normal * dot(turning, contact.twist)


@rare_kernel
def trace_patch(
    model: Model, car: Car, axes: Axes, wheel: int, axle: Vec, spoke: Vec, contact: GroundContact
) -> Vec:
    """Set how the patch moves with travel and with steering. `spoke` runs from the hub to the
    patch. Returns the axle as compliance has turned it."""
    corner, side = car.corners[wheel], side_of(wheel)
    at, heading = corner.geometry, unit(cross(axle, axes.up))
    if model.mounts[wheel].has_tables:
        hub = axes.forward * at.forward.by_travel + axes.left * (side * at.outward.by_travel)
        turning = (heading * at.camber.by_travel + axes.up * at.toe.by_travel) * -side
        turning = turning + axle * at.windup.by_travel
        put(corner.scrub, _patch_motion(hub, turning, spoke, contact))
        # The right corner's tables are read at the opposite steer.
        hub = axes.forward * (side * at.forward.by_steer) + axes.left * at.outward.by_steer
        turning = axle * (side * at.windup.by_steer) - heading * at.camber.by_steer
        turning = turning - axes.up * at.toe.by_steer
        put(corner.sweep, _patch_motion(hub, turning, spoke, contact) if wheel < 2 else ZERO)
    else:
        turning = (axes.forward * at.camber.by_travel + axes.up * at.toe.by_travel) * -side
        # As it leans, the tyre rolls onto the edge of its tread.
        sinking = dot(turning, cross(spoke, contact.normal) + contact.twist)
        put(corner.scrub, plain_scrub(model, axes, wheel, contact.normal, sinking))
    steer = steer_of(model, car, wheel) + corner.yielded_steer
    return _axle_at(axes, steer, _lean_of(model, car, wheel) + corner.yielded_lean)
