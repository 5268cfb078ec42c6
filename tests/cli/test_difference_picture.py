"""The picture of `compare --diff`, on images whose changes are known."""

from typing import Any

import numpy as np
import OpenImageIO
from numpy.typing import NDArray

from program import ProgramTest

Array = NDArray[np.float64]
Marks = NDArray[np.bool_]
HEIGHT, WIDTH = 128, 256
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH]
FROM_BALL = np.hypot(COLUMNS - 70, ROWS - 64)
BALL = FROM_BALL < 24


def scene() -> Array:
    """A ball before a ramp."""
    return np.where(BALL, 0.8, 0.1 + 0.1 * COLUMNS / WIDTH)[..., None].repeat(3, axis=2)


def scaled(where: Marks, gain: Any) -> Array:
    return np.where(where[..., None], scene() * gain, scene())


class Reading:
    """A picture as a person reads it."""

    def __init__(self, pixels: Array) -> None:
        self.pixels = pixels[..., :3]
        red, green, blue = np.moveaxis(self.pixels, 2, 0)
        self.legend = np.zeros(red.shape, bool)
        letters = np.argwhere((self.pixels.min(axis=2) > 0.7) & (np.ptp(self.pixels, axis=2) == 0))
        if len(letters):
            (top, left), (bottom, right) = np.maximum(letters.min(axis=0) - 4, 0), letters.max(axis=0) + 5
            self.legend[top:bottom, left:right] = True
        self.box = green - np.maximum(red, blue) > 0.5
        self.gain = (red - blue > 0.1) & ~self.legend
        self.loss = (blue - red > 0.1) & ~self.legend & ~self.box
        self.colored = self.gain | self.loss

    def share_of_scale(self, row: int, column: int) -> float:
        """Finds a pixel's colour in the legend's bar, and returns its change as a share of the bar's end."""
        in_bar = self.legend & (np.ptp(self.pixels, axis=2) > 0.1)
        line = in_bar.sum(axis=1).argmax()
        left, *_, right = np.flatnonzero(in_bar[line])
        bar = self.pixels[line, left : right + 1]
        position = 2 * np.abs(bar - self.pixels[row, column]).sum(axis=1).argmin() / (right - left) - 1
        return float(np.sign(position) * (100 ** abs(position) - 1) / 99)


