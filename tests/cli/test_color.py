"""Colour spaces against published matrices, OpenColorIO views against oiiotool, and 16-bit PNG."""

import subprocess

import numpy as np

from program import BALL, BALL_COLOR, SKY, ProgramTest

#: From Rec. 709, as the ACES configs of OpenColorIO and ITU-R BT.2087 give them.
MATRICES = {
    "acescg": [[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0135], [0.0206, 0.1096, 0.8698]],
    "aces2065-1": [[0.4396, 0.3830, 0.1774], [0.0898, 0.8134, 0.0968], [0.0175, 0.1115, 0.8709]],
    "rec2020": [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]],
    "p3d65": [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]],
}
CONFIG = """ocio_profile_version: 2
roles: {default: working, scene_linear: working}
displays:
  sRGB:
    - !<View> {name: Soft, colorspace: soft}
    - !<View> {name: Raw, colorspace: working}
colorspaces:
  - !<ColorSpace> {name: working}
  - !<ColorSpace>
    name: soft
    from_scene_reference: !<GroupTransform>
      children:
        - !<MatrixTransform>
          matrix: [0.6, 0.2, 0, 0, 0, 0.7, 0.1, 0, 0.1, 0, 0.5, 0, 0, 0, 0, 1]
          offset: [0.02, 0.02, 0.02, 0]
        - !<ExponentTransform> {value: [2.4, 2.4, 2.4, 1], direction: inverse}
"""

LUT_CONFIG = CONFIG[: CONFIG.index("!<GroupTransform>")] + "!<FileTransform> {src: gain.cube}\nsearch_path: .\n"


def gain_lut(gain):
    return f"LUT_1D_SIZE 2\n0 0 0\n{gain} {gain} {gain}\n"


class ColorSpaces(ProgramTest):
    def test_linear_outputs_are_converted_and_tagged(self):
        self.render(output="plain.exr")
        for space, matrix in MATRICES.items():
            picture = self.render("--color-space", space, "-o", "out.hdr")
            self.assert_close(picture[BALL][:3], np.dot(matrix, BALL_COLOR), 2e-4)
            self.assert_close(picture[SKY], 1, 1e-5)
            self.run_program("compare", "out.exr", "plain.exr", "--mode", "threshold")
            means = [self.run_json("inspect", name)["mean"] for name in ("out.hdr", "plain.exr")]
            self.assert_close(*means, 0.01)
        self.assert_close(self.open_image("out.exr").spec().getattribute("chromaticities")[:2], [0.68, 0.32])

    def test_a_png_is_the_same_in_every_space(self):
        self.assert_close(self.render("--color-space", "acescg", output="a.png"), self.render(output="b.png"), 0)

    def test_merged_parts_keep_their_space_and_background(self):
        options = ("--color-space", "acescg", "--background", "#204080")
        whole = self.render(*options, "-o", "whole.png")
        for name, samples in ("a.exr", "0:8"), ("b.exr", "8:16"):
            self.render(*options, "--sample-range", samples, output=name)
        self.run_program("merge", "a.exr", "b.exr", "-o", "c.exr", "-o", "c.png")
        self.assert_close(self.read_image("c.exr"), whole, 1e-5)
        self.assert_close(self.read_image("c.png"), self.read_image("whole.png"), 1.01 / 255)

    def test_sixteen_bits(self):
        picture = self.render("--bits", "16", "--tonemap", "clip", output="a.png")
        self.assertEqual(str(self.open_image("a.png").spec().format), "uint16")
        self.assert_close(picture[BALL], 1.055 * np.array(BALL_COLOR) ** (1 / 2.4) - 0.055, 2e-5)
        clear = self.render("--bits", "16", "--set", "environment.visible=false", output="a.png")
        self.assertEqual((clear[BALL][3], clear[SKY][3]), (1, 0))


class Views(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "config.ocio").write_text(CONFIG)

    def test_a_view_agrees_with_oiiotool(self):
        ours = self.render("--ocio", "config.ocio", "--exposure", "-1", "-o", "a.exr", output="a.png")
        view = ["--ociodisplay:from=working", "sRGB", "Soft"]
        command = [
            "oiiotool",
            "--colorconfig",
            "config.ocio",
            "a.exr",
            "--ch",
            "R,G,B",
            "--mulc",
            "0.5",
            *view,
            "-o",
            "b.exr",
        ]
        subprocess.run(command, cwd=self.folder, check=True)
        self.assert_close(ours, self.read_image("b.exr"), 0.51 / 255)

    def test_the_environment_names_the_config(self):
        picture = self.render("--ocio-view", "Raw", output="a.png", env={"OCIO": "config.ocio"})
        self.assert_close(picture[BALL], BALL_COLOR, 0.51 / 255)

    def test_a_view_leaves_the_background_alone(self):
        picture = self.render("--ocio", "config.ocio", "--background", "#102030", output="a.png")
        self.assert_close(picture[SKY] * 255, [16, 32, 48], 1e-4)

    def test_faults_come_before_the_render_and_list_the_names(self):
        def refusal(*options):
            return self.run_program("scene.json", "-o", "a.png", *options, status=2, env={"OCIO": ""}).stderr

        self.assertIn('"Soft", "Raw"', refusal("--ocio", "config.ocio", "--ocio-view", "Hard"))
        self.assertIn('"sRGB"', refusal("--ocio", "config.ocio", "--display", "Wall"))
        self.assertIn("missing.ocio", refusal("--ocio", "missing.ocio"))
        self.assertIn("set OCIO", refusal("--ocio-view", "Soft"))
        self.assertNotIn("a.png", self.files())

    def test_a_config_that_is_too_new_names_the_versions_and_one_that_works(self):
        for version, needed in ("2.99", "2.99"), ("31", "31.0"):
            newer = CONFIG.replace("version: 2", f"version: {version}")
            (self.folder / "new.ocio").write_text(f"# From the studio\n{newer}", newline="\r\n")
            message = self.run_program("scene.json", "-o", "a.png", "--ocio", "new.ocio", status=2).stderr
            self.assertRegex(message, rf"new.ocio: needs OpenColorIO {needed} or later.* built with 2\.\d+\.\d+")
            self.assertIn("cg-config-v1.0.0_aces-v1.3_ocio-v2.1.ocio", message)

    def test_a_broken_config_is_not_blamed_on_the_version(self):
        (self.folder / "config.ocio").write_text(CONFIG + "looks: [")
        message = self.run_program("scene.json", "-o", "a.png", "--ocio", "config.ocio", status=2).stderr
        self.assertIn("config.ocio: cannot be used", message)

    def test_a_batch_makes_its_pictures_again_only_after_an_edit_of_the_lut_or_the_config(self):
        def batch(config, gain, expected):
            (self.folder / "config.ocio").write_text(config)
            (self.folder / "gain.cube").write_text(gain_lut(gain))
            options = "--format", "png", "--ocio", "config.ocio", "--skip-existing"
            self.run_program("batch", "scene.json", "-o", "out", *options)
            self.assert_close(self.read_image("out/scene.png")[BALL], expected * np.array(BALL_COLOR), 0.51 / 255)
            return (self.folder / "out/scene.png").stat().st_mtime_ns

        self.assertEqual(batch(LUT_CONFIG, 0.5, 0.5), batch(LUT_CONFIG, 0.5, 0.5))
        batch(LUT_CONFIG, 0.8, 0.8)
        batch(LUT_CONFIG.replace("colorspace: soft", "colorspace: working"), 0.8, 1)
