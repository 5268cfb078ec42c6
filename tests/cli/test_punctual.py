"""Directional, point and spot lights, and glTF's single-sided faces, against closed forms."""

import base64
import json

import numpy as np

from sunlit import ALBEDO, FLOOR, PANEL, PATHS, TINT, SunlitTest, looking_down

DARK = {"color": 0}
X, Z = np.meshgrid(*[(np.arange(32) + 0.5) / 32 - 0.5] * 2)


class PunctualTest(SunlitTest):
    def check(self, light, irradiance):
        """`irradiance(x, z)` is what the light gives a floor. The panel adds what it would give the floor's image."""
        self.stage(FLOOR, PANEL, camera=looking_down(0.5, x=-0.7), environment=DARK, lights=[light])
        colors = self.colors("--samples", "32768") * np.pi / ALBEDO
        x, z = X / 2 - 0.7, Z / 2
        np.testing.assert_allclose(colors[..., 2], irradiance(x, z), rtol=0.005)
        self.assert_within((colors[..., 0] - colors[..., 2]).mean() / TINT[0], irradiance(-2 - x, z).mean(), 0.01)

    def test_a_directional_light_and_its_mirror_image(self):
        self.check({"type": "directional", "direction": [-4, -3, 0], "intensity": 2}, lambda x, z: 1.2 + 0 * x)

    def test_a_point_light_and_its_mirror_image(self):
        self.check({"type": "point", "position": [0, 1, 0], "intensity": 3}, lambda x, z: 3 / (x**2 + z**2 + 1) ** 1.5)

    def test_a_spot_light_fades_to_its_rim_in_a_mirror_too(self):
        def irradiance(x, z):
            cosine = (x**2 + z**2 + 1) ** -0.5
            return cosine**2 * cosine**3

        self.check({"type": "spot", "position": [0, 1, 0], "outer_cone_angle": 90}, irradiance)

    def test_paths_warns_of_the_caustics_that_it_lacks(self):
        self.stage(FLOOR, PANEL, environment=DARK, lights=[{"type": "point", "position": [0, 1, 0]}])
        self.assertIn("no caustics", self.run_program("scene.json", *PATHS).stderr)

    def test_a_key_of_another_type_is_refused(self):
        self.stage(FLOOR, lights=[{"type": "point", "direction": [0, 1, 0]}])
        self.assertIn("lights.0.direction", self.run_program("scene.json", status=2).stderr)


class ModelTest(SunlitTest):
    def write_card(self, *faces, light=None):
        """Each face is a large triangle on y = 0: whether it faces up, and its material."""
        up = np.array([[-9, 0, 9], [9, 0, 9], [0, 0, -9]], np.float32)
        data = up.tobytes() + up[::-1].tobytes()
        document = {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": 72, "uri": "data:;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": 72}],
            "accessors": [
                {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": "VEC3"}
                for offset in (36, 0)
            ],
            "materials": [material for _, material in faces],
            "meshes": [
                {"primitives": [{"attributes": {"POSITION": int(f[0])}, "material": i} for i, f in enumerate(faces)]}
            ],
            "nodes": [{"mesh": 0}],
        }
        if light:
            document["extensions"] = {"KHR_lights_punctual": {"lights": [light]}}
            document["nodes"].append({"translation": [0, 1, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}})
        (self.folder / "card.gltf").write_text(json.dumps(document))

    def seen(self, *copies, y=0.9):
        cards = [{"type": "mesh", "file": "card.gltf", "transform": transform} for transform in copies]
        self.stage(*cards, camera=looking_down(1, y=y), environment={"color": [0, 0, 1]})
        return self.render("--set", "render.max_bounces=0")[..., :3].mean(axis=(0, 1)).round(3).tolist()

    def test_the_camera_sees_the_face_that_looks_at_it(self):
        red, green = {"emissiveFactor": [1, 0, 0]}, {"emissiveFactor": [0, 1, 0]}
        for copies in [{}], [{"scale": [-1, 1, 1]}], [{"scale": [-1, 1, 1]}, {"translate": [99, 0, 0]}]:
            with self.subTest(copies=copies):
                self.write_card((True, red))
                self.assertEqual((self.seen(*copies), self.seen(*copies, y=-0.2)), ([1, 0, 0], [0, 0, 1]))
                self.write_card((False, red | {"doubleSided": True}))
                self.assertEqual(self.seen(*copies), [1, 0, 0])
                self.write_card((False, green), (True, red))
                self.assertEqual((self.seen(*copies), self.seen(*copies, y=-0.2)), ([1, 0, 0], [0, 1, 0]))

    def test_a_models_light_moves_with_it_and_keeps_its_intensity(self):
        self.write_card((True, {}), light={"type": "point", "intensity": 5})
        card = {"type": "mesh", "file": "card.gltf", "transform": {"scale": 2}, "lights": 3}
        self.stage(card | {"material": FLOOR["material"]}, environment=DARK)
        expected = ALBEDO / np.pi * 15 * 2 / (X**2 + Z**2 + 4) ** 1.5
        np.testing.assert_allclose(self.render(*PATHS)[..., 0], expected, rtol=0.005)
