"""The Stability dock: the modes against speed, redrawn as parameters are dragged."""

import math
from functools import partial

import numpy as np

from presets.text.unit_system import METRIC, shown_text, unit_system
from presets.text.wording import capitalised
from presets.vehicles.vehicle import Vehicle
from sim.core.errors import InputError, SimulationError
from ui.app.context import Context
from ui.app.jobs import LatestOnlyJob
from ui.app.tuning.sliders import SetupSliders
from ui.features.stability.modes_view import ModesView
from ui.widgets.controls import Panel, button, label, say
from workbench.analysis.stability import Stability, stability
from workbench.analysis.steering_kick import simulate_steering_kick

_KEYS = (  # the first few that a vehicle has
    "steering.trail",
    "steering.rake",
    "steering.damper",
    "chassis.front_weight",
    "tyres.front.cornering_stiffness",
    "tyres.rear.cornering_stiffness",
    "suspension.front.anti_roll_bar",
    "suspension.rear.anti_roll_bar",
)


def mode_text(name: str, eigenvalue: complex) -> str:
    rate, hertz = eigenvalue.real, eigenvalue.imag / math.tau
    fate = "neutral"
    if abs(rate) > 1e-3:
        fate = f"{'DOUBLES' if rate > 0 else 'halves'} in {math.log(2) / abs(rate):.3g} s"
    swing = f"{hertz:.2f} Hz, " if hertz > 0 else ""
    return f"{name.capitalize()}: {swing}{fate}"


class StabilityDock(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._setups, self._runs, theme = context.setups, context.runs, context.themes.current
        self.found: Stability | None = None
        self._asked: Vehicle | None = None
        self._job = LatestOnlyJob(context.jobs, "modes", self._show, self._clear)
        self._index = 0  # of the chosen speed
        self.summary, self.modes = label(tone="heading", wrap=True), label(wrap=True)
        self.growth, self.frequency = ModesView(theme), ModesView(theme)
        self.sliders = SetupSliders(context.setups)
        self.kick = button("Kick", self._kick)
        self.kick.setToolTip("Kick the steering at this speed, hands off, and watch what follows")
        self.column.addWidget(self.summary)
        for view, share in ((self.growth, 3), (self.frequency, 2)):
            view.setMinimumHeight(110)
            view.chosen_speed.connect(self.choose_speed)
            self.column.addWidget(view, share)
        self.column.addWidget(self.modes)
        self.column.addWidget(self.kick)
        self.column.addWidget(self.sliders)
        self.column.addStretch()
        self._clear("Finding the modes…")

    @property
    def outdated(self) -> bool:
        return self._setups.vehicle is not self._asked

    def find_modes(self) -> None:
        self._asked = vehicle = self._setups.vehicle
        self._job.request(partial(stability, vehicle))
        keys = [key for key in _KEYS if key in vehicle and key not in vehicle.overruled]
        self.sliders.show_keys(keys[:3] if vehicle.kind.modes else [])

    def _clear(self, why: str | Exception) -> None:
        self.found = None
        say(self.summary, str(why), "dim")
        for widget in (self.growth, self.frequency, self.modes, self.kick):
            widget.hide()

    def _show(self, found: Stability) -> None:
        if self.found is None or not np.array_equal(found.speeds, self.found.speeds):
            self._index = 2 * len(found.speeds) // 3
        self.found = found
        say(self.summary, capitalised(found.summary), "heading")
        for view in (self.growth, self.frequency):
            chart = found.chart(frequency=view is self.frequency)
            chart.series = [each for each in chart.series if each.name in found.named]
            chart.title, chart.caption = chart.y.title, ""
            chart.y = chart.y._replace(title=chart.title.partition(";")[0])  # the dock is low
            view.stable = found.stable
            view.show_chart(chart)
            view.setVisible(bool(chart.series))
        self.modes.show()
        self.kick.show()
        self.choose_speed(found.speeds[self._index])

    def choose_speed(self, speed: float) -> None:
        """The nearest of those that were solved."""
        if (found := self.found) is None:
            return
        self._index = at = int(np.abs(found.speeds - speed).argmin())
        for view in (self.growth, self.frequency):
            view.speed = found.speeds[at]
            view.update()
        lines = [
            mode_text(name, complex(each[at]))
            for name, each in found.named.items()
            if np.isfinite(each[at])
        ]
        self.modes.setText("\n".join(lines) or "It cannot run steadily at this speed")
        also = f" ({3.6 * found.speeds[at]:.0f} km/h)" * (unit_system() == METRIC)
        self.kick.setText(f"Kick at {shown_text(found.speeds[at], 'm/s', 'm/s', 3)}{also}")

    def show_units(self) -> None:
        if self.found is not None:
            self.choose_speed(self.found.speeds[self._index])

    def _kick(self) -> None:
        if self.found is not None:
            speed = float(self.found.speeds[self._index])
            try:
                run = simulate_steering_kick(self._setups.vehicle, speed)
                title = f"Kicked at {shown_text(speed, 'm/s', 'm/s', 3)}"
                self._runs.show_run(run, title, play=True)
            except (InputError, SimulationError) as error:
                self.modes.setText(str(error))
