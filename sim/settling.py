"""Lets a vehicle's suspension find its rest before a run starts."""

from collections.abc import Callable

from sim.ground.terrain import Ground
from sim.records import Record, Records
from sim.tape import Tape, new_tape

_RATE, _TICKS = 240, 960
STICKY = (3.0, 1.0, 1.0, 1.0)  # a surface with grip enough to hold it on any slope


def settled(
    advance: Callable[[Records, Records, Ground, Tape], None],
    layout: tuple[type[Record], int],
    model: Records,
    state: Records,
    ground: Ground,
    inputs: Records,
) -> Records:
    """A copy of the state, some seconds on. `layout` is the kind's row and its count of slots."""
    sticky, rested = ground._replace(surfaces=ground.surfaces.copy()), state.copy()
    sticky.surfaces[:] = STICKY
    tape = new_tape(*layout, _RATE, 1, 1, inputs)
    tape.head["last_tick"] = _TICKS
    advance(model, rested, sticky, tape)
    return rested
