"""Maps as people have them: odd sizes, bad texels, other primaries, and every form of file."""

import json
import unittest
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from model_files import ACESCG, write_image
from program import BALL, BALL_COLOR, SKY, ProgramTest

MAP_FILES = Path(__file__).resolve().parents[3] / "shared" / "map-files"
# As the ACES configurations of OpenColorIO have it, with Bradford's adaptation to D65.
ACESCG_TO_REC709 = np.array(
    [[1.70505, -0.62179, -0.08326], [-0.13026, 1.14080, -0.01055], [-0.02400, -0.12897, 1.15297]]
)


class MapValuesTest(ProgramTest):
    def write_map(self, texels: ArrayLike, primaries: tuple[float, ...] = ()) -> None:
        write_image(self.folder / "map.exr", texels, primaries)

    def unwrap(self, width: int, height: int) -> list[str]:
        """Renders map.exr texel for texel to out.exr, and returns the warnings."""
        self.write_scene(
            "unwrap.json",
            camera={"type": "panorama", "position": [0, 0, 0], "target": [1, 0, 0]},
            film={"width": width, "height": height},
            render={"integrator": "raycast"},
            environment={"file": "map.exr"},
            objects=[],
        )
        messages = self.run_program("unwrap.json", "-o", "out.exr").stderr
        return [line for line in messages.splitlines() if "warning" in line]

    def test_a_black_map_leaves_only_what_emits(self) -> None:
        self.write_map(np.zeros((4, 8, 3)))
        pixels = self.render("--environment", "map.exr", "--set", "objects.ball.material.emission=2")
        self.assert_close(pixels[BALL][:3], 2)
        self.assert_close(pixels[SKY][:3], 0)
        self.assertTrue(np.isfinite(pixels).all())

    def test_one_texel_lights_evenly(self) -> None:
        radiance = np.array([2, 1, 4])
        self.write_map([[radiance]])
        pixels = self.render("--environment", "map.exr")
        self.assert_close(pixels[SKY][:3], radiance, 1e-5)
        self.assert_close(pixels[BALL][:3], radiance * BALL_COLOR, 1e-5)

    def test_a_map_of_any_shape_covers_the_sphere(self) -> None:
        for width, height in ((7, 7), (3, 11), (13, 1), (1, 5)):
            with self.subTest(width=width, height=height):
                texels = np.random.default_rng(1).random((height, width, 3))
                self.write_map(texels)
                self.unwrap(width, height)
                self.assert_close(self.read_image("out.exr")[..., :3], texels, 1e-3)

    def test_bad_texels_count_as_zero_with_one_warning(self) -> None:
        texels = np.ones((4, 8, 3))
        texels[0, 1], texels[1, 3], texels[2, 5], texels[3, 7], texels[2, 0, 1] = np.nan, np.inf, -np.inf, -2, -1
        self.write_map(texels)
        warnings = self.unwrap(8, 4)
        self.assertEqual(len(warnings), 1, warnings)
        self.assertRegex(warnings[0], r"map\.exr: .* 5 texels")
        self.assert_close(self.read_image("out.exr")[..., :3], texels == 1, 1e-3)
        self.assertTrue(np.isfinite(self.render("--environment", "map.exr")).all())

    def test_acescg_becomes_rec709(self) -> None:
        texels = np.random.default_rng(2).uniform(0.5, 1, (4, 8, 3))
        self.write_map(texels, ACESCG)
        self.unwrap(8, 4)
        self.assert_close(self.read_image("out.exr")[..., :3], texels @ ACESCG_TO_REC709.T, 1e-3)

    def test_every_command_reads_acescg_as_rec709(self) -> None:
        colors = np.random.default_rng(3).uniform(0.1, 0.9, (16, 24, 3)) * (1, 0.5, 0.25)
        self.write_map(colors)
        (self.folder / "map.exr").rename(self.folder / "rec709.exr")
        self.write_map(colors @ np.linalg.inv(ACESCG_TO_REC709).T, ACESCG)

        means = [self.run_json("inspect", name)["mean"] for name in ("map.exr", "rec709.exr")]
        self.assert_close(means[0], means[1], 1e-4)
        self.run_program("compare", "map.exr", "rec709.exr", "--fail", "1e-4")  # the matrix has five places
        laid = [self.render("--backplate", name, output="laid.png") for name in ("map.exr", "rec709.exr")]
        self.assert_close(laid[0], laid[1], 1.01 / 255)


@unittest.skipUnless(MAP_FILES.is_dir(), "this test needs ../shared/map-files")
class MapFormsTest(ProgramTest):
    def test_inspect_and_compare_read_what_a_render_reads(self) -> None:
        for case in json.loads((MAP_FILES / "expected.json").read_text(encoding="utf-8")):
            with self.subTest(case["file"]):
                if case.get("refuse"):
                    self.check_refused(MAP_FILES / case["file"])
                else:
                    self.check_read(MAP_FILES / case["file"], MAP_FILES / case["reference"], case["tolerance"])

    def check_refused(self, file: Path) -> None:
        for command in (["inspect", str(file)], ["compare", str(file), str(MAP_FILES / "clean.pfm")]):
            self.assertIn(file.name, self.run_program(*command, status=2).stderr)

    def check_read(self, file: Path, reference: Path, tolerance: float) -> None:
        right = np.frombuffer(reference.read_bytes().split(b"\n", 3)[3], "<f4").reshape(-1, 3).astype(np.float64)
        facts = self.run_json("inspect", str(file))
        self.assertEqual(facts["width"] * facts["height"], len(right))
        self.assert_close(facts["mean"], right.mean(axis=0), tolerance * right.max(axis=1).mean())
        self.run_program("compare", str(file), str(reference), "--fail", str(tolerance * right.max()))
