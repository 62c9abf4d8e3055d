"""Wheels, fork legs, handlebars, mudguards and swingarms."""

import math

import numpy as np

from sim.core.parameters import Values
from sim.drawing.mesh import (
    Colour,
    Mesh,
    box,
    join,
    lathe,
    mirrored,
    placement,
    reoriented,
    sheet,
    tube,
)
from sim.drawing.paint import ALLOY, GOLD, RUBBER, STEEL, TRIM
from sim.vehicles.motorcycle.bodywork.style import Layout, Style

_KNOB, _KNOBS = 0.016, 26  # m high, and how many in a row


def _knobs(radius: float, edge: float) -> Mesh:
    """The left half's: a row on the crown, and a staggered one on the shoulder."""
    pair = [
        box((radius - depth, y * edge, 0), (2 * _KNOB, 0.55 * edge, 0.036), (70, 73, 80))
        for depth, y in ((_KNOB, 0.25), (_KNOB + 0.4 * edge, 0.85))
    ]
    turns = (placement(pitch=i * math.pi / _KNOBS)[:3, :3] for i in range(2 * _KNOBS))
    return join(*map(reoriented, pair * _KNOBS, turns))


def wheel(radius: float, width: float, accent: Colour, style: Style) -> Mesh:
    """One coloured stripe and the spokes make its spin visible from any side."""
    edge, crown = width / 2, radius - _KNOB * style.knobs
    deep = min(max(edge, 0.02), 0.07)
    rim, turn = crown - deep - min(edge, 0.025), np.linspace(0.0, math.pi / 2, 4)
    half = [(crown - deep * (1 - math.cos(a)), edge * math.sin(a)) for a in turn]
    half += [(rim, 0.75 * edge), (rim - 0.02, 0.5 * edge), (rim - 0.025, 0.0)]
    colours = np.full((24, len(half) - 1, 3), RUBBER, float)
    colours[:1, :4] = colours[:, 4:] = accent
    angles = np.arange(style.spokes) * math.tau / style.spokes
    ends = [(rim * math.cos(a), 0, rim * math.sin(a)) for a in angles]
    disc = (0.34 if style.knobs else 0.45) * radius if edge > 0.03 else 0.04
    hub = [(disc, 0.06), (0.7 * disc, 0.06), (0.04, 0.04), (0.0, 0.07)]
    knobs = [_knobs(radius, edge)] if style.knobs else []
    metal = ALLOY if style.knobs else STEEL
    return join(
        mirrored(join(lathe(half, colours, 24), lathe(hub, [ALLOY, STEEL, STEEL], 14), *knobs)),
        *(tube([(0, 0, 0), end], 0.07 / style.spokes, metal, 4) for end in ends),
    )


def fork_legs(values: Values, layout: Layout, top: float, slim: float = 1.0) -> tuple[Mesh, Mesh]:
    """The left upper leg, which reaches the height `top`, with its yokes; and the lower leg."""
    aside = np.array([0.0, values["tyres.front.width"] / 2 + 0.035, 0.0])
    hub, axis, radius = layout.hub, layout.axis, layout.hub[2]
    gap = max(values["suspension.front.bump_travel"] - 0.03, 0.06)
    crown, end = (hub + axis * (height - radius) for height in (min(2 * radius + gap, top), top))
    upper = join(
        tube([hub + axis * 0.86 * radius + aside, end + aside], 0.028 * slim, GOLD),
        *(tube([at + aside, layout.on_axis(at[2])], 0.026 * slim, TRIM) for at in (crown, end)),
        tube([layout.on_axis(crown[2] - 0.01), layout.stem], 0.024 * slim, STEEL),
    )
    return upper, tube([hub + aside, hub + axis * 1.3 * radius + aside], 0.02 * slim, ALLOY)


def handlebar(layout: Layout) -> Mesh:
    """Its left half."""
    inward = np.array([0.0, 0.11, 0.0])
    return join(
        tube([layout.stem, layout.stem + inward, layout.grip], 0.013, ALLOY),
        tube([layout.grip - 0.6 * inward, layout.grip + 0.4 * inward], 0.02, TRIM),
    )


def mudguard(values: Values, layout: Layout, paint: Colour, start: float, skirt: float) -> Mesh:
    """Its left half. It begins `start` radians above the front of the wheel."""
    angle, across = np.linspace(start, 2.5, 10)[:, None], np.array([0.0, 0.45, 0.8, 1.0])
    reach = layout.hub[2] + 0.025 - skirt * across**3
    half = 0.8 * (values["tyres.front.width"] / 2 + 0.035)
    points = np.broadcast_arrays(reach * np.cos(angle), half * across, reach * np.sin(angle))
    return sheet(layout.hub + np.stack(points, axis=-1), paint)


def swingarm(values: Values, slim: float = 1.0) -> Mesh:
    length, aside = values["linkage.swingarm_length"], values["tyres.rear.width"] / 2 + 0.04
    size = np.array([length, 0.04, 0.07]) * slim
    return mirrored(box((-length * slim / 2, aside, 0), size, ALLOY))
