"""Renders one scene with every renderer, and scores the pictures."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from benchmarks import packages
from benchmarks.efficiency.renderers import Renderer
from benchmarks.efficiency.scenes import reseeded
from benchmarks.job import Job, Timing

SAMPLE_COUNTS = (4, 16, 64)


@dataclass(frozen=True)
class Point:
    """The renders at one count of samples: their median time and their mean errors."""

    timing: Timing
    seconds: float
    error: float
    trimmed_error: float

    @property
    def efficiency(self) -> float:
        return 1 / (self.error * self.seconds)

    @property
    def megasamples_per_second(self) -> float:
        return self.timing.megasamples_per_second * self.timing.render_seconds / self.seconds


@dataclass(frozen=True)
class Result:
    renderer: Renderer
    points: list[Point]
    converged_mean: float


def fixed_cost(few: Timing, many: Timing) -> float:
    """The seconds that a render of no samples would report. It is never negative, nor over half of the shorter."""
    per_sample = (many.render_seconds - few.render_seconds) / (many.samples - few.samples)
    return min(max(few.render_seconds - few.samples * per_sample, 0), few.render_seconds / 2)


def score(renderer: Renderer, renders: dict[Path, Timing], converged: Path) -> Result:
    report, _ = packages.run("efficiency.score", converged, *renders)
    runs = sorted(zip(renders.values(), report["errors"], strict=True), key=lambda run: run[0].render_seconds)
    groups = [[run for run in runs if run[0].samples == samples] for samples in SAMPLE_COUNTS]
    timings = [group[len(group) // 2][0] for group in groups]
    # A small picture must not flatter us, so a peer is forgiven its fixed cost.
    forgiven = fixed_cost(timings[0], timings[-1]) if renderer.is_peer else 0
    points = []
    for timing, group in zip(timings, groups, strict=True):
        seconds = median(run[0].render_seconds for run in group) - forgiven
        points.append(Point(timing, seconds, *(fmean(run[1][key] for run in group) for key in ("error", "trimmed"))))
    return Result(renderer, points, report["mean"])


def race(scene: Path, converged: dict[Renderer, Path], repeats: int) -> list[Result]:
    """The renderers take turns, so that a machine whose speed drifts treats all alike."""
    renders: dict[Renderer, dict[Path, Timing]] = {renderer: {} for renderer in converged}
    for seed, samples in enumerate([*SAMPLE_COUNTS[:-1], *[SAMPLE_COUNTS[-1]] * repeats]):
        job = Job(reseeded(scene, seed), samples)
        for renderer, done in renders.items():
            output = scene.parent.with_suffix(f".{renderer.key}.{seed}.exr")
            done[output] = renderer.render(job, output)
    return [score(renderer, done, converged[renderer]) for renderer, done in renders.items()]
