"""A vehicle of any kind on its ground. Live driving and headless runs both go through this."""

import math
from collections.abc import Mapping

import numpy as np

from sim.core.records import Records, as_numbers, copy_of
from sim.core.tick_buffers import TickBuffers, idle_inputs, new_buffers
from sim.vehicles.kind import VehicleKind
from sim.world.terrain import Ground

_EVALUATION_RATE = 1e18  # Hz; so short a tick moves nothing, and shows the forces of this moment
_ROUND_OFF = 1e-11  # values below this, the time included, come only from that tick


class Simulator:
    def __init__(
        self, kind: VehicleKind, model: Records, ground: Ground, start: Mapping[str, float]
    ) -> None:
        self.kind, self.model, self.ground, self.start = kind, model, ground, start
        site = ground.site[0]
        spawn = {"x": site.spawn_x, "y": site.spawn_y, "yaw": site.spawn_yaw}
        spawn = {name: float(value) for name, value in spawn.items() if math.isnan(start[name])}
        self.state = kind.start(model, ground, {**start, **spawn})
        self.state["account"]["opening"] = self._stored_energy()

    def new_buffers(
        self, rate: float, rows: int, ledgers: int, inputs: Records, cleared: bool = True
    ) -> TickBuffers:
        """Buffers whose tick 0 holds the present state."""
        buffers = new_buffers(
            self.kind.row, len(self.kind.slots), rate, rows, ledgers, inputs, cleared
        )
        now = self.evaluate(inputs[:1])
        buffers.numbers[0] = now.numbers[0]
        as_numbers(buffers.ledgers[0])[:] = as_numbers(now.ledgers[0])
        return buffers

    def with_props(self, buffers: TickBuffers, ticks: int) -> TickBuffers:
        """The buffers with a ring for the props' poses, filled with those of this moment."""
        poses = self.ground.props["pose"]
        if "props" in (self.state.dtype.names or ()):
            poses = self.state["props"]["bodies"]["pose"][0, : len(poses)]
        return buffers._replace(props=np.tile(poses, (ticks, 1)))

    def write_tick(self, buffers: TickBuffers, tick: int) -> None:
        """Write this moment to the buffers as the given tick, without stepping, as a reset does."""
        now = self.with_props(self.evaluate(idle_inputs(1)), 1)
        now.rows["time"] = tick / buffers.head["rate"]
        buffers.rows[tick % len(buffers.rows)] = now.rows[0]
        buffers.ledgers[tick % len(buffers.ledgers)] = now.ledgers[0]
        if buffers.props.size:
            buffers.props[tick % len(buffers.props)] = now.props[0]
        buffers.head["tick"] = tick

    def advance(self, buffers: TickBuffers, last_tick: int) -> None:
        """Returns after `last_tick`, or sooner if it diverges or its pacing is interrupted."""
        buffers.head["last_tick"] = last_tick
        self.kind.advance(self.model, self.state, self.ground, buffers)

    def evaluate(self, inputs: Records) -> TickBuffers:
        """The channels and forces of this moment, without stepping, in buffers of one tick."""
        buffers = new_buffers(self.kind.row, len(self.kind.slots), _EVALUATION_RATE, 1, 1, inputs)
        self.snapshot().advance(buffers, 1)
        buffers.numbers[abs(buffers.numbers) < _ROUND_OFF] = 0.0
        return buffers

    def snapshot(self) -> "Simulator":
        clone = object.__new__(type(self))  # `copy.copy` would add a fiftieth to a run
        vars(clone).update(vars(self), state=copy_of(self.state))
        return clone

    def edit(self, model: Records) -> None:
        """Change the vehicle in motion. The energy that this adds or takes counts as input."""
        before = self._stored_energy()
        self.kind.carry_over(self.model, model, self.state)
        self.model = model
        self.state["account"]["input"] += self._stored_energy() - before

    def _stored_energy(self) -> float:
        energy = self.evaluate(idle_inputs(1)).rows[0].energy
        return float(energy.kinetic + energy.potential)
