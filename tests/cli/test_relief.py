"""Displacement and subdivision, seen in outlines and in the depth layer."""

import numpy as np

from model_files import pattern, write_image
from program import ProgramTest
from solids import CUBE

SIDE = 96
ACROSS = ((np.arange(SIDE) + 0.5) / SIDE - 0.5) * 3
MAPPED_CUBE = CUBE.split("f ")[0] + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
FACES = ["f " + " ".join(f"{v}/{i + 1}" for i, v in enumerate(face.split())) + "\n" for face in CUBE.split("f ")[1:]]


class ReliefTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_image(self.folder / "white.exr", np.ones((2, 2, 3)))
        write_image(self.folder / "noise.png", pattern(8, 8, 3, 1))
        (self.folder / "cube.obj").write_text(MAPPED_CUBE + "".join(FACES))

    def look_at(self, thing, *options, **sections):
        """The picture's channels by name, with Z as the height towards the camera."""
        camera = {"type": "orthographic", "view_height": 3}
        film = {"width": SIDE, "height": SIDE, "filter": "box"}
        settings = {"camera": camera, "film": film, "environment": {"color": 1, "visible": False}} | sections
        self.write_scene("scene.json", objects=[thing], **settings)
        pixels = np.moveaxis(self.render("--layers", "depth,normal", *options), -1, 0)
        channels = dict(zip(self.open_image("out.exr").spec().channelnames, pixels, strict=True))
        return channels | {"Z": 5 - channels["Z"]}

    def test_a_ramp_tilts_a_rectangle_in_scene_units(self):
        write_image(self.folder / "ramp.exr", np.broadcast_to((np.arange(64)[:, None] + 0.5) / 64, (4, 64, 3)))
        material = {"displacement": "ramp.exr", "displacement_height": 0.6}
        seen = self.look_at({"type": "rectangle", "size": [2, 1], "material": material})
        self.assert_close(seen["Z"][SIDE // 2, 24:72], 0.3 + 0.3 * ACROSS[24:72], 1e-3)
        self.assert_close(seen["normal.X"][SIDE // 2, 24:72], -0.3 / np.hypot(1, 0.3), 0.01)

    def test_a_sphere_keeps_its_coordinates_and_its_ground_lies_under_its_relief(self):
        write_image(self.folder / "cap.exr", np.repeat([[[0.0] * 3] * 2, [[1.0] * 3] * 2], 16, axis=0))
        ball = {"type": "sphere", "material": {"displacement": "cap.exr", "displacement_height": 0.3}}
        seen = self.look_at(ball)
        radii = np.hypot(seen["Z"][[30, 66], SIDE // 2], ACROSS[[30, 66]])
        self.assert_close(radii, [1, 1.3], 0.002)
        above = {"type": "orthographic", "view_height": 3, "position": [0, 5, 0], "up": [0, 0, -1]}
        self.assert_close(self.look_at(ball, ground="floor", camera=above)["Z"][0, 0], -1.3, 0.005)

    def test_a_cube_swells_to_a_cube(self):
        material = {"displacement": "white.exr", "displacement_height": 0.25}
        seen = self.look_at({"type": "mesh", "file": "cube.obj", "material": material})
        self.assert_close(seen["A"].mean(), 1.5**2 / 9, 1e-3)
        self.assert_close(seen["Z"][26:70, 26:70], 0.75, 1e-4)

    def test_no_crack_opens_at_seams_or_between_materials(self):
        (self.folder / "m.mtl").write_text(
            "newmtl a\ndisp -bm 9 noise.png\nnewmtl b\ndisp -bm 4 white.exr\nnewmtl c\nKd 1\n"
        )
        write_image(self.folder / "noise.png", np.repeat(pattern(8, 8, 1, 1), 3, axis=2))
        faces = "".join(f"usemtl {'aabaca'[i]}\n{face}" for i, face in enumerate(FACES))
        (self.folder / "m.obj").write_text("mtllib m.mtl\n" + MAPPED_CUBE + faces)
        box = {"type": "mesh", "file": "m.obj"}
        self.assertGreater(self.look_at(box)["Z"].max(), 0.55)
        inside = {"type": "panorama", "position": [0, 0, 0], "target": [0, 0, -1]}
        for thing in box, box | {"subdivide": 2}:
            self.assertEqual(
                self.look_at(thing, "--samples", "64", camera=inside, render={"max_bounces": 0})["A"].min(), 1
            )

    def test_a_sets_heights_move_the_surface_once_a_height_is_given(self):
        (self.folder / "set").mkdir()
        write_image(self.folder / "set/brick_height.exr", np.ones((2, 2, 3)))
        for keys, radius in ({}, 1), ({"displacement_height": 0.2}, 1.2):
            self.assert_close(
                self.look_at({"type": "sphere", "material": {"textures": "set"} | keys})["Z"].max(), radius, 2e-3
            )

    def test_subdivision_reaches_the_limit_points_of_catmull_clark_and_of_loop(self):
        # A face's middle of the cube goes to 68/81 of its height, and a corner of the octahedron to 24/55.
        self.assert_close(
            self.look_at({"type": "mesh", "file": "cube.obj", "subdivide": 4})["Z"].max(), 0.5 * 68 / 81, 2e-3
        )
        corners = "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
        faces = "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n"
        (self.folder / "eight.obj").write_text(corners + faces)
        self.assert_close(self.look_at({"type": "mesh", "file": "eight.obj", "subdivide": 4})["Z"].max(), 24 / 55, 3e-3)

    def test_too_many_triangles_are_refused(self):
        (self.folder / "many.obj").write_text(CUBE + CUBE.split("\n", 8)[8] * 2)
        self.write_scene("scene.json", objects=[{"type": "mesh", "file": "many.obj", "subdivide": 10}])
        self.assertRegex(self.run_program("scene.json", status=2).stderr, "many.obj.*37748736 triangles.*30000000")
