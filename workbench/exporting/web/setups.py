"""What a page needs to know of each set-up: its data, shape, keys, forces and sound."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from presets.text.unit_system import in_shown_units
from presets.vehicles.vehicle import Vehicle
from sim.control.steering_kick import KICK_TIME, kick_torque
from sim.core.errors import InputError
from sim.core.ledger import Role
from sim.core.parameters import Switch
from sim.core.records import as_numbers
from sim.core.tick_buffers import idle_inputs
from sim.core.vectors import GRAVITY
from sim.drawing.mesh import WHEEL_COLOURS, Part
from sim.vehicles.kind import VehicleKind, View
from sim.vehicles.simulator import Simulator
from workbench.driving.requirements import axle_of
from workbench.exporting.native.checking import check_here
from workbench.exporting.native.data_file import data_file
from workbench.exporting.native.linking import wasm_module
from workbench.exporting.request import Request
from workbench.exporting.web.archive import Archive
from workbench.exporting.web.sound import synthesiser_of
from workbench.recording.stepping import start_simulator

# The classes of `source/mappers.js`, and the values that the page reads.
MAPPERS = ("Road", "Geared", "Motorcycle", "DirtBike", "MotionLab")
_VALUES = (
    *("gearbox.ratios", "rider.mode", "rider.air_steering", "chassis.mode", "world.barriers"),
    *("engine.redline", "tyres.front.width", "tyres.rear.width"),
)
_RIDER_HEIGHT = 0.62  # lengths of a two-wheeler; it needs as much room across, to lean
_DRAWN = (Role.SUSPENSION, Role.BODY, Role.PUSH, Role.GRIP)  # from the lowest layer up


def packed_part(part: Part, archive: Archive) -> dict[str, Any]:
    """Each vertex once, to one part in 30,000 of the part's size."""
    corners, normals, colours = part.mesh
    unit = float(np.abs(corners).max()) / 30_000
    table = np.concatenate([corners / unit, normals * 127], axis=-1).round().reshape(-1, 6)
    vertices, order = np.unique(table.astype(np.int16), axis=0, return_inverse=True)
    return {
        "unit": unit,
        "points": archive.add(vertices[:, :3]),
        "normals": archive.add(vertices[:, 3:].astype(np.int8)),
        "corners": archive.add(order.astype(np.int32)),
        "colours": archive.add(colours.round().astype(np.uint8)),
        "showsThrough": part.shows_through,
        "litBy": part.lit_by,
    }


def _mapper_of(vehicle: Vehicle) -> str:
    name = type(vehicle.kind.presentation.input_mapper()).__name__.removesuffix("InputMapper")
    if name not in MAPPERS:
        raise InputError(f"{vehicle.title}: the web page does not know the keys of this kind")
    return name


def _arrows(kind: VehicleKind) -> list[dict[str, Any]]:
    """Each wheel's spring, damper, bar and stop make one arrow."""
    groups: dict[tuple[Role, str], list[int]] = {}
    for role in _DRAWN:
        for index, slot in enumerate(kind.slots):
            if slot.role is role:
                name = slot.wheel if role is Role.SUSPENSION else slot.name
                groups.setdefault((role, name), []).append(index)
    return [
        {"role": "Authored force" if kind.slots[slots[0]].authored else role.value, "slots": slots}
        for (role, _), slots in groups.items()
    ]


def _wheels(vehicle: Vehicle) -> Iterator[dict[str, Any]]:
    kind = vehicle.kind
    for name, colour in zip(kind.wheels, WHEEL_COLOURS, strict=False):
        grips = (
            i for i, slot in enumerate(kind.slots) if (slot.role, slot.wheel) == (Role.GRIP, name)
        )
        axle = axle_of(vehicle, name)
        yield {"name": name, "axle": axle, "colour": f"#{bytes(colour).hex()}", "slot": next(grips)}


def _assists(vehicle: Vehicle) -> Iterator[dict[str, Any]]:
    """The switches with a key that are one word of the model, and so can change in motion."""
    for binding in vehicle.kind.presentation.bindings:
        key = binding.parameter
        if key.startswith("assists.") and isinstance(vehicle.parameters[key], Switch):
            other = vehicle.with_values({key: not vehicle[key]})
            ours, theirs = (as_numbers(each.model)[0].view(np.int64) for each in (vehicle, other))
            if len(words := np.flatnonzero(ours != theirs)) == 1:
                yield {"keys": binding.keys, "help": binding.help, "word": int(words[0])}


