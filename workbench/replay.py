"""Gives back the ledger of any tick of a run, by stepping again from the snapshot before it.

A ledger is three times the size of a row of channels, so a run keeps snapshots instead.
"""

from sim.machine import Machine
from sim.records import Records
from sim.tape import Tape

STRETCH = 960  # ticks between snapshots


class Replay:
    def __init__(self, rate: float, inputs: Records) -> None:
        self.rate, self.inputs = rate, inputs
        self.snapshots: list[Machine] = []
        self._replayed: tuple[int, Tape] | None = None

    def ledger(self, tick: int) -> Records:
        if tick == 0:
            return self.snapshots[0].look(self.inputs[:1]).ledgers[0]
        stretch, replayed = (tick - 1) // STRETCH, self._replayed
        if replayed is None or replayed[0] != stretch:
            machine = self.snapshots[stretch].snapshot()
            tape = machine.new_tape(self.rate, 1, STRETCH, self.inputs)
            tape.head["tick"] = stretch * STRETCH
            machine.advance(tape, (stretch + 1) * STRETCH)
            self._replayed = replayed = stretch, tape
        return replayed[1].ledgers[tick % STRETCH]
