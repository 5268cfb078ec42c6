"""--watch, driven as an editor would."""

import json
import os
import queue
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np

from program import BALL, BALL_COLOR, PROGRAM, SKY, ProgramTest
from test_color import LUT_CONFIG, gain_lut

ROOT = Path(__file__).resolve().parents[2]


class Watching(ProgramTest):
    def start(self, *options, **variables):
        self.cache = Path(os.environ.get("IBL_CACHE_DIR", self.folder)) / "watch"
        command = [PROGRAM, "scene.json", "-o", "out.exr", "--watch", "--json", "--layers", "variance", *options]
        environment = os.environ | {"IBL_CACHE_DIR": str(self.cache)} | variables
        with (self.folder / "messages").open("w") as log:
            self.watch = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=log)
        self.addCleanup(self.watch.stdout.close)
        self.addCleanup(self.watch.wait)
        self.addCleanup(self.watch.kill)
        self.events = queue.Queue()
        threading.Thread(
            target=lambda: [self.events.put(json.loads(line)) for line in self.watch.stdout], daemon=True
        ).start()

    def outcome(self):
        """The events up to the next final picture or error."""
        events = [self.events.get(timeout=400)]
        while "error" not in events[-1] and not events[-1]["final"]:
            events.append(self.events.get(timeout=400))
        return events

    def save(self, name, content):
        (self.folder / "saving").write_bytes(content)
        (self.folder / "saving").replace(self.folder / name)

    def save_scene(self, **sections):
        self.write_scene("draft.json", **sections)
        self.save("scene.json", (self.folder / "draft.json").read_bytes())

    def picture(self):
        self.assertNotIn("error", self.outcome()[-1])
        return self.read_image("out.exr")

    def test_a_session_of_edits(self):
        self.start()
        self.assertEqual([event["samples"] for event in self.outcome()], [4, 16])
        self.assert_close(self.read_image("out.exr")[BALL][:3], BALL_COLOR)
        kernels = set(self.cache.iterdir())

        self.save("scene.json", b'{"environment": ')
        self.assertIn("scene.json:1:", self.outcome()[-1]["error"])
        self.assert_close(self.read_image("out.exr")[BALL][:3], BALL_COLOR)

        self.save_scene(environment={"file": "later.pfm"})
        self.assertIn("later.pfm", self.outcome()[-1]["error"])
        for level in 2, 3:
            self.save("later.pfm", b"PF\n2 1\n-1\n" + np.full(6, level, "<f4").tobytes())
            self.assert_close(self.picture()[SKY][:3], level)

        self.check_that_every_kind_of_scene_is_right()
        self.assertEqual({file for file in self.cache.iterdir() if file.stat().st_size > 100_000} - kernels, set())
        self.watch.send_signal(signal.SIGINT)
        self.assertEqual(self.watch.wait(30), 130)
        self.assertNotIn("out.partial.exr", self.files())

    def test_edits_of_a_lut_and_of_its_config(self):
        def assert_gain(gain):
            self.picture()
            self.assert_close(self.read_image("out.png")[BALL], gain * np.array(BALL_COLOR), 0.51 / 255)

        self.save("config.ocio", LUT_CONFIG.encode())
        self.start("-o", "out.png", "--display", "sRGB", OCIO="config.ocio")
        self.assertIn("gain.cube", self.outcome()[-1]["error"])
        for gain in 0.5, 0.8:
            self.save("gain.cube", gain_lut(gain).encode())
            assert_gain(gain)
        self.save("config.ocio", LUT_CONFIG.replace("colorspace: soft", "colorspace: working").encode())
        assert_gain(1)

    def test_files_that_arrive_late(self):
        ball = {"type": "sphere", "center": [-1, 0.6, 0], "material": {"textures": "set"}}
        card = {"type": "mesh", "file": "m.obj", "transform": {"translate": [10, 0, 0], "scale": 9}}
        self.write_scene("scene.json", objects=[ball, card])
        self.save("m.obj", b"mtllib m.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nusemtl a\nf 1 2 3 4\n")
        (self.folder / "set").mkdir()
        self.save("set/a_diffuse.pfm", b"Pf\n1 1\n-1\n" + np.float32(1).tobytes())
        self.start("--set", "render.max_bounces=1")
        self.assertGreater(self.picture()[8, 23, 1], 0.1)
        self.save("m.mtl", b"newmtl a\nKd 1 0 0\n")
        self.assertEqual(self.picture()[8, 23, 1], 0)
        self.save("set/a_albedo.pfm", b"Pf\n1 1\n-1\n" + np.float32(0).tobytes())
        self.assert_close(self.picture()[BALL][:3], 0)
        # Its own outputs, in the folder that is searched, are no change.
        self.assertRaises(queue.Empty, self.events.get, timeout=1)

    def test_a_coarse_picture_that_is_left_is_called_so(self):
        self.start("--samples", "16000000")
        self.assertFalse(self.events.get(timeout=400)["final"])
        self.watch.send_signal(signal.SIGINT)
        self.assertEqual(self.watch.wait(30), 130)
        self.assertRegex((self.folder / "messages").read_text(), r"out.exr is unfinished: .* \d+ of 16000000 samples")
        self.assertIn("of 16000000", self.open_image("out.exr").spec()["ibl:unfinished"])

    def check_that_every_kind_of_scene_is_right(self):
        """The kernels with every feature must agree with those that are built for one scene."""
        floor = {"type": "plane", "point": [0, -1, 0]}
        knot = {"type": "mesh", "file": str(ROOT / "assets/knot.ply"), "material": {"type": "pbr", "sheen_color": 1}}
        glass = {"type": "sphere", "material": {"type": "glass"}}
        for objects in [floor, glass], [floor, knot]:
            sky = {"file": str(ROOT / "assets/sky.exr")}
            self.save_scene(objects=objects, camera={"position": [0, 3, 5]}, environment=sky, render={"samples": 64})
            self.picture()
            self.run_program("scene.json", "-o", "own.exr", "--layers", "variance", "--seed", "1")
            self.run_program("compare", "out.exr", "own.exr")

    def test_what_cannot_be_watched_is_refused(self):
        self.assertIn("missing.json", self.run_program("missing.json", "--watch", status=2).stderr)
        self.assertIn("--checkpoint", self.run_program("scene.json", "--watch", "--checkpoint", "a", status=2).stderr)
