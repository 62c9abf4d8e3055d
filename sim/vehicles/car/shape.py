"""A car's picture: its parts, which `posing.py` places. Also its collision points."""

import functools

import numpy as np

from sim.core.parameters import Values
from sim.core.records import Floats, Records, as_numbers
from sim.drawing.mesh import WHEEL_COLOURS, Part
from sim.drawing.paint import colour_of
from sim.drawing.posing import Posing, Rig, wheel_parts
from sim.vehicles.car import posing
from sim.vehicles.car.bodywork import closed, kart, open_wheeler, trucks
from sim.vehicles.car.bodywork.dimensions import SIZE_KEYS, Dimensions, dimensions_of
from sim.vehicles.car.bodywork.running_gear import wheel
from sim.vehicles.car.model import PARAMETERS
from sim.vehicles.car.parameters import STYLES, WHEELS
from sim.vehicles.kind import Extent

SHAPED_BY = ("body.style", "body.wing", "body.paint", *SIZE_KEYS)
_STYLES = {
    "coupe": closed.COUPE,
    "hatchback": closed.HATCHBACK,
    "saloon": closed.SALOON,
    "gt": closed.GT,
    "pickup": trucks.PICKUP,
    "monster-truck": trucks.MONSTER_TRUCK,
    "open-wheeler": open_wheeler.OPEN_WHEELER,
    "kart": kart.KART,
}
_SIZE_POSITIONS = [PARAMETERS[key].position for key in SIZE_KEYS]


def collision_points(values: Values) -> Floats:
    """Left and right in turn, from the ground under mid-wheelbase."""
    return _collision_points(values["body.style"], dimensions_of(values))


@functools.lru_cache(16)
def _collision_points(style: str, size: Dimensions) -> Floats:
    left = _STYLES[style].shell(size)
    points = np.array([(x, side * y, z) for x, y, z in left.tolist() for side in (1, -1)])
    points.flags.writeable = False
    return points


def parts(values: Values) -> list[Part]:
    """The body, its lamps, the wheels, and then the links of the suspension."""
    style, size = _STYLES[values["body.style"]], dimensions_of(values)
    return [
        Part(style.body(size, colour_of(values["body.paint"]), values["body.wing"])),
        Part(style.tail_lamps(size), lit_by="brake"),
        *(
            Part(wheel(size.axles[i // 2], style.wheel, accent), shows_through=True)
            for i, accent in enumerate(WHEEL_COLOURS)
        ),
        *(Part(link.mesh, link.shows_through) for link in style.links(size)),
    ]


def hood(values: Values) -> tuple[float, float, float]:
    x, y, z = _STYLES[values["body.style"]].hood(dimensions_of(values)).tolist()
    return x, y, z


def extent(values: Values) -> Extent:
    size = dimensions_of(values)
    width = max(size.width, *(2 * axle.half_track + axle.tyre_width for axle in size.axles))
    height = max(size.height, *(2 * axle.radius for axle in size.axles))
    return Extent(width, height, values["chassis.com_height"])


@functools.lru_cache(maxsize=8)
def _rig_of(style: int, *sizes: float) -> Rig:
    size = dimensions_of(dict(zip(SIZE_KEYS, sizes, strict=True)))
    links = _STYLES[STYLES[style]].links(size)
    numbered = (f"link_{count}" for count in range(1, len(links) + 1))
    names = "body", "tail_lamps", *wheel_parts(WHEELS), *numbered
    return Rig(names, np.ravel([link.rises for link in links]).tolist())


def _rig(models: Records) -> Rig:
    sizes = as_numbers(models)[0, _SIZE_POSITIONS].tolist()  # the parameters come first in a model
    return _rig_of(models[0].parameters.body.style, *sizes)


pose = Posing(posing.CHANNELS, _rig, posing.place_parts)
