"""The file that gives the C library a set-up, a map and a start. `layout.py` describes it."""

import hashlib
import math
import uuid
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from presets.maps.map import Map
from presets.vehicles.vehicle import Vehicle
from sim.core.inputs import HELD_INPUTS, INPUTS
from sim.core.parameters import Number
from sim.core.records import Records, allocate, dtype_of
from sim.core.vectors import put
from sim.drawing.posing import wheel_parts
from sim.jit.portable import flattened
from sim.world.surfaces import SURFACE_NAMES
from workbench.exporting.native import layout
from workbench.exporting.native.layout import Header, HostState, Listing, Span
from workbench.exporting.native.program import Program
from workbench.recording.distance import DISTANCE
from workbench.recording.stepping import RATE

_GUID_LENGTH = 38  # with its braces
_CHECKED_FROM = 32  # bytes; just after `Header.checksum`


class Item(NamedTuple):
    """A `Listing`, with its texts."""

    name: str
    unit: str = ""
    description: str = ""
    low: float = -math.inf
    high: float = math.inf
    idle: float = 0.0
    whole: bool = False
    part: int = -1


def inputs_of(vehicle: Vehicle) -> Iterator[Item]:
    gears = len(vehicle.values.get("gearbox.ratios", ()))
    for name, each in INPUTS.items():
        assert isinstance(each, Number)
        high = gears if name == "gear" and gears else each.high
        yield Item(name, each.unit, each.help, each.low, high, each.default, name in HELD_INPUTS)


def channels_of(vehicle: Vehicle) -> list[Item]:
    """In the order of a row, and then the distance."""
    in_order = sorted(vehicle.kind.channels.values(), key=lambda each: each.column)
    assert len(in_order) * 8 == allocate(vehicle.kind.row).itemsize
    return [Item(each.name, each.unit, each.help) for each in (*in_order, DISTANCE)]


def _lists(program: Program) -> dict[str, Iterable[Item]]:
    vehicle, kind = program.vehicle, program.vehicle.kind
    parts = {name: index for index, name in enumerate(program.parts)}
    hubs = [parts.get(name, -1) for name in wheel_parts(kind.wheels)]
    return {
        "inputs": inputs_of(vehicle),
        "channels": channels_of(vehicle),
        "parts": map(Item, program.parts),
        "wheels": (Item(name, part=hub) for name, hub in zip(kind.wheels, hubs, strict=True)),
        "forces": (Item(slot.name, "N", slot.role.value) for slot in kind.slots),
        "surfaces": map(Item, SURFACE_NAMES),
    }


class _Blocks:
    """The file as it grows. Arrays that start at the same address share a block."""

    def __init__(self) -> None:
        self.data = bytearray(dtype_of(Header).itemsize)
        self._arrays: dict[int, tuple[int, NDArray[Any]]] = {}

    def add_bytes(self, data: bytes) -> int:
        place = len(self.data)
        self.data += data + bytes(-len(data) % 8)
        return place

    def add_text(self, text: str) -> int:
        return self.add_bytes(text.encode(errors="replace") + b"\0")

    def add(self, array: NDArray[Any], after: bytes = b"") -> int:
        if array.ctypes.data not in self._arrays or array.size == 0:
            place = self.add_bytes(array.tobytes() + after)
            if array.size == 0:
                return place
            self._arrays[array.ctypes.data] = place, array
        return self._arrays[array.ctypes.data][0]

    def add_table(self, span: Span, table: Records) -> None:
        span.place, span.count = self.add(table), len(table)


