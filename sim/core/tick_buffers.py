"""The buffers that a loop of ticks reads and writes, headless or live.

Tick k carries the state from time (k-1)·dt to k·dt. It reads `inputs[k]` and fills `rows[k]` and
`ledgers[k]`; each is a ring. `head.tick` is the newest complete tick, so another thread may read
that one at any time.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.core.channels import BodyChannels
from sim.core.inputs import INPUTS, Inputs
from sim.core.ledger import Entry
from sim.core.pacing import Pace, wait_for_tick
from sim.core.records import Floats, Record, Records, allocate, as_numbers, dtype_of
from sim.core.vectors import Pose
from sim.jit.decorators import kernel
from sim.jit.prefetching import prefetch

RUNAWAY_SPEED = 2000.0  # m/s; no vehicle gets here by physics
_NUMBERS_A_LINE = 8  # of the processor's cache
_IDLE_INPUTS = np.array([[parameter.default for parameter in INPUTS.values()]], float)


class Head(Record):
    rate: float  # Hz
    tick: int
    last_tick: int  # the loop returns after this one
    diverged: bool
    live: bool  # take each tick's inputs from `controls`
    pace: Pace


class TickBuffers(NamedTuple):
    head: Records
    controls: Records  # the inputs of this moment
    inputs: Records
    rows: Records
    ledgers: Records  # [tick, slot]
    scratch: Records  # the ledger of one sub-step
    numbers: Floats  # `rows` again, as a table
    props: Records = allocate(Pose, 0).reshape(0, 0)  # [tick, prop]; only a window keeps them

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of `numbers` would no longer be a view of `rows`, so it is made again."""
        fields = self._asdict()
        del fields["numbers"]
        return _restored_buffers, (fields,)


def _restored_buffers(fields: dict[str, Records]) -> TickBuffers:
    return TickBuffers(numbers=as_numbers(fields["rows"]), **fields)


def idle_inputs(count: int) -> Records:
    return np.ndarray(count, dtype_of(Inputs), _IDLE_INPUTS.repeat(count, axis=0))


def new_buffers(
    row: type[Record],
    slots: int,
    rate: float,
    rows: int,
    ledgers: int,
    inputs: Records,
    cleared: bool = True,
) -> TickBuffers:
    """Each tick clears its own row, so buffers read only when full need not be `cleared`."""
    head = allocate(Head)
    head["rate"] = rate
    recorded = allocate(row, rows, cleared)
    return TickBuffers(
        head,
        idle_inputs(1),
        inputs,
        recorded,
        allocate(Entry, ledgers * slots).reshape(ledgers, slots),
        allocate(Entry, slots),
        as_numbers(recorded),
    )


@kernel
def begin_tick(buffers: TickBuffers) -> bool:
    """Wait for the next tick, fix its inputs and clear its row. False if the loop should end."""
    head = buffers.head[0]
    if head.diverged or head.tick >= head.last_tick:
        return False
    if head.pace.period > 0.0 and not wait_for_tick(head.pace):
        return False
    if head.live:
        buffers.inputs[place_in(buffers, buffers.inputs)] = buffers.controls[0]
    place = place_in(buffers, buffers.rows)
    for column in range(buffers.numbers.shape[1]):  # which also fetches it while the tick is worked
        buffers.numbers[place, column] = 0.0
    return True


@kernel
def place_in(buffers: TickBuffers, ring: Records) -> int:
    """Where a ring keeps the tick under way."""
    tick, size = int(buffers.head[0].tick) + 1, len(ring)
    return 0 if size == 1 else tick if tick < size else tick % size  # dividing is slow


@kernel
def fetch_later_row(buffers: TickBuffers, half: int) -> None:
    """Half of the row of two ticks on. A long run's rows are in no cache, and a step that waited
    for each would take a twelfth longer. Asking for a whole row at once would also hold it up."""
    numbers = buffers.numbers
    row, count = min(buffers.head[0].tick + 3, len(numbers) - 1), numbers.shape[1] // 2
    for column in range(half * count, (half + 1) * count, _NUMBERS_A_LINE):
        prefetch(numbers, row, column)


@kernel
def end_tick(buffers: TickBuffers, row: BodyChannels) -> None:
    """Publish the tick, unless it diverged. The residual is finite only if the whole state is."""
    head = buffers.head[0]
    if not (row.speed < RUNAWAY_SPEED and abs(row.energy.residual) < 1e15):
        head.diverged = True
        return
    tick = head.tick + 1
    row.time = tick / head.rate
    head.tick = tick
