"""A flat-belt rig: any law's steady forces, for many conditions at once."""

import math
from typing import NamedTuple

from sim.core.records import Floats, Records
from sim.jit.decorators import entry_point
from sim.parts.tyres.condition import starting_condition
from sim.parts.tyres.laws import is_out_of_range, law_forces
from sim.parts.tyres.tyre import Contact


class Trials(NamedTuple):
    """Arrays of one shape: five conditions, then five results."""

    fz: Floats
    slip_ratio: Floats
    slip_angle: Floats
    camber: Floats
    speed: Floats
    fx: Floats
    fy: Floats
    mz: Floats
    trail: Floats
    out_of_range: Floats


@entry_point
def run_trials(tyres: Records, surfaces: Records, side: float, trials: Trials) -> None:
    """The results must start at zero, which is what a tyre without load gives."""
    tyre, surface = tyres[0], surfaces[0]
    for i in range(len(trials.fz)):
        load, angle, speed = trials.fz[i], trials.slip_angle[i], trials.speed[i]
        if load > 1e-9:
            # Past a right angle the wheel rolls backwards, and still slides the same way.
            way = 1.0 if abs(angle) <= 0.5 * math.pi else math.copysign(1.0, math.cos(angle))
            tangent = way * math.tan(angle)
            contact = Contact(
                load, trials.slip_ratio[i], tangent, trials.camber[i], abs(speed), side
            )
            steady = law_forces(tyre, surface, contact)
            moment = steady.twist - steady.trail * steady.fy
            trials.fx[i], trials.fy[i], trials.trail[i] = steady.fx, steady.fy, steady.trail
            trials.mz[i] = moment if way * speed >= 0.0 else -moment
            trials.out_of_range[i] = is_out_of_range(tyre, contact, starting_condition(tyre))
