import numpy as np
import pytest

from presets.text import unit_system
from ui.features.plots.plot import Plot
from ui.widgets.theme import DARK


@pytest.mark.parametrize("system", unit_system.SYSTEMS)
@pytest.mark.parametrize(("name", "least"), [("fl.fz", 1000), ("speed", 10 / 3.6), ("ay", 1)])
def test_a_still_trace_gets_a_like_range_in_any_units(
    qtbot, monkeypatch, coupe, system, name, least
):
    monkeypatch.setattr(unit_system, "_system", system)
    qtbot.addWidget(plot := Plot([name], coupe.kind, DARK, coupe.kind.channels[name]))
    plot.show_traces(np.arange(3.0), np.zeros((1, 3)), None, 2, 3)
    assert least <= np.ptp(plot.view.viewRange()[1]) / plot.factor <= 3 * least
