"""bake, against its contract summed in doubles. One test reads ../shared, and is skipped without it."""

import json
import struct
import sys
import unittest
from pathlib import Path

import numpy as np

from program import ProgramTest

ROOT = Path(__file__).resolve().parents[2]
SHARED_MAPS = sorted((ROOT.parent / "shared" / "maps").glob("*.exr"))
sys.path.insert(0, str(ROOT / "tools"))
from benchmarks.baking import FACES, Truth, cube_directions, map_directions  # noqa: E402


class Baking(ProgramTest):
    def write_map(self, name, texels):
        height, width, _ = texels.shape
        (self.folder / name).write_bytes(b"PF\n%d %d\n-1\n" % (width, height) + texels[::-1].astype("<f4").tobytes())

    def bake(self, *options):
        return self.run_json("bake", "-o", "out", "--format", "exr", *options)

    def cube(self, name):
        return np.array([self.read_image(f"out/{name}_{face}.exr")[..., :3] for face in FACES], dtype=float)

    def check_integrals(self, texels, *options, picks=4):
        truth = Truth(texels)
        for level, facts in list(enumerate(self.bake(*options)["levels"]))[1:]:
            self.assertLess(
                truth.largest_error(self.cube(f"specular_m{level}"), facts["roughness"], picks), 0.02, level
            )
        self.assertLess(truth.largest_error(self.cube("irradiance"), 1, picks), 0.02)
        self.assertLess(truth.energy_error(self.cube("specular_m0")), 0.005)

    def test_suns_of_one_texel_at_every_lane_width(self):
        texels = np.random.default_rng(1).random((256, 512, 3)) * 0.05
        texels[40, 100] = 3e5, 2e5, 1e5
        texels[127, 0] = 0, 0, 4e4
        self.write_map("suns.pfm", texels)
        # A texel has an area, which counts where a lobe's horizon crosses a sun. The plain sum takes it for a point.
        texels = texels.repeat(3, axis=0).repeat(3, axis=1)
        for lanes in "1", "8", "16":
            self.check_integrals(texels, "suns.pfm", "--size", "30", "--lanes", lanes, picks=20)

    @unittest.skipUnless(SHARED_MAPS, "needs ../shared/maps")
    def test_photographed_maps(self):
        for file in SHARED_MAPS:
            self.check_integrals(self.read_image(file)[..., :3].astype(float), str(file))

    def test_a_constant_map_bakes_to_that_constant(self):
        self.write_map("even.pfm", np.full((1, 2, 3), (0.25, 1, 3)))
        self.bake("even.pfm", "--size", "8")
        for name in "specular_m0", "specular_m1", "specular_m3", "irradiance":
            self.assert_close(self.cube(name), (0.25, 1, 3), 1e-5)

    def test_faces_and_harmonics_follow_the_rotation_and_the_layout(self):
        self.write_map("ways.pfm", map_directions(128, 256)[0].reshape(128, 256, 3) + 1)
        # 90 degrees carry +X to -Z, and Mitsuba's layout has at +Z what ours has at +X.
        for options, turn in (
            ((), np.eye(3)),
            (("--rotation", "90"), [[0, 0, -1], [0, 1, 0], [1, 0, 0]]),
            (("--layout", "mitsuba"), [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
        ):
            self.bake("ways.pfm", "--size", "32", *options)
            ways = (
                cube_directions(32) / np.linalg.norm(cube_directions(32), axis=-1, keepdims=True) @ np.transpose(turn)
            )
            self.assert_close(self.cube("specular_m0"), 1 + ways, 0.01)
            self.assert_close(self.cube("irradiance"), 1 + ways * 2 / 3, 0.005)
            terms = np.array(json.loads((self.folder / "out/sh.json").read_text())["irradiance"])
            self.assert_close(terms[0] / np.sqrt(4 * np.pi), 1, 1e-4)
            self.assert_close(terms[[3, 1, 2]] * np.sqrt(3 / 4 / np.pi), np.transpose(turn) * 2 / 3, 1e-3)

    def test_the_harmonics_are_those_of_inspect(self):
        sky = str(ROOT / "assets/sky.exr")
        self.bake(sky, "--size", "1", "--preview", "preview.png")
        self.assert_close(
            json.loads((self.folder / "out/sh.json").read_text())["radiance"], self.run_json("inspect", sky)["sh"], 1e-5
        )
        diffuse = self.read_image("preview.png")[:, :160]
        self.assertLess(np.abs(diffuse[:160] - diffuse[160:]).mean(), 0.01)
        self.assertGreater(diffuse.std(), 0.1)

    def test_the_split_sum_is_that_of_a_plain_quadrature(self):
        self.write_map("even.pfm", np.ones((1, 2, 3)))
        self.bake("even.pfm", "--size", "1")
        table = self.read_image("out/brdf.exr")
        lights, areas = map_directions(1024, 1024)
        lights, areas = lights[lights[:, 1] > 0], areas[lights[:, 1] > 0]
        for row, column in (127, 127), (64, 20), (50, 90), (100, 5):
            nv, nl, a2 = (column + 0.5) / 128, lights[:, 1], ((row + 0.5) / 128) ** 4
            view = np.array([np.sqrt(1 - nv**2), nv, 0])
            half = (lights + view) / np.linalg.norm(lights + view, axis=1, keepdims=True)
            facets = a2 / np.pi / (half[:, 1] ** 2 * (a2 - 1) + 1) ** 2
            visibility = 0.5 / (nl * np.sqrt(nv**2 * (1 - a2) + a2) + nv * np.sqrt(nl**2 * (1 - a2) + a2))
            weights, schlick = facets * visibility * nl * areas, (1 - half @ view) ** 5
            self.assert_close(table[row, column, :2], [weights @ (1 - schlick), weights @ schlick], 0.003)

    def test_ktx2_holds_the_faces_and_never_overflows(self):
        for peak, vulkan_format, kind in (60_000, 97, "<f2"), (1e7, 109, "<f4"):
            self.write_map("map.pfm", np.random.default_rng(2).random((4, 8, 3)) * peak)
            self.bake("map.pfm", "--size", "4")
            self.run_program("bake", "map.pfm", "--size", "4", "-o", "out")
            file = (self.folder / "out/specular.ktx2").read_bytes()
            self.assertEqual(
                struct.unpack_from("<9I", file, 12), (vulkan_format, np.dtype(kind).itemsize, 4, 4, 0, 0, 6, 3, 0)
            )
            for level in range(3):
                start, size = struct.unpack_from("<2Q", file, 80 + 24 * level)
                self.assertEqual(start % (4 * np.dtype(kind).itemsize), 0)
                texels = np.frombuffer(file[start : start + size], kind).reshape(6, 4 >> level, 4 >> level, 4)
                np.testing.assert_allclose(texels[..., :3], self.cube(f"specular_m{level}"), rtol=5e-4)

    def test_levels_follow_each_engine(self):
        self.write_map("even.pfm", np.ones((1, 2, 3)))

        def roughness(engine):
            return np.array(
                [level["roughness"] for level in self.bake("even.pfm", "--size", "64", "--engine", engine)["levels"]]
            )

        self.assert_close(roughness("khronos") * 6, range(7))
        self.assert_close(2 * roughness("filament") * (2 - roughness("filament")), range(3))
        self.assert_close(0.8 * np.log2(64 * roughness("babylon")[1:5] ** 2), range(1, 5))
        self.assert_close(roughness("threejs-cubeuv")[[1, 2, 3, 4, 7, 8]], [2**-2.5 / 1.16, 0.21, 0.305, 0.4, 0.8, 1])

    def test_a_bad_map_costs_no_other_and_writes_nothing(self):
        self.write_map("good.pfm", np.ones((1, 2, 3)))
        (self.folder / "cut.pfm").write_bytes(b"PF\n64 32\n-1\n")
        self.assertIn(
            "cut.pfm", self.run_program("bake", "cut.pfm", "good.pfm", "--size", "2", "-o", "out", status=2).stderr
        )
        written = {name for name in self.files() if name.startswith("out/")}
        self.assertEqual(
            written, {f"out/good/{name}" for name in ("specular.ktx2", "irradiance.ktx2", "brdf.exr", "sh.json")}
        )
        for words, cause in (
            (["--levels", "10"], "1 to 9"),
            (["good.pfm"], "same name"),
            (["--preview", "a.exr"], ".png"),
        ):
            self.assertIn(cause, self.run_program("bake", "good.pfm", "-o", "other", *words, status=2).stderr)
        self.assertIn(
            "replace an input", self.run_program("bake", "out/good/brdf.exr", "-o", "out/good", status=2).stderr
        )
