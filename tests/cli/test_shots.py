"""Framing, grounds, backgrounds, regions and printed scenes, against geometry that is worked out here."""

import json
import math
import unittest
from pathlib import Path

import numpy as np

from program import PROGRAM, ProgramTest

ASSETS = Path(__file__).resolve().parents[2] / "assets"
SKY = {"file": str(ASSETS / "sky.exr")}
HAS_DENOISER = (Path(PROGRAM).parent / "oidn").exists()


def ball(center=(0, 1, 0), radius=1, **material):
    return {"type": "sphere", "center": center, "radius": radius, "material": material}


def srgb(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)


def border(picture):
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


class ShotTest(ProgramTest):
    def stage(self, *objects, **sections):
        plain = {"camera": {}, "film": {"width": 96, "height": 64}, "objects": objects}
        self.write_scene("scene.json", **(plain | sections))


class Framing(ShotTest):
    def covered(self, *options):
        """Left, right, top and bottom of the objects, in shares of the picture."""
        alpha = self.render("--set", "environment.visible=false", "--size", "400x200", "--samples", "4", *options)[
            ..., 3
        ]
        columns, rows = (np.flatnonzero(alpha.max(axis) > 0.5) for axis in (0, 1))
        return np.array([columns[0] / 400, (columns[-1] + 1) / 400, rows[0] / 200, (rows[-1] + 1) / 200])

    def test_the_objects_touch_the_margin(self):
        self.stage(ball((5, 1, 0)), ball((7, 3, -4), 0.5))
        for projection in "perspective", "orthographic":
            self.assert_close(
                self.covered("--view", "30,15", "--set", f"camera.type={projection}")[2:], [0.05, 0.95], 0.011
            )
        self.stage(ball((-9, 0, 0)), ball((7, 0, 1)))
        self.assert_close(self.covered("--view", "0,0", "--set", "camera.margin=0.3")[:2], [0.15, 0.85], 0.006)

    def test_angles_name_the_side_that_the_camera_is_on(self):
        self.stage(ball())
        half = math.sqrt(0.5)
        for view, back in ("0,0", [0, 0, 1]), ("90,0", [1, 0, 0]), ("-90,45", [-half, half, 0]), ("0,90", [0, 1, 0]):
            to_world = np.array(self.run_json("scene.json", "--view", view, "--samples", "1")["camera"]["to_world"])
            self.assert_close(to_world[:3, 2], back)
            distance = 1 / math.sin(math.atan(0.9 * math.tan(math.radians(20))))
            self.assert_close(to_world[:3, 3], np.array([0, 1, 0]) + distance * np.array(back))

    def test_planes_and_giant_spheres_are_not_framed(self):
        cameras = []
        for ground in [], [{"type": "plane"}], [ball((0, -1000, 0), 1000)]:
            self.stage(ball(), *ground)
            cameras.append(
                json.loads(self.run_program("scene.json", "--view", "9,9", "--samples", "1", "--json").stdout)["camera"]
            )
        self.assertEqual(cameras[1:], cameras[:1] * 2)

    def test_a_turntable_keeps_its_object_in_the_picture(self):
        self.stage(ball((3, 0, 0)), ball((-2, 0, 0)), environment={"color": 1, "visible": False})
        self.run_program("batch", "scene.json", "--view", "90,20", "--turntable", "4", "--size", "48x48", "-o", "out")
        for frame in range(1, 5):
            self.assertEqual(border(self.read_image(f"out/scene.000{frame}.exr"))[:, 3].max(), 0)

    def test_depth_goes_back_through_every_form_of_the_camera(self):
        matrix = [[0, 0, 1, 6], [0, 1, 0, 1.5], [-1, 0, 0, 0.3], [0, 0, 0, 1]]
        self.stage(ball(), camera={"position": [0, 0, 9]})
        camera = self.run_json("scene.json", "--set", f"camera.matrix={matrix}", "--layers", "depth", "-o", "a.exr")[
            "camera"
        ]
        self.assert_close(camera["to_world"], matrix)
        depth = self.read_image("a.exr")[..., 4]
        y, x = np.nonzero(depth < 100)
        self.assertGreater(len(x), 500)
        opencv = np.linalg.inv(camera["intrinsics"]) @ np.array([x + 0.5, y + 0.5, np.ones(len(x))]) * depth[y, x]
        points = np.array(matrix) @ np.vstack([opencv * [[1], [-1], [-1]], np.ones(len(x))])
        self.assert_close(np.linalg.norm(points[:3].T - [0, 1, 0], axis=1), 1, 1e-4)
        header = self.open_image("a.exr").spec()
        to_camera, to_ndc = (np.reshape(header.getattribute(name), (4, 4)) for name in ("worldtocamera", "worldtoNDC"))
        self.assert_close((points.T @ to_camera)[:, 2], depth[y, x], 1e-4)
        ndc = points.T @ to_ndc
        self.assert_close(ndc[:, :2] / ndc[:, 3:], np.array([(x + 0.5) / 96, (y + 0.5) / 64]).T, 1e-4)

    def test_bad_cameras_are_named(self):
        self.stage(ball(), camera={"orbit": [0, 0], "position": [1, 2, 3]})
        self.assertIn("give only one", self.run_program("scene.json", status=2).stderr)
        self.stage(ball())
        mirrored = "camera.matrix=[[-1,0,0,0],[0,1,0,0],[0,0,1,5],[0,0,0,1]]"
        self.assertIn("right-handed", self.run_program("scene.json", "--set", mirrored, status=2).stderr)
        for view in "30", "30,x", "1,2,3", "0,91", "nan,0":
            self.assertIn("--view", self.run_program("scene.json", "--view", view, status=2).stderr)


