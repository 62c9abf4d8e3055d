"""Vehicle Workbench for scripts. Importing it loads no Qt and opens no device.

`__all__` holds every call, and every type that a call or an attribute returns.
"""

# ruff: noqa: E402
import importlib
from typing import TYPE_CHECKING, Any

from workbench.name_clashes import check_no_clash

check_no_clash("sim", "presets")

from presets.aero.files import AeroMapFile
from presets.maps.map import Map, load_map
from presets.schema.checking import ReadableFile as FileParameter
from presets.schema.preset import Origin as PresetOrigin
from presets.schema.read_only import ReadOnlyDict
from presets.suspension.files import SuspensionFile
from presets.suspension.suspension import Suspension, load_suspension
from presets.text.unit_system import set_unit_system
from presets.tyres.files import TyreFile
from presets.tyres.tyre import Tyre, load_tyre
from presets.vehicles.vehicle import Vehicle, load_vehicle
from sim.core.errors import InputError, SimulationError
from sim.core.parameters import Choice as ChoiceParameter
from sim.core.parameters import Curve as CurveParameter
from sim.core.parameters import Items as ItemsParameter
from sim.core.parameters import Number as NumberParameter
from sim.core.parameters import Paint as PaintParameter
from sim.core.parameters import Parameter
from sim.core.parameters import Points as PointsParameter
from sim.core.parameters import Series as SeriesParameter
from sim.core.parameters import Switch as SwitchParameter
from sim.core.parameters import Text as TextParameter
from sim.parts.suspension.linkage.layout import Linkage
from sim.parts.suspension.linkage.loads import LinkLoads
from sim.parts.suspension.linkage.rig_curves import RigCurves
from sim.parts.tyres.rig import Trials as TyreTrials
from sim.vehicles.kind import VehicleKind
from sim.world.terrain import Ground
from sim.world.tracks.track import Track
from workbench.recording.edits import Edit
from workbench.recording.forces import Force
from workbench.recording.laps import LapSpan
from workbench.recording.replay import Replay
from workbench.runs.run import Lap, Run, load_run
from workbench.runs.simulation import Simulation, simulate
from workbench.version import __version__ as __version__

if TYPE_CHECKING:
    from presets.lessons.figures import LessonEquation, LessonFreeBody, LessonMark
    from presets.lessons.formulas import Formula, NumberWithUnit, Operation
    from presets.lessons.lesson import Lesson, load_lesson
    from presets.lessons.steps import LessonChart, LessonClaim, LessonStep
    from presets.lessons.trials import LessonSlider, LessonTrial
    from sim.steady.drive import StraightDrive
    from sim.steady.limits import GripTable
    from sim.steady.worksheet import FigureTerm
    from workbench.analysis.laps.calls import compare_laps, corner_speeds, sector_times
    from workbench.analysis.laps.comparison import LapComparison
    from workbench.analysis.laps.corners import Corner
    from workbench.analysis.laps.drivable import track_from_log
    from workbench.analysis.laps.track import SectorTimes
    from workbench.analysis.stability import modes
    from workbench.charts.chart import Axis, Chart, Series, Style
    from workbench.driving.metric import Metric
    from workbench.driving.requirements import Requirement
    from workbench.estimation.spec_sheet import SpecSheetError, VehicleEstimate, estimate_vehicle
    from workbench.exporting.exporter import export
    from workbench.laps.lap_plan import LapPlan, plan_lap
    from workbench.laps.point_mass import PointMass
    from workbench.lessons import run_lesson
    from workbench.lessons.experiment import StepOutcome
    from workbench.lessons.marks import LessonCurve, MarkedNumber
    from workbench.lessons.wording import LessonFinding
    from workbench.manoeuvres import manoeuvre
    from workbench.manoeuvres.definition import Manoeuvre
    from workbench.manoeuvres.results.result import ManoeuvreResult
    from workbench.runs.log_inputs import LoggedInputs, log_inputs
    from workbench.runs.logs import load_log
    from workbench.sheet.figures import Figure, SetupSheet, setup_sheet
    from workbench.sheet.limits import Envelope, envelope
    from workbench.sheet.yaw_moments import MomentDiagram, moment_diagram
    from workbench.sound.rendering import engine_sound, render_sound
    from workbench.studies import sensitivity, sweep
    from workbench.studies.comparison import Match, Overlay, Restart, Sensor, compare
    from workbench.studies.fitting import (
        FittedLog,
        Suggestion,
        VehicleFit,
        fit_vehicle,
        suggest_parameters,
    )
    from workbench.studies.optimisation import Optimum, optimise
    from workbench.tyres.fitting import TyreFit, fit_tyre

