"""Runs the kernels on Oclgrind, a simulated device that reports data races and accesses out of bounds."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

MATERIALS = [
    {"type": "diffuse"},
    {"type": "glass"},
    {"type": "glass", "roughness": 0.3},
    {"type": "pbr", "clearcoat": 1, "emission": 1},
]
SCENE = {
    "film": {"width": 7, "height": 5},
    "render": {"samples": 2, "caustics": "paths"},
    "environment": {"file": str(Path(__file__).resolve().parents[2] / "assets" / "studio.exr")},
    "objects": [
        {"type": "plane", "point": [0, -1, 0]},
        *(
            {"type": "sphere", "center": [i - 1.5, 0, 0], "radius": 0.6, "material": material}
            for i, material in enumerate(MATERIALS)
        ),
        # Enough for several clusters.
        *({"type": "sphere", "center": [i / 5 - 2, 1, 0], "radius": 0.1} for i in range(20)),
    ],
}
# One cut-out, textured card placed twice, and one that glows and is merged into the scene's own tree.
MODEL = Path(__file__).resolve().parents[1] / "stored" / "1.0-models" / "cards.gltf"
MESH_SCENE = SCENE | {"objects": [{"type": "plane", "point": [0, -1, 0]}, {"type": "mesh", "file": str(MODEL)}]}

# A ball and a mirror under a sun.
SUNLIT = Path(__file__).resolve().parents[1] / "stored" / "1.0-sun"
LAMP = {"type": "sphere", "center": [0.5, 1, 0], "radius": 0.02, "material": {"emission": 1000}}


class OclgrindTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def simulate(self, *command: str) -> tuple[str, str]:
        """The command's output and Oclgrind's findings, which leave the exit status at 0."""
        log = self.folder / "oclgrind.log"
        # A CPU's tiles need more local memory than the simulator has by default.
        options = ["--data-races", "--local-mem-size", str(512 * 1024), "--max-errors", "5", "--log", str(log)]
        # The simulator gets some optimised code wrong, and lacks intrinsics that optimising and inlining leave.
        options += ["--build-options", "-cl-opt-disable -Dalways_inline=noinline"]
        done = subprocess.run(
            ["oclgrind", *options, *command],
            cwd=self.folder,
            env={**os.environ, "IBL_DEVICE": "oclgrind", "IBL_CACHE_DIR": str(self.folder)},
            capture_output=True,
            text=True,
            check=False,
        )
        findings = log.read_text(errors="replace")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr + findings)
        return done.stdout, findings

    def test_planted_faults_are_found(self) -> None:
        _, findings = self.simulate(os.environ["IBL_KERNEL_TESTS"], "--test-suite=faulty", "--no-skip")
        self.assertIn("data race", findings)
        self.assertIn("Invalid read", findings)

    def test_the_product_and_the_reduction_are_clean(self) -> None:
        output, findings = self.simulate(os.environ["IBL_KERNEL_TESTS"], "--test-suite=simulated")
        self.assertRegex(output, r"test cases: +[1-9]")
        self.assertFalse(findings, findings)

    def test_a_tiny_render_is_clean(self) -> None:
        self.check_renders(SCENE)

    def test_a_textured_model_is_clean(self) -> None:
        self.check_renders(MESH_SCENE)

    def test_photons_and_glints_are_clean(self) -> None:
        shutil.copytree(SUNLIT, self.folder, dirs_exist_ok=True)
        scene = json.loads((SUNLIT / "scene.json").read_text())
        scene["camera"]["view_height"] = 0.3
        scene["objects"][-1]["material"]["type"] = "mirror"
        scene["objects"].append(LAMP)
        (self.folder / "scene.json").write_text(json.dumps(scene))
        tiny = ["--size", "2x2", "--samples", "1", "--set", "render.max_bounces=auto", "--kernels", "special"]
        for options in "--lanes 1 --texture image", "--lanes 8 --texture buffer":
            with self.subTest(options):
                command = [os.environ["IBL_RENDER"], "scene.json", *tiny, *options.split()]
                counts, findings = self.simulate("--inst-counts", *command)
                for kernel in "run_caustic_task", "link_photons", "add_glints":
                    self.assertTrue(f"kernel '{kernel}'" in counts, f"{kernel} did not run")
                self.assertFalse(findings, findings)

    def check_renders(self, scene: dict[str, object]) -> None:
        (self.folder / "scene.json").write_text(json.dumps(scene))
        for options in (
            "--lanes 1 --texture image --kernels general",
            "--lanes 8 --texture buffer --kernels special",
            "--lanes 8 --texture buffer --kernels special --set render.integrator=raycast",
        ):
            with self.subTest(options):
                outputs = ["-o", "out.exr", "-o", "out.png"]
                _, findings = self.simulate(os.environ["IBL_RENDER"], "scene.json", *outputs, *options.split())
                self.assertFalse(findings, findings)
