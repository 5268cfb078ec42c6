"""Rooms, in which the light is learned, and things behind panes."""

import numpy as np

from closed_forms import fresnel, sun_map, texel_directions
from model_files import write_image
from program import ProgramTest
from solids import CUBE, GLASS, LEFT, SOLID, TINTED, cosine_within, slab

ALBEDO = 0.7
PORT_ANGLE = np.radians(15)
#: Of the whole sphere's area.
PORT_SHARE = (1 - np.cos(PORT_ANGLE)) / 2
# The least film that learns from its first sample on. It learns more at the fourth and the sixteenth.
FILM = {"width": 280, "height": 160, "filter": "box"}
TOO_SMALL_TO_LEARN = "--size", "56x32"
VARIANCE = "--layers", "variance"


def sphere_with_port(rows=48, columns=96):
    """An OBJ of the unit sphere, open around +Y."""
    polar, azimuth = np.meshgrid(np.linspace(PORT_ANGLE, np.pi, rows + 1), np.arange(columns) * 2 * np.pi / columns)
    points = np.stack([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)], -1)
    lines = [f"v {x} {y} {z}" for x, y, z in points.reshape(-1, 3)]
    for column in range(columns):
        here, beside = (1 + one % columns * (rows + 1) for one in (column, column + 1))
        lines += [f"f {here + row} {here + row + 1} {beside + row + 1} {beside + row}" for row in range(rows)]
    return "\n".join(lines)


def wall_radiance(flux):
    """In an integrating sphere every point sees every other alike, so all light but the first is even."""
    return ALBEDO**2 * flux / (4 * np.pi**2 * (1 - ALBEDO * (1 - PORT_SHARE)))


class SphereTest(ProgramTest):
    """The camera is inside an integrating sphere, and looks at a part of its wall that no beam reaches."""

    def setUp(self):
        super().setUp()
        (self.folder / "sphere.obj").write_text(sphere_with_port())
        texels, self.to_sun = sun_map(100, 20, irradiance=100)
        write_image(self.folder / "sun.exr", texels)
        self.under_sun = wall_radiance(100 * self.to_sun[1] * np.pi * np.sin(PORT_ANGLE) ** 2)

    def stage(self, environment, scale=1, **sections):
        room = {"type": "mesh", "file": "sphere.obj", "material": {"color": ALBEDO}, "transform": {"scale": scale}}
        camera = {"position": [0, 0, 0], "target": [scale, 0, 0], "fov": 30}
        settings = {"film": FILM, "render": {"samples": 8}, "environment": environment} | sections
        self.write_scene("scene.json", camera=camera, objects=[room], **settings)

    def assert_mean(self, pixels, expected):
        error = np.sqrt(pixels[..., 5].mean() / pixels[..., 5].size)
        self.assertLess(abs(pixels[..., 1].mean(dtype=float) - expected), 0.003 * expected + 4 * error)

    def assert_right_and_cleaner(self, expected, factor):
        guided, unguided = self.render(*VARIANCE), self.render(*VARIANCE, *TOO_SMALL_TO_LEARN)
        self.assert_mean(guided, expected)
        self.assertLess(factor * guided[..., 5].mean(), unguided[..., 5].mean())

    def test_under_a_sun_at_any_scale(self):
        for scale in 1, 1e-3, 1e4:
            with self.subTest(scale):
                self.stage({"file": "sun.exr"}, scale)
                self.assert_right_and_cleaner(self.under_sun, 3)

    def test_under_a_sky_of_one_colour(self):
        self.stage({"color": 1})
        self.assert_right_and_cleaner(ALBEDO * PORT_SHARE / (1 - ALBEDO * (1 - PORT_SHARE)), 3)

    def test_under_a_panel(self):
        size = 6
        panel = {"direction": [0, 90], "shape": "disc", "size": size, "softness": 0, "intensity": 1e4}
        self.stage({"color": 0, "panels": [panel]})
        irradiance = 1e4 * np.pi * np.sin(np.radians(size / 2)) ** 2
        self.assert_right_and_cleaner(wall_radiance(irradiance * np.pi * np.sin(PORT_ANGLE) ** 2), 3)

    def test_with_a_lamp(self):
        cone = {"inner_cone_angle": 0, "outer_cone_angle": 15}
        spot = {"type": "spot", "position": [0, 0, 0], "direction": [0, -1, 0], "intensity": 100} | cone
        self.stage({"color": 0}, lights=[spot])
        # The light falls to the rim of the cone as the square of the cosine's distance, which leaves a third.
        self.assert_right_and_cleaner(wall_radiance(100 * 2 * np.pi * (1 - np.cos(np.radians(15))) / 3), 3)

    def test_the_variance_is_true_and_other_seeds_raise_no_alarm(self):
        self.stage({"file": "sun.exr"})
        for seed in range(4):
            pixels = self.render(*VARIANCE, "--seed", str(seed), output=f"{seed}.exr")
            self.assert_close(((pixels[..., 1] - self.under_sun) ** 2).mean() / pixels[..., 5].mean(), 1, 0.1)
            for other in range(seed):
                self.run_program("compare", f"{seed}.exr", f"{other}.exr")

    def test_threads_regions_kernels_parts_and_resuming_change_no_bit(self):
        self.stage({"file": "sun.exr"}, render={"samples": 20})
        whole = self.render()
        np.testing.assert_array_equal(self.render(env={"POCL_MAX_PTHREAD_COUNT": "1"}), whole)
        np.testing.assert_array_equal(self.render("--region", "30,20,40,10"), whole[20:30, 30:70])
        np.testing.assert_array_equal(self.render("--kernels", "special"), whole)
        self.render("--samples", "6", "--checkpoint", "state")
        np.testing.assert_array_equal(self.render("--checkpoint", "state"), whole)
        self.render("--sample-range", "0:7", output="a.exr")
        self.render("--sample-range", "7:20", output="b.exr")
        self.run_program("merge", "a.exr", "b.exr", "-o", "merged.exr")
        np.testing.assert_allclose(self.read_image("merged.exr")[..., :4], whole, rtol=1e-5)


