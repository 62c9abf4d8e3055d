"""A driver model: holds a speed with the pedals, and follows the map's route."""

import math

from sim.core.inputs import Inputs
from sim.core.records import Record, Records
from sim.core.vectors import Vec, clamp
from sim.jit.decorators import kernel
from sim.world.route import SPACING

SPEED_GAIN = 2.5  # m/s² asked for each m/s of error
_TRIM_GAIN = 1.2  # 1/s², integral
_OFF_ROUTE = 12.0  # m from the route, beyond which the driver searches the whole route


class Driver(Record):
    trim: float  # m/s²; makes up for slopes and tyre drag
    following: bool
    point: int  # nearest on the route
    distance: float  # m along the route since the start
    # What it last asked for, whether or not an input overruled it.
    throttle: float
    brake: float
    steering: float  # the mean road-wheel angle in rad, or a dirt bike rider's lean


@kernel
def pedals_applied(
    driver: Driver, inputs: Inputs, throttle: float, brake: float
) -> tuple[float, float]:
    """The driver model's throttle and brake, or the inputs that overrule them."""
    driver.throttle, driver.brake = throttle, brake
    return (
        inputs.throttle if inputs.manual_throttle > 0.0 else throttle,
        inputs.brake if inputs.manual_brake > 0.0 else brake,
    )


@kernel
def steering_applied(driver: Driver, inputs: Inputs, modelled: float, manual: float) -> float:
    driver.steering = modelled
    return manual if inputs.manual_steering > 0.0 else modelled


@kernel
def pedals_for_speed(
    driver: Driver, error: float, coasting: float, power: float, braking: float, dt: float
) -> tuple[float, float]:
    """Throttle and brake for a speed error, given the acceleration with no pedal and what each
    pedal adds to it."""
    wanted = SPEED_GAIN * error + driver.trim - coasting
    # The trim grows only near the target, but may always unwind: it also learns the target's own
    # acceleration along a straight, and would otherwise work against the brakes at its end.
    if (-braking < wanted < power and abs(error) < 2.0) or error * driver.trim < 0.0:
        driver.trim += _TRIM_GAIN * error * dt
    return clamp(wanted / max(power, 0.1), 0.0, 1.0), clamp(-wanted / max(braking, 0.1), 0.0, 1.0)


@kernel
def _wrapped(route: Records, index: int) -> int:
    """It seldom has to divide, which is slow."""
    return index if 0 <= index < len(route) else index % len(route)


@kernel
def _distance_squared(route: Records, index: int, position: Vec) -> float:
    point = route[_wrapped(route, index)]
    return float((point.x - position.x) ** 2 + (point.y - position.y) ** 2)


@kernel
def _track_progress(driver: Driver, route: Records, position: Vec, forward: Vec) -> None:
    if not driver.following or _distance_squared(route, driver.point, position) > _OFF_ROUTE**2:
        best = math.inf
        for i in range(len(route)):
            after = route[(i + 1) % len(route)]
            along = (after.x - route[i].x) * forward.x + (after.y - route[i].y) * forward.y
            cost = _distance_squared(route, i, position) - 20.0 * along  # prefer our direction
            cost += route[i].penalty
            if cost < best:
                best, driver.point = cost, i
        driver.following = True
    while _distance_squared(route, driver.point + 1, position) < _distance_squared(
        route, driver.point, position
    ):
        driver.point = (driver.point + 1) % len(route)
        driver.distance += SPACING


@kernel
def follow_route(
    driver: Driver, route: Records, position: Vec, forward: Vec, speed: float, cornering: float
) -> tuple[float, float]:
    """Pure pursuit: the curvature that reaches a point ahead, and the speed to aim at."""
    _track_progress(driver, route, position, forward)
    here, after = route[driver.point], route[_wrapped(route, driver.point + 1)]
    past = (position.x - here.x) * (after.x - here.x) + (position.y - here.y) * (after.y - here.y)
    ahead = driver.point + clamp(past / SPACING**2, -1.0, 1.0) + (3.5 + 0.3 * abs(speed)) / SPACING
    near, far = route[_wrapped(route, int(ahead))], route[_wrapped(route, int(ahead) + 1)]
    share = ahead - math.floor(ahead)
    east = near.x + share * (far.x - near.x) - position.x
    north = near.y + share * (far.y - near.y) - position.y
    aside, onward = north * forward.x - east * forward.y, east * forward.x + north * forward.y
    curvature = 2.0 * aside / max(east * east + north * north, 1.0)
    if onward < abs(aside):  # pointing the wrong way: turn round slowly
        return math.copysign(0.3, aside), 4.0
    room = min(here.room, near.room + share * (far.room - near.room))
    room = min(room, 1.5 / max(abs(curvature), 1e-6))
    limit = min(here.limit, near.limit + share * (far.limit - near.limit))
    return curvature, min(math.sqrt(cornering * room), limit)
