"""Faults that are planted in a screenshot, which `diagnose` must name, and nothing else."""

from pathlib import Path

import numpy as np

from model_files import write_image
from program import ProgramTest

ASSETS = Path(__file__).parents[2] / "assets"
SKY = str(ASSETS / "sky.exr")


def encoded(linear):
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055)


def ball(center, radius, **material):
    return {"type": "sphere", "center": center, "radius": radius, "material": {"type": "pbr"} | material}


class DiagnoseTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.stage()

    def stage(self, name="scene.json", **sections):
        objects = [
            ball([-1.2, 0, 0], 1, color=[0.9, 0.6, 0.3], metallic=1, roughness=0.35),
            ball([1.1, 0.4, 0], 0.8, color=[0.1, 0.3, 0.7], roughness=0.2),
        ]
        scene = {"camera": {"position": [1, 1, 7], "fov": 30}, "film": {"width": 160, "height": 96, "tonemap": "clip"}}
        self.write_scene(name, **scene | {"environment": {"file": SKY}, "objects": objects} | sections)

    def shoot(self, *settings, spoil=encoded, scene="scene.json"):
        self.run_program(
            scene, "-o", "linear.exr", "--seed", "5", *(word for one in settings for word in ("--set", one))
        )
        pixels = spoil(self.read_image("linear.exr")[..., :3]).clip(0, 1)
        write_image(self.folder / "shot.png", np.uint8(np.ascontiguousarray(255 * pixels + 0.5)))

    def diagnose(self, *options):
        self.found = self.run_json("diagnose", "shot.png", "scene.json", *options)
        self.assertTrue(self.found["explained"])
        return {cause["kind"]: cause.get("value") for cause in self.found["causes"]}

    def test_a_curve_is_told_from_an_encoding_on_a_plain_floor_with_glass(self):
        marbles = str(ASSETS.parent / "scenes/marbles.json")
        self.run_program(marbles, "--size", "160x90", "--tonemap", "aces", "--exposure", "1", "-o", "shot.png")
        causes = {cause["kind"]: cause["value"] for cause in self.run_json("diagnose", "shot.png", marbles)["causes"]}
        self.assertAlmostEqual(causes.pop("gain"), 2, delta=0.2)
        self.assertEqual(causes, {"tonemap": "aces"})

    def test_several_faults_at_once(self):
        self.shoot("environment.rotation=-63", "camera.fov=38", spoil=lambda light: encoded(0.5 * light)[::-1, :, ::-1])
        causes = self.diagnose("-o", "three.png")
        self.assertEqual(causes.keys(), {"map_rotation", "fov", "gain", "flip_vertical", "channels"})
        self.assertEqual(causes["channels"], "BGR")
        self.assert_close([causes["map_rotation"] / 4, causes["fov"], 20 * causes["gain"]], [-63 / 4, 38, 10], 0.5)
        self.assertLess(self.found["after"], self.found["before"] / 4)
        self.assertGreater(self.read_image("three.png").shape[1], 3 * 160)

    def test_an_encoding_and_a_mirrored_map(self):
        write_image(self.folder / "mirrored.exr", np.ascontiguousarray(self.read_image(SKY)[:, ::-1, :3]))
        self.shoot("environment.file=mirrored.exr", spoil=lambda light: encoded(encoded(light.clip(0, 1))))
        self.assertEqual(self.diagnose().keys(), {"map_mirrored", "double_srgb"})

    def test_a_curve_and_its_setting(self):
        self.run_program("scene.json", "-o", "shot.png", "--tonemap", "agx", "--seed", "5")
        self.assertEqual(self.diagnose(), {"tonemap": "agx"})
        self.assertEqual(self.found["causes"][0]["set"], ["film.tonemap=agx"])

    def test_faults_of_materials(self):
        self.shoot(f"objects.0.material.roughness={0.35**0.5}", f"objects.1.material.roughness={0.2**0.5}")
        self.assertEqual(self.diagnose().keys(), {"roughness_not_squared"})
        self.stage(objects=[ball([0, 0, 0], 1.5, metallic=1, roughness=0.9)])
        self.shoot("render.multiscatter=false")
        self.assertEqual(self.diagnose().keys(), {"no_multiscatter"})

    def test_missing_shadows_are_no_fault_and_a_mask_hides_a_counter(self):
        self.stage(ground="floor")
        mask = np.full((96, 160, 3), 255, np.uint8)
        mask[:40] = 0
        write_image(self.folder / "mask.png", mask)
        self.shoot("render.occlusion=false", spoil=lambda light: np.where(mask, encoded(light), [1, 0, 1]))
        self.assertEqual(self.diagnose("--mask", "mask.png"), {})
        self.assertEqual([limit["kind"] for limit in self.found["limits"]], ["no_occlusion"])

    def test_without_occlusion_a_floor_is_lit_all_over(self):
        self.stage(environment={"color": 1}, ground="floor", render={"occlusion": False, "samples": 16})
        self.render("--layers", "mask,id")
        self.assert_close(self.read_image("out.exr")[70:, :, :3].mean(), 0.4, 0.02)
        self.assert_close(self.read_image("out.exr")[-8:, :, :3], 0.4, 1e-2)

    def test_another_scene_has_no_explanation(self):
        self.stage("other.json", objects=[{"type": "mesh", "file": str(ASSETS / "knot.ply")}])
        self.shoot(scene="other.json")
        found = self.run_json("diagnose", "shot.png", "scene.json")
        self.assertEqual((found["causes"], found["explained"]), ([], False))
        self.assertIn("nothing explains it", found["message"])

    def test_compare_names_several_causes_in_its_reports(self):
        for folder, settings, spoil in (
            ("goldens", (), encoded),
            ("shots", ("render.occlusion=false",), lambda light: encoded(0.5 * light)[::-1]),
        ):
            self.shoot(*settings, spoil=spoil)
            (self.folder / folder).mkdir()
            (self.folder / "shot.png").rename(self.folder / folder / "a.png")
        self.run_program(
            "compare", "shots", "goldens", "--mode", "flip", "--report", "a.html", "--junit", "a.xml", status=1
        )
        for report in "a.html", "a.xml":
            for cause in "flipped vertically", "a gain of 0.":
                self.assertIn(cause, (self.folder / report).read_text())

    def test_an_exported_scene_is_the_same_picture(self):
        write_image(self.folder / "noise.png", np.random.default_rng(0).integers(0, 255, (4, 8, 3), np.uint8))
        objects = [
            ball([-1.2, 0, 0], 1, color="noise.png", roughness="noise.png", clearcoat=1, sheen_color=0.3),
            ball([1, 0.4, 0], 0.7, type="glass", attenuation_color=0.5, attenuation_distance=1),
            {"type": "plane", "point": [0, -1, 0], "material": {"type": "diffuse", "color": "noise.png"}},
            {
                "type": "group",
                "transform": {"scale": [1, 0.5, 1]},
                "objects": [
                    {
                        "type": "rectangle",
                        "transform": {"rotate": [0, 0, 30], "translate": [0, 2, 1]},
                        "material": {"type": "unlit"},
                    }
                ],
            },
        ]
        self.stage(
            objects=objects, lights=[{"type": "spot", "position": [0, 3, 1], "direction": [0, -1, 0], "intensity": 20}]
        )
        self.run_program("scene.json", "--export", "all.glb", "-o", "own.exr", "--samples", "64")
        self.stage("back.json", camera={}, objects=[{"type": "mesh", "file": "all.glb", "camera": 0}])
        self.run_program("back.json", "-o", "back.exr", "--samples", "64")
        own, back = (
            np.minimum(self.read_image(name), 2).reshape(6, 16, 10, 16, 4).mean((1, 3))
            for name in ("own.exr", "back.exr")
        )
        self.assert_close(back, own, 0.02)
        self.assertIn("is an input", self.run_program("back.json", "--export", "all.glb", status=2).stderr)