def _add_description(blocks: _Blocks, header: Header, program: Program) -> None:
    lists, channels = _lists(program), program.vehicle.kind.channels
    for span, name in zip(header.lists, layout.LISTS, strict=True):
        rows = [(*map(blocks.add_text, item[:3]), *item[3:]) for item in lists[name]]
        blocks.add_table(span, np.array(rows, dtype_of(Listing)))
    posed_by = [channels[name].column for name in program.posing.channels]
    blocks.add_table(header.pose_channels, np.array(posed_by, np.int64))
    header.title = blocks.add_text(program.vehicle.name)
    header.guid = blocks.add_text(" " * _GUID_LENGTH)
    header.time_column, header.speed_column = channels["time"].column, channels["speed"].column
    header.centre_column, header.push_input = channels["x"].column, list(INPUTS).index("push_x")
    header.takes_ground = program.takes_ground()


def _add_arrays(blocks: _Blocks, header: Header, program: Program) -> None:
    """First what all vehicles share, then each one's own, and last what a snapshot holds."""
    simulator, buffers = program.simulator, program.buffers
    site, host = simulator.ground.site, allocate(HostState)
    host["cos"] = 1.0
    calls = program.step_arguments, program.hosted_arguments, program.pose_arguments
    arguments = list(map(flattened, calls))
    spans = header.step_arrays, header.hosted_arrays, header.pose_arrays
    for span, arrays in zip(spans, arguments, strict=True):
        blocks.add_table(span, allocate(layout.Array, len(arrays)))
    for array in (*flattened(simulator.ground), program.pose_arguments[1]):
        if array is not site:
            blocks.add(array)
    header.model = blocks.add(simulator.model)
    header.pose_inputs, header.poses = blocks.add(program.pose_inputs), blocks.add(program.poses)
    header.host = blocks.add(host)
    header.state, header.state_size = blocks.add(simulator.state), simulator.state.nbytes
    header.site, header.head = blocks.add(site), blocks.add(buffers.head)
    if program.vehicle.kind.in_section:
        header.host_edges = blocks.add(program.hosted_ground.section.edges)
    header.inputs, header.ledger = blocks.add(buffers.inputs), blocks.add(buffers.ledgers)
    header.row = blocks.add(buffers.rows, after=bytes(8))  # room for the distance
    for span, arrays in zip(spans, arguments, strict=True):
        rows = [(blocks.add(each), len(each), each.shape[-1]) for each in arrays]
        table = np.array(rows, np.int64).tobytes()
        blocks.data[span.place : span.place + len(table)] = table


def data_of(program: Program) -> bytes:
    headers, blocks = allocate(Header), _Blocks()
    header, row = headers[0], program.buffers.rows[0]
    _add_description(blocks, header, program)
    _add_arrays(blocks, header, program)
    put(header.start, program.ground_at_start())
    header.magic, header.format = int.from_bytes(layout.MAGIC, "little"), layout.FORMAT
    header.start_heading, header.code, header.file_size = row.yaw, program.version, len(blocks.data)
    data = blocks.data
    data[: headers.nbytes] = headers.tobytes()
    guid = uuid.UUID(bytes=hashlib.sha256(data).digest()[:16], version=4)
    data[header.guid : header.guid + _GUID_LENGTH] = f"{{{guid}}}".encode()
    header.checksum = zlib.crc32(memoryview(data)[_CHECKED_FROM:])
    data[: headers.nbytes] = headers.tobytes()
    return bytes(data)


def with_arrays_replaced(data: bytes, pairs: Iterable[tuple[bytes, bytes]]) -> bytes:
    """Each pair's second is put in the place of its first, which is as long."""
    changed = bytearray(data)
    for old, new in pairs:
        changed = changed.replace(old, new, 1)
    header = np.frombuffer(changed, dtype_of(Header), count=1)[0]
    header.checksum = zlib.crc32(memoryview(changed)[_CHECKED_FROM:])
    return bytes(changed)


def data_file(
    vehicle: Vehicle, map: Map, start: Mapping[str, Any] | None = None, rate: float = RATE
) -> bytes:
    return data_of(Program(vehicle, map, start, rate))


def guid_of(data: bytes) -> str:
    place = np.frombuffer(data, dtype_of(Header), 1)[0].guid
    return data[place : place + _GUID_LENGTH].decode()
