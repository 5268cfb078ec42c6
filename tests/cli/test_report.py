"""The reports of a batch: JUnit XML as Python parses it, and the HTML page in headless Chromium."""

import importlib.util
import os
import platform
import shutil
import sys
import unittest
from typing import Any, ClassVar
from xml.etree import ElementTree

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


def start_browser() -> Any:
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver and importlib.util.find_spec("selenium")):
        reason = "this test needs Debian's chromium, chromium-driver and python3-selenium"
        if os.environ.get("CI") == "true" and platform.freedesktop_os_release()["ID"] == "debian":
            raise AssertionError(reason)
        raise unittest.SkipTest(reason)

    webdriver = importlib.import_module("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # Chromium's sandbox cannot start in most containers. No name resolves, so the browser stays off the network.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)


class PageTest(ReportTest):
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

    def press(self, key: str) -> None:
        keys = importlib.import_module("selenium.webdriver.common.keys").Keys
        self.browser.switch_to.active_element.send_keys(getattr(keys, key))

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