class PaneTest(ProgramTest):
    """A dark floor lies under a wide slab of glass, and so throws next to no light back at it."""

    FLOOR = 0.002

    def floor_under(self, *panes, caustics):
        (self.folder / "cube.obj").write_text(CUBE)
        self.write_scene(
            "scene.json",
            camera={"type": "orthographic", "position": [0, 0.5, 0], "target": [0, 0, 0], "view_height": 0.5},
            film={"width": 32, "height": 32},
            render={"samples": 256, "caustics": caustics},
            environment={"file": "map.exr"},
            objects=[{"type": "plane", "material": {"color": self.FLOOR}}, *panes],
        )
        return self.render()[..., :3] * np.pi / self.FLOOR

    def test_a_sun_is_as_clean_as_in_the_open(self):
        texels, to_sun = sun_map(100, 60, irradiance=1)
        write_image(self.folder / "map.exr", texels)
        reflectance, cosine = fresnel(to_sun[1], 1.5), to_sun[1]
        left = LEFT ** (0.2 / cosine_within(cosine, 1.5))
        cases = {
            "one pane": ([slab(1, 1.2, GLASS)], (1 - reflectance) / (1 + reflectance)),
            "two panes": ([slab(1, 1.2, GLASS), slab(1.3, 1.4, GLASS)], (1 - reflectance) / (1 + 3 * reflectance)),
            "tinted": ([slab(1, 1.2, GLASS | TINTED)], (1 - reflectance) ** 2 * left / (1 - (reflectance * left) ** 2)),
        }
        for name, (panes, passed) in cases.items():
            for caustics in "auto", "paths":
                with self.subTest(name, caustics=caustics):
                    # Only chance finds the light that is reflected within, which is less than this.
                    usual = np.median(self.floor_under(*panes, caustics=caustics), axis=(0, 1))
                    self.assert_close(usual / (cosine * passed), 1, 0.015)

    def test_the_estimators_agree_on_a_wide_light_through_any_glass(self):
        directions, solid_angles = texel_directions(256, 128)
        radiance = np.exp(60 * (directions[..., 1] - 1))
        write_image(self.folder / "map.exr", np.repeat(radiance[..., None], 3, -1))
        cosines = directions[..., 1].clip(min=0.01)
        reflectance = fresnel(cosines, 1.5)
        expected = np.sum(radiance * cosines * solid_angles * (1 - reflectance) / (1 + reflectance))
        for name, material in ("glass", GLASS), ("pbr", SOLID):
            for caustics in "auto", "paths":
                with self.subTest(name, caustics=caustics):
                    pixels = self.floor_under(slab(1, 1.2, material), caustics=caustics)
                    self.assert_close(pixels.mean() / expected, 1, 0.005)
                    self.assertLess(np.median(np.abs(pixels / expected - 1)), 0.03)