class Backgrounds(ShotTest):
    PRODUCT = ("--view", "30,15", "--ground", "shadow", "--samples", "64")

    def test_the_border_is_the_background_whatever_the_curve(self):
        self.stage(ball(), environment=SKY)
        extras = [("--tonemap", "agx", "--exposure", "3"), ("--exposure", "auto")] + [("--denoise",)] * HAS_DENOISER
        for options in extras:
            picture = self.render(*self.PRODUCT, "--background", "#fe8010", *options, output="a.png")
            self.assertEqual(np.unique(np.round(border(picture) * 255), axis=0).tolist(), [[254, 128, 16]])
            self.assertLess(picture[-8:, :, 0].min(), 0.8, "there is no shadow")

    def test_a_transparent_png_over_white_looks_like_the_picture_on_white(self):
        self.stage(ball(color=0.3))
        on_white = self.render(*self.PRODUCT, "--background", "#ffffff", output="a.png")
        clear = self.render(*self.PRODUCT, "--set", "environment.visible=false", "-o", "b.exr", output="b.png")
        self.assert_close(clear[..., :3] * clear[..., 3:] + 1 - clear[..., 3:], on_white, 0.02)
        self.run_program("compare", "b.png", "b.exr", "--tonemap", "neutral")

    def test_glass_shows_the_background_and_not_the_map(self):
        flat = {"type": "orthographic", "view_height": 0.01, "position": [0, 1, 5], "target": [0, 1, 0]}
        thin = {"type": "pbr", "transmission": 1, "roughness": 0.3, "specular": 0, "color": 1}
        # Head on, the first face mirrors 4 % of the map, and all the rest ends in the background.
        for material, through in ({"type": "glass"}, 0.96), (thin, 1):
            self.stage(ball(**material), camera=flat, environment={"color": [5, 0, 0]})
            rgba = self.render("--background", "#00ff00").mean(axis=(0, 1))
            self.assert_close(rgba, [5 * (1 - through), 0, 0, 1 - through], 0.02)
        self.stage(ball(type="glass", color=[1, 0.8, 0.6], ior=1), camera=flat, environment={"color": 0})
        picture = self.render("--background", "0.5", "--tonemap", "clip", "--exposure", "2", output="a.png")
        self.assert_close(picture[32, 48], srgb(0.5 * np.array([1, 0.64, 0.36])), 0.005)

    def test_a_shadow_has_its_strength_and_ends_at_its_fade(self):
        above = {"type": "orthographic", "position": [0, 9, 0], "view_height": 8}
        film, hidden = {"width": 64, "height": 64, "filter": "box"}, {"color": 1, "visible": False}
        catcher = {"type": "plane", "material": {"type": "shadow_catcher", "strength": 0.5}}
        self.stage(ball(), catcher, camera=above, film=film, environment=hidden, render={"samples": 256})
        y, x = (np.mgrid[:64, :64] + 0.5) / 8 - 4
        distance = np.sqrt(x * x + y * y + 1)
        beside = distance > 1.6
        self.assert_close((self.render()[..., 3] - 0.5 / distance**3)[beside].mean(), 0, 3e-4)
        faded = self.render("--set", "objects.1.material.fade=1.5")[..., 3]
        self.assertEqual(faded[distance > 2.6].max(), 0)
        self.assertGreater(faded[beside & (distance < 1.9)].min(), 0)

    @unittest.skipUnless(HAS_DENOISER, "needs Open Image Denoise")
    def test_the_shadow_is_denoised(self):
        self.stage(ball(), environment={"color": 1, "visible": False})
        shot = ("--view", "0,40", "--ground", "shadow", "--set", "camera.margin=0.5", "--samples")
        converged, raw, denoised = (self.render(*shot, *more)[..., 3] for more in (["4096"], ["8"], ["8", "--denoise"]))
        self.assertLess(np.mean((denoised - converged) ** 2), np.mean((raw - converged) ** 2) / 2)
        self.assertEqual(denoised[32, 48], 1)

    def test_a_floor_lies_under_the_lowest_point(self):
        self.stage(ball((0, 5, 0), 2), camera={"type": "orthographic", "position": [9, 10, 0], "target": [9, 0, 0]})
        self.assert_close(self.render("--ground", "floor", "--layers", "depth")[..., 4], 7, 1e-3)


