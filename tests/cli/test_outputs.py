"""The files that a render writes, as OpenImageIO reads them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from program import BALL, BALL_COLOR, SKY, ProgramTest

HIDDEN_MAP = ("--set", "environment.visible=false")


def srgb(linear: ArrayLike) -> NDArray[np.float64]:
    """For values above the curve's straight foot."""
    return np.asarray(1.055 * np.power(linear, 1 / 2.4) - 0.055, dtype=np.float64)


class OutputTest(ProgramTest):
    def test_one_render_writes_every_format(self) -> None:
        encoded = srgb(BALL_COLOR)
        formats: dict[str, tuple[ArrayLike, float]] = {
            "a.exr": (BALL_COLOR, 1e-6),
            "a.pfm": (BALL_COLOR, 1e-6),
            "a.hdr": (BALL_COLOR, 1 / 128),
            "new/a.png": (encoded, 0.51 / 255),
            "a.jpg": (encoded, 4 / 255),
        }
        self.run_program("scene.json", "--tonemap", "clip", *(f"--output={name}" for name in formats))
        self.assertEqual(self.files(), {"scene.json", *formats})
        for name, (ball, tolerance) in formats.items():
            with self.subTest(name):
                image = self.read_image(name)[..., :3]
                self.assertEqual(image.shape, (16, 24, 3))
                self.assert_close(image[BALL], ball, tolerance)
                self.assert_close(image[SKY], 1, tolerance)

    def test_exposure_changes_only_display_formats(self) -> None:
        png = self.render("-o", "a.exr", "--exposure", "-1", "--tonemap", "clip", output="a.png")
        self.assert_close(png[SKY][:3], srgb(0.5), 0.51 / 255)
        self.assert_close(self.read_image("a.exr")[SKY], 1)

    def test_half_is_clamped_with_a_warning(self) -> None:
        result = self.run_program("scene.json", "--half", "--set", "environment.intensity=1e5")
        self.assertIn("warning", result.stderr)
        self.assertEqual(str(self.open_image("scene.exr").spec().format), "half")
        self.assert_close(self.read_image("scene.exr")[SKY][:3], 65504)

    def test_alpha_is_premultiplied_in_exr_and_straight_in_png(self) -> None:
        exr = self.render(*HIDDEN_MAP, "--tonemap", "clip", "-o", "a.png", "-o", "a.jpg")
        png = self.read_image("a.png")
        alpha = exr[..., 3]
        edge = (alpha > 0) & (alpha < 1)
        self.assertTrue(edge.any())
        self.assert_close(exr[..., :3], exr[..., 3:] * np.array(BALL_COLOR))
        self.assert_close(png[..., 3], alpha, 0.51 / 255)
        self.assert_close(png[edge][:, :3], srgb(BALL_COLOR), 0.51 / 255)
        self.assert_close(self.read_image("a.jpg")[SKY], 0, 4 / 255)

    def test_default_output_is_in_the_current_folder(self) -> None:
        self.write_scene("scenes/ball.v2.json")
        self.run_program("scenes/ball.v2.json")
        self.assertEqual(self.files(), {"scene.json", "scenes/ball.v2.json", "ball.v2.exr"})

    def test_exr_header_says_how_the_image_was_made(self) -> None:
        report = self.run_json("scene.json", "--seed", "9", "--samples", "5")
        header = self.open_image("scene.exr").spec()
        self.assertEqual((str(header.format), header.channelnames), ("float", ("R", "G", "B", "A")))
        for key, value in {"seed": "9", "samples": "5", "integrator": "path", "device": report["device"]}.items():
            self.assertEqual(header.getattribute(f"ibl:{key}"), value)
        self.assertEqual(self.run_program("--version").stdout.split()[-1], header.getattribute("ibl:version"))

    def test_pixels_depend_on_the_seed_and_not_on_the_threads(self) -> None:
        options = ("--size", "97x61", "--samples", "21")
        self.write_scene("scene.json", objects=[{"type": "sphere"}, {"type": "plane", "point": [0, -1, 0]}], camera={})
        one, two = (self.render(*options, env={"POCL_MAX_PTHREAD_COUNT": threads}) for threads in "12")
        self.assertEqual(one.tobytes(), two.tobytes())
        self.assertNotEqual(one.tobytes(), self.render(*options, "--seed", "1").tobytes())
