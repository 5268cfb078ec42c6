"""No output replaces an input, a folder gives what its owner means, and parts are developed as their scene."""

import subprocess
from pathlib import Path

import numpy as np

from model_files import pattern, write_gltf, write_image
from program import PROGRAM, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
RAYCAST = ("--set", "render.integrator=raycast")


class InputsTest(ProgramTest):
    def check_spared(self, name, *arguments):
        before = {file: (self.folder / file).read_bytes() for file in self.files()}
        refusal = self.run_program(*arguments, status=2).stderr
        self.assertIn(name, refusal)
        self.assertIn("input", refusal)
        self.assertEqual({file: (self.folder / file).read_bytes() for file in self.files()}, before)

    def test_a_batch_spares_what_any_of_its_jobs_reads(self):
        textured = [{"type": "sphere", "material": {"type": "unlit", "color": "wood.png"}}]
        self.write_scene("shots/wood.json")
        write_image(self.folder / "shots/wood.png", pattern(2, 2, 3, 0))
        onto_itself = ("batch", "shots", "-o", "shots", "--format", "png", *RAYCAST)
        for reader in "before", "zafter":
            self.write_scene(f"shots/{reader}.json", objects=textured)
            self.check_spared("wood.png", *onto_itself)
            for shard in "0/2", "1/2":
                self.check_spared("wood.png", *onto_itself, "--shard", shard)
            for option in "--sheet", "--report", "--junit", "--checkpoint":
                self.check_spared("wood.png", "batch", f"shots/{reader}.json", "-o", "out", option, "shots/wood.png")
            (self.folder / f"shots/{reader}.json").unlink()

        self.write_scene("shots/faulty.json", objects=textured, camera={"fov": -1})
        self.check_spared("wood.png", *onto_itself)
        (self.folder / "shots/faulty.json").unlink()
        self.check_spared("wood.png", *onto_itself, "--backplate", "shots/wood.png")
        self.check_spared("wood.png", *onto_itself, "--golden", "goldens", "--mask", "shots/wood.png")
        swept = ("--vary", 'objects.0.material.color=[0.5, "shots/wood.png"]')
        self.check_spared("wood.png", "batch", "scene.json", "-o", "out", *swept, "--sheet", "shots/wood.png")

    def test_a_model_keeps_the_texture_that_has_its_name(self):
        write_image(self.folder / "card.png", pattern(2, 2, 3, 0))
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
        write_gltf(self.folder / "card.gltf", [material], ["card.png"])
        self.check_spared("card.png", "batch", "card.gltf", "-o", ".", "--format", "png")

    def test_a_backplate_is_spared_by_every_command(self):
        write_image(self.folder / "photo.exr", np.ones((2, 2, 3)))
        write_image(self.folder / "photo.png", pattern(2, 2, 3, 0))
        self.render("--checkpoint", "state")
        self.check_spared("photo.exr", "scene.json", "--backplate", "photo.exr", "-o", "photo.exr")
        for source in ("out.exr",), ("state", "--size", "24x16"):
            self.check_spared("photo.png", "merge", *source, "--backplate", "photo.png", "-o", "photo.png")


class FoldersTest(ProgramTest):
    def names(self, folder, status=0):
        report = self.run_json("batch", folder, "-o", "out", "--size", "2x2", *RAYCAST, status=status)
        return [job["name"] for job in report["jobs"]]

    def test_linked_folders_are_searched_but_not_in_a_loop(self):
        self.write_scene("here/a.json")
        self.write_scene("there/b.json")
        (self.folder / "here/link").symlink_to("../there")
        (self.folder / "there/back").symlink_to("../here")
        self.assertEqual(self.names("here"), ["a", "link/b"])

    def test_other_json_files_do_not_hide_models(self):
        (self.folder / "models").mkdir()
        write_gltf(self.folder / "models/card.gltf", [{}])
        strays = ['{"name": "x", "version": 1}', "[1]", '{"materials": 3, "objects": [{"type": "chair"}]}', "{", ""]
        for number, text in enumerate(strays):
            (self.folder / f"models/{number}.json").write_text(text)
        self.assertEqual(self.names("models"), ["card"])

    def test_among_scenes_a_licence_is_passed_over_and_a_broken_scene_fails(self):
        self.write_scene("scenes/a.json")
        write_gltf(self.folder / "scenes/card.gltf", [{}])
        (self.folder / "scenes/license.json").write_text('{"name": "CC0"}')
        self.assertEqual(self.names("scenes"), ["a"])
        (self.folder / "scenes/b.json").write_text('{"camera": {')
        self.assertEqual(self.names("scenes", status=1), ["a", "b"])


class SecondBakeTest(ProgramTest):
    def bake(self, level, *options):
        write_image(self.folder / "map.exr", np.full((4, 8, 3), level))
        return set(self.run_json("bake", "map.exr", "-o", "out", "--size", "8", *options)["outputs"])

    def test_nothing_of_another_light_is_left(self):
        self.bake(1.0, "--format", "exr")
        (self.folder / "out/notes.txt").write_text("mine")
        own = {"out/notes.txt", "map.exr", "scene.json"}
        faces = self.bake(5.0, "--format", "exr", "--levels", "2")
        self.assertEqual(self.files() - own, faces)
        cubes = self.bake(5.0)
        self.assertEqual(self.files() - own, faces | cubes)
        self.bake(2.0)
        self.assertEqual(self.files(), cubes | own)


class DevelopedPartsTest(ProgramTest):
    def test_merged_parts_are_developed_as_their_scene(self):
        for exposure, curve in (2, "agx"), ("auto", "aces"):
            film = {"width": 24, "height": 16, "exposure": exposure, "tonemap": curve}
            self.write_scene("scene.json", film=film, environment={"color": 0.1})
            self.render("--sample-range", "0:8", output="a.exr")
            self.render("--sample-range", "8:16", output="b.exr")
            self.run_program("merge", "a.exr", "b.exr", "-o", "farm.png")
            self.assert_close(self.read_image("farm.png"), self.render(output="one.png"), 1.01 / 255)

    def test_a_farm_takes_the_options_of_the_file(self):
        write_image(self.folder / "photo.png", pattern(6, 4, 3, 0))
        options = ["--backplate", "photo.png", "--exposure", "-1", "--bits=16", "--seed", "3"]
        for step in "0", "1", "merge":
            job = [ROOT / "tools/farm/task", step, "render", "2", "16", "farm.png", "scene.json", *options]
            subprocess.run(["env", f"IBL_RENDER={PROGRAM}", *job], cwd=self.folder, check=True, capture_output=True)
        self.assertEqual(str(self.open_image("farm.png").spec().format), "uint16")
        self.assert_close(self.read_image("farm.png"), self.render(*options, output="one.png"), 1e-4)
