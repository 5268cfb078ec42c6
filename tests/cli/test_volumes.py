"""Solids, attenuation, dispersion and nesting, against the formulas of docs/materials.md."""

import base64
import json

import numpy as np

from closed_forms import PlaneTest, compass_map, fresnel, towards
from model_files import write_image
from solids import CUBE, GLASS, LEFT, SOLID, TINTED, channel_means, cosine_within, slab

VIEW = towards(50, 30)
MIRRORED = np.array([-1, 1, -1])
GLOWING_FLOOR = {"type": "plane", "point": [0, -1, 0], "material": {"color": 0, "emission": 1}}
UNBENDING = GLASS | {"ior": 1}


def schlick(cosine, ior):
    f0 = ((ior - 1) / (ior + 1)) ** 2
    return f0 + (1 - f0) * (1 - cosine) ** 5


class VolumeTest(PlaneTest):
    def setUp(self):
        super().setUp()
        (self.folder / "cube.obj").write_text(CUBE)
        self.use_map(compass_map())

    def seen(self, *objects, view=VIEW, environment=None, **render):
        """What the origin sends towards `view`."""
        self.write_scene(
            "scene.json",
            camera={"type": "orthographic", "position": list(10 * np.array(view)), "view_height": 0.001},
            film={"width": 8, "height": 8},
            render={"samples": 1024, "caustics": "paths"} | render,
            environment=environment or {"color": 0},
            objects=list(objects),
        )
        return self.render()[..., :3].mean(axis=(0, 1), dtype=float)

    def test_a_slab_absorbs_along_the_bent_ray_on_every_pass(self):
        left = LEFT ** (0.7 / cosine_within(VIEW[1], 1.5))
        for material, reflected in (GLASS, fresnel(VIEW[1], 1.5)), (SOLID, schlick(VIEW[1], 1.5)):
            with self.subTest(type=material["type"]):
                seen = self.seen(slab(0, 0.7, material | TINTED), environment={"color": 1})
                self.assert_close(seen, reflected + (1 - reflected) ** 2 * left / (1 - reflected * left), 2e-3)

    def test_a_thin_wall_neither_absorbs_nor_bends(self):
        wall = {"type": "plane", "material": SOLID | TINTED | {"solid": False, "dispersion": 5}}
        reflected = schlick(VIEW[1], 1.5)
        expected = reflected * (1 + VIEW * MIRRORED) + (1 - reflected) * (1 - VIEW)
        self.assert_close(self.seen(wall, environment={"file": "map.exr"}), expected, 3e-3)

    def test_past_the_critical_angle_a_solid_reflects_all_untinted(self):
        plane, view = {"type": "plane", "material": SOLID | {"color": 0.3}}, towards(130, 30)
        self.assert_close(self.seen(plane, view=view, environment={"file": "map.exr"}), 1 + view * MIRRORED, 3e-3)

    def test_white_solids_return_all_light(self):
        water = {"type": "sphere", "radius": 2, "material": GLASS | {"ior": 1.33, "priority": 1}}
        for material in SOLID | {"roughness": 0.3}, SOLID | {"roughness": 1}, GLASS | {"roughness": 0.5, "ior": 1.33}:
            with self.subTest(material=material):
                ball = {"type": "sphere", "center": [0.5, 0, 0], "material": material | {"priority": 2}}
                self.assert_close(self.seen(water, ball, environment={"color": 1}, max_bounces=256), 1, 0.015)

    def test_each_colour_bends_by_its_own_indices(self):
        def along_x(ior):
            reflected = fresnel(VIEW[1], ior)
            return 1 - VIEW[0] * (reflected + (1 - reflected) / ior)

        self.use_map(compass_map()[..., [0, 0, 0]])
        plane = {"type": "plane", "material": GLASS | {"dispersion": 10}}
        seen = self.seen(plane, environment={"file": "map.exr"}, samples=16384)
        self.assert_close(seen, channel_means(along_x, 1.5, 10), 2e-3)

    def test_a_crossing_uses_the_ratio_of_the_indices_and_the_smaller_of_equals_holds(self):
        glass, water = GLASS | {"ior": 2, "priority": 1}, GLASS | TINTED | {"ior": 1.2, "priority": 1}
        passed = (1 - fresnel(VIEW[1], 2)) * (1 - fresnel(cosine_within(VIEW[1], 2), 1.2 / 2))
        seen = self.seen(GLOWING_FLOOR, slab(0, 1, glass), slab(0.2, 0.8, water, 50), max_bounces=4)
        self.assert_close(seen, passed**2 * LEFT ** (0.6 / cosine_within(VIEW[1], 1.2)), 3e-3)

    def test_outranked_surfaces_are_no_bounces_four_deep(self):
        inner = [slab(0.1 * i, 1 - 0.1 * i, GLASS | {"ior": 3, "priority": 4 - i}) for i in (1, 2, 3)]
        outer = slab(0, 1, UNBENDING | TINTED | {"priority": 4})
        self.assert_close(self.seen(GLOWING_FLOOR, *inner, outer, max_bounces=2), LEFT ** (1 / VIEW[1]), 1e-3)

    def test_a_volume_that_was_entered_unseen_holds_once_the_higher_ends(self):
        upper, lower = slab(0.4, 1, UNBENDING | {"priority": 2}), slab(0, 0.7, UNBENDING | TINTED | {"priority": 1})
        self.assert_close(self.seen(GLOWING_FLOOR, upper, lower), LEFT ** (0.4 / VIEW[1]), 1e-3)

    def test_a_lamp_in_a_volume_is_dimmed_and_an_outranked_shape_casts_no_shadow(self):
        water = slab(-1, 2, UNBENDING | TINTED | {"priority": 2})
        floor = {"type": "plane", "material": {"color": 1}}
        lamp = {"type": "sphere", "center": [0, 1, 0], "radius": 0.01, "material": {"color": 0, "emission": 1e4}}
        unseen = GLASS | {"priority": 1}
        ball = {"type": "sphere", "center": [0, 0.7, 0], "radius": 0.1, "material": unseen}
        seen = self.seen(water, floor, lamp, ball, slab(0.2, 0.4, unseen), max_bounces=2)
        self.assert_within(seen, LEFT ** (2 / VIEW[1] + 1 - 0.01 * 2 / 3), 5e-3)

    def test_a_texture_on_the_attenuation_colour_tints_the_volume(self):
        write_image(self.folder / "tint.exr", np.full((2, 2, 3), LEFT))
        water = slab(-2, 1, UNBENDING | TINTED | {"attenuation_color": "tint.exr"})
        self.assert_close(self.seen(GLOWING_FLOOR, water), LEFT ** (2 / VIEW[1]), 1e-3)

    def test_two_parts_of_a_model_can_bound_one_volume(self):
        top = np.array([[-50, 0, -50], [0, 0, 50], [50, 0, -50]], np.float32) + np.float32([0, 0.5, 0])
        data = np.concatenate([top, top[::-1] * np.float32([1, 0, 1])]).tobytes()
        volume = {"thicknessFactor": 1, "attenuationColor": list(LEFT), "attenuationDistance": 2}
        extensions = {"ior": {"ior": 1}, "transmission": {"transmissionFactor": 1}, "volume": volume}
        material = {
            "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
            "extensions": {f"KHR_materials_{name}": keys for name, keys in extensions.items()},
        }
        model = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": i}, "material": i} for i in (0, 1)]}],
            "materials": [material, material],
            "accessors": [
                {"bufferView": 0, "byteOffset": start, "componentType": 5126, "count": 3, "type": "VEC3"}
                for start in (0, 36)
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 72}],
            "buffers": [
                {"byteLength": 72, "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}
            ],
        }
        (self.folder / "model.gltf").write_text(json.dumps(model))
        view = towards(10)
        seen = self.seen(GLOWING_FLOOR, {"type": "mesh", "file": "model.gltf"}, view=view)
        self.assert_close(seen, LEFT ** (0.5 / 2 / view[1]), 1e-3)
