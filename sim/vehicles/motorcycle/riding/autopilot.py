"""Following the map's route on a bike, which must lean before it can turn.

The shared driver finds the place on the route and the speed for it. Its pure pursuit is too sharp
for a bike, so this leans early for the bend ahead, and corrects an offset gently.
"""

import math

from sim.control.driver import Driver, follow_route
from sim.core.records import Records
from sim.core.vectors import UP, Vec, clamp, cross, dot, unit
from sim.jit.decorators import kernel, rare_kernel
from sim.world.route import SPACING

_CRUISE = 14.0  # m/s on a map with no route
_PREVIEW_TIME = 0.5  # s by which the path lags the target lean
_SPAN = 4  # points each way, over which the route's bend is measured
_RETURN, _SETTLE = 0.55, 1.3  # 1/s: sideways speed for an offset, and acceleration for that speed
_OFF_ROUTE = 8.0  # m from the route, beyond which pure pursuit brings it back


@kernel
def _point(route: Records, index: float) -> Vec:
    whole = math.floor(index)
    near, far, share = route[whole % len(route)], route[(whole + 1) % len(route)], index - whole
    return Vec(near.x + share * (far.x - near.x), near.y + share * (far.y - near.y), 0.0)


@rare_kernel
def _course(route: Records, index: float) -> tuple[Vec, Vec, float]:
    """A place on the route, its direction there, and its curvature."""
    here = _point(route, index)
    behind, ahead = here - _point(route, index - _SPAN), _point(route, index + _SPAN) - here
    return here, unit(behind + ahead), cross(behind, ahead).z / (_SPAN * SPACING) ** 3


@rare_kernel
def follow(
    driver: Driver, route: Records, place: Vec, forward: Vec, velocity: Vec, cornering: float
) -> tuple[float, float]:
    """The curvature to ride at, seen from above, and the speed to aim at."""
    if len(route) == 0:
        return 0.0, _CRUISE
    forward = unit(Vec(forward.x, forward.y, 0.0))
    speed = max(dot(velocity, forward), 2.0)
    pursuit, safe = follow_route(driver, route, place, forward, 2.0 * speed + 3.0, cornering)
    here, along, _ = _course(route, 1.0 * driver.point)
    index = driver.point + clamp(dot(place - here, along) / SPACING, -1.0, 1.0)
    here, along, _ = _course(route, index)
    aside = cross(UP, along)
    offset = dot(place - here, aside)
    if abs(offset) > _OFF_ROUTE or dot(along, forward) < 0.5:
        return pursuit, safe
    drift = clamp(-_RETURN * offset, -0.5 * speed, 0.5 * speed) - speed * dot(forward, aside)
    bend = _course(route, index + _PREVIEW_TIME * speed / SPACING)[2]
    return bend + _SETTLE * drift / speed**2, safe
