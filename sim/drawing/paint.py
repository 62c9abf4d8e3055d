"""The colours that `body.paint` can name, and those of other materials."""

from sim.drawing.mesh import Colour

TRIM, CARBON, RUBBER, GLASS = (32, 34, 40), (74, 79, 90), (44, 46, 50), (26, 38, 54)
ALLOY, STEEL, GOLD, WHITE = (206, 211, 218), (104, 110, 120), (214, 160, 70), (244, 245, 248)
HEADLAMP, TAIL_LAMP = (255, 250, 222), (255, 44, 36)
SUIT = (58, 72, 122)  # a racing driver's

_NAMED = {
    "silver": (196, 204, 214),
    "white": (240, 241, 243),
    "yellow": (240, 200, 60),
    "orange": (238, 130, 44),
    "teal": (38, 155, 162),
    "graphite": (98, 104, 117),
}


def colour_of(paint: str) -> Colour:
    """`paint` is a name or "#rrggbb"."""
    if paint in _NAMED:
        return _NAMED[paint]
    red, green, blue = bytes.fromhex(paint.removeprefix("#"))
    return red, green, blue


def stripe_on(paint: Colour) -> Colour:
    """A second colour that stands out on this one. The weights are the luma of ITU-R BT.601."""
    red, green, blue = paint
    return (40, 52, 84) if 0.299 * red + 0.587 * green + 0.114 * blue > 170 else WHITE
