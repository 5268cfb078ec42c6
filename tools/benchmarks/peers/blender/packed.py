"""Meshes from the raw arrays that large_scenes.py writes, with no parsing and no Python object for each element."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np


def packed_points(points: Path) -> Any:
    mesh, coordinates = bpy.data.meshes.new(points.name), np.fromfile(points, np.float32)
    mesh.vertices.add(len(coordinates) // 3)
    mesh.vertices.foreach_set("co", coordinates)
    return mesh


def packed_mesh(points: Path, corners: Path) -> Any:
    """Smooth triangles. Cycles needs no edges, so none are made."""
    mesh, indices = packed_points(points), np.fromfile(corners, np.int32)
    count = len(indices) // 3
    mesh.loops.add(len(indices))
    mesh.loops.foreach_set("vertex_index", indices)
    mesh.polygons.add(count)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(indices), 3, dtype=np.int32))
    mesh.polygons.foreach_set("loop_total", np.full(count, 3, dtype=np.int32))
    mesh.polygons.foreach_set("use_smooth", np.ones(count, bool))
    return mesh
