"""A hot-air balloon: no wheels, no engine and no turning. It follows docs/new-kind.md."""

from collections.abc import Mapping

from sim.control.bindings import Binding, ControlState
from sim.core.channels import BodyChannels, DriverChannels, Row, channel, channels_of, record_inputs
from sim.core.energy import Account, Losses, record_energy
from sim.core.inputs import Inputs
from sim.core.ledger import ForceSlot, Role, SlotTable, apply_force
from sim.core.packing import pack
from sim.core.parameters import Values, number, parameters_of
from sim.core.records import Floats, Record, Records, allocate
from sim.core.tick_buffers import TickBuffers, begin_tick, end_tick, place_in
from sim.core.vectors import GRAVITY, UP, ZERO
from sim.drawing.mesh import Part, box, join, placement
from sim.jit.decorators import entry_point, kernel
from sim.vehicles.kind import Presentation, VehicleKind, View
from sim.world.terrain import Ground

AIR_DENSITY, AIR_TEMPERATURE = 1.225, 288.0  # kg/m³ and K


class Envelope(Record):
    mass: float = number(500, "kg", 100, 5000, "Envelope, basket and crew")
    volume: float = number(2500, "m^3", 500, 20e3, "Volume of the hot air")
    heating: float = number(4, "", 0, 20, "Kelvin gained each second at full burner")
    damping: float = number(200, "N*s/m", 0, 5000, "Drag for each m/s of climb")


class Parameters(Record):
    envelope: Envelope


class Model(Record):
    parameters: Parameters


class Balloon(Record):
    height: float
    climb: float
    temperature: float
    burning: bool
    ignitions: int
    account: Account


class Channels(BodyChannels, DriverChannels):
    loss: Losses
    temperature: float = channel("K", "Temperature of the hot air")
    ignitions: float = channel("", "Times that the burner has been lit")


PARAMETERS = parameters_of(Parameters)
TABLE = SlotTable(
    (),
    ForceSlot("weight", "vehicle", Role.WEIGHT),
    ForceSlot("buoyancy", "chassis", Role.PUSH),
    ForceSlot("drag", "chassis", Role.BODY),
)
WEIGHT, BUOYANCY, DRAG = map(TABLE.at, ("weight", "buoyancy", "drag"))
EXTERNAL = TABLE.external


def build(values: Values) -> Records:
    models = allocate(Model)
    models["parameters"] = pack(Parameters, PARAMETERS, values)
    return models


def start(models: Records, _ground: Ground, initial: Mapping[str, float]) -> Records:
    """Floating: ρ·V·(1 - T_air / T) = m."""
    balloons, envelope = allocate(Balloon), models[0].parameters.envelope
    balloons["height"] = 2.0 + initial["height"]
    balloons["temperature"] = AIR_TEMPERATURE / (1 - envelope.mass / AIR_DENSITY / envelope.volume)
    return balloons


@kernel
def _step(envelope: Envelope, state: Balloon, inputs: Inputs, ledger: Records, h: float) -> float:
    """Returns the acceleration."""
    state.ignitions += inputs.throttle > 0.0 and not state.burning
    state.burning = inputs.throttle > 0.0
    state.temperature += envelope.heating * (inputs.throttle - inputs.brake) * h

    lift = AIR_DENSITY * envelope.volume * GRAVITY * (1.0 - AIR_TEMPERATURE / state.temperature)
    apply_force(ledger[WEIGHT], ZERO, UP * (-envelope.mass * GRAVITY))
    apply_force(ledger[BUOYANCY], UP * 4.0, UP * lift)
    apply_force(ledger[DRAG], UP * 4.0, UP * (-envelope.damping * state.climb))

    acceleration = 0.0
    for slot in range(EXTERNAL):
        acceleration += ledger[slot].force.z / envelope.mass
    rise = (state.climb + 0.5 * h * acceleration) * h
    state.height, state.climb = state.height + rise, state.climb + h * acceleration
    state.account.input += ledger[BUOYANCY].force.z * rise
    state.account.loss.air -= ledger[DRAG].force.z * rise
    return acceleration


@kernel
def record(envelope: Envelope, state: Balloon, inputs: Inputs, row: Channels) -> None:
    row.z, row.vz, row.speed = state.height, state.climb, abs(state.climb)
    row.temperature, row.ignitions = state.temperature, state.ignitions
    record_inputs(row, inputs)
    kinetic, potential = 0.5 * envelope.mass * row.vz**2, envelope.mass * GRAVITY * row.z
    record_energy(row.energy, row.loss, state.account, kinetic, potential)


@entry_point
def advance(models: Records, balloons: Records, ground: Ground, buffers: TickBuffers) -> None:
    envelope, state, dt = models[0].parameters.envelope, balloons[0], 1.0 / buffers.head[0].rate
    while begin_tick(buffers):
        inputs = buffers.inputs[place_in(buffers, buffers.inputs)]
        ledger = buffers.ledgers[place_in(buffers, buffers.ledgers)]
        row = buffers.rows[place_in(buffers, buffers.rows)]
        row.az = _step(envelope, state, inputs, ledger, dt)
        record(envelope, state, inputs, row)
        end_tick(buffers, row)


class BurnerMapper:
    def inputs(self, controls: ControlState, row: Row, values: Values) -> dict[str, float]:
        return {"throttle": controls.amount("burn"), "brake": controls.amount("vent")}


def parts(_values: Values) -> list[Part]:
    basket, canopy = (
        box((0, 0, 0), (1, 1, 1), (150, 110, 60)),
        box((0, 0, 4), (5, 5, 5), (220, 60, 60)),
    )
    return [Part(join(basket, canopy))]


def pose(_models: Records, row: Row) -> Floats:
    return placement((0, 0, row["z"]))[None]


KIND = VehicleKind(
    name="balloon",
    parameters=PARAMETERS,
    row=Channels,
    channels=channels_of(Channels),
    slots=TABLE.slots,
    wheels=(),
    total_mass=lambda values: float(values["envelope.mass"]),
    build=build,
    start=start,
    carry_over=lambda _old, _new, _state: None,
    advance=advance,
    presentation=Presentation(
        parts=parts,
        shaped_by=(),
        pose=pose,
        length=lambda _values: 8.0,
        views=(View.SIDE,),
        plots=(("z",), ("temperature",)),
        gauges=(("Burner", "throttle"), ("Vent", "brake")),
        bindings=(
            Binding("burn", ("W",), "Burner", "Burn"),
            Binding("vent", ("S",), "Vent", "Vent"),
        ),
        input_mapper=BurnerMapper,
        home_map="flat",
        has_tyres=lambda _values: False,
    ),
)
