"""Drives OpenImageIO's idiff."""

import math
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.process import BenchmarkError

FAILED = 2  # 1 is only a warning, and anything higher an error


def is_installed() -> bool:
    return shutil.which("idiff") is not None


def passes(image: Path, golden: Path, fail: float, percent: float) -> bool:
    command = ["idiff", "-q", "-fail", str(fail), "-failpercent", str(percent), str(image), str(golden)]
    status = subprocess.run(command, capture_output=True, check=False).returncode
    if not 0 <= status <= FAILED:
        raise BenchmarkError(f"idiff ended with status {status} on {image}")
    return status < FAILED


def tightest_fail(pairs: Sequence[tuple[Path, Path]], percent: float) -> float:
    """The least `-fail`, to within 1 %, at which all the pairs pass."""
    failing, passing = 1e-4, 1e4
    while passing > 1.01 * failing:
        middle = math.sqrt(failing * passing)
        if all(passes(image, golden, middle, percent) for image, golden in pairs):
            passing = middle
        else:
            failing = middle
    return passing
