"""Builds the program of an earlier commit."""

import sys
from pathlib import Path

from benchmarks.hardware import threads
from benchmarks.process import measure
from benchmarks.product import ROOT


def build(commit: str) -> Path:
    """The source and the build are kept under build/bench/releases."""
    name = measure(["git", "-C", ROOT, "rev-parse", "--verify", "--short=12", f"{commit}^{{commit}}"]).output.strip()
    folder = ROOT / "build" / "bench" / "releases" / name
    program = folder / "build" / "ibl-render"
    if not program.exists():
        print(f"bench: building {commit} in {folder}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        measure(["git", "-C", ROOT, "archive", "--output", folder / "source.tar", name])
        measure(["tar", "-xf", folder / "source.tar", "-C", folder])
        measure(["cmake", "-S", folder, "-B", program.parent, "-DIBL_BUILD_TESTS=OFF"])
        measure(["cmake", "--build", program.parent, "--target", "ibl-render", "--parallel", str(threads())])
    return program
