"""`compare` on layers."""

import unittest
from typing import Any

import numpy as np

from test_compare_prepared import HEIGHT, MODES, WIDTH, Array, PairTest, blotches, box

Y, X = np.mgrid[:HEIGHT, :WIDTH]
DISC = np.hypot(X - 24, Y - 20) < 12


def failed(result: dict[str, Any]) -> list[str]:
    return [layer["name"] for layer in result["layers"] if not layer["agree"]]


def depth(disc: Any = DISC) -> Array:
    """A disc before a floor, which ends at a horizon."""
    return np.where(disc, 2.0, np.where(Y > 5, 200 / np.maximum(Y - 5, 1), 1e10))


class MadeUpLayersTest(PairTest):
    def layers(self, names: str, image: Array, golden: Array, words: str = "", status: int = 0, **how: Any) -> Any:
        """Both files are as from one device, unless `how` says otherwise of the image."""
        header = {"version": "1", "device": "one"}
        self.write("a.exr", np.dstack([blotches(), image]), extra=tuple(names.split()), **{"header": header} | how)
        self.write("b.exr", np.dstack([blotches(), golden]), extra=tuple(names.split()), header=header)
        return self.compare(f"a.exr b.exr {words}", status)

    def test_a_change_in_depth_alone_fails(self) -> None:
        changed = depth()
        changed[30:34, 40:50] *= 1.002
        for mode in MODES:
            result = self.layers("Z", changed, depth(), f"--mode {mode}", 1)
            self.assertEqual(result["region"], box(40, 30, 10, 4))
            layer = {"name": "depth", "agree": False, "changed_pixels": 40, "region": result["region"]}
            self.assertEqual(result["layers"], [layer])
            self.assertRegex(result["message"], r"not in colour.*depth.*\(40, 30\)")
            self.assertIsNone(result["smallest_change"])
        for words in "--ignore-layers id,depth", "--ignore-layers all", "--failpercent 2":
            self.compare(f"a.exr b.exr {words}")
        self.write("mask.png", np.dstack([X < 40] * 3) * 1.0)
        self.compare("a.exr b.exr --mask mask.png")

    def test_one_pixel_inside_a_surface_is_enough(self) -> None:
        for name, golden in ("Z", depth()), ("id", DISC * 7.0), ("material", DISC * 7.0), ("other", depth()):
            for value in golden[20, 24] + 1, np.nan:
                changed = golden.copy()
                changed[20, 24] = value
                self.assertEqual(self.layers(name, changed, golden, status=1)["region"], box(24, 20, 1, 1))

    def test_a_pixel_may_fall_across_an_edge_but_an_edge_may_not_move(self) -> None:
        frayed = DISC.copy()
        frayed[20, 12] = frayed[8, 24] = True
        moved = np.roll(DISC, 1, axis=1)
        elsewhere = {"version": "1", "device": "another"}
        for name, layer_of in ("Z", depth), ("id", lambda disc: disc * 3.0):
            self.layers(name, layer_of(frayed), layer_of(DISC))
            self.layers(name, layer_of(moved), layer_of(DISC), status=1)
            self.layers(name, layer_of(moved), layer_of(DISC), header=elsewhere)
            self.layers(name, layer_of(np.roll(DISC, 3, axis=1)), layer_of(DISC), status=1, header=elsewhere)

    def test_half_floats_and_other_ways_to_say_a_miss_are_no_change(self) -> None:
        self.layers("Z", depth(), depth(), "--fail 0.001", kind="half")
        self.layers("Z", np.where(depth() == 1e10, 0, depth()), depth())

    def test_an_unknown_layer_may_be_noisy_but_not_drift(self) -> None:
        first, second = np.random.default_rng(3).exponential(1, (2, HEIGHT, WIDTH))
        first[7, 9] = 1000
        self.layers("glow", first, second, "--mode noise")
        self.layers("glow", 1.5 * first, second, "--mode noise", 1)
        self.layers("glow", first, second, "--mode threshold", 1)

    def test_a_layer_or_a_channel_that_the_image_lacks_fails(self) -> None:
        def write(name: str, *extra: str) -> None:
            self.write(name, np.dstack([blotches(), *[DISC * 1.0] * len(extra)]), extra=extra)

        write("golden.exr", "Z", "flow.X", "flow.Y", "alpha_variance", "group0.R")
        write("bare.exr")
        write("part.exr", "Z", "flow.X")
        write("quiet.exr", "Z", "flow.X", "flow.Y", "more")
        for mode in MODES:
            result = self.compare(f"bare.exr golden.exr --mode {mode} --failpercent 100 --diff d.png", 1)
            self.assertEqual(sorted(failed(result)), ["depth", "flow"])
            self.assertIn("lacks", result["message"])
        result = self.compare("part.exr golden.exr", 1)
        self.assertEqual(failed(result), ["flow"])
        self.assertRegex(result["message"], r"flow \(flow\.Y\).*agree: depth\.")
        self.assertEqual(failed(self.compare("bare.exr golden.exr --ignore-layers depth", 1)), ["flow"])
        for words in "--ignore-layers depth,flow", "--ignore-layers all":
            self.compare(f"bare.exr golden.exr {words}")
        self.compare("quiet.exr golden.exr")
        self.compare("golden.exr bare.exr")


