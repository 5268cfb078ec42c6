"""Caustics and glints against their closed forms."""

import numpy as np

from closed_forms import fresnel, schlick_lobe, unit
from sunlit import ALBEDO, FLOOR, MIRROR, PANEL, PATHS, TINT, WALL, SunlitTest, looking_down

SLAB = [
    {"type": "plane", "point": [0, 1, 0], "normal": [0, -1, 0], "material": {"type": "glass"}},
    {"type": "plane", "point": [0, 1.1, 0], "material": {"type": "glass"}},
]
# Both see nothing but the floor, in the mirror.
FACING_WALL = {"position": [-0.9, 0.9, 0], "target": [-1, 0.85, 0]}
FACING_PANEL = {"type": "orthographic", "position": [-0.8, 0.6, 0], "target": [-1, 0.4, 0], "view_height": 0.5}
LAMP = np.array([0, 1, 0])
MANY = ("--samples", "2048")


def bounces(count):
    return "--set", f"render.max_bounces={count}"


def mirrored_light(colors):
    """Red and green less the direct light, as if the mirror were white."""
    return (colors[..., :2] - colors[..., 2:]) / TINT[:2]


def blocks(values):
    """The means of 8 x 8 pixels."""
    return values.reshape(len(values) // 8, 8, values.shape[1] // 8, 8, -1).mean(axis=(1, 3))


class SunTest(SunlitTest):
    def sunlit_floor(self):
        return ALBEDO / np.pi * self.sun[1]

    def through_slab(self):
        """With no bounce to spare for reflections inside it."""
        return self.sunlit_floor() * (1 - fresnel(self.sun[1], 1.5)) ** 2

    def test_an_endless_mirror_lights_the_floor_as_a_second_sun(self):
        self.stage(FLOOR, WALL, camera=looking_down(4, x=-0.5), film={"width": 8, "height": 64, "filter": "box"})
        for lanes in "1", "8", "16":
            with self.subTest(lanes=lanes):
                caustic = mirrored_light(self.colors(*MANY, "--lanes", lanes))
                self.assert_within(caustic.mean(axis=(0, 1)), self.sunlit_floor(), 0.01)
                self.assert_within(blocks(caustic), self.sunlit_floor(), 0.25)

    def test_a_panel_throws_all_that_it_catches_on_its_patch(self):
        self.stage(FLOOR, PANEL, camera=looking_down(2, x=-0.5, y=2))
        for lanes in "1", "8", "16":
            with self.subTest(lanes=lanes):
                caustic = mirrored_light(self.colors(*MANY, "--lanes", lanes))
                self.assert_within(caustic.mean(axis=(0, 1)) * 2**2, ALBEDO / np.pi * self.sun[0], 0.01)
                self.assert_within(caustic[10:22, 10:22].mean(axis=(0, 1)), self.sunlit_floor(), 0.01)
                caustic[7:25, 7:26] = 0  # the patch, and a pixel around it
                self.assert_close(caustic, 0)

    def test_a_slab_passes_what_fresnel_leaves(self):
        self.stage(FLOOR, *SLAB, camera=looking_down(8))
        self.assert_within(self.colors("--samples", "8192", *bounces(3)).mean(axis=(0, 1)), self.through_slab(), 0.01)

    def test_a_panel_shows_its_own_caustic(self):
        self.stage(FLOOR, PANEL, camera=FACING_PANEL)
        seen = self.colors(*MANY).mean(axis=(0, 1))
        self.assert_within(seen[:2], (TINT * (1 + TINT))[:2] * self.sunlit_floor(), 0.01)

    def glossy_floor_by_panel(self, roughness):
        """The camera looks at the sun's image in the panel, by way of the floor. Returns what the floor makes of it."""
        metal = {"type": "pbr", "color": 1, "metallic": 1, "roughness": roughness}
        camera = {"type": "orthographic", "position": [1.5, 2, 0], "target": [-0.5, 0, 0], "view_height": 0.5}
        self.stage(FLOOR | {"material": metal}, PANEL, camera=camera, render={"max_bounces": 2, "multiscatter": False})
        return schlick_lobe(unit(np.array([1, 1, 0])), self.sun * [-1, 1, 1], roughness, 1) * self.sun[1]

    def test_a_glossy_floor_shows_the_sun_in_a_mirror_cleanly(self):
        self.use_sun(2048)
        expected = self.glossy_floor_by_panel(0.25)
        caustic = mirrored_light(self.colors("--samples", "8192"))
        self.assert_within(caustic.mean(axis=(0, 1)), expected, 0.01)
        self.assertLess(caustic.std(), mirrored_light(self.render("--samples", "8192", *PATHS)[..., :3]).std() / 2)

    def test_a_glossy_floor_shares_a_large_sun_with_photons_and_loses_none(self):
        self.use_sun(128)
        self.glossy_floor_by_panel(0.3)
        paths = mirrored_light(self.render(*MANY, *PATHS)[..., :3].astype(float))
        self.assert_within(mirrored_light(self.colors(*MANY)).mean(), paths.mean(), 0.01)

    def test_a_slabs_caustic_shows_in_a_mirror(self):
        # It covers the sun from all the floor in view, and leaves the panel in the light.
        corners = "".join(f"v {x} {y} {z}\n" for y in (2, 2.05) for x, z in ((1, -0.3), (2, -0.3), (2, 0.3), (1, 0.3)))
        (self.folder / "slab.obj").write_text(corners + "f 1 2 3 4\nf 8 7 6 5\n")
        self.stage(
            FLOOR, PANEL, {"type": "mesh", "file": "slab.obj", "material": {"type": "glass"}}, camera=FACING_PANEL
        )
        # The slab's upper edge shades the panel's foot, which the last rows show.
        seen = self.colors(*MANY, *bounces(4))[:-4, :, :2]
        expected = (TINT * (self.through_slab() + TINT * self.sunlit_floor()))[:2]
        self.assert_within(seen.mean(axis=(0, 1)), expected, 0.01)
        # The slab is far from all that is seen, and must get its photons all the same.
        self.assert_within(np.median(seen, axis=(0, 1)), expected, 0.05)

    def test_max_bounces_cuts_a_caustic_where_it_does_for_paths(self):
        self.use_sun(64)  # large enough for paths to find
        for objects, camera, needed, caustic_in in (
            ([WALL], looking_down(1), 2, mirrored_light),
            (SLAB, looking_down(1), 3, np.asarray),
            ([WALL, *SLAB], FACING_WALL, 4, np.asarray),
        ):
            self.stage(FLOOR, *objects, camera=camera)
            for estimator, options in ("auto", ()), ("paths", PATHS):
                with self.subTest(needed=needed, estimator=estimator):
                    cut, whole = (self.render_by(estimator, *options, *bounces(n)) for n in (needed - 1, needed))
                    self.assert_close(caustic_in(cut[..., :3]), 0)
                    self.assertGreater(caustic_in(whole[..., :3]).mean(), self.sunlit_floor() / 4)

    def assert_cleaner_than_paths(self, *options):
        noise = [self.render(*MANY, *options, *estimator)[..., 0].std() for estimator in ((), PATHS)]
        self.assertLess(noise[0], noise[1] / 10)

    def test_a_close_up_of_a_panels_caustic_is_clean(self):
        self.stage(FLOOR, PANEL, camera=looking_down(0.75, x=-0.5))
        self.assert_cleaner_than_paths()

    def test_a_close_up_of_an_endless_mirrors_caustic_is_clean(self):
        self.stage(FLOOR, WALL)
        self.assert_cleaner_than_paths()

    def test_a_close_up_of_a_slabs_caustic_is_clean(self):
        self.stage(FLOOR, *SLAB)
        self.assert_cleaner_than_paths(*bounces(3))

    def test_a_glint_keeps_its_energy_in_its_own_pixels(self):
        camera = {"type": "orthographic", "position": [0, 5, 0], "view_height": 2}
        self.stage({"type": "sphere", "material": MIRROR}, camera=camera)
        colors = self.colors("--samples", "256")
        # A mirror ball sends what it catches, pi r^2, evenly in all directions.
        self.assert_within(colors.mean(axis=(0, 1))[:2] * 2**2, TINT[:2] / 4, 0.02)
        x, _, z = (unit(self.sun + np.array([0, 1, 0])) + 1) * 16
        reach = 16 * np.pi / 256 / 2 * 1.1  # a texel's angle, halved by the reflection, with room for the curve
        colors[int(z - reach) : int(z + reach) + 1, int(x - reach) : int(x + reach) + 1] = 0
        self.assert_same(colors, 0)


class LampTest(SunlitTest):
    def check(self, lamp, irradiance):
        """`irradiance(distance, cosine)` is what the lamp's image in the panel gives the floor."""
        glowing = {"material": {"type": "diffuse", "color": 0, "emission": 1000}}
        self.stage(FLOOR, PANEL, lamp | glowing, camera=looking_down(1, x=-0.4), environment={"color": 0})
        x, z = np.meshgrid(*[(np.arange(32) + 0.5) / 32 - 0.5] * 2)
        distance = np.sqrt((x - 0.4 + 2) ** 2 + LAMP[1] ** 2 + z**2)
        expected = ALBEDO / np.pi * 1000 * irradiance(distance, LAMP[1] / distance)
        caustic = mirrored_light(self.colors(*MANY))
        self.assert_within(caustic.mean(axis=(0, 1)), expected.mean(), 0.01)
        self.assert_within(blocks(caustic), blocks(expected), 0.25)

    def test_a_mirror_doubles_a_small_ball(self):
        lamp = {"type": "sphere", "center": LAMP.tolist(), "radius": 0.02}
        self.check(lamp, lambda distance, cosine: np.pi * 0.02**2 * cosine / distance**2)

    def test_a_mirror_doubles_a_small_triangle(self):
        (self.folder / "lamp.obj").write_text("v -.01 0 -.01\nv .02 0 -.01\nv -.01 0 .02\nf 1 2 3\n")
        lamp = {"type": "mesh", "file": "lamp.obj", "transform": {"translate": LAMP.tolist()}}
        self.check(lamp, lambda distance, cosine: 0.03**2 / 2 * cosine**2 / distance**2)
