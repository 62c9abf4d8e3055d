"""A tyre on its own: any law, to evaluate, change and save."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from presets.schema.checking import ReadableFile, as_floats, check, check_all, with_defaults
from presets.schema.preset import save_target
from presets.schema.read_only import ReadOnlyDict
from presets.text.files import PathLike, as_path
from presets.tyres import files
from presets.tyres.files import TyreFile
from presets.tyres.tir_writing import compose_pac2002
from sim.core.errors import InputError, about, unknown
from sim.core.packing import pack
from sim.core.parameters import Value, Values, choice, number, overruled
from sim.core.records import Floats
from sim.parts.tyres import conversion
from sim.parts.tyres import tyre as layout
from sim.parts.tyres.carcass import carcass_stiffness
from sim.parts.tyres.conversion import within_range
from sim.parts.tyres.full_formula import pressure_change
from sim.parts.tyres.pure_slip import cornering_stiffness, slip_stiffness
from sim.parts.tyres.rig import Trials, run_trials
from sim.world.surfaces import SURFACE_NAMES, SURFACES

PARAMETERS = dict(conversion.PARAMETERS)
PARAMETERS["file"] = ReadableFile(
    **vars(PARAMETERS["file"]), locate=files.TYRES.locate, read=files.TYRES.read
)
SPEED = 20.0  # m/s on the rig, unless a file gives its own
SIDES = {"measured": 0.0, "left": 1.0, "right": -1.0}
_SURFACE, _SIDE = choice("asphalt", SURFACE_NAMES, ""), choice("measured", tuple(SIDES), "")
_MODEL = choice("mf61", files.MODELS, "")
_GRIP = number(1, "", 0.01, 5, "")
_LAW_NAMES = {
    "compact": "Compact Magic Formula",
    "brush": "Brush model",
    "clamped": "Clamped linear damper",
    "linear": "Uncapped linear damper",
}


def _numbers(name: str, given: ArrayLike) -> Floats:
    numbers = as_floats(name, given)
    if not np.isfinite(numbers).all():
        raise InputError(f"{name}: every value must be a finite number")
    return numbers


class Tyre:
    """Immutable. Its keys are those of a vehicle's `tyres.front` group."""

    def __init__(self, values: Values, name: str) -> None:
        self.values = ReadOnlyDict(with_defaults(PARAMETERS, values))
        self.file: TyreFile | None = self.values["file"] or None
        self.name = Path(self.file).stem if self.file else name
        self._in_effect = {**self.values, **overruled(self.values)}
        self.record = pack(layout.Tyre, PARAMETERS, self.values)

    def __getitem__(self, key: str) -> Value:
        """The value in effect, which may be the file's."""
        if key not in self._in_effect:
            raise unknown("key", key, self._in_effect)
        return self._in_effect[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tyre) and self.values == other.values

    def __hash__(self) -> int:
        return hash(self.record.tobytes())

    def __repr__(self) -> str:
        return f"<Tyre {self.name}: {self.model}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Tyre, (self.values, self.name)

    @property
    def formula(self) -> Any:
        """The coefficients of a full Magic Formula, as `formula.pdy1`, or else None."""
        return self.record[0].file if self.record[0].file.version else None

    @property
    def model(self) -> str:
        return (self.file and self.file.model) or _LAW_NAMES[self["law"]]

    @property
    def description(self) -> str:
        """The first line of comment in its file."""
        found = re.search(r"^!(.*)", self.file.text if self.file else "", re.MULTILINE)
        return found[1].strip() if found else ""

    @property
    def notices(self) -> tuple[str, ...]:
        """What had to be assumed about its file."""
        return self.file.notices if self.file else ()

    @property
    def nominal_load(self) -> float:
        f = self.formula
        return float(self["nominal_load"] if f is None else f.fnomin * f.lfzo)

    @property
    def pressure(self) -> float:
        """Pa, or 0 for a tyre that knows no pressure."""
        f = self.formula
        return 0.0 if f is None or f.nompres == 0 else float(self["pressure"] or f.inflpres)

    @property
    def speed(self) -> float:
        return SPEED if self.formula is None else float(self.formula.longvl)

    @property
    def relaxation_lengths(self) -> tuple[float, float]:
        """Along and across, m, at the nominal load."""
        if (f := self.formula) is None:
            return self["relaxation_x"], self["relaxation_y"]
        dpi, load = pressure_change(f, self["pressure"]), self.nominal_load
        along, across = carcass_stiffness(f, dpi, load)
        kx, ky = slip_stiffness(f, 0.0, dpi), -cornering_stiffness(f, 0.0, dpi, 0.0)
        return kx * load / along, ky * load / across

    def with_values(self, changes: Mapping[str, Any]) -> "Tyre":
        """A checked copy. A number is SI, and a string may carry a unit."""
        with about(self.name):
            checked = check_all(PARAMETERS, changes)
            plain = self.without_file() if checked and self.formula is None else self
            values = {**plain.values, **checked}
            if ignored := [key for key in checked if key in overruled(values)]:
                raise InputError(f"{ignored[0]}: the file overrules it; see without_file()")
        return Tyre(values, self.name)

    def without_file(self) -> "Tyre":
        """The same tyre as plain values. For a full formula, that is the nearest compact one."""
        values = {
            key: within_range(key, value) if isinstance(value, float) else value
            for key, value in self._in_effect.items()
        }
        return Tyre({**values, "file": "", "pressure": 0.0}, self.name)

    def trials(
        self,
        fz: ArrayLike,
        slip_ratio: ArrayLike = 0.0,
        slip_angle: ArrayLike = 0.0,
        camber: ArrayLike = 0.0,
        *,
        speed: ArrayLike | None = None,
        surface: str = "asphalt",
        grip: float | None = None,
        side: str = "measured",
    ) -> Trials:
        """The conditions, broadcast together, and their results. `grip` replaces the surface's."""
        given = {"fz": fz, "slip_ratio": slip_ratio, "slip_angle": slip_angle, "camber": camber}
        given["speed"] = self.speed if speed is None else speed
        columns = {name: _numbers(name, value) for name, value in given.items()}
        with about("surface"):
            ground = SURFACES[[SURFACE_NAMES.index(check(_SURFACE, surface))]]
        if grip is not None:
            with about("grip"):
                ground["grip"] = check(_GRIP, grip)
        with about("side"):
            sign = SIDES[check(_SIDE, side)]
        try:
            shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
        except ValueError:
            shapes = ", ".join(f"{name} {column.shape}" for name, column in columns.items())
            raise InputError(f"the arrays' shapes do not fit together: {shapes}") from None
        table = np.zeros((len(Trials._fields), math.prod(shape)))
        shaped = table.reshape(len(table), *shape)
        for row, column in enumerate(columns.values()):
            shaped[row] = column
        run_trials(self.record, ground, sign, Trials(*table))
        return Trials(*shaped)

    def forces(
        self,
        fz: ArrayLike,
        slip_ratio: ArrayLike = 0.0,
        slip_angle: ArrayLike = 0.0,
        camber: ArrayLike = 0.0,
        **rig: Any,
    ) -> tuple[Floats, Floats, Floats]:
        """Steady Fx, Fy and Mz in ISO axes. `rig` is any further argument of `trials`."""
        trials = self.trials(fz, slip_ratio, slip_angle, camber, **rig)
        return trials.fx, trials.fy, trials.mz

    def save(self, path: PathLike, model: str | None = None) -> "Tyre":
        """Write a `.tir` file, atomically. Returns the tyre as it now loads. `model` is "mf61" or
        "pac2002"; by default a file keeps its own, and a law is written as "mf61"."""
        path = as_path(path)
        with about("model"):
            model = None if model is None else check(_MODEL, model)
        if path.suffix.lower() != ".tir":
            raise InputError(f"{path}: a tyre is saved as .tir")
        files.write_tir(save_target(path, "tyres"), self._text_as(model))
        return load_tyre(path)

    def _text_as(self, model: str | None) -> str:
        if not self.file or (self.formula is None and model):
            return files.compose_law(self._in_effect, model or "mf61")
        if model == "pac2002":
            draft = self._as_pac2002(self.file, "")
            converted = Tyre({"file": files.tyre_file_from(self.name, draft, "PAC2002")}, "")
            return self._as_pac2002(self.file, _conversion_note(self, converted))
        if model and self.formula.version == 52:
            raise InputError(f"{self.name}: {self.model} can be saved as it is, or as 'pac2002'")
        return files.own_text(self.file, self["pressure"])

    def _as_pac2002(self, file: TyreFile, note: str) -> str:
        return compose_pac2002(note, self.formula, self["pressure"], {}, file.text)


