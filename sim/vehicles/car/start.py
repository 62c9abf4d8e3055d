"""The only places that assign a car's pose or velocity: a reset, and a live edit."""

import math
from collections.abc import Mapping

from sim.core.records import Records, allocate, copy_of, quick_view
from sim.core.tick_buffers import idle_inputs
from sim.core.vectors import (
    GRAVITY,
    UP,
    Vec,
    angles_of,
    axes_of,
    get,
    length,
    put,
    set_angles,
    to_world,
)
from sim.jit.decorators import entry_point
from sim.parts.obstacles.props import place_props
from sim.parts.powertrain.power import start_powertrain
from sim.parts.tyres.laws import rolling_radius
from sim.parts.tyres.outline import wheel_of
from sim.vehicles.car.actuators import set_rack
from sim.vehicles.car.body import set_momenta
from sim.vehicles.car.model import Model, load_at_rest
from sim.vehicles.car.recording import CarChannels
from sim.vehicles.car.slots import SLOTS
from sim.vehicles.car.state import Car
from sim.vehicles.car.step import advance
from sim.vehicles.settling import settled
from sim.world.contact import height_at, point_penetration, relief_top, wheel_contact
from sim.world.terrain import Ground


@entry_point
def _set_momenta(models: Records, cars: Records) -> None:
    set_momenta(models[0], cars[0])


def start(models: Records, ground: Ground, initial: Mapping[str, float]) -> Records:
    cars = allocate(Car)
    model, car = quick_view(Model, models), quick_view(Car, cars)
    heading = initial["yaw"]
    _stand(model, car, ground, initial["x"], initial["y"], heading)
    site = ground.site[0]
    if site.gradient != 0.0 or site.roughness.kind or _on_relief(model, car, ground):
        _roll_at(model, car, 0.0)
        _settle(models, cars, ground)
    axes, sideslip = axes_of(car.orientation), initial.get("sideslip", 0.0)
    path = axes.forward * math.cos(sideslip) + axes.left * math.sin(sideslip)
    put(car.velocity, path * initial["speed"])
    _roll_at(model, car, initial["speed"] * math.cos(sideslip))
    put(car.position, get(car.position) + UP * initial["height"])
    if initial["roll"] or initial["pitch"]:
        roll, pitch, _ = angles_of(axes_of(car.orientation))
        set_angles(car.orientation, roll + initial["roll"], pitch + initial["pitch"], heading)
        _lift_clear(model, car, ground)
    put(car.rates, Vec(initial["roll_rate"], initial["pitch_rate"], initial["yaw_rate"]))
    if initial["height"] == 0.0:  # each strut holds its wheel's weight back from the tyre
        upright = axes_of(car.orientation).up.z
        for corner, mount in zip(car.corners, model.mounts, strict=True):
            corner.push = mount.mass * GRAVITY * upright
    place_props(cars["props"], ground)
    _set_momenta(models, cars)
    return cars


def _stand(model: Model, car: Car, ground: Ground, x: float, y: float, heading: float) -> None:
    """Square on the ground, as high as at rest."""
    surface, chassis = int(ground.site[0].surface), model.parameters.chassis
    cos, sin = math.cos(heading), math.sin(heading)
    hubs = [get(mount.hub) for mount in model.mounts]
    fl, fr, rl, rr = (
        height_at(ground, x + cos * hub.x - sin * hub.y, y + sin * hub.x + cos * hub.y)
        for hub in hubs
    )
    climb = (fl + fr - rl - rr) / (2 * chassis.wheelbase)
    bank = (fl - fr + rl - rr) / (2 * (hubs[0].y + hubs[2].y))
    pitch = -math.atan(climb)
    set_angles(car.orientation, math.atan(bank * math.cos(pitch)), pitch + 0.0, heading)
    floor = (rl + rr) / 2 - climb * hubs[2].x
    put(car.position, Vec(x, y, floor + chassis.com_height * math.hypot(1.0, climb, bank)))
    car.yaw = heading
    for corner in car.corners:
        corner.patch.surface = surface


def _on_relief(model: Model, car: Car, ground: Ground) -> bool:
    if ground.site[0].top <= 0.0:
        return False
    axes, centre = axes_of(car.orientation), get(car.position)
    reach = max(model.hull.reach, *(length(get(mount.hub)) for mount in model.mounts))
    if relief_top(ground, centre.x, centre.y, reach, reach) <= 0.0:
        return False
    points = [get(mount.hub) for mount in model.mounts]
    points += [get(point) for point in model.shell.points[: model.shell.count]]
    places = [centre + to_world(axes, point) for point in points]
    return any(height_at(ground, place.x, place.y) > 0.0 for place in places)


