"""Renders a data set with Cycles, as its makers' scripts do: each model imported, normalised and seen by each camera.

usage: blender --background --python views.py -- PLAN.json

The plan has `environment`, `size`, `samples`, `seed`, and `models`: a `file`, a `fov` and `views` (`matrix`, `output`).
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

# Blender does not put a script's package on the path.
sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from benchmarks.peers.blender.nodes import make_world
from benchmarks.peers.blender.objects import add_camera
from benchmarks.peers.blender.render import set_integrator, set_sampling

PASSES = "z normal position vector object_index material_index diffuse_color diffuse_direct glossy_direct emit"


def import_normalized(file: str) -> None:
    bpy.ops.import_scene.gltf(filepath=file)
    things = list(bpy.context.scene.objects)
    corners = np.array(
        [one.matrix_world @ Vector(corner) for one in things if one.type == "MESH" for corner in one.bound_box]
    )
    low, high = corners.min(axis=0), corners.max(axis=0)
    move = Matrix.Scale(1 / (high - low).max(), 4) @ Matrix.Translation(-(low + high) / 2)
    for thing in things:
        if thing.parent is None:
            thing.matrix_world = move @ thing.matrix_world


def set_up(plan: dict[str, Any]) -> Any:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = plan["size"]
    scene.render.use_persistent_data = True
    scene.render.image_settings.file_format = "OPEN_EXR_MULTILAYER" if plan["layers"] else "OPEN_EXR"
    scene.render.image_settings.color_depth = "32"
    scene.world = make_world({"file": plan["environment"]}, Path())
    for name in PASSES.split():
        setattr(scene.view_layers[0], f"use_pass_{name}", plan["layers"])
    set_integrator(scene.cycles, plan, plan["samples"])
    set_sampling(scene.cycles)
    return scene


def main(file: str) -> None:
    # The importer of Blender 3.4 uses a name that NumPy 1.24 dropped.
    vars(np)["bool"] = bool
    plan = json.loads(Path(file).read_text(encoding="utf-8"))
    scene = set_up(plan)
    for model in plan["models"]:
        bpy.data.batch_remove(bpy.data.objects)
        bpy.data.orphans_purge(do_recursive=True)
        import_normalized(model["file"])
        for view in model["views"]:
            position = [row[3] for row in view["matrix"][:3]]
            scene.camera = add_camera({"position": position, "fov": model["fov"]})
            scene.render.filepath = view["output"]
            bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
