"""Interrupts, checkpoints, full disks, shared caches and inputs that outgrow the device."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time

import numpy as np

from program import BALL, BALL_COLOR, PROGRAM, ProgramTest

ENDLESS = ("--samples", "16000000")
# PoCL then has 1 GiB, in buffers of 256 MiB: two million pixels of film, or 22 million texels.
SMALL_DEVICE = {"POCL_MEMORY_LIMIT": "1", "IBL_DEVICE": "portable"}


class NothingLostTest(ProgramTest):
    def start(self, *arguments, env=None):
        process = subprocess.Popen(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_for_save(self, process, name="state"):
        """Until the checkpoint is written anew, which also proves that rendering is under way."""
        path = self.folder / name
        before = path.stat().st_mtime_ns if path.exists() else None
        while not path.exists() or path.stat().st_mtime_ns == before:
            self.assertIsNone(process.poll(), "the render ended early")
            time.sleep(0.01)

    def noisy_scene(self):
        self.write_scene("scene.json", camera={"position": [0, 2, 6]}, objects=[{"type": "plane"}, {"type": "sphere"}])

    def test_an_interrupt_saves_the_samples_under_another_name(self):
        for command, stop, partial in (
            (("scene.json", "-o", "out.png"), signal.SIGINT, "out.partial.exr"),
            (("batch", "scene.json", "-o", "all"), signal.SIGTERM, "all/scene.partial.exr"),
        ):
            process = self.start(*command, *ENDLESS, "--checkpoint", "state")
            self.wait_for_save(process)
            process.send_signal(stop)
            self.assertEqual(process.wait(), 130)
            self.assert_close(self.read_image(partial)[BALL][:3], BALL_COLOR)
            self.assertIn("interrupted", self.run_program("merge", partial, "-o", "m.exr", status=2).stderr)
        self.assertEqual(self.files(), {"scene.json", "state", "out.partial.exr", "all/scene.partial.exr"})

    def test_a_time_limit_gives_the_render_of_fewer_samples(self):
        self.noisy_scene()
        samples = self.run_json("scene.json", "-o", "limited.exr", *ENDLESS, "--time-limit", "0.2")["samples"]
        self.assertLess(samples, 16000000)
        self.assertTrue(np.array_equal(self.read_image("limited.exr"), self.render("--samples", str(samples))))

    def test_a_killed_render_resumes_to_the_same_pixels(self):
        self.noisy_scene()
        options = ("--size", "320x200", "--layers", "variance")
        for _ in range(2):
            process = self.start("scene.json", *options, *ENDLESS, "--checkpoint", "state")
            self.wait_for_save(process)
            process.kill()
            process.wait()
        done, pass_length = np.frombuffer((self.folder / "state").read_bytes()[44:52], "<u4")
        options += ("--samples", str(done + pass_length + 3))
        self.assertTrue(np.array_equal(self.render(*options, "--checkpoint", "state"), self.render(*options)))

    def test_a_wrong_checkpoint_is_refused_and_left_alone(self):
        self.render("--checkpoint", "state", output="first.exr")
        good = (self.folder / "state").read_bytes()
        for content, options, cause in (
            (good, ("--seed", "1"), "another scene"),
            (good, ("--set", "objects.0.radius=2"), "another scene"),
            (good, ("--samples", "8"), "already holds 16"),
            (good[:-100], (), "damaged"),
            (good[:5000] + bytes([good[5000] ^ 1]) + good[5001:], (), "damaged"),
            (good[:40] + b"\xff" + good[41:], (), "damaged"),
            (good[:8] + b"\x03" + good[9:], (), "newer program"),
            (b"", (), "not a checkpoint"),
        ):
            (self.folder / "state").write_bytes(content)
            self.assertIn(cause, self.run_program("scene.json", "--checkpoint", "state", *options, status=2).stderr)
            self.assertEqual((self.folder / "state").read_bytes(), content)
        self.assertNotIn("scene.exr", self.files())

    def test_outputs_are_checked_before_rendering(self):
        self.render(output="map.exr")
        (self.folder / "link.exr").symlink_to("map.exr")
        for options, cause in (
            (("-o", "scene.json/out.exr"), "cannot be written"),
            (("-o", "link.exr", "--environment", "map.exr"), "would replace the input"),
            (("-o", "out.exr", "--checkpoint", "./out.exr"), "both an output and the checkpoint"),
        ):
            self.assertIn(cause, self.run_program("scene.json", *ENDLESS, *options, status=2).stderr)

    def test_a_full_disk_leaves_the_old_file_whole(self):
        self.render(output="new/folder/out.pfm")
        old = (self.folder / "new/folder/out.pfm").read_bytes()
        (self.folder / "tmp").mkdir()
        self.render("--size", "1200x1200", "--samples", "1", output="warm.pfm")
        result = subprocess.run(
            [PROGRAM, "scene.json", "-o", "new/folder/out.pfm", "--size", "1200x1200", "--samples", "1"],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder / "tmp")},
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20)),
        )
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertIn("out.pfm: cannot be written", result.stderr)
        self.assertEqual((self.folder / "new/folder/out.pfm").read_bytes(), old)
        shutil.rmtree(self.folder / "tmp")
        self.assertEqual(self.files(), {"scene.json", "new/folder/out.pfm", "warm.pfm"})

    def test_a_shared_damaged_or_unusable_cache_changes_no_pixel(self):
        expected = self.render()
        cache = {"IBL_CACHE_DIR": str(self.folder / "cache")}
        for number, process in enumerate([self.start("scene.json", "-o", f"{n}.exr", env=cache) for n in range(8)]):
            self.assertEqual(process.wait(), 0)
            self.assertTrue(np.array_equal(self.read_image(f"{number}.exr"), expected))
        entries = list((self.folder / "cache").iterdir())
        self.assertTrue(entries)
        for entry in entries:
            entry.write_bytes(entry.read_bytes()[:-50] + bytes(50))
        self.assertTrue(np.array_equal(self.render(env=cache), expected))
        # Permissions do not stop root; a folder below a file stops everyone.
        blocked = str(self.folder / "scene.json" / "cache")
        self.assertTrue(np.array_equal(self.render(env={"IBL_CACHE_DIR": blocked}), expected))

    def test_a_film_too_large_for_the_device_renders_in_tiles(self):
        self.noisy_scene()
        options = ("--size", "2000x1100", "--samples", "2")
        whole = self.render(*options, env={"IBL_DEVICE": "portable"})
        for _ in "rendered", "resumed":
            self.assertTrue(np.array_equal(self.render(*options, "--checkpoint", "state", env=SMALL_DEVICE), whole))
        self.assertGreater(np.frombuffer((self.folder / "state").read_bytes()[32:36], "<u4")[0], 0)

    def test_tiles_that_a_time_limit_ended_resume_with_their_samples(self):
        self.noisy_scene()
        options = ("scene.json", "--size", "2000x1100", *ENDLESS, "--checkpoint", "state", "--json", "--time-limit")
        first, again = (
            json.loads(self.run_program(*options, limit, env=SMALL_DEVICE).stdout) for limit in ("2", "0.001")
        )
        self.assertEqual(again["samples"], first["samples"])

    def write_map(self, width, height):
        """Black, but for one row of 4 halfway up the sky."""
        texels = np.zeros((height, width), "<f4")
        texels[height * 3 // 4 + 1] = 4
        (self.folder / "map.pfm").write_bytes(f"Pf\n{width} {height}\n-1\n".encode() + texels.tobytes())
        top, bottom = np.pi * (height - height * 3 // 4 - 2 + np.array([0, 1])) / height
        self.write_scene(
            "scene.json",
            camera={"position": [0, 1, 0], "target": [0, 0, 0]},
            environment={"file": "map.pfm"},
            objects=[{"type": "plane", "material": {"color": 1}}],
        )
        return 4 * (np.sin(bottom) ** 2 - np.sin(top) ** 2)

    def test_a_map_too_wide_for_an_image_is_read_from_a_buffer(self):
        irradiance = self.write_map(40000, 64)
        self.assertEqual(self.run_json("scene.json", "--texture", "image", "--samples", "256")["texture"], "buffer")
        self.assert_close(self.read_image("scene.exr")[..., 0].mean() / irradiance, 1, 0.01)

    def test_a_map_too_large_for_the_device_keeps_its_energy(self):
        irradiance = self.write_map(7001, 3501)
        self.assertIn(
            "reduced to 3501 x 1751", self.run_program("scene.json", "--samples", "256", env=SMALL_DEVICE).stderr
        )
        self.assert_close(self.read_image("scene.exr")[..., 0].mean() / irradiance, 1, 0.01)
