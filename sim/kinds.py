"""Every kind of vehicle, by the name that a preset's `kind` gives."""

from sim.bike.kind import DIRT_BIKE
from sim.car.kind import CAR
from sim.lab.kind import LAB

KINDS = {kind.name: kind for kind in (CAR, DIRT_BIKE, LAB)}
