"""Maps that are an unfolded cube, against closed forms."""

import numpy as np
import OpenImageIO
from numpy.typing import NDArray

from closed_forms import texel_directions, unit
from model_files import write_image
from program import ProgramTest

Array = NDArray[np.float64]
X, Y, Z = np.eye(3)
# (row, column): where a camera in the cube looks, and its up.
SHARED = {(0, 1): (Y, Z), (1, 0): (-X, Y), (1, 1): (-Z, Y), (1, 2): (X, Y), (2, 1): (-Y, -Z)}
LEVEL = SHARED | {(1, 3): (Z, Y)}
UPRIGHT = SHARED | {(3, 1): (Z, -Y)}


def points_on_cube(size: int, upright: bool = False) -> Array:
    """The centre of each texel; NaN beside the cross."""
    points = np.full((4 * size, 3 * size, 3) if upright else (3 * size, 4 * size, 3), np.nan)
    down, right = (np.mgrid[:size, :size, :1][:2] + 0.5) * 2 / size - 1
    for (row, column), (forward, up) in (UPRIGHT if upright else LEVEL).items():
        square = np.s_[row * size : (row + 1) * size, column * size : (column + 1) * size]
        points[square] = forward + right * np.cross(forward, up) - down * up
    return points


def compass(size: int, upright: bool = False, blank: float = 0) -> Array:
    """Its radiance is 1 + direction."""
    return np.asarray(np.nan_to_num(1 + unit(points_on_cube(size, upright)), nan=blank))


class CubeCrossTest(ProgramTest):
    def unwrap(self, texels: Array, layout: str = "auto", status: int = 0) -> str:
        """Renders the map by latitude and longitude to out.exr, and returns the messages."""
        write_image(self.folder / "map.exr", texels)
        self.write_scene(
            "scene.json",
            camera={"type": "panorama", "position": [0, 0, 0], "target": [1, 0, 0]},
            film={"width": 256, "height": 128},
            render={"integrator": "raycast"},
            environment={"file": "map.exr", "layout": layout},
            objects=[],
        )
        return self.run_program("scene.json", "-o", "out.exr", status=status).stderr

    def assert_shows_compass(self) -> None:
        # A lookup that stopped at a face's edge would be out by 0.01.
        self.assert_close(self.read_image("out.exr")[..., :3], 1 + texel_directions(256, 128)[0], 0.005)

    def test_each_direction_is_in_its_place_with_no_seam(self) -> None:
        for upright, blank in ((False, 0), (True, 0), (False, 1)):
            with self.subTest(upright=upright, blank=blank):
                self.assertNotIn("warning", self.unwrap(compass(48, upright, blank)))
                self.assert_shows_compass()

    def test_the_layout_overrules_the_corners(self) -> None:
        scribbled = compass(48)
        scribbled[:48, 96:] = np.random.default_rng(1).random((48, 96, 3))
        self.unwrap(scribbled, "cross")
        self.assert_shows_compass()
        self.run_program("batch", "scene.json", "-o", "batch")
        self.assert_close(self.read_image("batch/scene.exr")[..., :3], self.read_image("out.exr")[..., :3])
        self.assertIn("looks like a cube cross", self.unwrap(compass(48), "blender"))
        self.assert_close(self.read_image("out.exr")[10, 10, :3], 0)
        self.assertRegex(self.unwrap(np.ones((4, 8, 3)), "cross", status=2), r"map\.exr: .* 8 x 4 is neither")

    def test_a_sun_of_one_texel_keeps_its_energy(self) -> None:
        size = 64
        points = points_on_cube(size)
        # In a face, on an edge, at a corner, at a pole, and where the cross's ends meet.
        for place in ((90, 100), (64, 90), (64, 64), (32, 96), (100, 255)):
            with self.subTest(place):
                texels = np.zeros_like(points)
                solid_angle = (2 / size) ** 2 / np.linalg.norm(points[place]) ** 3
                texels[place] = 1 / solid_angle
                self.unwrap(texels)
                light = np.sum(self.read_image("out.exr")[..., 1] * texel_directions(256, 128)[1])
                self.assert_close(light, 1, 0.01)
                report = self.run_json("inspect", "map.exr")
                self.assert_close(np.multiply(report["sh"][0], np.sqrt(4 * np.pi)), 1, 0.01)
                self.assert_close(report["sun"]["direction"], unit(points[place]), 0.01)
                self.assertEqual(report["warnings"], [])

    def test_a_lossy_cross_is_recognised(self) -> None:
        for name, compression in (("a.jpg", "jpeg:70"), ("a.exr", "dwaa:100")):
            image = OpenImageIO.ImageBuf(np.float32(compass(50) / 2))
            image.specmod().attribute("compression", compression)
            self.assertTrue(image.write(str(self.folder / name)))
            self.assertTrue(self.run_json("inspect", name)["cube_cross"], name)

    def test_other_maps_of_that_shape_are_not_crosses(self) -> None:
        sunny = 1 + texel_directions(64, 48)[0]
        even = np.ones_like(sunny)
        lamps = np.zeros_like(sunny)
        sunny[20, 20] = even[20, 20] = 1e6
        lamps[20, 20] = lamps[5, 50] = 10
        for texels in (sunny, even, lamps):
            write_image(self.folder / "map.exr", texels)
            self.assertFalse(self.run_json("inspect", "map.exr")["cube_cross"])
