"""The compare command on sunlit renders, whose caustics come from photons or from paths alone."""

from itertools import combinations

from closed_forms import sun_map
from model_files import write_image
from program import ProgramTest

PATHS = ("--set", "render.caustics=paths")
VARIANCE = ("--layers", "variance")
# The caustic of a weak lens fills much of this view, and photons are all of its noise.
CLOSE_UP = {
    "camera": {"position": [0, 0.6, 0.3], "target": [0, 0, -0.2], "fov": 90},
    "objects": [
        {"type": "plane", "material": {"type": "diffuse", "color": 0.4}},
        {"type": "sphere", "center": [0, 2, -2], "radius": 1.5, "material": {"type": "glass", "ior": 1.1}},
        {"type": "sphere", "center": [9, 1, 0], "material": {"type": "mirror"}},
    ],
}


class SunlitCompareTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_image(self.folder / "map.exr", sun_map(64, 35, 3.5, width=256)[0] + 0.1)
        self.write_sunlit_scene()

    def write_sunlit_scene(self, **sections):
        materials = {-2.4: {"type": "diffuse", "color": 0.3}, 0: {"type": "mirror"}, 2.4: {"type": "glass"}}
        balls = [{"type": "sphere", "center": [x, 1, 0], "radius": 1, "material": m} for x, m in materials.items()]
        scene = {
            "camera": {"position": [0, 4.5, 8], "target": [0, 0.6, 0.3], "fov": 32},
            "film": {"width": 128, "height": 72, "filter": "box"},
            "environment": {"file": "map.exr"},
            "objects": [{"type": "plane", "material": {"type": "diffuse", "color": 0.4}}, *balls],
        }
        self.write_scene("scene.json", **scene | sections)

    def shoot(self, samples, seed, *options):
        name = f"{seed}.exr"
        self.run_program("scene.json", "-o", name, "--samples", str(samples), "--seed", str(seed), *options)
        return name

    def verdicts(self, first, second, status):
        """The messages of both ways round."""
        pairs = ((first, second), (second, first))
        return [self.run_json("compare", *pair, status=status)["message"] for pair in pairs]

    def test_seeds_samples_and_a_noise_target_are_no_change(self):
        for sections in ({}, CLOSE_UP):
            self.write_sunlit_scene(**sections)
            renders = [self.shoot(samples, seed, *VARIANCE) for seed, samples in enumerate((16, 16, 16, 16, 64, 512))]
            renders += [self.shoot(256, seed, "--noise", "0.05", *VARIANCE) for seed in (10, 11)]
            for pair in combinations(renders, 2):
                with self.subTest(pair=pair, close_up=bool(sections)):
                    self.run_program("compare", *pair)

    def test_small_changes_fail_under_photons(self):
        golden = self.shoot(64, 0, *VARIANCE)
        for change in ("environment.intensity=1.01", "environment.rotation=2", "objects.1.material.color=0.31"):
            with self.subTest(change):
                for message in self.verdicts(self.shoot(64, 1, "--set", change, *VARIANCE), golden, status=1):
                    self.assertNotIn("estimator", message)

    def test_specks_and_unfound_caustics_are_no_change(self):
        goldens = [self.shoot(samples, samples, *PATHS, *VARIANCE) for samples in (16, 64, 256)]
        for image in (self.shoot(16, 1, *VARIANCE), self.shoot(256, 2, *VARIANCE), self.shoot(64, 3)):
            for golden in goldens:
                with self.subTest(image=image, golden=golden):
                    for message in self.verdicts(image, golden, status=0):
                        self.assertNotIn("--set", message)

    def test_changes_fail_across_estimators_and_name_the_setting(self):
        golden = self.shoot(64, 0, *PATHS, *VARIANCE)
        for change in (
            "environment.intensity=1.05",
            "environment.intensity=0.98",
            "environment.rotation=5",
            "objects.1.material.color=0.27",
            "objects.1.material.color=[0.5,0.3,0.3]",
        ):
            with self.subTest(change):
                forwards, backwards = self.verdicts(self.shoot(64, 1, "--set", change, *VARIANCE), golden, status=1)
                self.assertRegex(forwards, "different estimators.*--set render.caustics=paths")
                self.assertRegex(backwards, "different estimators.*--set render.caustics=auto")
