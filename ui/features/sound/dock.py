"""The Sound dock: the spectrum, the engine, the levels and the output device."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout

from presets.vehicles.vehicle import Vehicle
from sim.jit.decorators import COMPILED
from sim.sound.layout import NAMED_ENGINES, describe
from ui.app.context import Context
from ui.features.sound.output import LEVELS, LOUDEST, MASTER, SoundOutput
from ui.features.sound.player import compile_callback
from ui.features.sound.sampler import SpectrumSampler
from ui.features.sound.spectrum import Spectrum
from ui.widgets.controls import ComboBox, Panel, Slider, button, label, say
from ui.widgets.editors.parameter_text import in_words
from ui.widgets.item_lists import narrow_combo_box, set_items

_CLOSE_TIMEOUT = 5.0  # s


def _list_box(name: str) -> ComboBox:
    box = narrow_combo_box()
    box.setAccessibleName(name)
    return box


def _fill_box(box: ComboBox, items: dict[str, str], chosen: str) -> None:
    """Each item's value and words. A list that is open is left alone."""
    if not box.view().isVisible():
        set_items(box, items)
        box.setCurrentIndex(box.findData(chosen))


class SoundPanel(QScrollArea):
    def __init__(self, context: Context, output: SoundOutput) -> None:
        super().__init__()
        self._output, self._sampler = output, SpectrumSampler()
        self._setups = context.setups
        self._compiling = (
            context.jobs.start("sound", compile_callback, _CLOSE_TIMEOUT) if COMPILED else None
        )
        self.spectrum = Spectrum(context.themes.current)
        self.spectrum.note = "Preparing the synthesiser…"
        self.firing, self.state = label(tone="dim", wrap=True), label(tone="dim", wrap=True)
        self.engine, self.device = _list_box("Engine"), _list_box("Output device")
        self.engine.activated.connect(self._choose_engine)
        self.device.activated.connect(lambda i: output.choose_device(self.device.itemData(i)))
        self.export = button("Export Loops…", context.actions["export_loops"].trigger)
        self.reconnect = button("Reconnect", output.reconnect)
        self.sliders: dict[str, Slider] = {}
        panel = Panel()
        self._lay_out(panel.column)
        self.setWidget(panel)
        self.setWidgetResizable(True)
        self.refresh()

    def _lay_out(self, column: QVBoxLayout) -> None:
        def add_row(title: str, box: ComboBox, action: QPushButton) -> None:
            row, heading = QHBoxLayout(), label(title, "heading")
            heading.setMinimumWidth(74)
            for stretch, widget in zip((0, 1, 0), (heading, box, action), strict=True):
                row.addWidget(widget, stretch)
            column.addLayout(row)

        add_row("Engine", self.engine, self.export)
        column.addWidget(self.spectrum, 1)
        column.addWidget(self.firing)
        column.addLayout(self._levels())
        add_row("Output", self.device, self.reconnect)
        column.addWidget(self.state)

    def _levels(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 8, 0, 8)
        grid.setColumnMinimumWidth(0, 74)
        grid.setColumnMinimumWidth(2, 40)
        for row, name in enumerate(LEVELS):
            slider = self.sliders[name] = Slider(Qt.Orientation.Horizontal)
            slider.setAccessibleName(name)
            slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            slider.setRange(0, round(100 * LOUDEST))
            slider.setValue(round(100 * self._output.level(name)))
            figure = label(f"{slider.value()}%", "dim")
            slider.valueChanged.connect(partial(self._set_level, name))
            slider.valueChanged.connect(lambda percent, shown=figure: shown.setText(f"{percent}%"))
            grid.addWidget(label(in_words(name), "heading" if name == MASTER else ""), row, 0)
            grid.addWidget(slider, row, 1)
            grid.addWidget(figure, row, 2, Qt.AlignmentFlag.AlignRight)
        return grid

    def _set_level(self, name: str, percent: int) -> None:
        self._output.set_level(name, percent / 100)

    def _choose_engine(self, index: int) -> None:
        if values := NAMED_ENGINES.get(self.engine.itemData(index)):
            self._setups.edit(values)

    def refresh(self) -> None:
        self._show_engine(self._setups.vehicle)
        self._show_device()
        if self._compiling is not None and self._compiling.done():
            self._show_spectrum()

    def _show_engine(self, vehicle: Vehicle) -> None:
        now, piston = describe(vehicle.values), vehicle.values.get("engine.type") == "piston"
        _fill_box(self.engine, {name: name for name in (*NAMED_ENGINES, now)}, now)
        self.engine.setEnabled(piston)
        self.export.setEnabled("engine.type" in vehicle.values)

    def _show_device(self) -> None:
        output, stream = self._output, self._output.stream
        names = {name: name or "System default" for name in ("", *stream.devices, output.device)}
        _fill_box(self.device, names, output.device)
        words, warning = output.status
        if not stream.problem:
            words += f" · {stream.sample_rate / 1000:g} kHz · {stream.latency * 1000:.0f} ms"
            if stream.device != output.device and not output.connecting:
                words, warning = f"{words}. That device is missing, so the default plays.", True
        say(self.state, words, "warning" if warning else "dim")

    def _show_spectrum(self) -> None:
        """A pause holds the picture, so that it can be studied."""
        source, vehicle = self._output.now_playing()
        if source is None:
            self.spectrum.note = "Paused" if self.spectrum.note else ""
            self.spectrum.update()
            return
        self._output.set_levels(self._sampler.player)
        self._sampler.catch_up(source, vehicle.values)
        rpm, layout = self._sampler.rpm, self._sampler.player.shared.synth.layout
        order = float(layout.firings / 2) * (rpm > 1)
        self.spectrum.show_samples(self._sampler.samples, rpm, order)
        verb = "whines" if layout.electric else "fires"
        words = f"At {rpm:.0f} rpm it {verb} at {order * rpm / 60:.0f} Hz, order {order:g}."
        self.firing.setText(words if order else "No engine is turning.")
