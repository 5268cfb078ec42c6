"""What adaptive sampling and the denoiser gain, against a converged render from another seed."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.context import Context
from benchmarks.product import ROOT
from benchmarks.table import Table

UNIFORM_SAMPLES = 512
CONVERGED_SAMPLES = 8192


@dataclass(frozen=True)
class Result:
    seconds: float
    mean_samples: float
    #: The 95th percentile over pixels of the root of (x - r)^2 / (r^2 + 0.01), averaged over the channels.
    high_error: float
    relative_mse: float
    mean_ratio: float


def read_pfm(context: Context) -> list[float]:
    return list(memoryview((context.scratch / "render.pfm").read_bytes().split(b"\n", 3)[3]).cast("f"))


def run(context: Context) -> list[Table]:
    shared = ROOT.parent / "shared" / "scenes" / "plain.json"
    scene = shared if shared.exists() else context.scene

    def render(*options: str) -> tuple[float, float]:
        arguments: list[str | Path] = [scene, "-o", context.scratch / "render.pfm", "--size", "320x180", "--json"]
        report = json.loads(context.product.run(*arguments, *options).output)
        return report["seconds"]["render"], report["mean_samples"]

    render("--samples", str(CONVERGED_SAMPLES), "--seed", "1000")
    converged = read_pfm(context)

    def measure(*options: str) -> Result:
        seconds, mean_samples = context.median(lambda: render(*options), key=lambda timing: timing[0])
        values = read_pfm(context)
        squares = [(x - r) ** 2 / (r * r + 0.01) for x, r in zip(values, converged, strict=True)]
        errors = sorted(sum(squares[i : i + 3]) / 3 for i in range(0, len(squares), 3))
        high_error = errors[len(errors) * 95 // 100] ** 0.5
        return Result(seconds, mean_samples, high_error, sum(errors) / len(errors), sum(values) / sum(converged))

    uniform = measure("--samples", str(UNIFORM_SAMPLES))
    noise = 1.2 * uniform.high_error
    while (
        adaptive := measure("--samples", str(2 * UNIFORM_SAMPLES), "--noise", f"{noise:.3g}")
    ).high_error > uniform.high_error:
        noise *= 0.97
    results = {
        f"{UNIFORM_SAMPLES} samples": uniform,
        f"`--noise {noise:.3g}`": adaptive,
        "64 samples": measure("--samples", "64"),
        "16 samples, `--denoise`": measure("--samples", "16", "--denoise"),
    }
    caption = (
        f"{scene.name}, 320 × 180, against {CONVERGED_SAMPLES:,} samples. `--noise` is lowered until it is as good."
    )
    columns = ["render", "mean samples", "seconds", "÷ the first", "95th percentile", "relative MSE", "mean, % off"]
    table = Table("Adaptive sampling and denoising", caption, columns)
    for name, result in results.items():
        timing = result.mean_samples, result.seconds, result.seconds / uniform.seconds
        table.add(name, *timing, result.high_error, result.relative_mse, 100 * (result.mean_ratio - 1))
    return [table]
