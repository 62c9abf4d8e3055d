"""The charts of a manoeuvre."""

import numpy as np

from sim.core.records import Floats
from workbench.charts.chart import Axis, Chart, Series, Style
from workbench.charts.titles import channel_title
from workbench.driving.drive import Drive
from workbench.driving.requirements import axle_of, wheel_label

TIME = Axis("time", "Time", "s", "s")
DISTANCE = Axis("distance", "Distance", "m", "m")
EAST, NORTH = Axis("x", "East", "m", "m"), Axis("y", "North", "m", "m")
SPEED = Axis("speed", "Speed", "m/s", "km/h")
LATERAL = Axis("lateral_acceleration", "Lateral acceleration", "m/s^2", "m/s^2")
_MOST_POINTS = 1200


def line(name: str, x: Floats, y: Floats, colour: int = 0, style: Style = Style.LINE) -> Series:
    """A long one keeps the least and the greatest value of each short window."""
    size = 2 * len(x) // _MOST_POINTS
    if size > 2:
        blocks = y[: len(y) // size * size].reshape(-1, size)
        starts = size * np.arange(len(blocks))
        ends = starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1), [0, len(x) - 1]
        kept = np.unique(np.concatenate(ends))
        x, y = x[kept], y[kept]
    return Series(name, np.array(x, float), np.array(y, float), colour, style, bool(name))


def markers(name: str, x: list[float], y: list[float], colour: int = 1) -> Series:
    return Series(name, np.array(x, float), np.array(y, float), colour, Style.MARKER, bool(name))


def wheel_style(wheel: str, drive: Drive) -> Style:
    """The rear is dashed."""
    return Style.DASHED if wheel and axle_of(drive.vehicle, wheel) == "rear" else Style.LINE


def history(drive: Drive, name: str) -> Chart:
    """A channel against time. `*.fz` draws that of every wheel."""
    kind, short = drive.vehicle.kind, name.removeprefix("*.")
    names = {"": name} if short == name else {w: f"{w}.{short}" for w in kind.wheels}
    series = [
        line(
            wheel_label(wheel),
            drive["time"],
            drive[each],
            colour,
            wheel_style(wheel, drive),
        )
        for colour, (wheel, each) in enumerate(names.items())
    ]
    channel = kind.channels[next(iter(names.values()))]
    title = channel_title(short)
    return Chart(
        title,
        TIME,
        Axis(short, title, channel.unit, channel.shown_in),
        series,
        by_wheel=short != name,
    )
