"""A step-through scooter, whose engine and belt drive swing with the rear wheel."""

from sim.core.parameters import Values
from sim.drawing.mesh import Colour, Mesh, box, join, mirrored, moved, tube
from sim.drawing.paint import ALLOY, CARBON, HEADLAMP, STEEL, TRIM, WHITE
from sim.drawing.solids import bars, crosswise, limb, loft, on_end, rounded, scaled
from sim.vehicles.motorcycle.bodywork.running_gear import fork_legs, handlebar, mudguard
from sim.vehicles.motorcycle.bodywork.style import Layout, Posture, Style

_LEATHER = (134, 84, 52)


def _frame(_values: Values, layout: Layout, paint: Colour) -> Mesh:
    tail = [(-0.34, 0.04, 0.5, 0.56), (-0.26, 0.16, 0.44, 0.64), (0.0, 0.25, 0.36, 0.72)]
    tail += [(0.3, 0.21, 0.27, 0.71), (0.5, 0.15, 0.23, 0.7), (0.55, 0.09, 0.23, 0.62)]
    seat = [(-0.2, 0.07, 0.69, 0.76), (-0.14, 0.15, 0.66, 0.82), (0.1, 0.17, 0.67, 0.81)]
    seat += [(0.3, 0.17, 0.67, 0.77), (0.52, 0.11, 0.66, 0.79), (0.56, 0.05, 0.69, 0.75)]
    floor = [
        (0.34, 0.17, 0.2, 0.26),
        (0.5, 0.23, 0.18, 0.25),
        (0.9, 0.25, 0.18, 0.25),
        (0.97, 0.24, 0.22, 0.3),
    ]
    # These two stand on end: z, the half-width, and the x of the back and of the front.
    shield = [(0.2, 0.24, 0.88, 0.95), (0.34, 0.26, 0.94, 1.02), (0.6, 0.27, 0.96, 1.07)]
    shield += [(0.85, 0.24, 0.88, 0.99), (0.94, 0.12, 0.86, 0.95)]
    nose = [(0.53, 0.08, 1.0, 1.2), (0.7, 0.075, 0.98, 1.13), (0.95, 0.055, 0.85, 0.98)]
    rack = [(-0.14, 0.13, 0.7), (-0.26, 0.13, 0.78), (-0.38, 0.11, 0.78), (-0.38, 0.0, 0.78)]
    solids = join(
        loft(rounded(tail, 2), paint, 0.75, sides=20),
        loft(rounded(seat), _LEATHER),
        loft(floor, paint, 0.4),
        box((0.72, 0, 0.25), (0.38, 0.38, 0.012), TRIM),
        on_end(loft(rounded(shield, 2), paint, 0.8, sides=20)),
        on_end(loft(rounded(nose), paint, 0.8)),
        *(
            box((1.145 - 0.018 * i, 0, 0.65 + 0.035 * i), (0.03, 0.07, 0.012), ALLOY)
            for i in range(3)
        ),
        mirrored(tube(rounded(rack), 0.01, ALLOY, 6)),
        mirrored(box((1.02, 0.18, 0.7), (0.04, 0.05, 0.09), (250, 170, 40))),
        box((-0.33, 0, 0.42), (0.015, 0.17, 0.13), WHITE),
    )
    return scaled(solids, layout.stretch)


def _fork(values: Values, layout: Layout, paint: Colour) -> tuple[Mesh, Mesh]:
    """The headlamp and the mirrors turn with the bars."""
    upper, lower = fork_legs(values, layout, 2 * layout.hub[2], slim=0.8)
    # Across the bike: y, half the length, bottom, top, and the x of the middle.
    cowl = [
        (0.0, 0.1, -0.09, 0.07, 0.02),
        (0.1, 0.08, -0.05, 0.05, 0.0),
        (0.22, 0.03, -0.025, 0.025, -0.03),
    ]
    fittings = join(
        crosswise(loft(rounded(cowl), paint, 0.9)),
        bars([(-0.02, 0.18, 0.02), (0.0, 0.27, 0.2)], 0.006, ALLOY),
        tube([(-0.01, 0.28, 0.23), (0.01, 0.28, 0.23)], 0.05, ALLOY, 12),
    )
    lamp = join(
        tube([(0.05, 0, 0), (0.125, 0, 0)], 0.072, ALLOY, 14),
        tube([(0.05, 0, 0), (0.135, 0, 0)], 0.06, HEADLAMP, 14),
    )
    on_bars = moved(join(mirrored(fittings), lamp), layout.stem)
    guard = mudguard(values, layout, paint, 0.45, 0.1)
    return join(mirrored(join(upper, handlebar(layout))), on_bars), mirrored(join(lower, guard))


def _engine(values: Values) -> Mesh:
    """The belt's case on the left, and the silencer on the right."""
    length, aside = values["linkage.swingarm_length"], values["tyres.rear.width"] / 2 + 0.06
    return join(
        limb((-0.08, aside, 0), (-length, aside, 0), 0.085, 0.095, STEEL, 0.55),
        box((-0.06, 0, 0.02), (0.2, 2 * aside, 0.15), CARBON),
        limb((-0.25, -aside, -0.04), (-length - 0.12, -aside - 0.03, 0.0), 0.05, 0.06, ALLOY),
    )


SCOOTER = Style(
    Posture(tilt=1.4, bar_height=1.04, bar_width=0.3, footrest=(0.55, 0.13, 0.28)),
    _frame,
    _fork,
    _engine,
    tail_lamp=(-0.315, 0.0, 0.58),
    wheelbase=1.3,
    rider_height=0.95,
    belly=0.17,
)
