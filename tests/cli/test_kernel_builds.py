"""Which kernels a job takes, what the user is told, and that the cache changes no pixel."""

import numpy as np

from sunlit import BALL, FLOOR, SunlitTest


class KernelBuildsTest(SunlitTest):
    def setUp(self):
        super().setUp()
        self.stage(FLOOR, BALL)
        self.own_cache = {"IBL_CACHE_DIR": str(self.folder / "cache"), "IBL_DEVICE": "portable"}

    def cached(self):
        return {path.name for path in (self.folder / "cache").iterdir()}

    def render_alone(self, scene="scene.json"):
        """The pixels, and what was said beside the summary."""
        said = self.run_program(scene, "-o", "out.exr", env=self.own_cache).stderr
        return self.read_image("out.exr"), said

    def test_from_an_empty_cache_to_a_warm_one(self):
        first, said = self.render_alone()
        self.assertIn("Building this scene's kernels", said)
        self.assertEqual(self.render_alone()[1], "")
        self.write_scene("other.json")
        self.assertIn("Building general kernels", self.render_alone("other.json")[1])

        self.assertIn("once", self.run_program("warm", env=self.own_cache).stderr)
        warmed = self.cached()
        self.assertEqual(self.run_program("warm", env=self.own_cache).stderr, "")
        again, said = self.render_alone()
        self.assert_same(again, first)
        self.assertEqual(said, "")

        many = [{"type": "sphere", "center": [i, 0, 0]} for i in range(300)]
        group = {"type": "group", "objects": many, "transform": {"rotate": [0, 30, 0], "scale": 2}}
        self.write_scene("many.json", objects=[group])
        for job in (
            ("many.json", "-o", "a.png", "--layers", "albedo,normal,depth,id", "-o", "a.exr"),
            ("scene.json", "--set", "render.integrator=raycast"),
            ("batch", "scene.json", "other.json", "-o", "batch", "--report", "report.html"),
            ("inspect", "map.exr"),
            ("bake", "map.exr", "-o", "baked", "--size", "16"),
        ):
            self.run_program(*job, env=self.own_cache)
            self.assertEqual(self.cached(), warmed, job)

    def test_a_long_job_gets_its_own_kernels_and_an_option_overrules_that(self):
        long = "scene.json", "--samples", "16000000", "--time-limit", "0.05"
        self.assertEqual(self.run_json(*long)["kernels"], "special")
        self.assertEqual(self.run_json(*long, "--kernels", "general")["kernels"], "general")
        self.assertEqual(self.run_json("scene.json", "--kernels", "special")["kernels"], "special")
        self.assertIn("--kernels", self.run_program("scene.json", "--kernels", "own", status=2).stderr)

    def test_a_batch_gives_the_times_of_each_job(self):
        (job,) = self.run_json("batch", "scene.json", "-o", "out")["jobs"]
        self.assertEqual(list(job["times"]), ["load", "build", "render", "write"])
        self.assertGreater(min(job["times"].values()), 0)
        self.assertLessEqual(sum(job["times"].values()) - job["times"]["write"], job["seconds"])

    def test_a_region_of_a_large_picture_has_its_glints(self):
        """Its survey covers the region alone, and a sample of the rest."""
        chrome = BALL | {"material": {"type": "mirror"}}
        self.stage(FLOOR, chrome, film={"width": 256, "height": 256})
        whole = self.render_by("auto", "--samples", "8")
        y, x = np.unravel_index(whole[..., 1].argmax(), whole.shape[:2])
        self.assertGreater(whole[y, x, 1], 10)
        self.assert_same(self.render("--samples", "8", "--region", f"{x - 1},{y},9,5"), whole[y : y + 5, x - 1 : x + 8])

    def test_parts_agree_across_the_sample_at_which_the_survey_deepens(self):
        options = "--samples", "288", "--layers", "variance"
        for name, cut in ("a.exr", "0:250"), ("b.exr", "250:288"):
            self.render_by("auto", *options, "--sample-range", cut, output=name)
        self.run_program("merge", "a.exr", "b.exr", "-o", "whole.exr")
        np.testing.assert_allclose(self.read_image("whole.exr")[..., :4], self.render(*options)[..., :4], 1e-5, 1e-6)
