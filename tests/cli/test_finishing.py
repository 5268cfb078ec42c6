"""Shadow catchers, lamps, lenses, the clamp, layers, backplates and adaptive sampling, against closed forms."""

import json

import numpy as np
import OpenImageIO

from program import BALL, BALL_COLOR, SKY, ProgramTest

AT_THE_ORIGIN = {"position": [0, 1, 4], "target": [0, 0, 0], "fov": 0.2}
CATCHER = {"type": "plane", "material": {"type": "shadow_catcher"}}
BLACK = {"color": 0}


class FinishingTest(ProgramTest):
    def channels(self, *wanted):
        spec = self.open_image("out.exr").spec()
        return self.read_image("out.exr")[..., [spec.channelindex(channel) for channel in wanted]]

    def write_image(self, name, pixels):
        OpenImageIO.ImageBuf(np.ascontiguousarray(pixels)).write(str(self.folder / name))

    def write_coloured_map(self):
        self.write_image("map.exr", np.random.default_rng(1).uniform(0.1, 2, (8, 16, 3)).astype("f4"))


class CatcherTest(FinishingTest):
    def test_it_is_invisible_where_nothing_shades_it(self):
        self.write_coloured_map()
        view = {"camera": {"position": [0, 1, 4]}, "environment": {"file": "map.exr"}}
        self.write_scene("scene.json", **view, objects=[])
        bare = self.render()
        self.write_scene("scene.json", **view, objects=[CATCHER, CATCHER | {"normal": [1, 0, 0], "point": [-1, 0, 0]}])
        self.assert_close(self.render(), bare)
        self.assertEqual(np.abs(self.render("--set", "environment.visible=false")).max(), 0)

    def test_its_shadow_is_the_share_that_a_floor_loses(self):
        self.write_coloured_map()
        for normal in [0, 1, 0], [0.3, 1, 0.5]:
            ball = {"type": "sphere", "center": [0.5, 1.5, -0.3], "material": BLACK}
            floor = {"type": "plane", "normal": normal, "material": {"color": 1}}
            view = {
                "camera": AT_THE_ORIGIN,
                "render": {"samples": 1024},
                "environment": {"file": "map.exr", "rotation": 70},
            }

            def mean(*objects, options=(), view=view):
                self.write_scene("scene.json", **view, objects=objects)
                return self.render(*options).mean((0, 1), dtype=float)

            luminance = [0.2126, 0.7152, 0.0722, 0]
            share = 1 - mean(floor, ball) @ luminance / (mean(floor) @ luminance)
            catcher = CATCHER | {"normal": normal}
            self.assert_close(
                mean(catcher, ball, options=("--set", "environment.visible=false")), [0, 0, 0, share], 0.003
            )
            self.assert_close(mean(catcher, ball)[:3] / mean()[:3], 1 - share, 0.003)

    def test_a_mirror_shows_the_shadow(self):
        # From below, a mirror ball two radii up shows the spot under it, from which it hides a quarter of the sky.
        camera = {"type": "orthographic", "position": [0, 0.5, 0], "target": [0, 2, 0], "view_height": 0.001}
        mirror = {"type": "sphere", "center": [0, 2, 0], "material": {"type": "mirror"}}
        self.write_scene("scene.json", camera=camera, objects=[CATCHER, mirror])
        self.assert_close(self.render("--samples", "256")[..., :3].mean(), 0.75, 0.003)

    def test_a_backplate_covers_the_film_behind_the_render(self):
        photograph = np.random.default_rng(2).integers(0, 256, (16, 40, 3), np.uint8)
        self.write_image("photo.png", photograph)
        plain = self.render(output="plain.png")
        laid = self.render("--backplate", "photo.png", output="laid.png")
        self.assert_close(laid[SKY[0] :, SKY[1] :] * 255, photograph[SKY[0] :, SKY[1] + 8 : 32], 0.01)
        self.assert_close(laid[BALL], plain[BALL])
        self.run_program("scene.json", "--backplate", "photo.png", "-o", "photo.png", status=2)


class LampTest(FinishingTest):
    def floor_under(self, *lamps, floor=None):
        objects = [{"type": "plane", "material": floor or {"color": 1}}, *lamps]
        self.write_scene(
            "scene.json", camera=AT_THE_ORIGIN, environment=BLACK, render={"samples": 256}, objects=objects
        )
        return self.render()[..., 0]

    def test_lamps_of_very_different_size_add_up(self):
        def lamp(center, radius, emission):
            return {"type": "sphere", "center": center, "radius": radius, "material": BLACK | {"emission": emission}}

        # A sphere gives L (r / d)^2 cos.
        lit = self.floor_under(lamp([0, 2, 0], 1e-3, 4e6), lamp([3, 4, 0], 1, 10))
        self.assert_close(lit.mean(), 1 + 10 / 25 * 0.8, 0.005)
        self.assert_close(lit, 1.32, 0.15)

    def test_an_ellipsoid_lights_by_its_outline(self):
        # A spheroid with the half-axes a, b, a whose centre is d above gives L a^2 / (d^2 - b^2 + a^2).
        for size in 1e-2, 1:
            transform = {"scale": [-size, size / 2, size], "translate": [0, 2, 0]}
            lit = self.floor_under({"type": "sphere", "transform": transform, "material": BLACK | {"emission": 1}})
            self.assert_close(lit / (size**2 / (4 + 0.75 * size**2)), 1, 0.05)
            self.assert_close(lit.mean() / (size**2 / (4 + 0.75 * size**2)), 1, 0.003)

    def test_squares_light_by_their_form_factor(self):
        (self.folder / "square.obj").write_text("v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n")
        for side, copies in (1e-2, 1), (1e-2, 4), (2, 4):
            # Each has a corner straight above the origin, at a height of 2.
            lamp = {"type": "mesh", "file": "square.obj", "material": BLACK | {"emission": 1}}
            squares = [
                lamp | {"transform": {"scale": side, "rotate": [0, 90 * i, 0], "translate": [0, 2, 0]}}
                for i in range(copies)
            ]
            x = side / np.hypot(side, 2)
            ratio = self.floor_under(*squares) / (copies * x * np.arctan(x) / np.pi)
            self.assert_close(ratio.mean(), 1, 0.003)
            self.assert_close(ratio, 1, 0.1)


