"""The library of materials, and the ways to name one."""

import numpy as np

from program import ProgramTest

GOLD = [1, 0.773, 0.307]
CARDS = (
    "mtllib m.mtl\n"
    + "".join(f"v {x} {y} 0\n" for x in (-2, 0, 2) for y in (-2, 2))
    + "usemtl a.1\nf 1 3 4 2\nusemtl b\nf 3 5 6 4\n"
)


class LibraryTest(ProgramTest):
    def albedo(self, *options):
        return self.render("--layers", "albedo", *options)[..., 4:7]

    def test_every_listed_material_renders_and_makes_no_light(self):
        listed = self.run_json("materials")["materials"]
        self.assertGreaterEqual(len(listed), 40)
        self.assertTrue(all(entry["source"] for entry in listed))
        balls = [
            {
                "type": "sphere",
                "radius": 0.12,
                "center": [i % 8 * 0.3 - 1, i // 8 * 0.3 - 0.8, 0],
                "material": entry["name"],
            }
            for i, entry in enumerate(listed)
        ]
        self.write_scene("scene.json", objects=balls)
        picture = self.render("--samples", "256")[..., :3]
        self.assertTrue(np.isfinite(picture).all())
        self.assertLess(picture.max(), 1.1)

    def test_a_name_a_preset_key_and_an_override_agree_and_the_scenes_own_names_win(self):
        for material in "gold", "Gold", {"preset": "gold"}, "mine":
            self.write_scene(
                "scene.json", objects=[{"type": "sphere", "material": material}], materials={"mine": "gold"}
            )
            self.assert_close(self.albedo()[8, 12], GOLD, 1e-5)
            self.assert_close(self.albedo("--set", "objects.0.material.color=0.5")[8, 12], 0.5, 1e-5)
        self.write_scene(
            "scene.json", objects=[{"type": "sphere", "material": "gold"}], materials={"gold": {"color": 0.25}}
        )
        self.assert_close(self.albedo()[8, 12], 0.25, 1e-5)

    def test_the_option_dresses_a_model_or_one_of_its_materials(self):
        (self.folder / "m.mtl").write_text("newmtl a.1\nKd 0.5\nnewmtl b\nKd 0.25\n")
        (self.folder / "m.obj").write_text(CARDS)
        self.write_scene(
            "scene.json", objects=[{"type": "mesh", "file": "m.obj"}, {"type": "sphere", "center": [0, 0, -9]}]
        )
        self.assert_close(self.albedo("--material", "a.1=gold")[8, [4, 20]], [GOLD, [0.25] * 3], 1e-5)
        self.assert_close(
            self.albedo("--material", "b=gold", "--material", "rubber")[8, [4, 20]], [[0.023] * 3, GOLD], 1e-5
        )
        for wrong, advice in ("glod", "gold"), ("b=glod", "gold"), ("c=gold", "a.1"):
            self.assertIn(advice, self.run_program("scene.json", "--material", wrong, status=2).stderr)
