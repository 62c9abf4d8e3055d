"""What a kind of vehicle supplies. The API and the window know a vehicle only through this."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from sim.channels import Channel
from sim.drawing.mesh import Part
from sim.ground.terrain import Ground
from sim.ledger import ForceSlot
from sim.parameters import Parameter, Values
from sim.records import Floats, Record, Records
from sim.tape import Tape

Row = Mapping[str, float]  # the channels at one instant


@dataclass(frozen=True)
class Binding:
    """Keys are named as Qt names them."""

    action: str
    keys: tuple[str, ...]
    help: str
    cycles: str = ""  # a switch or choice that each press moves on; otherwise the pilot reads it


class Pilot(Protocol):
    """Turns a person's keys into inputs. It may remember things, such as being in reverse."""

    def inputs(self, held: Set[str], pressed: Set[str], row: Row) -> dict[str, float]:
        """`pressed` are the actions that went down since the last call."""


class View(Enum):
    TOP = "Top"
    SIDE = "Side"
    REAR = "Rear"


@dataclass(frozen=True)
class Presentation:
    """How a kind looks and is worked."""

    parts: Callable[[Values], list[Part]]
    shaped_by: tuple[str, ...]  # the starts of the keys that `parts` reads
    pose: Callable[[Records, Row], Floats]  # a 4×4 world transform for each part
    length: Callable[[Values], float]  # m; sets the scale of the views
    views: tuple[View, ...]  # the main one first
    plots: tuple[tuple[str, ...], ...]  # the channels of each default plot
    bindings: tuple[Binding, ...]
    pilot: Callable[[], Pilot]


@dataclass(frozen=True, eq=False)
class VehicleKind:
    name: str
    parameters: Mapping[str, Parameter]
    row: type[Record]
    channels: Mapping[str, Channel]
    slots: Sequence[ForceSlot]
    wheels: tuple[str, ...]
    total_mass: Callable[[Values], float]
    build: Callable[[Values], Records]  # the model; raises InputError
    start: Callable[[Records, Ground, Mapping[str, float]], Records]  # the state
    carry_over: Callable[[Records, Records, Records], None]  # old model, new model, state
    advance: Callable[[Records, Records, Ground, Tape], None]
    presentation: Presentation
