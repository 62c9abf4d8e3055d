"""What a kind of vehicle supplies. The API and the window know a vehicle only through this."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from sim.control.bindings import Binding, InputMapper
from sim.core.channels import Channel, Row
from sim.core.ledger import ForceSlot
from sim.core.parameters import Parameter, Values
from sim.core.records import Record, Records
from sim.drawing.mesh import Part
from sim.drawing.posing import Posing
from sim.vehicles.modes import Advance, Modes
from sim.world.terrain import Ground

if TYPE_CHECKING:
    from sim.steady.analyses import SteadyAnalyses


class View(Enum):
    TOP = "Top"
    SIDE = "Side"
    REAR = "Rear"


class Readout(NamedTuple):
    """Words for the HUD."""

    figures: tuple[tuple[str, str], ...] = ()  # each label and its value
    note: str = ""
    alert: str = ""  # shown large, over the view


class Extent(NamedTuple):
    """Overall sizes at rest, in m, with wheels and driver."""

    width: float
    height: float
    centre_height: float  # of the centre of mass


@dataclass(frozen=True)
class Presentation:
    """How a kind is drawn and controlled."""

    parts: Callable[[Values], list[Part]]
    shaped_by: tuple[str, ...]  # the starts of the keys that `parts` reads
    pose: Posing  # a 4×4 world transform for each part
    length: Callable[[Values], float]  # m; sets the scale of the views
    views: tuple[View, ...]  # the main one first
    plots: tuple[tuple[str, ...], ...]  # the channels of each default plot
    gauges: tuple[tuple[str, str], ...]  # the label and the input of each bar of the HUD
    bindings: tuple[Binding, ...]
    input_mapper: Callable[[], InputMapper]
    home_map: str
    maps: tuple[str, ...] = ()  # the shipped ones that are made for it
    span: float = 6.0  # lengths that the main view shows
    arrow_scale: float = 1.0
    dead_zone: bool = False  # whether the camera starts with one
    speed_zoom: bool = True
    leans: bool = False  # its rear view shows `lean_angle` against `lean_target`
    # The hood camera's place in the first part's axes. A kind with one has perspective cameras.
    hood: Callable[[Values], tuple[float, float, float]] | None = None
    # For a kind that may be wide or tall for its length. The views then make room for it.
    extent: Callable[[Values], Extent] | None = None
    # What the key hint lists, where that is not the bindings with pads: each action or gesture,
    # and its meaning.
    key_hint: Callable[[Values], Mapping[str, str] | None] = lambda _values: None
    has_tyres: Callable[[Values], bool] = lambda _values: True
    readout: Callable[[Row, Values], Readout] = lambda _row, _values: Readout()
    resume: Callable[[Row], Mapping[str, float]] = lambda _row: {}  # the start that a reset uses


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
    advance: Advance
    presentation: Presentation
    in_section: bool = False  # it rides on the ground's section, not on its plane
    # Its sideways modes at each of some rising speeds, given the model and a level plane.
    modes: Callable[[Records, Ground, Sequence[float]], list[Modes]] | None = None
    # Its set-up sheet and its limits. They are imported when first asked for: see `imported_later`.
    steady: Callable[[], "SteadyAnalyses"] | None = None

    def __reduce__(self) -> tuple[Callable[[str], "VehicleKind"], tuple[str]]:
        return _kind_named, (self.name,)


def imported_later(module: str) -> Callable[[], "SteadyAnalyses"]:
    """The `ANALYSES` of a module that the window can start without."""
    return lambda: importlib.import_module(module).ANALYSES


def _kind_named(name: str) -> VehicleKind:
    return importlib.import_module("sim.vehicles.kinds").KINDS[name]  # which imports this module
