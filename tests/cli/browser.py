"""Headless Chromium, for the tests of pages."""

import importlib.util
import os
import platform
import shutil
import unittest
from typing import Any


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
    # Chromium's sandbox cannot start in most containers. Only this machine resolves, so it stays off the network.
    names = "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    for flag in "headless", "no-sandbox", "disable-dev-shm-usage", names:
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)
