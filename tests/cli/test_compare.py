"""The compare command, against idiff and against images whose changes are known."""

import shutil
import subprocess
import unittest
from typing import Any

import numpy as np
import OpenImageIO
from numpy.typing import NDArray

from program import ProgramTest

Array = NDArray[np.float64]
HEIGHT, WIDTH = 48, 64
NOISE = 0.03


def picture() -> Array:
    """Blotches of colour with no symmetry."""
    blotches = np.random.default_rng(1).uniform(0.2, 0.8, (HEIGHT // 4, WIDTH // 4, 3))
    return blotches.repeat(4, axis=0).repeat(4, axis=1)


def with_alpha(pixels: Array, alpha: float) -> Array:
    return np.dstack([pixels, np.full(pixels.shape[:2], alpha)])


def mistakes(pixels: Array) -> dict[str, Array]:
    return {
        "uniform gain of 1.2": pixels * 1.25,
        "flipped vertically": pixels[::-1],
        "flipped horizontally": pixels[:, ::-1],
        "red and blue": pixels[..., ::-1],
        "order GBR": pixels[..., [1, 2, 0]],
        "shifted by (3, -1)": np.roll(pixels, (-1, 3), axis=(0, 1)),
        "image is sRGB-encoded": 1.055 * pixels ** (1 / 2.4) - 0.055,
        "image is linear": ((pixels + 0.055) / 1.055) ** 2.4,
    }


class CompareTest(ProgramTest):
    def write(self, name: str, pixels: Array, extra_names: tuple[str, ...] = ("A",)) -> None:
        height, width, channels = pixels.shape
        spec = OpenImageIO.ImageSpec(width, height, channels, "float" if name.endswith(".exr") else "uint8")
        spec.channelnames = ("R", "G", "B", *extra_names)[:channels]
        spec.alpha_channel = spec.channelindex("A")
        output = OpenImageIO.ImageOutput.create(name)
        self.assertTrue(output.open(str(self.folder / name), spec))
        self.assertTrue(output.write_image(np.ascontiguousarray(pixels, dtype=np.float32)))
        output.close()

    def write_noisy(self, name: str, pixels: Array, seed: int) -> None:
        noisy = np.random.default_rng(seed).normal(pixels, NOISE * pixels)
        self.write(name, np.dstack([noisy, (NOISE * pixels) ** 2]), ("variance.R", "variance.G", "variance.B"))

    def compare(self, image: Array, golden: Array, *options: str, status: int) -> dict[str, Any]:
        self.write("a.exr", image)
        self.write("b.exr", golden)
        result = self.run_json("compare", "a.exr", "b.exr", *options, status=status)
        self.assertEqual(result["agree"], status == 0)
        return result

    def compare_noisy(self, image: Array, *options: str, status: int) -> dict[str, Any]:
        self.write_noisy("a.exr", image, seed=2)
        self.write_noisy("b.exr", picture(), seed=3)
        return self.run_json("compare", "a.exr", "b.exr", *options, status=status)

    def test_says_where_and_how_large(self) -> None:
        changed = picture()
        changed[10:14, 20:28] *= 1.5
        result = self.compare(changed, picture(), status=1)
        self.assertEqual(result["mode"], "threshold")
        self.assertEqual(result["region"], {"x": 20, "y": 10, "width": 8, "height": 4})
        self.assert_close(result["change"], 0.5)
        self.assert_close(result["max_error"], (changed - picture()).max())
        self.assert_close(result["rmse"], np.sqrt(np.mean(with_alpha(changed - picture(), 0) ** 2)))
        self.assertIsNone(result["likely_cause"])

    def test_alpha_counts_and_a_missing_one_is_one(self) -> None:
        for mode in ("noise", "threshold"):
            self.compare(with_alpha(picture(), 1), picture(), "--mode", mode, status=0)
            result = self.compare(with_alpha(picture(), 0.5), picture(), "--mode", mode, status=1)
            self.assertIsNone(result["likely_cause"])

    def test_faults_differ_in_every_mode(self) -> None:
        for mode in ("noise", "threshold"):
            options = ("--mode", mode, "--failpercent", "100", "--diff", "diff.png")
            self.assertIn("64 x 47", self.compare(picture()[1:], picture(), *options, status=1)["message"])
            for value, channel in ((np.nan, 1), (np.inf, 0), (-np.inf, 3)):
                bad = with_alpha(picture(), 1)
                bad[5, 7, channel] = value
                for image, golden in ((bad, picture()), (picture(), bad), (bad, bad)):
                    result = self.compare(image, golden, *options, status=1)
                    self.assertRegex(result["message"], r"non-finite.*\(7, 5\)")
                    self.assertEqual(result["max_error"], 0)
                    self.assert_close(self.read_image("diff.png")[5, 7], (1, 0, 1))

    def test_variance_picks_noise_mode(self) -> None:
        result = self.compare_noisy(picture(), status=0)
        self.assertEqual(result["mode"], "noise")
        self.assertIn("would have been seen", result["message"])
        self.compare_noisy(picture() * (1 + 2 * result["smallest_change"]), status=1)
        self.compare_noisy(picture(), "--mode", "threshold", status=1)

    def test_names_the_usual_causes(self) -> None:
        for cause, pixels in mistakes(picture()).items():
            with self.subTest(cause):
                self.assertIn(cause, self.compare(pixels, picture(), status=1)["message"])
                self.assertIn(cause, self.compare_noisy(pixels, status=1)["message"])

    def test_finds_a_gain_that_is_smaller_than_the_noise(self) -> None:
        cause = self.compare_noisy(picture() * 1.02, status=1)["likely_cause"]
        self.assert_close(float(cause.split()[-1]), 1.02, 0.003)

    def test_names_no_cause_when_none_fits(self) -> None:
        for changed_columns in (2, 20, 44):
            changed = picture()
            changed[:, :changed_columns] *= 1.5
            self.assertIsNone(self.compare(changed, picture(), status=1)["likely_cause"])
            self.assertIsNone(self.compare_noisy(changed, status=1)["likely_cause"])

    def test_the_picture_marks_only_the_change(self) -> None:
        changed = picture()
        changed[3, 9] += 0.1
        self.compare(changed, picture(), "--diff", "diff.png", status=1)
        self.assertEqual(np.argwhere(self.read_image("diff.png")[..., 0] > 0.5).tolist(), [[3, 9]])

    def test_bad_usage_changes_no_file(self) -> None:
        self.write("a.png", picture())
        self.write("b.png", picture() / 2)
        before = (self.folder / "b.png").read_bytes()
        for words in ("", "missing.exr", "b.png --diff ./b.png", "b.png --diff d.exr", "b.png --fail -1"):
            self.assertIn("error", self.run_json("compare", "a.png", *words.split(), status=2))
        self.assertEqual((self.folder / "b.png").read_bytes(), before)
        self.assertEqual(self.files(), {"scene.json", "a.png", "b.png"})

    @unittest.skipUnless(shutil.which("idiff"), "idiff is not installed")
    def test_gives_the_verdicts_of_idiff(self) -> None:
        random = np.random.default_rng(4)
        thresholds = {
            "fail": (0.001, 0.1),
            "failrelative": (0.003, 0.3),
            "failpercent": (0.1, 30),
            "hardfail": (0.01, 1),
        }
        verdicts = []
        for case in range(60):
            names = [name + (".png" if case % 3 == 0 else ".exr") for name in "ab"]
            golden = with_alpha(picture(), 0.9) if case % 3 == 1 else picture()
            touched = random.random((HEIGHT, WIDTH, 1)) < 10 ** random.uniform(-3, 0)
            self.write(names[0], golden + touched * random.normal(0, 10 ** random.uniform(-2.5, -1), golden.shape))
            self.write(names[1], golden)
            options = []
            for name, limits in thresholds.items():
                if random.random() < 0.6:
                    options += [f"--{name}", f"{np.exp(random.uniform(*np.log(limits))):.3g}"]
            idiff = subprocess.run(["idiff", *options, *names], cwd=self.folder, capture_output=True, check=False)
            self.assertIn(idiff.returncode, (0, 1, 2))  # pass, warning, failure
            verdicts.append(int(idiff.returncode == 2))
            with self.subTest(case=case, options=options):
                self.run_program("compare", *names, *options, status=verdicts[-1])
        self.assertTrue(0.2 < np.mean(verdicts) < 0.8)
