"""Options, reports and exit statuses."""

import contextlib
import os
import subprocess
import sys
import unittest

from program import BALL, BALL_COLOR, PROGRAM, SKY, ProgramTest


class OptionTest(ProgramTest):
    def test_json_report(self) -> None:
        report = self.run_json("scene.json", "--size", "5x3", "--samples", "2", "--lanes", "1", "--texture", "buffer")
        expected = {"width": 5, "height": 3, "samples": 2, "lanes": 1, "texture": "buffer"}
        self.assertEqual({key: report[key] for key in expected}, expected)
        self.assertLessEqual({"load", "build", "render", "write", "total"}, set(report["seconds"]))
        self.assertEqual(self.read_image("scene.exr").shape, (3, 5, 4))

    def test_the_last_override_wins(self) -> None:
        self.assertEqual(self.run_json("scene.json", "--samples", "2", "--set", "render.samples=3")["samples"], 3)
        self.assertEqual(self.run_json("scene.json", "--set", "render.samples=3", "--samples", "2")["samples"], 2)

    def test_set_finds_an_object_by_name(self) -> None:
        self.assert_close(self.render("--set", "objects.ball.material.color=[0,1,0]")[BALL], (0, 1, 0, 1))

    def test_environment_replaces_only_the_texels(self) -> None:
        self.render("--set", "objects=[]", "--set", "environment.color=3", "--size", "8x4", output="map.exr")
        self.write_scene("scene.json", environment={"color": 1, "intensity": 2})
        image = self.render("--environment", "map.exr")
        self.assert_close(image[SKY][:3], 6, 1e-5)
        self.assert_close(image[BALL][:3] / 6, BALL_COLOR, 1e-5)

    def test_devices_marks_the_one_that_renders(self) -> None:
        devices = self.run_json("devices")["devices"]
        (default,) = (device for device in devices if device["default"])
        self.assertLessEqual({"index", "platform", "name", "type", "address_bits", "extensions"}, set(default))
        self.assertEqual(self.run_json("scene.json")["device"], default["name"])
        self.assertIn(default["name"], self.run_program("devices").stdout)


class FailureTest(ProgramTest):
    def test_bad_input_exits_with_2_and_names_the_cause(self) -> None:
        self.write_scene("typo.json", camera={"fvo": 30})
        for arguments, named in {
            "lost.json": "lost.json",
            "typo.json": "fov",
            "scene.json --frobnicate": "frobnicate",
            "scene.json --samples 0": "--samples 0",
            "scene.json --size 12": "--size 12",
            "scene.json --lanes 3": "--lanes 3",
            "scene.json --environment lost.exr": "lost.exr",
            "scene.json -o a.exr -o a.gif": "a.gif",
            "scene.json -o scene.json/a.exr": "a.exr",
        }.items():
            with self.subTest(arguments):
                result = self.run_program(*arguments.split(), status=2)
                self.assertIn(named, result.stderr)
                self.assertEqual(result.stdout, "")
                self.assertEqual(self.files(), {"scene.json", "typo.json"})

    def test_a_switch_takes_no_value(self) -> None:
        result = self.run_program("batch", ".", "-o", "out", "--golden", "golden", "--update-golden=false", status=2)
        self.assertIn("--update-golden takes no value", result.stderr)
        self.assertEqual(self.files(), {"scene.json"})

    def test_the_version_is_json_too(self) -> None:
        self.assertEqual(self.run_program("--version").stdout, f"ibl-render {self.run_json('--version')['version']}\n")

    def test_a_device_that_fails_in_a_batch_exits_with_3(self) -> None:
        broken = {"IBL_DEVICE": "portable", "IBL_CACHE_DIR": str(self.folder), "POCL_EXTRA_BUILD_FLAGS": "-Ddepart=1"}
        result = self.run_program("batch", "scene.json", "-o", "out", "--junit", "junit.xml", status=3, env=broken)
        self.assertIn("CL_BUILD_PROGRAM_FAILURE", result.stderr)
        self.assertIn("junit.xml", self.files())

    def test_an_error_is_json_too(self) -> None:
        self.assertIn("lost.json", self.run_json("lost.json", status=2)["error"])

    def test_an_unknown_device_exits_with_3(self) -> None:
        self.assertIn("abacus", self.run_program("scene.json", "--device", "abacus", status=3).stderr)
        self.assertIn("abacus", self.run_program("scene.json", status=3, env={"IBL_DEVICE": "abacus"}).stderr)

    @unittest.skipUnless(sys.platform == "linux", "only Linux lists its drivers in a folder")
    def test_no_driver_exits_with_3(self) -> None:
        (self.folder / "empty").mkdir()
        no_drivers = {"OCL_ICD_VENDORS": str(self.folder / "empty"), "OCL_ICD_FILENAMES": ""}
        for word in ("scene.json", "devices"):
            self.assertIn("no OpenCL device", self.run_program(word, status=3, env=no_drivers).stderr)
        self.assertEqual(self.files(), {"scene.json"})


class ProgressTest(ProgramTest):
    @unittest.skipIf(sys.platform == "win32", "needs a pseudo-terminal")
    def test_a_terminal_shows_a_bar(self) -> None:
        terminal, program_side = os.openpty()
        self.addCleanup(os.close, terminal)
        # Long enough for a bar on any device; it is stopped as soon as one shows.
        command = [PROGRAM, "scene.json", "--size", "1000x1000", "--samples", "65536"]
        shown = b""
        with subprocess.Popen(command, cwd=self.folder, stderr=program_side) as process:
            os.close(program_side)
            with contextlib.suppress(OSError):
                while b"left" not in shown and (more := os.read(terminal, 4096)):
                    shown += more
            process.kill()
        self.assertRegex(shown, rb"\r\[[#.]+\] +\d+ % +[\d:]+ left")

    def test_a_pipe_gets_only_the_summary_and_quiet_gets_nothing(self) -> None:
        result = self.run_program("scene.json")
        self.assertIn("scene.exr", result.stdout)
        self.assertEqual(result.stderr, "")
        self.assertEqual(self.run_program("scene.json", "--quiet").stdout, "")
