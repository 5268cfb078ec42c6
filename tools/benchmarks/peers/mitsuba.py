"""Mitsuba 3, on the CPU or with OptiX."""

from pathlib import Path

from benchmarks import packages
from benchmarks.job import Job, Timing

#: Debian's libllvm19. Left to itself, Mitsuba may take an older one, and 16 aborts.
LLVM = dict(zip(["DRJIT_LIBLLVM_PATH"], map(str, Path("/usr/lib").glob("*/libLLVM-19.so")), strict=False))
#: Over twice as fast as scalar_rgb.
ON_CPU = "llvm_ad_rgb"
ON_GPU = "cuda_ad_rgb"


def version() -> str:
    return f"Mitsuba {packages.version('mitsuba')}"


def render(job: Job, output: Path, variant: str = ON_CPU) -> Timing:
    report, usage = packages.run("peers.python.mitsuba_render", job.scene, str(job.samples), output, variant, **LLVM)
    return Timing(**report, samples=job.samples, usage=usage)
