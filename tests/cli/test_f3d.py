"""An exported scene, drawn by a real engine."""

import importlib.util
import subprocess
import sys
import unittest
from pathlib import Path

from program import ProgramTest

SKY = str(Path(__file__).parents[2] / "assets" / "sky.exr")
DRAW = """
import f3d
engine = f3d.Engine.create(True)
engine.options.update({"render.hdri.file": "map.hdr", "render.hdri.ambient": True,
                       "render.background.skybox": "enabled", "scene.camera.index": 0})
engine.window.size = 160, 96
engine.scene.add("all.glb")
engine.window.render_to_image().save("shot.png")
"""


@unittest.skipUnless(importlib.util.find_spec("f3d"), "this test needs the Python package of F3D 4")
class F3dTest(ProgramTest):
    def test_its_picture_of_an_exported_scene_has_no_gross_fault(self):
        gold = {"type": "pbr", "color": [0.9, 0.6, 0.3], "metallic": 1, "roughness": 0.35}
        blue = {"type": "pbr", "color": [0.1, 0.3, 0.7], "roughness": 0.2}
        self.write_scene(
            "scene.json",
            camera={"position": [1, 1, 7], "fov": 30},
            film={"width": 160, "height": 96, "tonemap": "clip"},
            environment={"file": SKY},
            objects=[
                {"type": "sphere", "center": [-1.2, 0, 0], "material": gold},
                {"type": "sphere", "center": [1.1, 0.4, 0], "radius": 0.8, "material": blue},
            ],
            lights=[{"type": "point", "position": [0, 9, 0], "intensity": 0.001}],  # or F3D adds five of its own
        )
        self.run_program("scene.json", "--export", "all.glb", "--save-map", "map.hdr")
        subprocess.run([sys.executable, "-c", DRAW], cwd=self.folder, check=True)
        found = self.run_json("diagnose", "shot.png", "scene.json")
        self.assertTrue(found["explained"], found)
        self.assertLess(found["before"], 0.1)
        self.assertLessEqual({cause["kind"] for cause in found["causes"]}, {"no_multiscatter"})