def _settle(models: Records, cars: Records, ground: Ground) -> None:
    _lift_clear(models[0], cars[0], ground)
    held, inputs = copy_of(models), idle_inputs(1)
    inputs["brake"], held["mounts"]["brake_torque"] = 1.0, 1e7
    trial = settled(advance, (CarChannels, len(SLOTS)), held, cars, ground, inputs)

    car, rested = cars[0], trial[0]
    moved = get(rested.position) - get(car.position)
    rise = moved.z - ground.site[0].gradient * moved.x
    put(car.position, get(car.position) + UP * rise)
    cars["orientation"] = trial["orientation"]
    cars["corners"]["travel"], cars["twist"] = trial["corners"]["travel"], trial["twist"]


def _roll_at(model: Model, car: Car, speed: float) -> None:
    """Wheels rolling and the engine turning with them, in the gear for a light throttle."""
    parameters, spin = model.parameters, 0.0
    for i, corner in enumerate(car.corners):
        mount, patch = model.mounts[i], corner.patch
        patch.tread.radius = rolling_radius(parameters.tyres[i // 2], load_at_rest(mount), speed)
        corner.spin, patch.speed, patch.load = speed / patch.tread.radius, speed, mount.preload
        spin += mount.drive_share * corner.spin
    start_powertrain(parameters, car, spin)
    car.gearbox.starting = not model.hub_motors  # no gear can change their speed


def _lift_clear(model: Model, car: Car, ground: Ground) -> None:
    """Raise the car until no tyre is deflected more than at rest, and the shell is clear."""
    axes = axes_of(car.orientation)
    for _ in range(20):
        centre, depths = get(car.position), [0.0]
        for i, mount in enumerate(model.mounts):
            tyre, hub = model.parameters.tyres[i // 2], centre + to_world(axes, get(mount.hub))
            contact = wheel_contact(ground, hub, axes.left, wheel_of(tyre, i))
            at_rest = tyre.radius - mount.hub.z - model.parameters.chassis.com_height
            depths.append(contact.depth - at_rest)
        for point in model.shell.points[: model.shell.count]:
            depths.append(point_penetration(ground, centre + to_world(axes, get(point)))[0])
        if max(depths) < 1e-6:
            return
        car.position.z += max(depths)


def carry_over(old: Records, new: Records, cars: Records) -> None:
    """Keep the speeds, and keep the wheels where they stand, whatever moved the centre of mass."""
    car: Car = cars[0]
    shift = _footprint(old[0], car) - _footprint(new[0], car)
    put(car.position, get(car.position) + to_world(axes_of(car.orientation), shift))
    car.gearbox.gear = min(car.gearbox.gear, new[0].parameters.gearbox.ratios.count)
    for i, corner in enumerate(car.corners):
        tyre = new[0].parameters.tyres[i // 2]
        radius = rolling_radius(tyre, corner.patch.load, corner.patch.speed)
        corner.spin *= corner.patch.tread.radius / radius
        corner.patch.tread.radius = radius
    _carry_linkage_over(old[0], new[0], cars)
    _set_momenta(new, cars)


def _carry_linkage_over(old: Model, new: Model, cars: Records) -> None:
    """Clear what has been switched off, as the step would no longer write it."""
    car: Car = cars[0]
    before, after = (
        [(model.has_linkage, mount.has_tables, mount.has_curves) for mount in model.mounts]
        for model in (old, new)
    )
    if before != after:
        for name in ("geometry", "sweep", "shaft_push", "yielded_steer", "yielded_lean"):
            cars["corners"][name] = 0
        car.added_steering_torque = 0.0
    if old.mounts[0].has_tables != new.mounts[0].has_tables:
        cars["corners"]["steer"] = 0.0
        set_rack(new, car, car.rack)
    was, now = (model.parameters.chassis.torsional_stiffness for model in (old, new))
    kept = min(was / now, 1.0) if now else 0.0  # a stiffer chassis keeps its torque
    car.twist, car.twist_rate = kept * car.twist, kept * car.twist_rate


def _footprint(model: Model, car: Car) -> Vec:
    """The ground under mid-wheelbase at rest, from the centre of mass in body axes."""
    raised = sum(m.mass * c.travel for m, c in zip(model.mounts, car.corners, strict=True))
    middle = (model.mounts[0].hub.x + model.mounts[2].hub.x) / 2
    return Vec(middle, 0.0, -model.parameters.chassis.com_height - raised / model.mass)
