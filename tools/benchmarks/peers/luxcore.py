"""LuxCore, on the CPU."""

from pathlib import Path

from benchmarks import packages
from benchmarks.job import Job, Timing


def version() -> str:
    return f"LuxCore {packages.version('pyluxcore')}"


def render(job: Job, output: Path, engine: str) -> Timing:
    # The package swaps in TBB's allocator when it is imported, and then crashes on memory from the earlier one.
    allocator = " ".join(map(str, packages.VENV.glob("lib/*/site-packages/pyluxcore.libs/libtbbmalloc_proxy*")))
    module = "peers.python.luxcore_render"
    report, usage = packages.run(module, job.scene, str(job.samples), output, engine, LD_PRELOAD=allocator)
    return Timing(**report, samples=job.samples, usage=usage)
