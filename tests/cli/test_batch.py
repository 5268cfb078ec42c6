import json
import shutil
from pathlib import Path

import numpy as np

from program import BALL, BALL_COLOR, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
SKY_MAP = ROOT / "assets" / "sky.exr"


class BatchTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_scene("suite/a.json")
        self.write_scene("suite/deep/b.json", environment={"color": 2})

    def batch(self, *options, status=0):
        report = self.run_json("batch", "suite", "-o", "out", *options, status=status)
        return {job["name"]: job["status"] for job in report["jobs"]}

    def refusal(self, *arguments):
        before = self.files()
        message = self.run_program("batch", *arguments, status=2).stderr
        self.assertEqual(self.files(), before)
        return message

    def test_folders_keep_their_structure_and_a_bad_scene_fails_alone(self):
        (self.folder / "suite/broken.json").write_text("{")
        (self.folder / "suite/cut.exr").write_bytes(SKY_MAP.read_bytes()[:5000])
        self.write_scene("suite/c.json", environment={"file": "cut.exr"})
        self.assertEqual(self.batch(status=1), {"a": "ok", "broken": "error", "c": "error", "deep/b": "ok"})
        self.assert_close(self.read_image("out/deep/b.exr")[BALL][:3], np.multiply(BALL_COLOR, 2))

    def test_goldens_pass_another_seed_and_fail_a_change(self):
        missing = self.run_program("batch", "suite", "-o", "out", "--golden", "gold", status=1)
        self.assertIn("--update-golden", missing.stderr)
        self.assertFalse((self.folder / "gold").exists())
        self.batch("--golden", "gold", "--update-golden")
        golden = (self.folder / "gold/a.exr").read_bytes()
        self.assertIn("variance.R", self.open_image("gold/a.exr").spec().channelnames)
        self.assertEqual(self.batch("--golden", "gold", "--seed", "5", "--format", "png"), {"a": "ok", "deep/b": "ok"})
        self.write_scene("suite/a.json", environment={"color": 1.1})
        self.assertEqual(self.batch("--golden", "gold", status=1), {"a": "differs", "deep/b": "ok"})
        self.assertEqual((self.folder / "gold/a.exr").read_bytes(), golden)

    def test_skipping_needs_the_same_layers(self):
        self.batch()
        for layer in "variance", "albedo", "normal", "depth", "id", "material", "part":
            for status in "ok", "skipped":
                self.assertEqual(self.batch("--skip-existing", "--layers", layer)["a"], status, layer)

    def test_skipping_needs_the_same_scene_assets_and_options(self):
        shutil.copy(SKY_MAP, self.folder / "map.exr")
        self.write_scene("suite/a.json", environment={"file": "../map.exr"})
        for extension in "exr", "png":
            options = ("--skip-existing", "--format", extension)
            self.batch("--format", extension)
            self.assertEqual(self.batch(*options), {"a": "skipped", "deep/b": "skipped"})
            (self.folder / f"out/a.{extension}").write_text("damaged")
            self.assertEqual(self.batch(*options), {"a": "ok", "deep/b": "skipped"})
            self.assertEqual(self.batch(*options, "--samples", "8"), {"a": "ok", "deep/b": "ok"})
        self.batch()
        shutil.copy(ROOT / "assets" / "studio.exr", self.folder / "map.exr")
        self.assertEqual(self.batch("--skip-existing"), {"a": "ok", "deep/b": "skipped"})

    def test_a_skipped_job_is_still_compared(self):
        self.batch("--golden", "gold", "--update-golden")
        shutil.copy(self.folder / "gold/deep/b.exr", self.folder / "gold/a.exr")
        self.assertEqual(
            self.batch("--golden", "gold", "--skip-existing", status=1), {"a": "differs", "deep/b": "skipped"}
        )

    def test_clashes_are_refused_before_any_job_starts(self):
        self.write_scene("other/a.json")
        self.assertIn("also written by", self.refusal("suite", "other", "-o", "out"))
        self.assertIn("golden folder", self.refusal("suite", "-o", "gold/new", "--golden", "gold"))
        shutil.copy(SKY_MAP, self.folder / "suite/a.exr")
        self.write_scene("suite/z.json", environment={"file": "a.exr"})
        self.assertIn("is an input", self.refusal("suite", "-o", "suite"))
        self.assertIn("--shard 2/2", self.refusal("suite", "-o", "out", "--shard", "2/2"))
        self.assertIn("tiff", self.refusal("suite", "-o", "out", "--format", "tiff"))

    def test_each_scene_under_each_map_in_shards(self):
        options = ("--environments", str(ROOT / "assets"))
        shards = [set(self.batch(*options, "--shard", f"{index}/3")) for index in range(3)]
        self.assertEqual(sorted(map(len, shards)), [1, 1, 2])
        self.assertEqual(set.union(*shards), {"a__sky", "a__studio", "deep/b__sky", "deep/b__studio"})
        self.assertTrue(np.array_equal(self.read_image("out/a__sky.exr"), self.render("--environment", str(SKY_MAP))))

    def test_a_map_is_read_once(self):
        values = np.array([-1, 1, 1], "<f4")
        (self.folder / "negative.pfm").write_bytes(b"PF\n1 1\n-1\n" + values.tobytes())
        self.write_scene("suite/a.json", environment={"file": "../negative.pfm"})
        self.write_scene("suite/z/z.json", environment={"file": "../../negative.pfm"})
        self.assertEqual(self.run_program("batch", "suite", "-o", "out").stderr.count("count as 0"), 1)

    def test_turntable_frames_turn_about_the_target(self):
        def scene(center=(2, 0, 0), position=(1, 0, 5), rotation=0):
            return {
                "camera": {"position": position, "target": [1, 0, 0]},
                "render": {"integrator": "raycast"},
                "environment": {"file": str(SKY_MAP), "rotation": rotation},
                "objects": [{"type": "sphere", "center": center}],
            }

        self.write_scene("turning.json", **scene())
        quarter_turns = {
            "objects": scene(center=(1, 0, -1)),
            "camera": scene(position=(6, 0, 0)),
            "environment": scene(rotation=90),
        }
        for what, expected in quarter_turns.items():
            self.run_program("batch", "turning.json", "-o", what, "--turntable", "4", "--turn", what)
            self.write_scene("scene.json", **expected)
            np.testing.assert_allclose(self.read_image(f"{what}/turning.0002.exr"), self.render(), 1e-3)

    def test_a_turntable_shares_one_exposure_across_shards(self):
        options = (
            "scene.json",
            "--turntable",
            "2",
            "--format",
            "png",
            "--exposure",
            "auto",
            "--set",
            "objects.0.center=[0,0,0.5]",
        )
        self.write_scene("scene.json", environment={"file": str(SKY_MAP)})
        stops = self.run_json("scene.json", *options[-2:])["exposure"]["auto"]
        self.run_program("batch", *options, "-o", "auto", "--turn", "environment", "--shard", "1/2")
        self.run_program("batch", *options, "-o", "fixed", "--turn", "environment", "--exposure", json.dumps(stops))
        self.assert_close(self.read_image("auto/scene.0002.png"), self.read_image("fixed/scene.0002.png"))
