"""The variance layer, --sample-range and merge."""

import numpy as np

from program import ProgramTest

FLOOR_AND_BALL = {
    "camera": {"position": [0, 2, 6], "target": [0, 0.5, 0]},
    "objects": [{"type": "plane"}, {"type": "sphere", "center": [0, 1, 0]}],
}


class PartsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_scene("scene.json", **FLOOR_AND_BALL, environment={"color": 1, "visible": False})

    def channels(self, name, *wanted):
        spec = self.open_image(name).spec()
        return self.read_image(name)[..., [spec.channelindex(channel) for channel in wanted]]

    def part(self, first, end, *options):
        name = f"{first}-{end}.exr"
        self.render("--sample-range", f"{first}:{end}", "--layers", "variance", *options, output=name)
        return name

    def test_variance_is_that_of_the_pixel_over_seeds(self):
        for samples in "6", "64":
            values, claims = [], []
            for seed in range(12):
                self.render("--size", "96x64", "--samples", samples, "--seed", str(seed), "--layers", "variance")
                values.append(self.channels("out.exr", "G", "A"))
                claims.append(self.channels("out.exr", "variance.G", "alpha_variance"))
            ratio = np.mean(claims, (0, 1, 2)) / np.var(values, 0, ddof=1).mean((0, 1))
            self.assert_close(ratio[0], 1, 0.05)
            self.assert_close(ratio[1], 1, 0.2)  # only the silhouettes have any

    def test_a_layer_never_changes_the_picture(self):
        plain = self.render()
        self.render("--layers", "variance")
        self.assertTrue(np.array_equal(self.channels("out.exr", *"RGBA"), plain))

    def test_merged_parts_are_the_whole_render_with_its_variance(self):
        self.render("--layers", "variance")
        self.run_program("merge", self.part(7, 16), self.part(0, 1), "-o", "some.exr")
        merged = self.run_program("merge", "some.exr", self.part(1, 7), "-o", "all.exr", "-o", "all.png")
        self.assertEqual(merged.stderr, "")
        names = (*"RGBA", "variance.R", "alpha_variance")
        np.testing.assert_allclose(self.channels("all.exr", *names), self.channels("out.exr", *names), 1e-4, 1e-9)
        self.assertEqual(self.open_image("all.exr").spec().getattribute("ibl:samples"), "16")

    def test_merge_warns_of_gaps(self):
        warning = self.run_program("merge", self.part(2, 4), self.part(8, 12), "-o", "all.exr").stderr
        self.assertIn("0:2,4:8,12:16 are missing", warning)

    def test_merge_refuses_parts_that_do_not_belong_together(self):
        first = self.part(0, 8)
        for second, cause in (
            (self.part(7, 16), "overlap"),
            (first, "overlap"),
            (self.part(8, 16, "--set", "camera.fov=41"), "different scenes"),
            (self.part(9, 16, "--set", "environment.color=2"), "different scenes"),
            (self.part(10, 16, "--seed", "1"), "different seeds"),
        ):
            self.assertIn(cause, self.run_program("merge", first, second, "-o", "all.exr", status=2).stderr)
        self.assertNotIn("all.exr", self.files())
        self.assertIn("replace", self.run_program("merge", first, "-o", first, status=2).stderr)

    def test_a_range_must_lie_within_the_samples(self):
        for wrong in "8:17", "4:4", "4", "-1:3":
            self.assertIn(wrong, self.run_program("scene.json", f"--sample-range={wrong}", status=2).stderr)
