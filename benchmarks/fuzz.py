"""Damages a good file of each format in many ways. A reader must give a result or an `InputError`.

Run with `python benchmarks/fuzz.py [CASES [READER ...]]`. The tests run the first few cases.
"""

import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import workbench as wb
from presets.schema.curves import read_curve
from presets.tyres.points import read_points
from presets.tyres.rig_files.reading import read_rig_file
from ui.app.files.recovery import read_recovery_file
from workbench.runs.script import read_script

ROOT = Path(__file__).parents[1]
_TOKEN = re.compile(rb'"[^"\n]*"|[-+]?\d[\d.]*(?:[eE][-+]?\d+)?|\w+')
_FIX = '<trkpt lat="{}" lon="{}"><time>2024-05-01T10:00:0{}Z</time></trkpt>'
_NASTY = [
    *b"0 -0 -1 1e308 -1e308 1e-320 1e999 nan inf -inf 1,5 0x10 1_0 true null".split(),
    *b'[] [[]] {} [1] [[1,2],[1,2]] [{}] {a=1} "" "." ".." "x" "%" "{" "1e999 m"'.split(),
    *b"1979-05-27 \x00 \xff\xfe \xef\xbb\xbf \xd9\xa3 \xc2\xb2 ; , \" ' [ ] = $ ! # \\".split(),
    b"", b"\n", b"\t", b"9" * 5000, b"[" * 3000, b"a." * 2000 + b"a",
]  # fmt: skip


class Reader(NamedTuple):
    read: Callable[[Path], object]
    name: str  # of the file, whose suffix may choose the format
    good: Callable[[Path], object]  # writes one that reads


def _sample(read: Callable[[Path], object], path: str) -> Reader:
    return Reader(read, Path(path).name, lambda to: to.write_bytes((ROOT / path).read_bytes()))


def _typed(read: Callable[[Path], object], text: str, name: str = "typed.csv") -> Reader:
    return Reader(read, name, lambda to: to.write_text(text))


def _saved_run(suffix: str) -> Reader:
    return Reader(
        wb.load_run, f"run{suffix}", lambda to: wb.simulate("coupe", duration=0.05).save(to)
    )


def _torque_curve(path: Path) -> object:
    return read_curve(path, wb.load_vehicle("coupe").parameters["engine.torque_curve"])


def _car_with_aero_map(path: Path) -> object:
    return wb.load_vehicle("gt").with_values({"aero.map": str(path)})


