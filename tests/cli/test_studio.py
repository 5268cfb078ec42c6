"""Panels, presets, the packshot, white balance, rectangles, hidden objects and round probes."""

import json
from math import asin, atan, cos, pi, radians, sin, sqrt, tan
from pathlib import Path

import numpy as np
import OpenImageIO

from program import ProgramTest

KNOT = str(Path(__file__).parents[2] / "assets" / "knot.ply")
FLOOR = {"type": "plane", "material": {"color": 0.5}}
MIRROR = {"type": "mirror"}
FROM_ABOVE = {"type": "orthographic", "position": [0, 0.5, 0], "target": [0, 0, 0], "view_height": 0.01}
FILM = {"width": 16, "height": 16, "filter": "box"}


def towards(azimuth, elevation):
    azimuth, elevation = radians(azimuth), radians(elevation)
    return [sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation)]


def view_factor(half_width, half_height):
    """Of a rectangle at a distance of 1, straight above the point."""
    x, y = sqrt(1 + half_width**2), sqrt(1 + half_height**2)
    return 2 / pi * (half_width / x * atan(half_height / x) + half_height / y * atan(half_width / y))


class StudioTest(ProgramTest):
    def stage(self, objects=(FLOOR,), panels=(), camera=FROM_ABOVE, film=FILM, **environment):
        light = ({} if environment.keys() & {"file", "preset"} else {"color": 0}) | environment
        light |= {"panels": list(panels)}
        self.write_scene(
            "scene.json", camera=camera, film=film, render={"samples": 256}, environment=light, objects=list(objects)
        )

    def mean(self, *options):
        return self.render(*options)[..., :3].mean(axis=(0, 1), dtype=float)

    def write_map(self, name, texels):
        self.assertTrue(OpenImageIO.ImageBuf(np.ascontiguousarray(texels, np.float32)).write(str(self.folder / name)))

    def assert_within(self, actual, expected, share):
        self.assert_close(np.divide(actual, expected), 1, share)