class Dome(ShotTest):
    def test_the_ground_shows_what_the_tripod_saw_of_it(self):
        point, tripod = np.array([1.5, 0, -2]), np.array([0, 2, 0])

        def seen(position, environment, *objects):
            camera = {"position": list(position), "target": point.tolist(), "fov": 0.01}
            self.stage(*objects, camera=camera, environment={"file": str(ASSETS / "studio.exr")} | environment)
            return self.render().mean(axis=(0, 1))

        ground = {"ground": {"height": 2, "radius": 20}}
        expected = seen(tripod.tolist(), {})
        self.assert_close(seen([9, 1, 3], ground), expected, 1e-4)
        self.assertGreater(np.abs(seen([9, 1, 3], {}) - expected).max(), 1e-2)
        catcher = {"type": "plane", "material": {"type": "shadow_catcher"}}
        self.assert_close(seen([9, 1, 3], ground, catcher), expected, 1e-4)

    def test_diffuse_light_is_unchanged(self):
        self.stage(ball(), camera={"position": [0, 1, 5], "target": [0, 1, 0], "fov": 9}, environment=SKY)
        self.assert_close(self.render("--set", "environment.ground={}"), self.render(), 1e-4)


class Regions(ShotTest):
    def test_pixels_equal_those_of_the_whole_picture_with_caustics_too(self):
        self.stage(ball(type="glass"), {"type": "plane"}, camera={"position": [0, 4, 6]}, environment=SKY)
        self.assertEqual(self.run_json("scene.json", "--layers", "variance,depth", "-o", "a.exr")["caustics"], "auto")
        part = self.render("--layers", "variance,depth", "--region", "41,17,30,21")
        np.testing.assert_array_equal(part, self.read_image("a.exr")[17:38, 41:71])
        spec = self.open_image("out.exr").spec()
        self.assertEqual((spec.x, spec.y, spec.full_width, spec.full_height), (41, 17, 96, 64))

    def test_parts_of_a_region_merge_and_resume(self):
        region = ("--region", "1,2,9,5")
        whole = self.render()[2:7, 1:10]
        for name, samples in ("a.exr", "0:8"), ("b.exr", "8:16"):
            self.render(*region, "--sample-range", samples, output=name)
        self.run_program("merge", "a.exr", "b.exr", "-o", "c.exr")
        self.assert_close(self.read_image("c.exr"), whole)
        self.render(*region, "--samples", "8", "--checkpoint", "kept")
        self.assert_close(self.render(*region, "--checkpoint", "kept"), whole, 0)
        self.render("--region", "2,2,9,5", "--sample-range", "8:16", output="b.exr")
        self.assertIn("regions", self.run_program("merge", "a.exr", "b.exr", "-o", "c.exr", status=2).stderr)

    def test_a_region_must_lie_in_the_picture(self):
        for region in "20,0,5,5", "0,0,0,5", "-1,0,5,5", "1,1,2147483647,1", "1,2,3":
            self.assertIn("--region", self.run_program("scene.json", "--region", region, status=2).stderr)


