"""One step of many episodes, in one compiled call."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from sim.core.records import Floats, Record, Records
from sim.core.tick_buffers import TickBuffers
from sim.core.vectors import clamp
from sim.jit.by_address import call_at
from sim.jit.decorators import entry_point, kernel
from sim.world.terrain import Ground
from sim.world.tracks.track import KERB_WIDTH

LOOK_AHEAD = (0, 10, 20, 30, 45, 60, 80, 100, 130, 160)  # m along the centre line
TRACK_OBSERVATIONS = (
    "left_edge",
    "right_edge",
    "heading_error",
    *(f"curvature_{metres}" for metres in LOOK_AHEAD),
)
LARGEST_OBSERVATION = 1e9
PENALTY = 20.0  # m of progress that a failure costs


class Station(Record):
    x: float
    y: float
    heading: float
    cosine: float  # of the heading
    sine: float
    curvature: float
    left: float  # m to each edge
    right: float
    distance: float  # m from the start line


class Task(Record):
    closed: bool
    length: float  # m of the centre line
    ticks: int  # in a step
    most_steps: int
    walls: int  # their slot in the ledger; negative if it has none
    x: int  # this and the rest are columns of the channels
    y: int
    yaw: int
    crashed: int  # negative if it cannot crash


class Episode(Record):
    station: int  # the nearest
    place: float  # m from the start line
    progress: float  # m since the episode began
    steps: int
    reward: float
    terminated: bool
    truncated: bool
    finished: bool  # it crossed a stage's finish line


class Vehicles(NamedTuple):
    states: Records
    episodes: Records
    channels: Floats  # [vehicle, column]


class Circuit(NamedTuple):
    task: Records
    stations: Records
    observed: Records  # columns of the channels
    starts: Vehicles  # as each possible episode begins


@kernel
def _gap_squared(station: Station, x: float, y: float) -> float:
    return (x - station.x) ** 2 + (y - station.y) ** 2


@kernel
def _neighbour(task: Task, count: int, index: int) -> int:
    return index % count if task.closed else min(max(index, 0), count - 1)


@kernel
def _nearest(task: Task, stations: Records, index: int, x: float, y: float) -> int:
    """Found by walking from the last one, so that it never jumps to another part of the track."""
    for direction in (1, -1):
        after = _neighbour(task, len(stations), index + direction)
        while _gap_squared(stations[after], x, y) < _gap_squared(stations[index], x, y):
            index, after = after, _neighbour(task, len(stations), after + direction)
    return index


@kernel
def _curvature(task: Task, stations: Records, index: int, ahead: float) -> float:
    count = len(stations)
    place = index + ahead * (count if task.closed else count - 1) / task.length
    before = math.floor(place)
    near = stations[_neighbour(task, count, before)].curvature
    far = stations[_neighbour(task, count, before + 1)].curvature
    return near + (place - before) * (far - near)


@kernel
def _wrapped(value: float, period: float) -> float:
    return value - period * math.floor(value / period + 0.5)


@kernel
def _observe(circuit: Circuit, episode: Episode, channels: Floats, observation: Records) -> bool:
    """Finds its place on the track. False if its centre of mass is beyond the kerbs."""
    task, stations = circuit.task[0], circuit.stations
    x, y = channels[task.x], channels[task.y]
    episode.station = _nearest(task, stations, episode.station, x, y)
    station = stations[episode.station]
    along = (x - station.x) * station.cosine + (y - station.y) * station.sine
    leftward = (y - station.y) * station.cosine - (x - station.x) * station.sine
    episode.place = station.distance + along
    left, right = station.left - leftward, station.right + leftward
    heading = station.heading + station.curvature * along
    observation[0], observation[1] = left, right
    observation[2] = _wrapped(channels[task.yaw] - heading, math.tau)
    for i in range(len(LOOK_AHEAD)):
        observation[3 + i] = _curvature(task, stations, episode.station, along + LOOK_AHEAD[i])
    for i in range(len(circuit.observed)):
        value = clamp(channels[circuit.observed[i]], -LARGEST_OBSERVATION, LARGEST_OBSERVATION)
        observation[len(TRACK_OBSERVATIONS) + i] = value
    return bool(min(left, right) > -KERB_WIDTH)


@kernel
def _copy(source: Floats, target: Floats) -> None:
    for column in range(len(source)):
        target[column] = source[column]


@kernel
def _hit_a_wall(task: Task, ledgers: Records) -> bool:
    """In any tick of the step."""
    force = 0.0
    for tick in range(len(ledgers) * (task.walls >= 0)):
        force += abs(ledgers[tick, task.walls].force.x) + abs(ledgers[tick, task.walls].force.y)
    return force > 0.0


@kernel
def _score(task: Task, episode: Episode, before: float, failed: bool) -> None:
    gained = episode.place - before
    gained = _wrapped(gained, task.length) if task.closed else gained
    episode.progress += gained
    episode.steps += 1
    episode.reward = gained - PENALTY * failed
    episode.finished = not (failed or task.closed) and episode.place >= task.length
    episode.terminated = failed or episode.finished != 0
    episode.truncated = episode.steps == task.most_steps


def step_episodes(
    advance: Any,
    model: Records,
    ground: Ground,
    buffers: TickBuffers,
    circuit: Circuit,
    vehicles: Vehicles,
    restarts: Records,
    actions: Floats,
    observations: Records,
) -> None:
    """`advance` is the address of the kind's step. A vehicle whose item of `restarts` is not
    negative begins again from that start, and takes no step."""
    task, head, inputs = circuit.task[0], buffers.head[0], buffers.inputs[0]
    for i in range(len(restarts)):
        episode, channels, start = vehicles.episodes[i], vehicles.channels[i], restarts[i]
        if start >= 0:
            vehicles.states[i] = circuit.starts.states[start]
            vehicles.episodes[i] = circuit.starts.episodes[start]
            _copy(circuit.starts.channels[start], channels)
            _observe(circuit, episode, channels, observations[i])
            continue
        inputs.steer, pedal = clamp(actions[i, 0], -1.0, 1.0), clamp(actions[i, 1], -1.0, 1.0)
        inputs.throttle, inputs.brake = max(pedal, 0.0), max(-pedal, 0.0)
        head.tick, head.diverged = episode.steps * task.ticks, False
        head.last_tick = head.tick + task.ticks
        call_at(advance, (model, vehicles.states[i : i + 1], ground, buffers))
        if not head.diverged:
            _copy(buffers.numbers[0], channels)
        before = episode.place
        on_track = _observe(circuit, episode, channels, observations[i])
        crashed = task.crashed >= 0 and channels[task.crashed] > 0.0
        crashed = crashed or _hit_a_wall(task, buffers.ledgers)
        _score(task, episode, before, head.diverged != 0 or crashed or not on_track)


@functools.cache
def stepper_for(_kind: str) -> Callable[..., None]:
    """`step_episodes` for one kind of vehicle, as an entry point takes only one set of types."""
    return entry_point(step_episodes)
