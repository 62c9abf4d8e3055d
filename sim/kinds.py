"""Every kind of vehicle, by the name that a preset's `kind` gives."""

from sim.bike.kind import DIRT_BIKE
from sim.car.kind import CAR
from sim.lab.kind import LAB
from sim.moto.kind import MOTORCYCLE

KINDS = {kind.name: kind for kind in (CAR, DIRT_BIKE, MOTORCYCLE, LAB)}
