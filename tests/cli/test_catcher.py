"""A shadow catcher together with lamps, glass and the denoiser, against closed forms."""

import unittest

import numpy as np

from closed_forms import sun_map
from model_files import write_image
from solids import GLASS, slab
from test_denoise import has_library
from test_lost_light import PANE_PASSES, WALL, LightTest, looking_down

CATCHER = {"type": "plane", "material": {"type": "shadow_catcher"}}
HIDDEN = {"color": 0, "visible": False}


def ball(center, radius, **material):
    return {"type": "sphere", "center": list(center), "radius": radius, "material": material}


class CatcherTest(LightTest):
    def use_sun(self, row):
        texels, direction = sun_map(256, row, 1)
        write_image(self.folder / "sun.exr", texels)
        return direction

    def test_each_light_casts_its_share_of_the_shadow(self):
        """The ball hides the light above, and not the sun, which gives as much."""
        sun = {"type": "directional", "direction": [1, -1, 0], "intensity": 2**0.5}
        point = {"type": "point", "position": [0, 10, 0], "intensity": 100}
        lamp = ball((0, 10, 0), 0.1, color=0, emission=1e4 / np.pi)
        for lights, lamps in ([point], []), ([], [lamp]), ([{"type": "directional"}], []):
            with self.subTest(lights=lights):
                objects = CATCHER, ball((0, 2, 0), 0.5), *lamps
                self.stage(*objects, camera=looking_down(0.1), environment=HIDDEN, lights=[sun, *lights])
                self.assert_close(self.render()[..., 3].mean(), 0.5, 0.01)

    def test_glass_takes_only_what_it_reflects(self):
        self.use_sun(row=2)
        wall = {"type": "plane", "point": [0, 1, 0], "material": WALL}
        for pane, passed in (slab(1, 1.02, GLASS, width=2), PANE_PASSES), (wall, 0.96):
            self.stage(CATCHER, pane, environment={"file": "sun.exr", "visible": False})
            pixels = self.render("--samples", "256")
            self.assert_close((pixels[..., 1] + 1 - pixels[..., 3]).mean(), passed, 0.015)

    def test_a_caustic_brighter_than_the_open_floor_is_colour(self):
        lens = ball((0, 1.5, 0), 1, type="glass")
        self.stage(CATCHER, lens, environment=HIDDEN, lights=[{"type": "directional"}])
        middle = self.render()[15:17, 15:17]
        self.assertEqual(middle[..., 3].max(), 0)
        self.assertGreater(middle[..., :3].min(), 10)

    def test_a_tilted_catcher_has_a_full_shadow_under_a_grazing_sun(self):
        sun = self.use_sun(row=100)
        across = np.cross(sun, [0, 0, 1])
        normal = across * np.cos(0.02) + sun * np.sin(0.02)
        camera = {"type": "orthographic", "position": list(0.3 * normal), "view_height": 0.01}
        objects = CATCHER | {"normal": list(normal)}, ball(5 * sun, 1)
        self.stage(*objects, camera=camera, environment={"file": "sun.exr", "visible": False})
        self.assert_close(self.render("--samples", "1024")[..., 3].mean(), 1, 0.05)

    def test_it_adds_no_noise_to_the_object_above_it(self):
        self.use_sun(row=200)  # below the horizon, so the ball sees it through the catcher
        self.stage(ball((0, 1, 0), 1), camera={"orbit": [90, 0]}, environment={"file": "sun.exr", "visible": False})

        def noise(ground):
            one, other = (self.green("--ground", ground, "--seed", seed)[10:24, 10:22] for seed in "12")
            return np.std(one - other) / one.mean()

        self.assertLess(noise("shadow"), 1.5 * noise("none") + 0.01)

    def test_the_shadow_of_a_product_shot_ends_in_no_edge(self):
        """A low sun throws it out of the picture. Along the way it must fall from 1 to 0 over many pixels."""
        sun = [{"type": "directional", "direction": [4, -1, 0]}]
        camera = {"type": "orthographic", "orbit": [0, 90], "margin": 0.7}
        self.stage(ball((0, 1, 0), 1), camera=camera, environment=HIDDEN, lights=sun)
        shadow = self.render("--ground", "shadow", "--size", "200x200")[100, 132:, 3]
        self.assertGreater(shadow[0], 0.8)
        self.assertEqual(shadow[-1], 0)
        self.assertLess(np.abs(np.diff(shadow)).max(), 0.04)

    @unittest.skipUnless(has_library(), "Open Image Denoise is not installed")
    def test_the_denoiser_leaves_no_dots_in_glass_over_a_background(self):
        self.stage(slab(-1, 0, GLASS), film={"width": 64, "height": 64, "background": 1})
        raw, denoised = (self.render("--samples", "32", *options)[..., 3] for options in ((), ("--denoise",)))
        self.assert_close(denoised.mean(), 0.04, 0.01)  # only the first reflection shows the map
        self.assertLess(denoised.std(), raw.std() / 4)
