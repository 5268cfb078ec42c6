"""The light that a map casts comes from where docs/scenes.md puts its texels."""

import numpy as np

from closed_forms import PlaneTest, sun_map, unit

IRRADIANCE = np.array([3, 2, 1])
WHITE = {"type": "diffuse", "color": 1}


def turned(direction, degrees):
    """About +Y, so that 90 degrees carry +X to -Z."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]]) @ direction


class MapLightTest(PlaneTest):
    def assert_sun(self, direction, irradiance=IRRADIANCE, **environment):
        """Three planes that lean different ways fix the sun's direction and strength. A fourth faces away."""
        for normal in unit(direction + 0.7 * np.eye(3)):
            seen = self.radiance(WHITE, normal, normal, environment, samples=64)
            self.assert_within(seen, irradiance * (normal @ direction) / np.pi, 0.005)
        self.assert_close(self.radiance(WHITE, -direction, direction, environment, samples=64), 0)

    def test_a_sun_of_one_texel_anywhere(self):
        for name, (x, y) in {
            "high": (300, 40),
            "below": (100, 200),
            "on the seam": (511, 127),
            "zenith": (9, 1),
        }.items():
            with self.subTest(name):
                texels, sun = sun_map(x, y, IRRADIANCE)
                self.use_map(texels)
                self.assert_sun(sun)

    def test_rotation_and_intensity(self):
        texels, sun = sun_map(300, 70, IRRADIANCE)
        self.use_map(texels)
        for degrees in 90, -37:
            with self.subTest(degrees):
                self.assert_sun(turned(sun, degrees), 2.5 * IRRADIANCE, rotation=degrees, intensity=2.5)

    def test_layouts(self):
        texels, sun = sun_map(300, 70, IRRADIANCE)
        self.use_map(texels)
        self.assert_sun(sun, layout="threejs")
        azimuth, level = 2 * np.pi * 300.5 / 512, np.hypot(sun[0], sun[2])
        mitsuba = np.array([level * np.sin(azimuth), sun[1], -level * np.cos(azimuth)])
        self.assert_sun(mitsuba, layout="mitsuba")
        self.assert_sun(turned(mitsuba, 25), layout="mitsuba", rotation=25)
