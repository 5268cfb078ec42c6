"""The inspect command, against NumPy and closed forms."""

from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO
from numpy.typing import NDArray

from model_files import write_image
from program import ProgramTest

Array = NDArray[np.float64]
PROJECT = Path(__file__).resolve().parents[2]
REC709 = np.array([0.2126, 0.7152, 0.0722])
FAULTS = ("non-finite", "negative", "clipped", "dynamic range", "2:1", "seam", "black")


def directions(height: int) -> Array:
    polar, azimuth = (np.mgrid[:height, -height:height] + 0.5) * np.pi / height
    return np.stack([np.sin(polar) * np.cos(azimuth), np.cos(polar), np.sin(polar) * np.sin(azimuth)], axis=-1)


def solid_angles(height: int) -> Array:
    return np.asarray(-np.diff(np.cos(np.linspace(0, np.pi, height + 1)))[:, None] * np.pi / height)


def basis(height: int) -> Array:
    x, y, z = np.moveaxis(directions(height), -1, 0)
    terms = np.stack([np.ones_like(x), y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y], axis=-1)
    return np.asarray(terms * np.sqrt(np.array([1, 3, 3, 3, 15, 15, 5 / 4, 15, 15 / 4]) / (4 * np.pi)))


def sky(sun: tuple[float, float, float] = (0.6, 0.48, -0.64), peak: float = 3000) -> Array:
    """A gradient, and a Gaussian sun whose deviation is one degree."""
    towards = directions(256)
    angle = np.degrees(np.arccos(np.clip(towards @ sun, -1, 1)))
    return np.asarray(1 + 0.5 * towards + peak * np.exp(-(angle**2) / 2)[..., None])


def to_rec709(chromaticities):
    """With Bradford's adaptation of the white."""
    cones = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])

    def to_cones_over_white(xy):
        xyz = np.array([[x / y, 1, (1 - x - y) / y] for x, y in np.reshape(xy, (4, 2))]).T
        to_xyz = xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3])
        return cones @ to_xyz / (cones @ xyz[:, 3:])

    rec709 = np.float32([0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329]).astype(float)
    if np.allclose(chromaticities, rec709, atol=6e-4):
        return np.eye(3)
    return np.linalg.solve(to_cones_over_white(rec709), to_cones_over_white(chromaticities))


