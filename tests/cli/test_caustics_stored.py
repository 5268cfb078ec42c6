"""What releases stored of sunlit scenes: a golden of 64 samples, and a part and a checkpoint with the first 32."""

import shutil
import subprocess
from pathlib import Path

from program import PROGRAM
from sunlit import PATHS, SunlitTest
from test_stored import AS_BEFORE

AUTO = ("--set", "render.caustics=auto")


class StoredWithPhotonsTest(SunlitTest):
    """By release 1.1, in ACEScg and with keys that it added. The part and the checkpoint hold samples 0 to 31."""

    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).parents[1] / "stored" / "1.1", self.folder, dirs_exist_ok=True)

    def test_its_part_and_its_checkpoint_go_on_to_one_picture(self):
        new = self.render_by("auto", *AS_BEFORE, "--sample-range", "32:64", "--layers", "variance", output="new.exr")
        mean = (self.read_image("part.exr") + new)[..., :4] / 2
        self.run_program("merge", "part.exr", "new.exr", "-o", "whole.exr")
        self.assert_close(self.read_image("whole.exr")[..., :4], mean, 1e-4)
        self.assert_close(self.render_by("auto", "--checkpoint", "render.checkpoint"), mean, 1e-4)

    def test_its_golden_still_judges(self):
        judge = "batch", "scene.json", "-o", "out", "--golden", "golden", "--seed", "1", "--layers", "depth,material"
        self.run_program(*judge)
        self.run_program(*judge, "--set", "environment.intensity=1.3", status=1)


class StoredTest(SunlitTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).parents[1] / "stored" / "1.0-sun", self.folder, dirs_exist_ok=True)

    def test_a_checkpoint_resumes_as_it_began(self):
        resumed = self.render_by("paths", "--checkpoint", "render.checkpoint")
        rest = self.render(*PATHS, *AS_BEFORE, "--sample-range", "32:64")[..., :4]
        self.assert_close(resumed, (self.read_image("part.exr")[..., :4] + rest) / 2, 1e-5)

    def test_a_part_merges_with_one_that_has_photons(self):
        new = self.render_by("auto", *AS_BEFORE, "--sample-range", "32:64", "--layers", "variance", output="new.exr")
        self.assertEqual(self.run_json("merge", "part.exr", "new.exr", "-o", "whole.exr")["samples"], 64)
        self.assert_close(self.read_image("whole.exr")[..., :4], (self.read_image("part.exr") + new)[..., :4] / 2)

    def batch_estimator(self, output, *options):
        """Whatever the verdict."""
        command = [PROGRAM, "batch", "scene.json", "-o", output, "--golden", "golden", *options]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return self.estimator_of(f"{output}/scene.exr")

    def test_batch_renders_as_the_golden_was_made(self):
        self.run_program("batch", "scene.json", "-o", "old", "--golden", "golden")
        self.assertEqual(self.estimator_of("old/scene.exr"), "paths")
        (self.folder / "golden/scene.exr").unlink()  # one that passes is left alone
        self.batch_estimator("updated", *AUTO, "--update-golden")
        self.assertEqual(self.estimator_of("golden/scene.exr"), "auto")
        self.assertEqual(self.batch_estimator("new"), "auto")

    def test_an_output_with_photons_is_not_up_to_date_for_an_old_golden(self):
        self.run_program("batch", "scene.json", "-o", "out")
        self.assertEqual(self.estimator_of("out/scene.exr"), "auto")
        self.assertEqual(self.batch_estimator("out", "--skip-existing"), "paths")

    def test_an_override_or_the_scene_outranks_the_golden(self):
        self.assertEqual(self.batch_estimator("overridden", *AUTO), "auto")
        scene = self.folder / "scene.json"
        scene.write_text(scene.read_text().replace('"samples"', '"caustics": "auto", "samples"'))
        self.assertEqual(self.batch_estimator("written"), "auto")


class StoredStudioTest(SunlitTest):
    """By release 1.2, with a panel, scattering and its new layers. The part and the checkpoint hold samples 0 to 31."""

    LAYERS = "--layers", "variance,roughness,position,mask,diffuse,lights"

    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).parents[1] / "stored" / "1.2", self.folder, dirs_exist_ok=True)

    def test_its_part_and_its_checkpoint_go_on_to_one_picture(self):
        self.render("--sample-range", "32:64", *self.LAYERS, output="new.exr")
        self.run_program("merge", "part.exr", "new.exr", "-o", "whole.exr")
        mean = (self.read_image("part.exr") + self.read_image("new.exr"))[..., :4] / 2
        self.assert_close(self.read_image("whole.exr")[..., :4], mean, 1e-4)
        self.assert_close(self.render("--checkpoint", "render.checkpoint", *self.LAYERS)[..., :4], mean, 1e-4)

    def test_its_golden_still_judges(self):
        judge = "batch", "scene.json", "-o", "out", "--golden", "golden", "--seed", "1", *self.LAYERS
        self.run_program(*judge)
        self.run_program(*judge, "--set", "environment.panels.0.intensity=100", status=1)
