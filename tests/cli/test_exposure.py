"""Automatic exposure."""

import math

from program import SKY, ProgramTest


class ExposureTest(ProgramTest):
    def test_a_brighter_scene_gives_the_same_png(self) -> None:
        self.write_scene("scene.json", objects=[{"type": "sphere"}, {"type": "plane", "point": [0, -1, 0]}], camera={})
        options = ("--size", "48x32", "--exposure", "auto")
        plain = self.render(*options, output="a.png")
        bright = self.render(*options, "--set", "environment.intensity=1000", "-o", "b.exr", output="b.png")
        self.assert_close(bright, plain, 1.01 / 255)
        self.assert_close(plain.mean(), 0.4, 0.1)
        self.assert_close(self.read_image("b.exr")[0, 0, :3], 1000, 1e-2)

    def test_every_render_reports_what_auto_would_pick(self) -> None:
        self.write_scene("scene.json", objects=[], environment={"color": 0.72})
        self.assertIn("luminance 0.72 to 0.72, auto exposure -2.00 stops", self.run_program("scene.json").stdout)
        report = self.run_json("scene.json", "--exposure", "3")
        self.assert_close([report["exposure"]["auto"], report["exposure"]["used"]], [-2, 3], 1e-5)

    def test_a_hidden_background_is_not_metered(self) -> None:
        report = self.run_json("scene.json", "--set", "film.exposure=auto", "--set", "environment.visible=false")
        ball = 0.2126 * 0.5 + 0.7152 * 0.25 + 0.0722 * 0.125
        self.assert_close(report["exposure"]["used"], math.log2(0.18 / ball), 1e-4)

    def test_black_stays_black(self) -> None:
        self.assert_close(self.render("--exposure", "auto", "--set", "environment.color=0", output="a.png")[SKY][:3], 0)

    def test_another_word_is_refused(self) -> None:
        self.assertIn('"auto" or a number', self.run_program("scene.json", "--exposure", "bright", status=2).stderr)