def _conversion_note(source: Tyre, converted: Tyre) -> str:
    """Over half to one and a half nominal loads, slips to 0.3 and cambers to 3°."""
    slips = np.array([-0.3, -0.15, -0.08, -0.04, -0.02, 0, 0.02, 0.04, 0.08, 0.15, 0.3])
    loads, cambers = source.nominal_load * np.array([0.5, 1, 1.5]), np.radians([-3, 0, 3])
    grid = np.meshgrid(loads, slips, slips, cambers)
    pairs = zip(("Fx", "Fy", "Mz"), source.forces(*grid), converted.forces(*grid), strict=True)
    worst = [f"{name} {abs(b - a).max() / (abs(a).max() or 1):.1%}" for name, a, b in pairs]
    pressure = f" at {source.pressure / 1e3:.4g} kPa" if source.pressure else ""
    return (
        f"Converted from {source.model}{pressure}. "
        f"Largest differences, as shares of the peak: {', '.join(worst)}."
    )


def load_tyre(source: PathLike | Tyre = "road") -> Tyre:
    """A shipped name, the path of a `.tir` file, or the name of a law with its default values."""
    if isinstance(source, Tyre):
        return source
    if isinstance(source, str) and (law := source.strip().lower()) in layout.LAWS:
        return Tyre({"law": law}, law)
    as_path(source.strip() if isinstance(source, str) else source)
    return Tyre({"file": files.TYRES.read(source)}, "")
