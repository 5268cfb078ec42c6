"""Blender's Cycles, on the CPU. The scripts in blender/ run inside Blender, and are written for version 3.4."""

import os
import re
import shutil
from pathlib import Path

from benchmarks.job import Job, Timing
from benchmarks.process import BenchmarkError, Finished, measure

MISSING = "Cycles is left out, because `blender` is not on the PATH."
SCRIPTS = Path(__file__).parent / "blender"


def version() -> str | None:
    """The name for a table, or None if Blender is not installed."""
    if not shutil.which("blender"):
        return None
    text = measure(["blender", "--version"]).output
    return f"Cycles {text.partition('Blender ')[2].split()[0]}"


def run_script(name: str, *arguments: str | Path) -> Finished:
    blender = ["blender", "--background", "--factory-startup", "--debug-cycles", "--verbose", "2"]
    script = ["--python-exit-code", "2", "--python", str(SCRIPTS / name)]
    # Debian's Blender takes its Python library from the first python3 on the PATH, which must be the system's.
    path = os.pathsep.join([str(Path(shutil.which("blender") or "").parent), os.environ["PATH"]])
    return measure([*blender, *script, "--", *arguments], {"PATH": path})


def render(job: Job, output: Path) -> Timing:
    finished = run_script("render.py", job.scene.absolute(), str(job.samples), output.absolute())
    film = re.search(r"^Film: (\d+) x (\d+)$", finished.output, re.MULTILINE)
    # Cycles' own account of the wall time in its kernels.
    tracing = re.search(r"^\s*Path Tracing\s+([\d.]+)", finished.errors, re.MULTILINE)
    if not film or not tracing:
        raise BenchmarkError("Blender did not report its path tracing time; this driver is written for version 3.4")
    return Timing(int(film[1]), int(film[2]), job.samples, float(tracing[1]), finished.usage)
