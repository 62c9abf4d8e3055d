"""Compiles the tyres' part of a car's step, so that another process can do so meanwhile."""

from sim.core.records import Records, allocate
from sim.jit.decorators import entry_point
from sim.jit.lanes import four_lanes
from sim.parts.tyres.relaxation import linearise_tread
from sim.parts.tyres.tread import Tread
from sim.parts.tyres.tyre import Tyre
from sim.world.surfaces import SURFACES


@entry_point
def _linearise_four(treads: Records, tyres: Records, surfaces: Records) -> None:
    for i in four_lanes():
        nothing = treads[i].speed
        linearise_tread(treads[i], tyres[i], surfaces[i], nothing, nothing, nothing, 1.0)


def compile_four_tyres() -> None:
    _linearise_four(allocate(Tread, 4), allocate(Tyre, 4), SURFACES)
