"""What each release stored, in tests/stored, still opens. Its scene is a ball of BALL_COLOR under a white sky."""

import shutil
from pathlib import Path

from program import BALL_COLOR, ProgramTest

RELEASES = sorted((Path(__file__).parent.parent / "stored").iterdir())


class StoredTest(ProgramTest):
    def releases(self):
        self.assertTrue(RELEASES)
        for release in RELEASES:
            shutil.copytree(release, self.folder, dirs_exist_ok=True)
            yield release.name

    def test_a_part_merges_with_a_new_one(self):
        for release in self.releases():
            self.render("--sample-range", "4:8", "--layers", "variance", output="new.exr")
            self.assertEqual(self.run_json("merge", "part.exr", "new.exr", "-o", "whole.exr")["samples"], 8, release)
            self.assert_close(self.read_image("whole.exr")[..., :3], BALL_COLOR)

    def test_a_checkpoint_resumes(self):
        for release in self.releases():
            self.assert_close(self.render("--samples", "16", "--checkpoint", "render.checkpoint")[..., :3], BALL_COLOR)
            self.assertIn(
                "16 samples",
                self.run_program("scene.json", "--checkpoint", "render.checkpoint", status=2).stderr,
                release,
            )

    def test_a_golden_still_judges(self):
        for _ in self.releases():
            self.run_program("batch", "scene.json", "-o", "out", "--golden", "golden")
            brighter = "--set", "environment.intensity=1.1"
            self.run_program("batch", "scene.json", "-o", "out", "--golden", "golden", *brighter, status=1)