class PanelTest(StudioTest):
    def test_a_disc_of_any_size_gives_its_light(self):
        for size in 0.05, 3, 100:
            with self.subTest(size):
                level = 1 / sin(radians(size / 2)) ** 2
                self.stage(
                    panels=[
                        {
                            "shape": "disc",
                            "size": size,
                            "direction": [70, 85 if size < 9 else 90],
                            "intensity": level,
                            "softness": 0,
                        }
                    ]
                )
                self.assert_within(self.mean(), 0.5 * sin(radians(85 if size < 9 else 90)), 0.005)

    def test_a_rectangle_gives_its_view_factor(self):
        self.stage(panels=[{"size": [120, 20], "roll": 30, "direction": [0, 90], "softness": 0}])
        self.assert_within(self.mean(), 0.5 * view_factor(tan(radians(60)), tan(radians(10))), 0.005)

    def test_softness_takes_half_of_the_rim(self):
        self.stage(panels=[{"size": 4, "direction": [0, 90], "softness": 0.5}])
        self.assert_within(self.mean(), 0.5 * view_factor(tan(radians(2)), tan(radians(2))) * 0.75**2, 0.01)

    def test_rotation_and_intensity_act_on_the_map_alone(self):
        panel = {"direction": [40, 30], "size": 10, "color": [1, 2, 3]}
        camera = {"position": [0, 0, 0], "target": towards(40, 30), "fov": 2}
        self.stage([], [panel], camera, color=0.25, intensity=2, rotation=100)
        self.assert_close(self.mean(), [1.5, 2.5, 3.5], 1e-5)

    def test_an_edge_is_sharp_in_a_mirror_over_a_tiny_map(self):
        camera = {"position": [0, 0, 1], "target": [0, 0, 0], "fov": 0.16}
        panel = {"direction": [5, 0], "size": 10, "softness": 0}
        self.stage([{"type": "plane", "normal": [0, 0, 1], "material": MIRROR}], [panel], camera)
        row = self.render()[8, :, 0]
        self.assert_close(row[:7], 0)
        self.assert_close(row[9:], 1)

    def test_roll_turns_anticlockwise(self):
        panel = {"direction": [180, 0], "size": [40, 6], "roll": 45, "softness": 0}
        self.stage([], [panel], {"position": [0, 0, 0], "target": [0, 0, -1], "fov": 20})
        pixels = self.render()[..., 0]
        self.assert_close([pixels[3, 12], pixels[12, 3], pixels[3, 3]], [1, 1, 0])

    def test_a_highlight_lands_where_it_was_asked_for(self):
        moved = {"rotate": [10, 20, 30], "scale": [1, 0.8, 1.2]}
        shapes = {"type": "sphere"}, {"type": "rectangle", "size": [3, 3]}, {"type": "mesh", "file": KNOT}
        for shape in shapes:
            for kind in "perspective", "orthographic", "panorama":
                with self.subTest(shape["type"], kind=kind):
                    camera = {"type": kind, "position": [0.3, 0.2, 2.5]}
                    film = FILM | {"width": 400, "height": 200}
                    self.stage([shape | {"material": MIRROR, "transform": moved}], [], camera, film)
                    seen = self.render("--samples", "1", "--layers", "normal", "--set", "render.integrator=raycast")
                    y, x = np.unravel_index(np.argmin(np.abs(seen[..., 4:] @ [0.3, 0.2, 1] - 0.98)), seen.shape[:2])
                    panel = {"highlight": [x + 0.5, y + 0.5], "size": 1, "softness": 0, "intensity": 7}
                    added = "--set", f"environment.panels.+={json.dumps(panel)}", "--set", "render.integrator=raycast"
                    self.assert_close(self.render(*added)[y, x, :3], 7, 1e-4)

    def test_a_printed_scene_has_the_direction(self):
        ball = {"type": "sphere", "material": MIRROR}
        self.stage([ball], [{"highlight": [8, 4], "name": "key"}], {"type": "orthographic"})
        printed = json.loads(self.run_program("scene.json", "--print-scene").stdout)
        self.assertNotIn("highlight", printed["environment"]["panels"][0])
        self.assert_close(printed["environment"]["panels"][0]["direction"], [0, np.degrees(2 * asin(0.5))], 1e-9)
        moved = self.run_program("scene.json", "--set", "environment.panels.key.direction=[1,2]", "--print-scene")
        self.assertEqual(json.loads(moved.stdout)["environment"]["panels"], [{"name": "key", "direction": [1, 2]}])

    def test_faults_name_their_place(self):
        for panel, words in (
            ({"highlight": [1, 1]}, "shows the background"),
            ({"highlight": [100, 1]}, "outside the picture"),
            ({"direction": [0, 0], "size": 180}, "179.99"),
            ({"direction": [0, 0], "color": 1, "temperature": 3000}, "not both"),
            ({}, "direction"),
        ):
            with self.subTest(words):
                self.stage([{"type": "sphere", "radius": 0.1}], [panel], {})
                said = self.run_program("scene.json", status=2).stderr
                self.assertIn(words, said)
                self.assertIn("environment.panels.0", said)

    def test_a_small_panel_is_as_clean_as_the_map_that_it_is_saved_to(self):
        ball = {"type": "sphere", "center": [0, 0.3, 0], "radius": 0.3, "material": {"type": "glass"}}
        panel = {"direction": [30, 50], "size": 3, "shape": "disc", "intensity": 1500}
        camera = {"position": [0, 2, -2], "target": [0, 0.1, 0]}
        self.stage(
            [FLOOR, ball],
            [panel],
            camera,
            FILM | {"width": 48, "height": 48},
            preset="overcast",
            rotation=70,
            intensity=0.5,
        )
        own = self.render("--layers", "variance", "--save-map", "map.exr", output="own.exr")
        saved = "--set", 'environment={"file": "map.exr"}'
        other = self.render("--layers", "variance", "--seed", "1", *saved, output="saved.exr")
        self.run_program("compare", "own.exr", "saved.exr")
        self.assertLess(np.median(own[..., 4:]), 1.3 * np.median(other[..., 4:]))

    def test_a_saved_softbox_is_not_taken_for_a_clipped_sun(self):
        self.stage(panels=[{"direction": [0, 40], "size": 10, "intensity": 30}], preset="dark")
        self.run_program("scene.json", "--save-map", "map.exr")
        self.assertNotIn("clipped", self.run_program("scene.json", "--environment", "map.exr", "-o", "a.exr").stderr)

    def test_a_mistyped_preset_is_told_the_nearest(self):
        self.stage()
        self.assertIn('"studio"', self.run_program("scene.json", "--environment", "studoi", status=2).stderr)

    def test_a_bake_has_the_panels(self):
        self.stage(panels=[{"shape": "disc", "size": 60, "direction": [0, 90], "softness": 0}], color=0.25, intensity=2)
        self.run_program("bake", "scene.json", "-o", "baked", "--size", "16", "--format", "exr")
        self.assert_within(self.read_image("baked/irradiance_py.exr")[15:17, 15:17, :3].mean(), 0.5 + 0.25, 0.01)

    def test_parts_with_other_panels_do_not_merge(self):
        self.stage(panels=[{"direction": [0, 90]}])
        self.render("--sample-range", "0:4", output="a.exr")
        self.render("--sample-range", "4:8", "--set", "environment.panels.0.softness=1", output="b.exr")
        self.run_program("merge", "a.exr", "b.exr", "-o", "whole.exr", status=2)


