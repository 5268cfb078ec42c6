"""The reports of a batch: JUnit XML as Python parses it, and the HTML page in headless Chromium."""

import importlib.util
import os
import shutil
import sys
import unittest
from typing import Any, ClassVar
from xml.etree import ElementTree

import numpy as np
import OpenImageIO

from browser import start_browser
from program import ProgramTest

ODD_NAME = 'x <b>&amp; "it\'s"'
BATCH = ("batch", "scenes", "-o", "out", "--report", "r.html", "--junit", "j.xml")
GOLDEN = ("--golden", "golden")


class ReportTest(ProgramTest):
    def run_with_failures(self) -> dict[str, Any]:
        """Job "a" passes, ODD_NAME differs from its golden, and "z" cannot be read."""
        for name in ("a", ODD_NAME):
            self.write_scene(f"scenes/{name}.json")
        self.run_program(*BATCH, *GOLDEN, "--update-golden")
        self.write_scene(f"scenes/{ODD_NAME}.json", environment={"color": 0.5})
        self.write_scene("scenes/z.json", **{"<i>": 1})
        return self.run_json(*BATCH, *GOLDEN, status=1)


class JUnitTest(ReportTest):
    def outcomes(self) -> dict[str, list[str]]:
        cases = ElementTree.parse(self.folder / "j.xml").iter("testcase")
        return {case.attrib["name"]: [part.tag for part in case if part.tag != "system-out"] for case in cases}

    def test_junit_and_json_tell_the_same(self) -> None:
        report = self.run_with_failures()
        self.assertEqual((report["passed"], report["failed"]), (1, 2))
        jobs = {job["name"]: job for job in report["jobs"]}
        self.assertEqual([jobs[name]["status"] for name in ("a", ODD_NAME, "z")], ["ok", "differs", "error"])
        self.assertEqual(self.outcomes(), {"a": [], ODD_NAME: ["failure"], "z": ["error"]})
        self.assertEqual(ElementTree.parse(self.folder / "j.xml").findtext(".//error"), jobs["z"]["message"])

    def test_a_kept_output_is_skipped_unless_it_is_compared(self) -> None:
        self.write_scene("scenes/a.json")
        self.run_program(*BATCH)
        self.run_program(*BATCH, "--skip-existing")
        self.assertEqual(self.outcomes(), {"a": ["skipped"]})
        self.run_program(*BATCH, *GOLDEN, "--update-golden")
        self.assertEqual(self.run_json(*BATCH, *GOLDEN, "--skip-existing")["jobs"][0]["status"], "skipped")
        self.assertEqual(self.outcomes(), {"a": []})

    @unittest.skipUnless(sys.platform == "linux", "other systems refuse such file names")
    def test_a_name_may_hold_any_bytes(self) -> None:
        self.write_scene(os.fsdecode(b"scenes/a\x01\xff\tb.json"))
        self.assertEqual(self.run_json(*BATCH, "--quiet")["jobs"][0]["name"], "a\x01\ufffd\tb")
        self.assertEqual(self.outcomes(), {"a\ufffd\ufffd\tb": []})


class BrowserTest(ReportTest):
    browser: ClassVar[Any]

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])

    def open_page(self) -> None:
        """Opens the page with nothing beside it, and checks that all its pictures show."""
        for folder in ("out", "golden"):
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        self.browser.get((self.folder / "r.html").as_uri())
        self.assertTrue(all(source.startswith("data:") for source in self.values("main img", "src")))
        self.assertEqual(set(self.values("main img", "naturalWidth")), {24})
        self.assertEqual(self.find("b, i"), [], "a user's text became markup")

    def find(self, selector: str) -> list[Any]:
        return list(self.browser.find_elements("css selector", selector))

    def values(self, selector: str, name: str = "textContent") -> list[Any]:
        return [element.get_property(name) for element in self.find(selector)]

    def press(self, *names: str) -> None:
        keys = importlib.import_module("selenium.webdriver.common.keys").Keys
        self.browser.switch_to.active_element.send_keys(*(getattr(keys, name, name) for name in names))


