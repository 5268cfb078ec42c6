"""What every render promises holds with photons too, and a scene that gains nothing traces none."""

import signal
import subprocess
import time
import unittest

import numpy as np

from program import PROGRAM
from sunlit import ALBEDO, BALL, FLOOR, PANEL, PATHS, TINT, WALL, SunlitTest, looking_down
from test_denoise import has_library

ENDLESS = ("--samples", "16000000")
VARIANCE = ("--layers", "variance")


class NoGainTest(SunlitTest):
    def assert_runs_as_paths(self):
        self.assertEqual(self.run_json("scene.json", "-o", "default.exr")["caustics"], "paths")
        self.assert_same(self.read_image("default.exr"), self.render_by("paths", *PATHS))

    def test_no_bright_source(self):
        self.use_map(np.ones((16, 32, 3)))
        self.stage(FLOOR, WALL, BALL)
        self.assert_runs_as_paths()

    def test_nothing_but_diffuse_surfaces(self):
        self.write_scene("scene.json", environment={"file": "map.exr"}, objects=[FLOOR, {"type": "sphere"}])
        self.assert_runs_as_paths()


class PromisesTest(SunlitTest):
    def setUp(self):
        super().setUp()
        self.stage(FLOOR, WALL, BALL)

    def test_both_estimators_say_that_they_ran_and_hash_the_scene_alike(self):
        hashes = []
        for estimator, options in ("auto", ()), ("paths", PATHS):
            self.assertEqual(self.run_json("scene.json", "-o", f"{estimator}.exr", *options)["caustics"], estimator)
            self.assertEqual(self.estimator_of(f"{estimator}.exr"), estimator)
            hashes.append(self.open_image(f"{estimator}.exr").spec()["ibl:sceneHash"])
        self.assertEqual(*hashes)

    def test_threads_change_no_pixel(self):
        one, five = (self.render_by("auto", *VARIANCE, env={"POCL_MAX_PTHREAD_COUNT": n}) for n in "15")
        self.assert_same(one, five)

    def test_layers_change_no_pixel(self):
        self.assert_same(self.colors("--layers", "variance,albedo,normal,depth,id"), self.colors())

    def test_parts_cut_inside_a_set_of_photons_merge_into_the_whole(self):
        options = ("--samples", "75", *VARIANCE)
        parts = {f"{i}.exr": cut for i, cut in enumerate(("0:3", "3:30", "30:33", "33:34", "34:75"))}
        for name, cut in parts.items():
            self.render_by("auto", *options, "--sample-range", cut, output=name)
        self.run_program("merge", *parts, "-o", "whole.exr")
        self.assertEqual(self.estimator_of("whole.exr"), "auto")
        np.testing.assert_allclose(self.read_image("whole.exr")[..., :4], self.render(*options)[..., :4], 1e-5, 1e-6)

    def test_an_extended_render_has_the_same_pixels(self):
        for samples in "3", "37", "70":
            options = ("--samples", samples, *VARIANCE)
            self.assert_same(self.render_by("auto", *options, "--checkpoint", "state"), self.render(*options))

    def test_an_interrupted_render_resumes_to_the_same_pixels(self):
        state = self.folder / "state"
        command = [PROGRAM, "scene.json", "-q", *ENDLESS, "--checkpoint", "state"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while not state.exists() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, 130)
        done, pass_length = np.frombuffer(state.read_bytes()[44:52], "<u4")
        options = ("--samples", str(done + pass_length + 3), *VARIANCE)
        self.assert_same(self.render_by("auto", *options, "--checkpoint", "state"), self.render(*options))

    def test_a_checkpoint_resumes_as_it_began(self):
        for estimator, began, asked in ("paths", PATHS, ()), ("auto", (), PATHS):
            with self.subTest(estimator):
                self.render(*began, "--samples", "13", "--checkpoint", estimator)
                self.assert_same(self.render_by(estimator, *asked, "--checkpoint", estimator), self.render(*began))

    def test_tiles_change_no_pixel(self):
        options = ("--size", "2000x1100", "--samples", "1")
        small_device = {"POCL_MEMORY_LIMIT": "1", "IBL_DEVICE": "portable"}  # two million pixels of film
        tiled = self.render_by("auto", *options, env=small_device)
        self.assert_same(tiled, self.render(*options, env={"IBL_DEVICE": "portable"}))

    def test_a_time_limit_gives_the_render_of_fewer_samples(self):
        samples = self.run_json("scene.json", "-o", "limited.exr", *ENDLESS, "--time-limit", "0.2")["samples"]
        self.assertLess(samples, 16000000)
        self.assert_same(self.read_image("limited.exr"), self.render_by("auto", "--samples", str(samples)))

    def test_noise_stops_a_caustic_at_its_target(self):
        self.stage_caustic()
        report = self.run_json("scene.json", "-o", "out.exr", "--samples", "4096", "--noise", "0.1")
        self.assertEqual(report["caustics"], "auto")
        self.assertLess(report["mean_samples"], 2048)
        error = self.read_image("out.exr")[..., 0] / self.red_in_caustic() - 1
        self.assertLess(abs(error.mean()), 0.01)
        self.assertLess(error.std(), 1.5 * 0.1)

    @unittest.skipUnless(has_library(), "Open Image Denoise is not installed")
    def test_denoising_keeps_a_caustic(self):
        self.stage_caustic()
        raw, denoised = (self.colors("--samples", "8", *options)[..., 0] for options in ((), ("--denoise",)))
        self.assert_within(denoised.mean(), self.red_in_caustic(), 0.03)
        self.assertLess(denoised.std(), raw.std() / 2)

    def stage_caustic(self):
        self.stage(FLOOR, PANEL, camera=looking_down(0.75, x=-0.5))

    def red_in_caustic(self):
        return ALBEDO / np.pi * self.sun[1] * (1 + TINT[0])

    def test_the_variance_in_a_caustic_is_the_spread_over_seeds(self):
        self.stage_caustic()
        for samples in "12", "64":
            renders = np.array([self.render("--samples", samples, "--seed", str(s), *VARIANCE) for s in range(8)])
            claimed = renders[..., self.open_image("out.exr").spec().channelindex("variance.R")]
            spread = renders.var(axis=0, ddof=1).mean(axis=(0, 1))
            self.assertGreater(spread[0], 4 * spread[2], "photons must be the source of the noise")
            self.assert_within(claimed.mean(), spread[0], 0.15)

    def test_a_shadow_catcher_is_invisible_in_the_open(self):
        self.texels[160:] = 0.125
        self.use_map(self.texels)
        self.stage({"type": "plane", "material": {"type": "shadow_catcher"}}, PANEL, camera=looking_down(4, -1, 2))
        colors = self.colors()
        self.assertLess(colors[14:18, 10:14].max(), 0.1, "the panel's shadow")
        colors[10:22, 6:26] = 0.125  # the shadow and the caustic
        self.assert_close(colors, 0.125, 1e-7)
