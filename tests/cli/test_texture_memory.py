"""Textures beyond a device's largest buffer, and beyond its memory."""

import os

import numpy as np

from program import ProgramTest
from test_textures import write_as

LARGE = {"IBL_DEVICE": "portable"}
SMALL = LARGE | {"POCL_MEMORY_LIMIT": "1"}  # 1 GiB, in buffers of 256 MiB
SIDE = 4100  # so many floats exceed such a buffer


class TextureMemoryTest(ProgramTest):
    def write_balls(self, name, colors):
        """A ball for each texture, 8 pixels wide, which shows just its colour. Spares keep the kernels the same."""
        write_as(self.folder / "spare.exr", np.ones((1, 1, 3), np.float32), "half")
        balls = [
            {"type": "sphere", "radius": 1, "center": [2 * i + 1 - len(colors), 0, 0], "material": {"type": "unlit"}}
            for i in range(len(colors))
        ]
        for ball, color in zip(balls, colors, strict=True):
            ball["material"]["color"] = color
        balls.append({"type": "sphere", "center": [0, 90, 0], "material": {"color": "spare.exr"}})
        camera = {"type": "orthographic", "position": [0, 0, 5], "target": [0, 0, 0], "view_height": 2}
        film = {"width": 8 * len(colors), "height": 8, "filter": "box"}
        self.write_scene(name, objects=balls, camera=camera, film=film, render={"samples": 64})

    def write_floats(self, name, values):
        with open(self.folder / name, "wb") as file:
            file.write(f"Pf\n{SIDE} {SIDE}\n-1\n".encode())
            np.broadcast_to(values, (SIDE, SIDE)).astype("<f4").tofile(file)

    def rendered(self, scene, env):
        """The picture, the scene's hash and the warnings."""
        stderr = self.run_program(scene, "-o", "out.exr", env=env).stderr
        scene_hash = self.open_image("out.exr").spec()["ibl:sceneHash"]
        return self.read_image("out.exr"), scene_hash, [line for line in stderr.splitlines() if "warning" in line]

    def test_several_buffers_give_the_picture_of_one(self):
        random = np.random.default_rng(1)
        self.write_floats("single.pfm", random.random((SIDE, SIDE), np.float32))
        small = {"byte.png": "uint8", "word.png": "uint16", "half.exr": "half"}
        for name, form in small.items():
            write_as(self.folder / name, random.random((37, 51, 3), np.float32), form)
        # The page's edge is 8 rows from the bottom of the large one, which the offset puts in view.
        edge = {"file": "single.pfm", "scale": [1, 0.004], "offset": [0, 0.996]}
        self.write_balls("scene.json", ["single.pfm", edge, *small])
        expected, _, _ = self.rendered("scene.json", LARGE)
        picture, _, warnings = self.rendered("scene.json", SMALL)
        self.assertEqual(warnings, [])
        self.assertTrue(np.array_equal(picture, expected))

    def test_only_a_scene_that_exceeds_the_memory_is_reduced(self):
        self.write_floats("0.pfm", np.where(np.arange(SIDE) % 2, 1, 1e-9))  # with 0 they would be kept as halves
        for copy in "123":
            os.link(self.folder / "0.pfm", self.folder / f"{copy}.pfm")
        # Each ball shows the middle of one white column.
        white = {"color_space": "srgb", "scale": 1e-9, "offset": 1.5 / SIDE}
        colors = [{"file": f"{copy}.pfm"} | white for copy in "0123"]
        self.write_balls("four.json", colors)
        self.write_balls("last.json", colors[3:])

        whole, whole_hash, _ = self.rendered("four.json", LARGE)
        self.assert_close(whole[4, 4::8, 0], 1, 1e-3)
        picture, scene_hash, warnings = self.rendered("four.json", SMALL)
        self.assert_close(picture[4, 4::8, 0], [1, 1, 1, 0.5], 1e-3)
        self.assertEqual(scene_hash, whole_hash)
        self.assertEqual(len(warnings), 1)
        self.assertIn("1 of 5 is reduced, the largest from 4100 x 4100 to 2050 x 2050", warnings[0])

        batch = self.run_program("batch", "four.json", "last.json", "-o", "out", "--format", "exr", env=SMALL)
        self.assertIn("four.json: the textures take 1026 MiB", batch.stderr)
        self.assertEqual(batch.stderr.count("warning"), 1)
        (last,) = (name for name in self.files() if name.startswith("out/last") and name.endswith(".exr"))
        self.assert_close(self.read_image(last)[4, 4, 0], 1, 1e-3)
