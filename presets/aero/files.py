"""Finds and reads the files that `aero.map` names."""

from pathlib import Path
from typing import Self

from presets.aero.map_table import MOST_BYTES, AeroGrid, read_aero_grid
from presets.text.file_sort import FileSort
from presets.text.files import check_size
from sim.core.errors import about
from sim.core.parameters import Loaded, Values
from sim.core.records import allocate
from sim.parts.aero.aero_map import AeroMap, areas_at, areas_of

FOLDER = Path(__file__).resolve().parent


class AeroMapFile(Loaded):
    """A shipped name or a full path, with what the file held when it was read."""

    grid: AeroGrid
    notices: tuple[str, ...]

    @classmethod
    def of(cls, name: str, text: str, place: object) -> Self:
        """From its text alone: no file of that name is read. Errors name `place`."""
        file = cls(name)
        with about(place):
            check_size(len(text), MOST_BYTES)
            file.grid, notices = read_aero_grid(text)
        file.text, file.notices, file.record = text, tuple(notices), allocate(AeroMap)
        for axis, nodes in zip(("front", "rear", "yaw"), file.grid, strict=False):
            file.record[axis]["count"] = len(nodes)
            file.record[axis]["nodes"][0, : len(nodes)] = nodes
        areas_of(file.record[0])[:] = file.grid.areas
        return file

    def replaces(self, siblings: Values) -> Values:
        """The fixed areas that give the same forces at rest."""
        if siblings["scale_map"]:
            return {}
        clearance = siblings["body.ground_clearance"]
        heights = [siblings[f"{axle}_ride_height"] or clearance for axle in ("front", "rear")]
        drag, front, rear = map(float, areas_at(self.record[0], heights[0], heights[1], 0.0))
        share = front / (front + rear) if front + rear else 0.5
        return {
            "drag_area": drag,
            "lift_area": front + rear,
            "balance": share if 0 < share <= 1 else 0.0,
            "centre_forward": (share - 0.5) * siblings["chassis.wheelbase"],
            "centre_height": 0.0,
        }


AERO_MAPS = FileSort("aero map", "csv", FOLDER, MOST_BYTES, AeroMapFile, AeroMapFile.of)
