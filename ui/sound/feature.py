"""Joins the speaker to the window."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING

from sim.sound.engine import FEED
from ui.feature import Feature
from ui.live.background import in_background
from ui.live.drive import Frame
from ui.sound.speaker import NOT_STARTED, Speaker

if TYPE_CHECKING:
    from ui.window import Window


class Sound(Feature):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.speaker, self.muted = Speaker(), window.settings.muted
        self._opening: Future[None] | None = None
        window.controller.taps = lambda _vehicle: (self.speaker.feed, FEED)
        window.controller.switched.connect(self._play)

    def handlers(self) -> Mapping[str, Callable[[], object]]:
        return {"mute": self._toggle_mute}

    def switches(self) -> Mapping[str, bool]:
        return {"mute": self.muted}

    @property
    def busy(self) -> bool:
        return self._opening is not None and not self._opening.done()

    @property
    def counts(self) -> tuple[int, int]:
        """Frames played, and underruns."""
        return self.speaker.frames, self.speaker.underruns

    @property
    def status(self) -> tuple[str, bool]:
        """Words for the status bar, and whether they are a warning."""
        speaker = self.speaker
        if self.muted:
            return "Sound muted", False
        if not speaker.problem:
            return "Sound on" + f", {speaker.underruns} underruns" * bool(speaker.underruns), False
        if self.busy or speaker.problem == NOT_STARTED:
            return "Sound starting", False
        return f"No sound: {speaker.problem}", True

    def show_frame(self, frame: Frame | None, count: int) -> None:
        if frame is not None and self.speaker.problem == NOT_STARTED:
            self._open()
        if count % 15 == 0:
            self.speaker.watch()
            self._play()

    def _open(self) -> None:
        if not self.muted and not self.busy:
            self._opening = in_background(self.speaker.open)  # a device may take a second to wake

    def _play(self) -> None:
        controller = self.window.controller
        audible = controller.drive is not None and not controller.paused and not self.muted
        cylinders = controller.vehicle.values.get("engine.cylinders", 0)
        self.speaker.play(audible and cylinders > 0, max(cylinders, 1))

    def _toggle_mute(self) -> None:
        """Turning the sound on also tries again for a device."""
        self.window.settings.muted = self.muted = not self.muted
        if self.speaker.problem and self.window.controller.drive is not None:
            self._open()
        self._play()
        self.window.show_switches()

    def close(self) -> None:
        if not self.busy:
            self.speaker.close()