class PageTest(BrowserTest):
    def test_failures_come_first_with_their_pictures_and_figures(self) -> None:
        jobs = {job["name"]: job for job in self.run_with_failures()["jobs"]}
        self.open_page()
        self.assertEqual(self.values("h1"), ["2 of 3 jobs failed"])
        self.assertEqual(self.values(".job .name"), [ODD_NAME, "z", "a"])
        self.assertEqual(self.values(".job", "open"), [True, True, False])
        self.assertEqual(self.values(".job.error .message"), [jobs["z"]["message"]])
        self.assertEqual(self.values(".differs img", "alt"), ["Render", "Golden", "Difference"])
        figures = dict(zip(self.values(".differs dt"), self.values(".differs dd"), strict=True))
        self.assertEqual(figures["Largest error"], "0.5")

    def test_mouse_and_keyboard_flip_between_the_pictures(self) -> None:
        self.run_with_failures()
        self.open_page()
        render, golden, difference = self.values(".differs img", "src")
        self.assertEqual(len({render, golden, difference}), 3)
        for target, expected in ((".differs img", render), ("dialog img", golden), ("#tabs :last-child", difference)):
            self.find(target)[0].click()
            self.assertEqual(self.values("dialog[open] img", "src"), [expected], target)
        self.assertEqual(self.values("dialog .name"), [ODD_NAME])
        for key, expected in (("SPACE", render), ("SPACE", golden), ("RIGHT", difference), ("LEFT", golden)):
            self.press(key)
            self.assertEqual(self.values("dialog[open] img", "src"), [expected], key)
        self.press("ESCAPE")
        self.assertEqual(self.find("dialog[open]"), [])
        self.press("TAB")
        self.press("ENTER")
        self.assertEqual(self.values("dialog[open] img", "src"), [golden])

    def test_without_goldens_the_page_is_a_sheet_of_scenes_by_maps(self) -> None:
        maps = ["<i>", "sky"]
        for name in maps:
            self.run_program("scene.json", "-o", f"maps/{name}.exr", "--size", "32x16")
        for name in ("a", ODD_NAME):
            self.write_scene(f"scenes/{name}.json")
        self.write_scene("scenes/z.json", objects=1)
        self.run_program(*BATCH, "--environments", "maps", status=1)
        self.open_page()
        self.assertEqual(self.values("h2"), ["Failed", "Contact sheet"])
        self.assertEqual(self.values("thead th"), maps)
        self.assertEqual(self.values("tbody th"), ["a", ODD_NAME, "z"])
        self.assertEqual(self.values("tr:nth-child(2) img", "alt"), [f"{ODD_NAME}__{name}" for name in maps])
        self.assertEqual(self.values("tr:nth-child(3) .status"), ["error", "error"])

    def test_a_turntable_has_a_column_for_each_frame(self) -> None:
        self.write_scene("scenes/a.json")
        self.run_program(*BATCH, "--turntable", "3")
        self.open_page()
        self.assertEqual(self.values("thead th"), ["0001", "0002", "0003"])
        self.find("td img")[0].click()
        self.press("RIGHT")
        self.assertEqual(self.values("dialog .name"), ["a.0002"])

    def test_plain_scenes_are_a_gallery(self) -> None:
        self.write_scene(f"scenes/deep/{ODD_NAME}.json")
        self.run_program(*BATCH)
        self.open_page()
        self.assertEqual(self.values(".gallery figcaption"), [f"deep/{ODD_NAME}"])


RED, BLUE, YELLOW = (1, 0, 0), (0, 0, 1), (1, 1, 0)


