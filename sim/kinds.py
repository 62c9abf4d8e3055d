"""Every kind of vehicle, by the name that a preset's `kind` gives."""

from sim.car.kind import CAR

KINDS = {kind.name: kind for kind in (CAR,)}