class InspectTest(ProgramTest):
    def inspect(self, pixels: Array, *options: str) -> dict[str, Any]:
        height, width, _ = pixels.shape
        header = f"PF\n{width} {height}\n-1.0\n".encode()
        (self.folder / "map.pfm").write_bytes(header + pixels[::-1].astype("<f4").tobytes())
        return self.run_json("inspect", "map.pfm", *options)

    def assert_faults(self, report: dict[str, Any], *expected: str) -> None:
        found = {fault for fault in FAULTS if any(fault in warning for warning in report["warnings"])}
        self.assertEqual(found, set(expected), report["warnings"])

    def assert_agrees_with_numpy(self, report: dict[str, Any], pixels: Array) -> None:
        height, width, _ = pixels.shape
        finite = np.isfinite(pixels).all(axis=-1)
        clean = np.where(finite[..., None], pixels, 0)
        luminance = np.where(finite, clean @ REC709, np.nan)
        self.assertEqual((report["width"], report["height"]), (width, height))
        self.assertEqual((report["negative"], report["non_finite"]), ((clean < 0).any(axis=-1).sum(), (~finite).sum()))
        self.assert_close(report["mean"] / pixels[finite].mean(axis=0), 1, 1e-5)
        for end, index in {"min": np.nanargmin(luminance), "max": np.nanargmax(luminance)}.items():
            self.assertEqual(report["luminance"][f"{end}_at"], [index % width, index // width])
            self.assert_close(report["luminance"][end], luminance.flat[index], 1e-5 * abs(luminance.flat[index]))
        harmonics = np.einsum("yxk,yxc->kc", basis(height), clean * solid_angles(height)[..., None])
        self.assert_close(report["sh"], harmonics, 1e-4 * harmonics.max())

    def check_map(self, path: Path, *faults: str, has_sun: bool) -> None:
        with self.subTest(path.name):
            report = self.run_json("inspect", str(path))
            pixels = self.read_image(str(path))[..., :3].astype(np.float64)
            if chromaticities := self.open_image(str(path)).spec().getattribute("chromaticities"):
                pixels = pixels @ to_rec709(chromaticities).T
            self.assert_agrees_with_numpy(report, pixels)
            self.assertEqual(report["sun"] is not None, has_sun)
            self.assert_faults(report, *faults)

    def test_the_projects_maps(self) -> None:
        self.check_map(PROJECT / "assets/sky.exr", has_sun=True)
        self.check_map(PROJECT / "assets/studio.exr", has_sun=False)

    def test_photographed_maps(self) -> None:
        maps = sorted((PROJECT.parent / "shared/maps").glob("*.exr"))
        if not maps:
            self.skipTest("needs ../shared/maps")
        for path in maps:
            self.check_map(path, has_sun=path.stem in {"city", "forest", "sunrise"})

    def test_bad_pixels_are_counted_and_ties_go_to_the_first(self) -> None:
        pixels = sky()
        pixels[3, 4] = (np.nan, 1e9, -1)
        pixels[5, 6, 2] = np.inf
        pixels[100, 9] = pixels[101, 8] = -2
        report = self.inspect(pixels)
        self.assert_agrees_with_numpy(report, pixels)
        self.assert_faults(report, "non-finite", "negative")

    def test_a_constant_has_one_harmonic_at_any_size(self) -> None:
        for height, width in ((1, 1), (3, 7), (70, 65536)):
            report = self.inspect(np.ones((height, width, 3)))
            self.assert_close(report["sh"], [[np.sqrt(4 * np.pi)]] + [[0]] * 8, 1e-5)
            self.assert_faults(report, "2:1", "dynamic range")

    def test_a_map_with_no_light(self) -> None:
        self.assert_faults(self.inspect(np.zeros((16, 32, 3)), "--preview", "a.png"), "black")
        self.assertIsNone(self.inspect(np.full((16, 32, 3), np.nan), "--preview", "a.png")["mean"])

    def test_the_sun_is_found_on_the_seam_and_at_a_pole(self) -> None:
        light = 3000 * 2 * np.pi * np.radians(1) ** 2
        in_cone = 1 - np.exp(-(2.5**2) / 2)
        for towards in ((0.6, 0.48, -0.64), (-0.8, 0.6, 0), (0, 1, 0)):
            sun = self.inspect(sky(towards))["sun"]
            self.assert_close(sun["direction"], towards, 2e-3)
            self.assert_close(sun["share"], in_cone * light / (light + 4 * np.pi), 0.02)

    def test_each_fault_has_its_warning(self) -> None:
        self.assert_faults(self.inspect(sky()))
        self.assert_faults(self.inspect(np.minimum(sky(), 50)), "clipped")
        self.assert_faults(self.inspect(np.minimum(sky(peak=1e5), 65504)), "clipped")
        self.assert_faults(self.inspect(np.minimum(sky() / 2, 1)), "dynamic range")
        self.assert_faults(self.inspect(sky()[:200]), "2:1")
        self.assert_faults(self.inspect(sky() * np.linspace(1, 1.3, 512)[:, None]), "seam")

    def test_the_sun_has_the_angles_of_a_view_and_a_colour(self) -> None:
        color = np.array([1, 0.6, 0.3])
        for azimuth, elevation in ((0, 0), (90, 20), (-135, 50)):
            turn, rise = np.radians([azimuth, elevation])
            towards = (np.sin(turn) * np.cos(rise), np.sin(rise), np.cos(turn) * np.cos(rise))
            sun = self.inspect(sky(towards) * color)["sun"]
            self.assert_close([sun["azimuth"], sun["elevation"]], [azimuth, elevation], 0.2)
            self.assert_close(sun["color"], color / (color @ REC709), 2e-3)
        self.assertIn("azimuth -135.0 and elevation 50.0", self.run_program("inspect", "map.pfm").stdout)

    def warns_of_clipping(self, pixels: Array, name: str, compression: str) -> bool:
        image = OpenImageIO.ImageBuf(np.ascontiguousarray(pixels, np.float32))
        image.specmod().attribute("compression", compression)
        self.assertTrue(image.write(str(self.folder / name), "half" if name.endswith("exr") else "unknown"))
        return any("clipped" in warning for warning in self.run_json("inspect", name)["warnings"])

    def test_a_clipped_sun_shows_through_lossy_compression(self) -> None:
        for name, compression in (("a.exr", "dwaa:45"), ("a.exr", "dwab:100"), ("a.hdr", "rle")):
            with self.subTest(compression):
                self.assertTrue(self.warns_of_clipping(np.minimum(sky(), 300), name, compression))
                self.assertTrue(self.warns_of_clipping(np.minimum(sky(peak=1e5), 65504), name, compression))
                for towards in ((0.6, 0.48, -0.64), (1, 0, 0), (0, 1, 0)):
                    self.assertFalse(self.warns_of_clipping(sky(towards, 300), name, compression), towards)
        self.assertTrue(self.warns_of_clipping(np.minimum(sky() / 2, 1), "a.jpg", "jpeg:80"))
        self.assertFalse(self.warns_of_clipping(sky(peak=0.5) / 2.5, "a.jpg", "jpeg:80"))

    def test_negative_texels_get_a_warning_only_if_they_matter_and_the_same_as_in_a_render(self) -> None:
        for value, warnings in ((-0.003, 0), (-30, 1)):
            pixels = sky()
            pixels[100:110, 50:100, 2] = value
            write_image(self.folder / "map.exr", pixels)
            report = self.run_json("inspect", "map.exr")
            self.assertEqual((report["negative"], len(report["warnings"])), (500, warnings))
            messages = self.run_program("scene.json", "--environment", "map.exr", "-o", "out.exr").stderr
            self.assertEqual(messages.count("negative"), warnings)
            for warning in report["warnings"]:
                self.assertIn("500 texels", warning)
                self.assertIn(warning, messages)

    def test_a_render_says_how_it_was_made(self) -> None:
        self.render("--seed", "9")
        report = self.run_json("inspect", "out.exr")
        self.assertEqual(report["provenance"]["seed"], "9")
        self.assert_faults(report)
        self.assertRegex(self.run_program("inspect", "out.exr").stdout, r"integrator +path")

    def test_the_preview_marks_the_sun_and_never_replaces_the_input(self) -> None:
        self.inspect(sky((1, 0, 0)), "--preview", "a.png")
        preview = self.read_image("a.png")
        self.assert_close(preview[256, [512 - 18, 512 + 18], :3], 1)
        self.assertLess(preview[500, 0, 0], preview[500, 0, 2])  # below the mean, so cold
        before = (self.folder / "a.png").read_bytes()
        self.assertIn("replace", self.run_program("inspect", "a.png", "--preview", "./a.png", status=2).stderr)
        self.assertEqual((self.folder / "a.png").read_bytes(), before)
        self.run_program("inspect", "a.png", "--preview", "b.exr", status=2)
        self.assertEqual(self.files(), {"scene.json", "map.pfm", "a.png"})
