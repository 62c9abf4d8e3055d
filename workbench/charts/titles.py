"""Channels' names as short titles in words."""

from presets.text.wording import capitalised

_WHEELS = {
    "fl": "Front left",
    "fr": "Front right",
    "rl": "Rear left",
    "rr": "Rear right",
    "front": "Front",
    "rear": "Rear",
}
_TITLES = {
    "x": "East",
    "y": "North",
    "z": "Height",
    "yaw": "Heading",
    "vx": "Forward speed",
    "vy": "Sideways speed",
    "vz": "Vertical speed",
    "ax": "Forward acceleration",
    "ay": "Lateral acceleration",
    "az": "Vertical acceleration",
    "fx": "Tyre force along",
    "fy": "Tyre side force",
    "fz": "Tyre load",
    "mz": "Aligning moment",
    "rpm": "Engine speed",
    "spin": "Wheel speed",
    "steer": "Steering",
    "steer_angle": "Road-wheel angle",
    "steering_wheel_angle": "Steering-wheel angle",
    "hold_speed": "Speed to hold",
    "travel": "Suspension travel",
    "temperature": "Tread temperature",
    "energy.input": "Energy put in",
    "energy.lost": "Energy lost",
    "lap.count": "Laps done",
    "lap.last": "Last lap time",
    "lap.best": "Best lap time",
    "flag.abs": "ABS on",
    "flag.tc": "Traction control on",
    "flag.esc": "Stability control on",
}
_GROUPS = {"energy": "{} energy", "loss": "loss to {}", "flag": "{}"}


def wheel_title(wheel: str) -> str:
    return _WHEELS.get(wheel, wheel.capitalize())


def channel_title(name: str) -> str:
    """`fl.fz` as `Front left tyre load`."""
    group, _, rest = name.rpartition(".")
    if name in _TITLES:
        return _TITLES[name]
    words = _TITLES.get(rest, rest.replace("_", " ")).lower()
    if group in _GROUPS:
        words = _GROUPS[group].format(words)
    elif group:
        words = f"{_WHEELS.get(group, group).replace('_', ' ')} {words}"
    return capitalised(words)
