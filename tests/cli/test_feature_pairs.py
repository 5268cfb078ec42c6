"""What must be true of any scene, on scenes in which features meet in pairs.

IBL_PAIRS is how many scenes each test draws, or `all` for every pair. IBL_PAIRS_SEED draws others.
"""

import itertools
import json
import os
import shutil

import numpy as np

import feature_pairs as pairs
from feature_pairs import Draft
from program import ProgramTest

COUNT = os.environ.get("IBL_PAIRS", "24")
SEED = int(os.environ.get("IBL_PAIRS_SEED", "0"))
EVERYWHERE = {
    "material": pairs.MATERIALS,
    "beside": pairs.MATERIALS,
    "shape": pairs.SHAPES,
    "camera": pairs.CAMERAS,
    "scale": pairs.SCALES,
}


class Measured:
    """The green of a picture over white: its mean, and the standard deviations of that and of a typical pixel."""

    def __init__(self, pixels, names):
        channels = dict(zip(names, np.moveaxis(pixels.astype(float), -1, 0), strict=True))
        self.pixels, self.channels = pixels, channels
        self.mean = (channels["G"] + 1 - channels["A"]).mean()
        deviation = np.sqrt(channels["variance.G"]) + np.sqrt(channels.get("alpha_variance", 0))
        self.error = np.sqrt((deviation**2).sum()) / deviation.size
        self.noise = deviation.mean()


class FeaturePairsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        pairs.write_files(self.folder)

    def cases(self, **axes):
        drawn = pairs.covering(SEED, **EVERYWHERE | axes)
        return list(drawn if COUNT == "all" else itertools.islice(drawn, int(COUNT)))

    def measure(self, drafts, *options):
        names = [f"{number:04}" for number in range(len(drafts))]
        for name, draft in zip(names, drafts, strict=True):
            (self.folder / f"{name}.json").write_text(json.dumps(draft.scene()))
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.run_program("batch", *(f"{name}.json" for name in names), "-o", "out", "--layers", "variance", *options)
        return [self.read_measured(f"out/{name}.exr") for name in names]

    def read_measured(self, name):
        image = self.open_image(name)
        measured = Measured(np.asarray(image.read_image("float")), image.spec().channelnames)
        image.close()
        return measured

    def assert_agree(self, one, other, share):
        """Within that share of the light, and their noise. Neighbouring pixels share photons, hence the wide margin."""
        self.assertLess(abs(one.mean - other.mean), share * other.mean + 5 * np.hypot(one.error, other.error))

    def test_a_white_furnace_reads_one(self):
        cases = self.cases(ground=("none", "floor", "giant", "dome"))
        for case, seen in zip(cases, self.measure([Draft(case) for case in cases]), strict=True):
            with self.subTest(**case):
                self.assertLess(abs(seen.mean - 1), 0.003 + 5 * seen.error)

    def test_the_two_estimators_agree(self):
        cases = self.cases(light=pairs.SIZED_LIGHTS, ground=pairs.GROUNDS)
        drafts = [Draft(case) for case in cases]
        by_paths = self.measure(drafts, "--set", "render.caustics=paths", "--samples", "1024")
        for case, with_photons, without in zip(cases, self.measure(drafts), by_paths, strict=True):
            with self.subTest(**case):
                self.assert_agree(with_photons, without, 0.01)

    def test_a_room_is_as_bright_with_a_guide_as_without(self):
        """The small picture has too few samples to learn from."""
        cases = self.cases(light=pairs.LIGHTS, ground=pairs.GROUNDS, hatch=pairs.HATCHES)
        cases = cases[: max(len(cases) // 2, 1)]
        drafts = [Draft(case) for case in cases]
        for case, draft in zip(cases, drafts, strict=True):
            draft.enclose(pairs.HATCHES[case["hatch"]])
        guided = self.measure(drafts, "--size", "208x208", "--samples", "4")
        for case, one, other in zip(cases, guided, self.measure(drafts), strict=True):
            with self.subTest(**case):
                self.assert_agree(one, other, 0.01)

    def test_the_light_groups_add_up_to_the_picture(self):
        cases = self.cases(light=pairs.LIGHTS, ground=pairs.GROUNDS)
        pictures = self.measure([Draft(case) for case in cases], "--samples", "16", "--layers", "variance,lights")
        for case, seen in zip(cases, pictures, strict=True):
            with self.subTest(**case):
                groups = [
                    values
                    for name, values in seen.channels.items()
                    if name.startswith("light.") and name.endswith(".G")
                ]
                np.testing.assert_allclose(sum(groups), seen.channels["G"], rtol=1e-3, atol=1e-4)

    def assert_no_change(self, cases, extra):
        plain, changed = ([Draft(case) for case in cases] for _ in range(2))
        for case, draft in zip(cases, changed, strict=True):
            draft.others.append(extra(case))
        for case, after, before in zip(cases, self.measure(changed), self.measure(plain), strict=True):
            with self.subTest(**case):
                self.assert_agree(after, before, 0.01)
                self.assertLess(after.noise, 1.5 * before.noise + 1e-3 * before.mean)

    def test_an_object_of_alpha_0_changes_nothing(self):
        def unseen(case):
            shape = pairs.placed(case["shape"], pairs.MATERIALS[case["beside"]] | {"alpha": 0}, (0, 0, 0))
            return {"type": "group", "transform": {"scale": 3, "translate": [0, 1.7, 0]}, "objects": [shape]}

        self.assert_no_change(self.cases(light=pairs.LIGHTS, ground=pairs.GROUNDS), unseen)

    def test_a_clear_shell_round_a_light_changes_nothing(self):
        material = pairs.CLEAR | {"specular": 0}
        shell = {"type": "sphere", "center": list(pairs.LIGHT_PLACE), "radius": 0.8, "material": material}
        self.assert_no_change(self.cases(light=pairs.LOCAL_LIGHTS, ground=pairs.GROUNDS), lambda case: shell)

    def assert_catcher_is_as_floor(self, materials, bounces):
        """The camera is below the things. The floor is dark, so that it throws little light back on them."""
        cameras = "perspective", "orthographic", "lens"
        cases = self.cases(material=materials, beside=materials, light=pairs.LIGHTS, camera=cameras)

        def from_above(case, material, has_things=True):
            draft = Draft(case)
            middle = np.array([0.2, 1, 0]) - pairs.TO_LIGHT / pairs.TO_LIGHT[1]
            draft.look(middle + np.array([0, 0.3, 0]), middle)
            draft.camera |= {} if case["camera"] == "orthographic" else {"fov": 140}
            draft.environment["visible"] = False
            draft.others.append({"type": "plane", "material": material})
            draft.things *= has_things
            draft.render["max_bounces"] = bounces if "color" in material else "auto"
            return draft

        caught = self.measure([from_above(case, {"type": "shadow_catcher"}) for case in cases])
        shaded = self.measure([from_above(case, {"color": 0.1}) for case in cases])
        bare = self.measure([from_above(case, {"color": 0.1}, has_things=False) for case in cases])
        for case, catcher, floor, open_floor in zip(cases, caught, shaded, bare, strict=True):
            with self.subTest(**case):
                left = (floor.pixels[..., 1] / open_floor.pixels[..., 1]).mean()
                self.assertLess(abs(catcher.mean - left), 0.01 + 5 * np.hypot(catcher.error, floor.error / floor.mean))

    def test_a_catcher_has_the_shadow_of_a_floor_in_direct_light(self):
        self.assert_catcher_is_as_floor(pairs.OPAQUE, bounces=1)

    def test_a_catcher_has_the_shadow_that_glass_casts_on_a_floor(self):
        self.assert_catcher_is_as_floor(pairs.GLASSES, bounces="auto")

    def test_the_general_kernels_give_the_bits_of_a_scenes_own(self):
        """Each of these scenes needs a build, so they are few."""
        cases = self.cases(light=pairs.LIGHTS, ground=pairs.GROUNDS)
        cases = cases[: max(len(cases) // 12, 1)]
        drafts = [Draft(case) for case in cases]
        options = "--samples", "16", "--layers", "variance,albedo,normal,depth", "--device", "portable", "--kernels"
        general, special = (self.measure(drafts, *options, kind) for kind in ("general", "special"))
        for case, one, other in zip(cases, general, special, strict=True):
            with self.subTest(**case):
                np.testing.assert_array_equal(one.pixels, other.pixels)
