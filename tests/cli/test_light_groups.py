"""`--layers lights` and `relight`."""

import numpy as np

from program import ProgramTest

LIGHTS = ("--layers", "lights")
GROUPS = ("map", "other", "key", "rim.001", "spot", "bulb")
SCENE = {
    "camera": {"position": [0, 2, -3], "target": [0, 0.2, 0]},
    "film": {"width": 40, "height": 32},
    "render": {"samples": 64},
    "environment": {
        "color": [0.1, 0.2, 0.3],
        "panels": [
            {"name": "key", "direction": [30, 50], "size": 3, "shape": "disc", "color": [900, 700, 500]},
            {"name": "rim.001", "direction": [25, 45], "size": [40, 30], "color": [0.5, 2, 1]},
            {"direction": [200, 30], "intensity": 2},
        ],
    },
    "lights": [{"type": "point", "name": "spot", "position": [-1, 2, 1], "color": [1, 0.5, 1], "intensity": 3}],
    "objects": [
        {"type": "plane", "material": {"color": 0.5}},
        {"type": "sphere", "center": [0.5, 0.4, 0], "radius": 0.4, "material": {"type": "glass"}},
        {"type": "sphere", "center": [-0.5, 0.4, 0], "radius": 0.4, "material": {"type": "mirror"}},
        {
            "type": "sphere",
            "name": "bulb",
            "center": [2, 2, 0],
            "radius": 0.05,
            "material": {"color": 0, "emission": 900},
        },
    ],
}
OFF = {
    "map": "environment.intensity=0",
    "other": "environment.panels.2.intensity=0",
    "key": "environment.panels.key.intensity=0",
    "rim.001": "environment.panels.1.intensity=0",
    "spot": "lights.spot.intensity=0",
    "bulb": "objects.bulb.material.emission=0",
}


class LightGroupTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_scene("scene.json", **SCENE)

    def groups(self, name="out.exr"):
        pixels, channels = self.read_image(name), self.open_image(name).spec().channelnames
        return {group: pixels[..., [channels.index(f"light.{group}.{c}") for c in "RGB"]] for group in GROUPS}

    def assert_adds_up(self, name="out.exr"):
        np.testing.assert_allclose(sum(self.groups(name).values()), self.read_image(name)[..., :3], 1e-5, 1e-7)

    def test_groups_add_up_and_change_nothing(self):
        for options in (), ("--lanes", "1", "--texture", "image"), ("--color-space", "acescg", "--noise", "0.2"):
            with self.subTest(options):
                plain = self.render(*options)
                np.testing.assert_array_equal(self.render(*LIGHTS, *options)[..., :4], plain)
                self.assertEqual(self.open_image("out.exr").spec().getattribute("ibl:caustics"), "auto")
                self.assert_adds_up()

    def test_each_group_is_the_render_of_its_light_alone(self):
        many = "--samples", "512"
        self.render(*LIGHTS, *many)
        for group, pixels in self.groups().items():
            with self.subTest(group):
                others = [word for name, off in OFF.items() if name != group for word in ("--set", off)]
                alone = self.render(*many, *others, output="alone.exr")[..., :3]
                # In quarters, and whole: the first sees light in the wrong place, and the second too much of it.
                quarters = [one.reshape(2, 16, 2, 20, 3).mean(axis=(1, 3)) for one in (pixels, alone)]
                self.assert_close(np.divide(*quarters), 1, 0.08)
                self.assert_close(pixels.mean(axis=(0, 1)) / alone.mean(axis=(0, 1)), 1, 0.03)

    def test_relight_agrees_with_a_new_render(self):
        self.render(*LIGHTS, "--samples", "1024")
        gains = "--gain", "key=0.5", "--gain", "map=3", "--gain", "bulb=[1,0,0.5]"
        self.run_program("relight", "out.exr", *gains, "-o", "relit.exr", "-o", "relit.png")
        self.assert_adds_up("relit.exr")
        changes = "environment.panels.key.intensity=0.5", "environment.intensity=3"
        changes += ("objects.bulb.material.emission=[900,0,450]",)
        options = [word for change in changes for word in ("--set", change)]
        self.render(*options, "--seed", "1", "--layers", "variance", output="new.exr")
        self.run_program("compare", "new.exr", "relit.exr", "--ignore-layers", "lights")
        self.run_program("compare", "new.exr", "out.exr", "--ignore-layers", "lights", status=1)
        self.run_program("merge", "relit.exr", "-o", "merged.exr", status=2)

    def test_parts_a_region_and_a_resumed_render_have_the_same_groups(self):
        whole = self.render(*LIGHTS, output="whole.exr")
        for name, samples in ("a.exr", "0:24"), ("b.exr", "24:64"):
            self.render(*LIGHTS, "--sample-range", samples, output=name)
        self.run_program("merge", "a.exr", "b.exr", "-o", "merged.exr")
        np.testing.assert_allclose(self.read_image("merged.exr"), whole, 1e-4, 1e-6)
        np.testing.assert_array_equal(self.render(*LIGHTS, "--region", "8,6,20,20"), whole[6:26, 8:28])

        kept = "--checkpoint", "state"
        self.render(*LIGHTS, *kept, "--samples", "20")
        self.assertIn("light groups", self.run_program("scene.json", *kept, status=2).stderr)
        np.testing.assert_array_equal(self.render(*LIGHTS, *kept, env={"POCL_MAX_PTHREAD_COUNT": "1"}), whole)
        self.run_program("merge", "state", "--size", "40x32", "-o", "saved.exr")
        np.testing.assert_array_equal(self.read_image("saved.exr"), whole[..., :4])

    def test_groups_add_up_in_a_packshot(self):
        self.render(*LIGHTS, "--look", "packshot", "--samples", "16", "--set", "objects.0.visible=false")
        self.assert_adds_up()

    def test_a_lamp_may_have_a_long_name(self):
        name = "Lámpara de pie, junto a la ventana del salón"
        self.render(*LIGHTS, "--samples", "1", "--set", f"objects.bulb.name={name}")
        self.assertIn(name, self.run_json("relight", "out.exr", "--gain", f"{name}=2", "-o", "a.exr")["groups"])

    def test_faults_are_named(self):
        self.render("--samples", "1", output="plain.exr")
        self.render("--samples", "1", *LIGHTS)
        for words, command in (
            ("--layers lights", ("plain.exr", "-o", "a.exr")),
            ("rim.001", ("out.exr", "--gain", "rim=2", "-o", "a.exr")),
            ("--gain key=-1", ("out.exr", "--gain", "key=-1", "-o", "a.exr")),
            ("would replace", ("out.exr", "-o", "out.exr")),
        ):
            with self.subTest(words):
                self.assertIn(words, self.run_program("relight", *command, status=2).stderr)
        lights = [{"type": "point", "name": f"lamp{number}"} for number in range(15)]
        self.write_scene("scene.json", lights=lights)
        self.assertIn('"lamp14"', self.run_program("scene.json", *LIGHTS, status=2).stderr)
