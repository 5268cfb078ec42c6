"""Light that default settings must neither lose nor make, against closed forms."""

import base64
import json

import numpy as np

from model_files import write_gltf, write_image
from program import ProgramTest
from solids import CUBE, GLASS, slab

DARK = {"color": 0}
WALL = {"type": "pbr", "color": 1, "roughness": 0, "transmission": 1}
PANE_PASSES = 0.96 / 1.04


def floor(albedo=0.01):
    return {"type": "plane", "material": {"color": albedo}}


def looking_down(height, y=0.3):
    return {"type": "orthographic", "position": [0, y, 0], "target": [0, 0, 0], "view_height": height}


class LightTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "cube.obj").write_text(CUBE)

    def stage(self, *objects, **sections):
        plain = {"camera": looking_down(1), "film": {"width": 32, "height": 32, "filter": "box"}, "render": {}}
        self.write_scene("scene.json", objects=objects, **plain | sections)

    def green(self, *options):
        return self.render(*options)[..., 1].astype(float)


class BouncesTest(LightTest):
    def setUp(self):
        super().setUp()
        self.stage(*(slab(-i - 0.5, -i, GLASS) for i in range(10)))

    def test_ten_panes_vanish_under_even_light(self):
        self.assert_close(self.green().mean(), 1, 0.003)
        self.assertIsNone(self.run_json("scene.json")["light_cut"])

    def test_a_limit_that_cuts_light_is_reported(self):
        limit = "--set", "render.max_bounces=12"
        self.assert_close(self.run_json("scene.json", *limit)["light_cut"], 1 - self.green(*limit).mean(), 0.03)
        self.assertIn("max_bounces cuts about", self.run_program("scene.json", *limit).stdout)
        self.assertNotIn("cuts", self.run_program("scene.json", "--set", "render.max_bounces=500").stdout)

    def test_a_closed_room_of_high_albedo_has_all_its_light(self):
        room = {"type": "sphere", "radius": 3, "material": {"color": 0.95, "emission": 0.05}}
        self.stage(room, environment=DARK)
        self.assert_close(self.green().mean(), 1, 0.02)


class LightsBehindGlassTest(LightTest):
    POINT = ({"type": "point", "position": [0, 1, 0], "intensity": 100 * np.pi},)

    def under_point(self):
        x, z = np.meshgrid(*[(np.arange(32) + 0.5) / 32 - 0.5] * 2)
        return (x**2 + z**2 + 1) ** -1.5

    def test_a_light_in_solid_glass_keeps_its_power(self):
        for ior in 1.5, 2.4:
            ball = {"type": "sphere", "center": [0, 1, 0], "radius": 0.05, "material": GLASS | {"ior": ior}}
            self.stage(floor(), ball, environment=DARK, lights=self.POINT)
            self.assert_close((self.green("--samples", "256") / self.under_point()).mean(), 1, 0.02)

    def test_a_light_in_a_bulb_is_as_clean_as_a_bare_one(self):
        bulb = {"type": "sphere", "center": [0, 1, 0], "radius": 0.05, "material": WALL}
        self.stage(floor(), bulb, environment=DARK, lights=self.POINT)
        ratio = self.green() / self.under_point()
        self.assert_close(ratio.mean(), 1, 0.01)
        self.assertLess(ratio.std(), 0.05)

    def test_a_distant_pane_passes_a_directional_light(self):
        sun = [{"type": "directional", "intensity": 100 * np.pi}]
        self.stage(floor(), slab(30, 30.01, GLASS), camera=looking_down(0.01), environment=DARK, lights=sun)
        self.assert_close(self.green().mean(), PANE_PASSES, 0.03)

    def test_a_highlight_behind_glass_survives_dispersion_and_a_dome(self):
        write_image(self.folder / "dark.exr", np.full((8, 16, 3), 1e-6))
        metal = {"type": "plane", "material": {"type": "pbr", "metallic": 1, "color": 0.1, "roughness": 0.3}}
        sections = {"environment": {"file": "dark.exr"}, "lights": [{"type": "directional"}]}
        self.stage(metal, **sections)
        bare = self.green().mean()
        for glass, options in ({"dispersion": 0.33}, ()), ({}, ("--set", "environment.ground.height=1.7")):
            self.stage(metal, slab(1, 1.01, GLASS | glass), **sections)
            self.assert_close(self.green(*options).mean() / bare, PANE_PASSES, 0.04)

    def test_a_mostly_dark_emissive_texture_is_as_clean_as_its_bright_part(self):
        texels = np.zeros((64, 64, 3))
        texels[32, 32] = 1
        write_image(self.folder / "atlas.exr", texels)
        write_gltf(self.folder / "card.gltf", [{}])
        material = {"color": 0, "emission": {"file": "atlas.exr", "factor": 100 * np.pi * 32**2}}
        transform = {"rotate": [90, 0, 0], "translate": [0, 1, 0]}
        self.stage(floor(), {"type": "mesh", "file": "card.gltf", "material": material, "transform": transform})
        ratio = self.green("--set", "environment.color=0") / self.under_point() ** (4 / 3)
        self.assert_close(ratio.mean(), 1, 0.02)
        self.assertLess(ratio.std(), 0.2)


