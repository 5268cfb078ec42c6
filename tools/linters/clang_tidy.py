"""Runs clang-tidy on C++ files, several folders at a time.

Nearly all of clang-tidy's time goes into the libraries' headers. So many files are included in one generated source,
a unit, and those headers are read once for each unit instead of once for each file.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG_TIDY = os.environ.get("CLANG_TIDY", "clang-tidy")
ROOT = Path(__file__).resolve().parents[2]
CONFIGURATION = ROOT / ".clang-tidy"
# The folders of a unit must not use the same private name. A folder that is not listed is a unit by itself.
UNITS = [
    (
        "renderer/include/ibl",
        "renderer/core",
        "renderer/scene",
        "renderer/image",
        "renderer/loader",
    ),
    ("renderer/compute", "renderer/device", "renderer/prepare", "renderer/render", "renderer/post"),
    (
        "renderer/analysis",
        "renderer/bake",
        "renderer/report",
        "renderer/job",
        "renderer/api",
        "tools",
        "tools/cli",
        "docs/example",
    ),
    ("tests/support", "tests/unit", "tests/fuzz"),
    ("tests/kernel", "tests/analytic", "tests/library"),
]
ENTRY_POINTS = ("main", "LLVMFuzzerTestOneInput")
IMPLEMENTS_LIBRARY = re.compile(r"^#define .*(IMPLEMENT|INLINE_ALL)", re.MULTILINE)
UNITY_MEMBER = re.compile(r'^#include "(.+)"', re.MULTILINE)
NAME_CLASH = re.compile(r"^(.+?):\d+:\d+: error: .*(?:redefinition|ambiguous|differ only in)", re.MULTILINE)

Flags = dict[Path, list[str]]


def read_flags(build: Path) -> Flags:
    """The options that decide how each source of the build is parsed."""
    flags: Flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        options = [word for word in words if word.startswith(("-D", "-I", "-isystem", "-std"))]
        compiled = Path(entry["file"]).resolve()
        members = UNITY_MEMBER.findall(compiled.read_text(encoding="utf-8")) if "Unity" in compiled.parts else []
        for source in members or [compiled]:
            flags[Path(source).resolve()] = options
    return flags


def flags_for(files: list[Path], flags: Flags) -> list[str]:
    """All the options of these files. A header takes those of the nearest source."""

    def nearest(file: Path) -> Path:
        return max(flags, key=lambda source: len(os.path.commonpath([source, file])))

    return list(dict.fromkeys(flag for file in files for flag in flags[nearest(file)]))


def unit_of(file: Path) -> tuple[str, ...]:
    """Sources that compile a header-only library are kept from its users, who would include it a second time."""
    if IMPLEMENTS_LIBRARY.search(file.read_text(encoding="utf-8")):
        return ()
    folder = file.parent.relative_to(ROOT).as_posix()
    return next((unit for unit in UNITS if folder in unit), (folder,))


def unit_source(files: list[Path]) -> str:
    """Includes the files, and numbers their entry points so that several programs fit in one unit."""
    lines = []
    for number, file in enumerate(files):
        lines += [f"#define {name} entry_point_{number}" for name in ENTRY_POINTS]
        lines += [f'#include "{file}"']
        lines += [f"#undef {name}" for name in ENTRY_POINTS]
    return "".join(f"{line}  // NOLINT\n" for line in lines)


def lint_together(files: list[Path], options: list[str]) -> str:
    """What clang-tidy holds against the files; empty if nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        unity = Path(scratch, "unity.cpp")
        unity.write_text(unit_source(files), encoding="utf-8")
        command = [CLANG_TIDY, "--quiet", f"--config-file={CONFIGURATION}", str(unity), "--", "-ferror-limit=0"]
        done = subprocess.run(command + options, capture_output=True, text=True, check=False)
    return (done.stdout or done.stderr or "clang-tidy failed\n") if done.returncode else ""


def lint(files: list[Path], options: list[str]) -> str:
    """Like lint_together, but parts files that use the same private name, and so do not compile as one."""
    findings = lint_together(files, options)
    clashing = {Path(name) for name in NAME_CLASH.findall(findings)}
    apart = [file for file in files[1:] if file in clashing]
    if not apart:
        return findings
    print(f"Linting apart from their unit, which takes longer: {' '.join(map(os.path.relpath, apart))}", flush=True)
    return lint([file for file in files if file not in apart], options) + lint(apart, options)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the folder with compile_commands.json")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    flags = read_flags(arguments.build)
    units: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for file in map(Path.resolve, arguments.files):
        units[unit_of(file)].append(file)
    largest_first = sorted(units.values(), key=len, reverse=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        findings = "".join(pool.map(lambda files: lint(files, flags_for(files, flags)), largest_first))
    print(findings, end="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
