"""While frames run late, the insets are painted in turn, so that the main view keeps its rate."""

from collections.abc import Collection

from sim.vehicles.kind import View

_ON_TIME = 0.0165  # s from one frame to the next
_MOST_BEHIND = 0.012  # s; one long stall is not made up for
_SOONEST, _LATEST = 2, 4  # frames from one painting of an inset to the next, while late


class InsetTurns:
    def __init__(self) -> None:
        self._behind, self._last_at, self._frames = 0.0, 0.0, 0
        self._painted_in: dict[View, int] = {}

    def due(self, insets: Collection[View], now: float) -> list[View]:
        """Call once a frame, with the time in seconds."""
        lost, self._last_at = now - self._last_at - _ON_TIME, now
        self._behind = min(max(self._behind + lost, 0.0), _MOST_BEHIND)
        self._frames += 1
        due = list(insets)
        if self._behind:
            wait = _SOONEST + round((_LATEST - _SOONEST) * self._behind / _MOST_BEHIND)
            ages = {view: self._frames - self._painted_in.get(view, 0) for view in insets}
            due = sorted((view for view in due if ages[view] >= wait), key=ages.__getitem__)[-1:]
        self._painted_in |= dict.fromkeys(due, self._frames)
        return due
