"""Writes pictures as an animated GIF or WebP, asking for one at a time."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from presets.text.files import replacing_bytes
from sim.core.errors import InputError

RATE = 25  # pictures a second; a GIF counts time in hundredths
MOST_PICTURES = 60 * RATE
_MOST_GIF_PIXELS = 500_000_000  # Pillow keeps all of a GIF's pictures, at a byte a pixel
_SAMPLES = 5  # pictures that a GIF's palette is chosen from
_CLEAR = 255  # the place in a GIF's palette that lets the picture before show through
_UNSEEN = 6  # of 255; a smaller change of colour, as in the grain of the ground, is not stored
_LAST_STAYS = 1000  # ms, before it starts again


class CancelledError(Exception):
    pass


class Animation(NamedTuple):
    size: tuple[int, int]
    length: int  # pictures
    picture: Callable[[int], Image.Image]  # RGB; after a jump back, it starts afresh
    line_colours: Sequence[tuple[int, int, int]]  # of thin things, which a palette must have


class _LazyFrames(Image.Image):
    """A many-framed image, as a file would be, whose frames are made when Pillow asks."""

    def __init__(self, count: int, picture: Callable[[int], Image.Image]) -> None:
        super().__init__()
        self.n_frames, self._picture, self._at = count, picture, -1
        self.seek(0)

    def tell(self) -> int:
        return self._at

    def seek(self, frame: int) -> None:
        if frame >= self.n_frames:
            raise EOFError
        if frame > self._at:  # Pillow rewinds when it has finished
            made, self._at = self._picture(frame), frame
            self.im, self._mode, self._size, self.palette = (
                made.im,
                made.mode,
                made.size,
                made.palette,
            )


class _ReportingBuffer(io.BytesIO):
    """Reports each write, since a GIF is compressed only after its last picture."""

    def __init__(self, report: Callable[[], None]) -> None:
        super().__init__()
        self._report = report

    def write(self, data: Any) -> int:
        self._report()
        return super().write(data)


def _palette(animation: Animation) -> Image.Image:
    """One for the whole animation, so that nothing flickers."""
    width, height = (side // 2 for side in animation.size)
    sheet = Image.new("RGB", (width, height * _SAMPLES))
    for sample in range(_SAMPLES):
        picture = animation.picture(sample * (animation.length - 1) // (_SAMPLES - 1))
        sheet.paste(picture.resize((width, height), Image.Resampling.NEAREST), (0, sample * height))
    parts, half = (
        [part for colour in animation.line_colours for part in colour],
        (_CLEAR - len(animation.line_colours)) // 2,
    )
    for method in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE):  # common, then rare
        parts += (sheet.quantize(half, method).getpalette() or [])[: 3 * half]
    palette = Image.new("P", (1, 1))
    palette.putpalette(parts)
    return palette


class _Changes:
    """Turns each picture into a GIF's: clear, but for the pixels that have visibly changed."""

    def __init__(self, animation: Animation) -> None:
        self._palette = _palette(animation)
        self._colours = [*(self._palette.getpalette() or []), *[0] * 768][:768]
        self._shown = np.full((*animation.size[::-1], 3), -255, np.int16)

    def __call__(self, picture: Image.Image) -> Image.Image:
        pixels = np.asarray(picture)
        far = np.abs(pixels - self._shown) > _UNSEEN
        changed = far[..., 0] | far[..., 1] | far[..., 2]
        np.copyto(self._shown, pixels, where=changed[..., None])
        places = np.asarray(picture.quantize(palette=self._palette, dither=Image.Dither.NONE))
        made = Image.fromarray(np.where(changed, places, np.uint8(_CLEAR)))
        made.putpalette(self._colours)
        return made


def check_animation(animation: Animation, suffix: str) -> None:
    if suffix not in (".gif", ".webp"):
        raise InputError(f"unknown kind of animation {suffix!r}; allowed: .gif, .webp")
    most = MOST_PICTURES
    if suffix == ".gif":
        most = min(most, _MOST_GIF_PIXELS // (animation.size[0] * animation.size[1]))
    if animation.length > most:
        raise InputError(
            f"this animation would last {animation.length / RATE:.0f} s; "
            f"allowed in this format and size: up to {most // RATE} s"
        )


def write_animation(animation: Animation, path: Path, progress: Callable[[float], None]) -> None:
    """The suffix chooses the format. `progress` may raise, which leaves any old file as it was."""
    check_animation(animation, suffix := path.suffix.lower())
    changes = _Changes(animation) if suffix == ".gif" else None

    def picture(index: int) -> Image.Image:
        progress(0.9 * index / animation.length)
        made = animation.picture(index)
        return changes(made) if changes else made

    durations = [1000 // RATE] * (animation.length - 1) + [_LAST_STAYS]
    options: dict[str, Any] = {"quality": 85, "method": 1}
    if changes:
        options = {"optimize": False, "transparency": _CLEAR, "disposal": 1}
    with replacing_bytes(path) as stream:
        encoded = _ReportingBuffer(lambda: progress(0.95))
        _LazyFrames(animation.length, picture).save(
            encoded, suffix[1:], save_all=True, duration=durations, loop=0, **options
        )
        stream.write(encoded.getvalue())
