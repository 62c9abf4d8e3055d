"""The records that Python writes and the C library reads. C's declarations are made from them.

A data file is a `Header` and then blocks of eight-byte, little-endian words. A place is a count of
bytes from the start of the file.
"""

from typing import Annotated, Any

import numpy as np

from sim.core.ledger import Entry
from sim.core.records import Record, dtype_of
from sim.core.tick_buffers import Head
from sim.core.vectors import Vector
from sim.world.section import Edge
from sim.world.terrain import Site

MAGIC, FORMAT = b"VWDATA\r\n", 1
LISTS = ("inputs", "channels", "parts", "wheels", "forces", "surfaces")  # as `vw_list`


class Span(Record):
    place: int
    count: int


class Array(Record):
    """An argument of compiled code."""

    place: int
    length: int
    width: int


class Listing(Record):
    """An item of one of the `LISTS`."""

    name: int  # the place of a text
    unit: int
    description: int
    low: float  # of an input
    high: float
    idle: float
    whole: bool
    part: int  # of a wheel, or -1


class HostState(Record):
    """What the library itself keeps for each vehicle."""

    owner: int  # the data file's checksum, by which a snapshot is known
    spare_time: float  # ticks that `vw_advance` has not yet stepped
    cos: float  # the map's heading in a game's world
    sin: float
    shift: Vector  # the map's origin in that world


class Header(Record):
    magic: int
    format: int
    file_size: int
    checksum: int  # CRC-32 of all that follows it
    code: int  # the version of the step that it was made for
    title: int
    guid: int
    lists: Annotated[list[Span], len(LISTS)]
    step_arrays: Span
    hosted_arrays: Span  # the same, on a game's ground
    pose_arrays: Span
    pose_channels: Span
    takes_ground: bool
    start: Vector  # the ground under the vehicle
    start_heading: float
    time_column: int
    speed_column: int
    centre_column: int  # x, y and z
    push_input: int  # the force's three, and then the moment's
    # Each vehicle has a copy of the file from `model` on, and a snapshot is from `host` on.
    model: int
    pose_inputs: int
    poses: int
    host: int
    state: int
    state_size: int
    site: int
    host_edges: int  # three, of a game's ground in side view; 0 for a kind that is not in section
    head: int
    inputs: int
    row: int
    ledger: int


def _declaration(dtype: np.dtype[Any], name: str) -> str:
    if dtype.subdtype:
        return _declaration(dtype.subdtype[0], f"{name}[{dtype.subdtype[1][0]}]")
    if dtype.names:
        members = " ".join(_declaration(dtype[each], each) for each in dtype.names)
        return f"struct {{ {members} }} {name};"
    return f"{'double' if dtype.kind == 'f' else 'int64_t'} {name};"


def c_declarations() -> str:
    """The text of `layout.h`."""
    records = Array, Listing, HostState, Header, Head, Site, Edge, Entry
    lines = [f"typedef {_declaration(dtype_of(each), each.__name__)}" for each in records]
    magic = int.from_bytes(MAGIC, "little")
    return "\n".join([*lines, f"#define MAGIC {magic}", f"#define FORMAT {FORMAT}", ""])
