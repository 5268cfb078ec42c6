"""Which goldens a batch writes, and which it tells of."""

from program import ProgramTest

BATCH = "batch", "scenes", "-o", "out", "--golden", "goldens"


class GoldenUpkeepTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name in "ab":
            self.write_scene(f"scenes/{name}.json")
        self.run_program(*BATCH, "--update-golden")

    def changed_by(self, *options):
        before = {file: file.read_bytes() for file in (self.folder / "goldens").iterdir()}
        jobs = self.run_json(*BATCH, "--seed", "7", *options)["jobs"]
        changed = {file.stem for file in (self.folder / "goldens").iterdir() if file.read_bytes() != before.get(file)}
        self.assertEqual(changed, {job["name"] for job in jobs if job.get("golden_written")})
        return changed

    def test_only_those_that_differ_are_missing_or_are_damaged_are_written(self):
        self.assertEqual(self.changed_by("--update-golden"), set())
        self.write_scene("scenes/a.json", environment={"color": 2})
        for name in "cd":
            self.write_scene(f"scenes/{name}.json")
        (self.folder / "goldens/d.exr").write_text("damaged")
        self.assertEqual(self.changed_by("--update-golden"), {"a", "c", "d"})
        self.run_program(*BATCH)

    def test_all_are_written_on_request(self):
        self.assertEqual(self.changed_by("--rewrite-golden"), {"a", "b"})

    def test_a_golden_without_a_scene_is_told_of_and_kept(self):
        self.assertEqual(self.run_json(*BATCH, "--shard", "0/2")["orphans"], [])
        (self.folder / "scenes/b.json").unlink()
        self.assertEqual(self.run_json(*BATCH, "--update-golden")["orphans"], ["goldens/b.exr"])
        self.assertIn("b.exr: this golden has no scene", self.run_program(*BATCH).stderr)
