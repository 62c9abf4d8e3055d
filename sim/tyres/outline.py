"""A tyre's shape, as the ground meets it."""

from sim.compiling import kernel
from sim.ground.contact import Wheel
from sim.tyres.tyre import Tyre

TYRE_SIZES = tuple(
    f"tyres.{axle}.{key}" for axle in ("front", "rear") for key in ("radius", "width")
)


@kernel
def wheel_of(tyre: Tyre) -> Wheel:
    return Wheel(tyre.radius, 0.5 * tyre.width, tyre.crown_radius)