class PresetTest(StudioTest):
    def hash_of_map(self, *arguments):
        self.run_program(*arguments, "--size", "4x4", "--samples", "1", "-o", "out.exr")
        return self.open_image("out.exr").spec().getattribute("ibl:mapHash")

    def test_each_preset_lights_a_floor_about_as_a_white_sky_does(self):
        self.stage()
        for name in "studio", "packshot", "dark", "overcast", "sunny", "uniform":
            with self.subTest(name):
                self.assert_close(np.log2(self.mean("--environment", name) / 0.5), 0, 1)

    def test_a_model_is_in_the_studio_and_a_file_wins_over_a_name(self):
        self.assertEqual(self.hash_of_map(KNOT), self.hash_of_map("scene.json", "--environment", "studio"))
        self.assertEqual(self.hash_of_map(KNOT, "--environment", "uniform"), self.hash_of_map("scene.json"))
        self.write_map("studio.exr", np.full((2, 4, 3), 2))
        (self.folder / "studio.exr").rename(self.folder / "studio")
        self.stage()
        self.assert_close(self.mean("--environment", "studio"), 1, 1e-5)

    def test_a_batch_takes_presets(self):
        self.run_program("batch", "scene.json", "--environments", "dark", "--environments", "sunny", "-o", "out")
        self.assertLessEqual({"out/scene__dark.exr", "out/scene__sunny.exr"}, self.files())


class PackshotTest(StudioTest):
    def shoot(self, material, *options):
        self.stage([{"type": "sphere", "material": material}], camera={})
        return self.render("--look", "packshot", "--size", "96x96", *options, output="out.png")[..., :3] * 255

    def test_a_matte_object_has_its_own_colour_on_white(self):
        for color in "#c8321e", "#303030", "#2060c0", "#d8d0b8":
            for kind in {"type": "diffuse"}, {"type": "pbr", "roughness": 1}:
                for options in (), ("--view", "200,10", "--no-denoise"):
                    with self.subTest(color, kind=kind, options=options):
                        pixels = self.shoot(kind | {"color": color}, *options)
                        self.assert_close(pixels[32:48, 36:52].mean(axis=(0, 1)), list(bytes.fromhex(color[1:])), 20)
                        self.assert_close([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]], 255, 1e-3)

    def test_white_stands_apart_from_the_background(self):
        inside = self.shoot({"color": 1})[28:68, 28:68]
        self.assertTrue(inside.min() > 200 and inside.max() < 250, (inside.min(), inside.max()))

    def test_other_options_win_and_no_denoiser_means_more_samples(self):
        lost = {"IBL_OIDN_LIBRARY": "nowhere"}
        options = "scene.json", "--size", "8x8", "--background", "black", "--look", "packshot", "--json", "-o", "a.png"
        report = json.loads(self.run_program(*options, env=lost).stdout)
        self.assertEqual((report["denoised"], report["samples"]), (False, 512))
        self.assert_close(self.read_image("a.png")[0, 0, :3], 0)


