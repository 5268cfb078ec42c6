"""Meshes in scenes, and a model or a map in place of a scene."""

import shutil
from pathlib import Path

import numpy as np

from program import ProgramTest

ASSETS = Path(__file__).resolve().parents[2] / "assets"
SQUARE = "mtllib m.mtl\nusemtl paint\nv -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\nf 1 1 2\n"
SMALL = ("--size", "48x32", "--samples", "4")


class ModelTest(ProgramTest):
    def write_model(self, name, text=SQUARE):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        path.with_name("m.mtl").write_text("newmtl paint\nKd 0 0 0\nKe 1 2 3\nillum 1\n")

    def test_the_scene_replaces_a_material_by_name_and_the_object_replaces_all(self):
        self.write_model("m.obj")
        self.write_scene("scene.json", environment={"color": 0}, objects=[{"type": "mesh", "file": "m.obj"}])
        self.assert_close(self.render()[..., :3], [1, 2, 3], 1e-5)
        named = ("--set", 'materials.paint={"emission": 4}')
        self.assert_close(self.render(*named)[..., :3], 4)
        self.assert_close(self.render(*named, "--set", "objects.0.material.emission=5")[..., :3], 5)

    def test_a_model_is_framed_wherever_and_however_large_it_is(self):
        for size, place in (1e-3, 0), (1, 5000), (1e4, -1e4):
            corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) * size + place
            self.write_model(
                "m.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n"
            )
            for film in "48x32", "24x48":
                self.run_program(
                    "m.obj", "--size", film, "--set", "environment.visible=false", "--set", "film.filter=box"
                )
                alpha = self.read_image("m.render.exr")[..., 3]
                self.assertLess(max(alpha[0].max(), alpha[-1].max(), alpha[:, 0].max(), alpha[:, -1].max()), 0.3)
                # A tetrahedron covers at least 0.94 r^2, and its sphere should span nine tenths of the picture.
                self.assertGreater(alpha.sum(), 0.94 * (0.45 * min(alpha.shape)) ** 2)

    def test_a_map_gets_grey_chrome_and_glass_balls(self):
        (self.folder / "even.pfm").write_bytes(b"Pf\n1 1\n-1\n" + np.array([2], "<f4").tobytes())
        self.run_program("even.pfm", "--size", "160x90", "--set", "environment.visible=false")
        row = self.read_image("even.render.exr")[45]
        self.assert_close(row[[28, 80, 132], 0], [0.36, 2, 2], 0.05)
        self.assertEqual(row[0, 3], 0)

    def test_a_folder_gives_its_models_or_else_its_maps(self):
        self.write_model("things/m.obj")
        shutil.copy(ASSETS / "sky.exr", self.folder / "things")
        shutil.copytree(ASSETS, self.folder / "maps", ignore=shutil.ignore_patterns("*.ply"))
        report = self.run_json("batch", "things", "maps", "-o", "out", *SMALL)
        self.assertEqual([job["name"] for job in report["jobs"]], ["m", "sky", "studio"])

    def test_a_broken_model_is_an_error_at_its_key(self):
        self.write_model("m.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")
        self.write_scene("scene.json", objects=[{"type": "mesh", "file": "m.obj"}])
        self.assertRegex(self.run_program("scene.json", status=2).stderr, "objects.0.file: m.obj: .*no triangles")
