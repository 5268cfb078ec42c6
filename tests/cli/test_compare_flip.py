"""compare --mode flip, against NVIDIA's flip-evaluator."""

from typing import Any

import numpy as np

from flip_pairs import Array, lamp, landscape, pairs, write
from program import ProgramTest

# The mean and the largest error by flip-evaluator 1.7, as flip_pairs.py prints them.
EVALUATOR = {
    "grain.png": (0.071754, 0.243441),
    "shifted.png": (0.209990, 0.926397),
    "speck.png": (0.003020, 0.986614),
    "hues.png": (0.645089, 0.966873),
    "green-blue.png": (1.000000, 1.000000),
    "black.png": (0.954881, 0.988392),
    "dark.png": (0.047850, 0.076308),
    "alpha.png": (0.329178, 0.498914),
    "pixel.png": (0.555964, 0.555964),
    "column.png": (0.626278, 0.953265),
    "grain.exr": (0.074451, 0.305947),
    "lost-sun.exr": (0.004675, 0.984214),
    "dim.exr": (0.168439, 0.246558),
    "black.exr": (0.976044, 0.994231),
    "mostly-black.exr": (0.069772, 0.781789),
    "negative.exr": (0.460315, 0.491817),
    "alpha.exr": (0.116418, 0.163163),
    "pixel.exr": (0.377527, 0.377527),
    "row.exr": (0.368083, 0.505612),
}


