"""Vehicle Workbench for scripts. Importing it loads no Qt and opens no device."""

from presets.library import Map, Vehicle, load_map, load_vehicle
from presets.tyre import Tyre, load_tyre
from sim.errors import InputError, SimulationError
from workbench.forces import Force
from workbench.manoeuvres import manoeuvre
from workbench.run import Run, load_run
from workbench.simulation import Simulation, simulate
from workbench.sound import engine_sound, render_sound
from workbench.stability import modes
from workbench.sweeps import sweep
from workbench.tyres.fitting import fit_tyre
from workbench.version import __version__ as __version__

__all__ = [
    "Force",
    "InputError",
    "Map",
    "Run",
    "Simulation",
    "SimulationError",
    "Tyre",
    "Vehicle",
    "engine_sound",
    "fit_tyre",
    "load_map",
    "load_run",
    "load_tyre",
    "load_vehicle",
    "manoeuvre",
    "modes",
    "render_sound",
    "simulate",
    "sweep",
]
