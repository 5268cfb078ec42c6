"""Closed streams, outputs and checkpoints that fail late, dangling links, and what killed runs leave behind."""

import os
import resource
import subprocess
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from program import BALL, BALL_COLOR, PROGRAM, ProgramTest

LARGEST_FILE = 8 << 20
# A PFM of this size is larger than that, and so is a checkpoint. An EXR or a PNG of the plain scene is not.
LARGE = ("--size", "1200x800", "--samples", "1")
LARGE_BALL = (125, 175)
DAY = 24 * 3600


def limit_files() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))


def close_streams() -> None:
    os.closerange(0, 3)


class FailingWritesTest(ProgramTest):
    def start(self, *arguments: str, **how: Any) -> subprocess.Popen[str]:
        (self.folder / "tmp").mkdir(exist_ok=True)
        process = subprocess.Popen(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder / "tmp")},
            text=True,
            **({"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | how),
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def errors_of(self, *arguments: str, status: int, **how: Any) -> str:
        process = self.start(*arguments, **how)
        errors = process.communicate(timeout=300)[1]
        self.assertEqual(process.returncode, status, errors)
        return errors

    def wait_until(self, holds: Callable[[], object], process: subprocess.Popen[str]) -> None:
        while not holds():
            self.assertIsNone(process.poll(), "the program ended early")
            time.sleep(0.01)

    def assert_shows_ball(self, name: str) -> None:
        self.assert_close(self.read_image(name)[LARGE_BALL][:3], BALL_COLOR)

    @unittest.skipUnless(Path("/proc/self/fd").exists(), "needs /proc")
    def test_no_file_takes_the_number_of_a_closed_stream(self) -> None:
        process = self.start("scene.json", "--samples", "16000000", "--checkpoint", "state", preexec_fn=close_streams)
        self.wait_until((self.folder / "state").exists, process)
        for stream in range(3):
            self.assertEqual(Path(f"/proc/{process.pid}/fd/{stream}").resolve(), Path(os.devnull))

    def test_a_batch_with_closed_streams_writes_the_same_files(self) -> None:
        batch = ("batch", "scene.json", "--turntable", "40", "--update-golden")
        self.run_program(*batch, "-o", "open/out", "--golden", "open/golden")
        self.errors_of(*batch, "-o", "shut/out", "--golden", "shut/golden", status=0, preexec_fn=close_streams)
        expected = list(self.folder.glob("open/*/*"))
        self.assertEqual(len(expected), 80)
        for file in expected:
            self.assertEqual((self.folder / "shut" / file.parent.name / file.name).read_bytes(), file.read_bytes())

    @unittest.skipUnless(Path("/dev/full").exists(), "needs /dev/full")
    def test_a_result_that_does_not_arrive_is_a_failure(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        with Path("/dev/full").open("wb") as full, os.fdopen(writer, "wb") as broken:
            for sink in full, broken:
                for command in ("scene.json", "--json"), ("scene.json",), ("--version",), ("--generate", "man"):
                    self.assertIn("standard output cannot be written", self.errors_of(*command, status=2, stdout=sink))
        self.assert_close(self.read_image("scene.exr")[BALL][:3], BALL_COLOR)
        self.errors_of("--version", "--json", status=2, preexec_fn=close_streams)

    def test_a_checkpoint_that_cannot_be_written_costs_no_render(self) -> None:
        for command, status, output in (
            (("scene.json", "-o", "out.exr"), 2, "out.exr"),
            (("batch", "scene.json", "-o", "all"), 1, "all/scene.exr"),
        ):
            errors = self.errors_of(*command, *LARGE, "--checkpoint", "state", status=status, preexec_fn=limit_files)
            self.assertRegex(errors, f"error: .*state: cannot be written.*Saved: {output}")
            self.assert_shows_ball(output)

    def test_a_render_goes_on_past_a_failed_checkpoint_and_tries_it_again(self) -> None:
        state = self.folder / "saves/state"
        process = self.start("scene.json", "--samples", "16000000", "--checkpoint", "saves/state")
        self.wait_until(state.exists, process)
        state.parent.rename(self.folder / "moved")
        state.parent.touch()
        assert process.stderr
        self.assertIn("the render goes on", process.stderr.readline())
        state.parent.unlink()
        self.wait_until(state.exists, process)

    def test_one_failing_output_costs_no_other(self) -> None:
        self.render(*LARGE, output="part.exr")
        for command in ("scene.json", *LARGE), ("merge", "part.exr"):
            outputs = ("-o", "big.pfm", "-o", "out.exr", "-o", "out.png")
            errors = self.errors_of(*command, *outputs, status=2, preexec_fn=limit_files)
            self.assertRegex(errors, "big.pfm: cannot be written.*Saved: out.exr, out.png")
            self.assert_shows_ball("out.exr")
            self.assertEqual(self.files(), {"scene.json", "part.exr", "out.exr", "out.png"})
            (self.folder / "out.exr").unlink()
            (self.folder / "out.png").unlink()

    def test_a_render_with_no_linear_output_left_is_rescued(self) -> None:
        errors = self.errors_of("scene.json", *LARGE, "-o", "big.pfm", status=2, preexec_fn=limit_files)
        (rescued,) = self.folder.glob("tmp/big.rescued-*.exr")
        self.assertIn(f"Saved: {rescued}", errors)
        self.assert_shows_ball(str(rescued))

    def test_each_frame_of_a_turntable_saves_what_it_can(self) -> None:
        batch = ("batch", "scene.json", "-o", "all", *LARGE, "--format", "pfm", "--turntable", "2")
        self.errors_of(*batch, "--golden", "golden", "--update-golden", status=1, preexec_fn=limit_files)
        for folder in "all", "golden":
            frames = sorted((self.folder / folder).iterdir())
            self.assertEqual([frame.suffix for frame in frames], [".exr", ".exr"])
            self.assert_shows_ball(str(frames[0]))

    def test_one_failing_report_costs_no_other(self) -> None:
        # The job's own folder takes the place of the first report.
        self.write_scene("scenes/taken/a.json")
        result = self.run_program(
            "batch", "scenes", "-o", "all", "--junit", "all/taken", "--report", "r.html", status=2
        )
        self.assertIn("Saved: r.html", result.stderr)
        self.assertIn("</html>", (self.folder / "r.html").read_text(encoding="utf-8"))

    def test_temporaries_go_once_their_run_is_dead_and_no_sooner(self) -> None:
        self.write_scene("scenes/a.json")
        self.write_scene("scenes/b.json", render={"samples": 16000000})
        process = self.start("batch", "scenes", "-o", "all", "--report", "r.html")
        self.wait_until(lambda: list(self.folder.glob("all/.ibl-*/0-render")), process)
        live = {*self.folder.glob("all/.ibl-*/0-render")}
        live |= {picture.parent.with_suffix("") for picture in live}
        for path in live:
            os.utime(path, (0, 0))
        self.render(output="all/out.exr")
        self.assertTrue(all(path.exists() for path in live))
        for path in live:
            os.utime(path)
        process.kill()
        process.wait()
        self.render(output="all/out.exr")
        self.assertEqual({path.name for path in (self.folder / "all").iterdir()}, {"a.exr", "out.exr"})

    def test_temporaries_of_other_machines_go_after_a_day_and_other_files_never(self) -> None:
        kept = {
            ".ibl-notes.tmp": 9,
            ".ibl-0123456789abcdeg.tmp": 9,
            "0123456789abcdef.tmp": 9,
            f".ibl-{0:024}.tmp": 0.5,
        }
        for name, days in (kept | {f".ibl-{1:024}.tmp": 2, f".ibl-{1:016}.tmp": 2}).items():
            (self.folder / name).touch()
            os.utime(self.folder / name, (time.time() - days * DAY,) * 2)
        self.render()
        self.assertEqual(self.files(), {"scene.json", "out.exr", *kept})

    def test_a_dangling_link_stays_and_its_target_is_written(self) -> None:
        links = {
            "out.exr": "via/next.exr",
            "via/next.exr": "../store/real.exr",
            "state": "kept",
            "loop.exr": "loop.exr",
        }
        (self.folder / "via").mkdir()
        for link, target in links.items():
            (self.folder / link).symlink_to(target)
        clash = self.run_program("scene.json", "-o", "out.exr", "--checkpoint", "store/real.exr", status=2)
        self.assertIn("both an output and the checkpoint", clash.stderr)
        self.assertIn("loop.exr: cannot be written", self.run_program("scene.json", "-o", "loop.exr", status=2).stderr)
        self.render("--checkpoint", "state")
        self.assert_close(self.read_image("store/real.exr")[BALL][:3], BALL_COLOR)
        self.assertTrue((self.folder / "kept").is_file())
        self.assertTrue(all((self.folder / link).is_symlink() for link in links))

    def test_layers_with_no_exr_get_a_warning(self) -> None:
        for command, warns in (
            (("scene.json", "-o", "out.pfm"), True),
            (("scene.json", "-o", "out.pfm", "-o", "out.exr"), False),
            (("batch", "scene.json", "-o", "all", "--format", "hdr"), True),
            (("batch", "scene.json", "-o", "all", "--format", "hdr", "--golden", "g", "--update-golden"), False),
        ):
            errors = self.run_program(*command, "--layers", "variance").stderr
            self.assertEqual("--layers has no effect" in errors, warns, command)
