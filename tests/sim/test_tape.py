import numpy as np
import pytest

import workbench as wb
from sim.tape import idle_inputs
from workbench.simulation import start_machine

ONE_OF_EACH_KIND = {wb.load_vehicle(name).kind.name: name for name in wb.Vehicle.names()}


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND.values())
def test_nothing_that_a_row_held_before_its_tick_is_left_in_it(name):
    tables = []
    for rubbish in (0.0, 7.0):
        machine = start_machine(wb.load_vehicle(name), wb.load_map("flat"))
        tape = machine.new_tape(240, 11, 1, idle_inputs(1), cleared=False)
        tape.numbers[1:] = rubbish
        machine.advance(tape, 10)
        tables.append(tape.numbers)
    np.testing.assert_array_equal(*tables)