READERS = {
    "car": _sample(wb.load_vehicle, "tests/samples/vehicle-1-every-key.toml"),
    "preset": _sample(wb.load_vehicle, "tests/samples/vehicle-1.toml"),
    "dirt bike": _sample(wb.load_vehicle, "tests/samples/dirt-bike-1-every-key.toml"),
    "lab": _sample(wb.load_vehicle, "tests/samples/lab-1-every-key.toml"),
    "map": _sample(wb.load_map, "tests/samples/map-1.toml"),
    "track": _sample(wb.load_map, "presets/maps/circuit.toml"),
    "bowl": _sample(wb.load_map, "presets/maps/bowl.toml"),
    "course": _sample(wb.load_map, "tests/samples/course-1.toml"),
    "course csv": _typed(wb.load_map, "distance [m],height [cm]\n0,0\n5,20\n9,0\n20,0\n"),
    "circuit csv": _typed(
        wb.load_map, "# x_m,y_m,w_tr_right_m,w_tr_left_m\n0,0,5,5\n90,0,5,5\n90,80,4,5\n0,80,5,6\n"
    ),
    "road profile": _typed(
        wb.load_map, "distance [m],left [mm],right [mm]\n0,0,1\n0.5,4,-2\n1,-3,0\n1.5,2,5\n"
    ),
    "tyre rig": _typed(
        read_rig_file,
        "ET,V,SA,IA,P,FY,FZ,MZ\ns,kph,deg,deg,psi,lb,lb,ft-lb\n"
        + "".join(f"{n},40,{n - 4},0,12,{60 * (4 - n)},-200,{3 * (n - 4)}\n" for n in range(9)),
    ),
    "gpx log": _typed(
        wb.load_log,
        '<gpx version="1.1"><trk><trkseg>'
        + "".join(_FIX.format(48 + n / 1e4, 9 + n * n / 1e5, n) for n in range(9))
        + "</trkseg></trk></gpx>",
        "typed.gpx",
    ),
    "geojson track": _sample(wb.load_map, "tests/samples/tracks/circle.geojson"),
    "gpx track": _typed(
        wb.load_map,
        '<gpx version="1.1"><trk><trkseg>'
        + "".join(_FIX.format(48 + n / 1e3, 9 + n * n / 1e4, n) for n in range(9))
        + "</trkseg></trk></gpx>",
        "typed.gpx",
    ),
    "tir": _sample(wb.load_tyre, "tests/samples/tyre-1.tir"),
    "tyre points": _sample(read_points, "tests/samples/tyre-points.csv"),
    "hardpoints": _sample(wb.load_suspension, "tests/samples/suspension-1.toml"),
    "point table": _sample(wb.load_suspension, "tests/samples/suspension-points.csv"),
    "kinematics rig": _sample(wb.load_suspension, "tests/samples/suspension-rig.csv"),
    "aero map": _sample(_car_with_aero_map, "tests/samples/aero-map-1.csv"),
    "curve": _typed(_torque_curve, "rpm,torque [N*m]\n1000,200\n4000,380\n7000,300\n"),
    "inputs": _typed(read_script, "time [s],throttle [%],steer,gear\n0,0,0,1\n1.5,80,-0.2,2\n"),
    "logger": _sample(wb.load_run, "tests/samples/logger-motec.csv"),
    "vbo": _sample(wb.load_log, "tests/samples/logs/vbox.vbo"),
    "run csv": _saved_run(".csv"),
    "run": _saved_run(".run"),
    "motorcycle": _sample(wb.load_vehicle, "tests/samples/motorcycle-1-every-key.toml"),
    "lesson": _sample(wb.load_lesson, "tests/samples/lesson-1.toml"),
    "lesson figures": _sample(wb.run_lesson, "tests/samples/lesson-1-figures.toml"),
    "mdf": _saved_run(".mf4"),
    "recovery": _sample(read_recovery_file, "tests/samples/recovery-1.json"),
}


def damaged(data: bytes, chance: random.Random) -> bytes:
    """Mostly whole words and numbers change, as that gets past the syntax to the meaning."""
    for _ in range(chance.choice((1, 1, 2, 5))):
        tokens, way = [each.span() for each in _TOKEN.finditer(data)] or [(0, 0)], chance.random()
        (start, end), (low, high) = chance.choice(tokens), chance.choice(tokens)
        if way < 0.5:
            new = chance.choice(_NASTY)
        elif way < 0.65:
            new = data[low:high]
        elif way < 0.8:
            new = f"{chance.choice((-1, 1)) * 10 ** chance.uniform(-9, 9):.3g}".encode()
        else:
            start = chance.randrange(len(data) + 1)
            end = start + chance.choice((0, 1, 4, 80, len(data)))
            new = chance.choice((b"", chance.randbytes(end - start)[:8], data[low : low + 80]))
        data = data[:start] + new + data[end:]
    return data


def fuzz(reader: Reader, cases: int, folder: Path) -> tuple[int, float, dict[str, int]]:
    """How many were read, the longest time in seconds, and a seed for each different fault."""
    path = folder / reader.name
    reader.good(path)
    reader.read(path)
    good, read, slowest, faults = path.read_bytes(), 0, 0.0, {}
    for seed in range(cases):
        path.write_bytes(damaged(good, random.Random(seed)))
        began = time.process_time()
        try:
            with warnings.catch_warnings(action="error"):  # such as NumPy's, of an overflow
                reader.read(path)
            read += 1
        except wb.InputError:
            pass
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            faults.setdefault(f"{type(error).__name__} at {place.filename}:{place.lineno}", seed)
        slowest = max(slowest, time.process_time() - began)
    return read, slowest, faults


def main(cases: str = "1500", *names: str) -> None:
    for name in names or READERS:
        with tempfile.TemporaryDirectory() as folder:
            read, slowest, faults = fuzz(READERS[name], int(cases), Path(folder))
        print(f"{name:12} {read} of {cases} read, slowest {slowest:.2f} s, faults: {faults or 0}")


if __name__ == "__main__":
    main(*sys.argv[1:])
