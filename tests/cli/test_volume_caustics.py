"""Photons and glints in volumes, against closed forms."""

import numpy as np

from closed_forms import fresnel
from solids import CUBE, GLASS, LEFT, SOLID, TINTED, channel_means, cosine_within, slab
from sunlit import ALBEDO, FLOOR, SunlitTest, looking_down

# The kernels of one lane build fastest, and test_volumes.py runs the same functions at the device's own width.
ONE_LANE = ("--lanes", "1")


def render(samples, bounces):
    return {"samples": samples, "max_bounces": bounces}


class VolumeCausticsTest(SunlitTest):
    def setUp(self):
        super().setUp()
        (self.folder / "cube.obj").write_text(CUBE)

    def test_sunlight_is_bent_and_dimmed_by_nested_volumes(self):
        cosine = self.sun[1]
        glass, water = GLASS | {"ior": 2, "priority": 2}, GLASS | TINTED | {"ior": 1.2, "priority": 3}
        slabs = slab(1, 1.6, glass), slab(1.1, 1.4, water, 90), slab(1.45, 1.55, GLASS | {"priority": 1}, 90)
        self.stage(FLOOR, *slabs, camera=looking_down(2), render=render(1024, 5))
        passed = (1 - fresnel(cosine, 2)) * (1 - fresnel(cosine_within(cosine, 2), 1.2 / 2))
        expected = ALBEDO / np.pi * cosine * passed**2 * LEFT ** (0.3 / cosine_within(cosine, 1.2))
        self.assert_within(self.colors(*ONE_LANE).mean(axis=(0, 1)), expected, 0.02)

    def test_a_lamps_photons_start_in_its_volume(self):
        """They meet a mirror before any surface of the water."""
        water = slab(-1, 3, GLASS | TINTED | {"ior": 1, "priority": 1}, 6)
        lamp = {"type": "sphere", "center": [0, 1, 0], "radius": 0.005, "material": {"color": 0, "emission": 4e4}}
        mirror = slab(1.5, 1.51, {"type": "mirror"}, 0.45)
        # It looks under the mirror, through the side of the water.
        camera = {"type": "orthographic", "position": [8, 2, 0], "target": [0, 0, 0], "view_height": 0.2}
        objects = FLOOR, water, lamp, mirror
        self.stage(*objects, camera=camera, environment={"color": 0}, render=render(1024, 3))
        across = np.linspace(-0.1, 0.1, 65)[1::2]
        x, z = np.meshgrid(across * np.hypot(8, 2) / 2, across)
        x, z = x[..., None], z[..., None]
        lit = sum(y / (x**2 + y**2 + z**2) ** 1.5 * LEFT ** np.sqrt(x**2 + y**2 + z**2) for y in (1, 2))
        seen = ALBEDO * lit * LEFT ** ((3 - x) * np.hypot(8, 2) / 8)
        self.assert_within(self.colors(*ONE_LANE).mean(axis=(0, 1)), seen.mean(axis=(0, 1)), 0.02)

    def test_a_face_of_a_prism_throws_each_colour_to_its_own_place(self):
        (self.folder / "face.obj").write_text("v -.05 1 -.2\nv -.05 1 .2\nv .05 1 .2\nv .05 1 -.2\nf 1 2 3 4\n")
        sine = np.sqrt(1 - self.sun[1] ** 2)
        places = channel_means(lambda ior: -sine / np.sqrt(ior**2 - sine**2), 1.5, 10)
        # Radiance is not scaled at a crossing, so a single face passes 1 / ior² of the light.
        passed = channel_means(lambda ior: (1 - fresnel(self.sun[1], ior)) / ior**2, 1.5, 10)
        camera = looking_down(0.7, x=-0.5) | {"up": [0, 0, -1]}
        for material in GLASS, SOLID:
            with self.subTest(type=material["type"]):
                face = {"type": "mesh", "file": "face.obj", "material": material | {"dispersion": 10}}
                self.stage(FLOOR, face, camera=camera, render=render(256, 2))
                caustic = self.colors(*ONE_LANE).mean(axis=0) / (ALBEDO / np.pi * self.sun[1])
                caustic -= caustic[-1]
                x = -0.5 + np.linspace(-0.35, 0.35, 65)[1::2]
                self.assert_close(x @ caustic / caustic.sum(axis=0), places, 0.004)
                self.assert_within(caustic.mean(axis=0) * 0.7**2, 0.1 * 0.4 * passed, 0.03)

    def test_the_sun_is_dimmed_behind_a_tinted_slab(self):
        camera = {"position": [0, 0, 0], "target": list(self.sun), "fov": 60}
        tinted = slab(1, 1.5, GLASS | TINTED)
        self.stage(tinted, camera=camera, render=render(256, 2))
        cosine = self.sun[1]
        expected = (1 - fresnel(cosine, 1.5)) ** 2 * LEFT ** (0.5 / cosine_within(cosine, 1.5))
        pixel_solid_angle = (2 * np.tan(np.radians(30)) / 32) ** 2
        self.assert_within(self.colors(*ONE_LANE).sum(axis=(0, 1)) * pixel_solid_angle, expected, 0.03)