def _checkpoints(request: Request, vehicle: Vehicle, archive: Archive) -> Iterator[dict[str, Any]]:
    for x in request.map.ground.section.checkpoints[1:].tolist():
        simulator = start_simulator(vehicle, request.map, {"x": x})
        yield {"x": x, "state": archive.add(simulator.state.tobytes())}


def _props(simulator: Simulator) -> dict[str, int] | None:
    """Where their poses lie in the state, in words."""
    if "props" not in (simulator.state.dtype.names or ()):
        return None
    poses = simulator.state["props"]["bodies"]["pose"][0]
    return {
        "first": (poses.ctypes.data - simulator.state.ctypes.data) // 8,
        "stride": poses.strides[0] // 8,
    }


def _outline(part: Part) -> list[list[float]]:
    """From above, as a·x + b·y + c ≤ 0 for each side, with a² + b² = 1."""
    from scipy.spatial import ConvexHull

    return ConvexHull(part.mesh.corners[..., :2].reshape(-1, 2)).equations.round(4).tolist()


def _opening_words(vehicle: Vehicle, simulator: Simulator) -> dict[str, str]:
    numbers = simulator.evaluate(idle_inputs(1)).numbers[0].tolist()
    row = {name: numbers[each.column] for name, each in vehicle.kind.channels.items()}
    readout = vehicle.kind.presentation.readout(row, vehicle.values)
    return {"note": readout.note, "alert": readout.alert}


def _plain(label: str) -> str:
    """A phone would otherwise show an arrow as an emoji."""
    return label if label.isascii() else label + "\N{VARIATION SELECTOR-15}"


def packed_controls(vehicle: Vehicle) -> dict[str, Any]:
    presentation, values, mapper = vehicle.kind.presentation, vehicle.in_effect, _mapper_of(vehicle)
    return {
        "mapper": mapper,
        "values": {key: values[key] for key in _VALUES if key in values},
        "kick": {"time": KICK_TIME, "torque": kick_torque(vehicle.total_mass)},
        "bindings": [
            {"action": each.action, "keys": each.keys, "help": each.help, "pad": _plain(each.pad)}
            for each in presentation.bindings
            if not each.parameter and (each.action != "starter" or values.get("engine.stalls"))
        ],
        "assists": list(_assists(vehicle)),
        "outline": _outline(presentation.parts(values)[0]) if mapper == "MotionLab" else [],
    }


def packed_setup(request: Request, vehicle: Vehicle, archive: Archive) -> dict[str, Any]:
    kind, values = vehicle.kind, vehicle.in_effect
    presentation, controls = kind.presentation, packed_controls(vehicle)
    data = data_file(vehicle, request.map, request.start, request.rate)
    check_here(request, vehicle, data)
    length = presentation.length(values)
    parts, simulator = (
        presentation.parts(values),
        start_simulator(vehicle, request.map, request.start),
    )
    width, height, _ = presentation.extent(values) if presentation.extent else (0, 0, 0)
    return {
        "name": vehicle.name,
        "description": in_shown_units(vehicle.description),
        "code": archive.add(wasm_module(vehicle)),
        "data": archive.add_data_file(data),
        "checkpoints": list(_checkpoints(request, vehicle, archive)),
        "props": _props(simulator),
        "slots": len(kind.slots),
        "loads": [index for index, slot in enumerate(kind.slots) if slot.role is Role.LOAD],
        "stateWords": simulator.state.nbytes // 8,
        "modelWords": vehicle.model.nbytes // 8,
        "parts": [packed_part(part, archive) for part in parts],
        "size": max(length, 1.8 * width, 2.2 * height),
        "width": width or _RIDER_HEIGHT * length,
        "height": height or _RIDER_HEIGHT * length,
        "span": presentation.span,
        "follows": presentation.hood is not None,
        "hasRearView": View.REAR in presentation.views,
        "leans": presentation.leans,
        "weight": vehicle.total_mass * GRAVITY,
        "arrowScale": presentation.arrow_scale,
        "arrows": _arrows(kind),
        "wheels": list(_wheels(vehicle)) if presentation.has_tyres(values) else [],
        "gauges": presentation.gauges,
        "synthesiser": synthesiser_of(vehicle, request.rate, archive),
        **controls,
        **_opening_words(vehicle, simulator),
    }
