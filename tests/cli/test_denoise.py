"""--denoise, and what compare and merge make of a denoised image."""

import ctypes.util
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO

from program import PROGRAM, ProgramTest


def has_library() -> bool:
    beside = Path(PROGRAM).parent / "oidn/lib/libOpenImageDenoise.so.2"
    return bool(os.environ.get("IBL_OIDN_LIBRARY") or beside.exists() or ctypes.util.find_library("OpenImageDenoise"))


class MissingLibraryTest(ProgramTest):
    def test_fails_before_rendering_and_says_what_to_do(self) -> None:
        (self.folder / "text.so").write_text("not a library", encoding="utf-8")
        endless = ("--size", "1024x1024", "--samples", "1000000")
        for name in "absent.so", "text.so":
            library = {"IBL_OIDN_LIBRARY": str(self.folder / name)}
            result = self.run_program("scene.json", "-o", "out.exr", "--denoise", *endless, status=2, env=library)
            for words in "Open Image Denoise", name, "Set IBL_OIDN_LIBRARY":
                self.assertIn(words, result.stderr)
        self.assertEqual(self.files(), {"scene.json", "text.so"})

    def test_other_renders_do_not_need_it(self) -> None:
        self.render(env={"IBL_OIDN_LIBRARY": str(self.folder / "absent.so")})
        self.assertIsNone(self.open_image("out.exr").spec().getattribute("ibl:denoised"))


# It loads, and runs out of memory as it filters.
FAILING_LIBRARY = """
static int failed;
void* oidnNewDevice() { return &failed; }
void* oidnNewFilter() { return &failed; }
void oidnExecuteFilter() { failed = 1; }
int oidnGetDeviceError(void* device, const char** message) { *message = "out of memory"; return failed; }
void oidnSetDeviceBool() {} void oidnCommitDevice() {} void oidnReleaseDevice() {} void oidnSetSharedFilterImage() {}
void oidnSetFilterBool() {} void oidnSetFilterInt() {} void oidnCommitFilter() {} void oidnReleaseFilter() {}
void oidnSetFilterProgressMonitorFunction() {}
"""


class FailingLibraryTest(ProgramTest):
    def test_the_noisy_picture_is_kept_under_another_name(self) -> None:
        library = self.folder / "failing.so"
        subprocess.run(
            ["cc", "-xc", "-shared", "-fPIC", "-o", library, "-"], input=FAILING_LIBRARY, text=True, check=True
        )
        raw = self.render(output="raw.exr")
        env = {"IBL_OIDN_LIBRARY": str(library)}
        result = self.run_program("scene.json", "-o", "out.exr", "--denoise", status=3, env=env)
        self.assertIn("out of memory; the noisy picture is in out.partial.exr", result.stderr)
        self.assertNotIn("out.exr", self.files())
        np.testing.assert_array_equal(self.read_image("out.partial.exr"), raw)
        self.assertIsNone(self.open_image("out.partial.exr").spec().getattribute("ibl:denoised"))


class DenoiseTest(ProgramTest):
    def setUp(self) -> None:
        if not has_library():
            if os.environ.get("CI") == "true" and any(map(shutil.which, ("micromamba", "mamba", "conda"))):
                self.fail("tools/test should have installed Open Image Denoise")
            self.skipTest("Open Image Denoise is not installed: see docs/denoising.md")
        super().setUp()
        self.write_scene(
            "scene.json",
            camera={"position": [0, 2, 6], "target": [0, 0.5, 0]},
            film={"width": 96, "height": 64},
            render={"samples": 4},
            environment={"color": 4, "visible": False},
            objects=[{"type": "plane"}, *({"type": "sphere", "center": [x, 1, 0]} for x in (-2, 0, 2))],
        )

    def test_is_closer_to_a_converged_render(self) -> None:
        converged = self.render("--samples", "512", "--seed", "1")
        raw, denoised = self.render(), self.render("--denoise")
        self.assertLess(np.square(denoised - converged).mean(), np.square(raw - converged).mean())
        self.assert_close(denoised[..., :3].mean() / converged[..., :3].mean(), 1, 0.02)

    def test_leaves_alpha_and_empty_pixels_alone(self) -> None:
        raw, denoised = self.render(), self.render("--denoise")
        np.testing.assert_array_equal(denoised[..., 3], raw[..., 3])
        is_empty = ~raw.any(axis=-1)
        self.assertTrue(is_empty.any())
        self.assertFalse(denoised[is_empty].any())

    def test_is_repeatable_and_marked_in_the_header(self) -> None:
        np.testing.assert_array_equal(self.render("--denoise"), self.render("--denoise"))
        self.assertIsNotNone(self.open_image("out.exr").spec().getattribute("ibl:denoised"))

    def test_two_denoised_images_are_compared_by_thresholds(self) -> None:
        self.render("--denoise", output="a.exr")
        self.render("--denoise", "--seed", "1", output="b.exr")
        result = self.run_json("compare", "a.exr", "b.exr", status=1)
        self.assertEqual(result["mode"], "threshold")
        self.assertIn("Both are denoised", result["message"])

    def test_merge_refuses_a_denoised_image(self) -> None:
        self.render("--denoise", output="a.exr")
        self.render("--sample-range", "0:2", output="b.exr")
        self.assertIn("denoised", self.run_program("merge", "a.exr", "b.exr", "-o", "all.exr", status=2).stderr)
        self.assertNotIn("all.exr", self.files())


class CompareDenoisedTest(ProgramTest):
    """On flat images that only claim to be renders, so these need no library."""

    def write(self, name: str, value: float, samples: int, *, variance: float = 0, denoised: bool = False) -> None:
        names = ("R", "G", "B", "variance.R", "variance.G", "variance.B")[: 6 if variance else 3]
        spec = OpenImageIO.ImageSpec(16, 16, len(names), "float")
        spec.channelnames, spec.alpha_channel = names, -1
        for key, text in {"version": "1", "integrator": "path", "samples": str(samples)}.items():
            spec.attribute(f"ibl:{key}", text)
        if denoised:
            spec.attribute("ibl:denoised", "true")
        pixel = ([value] * 3 + [variance] * 3)[: len(names)]
        output = OpenImageIO.ImageOutput.create(name)
        self.assertTrue(output.open(str(self.folder / name), spec))
        self.assertTrue(output.write_image(np.full((16, 16, len(names)), pixel, dtype=np.float32)))
        output.close()

    def test_borrows_no_variance(self) -> None:
        self.write("golden.exr", 1, 4096, variance=1e-4)
        self.write("raw.exr", 0.9, 4)
        self.write("denoised.exr", 0.9, 4, denoised=True)
        self.assertNotIn("denoised", self.run_json("compare", "raw.exr", "golden.exr")["message"])
        result = self.run_json("compare", "denoised.exr", "golden.exr", status=1)
        self.assertEqual(result["mode"], "noise")
        self.assertIn("The image is denoised", result["message"])

    def test_lends_no_variance(self) -> None:
        self.write("golden.exr", 1, 4096, variance=1e-4, denoised=True)
        self.write("raw.exr", 0.9, 4)
        for asked, used in ("auto", "threshold"), ("noise", "noise"):
            result = self.run_json("compare", "raw.exr", "golden.exr", "--mode", asked, status=1)
            self.assertEqual(result["mode"], used)
            self.assertIn("The golden is denoised", result["message"])
