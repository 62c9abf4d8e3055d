"""Places a car's body, wheels and links."""

from sim.core.records import Records
from sim.drawing.posing import CHASSIS_POSE, Numbers, pitched, placed, store, within
from sim.jit.decorators import kernel
from sim.vehicles.car.parameters import WHEELS
from sim.vehicles.car.suspension.linkage import drawn_lean

CHANNELS = (
    *CHASSIS_POSE,
    "steer_angle",
    *(f"{wheel}.{name}" for wheel in WHEELS for name in ("travel", "steer", "rotation")),
)
_FIRST_WHEEL, _FIRST_LINK = 2, 6  # among the parts


@kernel
def place_parts(models: Records, rises: Numbers, now: Numbers, poses: Numbers) -> None:
    """`rises` holds each link's `Link.rises` in turn."""
    model = models[0]
    height, mounts = float(model.parameters.chassis.com_height), model.mounts
    chassis = placed(now[0], now[1], now[2], now[3], now[4], now[5])
    middle = float(mounts[0].hub.x + mounts[2].hub.x) / 2
    body = within(chassis, pitched(middle, 0.0, -height, 0.0))
    for part in range(len(poses) // 16):
        store(poses, part, body)
    for i in range(4):
        hub, travel, steer, rotation = mounts[i].hub, now[7 + 3 * i], now[8 + 3 * i], now[9 + 3 * i]
        z, lean = float(hub.z) + travel, drawn_lean(model, i, travel, now[6] * (i < 2))
        upright = within(chassis, placed(float(hub.x), float(hub.y), z, lean, 0.0, steer))
        store(poses, _FIRST_WHEEL + i, within(upright, pitched(0.0, 0.0, 0.0, rotation)))
        # Links are drawn for a round tyre. Their points move along the chassis's z.
        lift = z + height - float(model.parameters.tyres[i // 2].radius)
        for link in range(len(rises) // 16):
            for column in range(4):
                rise = lift * rises[16 * link + 4 * i + column]
                if rise != 0.0:
                    for row in range(3):
                        poses[16 * (_FIRST_LINK + link) + 4 * row + column] += (
                            rise * chassis[4 * row + 2]
                        )