class FlipTest(ProgramTest):
    def flip(self, name: str, image: Array, golden: Array, *options: str, status: int) -> dict[str, Any]:
        write(self.folder / f"image-{name}", image)
        write(self.folder / f"golden-{name}", golden)
        return self.run_json("compare", f"image-{name}", f"golden-{name}", "--mode", "flip", *options, status=status)

    def test_errors_are_those_of_flip_evaluator(self) -> None:
        for name, pair in pairs().items():
            with self.subTest(name):
                mean, largest = EVALUATOR[name]
                result = self.flip(name, *pair, status=int(mean > 0.05))
                self.assertEqual((result["mode"], result["flip"]["hdr"]), ("flip", name.endswith(".exr")))
                self.assert_close(result["flip"]["mean"], mean, 1e-4)
                self.assert_close(result["flip"]["max"], largest, 5e-4)

    def test_the_limit_decides(self) -> None:
        pair, (mean, _) = pairs()["grain.png"], EVALUATOR["grain.png"]
        self.assertIsNone(self.flip("a.png", *pair, "--flip-mean", str(mean + 0.001), status=0)["region"])
        self.assertIn("FLIP", self.flip("a.png", *pair, "--flip-mean", str(mean - 0.001), status=1)["message"])

    def test_equal_images_have_no_error(self) -> None:
        for name in ("a.png", "a.exr"):
            for pixels in (landscape(), lamp(0)):
                self.assertEqual(self.flip(name, pixels, pixels, "--flip-mean", "0", status=0)["flip"]["max"], 0)

    def test_a_black_golden_is_seen_at_the_exposures_of_the_image(self) -> None:
        black, sun = pairs()["black.exr"]
        self.assert_close(self.flip("a.exr", sun, black, status=1)["flip"]["mean"], EVALUATOR["black.exr"][0], 1e-4)

    def test_the_largest_floats_give_a_number(self) -> None:
        result = self.flip("a.exr", lamp(3e38, 1e-3), lamp(3e38), status=1)
        self.assertTrue(0.5 < result["flip"]["mean"] <= result["flip"]["max"] <= 1)

    def test_the_region_is_the_change_and_not_a_speck(self) -> None:
        golden = landscape()
        image = golden.copy()
        image[30:60, 80:120] *= 0.3
        image[3, 3] = 0
        result = self.flip("a.png", image, golden, "--diff", "difference.png", status=1)
        x, y, width, height = (result["region"][key] for key in ("x", "y", "width", "height"))
        # FLIP's widest filter, whose deviation is three pixels, spreads each edge.
        self.assert_close((x, y, x + width, y + height), (80, 30, 120, 60), 3)
        self.assertLess(result["change"], -0.5)
        red, _, blue = self.read_image("difference.png")[45, 100, :3]
        self.assertGreater(red, blue + 0.2)

    def test_a_lost_shadow_fails_though_it_is_all_in_alpha(self) -> None:
        black = np.zeros((*landscape().shape[:2], 3))
        result = self.flip(
            "a.png", np.dstack([black, black[..., 0]]), np.dstack([black, landscape()[..., 0]]), status=1
        )
        grey = self.flip("b.png", black, landscape()[..., [0, 0, 0]], status=1)
        self.assertEqual(result["flip"]["mean"], 0)
        self.assert_close(result["flip"]["alpha_mean"], grey["flip"]["mean"], 1e-5)

    def test_ignoring_alpha_compares_the_colours_under_it(self) -> None:
        image, golden = pairs()["grain.png"]
        clear = np.dstack([image, np.zeros(image.shape[:2])])
        flip = self.flip("a.png", clear, golden, "--ignore-alpha", status=1)["flip"]
        self.assert_close((flip["mean"], flip["alpha_mean"]), (EVALUATOR["grain.png"][0], 0), 1e-4)

    def test_what_a_mask_hides_does_not_count(self) -> None:
        for name in ("grain.png", "grain.exr"):
            image, golden = pairs()[name]
            shown = np.ones_like(image)
            write(self.folder / "mask.png", np.hstack([shown, 0 * shown]))
            wide = np.hstack([image, 1e7 * shown]), np.hstack([golden, 1e-3 * shown])
            mean = self.flip(name, *wide, "--mask", "mask.png", status=1)["flip"]["mean"]
            # Only the few columns beside the mask see other neighbours than flip-evaluator gave them.
            self.assert_close(mean, EVALUATOR[name][0], 0.002)

    def test_a_png_against_a_developed_image_is_ldr(self) -> None:
        image, golden = pairs()["shifted.png"]
        write(self.folder / "image.png", image)
        write(self.folder / "golden.exr", 4 * ((golden + 0.055) / 1.055) ** 2.4)
        options = ("--mode", "flip", "--exposure", "-2", "--tonemap", "clip")
        flip = self.run_json("compare", "image.png", "golden.exr", *options, status=1)["flip"]
        self.assertFalse(flip["hdr"])
        self.assert_close(flip["mean"], EVALUATOR["shifted.png"][0], 0.002)

    def test_faults_fail_with_no_figure(self) -> None:
        for image, words in ((lamp(np.nan), "non-finite"), (lamp(1)[1:], "size")):
            result = self.flip("a.exr", image, lamp(1), "--diff", "difference.png", status=1)
            self.assertIn(words, result["message"])
            self.assertIsNone(result["flip"])

    def test_bad_limits_are_refused(self) -> None:
        for options in (["--mode", "flip", "--flip-mean", "5"], ["--flip-mean", "0.1"]):
            self.assertIn("--flip-mean", self.run_program("compare", "a.png", "b.png", *options, status=2).stderr)

    def test_batch(self) -> None:
        batch = ("batch", "scene.json", "-o", "out", "--golden", "goldens")
        self.run_program(*batch, "--update-golden")
        dimmed = (*batch, "--set", "environment.color=0.5", "--mode", "flip")
        self.run_program(*dimmed, "--flip-mean", "0.9")
        (job,) = self.run_json(*dimmed, "--report", "report.html", status=1)["jobs"]
        alone = self.run_json("compare", "out/scene.exr", "goldens/scene.exr", "--mode", "flip", status=1)
        self.assertEqual(job["comparison"]["flip"], alone["flip"])
        self.assertIn("Mean FLIP", (self.folder / "report.html").read_text(encoding="utf-8"))
