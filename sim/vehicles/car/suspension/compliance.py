"""What the tyres' forces do through the links: the steering's torque, and the give of the bushes
and the steering column.

Compliance turns the direction in which a tyre rolls and leans. It moves neither the wheel's mass
nor its patch, so it does no work.
"""

from sim.core.ledger import apply_force
from sim.core.motion import Motion
from sim.core.records import Records
from sim.core.vectors import dot, flush, get
from sim.jit.decorators import kernel, rare_kernel
from sim.parts.tyres.relaxation import aligning_moment
from sim.vehicles.car.model import Model
from sim.vehicles.car.slots import GRIP, LINKS, LOAD
from sim.vehicles.car.state import Car
from sim.vehicles.car.suspension.corners import elastic_forces
from sim.vehicles.car.suspension.linkage import side_of
from sim.vehicles.car.suspension.torsion import finish_twist

_LAG = 0.01  # s by which bushes and column follow their loads, as their rubber damps them


@kernel
def shaft_torque(model: Model, drive: float) -> float:
    """The drive's torque that comes from the body. A hub motor's reacts on the upright."""
    return 0.0 if model.hub_motors else drive


@kernel
def linkage_torque(model: Model, car: Car, wheel: int, drive: float, ledger: Records) -> float:
    """On the steering, from a wheel that it moves through tables, by virtual work. The patch's
    forces give the torques of caster trail and scrub radius, the spring's that of jacking, and the
    shaft's that of torque steer."""
    corner = car.corners[wheel]
    geometry, (spring, bar) = corner.geometry, elastic_forces(model, car, wheel)
    torque = drive * geometry.windup.by_steer - (spring + bar) * geometry.compression.by_steer
    tyre = get(ledger[LOAD + wheel].force) + get(ledger[GRIP + wheel].force)
    return side_of(wheel) * torque + dot(tyre, get(corner.sweep))


@kernel
def aligning_torque(car: Car, wheel: int, tabled: bool) -> float:
    """On the steering. Tables turn the inner wheel faster than the outer."""
    corner = car.corners[wheel]
    return aligning_moment(corner.patch.tread) * (-corner.geometry.toe.by_steer if tabled else 1.0)


@rare_kernel
def load_links(model: Model, car: Car, motion: Motion, ledger: Records, h: float) -> None:
    """After the wheels' solve."""
    share, column, car.added_steering_torque = h / (_LAG + h), 0.0, 0.0
    for i in range(4):
        corner, tabled = car.corners[i], model.mounts[i].has_tables
        tread, drive = corner.patch.tread, shaft_torque(model, car.shafts[i].drive)
        # A wheel's spin is measured from its upright, which winds up against the shaft's torque.
        corner.shaft_push = drive * corner.geometry.windup.by_travel
        links = ledger[LINKS + i]
        apply_force(links, get(links.point), get(links.force) - motion.axes.up * corner.shaft_push)
        corner.suspension_force -= corner.shaft_push
        stroke = corner.travel_rate + 0.5 * h * corner.travel_acceleration
        car.account.input += h * corner.shaft_push * stroke
        corner.side_force = flush(
            corner.side_force + share * (tread.across.force - corner.side_force)
        )
        if i < 2:
            torque = aligning_torque(car, i, tabled)
            if tabled:
                through_links = linkage_torque(model, car, i, drive, ledger)
                windup = side_of(i) * corner.geometry.windup.by_steer
                car.account.input += h * car.rack_rate * (drive * windup - through_links)
                torque += through_links
            column += torque
            car.added_steering_torque += torque - aligning_moment(tread)
    car.column_torque = flush(car.column_torque + share * (column - car.column_torque))
    finish_twist(model, car, motion.axes, ledger, h)