class SurfacesTest(LightTest):
    def test_a_camera_in_a_volume_sees_through_its_medium(self):
        water = GLASS | {"ior": 1, "attenuation_color": 0.1, "attenuation_distance": 5}
        camera = {"position": [0, 0, 0], "target": [0, -1, 0], "fov": 2}
        for volume in {"type": "sphere", "radius": 5, "material": water}, slab(-5, 5, water):
            self.stage(volume, camera=camera)
            self.assert_close(self.green().mean(), 0.1, 1e-3)

    def test_a_normal_that_points_inwards_makes_no_light(self):
        write_image(self.folder / "inwards.exr", np.tile([0.6, 0.5, 0.0], (2, 2, 1)))
        self.stage({"type": "plane", "material": {"color": 1, "normal": "inwards.exr"}})
        self.assert_close(self.green().mean(), 1, 0.03)

    def test_a_decal_wins_against_the_surface_that_it_lies_on(self):
        def unlit(color, mode):
            factors = {"baseColorFactor": [color] * 3 + [1]}
            return {"pbrMetallicRoughness": factors, "alphaMode": mode, "extensions": {"KHR_materials_unlit": {}}}

        nodes = [{"mesh": 0, "scale": [0.7, 0.9, 1]}, {"mesh": 1}]
        write_gltf(self.folder / "decal.gltf", [unlit(0.25, "MASK"), unlit(1, "OPAQUE")], nodes=nodes)
        self.stage({"type": "mesh", "file": "decal.gltf"}, camera={"position": [1, 2, 4], "fov": 8})
        self.assert_close(self.green(), 0.25, 1e-6)

    def test_glass_on_a_floor_is_as_glass_just_above_it(self):
        means = []
        for gap in 0, 1e-3:
            self.stage(floor(0.8), slab(gap, 0.2, GLASS, width=0.8), camera={"position": [1, 2, 2], "fov": 12})
            means.append(self.green().mean())
        self.assert_close(*means, 0.01)

    def test_glass_made_by_transmission_does_not_hide_the_lower_half_of_the_map(self):
        texels = np.zeros((32, 64, 3))
        texels[16:] = 1
        write_image(self.folder / "below.exr", texels)
        ceiling = {"type": "plane", "point": [0, 1, 0], "material": {"color": 0.01}}
        camera = {"type": "orthographic", "position": [0, 0.5, 0], "target": [0, 1, 0]}
        wall = {"type": "plane", "material": WALL | {"specular": 0}}
        self.stage(wall, ceiling, camera=camera, environment={"file": "below.exr"})
        self.assert_close(self.green().mean(), 0.01, 2e-4)


class CutawayTest(LightTest):
    """One-sided cards make a floor at y = 0 and a ceiling at y = 1, under a directional light."""

    UP, DOWN = ([sign * 0.5**0.5, 0, 0, 0.5**0.5] for sign in (-1, 1))

    def stage_room(self, *furniture, y):
        matte = {"metallicFactor": 0, "baseColorFactor": [0.01] * 3 + [1]}
        material = {"pbrMetallicRoughness": matte, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}
        ceiling = {"mesh": 0, "rotation": self.DOWN, "translation": [0, 1, 0], "scale": [9, 9, 1]}
        ground = {"mesh": 0, "rotation": self.UP, "scale": [9, 9, 1]}
        write_gltf(self.folder / "room.gltf", [material], nodes=[ground, ceiling])
        sun = {"type": "directional", "direction": [1, -1, 0], "intensity": 100 * np.pi * 2**0.5}
        room = {"type": "mesh", "file": "room.gltf"}
        self.stage(room, *furniture, camera=looking_down(0.1, y), environment=DARK, lights=[sun])

    def test_a_face_that_the_camera_looks_through_casts_no_shadow(self):
        self.stage_room(y=5)
        self.assert_close(self.green(), 1, 0.01)

    def test_from_inside_no_light_leaks(self):
        self.stage_room(y=0.5)
        self.assert_close(self.green(), 0, 1e-3)

    def test_furniture_keeps_its_back_and_its_shadow(self):
        """A light inside a closed piece would shine out through a face that was cut away."""
        corners = np.array([line.split()[1:] for line in CUBE.splitlines()[:8]], "<f4")
        quads = np.array([line.split()[1:] for line in CUBE.splitlines()[8:]], int) - 1
        data = corners[quads[:, [0, 1, 2, 0, 2, 3]].ravel()].tobytes()
        box = {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
            "materials": [{}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "nodes": [{"mesh": 0, "scale": [0.4] * 3, "translation": [-0.5, 0.5, 0]}],
        }
        (self.folder / "box.gltf").write_text(json.dumps(box))
        self.stage_room({"type": "mesh", "file": "box.gltf"}, y=5)
        lamp = '[{"type": "point", "position": [-0.5, 0.5, 0], "intensity": 1000}]'
        self.assert_close(self.green("--set", f"lights={lamp}"), 0)
