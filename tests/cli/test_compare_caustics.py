"""The compare command on sunlit renders, whose caustics come from photons or from paths alone."""

import json
import subprocess
from itertools import combinations

import numpy as np

from closed_forms import sun_map, texel_directions
from model_files import write_image
from program import PROGRAM, ProgramTest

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


def haloed_sun():
    """A sun of one degree in a halo of eight, which is itself far brighter than the sky."""
    directions, _ = texel_directions(1024, 512)
    degrees = np.degrees(np.arccos(np.clip(directions @ directions[200, 700], -1, 1)))[..., None]
    return np.ones(3) * (0.1 + 20 * (degrees < 4) + 20000 * (degrees < 0.5))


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

    def write_shaded_ball_scene(self):
        """A small matte ball lies in a mirror ball's shadow, and faint caustics cover the floor."""
        sky = np.full((128, 256, 3), 0.3)
        sky[40, 40] = 30000
        write_image(self.folder / "map.exr", sky)
        balls = (
            ([-1.9, 0.8, 0], 0.8, {"type": "mirror"}),
            ([0, 0.9, -0.3], 0.9, {"type": "glass"}),
            ([-0.9, 0.35, 1.4], 0.35, {"type": "diffuse", "color": 0.4}),
        )
        self.write_sunlit_scene(
            camera={"position": [0, 4.2, 8.5], "target": [0, 0.45, 0.3], "fov": 27},
            film={"width": 160, "height": 100, "filter": "box"},
            objects=[
                {"type": "plane", "material": {"type": "diffuse", "color": 0.35}},
                *({"type": "sphere", "center": c, "radius": r, "material": m} for c, r, m in balls),
            ],
        )

    def test_a_small_ball_that_changes_is_not_taken_for_a_caustic(self):
        self.write_shaded_ball_scene()
        for changed, unchanged in ((), PATHS), (PATHS, ()):
            golden = self.shoot(64, 0, *unchanged, *VARIANCE)
            self.verdicts(self.shoot(64, 1, *changed, *VARIANCE), golden, status=0)
            for color in 0.2, 0.36, 0.44, 0.6, 0.9:
                with self.subTest(changed=changed, color=color):
                    image = self.shoot(64, 1, "--set", f"objects.3.material.color={color}", *changed, *VARIANCE)
                    self.assertEqual(self.run_json("compare", image, golden, status=1)["change"] > 0, color > 0.4)

    def test_faint_caustics_all_over_the_floor_are_no_change(self):
        self.write_shaded_ball_scene()
        small = ("--size", "96x60", *VARIANCE)
        images = [self.shoot(8, seed, *small) for seed in range(3)]
        for golden in (self.shoot(8, seed, *PATHS, *small) for seed in range(3, 7)):
            for image in images:
                self.run_program("compare", image, golden)

    def light_in(self, name):
        return float((self.read_image(name)[..., :3] @ [0.2126, 0.7152, 0.0722]).sum())

    def test_light_lost_from_a_few_bright_pixels_fails_or_is_owned_up_to(self):
        write_image(self.folder / "map.exr", haloed_sun())
        self.write_sunlit_scene(film={"width": 240, "height": 135})
        for estimator in ((), PATHS):
            golden = self.shoot(64, 0, *estimator, *VARIANCE)
            (self.folder / golden).rename(self.folder / "golden.exr")
            for clamp, seed, must_fail in ((3, 1, True), (300, 0, True), (30, 1, False), (300, 1, False)):
                with self.subTest(estimator=estimator, clamp=clamp, seed=seed):
                    image = self.shoot(64, seed, "--set", f"render.clamp={clamp}", *estimator, *VARIANCE)
                    lost = 1 - self.light_in(image) / self.light_in("golden.exr")
                    self.assertGreater(lost, 0.01)
                    result = subprocess.run(
                        [PROGRAM, "compare", image, "golden.exr", "--json"],
                        cwd=self.folder,
                        capture_output=True,
                        check=False,
                    )
                    verdict = json.loads(result.stdout)
                    self.assertFalse(must_fail and verdict["agree"])
                    if verdict["agree"]:
                        self.assertGreater(verdict["smallest_change"], lost)
                        self.assertGreater(verdict["excused"], lost / 2)

    def test_a_glint_inside_a_halo_is_searched_for(self):
        write_image(self.folder / "map.exr", haloed_sun())
        names = [self.shoot(64, seed, "--size", "240x135") for seed in range(6)]
        pictures = np.array([self.read_image(name)[..., 1].ravel() for name in names])
        glint = pictures[:, pictures.mean(axis=0).argmax()]
        self.assertLess(glint.std() / glint.mean(), 0.05)
