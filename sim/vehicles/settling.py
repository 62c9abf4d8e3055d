"""Lets a vehicle's suspension find its rest before a run starts."""

from sim.core.records import Record, Records, copy_of
from sim.core.tick_buffers import new_buffers
from sim.vehicles.modes import Advance
from sim.world.terrain import Ground

_RATE, _TICKS = 240, 960
STICKY = (3.0, 1.0, 1.0, 1.0)  # a surface with grip enough to hold it on any slope


def settled(
    advance: Advance,
    layout: tuple[type[Record], int],
    model: Records,
    state: Records,
    ground: Ground,
    inputs: Records,
) -> Records:
    """A copy of the state, some seconds on. `layout` is the kind's row and its count of slots."""
    sticky, rested = ground._replace(surfaces=ground.surfaces.copy()), copy_of(state)
    sticky.surfaces[:] = STICKY
    buffers = new_buffers(*layout, _RATE, 1, 1, inputs)
    buffers.head["last_tick"] = _TICKS
    advance(model, rested, sticky, buffers)
    return rested
