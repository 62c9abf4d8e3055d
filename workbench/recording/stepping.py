"""Starting a simulator, and stepping it to make a recording."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from presets.maps.map import Map, check_suits
from presets.schema.checking import check_all, check_number, with_defaults
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import SimulationError, about
from sim.core.inputs import START
from sim.core.parameters import number
from sim.core.records import Records
from sim.core.tick_buffers import TickBuffers
from sim.vehicles.kind import VehicleKind
from sim.vehicles.simulator import Simulator
from workbench.recording.columns import TableColumns
from workbench.recording.edits import Edit
from workbench.recording.recording import Recording
from workbench.recording.replay import SNAPSHOT_INTERVAL, Advance, Replay, ReplayStepper

RATE = 240  # Hz
MOST_TICKS = 2_000_000  # about 2 GB of channels
_RATE = number(RATE, "Hz", 10, 20e3, "Ticks a second")


def start_simulator(
    vehicle: Vehicle, map: Map, start: Mapping[str, Any] | None = None
) -> Simulator:
    check_suits(map, vehicle)
    with about("start"):
        how = with_defaults(START, check_all(START, {} if start is None else start))
    return Simulator(vehicle.kind, vehicle.model, map.ground, how)


def check_rate(rate: float | str) -> float:
    with about("rate"):
        return check_number(_RATE, rate)


def divergence_message(buffers: TickBuffers) -> str:
    time = (buffers.head["tick"][0] + 1) / buffers.head["rate"][0]
    return f"the simulation diverged at {time:.3f} s: a speed or an energy ran away"


def check_divergence(buffers: TickBuffers) -> None:
    if buffers.head["diverged"][0]:
        raise SimulationError(divergence_message(buffers))


@functools.cache
def places_and_units(kind: VehicleKind) -> tuple[dict[str, int], dict[str, str]]:
    """Of each channel: its column in a row of numbers, and its unit."""
    places = {name: each.column for name, each in kind.channels.items()}
    return places, {name: each.unit for name, each in kind.channels.items()}


def record(
    simulator: Simulator,
    vehicle: Vehicle,
    map: Map,
    rate: float,
    inputs: Records,
    ticks: int,
    edits: list[Edit],
    progress: Callable[[float], None] | None = None,
    first_row: Mapping[str, float] | None = None,
    start_distance: float = 0.0,
    advance: Advance | None = None,
) -> Recording:
    """Step a simulator on from where it is. `first_row` is the first sample, if that is known.
    An `advance` of one's own may write the inputs as it goes."""
    replay, (places, units) = Replay(rate, inputs), places_and_units(vehicle.kind)
    replay.edits, buffers = edits, simulator.new_buffers(rate, ticks + 1, 1, inputs, cleared=False)
    stepper = ReplayStepper(simulator, buffers, (edit for edit in edits if edit.tick >= 0), advance)
    for done in range(0, max(ticks, 1), SNAPSHOT_INTERVAL):
        replay.snapshots.append(stepper.simulator.snapshot())
        stepper.advance(min(done + SNAPSHOT_INTERVAL, ticks))
        check_divergence(buffers)
        if progress:
            progress(min((done + SNAPSHOT_INTERVAL) / max(ticks, 1), 1.0))
    replay.keep_ending(stepper)
    columns = TableColumns(places, buffers.numbers)
    if first_row is not None:
        for name in columns.keys() & first_row.keys():
            columns[name][0] = first_row[name]
    return Recording(columns, units, replay, vehicle, map, start_distance)
