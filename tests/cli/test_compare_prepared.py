"""What `compare` does to a pair before any mode sees it: data windows, developing, masks and alpha."""

import unittest
from typing import Any

import numpy as np
import OpenImageIO
from numpy.typing import NDArray

from program import ProgramTest

Array = NDArray[np.float64]
HEIGHT, WIDTH = 40, 56
MODES = ("threshold", "noise", "flip")


def blotches(seed: int = 1) -> Array:
    return np.random.default_rng(seed).uniform(0.1, 0.8, (HEIGHT // 4, WIDTH // 4, 3)).repeat(4, 0).repeat(4, 1)


def srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * np.minimum(linear, 1) ** (1 / 2.4) - 0.055)


def strictly(mode: str) -> str:
    return f"--mode {mode}" + " --flip-mean 0.001" * (mode == "flip")


def box(x: int, y: int, width: int, height: int) -> dict[str, int]:
    return {"x": x, "y": y, "width": width, "height": height}


class PairTest(ProgramTest):
    def write(
        self,
        name: str,
        pixels: Array,
        *,
        extra: tuple[str, ...] = ("A",),
        at: tuple[int, int] | None = None,
        display: tuple[int, int] = (0, 0),
        kind: str | None = None,
        header: dict[str, str] | None = None,
    ) -> None:
        """With `at`, the pixels are a data window in a display window of the usual size, which starts at `display`."""
        height, width, channels = pixels.shape
        spec = OpenImageIO.ImageSpec(width, height, channels, kind or ("float" if name.endswith(".exr") else "uint8"))
        spec.channelnames = ("R", "G", "B", *extra)[:channels]
        spec.alpha_channel = spec.channelindex("A")
        spec.attribute("oiio:UnassociatedAlpha", 1)
        for key, text in (header or {}).items():
            spec.attribute(f"ibl:{key}", text)
        if at is not None:
            spec.x, spec.y = at
            spec.full_x, spec.full_y, spec.full_width, spec.full_height = *display, WIDTH, HEIGHT
        output = OpenImageIO.ImageOutput.create(name)
        self.assertTrue(output.open(str(self.folder / name), spec))
        self.assertTrue(output.write_image(np.ascontiguousarray(pixels, dtype=np.float32)))
        output.close()

    def compare(self, words: str, status: int = 0) -> dict[str, Any]:
        return self.run_json("compare", *words.split(), status=status)


class DataWindowTest(PairTest):
    def test_only_what_both_hold_is_compared_and_places_are_the_display_windows(self) -> None:
        self.write("whole.exr", blotches())
        part = blotches()[10:30, 20:50]
        for display in (0, 0), (-7, 100):
            at = (20 + display[0], 10 + display[1])
            changed = part.copy()
            changed[2:4, 5:7] += 3
            self.write("part.exr", part, at=at, display=display)
            self.write("changed.exr", changed, at=at, display=display)
            for mode in MODES:
                for files in "part.exr whole.exr", "whole.exr part.exr":
                    result = self.compare(f"{files} --mode {mode} --diff d.png")
                    self.assertEqual(result["compared_pixels"], 600)
                    self.assertIn("30 x 20 pixels from (20, 10)", result["message"])
                self.compare(f"changed.exr whole.exr {strictly(mode)}", 1)
            result = self.compare("changed.exr whole.exr", 1)
            self.assertEqual(result["region"], box(25, 12, 2, 2))
            self.assertIn("from (25, 12)", result["message"])

    def test_overscan_counts_where_both_have_it(self) -> None:
        self.write("whole.exr", blotches())
        wide = np.pad(blotches(), ((3, 3), (4, 4), (0, 0)), constant_values=9)
        self.write("wide.exr", wide, at=(-4, -3))
        self.compare("wide.exr whole.exr")
        wide[1, 2] = 0
        self.write("other.exr", wide, at=(-4, -3))
        self.assertEqual(self.compare("other.exr wide.exr", 1)["region"], box(-2, -2, 1, 1))

    def test_a_window_of_the_full_size_lies_where_it_says(self) -> None:
        self.write("whole.exr", blotches())
        self.write("moved.exr", blotches(), at=(4, 0))
        self.write("right.exr", np.roll(blotches(), -4, axis=1), at=(4, 0))
        self.compare("moved.exr whole.exr", 1)
        self.compare("right.exr whole.exr")

    def test_windows_that_do_not_meet_differ(self) -> None:
        self.write("left.exr", blotches()[:8, :8], at=(0, 0))
        self.write("right.exr", blotches()[:8, :8], at=(8, 0))
        self.write("small.exr", blotches()[:8, :8])
        for mode in MODES:
            self.assertIn(
                "share no pixel", self.compare(f"left.exr right.exr --mode {mode} --diff d.png", 1)["message"]
            )
            self.assertIn("56 x 40", self.compare(f"left.exr small.exr --mode {mode} --diff d.png", 1)["message"])


class MaskTest(PairTest):
    def setUp(self) -> None:
        super().setUp()
        self.mask = np.zeros((HEIGHT, WIDTH, 3))
        self.mask[:, :20, 2] = 1 / 255
        self.write("mask.png", self.mask)
        self.write("golden.exr", blotches())

    def test_what_it_hides_counts_nowhere(self) -> None:
        image = blotches()
        image[:, 20:] = np.nan
        self.write("a.exr", image)
        for mode in MODES:
            result = self.compare(f"a.exr golden.exr --mask mask.png --mode {mode} --diff d.png")
            self.assertEqual((result["max_error"], result["compared_pixels"]), (0, 800))
        image[:4, :20] += 0.5  # a tenth of what is compared
        self.write("a.exr", image)
        result = self.compare("a.exr golden.exr --mask mask.png --failpercent 9", 1)
        self.assertEqual(result["region"], box(0, 0, 20, 4))
        self.assert_close(result["rmse"], np.sqrt(0.1 * 0.75 * 0.5**2))
        self.compare("a.exr golden.exr --mask mask.png --failpercent 11")
        self.compare("a.exr golden.exr --mask mask.png --mode noise", 1)

    def test_it_does_not_thin_out_the_mean_of_flip(self) -> None:
        self.write("a.png", np.full((HEIGHT, WIDTH, 3), 0.6))
        self.write("b.png", np.full((HEIGHT, WIDTH, 3), 0.5))
        whole = self.compare("a.png b.png --mode flip", 1)["flip"]["mean"]
        self.assert_close(self.compare("a.png b.png --mode flip --mask mask.png", 1)["flip"]["mean"], whole, whole / 10)

    def test_a_cause_is_found_inside_it(self) -> None:
        image = blotches() * 1.25
        image[:, 20:] = blotches(2)[:, 20:]
        self.write("a.exr", image)
        self.assertIn("gain of 1.25", self.compare("a.exr golden.exr --mask mask.png", 1)["likely_cause"])

    def test_it_lies_on_the_display_window(self) -> None:
        part = blotches()[8:, 12:]
        part[:, 8:] = 0
        self.write("part.exr", part, at=(12, 8))
        self.assertEqual(self.compare("part.exr golden.exr --mask mask.png")["compared_pixels"], 8 * 32)
        self.write("part.exr", blotches()[:, 20:], at=(20, 0))
        self.assertIn("hides all", self.compare("part.exr golden.exr --mask mask.png --diff d.png", 1)["message"])

    def test_bad_masks_are_refused(self) -> None:
        self.write("black.png", self.mask * 0)
        self.write("small.png", self.mask[1:])
        for name in "black.png", "small.png", "missing.png", "mask.png --diff mask.png":
            self.assertIn(name.split()[0], str(self.compare(f"golden.exr golden.exr --mask {name}", 2)["error"]))
        self.run_program("batch", "scene.json", "-o", "out", "--golden", "g", "--mask", "black.png", status=2)


class AlphaTest(PairTest):
    def test_ignoring_it_leaves_the_colours_as_stored(self) -> None:
        junk = np.random.default_rng(2).integers(0, 3, (HEIGHT, WIDTH)) / 2
        for kind in "png", "tif", "exr":
            self.write(f"a.{kind}", np.dstack([blotches(), junk]))
            self.write(f"b.{kind}", blotches())
            self.write(f"c.{kind}", np.dstack([blotches() + 0.1 * (junk == 0)[..., None], junk]))
            for mode in MODES:
                self.compare(f"a.{kind} b.{kind} --mode {mode}", 1)
                self.compare(f"a.{kind} b.{kind} --mode {mode} --ignore-alpha")
                self.compare(f"c.{kind} a.{kind} {strictly(mode)} --ignore-alpha", 1)


class DevelopingTest(PairTest):
    def test_gives_the_closed_form_at_8_and_16_bits(self) -> None:
        self.write("linear.exr", blotches())
        for kind in "uint8", "uint16":
            self.write("shot.png", srgb(2 * blotches()), kind=kind)
            for files in "shot.png linear.exr", "linear.exr shot.png":
                self.assertIn("--exposure", self.compare(files, 1)["message"])
                for mode in MODES:
                    self.compare(f"{files} --mode {mode} --tonemap clip --exposure 1")
                    self.compare(f"{files} {strictly(mode)} --tonemap clip --exposure 1.1", 1)
                    self.compare(f"{files} {strictly(mode)} --exposure 1", 1)

    def test_a_noisy_png_may_have_a_firefly_but_no_bright_patch(self) -> None:
        first, second = np.random.default_rng(5).normal(1, 0.03, (2, HEIGHT, WIDTH, 1)) * blotches() / 4
        self.write(
            "linear.exr", np.dstack([first, (0.03 * first) ** 2]), extra=("variance.R", "variance.G", "variance.B")
        )
        for side, status in (1, 0), (12, 1):
            second[9 : 9 + side, 9 : 9 + side] = 0.9
            self.write("shot.png", srgb(second))
            self.compare("shot.png linear.exr --tonemap clip", status)

    def test_hides_no_infinity(self) -> None:
        linear = blotches()
        linear[3, 4] = np.inf
        self.write("linear.exr", linear)
        self.write("shot.png", srgb(linear))
        self.assertIn("non-finite", self.compare("shot.png linear.exr --tonemap clip", 1)["message"])

    def test_warns_where_there_is_nothing_to_develop(self) -> None:
        self.write("a.exr", blotches())
        self.assertIn("no effect", self.run_program("compare", "a.exr", "a.exr", "--exposure", "1").stderr)

    def test_a_render_agrees_with_its_own_png_and_jpeg(self) -> None:
        self.write_scene("scene.json", environment={"color": [3, 2, 1], "visible": False})
        for curve, stops in ("neutral", "auto"), ("agx", "1"), ("aces", "-1.5"), ("clip", "0"):
            options = f"--tonemap {curve} --exposure {stops}"
            self.render(*f"-o out.png -o out.jpg --half --layers variance {options}".split())
            for words in "out.png out.exr", "out.png out.exr --ignore-alpha":
                self.assertEqual(self.compare(f"{words} --mode threshold {options}")["max_error"], 0)
            self.compare(f"out.jpg out.exr {options}")
            self.compare(f"out.png out.exr --tonemap {curve} --exposure 3", 1)
        self.render(*f"-o out.png --seed 1 {options}".split(), output="other.exr")
        self.assertEqual(self.compare(f"out.png out.exr {options}")["mode"], "noise")


if __name__ == "__main__":
    unittest.main()
