"""The recipes of tools/farm on the real Slurm and GNU parallel, each with one task killed and run again."""

import os
import subprocess
from pathlib import Path
from unittest.mock import patch

import numpy as np

from program import PROGRAM, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
NEEDS_ROOT = 77  # an exit status of tests/with-slurm
AWKWARD = "a b'\"$(false);{} %j é*\n"

# Stands for the program. It notes each task, and makes the one that VICTIM names so long that it is killed at work.
WATCHER = r"""#!/usr/bin/env bash
task=$(printf '%s\n' "$@" | grep -xE 'merge|[0-9]+[:/][0-9]+')
echo "$task" >>tasks.log
[[ ! -v SLURM_JOB_ID ]] || scontrol show node node | grep -o 'AllocMem=[0-9]*' >>memory.log
[[ $task == "$VICTIM" ]] || exec "$PROGRAM" "$@"
[[ $1 == batch ]] || set -- "$@" --sample-range 0:65536
exec timeout --signal KILL 0.5 "$PROGRAM" "$@" --size 512x512 --samples 65536
"""
THEN_WAIT_FOR_THE_QUEUE = '"$@" && while [[ -n $(squeue --noheader) ]]; do sleep 0.1; done'


class RecipeTest(ProgramTest):
    recipe: tuple[str | Path, ...] = ()
    status_after_kill = 0

    def run_recipe(self, *job: str, victim: str = "", status: int = 0) -> list[str]:
        """Gives the tasks that were started."""
        watcher, log = self.folder / "the watcher", self.folder / "tasks.log"
        watcher.write_text(WATCHER)
        watcher.chmod(0o755)
        log.write_text("")
        result = subprocess.run(
            [*self.recipe, *job],
            cwd=self.folder,
            env=os.environ | {"IBL_RENDER": str(watcher), "PROGRAM": PROGRAM, "VICTIM": victim},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        if result.returncode == NEEDS_ROOT:
            self.skipTest(result.stderr.strip())
        self.assertEqual(result.returncode, status, result.stderr)
        return sorted(log.read_text().split())

    def check_render(self) -> None:
        scene, output = f"-{AWKWARD}.json", f"-{AWKWARD}.exr"
        self.write_scene(scene)
        job = ("render", "3", "16", output, scene, "--seed", "7")
        started = self.run_recipe(*job, victim="5:10", status=self.status_after_kill)
        self.assertEqual(started, ["0:5", "10:16", "5:10"])
        self.assertNotIn(output, self.files())

        self.assertEqual(self.run_recipe(*job), ["5:10", "merge"])
        np.testing.assert_allclose(self.read_image(output), self.render("--seed", "7"), rtol=1e-4)
        self.assertEqual(list(self.folder.glob("*.parts-*")), [])

    def check_batch(self) -> None:
        skies = {"one": 1, "two": 2, "deep/three": 3, AWKWARD: 4}
        for name, sky in skies.items():
            self.write_scene(f"scenes/{name}.json", environment={"color": sky})
        job = ("batch", "2", "scenes", "-o", AWKWARD)
        self.assertEqual(self.run_recipe(*job, victim="1/2", status=self.status_after_kill), ["0/2", "1/2"])
        survivors = self.written(AWKWARD)
        self.assertEqual(len(survivors), 2)

        self.run_recipe(*job)
        written = self.written(AWKWARD)
        self.assertEqual(set(written), {f"{AWKWARD}/{name}.exr" for name in skies})
        self.assertLess(survivors.items(), written.items())
        for name, sky in skies.items():
            self.assert_close(self.read_image(f"{AWKWARD}/{name}.exr")[-1, -1, :3], sky, 1e-5)

    def written(self, folder: str) -> dict[str, int]:
        """When each picture in the folder was written."""
        names = (name for name in self.files() if name.startswith(f"{folder}/") and name.endswith(".exr"))
        return {name: (self.folder / name).stat().st_mtime_ns for name in names}


class ParallelTest(RecipeTest):
    recipe = (ROOT / "tools/farm/parallel",)
    status_after_kill = 1

    def test_the_scripts_are_those_of_a_posix_shell(self) -> None:
        """So macOS can run them, whose bash is 3.2."""
        for script in (ROOT / "tools/farm").iterdir():
            self.assertTrue(script.read_text().startswith("#!/bin/sh\n"), script)
            subprocess.run(["/bin/sh", "-n", script], check=True)

    def test_render(self) -> None:
        self.check_render()

    def test_batch(self) -> None:
        self.check_batch()

    def test_parts_of_an_edited_scene_are_not_reused(self) -> None:
        job = ("render", "2", "16", "out.exr", "scene.json")
        self.run_recipe(*job, victim="8:16", status=1)
        self.write_scene("scene.json", environment={"color": 2})
        self.assertEqual(self.run_recipe(*job), ["0:8", "8:16", "merge"])

    def test_a_bad_job_starts_nothing(self) -> None:
        for job in ("", "paint 2", "batch 0 .", "render 5 4 out.exr scene.json", "render 2 4 out.exr absent.json"):
            with self.subTest(job):
                self.assertEqual(self.run_recipe(*job.split(), status=2), [])


class SlurmTest(RecipeTest):
    recipe = (ROOT / "tests/with-slurm", "bash", "-c", THEN_WAIT_FOR_THE_QUEUE, "bash", ROOT / "tools/farm/slurm")

    def assert_each_job_had(self, megabytes: int) -> None:
        """The node has 500, of which a job that does not ask gets 100."""
        self.assertEqual(set((self.folder / "memory.log").read_text().split()), {f"AllocMem={megabytes}"})

    def test_render(self) -> None:
        self.check_render()
        self.assert_each_job_had(500)

    def test_batch_with_the_memory_that_the_site_allows(self) -> None:
        with patch.dict(os.environ, SBATCH_MEM_PER_NODE="300"):
            self.check_batch()
        self.assert_each_job_had(300)
