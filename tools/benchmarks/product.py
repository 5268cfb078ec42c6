"""Drives ibl-render."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmarks.job import Job, Timing
from benchmarks.process import BenchmarkError, Finished, measure

ROOT = Path(__file__).resolve().parents[2]


def build() -> Path:
    """Brings this checkout's program up to date, so that no figure is of older code."""
    if subprocess.run([ROOT / "tools" / "run", "--help"], stdout=subprocess.DEVNULL, check=False).returncode:
        raise BenchmarkError("ibl-render did not build")
    return ROOT / "build" / "ibl-render"


@dataclass(frozen=True)
class ProductTiming(Timing):
    device: str
    lanes: int
    texture: str
    build_seconds: float


@dataclass(frozen=True)
class Product:
    program: Path
    device: str | None
    #: Holds both our cache of kernels and the driver's, so that an empty folder means a cold start.
    cache: Path
    #: Added to every command.
    options: tuple[str, ...] = ()
    #: For `render`, whose short runs stand for long ones. None leaves the choice to the program.
    kernels: str | None = "special"

    @property
    def device_option(self) -> list[str]:
        return ["--device", self.device] if self.device else []

    @property
    def caches(self) -> dict[str, str]:
        return {name: str(self.cache / name) for name in ("IBL_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")}

    def run(self, *arguments: str | Path) -> Finished:
        return measure([self.program.absolute(), *arguments, *self.options, *self.device_option], self.caches)

    def render(self, job: Job, output: Path, *options: str) -> ProductTiming:
        kernels = ("--kernels", self.kernels) if self.kernels else ()
        finished = self.run(job.scene, "-o", output, "--samples", str(job.samples), "--json", *kernels, *options)
        report = json.loads(finished.output)
        return ProductTiming(
            **{key: report[key] for key in ("width", "height", "samples", "device", "lanes", "texture")},
            render_seconds=report["seconds"]["render"],
            build_seconds=report["seconds"]["build"],
            usage=finished.usage,
        )