class WhiteBalanceTest(StudioTest):
    def test_a_temperature_has_its_published_chromaticity(self):
        to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
        for kelvin, expected in (2856, [0.4476, 0.4074]), (6504, [0.3127, 0.3290]):  # CIE A and D65
            self.stage([], [{"direction": [180, 0], "temperature": kelvin}], {"fov": 5})
            xyz = to_xyz @ self.mean()
            self.assert_close([*xyz[:2] / xyz.sum(), xyz[1]], [*expected, 1], 1e-3)

    def test_light_of_that_temperature_looks_white(self):
        self.stage(panels=[{"direction": [0, 90], "size": 90, "temperature": 3200}])
        plain = self.render()
        for value in "3200", "auto":
            with self.subTest(value):
                np.testing.assert_array_equal(self.render("--white-balance", value, "-o", "a.png"), plain)
                self.run_program("merge", "out.exr", "-o", "merged.png")
                for name in "a.png", "merged.png":
                    self.assertLess(np.ptp(self.read_image(name)[..., :3].mean(axis=(0, 1))), 1 / 255)

    def test_auto_follows_a_new_mix_of_the_lights(self):
        # From this height it gives the floor a quarter of its light, as the even map does.
        warm = {"name": "warm", "direction": [0, 14.5], "size": 10, "temperature": 2500, "intensity": 300}
        self.stage([FLOOR | {"material": {"color": [0.6, 0.1, 0.1]}}], [warm], color=1)
        self.render("--layers", "lights")
        self.run_program("relight", "out.exr", "--gain", "warm=0", "--white-balance", "auto", "-o", "auto.png")
        self.run_program("relight", "out.exr", "--gain", "warm=0", "-o", "plain.png")
        self.assert_close(self.read_image("auto.png"), self.read_image("plain.png"), 0.02)

    def test_auto_leaves_a_red_object_red(self):
        self.stage([FLOOR | {"material": {"color": [0.6, 0.1, 0.1]}}], color=1)
        self.assert_close(
            self.render("--white-balance", "auto", output="a.png"), self.render(output="b.png"), 1.1 / 255
        )


class ObjectTest(StudioTest):
    def lamp(self, turn, **keys):
        transform = {"rotate": [turn, 0, 0], "translate": [0, 1, 0]}
        material = {"color": 0, "emission": 3}
        return {"type": "rectangle", "size": [2, 0.5], "material": material, "transform": transform} | keys

    def test_a_rectangle_shines_from_its_front_only(self):
        self.stage([FLOOR, self.lamp(90)])
        self.assert_within(self.mean(), 0.5 * 3 * view_factor(1, 0.25), 0.005)
        self.stage([FLOOR, self.lamp(-90)])
        self.assert_close(self.mean(), 0)

    def test_no_photon_leaves_its_back(self):
        pane = {"type": "sphere", "center": [0, 0.7, 0], "radius": 0.1, "material": {"type": "glass"}}
        self.stage([FLOOR, pane, self.lamp(-90, size=[0.02, 0.02], material={"color": 0, "emission": 1e4})])
        self.assert_close(self.mean(), 0)
        self.assertEqual(self.open_image("out.exr").spec().getattribute("ibl:caustics"), "auto")

    def test_a_hidden_object_lights_and_is_mirrored(self):
        above = FROM_ABOVE | {"position": [0, 5, 0]}
        ball = {"type": "sphere", "center": [0, 1, 0], "radius": 0.5, "material": {"color": 0, "emission": 3}}
        group = {"type": "group", "visible": False, "objects": [ball]}
        for lamp, share in (self.lamp(90, visible=False), view_factor(1, 0.25)), (group, 0.25):
            with self.subTest(lamp["type"]):
                self.stage([FLOOR, lamp], camera=above)
                self.assert_within(self.mean(), 0.5 * 3 * share, 0.005)
                self.stage([FLOOR | {"material": MIRROR}, lamp], camera=above)
                self.assert_close(self.mean(), 3, 1e-5)

    def test_a_hidden_object_is_not_framed(self):
        ball = {"type": "sphere"}
        cameras = []
        for objects in [ball], [ball, self.lamp(0, visible=False, size=[9, 9])]:
            self.stage(objects, camera={"orbit": [10, 20]})
            cameras.append(self.run_json("scene.json", "--samples", "1")["camera"])
        self.assertEqual(*cameras)


class RoundProbeTest(StudioTest):
    def test_a_probe_gives_each_direction_its_colour(self):
        right, up = np.meshgrid((np.arange(128) + 0.5) / 64 - 1, 1 - (np.arange(128) + 0.5) / 64)
        radius = np.hypot(right, up)
        for layout, angle in ("mirror_ball", 2 * np.arcsin(np.minimum(radius, 1))), ("angular", pi * radius):
            ways = np.stack([right / radius * np.sin(angle), up / radius * np.sin(angle), np.cos(angle)], axis=-1)
            self.write_map("probe.exr", (ways + 1) * (radius < 1)[..., None])
            for way in towards(0, 0), towards(70, 20), towards(-120, -35):
                with self.subTest(layout, way=way):
                    self.stage(
                        [], [], {"position": [0, 0, 0], "target": way, "fov": 2}, file="probe.exr", layout=layout
                    )
                    self.assert_close(self.mean("--samples", "4"), np.add(way, 1), 0.01)
