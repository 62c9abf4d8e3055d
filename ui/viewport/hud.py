"""The driver's instruments: speed, gear, revs, pedals and warning flags."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from sim.kind import Row
from ui.live.drive import Frame
from ui.theme import Theme, font
from ui.viewport.drawing import CENTRE, RIGHT, plate, write_in

_WIDTH, _HEIGHT = 230, 150  # the instruments are laid out at this size, and scaled to fit
_FLAGS = {
    "wheelspin": "WHEELSPIN",
    "lockup": "LOCKUP",
    "slide": "SLIDE",
    "airborne": "AIRBORNE",
    "handbrake": "HANDBRAKE",
    "tc": "TC CUTTING",
    "abs": "ABS",
    "crashed": "CRASHED",
}
_FLAG_HOLD = 0.25  # s; a flag that flickers at tick rate stays lit


def gear_name(gear: float) -> str:
    return {-1: "R", 0: "N"}.get(round(gear), str(round(gear)))


def _bar(
    painter: QPainter, rect: QRectF, start: float, end: float, colour: str, theme: Theme
) -> None:
    painter.fillRect(rect, QColor(theme.line))
    low, high = sorted((min(max(start, 0.0), 1.0), min(max(end, 0.0), 1.0)))
    filled = QRectF(
        rect.x() + low * rect.width(), rect.y(), (high - low) * rect.width(), rect.height()
    )
    painter.fillRect(filled, QColor(colour))


def paint_instruments(painter: QPainter, rect: QRect, frame: Frame, theme: Theme) -> None:
    row, scale = frame.row, min(rect.width() / _WIDTH, rect.height() / _HEIGHT)
    painter.fillRect(rect, QColor(theme.panel))
    painter.save()
    painter.translate(QRectF(rect).center())
    painter.scale(scale, scale)
    painter.translate(-_WIDTH / 2, -_HEIGHT / 2)
    speed = f"{row['speed'] * 3.6:.0f}"
    write_in(painter, QRectF(14, 8, 90, 48), speed, font(44, True), theme.text, RIGHT)
    write_in(painter, QRectF(110, 32, 50, 18), "km/h", font(13), theme.dim)
    if redline := frame.vehicle.values.get("engine.redline"):
        plate(painter, QRectF(174, 11, 42, 42), theme.field)
        write_in(
            painter,
            QRectF(174, 11, 42, 42),
            gear_name(row["gear"]),
            font(28, True),
            theme.accent,
            CENTRE,
        )
        share = row["rpm"] / redline
        colour = theme.patch_force if share > 0.92 else theme.accent
        _bar(painter, QRectF(14, 64, 136, 10), 0.0, share, colour, theme)
        write_in(
            painter, QRectF(150, 60, 66, 18), f"{row['rpm']:z.0f} rpm", font(12), theme.text, RIGHT
        )
    for line, (label, start, end, colour) in enumerate(
        (
            ("Throttle", 0.0, row["throttle"], theme.suspension),
            ("Brake", 0.0, max(row["brake"], row["rear_brake"]), theme.patch_force),
            (
                "Steering",
                0.495 - max(row["steer"], 0) / 2,
                0.505 - min(row["steer"], 0) / 2,
                theme.text,
            ),
        )
    ):
        top = 86 + 19 * line
        write_in(painter, QRectF(14, top, 56, 16), label, font(12), theme.dim)
        _bar(painter, QRectF(72, top + 5, 144, 6), start, end, colour, theme)
    painter.restore()


class Flags:
    def __init__(self) -> None:
        self._lit_at: dict[str, float] = {}

    def lit(self, row: Row) -> list[str]:
        for name in _FLAGS:
            if row.get(f"flag.{name}"):
                self._lit_at[name] = row["time"]
        return [
            label
            for name, label in _FLAGS.items()
            if row["time"] - self._lit_at.get(name, -1.0) < _FLAG_HOLD
        ]


def paint_badges(
    painter: QPainter, rect: QRect, top: float, labels: list[str], colour: str, theme: Theme
) -> None:
    widths = [QFontMetricsF(font(12, True)).horizontalAdvance(label) + 20 for label in labels]
    left = QRectF(rect).center().x() - (sum(widths) + 6 * len(widths) - 6) / 2
    for label, width in zip(labels, widths, strict=True):
        badge = QRectF(left, top, width, 22)
        plate(painter, badge, colour, 11)
        write_in(painter, badge, label, font(12, True), theme.field, CENTRE)
        left += width + 6
