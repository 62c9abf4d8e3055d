"""The form of a car's body, for both its picture and its collision points.

Coordinates are from the ground under mid-wheelbase, at rest.
"""

from typing import NamedTuple

import numpy as np

from sim.parameters import Values
from sim.records import Floats
from sim.vectors import Vec

# Along the car from tail (-1) to nose (1): half-width as a share of the widest, then the heights
# of the floor's edge, the waist and the top, as shares of the way from the floor to the roof.
_STATIONS = np.array(
    [
        (-1.00, 0.74, 0.13, 0.53, 0.57),
        (-0.97, 0.85, 0.09, 0.60, 0.66),
        (-0.88, 0.95, 0.04, 0.61, 0.67),
        (-0.76, 0.99, 0.00, 0.62, 0.69),
        (-0.60, 1.00, 0.00, 0.62, 0.80),
        (-0.38, 0.99, 0.00, 0.60, 0.95),
        (-0.22, 0.97, 0.00, 0.58, 0.995),
        (-0.08, 0.96, 0.00, 0.57, 1.00),
        (0.08, 0.96, 0.00, 0.56, 0.97),
        (0.25, 0.97, 0.00, 0.56, 0.80),
        (0.42, 0.98, 0.00, 0.56, 0.62),
        (0.62, 0.99, 0.00, 0.55, 0.58),
        (0.78, 0.96, 0.00, 0.49, 0.52),
        (0.89, 0.89, 0.01, 0.41, 0.45),
        (0.96, 0.76, 0.03, 0.33, 0.37),
        (1.00, 0.52, 0.06, 0.24, 0.27),
    ]
)
ROOF_WIDTH = 0.66  # share of the body's


class Outline(NamedTuple):
    x: Floats
    half_width: Floats
    floor: Floats
    waist: Floats
    top: Floats


def outline(values: Values, stations: Floats) -> Outline:
    floor = values["body.ground_clearance"]
    rise = values["body.height"] - floor
    width, *heights = (np.interp(stations, _STATIONS[:, 0], column) for column in _STATIONS.T[1:])
    return Outline(
        stations * values["body.length"] / 2,
        width * values["body.width"] / 2,
        *(floor + rise * height for height in heights),
    )


def collision_points(values: Values) -> list[Vec]:
    """Left and right in turn: along the floor's edge, the waist and the roof."""
    floor = outline(values, np.array([-1.0, -0.85, -0.3, 0.0, 0.3, 0.85, 1.0]))
    waist = outline(values, np.array([-0.97, -0.6, 0.62, 0.89, 1.0]))
    roof = outline(values, np.array([-0.36, 0.08]))
    left = [
        *zip(floor.x, floor.half_width, floor.floor, strict=True),
        *zip(waist.x, waist.half_width, waist.waist, strict=True),
        *zip(roof.x, roof.half_width * ROOF_WIDTH, roof.top, strict=True),
    ]
    return [Vec(x, side * y, z) for x, y, z in left for side in (1, -1)]