class PrintedScenes(ShotTest):
    def check_prints_itself(self, *command):
        (self.folder / "elsewhere").mkdir(exist_ok=True)
        (self.folder / "elsewhere/printed.json").write_text(self.run_program(*command, "--print-scene").stdout)
        self.assertNotIn("a.exr", self.files())
        self.run_program(*command, "-o", "a.exr")
        self.assertEqual(self.run_program("elsewhere/printed.json", "-o", "b.exr").stderr, "")
        np.testing.assert_array_equal(self.read_image("a.exr"), self.read_image("b.exr"))
        (self.folder / "a.exr").unlink()

    def test_they_render_the_same_pixels(self):
        (self.folder / "sky.exr").symlink_to(SKY["file"])
        (self.folder / "knot.ply").symlink_to(ASSETS / "knot.ply")
        small = ("--size", "24x16", "--samples", "4", "--environment", "sky.exr")
        self.check_prints_itself("knot.ply", *small)
        self.check_prints_itself("knot.ply", *small, "--view", "20,30", "--ground", "floor")
        self.check_prints_itself("scene.json", "--set", 'objects.+={"type": "plane"}', "--set", "objects.*.radius=0.5")

    def test_set_adds_to_a_list(self):
        added = ("--set", 'objects.+={"type": "plane", "name": "new"}', "--set", 'lights.+={"type": "point"}')
        scene = self.run_json("scene.json", *added, "--set", "objects.new.point=[0,-1,0]", "--print-scene")
        self.assertEqual(scene["objects"][1:], [{"type": "plane", "name": "new", "point": [0, -1, 0]}])
        self.assertEqual(scene["lights"], [{"type": "point"}])


class NumberLayers(ShotTest):
    def test_materials_and_parts_are_numbered_in_the_order_of_the_scene(self):
        quads = "".join(
            f"v {x} 0 0\nv {x + 1} 0 0\nv {x + 1} 1 0\nv {x} 1 0\nusemtl {name}\nf -4 -3 -2 -1\n"
            for x, name in ((0, "a"), (1, "b"))
        )
        (self.folder / "two.obj").write_text("mtllib two.mtl\n" + quads)
        (self.folder / "two.mtl").write_text("newmtl a\nKd 1 0 0\nnewmtl b\nKd 1 0 0\n")
        balls = [ball((x, 0.5, 0), 0.4, color=0.3) for x in (-0.5, 2.5)]
        camera = {"type": "orthographic", "position": [1.5, 0.5, 5], "target": [1.5, 0.5, 0], "view_height": 1}
        self.stage(
            balls[0], {"type": "mesh", "file": "two.obj"}, balls[1], camera=camera, film={"width": 5, "height": 1}
        )
        row = self.render("--layers", "id,material,part")[0]
        spec = self.open_image("out.exr").spec()
        numbers = [row[:, spec.channelindex(name)].tolist() for name in ("id", "material", "part")]
        self.assertEqual(numbers, [[1, 2, 2, 3, 0], [1, 2, 3, 1, 0], [1, 2, 3, 4, 0]])
        self.assertEqual(json.loads(spec.getattribute("ibl:materialNames")), {"2": "a", "3": "b"})
