"""The engines' own files, read here as their loaders and shaders read them, under a map whose light is known."""

import json
import struct

import numpy as np

from model_files import write_image
from program import ProgramTest

#: The map's red, green and blue are 1 + SLOPE times x, y and z. The irradiance over pi has two thirds of that slope.
SLOPE = 0.9
AXES = np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def cube_directions(size):
    t, s = (np.mgrid[:size, :size] + 0.5) * 2 / size - 1
    one = np.ones_like(s)
    return unit(
        np.array(
            [
                np.dstack(face)
                for face in ((one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one))
            ]
        )
    )


def plain_basis(directions):
    x, y, z = np.reshape(directions, (-1, 3)).T
    return np.c_[np.ones_like(x), y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y]


class EngineFilesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        v, u = (np.mgrid[:64, :128] + 0.5) * np.pi / 64
        directions = np.dstack([-np.sin(v) * np.cos(u), np.cos(v), -np.sin(v) * np.sin(u)])
        write_image(self.folder / "map.exr", np.float32(1 + SLOPE * directions))

    def bake(self, engine, *options, source="map.exr"):
        self.run_program("bake", source, "-o", "out", "--size", "32", "--engine", engine, *options)

    def filament(self):
        data = (self.folder / "out/filament.ktx").read_bytes()
        header = struct.unpack_from("<13I", data, 12)
        self.assertEqual(header[:12], (0x04030201, 0x8C3A, 1, 0x1907, 0x8C3A, 0x1907, 32, 32, 0, 0, 6, 2))
        key, text = data[68 : 64 + header[12]].split(b"\0")[:2]
        self.assertEqual(key, b"sh")
        packed = np.frombuffer(data, "<u4", 6 * 32 * 32, 68 + header[12]).reshape(6, 32, 32)
        halves = np.stack([(packed & 0x7FF) << 4, (packed >> 11 & 0x7FF) << 4, packed >> 22 << 5], -1)
        return halves.astype(np.uint16).view(np.float16), np.float64(text.split()).reshape(9, 3)

    def test_filament(self):
        self.bake("filament")
        texels, harmonics = self.filament()
        self.assert_close(texels, 1 + SLOPE * cube_directions(32), 0.04)
        self.assert_close(plain_basis(AXES) @ harmonics, 1 + SLOPE * 2 / 3 * AXES, 5e-3)

    def test_babylon_has_all_levels_and_is_mirrored_as_its_models_are(self):
        self.bake("babylon", "--levels", "3")
        data = (self.folder / "out/babylon.env").read_bytes()
        self.assertEqual(data[:8].hex(), "86168796f6d69636")
        text, images = data[8:].split(b"\0", 1)
        manifest = json.loads(text)
        self.assertEqual(len(manifest["specular"]["mipmaps"]), 6 * 6)
        for place, directions in zip(manifest["specular"]["mipmaps"], cube_directions(32), strict=False):
            (self.folder / "face.png").write_bytes(images[place["position"] :][: place["length"]])
            rgbd = self.read_image("face.png")[::-1]
            self.assert_close(rgbd[..., :3] ** 2.2 / rgbd[..., 3:], 1 + SLOPE * directions * [-1, 1, 1], 0.04)
        for axis in AXES:
            value = dict(zip("xyz", axis, strict=True))
            light = sum(
                np.prod([value[letter] for letter in name]) * np.array(term)
                for name, term in manifest["irradiance"].items()
            )
            # SphericalHarmonics.FromPolynomial of Babylon.js 7.34 makes linear terms 1.5 times as large.
            self.assert_close(1 + 1.5 * (light - 1), 1 + SLOPE * 2 / 3 * axis * [-1, 1, 1], 5e-3)

    def test_three_js(self):
        for engine in "threejs", "threejs-cubeuv":
            self.bake(engine)
            atlas = self.read_image("out/cubeuv.exr")[::-1, :, :3]
            self.assertEqual(atlas.shape[:2], (128, 336))
            for x, y, z in unit(np.random.default_rng(0).normal(size=(40, 3))):
                face = int(np.argmax([x, y, z, -x, -y, -z]))
                uv = np.array([(z, y), (-x, -z), (-x, y), (-z, y), (-x, z), (x, y)][face]) / np.abs([x, y, z]).max()
                for side, left, slope in (32, 0, SLOPE), (16, 6 * 48, SLOPE * 2 / 3):
                    column, row = (
                        (uv + 1) / 2 * (side - 2) + 1 + [face % 3 * side + left, face // 3 * side + 4 * (32 - side)]
                    )
                    self.assert_close(atlas[int(row), int(column)], 1 + slope * np.array([x, y, z]), 0.06)

    def test_harmonics_that_stay_positive_under_a_sun(self):
        sun = np.zeros((64, 128, 3), np.float32)
        sun[20, 30] = 1000
        write_image(self.folder / "sun.exr", sun)
        lights = []
        for options in (), ("--nonnegative",):
            self.bake("filament", *options, source="sun.exr")
            lights.append(plain_basis(cube_directions(64)) @ self.filament()[1])
        exact, blurred = lights
        self.assertLess(exact.min(), -0.02 * exact.max())
        self.assertTrue(0 <= blurred.min() < 0.01 * blurred.max())
        stored = json.loads((self.folder / "out/sh.json").read_text())
        self.assertEqual(stored["irradiance"][0], stored["irradiance_nonnegative"][0])

    def test_our_own_ktx2_is_a_map(self):
        self.bake("khronos")
        self.assert_close(*(self.run_json("inspect", name)["sh"] for name in ("out/specular.ktx2", "map.exr")), 0.01)
        self.write_scene("scene.json", camera={"type": "panorama"}, objects=[])
        self.assert_close(*(self.render("--environment", name) for name in ("out/specular.ktx2", "map.exr")), 0.02)
        (self.folder / "cut.ktx2").write_bytes((self.folder / "out/specular.ktx2").read_bytes()[:-100])
        self.assertIn("cut.ktx2", self.run_program("inspect", "cut.ktx2", status=2).stderr)