class DifferenceTest(ProgramTest):
    def write(self, name: str, pixels: Array, *extra_names: str) -> None:
        height, width, channels = pixels.shape
        spec = OpenImageIO.ImageSpec(width, height, channels, "float")
        spec.channelnames = ("R", "G", "B", *extra_names)
        spec.alpha_channel = spec.channelindex("A")
        output = OpenImageIO.ImageOutput.create(name)
        self.assertTrue(output.open(str(self.folder / name), spec))
        self.assertTrue(output.write_image(np.ascontiguousarray(pixels, dtype=np.float32)))
        output.close()

    def write_noisy(self, name: str, pixels: Array, noise: float, seed: int) -> None:
        noisy = pixels * np.random.default_rng(seed).normal(1, noise, (*pixels.shape[:2], 1))
        self.write(name, np.dstack([noisy, (noise * pixels) ** 2]), "variance.R", "variance.G", "variance.B")

    def draw(self, *options: str, status: int = 1) -> Reading:
        self.result = self.run_json("compare", "a.exr", "b.exr", "--diff", "d.png", *options, status=status)
        return Reading(self.read_image("d.png"))

    def draw_exact(self, image: Array, *options: str, status: int = 1) -> Reading:
        self.write("a.exr", image)
        self.write("b.exr", scene())
        return self.draw(*options, status=status)

    def draw_noisy(self, image: Array, status: int = 1) -> Reading:
        self.write_noisy("a.exr", image, 0.05, seed=1)
        self.write_noisy("b.exr", scene(), 0.05, seed=2)
        return self.draw(status=status)

    def test_a_change_below_the_noise_shows_with_its_shape_and_the_noise_does_not(self) -> None:
        picture = self.draw_noisy(scaled(BALL, 1.03))
        self.assertGreater(picture.gain[BALL & ~picture.box].mean(), 0.85)
        self.assertLess(picture.colored[FROM_BALL > 26].mean(), 0.005)
        self.assert_close(0.05 * picture.share_of_scale(64, 70), 0.03, 0.008)

    def test_a_change_of_hue_shows(self) -> None:
        picture = self.draw_noisy(scaled(BALL, (1, 1.02, 0.8)))
        self.assertGreater(picture.loss[BALL & ~picture.box].mean(), 0.85)

    def test_one_pixel_is_not_smeared(self) -> None:
        picture = self.draw_noisy(scaled((ROWS == 30) & (COLUMNS == 200), 0.1))
        self.assertEqual(np.argwhere(picture.loss[20:40, 190:210]).tolist(), [[10, 10]])

    def test_a_pass_is_the_dimmed_golden(self) -> None:
        picture = self.draw_noisy(scene(), status=0)
        self.assertEqual(np.ptp(picture.pixels, axis=2).max(), 0)
        self.assertTrue(0.1 < picture.pixels[64, 120, 0] < picture.pixels[64, 70, 0] < 0.5)

    def test_the_scale_gives_the_sign_and_size_of_an_error(self) -> None:
        image = scene()
        image[50:60, 60:70] += 0.2
        image[70:80, 60:70] -= 0.03
        picture = self.draw_exact(image)
        self.assertEqual(picture.pixels.shape[:2], (HEIGHT, WIDTH))
        self.assertEqual((picture.gain.sum(), picture.loss.sum()), (100, 100))
        self.assert_close(0.2 * picture.share_of_scale(55, 65), 0.2, 0.01)
        self.assert_close(0.2 * picture.share_of_scale(75, 65), -0.03, 0.003)

    def test_the_least_failure_shows_beside_the_largest(self) -> None:
        image = scene()
        image[60, 60] += 1000
        image[70, 70] -= 1e-4
        self.assertEqual(np.argwhere(self.draw_exact(image).colored).tolist(), [[60, 60], [70, 70]])

    def test_the_box_is_round_the_reported_region(self) -> None:
        box = np.argwhere(self.draw_exact(scaled(BALL, 2)).box)
        x, y, width, height = (self.result["region"][key] for key in ("x", "y", "width", "height"))
        self.assertEqual([*box.min(axis=0), *box.max(axis=0)], [y - 2, x - 2, y + height + 1, x + width + 1])

    def test_the_scale_and_the_box_keep_off_a_change_in_any_corner(self) -> None:
        for row in (0, HEIGHT - 1):
            for column in (0, WIDTH - 1):
                picture = self.draw_exact(scaled((row == ROWS) & (column == COLUMNS), 2))
                self.assertTrue(picture.legend.any() and picture.box.any())
                self.assertEqual(np.argwhere(picture.gain).tolist(), [[row, column]])

    def test_a_picture_of_240_by_135_has_room_for_the_widest_scale(self) -> None:
        self.write("a.exr", np.full((135, 240, 3), 1.0004))
        self.write("b.exr", np.ones((135, 240, 3)))
        self.assertTrue(0 < self.draw().legend.mean() < 0.15)

    def test_a_small_picture_has_no_scale(self) -> None:
        for height, width in ((1, 1), (48, 64), (2, 600), (600, 2)):
            for mode in ("noise", "threshold"):
                self.write("a.exr", np.ones((height, width, 3)))
                self.write("b.exr", np.zeros((height, width, 3)))
                picture = self.draw("--mode", mode)
                self.assertEqual(picture.pixels.shape[:2], (height, width))
                self.assertFalse(picture.legend.any())
                self.assertTrue(picture.gain.any())

    def test_masked_pixels_are_darkened_and_do_not_dilute_a_change(self) -> None:
        hidden = COLUMNS > 70
        self.write("mask.exr", scaled(hidden, 0))
        self.write_noisy("a.exr", scaled(BALL, 1.1), 0.05, seed=1)
        self.write_noisy("b.exr", scene(), 0.05, seed=2)
        picture = self.draw("--mask", "mask.exr")
        self.assertFalse(picture.colored[hidden].any())
        self.assertGreater(picture.gain[BALL & ~hidden & ~picture.box].mean(), 0.95)
        self.assertLess(picture.pixels[55:75, 80:90].max(), 0.25)
        self.assertGreater(np.ptp(picture.pixels[64, 200:220]), 0.1, "stripes")

    def test_a_data_window_keeps_its_place(self) -> None:
        self.draw_exact(scaled(BALL, 2))
        window = OpenImageIO.ImageBufAlgo.crop(
            OpenImageIO.ImageBuf(str(self.folder / "a.exr")), OpenImageIO.ROI(60, 200, 50, 120)
        )
        self.assertTrue(window.write(str(self.folder / "a.exr")))
        self.assertTrue(np.array_equal(self.draw().gain, BALL & (COLUMNS >= 60) & (ROWS >= 50)))

    def test_a_change_in_a_layer_alone_is_violet(self) -> None:
        for name, depth in (("a.exr", np.where(BALL, 4, 9)), ("b.exr", np.where(BALL, 5, 9))):
            self.write(name, np.dstack([scene(), depth]), "Z")
        for mode in ("noise", "threshold", "flip"):
            picture = self.draw("--mode", mode)
            violet = (np.round(255 * picture.pixels) == (165, 110, 255)).all(axis=2)
            self.assertTrue(violet[FROM_BALL < 22].all() and violet[picture.legend].any())
            self.assertFalse(picture.colored[~BALL].any())

    def test_flip_mode_shows_its_error_from_0_to_1(self) -> None:
        picture = self.draw_exact(scaled(BALL, 0.2), "--mode", "flip", "--flip-mean", "0.01")
        self.assertTrue(picture.gain[BALL & ~picture.box].all())
        self.assertFalse(picture.loss.any() or picture.gain[FROM_BALL > 36].any())
