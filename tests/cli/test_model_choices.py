"""Working on a model: inspect, variants, edits, cameras, and names that match nothing."""

import math

import numpy as np

from model_files import card, write_gltf, write_image
from program import ProgramTest

RAW = ("--size", "24x16", "--samples", "4", "--set", "environment.color=0", "--set", "film.filter=box")
QUARTER_TURN = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
# Places (y, x) on the two cards, as the camera "flat" sees them.
LEFT, RIGHT = (8, 8), (8, 16)


def glowing(name, color):
    """Under a black sky it shows exactly `color`, times a texture of (1, 0, 1)."""
    return {"name": name, "emissiveFactor": color, "emissiveTexture": {"index": 0}}


class ModelChoicesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_image(self.folder / "t.png", np.array([[[255, 0, 255]]], np.uint8))
        mappings = {"KHR_materials_variants": {"mappings": [{"material": 2, "variants": [1]}]}}
        write_gltf(
            self.folder / "m.gltf",
            [glowing("Paint.001", [1, 1, 0]), glowing("trim", [0, 1, 1]), glowing("night", [0.25, 1, 0.5])],
            ["t.png"],
            extensionsUsed=["KHR_materials_variants"],
            extensions={
                "KHR_materials_variants": {"variants": [{"name": "day"}, {"name": "2024"}]},
                "KHR_lights_punctual": {"lights": [{"name": "bulb", "type": "point"}]},
            },
            meshes=[{"primitives": [card(0) | {"extensions": mappings}]}, {"primitives": [card(1)]}],
            cameras=[
                {"name": "flat", "type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2}},
                {"type": "perspective", "perspective": {"yfov": math.pi / 2}},
                {"name": "spare", "type": "perspective", "perspective": {"yfov": 1}},
            ],
            nodes=[
                {"mesh": 0, "translation": [-1, 0, 0]},
                {"mesh": 1, "translation": [1, 0, 0]},
                {"mesh": 1, "translation": [1, 0, -3]},
                {"camera": 0, "translation": [0, 0, 5], "name": "tripod"},
                # Together: 4 in front of the left card, looking at it. A camera's scale means nothing.
                {"rotation": QUARTER_TURN, "children": [5]},
                {
                    "camera": 1,
                    "name": "near",
                    "translation": [-4, 0, -1],
                    "rotation": [0, -QUARTER_TURN[1], 0, QUARTER_TURN[3]],
                    "scale": [3, 3, 3],
                },
            ],
        )

    def shoot(self, *options, camera="flat", source="m.gltf"):
        result = self.run_program(source, "-o", "out.exr", *RAW, "--camera", camera, *options)
        self.assertNotIn("warning", result.stderr)
        return self.read_image("out.exr")[..., :3]

    def assert_cards(self, picture, left, right):
        self.assert_close([picture[LEFT], picture[RIGHT]], [left, right], 1e-5)

    def refusal(self, *options):
        return self.run_program("m.gltf", "-o", "out.exr", *options, status=2).stderr

    def test_inspect_lists_what_the_file_has(self):
        self.assertEqual(
            self.run_json("inspect", "m.gltf"),
            {
                "triangles": 6,
                "stored_triangles": 4,
                "bounds": {"min": [-2, -1, -3], "max": [2, 1, 0]},
                "materials": ["Paint.001", "trim", "night"],
                "variants": ["day", "2024"],
                "cameras": ["flat", "near", "spare"],
                "lights": ["bulb"],
                "animations": [],
                "extensions": ["KHR_materials_variants"],
                "warnings": [],
            },
        )
        self.assertRegex(self.run_program("inspect", "m.gltf").stdout, r'variants +"day"\n +"2024"')
        self.run_program("inspect", "m.gltf", "--preview", "p.png", status=2)

    def test_a_variant_changes_only_what_it_maps(self):
        self.assert_cards(self.shoot(), [1, 0, 0], [0, 0, 1])
        self.assert_cards(self.shoot("--variant", "day"), [1, 0, 0], [0, 0, 1])
        self.assert_cards(self.shoot("--variant", "2024"), [0.25, 0, 0.5], [0, 0, 1])

    def test_one_scene_shows_two_variants_through_a_moved_camera(self):
        mesh = {"type": "mesh", "file": "m.gltf"}
        moved = {"variant": "2024", "camera": 0, "transform": {"translate": [0, 1.5, 1]}}
        self.write_scene("scene.json", objects=[mesh, mesh | moved])
        picture = self.render(*RAW)[..., :3]
        self.assert_close([picture[LEFT], picture[14, 8]], [[0.25, 0, 0.5], [1, 0, 0]], 1e-5)

    def test_an_edit_replaces_its_keys_with_their_textures_and_keeps_the_rest(self):
        edit = "objects.model.edit."
        self.assert_cards(self.shoot("--set", edit + "*.roughness=0.9"), [1, 0, 0], [0, 0, 1])
        self.assert_cards(self.shoot("--set", edit + "Paint.001.emission=2"), [2, 2, 2], [0, 0, 1])
        write_image(self.folder / "green.png", np.array([[[0, 255, 0]]], np.uint8))
        self.assert_cards(self.shoot("--set", edit + "trim.emission=green.png"), [1, 0, 0], [0, 1, 0])
        both = ("--set", edit + "trim.emission=3", "--set", edit + "*.emission=4", "--set", edit + "night.emission=5")
        self.assert_cards(self.shoot(*both), [4, 4, 4], [3, 3, 3])
        self.assert_cards(self.shoot("--set", edit + "trim.type=diffuse"), [1, 0, 0], [0, 0, 1])

    def test_an_edit_that_only_drops_a_texture_changes_the_hash(self):
        hashes = set()
        for options in (), ("--set", "objects.0.edit.trim.emission=[0,1,1]"):
            self.shoot(*options)
            hashes.add(self.open_image("out.exr").spec().getattribute("ibl:sceneHash"))
        self.assertEqual(len(hashes), 2)

    def test_cameras_show_what_their_projections_predict(self):
        def assert_red(picture, rows, columns):
            expected = np.zeros((16, 24))
            expected[slice(*rows), slice(*columns)] = 1
            self.assert_close(picture[..., 0], expected, 1e-5)

        # 4 pixels to a unit; and 8 pixels to 45 degrees, so 2 to a unit at a distance of 4.
        assert_red(self.shoot(camera="tripod"), (4, 12), (4, 12))
        assert_red(self.shoot(camera="near"), (6, 10), (10, 14))
        assert_red(self.shoot(camera="1"), (6, 10), (10, 14))
        narrow = f"camera.fov={2 * math.degrees(math.atan(0.5))}"
        assert_red(self.shoot("--set", narrow, camera="near"), (4, 12), (8, 16))

    def test_a_name_that_matches_nothing_is_an_error_that_lists_those_there_are(self):
        self.assertIn('unknown variant "dusk"; the model has "day", "2024"', self.refusal("--variant", "dusk"))
        self.assertIn('unknown camera "3"; the model has "flat", "near", "spare"', self.refusal("--camera", "3"))
        self.assertIn('"spare" is on no node', self.refusal("--camera", "spare"))
        edit = "objects.0.edit."
        self.assertIn('"Paint.001", "trim", "night"', self.refusal("--set", edit + "Trim.color=1"))
        self.assertIn('did you mean "roughness"', self.refusal("--set", edit + "trim.roughnes=1"))
        self.assertIn("from 0 to 1", self.refusal("--set", edit + "night.roughness=2"))
        self.assertIn("along its up", self.refusal("--camera", "0", "--set", "camera.target=[0,9,5]"))
        self.assertNotIn("out.exr", self.files())

    def test_a_mistyped_name_in_materials_gets_a_warning_where_there_is_a_model(self):
        materials = {name: {"type": "pbr"} for name in ("Paint.01", "night", "clay")}
        ball = {"type": "sphere", "material": "clay"}
        self.write_scene("scene.json", materials=materials, objects=[ball, {"type": "mesh", "file": "m.gltf"}])
        for options in (), ("--set", "objects.0.material.color=0.5"):
            said = self.run_program("scene.json", "-q", *RAW, *options).stderr
            self.assertRegex(said, r'^[^\n]*materials.Paint.01: has no effect.*did you mean "Paint.001"\?\n$')
        self.write_scene("scene.json", materials=materials, objects=[])
        self.assertEqual(self.run_program("scene.json", "-q", *RAW).stderr, "")
