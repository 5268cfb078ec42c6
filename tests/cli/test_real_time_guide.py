"""Runs the commands of docs/real-time.md as they stand there, with small_engine.py for the reader's engine."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

from program import PROGRAM, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
GUIDE = (ROOT / "docs/real-time.md").read_text(encoding="utf-8")
FAILS = "# fails\n"  # may end a block, whose last command must then find a difference


class RealTimeGuideTest(ProgramTest):
    def shell(self, commands: str, bug: str = "") -> subprocess.CompletedProcess[str]:
        path = f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run(
            ["sh", "-ec", commands],
            cwd=self.folder,
            env=os.environ | {"PATH": path, "ENGINE_BUG": bug, "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )

    def assert_exits(self, status: int, commands: str, bug: str = "") -> None:
        result = self.shell(commands, bug)
        self.assertEqual(result.returncode, status, commands + result.stdout + result.stderr)

    def install(self) -> None:
        shutil.copytree(ROOT / "assets", self.folder / "assets")
        (self.folder / "bin").mkdir()
        (self.folder / "bin/ibl-render").symlink_to(PROGRAM)
        engine = shlex.join([sys.executable, str(Path(__file__).with_name("small_engine.py"))])
        (self.folder / "bin/engine").write_text(f'#!/bin/sh\nexec {engine} "$@"\n', encoding="utf-8")
        (self.folder / "bin/engine").chmod(0o755)

    def failed_checks(self) -> set[str]:
        cases = list(ET.parse(self.folder / "results/junit.xml").iter("testcase"))
        self.assertEqual([case.get("name") for case in cases], ["furnace", "mirror", "paint"])
        return {case.attrib["name"] for case in cases if case.find("failure") is not None}

    def test_the_guide_ends_in_a_job_that_passes_a_right_engine_and_fails_wrong_ones(self):
        self.install()
        for block in re.findall(r"^```sh\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL):
            *first, last = block.splitlines(keepends=True)
            if last.endswith(FAILS):
                self.assert_exits(0, "".join(first))
                self.assert_exits(1, last)
            else:
                self.assert_exits(0, block)
        self.assertEqual(self.failed_checks(), set())

        [job] = re.findall(r"^  script: (.*)$", GUIDE, re.MULTILINE)
        for bug, failures in (
            ("horizontal fov", {"furnace", "mirror", "paint"}),
            ("mirrored map", {"mirror", "paint"}),
            ("unsquared roughness", {"furnace", "paint"}),
        ):
            with self.subTest(bug):
                self.assert_exits(1, job, bug)
                self.assertEqual(self.failed_checks(), failures)
