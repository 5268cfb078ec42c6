"""Caps on memory, and a driver whose cache is cold or broken."""

import json
import os
import resource
import subprocess

import numpy as np

from program import PROGRAM, ProgramTest

POCL = {"IBL_DEVICE": "portable", "POCL_MAX_PTHREAD_COUNT": "2"}


class MemoryCapTest(ProgramTest):
    def run_capped(
        self, mebibytes: int, *arguments: str, kind: int = resource.RLIMIT_AS
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env=os.environ | POCL,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
            preexec_fn=lambda: resource.setrlimit(kind, (mebibytes << 20, mebibytes << 20)),
        )

    def test_any_cap_gives_the_picture_or_is_named(self) -> None:
        expected = self.render(env=POCL)
        for kind, name, caps in (
            (resource.RLIMIT_AS, "ulimit -v", [*range(100, 500, 10), 800]),
            (resource.RLIMIT_DATA, "ulimit -d", [*range(20, 120, 20), 400]),
        ):
            for cap in caps:
                with self.subTest(name, cap=cap):
                    result = self.run_capped(cap, "scene.json", kind=kind)
                    if result.returncode == 0 or cap == caps[-1]:
                        self.assertEqual(result.returncode, 0, result.stderr)
                        self.assertTrue(np.array_equal(self.read_image("scene.exr"), expected))
                    else:
                        self.assertIn(result.returncode, (2, 3), result.stderr)
                        self.assertIn(f"`{name}` allows {cap} MiB", result.stderr)

    def test_a_film_beyond_the_cap_is_rendered_in_tiles(self) -> None:
        options = ("--size", "2400x2000", "--samples", "1")  # 604 MiB of film
        expected = self.render(*options, output="whole.pfm", env=POCL)
        result = self.run_capped(800, "scene.json", "-o", "tiled.pfm", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertTrue(np.array_equal(self.read_image("tiled.pfm"), expected))

    def test_a_picture_beyond_the_cap_is_refused_with_its_size(self) -> None:
        for command, status in ((("scene.json",), 2), (("batch", "scene.json", "-o", "out"), 1)):
            result = self.run_capped(800, *command, "--size", "8192x8192")
            self.assertEqual(result.returncode, status, result.stderr)
            self.assertIn("8192 x 8192 (1024 MiB more); `ulimit -v` allows 800 MiB", result.stderr)


class DriverCacheTest(ProgramTest):
    def test_a_cache_that_cannot_be_made_hides_no_device(self) -> None:
        blocked = str(self.folder / "scene.json")
        rest = POCL | {"TMPDIR": str(self.folder), "POCL_CACHE_DIR": "", "XDG_CACHE_HOME": ""}
        for variable in "POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME":
            with self.subTest(variable):
                self.assertIn("(default)", self.run_program("devices", env=rest | {variable: blocked}).stdout)

    def test_a_damaged_cache_is_named(self) -> None:
        cache = self.folder / "pocl"
        env = POCL | {"POCL_CACHE_DIR": str(cache)}
        self.run_program("scene.json", "--set", "render.integrator=raycast", env=env)
        libraries = list(cache.rglob("*.so"))
        self.assertTrue(libraries)
        for damaged in [[library.read_bytes()[:1000] for library in libraries], [b"garbage"] * len(libraries)]:
            for library, content in zip(libraries, damaged, strict=True):
                library.write_bytes(content)
            result = self.run_program("scene.json", "--set", "render.integrator=raycast", "--json", env=env, status=3)
            self.assertIn(f"delete {cache}", json.loads(result.stdout)["error"])

    def test_the_kernel_of_layers_and_guides_is_built_before_rendering(self) -> None:
        """The checkpoint is last written when the samples are done, and the layers are traced after that."""
        cache = self.folder / "pocl"
        options = ("--layers", "albedo", "--checkpoint", "state")
        self.render(*options, env=POCL | {"POCL_CACHE_DIR": str(cache)})
        built = [library.stat().st_mtime_ns for library in cache.rglob("first_surfaces.so")]
        self.assertTrue(built)
        self.assertLessEqual(max(built), (self.folder / "state").stat().st_mtime_ns)
