"""Compiles the viewport's kernels ahead of the first frame."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PySide6.QtCore import QRect

from presets.maps.map import Map
from sim.drawing.mesh import Part, box
from ui.viewport.cameras.camera import looking_at
from ui.viewport.render.mesh_renderer import MeshRenderer
from ui.viewport.render.stretching import compile_stretching
from ui.viewport.terrain import heights_at
from ui.viewport.world.perspective_ground import compile_raycast


def compile_drawing(map: Map) -> None:
    """Safe on any thread."""
    heights_at(map.ground, np.zeros((1, 3)))
    compile_raycast()
    compile_stretching()
    camera = looking_at((0, 0, 0), np.eye(3), 1.0, QRect(0, 0, 4, 4))
    with ThreadPoolExecutor(1) as executor:
        renderer = MeshRenderer([Part(box((0, 0, 0), (1, 1, 1), (0, 0, 0)))], executor)
        renderer.render(np.eye(4)[None], {}, camera, 1.0, 0.0).done.result()