class PictureTest(FinishingTest):
    def test_the_lens_blurs_by_its_radius_and_not_at_the_focus(self):
        # A speck at 5 with the focus at 10 is a disc of the lens's radius there, where the picture is 4 high.
        speck = {"type": "sphere", "radius": 0.05, "material": BLACK | {"emission": 1}}
        camera = {"fov": np.degrees(2 * np.arctan(0.2)), "aperture": 1}
        film = {"width": 40, "height": 40, "filter": "box"}
        self.write_scene(
            "scene.json", camera=camera, film=film, environment=BLACK, render={"samples": 2048}, objects=[speck]
        )
        distance = np.hypot(*(np.mgrid[:40, :40] - 19.5))
        sharp, blurred = self.render()[..., 0], self.render("--set", "camera.focus_distance=10")[..., 0]
        self.assertEqual(sharp[distance > 2].max(), 0)
        self.assertEqual(blurred[distance > 12].max(), 0)
        self.assert_close(blurred[distance < 8].mean(), 0.1**2, 5e-4)

    def test_the_clamp_keeps_the_hue_and_is_reported(self):
        self.assertIn("biased", self.run_program("scene.json", "--set", "render.clamp=0.25").stdout)
        self.assert_close(self.read_image("scene.exr")[BALL][:3], np.divide(BALL_COLOR, 2))
        self.assertFalse(self.run_json("scene.json")["biased"])

    def test_layers_hold_the_first_surface(self):
        wall = {
            "type": "plane",
            "name": "wall <é>",
            "point": [0, 0, -70000],
            "normal": [0, 0, 2],
            "material": {"color": 0.3},
        }
        ball = {"type": "sphere", "name": "ball", "radius": 0.9, "material": {"type": "mirror", "color": BALL_COLOR}}
        self.write_scene("scene.json", camera={}, film={"width": 25, "height": 17}, objects=[wall, ball])
        plain = self.render("--half")
        self.render("--layers", "albedo,normal,depth,id", "--half")
        self.assertTrue(np.array_equal(self.channels(*"RGBA"), plain))
        self.assert_close(
            self.channels("albedo.R", "albedo.G", "albedo.B", "Z", "id")[8, 12], [*BALL_COLOR, 4.1, 2], 1e-5
        )
        self.assert_close(self.channels("normal.X", "normal.Y", "normal.Z", "albedo.G")[0, 0], [0, 0, 1, 0.3], 1e-3)
        self.assertGreater(self.channels("normal.X")[8, 15], 0.5)
        depth, ids = self.channels("Z"), self.channels("id")
        self.assertEqual(set(ids.flat), {1, 2})
        self.assert_close(depth[ids == 1], 70005, 0.05)
        names = json.loads(self.open_image("out.exr").spec().getattribute("ibl:objectNames"))
        self.assertEqual(names, {"1": "wall <é>", "2": "ball"})
        self.render("--layers", "depth,id", "--set", "objects=[]")
        self.assert_close(self.channels("Z", "id"), [1e10, 0])

    def test_adaptive_sampling_reaches_its_error_with_fewer_samples(self):
        self.write_coloured_map()
        objects = [{"type": "plane"}, {"type": "sphere", "center": [0, 1, 0]}]
        self.write_scene(
            "scene.json",
            camera={"position": [0, 2, 6], "target": [0, 1, 0]},
            film={"width": 64, "height": 48},
            environment={"file": "map.exr"},
            objects=objects,
        )
        converged = self.render("--samples", "8192", "--seed", "1")[..., :3]
        options = ("--samples", "4096", "--noise", "0.01")
        report = self.run_json("scene.json", *options)
        adaptive = self.read_image("scene.exr")
        error = adaptive[..., :3] / converged - 1
        self.assertLess(np.sqrt(np.mean(error**2)), 0.012)
        self.assert_close(error.mean(), 0, 0.002)
        self.assertLess(report["mean_samples"], 0.7 * report["samples"])
        self.render("--samples", "1024", "--noise", "0.01", "--checkpoint", "state")
        self.assertTrue(np.array_equal(self.render(*options, "--checkpoint", "state"), adaptive))