class ViewerTest(BrowserTest):
    """Judged by screenshots, on pictures too large for a preview to be exact.

    A patch of 40 by 20 pixels is blue in the golden. In the render it is red, but for one yellow pixel.
    """

    def setUp(self) -> None:
        super().setUp()
        for folder, patch, speck in (("out", RED, YELLOW), ("golden", BLUE, BLUE)):
            pixels = np.full((500, 1000, 3), 0.5, np.float32)
            pixels[330:350, 700:740] = patch
            pixels[335, 705] = speck
            (self.folder / folder).mkdir()
            self.assertTrue(OpenImageIO.ImageBuf(pixels).write(str(self.folder / folder / "a.png"), "uint8"))
        self.run_program("compare", "out", "golden", "--report", "r.html", status=1)
        self.browser.set_window_size(1000, 800)
        self.browser.get((self.folder / "r.html").as_uri())
        self.find(".differs img")[0].click()
        self.stage = self.find("#stage")[0]

    def mouse(self) -> Any:
        return importlib.import_module("selenium.webdriver").ActionChains(self.browser, duration=0)

    def zoom(self) -> float:
        return int(self.values("#zoom", "value")[0].removesuffix(" %")) / 100

    def seen(self, *colors: tuple[int, int, int]) -> list[Any]:
        """For each colour, the (x, y) of the stage's pixels that have exactly it."""
        (self.folder / "seen.png").write_bytes(self.stage.screenshot_as_png)
        pixels = self.read_image("seen.png")[..., :3]
        return [np.argwhere((pixels == color).all(axis=2))[:, ::-1] for color in colors]

    def speck(self) -> Any:
        """Its top left corner. It must be a sharp square, as large as the zoom says."""
        (yellow,) = self.seen(YELLOW)
        self.assertEqual([len(yellow), *np.ptp(yellow, axis=0)], [self.zoom() ** 2, self.zoom() - 1, self.zoom() - 1])
        return yellow.min(axis=0)

    def share_of_render(self) -> float:
        red, blue = self.seen(RED, BLUE)
        self.assertLess(red[:, 0].max(), blue[:, 0].min())
        self.assertEqual((red[:, 1].min(), red[:, 1].max()), (blue[:, 1].min(), blue[:, 1].max()))
        return len(red) / (len(red) + len(blue))

    def test_the_keyboard_zooms_to_exact_pixels_and_pans(self) -> None:
        fitted = self.zoom()
        self.assertLess(fitted, 1)
        self.press("c")
        self.assertGreater(self.zoom(), 4)
        self.speck()
        self.press("+")
        self.assertEqual(self.zoom(), 16)
        before = self.speck()
        self.press("SHIFT", "LEFT")
        self.press("DOWN")
        self.assertEqual(np.sign(self.speck() - before).tolist(), [1, -1])
        self.press("UP", "SPACE")
        red, blue = self.seen(RED, BLUE)
        self.assertEqual((len(red), len(blue)), (0, 40 * 20 * 16**2))
        self.press("-")
        self.assertEqual(self.zoom(), 8)
        self.press("0")
        self.assertEqual(self.zoom(), fitted)

    def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(self) -> None:
        self.find("#change")[0].click()
        self.find("#out")[0].click()
        pointer = self.speck() + self.zoom() / 2
        origin = importlib.import_module("selenium.webdriver.common.actions.wheel_input").ScrollOrigin
        on_page = np.round(np.add(pointer, (self.stage.rect["x"], self.stage.rect["y"]))).astype(int).tolist()
        zoom = self.zoom()
        self.mouse().scroll_from_origin(origin.from_viewport(*on_page), 0, -120).perform()
        corner = self.speck()
        self.assertEqual(self.zoom(), 2 * zoom)
        self.assertLess(np.abs(corner + self.zoom() / 2 - pointer).max(), 3)
        self.mouse().drag_and_drop_by_offset(self.stage, 30, -20).perform()
        self.assertEqual((self.speck() - corner).tolist(), [30, -20])

    def test_the_wipe_follows_mouse_and_keyboard(self) -> None:
        self.press("c", "w")
        patch = 40 * self.zoom()
        self.assert_close(self.share_of_render(), 0.5, 0.01)
        self.mouse().drag_and_drop_by_offset(self.find("#divider")[0], 100, 0).perform()
        self.assert_close(self.share_of_render(), 0.5 + 100 / patch, 0.01)
        self.mouse().move_to_element_with_offset(self.stage, -50, 0).click().perform()
        self.assert_close(self.share_of_render(), 0.5 - 50 / patch, 0.01)
        self.press("RIGHT", "RIGHT")
        self.assert_close(self.share_of_render(), 0.5 + (0.04 * self.stage.rect["width"] - 50) / patch, 0.01)
        self.find("#wipe")[0].click()
        self.assertEqual(len(self.seen(BLUE)[0]), 0)
