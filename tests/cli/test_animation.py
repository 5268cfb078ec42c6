"""glTF's clips: the poses against the specification's formulas, and the flow against closed forms."""

import json
import shutil
import subprocess
import unittest

import numpy as np

from animated import Gltf
from program import ProgramTest

SLIDE = "slide", "translation", [0, 1], [[0, 0, 0], [1, 2, 0]]
SMALL = "--size", "32x32", "--samples", "4"
PLAY = "batch", "scene.json", "-o", "out", "--animation", "0"
PIXELS = 8  # to a unit


class AnimationTest(ProgramTest):
    def stage(self, model, **sections):
        model.write(self.folder / "card.gltf")
        camera = {"type": "orthographic", "view_height": 4}
        objects = [{"type": "mesh", "file": "card.gltf"}]
        self.write_scene(
            "scene.json", **{"camera": camera, "film": {"width": 32, "height": 32}, "objects": objects} | sections
        )

    def bounds(self, *options):
        box = self.run_json("scene.json", *options)["bounds"]
        return np.array([box["min"], box["max"]])

    def test_the_three_interpolations(self):
        model = Gltf().clip(*SLIDE).clip("jump", *SLIDE[1:], "STEP")
        keys = [[0, 0, 0], [0, 0, 0], [3, 0, 0], [0, 1, 0], [1, 2, 0], [0, 0, 0]]
        self.stage(model.clip("swing", "translation", [0, 2], keys, "CUBICSPLINE"))
        t = 0.25
        cubic = (3 * t**2 - 2 * t**3) * np.array([1, 2, 0]) + 2 * np.array([3 * (t**3 - 2 * t**2 + t), t**3 - t**2, 0])
        cases = ("slide", 0.25, [0.25, 0.5, 0]), ("1", 0.9, [0, 0, 0]), ("jump", 1, [1, 2, 0]), ("slide", 7, [1, 2, 0])
        for clip, time, centre in (*cases, ("swing", 0.5, cubic)):
            with self.subTest(clip=clip, time=time):
                self.assert_close(self.bounds("--animation", clip, "--time", str(time)).mean(0), centre, 1e-5)

    def test_a_rotation_goes_along_the_shorter_arc_at_an_even_pace(self):
        self.stage(Gltf().clip("turn", "rotation", [0, 1], [[0, 0, 0, 1], [0, -np.sin(np.pi / 3), 0, -0.5]]))
        self.assert_close(self.bounds("--time", "0.25")[1], [0.5 * np.cos(np.pi / 6), 0.5, 0.25], 1e-5)

    def test_nodes_that_share_a_mesh_are_morphed_apart(self):
        model = Gltf()
        model.primitive["targets"] = [{"POSITION": model.add(np.float32([[0, 2, 0]] * 4))}]
        model.json["nodes"].append({"mesh": 0})
        self.stage(model.clip("rise", "weights", [0, 1], [0, 1]))
        self.assert_close(self.bounds("--time", "0.5")[:, 1], [-0.5, 1.5], 1e-5)

    def test_what_is_hidden_at_rest_can_appear(self):
        model = Gltf().clip("grow", "scale", [0, 1], [[0, 0, 0], [2, 2, 2]])
        model.json["nodes"][0]["scale"] = [0, 0, 0]
        self.stage(model)
        self.assert_close(self.bounds("--time", "1")[1], [1, 1, 0])

    def test_clips_are_listed_and_none_is_ignored_without_a_word(self):
        self.stage(Gltf().clip(*SLIDE))
        self.assertEqual(self.run_json("inspect", "card.gltf")["animations"], [{"name": "slide", "seconds": 1}])
        self.assertIn("--animation", self.run_program("card.gltf", *SMALL).stderr)
        self.assertIn('the model has "slide"', self.run_program("card.gltf", "--animation", "walk", status=2).stderr)

    def test_the_framing_and_the_ground_hold_for_the_whole_clip(self):
        self.stage(Gltf().clip("dip", "translation", [0, 0.5, 1], [[0, 0, 0], [3, -2, 0], [0, 0, 0]]))
        options = "--animation", "dip", "--fps", "4", "--view", "0,10", "--ground", "floor", "--layers", "id,position"
        jobs = self.run_json("batch", "card.gltf", "-o", "out", *options, *SMALL)["jobs"]
        self.assertEqual([job["name"] for job in jobs], [f"card.000{k}" for k in range(1, 6)])
        for job in jobs:
            self.assertEqual(job["camera"], jobs[0]["camera"])
            ids = self.read_layer(job["output"], "id")
            self.assertTrue((ids == 1).any() and (ids[:, [0, -1]] != 1).all())
            self.assert_close(self.read_layer(job["output"], "position")[ids == 2][:, 1], -2.5, 1e-3)

    def flow(self, *options, frame=2):
        self.run_program("batch", "scene.json", "-o", "out", "--layers", "flow,id,position", *options)
        name = f"out/scene.{frame:04}.exr"
        hit = self.read_layer(name, "id") > 0
        self.assertGreater(hit.sum(), 30)
        flow = self.read_layer(name, "flow")
        return flow[hit], self.read_layer(name, "position")[hit], flow[~hit]

    def test_the_flow_of_a_node(self):
        self.stage(Gltf().clip(*SLIDE))
        flow, _, sky = self.flow("--animation", "0", "--fps", "4", "--frames", "2:3")
        self.assert_close(flow, [PIXELS / 4, -PIXELS / 2], 1e-4)
        self.assert_close(sky, 0)
        self.assertEqual({name for name in self.files() if "out" in name}, {"out/scene.0002.exr", "out/scene.0003.exr"})

    def test_the_flow_of_a_skin_beside_what_stands_still(self):
        objects = [
            {"type": "mesh", "file": "card.gltf"},
            {"type": "rectangle", "transform": {"translate": [0, -1.5, -1]}},
        ]
        self.stage(
            Gltf().skinned().clip("lean", "translation", [0, 1], [[0, 0, 0], [1, 0, 0]], node=2), objects=objects
        )
        flow, points, _ = self.flow("--animation", "0", "--fps", "2")
        self.assert_close(flow[:, 0], np.where(points[:, 2] > -0.5, PIXELS / 2 * (points[:, 1] + 0.5), 0), 1e-4)
        self.render("--time", "0.5")
        self.assert_close(self.read_image("out/scene.0002.exr")[..., :4], self.read_image("out.exr"), 0)

    def test_the_flow_of_the_models_camera(self):
        model = Gltf().clip("pan", "translation", [0, 1], [[0, 0, 2], [0.5, 0, 2]], node=1)
        model.json["nodes"].append({"camera": 0})
        model.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": np.pi / 2, "znear": 0.1}}]
        self.stage(model, camera={})
        self.assert_close(self.flow("--animation", "0", "--fps", "2", "--camera", "0")[0], [-16 * 0.25 / 2, 0], 1e-4)

    def test_the_flow_of_a_turntable(self):
        self.write_scene("scene.json", camera={"fov": 2 * np.degrees(np.arctan(0.25))}, objects=[{"type": "sphere"}])
        for part, sign in ("objects", 1), ("camera", -1):
            with self.subTest(part):
                flow, points, _ = self.flow("--turntable", "12", "--turn", part, "--frames", "1:1", frame=1)
                c, s = np.cos(np.pi / 6), sign * np.sin(np.pi / 6)
                now, then = (
                    p[:, :2] * [32, -32] / (5 - p[:, 2:]) for p in (points, points @ [[c, 0, -s], [0, 1, 0], [s, 0, c]])
                )
                self.assert_close(flow, then - now, 1e-3)

    def test_a_frame_is_made_again_if_its_flow_would_lead_elsewhere(self):
        self.stage(Gltf().clip(*SLIDE))
        batch = *PLAY, "--frames", "1:1", "--layers", "flow", "--skip-existing"
        self.assertEqual([self.run_json(*batch, "--fps", fps)["skipped"] for fps in "445"], [0, 1, 0])

    @unittest.skipUnless(shutil.which("ffmpeg"), "this test needs ffmpeg")
    def test_a_video_has_the_frames_and_their_colours(self):
        self.stage(Gltf().clip(*SLIDE), environment={"color": [0.05, 0.6, 0.2]}, film={"width": 33, "height": 31})
        for name in "100%d.mp4", "film.webm", "film.gif":
            with self.subTest(name):
                self.run_program(*PLAY, "--fps", "4", "--format", "png", "--video", name)
                file = self.folder / name
                probe = ["ffprobe", "-count_frames", "-show_streams", "-of", "json", file]
                stream = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)["streams"][0]
                self.assertEqual((stream["nb_read_frames"], stream.get("color_space", "bt709")), ("5", "bt709"))
                decode = ["ffmpeg", "-i", file, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
                first = list(subprocess.run(decode, capture_output=True, check=True).stdout[:3])
                self.assert_close(first, 255 * self.read_image("out/scene.0001.png")[0, 0, :3], 4)

    def test_without_ffmpeg_nothing_is_rendered(self):
        batch = "batch", "scene.json", "-o", "out", "--turntable", "2", "--video", "film.mp4"
        self.assertIn("needs ffmpeg", self.run_program(*batch, status=2, env={"PATH": str(self.folder)}).stderr)
        self.assertEqual(self.files(), {"scene.json"})