__all__ = [
    "AeroMapFile",
    "Axis",
    "Chart",
    "ChoiceParameter",
    "Corner",
    "CurveParameter",
    "Edit",
    "Envelope",
    "Figure",
    "FigureTerm",
    "FileParameter",
    "FittedLog",
    "Force",
    "Formula",
    "GripTable",
    "Ground",
    "InputError",
    "ItemsParameter",
    "Lap",
    "LapComparison",
    "LapPlan",
    "LapSpan",
    "Lesson",
    "LessonChart",
    "LessonClaim",
    "LessonCurve",
    "LessonEquation",
    "LessonFinding",
    "LessonFreeBody",
    "LessonMark",
    "LessonSlider",
    "LessonStep",
    "LessonTrial",
    "LinkLoads",
    "Linkage",
    "LoggedInputs",
    "Manoeuvre",
    "ManoeuvreResult",
    "Map",
    "MarkedNumber",
    "Match",
    "Metric",
    "MomentDiagram",
    "NumberParameter",
    "NumberWithUnit",
    "Operation",
    "Optimum",
    "Overlay",
    "PaintParameter",
    "Parameter",
    "PointMass",
    "PointsParameter",
    "PresetOrigin",
    "ReadOnlyDict",
    "Replay",
    "Requirement",
    "Restart",
    "RigCurves",
    "Run",
    "SectorTimes",
    "Sensor",
    "Series",
    "SeriesParameter",
    "SetupSheet",
    "Simulation",
    "SimulationError",
    "SpecSheetError",
    "StepOutcome",
    "StraightDrive",
    "Style",
    "Suggestion",
    "Suspension",
    "SuspensionFile",
    "SwitchParameter",
    "TextParameter",
    "Track",
    "Tyre",
    "TyreFile",
    "TyreFit",
    "TyreTrials",
    "Vehicle",
    "VehicleEstimate",
    "VehicleFit",
    "VehicleKind",
    "compare",
    "compare_laps",
    "corner_speeds",
    "engine_sound",
    "envelope",
    "estimate_vehicle",
    "export",
    "fit_tyre",
    "fit_vehicle",
    "load_lesson",
    "load_log",
    "load_map",
    "load_run",
    "load_suspension",
    "load_tyre",
    "load_vehicle",
    "log_inputs",
    "manoeuvre",
    "modes",
    "moment_diagram",
    "optimise",
    "plan_lap",
    "render_sound",
    "run_lesson",
    "sector_times",
    "sensitivity",
    "set_unit_system",
    "setup_sheet",
    "simulate",
    "suggest_parameters",
    "sweep",
    "track_from_log",
]

# Imported when first asked for, since the window starts without them.
_LAZY_MODULES = {
    "presets.lessons.figures": ("LessonEquation", "LessonFreeBody", "LessonMark"),
    "presets.lessons.formulas": ("Formula", "NumberWithUnit", "Operation"),
    "presets.lessons.lesson": ("Lesson", "load_lesson"),
    "presets.lessons.steps": ("LessonChart", "LessonClaim", "LessonStep"),
    "presets.lessons.trials": ("LessonSlider", "LessonTrial"),
    "workbench.analysis.laps.calls": ("compare_laps", "corner_speeds", "sector_times"),
    "workbench.analysis.laps.comparison": ("LapComparison",),
    "workbench.analysis.laps.corners": ("Corner",),
    "workbench.analysis.laps.drivable": ("track_from_log",),
    "workbench.analysis.laps.track": ("SectorTimes",),
    "sim.steady.drive": ("StraightDrive",),
    "sim.steady.limits": ("GripTable",),
    "sim.steady.worksheet": ("FigureTerm",),
    "workbench.analysis.stability": ("modes",),
    "workbench.charts.chart": ("Axis", "Chart", "Series", "Style"),
    "workbench.estimation.spec_sheet": ("SpecSheetError", "VehicleEstimate", "estimate_vehicle"),
    "workbench.exporting.exporter": ("export",),
    "workbench.laps.lap_plan": ("LapPlan", "plan_lap"),
    "workbench.laps.point_mass": ("PointMass",),
    "workbench.lessons": ("run_lesson",),
    "workbench.lessons.experiment": ("StepOutcome",),
    "workbench.lessons.marks": ("LessonCurve", "MarkedNumber"),
    "workbench.lessons.wording": ("LessonFinding",),
    "workbench.manoeuvres": ("manoeuvre",),
    "workbench.driving.metric": ("Metric",),
    "workbench.manoeuvres.definition": ("Manoeuvre",),
    "workbench.driving.requirements": ("Requirement",),
    "workbench.manoeuvres.results.result": ("ManoeuvreResult",),
    "workbench.runs.log_inputs": ("LoggedInputs", "log_inputs"),
    "workbench.runs.logs": ("load_log",),
    "workbench.sheet.figures": ("Figure", "SetupSheet", "setup_sheet"),
    "workbench.sheet.limits": ("Envelope", "envelope"),
    "workbench.sheet.yaw_moments": ("MomentDiagram", "moment_diagram"),
    "workbench.sound.rendering": ("engine_sound", "render_sound"),
    "workbench.studies": ("sensitivity", "sweep"),
    "workbench.studies.comparison": ("Match", "Overlay", "Restart", "Sensor", "compare"),
    "workbench.studies.fitting": (
        "FittedLog",
        "Suggestion",
        "VehicleFit",
        "fit_vehicle",
        "suggest_parameters",
    ),
    "workbench.studies.optimisation": ("Optimum", "optimise"),
    "workbench.tyres.fitting": ("TyreFit", "fit_tyre"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY_MODULES.items():
        if name in names:
            return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
