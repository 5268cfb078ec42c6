"""`compare FOLDER GOLDEN_FOLDER`."""

import base64
import json
import os
import re
import xml.etree.ElementTree as ET

import numpy as np
import OpenImageIO

from program import ProgramTest

NO_DEVICE = {"OCL_ICD_VENDORS": "/nonexistent"}


class FoldersTest(ProgramTest):
    def write(self, name: str, value: float = 1, width: int = 12, corner: float | None = None) -> None:
        """0 and 1 mean the same in every format."""
        pixels = np.full((8, width, 3), value, dtype=np.float32)
        if corner is not None:
            pixels[0, 0] = corner
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.assertTrue(OpenImageIO.ImageBuf(pixels).write(str(self.folder / name)))

    def write_pair(self, name: str, value: float = 1) -> None:
        self.write(f"shots/{name}", value)
        self.write(f"gold/{name}")

    def jobs(self, *options: str, status: int = 0, folders: tuple[str, str] = ("shots", "gold")) -> dict[str, dict]:
        result = self.run_program("compare", *folders, "--json", *options, status=status, env=NO_DEVICE)
        return {job["name"]: job for job in json.loads(result.stdout)["jobs"]}

    def statuses(self, *options: str, **settings) -> dict[str, str]:
        return {name: job["status"] for name, job in self.jobs(*options, **settings).items()}

    def refusal(self, *arguments: str) -> str:
        before = {name: (self.folder / name).read_bytes() for name in self.files()}
        message = self.run_program("compare", *arguments, status=2).stderr
        self.assertEqual({name: (self.folder / name).read_bytes() for name in self.files()}, before)
        return message

    def test_images_are_paired_by_path_less_extension(self):
        for name in ("shots/a.EXR", "gold/a.hdr", "shots/deep/a.0001.png", "gold/deep/a.0001.TIF"):
            self.write(name)
        self.write_pair("deep/a.0002.png", 0)
        self.assertEqual(self.statuses(status=1), {"a": "ok", "deep/a.0001": "ok", "deep/a.0002": "differs"})

    def test_a_pair_gets_the_verdict_of_its_two_files_with_the_same_options(self):
        self.write_pair("a.exr", 1.25)
        for options, status in (((), 1), (("--fail", "0.3"), 0)):
            alone = self.run_json("compare", "shots/a.exr", "gold/a.exr", *options, status=status)
            self.assertEqual(self.jobs(*options, status=status)["a"]["comparison"], alone)
            self.assertEqual(alone["max_error"], 0.25)

    def test_a_mask_and_an_exposure_apply_to_each_pair(self):
        for name in ("a", "b"):
            self.write(f"shots/{name}.png", corner=0)
            self.write(f"gold/{name}.exr", 0.25)
        self.write("gold/mask.png", corner=0)
        developed = ("--exposure", "2", "--tonemap", "clip")
        self.assertEqual(self.statuses(*developed, "--mask", "gold/mask.png"), {"a": "ok", "b": "ok"})
        self.assertEqual(self.statuses("--mask", "gold/mask.png", status=1), {"a": "differs", "b": "differs"})
        self.assertEqual(self.statuses(*developed, status=1), {"a": "differs", "b": "differs", "mask": "error"})
        self.assertIn("none.png: cannot be read", self.refusal("shots", "gold", "--mask", "none.png"))
        self.assertIn(
            "both --mask", self.refusal("shots", "gold", "--mask", "gold/mask.png", "--junit", "gold/mask.png")
        )

    def test_the_page_shows_a_linear_golden_as_it_was_compared(self):
        self.write("shots/a.png")
        self.write("gold/a.exr", 0.05)
        self.jobs("--exposure", "2", "--tonemap", "clip", "--report", "a.html", status=1)
        page = (self.folder / "a.html").read_text(encoding="utf-8")
        for caption, value in (("Render", 1), ("Golden", 1.055 * 0.2 ** (1 / 2.4) - 0.055)):
            [encoded] = re.findall(f'<img alt="{caption}" src="data:image/png;base64,([^"]*)"', page)
            (self.folder / "shown.png").write_bytes(base64.b64decode(encoded))
            self.assert_close(self.read_image("shown.png"), value, 0.5 / 255)

    def test_what_has_no_pair_or_cannot_be_read_fails_alone(self):
        for name in ("good.png", "cut.png", "twice.png", "nowhere.png"):
            self.write_pair(name)
        for name in ("shots/new.png", "gold/lost.png", "shots/twice.exr", "shots/other.tga", "gold/other.tga"):
            self.write(name)
        (self.folder / "shots/cut.png").write_bytes(b"\x89PNG\r\n")
        (self.folder / "gold/nowhere.png").unlink()
        (self.folder / "gold/nowhere.png").symlink_to("gone")
        os.mkfifo(self.folder / "shots/pipe.png")
        self.write("gold/pipe.png")
        jobs = self.jobs("--report", "page.html", status=1)
        self.assertEqual(jobs.pop("good")["status"], "ok")
        wanted = {
            "cut": "shots/cut.png",
            "lost": "the image is missing.*gold/lost.png",
            "new": "the golden is missing.*shots/new.png",
            "nowhere": "gold/nowhere.png: cannot be read",
            "other": "other.tga.*not an EXR",
            "pipe": "shots/pipe.png.*not a plain file",
            "twice": "ambiguous: shots/twice.exr and shots/twice.png against gold/twice.png",
        }
        self.assertEqual(list(jobs), list(wanted))
        for name, message in wanted.items():
            self.assertEqual(jobs[name]["status"], "error")
            self.assertRegex(jobs[name]["message"], message)

    def test_several_formats_on_both_sides_are_each_compared(self):
        self.write_pair("a.png")
        self.write_pair("a.exr", 2)
        self.assertEqual(self.statuses(status=1), {"a.exr": "differs", "a.png": "ok"})

    def test_stray_files_are_passed_over(self):
        self.write_pair("a.png")
        self.write("shots/.thumbnails/a.png")
        for name in ("Thumbs.db", "._a.png", ".DS_Store", "README.md", "a.json", "a.png.meta", "png"):
            (self.folder / "shots" / name).write_text("no image")
        self.assertEqual(self.statuses(), {"a": "ok"})

    def test_links_to_folders_are_followed_but_not_round_a_loop(self):
        self.write("shots/linux/a.png")
        self.write("common/a.png")
        (self.folder / "gold").mkdir()
        links = {"gold/linux": "../common", "common/back": "../gold", "shots/linux/up": "..", "shots/top": ".."}
        for link, target in (links | {"shots/self": "self"}).items():
            (self.folder / link).symlink_to(target)
        self.assertEqual(self.statuses(), {"linux/a": "ok"})

    def test_a_tangle_of_links_is_refused(self):
        self.write_pair("a.png")
        for one in range(12):
            (self.folder / f"shots/{one}").mkdir()
            for other in range(12):
                (self.folder / f"shots/{one}/{other}").symlink_to(f"../{other}")
        self.assertIn("symbolic links", self.run_program("compare", "shots", "gold", status=2).stderr)

    def test_one_folder_may_lie_in_the_other(self):
        self.write("shots/a.png")
        self.write("shots/gold/a.png")
        self.assertEqual(self.statuses(folders=("shots/", "./shots/gold")), {"a": "ok"})
        self.assertEqual(self.statuses(folders=("shots/gold", "shots")), {"a": "ok"})

    def test_nothing_to_compare_is_never_a_pass(self):
        for name in ("shots", "gold"):
            (self.folder / name).mkdir()
        self.assertIn("no images", self.refusal("shots", "gold"))
        self.write("gold/a.png")
        self.assertEqual(self.statuses(status=1), {"a": "error"})
        self.assertIn("shoots: there is no such folder", self.refusal("shoots", "gold"))
        self.assertIn("gold/a.png: this is a file", self.refusal("shots", "gold/a.png"))

    def test_the_reports_tell_the_same_story(self):
        awkward = "<b>&'\" é"
        self.write_pair("same.png")
        self.write_pair(f"{awkward}.exr", 2)
        self.write("gold/lost.png")
        before = self.files()
        report = self.run_json("compare", "shots", "gold", "--report", "r/a.html", "--junit", "r/a.xml", status=1)
        self.assertEqual((report["passed"], report["failed"], report["skipped"]), (1, 2, 0))
        self.assertEqual(self.files() - before, {"r/a.html", "r/a.xml"})
        cases = {case.get("name"): case[0].tag for case in ET.parse(self.folder / "r/a.xml").iter("testcase")}
        self.assertEqual(cases, {awkward: "failure", "lost": "error", "same": "system-out"})
        page = (self.folder / "r/a.html").read_text(encoding="utf-8")
        self.assertIn("2 of 3 jobs failed", page)
        self.assertNotIn("<b>&", page)
        self.assertEqual([card.count("<figure>") for card in page.split("<details")[1:]], [3, 1, 1])

    def test_outputs_inside_the_folders_do_not_disturb_the_next_run(self):
        self.write_pair("deep/a.png")
        for differences in ("shots", "shots/deep/differences"):
            for _ in range(2):
                options = ("--diff", differences, "--report", "shots/deep/a.html", "--junit", "gold/deep/a.xml")
                self.assertEqual(self.statuses(*options), {"deep/a": "ok"})
            self.assertIn(f"{differences}/deep/a.diff.png", self.files())
            (self.folder / differences / "deep/a.diff.png").unlink()

    def test_a_difference_is_that_of_the_two_files(self):
        self.write_pair("a.exr", 2)
        self.jobs("--diff", "differences", status=1)
        self.run_program("compare", "shots/a.exr", "gold/a.exr", "--diff", "alone.png", status=1)
        self.assert_close(self.read_image("differences/a.diff.png"), self.read_image("alone.png"), 0)

    def test_no_output_replaces_an_image_or_another_output(self):
        self.write_pair("a.png")
        self.write_pair("a.diff.png")
        (self.folder / "link.html").symlink_to("gold/a.png")
        for options, message in (
            (("--report", "link.html"), "gold/a.png: --report would replace"),
            (("--junit", "shots/a.png"), "shots/a.png: --junit would replace"),
            (("--diff", "shots"), "shots/a.diff.png: --diff would replace"),
            (("--diff", "gold/differences"), "golden folder"),
            (("--diff", "difference.png"), "names a folder"),
            (("--report", "r", "--junit", "./r"), "both --report and --junit"),
            (("--report", "shots"), "it is a folder"),
        ):
            with self.subTest(options):
                self.assertIn(message, self.refusal("shots", "gold", *options))

    def test_reports_need_folders(self):
        self.write_pair("a.png")
        self.assertIn("--junit needs two folders", self.refusal("shots/a.png", "gold/a.png", "--junit", "a.xml"))
