"""Several episodes on one track: how they may begin, and where each has got to."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from presets.maps.map import Map, check_suits, load_map
from presets.schema.checking import as_floats, check_number
from presets.text.files import PathLike
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError, about, quoted, unknown
from sim.core.parameters import number
from sim.core.records import Floats, Records, allocate
from sim.core.tick_buffers import idle_inputs
from sim.jit.by_address import address_of
from sim.world.tracks.track import Track
from workbench.gym.stepping import (
    TRACK_OBSERVATIONS,
    Circuit,
    Episode,
    Station,
    Task,
    Vehicles,
    stepper_for,
)
from workbench.recording.stepping import RATE, start_simulator

CHANNELS = ("vx", "vy", "yaw_rate", "roll", "steer_angle")
_RATE = number(60, "Hz", 1, RATE, "Steps of an environment a second")
_START_SPEED = number(0, "m/s", 0, 150, "Speed at which an episode begins")
_PLACES = 64  # at which an episode may begin; each is set up once, as that takes many steps' time
_LAST_OF_A_STAGE = 0.9  # share of its length


def _ticks_a_step(rate: float | str) -> int:
    with about("rate"):
        ticks = RATE / check_number(_RATE, rate)
        if not math.isclose(ticks, round(ticks)):
            raise InputError(f"it must divide the simulation's {RATE} Hz, as 30, 60 and 120 do")
    return round(ticks)


def _stations(track: Track) -> Records:
    stations, forward = allocate(Station, len(track.middle)), -1j * track.leftward
    stations["x"], stations["y"] = track.middle.real, track.middle.imag
    stations["cosine"], stations["sine"] = forward.real, forward.imag
    stations["heading"], stations["curvature"] = np.angle(forward), track.curvature
    stations["left"], stations["right"] = track.left, track.right
    stations["distance"] = track.distance
    return stations


def _task(vehicle: Vehicle, track: Track, ticks: int, most_steps: int) -> Records:
    task, channels = allocate(Task), vehicle.kind.channels
    task["closed"], task["ticks"], task["most_steps"] = track.closed, ticks, most_steps
    task["length"] = track.distance[-1] + track.closed * abs(track.middle[0] - track.middle[-1])
    for name in ("x", "y", "yaw"):
        task[name] = channels[name].column
    task["crashed"] = channels["flag.crashed"].column if "flag.crashed" in channels else -1
    slots = [slot.name for slot in vehicle.kind.slots]
    task["walls"] = slots.index("walls") if "walls" in slots else -1
    return task


def _columns(vehicle: Vehicle, names: Sequence[str]) -> NDArray[np.int64]:
    if isinstance(names, str):
        raise InputError(f"channels: expected a list of names, not {quoted(names)}")
    for name in names:
        if name not in vehicle.kind.channels:
            raise unknown("channel", name, vehicle.kind.channels)
    return np.array([vehicle.kind.channels[name].column for name in names], np.int64)


def _starts(track: Track, speed: float, at_random: bool) -> list[dict[str, float]]:
    """The map's spawn point, or places along the centre line."""
    if not at_random:
        return [{"speed": speed}]
    count = len(track.middle) * (1.0 if track.closed else _LAST_OF_A_STAGE)
    chosen = np.unique(np.linspace(0, count, _PLACES, endpoint=False).astype(int))
    places, headings = track.middle[chosen].tolist(), np.angle(-1j * track.leftward[chosen])
    return [
        {"x": place.real, "y": place.imag, "yaw": float(heading), "speed": speed}
        for place, heading in zip(places, headings, strict=True)
    ]


class Episodes:
    def __init__(
        self,
        count: int,
        most_steps: int,
        vehicle: Vehicle | PathLike = "coupe",
        map: Map | PathLike = "circuit",
        rate: float | str = 60,
        channels: Sequence[str] = CHANNELS,
        random_start: bool = True,
        start_speed: float | str = 0.0,
    ) -> None:
        """`most_steps` is 0 for no limit."""
        self.vehicle, self.map = load_vehicle(vehicle), load_map(map)
        if self.map.track is None:
            raise InputError(f"{self.map.title}: this map has no track; try circuit or autocross")
        check_suits(self.map, self.vehicle)
        self.track, self.ticks = self.map.track, _ticks_a_step(rate)
        observed = _columns(self.vehicle, channels)
        self.observation_names = (*TRACK_OBSERVATIONS, *channels)
        with about("start_speed"):
            speed = check_number(_START_SPEED, start_speed)
        self.starts = _starts(self.track, speed, random_start)
        task, beginnings = _task(self.vehicle, self.track, self.ticks, most_steps), self._set_up()
        self._circuit = Circuit(task, _stations(self.track), observed, beginnings)
        self._vehicles = Vehicles._make(each[:1].repeat(count, axis=0) for each in beginnings)
        self.episodes = self._vehicles.episodes
        self._step: tuple[Any, ...] = ()

    def _set_up(self) -> Vehicles:
        simulators = [start_simulator(self.vehicle, self.map, start) for start in self.starts]
        now = [each.evaluate(idle_inputs(1)) for each in simulators]
        states = np.empty(len(now), simulators[0].state.dtype)
        episodes = allocate(Episode, len(now))
        for i, (simulator, buffers) in enumerate(zip(simulators, now, strict=True)):
            place = complex(buffers.rows["x"][0], buffers.rows["y"][0])
            states[i], episodes["station"][i] = (
                simulator.state[0],
                abs(self.track.middle - place).argmin(),
            )
        self._simulator = simulators[0]
        return Vehicles(states, episodes, np.concatenate([each.numbers for each in now]))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_step": ()}  # an address holds only in this process

    def channel(self, name: str) -> Floats:
        """Its present value in each episode."""
        return self._vehicles.channels[:, _columns(self.vehicle, [name])[0]].copy()

    def checked(self, actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
        numbers = as_floats("action", actions).copy()  # compiled code needs it to be writable
        if numbers.shape != shape:
            raise InputError(f"action: expected the shape {shape}, not {numbers.shape}")
        if not np.isfinite(numbers).all():
            raise InputError("action: a number is NaN or infinite")
        return numbers.reshape(-1, 2)

    def step(self, restarts: NDArray[np.int64], actions: Floats) -> NDArray[np.float32]:
        """Returns the observations. The arguments are as for `step_episodes`."""
        if not self._step:
            simulator = self._simulator
            model, ground = simulator.model, simulator.ground
            buffers = simulator.new_buffers(RATE, 1, self.ticks, idle_inputs(1))
            address = address_of(simulator.kind.advance, (model, simulator.state, ground, buffers))
            self._step = address, model, ground, buffers, self._circuit, self._vehicles
        observations = np.empty((len(self.episodes), len(self.observation_names)), np.float32)
        stepper_for(self.vehicle.kind_name)(*self._step, restarts, actions, observations)
        return observations
