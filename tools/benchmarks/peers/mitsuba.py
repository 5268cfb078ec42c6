"""Mitsuba 3, on the CPU. Its LLVM variant needs a recent LLVM: 19 works (Debian's libllvm19), and 16 aborts."""

from pathlib import Path

from benchmarks import packages
from benchmarks.job import Job, Timing


def version() -> str:
    return f"Mitsuba {packages.version('mitsuba')}"


def render(job: Job, output: Path) -> Timing:
    report, usage = packages.run("peers.python.mitsuba_render", job.scene, str(job.samples), output)
    return Timing(**report, samples=job.samples, usage=usage)