class RenderedLayersTest(PairTest):
    ALL = ("--size", "64x48", "--layers", "variance,albedo,normal,depth,id")

    def test_other_seeds_samples_and_halves_raise_no_alarm(self) -> None:
        self.render(*self.ALL, "--samples", "64", output="golden.exr")
        for seed, samples in enumerate((1, 3, 16, 64, 200), start=1):
            self.render(*self.ALL, "--seed", str(seed), "--samples", str(samples), *["--half"] * (seed % 2))
            for words in "out.exr golden.exr", "golden.exr out.exr --mode threshold --fail 2":
                names = sorted(layer["name"] for layer in self.compare(words)["layers"] if layer["agree"])
                self.assertEqual(names, ["albedo", "depth", "id", "normal"])

    def test_changes_are_laid_to_their_layer_in_a_batch_too(self) -> None:
        batch = ("batch", "scene.json", "-o", "out", "--golden", "golden", *self.ALL)
        self.run_program(*batch, "--update-golden")
        # Under an even sky, and from an orthographic camera, a ball looks the same at any depth.
        farther = ("--seed", "1", "--set", "objects.0.center=[-1,0.6,-0.1]")
        self.assertIn("layer depth differs", self.run_program(*batch, *farther, status=1).stderr)
        self.assertEqual(failed(self.compare("out/scene.exr golden/scene.exr", 1)), ["depth"])
        self.run_program(*batch, *farther, "--ignore-layers", "depth")

        self.render(*self.ALL, "--seed", "1", "--set", "objects.0.material.color=[0.51,0.25,0.125]")
        self.assertEqual(failed(self.compare("out.exr golden/scene.exr --mode threshold --fail 2", 1)), ["albedo"])

    def test_a_render_needs_the_goldens_layers_if_its_format_has_any(self) -> None:
        batch = ("batch", "scene.json", "-o", "out", "--golden", "golden", "--size", "16x12")
        self.run_program(*batch, "--layers", "depth", "--update-golden")
        self.assertIn("lacks the golden's layer depth", self.run_program(*batch, "--junit", "j.xml", status=1).stderr)
        self.assertIn("layer depth", (self.folder / "j.xml").read_text())
        self.run_program(*batch, "--ignore-layers", "depth")
        self.run_program("compare", "out", "golden", status=1)
        self.run_program("scene.json", "--size", "16x12", "-o", "a.pfm", "-o", "a.hdr", "-o", "a.png")
        for words in "a.pfm", "a.hdr", "a.png":
            self.assertEqual(self.compare(f"{words} golden/scene.exr --mode threshold --fail 2")["layers"], [])

    def test_a_change_in_the_normals_alone_fails(self) -> None:
        golden = self.render(*self.ALL, output="golden.exr").astype(np.float64)
        names = self.open_image("golden.exr").spec().channelnames
        x, z = names.index("normal.X"), names.index("normal.Z")
        turned = golden.copy()
        cosine, sine = np.cos(np.radians(2)), np.sin(np.radians(2))
        turned[..., [x, z]] = golden[..., [x, z]] @ [[cosine, sine], [-sine, cosine]]
        self.write("a.exr", turned, extra=names[3:])
        self.write("b.exr", golden, extra=names[3:])
        for mode in MODES:
            self.assertEqual(failed(self.compare(f"a.exr b.exr --mode {mode}", 1)), ["normal"])


if __name__ == "__main__":
    unittest.main()
