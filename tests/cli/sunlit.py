"""What the tests of caustics share: a floor, a mirror wall at x = -1, and a sun that shines on both from +X."""

import numpy as np

from closed_forms import PlaneTest, sun_map

ALBEDO = 0.5
# It reflects no blue, so that channel holds the direct light alone.
TINT = np.array([0.9, 0.5, 0])
MIRROR = {"type": "mirror", "color": list(TINT)}
FLOOR = {"type": "plane", "material": {"type": "diffuse", "color": ALBEDO}}
WALL = {"type": "plane", "point": [-1, 0, 0], "normal": [1, 0, 0], "material": MIRROR}
# One unit high and wide.
PANEL = {"type": "mesh", "file": "panel.obj", "material": MIRROR}
BALL = {"type": "sphere", "center": [0, 0.3, 0], "radius": 0.3, "material": {"type": "glass"}}
PATHS = ("--set", "render.caustics=paths")


def looking_down(height, x=0.0, y=0.9):
    return {"type": "orthographic", "position": [x, y, 0], "target": [x, 0, 0], "view_height": height}


class SunlitTest(PlaneTest):
    def setUp(self):
        super().setUp()
        (self.folder / "panel.obj").write_text("v -1 0 -.5\nv -1 1 -.5\nv -1 1 .5\nv -1 0 .5\nf 1 2 3 4\n")
        self.use_sun(512)

    def use_sun(self, map_width):
        """One texel of unit irradiance, about 45 degrees high."""
        self.texels, self.sun = sun_map(map_width // 2, map_width // 8, 1, map_width)
        self.use_map(self.texels)

    def stage(self, *objects, **sections):
        defaults = {
            "camera": looking_down(1),
            "film": {"width": 32, "height": 32, "filter": "box"},
            "render": {"samples": 64},
            "environment": {"file": "map.exr"},
        }
        self.write_scene("scene.json", objects=list(objects), **defaults | sections)

    def estimator_of(self, name):
        return self.open_image(name).spec().getattribute("ibl:caustics")

    def render_by(self, estimator, *options, output="out.exr", env=None):
        """Fails unless that estimator ran."""
        pixels = self.render(*options, output=output, env=env)
        self.assertEqual(self.estimator_of(output), estimator)
        return pixels

    def colors(self, *options):
        return self.render_by("auto", *options)[..., :3].astype(float)

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected)
