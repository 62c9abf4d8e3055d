"""Vehicle Workbench for scripts. Importing it loads no Qt and opens no device."""

from presets.library import Map, Vehicle, load_map, load_vehicle
from presets.tyre import Tyre, load_tyre
from sim.errors import InputError, SimulationError
from workbench.forces import Force
from workbench.run import Run, load_run
from workbench.simulation import Simulation, simulate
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
    "fit_tyre",
    "load_map",
    "load_run",
    "load_tyre",
    "load_vehicle",
    "simulate",
]
