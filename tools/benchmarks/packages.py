"""The Python packages that some suites need, in an environment of their own under build/."""

import json
import sys
from pathlib import Path
from typing import Any

from benchmarks.process import Usage, measure
from benchmarks.product import ROOT

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
VENV = ROOT / "build" / "bench" / "venv"


def install() -> None:
    wanted, installed = REQUIREMENTS.read_bytes(), VENV / REQUIREMENTS.name
    if installed.exists() and installed.read_bytes() == wanted:
        return
    print(f"bench: installing {REQUIREMENTS} into {VENV}", file=sys.stderr)
    measure([sys.executable, "-m", "venv", VENV])
    measure([VENV / "bin" / "python", "-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS])
    installed.write_bytes(wanted)


def version(package: str) -> str:
    return dict(line.split("==") for line in REQUIREMENTS.read_text(encoding="utf-8").split())[package]


def run(module: str, *arguments: str | Path, **environment: str) -> tuple[Any, Usage]:
    """Runs one of our modules there. Gives the JSON that it prints, among whatever a peer logs."""
    command = [VENV / "bin" / "python", "-m", f"benchmarks.{module}", *arguments]
    finished = measure(command, {"PYTHONPATH": str(ROOT / "tools"), **environment})
    reports = [line for line in finished.output.splitlines() if line.startswith("{")]
    return json.loads(reports[-1]), finished.usage
